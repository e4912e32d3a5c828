"""Dial's algorithm with each bucket as one bitboard, a *level*: for small grids, and for volumes.

Shifting and masking treat every cell at once, in C. A straight step and a diagonal one each take a
whole number of levels: 2 and 3 where a diagonal costs 1.5. A cell with a penalty or with expensive
terrain waits that much longer before it spreads. Two neighbours spread at nearly the same level, so
it is enough to keep the levels modulo a small *period* to trace a route back.
"""

from array import array
from collections import deque
from collections.abc import Container, Mapping, Sequence
from functools import reduce
from itertools import repeat
from math import inf
from operator import or_
from struct import unpack
from typing import NamedTuple

from ..._costs import is_exact
from ..._space import Flood, Trip
from ..._space.board.steps import StepSpace
from ..._space.flat_costs import FlatCosts
from ..._world import Path, Point, Tables, path_on
from .. import DECLINED, Declined, Field, Found, add_penalties, has_whole_totals
from ..bits import bits_at, open_bits, seen_at, to_digits
from ..terrain import has_whole_prices, whole_prices

_LEVELS_PER_STEP = {1: (1, 1), 1.5: (2, 3), 2: (1, 2)}  # Straight and diagonal, by diagonal cost.
_MAX_PRICE = 12
_MAX_CROSSINGS = 4  # Trips from corner to corner. A maze is left to others.


class _Board(NamedTuple):
    """A space in terms of levels.

    Attributes:
        straight, diagonal: The levels that a step takes. Without diagonal steps, the second is 0.
        unit: The cost of one level.
        layer: The offset of the next layer, if moves lead there; else 0.
        corners: Under a corner rule, each diagonal offset with the cells that may take it.
        delays: The more expensive cells, by how many levels they wait.
        steps: For the straight steps and the diagonal ones, their levels and their ends as bits of
            the indexes around a cell.
    """

    cells: int
    straight: int
    diagonal: int
    unit: float
    layer: int
    corners: Sequence[tuple[int, int]]
    delays: Mapping[int, int]
    steps: Sequence[tuple[int, int]]
    most_levels: int


def can_search(space: StepSpace) -> bool:
    """Whether the moves are plain steps that take whole numbers of levels."""
    lattice = space.lattice
    if not _levels_per_step(space) or space.irregular or space.wraps or space.is_mean:
        return False
    if not is_exact(2 * lattice.cheapest):  # Levels would not round as sums of steps do.
        return False
    is_cheap = has_whole_prices(lattice) and lattice.costliest <= _MAX_PRICE
    return lattice.uniform or (is_cheap and space.factors == {1})


def _levels_per_step(space: StepSpace) -> tuple[int, int] | None:
    """The levels of a straight step and of a diagonal one, if a few shifts can make the moves."""
    neighbourhood, moves = space.neighbourhood, len(space.neighbourhood.out[0])
    if space.lattice.axes > 2:
        is_simple = space.factors == {1} and not neighbourhood.has_corner_rule
        return {4: (1, 0), 6: (1, 0), 8: (1, 1), 26: (1, 1)}.get(moves) if is_simple else None
    if space.diagonals == "never":
        return 1, 0
    return _LEVELS_PER_STEP.get(neighbourhood.diagonal_cost) if space.diagonals else None


def _cells_by_price(tables: Tables) -> dict[int, int]:
    """The bitboard of the cells that have each price."""
    prices, _, highest = whole_prices(tables)
    backwards, present = prices[::-1], [price for price in range(1, highest + 1) if price in prices]
    return {it: int(backwards.translate(b"0" * it + b"1" + b"0" * (255 - it)), 2) for it in present}


def _board(space: StepSpace) -> _Board:
    lattice, cells = space.lattice, space.tables.get(open_bits)
    straight, diagonal = _levels_per_step(space) or (1, 0)
    layer = lattice.strides[0] * space.neighbourhood.reach[0] * (lattice.axes > 2)
    corners = []
    for move in space.neighbourhood.out[0]:
        if move.open_sides:
            one, other = (seen_at(cells, lattice.offset(side)) for side in move.sides)
            corners.append(
                (lattice.offset(move.offset), one & other if move.open_sides > 1 else one | other)
            )
    by_price = {} if lattice.uniform else space.tables.get(_cells_by_price)
    delays = {price - 1: those for price, those in by_price.items() if price > 1}
    ends: dict[bool, int] = {}
    for move in space.neighbourhood.out[0]:
        is_straight = sum(map(abs, move.offset)) == 1
        ends[is_straight] = ends.get(is_straight, 0) | 1 << lattice.index(move.offset)
    steps = [(straight if is_straight else diagonal, bits) for is_straight, bits in ends.items()]
    unit = lattice.cheapest if lattice.uniform else 1
    unit = unit if straight == 1 else unit / straight
    most_levels = _MAX_CROSSINGS * straight * (1 + max(delays, default=0)) * sum(lattice.shape)
    return _Board(cells, straight, diagonal, unit, layer, corners, delays, steps, most_levels)


