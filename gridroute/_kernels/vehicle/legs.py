"""A vehicle on a plain 4-way grid, a whole straight leg at a time.

A state is the end of a leg: a cell and a heading. From it, Dijkstra's algorithm runs along each
heading that it may turn to. Where reversing cannot help, two opposite headings have the same future
and share their totals, and only a cell with an opening at its side is worth queueing.
"""

from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from math import inf
from typing import Any, NamedTuple, TypeAlias

from ..._moves.move_sets import STRAIGHT
from ..._space import Trip
from ..._space.board.steps import StepSpace
from ..._space.vehicle.space import BoardVehicleSpace
from ..._world import Path, Tables

_End: TypeAlias = tuple[int, int]  # A cell's index and a heading. The start has the heading 0.

RIGHT, LEFT, UP, DOWN = HEADINGS = range(1, 5)
_OPPOSITE = 0, LEFT, RIGHT, DOWN, UP


class _Legs(NamedTuple):
    """What is known of the legs in one heading, for each cell at which one may end."""

    totals: list[float]
    origins: list[Any]
    is_worth_queueing: bytearray


class _Search(NamedTuple):
    """What a search works with. ``totals`` and ``turns`` are for the start and for each heading."""

    start: int
    goals: Mapping[int, set[int]]
    max_cost: float
    costs: Sequence[float]
    totals: list[list[float]]
    turns: list[list[Any]]


def path(space: BoardVehicleSpace, trip: Trip[int]) -> Path[Any] | None:
    """Search from the start to the goals."""
    steering, board = space.steering, space.plain
    start, facing, *_ = steering.parts(trip.start)
    if not set(steering.ends(trip.start)).isdisjoint(trip.goals):
        return board.path([start], 0)
    goals = _headings_at_goals(space, trip)
    known = _legs_by_heading(space, trip, goals)
    totals = [[inf] * board.size, *[known[heading].totals for heading in HEADINGS]]
    search = _Search(
        start,
        goals,
        trip.max_cost,
        _costs(board, trip.penalties),
        totals,
        _turns(space, facing, known),
    )
    if (steering.least, steering.most) == (1, inf):
        found = _by_any_legs(search)
    else:
        found = _by_bounded_legs(search, steering.least, int(min(steering.most, board.size)))
    return found and _trace(board, known, *found)


def _by_any_legs(search: _Search) -> tuple[_End, float] | None:
    """A leg stops at the first cell from which one that is no more expensive has gone on."""
    start, goals, max_cost, costs, totals_by_heading, turns = search
    buckets: dict[float, list[_End]] = {0: [(start, 0)]}
    ranks: list[float] = [0]
    while ranks and ranks[0] <= max_cost:
        for end in buckets.pop(total := heappop(ranks)):
            index, heading = end
            if total > totals_by_heading[heading][index]:
                continue
            if index in goals and heading in goals[index]:
                return end, total
            for onward, price, step, totals, origins, is_worth_queueing in turns[heading]:
                at, cost = index + step, total + price
                while (terrain := costs[at]) and (cost := cost + terrain) < totals[at]:
                    totals[at] = cost
                    if is_worth_queueing[at]:
                        origins[at] = end
                        if cost in buckets:
                            buckets[cost].append((at, onward))
                        else:
                            buckets[cost] = [(at, onward)]
                            heappush(ranks, cost)
                    at += step
    return None


