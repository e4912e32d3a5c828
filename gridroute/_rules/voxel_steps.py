"""The moves and the estimates behind ``Step3D``."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import inf, sqrt
from typing import Any, cast

from .._costs import rounded_down
from .._world import Cell, Voxel
from .._world.lazy import lazy
from .base import DIAGONAL, STRAIGHT, Estimate, direction_name
from .links import Links
from .neighbours import NeighbourRule, Prices, Stencil, UnitPrices
from .ruler import Ruler

_FLAT = [(0, *offset) for offset in STRAIGHT + DIAGONAL]
_UPRIGHT = [(layers, *offset) for offset in ((0, 0), *STRAIGHT, *DIAGONAL) for layers in (-1, 1)]
OFFSETS = {
    4: _FLAT[:4],
    8: _FLAT,
    6: _FLAT[:4] + _UPRIGHT[:2],
    18: _FLAT[:4] + _UPRIGHT[:2] + _FLAT[4:] + _UPRIGHT[2:10],
    26: _FLAT[:4] + _UPRIGHT[:2] + _FLAT[4:] + _UPRIGHT[2:],
}


@dataclass(frozen=True)
class _VoxelRuler(Ruler):
    """``least_share`` of ``per_long`` is the cost for each unit of the shortest of three spans."""

    goes_by_spans = False

    least_share: float = 0

    def on_foot(self, goal: Any) -> Estimate[Any]:
        goal_layer, goal_row, goal_column = cast("Voxel", goal)
        per_long, per_short = self.per_long, self.per_short
        per_least = per_long * self.least_share

        def estimate(cell: Voxel) -> float:
            a, b, c = abs(cell[0] - goal_layer), abs(cell[1] - goal_row), abs(cell[2] - goal_column)
            if a < b:
                a, b = b, a
            if b < c:
                b, c = c, b
                if a < b:
                    a, b = b, a
            return a * per_long + b * per_short + c * per_least

        return estimate


@dataclass(frozen=True)
class VoxelSteps(NeighbourRule):
    """The checked options of a :class:`Step3D`, as a rule that move tables can serve.

    Its ``grid`` is the volume. See ``_world/stack.py`` on the type of its cells.
    """

    neighbours: int
    cut_corners: bool
    diagonal_costs: tuple[float, float]
    links: Links | None
    wrap: bool = False

    def __post_init__(self) -> None:
        """Nothing is left to check."""

    def moves(self, state: Any) -> Iterator[tuple[Any, float]]:
        """Yield the moves from a cell."""
        return self._priced(self.grid._check(state), reverse=False)

    _stated_moves = moves

    def label(self, state: Any, successor: Any) -> str:
        """Return the direction of a move."""
        cell, end = self.grid._check(state), self.grid._check(successor)
        offset = layers, rows, columns = tuple(b - a for a, b in zip(cell, end, strict=True))
        name = "A" * -layers + "B" * layers + direction_name(rows, columns)
        if self.links and end not in dict(self._unlinked_origins(cell)):
            return self._label_of_jump(cell, end) or name
        return name if offset in OFFSETS[26] else str(end)

    def _steps_of_kind(self, kind: int) -> list[tuple[int, float]]:
        return [step for needed, step in self._ways if kind & needed == needed]

    def _unlinked_targets(self, cell: Cell, prices: Prices) -> list[tuple[Cell, float]]:
        lattice = self.grid._lattice
        index = lattice.index(cell)
        if not prices[index]:
            return []
        kind = sum(1 << bit for bit, (_, (to, _)) in enumerate(self._ways) if prices[index + to])
        steps = self._steps_of_kind(kind)
        return [(lattice.cell(index + to), prices[index + to] * factor) for to, factor in steps]

    def _unlinked_origins(self, cell: Cell) -> list[tuple[Cell, float]]:
        return self._unlinked_targets(cell, UnitPrices(self.grid._lattice.costs))

    @lazy
    def _ways(self) -> Sequence[tuple[int, tuple[int, float]]]:
        """For each move: the bits of the neighbours that must be open, its offset, its factor."""
        offsets, ways = OFFSETS[self.neighbours], []
        for offset in offsets:
            box = {offset} if self.cut_corners else set(product(*((0, it) for it in offset)))
            needed = sum(1 << bit for bit, other in enumerate(offsets) if other in box)
            factor = (1, *self.diagonal_costs)[2 - offset.count(0)]
            ways.append((needed, (self.grid._lattice.offset(offset), factor)))
        return ways

    @lazy
    def _stencil(self) -> Stencil:
        factors = {factor for _, (_, factor) in self._ways}
        return Stencil([OFFSETS[self.neighbours]], 0, factors, (False, False), reversible=True)

    @property
    def _unlinked_ruler(self) -> Ruler:
        return self._ruler_for(*self.diagonal_costs).scaled(self.grid._lattice.cheapest)

    def _ruler_for(self, across_edge: float, across_corner: float) -> Ruler:
        """The largest falling weights for the three spans under which no move is too cheap."""
        across_corner = across_corner if self.neighbours == 26 else inf
        diagonal = min(across_edge if self.neighbours in (8, 18, 26) else inf, across_corner)
        first = min(1, diagonal)
        second = min(first, diagonal - first)
        third = min(second, across_corner - first - second)
        return _VoxelRuler(
            first, second, least_share=third if first == 1 else rounded_down(third / first)
        )

    @lazy
    def _open_ground(self) -> Ruler:
        return self._ruler_for(sqrt(2), sqrt(3))

    def _gap(self, a: Cell, b: Cell) -> float:
        return self._open_ground.on_foot(b)(a)

    @lazy
    def _odd_cells(self) -> frozenset[Cell]:
        return frozenset[Cell]().union(*self.links or ())