class _Levels(NamedTuple):
    """What a flood found.

    Attributes:
        reached: By level, the targets that it reached; or if there are none, all the cells.
        spread: For each level that reached targets, the cells that had spread by then, by their
            level modulo the period. Beside a barred target, a later one could pass for early.
    """

    reached: dict[int, int]
    spread: dict[int, Sequence[int]]


def _grouped(board: _Board, costs: Mapping[int, float], base: float) -> dict[int, int] | None:
    """Some cells by their cost above a base, in levels; ``None`` if one is no whole number of them.

    Those that cost infinitely much come under -1.
    """
    distinct = set(costs.values())
    levels = {cost: -1 if cost == inf else (cost - base) / board.unit for cost in distinct}
    if any(level % 1 or level > board.most_levels for level in levels.values()):
        return None
    if len(distinct) == 1:
        return {int(level): bits_at(costs, max(costs)) for level in levels.values()}
    groups = dict.fromkeys(map(int, levels.values()), 0)
    for index, cost in costs.items():
        groups[int(levels[cost])] |= 1 << index
    return groups


def _delays(board: _Board, penalties: Mapping[int, float]) -> Mapping[int, int] | None:
    """The cells that wait, by their levels of terrain and penalty together. Under -1, for ever."""
    extras = _grouped(board, penalties, 0) if penalties else {}
    if not (extras and board.delays):
        return extras if extras is None else extras or board.delays
    terrain = {0: board.cells ^ reduce(or_, board.delays.values()), **board.delays}
    extras[0] = board.cells ^ reduce(or_, extras.values())
    delays: dict[int, int] = {}
    for extra, penalised in extras.items():
        for wait, cells in terrain.items():
            if (both := penalised & cells) and (extra or wait):
                delay = extra if extra < 0 else extra + wait
                delays[delay] = delays.get(delay, 0) | both
    return delays


def _search(space: StepSpace, flood: Flood[int], base: float) -> _Levels | Declined:
    """Flood from seeds of which ``base`` is the least, until all the targets are reached."""
    board = space.cached(_board)
    seeds, delays = _grouped(board, flood.seeds, base), _delays(board, flood.penalties)
    if seeds is None or delays is None:
        return DECLINED
    unseen, straight, diagonal, unit, layer, corners, _, _, most_levels = board
    stride, targets = space.lattice.stride, bits_at(flood.targets, space.size)
    special, waiting = reduce(or_, delays.values(), targets), dict[int, int]()
    longest_step = max(straight, diagonal)
    period = 2 * (max([0, *delays]) + longest_step) + 1
    found, spread = _Levels({}, {}), [0] * period
    reached = found.reached
    # The latest levels, and the cells beside them in their rows.
    latest, sideways = (deque([0] * longest_step, longest_step) for _ in range(2))
    last = min((flood.max_cost - base) / unit, most_levels + max(seeds))
    by_straight, by_diagonal, cuts_corners = -straight, -diagonal, diagonal and not corners
    for level in range(int(last) + 1):
        front, upright = sideways[by_straight], latest[by_straight]
        if cuts_corners:
            upright |= sideways[by_diagonal]
        elif corners:
            for offset, allowed in corners:
                front |= seen_at(latest[by_diagonal] & allowed, -offset)
        front |= upright << stride | upright >> stride
        if layer:
            across = front | upright if cuts_corners else upright
            front |= across << layer | across >> layer
        if seeds and level in seeds:
            front |= seeds.pop(level)
        front &= unseen
        unseen ^= front
        if not targets:
            reached[level] = front
        if special and (met := front & special):
            if arrived := met & targets:
                reached[level], found.spread[level] = arrived, tuple(spread)
                if not targets & unseen:
                    return found
            for delay, cells in delays.items():
                if held := met & cells:
                    front ^= held
                    if delay > 0:
                        waiting[level + delay] = waiting.get(level + delay, 0) | held
        if level in waiting:
            front |= waiting.pop(level)
        if not (front or seeds or waiting or any(latest)):
            return found
        spread[level % period] |= front
        latest.append(front)
        sideways.append(front << 1 | front >> 1)
    return found if base + (last + 1) * unit > flood.max_cost else DECLINED


