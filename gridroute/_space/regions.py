"""Remembered regions of a grid, so that a sealed-off goal floods the map only once.

A region is every cell from which some goals can be reached, as a byte for each index. No move
enters it, which proves that a goal inside is out of reach from any start outside. Where every move
can be undone, no move leaves it either.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .._world import Cell
from .cells import GridSpace

_KEPT = 3  # The newest region, and the largest of the others.


class _Region(NamedTuple):
    size: int
    cells: bytes


def _remembered(space: GridSpace) -> list[_Region]:
    return []


def sealed_off(space: GridSpace, start: int, goals: Sequence[int]) -> bool:
    """Whether a remembered region proves that no goal can be reached."""
    for _, cells in space.cached(_remembered):
        inside = cells[start]
        if (space.reversible or not inside) and all(cells[goal] != inside for goal in goals):
            return True
    return False


def remember_failure(space: GridSpace, start: int, goals: Sequence[int]) -> None:
    """Keep a region that proves a failure. Kernels search from the goal, so that side is known."""
    if space.reversible:
        _region_of(space, goals[0] if len(goals) == 1 else start)
    else:
        _remember(space, _flood_backwards(space, goals))


def closest_reachable(space: GridSpace, start: int, goals: Sequence[Cell]) -> list[Cell]:
    """The reachable cells that are closest to the goals, where every move can be undone."""
    lattice, cells = space.lattice, _region_of(space, start)
    candidates = [
        (space.gap(cell, goal), cell)
        for goal in goals
        for first in lattice.row_starts()
        for cell in lattice.cells(_closest_in_row(space, cells, first, goal))
    ]
    least = min(candidates)[0]
    return list(dict.fromkeys(cell for gap, cell in candidates if gap == least))


def _closest_in_row(space: GridSpace, cells: bytes, first: int, goal: Cell) -> Sequence[int]:
    """The indexes of a region in one row among which the closest to a goal must be."""
    middle, end = first + goal[1], first + space.lattice.width
    if not space.is_plain:  # Hexagons tie along a row, and wrapping joins its ends.
        return [index for index in range(first, end) if cells[index]]
    nearest = cells.rfind(1, first, middle), cells.find(1, middle, end)
    return [index for index in nearest if index >= 0]


def _region_of(space: GridSpace, index: int) -> bytes:
    """What an open cell is joined to, in a space where every move can be undone."""
    for region in space.cached(_remembered):
        if region.cells[index]:
            return region.cells
    cells = _fill(space, index) if space.is_plain else _flood_backwards(space, [index])
    _remember(space, cells)
    return cells


def _remember(space: GridSpace, cells: bytes) -> None:
    regions = space.cached(_remembered)
    largest = sorted(regions, key=lambda region: -region.size)[: _KEPT - 1]
    regions[:] = _Region(cells.count(1), cells), *largest


def _flood_backwards(space: GridSpace, seeds: Sequence[int]) -> bytes:
    cells, waiting = bytearray(space.size), list(seeds)
    for index in seeds:
        cells[index] = 1
    while waiting:
        for index in space.neighbours(waiting.pop(), reverse=True):
            if not cells[index]:
                cells[index] = 1
                waiting.append(index)
    return bytes(cells)


def _fill(space: GridSpace, seed: int) -> bytes:
    """Scanline fill: clear a whole run of a row, then seed each run that touches it."""
    flags, stride, corners = space.tables.open, space.lattice.stride, space.cuts_corners
    unseen, seeds = bytearray(flags), [seed]
    while seeds:
        index = seeds.pop()
        if not unseen[index]:
            continue
        first, end = unseen.rfind(0, 0, index) + 1, unseen.find(0, index)
        unseen[first:end] = bytes(end - first)
        for shift in -stride, stride:
            index, stop = first + shift - corners, end + shift + corners
            while (index := unseen.find(1, index, stop)) >= 0:
                seeds.append(index)
                index = unseen.find(0, index)
    return (int.from_bytes(flags) ^ int.from_bytes(unseen)).to_bytes(len(unseen))
