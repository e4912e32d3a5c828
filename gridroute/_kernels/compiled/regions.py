"""The regions of a board whose moves all go both ways, by union-find (Hoshen and Kopelman, 1976).

Each open cell points at an earlier one of its region, or at itself. That first cell's index is
the region's number.
"""

from array import array

import numpy as np

from ..._space.board.steps import StepSpace
from .native import NO_BYTES, NO_INTS, Bytes, Ints, helper, loop

_SLICE = 2**19  # Cells between two pauses, in which Ctrl-C is heard.


@helper
def _root(parents: Ints, index: int) -> int:
    while parents[index] != index:
        parents[index] = parents[parents[index]]
        index = parents[index]
    return index


@loop(NO_BYTES, NO_INTS, NO_INTS, 0, 0)
def _unite(cells: Bytes, offsets: Ints, parents: Ints, first: int, end: int) -> None:
    for index in range(first, end):
        if cells[index]:
            parents[index] = root = index
            for offset in offsets:
                if cells[index + offset] and parents[index + offset] != root:
                    other = _root(parents, index + offset)
                    parents[max(root, other)] = root = min(root, other)


@loop(NO_INTS, NO_INTS, 0, 0)
def _flatten(parents: Ints, sizes: Ints, first: int, end: int) -> None:
    for index in range(first, end):
        parents[index] = parents[parents[index]]
        sizes[parents[index]] += 1


def regions(space: StepSpace, _: None) -> tuple["array[int]", dict[int, int]]:
    """The region number of each index, and the size of each region."""
    region_of, sizes = array("i", [0]) * space.size, np.zeros(space.size, np.int32)
    cells, parents = np.frombuffer(space.tables.open, np.uint8), np.frombuffer(region_of, np.int32)
    (neighbours,) = space.stepper.layouts[0].neighbours
    earlier = np.array([offset for _, offset in neighbours if offset < 0], np.int32)
    slices = [(first, min(first + _SLICE, space.size)) for first in range(0, space.size, _SLICE)]
    for bounds in slices:
        _unite(cells, earlier, parents, *bounds)
    for bounds in slices:
        _flatten(parents, sizes, *bounds)
    found: dict[int, int] = {}
    for first, end in slices:
        roots = sizes[first:end].nonzero()[0] + first
        found.update(zip(roots.tolist(), sizes[roots].tolist(), strict=True))
    del found[0]  # The walls.
    return region_of, found