def path(space: StepSpace, trip: Trip[int]) -> Found:
    """Flood from the goals, and walk down from the start."""
    start, goals, max_cost, penalties = trip[:4]
    levels = _search(space, Flood(dict.fromkeys(goals, 0), max_cost, penalties, True, [start]), 0)
    if levels is DECLINED:
        return DECLINED
    if not levels.reached:
        return None
    (level,) = levels.reached
    route = _walk_down(space, levels.spread[level], penalties, start, level, ())
    return space.path(route, _cost_of(space, level))


def paths(space: StepSpace, flood: Flood[int]) -> list[Path[Point] | None] | Declined:
    """The same from each of the targets, with one flood. A route that meets another follows it."""
    levels = _search(space, flood, 0)
    if levels is DECLINED:
        return DECLINED
    found: dict[int, Path[Point]] = {}
    trodden: dict[int, tuple[int, Path[Point]]] = {}  # Each index with its place on a path.
    for level, starts in levels.reached.items():
        while starts:
            starts ^= 1 << (start := starts.bit_length() - 1)
            route = _walk_down(space, levels.spread[level], flood.penalties, start, level, trodden)
            path = space.path(route, _cost_of(space, level))
            if route[-1] in trodden:
                place, other = trodden[route[-1]]
                states, labels = other.states[place + 1 :], other.labels[place:]
                path = path_on(space.terms, path.states + states, path.cost, path.labels + labels)
            found[start] = path
            trodden.update(zip(route, enumerate(repeat(path)), strict=False))
    return list(map(found.get, flood.targets))


def _walk_down(
    space: StepSpace,
    spread: Sequence[int],
    penalties: Mapping[int, float],
    index: int,
    level: int,
    trodden: Container[int],
) -> list[int]:
    """Each step goes to a neighbour that spread just in time to reach this cell."""
    _, _, _, unit, _, corners, terrain, steps, _ = space.cached(_board)
    route, costs, corner = [index], space.lattice.costs, space.lattice.origin
    while level and index not in trodden:
        for taken, ends in steps:
            near = spread[(level - taken) % len(spread)] >> index - corner & ends
            if near and corners:
                near &= sum(1 << corner + end - index for end in space.neighbours(index, False))
            if near:
                break
        index += near.bit_length() - 1 - corner
        level -= taken
        if index in penalties:
            level -= int(penalties[index] / unit)
        if terrain:
            level -= int(costs[index]) - 1
        route.append(index)
    return route


def _cost_of(space: StepSpace, level: int) -> float:
    cost = level * space.cached(_board).unit
    return int(cost) if type(space.lattice.costs) is bytes and not cost % 1 else cost


def field(space: StepSpace, flood: Flood[int]) -> Field[int] | Declined:
    """The field of the whole board."""
    base, unit, lattice = min(flood.seeds.values()), space.cached(_board).unit, space.lattice
    if abs(base) > 2**52:  # The doubles of the field would round whole numbers.
        return DECLINED
    levels = _search(space, flood._replace(targets=()), base)
    if levels is DECLINED:
        return DECLINED
    values = [inf, *(base + level * unit for level in range(len(levels.reached)))]
    planes = _bit_planes([0, *levels.reached.values()])
    totals = array("d", _looked_up(space, planes, values))
    if not flood.reverse:
        add_penalties(totals, flood.penalties, flood.max_cost)
    return FlatCosts(lattice, totals, has_whole_totals(space, flood)), None


def _bit_planes(boards: list[int]) -> list[int]:
    """For each binary digit of a place in a list, the cells of the boards that have it set."""
    planes = []
    while len(boards) > 1:
        planes.append(reduce(or_, boards[1::2]))
        boards = list(map(or_, boards[::2], [*boards[1::2], 0]))
    return planes


def _looked_up(space: StepSpace, planes: list[int], values: list[float]) -> bytes | list[float]:
    """For each index, the value at the place that its bits in the planes spell."""
    size, numpy = space.size, space.lattice.numpy
    if numpy:
        packed = b"".join([plane.to_bytes(size // 8 + 1, "little") for plane in planes])
        bits = numpy.unpackbits(numpy.frombuffer(packed, "u1"), bitorder="little")
        weights = 1 << numpy.arange(len(planes), dtype="u2")
        places = (bits.reshape(len(planes), -1) * weights[:, None]).sum(0, "u2")
        return bytes(numpy.array(values, float).take(places[:size]))
    # In UTF-16 each digit has 16 bits to itself, which is room for all the planes.
    zeros, slots = int.from_bytes(to_digits(0, size).encode("utf-16-be")), 0
    for plane in reversed(planes):
        slots += slots + int.from_bytes(to_digits(plane, size).encode("utf-16-be")) - zeros
    places = unpack(f"<{size}H", slots.to_bytes(2 * size, "little"))
    return [values[place] for place in places]
