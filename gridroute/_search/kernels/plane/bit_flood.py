"""Breadth-first search a whole level at a time, by shifting and masking integers.

A step always changes a cell's colour on a checkerboard, so each level lies on one colour and an
integer of half the board holds it: bit j is index 2j or 2j + 1. A neighbour is one level nearer
or one further, so the levels modulo 4 are enough to trace a route.
"""

from collections.abc import Sequence

from ...._world import Tables
from .. import DECLINED, Declined
from .bits import to_bits
from .flood import TINY

# A level here takes as long as visiting one cell in this many of the board, one at a time.
_CELLS_PER_VISIT = 2000
_CHECK_EVERY = 64


def suits(tables: Tables, first: int, last: int) -> bool:
    """Whether the levels are likely to be wide enough to pay for treating the whole board."""
    lattice = tables.lattice
    if len(lattice.costs) <= TINY:
        return False
    widest = min(lattice.height, lattice.width, 2 * _steps_apart(first, last, lattice.stride))
    return widest * _CELLS_PER_VISIT > lattice.height * lattice.width


def _steps_apart(a: int, b: int, stride: int) -> int:
    return abs(a // stride - b // stride) + abs(a % stride - b % stride)


def first_route(tables: Tables, first: int, last: int) -> Sequence[int] | Declined | None:
    """Flood from the goal, then walk forward. Declines once the levels turn out thin."""
    cells, stride = tables.open, tables.lattice.stride
    unseen = [to_bits(cells[0::2]), to_bits(cells[1::2])]
    half, colour, frontier = stride // 2, last & 1, 1 << (last >> 1)
    levels, level, soonest = [0, 0, 0, 0], 0, _steps_apart(first, last, stride)
    while frontier:
        unseen[colour] ^= frontier
        levels[level & 3] |= frontier
        if level >= soonest and colour == first & 1 and frontier >> (first >> 1) & 1:
            planes = [bits.to_bytes(len(cells) // 16 + 1, "little") for bits in levels]
            return _trace(planes, stride, first, level)
        level += 1
        if not level % _CHECK_EVERY:
            visited = sum(bits.bit_count() for bits in levels)
            if visited * _CELLS_PER_VISIT < (level - _CHECK_EVERY // 2) * len(cells) // 8:
                return DECLINED
        # Two shifts make all four neighbours: {0, a} + {0, -b} = {0, a, -b, a - b}.
        frontier |= frontier << (half + colour)
        colour ^= 1
        frontier = (frontier | frontier >> (half + colour)) & unseen[colour]
    return None


def _trace(planes: list[bytes], stride: int, index: int, distance: int) -> list[int]:
    route, steps = [index], (1, -1, -stride, stride)
    for level in reversed(range(distance)):
        plane = planes[level & 3]
        for step in steps:
            if plane[(index + step) >> 4] >> ((index + step) >> 1 & 7) & 1:
                break
        index += step
        route.append(index)
    return route