def _by_bounded_legs(search: _Search, least: int, most: int) -> tuple[_End, float] | None:
    """A leg stops where the range of a *rival* begins: a leg from a cell on its way, at no more."""
    start, goals, max_cost, costs, totals_by_heading, turns = search
    buckets: dict[float, list[_End]] = {0: [(start, 0)]}
    ranks: list[float] = [0]
    lengths, too_short = range(most - least + 1), range(least - 1)
    while ranks and ranks[0] <= max_cost:
        for end in buckets.pop(total := heappop(ranks)):
            index, heading = end
            rivals = totals_by_heading[heading]
            if total > rivals[index]:
                continue
            if index in goals and heading in goals[index]:
                return end, total
            for onward, price, step, totals, origins, is_worth_queueing in turns[heading]:
                at = rival = index
                cost, at_rival = total + price, total
                for _ in too_short:
                    if not (terrain := costs[at := at + step]):
                        break
                    cost += terrain
                else:
                    for _ in lengths:
                        if not (terrain := costs[at := at + step]):
                            break
                        if (cost := cost + terrain) < totals[at] and is_worth_queueing[at]:
                            totals[at], origins[at] = cost, end
                            if cost in buckets:
                                buckets[cost].append((at, onward))
                            else:
                                buckets[cost] = [(at, onward)]
                                heappush(ranks, cost)
                        at_rival += costs[rival := rival + step]
                        if rivals[rival] <= at_rival:
                            break
    return None


def may_merge_opposites(space: BoardVehicleSpace, trip: Trip[int]) -> bool:
    """Whether no cheapest route needs to reverse, other than at once."""
    steering = space.steering
    _, _, about, quarter, _ = steering.prices[RIGHT]
    if any(steering.parts(goal).heading for goal in trip.goals):
        return False
    if (steering.least, steering.most) != (1, inf):
        return about == inf
    # Else it could pay to come back through the start, by way of two right angles.
    return not steering.parts(trip.start).heading or about <= 2 * quarter


def _headings_at_goals(space: BoardVehicleSpace, trip: Trip[int]) -> dict[int, set[int]]:
    wanted: dict[int, set[int]] = {}
    for place, heading, *_ in map(space.steering.parts, trip.goals):
        wanted.setdefault(place, set()).update([heading] if heading else HEADINGS)
    return wanted


def _legs_by_heading(
    space: BoardVehicleSpace, trip: Trip[int], goals: Mapping[int, object]
) -> dict[int, _Legs]:
    board, is_merged = space.plain, may_merge_opposites(space, trip)
    may_reverse = not is_merged and space.steering.prices[RIGHT][LEFT] < inf
    known: dict[int, _Legs] = {}
    for heading in HEADINGS:
        if is_merged and _OPPOSITE[heading] in known:
            known[heading] = known[_OPPOSITE[heading]]
            continue
        side = board.lattice.stride if heading in (RIGHT, LEFT) else 1
        flags = bytearray(
            board.tables.open if may_reverse else board.tables.get(_open_beside, side)
        )
        for goal in goals:
            flags[goal] = 1
        known[heading] = _Legs([inf] * board.size, [None] * board.size, flags)
    return known


def _turns(space: BoardVehicleSpace, facing: int, known: dict[int, _Legs]) -> list[list[Any]]:
    """For the start and each heading, each next heading with its price, step and legs."""
    prices, lattice = space.steering.prices, space.plain.lattice
    steps = [0, *map(lattice.offset, STRAIGHT)]
    return [
        [
            (onward, price, steps[onward], *known[onward])
            for onward in HEADINGS
            if (price := prices[heading or facing][onward]) < inf
            and known[onward] is not known.get(heading)
        ]
        for heading in (0, *HEADINGS)
    ]


def _open_beside(tables: Tables, side: int) -> bytes:
    """1 for each cell with an open one at an offset, or at its opposite."""
    size, cells = len(tables.open), int.from_bytes(tables.open, "little")
    return (cells >> 8 * side | cells << 8 * side).to_bytes(size + side, "little")[:size]


def _costs(board: StepSpace, penalties: Mapping[int, float]) -> Sequence[float]:
    if not penalties:
        return board.lattice.costs
    costs: list[float] = list(board.lattice.costs)
    for index, penalty in penalties.items():
        costs[index] = costs[index] + penalty if penalty < inf else 0
    return costs


def _trace(board: StepSpace, known: dict[int, _Legs], end: _End, cost: float) -> Path[Any]:
    legs, (index, heading) = [], end
    while heading:
        origin, before = known[heading].origins[index]
        offset = STRAIGHT[heading - 1]
        legs.append((*offset, (index - origin) // board.lattice.offset(offset)))
        index, heading = origin, before
    return board.path_of_legs(index, reversed(legs), cost)
