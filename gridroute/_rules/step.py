"""Single steps on a square grid, with diagonals, wrapping, portals, leaps and links."""

import operator
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from itertools import pairwise
from math import sqrt
from typing import Any, Literal, TypeAlias

from .._arguments import (
    FrozenMap,
    check_choice,
    check_factor,
    check_not_from_where,
    check_wrap,
    is_number,
    items_of,
)
from .._costs import rounded_down
from .._errors import InvalidInputError, show
from .._moves.factor_table import FactorTable, checked_table
from .._moves.heuristics import MANHATTAN, Heuristic
from .._moves.move_sets import (
    DIAGONAL,
    OPEN_SIDES,
    STRAIGHT,
    Move,
    Neighbourhood,
    Steps,
    checked_links,
    direction_name,
)
from .._space.board.stepper import Stepper
from .._world import Cell
from .._world.caches import lazy
from .._world.geometry import cells_along
from .base import GridRule

_Factor: TypeAlias = float | Iterable[Iterable[float | None]]

_MAX_LEAP = 1000  # Unless the grid is larger. A label has a letter for each row and column.
_OCTILE = Heuristic((1, sqrt(2) - 1))


class NeighbourRule(GridRule):
    """What ``Step`` and ``Hex`` share: moves by fixed offsets, with ``wrap`` and ``links``."""

    wrap: bool | tuple[bool, bool]
    links: Mapping[tuple[Cell, Cell], float | None] | None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.wrap is not False:
            rows, columns = check_wrap(self.wrap)
            object.__setattr__(self, "wrap", rows if rows == columns else (rows, columns))
        if self.links is not None:
            object.__setattr__(self, "links", checked_links(self.links, self._board_lattice))

    def _state_move_set(self) -> Steps:
        raise NotImplementedError

    @lazy
    def _stated_mover(self) -> Stepper:
        return Stepper(self._state_move_set(), self._board_lattice, self.grid.fences)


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
        offsets: The ``(rows, columns)`` of each move, in place of the ordinary steps. Such a move
            costs what the cell it lands on costs, and has a label like ``UUR``. By default it is a
            leap, which passes over walls. With a corner rule in ``diagonals``, its straight line
            passes through no wall or fence, and keeps to that rule at each corner that it meets.
            A mapping from offsets to numbers gives each a factor on its cost.
            In place of a number, a table of the grid's shape, as rows or an array, gives a factor
            of 0 or more for each cell that the move leaves. ``None`` or infinity bars it there.
        links: Single moves with costs of their own, as ``{(a, b): cost}``. Each sets the cost of
            going from a to b, or with ``None`` removes that move. It holds one way only, crosses
            fences, and is ignored if either cell is a wall. A link keeps the label of the step
            that it replaces. Any other has a label like ``to 3,4``.
        charge: Which terrain a move pays for. By default it is the cell that the move enters.
            With ``"mean"`` it is the mean of both cells, as in GIS.

    Raises:
        InvalidInputError: An option is malformed or names a cell off the board, or ``offsets`` come
            with ``diagonal_cost``.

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
    offsets: Iterable[tuple[int, int]] | Mapping[tuple[int, int], _Factor] | None = None
    links: Mapping[tuple[Cell, Cell], float | None] | None = field(default=None, hash=False)
    charge: Literal["enter", "mean"] = "enter"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("diagonals", self.diagonals, OPEN_SIDES)
        factor = check_factor("diagonal_cost", self.diagonal_cost)
        object.__setattr__(self, "diagonal_cost", factor)
        check_choice("charge", self.charge, ("enter", "mean"))
        if self.portals is not None:
            if not isinstance(self.portals, Mapping):
                raise InvalidInputError(f"portals are {{entrance: exit}}, not {show(self.portals)}")
            check = self._board_lattice.check
            portals = {check(entrance): check(end) for entrance, end in self.portals.items()}
            object.__setattr__(self, "portals", FrozenMap(portals))
        if self.offsets is not None:
            if factor != sqrt(2):
                raise InvalidInputError(
                    "offsets replace the ordinary steps, so diagonal_cost has no meaning with "
                    "them; give each its factor, as in offsets={(1, 1): 1.5, ...}"
                )
            shape = self.grid.height, self.grid.width
            object.__setattr__(self, "offsets", _checked_offsets(self.offsets, shape))

    def moves(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        """Yield the moves from a cell: right, left, up, down, diagonals, its portal, its links."""
        return iter(self._stated_mover.moves(self._board_lattice.check(state)))

    _stated_moves = moves

    def label(self, state: Cell, successor: Cell) -> str:
        """Return the direction of a move."""
        name = direction_name(self._span(state, successor))
        if not (self.wrap or self.portals or self.links):
            return name
        cell = self._board_lattice.check(state)
        return self._stated_mover.label(cell, (successor[0], successor[1])) or name

    def _state_move_set(self) -> Steps:
        values: list[Any] = list(self.offsets.values()) if isinstance(self.offsets, Mapping) else []
        tables = tuple(value for value in values if isinstance(value, FactorTable))
        if self.offsets is None:
            neighbourhood = square_steps(self.diagonals, self.diagonal_cost)
        else:  # The heuristic goes by the least factor in each table.
            factors = [min(table.samples, default=1) for table in tables] or values
            neighbourhood = _by_offsets(
                self.diagonals, tuple(self.offsets), *(factors or [1 for _ in self.offsets])
            )
        steps = Steps.of(neighbourhood, self.links, self.wrap, self.portals, self.charge == "mean")
        return steps._replace(tables=tables) if tables else steps


@lru_cache(maxsize=64, typed=True)
def square_steps(diagonals: str, diagonal_cost: float) -> Neighbourhood:
    """The ordinary steps, 4-way or 8-way."""
    factors: dict[Cell, float] = dict.fromkeys(STRAIGHT, 1)
    if diagonals == "never":
        return Neighbourhood(*_both_ways(factors, diagonals), MANHATTAN, MANHATTAN, 0, diagonals)
    factors.update(dict.fromkeys(DIAGONAL, diagonal_cost))
    weights = (diagonal_cost, 0) if diagonal_cost < 1 else (1, min(diagonal_cost, 2) - 1)
    return Neighbourhood(
        *_both_ways(factors, diagonals), Heuristic(weights), _OCTILE, 0, diagonals, diagonal_cost
    )


@lru_cache(maxsize=64, typed=True)
def _by_offsets(diagonals: str, offsets: tuple[Cell, ...], *factors: float) -> Neighbourhood:
    by_offset = dict(zip(offsets, factors, strict=True))
    per_cell = min(1, *(factor / max(map(abs, offset)) for offset, factor in by_offset.items()))
    heuristic = Heuristic((rounded_down(per_cell), 0.0))
    return Neighbourhood(*_both_ways(by_offset, diagonals), heuristic, MANHATTAN)


def _both_ways(
    factors: Mapping[Cell, float], diagonals: str
) -> tuple[tuple[tuple[Move, ...]], tuple[tuple[Move, ...]]]:
    """Walls, corners and fences stop a move exactly when they stop the opposite one."""
    out = [_move(offset, factor, diagonals) for offset, factor in factors.items()]
    back = [_move((-down, -right), it, diagonals) for (down, right), it in factors.items()]
    return (tuple(out),), (tuple(back),)


def _move(offset: Cell, factor: float, diagonals: str) -> Move:
    """Without a corner rule, a move that is longer than a step is a leap."""
    move, is_leap = Move(offset, factor, direction_name(offset)), diagonals == "never"
    if offset in DIAGONAL:
        sides = (0, offset[1]), (offset[0], 0)
        return move._replace(sides=sides, open_sides=0 if is_leap else OPEN_SIDES[diagonals])
    if is_leap or offset in STRAIGHT:
        return move
    steps = pairwise(cells_along((0, 0), offset))
    parts = [(a, _move((b[0] - a[0], b[1] - a[1]), 1, diagonals)) for a, b in steps]
    return move._replace(parts=tuple(parts))


def _checked_offsets(given: Any, shape: tuple[int, int]) -> Iterable[tuple[int, int]]:
    """The offsets in a tuple; or with their factors, if they come in a mapping to such."""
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
    longest = max(_MAX_LEAP, *shape)
    if too_long := [pair for pair in pairs if max(map(abs, pair)) > longest]:
        raise InvalidInputError(
            f"the offset {show(too_long[0])} is over the limit of {longest:,} rows or columns"
        )
    if not isinstance(given, Mapping):
        return tuple(dict.fromkeys(pairs))
    values = list(given.values())
    if all(map(is_number, values)):
        factors = (check_factor("the factor of an offset", value) for value in values)
        return FrozenMap(dict(zip(pairs, factors, strict=True)))
    tables: dict[int, FactorTable] = {}  # Offsets that are given one table share its copy.
    for offset, value in zip(pairs, values, strict=True):
        tables[id(value)] = tables.get(id(value)) or checked_table(value, offset, shape)
    return FrozenMap({at: tables[id(it)] for at, it in zip(pairs, values, strict=True)})
