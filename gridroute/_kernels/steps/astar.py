"""A* in exact order, with the newest tie first.

Until it has come far, it keeps its totals in a dict and touches only the cells that it reaches.
That makes it the kernel for short queries on a board of any size, and for those that steer the
search or count its states. It follows parents, not falling totals, so it also serves costs that
are too far apart for the other kernels, and links that are free.
"""

import sys
from collections.abc import Container, Sequence
from heapq import heappop, heappush
from math import inf
from typing import Any, NamedTuple

from ..._costs import tie_tolerance
from ..._moves.heuristics import Estimate
from ..._moves.move_sets import OPEN_SIDES
from ..._space import Flood, Trip
from ..._space.board.move_table import by_factor
from ..._space.board.stepper import Offsets
from ..._space.board.steps import StepSpace
from ..._world import Path, Point
from .. import (
    DECLINED,
    Declined,
    Field,
    Found,
    Totals,
    add_penalties,
    ancestry,
    dense_totals,
    sparse_totals,
    with_one_type,
)
from .pruning import onward_moves

SHORT_TRIP = 10  # Rows or columns.
_SPREAD_ON_TERRAIN = 16  # So many times as many cells are expanded there, for the same trip.
_DETOUR = 2.5  # Steps.
_CELLS_PER_EXPANSION = 32_000  # A bitboard's level takes one expansion's time for so many cells.
# A search builds nothing of the board's size until it has expanded enough cells to pay for that.
_LEAST_DENSE = 2000  # Cells, on any board.
_WHOLE_TABLE_FROM = 100  # It builds all the masks after one cell in so many.
_DENSE_FROM = 12  # In a bulky volume, it keeps its totals in a list after one cell in so many.
_BULKY = 4_000_000  # Indexes.


def is_bulky(space: StepSpace) -> bool:
    """Whether this is a volume so large that a list of its cells is a burden."""
    return space.size > _BULKY and space.lattice.axes > 2


def path(space: StepSpace, trip: Trip[int], expansion_limit: int = sys.maxsize) -> Found:
    """Search from the goals to the start."""
    heuristic = space.by_state(space.stepper.heuristic.away_from(space.place(trip.start)))
    flood = Flood(dict.fromkeys(trip.goals, 0), trip.max_cost, trip.penalties, reverse=True)
    totals, parents, end, _ = _search(space, flood, [trip.start], heuristic, expansion_limit)
    if end is None or end is DECLINED:
        return end
    return space.path(ancestry(parents, end), totals[end])


def short_path(space: StepSpace, trip: Trip[int]) -> Found:
    """Like ``path``, but declines when the route turns out to be long."""
    return path(space, trip, _short_expansion_limit(space))


