"""Slides along a row or a column: the rook, and ice."""

from collections.abc import Collection, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from .._board import Cell
from .._errors import check_choice
from .._geometry import fenced
from .base import STRAIGHT, GridRule, direction_name


@dataclass(frozen=True)
class Slide(GridRule):
    """Slide any distance along a row or a column, up to a wall, a fence or the edge.

    A slide costs 1, whatever its length and terrain. Labels are ``R``, ``L``, ``U`` and ``D``.

    Attributes:
        grid: The world.
        stop: ``"anywhere"`` for a rook, which may stop on any cell on the way; ``"wall"`` for
            ice, where a slide goes on until something stops it.
        brakes: Cells that end any slide that enters them.

    Example:
        >>> grid = Grid.from_text(["...", ".#.", "..."])
        >>> find_path(Slide(grid), (0, 0), (1, 2)).states
        ((0, 0), (0, 2), (1, 2))
        >>> print(find_path(Slide(grid, stop="wall"), (0, 0), (1, 2)))
        None
    """

    _: KW_ONLY
    stop: Literal["anywhere", "wall"] = "anywhere"
    brakes: Collection[Cell] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("stop", self.stop, ("anywhere", "wall"))
        object.__setattr__(self, "brakes", frozenset(map(self.grid._check, self.brakes)))

    def moves(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        """Yield the cells where a slide may stop: to the right, left, up, down, nearest first."""
        state = self.grid._check(state)
        if self.grid._is_open(state):
            for direction in STRAIGHT:
                ray = list(self._ray(state, direction))
                for cell in ray if self.stop == "anywhere" else ray[-1:]:
                    yield cell, 1

    def label(self, state: Cell, successor: Cell) -> str:
        """Return the direction of a slide."""
        rows, columns = successor[0] - state[0], successor[1] - state[1]
        return direction_name((rows > 0) - (rows < 0), (columns > 0) - (columns < 0))

    @property
    def _plain(self) -> bool:
        """Whether this is a rook that only walls stop, as the kernels assume."""
        return self.stop == "anywhere" and not (self.brakes or self.grid.fences)

    def _ray(self, cell: Cell, direction: tuple[int, int]) -> Iterator[Cell]:
        """Yield the cells that a slide enters."""
        board, fences = self.grid._board, self.grid.fences
        rows, columns = direction
        index, step = board.index(cell), rows * board.stride + columns
        while board.costs[index := index + step]:
            previous, cell = cell, (cell[0] + rows, cell[1] + columns)
            if fences and fenced(fences, previous, cell):
                return
            yield cell
            if cell in self.brakes:
                return

    def _moves_into(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        if not self.grid._is_open(state):
            return
        may_stop = self.stop == "anywhere" or state in self.brakes
        for rows, columns in STRAIGHT:
            if may_stop or next(self._ray(state, (-rows, -columns)), None) is None:
                yield from ((cell, 1) for cell in self._ray(state, (rows, columns)))
