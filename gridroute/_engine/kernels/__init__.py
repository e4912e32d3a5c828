"""Quicker ways to the answers of best-first search, for the built-in rules: one idea to a file.

A kernel works on the numbers of states. ``select.py`` says what each needs, and when it is chosen.
Most that find a path search backwards, from all goals at once to the start: so the nearest of many
goals takes a single search with a single heuristic.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import repeat
from math import inf
from typing import NamedTuple, TypeAlias

from ..._space import Declined, StepSpace
from ..._world import Path, Point, S

Found: TypeAlias = Path[Point] | Declined | None
Field: TypeAlias = tuple[Mapping[S, float], Mapping[S, S] | None]  # Costs; and parents, if kept.
# The cost that a kernel has found for each index. Infinity means not reached.
Totals: TypeAlias = "list[float] | dict[int, float] | array[float]"
# It is shown the states of a flood in order of cost, some at a time, and says when to stop.
Until: TypeAlias = Callable[[Sequence[int]], bool]


class Trip(NamedTuple):
    """A query for a path, by number. The start and the goals are open, and it is none of them."""

    start: int
    goals: Sequence[int]
    max_cost: float
    penalties: Mapping[int, float]


class Flood(NamedTuple):
    """A query for a field, by number. No seed is above ``max_cost``."""

    seeds: Mapping[int, float]
    max_cost: float
    penalties: Mapping[int, float]
    reverse: bool
    targets: Sequence[int] = ()


def sparse_totals() -> dict[int, float]:
    """Totals that take no time to set up."""
    return defaultdict(repeat(inf).__next__)


def dense_totals(size: int, totals: dict[int, float]) -> list[float]:
    """The same totals as a list, which is quicker to read."""
    dense = [inf] * size
    for index, total in totals.items():
        dense[index] = total
    return dense


def add_penalties(totals: Totals, penalties: Mapping[int, float], max_cost: float) -> None:
    """Kernels pay a cell's penalty as they leave it. A forward field owes it on arrival."""
    for index, penalty in penalties.items():
        total = totals[index] + penalty
        totals[index] = total if total <= max_cost else inf


def are_final(waiting: list[int], totals: Totals, bound: float) -> bool:
    """Whether there were targets, and all have totals below a bound. Those that do are dropped."""
    while waiting and totals[waiting[-1]] < bound:
        waiting.pop()
        if not waiting:
            return True
    return False


def has_whole_totals(space: StepSpace, flood: Flood) -> bool:
    """Whether all that goes into the totals is an ``int``."""
    paid = filter(inf.__gt__, flood.penalties.values())
    numbers = space.lattice.costliest, *space.multipliers(), *paid
    return set(map(type, numbers)) == {int} and set(map(type, flood.seeds.values())) == {int}


def with_one_type(space: StepSpace, flood: Flood) -> Flood:
    """The flood whose totals are all ``float``, unless they are all ``int``."""
    if has_whole_totals(space, flood):
        return flood
    return flood._replace(seeds={index: float(seed) for index, seed in flood.seeds.items()})
