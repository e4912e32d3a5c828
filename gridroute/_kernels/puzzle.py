"""The puzzle's route by breadth-first search a whole level at a time, on a bitboard.

Shifting and masking treat every cell at once, in C. That pays where the levels are wide. Two
neighbours' levels differ by one, so it is enough to keep them modulo 4 to trace a route.
"""

from collections.abc import Sequence

from .._space import Trip
from .._world import Tables
from . import DECLINED, Declined
from .bits import to_bits

CELLS_PER_VISIT = 2000  # Half a checkerboard is shifted in the time to visit one cell in so many.
_CHECK_EVERY = 64  # Levels.


def first_route(tables: Tables, trip: Trip[int]) -> Sequence[int] | Declined | None:
    """The puzzle's route, by a flood from the goal. Declines once the levels turn out thin.

    A step always changes a cell's colour on a checkerboard, so each level lies on one colour and
    an integer of half the board holds it: bit j is index 2j or 2j + 1.
    """
    cells, stride, first, last = tables.open, tables.lattice.stride, trip.start, trip.goals[0]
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
