"""What grids and volumes have in common: cells with costs in a lattice, and letters to find."""

from collections.abc import Mapping
from typing import Any, Generic, Self

from .._errors import InvalidInputError, show
from .caches import HasSpaces, Tables, lazy, uncached_copy
from .lattice import Lattice, Point
from .path import S, notebook_svg
from .readers.numbers import entry_cost


class Board(HasSpaces, Generic[S]):
    """A world of cells of type ``S``."""

    _lattice: Lattice

    def __contains__(self, cell: object) -> bool:
        """Whether this is a cell of the board, open or not."""
        try:
            self._lattice.check(cell)
        except InvalidInputError:
            return False
        return True

    def _repr_svg_(self) -> str:
        return notebook_svg(self)

    @lazy
    def _tables(self) -> Tables:
        return Tables(self._lattice)

    def _index(self, cell: Any) -> int:
        return self._lattice.checked_index(cell)

    def _only(self, letter: str, cells: list[Point]) -> Point:
        """The one cell among all those that held a letter."""
        kind = type(self).__name__.lower()
        if not cells:
            raise InvalidInputError(f"there is no {letter!r} on the {kind}")
        if len(cells) > 1:
            raise InvalidInputError(
                f"{letter!r} is at both {cells[0]} and {cells[1]}; find_all returns every one"
            )
        return cells[0]

    def _edited(self, cells: Mapping[S, float | None]) -> Self:
        if not isinstance(cells, Mapping):
            raise InvalidInputError(f"expected {{cell: cost or None}}, not {show(cells)}")
        changes = {self._index(at): entry_cost(cost, at) for at, cost in cells.items()}
        edited = self._lattice.edited(changes)
        return uncached_copy(self, _lattice=edited, _tables=self._tables.edited(edited, changes))


def lattice_of(board: Board[Any]) -> Lattice:
    """The cells of a grid or a volume."""
    return board._lattice


def tables_of(board: Board[Any]) -> Tables:
    """What has been derived from the cells of a grid or a volume."""
    return board._tables


def cells_with(letter: str, rows: tuple[str, ...]) -> list[tuple[int, int]]:
    """The row and the column of each place where some text has a letter."""
    if not isinstance(letter, str) or len(letter) != 1:
        raise InvalidInputError(f"look for one character, not {show(letter)}")
    found = ((row, text) for row, text in enumerate(rows) if letter in text)
    return [(row, at) for row, text in found for at, char in enumerate(text) if char == letter]
