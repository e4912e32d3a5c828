"""The flat, padded storage behind a ``Grid``. ``stack.py`` extends it to a ``Volume``."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import repeat
from operator import mul, sub
from typing import Any, AnyStr, TypeAlias, TypeVar

Cell: TypeAlias = tuple[int, int]
Costs: TypeAlias = "bytes | array[float]"
_T = TypeVar("_T")

MAX_CELLS = 100_000_000
# Far above any real cost, and low enough that no sum along a route overflows to infinity.
MAX_COST = sys.float_info.max / MAX_CELLS / 1e9

_NONZERO = bytes([0] + [1] * 255)
# For each byte of a double that is not always 0, what it is in the numbers 0 to 255.
_DOUBLE_BYTES = {
    place: table for place in range(8) if any(table := array("d", range(256)).tobytes()[place::8])
}


class Lattice:
    """The cost of each cell, row after row, inside a border of walls.

    A wall costs 0. Costs are ``bytes`` when they are small whole numbers, else doubles. The
    border lets a kernel look at any neighbour, ``index ± 1 ± stride``, with no test of bounds.
    The stride is odd, so that an index's parity is the cell's colour on a checkerboard, and at
    least 3, so that the eight neighbours have eight different offsets.

    A lattice that ``is_from_numpy`` may be searched with NumPy's help.
    """

    __slots__ = (
        "_hash",
        "cheapest",
        "costs",
        "dearest",
        "height",
        "is_from_numpy",
        "stride",
        "width",
    )

    def __init__(
        self,
        height: int,
        width: int,
        costs: Costs,
        bounds: tuple[float, float] | None = None,
        is_from_numpy: bool = False,
    ) -> None:
        self.height = height
        self.width = width
        self.stride = stride_of(width)
        self.costs = costs
        self.cheapest, self.dearest = bounds or _bounds(costs)
        self.is_from_numpy = is_from_numpy
        self._hash = 0

    def __reduce__(self) -> tuple[Any, ...]:
        bounds = self.cheapest, self.dearest
        return Lattice, (self.height, self.width, self.costs, bounds, self.is_from_numpy)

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
        return cls(len(rows), len(rows[0]), pad(rows))

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of rows and columns."""
        return self.height, self.width

    @property
    def steps(self) -> tuple[int, ...]:
        """What a step along each axis adds to an index."""
        return layout_of(self.shape)[0]

    def with_costs(self, costs: Costs, bounds: tuple[float, float] | None = None) -> Lattice:
        """A lattice like this one, with other costs."""
        return Lattice(self.height, self.width, costs, bounds, self.is_from_numpy)

    def open_flags(self) -> bytes:
        """1 for each open cell and 0 for each wall."""
        costs = self.costs
        if not isinstance(costs, bytes):
            numpy = self.numpy
            return bytes(numpy.frombuffer(costs) != 0 if numpy else map(bool, costs))
        return costs if self.dearest == 1 else costs.translate(_NONZERO)

    @property
    def numpy(self) -> Any:
        """NumPy, if this came from it. It is never imported: the array proves that it is loaded."""
        return sys.modules.get("numpy") if self.is_from_numpy else None

    @property
    def uniform(self) -> bool:
        """Whether every open cell costs the same."""
        return self.cheapest == self.dearest

    def contains(self, cell: Cell) -> bool:
        """Whether the cell lies on this lattice."""
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width

    def index(self, cell: Cell) -> int:
        """The position of a cell in ``costs``."""
        return (cell[0] + 1) * self.stride + cell[1] + 1

    def cell(self, index: int) -> Cell:
        """The cell at a position in ``costs``."""
        return index // self.stride - 1, index % self.stride - 1

    def cells(self, indexes: Iterable[int]) -> list[Cell]:
        """The cells at many positions."""
        unpadded = map(sub, indexes, repeat(self.stride + 1))
        return list(map(divmod, unpadded, repeat(self.stride)))

    def offset(self, move: Sequence[int]) -> int:
        """What a move by so much along each axis adds to an index."""
        return sum(map(mul, move, self.steps))

    def of_place(self, function: Callable[[Cell], _T]) -> Callable[[Cell], _T]:
        """A function of cells, for ``divmod(index - stride - 1, stride)``: here, the cell."""
        return function

    def nested(self, rows: list[Any]) -> list[Any]:
        """Some rows, one for each of ``row_starts``, in the shape of the board."""
        return rows

    def around(self, indexes: Iterable[int]) -> set[int]:
        """Some positions and their eight neighbours, which may lie in the border."""
        block = [row + column for row in (-self.stride, 0, self.stride) for column in (-1, 0, 1)]
        return {index + offset for index in indexes for offset in block}

    def row_starts(self) -> Sequence[int]:
        """The index of the first cell of each row."""
        return range(self.stride + 1, (self.height + 1) * self.stride, self.stride)

    def rows(self) -> list[Costs]:
        """The costs without the border."""
        return [self.costs[start : start + self.width] for start in self.row_starts()]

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
        old = {self.cheapest, self.dearest}
        # A bound may be gone if it was overwritten, or if it is the 1 of a board of walls.
        doubtful = old & {1, *map(self.costs.__getitem__, changes)}
        if any((int(cost) if isinstance(costs, bytes) else cost) not in costs for cost in doubtful):
            return self.with_costs(costs)
        known = old.union(filter(None, map(costs.__getitem__, changes)))
        return self.with_costs(costs, (min(known), max(known)))


