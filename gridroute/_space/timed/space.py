"""The space of a traveller in time. A state is a ``Stay``, or else an end state of the world."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import compress, count, islice, pairwise
from math import inf
from typing import Any, NoReturn, Self, TypeVar

from ..._costs import rounded_down
from ..._errors import InvalidInputError, show
from ..._moves.heuristics import Estimate
from ..._world import Path, path_on
from ..query import Trip
from ..space import Moves, Space
from ..tour import TourSpace
from .spans import is_open
from .timetable import Timetable
from .traffic import FREE_FLOW, profile_between
from .traveller import Found, Stay, Traveller, Way

_T = TypeVar("_T")

WAIT = "wait"
_ROWS_KEPT = 2**17


@dataclass(frozen=True)
class Departure:
    """A start with its time of leaving, from :meth:`Timed.at`."""

    place: Any
    time: float


class TimedSpace(Space[Any]):
    """A world with a timetable. A total is the time since leaving."""

    name, family, has_end_states = "Timed", "timed", True
    is_constant = has_moves_into = False

    def __init__(self, world: Space[int], timetable: Timetable) -> None:
        self._cache, self.world, self.timetable, self.size = {}, world, timetable, world.size
        self.lattice, self.graph, self.backdrop = world.lattice, world.graph, world.backdrop
        self.surroundings, self.label = world.surroundings, partial(_label, world.label)
        if timetable.profile:
            self.relaxation = _Untimed(self.changed())

    @property
    def plain(self) -> Space[int]:
        """The space of the sites."""
        return self.world.plain

    def check(self, given: Any) -> Any:
        """A place or a ``Departure`` in its normal form."""
        if not isinstance(given, Departure):
            return self.world.check(given)
        if self.timetable.has_turns and given.time % 1:
            raise InvalidInputError(
                f"movers and patrols go turn by turn, so leave at a whole time, not {given.time}"
            )
        return Departure(self.world.check(given.place), given.time)

    def start_state(self, given: Any) -> Stay:
        """The stay at the start. It closes at once, if the place is closed or taken then."""
        given = self.check(given)
        place, time = (given.place, given.time) if isinstance(given, Departure) else (given, 0)
        state = self.world.start_state(place)
        spans = self.timetable.closed.get(self.world.site(state))
        opens, closes = spans.around(time) if spans else (time, inf)
        return Stay(state, closes if opens == time else time, time)

    def end_state(self, given: Any) -> int:
        """The world's own."""
        return self.world.end_state(_without_time(given))

    def site_of(self, given: Any) -> int:
        """The world's own."""
        return self.world.site_of(_without_time(given))

    def key_state(self, key: Any, is_start: bool) -> Any:
        """The start or end state for a key."""
        return (
            self.start_state(key) if is_start else self.world.key_state(_without_time(key), False)
        )

    def as_goal(self, start: Any) -> Any:
        """A start without its time."""
        return start.place if isinstance(start, Departure) else start

    def site(self, state: Any) -> int:
        """The site of a state's place."""
        return self.world.site(untimed(state))

    def place(self, state: Any) -> Any:
        """The place of a state."""
        return self.world.place(untimed(state))

    def is_open(self, state: Any) -> bool:
        """Whether the place of a state is not a wall."""
        return self.world.is_open(untimed(state))

    def can_start(self, state: Stay) -> bool:
        """Whether the start is open at the time of leaving."""
        return self.is_open(state) and state.leaving < state.closes

    def check_penalties(self, penalties: Mapping[Any, float]) -> None:
        """Among movers, no move may take longer."""
        if self.timetable.has_turns and min(penalties.values(), default=inf) < inf:
            raise not_in_turns("avoid has an extra cost")

    def at_ends(self, of_place: Callable[[Any], _T], elsewhere: _T) -> Callable[[Any], _T]:
        """A function of places, for the end states."""
        of_state = self.world.at_ends(of_place, elsewhere)
        return lambda state: of_state(state) if type(state) is int else elsewhere

    def by_site(self, values: Mapping[Any, float], is_start: bool) -> Mapping[Any, float]:
        """The earliest arrival at each site."""
        ends = sorted(state for state in values if type(state) is int)
        return self.world.by_site({state: values[state] for state in ends}, is_start)

    def within(self, states: Iterable[Any], steps: int, reverse: bool) -> list[Any]:
        """The cells around some goals; or around some starts, with their times of leaving."""
        if reverse:
            return self.world.within(states, steps, reverse)
        return [
            Departure(cell, stay.leaving)
            for stay in states
            for cell in self.world.within([stay.state], steps, reverse)
        ]

    def tour(self, trip: Trip[Any], stops: Sequence[int]) -> tuple[Space[Any], Trip[Any]]:
        """The earliest arrival at a stop may be one from which there is no way on."""
        world = TourSpace(self.world, stops)
        staged = world.trip(trip._replace(start=trip.start.state))
        tour = self.changed(world=world, size=world.size, relaxation=None, _cache={})
        return tour, staged._replace(start=trip.start._replace(state=staged.start))

    def path(self, states: Sequence[Any], cost: float) -> Path[Any]:
        """The path through some states. It has a wait for each try, until it is billed."""
        if untimed(states[-1]) == untimed(states[max(len(states) - 2, 0)]) and len(states) > 1:
            states = states[:-1]
        are_waits = [type(state) is Stay and bool(state.awaited) for state in states]
        moved = [untimed(it) for it, is_wait in zip(states, are_waits, strict=True) if not is_wait]
        path = self.world.path(moved, cost)
        places, labels = [path.states[0]], list[str]()
        moves = zip(path.states[1:], path.labels, strict=True)
        for is_wait in are_waits[1 : len(path.states) + sum(are_waits)]:
            place, label = (places[-1], WAIT) if is_wait else next(moves)
            places.append(place)
            labels.append(label)
        return path_on(self.terms, tuple(places), cost, tuple(labels))

    def billed(
        self,
        path: Path[Any],
        start: Stay,
        penalties: Mapping[Any, float],
        totals: Iterable[float] | None = None,
        stops: Sequence[Any] = (),
    ) -> Path[Any]:
        """A path that knows its times, and in which waits that follow each other are one."""
        if totals is None:
            return path
        places, labels, times = path.states, path.labels, tuple(islice(totals, len(path.states)))
        if WAIT in labels:
            waits = [
                it == WAIT and a == b for it, (a, b) in zip(labels, pairwise(places), strict=True)
            ]
            kept = [not all(pair) for pair in pairwise([False, *waits, False])]
            places, times = tuple(compress(places, kept)), tuple(compress(times, kept))
            labels = tuple(compress(labels, kept[1:]))
        terms = self.terms._replace(known=times, leaving=start.leaving)
        return path_on(terms, places, path.cost, labels)

    def ways(self, penalties: Mapping[int, float]) -> Callable[[int], Sequence[Way]]:
        """The moves from each state of the world, with their penalties and their traffic."""
        return _ways(self, penalties) if penalties else self.cached(_ways)

    def moves_given(self, totals: Mapping[Any, float], query: Any, reverse: bool) -> Moves[Any]:
        """The moves and the waits from a state, at the time at which the search gets there."""
        ways, travellers = self.ways(query.penalties), dict[float, Traveller]()

        def moves(state: Stay | int) -> Found:
            if isinstance(state, int):
                return []
            if state.leaving not in travellers:
                travellers[state.leaving] = Traveller(self.world, self.timetable, ways, query)
            return travellers[state.leaving].moves(state, totals[state])

        return moves

    def moves(self, reverse: bool = False) -> NoReturn:
        """Refuse, since there are none without a time."""
        self.need_fixed_moves("this question")

    def listing(self) -> NoReturn:
        """Refuse."""
        self.need_fixed_moves("prepare")

    def need_fixed_moves(self, what: str) -> NoReturn:
        """Refuse."""
        raise InvalidInputError(
            f"{what} cannot take Timed, whose moves depend on when they are made; "
            "to leave the time out, pass the world within it"
        )

    def sample_costs(self) -> Iterable[float]:
        """Those of the world; and traffic makes fractions."""
        return [*self.world.sample_costs(), *[0.5] * self.timetable.has_traffic]

    def heuristic(self, goals: Sequence[Any]) -> Estimate[Any] | None:
        """That of the world, in the lightest traffic. A function's may be as light as it likes."""
        profile = self.timetable.profile
        estimate = profile and self.world.heuristic(goals)
        if not (profile and estimate):
            return None
        factor = _least_factor(profile.factors)
        return lambda state: estimate(untimed(state)) * factor

    def closeness(self, goals: Sequence[Any]) -> Estimate[Any] | None:
        """That of the world."""
        return self.world.closeness(goals)

    def uncached(self) -> Self:
        """A copy without the tables and the timetable."""
        nothing = Timetable(self.plain, {})
        return self.changed(
            _cache={}, world=self.world.uncached(), timetable=nothing, relaxation=None
        )