def direct_path(space: StepSpace, trip: Trip[int]) -> Found:
    """Like ``path``, but declines unless the way is clear. On open terrain, that saves a flood."""
    lattice, heuristic = space.lattice, space.stepper.heuristic
    least = min(map(heuristic.away_from(lattice.cell(trip.start)), lattice.cells(trip.goals)))
    steps = int(least / heuristic.weights[0])
    direct = trip._replace(max_cost=min(trip.max_cost, least + _DETOUR * lattice.cheapest))
    return path(space, direct, steps + steps // 2 + SHORT_TRIP) or DECLINED


def trial_path(space: StepSpace, trip: Trip[int]) -> Found:
    """Like ``path``, but declines once it has taken about twice as long as a bitboard would."""
    levels = min(space.distances(trip.start, trip.goals))
    return path(space, trip, int(2 * levels * (1 + space.size / _CELLS_PER_EXPANSION)))


def forward_path(space: StepSpace, trip: Trip[int]) -> Path[Point] | None:
    """Search as the engine would: forwards, by the caller's heuristic, within a budget."""
    flood = Flood({trip.start: 0}, trip.max_cost, trip.penalties, reverse=False)
    heuristic, budget = trip.heuristic or space.heuristic(trip.goals), trip.budget
    limit = int(min(budget.left, sys.maxsize))
    totals, parents, end, expanded = _search(
        space, flood, set(trip.goals), heuristic or _zero, limit
    )
    budget.spend(expanded)
    if end is None or end is DECLINED:
        return None
    return space.path(ancestry(parents, end)[::-1], totals[end])


def field(space: StepSpace, flood: Flood[int]) -> Field[int]:
    """The costs and the parents."""
    flood = with_one_type(space, flood)
    totals, parents, _, _ = _search(space, flood, (), _zero, sys.maxsize)
    if not flood.reverse:
        add_penalties(totals, flood.penalties, flood.max_cost)
    reached = (index for index in sorted({*flood.seeds, *parents}) if totals[index] < inf)
    return {index: totals[index] for index in reached}, parents


def _zero(index: int) -> float:
    return 0


def _short_expansion_limit(space: StepSpace) -> int:
    return (2 * SHORT_TRIP + 1) ** 2 * (1 if space.lattice.uniform else _SPREAD_ON_TERRAIN)


class _Outcome(NamedTuple):
    """What a search found. ``end`` is the target that it reached."""

    totals: Totals
    parents: dict[int, int]
    end: int | Declined | None
    expanded: int


def _deepest_last(moves: Offsets) -> Sequence[tuple[float, Sequence[int]]]:
    """The longest move is pushed last, so it wins a tie; and of equal ones the rule's first."""
    return sorted(by_factor(moves[::-1]), key=lambda group: group[0])


def _search(
    space: StepSpace,
    flood: Flood[int],
    targets: Container[int],
    estimate: Estimate[int],
    expansion_limit: int,
) -> _Outcome:
    """Search over the move table until a target is reached."""
    seeds, max_cost, penalties, reverse, _ = flood[:5]
    lattice, table = space.lattice, space.table(_deepest_last, reverse)
    costs, cheapest, is_mean = lattice.costs, lattice.cheapest, space.is_mean
    pays_here = reverse and not is_mean
    margin = 1 if any(seeds.values()) else space.noise_margin  # It is no margin below 0.
    masks = table.local().masks
    rows, ask = onward_moves(space, _deepest_last, reverse, lattice.uniform and not penalties)
    estimates = list(map(estimate, seeds))
    tolerance = tie_tolerance(min(estimates))
    sparse = sparse_totals()
    totals: Totals = sparse
    parents: dict[int, int] = {}
    stacks: dict[float, list[tuple[int, float, int]]] = {}  # A cell, its total and its heading.
    for source, left in zip(reversed(list(seeds)), reversed(estimates), strict=True):
        totals[source] = seed = seeds[source]
        stacks.setdefault(seed + left + tolerance, []).append((source, seed, 0))
    priorities, expanded = sorted(stacks), 0
    ceiling = min(max_cost + tolerance, sys.float_info.max)  # An infinite estimate bars a cell.
    dense_at = max(
        space.size // (_DENSE_FROM if is_bulky(space) else _WHOLE_TABLE_FROM), _LEAST_DENSE
    )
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
            return _Outcome(totals, parents, index, expanded)
        expanded += 1
        if expanded > expansion_limit:
            return _Outcome(totals, parents, DECLINED, expanded)
        if expanded == dense_at:
            masks, totals = table.whole().masks, dense_totals(space.size, sparse)
        if index in penalties:
            total += penalties[index]
        mask, own = masks[index], costs[index] if is_mean else 0
        here = (pays_here and costs[index]) if mask else 1
        for factor, offsets in rows[heading][mask] or ask(index, heading):
            at_best = (total + (here or cheapest) * factor) * margin
            for offset in offsets:
                if at_best >= totals[index + offset]:
                    continue
                neighbour = index + offset
                onward = total + (here or own + costs[neighbour]) * factor
                if onward * margin >= totals[neighbour]:
                    continue
                totals[neighbour] = onward
                priority = onward + estimate(neighbour) + tolerance
                if priority in stacks:
                    stacks[priority].append((neighbour, onward, offset))
                else:
                    stacks[priority] = [(neighbour, onward, offset)]
                    heappush(priorities, priority)
    return _Outcome(totals, parents, None, expanded)


def short_plain_path(space: StepSpace, trip: Trip[int]) -> Found:
    """Like ``short_path``, but it reads the cells of a plain grid directly.

    It learns nothing and builds nothing, so it is as quick on a grid that has just been edited as
    on any other. There it takes half the time of a search over the move table.
    """
    start, goals, max_cost, penalties = trip[:4]
    costs, stride = space.lattice.costs, space.lattice.stride
    expansions_left, straight, corners, factor, needed, margin, (per_long, per_short) = (
        space.cached(_plain_moves)
    )
    start_row, start_column = divmod(start, stride)
    totals, parents = sparse_totals(), dict[int, int]()
    frontier: list[tuple[float, int, int, float]] = []

    def push(index: int, total: float) -> None:
        totals[index] = total
        rows, columns = abs(index // stride - start_row), abs(index % stride - start_column)
        if rows < columns:
            rows, columns = columns, rows
        # Of equal estimates the nearest in a straight line goes first, so routes do not wander.
        least = total + rows * per_long + columns * per_short
        heappush(frontier, (least, rows * rows + columns * columns, index, total))

    for goal in goals:
        push(goal, 0)
    while frontier:
        least, _, index, total = heappop(frontier)
        if total > totals[index]:
            continue
        if least > max_cost:
            break
        if index == start:
            return space.path(ancestry(parents, start), total)
        expansions_left -= 1
        if not expansions_left:
            return DECLINED
        if index in penalties:
            total += penalties[index]
        onward = total + costs[index]
        if onward <= least and start - index in straight:  # Nothing that waits can do better.
            return space.path([start, *ancestry(parents, index)], onward)
        for step in straight:
            if onward < totals[neighbour := index + step] and costs[neighbour]:
                parents[neighbour] = index
                push(neighbour, onward)
        onward = total + costs[index] * factor
        worthwhile = onward * margin
        for step, a, b in corners:
            if (
                worthwhile < totals[neighbour := index + step]
                and costs[neighbour]
                and (costs[index + a] > 0) + (costs[index + b] > 0) >= needed
            ):
                parents[neighbour] = index
                push(neighbour, onward)
    return None


def _plain_moves(space: StepSpace) -> tuple[Any, ...]:
    stride, diagonals = space.lattice.stride, space.diagonals or "never"
    straight = 1, -1, -stride, stride
    corners = [] if diagonals == "never" else [(a + b, a, b) for a in straight[2:] for b in (1, -1)]
    diagonal = corners, space.neighbourhood.diagonal_cost, OPEN_SIDES[diagonals]
    weights = space.stepper.heuristic.weights
    return _short_expansion_limit(space), straight, *diagonal, space.noise_margin, weights
