"""What the rules that move by fixed offsets have in common."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import product
from typing import NamedTuple, Protocol

from .._checks import check_wrap
from .._world import Cell
from .._world.geometry import cells_by_fences
from .._world.lazy import lazy
from .base import Estimate, GridRule
from .links import Links, LinksByCell, by_cell, checked_links, with_links
from .ruler import Ruler, Shortcut


class Prices(Protocol):
    """What entering each index of a lattice costs; 0 for a wall."""

    def __getitem__(self, index: int, /) -> float: ...


class Stencil(NamedTuple):
    """The neighbours that decide a cell's moves. Cells alike in those move alike, unless odd.

    Attributes:
        offsets: The change along each axis of each move: one list, or one for the even lines and
            one for the odd lines.
        axis: Whether the lines that alternate are rows (0) or columns (1).
        factors: Every factor that a move may put on the cost of the ground.
        wraps: Whether moves cross the top and the bottom, and whether the left and the right.
        reversible: Whether every move, links apart, can be undone with the same factor.
    """

    offsets: Sequence[Sequence[tuple[int, ...]]]
    axis: int
    factors: Set[float]
    wraps: tuple[bool, bool]
    reversible: bool


class NeighbourRule(GridRule):
    """A rule whose moves lead to cells at fixed offsets, for a factor times the cost of the ground.

    A subclass states its moves and their factors. This class adds the links, and prices them. A
    move table learns the factors from the very code that ``moves`` runs.
    """

    # A subclass that takes these options makes fields of them.
    wrap: bool | tuple[bool, bool] = False
    links: Links | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.wrap is not False:
            rows, columns = check_wrap(self.wrap)
            object.__setattr__(self, "wrap", rows if rows == columns else (rows, columns))
        if self.links is not None:
            object.__setattr__(self, "links", checked_links(self.links, self.grid))

    @abstractmethod
    def _unlinked_targets(self, cell: Cell, prices: Prices) -> Iterable[tuple[Cell, float]]:
        """Each cell that a move leads to, with its price there times the factor of the move."""

    @abstractmethod
    def _unlinked_origins(self, cell: Cell) -> Iterable[tuple[Cell, float]]:
        """Each cell that a move comes from, with the factor of the move."""

    @property
    @abstractmethod
    def _stencil(self) -> Stencil:
        """The shape of the moves."""

    @property
    @abstractmethod
    def _unlinked_ruler(self) -> Ruler:
        """The source of the estimates, if there were no links."""

    @property
    def _is_mean(self) -> bool:
        """Whether the cost of the ground is the mean of two cells, and they may differ."""
        return False

    @property
    def _portal_pairs(self) -> Sequence[tuple[Cell, Cell]]:
        """Each entrance with its exit."""
        return ()

    def _steps_of_kind(self, kind: int) -> Sequence[tuple[int, float]] | None:
        """The offsets and factors of a kind of cell, if the rule can tell them without a cell."""
        return None

    def _factors_at(self, cell: Cell, reverse: bool) -> Iterable[tuple[Cell, float]]:
        """The far end and the factor, or the toll, of each move from a cell, or into it."""
        prices = UnitPrices(self.grid._lattice.costs)
        moves = self._unlinked_origins(cell) if reverse else self._unlinked_targets(cell, prices)
        links = self.links and self._links_by_cell[reverse].get(cell)
        return with_links(moves, links, self.grid) if links and self.grid._is_open(cell) else moves

    def _priced(self, cell: Cell, reverse: bool) -> Iterator[tuple[Cell, float]]:
        """The far end and the cost of each move from a cell, or into it."""
        lattice, is_mean = self.grid._lattice, self._is_mean
        if not (reverse or is_mean or self.links):
            return iter(self._unlinked_targets(cell, lattice.costs))
        here, moves = lattice.costs[lattice.index(cell)], []
        for other, factor in self._factors_at(cell, reverse):
            there = lattice.costs[lattice.index(other)]
            ground = (here + there) / 2 if is_mean else here if reverse else there
            moves.append((other, ground * factor))
        return iter(moves)

    def _moves_into(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        return self._priced(self.grid._check(state), reverse=True)

    def _estimate_to(self, goals: Sequence[Cell]) -> Estimate[Cell]:
        return self._ruler.to(goals)

    def _label_of_jump(self, cell: Cell, successor: Cell) -> str | None:
        """The label of a link, if one joins two cells."""
        is_link = self.links and (cell, successor) in self.links
        return label_to(successor) if is_link else None

    @property
    def _wraps(self) -> tuple[bool, bool]:
        return self.wrap if isinstance(self.wrap, tuple) else (self.wrap, self.wrap)

    @lazy
    def _ruler(self) -> Ruler:
        return self._unlinked_ruler.with_links(self._paid_links)

    @lazy
    def _links_by_cell(self) -> tuple[LinksByCell, LinksByCell]:
        return by_cell(self.links or {}, reverse=False), by_cell(self.links or {}, reverse=True)

    @lazy
    def _paid_links(self) -> Sequence[Shortcut]:
        """The links that can be taken."""
        links, is_open = self.links or {}, self.grid._is_open
        costs = ((a, b, links[a, b]) for a, b in sorted(links) if is_open(a) and is_open(b))
        return [(a, b, cost) for a, b, cost in costs if cost is not None]

    @property
    def _links_key(self) -> object:
        """The links, and the types of their costs, which are those of the answers."""
        return self.links and (self.links, tuple(map(type, self.links.values())))

    @lazy
    def _odd_cells(self) -> frozenset[Cell]:
        """The cells whose moves, in or out, the stencil does not decide; the edges apart."""
        if not (self._portal_pairs or self.links):
            return self._by_fences
        return self._by_fences.union(*self._portal_pairs, *map(self._by_link, self.links or ()))

    def _by_link(self, ends: tuple[Cell, Cell]) -> Iterable[Cell]:
        """Searches skip moves by counting on the steps nearby, and a link may replace one."""
        (a, b), height, width = ends, self.grid.height, self.grid.width
        if 1 < abs(a[0] - b[0]) < height - 1 or 1 < abs(a[1] - b[1]) < width - 1:
            return ends
        block = product(ends, (-1, 0, 1), (-1, 0, 1))
        return [((row + down) % height, (at + right) % width) for (row, at), down, right in block]

    @lazy
    def _by_fences(self) -> frozenset[Cell]:
        grid = self.grid
        if not grid.fences:
            return frozenset()
        return cells_by_fences(frozenset(grid.fences), grid.height, grid.width)


def label_to(cell: Cell) -> str:
    """The label of a move that has no direction."""
    return "to " + ",".join(map(str, cell))


class UnitPrices:
    """1 for every open cell, without a copy of the lattice."""

    __slots__ = ("_costs",)

    def __init__(self, costs: Prices) -> None:
        self._costs = costs

    def __getitem__(self, index: int) -> float:
        return 1 if self._costs[index] else 0
