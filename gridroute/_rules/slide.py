"""Slides along a row or a column: the rook, and ice."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from .._checks import check_choice
from .._door import check_not_from_where, keys_or_items_of
from .._world import Cell
from .._world.geometry import fenced
from .base import STRAIGHT, Estimate, GridRule, direction_name


@dataclass(frozen=True)
class Slide(GridRule):
    """Slide any distance along a row or a column, up to a wall, a fence or the edge.

    A slide costs 1, whatever its length and terrain. Labels are ``R``, ``L``, ``U`` and ``D``.

    Attributes:
        grid: The world.
        stop: ``"anywhere"`` for a rook, which may stop on any cell on the way; ``"wall"`` for
            ice, where a slide goes on until something stops it.
        brakes: Cells that end any slide that enters them.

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
    brakes: Collection[Cell] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("stop", self.stop, ("anywhere", "wall"))
        check_not_from_where(self.brakes, "brakes")
        brakes = () if self.brakes is None else keys_or_items_of(self.brakes, "brakes", "cells")
        object.__setattr__(self, "brakes", frozenset(map(self.grid._check, brakes)))

    def moves(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        """Yield the cells where a slide may stop: to the right, left, up, down, nearest first."""
        state = self.grid._check(state)
        if self.grid._is_open(state):
            for direction in STRAIGHT:
                ray = list(self._ray(state, direction))
                for cell in ray if self.stop == "anywhere" else ray[-1:]:
                    yield cell, 1

    _stated_moves = moves

    def label(self, state: Cell, successor: Cell) -> str:
        """Return the direction of a slide."""
        rows, columns = self._span(state, successor)
        return direction_name((rows > 0) - (rows < 0), (columns > 0) - (columns < 0))

    @property
    def _space_key(self) -> tuple[object, ...]:
        return Slide, self.stop, self.brakes

    def _ray(self, cell: Cell, direction: tuple[int, int]) -> Iterator[Cell]:
        """Yield the cells that a slide enters."""
        lattice, fences = self.grid._lattice, self.grid.fences
        rows, columns = direction
        index, step = lattice.index(cell), rows * lattice.stride + columns
        while lattice.costs[index := index + step]:
            previous, cell = cell, (cell[0] + rows, cell[1] + columns)
            if fences and fenced(fences, previous, cell):
                return
            yield cell
            if cell in self.brakes:
                return

    def _moves_into(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        state = self.grid._check(state)
        if not self.grid._is_open(state):
            return
        may_stop = self.stop == "anywhere" or state in self.brakes
        for rows, columns in STRAIGHT:
            if may_stop or next(self._ray(state, (-rows, -columns)), None) is None:
                yield from ((cell, 1) for cell in self._ray(state, (rows, columns)))

    def _estimate_to(self, goals: Sequence[Cell]) -> Estimate[Cell]:
        return lambda cell: min([(cell[0] != row) + (cell[1] != column) for row, column in goals])
