"""Steps between hexagons that are stored in the rows and columns of a grid."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from .._checks import check_choice
from .._world import Cell
from .._world.geometry import fenced
from .._world.lazy import lazy
from .base import Estimate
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
        return self._priced_targets(self.grid._check(state), self.grid._lattice.costs)

    _stated_moves = moves

    def label(self, state: Cell, successor: Cell) -> str:
        """Return the direction of a move."""
        labels = _COLUMN_LABELS if self._ruler.axis else _ROW_LABELS
        rows, columns = self._span(state, successor)
        cell = int(state[0]), int(state[1])
        return labels.get(self._offset(cell, (cell[0] + rows, cell[1] + columns))) or str(successor)

    def _priced_targets(self, cell: Cell, prices: Prices) -> Iterator[tuple[Cell, float]]:
        lattice, stencil = self.grid._lattice, self._stencil
        index, stride = lattice.index(cell), lattice.stride
        if not prices[index]:
            return
        by_fence = cell in self._by_fences
        for down, right in stencil.offsets[cell[stencil.axis] % 2]:
            price = prices[index + down * stride + right]
            target = cell[0] + down, cell[1] + right
            if price and not (by_fence and fenced(self.grid.fences, cell, target)):
                yield target, price

    def _origins_with_factors(self, cell: Cell) -> Iterator[tuple[Cell, float]]:
        return self._priced_targets(cell, UnitPrices(self.grid._lattice.costs))

    @property
    def _space_key(self) -> tuple[object, ...]:
        return Hex, self.layout

    @lazy
    def _ruler(self) -> _HexRuler:
        axis, even = int(self.layout.endswith("q")), self.layout.startswith("even")
        return _HexRuler(self.grid._lattice.cheapest, 0, axis=axis, even=even)

    @lazy
    def _stencil(self) -> Stencil:
        offsets = [self._offsets_from((0, 0)), self._offsets_from((1, 1))]
        return Stencil(
            offsets, self._ruler.axis, frozenset([1]), wraps=(False, False), reversible=True
        )

    def _offsets_from(self, cell: Cell) -> list[tuple[int, int]]:
        line, place = self._ruler.axial(cell)
        around = (self._ruler.cell(line + lines, place + places) for lines, places in _AXIAL_STEPS)
        return [(row - cell[0], column - cell[1]) for row, column in around]

    def _offset(self, a: Cell, b: Cell) -> tuple[int, int]:
        (line_a, place_a), (line_b, place_b) = self._ruler.axial(a), self._ruler.axial(b)
        return line_b - line_a, place_b - place_a

    def _gap(self, a: Cell, b: Cell) -> float:
        lines, places = self._offset(a, b)
        return max(abs(lines), abs(places), abs(lines + places))
