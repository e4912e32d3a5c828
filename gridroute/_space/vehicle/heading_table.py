"""The move table of a vehicle: for each heading, leg and neighbour mask, the moves that follow."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple, TypeAlias

from ..board.move_table import ByNumber, pairs
from ..board.stepper import Stepper
from ..board.steps import StepSpace
from .roads import BoardRoads
from .steering import Steering

# A move, as (what it adds to the state, the least that it costs, offset, factor, price).
# It costs ``price + factor * costs[place + offset]``.
Entry: TypeAlias = tuple[int, float, int, float, float]

_ROWS_KEPT = _COSTS_KEPT = 2**17


class Row(NamedTuple):
    """The moves from a state, or into it, and what each of its end states adds to its number."""

    moves: Sequence[Entry]
    ends: Sequence[int]


class HeadingTable:
    """The rows in one direction, filled in as they are met. Here every place is irregular.

    A kernel reads one as ``rows.get(slot * stride + masks[place]) or row(state)``, where the slot
    and the place are ``divmod(state, size)``. An irregular place has the mask 0 and no such row.

    Attributes:
        costs: What the entries' factors apply to.
    """

    def __init__(self, steering: Steering, reverse: bool) -> None:
        self._steering, self._reverse, self._size = steering, reverse, steering.roads.size
        self.rows: dict[int, Row] = {}
        self._irregular_rows: dict[int, Row] = {}
        self.costs: ByNumber[float] = _ZEROS
        self.stride = 1

    def masks(self, whole: bool = False) -> ByNumber[int]:
        """The mask of each place. The ``whole`` board's are for a search that covers much of it."""
        return _ZEROS

    def row(self, state: int) -> Row:
        """The row of any state at an open place."""
        slot, place = divmod(state, self._size)
        mask = self.masks()[place]
        known, key = (
            (self.rows, slot * self.stride + mask) if mask else (self._irregular_rows, state)
        )
        row = known.get(key)
        if row is None:
            if len(known) >= _ROWS_KEPT:
                known.clear()
            steering = self._steering
            ends = [] if self._reverse else [end - state for end in steering.ends(state)]
            is_regular = mask and not steering.is_end(state)
            row = known[key] = Row(self._by_mask(state) if is_regular else self._own(state), ends)
        return row

    def _own(self, state: int) -> list[Entry]:
        """The entries of one state, with their whole costs."""
        moves = self._steering.moves_into(state) if self._reverse else self._steering.moves(state)
        return [(other - state, cost, 0, 0, cost) for other, cost in moves]

    def _by_mask(self, state: int) -> list[Entry]:
        """The entries that a state shares with all that have its slot and its mask."""
        raise NotImplementedError


class BoardHeadingTable(HeadingTable):
    """On a board, the places that have the same neighbour mask share their rows."""

    def __init__(self, steering: Steering, board: StepSpace, reverse: bool) -> None:
        super().__init__(steering, reverse)
        self._factors = [0, *[move.factor for move in board.neighbourhood.out[0]]]
        self._cheapest, self.costs = board.lattice.cheapest, board.lattice.costs
        self._is_by_move = board.has_tables or board.is_mean
        if self._is_by_move:
            self.costs = _CostsByMove(board.stepper)
        # A table may bar a move at one place and not at the next, so the rows have them all.
        unbarred = (
            board.with_steps(board.stepper.steps._replace(tables=())) if board.has_tables else board
        )
        self._unbarred = (
            Steering(BoardRoads(unbarred.stepper), steering.options)
            if board.has_tables
            else steering
        )
        self._masks = unbarred.table(pairs, reverse).masks
        self.stride = 1 << self._masks.layout.bits

    def masks(self, whole: bool = False) -> ByNumber[int]:
        """The mask of each place. The ``whole`` board's are for a search that covers much of it."""
        return self._masks.whole() if whole else self._masks.built or self._masks

    def _by_mask(self, state: int) -> list[Entry]:
        steering = self._unbarred
        moves = steering.moves_into(state) if self._reverse else steering.moves(state)
        return [self._entry(state, other) for other, _ in moves]

    def _entry(self, state: int, other: int) -> Entry:
        steering, place = self._steering, state % self._size
        first, last = map(steering.parts, (other, state) if self._reverse else (state, other))
        _, price = steering.steer(first.heading, first.run, last.heading)
        factor = self._factors[last.heading]
        least = price + factor * self._cheapest
        if self._is_by_move:
            offset = last.heading * self._size + first.place - place
            return other - state, least, offset, 1, price
        return other - state, least, last.place - place, factor, price


class _CostsByMove(dict[int, float]):
    """The cost of a step from a regular cell, under its heading times the size plus the cell.

    It is infinite where a table bars the step. No step has the heading 0, which costs nothing.
    """

    def __init__(self, stepper: Stepper) -> None:
        self._stepper, self._moves = stepper, stepper.neighbourhood.out[0]
        self._offsets = [stepper.lattice.offset(move.offset) for move in self._moves]

    def __missing__(self, key: int) -> float:
        if len(self) >= _COSTS_KEPT:
            self.clear()
        stepper = self._stepper
        costs, tables = stepper.lattice.costs, stepper.steps.tables
        heading, index = divmod(key, len(costs))
        if not heading:
            return 0
        move = heading - 1
        terrain = costs[index + self._offsets[move]]
        if stepper.is_mean:
            terrain = (costs[index] + terrain) / 2
        factor = tables[move].factors[index] if tables else self._moves[move].factor
        cost = self[key] = inf if tables and factor >= tables[move].barred else terrain * factor
        return cost


class _Zeros:
    """0 for every place."""

    def __getitem__(self, place: int) -> int:
        return 0


_ZEROS = _Zeros()
