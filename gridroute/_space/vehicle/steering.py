"""The moves of a vehicle, whose state is more than its place. Rules and searches get them here.

A state has four parts: the number of its place, its heading, the moves of its current leg, and the
place before, if the heading does not tell that. The parts are the digits of the state's number.

A route begins in a state whose leg has no moves yet. It ends with a free move to an *end state*,
of which a place has one for any heading and one for each. So the search for a place has one goal.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any, NamedTuple

from ..._arguments import as_number, is_number
from ..._errors import InvalidInputError, show
from ..._moves.move_sets import Turnings
from ..._world.lattice import MAX_COST
from .roads import NO_HEADING, Roads, Way, angle_between

NOWHERE = -1


@dataclass(frozen=True)
class Facing:
    """A place with a heading, from :meth:`Turning.facing`.

    Attributes:
        place: The cell or the node.
        label: The label of the latest step, if there was one.
        origin: After an edge, the place where it began, in a tuple.
        run: The moves of the current leg, as far as they matter.
    """

    place: Any
    label: str | None = None
    origin: tuple[Any, ...] = ()
    run: int = 0


class Parts(NamedTuple):
    """The parts of a state."""

    place: int
    heading: int
    run: int
    origin: int


def price_of(angle: float, turn_cost: float | Mapping[float, float]) -> float:
    """The price of a turn, with infinity for a ban."""
    if not angle:
        return 0
    if isinstance(turn_cost, Mapping):
        return turn_cost.get(round(angle), inf)
    is_whole = type(turn_cost * angle) is int and turn_cost * angle % 90 == 0
    return turn_cost * angle // 90 if is_whole else turn_cost * (angle / 90)


def extra_cost(given: object, turn: tuple[Any, ...]) -> float:
    """Check what ``turns`` gives for a turn, and return it with infinity for a ban."""
    cost = inf if given is None else as_number(given) if is_number(given) else -1
    if not (0 <= cost <= MAX_COST or cost == inf):
        raise InvalidInputError(
            f"turns gives {show(given)} for {show(turn)}; it must give an extra cost of 0 or "
            "more, or None for a ban"
        )
    return cost


class Steering:
    """The states of a vehicle on some roads, and the moves between them.

    Attributes:
        prices: The price of a turn from each heading to each other, with infinity for a ban.
        least, most: The bounds on the moves of a leg. ``most`` may be infinite.
        ended: The ``run`` that marks an end state.
        states_per_place: How many numbers each place has for states without an origin.
    """

    def __init__(self, roads: Roads, options: Turnings) -> None:
        self.roads, self.options = roads, options
        turn_cost, self.least, self.most, self.turns = options
        angles = [[angle_between(a, b) for b in roads.bearings] for a in roads.bearings]
        self.prices: list[list[float]] = [[0] * (len(angles) + 1)]
        self.prices += [[0, *[price_of(angle, turn_cost) for angle in row]] for row in angles]
        # Leaps such as R and RR are one direction, which goes by the first of their headings.
        self._directions = [NO_HEADING, *[row.index(0) + 1 for row in angles]]
        # A longer leg need not be told from one of so many moves.
        self._longest = int(self.most) if self.most < inf else self.least * (self.least > 1)
        self.ended = self._longest + 1
        self.headings = len(self.prices)
        self.states_per_place = self.headings * (self.ended + 1)

    def direction(self, heading: int) -> int:
        """The first of the headings that point the same way as one."""
        return self._directions[heading]

    def number(self, place: int, heading: int = 0, run: int = 0, origin: int = NOWHERE) -> int:
        """The number of the state that has some parts."""
        slot = (origin + 1) * self.states_per_place + run * self.headings + heading
        return slot * self.roads.size + place

    def parts(self, state: int) -> Parts:
        """The parts of a state."""
        slot, place = divmod(state, self.roads.size)
        origin, slot = divmod(slot, self.states_per_place)
        return Parts(place, slot % self.headings, slot // self.headings, origin - 1)

    def place(self, state: int) -> Any:
        """The cell or the node of a state."""
        return self.roads.place(state % self.roads.size)

    def start_state(self, given: Any) -> int:
        """The state in which a route begins, for a checked place or a ``Facing``."""
        roads = self.roads
        if not isinstance(given, Facing):
            return roads.number(given)
        heading = NO_HEADING if given.label is None else roads.labels.index(given.label) + 1
        origin = roads.number(given.origin[0]) if given.origin else NOWHERE
        return self.number(
            roads.number(given.place), heading, min(given.run, self._longest), origin
        )

    def end_state(self, given: Any) -> int:
        """The state in which a route ends, for a checked place or a ``Facing``."""
        place, heading, _, origin = self.parts(self.start_state(given))
        if self.roads.labels:
            return self.number(place, self._directions[heading], self.ended)
        return self.number(place, NO_HEADING, self.ended, origin)

    def facing(self, state: int) -> Facing:
        """A state that is no end state, as a user sees it."""
        (place, heading, run, origin), roads = self.parts(state), self.roads
        label = roads.labels[heading - 1] if heading else None
        return Facing(roads.place(place), label, (roads.place(origin),) * (origin != NOWHERE), run)

    def is_end(self, state: int) -> bool:
        """Whether this is an end state."""
        return self.parts(state).run == self.ended

    def label(self, state: int, successor: int) -> str:
        """The label of a move. One to an end state has none."""
        place, heading, run, origin = self.parts(successor)
        if run == self.ended:
            return ""
        roads = self.roads
        return roads.labels[heading - 1] if origin == NOWHERE else roads.edge_label(place)

    def steer(self, heading: int, run: int, onward: int) -> tuple[int, float]:
        """The run after a step in some heading, and the price of the turn: infinity for a ban."""
        if self._directions[heading] == self._directions[onward]:
            return min(run + 1, self._longest), 0 if run < self.most else inf
        return min(1, self._longest), inf if 0 < run < self.least else self.prices[heading][onward]

    def moves(self, state: int) -> list[tuple[int, float]]:
        """The moves from a state, but for those to end states."""
        parts = self.parts(state)
        return [] if parts.run == self.ended else self._moves(parts, self.roads.out(parts.place))

    def ends(self, state: int, may_be_short: bool = False) -> list[int]:
        """The end states that a state leads to: one for its place, and those for its heading.

        There are none while its leg is too short, unless that ``may_be_short``, as at a stop.
        """
        place, heading, run, origin = self.parts(state)
        if run == self.ended or (0 < run < self.least and not may_be_short):
            return []
        end = partial(self.number, place, run=self.ended)
        if self.roads.labels:
            directions = [self._directions[heading]] if heading else set(self._directions[1:])
            return [end(), *map(end, directions)]
        origins = [origin] if origin != NOWHERE else [way[1] for way in self.roads.into(place)]
        return [end(), *[end(origin=origin) for origin in origins]]

    def moves_into(self, state: int) -> list[tuple[int, float]]:
        """The moves into a state, which may be an end state."""
        place, heading, run, origin = self.parts(state)
        if run == self.ended:
            return [
                (other, 0)
                for other in self._states_at(place, range(self.ended))
                if state in self.ends(other)
            ]
        return [
            (other, total)
            for way, before, cost in self.roads.into(place)
            if (way == heading and origin == NOWHERE if way else before == origin)
            for other in self._states_at(before, self._runs_before(run, is_edge=not way))
            for end, total in self._moves(self.parts(other), [(way, place, cost)])
            if end == state
        ]

    def _moves(self, parts: Parts, ways: Sequence[Way]) -> list[tuple[int, float]]:
        """An edge keeps the heading, and is neither a turn nor a move of the leg."""
        place, heading, run, _ = parts
        before, moves = self._place_before(parts) if self.turns else NOWHERE, []
        for onward, end, cost in ways:
            if onward:
                further, price = self.steer(heading, run, onward)
                successor = self.number(end, onward, further)
            else:
                successor, price = self.number(end, heading, run, place), 0
            if before != NOWHERE and price < inf:
                price += self._extra(before, place, end)
            if price < inf:
                moves.append((successor, cost + price))
        return moves

    def _place_before(self, parts: Parts) -> int:
        if parts.origin != NOWHERE or not parts.heading:
            return parts.origin
        ways = self.roads.into(parts.place)
        return next((before for way, before, _ in ways if way == parts.heading), NOWHERE)

    def _extra(self, *numbers: int) -> float:
        turn, turns = tuple(map(self.roads.place, numbers)), self.turns or {}
        return extra_cost(turns(*turn) if callable(turns) else turns.get(turn, 0), turn)

    def _runs_before(self, run: int, is_edge: bool) -> Sequence[int]:
        """The runs from which a move may lead to some run. Only a turn may follow any."""
        if is_edge:
            return [run]
        return range(self.ended) if run <= 1 else [run - 1, run]

    def arrivals(self, end: int) -> list[int]:
        """The states that pass the stop of an end state. A leg may be of any length there."""
        states = self._states_at(end % self.roads.size, range(self.ended))
        return [state for state in states if end in self.ends(state, may_be_short=True)]

    def _states_at(self, place: int, runs: Sequence[int]) -> Iterator[int]:
        """Every state that a vehicle at a place could be in with some runs, and some more."""
        origins = [NOWHERE, *[before for way, before, _ in self.roads.into(place) if not way]]
        for origin in dict.fromkeys(origins):
            yield self.number(place, origin=origin)
            for heading in range(1, self.headings):
                for run in runs:
                    yield self.number(place, heading, run, origin)