class _Untimed:
    """The relaxation in which nothing closes. Where all traffic is alike, it changes no route."""

    def __init__(self, timed: TimedSpace) -> None:
        self._timed, self.space = timed, timed.world
        self._profile = timed.timetable.profile or FREE_FLOW
        self.least_factor = _least_factor(self._profile.factors)

    def relaxed(self, state: Any) -> int:
        return untimed(state)

    def followed(self, path: Path[Any], start: Stay) -> Path[Any] | int:
        timetable, places, site_of = self._timed.timetable, path.states, self.space.site_of
        has_steps_of_1 = self.space.is_constant and self.space.has_unit_costs()
        totals = range(len(places)) if has_steps_of_1 and path.cost == path.moves else path.costs
        if timetable.has_turns and totals[-1] != path.moves:
            raise not_in_turns("a turn has a price")
        times: Sequence[float] = totals
        if timetable.has_traffic:
            times = [self._profile.duration(start.leaving, total) for total in totals]
        for at in compress(count(), map(timetable.watched.__contains__, places)):
            site, onward = site_of(places[at]), site_of(places[min(at + 1, path.moves)])
            now = start.leaving + times[at]
            if not is_open(timetable.closed.get(site), now):
                return site
            if not is_open(timetable.barred.get(site, {}).get(onward), now):
                return onward
        cost = times[-1] if timetable.has_traffic else path.cost
        return self._timed.billed(Path(places, cost, path.labels), start, {}, times)


