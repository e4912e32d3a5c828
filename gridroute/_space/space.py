"""The space: all that a search may know of a rule.

A *place* is what the user names: a cell or a node. A *state* is what is searched. For a built-in
rule it is a number, and for a rule of the user's it is the place itself. A vehicle has many states
at each place. One of them stands for the place as a whole, and is called its *site*.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from math import inf
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeAlias, TypeVar

from .._arguments import as_number
from .._errors import InvalidInputError, show
from .._moves.heuristics import Estimate
from .._world import Path, S, path_on
from .._world.caches import HasLazy, lazy
from .._world.leeway import Leeway
from .._world.path import on_terms
from .flat_costs import FlatCosts
from .places import Places
from .terms import Terms

_T = TypeVar("_T")
Moves: TypeAlias = Callable[[S], Iterable[tuple[S, float]]]
# The moves of a state: what each adds to its number, and its cost.
Arcs: TypeAlias = tuple[tuple[int, float], ...]

# With more goals than this, the least estimate to any of them takes longer than it saves.
MAX_ESTIMATED_GOALS = 16
_NO_GOAL: Any = object()


class RouteIndex(Protocol):
    """What ``prepare`` adds to a space. It goes by the numbers of the space's ``listing``."""

    def serves(self, start: int, goal: int) -> bool:
        """Whether it knows the way between two open states."""

    def are_close(self, start: int, goal: int) -> bool:
        """Whether they are so close that a search may be quicker."""

    def effort(self, start: int, goal: int) -> int:
        """About how many microseconds it takes to look the way up."""

    def route(self, start: int, goal: int) -> tuple[list[int], float] | None:
        """The states of a cheapest route, and its cost."""

    def costs(
        self, starts: Sequence[int], goals: Sequence[int]
    ) -> Iterator[tuple[list[float], Sequence[int]]]:
        """For each start the cost to each goal, and the columns that it cannot serve."""


class Relaxation(Protocol):
    """The same world with fewer obstacles. Its states include the end states of the other."""

    @property
    def space(self) -> "Space[int]": ...

    @property
    def least_factor(self) -> float:
        """No route costs less than its relaxed cost times this."""

    def relaxed(self, state: Any) -> int:
        """The state that stands for one of the real problem."""

    def followed(self, path: Path[Any], start: Any) -> Path[Any] | int:
        """A relaxed path as a real one from a state; or else the first site in its way."""