def fits_a_byte(cost: float) -> bool:
    """Whether a cost can be kept in ``bytes``."""
    return cost < 256 and cost == int(cost)


def pack(costs: Sequence[float]) -> Costs:
    """Store costs in the smaller of the two forms that holds them."""
    return bytes(map(int, costs)) if all(map(fits_a_byte, set(costs))) else array("d", costs)


def doubles(costs: Costs) -> array[float]:
    """A copy of costs as doubles."""
    if not isinstance(costs, bytes):
        return costs[:]
    wide = bytearray(8 * len(costs))
    for place, table in _DOUBLE_BYTES.items():
        wide[place::8] = costs.translate(table)
    return array("d", wide)


def pad(rows: Sequence[Costs]) -> Costs:
    """Join rows of costs and put the border around them."""
    if set(map(type, rows)) == {bytes}:
        return _framed(rows, b"\0", len(rows[0]))
    return array("d", _framed(map(doubles, rows), bytes(8), len(rows[0])))


def pad_text(rows: Sequence[str], wall: str) -> str:
    """Lay out rows of characters like the costs of a board."""
    return _framed(rows, wall, len(rows[0]))


def _framed(rows: Iterable[Any], wall: AnyStr, width: int) -> AnyStr:
    stride = stride_of(width)
    edge, gap = wall * stride, wall * (stride - width)
    return wall[:0].join([edge, wall, gap.join(rows), gap, edge])


def layout_of(shape: Sequence[int]) -> tuple[tuple[int, ...], int]:
    """What a step along each axis adds to an index, and the size of the whole lattice.

    The first cell lies one step along each axis from the beginning.
    """
    stride = stride_of(shape[-1])
    if len(shape) == 2:
        return (stride, 1), (shape[0] + 2) * stride + 1
    plane = (shape[1] + 1) * stride
    return (plane, stride, 1), (shape[0] + 2) * plane + stride + 1


def stride_of(width: int) -> int:
    """How far apart the rows of a lattice lie."""
    return (width + 1) | 1


def _bounds(costs: Costs) -> tuple[float, float]:
    """The least and greatest cost of an open cell; 1 and 1 if there is none."""
    present: Sequence[float]
    if isinstance(costs, bytes):
        dearer = costs.translate(None, b"\0\1")
        present = [1] * (1 in costs) + [cost for cost in range(2, 256) if dearer and cost in dearer]
    else:
        present = array("d", filter(None, costs))
    return min(present, default=1), max(present, default=1)