def untimed(state: Any) -> int:
    """The state of the world within one of this space."""
    inner: int = state if type(state) is int else state.state
    return inner


def not_in_turns(fault: str) -> InvalidInputError:
    """The error for movers in a world whose moves do not all take one turn."""
    return InvalidInputError(
        f"movers and patrols need moves that all cost 1, but {fault}; "
        "give the times at which each place is taken in closed"
    )


def _ways(space: TimedSpace, penalties: Mapping[int, float] = {}) -> Callable[[int], Sequence[Way]]:
    world, timetable = space.world, space.timetable
    moves, profile, traffic = world.penalised_moves(penalties), timetable.profile, timetable.traffic

    def ways(state: int) -> list[Way]:
        found = []
        for end, cost in moves(state):
            if world.has_end_states and world.is_end(end):
                found.append((end, cost, FREE_FLOW))
            elif timetable.has_turns and cost != 1:
                raise not_in_turns(f"a move from {show(world.place(state))} costs {cost}")
            elif callable(traffic):
                found.append((end, cost, profile_between(traffic, *world.places([state, end]))))
            else:
                found.append((end, cost, profile or FREE_FLOW))
        return found

    return lru_cache(_ROWS_KEPT)(ways)


def _least_factor(factors: Sequence[float]) -> float:
    return 1 if min(factors) == 1 else rounded_down(min(factors))


def _without_time(given: Any) -> Any:
    if isinstance(given, Departure):
        raise InvalidInputError(
            f"only a start has a time, so pass {show(given.place)} by itself; "
            "to arrive by some time, use max_cost"
        )
    return given


def _label(label: Callable[[Any, Any], str], place: Any, successor: Any) -> str:
    return WAIT if place == successor else label(place, successor)
