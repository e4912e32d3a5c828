"""Searches over the move table for any costs, with unordered buckets in place of a heap.

A bucket is as wide as the cheapest step (Dinitz, 1978). In a field, no cell can then improve
another of its own bucket. Under an estimate one can, and is expanded again, which is still far
cheaper than keeping order. No parents are kept: a route follows the falling totals.
"""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from math import floor, inf
from typing import TypeAlias, cast

from ..._costs import ROUNDING, cheaper, is_exact
from ..._space import TableSpace
from ..._space.kinds import KindOf
from ..._space.move_table import Pairs, Row, Shape, by_factor, pairs
from ..turns import TightMoves
from . import DECLINED, Declined, Field, Flood, Found, Route
from .plane.headings import Onward, onward_moves, whole_onward_moves
from .totals import FlatCosts, Totals, add_extras, are_final, sparse_totals

_MAX_SPREAD = 1e8  # Beyond this ratio of costs, a step may vanish when added to a total.
_SHORT_TRIP = 11  # In steps over the dearest ground.

# The offset of the move that improved each cell, until the cell is expanded; then 0. A search
# begins with the size of the space, which is the offset of no move.
_Headings: TypeAlias = list[int] | dict[int, int]


def width_of(space: TableSpace, seeds: Iterable[float] = ()) -> float:
    """The width of a bucket, or 0 if the costs are too far apart to follow falling totals."""
    lattice, factors = space.lattice, space.stencil.factors
    width = min([lattice.cheapest * min(factors), *space.tolls]) * 0.999
    extras = filter(inf.__gt__, space.extras.values())
    dearest = max([lattice.dearest * max(factors), *space.tolls, *extras, *map(abs, seeds)])
    return width if dearest < width * _MAX_SPREAD else 0


def _is_local(space: TableSpace, sources: int, max_cost: float) -> bool:
    radius = min(max_cost / space.lattice.dearest, 1e50) if max_cost < 1e300 else 1e50
    return radius < _SHORT_TRIP or sources * 32 * radius ** len(space.lattice.shape) < space.size


def _blank_search(
    space: TableSpace, shape: Shape[Row], reverse: bool, is_local: bool
) -> tuple[KindOf, Onward[Row], Totals, _Headings]:
    """What a search begins with. For a local one, nothing has the size of the board."""
    if is_local:
        kinds = space.table(shape, reverse).local().kinds
        return kinds, onward_moves(space, shape, reverse), sparse_totals(), {}
    kinds, moves = whole_onward_moves(space, shape, reverse)
    return kinds, moves, [inf] * space.size, [0] * space.size


