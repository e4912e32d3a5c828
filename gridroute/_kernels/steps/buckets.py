"""Searches over the move table for any costs, with unordered buckets in place of a heap.

A bucket is as wide as the cheapest step (Dinitz, 1978). In a field, no cell can then improve
another of its own bucket. Under a heuristic one can, and is expanded again, which is still far
cheaper than keeping order. No parents are kept: a route follows the falling totals.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import heappop, heappush
from math import floor, inf
from typing import Generic, NamedTuple

from ..._costs import ROUNDING, cheaper, is_exact
from ..._space import Flood, Trip
from ..._space.board.move_table import Arrange, ByNumber, Form, by_factor, pairs
from ..._space.board.stepper import Offsets
from ..._space.board.steps import StepSpace
from ..._space.flat_costs import FlatCosts
from ..._world import Path, Point
from ..._world.lattice import MAX_COST
from .. import (
    DECLINED,
    Declined,
    Field,
    TightMoves,
    Totals,
    Until,
    add_penalties,
    are_final,
    most_nearby,
    sparse_totals,
    with_one_type,
)
from .pruning import Onward, onward_moves

_MAX_SPREAD = 1e8  # Beyond this ratio of costs, a step may vanish when added to a total.
_JUST_BELOW = 0.999  # A bucket is this share of the cheapest step, to be safe from rounding.
_SHORT_TRIP = 11  # In steps over the most expensive terrain.
_LIST_ITEMS_PER_CELL = 32  # A list of so many is set up in the time that a dict loses on one.
_BOUNDLESS = 1e50  # Steps. Its cube is still a float.


def width_of(
    space: StepSpace, penalties: Mapping[int, float], seeds: Iterable[float] = ()
) -> float:
    """The width of a bucket, or 0 if the costs are too far apart to follow falling totals."""
    lattice, factors = space.lattice, space.factors
    width = min([lattice.cheapest * min(factors), *space.link_costs]) * _JUST_BELOW
    paid = [*space.link_costs, *filter(inf.__gt__, penalties.values()), *map(abs, seeds)]
    largest = max([lattice.costliest * max(factors), *paid])
    may_outgrow_doubles = type(largest) is int and not is_exact(
        min(largest, MAX_COST) * float(space.size)
    )
    return width if largest < width * _MAX_SPREAD and not may_outgrow_doubles else 0


def is_local(space: StepSpace, sources: int, reach: float) -> bool:
    """Whether a search that goes up to some cost is likely to cover a small part of the board."""
    costliest = space.lattice.costliest
    radius = reach / costliest if reach < _BOUNDLESS * costliest else _BOUNDLESS
    cells = sources * radius**space.lattice.axes
    return radius < _SHORT_TRIP or cells * _LIST_ITEMS_PER_CELL < space.size


class _Blank(NamedTuple, Generic[Form]):
    """What a search begins with.

    Attributes:
        headings: The offset of the move that improved each cell, until it is expanded; then 0.
            A source has the size of the space, which is the offset of no move.
        penalties: These are 0 around an avoided cell, where no move may be skipped.
    """

    masks: ByNumber[int]
    moves: Onward[Form]
    totals: Totals
    headings: list[int] | dict[int, int]
    penalties: Mapping[int, float]


def _blank(
    space: StepSpace,
    arrange: Arrange[Form],
    reverse: bool,
    penalties: Mapping[int, float],
    local: bool,
) -> _Blank[Form]:
    """For a local search, nothing has the size of the board."""
    table, is_uniform = space.table(arrange, reverse), space.lattice.uniform
    if local:
        moves = onward_moves(space, arrange, reverse, is_uniform and not penalties)
        return _Blank(table.local().masks, moves, sparse_totals(), {}, penalties)
    if is_uniform and space.diagonals:
        penalties = {**dict.fromkeys(space.lattice.around(penalties), 0), **penalties}
    moves = onward_moves(space, arrange, reverse, is_uniform)
    return _Blank(table.whole().masks, moves, [inf] * space.size, [0] * space.size, penalties)


def path(space: StepSpace, trip: Trip[int]) -> Path[Point] | None:
    """Search from the goals, and walk down from the start."""
    return walk_down(space, trip, _totals_to(space, trip))


def walk_down(space: StepSpace, trip: Trip[int], totals: Totals) -> Path[Point] | None:
    """The path from the start along the totals to the goals."""
    cost = totals[trip.start]
    if cost == inf or cost > trip.max_cost:
        return None
    route, tight = [trip.start], _tight(space, totals, trip.penalties)
    while totals[route[-1]]:
        route.append(tight(route[-1])[0])
    return space.path(route, cost)


def tight_moves(space: StepSpace, trip: Trip[int]) -> TightMoves[int]:
    """The moves of every cheapest route from the start, each with its label."""
    tight = _tight(space, _totals_to(space, trip), trip.penalties)
    fixed_label, label_between = space.fixed_labels.get, space.label_between
    return lambda at: [(fixed_label(end - at) or label_between(at, end), end) for end in tight(at)]


def _tight(
    space: StepSpace, totals: Totals, penalties: Mapping[int, float]
) -> Callable[[int], list[int]]:
    """The neighbours of a cell to which the totals fall by just the cost of the move."""
    costs, is_mean = space.lattice.costs, space.is_mean
    masks, rows, ask = space.table(pairs, reverse=False).local()

    def neighbours(index: int) -> list[int]:
        total, mask, own, found = totals[index], masks[index], costs[index] if is_mean else 0, []
        for offset, factor in rows[mask] or ask(index):
            if (rest := totals[neighbour := index + offset]) < total:
                if neighbour in penalties:
                    rest += penalties[neighbour]
                onward = rest + (own + costs[neighbour] if mask else 1) * factor
                if onward <= total or not cheaper(total, onward):
                    found.append(neighbour)
        return found

    return neighbours


def _by_float_factor(moves: Offsets) -> Sequence[tuple[float, Sequence[int]]]:
    """Python is quicker with two floats than with a float and an int."""
    return by_factor([(offset, float(factor)) for offset, factor in moves])


def _totals_to(space: StepSpace, trip: Trip[int]) -> Totals:
    """A* from the goals. The totals are exact on every cheapest route from the start.

    To save estimates, all the cells that one cell improves wait in one bucket: that of the least
    which a route through it and any of them may cost.
    """
    start, goals, max_cost, _ = trip[:4]
    lattice, local = space.lattice, is_local(space, 1, max_cost)
    masks, (rows, ask), totals, headings, penalties = _blank(
        space, _by_float_factor, True, trip.penalties, local
    )
    costs, width, is_mean, no_move = (
        lattice.costs,
        width_of(space, penalties),
        space.is_mean,
        space.size,
    )
    heuristic, origin = space.stepper.heuristic, lattice.cell(start)
    if local:
        estimate = lattice.by_index(heuristic.away_from(origin))
    else:
        estimate = heuristic.tabulated(origin, lattice)
    margin, cheapest, scale = float(space.noise_margin), float(lattice.cheapest), 1 / width
    per_surcharge = min(space.factors) * scale if space.pays_on_entry else 0.0
    buckets: dict[int, list[int]] = {}
    for goal in goals:
        totals[goal], headings[goal] = 0.0, no_move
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
            if index in penalties:
                total, heading = total + penalties[index], no_move
                if total == inf:
                    continue
            least = total + estimate(index)
            rank = floor(least * scale + (here - cheapest) * per_surcharge)
            if rank not in buckets:
                buckets[rank] = []
                heappush(ranks, rank)
            bucket = buckets[rank]
            if not (mask := masks[index]):
                here = 1.0
            for factor, offsets in rows[heading][mask] or ask(index, heading):
                onward = total + here * factor
                worthwhile = onward * margin
                for offset in offsets:
                    if worthwhile < totals[neighbour := index + offset]:
                        if is_mean and mask:  # The neighbour's half is still to pay.
                            onward = total + (here + costs[neighbour]) * factor
                            if onward * margin >= totals[neighbour]:
                                continue
                        totals[neighbour] = onward
                        headings[neighbour] = offset
                        bucket.append(neighbour)
        del buckets[current]
    return totals


def small_field(space: StepSpace, flood: Flood[int]) -> Field[int]:
    """The field as a dict."""
    totals = _spread(space, with_one_type(space, flood), local=True)
    assert isinstance(totals, dict)
    return {index: total for index, total in sorted(totals.items()) if total < inf}, None


def field(space: StepSpace, flood: Flood[int]) -> Field[int]:
    """The field as a list."""
    totals = _spread(space, with_one_type(space, flood), local=False)
    assert isinstance(totals, list)
    return FlatCosts(space.lattice, totals), None


def paths(space: StepSpace, flood: Flood[int]) -> list[Path[Point] | None]:
    """Flood backwards until all the targets are reached, and walk down from each."""
    farthest = max(space.distances(next(iter(flood.seeds)), flood.targets))
    totals = _spread(space, flood, is_local(space, 1, farthest * space.lattice.costliest))
    trips = (Trip(start, (), flood.max_cost, flood.penalties) for start in flood.targets)
    return [walk_down(space, trip, totals) for trip in trips]


def visit(space: StepSpace, flood: Flood[int], until: Until) -> None:
    """Flood forwards, and show each bucket."""
    _spread(space, flood, False, until)


def visit_nearby(space: StepSpace, flood: Flood[int], until: Until) -> Declined | None:
    """The same with nothing to set up. It declines once that would have taken less time."""
    left = most_nearby(space)

    def until_spent(indexes: Sequence[int]) -> bool:
        nonlocal left
        left -= len(indexes)
        return left < 0 or until(indexes)

    _spread(space, flood, True, until_spent)
    return DECLINED if left < 0 else None


def _spread(space: StepSpace, flood: Flood[int], local: bool, until: Until | None = None) -> Totals:
    """The total at each index. In reverse a move costs what the cell that it leaves does."""
    seeds, max_cost, _, reverse, targets = flood[:5]
    masks, (rows, ask), totals, headings, penalties = _blank(
        space, pairs, reverse, flood.penalties, local
    )
    costs, width, no_move = space.lattice.costs, width_of(space, penalties), space.size
    waiting, is_mean = list(targets), space.is_mean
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
        bucket = buckets.pop(current)
        if until:
            bucket = sorted(
                dict.fromkeys(filter(headings.__getitem__, bucket)), key=totals.__getitem__
            )
            if until(bucket):
                break
        for index in bucket:
            heading = headings[index]
            if not heading:
                continue
            headings[index] = 0
            total = totals[index]
            if index in penalties:
                total, heading = total + penalties[index], no_move
            mask, own = masks[index], costs[index] if is_mean else 0
            here = (pays_here and costs[index]) if mask else 1
            for offset, factor in rows[heading][mask] or ask(index, heading):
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
        add_penalties(totals, flood.penalties, max_cost)
    return totals
