"""The space of a vehicle. Its sites are the states of the world within it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import pairwise, starmap
from math import inf
from typing import Any, Generic, Self, TypeVar

from ..._costs import least_exact
from ..._errors import InvalidInputError, show
from ..._moves.heuristics import Estimate
from ..._moves.move_sets import Turnings
from ..._world import Graph, Path, numbered_graph, path_on
from ..board.steps import StepSpace
from ..graph import GraphSpace
from ..space import Listing, Moves, Space
from ..tour import TourSpace
from .heading_table import BoardHeadingTable, HeadingTable
from .roads import BoardRoads, GraphRoads, Roads
from .steering import NOWHERE, Facing, Steering, price_of

_T = TypeVar("_T")
_Plain = TypeVar("_Plain", bound=Space[int])


class VehicleSpace(Space[int], Generic[_Plain]):
    """The states of a ``Steering``. A place may come with a heading, as a ``Facing``."""

    name, has_end_states = "Turning", True

    def __init__(self, plain: _Plain, roads: Roads, options: Turnings) -> None:
        self._cache, self._plain, self.steering = {}, plain, Steering(roads, options)
        self._options = options
        self.size = self.steering.number(0, origin=plain.size)
        self.lattice, self.graph, self.backdrop = plain.lattice, plain.graph, plain.backdrop
        self.label, self.has_directions = plain.label, plain.has_directions
        self.crossed, self.sweeps = plain.crossed, plain.sweeps
        self.surroundings, self.is_constant = plain.surroundings, not callable(options.turns)

    @property
    def plain(self) -> _Plain:
        """The space of the world within it."""
        return self._plain

    def check(self, given: Any) -> Any:
        """A cell, a node or a ``Facing`` in its normal form."""
        check, roads = self._plain.check, self.steering.roads
        if not isinstance(given, Facing):
            return check(given)
        place, origin = check(given.place), tuple(map(check, given.origin))
        if given.label is not None or not origin:
            roads.check_heading(given.label)
        for before in origin:
            if all(way[1] != roads.number(before) for way in roads.into(roads.number(place))):
                raise InvalidInputError(f"no move leads from {show(before)} to {show(place)}")
        return Facing(place, given.label, origin, given.run)

    def within(self, states: Iterable[int], steps: int, reverse: bool) -> list[Any]:
        """The cells around some that have no heading."""
        states = list(states)
        if any(self.steering.parts(state).heading for state in states):
            raise InvalidInputError("within has no clear meaning for a cell with a heading")
        return super().within(states, steps, reverse)

    def start_state(self, given: Any) -> int:
        """The state whose leg has no moves yet."""
        return self.steering.start_state(self.check(given))

    def end_state(self, given: Any) -> int:
        """The state that a free move leads to, from each in which a route to there may end."""
        return self.steering.end_state(self.check(given))

    def site_of(self, given: Any) -> int:
        """The state of a place in the world within."""
        if isinstance(given, Facing):
            raise InvalidInputError(f"avoid takes places without a heading, not {show(given)}")
        return self._plain.site_of(given)

    def site(self, state: int) -> int:
        """The number of a state's place."""
        return state % self._plain.size

    def place(self, state: int) -> Any:
        """The cell or the node of a state."""
        return self.steering.place(state)

    def path(self, states: Sequence[int], cost: float) -> Path[Any]:
        """The path through the places of some states, of which the last may be an end state."""
        steering = self.steering
        states = states[:-1] if steering.is_end(states[-1]) else states
        labels = tuple(starmap(steering.label, pairwise(states)))
        return path_on(self.terms, tuple(self.places(states)), cost, labels)

    def retrace(self, path: Path[Any], start: int) -> Iterator[tuple[int, float]]:
        """A label tells which state of the next place a move leads to."""
        steering, state = self.steering, start
        for site, label in zip(map(self.site_of, path.states[1:]), path.labels, strict=True):
            moves = [(cost, end) for end, cost in steering.moves(state) if self.site(end) == site]
            cost, state = min(it for it in moves if steering.label(state, it[1]) == label)
            yield site, cost

    def label_between(self, a: int, b: int) -> str:
        """The label of a move. One to an end state has none."""
        return self.steering.label(a, b)

    def at_ends(self, of_place: Callable[[Any], _T], elsewhere: _T) -> Callable[[int], _T]:
        """A function of places, for the end states."""
        is_end, place = self.steering.is_end, self.steering.place
        return lambda state: of_place(place(state)) if is_end(state) else elsewhere

    def by_site(self, values: Mapping[int, float], is_start: bool) -> Mapping[int, float]:
        """The value of each place's start state or end state, which is the best of any heading."""
        first = self.steering.number(0, run=0 if is_start else self.steering.ended)
        states = range(first, first + self._plain.size)
        return {it - first: values[it] for it in sorted(filter(states.__contains__, values))}

    def arrivals(self, end: int) -> Sequence[int]:
        """The heading and the leg go on at a stop, so there are several."""
        return self.steering.arrivals(end)

    def tour(self, trip: Any, stops: Sequence[int]) -> tuple[Space[Any], Any]:
        """The best way to a stop depends on the next."""
        tour = TourSpace(self, stops)
        return tour, tour.trip(trip)

    def is_end(self, state: int) -> bool:
        """Whether this is an end state."""
        return self.steering.is_end(state)

    def named(self, state: int) -> Facing:
        """A place with its heading."""
        return self.steering.facing(state)

    def visit(self, state: int) -> Hashable:
        """A place with a heading; on a graph, with the node before it."""
        place, heading, _, origin = self.steering.parts(state)
        way = self.steering.direction(heading) if self.lattice else origin
        return place, way, self.steering.is_end(state)

    def table(self, reverse: bool) -> HeadingTable:
        """The moves from each state, or into it."""
        return self.cached(type(self)._new_table, reverse)

    def _new_table(self, reverse: bool) -> HeadingTable:
        return HeadingTable(self.steering, reverse)

    def moves(self, reverse: bool = False) -> Moves[int]:
        """The moves from a state, with those to its end states; or the moves into it."""
        table, size = self.table(reverse), self._plain.size
        costs = table.costs

        def moves(state: int) -> list[tuple[int, float]]:
            (entries, ends), place = table.row(state), state % size
            found: list[tuple[int, float]] = [(state + delta, 0) for delta in ends]
            for delta, _, offset, factor, price in entries:
                if (cost := price + factor * costs[place + offset]) < inf:
                    found.append((state + delta, cost))
            return found

        return moves

    def penalty_by_state(self, penalties: Mapping[int, float]) -> Callable[[int, float], float]:
        """That of a state's place. An end state is reached without a step, and so has none."""
        size, is_end = self._plain.size, self.steering.is_end
        return lambda state, default: (
            penalties[state % size] if state % size in penalties and not is_end(state) else default
        )

    def is_open(self, state: int) -> bool:
        """Whether the place of a state is not a wall."""
        return self._plain.is_open(self.site(state))

    def sample_costs(self) -> Iterable[float]:
        """Some costs that add exactly only if all do."""
        prices = [price for row in self.steering.prices for price in row if price < inf]
        return [*self._plain.sample_costs(), *least_exact(prices)]

    def other_cost(self) -> str | None:
        """A move or a turn that has a price other than 1 for both, in words."""
        prices, turns = (
            [price for row in self.steering.prices for price in row],
            self.steering.turns,
        )
        prices += filter(None, turns.values()) if isinstance(turns, Mapping) else ()
        paid = [f"a turn costs {price}" for price in prices if 0 < price < inf]
        return paid[0] if paid else self._plain.other_cost()

    def has_unit_costs(self) -> bool:
        """Whether every step costs 1, and no turn is known to have a price."""
        return self._plain.has_unit_costs() and self.other_cost() is None

    def turns_on_the_spot(self) -> int:
        """Refuse what agents cannot do by turning on the spot."""
        steering, turn_cost = self.steering, self._options.turn_cost
        faults = {
            "any world but a 4-way grid": set(steering.roads.labels) != set("RLUD"),
            "straight": (self._options.least, self._options.most) != (1, inf),
            "turns": bool(steering.turns),
            "a turn_cost that is no whole number": isinstance(turn_cost, Mapping) or turn_cost % 1,
        }
        for fault in filter(faults.__getitem__, faults):
            raise InvalidInputError(
                f"agents turn on the spot, for turn_cost turns at each right angle; "
                f"they cannot take Turning with {fault}"
            )
        return int(price_of(90, turn_cost))

    def split_heading(self, given: Any) -> tuple[Any, str | None]:
        """The place and the label of a ``Facing``."""
        return (given.place, given.label) if isinstance(given, Facing) else (given, None)

    def heuristic(self, goals: Sequence[int]) -> Estimate[int] | None:
        """That of the world within, which leaves turns out."""
        estimate, size = self._plain.heuristic(list(map(self.site, goals))), self._plain.size
        return estimate and (lambda state: estimate(state % size))

    def closeness(self, goals: Sequence[int]) -> Estimate[Any] | None:
        """That of the world within."""
        return self._plain.closeness(list(map(self.site, goals)))

    def is_sealed_off(self, start: int, goals: Sequence[int]) -> bool:
        """Whether it is known that no goal could be reached even with free turns."""
        return self._plain.is_sealed_off(self.site(start), list(map(self.site, goals)))

    def uncached(self) -> Self:
        """A copy without the tables."""
        steering = copy(self.steering)
        steering.roads = copy(steering.roads)
        return self.changed(_cache={}, index=None, _plain=self._plain.uncached(), steering=steering)


