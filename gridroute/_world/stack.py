"""The lattice of a volume: the lattices of its layers, one after another.

Each layer begins with a row of walls, and a whole layer of walls lies before the first and after
the last. Spaces and kernels hand cells on without looking into them, so a cell of three numbers
passes through them under the type of one of two.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any, Self, TypeAlias, TypeVar, cast

from .lattice import Costs, Lattice, doubles

Voxel: TypeAlias = tuple[int, int, int]
_T = TypeVar("_T")


class Stack(Lattice):
    """``plane`` is how far apart the layers lie."""

    __slots__ = ("layers", "plane")

    def __init__(
        self,
        shape: Sequence[int],
        costs: Costs,
        bounds: tuple[float, float] | None = None,
        is_from_numpy: bool = False,
    ) -> None:
        self.layers, height, width = shape
        super().__init__(height, width, costs, bounds, is_from_numpy)
        self.plane = (height + 1) * self.stride

    def __reduce__(self) -> tuple[Any, ...]:
        return Stack, (self.shape, self.costs, (self.cheapest, self.dearest), self.is_from_numpy)

    @classmethod
    def of(cls, layers: Sequence[Lattice]) -> Stack:
        """Stack lattices of one shape."""
        first = layers[0]
        shape, plane = (len(layers), *first.shape), (first.height + 1) * first.stride
        parts = [
            bytes(plane),
            *(it.costs[:plane] for it in layers),
            bytes(plane + first.stride + 1),
        ]
        if all(isinstance(part, bytes) for part in parts):
            return cls(shape, b"".join(parts))
        return cls(shape, array("d", b"".join(map(doubles, parts))))

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of layers, rows and columns."""
        return self.layers, self.height, self.width

    def with_costs(self, costs: Costs, bounds: tuple[float, float] | None = None) -> Self:
        """A lattice like this one, with other costs."""
        return type(self)(self.shape, costs, bounds, self.is_from_numpy)

    def layer(self, number: int) -> Lattice:
        """One layer, with its border."""
        first = (number + 1) * self.plane
        costs = self.costs[first : first + self.plane + self.stride + 1]
        return Lattice(self.height, self.width, costs, None, self.is_from_numpy)

    def contains(self, cell: Any) -> bool:
        """Whether the cell lies on this lattice."""
        layer, row, column = cast("Voxel", cell)
        return 0 <= layer < self.layers and 0 <= row < self.height and 0 <= column < self.width

    def index(self, cell: Any) -> int:
        """The position of a cell in ``costs``."""
        layer, row, column = cell
        index: int = (layer + 1) * self.plane + (row + 1) * self.stride + column + 1
        return index

    def cell(self, index: int) -> Any:
        """The cell at a position in ``costs``."""
        layer, rest = divmod(index, self.plane)
        return layer - 1, rest // self.stride - 1, rest % self.stride - 1

    def cells(self, indexes: Iterable[int]) -> list[Any]:
        """The cells at many positions."""
        return list(map(self.cell, indexes))

    def of_place(self, function: Callable[[Any], _T]) -> Callable[[tuple[int, int]], _T]:
        """A function of cells, for the row and the column that an index has in one tall grid."""
        rows = self.height + 1
        return lambda place: function((place[0] // rows - 1, place[0] % rows, place[1]))

    def row_starts(self) -> Sequence[int]:
        """The index of the first cell of each row, layer after layer."""
        rows = product(range(self.layers), range(self.height), [0])
        return list(map(self.index, rows))

    def nested(self, rows: list[Any]) -> list[Any]:
        """Some rows, one for each of ``row_starts``, in a list for each layer."""
        return [rows[first : first + self.height] for first in range(0, len(rows), self.height)]


def lattice_of(
    shape: Sequence[int], costs: Costs, bounds: tuple[float, float], is_from_numpy: bool
) -> Lattice:
    """The lattice of a grid or a volume, from costs that are laid out already."""
    if len(shape) == 3:
        return Stack(shape, costs, bounds, is_from_numpy)
    return Lattice(shape[0], shape[1], costs, bounds, is_from_numpy)
