"""A rectangular world of cells."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Protocol, SupportsFloat, SupportsIndex, TypeAlias

from .._arguments import (
    check_count,
    check_flag,
    check_not_from_where,
    check_wrap,
    is_pair,
    ordered_items_of,
)
from .._errors import InvalidInputError, show
from .board import Board, cells_with
from .caches import uncached_copy
from .geometry import erode
from .lattice import Cell, Lattice
from .leeway import Leeway
from .path import Path, leeway_of
from .readers.characters import lattice_from_text, text_rows
from .readers.numbers import lattice_from_costs, lattice_from_mask
from .smoothing import is_clear, smoothed


class CellLike(Protocol):
    """A row and a column: a tuple, a list or a NumPy array of two integers."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> SupportsIndex: ...


TextBoard: TypeAlias = str | Iterable[Iterable[str]]


@dataclass(frozen=True, repr=False)
class Grid(Board[Cell]):
    """A rectangle of cells, each a wall or open at some cost of entry.

    Build one with :meth:`from_text`, :meth:`from_costs` or :meth:`from_mask`. A cell is
    ``(row, column)``, from 0. ``cell in grid`` says whether one is on the board. A grid never
    changes: the methods that edit it return a new one. Two grids are equal when their walls, costs
    and fences are.

    Attributes:
        fences: The pairs of cells that have a fence between them, the lesser cell first.

    Example:
        >>> from gridroute import Grid
        >>> grid = Grid.from_text(["S.~", ".#G"], legend={"~": 5})
        >>> grid.find("G"), grid.cost((0, 2)), grid.cost((1, 1))
        ((1, 2), 5, None)
    """

    _lattice: Lattice
    _letters: tuple[str, ...] = field(default=(), compare=False)
    fences: frozenset[tuple[Cell, Cell]] = frozenset()

    def __post_init__(self) -> None:
        if not isinstance(self._lattice, Lattice):
            raise InvalidInputError("build a grid with Grid.from_text, from_costs or from_mask")

    @classmethod
    def from_text(
        cls, text_or_rows: TextBoard, *, legend: Mapping[str, float | None] | None = None
    ) -> Grid:
        """Read a grid from characters.

        ``# X x █`` are walls, and ``. - _`` and the space are open and cost 1. Other letters are
        markers on open cells, as long as they are few.

        Args:
            text_or_rows: One string of lines, a list of strings or a list of lists of characters.
            legend: A cost for more characters, or ``None`` for a wall. It overrides the default.

        Returns:
            The grid. It remembers the characters, for :meth:`find`.

        Raises:
            ParseError: The board is empty or ragged, a character has no meaning, letters seem to be
                terrain, or spaces seem only to part or indent the cells.
            InvalidInputError: The rows hold numbers, not characters.

        Example:
            >>> from gridroute import Grid
            >>> Grid.from_text([".~", "#."], legend={"~": 5}).to_rows()
            [[1, 5], [inf, 1]]
        """
        rows, first_line = text_rows(text_or_rows)
        return cls(lattice_from_text(rows, legend, first_line), rows)

    @classmethod
    def from_costs(cls, matrix: Iterable[Iterable[SupportsFloat | None]]) -> Grid:
        """Read a grid from the cost of entering each cell.

        Args:
            matrix: Lists, a NumPy array or a data frame. Zero, negative numbers, infinity, ``None``
                and masked cells are walls.

        Returns:
            The grid, which holds a copy of the costs.

        Raises:
            InvalidInputError: The matrix is empty or ragged, or a cost is NaN or not a number.

        Example:
            >>> from gridroute import Grid
            >>> Grid.from_costs([[1, 0.5], [0, 2]]).to_rows()
            [[1.0, 0.5], [inf, 2.0]]
        """
        return cls(lattice_from_costs(matrix))

    @classmethod
    def from_mask(cls, matrix: Iterable[Iterable[object]], *, walkable: bool = True) -> Grid:
        """Read a grid from truth values. Open cells cost 1.

        Args:
            matrix: Lists, a NumPy array or a data frame, of booleans or numbers. Masked cells are
                walls.
            walkable: The truth value of an open cell. Pass ``False`` where 1 marks a wall.

        Returns:
            The grid.

        Raises:
            InvalidInputError: The matrix is empty or ragged, or holds text or NaN.

        Example:
            >>> from gridroute import Grid
            >>> Grid.from_mask([[0, 1], [0, 0]], walkable=False).to_rows()
            [[1, inf], [1, 1]]
        """
        return cls(lattice_from_mask(matrix, check_flag("walkable", walkable)))

    @property
    def height(self) -> int:
        """The number of rows."""
        return self._lattice.height

    @property
    def width(self) -> int:
        """The number of columns."""
        return self._lattice.width

    @property
    def shape(self) -> Cell:
        """The numbers of rows and columns."""
        return self._lattice.height, self._lattice.width

    def cost(self, cell: CellLike) -> float | None:
        """Return the cost of entering a cell.

        Args:
            cell: ``(row, column)``.

        Returns:
            The cost, or ``None`` for a wall.

        Raises:
            InvalidInputError: The cell is off the board.

        Example:
            >>> from gridroute import Grid
            >>> grid = Grid.from_costs([[3, 0]])
            >>> grid.cost((0, 0)), grid.cost((0, 1))
            (3, None)
        """
        return self._lattice.costs[self._index(cell)] or None

    def to_rows(self) -> list[list[float]]:
        """Return the costs in a form that ``numpy.array`` takes.

        Returns:
            A list of costs for each row, with infinity for walls.

        Example:
            >>> from gridroute import Grid
            >>> Grid.from_text([".#", ".."]).to_rows()
            [[1, inf], [1, 1]]
        """
        return [[cost or inf for cost in row] for row in self._lattice.rows()]

    def find(self, letter: str) -> Cell:
        """Return the one cell that held ``letter`` in the grid's text.

        Args:
            letter: One character.

        Returns:
            Its ``(row, column)``.

        Raises:
            InvalidInputError: The letter is missing, or is there more than once.

        Example:
            >>> from gridroute import Grid
            >>> Grid.from_text(["S.", ".G"]).find("G")
            (1, 1)
        """
        return self._only(letter, self.find_all(letter))

    def find_all(self, letter: str) -> list[Cell]:
        """Return every cell that held ``letter`` in the grid's text.

        Args:
            letter: One character.

        Returns:
            The cells, row by row. A grid that was not read from text has none.

        Raises:
            InvalidInputError: The letter is not one character.

        Example:
            >>> from gridroute import Grid
            >>> Grid.from_text(["c.", ".c"]).find_all("c")
            [(0, 0), (1, 1)]
        """
        return cells_with(letter, self._letters)

    def with_cells(self, cells: Mapping[Cell, float | None]) -> Grid:
        """Return a grid with new costs for some cells; ``None`` makes a wall.

        It takes one copy of the cells, a byte each for whole costs below 256.

        Args:
            cells: The new cost of each.

        Returns:
            The new grid. This one stays as it is.

        Raises:
            InvalidInputError: A cell is off the board, or a cost is NaN or not a number.

        Example:
            >>> from gridroute import Grid, find_path
            >>> closed = Grid.from_text("...").with_cells({(0, 1): None})
            >>> print(find_path(closed, (0, 0), (0, 2)))
            None
        """
        return self._edited(cells)

    def with_fences(self, pairs: Iterable[tuple[CellLike, CellLike]]) -> Grid:
        """Return a grid with more fences: thin walls between two cells that share a side.

        A fence stops steps, slides and lines of sight, both ways. Leaps and portals pass over it.

        Args:
            pairs: The two cells on either side of each fence.

        Returns:
            The new grid. This one stays as it is.

        Raises:
            InvalidInputError: The cells of a pair do not share a side.

        Example:
            >>> from gridroute import Grid, find_path
            >>> yard = Grid.from_text(["..", ".."]).with_fences([((0, 0), (0, 1))])
            >>> find_path(yard, (0, 0), (0, 1)).labels
            ('D', 'R', 'U')
        """
        fences = set(self.fences)
        for pair in ordered_items_of(pairs, "pairs", "pairs of cells"):
            if not is_pair(pair):
                raise InvalidInputError(f"a fence is a pair of cells, not {show(pair)}")
            a, b = sorted(map(self._lattice.check, pair))
            if b[0] - a[0] + abs(b[1] - a[1]) != 1:
                raise InvalidInputError(f"no fence fits between {a} and {b}: they share no side")
            fences.add((a, b))
        return uncached_copy(self, fences=frozenset(fences), _tables=self._tables)

    def eroded(self, size: int, *, wrap: bool | tuple[bool, bool] = False) -> Grid:
        """Return the grid as a unit of ``size`` x ``size`` cells sees it.

        The unit is placed by its top-left cell. That cell is open if the unit covers no wall or
        fence there, and costs as much as the most expensive cell that the unit covers.

        Args:
            size: The side of the unit, in cells.
            wrap: Let the unit straddle the edges, as ``wrap`` does for :class:`Step`.

        Returns:
            A grid of the same size, to find the routes of such a unit on.

        Raises:
            InvalidInputError: The size is not a whole number from 1.

        Example:
            >>> from gridroute import Grid
            >>> Grid.from_text(["...", "..#"]).eroded(2).to_rows()
            [[1, inf, inf], [inf, inf, inf]]
        """
        size, axes = check_count("size", size), check_wrap(wrap)
        if size == 1:
            return self
        return Grid(erode(self._lattice, self.fences, size, axes), self._letters)

    def line_of_sight(self, a: CellLike, b: CellLike) -> bool:
        """Return whether the line between two cells' centres touches no wall or fence.

        Grazing a corner counts as touching, so the answer is the same from either end.

        Args:
            a: One cell.
            b: The other.

        Returns:
            ``True`` if the line is clear.

        Raises:
            InvalidInputError: A cell is off the board.

        Example:
            >>> from gridroute import Grid
            >>> grid = Grid.from_text(["...", ".#."])
            >>> grid.line_of_sight((0, 0), (0, 2)), grid.line_of_sight((1, 0), (1, 2))
            (True, False)
        """
        lattice = self._lattice
        return is_clear(lattice, self.fences, lattice.check(a), lattice.check(b))

    def smooth(
        self, path: Path[Cell] | Iterable[CellLike], *, keep_cost: bool = True
    ) -> tuple[Cell, ...]:
        """Return the ends and corners of a path, or of its cells, pulled tight into legs.

        Each leg has :meth:`line_of_sight`, and no corner could be left out. The result still does
        what the search was asked to do: every stop stays, as do both ends of a portal, a link or a
        wrap, and no leg touches an avoided cell or crosses a closed link. A move of the path that
        itself enters such a cell, or squeezes past a corner, stays as it is.

        Args:
            path: A path; or cells, which are judged by this grid alone.
            keep_cost: Let no leg cost more than the stretch of the path that it replaces, or touch
                more expensive terrain. Both are priced by their length in each cell.

        Returns:
            The first cell, each corner and the last cell.

        Raises:
            InvalidInputError: A move of the path cannot be walked, such as a leap over a wall. Or a
                straight leg has no price under the path's rule, as with tables of factors,
                :class:`Hex`, :class:`Turning` or moves of your own.

        Example:
            >>> from gridroute import Grid, find_path
            >>> grid = Grid.from_text(["....", "....", "###."])
            >>> grid.smooth(find_path(grid, (1, 0), (0, 3)))
            ((1, 0), (0, 3))
        """
        if path is None:
            raise InvalidInputError("there is no path to smooth; test a search's result for None")
        states, leeway = (
            (path.states, leeway_of(path)) if isinstance(path, Path) else (path, Leeway())
        )
        if leeway.refusal:
            raise InvalidInputError(
                f"this path cannot be smoothed, since {leeway.refusal}; to judge its cells by the "
                "grid alone, pass path.states"
            )
        check_not_from_where(states, "path")
        cells = list(map(self._lattice.check, ordered_items_of(states, "path", "cells")))
        keep_cost = check_flag("keep_cost", keep_cost)
        return smoothed(self._lattice, self.fences, cells, leeway, keep_cost)

    def __repr__(self) -> str:
        return f"<Grid of {self.height} rows and {self.width} columns>"


def letter_at(grid: Grid, cell: Cell) -> str:
    """The character that a cell was written with, if the grid came from text."""
    return grid._letters[cell[0]][cell[1] : cell[1] + 1] if grid._letters else ""


def with_lattice(grid: Grid, lattice: Lattice) -> Grid:
    """A grid with the same letters and fences, and other cells."""
    return uncached_copy(grid, _lattice=lattice)
