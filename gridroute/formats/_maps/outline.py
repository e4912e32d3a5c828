"""The outline of a maze: the convex hull of its walls. What lies outside it is the margin."""

from fractions import Fraction
from itertools import groupby, pairwise
from math import atan2, ceil, floor

from ..._world import Cell, Grid, Lattice, lattice_of
from ..._world.grid import with_lattice
from ..._world.lattice import pack

_MOST_GAPS = 1 / 3  # The share of its length at which a frame may be open.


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


def is_framed(grid: Grid, inside: list[range]) -> bool:
    """Whether a wall runs along the outline, and a margin leads from one gap in it to another."""
    if all(len(columns) == grid.width for columns in inside):
        return False
    lattice, rim = lattice_of(grid), _rim(inside)

    def leads_in(cell: Cell) -> bool:
        """A slanting wall leaves slivers of open cells within the outline, which are no gaps."""
        row, column = cell
        sides = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
        return any(
            side in grid
            and side[1] in inside[side[0]]
            and side not in rim
            and lattice.is_open(side)
            for side in sides
        )

    def is_on_edge(cell: Cell) -> bool:
        return cell[0] in (0, grid.height - 1) or cell[1] in (0, grid.width - 1)

    middle = [sum(axis) / len(rim) for axis in zip(*rim, strict=True)]
    ring = sorted(rim, key=lambda cell: atan2(cell[0] - middle[0], cell[1] - middle[1]))
    if sum(lattice.is_open(cell) and leads_in(cell) for cell in ring) > _MOST_GAPS * len(ring):
        return False
    # The margin is cut wherever the outline touches the edge of the picture.
    first = max(
        range(len(ring)), key=lambda at: (is_on_edge(ring[at]), not lattice.is_open(ring[at]))
    )
    for is_cut, arc in groupby(ring[first:] + ring[:first], key=is_on_edge):
        runs = (run for is_open, run in groupby(arc, key=lattice.is_open) if is_open)
        if not is_cut and sum(any(map(leads_in, run)) for run in runs) >= 2:
            return True
    return False


def _rim(inside: list[range]) -> set[Cell]:
    """The cells within the outline that share a side with one outside."""
    cells, padded = set[Cell](), [range(0), *inside, range(0)]
    for row, columns in enumerate(inside):
        above, below = padded[row], padded[row + 2]
        first = max(columns.start + 1, above.start, below.start)
        end = max(first, min(columns.stop - 1, above.stop, below.stop))
        ends = range(columns.start, min(first, columns.stop)), range(end, columns.stop)
        cells.update((row, column) for part in ends for column in part)
    return cells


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
    return with_lattice(grid, Lattice.from_rows(rows))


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
