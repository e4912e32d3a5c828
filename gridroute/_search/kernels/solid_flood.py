"""A flood through a volume, a whole front at a time, with a bit for each cell of one integer.

A front in three dimensions has so many cells that shifting the whole volume beats visiting them.
It serves small whole costs and moves without factors. As in ``rings``, the first visit to a cell
is its cheapest, and the cell then waits in a ring for as long as it costs.

Two neighbours' totals differ by at most the highest price. So it is enough to keep each total
modulo twice that plus one, as one integer for each remainder, to find the way back.
"""

from collections.abc import Sequence

from ..._space import VoxelSpace
from ..._world import Tables
from . import DECLINED, Found

_MAX_PRICE = 12
_PATIENCE = 2  # Trips from corner to corner at the highest price. A maze is left to the tables.
_CELLS_PER_VISIT = 100  # So many are shifted in the time that the tables take to try one move.


def suits(space: VoxelSpace, start: int, goals: Sequence[int], max_cost: float) -> bool:
    """Whether the trip is so long that its fronts would be large."""
    gap = space.gap_between(start, goals)
    return gap * gap * len(space.stencil.offsets[0]) * _CELLS_PER_VISIT > space.size


def path(space: VoxelSpace, start: int, goals: Sequence[int], max_cost: float) -> Found:
    """Flood from the start until a goal's turn comes, and walk back."""
    lattice = space.lattice
    is_whole = lattice.uniform or (type(lattice.costs) is bytes and lattice.dearest <= _MAX_PRICE)
    is_simple = space.stencil.factors == {1} and space.only_bars
    if not (is_whole and is_simple and (space.is_box or space.is_cross)):
        return DECLINED
    unit, prices = (lattice.cheapest, space.tables.open) if lattice.uniform else (1, lattice.costs)
    masks = space.tables.get(_masks)
    unseen = sum(masks.values()) & ~_bits([start, *space.numbered_extras], space.size)
    front, targets, highest = 1 << start, _bits(goals, space.size), max(masks)
    ring, remainders = [0] * (highest + 1), [0] * (2 * highest + 1)
    for total in range(_PATIENCE * highest * sum(lattice.shape)):
        if total * unit > max_cost or not (front or any(ring)):
            return None
        remainders[total % len(remainders)] |= front
        if reached := front & targets:
            goal = reached.bit_length() - 1
            return _way_back(space, prices, remainders, goal, total), total * unit
        if grown := _around(front, space.axes, space.is_box) & unseen:
            unseen ^= grown
            for price, mask in masks.items():
                ring[price] |= grown & mask
        front = ring[1]
        ring = [0, *ring[2:], 0]
    return DECLINED


def _around(cells: int, axes: Sequence[int], is_box: bool) -> int:
    """Some cells and their neighbours. A box grows along one axis after another."""
    grown = cells
    for step in axes:
        source = grown if is_box else cells
        grown |= source << step | source >> step
    return grown


def _way_back(
    space: VoxelSpace, prices: Sequence[float], remainders: list[int], index: int, total: int
) -> list[int]:
    planes = [bits.to_bytes(space.size // 8 + 1, "little") for bits in remainders]
    route = [index]
    while total:
        total -= int(prices[index])
        plane = planes[total % len(planes)]
        index = next(it for it in space.neighbours(index, True) if plane[it >> 3] >> (it & 7) & 1)
        route.append(index)
    return route[::-1]


def _masks(tables: Tables) -> dict[int, int]:
    """The cells of each price."""
    lattice = tables.lattice
    prices = (tables.open if lattice.uniform else bytes(lattice.costs))[::-1]
    digits = {
        price: b"0" * price + b"1" + b"0" * (255 - price) for price in range(1, _MAX_PRICE + 1)
    }
    return {price: int(prices.translate(digits[price]), 2) for price in digits if price in prices}


def _bits(indexes: Sequence[int], size: int) -> int:
    flags = bytearray(size // 8 + 1)
    for index in indexes:
        flags[index >> 3] |= 1 << (index & 7)
    return int.from_bytes(flags, "little")
