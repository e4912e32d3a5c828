"""Steps between hexagons that are stored in the rows and columns of a grid."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from itertools import product
from typing import Literal

from .._checks import check_choice
from .._errors import InvalidInputError
from .._world import Cell
from .._world.geometry import fenced
from .._world.lazy import lazy
from .._world.notebook import notebook_svg
from .base import Estimate
from .links import Links
from .neighbours import NeighbourRule, Prices, Stencil, UnitPrices
from .ruler import Ruler

LAYOUTS = ("odd-r", "even-r", "odd-q", "even-q")

# In axial coordinates (line, place) the six neighbours lie at the same offsets everywhere.
_AXIAL_STEPS = ((0, 1), (0, -1), (-1, 1), (-1, 0), (1, 0), (1, -1))
_ROW_LABELS = dict(zip(_AXIAL_STEPS, ("R", "L", "UR", "UL", "DR", "DL"), strict=True))
_COLUMN_LABELS = dict(zip(_AXIAL_STEPS, ("D", "U", "DL", "UL", "DR", "UR"), strict=True))


@dataclass(frozen=True)
class _HexRuler(Ruler):
    """Counts hexagons. Lines run along ``axis``, and every other one is shifted by half a cell."""

    goes_by_spans = False

    axis: int = 0
    even: bool = False

    def axial(self, cell: Cell) -> tuple[int, int]:
        line = cell[self.axis]
        return line, cell[1 - self.axis] - (line + self.even) // 2

    def cell(self, line: int, place: int) -> Cell:
        place += (line + self.even) // 2
        return (place, line) if self.axis else (line, place)

    def on_foot(self, goal: Cell) -> Estimate[Cell]:
        if not any(self.laps):
            return self._straight_to(goal)
        images = product(
            *({at - lap, at, at + lap} for at, lap in zip(goal, self.laps, strict=True))
        )
        walks = [self._straight_to((row, column)) for row, column in images]
        return lambda cell: min([walk(cell) for walk in walks])

    def _straight_to(self, goal: Cell) -> Estimate[Cell]:
        goal_line, goal_place = self.axial(goal)
        per_step, axis, even = self.per_long, self.axis, self.even

        def estimate(cell: Cell) -> float:
            line = cell[axis]
            lines = line - goal_line
            places = cell[1 - axis] - (line + even) // 2 - goal_place
            return (abs(lines) + abs(places) + abs(lines + places)) // 2 * per_step

        return estimate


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
    links: Links | None = field(default=None, hash=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("layout", self.layout, LAYOUTS)
        axis = self._hexagons.axis
        lines = (self.grid.height, self.grid.width)[axis]
        if self._wraps[axis] and lines % 2:
            name, other = ("columns", (True, False)) if axis else ("rows", (False, True))
            raise InvalidInputError(
                f"hexagons do not fit across a seam with {lines} {name} in the layout "
                f"{self.layout!r}; make their number even, or use wrap={other}"
            )

    def moves(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        """Yield the open hexagons around a cell."""
        return self._priced(self.grid._check(state), reverse=False)

    _stated_moves = moves

    def label(self, state: Cell, successor: Cell) -> str:
        """Return the direction of a move."""
        labels = _COLUMN_LABELS if self._hexagons.axis else _ROW_LABELS
        rows, columns = self._span(state, successor)
        cell = int(state[0]), int(state[1])
        end = target = cell[0] + rows, cell[1] + columns
        if self.wrap or self.links:
            sides = (side for side in self._sides(cell) if self._wrapped(side) == end)
            target = next(sides, None) or target
            if self.links and target not in self._sides(cell):
                return self._label_of_jump(cell, end) or str(successor)
        return labels.get(self._offset(cell, target)) or str(successor)

    def _repr_svg_(self) -> str:
        return notebook_svg(self)

    def _unlinked_targets(self, cell: Cell, prices: Prices) -> Iterator[tuple[Cell, float]]:
        index = self.grid._lattice.index
        if prices[index(cell)]:
            for target in map(self._wrapped, self._sides(cell)) if self.wrap else self._sides(cell):
                if (price := prices[index(target)]) and target != cell:
                    yield target, price

    def _unlinked_origins(self, cell: Cell) -> Iterator[tuple[Cell, float]]:
        return self._unlinked_targets(cell, UnitPrices(self.grid._lattice.costs))

    def _sides(self, cell: Cell) -> list[Cell]:
        """The places around a cell that no fence cuts off. Some may be just off the board."""
        stencil, (row, column) = self._stencil, cell
        sides = [(row + a, column + b) for a, b in stencil.offsets[cell[stencil.axis] % 2]]
        if cell in self._by_fences:
            return [side for side in sides if not fenced(self.grid.fences, cell, side)]
        return sides

    def _wrapped(self, place: Cell) -> Cell:
        (row, column), (height, width) = place, self._hexagons.laps
        return row % height if height else row, column % width if width else column

    @property
    def _space_key(self) -> tuple[object, ...]:
        return Hex, self.layout, self.wrap, self._links_key

    @lazy
    def _hexagons(self) -> _HexRuler:
        """The ruler that counts steps."""
        axis, even = int(self.layout.endswith("q")), self.layout.startswith("even")
        laps = self.grid.height * self._wraps[0], self.grid.width * self._wraps[1]
        return _HexRuler(1, 0, laps, axis=axis, even=even)

    @property
    def _unlinked_ruler(self) -> Ruler:
        return self._hexagons.scaled(self.grid._lattice.cheapest)

    @lazy
    def _stencil(self) -> Stencil:
        offsets = [self._offsets_from((0, 0)), self._offsets_from((1, 1))]
        return Stencil(offsets, self._hexagons.axis, frozenset([1]), self._wraps, reversible=True)

    def _offsets_from(self, cell: Cell) -> list[tuple[int, int]]:
        line, place = self._hexagons.axial(cell)
        around = (
            self._hexagons.cell(line + lines, place + places) for lines, places in _AXIAL_STEPS
        )
        return [(row - cell[0], column - cell[1]) for row, column in around]

    def _offset(self, a: Cell, b: Cell) -> tuple[int, int]:
        (line_a, place_a), (line_b, place_b) = self._hexagons.axial(a), self._hexagons.axial(b)
        return line_b - line_a, place_b - place_a

    def _gap(self, a: Cell, b: Cell) -> float:
        return self._hexagons.on_foot(b)(a)
