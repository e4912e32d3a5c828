"""Steps between hexagons that are stored in the rows and columns of a grid."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from typing import Literal

from .._arguments import check_choice
from .._errors import InvalidInputError
from .._moves.heuristics import HexHeuristic
from .._moves.move_sets import Move, Neighbourhood, Steps
from .._world import Cell
from .._world.path import notebook_svg
from .step import NeighbourRule

LAYOUTS = ("odd-r", "even-r", "odd-q", "even-q")

# In axial coordinates (line, place) the six neighbours lie at the same offsets everywhere.
_AXIAL_STEPS = ((0, 1), (0, -1), (-1, 1), (-1, 0), (1, 0), (1, -1))
_ROW_LABELS = ("R", "L", "UR", "UL", "DR", "DL")
_COLUMN_LABELS = ("D", "U", "DL", "UL", "DR", "UR")


@dataclass(frozen=True)
class Hex(NeighbourRule):
    """Move to one of six neighbouring hexagons, at the cost of that cell.

    Labels are ``UR``, ``UL``, ``DR``, ``DL``, and either ``R`` and ``L`` or ``D`` and ``U``.

    Attributes:
        grid: The world.
        layout: ``"odd-r"`` or ``"even-r"`` shifts those rows half a cell to the right (pointy
            tops); ``"odd-q"`` or ``"even-q"`` shifts those columns half a cell down (flat tops).
        wrap: As for :class:`Step`. If the shifted lines wrap, their number must be even.
        links: As for :class:`Step`: roads, rivers and cliffs on any of the six sides.

    Raises:
        InvalidInputError: The layout is unknown, a link is malformed, or the lines that wrap are
            odd in number.

    Example:
        >>> from gridroute import Grid, Hex, find_path
        >>> find_path(Hex(Grid.from_text(["..", "..", ".."])), (0, 0), (2, 1)).labels
        ('DR', 'DR')
    """

    _: KW_ONLY
    layout: Literal["odd-r", "even-r", "odd-q", "even-q"] = "odd-r"
    wrap: bool | tuple[bool, bool] = False
    links: Mapping[tuple[Cell, Cell], float | None] | None = field(default=None, hash=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("layout", self.layout, LAYOUTS)
        axis, _ = shift_of(self.layout)
        lines = (self.grid.height, self.grid.width)[axis]
        if self.wrap and self._state_move_set().wraps[axis] and lines % 2:
            name, other = ("columns", (True, False)) if axis else ("rows", (False, True))
            raise InvalidInputError(
                f"hexagons do not fit across a seam with {lines} {name} in the layout "
                f"{self.layout!r}; make their number even, or use wrap={other}"
            )

    def moves(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        """Yield the open hexagons around a cell."""
        return iter(self._stated_mover.moves(self._board_lattice.check(state)))

    _stated_moves = moves

    def label(self, state: Cell, successor: Cell) -> str:
        """Return the direction of a move."""
        offset = rows, columns = self._span(state, successor)
        cell, stepper = (int(state[0]), int(state[1])), self._stated_mover
        if self.wrap or self.links:
            label = stepper.label(cell, (cell[0] + rows, cell[1] + columns))
            if label:
                return label
        moves = stepper.neighbourhood.out[cell[stepper.neighbourhood.axis] % 2]
        return next((move.label for move in moves if move.offset == offset), None) or str(successor)

    def _repr_svg_(self) -> str:
        return notebook_svg(self)

    def _state_move_set(self) -> Steps:
        return Steps.of(_hexagons(self.layout), self.links, self.wrap)


def shift_of(layout: str) -> tuple[int, bool]:
    """The axis of the lines that are shifted in turn, and whether the even ones are."""
    return int(layout.endswith("q")), layout.startswith("even")


@cache
def _hexagons(layout: str) -> Neighbourhood:
    axis, even = shift_of(layout)
    labels = _COLUMN_LABELS if axis else _ROW_LABELS

    def moves_from(line: int) -> Iterator[Move]:
        for (lines, places), label in zip(_AXIAL_STEPS, labels, strict=True):
            places += (line + lines + even) // 2 - (line + even) // 2
            yield Move((places, lines) if axis else (lines, places), 1, label)

    moves, distance = (
        (tuple(moves_from(0)), tuple(moves_from(1))),
        HexHeuristic((1,), axis=axis, even=even),
    )
    return Neighbourhood(moves, moves, distance, distance, axis)
