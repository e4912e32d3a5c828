"""Quicker ways to the answers of best-first search, for the built-in rules: one idea to a file.

``select.py`` says what each needs, and when it is chosen. In a query that reaches one, the ends are
open, the start is no goal, no seed is above ``max_cost``, and that bound allows for rounding.
Most that find a path search backwards, from all goals at once to the start: so the nearest of many
goals takes a single search with a single heuristic.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from itertools import repeat
from math import inf
from typing import Any, Final, TypeAlias

from .._space import Flood, Space
from .._space.board.steps import StepSpace
from .._world import Path, S


class Declined(Enum):
    """How a kernel leaves a query to the next in line."""

    DECLINED = "declined"


DECLINED: Final = Declined.DECLINED

_LIST_ITEMS_PER_VISIT = 500  # A list of so many is set up in the time of a visit.

Found: TypeAlias = Path[Any] | Declined | None
Field: TypeAlias = tuple[Mapping[S, float], Mapping[S, S] | None]  # Costs; and parents, if kept.
TightMoves: TypeAlias = Callable[[S], Sequence[tuple[str, S]]]  # Each with its label first.
# The cost that a kernel has found for each index. Infinity means not reached.
Totals: TypeAlias = "list[float] | dict[int, float] | array[float]"
# It is shown the states of a flood in order of cost, some at a time, and says when to stop.
Until: TypeAlias = Callable[[Sequence[int]], bool]


def most_nearby(space: Space[Any]) -> int:
    """How many states a kernel may show to an ``Until``, and then still decline."""
    return space.size // _LIST_ITEMS_PER_VISIT


def ancestry(parents: Mapping[S, S], state: S) -> list[S]:
    """The states from this one back to a source."""
    states = [state]
    while state in parents:
        state = parents[state]
        states.append(state)
    return states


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


def has_whole_totals(space: StepSpace, flood: Flood[int]) -> bool:
    """Whether all that goes into the totals is an ``int``."""
    paid = filter(inf.__gt__, flood.penalties.values())
    numbers = space.lattice.costliest, *space.multipliers(), *paid
    return set(map(type, numbers)) == {int} and set(map(type, flood.seeds.values())) == {int}


def with_one_type(space: StepSpace, flood: Flood[int]) -> Flood[int]:
    """The flood whose totals are all ``float``, unless they are all ``int``."""
    if has_whole_totals(space, flood):
        return flood
    return flood._replace(seeds={index: float(seed) for index, seed in flood.seeds.items()})
