"""What a point among the walls of a grid can see, in exact arithmetic.

Here the cell (r, c) is the square from (r, c) to (r + 1, c + 1). A *corner* is a point where just
one of four cells is a wall, and its number is the index of the cell below it and to its right.

A ray ends at the first corner that it grazes; a path that goes straight on does so from there. So
no ray ever has to squeeze between walls, and a cone of rays that has no width left is dropped.
"""

from collections.abc import Iterator
from math import lcm
from typing import NamedTuple, Self, TypeAlias

from ..._world import Tables

Slope: TypeAlias = tuple[int, int]  # Columns over rows. Along a row it is (1, 0).
# A ray's corner; its way on, as from `way_on`; and the rows and the columns that it has covered.
Sighting: TypeAlias = tuple[int, int, int, int]

QUADRANTS = (1, 1), (1, -1), (-1, 1), (-1, -1)  # The signs of the rows and the columns.
ALONG_COLUMN, ALONG_ROW = 0, 1


class Spot(NamedTuple):
    """A point, in parts of a cell: ``unit`` of them make one."""

    y: int
    x: int
    unit: int = 1

    @classmethod
    def of(cls, row: float, column: float) -> Self:
        """The point that a user means, for whom the centre of a cell is whole."""
        (y, per_row), (x, per_column) = row.as_integer_ratio(), column.as_integer_ratio()
        unit = lcm(2, per_row, per_column)
        return cls(y * unit // per_row + unit // 2, x * unit // per_column + unit // 2, unit)

    def cell_towards(self, down: int, right: int) -> tuple[int, int]:
        """The cell that a ray into a quadrant begins in."""
        return (self.y - (down < 0)) // self.unit, (self.x - (right < 0)) // self.unit


def way_on(down: int, right: int, axis: int) -> int:
    """How a taut path may go on from a corner, as a number below 8.

    It stays in its quadrant, and may bend towards the side of the wall that lies along one axis.
    """
    return 2 * QUADRANTS.index((down, right)) + axis


class Sight:
    """The rays on one grid."""

    def __init__(self, tables: Tables) -> None:
        self._tables, self._lattice, self._open = tables, tables.lattice, tables.open

    def open_cells_at(self, spot: Spot) -> list[int]:
        """The indexes of the open cells that a point lies in, or on the edge of."""
        indexes = self._lattice.indexes(spot.cell_towards(*it) for it in QUADRANTS)
        return list(filter(self._open.__getitem__, dict.fromkeys(indexes)))

    def all_around(self, spot: Spot) -> Iterator[Sighting]:
        """The corners that a point sees, and past which a path could go on."""
        for down, right in QUADRANTS:
            yield from self.in_cone(spot, down, right, (0, 1), (1, 0))
        for axis in ALONG_COLUMN, ALONG_ROW:
            for sign in 1, -1:
                yield from self.along(spot, axis, sign)

    def along(self, spot: Spot, axis: int, sign: int) -> list[Sighting]:
        """The corner that a ray along an axis ends at, if there is one."""
        place, other = (spot.x, spot.y) if axis == ALONG_ROW else (spot.y, spot.x)
        if other % spot.unit:
            return []
        stride, cells = self._lattice.stride, self._open
        step, side = (sign, stride) if axis == ALONG_ROW else (sign * stride, 1)
        quadrant = (1, sign) if axis == ALONG_ROW else (sign, 1)
        first = self._lattice.index(spot.cell_towards(*quadrant))
        steps = self._unchanged(first, step, side)
        if not steps:
            return []
        corner = first + (steps - (sign < 0)) * step
        walls = [(a, b) for a, b in QUADRANTS if not cells[corner - (a < 0) * stride - (b < 0)]]
        if len(walls) != 1:
            return []
        ((down, right),) = walls
        is_wall_ahead = (right if axis == ALONG_ROW else down) == sign
        if is_wall_ahead == (axis == ALONG_ROW):
            way = way_on(-down, right, ALONG_ROW)
        else:
            way = way_on(down, -right, ALONG_COLUMN)
        length = steps * spot.unit - sign * place % spot.unit
        return [(corner, way, 0, length) if axis == ALONG_ROW else (corner, way, length, 0)]

    def in_cone(self, spot: Spot, down: int, right: int, low: Slope, high: Slope) -> list[Sighting]:
        """The corners that rays graze, between two slopes in a quadrant, but not along an axis.

        The board is mirrored so that the rays go down and to the right. A cone passes one row after
        another. A run of walls cuts it in two, and has a corner that may be grazed at either end.
        Of several corners on one ray, the nearest comes first.
        """
        lattice, unit = self._lattice, spot.unit
        cell = spot.cell_towards(down, right)
        index, stride = lattice.index(cell), down * lattice.stride
        first_corner = index + (down < 0) * lattice.stride + (right < 0)
        cells, width, step = self._open, lattice.width - cell[1], stride
        if right < 0:
            cells, width, step = self._tables.get(_rotated), cell[1] + 1, -stride
            index = len(cells) - 1 - index
        y, x, find = down * spot.y % unit, right * spot.x % unit, cells.find
        bends_down, bends_right = way_on(down, right, ALONG_COLUMN), way_on(down, right, ALONG_ROW)
        found: list[Sighting] = []
        cones = [(0, *low, *(high if high[1] else ((width + 1) * unit, 1)))]
        while cones:
            row, low_x, low_y, high_x, high_y = cones.pop()
            # In a row, the cone touches the cells from `left / per_left` up to `reach / per_right`.
            start, per_left, per_right = index + row * step, low_y * unit, high_y * unit
            left = low_x * (row * unit - y) + x * low_y - (low_x > 0)
            reach = high_x * ((row + 1) * unit - y) + (x + unit) * high_y
            first, left_gain, right_gain = row and left // per_left, low_x * unit, high_x * unit
            while (wall := find(0, start + first, start + reach // per_right)) < 0:
                row += 1
                start += step
                left += left_gain
                reach += right_gain
                first = left // per_left
            top, bottom, end = row * unit - y, (row + 1) * unit - y, start + reach // per_right
            while wall >= 0:
                near = (wall - start) * unit - x
                if (room := near * low_y - low_x * bottom) >= 0 and near > 0:
                    if cells[wall + step] and cells[wall + step - 1]:
                        corner = first_corner + (row + 1) * stride + (wall - start) * right
                        found.append((corner, bends_right, bottom, near))
                    if room:
                        cones.append((row + 1, low_x, low_y, near, bottom))
                gap = find(1, wall, start + width)
                far = (gap - start) * unit - x
                if gap < 0 or top <= 0 or (room := high_x * top - far * high_y) < 0:
                    break
                if cells[gap - step] and cells[gap - step - 1]:
                    found.append(
                        (first_corner + row * stride + (gap - start) * right, bends_down, top, far)
                    )
                if not room:
                    break
                low_x, low_y, wall = far, top, find(0, gap, end)
            else:
                cones.append((row + 1, low_x, low_y, high_x, high_y))
        return found

    def is_clear(self, a: Spot, b: Spot) -> bool:
        """Whether a line is legal and passes no corner. One that passes a corner may be legal."""
        unit = lcm(a.unit, b.unit)
        (y, x), (last_y, last_x) = sorted(
            (it.y * unit // it.unit, it.x * unit // it.unit) for it in (a, b)
        )
        rows, columns, lattice = last_y - y, last_x - x, self._lattice
        if not (rows and columns):
            return self._is_clear_along(Spot(y, x, unit), rows, columns)
        leftmost, rightmost = min(x, last_x) // unit, (max(x, last_x) - 1) // unit
        for row in range(y // unit, (last_y - 1) // unit + 1):
            heights = max(row * unit, y) - y, min((row + 1) * unit, last_y) - y
            low, high = sorted(x * rows + columns * height for height in heights)
            first = max((low - 1) // (rows * unit), leftmost)
            last = min(high // (rows * unit), rightmost)
            start = lattice.origin + row * lattice.stride
            if self._open.find(0, start + first, start + last + 1) >= 0:
                return False
        return True

    def _is_clear_along(self, spot: Spot, rows: int, columns: int) -> bool:
        """The same for a line that goes down or to the right."""
        stride, unit = self._lattice.stride, spot.unit
        place, other = (spot.y, spot.x) if rows else (spot.x, spot.y)
        step, side = (stride, 1) if rows else (1, stride)
        first = self._lattice.index(spot.cell_towards(1, 1))
        steps = self._unchanged(first, step, 0 if other % unit else side)
        return steps * unit - place % unit >= rows + columns

    def _unchanged(self, first: int, step: int, side: int) -> int:
        """For how many steps the cells on both sides of a line stay as they are; 0 inside walls."""
        cells, longest = self._open, max(self._lattice.shape) + 2
        if not (cells[first] or cells[first - side]):
            return 0
        ends = ((it, it + longest * step) for it in (first, first - side))
        lines = (cells[it : end if end >= 0 else None : step] for it, end in ends)
        changes = [line.find(1 - line[0]) for line in lines]
        return min(change for change in changes if change > 0)


def _rotated(tables: Tables) -> bytes:
    """The board turned by half a circle, on which a search to the left is one to the right."""
    return tables.open[::-1]
