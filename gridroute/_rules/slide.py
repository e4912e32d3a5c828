"""Slides along a row or a column: the rook, and ice."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from .._arguments import check_choice, check_not_from_where, keys_or_items_of
from .._world import Cell, Lattice, Point
from .._world.caches import lazy
from .._world.geometry import Fences, fenced
from .base import MANHATTAN, GridRule
from .heuristics import Estimate
from .move_sets import STRAIGHT, Slides, direction_name


class Slider:
    """The slides on one board."""

    distance = MANHATTAN

    def __init__(self, slides: Slides, lattice: Lattice, fences: Fences) -> None:
        self.stops_anywhere, self.brakes = slides
        self.lattice, self.fences = lattice, fences

    def moves(self, cell: Point) -> Iterator[tuple[Point, float]]:
        """The end of each slide from a cell."""
        for direction in STRAIGHT if self.lattice.is_open(cell) else ():
            ray = list(self.ray(cell, direction))
            for end in ray if self.stops_anywhere else ray[-1:]:
                yield end, 1

    def moves_into(self, cell: Point) -> Iterator[tuple[Point, float]]:
        """The origin of each slide into a cell."""
        may_stop = self.stops_anywhere or cell in self.brakes
        for rows, columns in STRAIGHT if self.lattice.is_open(cell) else ():
            if may_stop or next(self.ray(cell, (-rows, -columns)), None) is None:
                yield from ((origin, 1) for origin in self.ray(cell, (rows, columns)))

    def ray(self, cell: Point, direction: tuple[int, int]) -> Iterator[Point]:
        """Yield the cells that a slide enters."""
        lattice, fences = self.lattice, self.fences
        rows, columns = direction
        index, step = lattice.index(cell), rows * lattice.stride + columns
        while lattice.costs[index := index + step]:
            previous, cell = cell, (cell[0] + rows, cell[1] + columns)
            if fences and fenced(fences, previous, cell):
                return
            yield cell
            if cell in self.brakes:
                return

    def heuristic_to(self, goals: Sequence[Point]) -> Estimate[Point]:
        """One slide for each axis along which a cell differs from a goal."""
        return lambda cell: min([(cell[0] != row) + (cell[1] != column) for row, column in goals])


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
        object.__setattr__(self, "brakes", frozenset(map(self._board_lattice.check, brakes)))

    def moves(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        """Yield the cells where a slide may stop: to the right, left, up, down, nearest first."""
        yield from self._stated_mover.moves(self._board_lattice.check(state))

    _stated_moves = moves

    def label(self, state: Cell, successor: Cell) -> str:
        """Return the direction of a slide."""
        rows, columns = self._span(state, successor)
        return direction_name(((rows > 0) - (rows < 0), (columns > 0) - (columns < 0)))

    def _state_move_set(self) -> Slides:
        return Slides(self.stop == "anywhere", frozenset(self.brakes))

    @lazy
    def _stated_mover(self) -> Slider:
        return Slider(self._state_move_set(), self._board_lattice, self.grid.fences)
