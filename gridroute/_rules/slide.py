"""Slides along a row or a column: the rook, and ice."""

from collections.abc import Collection, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from .._arguments import check_choice
from .._moves.move_sets import Slides, direction_name
from .._space.board.slides import Slider
from .._space.places import cells_in
from .._world import Cell
from .._world.caches import lazy
from .base import GridRule


@dataclass(frozen=True)
class Slide(GridRule):
    """Slide any distance along a row or a column, up to a wall, a fence or the edge.

    A slide costs 1, whatever its length and terrain. Labels are ``R``, ``L``, ``U`` and ``D``.

    Attributes:
        grid: The world.
        stop: ``"anywhere"`` for a rook, which may stop on any cell on the way; ``"wall"`` for
            ice, where a slide goes on until something stops it.
        brakes: A cell, or several, that end any slide that enters them.

    Raises:
        InvalidInputError: ``stop`` is unknown, or a brake is off the board.

    Example:
        >>> from gridroute import Grid, Slide, find_path
        >>> grid = Grid.from_text(["...", ".#.", "..."])
        >>> find_path(Slide(grid), (0, 0), (1, 2)).states
        ((0, 0), (0, 2), (1, 2))
        >>> print(find_path(Slide(grid, stop="wall"), (0, 0), (1, 2)))
        None
    """

    _: KW_ONLY
    stop: Literal["anywhere", "wall"] = "anywhere"
    brakes: Collection[Cell] | Cell = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("stop", self.stop, ("anywhere", "wall"))
        given = () if self.brakes is None else self.brakes
        brakes = cells_in(given, "brakes", self._board_lattice.check)
        object.__setattr__(self, "brakes", frozenset(brakes))

    def moves(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        """Yield the cells where a slide may stop: to the right, left, up, down, nearest first."""
        yield from self._stated_mover.moves(self._board_lattice.check(state))

    _stated_moves = moves

    def label(self, state: Cell, successor: Cell) -> str:
        """Return the direction of a slide."""
        rows, columns = self._span(state, successor)
        return direction_name(((rows > 0) - (rows < 0), (columns > 0) - (columns < 0)))

    def _state_move_set(self) -> Slides:
        return Slides(self.stop == "anywhere", frozenset[Any](self.brakes))

    @lazy
    def _stated_mover(self) -> Slider:
        return Slider(self._state_move_set(), self._board_lattice, self.grid.fences)
