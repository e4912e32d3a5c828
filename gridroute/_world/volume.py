"""A world of cells in three dimensions."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, SupportsFloat

from .._arguments import as_rows, check_count, check_flag
from .._errors import InvalidInputError, ParseError
from .board import Board, cells_with
from .grid import CellLike, Grid, TextBoard
from .lattice import Lattice, Voxel
from .readers import arrays
from .readers.numbers import check_size, listed
from .readers.text import split_lines


@dataclass(frozen=True, repr=False)
class Volume(Board[Voxel]):
    """A box of cells: layers of equal grids. It stands for :class:`Step3D`.

    Build one with :meth:`from_text`, :meth:`from_costs` or :meth:`from_mask`, which read each
    layer as :class:`Grid` does. A cell is ``(layer, row, column)``, from 0, as in NumPy. A volume
    never changes. Two are equal when their walls and costs are.

    Example:
        >>> from gridroute import Volume, find_path
        >>> house = Volume.from_text([["S#", "##"], ["..", "#G"]])
        >>> find_path(house, house.find("S"), house.find("G")).labels
        ('B', 'R', 'D')
    """

    _lattice: Lattice
    _letters: tuple[tuple[str, ...], ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self._lattice, Lattice) or self._lattice.axes != 3:
            raise InvalidInputError("build a volume with Volume.from_text, from_costs or from_mask")

    @classmethod
    def from_text(
        cls, layers: str | Iterable[TextBoard], *, legend: Mapping[str, float | None] | None = None
    ) -> Volume:
        """Read a volume from characters.

        Args:
            layers: The text of each layer, in any form that :meth:`Grid.from_text` takes; or one
                string with an empty line between the layers.
            legend: As for :meth:`Grid.from_text`.

        Returns:
            The volume. It remembers the characters, for :meth:`find`.

        Raises:
            InvalidInputError: A layer cannot be read, or the layers differ in size.

        Example:
            >>> from gridroute import Volume
            >>> Volume.from_text([["S#", ".."], ["..", "#G"]]).shape
            (2, 2, 2)
        """
        if isinstance(layers, str | bytes):
            layers = re.split(r"\n\n+", "\n".join(split_lines(layers)).lstrip("\n"))
        grids = _read_layers(layers, lambda layer: Grid.from_text(layer, legend=legend))
        return cls(_stacked(grids), tuple(grid._letters for grid in grids))

    @classmethod
    def from_costs(cls, array: Iterable[Iterable[Iterable[SupportsFloat | None]]]) -> Volume:
        """Read a volume from the cost of entering each cell, as :meth:`Grid.from_costs` does.

        Args:
            array: A NumPy array of three axes, or a list of layers that are lists of rows.

        Returns:
            The volume, which holds a copy of the costs.

        Raises:
            InvalidInputError: The array is empty, ragged or too large, or a cost is NaN.

        Example:
            >>> from gridroute import Volume
            >>> Volume.from_costs([[[1, 0]], [[2, 3]]]).cost((1, 0, 1))
            3
        """
        block = _as_block(array)
        whole = None if block is None else arrays.read_costs(block)
        return cls(whole or _stacked(_read_layers(array, Grid.from_costs)))

    @classmethod
    def from_mask(
        cls, array: Iterable[Iterable[Iterable[object]]], *, walkable: bool = True
    ) -> Volume:
        """Read a volume from truth values, as :meth:`Grid.from_mask` does.

        Args:
            array: A NumPy array of three axes, or a list of layers that are lists of rows.
            walkable: The truth value of an open cell.

        Returns:
            The volume.

        Raises:
            InvalidInputError: The array is empty, ragged or too large, or holds text or NaN.

        Example:
            >>> from gridroute import Volume
            >>> Volume.from_mask([[[True, False]]]).layer(0).to_rows()
            [[1, inf]]
        """
        walkable = check_flag("walkable", walkable)
        block = _as_block(array)
        if block is not None and (whole := arrays.read_mask(block, walkable)):
            return cls(whole)
        return cls(_stacked(_read_layers(array, lambda it: Grid.from_mask(it, walkable=walkable))))

    @property
    def shape(self) -> Voxel:
        """The numbers of layers, rows and columns."""
        layers, rows, columns = self._lattice.shape
        return layers, rows, columns

    def cost(self, cell: CellLike) -> float | None:
        """Return the cost of entering a cell.

        Args:
            cell: ``(layer, row, column)``.

        Returns:
            The cost, or ``None`` for a wall.

        Raises:
            InvalidInputError: The cell is off the board.

        Example:
            >>> from gridroute import Volume
            >>> house = Volume.from_text([["c#"], [".c"]])
            >>> house.cost((0, 0, 1)), house.cost((1, 0, 1))
            (None, 1)
        """
        return self._lattice.costs[self._index(cell)] or None

    def find(self, letter: str) -> Voxel:
        """Return the one cell that held ``letter`` in the text, as :meth:`Grid.find` does.

        Args:
            letter: One character.

        Returns:
            Its ``(layer, row, column)``.

        Raises:
            InvalidInputError: The letter is missing, or is there more than once.

        Example:
            >>> from gridroute import Volume
            >>> Volume.from_text([["S."], [".G"]]).find("G")
            (1, 0, 1)
        """
        return self._only(letter, self.find_all(letter))

    def find_all(self, letter: str) -> list[Voxel]:
        """Return every cell that held ``letter`` in the text.

        Args:
            letter: One character.

        Returns:
            The cells, layer by layer.

        Raises:
            InvalidInputError: The letter is not one character.

        Example:
            >>> from gridroute import Volume
            >>> house = Volume.from_text([["c#"], [".c"]])
            >>> house.find_all("c")
            [(0, 0, 0), (1, 0, 1)]
        """
        layers = enumerate(self._letters or [()])
        return [(layer, *cell) for layer, rows in layers for cell in cells_with(letter, rows)]

    def with_cells(self, cells: Mapping[Voxel, float | None]) -> Volume:
        """Return a volume with new costs for some cells; ``None`` makes a wall.

        Args:
            cells: The new cost of each.

        Returns:
            The new volume. This one stays as it is.

        Raises:
            InvalidInputError: A cell is off the board, or a cost is NaN or not a number.

        Example:
            >>> from gridroute import Volume
            >>> house = Volume.from_text([["c#"], [".c"]])
            >>> house.with_cells({(0, 0, 1): 4}).cost((0, 0, 1))
            4
        """
        return self._edited(cells)

    def layer(self, index: int) -> Grid:
        """Return one layer as a grid, with its letters.

        Args:
            index: The number of the layer, from 0.

        Returns:
            A copy of that layer.

        Raises:
            InvalidInputError: There is no such layer.

        Example:
            >>> from gridroute import Volume
            >>> house = Volume.from_text([["c#"], [".c"]])
            >>> house.layer(1).find("c")
            (0, 1)
        """
        index, layers = check_count("index", index, 0), self.shape[0]
        if index >= layers:
            raise InvalidInputError(f"the layers are 0 to {layers - 1}, so there is no {index}")
        letters = self._letters[index] if self._letters else ()
        return Grid(self._lattice.layer(index), letters)

    def __repr__(self) -> str:
        return "<Volume of {} layers, {} rows and {} columns>".format(*self.shape)


def _as_block(array: Any) -> Any:
    """The NumPy array of numbers that this holds, if any. A wrong shape or size is refused."""
    shape = getattr(array, "shape", None)
    if isinstance(shape, tuple) and len(shape) != 3:
        raise InvalidInputError(f"a volume has three axes, not {len(shape)}; a Grid has two")
    if shape:
        check_size(shape)
    block = as_rows(array)
    return block if arrays.is_matrix(block, axes=3) else None


def _read_layers(layers: object, read: Callable[[Any], Grid]) -> list[Grid]:
    grids: list[Grid] = []
    given = listed(arrays.layers_of(layers), "a volume")
    for number, layer in enumerate(given):
        try:
            grids.append(read(layer))
        except ParseError as error:
            raise ParseError(
                f"in layer {number}, {error.reason}", error.line, error.column
            ) from None
        except InvalidInputError as error:
            raise InvalidInputError(f"in layer {number}, {error}") from None
        check_size((len(given), grids[0].height, grids[0].width))
    if not grids:
        raise InvalidInputError("the volume is empty; it needs at least one layer")
    return grids


def _stacked(grids: list[Grid]) -> Lattice:
    lattices = [grid._lattice for grid in grids]
    for number, lattice in enumerate(lattices):
        if lattice.shape != lattices[0].shape:
            raise InvalidInputError(
                f"layer {number} has the shape {lattice.shape} and layer 0 has "
                f"{lattices[0].shape}; all layers must be alike"
            )
    return Lattice.from_layers(lattices)
