"""Single steps on a square grid, with diagonals, wrapping, portals, leaps and links."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from math import inf, sqrt
from struct import Struct
from typing import Any, Literal, TypeAlias

from .._checks import as_number, check_choice, judge_truth_value
from .._costs import rounded_down
from .._door import check_not_from_where, is_number, items_of
from .._errors import InvalidInputError, show, warn
from .._world import Cell
from .._world.geometry import fenced
from .._world.lattice import Costs
from .._world.lazy import lazy
from .base import DIAGONAL, STRAIGHT, direction_name
from .frozen import FrozenMap
from .links import Links
from .neighbours import NeighbourRule, Prices, Stencil, UnitPrices, label_to
from .ruler import Ruler

# A way to step: rows down, columns right, the factor on the cost, and how many sides must be open;
# then the offsets in the lattice of the cell that it leads to, and of the two sides of its corner.
_Way: TypeAlias = tuple[int, int, float, int, int, int, int]
# For the costs of a cell and its neighbours: the rows down, columns right and price of each move.
_Learnt: TypeAlias = dict[object, list[tuple[int, int, float]]]

_BLOCKS_KEPT = 2048

# How many of the two cells beside a diagonal step must be open.
OPEN_SIDES = {"never": 3, "both-open": 2, "one-open": 1, "always": 0}


@dataclass(frozen=True)
class Step(NeighbourRule):
    """Move to a neighbouring cell, at the cost of that cell. A :class:`Grid` stands for this rule.

    Labels are ``R``, ``L``, ``U``, ``D`` and, for diagonals, ``UR``, ``UL``, ``DR``, ``DL``.

    Attributes:
        grid: The world.
        diagonals: When a diagonal step is allowed, by the two cells beside it: ``"never"``, with
            ``"both-open"``, with at least ``"one-open"``, or ``"always"``. A side that a fence
            cuts off is not open, and even ``"always"`` needs one side without a fence.
        diagonal_cost: The factor on the entered cell's cost for a diagonal step.
        wrap: Whether leaving by one edge enters at the opposite one. A pair is for
            ``(rows, columns)``: ``(False, True)`` joins only the left and right edges.
        portals: For each entrance, an exit. A portal is one more move, one way, that costs what
            its exit does and has a label like ``to 3,4``. Give both directions for stairs.
        offsets: The ``(rows, columns)`` of a leaper's moves, in place of the ordinary steps. A
            leap passes over walls, costs what the cell it lands on costs, and has a label like
            ``UUR``. A mapping from offsets to numbers gives each a factor on that cost.
        links: A cost of 0 or more for the move from one cell to another, as ``{(a, b): cost}``, or
            ``None`` for no such move. It holds one way, while both cells are open, and whatever
            the fences. It keeps the label of the move that it replaces; else it is like ``to 3,4``.
        charge: What the factor of a move multiplies: the cost of the cell that it enters, or with
            ``"mean"``, the mean of the two cells, as in GIS.

    Raises:
        InvalidInputError: An option is malformed or names a cell off the board, or ``offsets`` come
            with ``diagonals``.

    Example:
        >>> from gridroute import Grid, Step, find_path
        >>> grid = Grid.from_text(["...", "...", "..."])
        >>> find_path(Step(grid, diagonals="both-open"), (0, 0), (2, 2)).labels
        ('DR', 'DR')
        >>> find_path(Step(grid, wrap=True), (0, 0), (2, 0)).labels
        ('U',)
    """

    _: KW_ONLY
    diagonals: Literal["never", "both-open", "one-open", "always"] = "never"
    diagonal_cost: float = sqrt(2)
    wrap: bool | tuple[bool, bool] = False
    portals: Mapping[Cell, Cell] | None = field(default=None, hash=False)
    offsets: Iterable[tuple[int, int]] | Mapping[tuple[int, int], float] | None = None
    links: Links | None = field(default=None, hash=False)
    charge: Literal["enter", "mean"] = "enter"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("diagonals", self.diagonals, OPEN_SIDES)
        factor = checked_factor("diagonal_cost", self.diagonal_cost)
        object.__setattr__(self, "diagonal_cost", factor)
        check_choice("charge", self.charge, ("enter", "mean"))
        if self.portals is not None:
            if not isinstance(self.portals, Mapping):
                raise InvalidInputError(f"portals are {{entrance: exit}}, not {show(self.portals)}")
            check = self.grid._check
            portals = {check(entrance): check(end) for entrance, end in self.portals.items()}
            object.__setattr__(self, "portals", FrozenMap(portals))
        if self.offsets is not None:
            if self.diagonals != "never" or factor != sqrt(2):
                raise InvalidInputError(
                    "offsets replace the ordinary steps, so diagonals and diagonal_cost have no "
                    "meaning with them; list the diagonal moves among the offsets"
                )
            object.__setattr__(self, "offsets", _checked_offsets(self.offsets))

    def moves(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        """Yield the moves from a cell: right, left, up, down, diagonals, its portal, its links."""
        row, column = cell = self.grid._check(state)
        lattice, odd_cells = self.grid._lattice, self._odd_cells
        if self.wrap or self.offsets or (odd_cells and cell in odd_cells):
            return self._priced(cell, reverse=False)
        # A subclass calls this for every state. Cells with the same surroundings move alike.
        read_block, size, learnt = self._block_memory
        block = read_block(lattice.costs, (row * lattice.stride + column) * size)
        steps = learnt.get(block)
        if steps is None:
            targets = self._priced(cell, reverse=False)
            if len(learnt) >= _BLOCKS_KEPT:
                return targets
            steps = learnt[block] = _relative_to(cell, targets)
        moves = []
        for down, right, price in steps:
            moves.append(((row + down, column + right), price))
        return iter(moves)

    _stated_moves = moves

    def label(self, state: Cell, successor: Cell) -> str:
        """Return the direction of a move."""
        name = direction_name(*self._span(state, successor))
        if not (self.wrap or self.portals or self.links):
            return name
        # The same two cells may be joined in several ways. A route takes the cheapest.
        cell, prices = self.grid._check(state), UnitPrices(self.grid._lattice.costs)
        successor = successor[0], successor[1]
        options = [
            (factor, direction_name(way[0], way[1]))
            for way in self._ways
            for target, factor in self._steps_along(cell, prices, [way])
            if target == successor
        ]
        if self.portals and self.portals.get(cell) == successor:
            options.append((1, label_to(successor)))
        if options:
            return min(options, key=operator.itemgetter(0))[1]
        return self._label_of_jump(cell, successor) or name

    def _unlinked_targets(self, cell: Cell, prices: Prices) -> Iterable[tuple[Cell, float]]:
        moves = self._steps_along(cell, prices, self._ways)
        if self.portals and cell in self.portals:
            moves += self._through_portals(cell, prices, [self.portals[cell]])
        return moves

    def _unlinked_origins(self, cell: Cell) -> Iterator[tuple[Cell, float]]:
        # Walls, corners and fences stop a step exactly when they stop the opposite one.
        opposites = [self._way(-way[0], -way[1], way[2], way[3]) for way in self._ways]
        prices = UnitPrices(self.grid._lattice.costs)
        yield from self._steps_along(cell, prices, opposites)
        yield from self._through_portals(cell, prices, self._entrances.get(cell, ()))

    def _steps_along(
        self, cell: Cell, prices: Prices, ways: Iterable[_Way]
    ) -> list[tuple[Cell, float]]:
        """Where each way leads and its price, unless a wall is there or at its corner."""
        stride, margin, bottom, right_edge, by_fences = self._inner_bounds
        row, column = cell
        index = (row + 1) * stride + column + 1
        moves: list[tuple[Cell, float]] = []
        if not prices[index]:
            return moves
        is_inner = margin <= row < bottom and margin <= column < right_edge
        if not is_inner or (by_fences and cell in by_fences):
            ways = filter(None, (self._way_from(cell, way) for way in ways))
        for down, right, factor, needed, ahead, beside, below in ways:
            if price := prices[index + ahead]:
                if needed == 2:
                    if not (prices[index + beside] and prices[index + below]):
                        continue
                elif needed and not (prices[index + beside] or prices[index + below]):
                    continue
                moves.append(((row + down, column + right), price * factor))
        return moves

    def _way(self, down: int, right: int, factor: float, needed: int) -> _Way:
        below = down * self.grid._lattice.stride
        return down, right, factor, needed, below + right, right, below

    def _way_from(self, cell: Cell, way: _Way) -> _Way | None:
        """What edges and fences leave of a way. A diagonal needs a way round its corner."""
        lattice, (down, right, factor, needed, *_) = self.grid._lattice, way
        row, column, (rows_wrap, columns_wrap) = cell[0] + down, cell[1] + right, self._wraps
        row = row % lattice.height if rows_wrap else row
        column = column % lattice.width if columns_wrap else column
        target = row, column
        if target == cell or not lattice.contains(target):
            return None
        rows, columns = row - cell[0], column - cell[1]
        beside, below = columns, rows * lattice.stride
        if (down, right) in STRAIGHT and self._has_fence(cell, (down, right)):
            return None
        if (down, right) in DIAGONAL:
            across, along, a_wall = (0, right), (down, 0), -lattice.index(cell)
            if self._has_fence(cell, across) or self._has_fence((cell[0], column), along):
                beside = a_wall
            if self._has_fence(cell, along) or self._has_fence((row, cell[1]), across):
                below = a_wall
            if beside == below == a_wall:
                return None
        return rows, columns, factor, needed, rows * lattice.stride + columns, beside, below

    def _has_fence(self, cell: Cell, offset: tuple[int, int]) -> bool:
        return fenced(self.grid.fences, cell, (cell[0] + offset[0], cell[1] + offset[1]))

    def _through_portals(
        self, cell: Cell, prices: Prices, far_ends: Iterable[Cell]
    ) -> Iterator[tuple[Cell, float]]:
        index = self.grid._lattice.index
        for far_end in far_ends if prices[index(cell)] else ():
            if price := prices[index(far_end)]:
                yield far_end, price

    @property
    def _is_mean(self) -> bool:
        return self.charge == "mean" and not self.grid._lattice.uniform

    @property
    def _leaps(self) -> Mapping[tuple[int, int], float]:
        """The factor of each offset but the diagonals; for ordinary steps, the straight ones."""
        offsets = self.offsets or STRAIGHT
        return offsets if isinstance(offsets, Mapping) else dict.fromkeys(offsets, 1)

    @lazy
    def _ways(self) -> Sequence[_Way]:
        straight = [self._way(*offset, factor, 0) for offset, factor in self._leaps.items()]
        corners = () if self.diagonals == "never" else DIAGONAL
        sides = OPEN_SIDES[self.diagonals]
        return straight + [self._way(*offset, self.diagonal_cost, sides) for offset in corners]

    @lazy
    def _block_memory(self) -> tuple[Callable[[Costs, int], object], int, _Learnt]:
        """How to read a block of 3 x 3 costs at a byte, the bytes of a cost, and what is learnt."""
        lattice = self.grid._lattice
        size = memoryview(lattice.costs).itemsize
        rows = f"{(lattice.stride - 3) * size}x".join([f"{3 * size}s"] * 3)
        return Struct(rows).unpack_from, size, {}

    @lazy
    def _inner_bounds(self) -> tuple[int, int, int, int, frozenset[Cell]]:
        """The stride, the bounds within which no way leaves the board, and the fenced cells."""
        grid, reach = self.grid, max(max(abs(way[0]), abs(way[1])) for way in self._ways)
        margin = reach if self.wrap else reach - 1  # One step may land in the border of walls.
        bottom, right_edge = grid.height - margin, grid.width - margin
        return grid._lattice.stride, margin, bottom, right_edge, self._by_fences

    @lazy
    def _entrances(self) -> dict[Cell, list[Cell]]:
        entrances: dict[Cell, list[Cell]] = {}
        for entrance, end in self._portal_pairs:
            entrances.setdefault(end, []).append(entrance)
        return entrances

    @lazy
    def _portal_pairs(self) -> list[tuple[Cell, Cell]]:
        return sorted(self.portals.items()) if self.portals else []

    @property
    def _space_key(self) -> tuple[object, ...]:
        # The type of a factor is that of the costs in the answers, and their order breaks ties.
        leaps = self.offsets and repr(self.offsets)
        factor = self.diagonal_cost
        extras = self.wrap, self.portals, leaps, self._links_key, self.charge
        return Step, self.diagonals, factor, type(factor), extras

    @property
    def _stencil(self) -> Stencil:
        leaps = self._leaps
        offsets, factors = tuple(leaps), set(leaps.values())
        reversible = not self.offsets or all(leaps.get((-a, -b)) == leaps[a, b] for a, b in leaps)
        if self.diagonals != "never":
            offsets += DIAGONAL
            factors.add(self.diagonal_cost)
        if self.portals:
            factors.add(1)
            reversible &= all(self.portals.get(b) == a for a, b in self.portals.items())
        return Stencil([offsets], 0, factors, self._wraps, reversible)

    @lazy
    def _unlinked_ruler(self) -> Ruler:
        cheapest = self.grid._lattice.cheapest
        diagonal = 2 if self.diagonals == "never" else min(self.diagonal_cost, 2)
        if self.offsets:
            per_cell = (factor / max(map(abs, offset)) for offset, factor in self._leaps.items())
            weights = rounded_down(cheapest * min(1, *per_cell)), 0.0
        elif diagonal < 1:
            weights = cheapest * diagonal, 0
        else:
            weights = cheapest, cheapest * (diagonal - 1)
        portals = [(*pair, weights[0]) for pair in self._portal_pairs]
        return Ruler(*weights, self._laps() if self.wrap else (0, 0), portals)

    def _laps(self) -> tuple[int, int]:
        """The height and the width, or 0 where no move can cross those edges."""
        lattice = self.grid._lattice
        height, width, costs = lattice.height, lattice.width, lattice.costs
        down, across = height * self._wraps[0], width * self._wraps[1]
        if self.offsets:
            return down, across
        first, last = lattice.index((0, 0)), lattice.index((height - 1, width - 1))
        top_and_bottom = costs[first : first + width], costs[last : last - width : -1]
        left_and_right = costs[first :: lattice.stride], costs[last :: -lattice.stride]
        return down * all(map(any, top_and_bottom)), across * all(map(any, left_and_right))

    def _gap(self, a: Cell, b: Cell) -> float:
        rows, columns = abs(a[0] - b[0]), abs(a[1] - b[1])
        if self._wraps[0]:
            rows = min(rows, self.grid.height - rows)
        if self._wraps[1]:
            columns = min(columns, self.grid.width - columns)
        per_short = 1 if self.diagonals == "never" else sqrt(2) - 1
        return max(rows, columns) + min(rows, columns) * per_short


def _relative_to(cell: Cell, moves: Iterable[tuple[Cell, float]]) -> list[tuple[int, int, float]]:
    return [(row - cell[0], column - cell[1], price) for (row, column), price in moves]


def checked_factor(name: str, value: object) -> float:
    factor = as_number(value)
    if not 0 < factor < inf:
        raise InvalidInputError(f"{name} must be a finite number above 0, not {show(value)}")
    judge_truth_value(name, value)
    return factor


def _checked_offsets(given: Any) -> Iterable[tuple[int, int]]:
    """The offsets in a tuple; or with their factors, if they come in a mapping to numbers."""
    check_not_from_where(given, "offsets")
    items = items_of(given, "offsets", "(rows, columns)")
    try:
        pairs = [(operator.index(rows), operator.index(columns)) for rows, columns in items]
    except (TypeError, ValueError):
        pairs = []
    if not pairs or (0, 0) in pairs:
        raise InvalidInputError(
            f"offsets must be pairs of whole numbers other than (0, 0), not {show(given)}"
        )
    values = list(given.values()) if isinstance(given, Mapping) else []
    if values and all(map(is_number, values)):
        factors = (checked_factor("the factor of an offset", value) for value in values)
        return FrozenMap(dict(zip(pairs, factors, strict=True)))
    if any(is_number(value) or value is False for value in values):
        warn(
            "the values of offsets are unused, as not all are numbers; make them so, or pass a list"
        )
    return tuple(dict.fromkeys(pairs))
