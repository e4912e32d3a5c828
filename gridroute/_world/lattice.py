"""The flat, padded storage of a board with any number of axes: a grid has two, a volume three."""

from __future__ import annotations

import operator
import sys
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import lru_cache
from itertools import product, repeat
from math import nan
from operator import lt, mul, sub
from typing import Any, AnyStr, NamedTuple, TypeAlias, TypeVar

from .._arguments import WHERE_REMEDY, as_number, is_from_where, is_pair
from .._errors import InvalidInputError, show

Cell: TypeAlias = tuple[int, int]
Voxel: TypeAlias = tuple[int, int, int]
Point: TypeAlias = tuple[Any, ...]  # A cell or an offset: a whole number for each axis.
Costs: TypeAlias = "bytes | array[float]"

_T = TypeVar("_T")

MAX_CELLS = 100_000_000
# Far above any real cost, and low enough that no sum along a route overflows to infinity.
MAX_COST = sys.float_info.max / MAX_CELLS / 1e9

_LARGE_BLOCK, _SMALL_BLOCK = 4096, 256  # Bytes that are compared at once.
_NONZERO = bytes([0] + [1] * 255)
# For each byte of a double that is not always 0, what it is in the numbers 0 to 255.
_DOUBLE_BYTES = {
    place: table for place in range(8) if any(table := array("d", range(256)).tobytes()[place::8])
}


class Layout(NamedTuple):
    """Where the cells of some shape lie among the indexes.

    Attributes:
        strides: What a step along each axis adds to an index.
        origin: The index of the first cell.
        size: The number of indexes, the border included.
    """

    strides: tuple[int, ...]
    origin: int
    size: int


@lru_cache(maxsize=64)
def layout_of(shape: tuple[int, ...]) -> Layout:
    """Lay out rows with a wall before each, layers with a row of walls before each, and so on.

    The stride of a row is odd, so that an index's parity is the cell's colour on a checkerboard,
    and at least 3, so that the eight neighbours have eight different offsets.
    """
    strides = [(shape[-1] + 1) | 1, 1]
    for side in reversed(shape[1:-1]):
        strides.insert(0, (side + 1) * strides[0])
    origin = sum(strides)
    return Layout(tuple(strides), origin, origin + (shape[0] + 1) * strides[0])


