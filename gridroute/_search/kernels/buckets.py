"""Searches over the move table for any costs, with unordered buckets in place of a heap.

A bucket is as wide as the cheapest step (Dinitz, 1978). In a field, no cell can then improve
another of its own bucket. Under an estimate one can, and is expanded again, which is still far
cheaper than keeping order. No parents are kept: a route follows the falling totals.
"""

from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from math import floor, inf

from ..._costs import ROUNDING, cheaper, is_exact
from ..._space import TableSpace
from ..._space.move_table import Lookup, Pairs, by_factor, pairs
from ..._world import Cell
from ..turns import TightMoves
from . import DECLINED, Declined, Flood, Found
from .plane.headings import onward_moves
from .totals import FlatCosts, Totals, are_final, sparse_totals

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


def path(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> Found:
    """Search from the goals, and walk down from the start."""
    if not _width(space):
        return DECLINED
    totals = _totals_to(space, start, goals, max_cost)
    if totals[start] == inf or totals[start] > max_cost:
        return None
    route, tight = [start], _tight(space, totals)
    while totals[route[-1]]:
        route.append(tight(route[-1])[0][1])
    cost = totals[start]
    return route, int(cost) if type(space.lattice.costs) is bytes and is_exact(cost) else cost


def tight_moves(
    space: TableSpace, start: int, goals: Sequence[int], cost: float
) -> TightMoves[int] | Declined:
    """The moves of every route from the start that has the least ``cost``."""
    if not _width(space):
        return DECLINED
    return _tight(space, _totals_to(space, start, goals, cost))


def _tight(space: TableSpace, totals: Totals) -> TightMoves[int]:
    """The moves from a cell that keep to the totals."""
    costs, name_of, label = space.lattice.costs, space.fixed_labels.get, space.label_between
    kinds, rows, ask = space.table(pairs, reverse=False).local()

    def moves(index: int) -> list[tuple[str, int]]:
        total, found = totals[index], []
        for offset, factor in rows[kinds[index]] or ask(index):
            if (rest := totals[index + offset]) < total:
                neighbour = index + offset
                onward = rest + costs[neighbour] * factor
                if onward <= total or not cheaper(total, onward):
                    found.append((name_of(offset) or label(index, neighbour), neighbour))
        return found

    return moves


def _by_float_factor(moves: Pairs) -> Sequence[tuple[float, Sequence[int]]]:
    """Python is quicker with two floats than with a float and an int."""
    return by_factor([(offset, float(factor)) for offset, factor in moves])


def _totals_to(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> Totals:
    """A* from the goals. The totals are exact on every cheapest route from the start.

    To save estimates, all the cells that one cell improves wait in one bucket: that of the least
    which a route through it and any of them may cost.
    """
    lattice, table = space.lattice, space.table(_by_float_factor, reverse=True)
    is_local = _is_local(space, 1, max_cost)
    kinds = (table.local() if is_local else table.whole()).kinds
    rows, ask = onward_moves(space, _by_float_factor, reverse=True)
    totals: Totals = sparse_totals() if is_local else [inf] * space.size
    # The offset of the move that improved a cell, until the cell is expanded; then 0.
    headings: list[int] | dict[int, int] = {} if is_local else [0] * space.size
    costs, width = lattice.costs, _width(space)
    estimate = space.ruler.away_from_index(start, lattice, measured=not is_local)
    margin, cheapest, scale = float(space.noise_margin), float(lattice.cheapest), 1 / width
    per_surcharge = min(space.stencil.factors) * scale
    buckets: dict[int, list[int]] = {}
    for goal in goals:
        totals[goal], headings[goal] = 0.0, space.size
        buckets.setdefault(floor(estimate(goal) * scale), []).append(goal)
    ranks = sorted(buckets)
    while ranks and ranks[0] * width <= min(totals[start], max_cost) * (1 + ROUNDING):
        current = heappop(ranks)
        for index in buckets[current]:  # It grows as it is read.
            heading = headings[index]
            if not heading:
                continue
            headings[index] = 0
            total, here = totals[index], costs[index] + 0.0
            least = total + estimate(index)
            rank = floor(least * scale + (here - cheapest) * per_surcharge)
            if rank not in buckets:
                buckets[rank] = []
                heappush(ranks, rank)
            bucket = buckets[rank]
            for factor, offsets in rows[heading][kinds[index]] or ask(index, heading):
                onward = total + here * factor
                worthwhile = onward * margin
                for offset in offsets:
                    if worthwhile < totals[neighbour := index + offset]:
                        totals[neighbour] = onward
                        headings[neighbour] = offset
                        bucket.append(neighbour)
        del buckets[current]
    return totals


def is_small(space: TableSpace, flood: Flood) -> bool:
    """Whether a range, or the way to the targets, is likely to cover a small part of the board."""
    lattice, reach = space.lattice, flood.max_cost
    if flood.targets:
        source = lattice.cell(flood.sources[0])
        farthest = max(space.gap(source, target) for target in lattice.cells(flood.targets))
        reach = min(reach, farthest * lattice.dearest)
    return _is_local(space, len(flood.sources), reach)


def small_field(space: TableSpace, flood: Flood) -> Mapping[Cell, float] | Declined:
    """The field as a dict."""
    if not _width(space):
        return DECLINED
    totals = sparse_totals()
    _spread(space, space.table(pairs, flood.reverse).local(), totals, flood)
    cell = space.lattice.cell
    return {cell(index): total for index, total in sorted(totals.items()) if total < inf}


def field(space: TableSpace, flood: Flood) -> Mapping[Cell, float] | Declined:
    """The field as a list."""
    if not _width(space):
        return DECLINED
    totals = [inf] * space.size
    _spread(space, space.table(pairs, flood.reverse).whole(), totals, flood)
    return FlatCosts(space.lattice, totals)


def _spread(space: TableSpace, table: Lookup[Pairs], totals: Totals, flood: Flood) -> None:
    """Fill in the totals. In reverse a move costs what the cell that it leaves does."""
    costs, width, (kinds, rows, ask) = space.lattice.costs, _width(space), table
    sources, max_cost, reverse, targets = flood
    waiting = list(targets)
    ranks, buckets = [0.0], {0.0: list(sources)}
    for index in sources:
        totals[index] = 0
    while ranks:
        rank, improved = heappop(ranks), []
        bottom, ceiling = rank * width * (1 - ROUNDING), (rank + 1) * width
        if waiting and are_final(waiting, totals, ceiling):
            break
        for index in set(buckets.pop(rank)):
            total = totals[index]
            if total < bottom:  # It was improved after it was queued, and has been expanded.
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
