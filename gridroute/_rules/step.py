"""Single steps on a square grid, with diagonals, wrapping, portals and leaps."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from math import inf, sqrt
from typing import Any, Literal

from .._board import Cell
from .._errors import InvalidInputError, as_number, check_choice, show
from .._geometry import fenced
from .base import DIAGONAL, STRAIGHT, GridRule, direction_name

# How many of the two cells beside a diagonal step must be open.
OPEN_SIDES = {"never": 3, "both-open": 2, "one-open": 1, "always": 0}


@dataclass(frozen=True)
class Step(GridRule):
    """Move to a neighbouring cell, at the cost of that cell. A :class:`Grid` stands for this rule.

    Labels are ``R``, ``L``, ``U``, ``D`` and, for diagonals, ``UR``, ``UL``, ``DR``, ``DL``.

    Attributes:
        grid: The world.
        diagonals: When a diagonal step is allowed, by the two cells beside it: ``"never"``, with
            ``"both-open"``, with at least ``"one-open"``, or ``"always"``. A side that a fence
            cuts off is not open, and even ``"always"`` needs one side without a fence.
        diagonal_cost: The factor on the entered cell's cost for a diagonal step.
        wrap: Whether leaving by one edge enters at the opposite one.
        portals: For each entrance, an exit. A portal is one more move, one way, that costs what
            its exit does and has a label like ``to 3,4``. Give both directions for stairs.
        offsets: The ``(rows, columns)`` of a leaper's moves, in place of the ordinary steps. A
            leap passes over walls, costs what the cell it lands on costs, and has a label like
            ``UUR``.

    Example:
        >>> grid = Grid.from_text(["...", "...", "..."])
        >>> find_path(Step(grid, diagonals="both-open"), (0, 0), (2, 2)).labels
        ('DR', 'DR')
        >>> find_path(Step(grid, wrap=True), (0, 0), (2, 0)).labels
        ('U',)
    """

    _: KW_ONLY
    diagonals: Literal["never", "both-open", "one-open", "always"] = "never"
    diagonal_cost: float = sqrt(2)
    wrap: bool = False
    portals: Mapping[Cell, Cell] | None = field(default=None, hash=False)
    offsets: Iterable[tuple[int, int]] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("diagonals", self.diagonals, OPEN_SIDES)
        factor = as_number(self.diagonal_cost)
        if not 0 < factor < inf:
            raise InvalidInputError(
                f"diagonal_cost must be a finite number above 0, not {show(self.diagonal_cost)}"
            )
        object.__setattr__(self, "diagonal_cost", factor)
        if self.portals is not None:
            if not isinstance(self.portals, Mapping):
                raise InvalidInputError(f"portals are {{entrance: exit}}, not {show(self.portals)}")
            check = self.grid._check
            portals = {check(entrance): check(end) for entrance, end in self.portals.items()}
            object.__setattr__(self, "portals", portals)
        if self.offsets is not None:
            if self.diagonals != "never" or factor != sqrt(2):
                raise InvalidInputError(
                    "offsets replace the ordinary steps, so diagonals and diagonal_cost have no "
                    "meaning with them; list the diagonal moves among the offsets"
                )
            object.__setattr__(self, "offsets", _checked_offsets(self.offsets))

    def moves(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        """Yield the steps from a cell: right, left, up, down, the diagonals, then its portal."""
        state = self.grid._check(state)
        if not self.grid._is_open(state):
            return
        for offset in self._offsets:
            if move := self._move(state, offset):
                yield move
        if self.portals and state in self.portals and (cost := self.grid.cost(self.portals[state])):
            yield self.portals[state], cost

    def label(self, state: Cell, successor: Cell) -> str:
        """Return the direction of a move."""
        name = direction_name(successor[0] - state[0], successor[1] - state[1])
        if not self.wrap and not self.portals:
            return name
        # The same two cells may be joined in several ways. A route takes the cheapest.
        ways = [
            (move[1], direction_name(*offset))
            for offset in self._offsets
            if (move := self._move(state, offset)) and move[0] == successor
        ]
        if self.portals and self.portals.get(state) == successor:
            ways.append((self.grid.cost(successor) or inf, f"to {successor[0]},{successor[1]}"))
        return min(ways, key=operator.itemgetter(0))[1] if ways else name

    @property
    def _plain(self) -> bool:
        """Whether the walls and costs alone decide the moves, as the kernels assume."""
        return not (self.wrap or self.portals or self.offsets or self.grid.fences)

    @property
    def _offsets(self) -> Iterable[tuple[int, int]]:
        return self.offsets or (STRAIGHT if self.diagonals == "never" else STRAIGHT + DIAGONAL)

    def _move(self, cell: Cell, offset: tuple[int, int]) -> tuple[Cell, float] | None:
        """Where an offset leads from an open cell and at what cost, if the move is allowed."""
        board, fences = self.grid._board, self.grid.fences
        row, column = cell[0] + offset[0], cell[1] + offset[1]
        if self.wrap:
            row, column = row % board.height, column % board.width
        elif not (0 <= row < board.height and 0 <= column < board.width):
            return None
        target, cost = (row, column), board.costs[(row + 1) * board.stride + column + 1]
        if not cost or target == cell:
            return None
        if offset in DIAGONAL:
            factor = 1 if self.offsets else self.diagonal_cost
            return (target, cost * factor) if self._may_cut(cell, offset, target) else None
        if fences and offset in STRAIGHT and self._fenced(cell, offset):
            return None
        return target, cost

    def _may_cut(self, cell: Cell, offset: tuple[int, int], target: Cell) -> bool:
        """Whether the ways round the corner, by one side cell or the other, allow a diagonal."""
        sides: Sequence[Cell] = (cell[0], target[1]), (target[0], cell[1])
        if self.grid.fences:
            across, along = (0, offset[1]), (offset[0], 0)
            sides = [
                side
                for side, first, second in zip(sides, (across, along), (along, across), strict=True)
                if not self._fenced(cell, first) and not self._fenced(side, second)
            ]
        needed = 0 if self.offsets else OPEN_SIDES[self.diagonals]
        return bool(sides) and sum(map(self.grid._is_open, sides)) >= needed

    def _fenced(self, cell: Cell, offset: tuple[int, int]) -> bool:
        return fenced(self.grid.fences, cell, (cell[0] + offset[0], cell[1] + offset[1]))

    def _moves_into(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        grid = self.grid
        for offset in self._offsets:
            origin = state[0] - offset[0], state[1] - offset[1]
            if self.wrap:
                origin = origin[0] % grid.height, origin[1] % grid.width
            inside = grid._board.contains(origin)
            if inside and grid._is_open(origin) and (move := self._move(origin, offset)):
                yield origin, move[1]
        if self.portals and (cost := grid.cost(state)):
            yield from ((at, cost) for at in self._entrances.get(state, ()) if grid._is_open(at))

    @cached_property
    def _entrances(self) -> dict[Cell, list[Cell]]:
        entrances: dict[Cell, list[Cell]] = {}
        for entrance, end in (self.portals or {}).items():
            entrances.setdefault(end, []).append(entrance)
        return entrances

    def _spans(self, a: Cell, b: Cell) -> tuple[int, int]:
        """How many rows and columns apart two cells are, the larger number first."""
        rows, columns = abs(a[0] - b[0]), abs(a[1] - b[1])
        if self.wrap:
            rows = min(rows, self.grid.height - rows)
            columns = min(columns, self.grid.width - columns)
        return (rows, columns) if rows > columns else (columns, rows)

    def _gap(self, a: Cell, b: Cell) -> float:
        long, short = self._spans(a, b)
        return long + short * (1 if self.diagonals == "never" else sqrt(2) - 1)


def _checked_offsets(offsets: Any) -> tuple[tuple[int, int], ...]:
    try:
        pairs = [(operator.index(rows), operator.index(columns)) for rows, columns in offsets]
    except (TypeError, ValueError):
        pairs = []
    if not pairs or (0, 0) in pairs:
        raise InvalidInputError(
            f"offsets must be pairs of whole numbers other than (0, 0), not {show(offsets)}"
        )
    return tuple(dict.fromkeys(pairs))
