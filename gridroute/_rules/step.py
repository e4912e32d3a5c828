"""Single steps on a square grid, with diagonals, wrapping, portals, leaps and links."""

import operator
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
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
        offsets: The ``(rows, columns)`` of a leaper's moves, in place of the ordinary steps. A
            leap passes over walls, costs what the cell it lands on costs, and has a label like
            ``UUR``. A mapping from offsets to numbers gives each a factor on that cost.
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
            if self.diagonals != "never" or factor != sqrt(2):
                raise InvalidInputError(
                    "offsets replace the ordinary steps, so diagonals and diagonal_cost have no "
                    "meaning with them; list the diagonal moves among the offsets"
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
            neighbourhood = _leaps(tuple(self.offsets), *(factors or [1 for _ in self.offsets]))
        steps = Steps.of(neighbourhood, self.links, self.wrap, self.portals, self.charge == "mean")
        return steps._replace(tables=tables) if tables else steps


@lru_cache(maxsize=64, typed=True)
def square_steps(diagonals: str, diagonal_cost: float) -> Neighbourhood:
    """The ordinary steps, 4-way or 8-way."""
    moves = [_move(offset, 1) for offset in STRAIGHT]
    if diagonals == "never":
        return Neighbourhood(*_both_ways(moves), MANHATTAN, MANHATTAN, diagonals=diagonals)
    moves += [_move(offset, diagonal_cost, OPEN_SIDES[diagonals]) for offset in DIAGONAL]
    weights = (diagonal_cost, 0) if diagonal_cost < 1 else (1, min(diagonal_cost, 2) - 1)
    return Neighbourhood(
        *_both_ways(moves), Heuristic(weights), _OCTILE, 0, diagonals, diagonal_cost
    )


@lru_cache(maxsize=64, typed=True)
def _leaps(offsets: tuple[Cell, ...], *factors: float) -> Neighbourhood:
    moves = list(map(_move, offsets, factors))
    per_cell = min(1, *(move.factor / max(map(abs, move.offset)) for move in moves))
    return Neighbourhood(*_both_ways(moves), Heuristic((rounded_down(per_cell), 0.0)), MANHATTAN)


def _move(offset: Cell, factor: float, open_sides: int = 0) -> Move:
    sides = ((0, offset[1]), (offset[0], 0)) if offset in DIAGONAL else ()
    return Move(offset, factor, direction_name(offset), sides, open_sides)


def _both_ways(moves: list[Move]) -> tuple[tuple[tuple[Move, ...]], tuple[tuple[Move, ...]]]:
    """Walls, corners and fences stop a move exactly when they stop the opposite one."""
    back = [_move((-it.offset[0], -it.offset[1]), it.factor, it.open_sides) for it in moves]
    return (tuple(moves),), (tuple(back),)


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