def path(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> Found:
    """Search from the goals, and walk down from the start."""
    if not width_of(space):
        return DECLINED
    return walk_down(space, _totals_to(space, start, goals, max_cost), start, max_cost)


def walk_down(space: TableSpace, totals: Totals, start: int, max_cost: float) -> Route | None:
    """The route from the start along the totals to the goals."""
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
    if not width_of(space):
        return DECLINED
    return _tight(space, _totals_to(space, start, goals, cost))


def _tight(space: TableSpace, totals: Totals) -> TightMoves[int]:
    """The moves from a cell that keep to the totals."""
    costs, name_of, label = space.lattice.costs, space.fixed_labels.get, space.label_between
    extras, is_mean = space.numbered_extras, space.is_mean
    kinds, rows, ask = space.table(pairs, reverse=False).local()

    def moves(index: int) -> list[tuple[str, int]]:
        total, own, found = totals[index], costs[index] if is_mean else 0, []
        for offset, factor in rows[kinds[index]] or ask(index):
            if (rest := totals[index + offset]) < total:
                neighbour = index + offset
                if neighbour in extras:
                    rest += extras[neighbour]
                onward = rest + (own + costs[neighbour]) * factor
                if onward <= total or not cheaper(total, onward):
                    found.append((name_of(offset) or label(index, neighbour), neighbour))
        return found

    return moves


def _by_float_factor(moves: Pairs) -> Sequence[tuple[float, Sequence[int]]]:
    """Python is quicker with two floats than with a float and an int."""
    return by_factor(
        [(offset, float(factor) if type(factor) is int else factor) for offset, factor in moves]
    )


def _totals_to(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> Totals:
    """A* from the goals. The totals are exact on every cheapest route from the start.

    To save estimates, all the cells that one cell improves wait in one bucket: that of the least
    which a route through it and any of them may cost.
    """
    lattice, is_local = space.lattice, _is_local(space, 1, max_cost)
    kinds, (rows, ask), totals, headings = _blank_search(space, _by_float_factor, True, is_local)
    costs, width = lattice.costs, width_of(space)
    estimate = space.ruler.away_from_index(start, lattice, measured=not is_local)
    margin, cheapest, scale = float(space.noise_margin), float(lattice.cheapest), 1 / width
    per_surcharge = min(space.stencil.factors) * scale if space.pays_on_entry else 0.0
    extras, is_mean = space.numbered_extras, space.is_mean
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
            if index in extras and (total := total + extras[index]) == inf:
                continue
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
                        if is_mean:  # The neighbour's half is still to pay.
                            onward = total + (here + costs[neighbour]) * factor
                            if onward * margin >= totals[neighbour]:
                                continue
                        totals[neighbour] = onward
                        headings[neighbour] = offset
                        bucket.append(neighbour)
        del buckets[current]
    return totals


def is_small(space: TableSpace, flood: Flood) -> bool:
    """Whether a range, or the way to the targets, is likely to cover a small part of the board."""
    lattice, reach = space.lattice, flood.max_cost - min(flood.seeds.values())
    if flood.targets:
        source = lattice.cell(next(iter(flood.seeds)))
        farthest = max(space.gap(source, target) for target in lattice.cells(flood.targets))
        reach = min(reach, farthest * lattice.dearest)
    return _is_local(space, len(flood.seeds), reach)


def small_field(space: TableSpace, flood: Flood) -> Field | Declined:
    """The field as a dict."""
    if not width_of(space, flood.seeds.values()):
        return DECLINED
    totals = cast("dict[int, float]", _spread(space, flood, is_local=True))
    cell = space.lattice.cell
    return {cell(index): total for index, total in sorted(totals.items()) if total < inf}, None


def field(space: TableSpace, flood: Flood) -> Field | Declined:
    """The field as a list."""
    if not width_of(space, flood.seeds.values()):
        return DECLINED
    totals = cast("list[float]", _spread(space, flood, is_local=False))
    return FlatCosts(space.lattice, totals), None


def _spread(space: TableSpace, flood: Flood, is_local: bool) -> Totals:
    """The total at each index. In reverse a move costs what the cell that it leaves does."""
    seeds, max_cost, reverse, targets = flood
    kinds, (rows, ask), totals, headings = _blank_search(space, pairs, reverse, is_local)
    costs, width, no_move = space.lattice.costs, width_of(space), space.size
    waiting, extras, is_mean = list(targets), space.numbered_extras, space.is_mean
    pays_here, buckets = reverse and not is_mean, dict[float, list[int]]()
    for index, seed in seeds.items():
        totals[index], headings[index] = seed, no_move
        buckets.setdefault(seed // width, []).append(index)
    ranks = sorted(buckets)
    while ranks:
        current = heappop(ranks)
        ceiling = (current + 1) * width
        if waiting and are_final(waiting, totals, ceiling):
            break
        for index in buckets.pop(current):
            heading = headings[index]
            if not heading:
                continue
            headings[index] = 0
            total = totals[index]
            if index in extras:
                total += extras[index]
            here, own = pays_here and costs[index], costs[index] if is_mean else 0
            for offset, factor in rows[heading][kinds[index]] or ask(index, heading):
                if ceiling < (known := totals[neighbour := index + offset]):
                    onward = total + (here or own + costs[neighbour]) * factor
                    if onward < known and onward <= max_cost:
                        totals[neighbour] = onward
                        headings[neighbour] = offset
                        if (rank := onward // width) in buckets:
                            buckets[rank].append(neighbour)
                        else:
                            buckets[rank] = [neighbour]
                            heappush(ranks, rank)
    if not reverse:
        add_extras(totals, extras, max_cost)
    return totals