class BoardVehicleSpace(VehicleSpace[StepSpace]):
    """A vehicle on squares or hexagons.

    A bound on legs multiplies the states, so one that no cheapest route can reach is dropped.
    """

    family = "vehicle on a board"

    def __init__(self, plain: StepSpace, options: Turnings, stops: int = 0) -> None:
        is_idle = options.most >= _longest_leg(plain, options.least, stops)
        kept = options._replace(most=inf) if is_idle else options
        super().__init__(plain, BoardRoads(plain.stepper), kept)
        self._options = options

    def for_stops(self, stops: int) -> Space[int]:
        """A leg goes on through stops, so it may reach a bound that was dropped."""
        most = self._options.most
        if self.steering.most <= most or most >= _longest_leg(
            self._plain, self._options.least, stops
        ):
            return self
        return BoardVehicleSpace(self._plain, self._options, stops)

    def has_edges(self) -> bool:
        """Whether some state may have an origin."""
        return bool(self._plain.stepper.portals or self._plain.link_costs)

    def dense_size(self) -> int:
        """A number above that of every state that is not an end state. Edges make it huge."""
        return self.size if self.has_edges() else self.steering.number(0, run=self.steering.ended)

    def _new_table(self, reverse: bool) -> HeadingTable:
        # In reverse, the moves into a cell also depend on what is irregular beside it.
        if self.steering.turns or (reverse and self.has_edges()):
            return HeadingTable(self.steering, reverse)
        return BoardHeadingTable(self.steering, self._plain, reverse)

    def listing(self) -> Listing:
        """Refuse."""
        raise InvalidInputError(
            "prepare takes Turning only on a graph: on a board its index would be too large, "
            "and it is fast without one"
        )


