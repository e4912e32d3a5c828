"""What the rules that move by fixed offsets have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple, Protocol

from .._world import Cell
from .._world.geometry import cells_by_fences
from .._world.lazy import lazy
from .base import Estimate, GridRule
from .ruler import Ruler


class Prices(Protocol):
    """What entering each index of a lattice costs; 0 for a wall."""

    def __getitem__(self, index: int, /) -> float: ...


class Stencil(NamedTuple):
    """The neighbours that decide a cell's moves. Cells alike in those move alike, unless odd.

    Attributes:
        offsets: The ``(rows, columns)`` of each move: one list, or one for the even lines and
            one for the odd lines.
        axis: Whether the lines that alternate are rows (0) or columns (1).
        factors: Every factor that a move may put on the cost of the cell that it enters.
        wraps: Whether moves cross the top and the bottom, and whether the left and the right.
        reversible: Whether every move can be undone, with the same factor.
    """

    offsets: Sequence[Sequence[tuple[int, int]]]
    axis: int
    factors: Set[float]
    wraps: tuple[bool, bool]
    reversible: bool


class NeighbourRule(GridRule):
    """A rule whose moves lead to cells at fixed offsets, for a factor times the cost there.

    The moves take the prices as an argument. A move table passes 1 for every open cell, and so
    learns the factors from the very code that ``moves`` runs.
    """

    @abstractmethod
    def _priced_targets(self, cell: Cell, prices: Prices) -> Iterator[tuple[Cell, float]]:
        """Yield each cell that a move leads to, with the price of the move."""

    @abstractmethod
    def _origins_with_factors(self, cell: Cell) -> Iterator[tuple[Cell, float]]:
        """Yield each cell that a move comes from, with the factor of the move."""

    @property
    @abstractmethod
    def _stencil(self) -> Stencil:
        """The shape of the moves."""

    @property
    @abstractmethod
    def _ruler(self) -> Ruler:
        """The source of the estimates."""

    @property
    def _odd_cells(self) -> frozenset[Cell]:
        """The cells whose moves, in or out, the stencil does not decide; the edges apart."""
        return self._by_fences

    @property
    def _portal_pairs(self) -> Sequence[tuple[Cell, Cell]]:
        """Each entrance with its exit."""
        return ()

    @lazy
    def _by_fences(self) -> frozenset[Cell]:
        grid = self.grid
        if not grid.fences:
            return frozenset()
        return cells_by_fences(frozenset(grid.fences), grid.height, grid.width)

    def _moves_into(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        cell = self.grid._check(state)
        cost = self.grid.cost(cell) or 0
        return ((origin, cost * factor) for origin, factor in self._origins_with_factors(cell))

    def _estimate_to(self, goals: Sequence[Cell]) -> Estimate[Cell]:
        return self._ruler.to(goals)


class UnitPrices:
    """1 for every open cell, without a copy of the lattice."""

    __slots__ = ("_costs",)

    def __init__(self, costs: Prices) -> None:
        self._costs = costs

    def __getitem__(self, index: int) -> float:
        return 1 if self._costs[index] else 0