class Lattice:
    """The cost of each cell, row after row, inside a border of walls.

    A wall costs 0. Costs are ``bytes`` exactly when they are all small whole numbers, else doubles,
    so equal lattices give equal answers however they were made. The border lets a kernel look at
    any neighbour, ``index ± 1 ± stride``, with no test of bounds. The methods that searches call
    for every state have a quicker branch for two axes.

    Attributes:
        height, width, stride: The numbers of rows and columns, and how far apart the rows lie.
        cheapest, costliest: The least and the greatest cost of an open cell, in the costs' type.
        is_from_numpy: Whether it may be searched with NumPy's help.
    """

    __slots__ = (
        "_hash",
        "axes",
        "cheapest",
        "costliest",
        "costs",
        "height",
        "is_from_numpy",
        "origin",
        "shape",
        "stride",
        "strides",
        "width",
    )

    def __init__(
        self,
        shape: tuple[int, ...],
        costs: Costs,
        bounds: tuple[float, float] | None = None,
        is_from_numpy: bool = False,
    ) -> None:
        self.shape, self.axes = shape, len(shape)
        self.height, self.width = shape[-2], shape[-1]
        self.strides, self.origin, _ = layout_of(shape)
        self.stride = self.strides[-2]
        self.costs = costs if bounds else _narrowed(costs)
        self.cheapest, self.costliest = bounds or _bounds(self.costs)
        self.is_from_numpy = is_from_numpy
        self._hash = 0

    def __reduce__(self) -> tuple[Any, ...]:
        bounds = self.cheapest, self.costliest
        return Lattice, (self.shape, self.costs, bounds, self.is_from_numpy)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Lattice)
            and self.shape == other.shape
            and memoryview(self.costs) == memoryview(other.costs)
        )

    def __hash__(self) -> int:
        self._hash = self._hash or hash(self.open_flags())
        return self._hash

    @classmethod
    def from_rows(cls, rows: Sequence[Costs]) -> Lattice:
        """Lay out rows of equal length."""
        shape = len(rows), len(rows[0])
        if set(map(type, rows)) == {bytes}:
            return cls(shape, padded(rows, b"\0", shape))
        return cls(shape, array("d", padded(map(doubles, rows), bytes(8), shape)))

    @classmethod
    def open(cls, shape: tuple[int, ...]) -> Lattice:
        """A board whose cells all cost 1."""
        strides, origin, size = layout_of(shape)
        block = b"\1"
        for side, stride in zip(reversed(shape), reversed(strides), strict=True):
            block = block.ljust(stride, b"\0") * side
        return cls(shape, (bytes(origin) + block).ljust(size, b"\0"), (1, 1))

    @classmethod
    def from_layers(cls, layers: Sequence[Lattice]) -> Lattice:
        """Stack lattices of one shape, along a new first axis."""
        shape = len(layers), *layers[0].shape
        (depth, *_), origin, _ = layout_of(shape)
        parts = [bytes(depth), *(layer.costs[:depth] for layer in layers), bytes(origin)]
        if all(isinstance(part, bytes) for part in parts):
            return cls(shape, b"".join(parts))
        return cls(shape, array("d", b"".join(map(doubles, parts))))

    def layer(self, number: int) -> Lattice:
        """The lattice at one place along the first axis."""
        first, shape = (number + 1) * self.strides[0], self.shape[1:]
        costs = self.costs[first : first + layout_of(shape).size]
        return Lattice(shape, costs, None, self.is_from_numpy)

    def with_costs(self, costs: Costs, bounds: tuple[float, float] | None = None) -> Lattice:
        """A lattice like this one, with other costs."""
        return Lattice(self.shape, costs, bounds, self.is_from_numpy)

    def open_flags(self) -> bytes:
        """1 for each open cell and 0 for each wall."""
        costs = self.costs
        if not isinstance(costs, bytes):
            numpy = self.numpy
            return bytes(numpy.frombuffer(costs) != 0 if numpy else map(bool, costs))
        return costs if self.costliest == 1 else costs.translate(_NONZERO)

    @property
    def numpy(self) -> Any:
        """NumPy, if this came from it. It is never imported: the array proves that it is loaded."""
        return sys.modules.get("numpy") if self.is_from_numpy else None

    @property
    def uniform(self) -> bool:
        """Whether every open cell costs the same."""
        return self.cheapest == self.costliest

    def check(self, given: Any) -> Point:
        """Return a cell as a tuple of ``int``, or raise an error that says why it is none."""
        try:
            if len(given) != self.axes:
                raise TypeError
            if self.axes == 2:
                row, column = operator.index(given[0]), operator.index(given[1])
                if 0 <= row < self.height and 0 <= column < self.width:
                    return row, column
            cell = tuple([operator.index(given[axis]) for axis in range(self.axes)])
        except (TypeError, LookupError):
            raise _not_a_cell(given, self.axes) from None
        if not self.contains(cell):
            raise _off_the_board(cell, self.shape)
        return cell

    def check_position(self, given: Any) -> tuple[float, float]:
        """Return a point on a grid, where the centres of cells are whole, as two ``float``."""
        is_ordered_pair = is_pair(given) and not isinstance(given, Set)
        row, column = map(as_number, given) if is_ordered_pair else (nan, nan)
        if row != row or column != column:
            raise InvalidInputError(f"a point is (row, column) in numbers, not {show(given)}")
        if not (-0.5 <= row <= self.height - 0.5 and -0.5 <= column <= self.width - 0.5):
            raise InvalidInputError(
                f"the point {show(given)} is off the board: a point is (row, column), with rows "
                f"-0.5 to {self.height - 0.5} and columns -0.5 to {self.width - 0.5}"
            )
        return float(row), float(column)

    def checked_index(self, given: Any) -> int:
        """The position of a cell that has not been checked yet."""
        if type(given) is tuple and len(given) == 2 == self.axes:
            row, column = given
            if (
                type(row) is type(column) is int
                and 0 <= row < self.height
                and 0 <= column < self.width
            ):
                return self.origin + row * self.stride + column
        return self.index(self.check(given))

    def contains(self, cell: Point) -> bool:
        """Whether a cell lies on this lattice."""
        if self.axes == 2:
            return bool(0 <= cell[0] < self.height and 0 <= cell[1] < self.width)
        return min(cell) >= 0 and all(map(lt, cell, self.shape))

    def is_open(self, cell: Point) -> bool:
        """Whether a cell of this lattice is not a wall."""
        return self.costs[self.index(cell)] != 0

    def index(self, cell: Point) -> int:
        """The position of a cell in ``costs``."""
        if self.axes == 2:
            index: int = self.origin + cell[0] * self.stride + cell[1]
            return index
        return self.origin + self.offset(cell)

    def indexes(self, cells: Iterable[Point]) -> list[int]:
        """The positions of many cells."""
        if self.axes == 2:
            origin, stride = self.origin, self.stride
            return [origin + row * stride + column for row, column in cells]
        return list(map(self.index, cells))

    def offset(self, move: Point) -> int:
        """What a move by so much along each axis adds to an index."""
        offset: int = sum(map(mul, move, self.strides))
        return offset

    def cell(self, index: int) -> Point:
        """The cell at a position in ``costs``."""
        index -= self.origin
        if self.axes == 2:
            return divmod(index, self.stride)
        cell = []
        for stride in self.strides:
            cell.append(index // stride)
            index %= stride
        return tuple(cell)

    def cells(self, indexes: Iterable[int]) -> list[Point]:
        """The cells at many positions."""
        if self.axes == 2:
            return list(map(divmod, map(sub, indexes, repeat(self.origin)), repeat(self.stride)))
        return list(map(self.cell, indexes))

    def by_index(self, of_cell: Callable[[Point], _T]) -> Callable[[int], _T]:
        """A function of cells, as a function of their indexes."""
        origin, stride, cell = self.origin, self.stride, self.cell
        if self.axes == 2:
            return lambda index: of_cell(divmod(index - origin, stride))
        return lambda index: of_cell(cell(index))

    def around(self, indexes: Iterable[int]) -> set[int]:
        """Some positions and all that touch them, which may lie in the border."""
        block = _block(self.strides)
        return {index + offset for index in indexes for offset in block}

    def row_starts(self) -> Sequence[int]:
        """The index of the first cell of each row, layer after layer."""
        rows = range(self.origin, self.origin + self.height * self.stride, self.stride)
        if self.axes == 2:
            return rows
        layers = map(self.offset, product(*map(range, self.shape[:-2])))
        return [layer + row for layer in layers for row in rows]

    def rows(self) -> list[Costs]:
        """The costs without the border."""
        return [self.costs[start : start + self.width] for start in self.row_starts()]

    def nested(self, rows: list[Any]) -> list[Any]:
        """Some rows, one for each of ``row_starts``, in lists of the shape of the board."""
        for side in reversed(self.shape[1:-1]):
            rows = [rows[first : first + side] for first in range(0, len(rows), side)]
        return rows

    def differences(self, other: Lattice, most: int) -> list[int] | None:
        """The indexes at which another lattice has other costs; ``None`` if they are too many."""
        if self.shape != other.shape:
            return None
        one, two, item = self.costs, other.costs, 1
        if not (isinstance(one, bytes) and isinstance(two, bytes)):
            one, two, item = doubles(one).tobytes(), doubles(two).tobytes(), 8
        found: list[int] = []
        for first in range(0, len(one) * (one is not two), _LARGE_BLOCK):
            if one.startswith(two[first : first + _LARGE_BLOCK], first):
                continue
            for start in range(first, first + _LARGE_BLOCK, _SMALL_BLOCK):
                a, b = one[start : start + _SMALL_BLOCK], two[start : start + _SMALL_BLOCK]
                unlike = int.from_bytes(a, "little") ^ int.from_bytes(b, "little") if a != b else 0
                while unlike:
                    place = (unlike.bit_length() - 1) // (8 * item)
                    found.append(start // item + place)
                    unlike &= (1 << 8 * item * place) - 1
            if len(found) > most:
                return None
        return found

    def edited(self, changes: Mapping[int, float]) -> Lattice:
        """A copy with new costs at some indexes, scanned only if a bound on costs is lost."""
        costs: Costs
        if isinstance(self.costs, bytes) and all(map(fits_a_byte, changes.values())):
            view, pieces, done = memoryview(self.costs), list[bytes | memoryview](), 0
            for index in sorted(changes):
                pieces += view[done:index], bytes([int(changes[index])])
                done = index + 1
            costs = b"".join([*pieces, view[done:]])
        else:
            costs = doubles(self.costs)
            for index, cost in changes.items():
                costs[index] = cost
        as_stored = int if isinstance(costs, bytes) else float
        bounds = {as_stored(self.cheapest), as_stored(self.costliest)}
        overwritten = set(map(self.costs.__getitem__, changes))
        # A bound may be gone if it was overwritten, or if it is the 1 of a board of walls.
        if any(bound not in costs for bound in bounds & {1, *overwritten}):
            return self.with_costs(costs)
        if not all(map(fits_a_byte, overwritten)) and _fit_bytes(costs):
            return self.with_costs(costs)
        known = bounds.union(filter(None, map(costs.__getitem__, changes)))
        return self.with_costs(costs, (min(known), max(known)))


def fits_a_byte(cost: float) -> bool:
    """Whether a cost can be kept in ``bytes``."""
    return cost < 256 and cost == int(cost)


def pack(costs: Sequence[float]) -> Costs:
    """Store costs in the smaller of the two forms that holds them."""
    return bytes(map(int, costs)) if all(map(fits_a_byte, set(costs))) else array("d", costs)


def _narrowed(costs: Costs) -> Costs:
    """The same costs, as bytes if they fit."""
    return bytes(map(int, costs)) if not isinstance(costs, bytes) and _fit_bytes(costs) else costs


def _fit_bytes(costs: Sequence[float]) -> bool:
    """Whether some doubles are all small and whole. It stops at the first that is not."""
    return all(map(float.is_integer, costs)) and max(costs) < 256


def doubles(costs: Costs) -> array[float]:
    """A copy of costs as doubles."""
    if not isinstance(costs, bytes):
        return costs[:]
    wide = bytearray(8 * len(costs))
    for place, table in _DOUBLE_BYTES.items():
        wide[place::8] = costs.translate(table)
    return array("d", wide)


def padded(rows: Iterable[Any], wall: AnyStr, shape: tuple[int, int]) -> AnyStr:
    """Join the rows of a grid, as bytes or as text, and put the border around them."""
    stride = layout_of(shape).strides[0]
    edge, gap = wall * stride, wall * (stride - shape[1])
    return wall[:0].join([edge, wall, gap.join(rows), gap, edge])


@lru_cache(maxsize=64)
def _block(strides: tuple[int, ...]) -> list[int]:
    """The offsets of a cell and of all that touch it."""
    return list(map(sum, product(*((-stride, 0, stride) for stride in strides))))


def _bounds(costs: Costs) -> tuple[float, float]:
    """The least and greatest cost of an open cell; 1 and 1 if there is none."""
    present: Sequence[float]
    if isinstance(costs, bytes):
        above_one = costs.translate(None, b"\0\1")
        present = [1] * (1 in costs) + [
            cost for cost in range(2, 256) if above_one and cost in above_one
        ]
    else:
        present = array("d", filter(None, costs))
    return min(present, default=1), max(present, default=1)


def _not_a_cell(given: object, axes: int) -> InvalidInputError:
    if axes == 3:
        return InvalidInputError(
            f"a cell of a volume is (layer, row, column) in whole numbers, not {show(given)}"
        )
    remedy = ""
    if is_from_where(given):
        remedy = f"; {WHERE_REMEDY}"
    elif callable(given):
        remedy = "; find_nearest takes a function as its goals"
    return InvalidInputError(f"a cell is (row, column) in whole numbers, not {show(given)}{remedy}")


def _off_the_board(cell: Point, shape: tuple[int, ...]) -> InvalidInputError:
    if len(shape) == 3:
        form = f"(layer, row, column), each from 0, in a volume of the shape {shape}"
    else:
        form = f"(row, column), with rows 0 to {shape[0] - 1} and columns 0 to {shape[1] - 1}"
    return InvalidInputError(f"cell {show(cell)} is off the board: a cell is {form}")
