"""Searches over the move table for any costs, with unordered buckets in place of a heap.

A bucket is as wide as the cheapest step (Dinitz, 1978). In a field, no cell can then improve
another of its own bucket. Under an estimate one can, and is expanded again, which is still far
cheaper than keeping order. No parents are kept: a route follows the falling totals.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import repeat
from math import inf
from typing import TypeAlias

from ..._costs import ROUNDING, cheaper
from ..._space import TableSpace
from ..._space.move_table import Lookup, Pairs, by_factor, pairs
from ..._world import Cell
from ..turns import TightMoves
from . import DECLINED, Declined, Found
from .flat_costs import FlatCosts

_Totals: TypeAlias = list[float] | dict[int, float]

_MAX_SPREAD = 1e8  # Beyond this ratio of costs, a step may vanish when added to a total.
_SHORT_TRIP = 11  # In steps over the dearest ground.


def _width(space: TableSpace) -> float:
    """The width of a bucket, or 0 if the costs are too far apart for this kernel."""
    lattice, factors = space.lattice, space.stencil.factors
    width = lattice.cheapest * min(factors) * 0.999
    return width if lattice.dearest * max(factors) < width * _MAX_SPREAD else 0


def _is_local(space: TableSpace, sources: int, max_cost: float) -> bool:
    radius = min(max_cost, 1e100) / space.lattice.dearest
    return radius < _SHORT_TRIP or sources * radius * 32 < space.size / radius


def _sparse_totals() -> dict[int, float]:
    """Totals that take no time to set up, all infinite at first."""
    return defaultdict(repeat(inf).__next__)


def path(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> Found:
    """Search from the goals, and walk down from the start."""
    if not _width(space):
        return DECLINED
    totals = _totals_to(space, start, goals, max_cost)
    if totals[start] == inf or totals[start] > max_cost:
        return None
    route, index = [start], start
    cost: float = 0
    while totals[index]:
        index, price = next(_tight(space, totals, index))
        route.append(index)
        cost += price
    return route, cost


def tight_moves(
    space: TableSpace, start: int, goals: Sequence[int], cost: float
) -> TightMoves[int] | Declined:
    """The moves of every route from the start that has the least ``cost``."""
    if not _width(space):
        return DECLINED
    totals, label = _totals_to(space, start, goals, cost), space.label_between
    return lambda index: [(label(index, to), to) for to, _ in _tight(space, totals, index)]


def _tight(space: TableSpace, totals: _Totals, index: int) -> Iterator[tuple[int, float]]:
    """Yield where each move that keeps to the totals leads, with its price."""
    costs, total = space.lattice.costs, totals[index]
    for offset, factor in space.table(pairs, reverse=False).row(index):
        rest = totals[neighbour := index + offset]
        if rest < total:
            price = costs[neighbour] * factor
            if not cheaper(total, rest + price):
                yield neighbour, price


def _totals_to(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> _Totals:
    """A* from the goals. The totals are exact on every cheapest route from the start."""
    lattice, table = space.lattice, space.table(by_factor, reverse=True)
    is_local = _is_local(space, 1, max_cost)
    kinds, rows, ask = table.local() if is_local else table.whole()
    totals: _Totals = _sparse_totals() if is_local else [inf] * space.size
    is_fresh = defaultdict[int, int](int) if is_local else bytearray(space.size)
    costs, stride, origin = lattice.costs, lattice.stride, lattice.stride + 1
    estimate, width = space.ruler.away_from(lattice.cell(start)), _width(space)
    margin = space.noise_margin
    buckets: dict[float, list[int]] = {}
    for goal in goals:
        totals[goal], is_fresh[goal] = 0.0, 1
        buckets.setdefault(estimate(lattice.cell(goal)) // width, []).append(goal)
    ranks = sorted(buckets)
    while ranks and ranks[0] * width <= min(totals[start], max_cost) * (1 + ROUNDING):
        current = heappop(ranks)
        for index in buckets[current]:  # It grows as it is read.
            if not is_fresh[index]:
                continue
            is_fresh[index] = 0
            total, here = totals[index], costs[index]
            for factor, offsets in rows[kinds[index]] or ask(index):
                onward = total + here * factor
                worthwhile = onward * margin
                for offset in offsets:
                    if worthwhile < totals[index + offset]:
                        neighbour = index + offset
                        totals[neighbour] = onward
                        is_fresh[neighbour] = 1
                        rank = (onward + estimate(divmod(neighbour - origin, stride))) // width
                        if rank in buckets:
                            buckets[rank].append(neighbour)
                        else:
                            buckets[rank] = [neighbour]
                            heappush(ranks, rank)
        del buckets[current]
    return totals


def is_small(space: TableSpace, sources: Sequence[int], max_cost: float, reverse: bool) -> bool:
    """Whether a range is likely to cover only a small part of the board."""
    return _is_local(space, len(sources), max_cost)


def small_field(
    space: TableSpace, sources: Sequence[int], max_cost: float, reverse: bool
) -> Mapping[Cell, float] | Declined:
    """The field as a dict."""
    if not _width(space):
        return DECLINED
    totals = _sparse_totals()
    _spread(space, space.table(pairs, reverse).local(), totals, sources, max_cost, reverse)
    cell = space.lattice.cell
    return {cell(index): total for index, total in sorted(totals.items()) if total < inf}


def field(
    space: TableSpace, sources: Sequence[int], max_cost: float, reverse: bool
) -> Mapping[Cell, float] | Declined:
    """The field as a list."""
    if not _width(space):
        return DECLINED
    totals = [inf] * space.size
    _spread(space, space.table(pairs, reverse).whole(), totals, sources, max_cost, reverse)
    return FlatCosts(space.lattice, totals)


def _spread(
    space: TableSpace,
    table: Lookup[Pairs],
    totals: _Totals,
    sources: Sequence[int],
    max_cost: float,
    reverse: bool,
) -> None:
    """Fill in the totals. In reverse a move costs what the cell that it leaves does."""
    costs, width, (kinds, rows, ask) = space.lattice.costs, _width(space), table
    ranks, buckets = [0.0], {0.0: list(sources)}
    for index in sources:
        totals[index] = 0
    while ranks:
        rank, improved = heappop(ranks), []
        floor, ceiling = rank * width * (1 - ROUNDING), (rank + 1) * width
        for index in set(buckets.pop(rank)):
            total = totals[index]
            if total < floor:  # It was improved after it was queued, and has been expanded.
                continue
            here = reverse and costs[index]
            for offset, factor in rows[kinds[index]] or ask(index):
                if ceiling < (known := totals[neighbour := index + offset]):
                    onward = total + (here or costs[neighbour]) * factor
                    if onward < known and onward <= max_cost:
                        totals[neighbour] = onward
                        improved.append(neighbour)
        for index in improved:
            if (rank := totals[index] // width) in buckets:
                buckets[rank].append(index)
            else:
                buckets[rank] = [index]
                heappush(ranks, rank)