def _longest_leg(board: StepSpace, least: int, stops: int) -> int:
    """Beyond its least moves, a leg of a cheapest route repeats no state between two stops."""
    steps, (height, width) = board.stepper.steps, board.lattice.shape
    edges = len(steps.portals or ()) + len(steps.links or ())
    if not (board.wraps or edges):
        return max(height, width)
    line = height * width if board.wraps and board.diagonals != "never" else max(height, width)
    headings = 1 if board.diagonals else len(board.neighbourhood.out[0])
    return least + line * headings * (edges + 1) * (stops + 1)


class GraphVehicleSpace(VehicleSpace[GraphSpace]):
    """A vehicle on a graph, whose heading is the node that it came from."""

    family = "vehicle on a graph"

    def __init__(self, plain: GraphSpace, options: Turnings) -> None:
        super().__init__(plain, GraphRoads(plain.graph), options)

    def listing(self) -> Listing:
        """The graph whose nodes are the states that a route may be in."""
        return self.cached(_listing)


def _listing(space: GraphVehicleSpace) -> Listing:
    steering, moves = space.steering, space.moves()
    states = [
        steering.number(node, run=run, origin=origin)
        for node, edges in enumerate(space.plain.into)
        for origin in (NOWHERE, *[tail for tail, _ in edges])
        for run in (0, steering.ended)
    ]
    edges = [(state, *move) for state in states for move in moves(state)]
    listed = GraphSpace(numbered_graph(Graph.from_edges(edges, directed=True, nodes=states)))
    listed.finals = range(1, len(states), 2)
    return Listing(
        listed, lambda states: list(map(listed.site_of, states)), lambda it: list(listed.places(it))
    )
