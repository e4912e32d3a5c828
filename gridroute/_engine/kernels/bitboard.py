"""Breadth-first search a whole level at a time, with the board as one ``int``: bit i is index i.

Shifting and masking treat every cell at once, in C. That pays where the levels are wide. Two
neighbours' totals differ by little, so it is enough to keep each total modulo a small number, as
one integer for each remainder, to trace a route back.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..._rules.move_sets import Neighbourhood
from ..._space import DECLINED, Declined, StepSpace
from ..._world import Tables
from . import Found, Trip
from .bits import bits_at, to_bits
from .terrain import whole_prices

MAX_PRICE = 12
_MAX_CROSSINGS = 2  # Trips from corner to corner at the highest price. A maze is left to others.
CELLS_PER_VISIT = 2000  # Half a checkerboard is shifted in the time to visit one cell in so many.
_CHECK_EVERY = 64  # Levels.


class Spread(NamedTuple):
    """Moves that a few shifts can make: one step along any one of some axes, or along several."""

    axes: tuple[int, ...]
    is_box: bool


def spread_of(neighbourhood: Neighbourhood) -> Spread | None:
    """The moves of a neighbourhood as shifts, if they are that simple and cut every corner."""
    moves, *other_lines = neighbourhood.out
    axes = tuple(axis for axis, reach in enumerate(neighbourhood.reach) if reach)
    if other_lines or max(neighbourhood.reach) > 1 or any(move.open_sides for move in moves):
        return None
    if len(moves) == 3 ** len(axes) - 1:
        return Spread(axes, is_box=True)
    is_cross = len(moves) == 2 * len(axes) and all(sum(map(abs, it.offset)) == 1 for it in moves)
    return Spread(axes, is_box=False) if is_cross else None


def path(space: StepSpace, trip: Trip) -> Found:
    """Flood from the start until a goal's turn comes. It takes every avoided cell for a wall.

    As in Dial's algorithm, the first visit to a cell is its cheapest, and the cell then waits in a
    bucket for as long as it costs.
    """
    start, goals, max_cost, barred = trip
    spread, lattice = spread_of(space.neighbourhood), space.lattice
    assert spread
    strides = [lattice.strides[axis] for axis in spread.axes]
    prices, unit, highest = whole_prices(space.tables)
    by_price = space.tables.get(cells_by_price)
    unseen = sum(by_price.values()) & ~bits_at([start, *barred], space.size)
    front, targets = 1 << start, bits_at(goals, space.size)
    buckets, remainders = [0] * (highest + 1), [0] * (2 * highest + 1)
    for total in range(_MAX_CROSSINGS * highest * sum(lattice.shape)):
        if total * unit > max_cost or not (front or any(buckets)):
            return None
        remainders[total % len(remainders)] |= front
        if reached := front & targets:
            route = _way_back(space, prices, remainders, reached.bit_length() - 1, total)
            return space.path(route, total * unit)
        if grown := _around(front, strides, spread.is_box) & unseen:
            unseen ^= grown
            for price, cells in by_price.items():
                buckets[price] |= grown & cells
        front = buckets[1]
        buckets = [0, *buckets[2:], 0]
    return DECLINED


def _around(cells: int, strides: Sequence[int], is_box: bool) -> int:
    """Some cells and their neighbours. A box grows along one axis after another."""
    grown = cells
    for step in strides:
        source = grown if is_box else cells
        grown |= source << step | source >> step
    return grown


def _way_back(
    space: StepSpace, prices: Sequence[float], remainders: list[int], index: int, total: int
) -> list[int]:
    levels = [bits.to_bytes(space.size // 8 + 1, "little") for bits in remainders]
    route = [index]
    while total:
        total -= int(prices[index])
        level = levels[total % len(levels)]
        index = next(it for it in space.neighbours(index, True) if level[it >> 3] >> (it & 7) & 1)
        route.append(index)
    return route[::-1]


def cells_by_price(tables: Tables) -> dict[int, int]:
    """The bitboard of the cells that have each price. Ask for it through ``tables.get``."""
    prices, _, highest = whole_prices(tables)
    backwards, present = prices[::-1], [price for price in range(1, highest + 1) if price in prices]
    return {it: int(backwards.translate(b"0" * it + b"1" + b"0" * (255 - it)), 2) for it in present}


def first_route(tables: Tables, first: int, last: int) -> Sequence[int] | Declined | None:
    """The puzzle's route, by a flood from the goal. Declines once the levels turn out thin.

    A step always changes a cell's colour on a checkerboard, so each level lies on one colour and
    an integer of half the board holds it: bit j is index 2j or 2j + 1.
    """
    cells, stride = tables.open, tables.lattice.stride
    unseen = [to_bits(cells[0::2]), to_bits(cells[1::2])]
    half, colour, frontier = stride // 2, last & 1, 1 << (last >> 1)
    levels, level, soonest = [0, 0, 0, 0], 0, steps_apart(first, last, stride)
    while frontier:
        unseen[colour] ^= frontier
        levels[level & 3] |= frontier
        if level >= soonest and colour == first & 1 and frontier >> (first >> 1) & 1:
            packed = [bits.to_bytes(len(cells) // 16 + 1, "little") for bits in levels]
            return _way_on(packed, stride, first, level)
        level += 1
        if not level % _CHECK_EVERY:
            visited = sum(bits.bit_count() for bits in levels)
            if visited * CELLS_PER_VISIT < (level - _CHECK_EVERY // 2) * len(cells) // 8:
                return DECLINED
        # Two shifts make all four neighbours: {0, a} + {0, -b} = {0, a, -b, a - b}.
        frontier |= frontier << (half + colour)
        colour ^= 1
        frontier = (frontier | frontier >> (half + colour)) & unseen[colour]
    return None


def _way_on(levels: list[bytes], stride: int, index: int, distance: int) -> list[int]:
    route, steps = [index], (1, -1, -stride, stride)
    for level in reversed(range(distance)):
        nearer = levels[level & 3]
        for step in steps:
            if nearer[(index + step) >> 4] >> ((index + step) >> 1 & 7) & 1:
                break
        index += step
        route.append(index)
    return route


def steps_apart(a: int, b: int, stride: int) -> int:
    """The Manhattan distance between two indexes of a grid."""
    return abs(a // stride - b // stride) + abs(a % stride - b % stride)
