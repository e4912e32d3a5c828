"""Steps between hexagons that are stored in the rows and columns of a grid."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from .._board import Cell
from .._errors import check_choice
from .._geometry import fenced
from .base import GridRule

LAYOUTS = ("odd-r", "even-r", "odd-q", "even-q")

# In axial coordinates (line, place) the six neighbours lie at the same offsets everywhere.
_AXIAL_STEPS = ((0, 1), (0, -1), (-1, 1), (-1, 0), (1, 0), (1, -1))
_ROW_LABELS = dict(zip(_AXIAL_STEPS, ("R", "L", "UR", "UL", "DR", "DL"), strict=True))
_COLUMN_LABELS = dict(zip(_AXIAL_STEPS, ("D", "U", "DL", "UL", "DR", "UR"), strict=True))


@dataclass(frozen=True)
class Hex(GridRule):
    """Move to one of six neighbouring hexagons, at the cost of that cell.

    Labels are ``UR``, ``UL``, ``DR``, ``DL``, and either ``R`` and ``L`` or ``D`` and ``U``.

    Attributes:
        grid: The world.
        layout: ``"odd-r"`` or ``"even-r"`` shifts those rows half a cell to the right (pointy
            tops); ``"odd-q"`` or ``"even-q"`` shifts those columns half a cell down (flat tops).

    Example:
        >>> find_path(Hex(Grid.from_text(["..", "..", ".."])), (0, 0), (2, 1)).labels
        ('DR', 'DR')
    """

    _: KW_ONLY
    layout: Literal["odd-r", "even-r", "odd-q", "even-q"] = "odd-r"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("layout", self.layout, LAYOUTS)

    def moves(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        """Yield the open hexagons around a cell."""
        grid = self.grid
        state = grid._check(state)
        if not grid._is_open(state):
            return
        line, place = self._axial(state)
        for lines, places in _AXIAL_STEPS:
            cell = self._cell(line + lines, place + places)
            cost = grid._board.costs[grid._board.index(cell)]
            if cost and not fenced(grid.fences, state, cell):
                yield cell, cost

    def label(self, state: Cell, successor: Cell) -> str:
        """Return the direction of a move."""
        labels = _ROW_LABELS if self.layout.endswith("r") else _COLUMN_LABELS
        return labels.get(self._offset(state, successor), str(successor))

    def _shift(self, line: int) -> int:
        return (line + self.layout.startswith("even")) // 2

    def _axial(self, cell: Cell) -> tuple[int, int]:
        line, place = cell if self.layout.endswith("r") else cell[::-1]
        return line, place - self._shift(line)

    def _cell(self, line: int, place: int) -> Cell:
        place += self._shift(line)
        return (line, place) if self.layout.endswith("r") else (place, line)

    def _offset(self, a: Cell, b: Cell) -> tuple[int, int]:
        (line_a, place_a), (line_b, place_b) = self._axial(a), self._axial(b)
        return line_b - line_a, place_b - place_a

    def _gap(self, a: Cell, b: Cell) -> float:
        lines, places = self._offset(a, b)
        return max(abs(lines), abs(places), abs(lines + places))

    def _moves_into(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        if cost := self.grid.cost(state):
            yield from ((cell, cost) for cell, _ in self.moves(state))
