"""A* over the move table, in exact order and with the newest tie first.

Until it has come far, it keeps its totals in a dict and touches only the cells that it reaches.
That makes it the kernel for short queries on a board of any size, and for those that steer the
search or count its states. It follows parents, not falling totals, so it also serves costs that
are too far apart for the other kernels, and links that are free.
"""

import sys
from collections.abc import Container, Mapping, Sequence
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

from ..._costs import tie_grain
from ..._rules.base import Estimate
from ..._space import TableSpace
from ..._space.move_table import Pairs, by_factor
from ..._world import Cell
from ..best_first import ancestry
from ..budget import Budget
from . import DECLINED, Field, Flood, Found, Route
from .plane.headings import onward_moves
from .totals import Totals, add_extras, dense_totals, sparse_totals

_NEARBY = 10  # Rows or columns.
_DETOUR = 2.5  # Steps.
_WHOLE_TABLE_FROM = 100  # The kinds of this many cells take as long to build as one to work out.
_DENSE_FROM = 12  # A list for this many cells takes as much memory as expanding one.
_BULKY = 4_000_000  # Indexes.


def is_nearby(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> bool:
    """Whether a goal is so near that work on the whole board would outweigh the search."""
    stride = space.lattice.stride
    row, column = divmod(start, stride)
    for goal in goals:
        if abs(goal // stride - row) <= _NEARBY and abs(goal % stride - column) <= _NEARBY:
            return True
    return False


def is_bulky(space: TableSpace) -> bool:
    """Whether this is a volume so large that a list of its cells is a burden."""
    return space.size > _BULKY and len(space.lattice.shape) == 3


def is_close(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> bool:
    """Like ``is_nearby``, with any number of axes."""
    return space.gap_between(start, goals) <= 2 * _NEARBY


def needs_thrift(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> bool:
    """Whether the volume is bulky, and the search is likely to see only a small part of it."""
    gap = space.gap_between(start, goals)
    return is_bulky(space) and (space.lattice.uniform or 50 * gap**3 < space.size)


def suits_nearby(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> bool:
    """The same, but for plain grids, which have a kernel of their own."""
    return not space.is_plain and is_nearby(space, start, goals, max_cost)


def nearby_patience(space: TableSpace) -> int:
    """How many cells to expand, before a trip counts as long after all."""
    return (2 * _NEARBY + 1) ** 2 * (1 if space.lattice.uniform else 16)


def nearby_path(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> Found:
    """Like ``path``, but declines when the route turns out to be long."""
    return path(space, start, goals, max_cost, nearby_patience(space))


def is_even(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> bool:
    """Whether the estimate may be exact."""
    return space.lattice.uniform and not space.extras


def direct_path(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> Found:
    """Like ``path``, but declines unless the way is clear. On open ground, that saves a flood."""
    lattice = space.lattice
    least = min(map(space.ruler.away_from(lattice.cell(start)), lattice.cells(goals)))
    steps = int(least / space.ruler.per_long)
    bound = min(max_cost, least + _DETOUR * lattice.cheapest)
    return path(space, start, goals, bound, patience=steps + steps // 2 + _NEARBY) or DECLINED


def path(
    space: TableSpace,
    start: int,
    goals: Sequence[int],
    max_cost: float,
    patience: int = sys.maxsize,
) -> Found:
    """Search from the goals to the start."""
    estimate = space.ruler.away_from(space.lattice.cell(start))
    seeds = dict.fromkeys(goals, 0)
    return _search(space, seeds, [start], estimate, max_cost, patience, reverse=True).found


def forward_path(
    space: TableSpace,
    start: int,
    goals: Sequence[int],
    max_cost: float,
    budget: Budget,
    estimate: Estimate[Cell] | None,
) -> Route | None:
    """Search as the generic loop would: forwards, by the caller's estimate, within a budget."""
    estimate = estimate or (lambda cell: 0)
    patience = int(min(budget.left, sys.maxsize))
    outcome = _search(space, {start: 0}, set(goals), estimate, max_cost, patience, False)
    budget.spend(outcome.expanded)
    found = outcome.found
    return (found[0][::-1], found[1]) if isinstance(found, tuple) else None


def field(space: TableSpace, flood: Flood) -> Field:
    """The costs and the parents."""
    seeds, max_cost, reverse, _ = flood
    outcome = _search(space, seeds, (), lambda cell: 0, max_cost, sys.maxsize, reverse)
    totals, parents = outcome.totals, outcome.parents
    if not reverse:
        add_extras(totals, space.numbered_extras, max_cost)
    cell = space.lattice.cell
    reached = (index for index in sorted({*seeds, *parents}) if totals[index] < inf)
    costs = {cell(index): totals[index] for index in reached}
    return costs, {cell(index): cell(parent) for index, parent in parents.items()}


class _Outcome(NamedTuple):
    """The route from a target back to a source, and what the search did."""

    found: Found
    expanded: int
    totals: Totals
    parents: dict[int, int]


def _deepest_last(moves: Pairs) -> Sequence[tuple[float, Sequence[int]]]:
    """The longest move is pushed last, so it wins a tie; and of equal ones the rule's first."""
    return sorted(by_factor(moves[::-1]), key=lambda group: 1 * group[0])


def _search(
    space: TableSpace,
    seeds: Mapping[int, float],
    targets: Container[int],
    estimate: Estimate[Cell],
    max_cost: float,
    patience: int,
    reverse: bool,
) -> _Outcome:
    """Search until a target is reached."""
    costs, stride, origin = space.lattice.costs, space.lattice.stride, space.lattice.stride + 1
    table = space.table(_deepest_last, reverse)
    margin = 1 if any(seeds.values()) else space.noise_margin  # It is no margin below 0.
    kinds, (rows, ask) = table.local().kinds, onward_moves(space, _deepest_last, reverse)
    guesses = list(map(estimate, space.lattice.cells(seeds)))
    of_place, grain = space.lattice.of_place(estimate), tie_grain(min(guesses))
    sparse = sparse_totals()
    totals: Totals = sparse
    cheapest, is_mean = space.lattice.cheapest, space.is_mean
    pays_here, extras = reverse and not is_mean, space.numbered_extras
    parents: dict[int, int] = {}
    stacks: dict[float, list[tuple[int, float, int]]] = {}  # A cell, its total and its heading.
    for source, guess in zip(reversed(list(seeds)), reversed(guesses), strict=True):
        totals[source] = seed = seeds[source]
        stacks.setdefault(seed + guess + grain, []).append((source, seed, 0))
    priorities, expanded = sorted(stacks), 0
    ceiling = min(max_cost + grain, sys.float_info.max)  # An infinite estimate rules a cell out.
    crowded = max(space.size // (_DENSE_FROM if is_bulky(space) else _WHOLE_TABLE_FROM), 2000)
    while priorities and priorities[0] <= ceiling:
        stack = stacks[priorities[0]]
        if not stack:
            del stacks[heappop(priorities)]
            continue
        index, total, heading = stack.pop()
        if total > totals[index]:
            continue
        if heading:
            parents[index] = index - heading
        if index in targets:
            return _Outcome((ancestry(parents, index), total), expanded, totals, parents)
        expanded += 1
        if expanded > patience:
            return _Outcome(DECLINED, expanded, totals, parents)
        if expanded == crowded:
            kinds, totals = table.whole().kinds, dense_totals(space.size, sparse)
        if index in extras:
            total += extras[index]
        here, own = pays_here and costs[index], costs[index] if is_mean else 0
        for factor, offsets in rows[heading][kinds[index]] or ask(index, heading):
            at_best = (total + (here or cheapest) * factor) * margin
            for offset in offsets:
                if at_best >= totals[index + offset]:
                    continue
                neighbour = index + offset
                onward = total + (here or own + costs[neighbour]) * factor
                if onward * margin >= totals[neighbour]:
                    continue
                totals[neighbour] = onward
                priority = onward + of_place(divmod(neighbour - origin, stride)) + grain
                if priority in stacks:
                    stacks[priority].append((neighbour, onward, offset))
                else:
                    stacks[priority] = [(neighbour, onward, offset)]
                    heappush(priorities, priority)
    return _Outcome(None, expanded, totals, parents)
