"""The outline of a maze: the convex hull of its walls. What lies outside it is the margin."""

from fractions import Fraction
from itertools import pairwise
from math import ceil, floor

from ..._world import Grid, Lattice, lattice_of
from ..._world.caches import uncached_copy
from ..._world.lattice import pack


def columns_inside(grid: Grid) -> list[range]:
    """For each row, the columns whose centres lie within the outline; all, if there is no wall."""
    lattice = lattice_of(grid)
    flags, width = lattice.open_flags(), lattice.width
    walls = {
        row: (left - first, flags.rfind(0, first, first + width) - first + 1)
        for row, first in enumerate(lattice.row_starts())
        if (left := flags.find(0, first, first + width)) >= 0
    }
    if not walls:
        return [range(width)] * lattice.height
    lefts = _left_side({row: left for row, (left, _) in walls.items()})
    rights = _left_side({row: -right for row, (_, right) in walls.items()})
    half, inside = Fraction(1, 2), [range(0)] * lattice.height
    for row, edge in lefts.items():
        inside[row] = range(ceil(edge - half), floor(-rights[row] - half) + 1)
    return inside


def walled_outside(grid: Grid, columns: list[range]) -> Grid:
    """The grid with walls in all but some columns of each row."""
    rows = [
        pack(
            [
                *[0] * inside.start,
                *row[inside.start : inside.stop],
                *[0] * (grid.width - inside.stop),
            ]
        )
        for row, inside in zip(lattice_of(grid).rows(), columns, strict=True)
    ]
    return uncached_copy(grid, _lattice=Lattice.from_rows(rows))


def _left_side(edges: dict[int, int]) -> dict[int, Fraction]:
    """Where the hull crosses the middle of each row, given the left edge of some rows' walls.

    It is Andrew's monotone chain, over the corners of those edges.
    """
    corners: dict[int, int] = {}
    for row, x in edges.items():
        for y in row, row + 1:
            corners[y] = min(x, corners.get(y, x))
    hull: list[tuple[int, int]] = []
    for y, x in corners.items():
        while len(hull) > 1:
            (y0, x0), (y1, x1) = hull[-2:]
            if (x1 - x0) * (y - y0) < (x - x0) * (y1 - y0):
                break
            hull.pop()
        hull.append((y, x))
    return {
        row: x0 + Fraction((x1 - x0) * (2 * (row - y0) + 1), 2 * (y1 - y0))
        for (y0, x0), (y1, x1) in pairwise(hull)
        for row in range(y0, y1)
    }