class Space(Places, HasLazy, ABC, Generic[S]):
    """A rule in the form that searches want. The defaults suit one state at each place.

    Attributes:
        family: Which kernels can work on it. It is empty if the states are not numbers.
        size: A number above that of every state, if they are numbers.
        signature: All that decides the moves but the costs, so that two spaces with the same one
            are versions of one world. It is ``None`` if there is no telling.
        reversible: Whether every move is known to have a way back, at some cost.
        is_symmetric: Whether the user says that each move can be undone at the same cost.
        has_moves_into: Whether the moves into a state are to be had without listing all others.
        has_directions: Whether labels name directions, and are not just the places again.
        is_constant: Whether the moves are sure to be the same when they are asked for later.
        label: Names the move between two places.
        own_estimate: The ``estimate`` that the user wrote, if any.
        index: The routes of a prepared rule.
        relaxation: An easier problem, which is worth solving first.
        has_end_states: Whether a route ends with a free move to a state that stands for its goal.
    """

    family = ""
    size = 0
    signature: object = None
    reversible = False
    is_symmetric = False
    has_moves_into = True
    has_directions = True
    is_constant = True
    label: Callable[[Any, Any], str]
    own_estimate: Callable[[Any, Any], float] | None = None
    index: RouteIndex | None = None
    relaxation: Relaxation | None = None
    has_end_states = False
    _cache: dict[Hashable, Any]

    # From places to states, and back.

    @property
    def plain(self) -> "Space[S]":
        """The space of the sites, in which nothing has a heading."""
        return self

    @abstractmethod
    def start_state(self, given: Any) -> S:
        """Check a place, and return the state in which a route from there begins."""

    def end_state(self, given: Any) -> S:
        """Check a place, and return the state in which a route to there ends."""
        return self.start_state(given)

    def site_of(self, given: Any) -> S:
        """Check a place that has no heading, and return its site."""
        return self.start_state(given)

    def plain_penalties(self, costs: Mapping[Any, Any]) -> dict[S, float] | None:
        """Some costs by site, if it is quickly seen that all are positive and at open places."""
        return None

    def check_penalties(self, penalties: Mapping[S, float]) -> None:
        """Refuse extra costs, if they have no meaning here."""

    def key_state(self, key: Any, is_start: bool) -> S:
        """The start or end state for a key of a field, which is looked up as a dict would."""
        return self.start_state(key) if is_start else self.end_state(key)

    def site(self, state: S) -> S:
        """The site of a state's place."""
        return state

    @abstractmethod
    def place(self, state: S) -> Any:
        """The place of a state."""

    def places(self, states: Iterable[S]) -> Iterable[Any]:
        """The places of many states."""
        return map(self.place, states)

    def path(self, states: Sequence[S], cost: float) -> Path[Any]:
        """The path through the places of some states."""
        return self.path_through(self.places(states), cost)

    def path_through(self, places: Iterable[Any], cost: float) -> Path[Any]:
        """Label the moves between some places."""
        route = tuple(places)
        return path_on(self.terms, route, cost, tuple(map(self.label, route, route[1:])))

    def billed(
        self,
        path: Path[Any],
        start: S,
        penalties: Mapping[S, float],
        totals: Iterable[float] | None = None,
        stops: Sequence[S] = (),
    ) -> Path[Any]:
        """A path that also knows its query. The search's ``totals`` are read only if need be."""
        terms = Terms(self.terms.tariff, start, penalties, stops)
        if not self.is_constant:
            known = terms._replace(tariff=self).totals(path) if totals is None else totals
            # A vehicle's search goes on to an end state, which is no part of the path.
            terms = terms._replace(known=tuple(islice(known, len(path.states))))
        return on_terms(path, terms)

    @lazy
    def terms(self) -> Terms:
        """Those of a path that avoids nothing. They keep no table, and nothing of the user's."""
        tariff = self.uncached()
        tariff.own_estimate, tariff.label = None, _unnamed
        return Terms(tariff)

    def retrace(self, path: Path[Any], start: S) -> Iterator[tuple[S, float]]:
        """The site that each move of a path enters, and its cost. Of several, the cheapest."""
        moves = self.checked_moves()
        for state, site in pairwise(map(self.site_of, path.states)):
            yield site, min(cost for end, cost in moves(state) if end == site)

    def leeway(self, path: Path[Any], avoided: Iterable[S], stops: Iterable[S]) -> Leeway:
        """How far smoothing may stray from a path that avoids some sites and stops at others."""
        return Leeway(f"a straight leg has no price under the moves of {self.name}")

    def label_between(self, a: S, b: S) -> str:
        """The label of the move from one state to another."""
        return self.label(self.place(a), self.place(b))

    def by_state(self, of_place: Callable[[Any], _T]) -> Callable[[S], _T]:
        """A function of places, as a function of states."""
        place = self.place
        return lambda state: of_place(place(state))

    def at_ends(self, of_place: Callable[[Any], _T], elsewhere: _T) -> Callable[[S], _T]:
        """The same, with a fixed value for the states in which no route may end."""
        return self.by_state(of_place)

    def by_site(self, values: Mapping[S, float], is_start: bool) -> Mapping[S, float]:
        """For each site, the value of its start state or of its end state."""
        return values

    def within(self, states: Iterable[S], steps: int, reverse: bool) -> list[Any]:
        """The open cells at most so many steps from some states on an empty board, or to them."""
        if self.lattice is None or self.surroundings is None:
            raise InvalidInputError(
                f"within={steps} has no meaning for {self.name}, whose world has no geometry; "
                "list the states that will do, as find_nearest and distance_field take them"
            )
        cells = self.places(states)
        return list(filter(self.lattice.is_open, self.surroundings(cells, steps, reverse)))

    def arrivals(self, end: S) -> Sequence[S]:
        """The states in which a route passes a stop, which is given by its end state."""
        return [end]

    def is_end(self, state: S) -> bool:
        """Whether this is an end state, and so no part of a path."""
        return False

    def named(self, state: S) -> Any:
        """A state as the user would give it: its place, with any heading."""
        return self.place(state)

    def as_goal(self, start: Any) -> Any:
        """A checked start, less what no goal can have."""
        return start

    def tour(self, trip: Any, stops: Sequence[S]) -> "tuple[Space[Any], Any] | None":
        """A space and a trip that pass some stops in one search, if legs cannot be joined."""
        return None

    def for_stops(self, stops: int) -> "Space[S]":
        """The space for a route with so many stops, if that takes other states."""
        return self

    def visit(self, state: S) -> Hashable:
        """What a ranked route may not repeat."""
        return state

    # The moves.

    @abstractmethod
    def moves(self, reverse: bool = False) -> Moves[S]:
        """The far end and the cost of each move from an open state, or in reverse into it.

        Those of a user's rule may be malformed.
        """

    def checked_moves(self, reverse: bool = False) -> Moves[S]:
        """The same, with an error for one that is malformed."""
        return self.moves(reverse)

    def penalised_moves(self, penalties: Mapping[S, float], reverse: bool = False) -> Moves[S]:
        """The checked moves from each state or into it, each with the penalty of its end."""
        moves = self.checked_moves(reverse)
        if not penalties:
            return moves
        penalty_of = self.penalty_by_state(penalties)

        def moves_out(state: S) -> Iterator[tuple[S, float]]:
            for successor, cost in moves(state):
                if (penalty := penalty_of(successor, 0)) < inf:
                    yield successor, cost + penalty

        def moves_into(state: S) -> Iterable[tuple[S, float]]:
            penalty = penalty_of(state, 0)
            return [(it, cost + penalty) for it, cost in moves(state)] if penalty < inf else ()

        return moves_into if reverse else moves_out

    def moves_given(self, totals: Mapping[S, float], query: Any, reverse: bool) -> Moves[S]:
        """The moves for the search of a trip or a flood, which keeps its totals here.

        A rook leaves out those that cannot help. Under ``Timed``, the totals tell the time.
        """
        penalties = query.penalties
        return self.penalised_moves(penalties, reverse) if penalties else self.moves(reverse)

    def need_fixed_moves(self, what: str) -> None:
        """Refuse a question or an option, if the moves depend on the time."""

    def moves_by_place(self, reverse: bool = False) -> Moves[Any]:
        """The checked moves from a place, or into it, for a question that numbers places itself."""
        moves, place = self.checked_moves(reverse), self.place
        return lambda at: [(place(end), cost) for end, cost in moves(self.site_of(at))]

    def penalty_by_state(self, penalties: Mapping[S, float]) -> Callable[[S, float], float]:
        """What it costs extra to enter a state, given that of each site. It works as ``get``."""
        return penalties.get

    def is_open(self, state: S) -> bool:
        """Whether a state is not known to be a wall."""
        return True

    def can_start(self, state: S) -> bool:
        """Whether anything can stand in a state."""
        return self.is_open(state)

    def is_wall(self, place: Any) -> bool:
        """Whether nothing can stand on a checked place."""
        return not self.is_open(self.site_of(place))

    def useful_seeds(self, seeds: FlatCosts) -> FlatCosts:
        """An array of seeds, less any that a neighbour is quickly seen to match or undercut."""
        return seeds

    def sample_costs(self) -> Iterable[float]:
        """Some costs that add exactly only if all do, as far as they are known beforehand."""
        return ()

    def other_cost(self) -> str | None:
        """A part of the world that is known to cost something other than 1, in words."""
        return None

    def has_unit_costs(self) -> bool:
        """Whether every move is known to cost 1."""
        return bool(self.family) and self.other_cost() is None

    def cheapest_move(self) -> float:
        """The least cost of a move between two states, if they are numbers; else infinity."""
        return 1 if self.has_unit_costs() else self.cached(least_cost)

    # For agents.

    def ahead(self, before: Sequence[int], now: Sequence[int]) -> Sequence[int]:
        """The state to which each of some moves leads if it is made once more, or else -1."""
        return [-1] * len(now)

    def turns_on_the_spot(self) -> int | None:
        """How many turns a right angle takes, if there are headings."""
        return None

    def split_heading(self, given: Any) -> tuple[Any, str | None]:
        """The place and the heading of a checked end."""
        return given, None

    # Estimates.

    def heuristic(self, goals: Sequence[S]) -> Estimate[S] | None:
        """A cost that no route from a state to the nearest goal is below, if one is known."""
        if not goals or len(goals) > MAX_ESTIMATED_GOALS:
            return None
        places = list(self.places(goals))
        own = self.own_estimate
        estimate = _nearest_by(own, places) if own else self._stated_heuristic(places)
        return estimate and self.by_state(estimate)

    def _stated_heuristic(self, goals: Sequence[Any]) -> Estimate[Any] | None:
        return None

    def closeness(self, goals: Sequence[S]) -> Estimate[Any] | None:
        """How far a place is from the goals, for a search that may fall short of them."""
        places = list(self.places(goals))
        if self.own_estimate:
            return _nearest_by(self.own_estimate, places)
        if self.distance is None:
            return None
        distances = list(map(self.distance, places))
        return lambda cell: min([distance(cell) for distance in distances])

    # What earlier searches have shown.

    def is_sealed_off(self, start: S, goals: Sequence[S]) -> bool:
        """Whether a remembered region proves that no goal can be reached."""
        return False

    def remember_failure(self, start: S, goals: Sequence[S]) -> None:
        """Keep what proves that no goal can be reached, if that is worth it."""
        return

    def closest_reachable(self, start: S, goals: Sequence[S]) -> Sequence[S] | None:
        """The reachable states that are closest to the goals by ``distance``, if that is quick."""
        return None

    # For an index.

    def listing(self) -> "Listing":
        """The space whose moves an index holds, and how to translate its numbers."""
        raise InvalidInputError(
            f"{self.name} has moves of its own, which prepare cannot list; "
            "list them as a Graph, with Graph.from_edges(..., directed=True), and prepare that"
        )

    # Copies and tables.

    def cached(self, build: Callable[..., _T], *arguments: Hashable) -> _T:
        """Return ``build(self, *arguments)``, which is called only the first time.

        What is built must not refer to the space, so that dropping a world frees it at once.
        """
        key = (build, *arguments)
        if key not in self._cache:
            self._cache[key] = build(self, *arguments)
        table: _T = self._cache[key]
        return table

    def changed(self, **attributes: object) -> Self:
        """A copy with some other attributes, which shares the tables."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **attributes)
        return copy

    def uncached(self) -> Self:
        """A copy without the tables, for a result to keep."""
        return self.changed(_cache={}, index=None)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_cache": {}}


class DenseSpace(Space[int]):
    """A space whose states are nearly all the numbers below its size, so that it can be listed.

    Attributes:
        finals: The states that have no moves in any version of the world.
    """

    finals = range(0)

    @abstractmethod
    def adjacency(self, reverse: bool) -> list[Arcs]:
        """For every number, the moves from that state, or in reverse into it."""

    def neighbours(self, index: int, reverse: bool) -> Iterable[int]:
        """Enough of the moves from a state, or into it, to find all that can be reached."""
        return [end for end, _ in self.moves(reverse)(index)]

    def count_open(self) -> int:
        """How many states are not walls."""
        return self.size

    def changed_since(self, before: Space[Any], most: int) -> set[int] | None:
        """The states at both ends of every move that differs from an earlier version's.

        It is ``None`` if the two are not versions of one world, or differ in over ``most`` states.
        """
        return None

    def listing(self) -> "Listing":
        """This space itself."""
        return Listing(self, list, list)


class Listing(NamedTuple):
    """A space that can be listed, the numbers that some states have in it, and the reverse."""

    space: DenseSpace
    numbers: Callable[[Iterable[Any]], list[int]]
    states: Callable[[Iterable[int]], list[Any]]


def least_cost(space: Space[Any]) -> float:
    """The least cost of any move between two states, which must be numbers."""
    moves, states = space.moves(), filter(space.is_open, range(space.size))
    return min((cost for at in states for end, cost in moves(at) if end != at), default=inf)


def checked_estimate(function: Callable[..., Any], goal: Any = _NO_GOAL) -> Estimate[Any]:
    """Wrap a user's function of a place, or of a place and this goal, to give 0 or more."""

    def estimate(place: Any) -> float:
        value = function(place) if goal is _NO_GOAL else function(place, goal)
        number = value if type(value) is float or type(value) is int else as_number(value)
        if number >= 0:
            return number
        if number < 0:
            return 0  # Below 0 at a goal, it would end the search too early.
        raise InvalidInputError(f"the estimate at {show(place)} is {show(value)}, not a number")

    return estimate


def _unnamed(place: object, successor: object) -> str:
    return ""


def _nearest_by(estimate: Callable[[Any, Any], float], goals: Sequence[Any]) -> Estimate[Any]:
    if len(goals) == 1:
        return checked_estimate(estimate, goals[0])
    return checked_estimate(lambda place: min([estimate(place, goal) for goal in goals]))
