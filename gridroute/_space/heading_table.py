"""The move table of a vehicle: for each heading, leg and neighbour mask, the moves that follow."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from .._rules.steering import Steering
from .._world.lattice import Costs
from .move_table import ByNumber, Masks, pairs
from .numbered import NumberedSpace

# A move, as (what it adds to the state, the least that it costs, offset, factor, price).
# It costs ``price + factor * costs[place + offset]``.
Entry: TypeAlias = tuple[int, float, int, float, float]

_ROWS_KEPT = 2**17


class Row(NamedTuple):
    """The moves from a state, or into it, and what each of its end states adds to its number."""

    moves: Sequence[Entry]
    ends: Sequence[int]


class HeadingTable:
    """The rows in one direction, filled in as they are met.

    A kernel reads one as ``rows.get(slot * stride + masks[place]) or row(state)``, where the slot
    and the place are ``divmod(state, size)``. An irregular place has the mask 0 and no such row.

    Attributes:
        costs: The terrain at each place.
    """

    def __init__(self, steering: Steering, plain: NumberedSpace[Any], reverse: bool) -> None:
        self._steering, self._reverse, self._size = steering, reverse, plain.size
        self.rows: dict[int, Row] = {}
        self._irregular_rows: dict[int, Row] = {}
        board = plain.as_steps()
        self.costs: Costs = board.lattice.costs if board else bytes(plain.size)
        self._masks: Masks | None = None
        self.stride = 1
        if board:
            self._cheapest = board.lattice.cheapest
            self._factors = [0, *[move.factor for move in board.neighbourhood.out[0]]]
            # In reverse, the moves into a cell also depend on what is irregular beside it.
            has_more = steering.turns or (reverse and (board.stepper.portals or board.link_costs))
            if not (board.is_mean or has_more):
                self._masks = board.table(pairs, reverse).masks
                self.stride = 1 << self._masks.layout.bits

    def masks(self, whole: bool = False) -> ByNumber[int]:
        """The mask of each place. The ``whole`` board's are for a search that covers much of it."""
        if self._masks is None:
            return _ALL_IRREGULAR
        return self._masks.whole() if whole else self._masks.built or self._masks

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
            row = known[key] = self._learn(state, bool(mask))
        return row

    def _learn(self, state: int, is_regular: bool) -> Row:
        steering, reverse = self._steering, self._reverse
        moves = steering.moves_into(state) if reverse else steering.moves(state)
        ends = [] if reverse else [end - state for end in steering.ends(state)]
        if not is_regular or steering.is_end(state):
            return Row([(other - state, cost, 0, 0, cost) for other, cost in moves], ends)
        return Row([self._entry(state, other) for other, _ in moves], ends)

    def _entry(self, state: int, other: int) -> Entry:
        steering = self._steering
        first, last = map(steering.parts, (other, state) if self._reverse else (state, other))
        _, price = steering.steer(first.heading, first.run, last.heading)
        factor, offset = self._factors[last.heading], last.place - state % self._size
        return other - state, price + factor * self._cheapest, offset, factor, price


class _Irregular:
    """The mask 0 for every place."""

    def __getitem__(self, place: int) -> int:
        return 0


_ALL_IRREGULAR = _Irregular()
