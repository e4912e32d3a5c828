"""A rule around another, for a world that changes with time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from math import inf
from typing import Any

from .._arguments import FrozenMap, as_number, check_amount, is_number, items_of
from .._errors import InvalidInputError, show
from .._space import Space, Trip
from .._space.timed.space import WAIT, Departure, TimedSpace, not_in_turns
from .._space.timed.spans import Span
from .._space.timed.timetable import Timetable
from .._space.timed.traffic import checked_changes
from .._world import Board, Graph, S
from .._world.caches import lazy
from .base import CompiledRule, MoveRule, check_not_replaced
from .compile import rule_of, space_of


@dataclass(frozen=True)
class Timed(CompiledRule[S]):
    """The moves of another world, among doors that close, others who move, and traffic.

    A move takes as long as it costs, and the traveller may wait. The answer is the earliest
    arrival: a path's costs are the time since leaving, and a wait repeats its place under the
    label ``"wait"``. :doc:`/time` lists the questions that take this rule.

    Attributes:
        world: A :class:`Grid`, a :class:`Volume` or a :class:`Graph`; or a :class:`Step`, a
            :class:`Step3D`, a :class:`Hex` or a :class:`Turning`.
        closed: The spans of some places. With ``(begin, end)``, nobody may be there from
            ``begin`` up to, but not including, ``end``. With ``(begin, end, every)``, the span
            then repeats.
        movers: For each of some others, its place at time 0, 1, 2 and so on; or a :class:`Plan`.
            Each stays at its last place. The traveller never shares a place with one, trades
            places with one, or crosses one diagonally. All moves must cost 1.
        patrols: The same for others who begin again after their last place.
        traffic: A list of ``(time, factor)``, or a function of a move's two places that returns
            one. From that time on, a move takes so many times as long.

    Raises:
        InvalidInputError: The world is of another kind, an entry is malformed, or there are
            movers or patrols where some move does not take 1.

    Example:
        >>> from gridroute import Grid, Timed, find_path
        >>> rule = Timed(Grid.from_text("..."), closed={(0, 2): [(0, 5)]})
        >>> path = find_path(rule, (0, 0), (0, 2))
        >>> path.labels, path.costs
        (('R', 'wait', 'R'), (0, 1, 4, 5))
    """

    world: MoveRule[S] | Graph[S] | Board[S]
    _: KW_ONLY
    closed: Mapping[S, Iterable[Sequence[float]]] | None = None
    movers: Any = ()
    patrols: Iterable[Iterable[S]] = ()
    traffic: Iterable[Sequence[float]] | Callable[[S, S], Any] | None = field(
        default=None, hash=False
    )

    def __post_init__(self) -> None:
        world = self._inner
        movers = getattr(self.movers, "paths", self.movers)
        object.__setattr__(self, "closed", _checked_closed(self.closed, world.plain))
        object.__setattr__(self, "movers", _checked_tracks(movers, "movers", world.plain))
        object.__setattr__(self, "patrols", _checked_tracks(self.patrols, "patrols", world.plain))
        if not callable(self.traffic):
            object.__setattr__(self, "traffic", checked_changes(self.traffic, "traffic") or None)
        if (self.movers or self.patrols) and self.traffic is not None:
            raise not_in_turns("traffic changes how long they take")
        if (self.movers or self.patrols) and not world.has_unit_costs():
            raise not_in_turns(world.other_cost() or "some have a factor, as diagonal_cost is one")

    def at(self, place: Any, time: float) -> S:
        """Return a start that is left at some time, and not at time 0.

        Args:
            place: The cell or the node, or a value from :meth:`Turning.facing`.
            time: The time of leaving, which is 0 or more.

        Returns:
            A value to pass in place of the start.

        Raises:
            InvalidInputError: The place is not in the world, or the time is no finite number.

        Example:
            >>> from gridroute import Grid, Timed, find_path
            >>> rule = Timed(Grid.from_text("..."), traffic=[(100, 3)])
            >>> find_path(rule, rule.at((0, 0), 450), (0, 2)).cost
            6
        """
        if (leaving := check_amount("time", time)) == inf:
            raise InvalidInputError(f"time must be a finite number, not {show(time)}")
        start: S = self.check(Departure(place, leaving))  # It goes wherever a start does.
        return start

    def check(self, state: Any) -> Any:
        """Return a place or a value from :meth:`at` in its normal form."""
        return self._space.check(state)

    def moves(self, state: Any) -> Iterable[tuple[Any, float]]:
        """Return the moves that can begin at once, and the waits for those that cannot.

        Each leads to a place with its time, as from :meth:`at`.
        """
        space = self._space
        start = space.start_state(state)
        moves = space.moves_given({start: 0}, Trip(start, ()), False)
        found = moves(start) if space.can_start(start) else ()
        return [
            (Departure(space.world.named(stay.state), start.leaving + duration), duration)
            for stay, duration in found
            if not isinstance(stay, int)
        ]

    def label(self, state: Any, successor: Any) -> str:
        """Return ``"wait"``, or the label that a move has in the world."""
        space = self._space
        ends = [space.check(it) for it in (state, successor)]
        if len({space.site(space.start_state(it)) for it in ends}) == 1:
            return WAIT
        return rule_of(self.world).label(*map(space.as_goal, ends))

    @lazy
    def _inner(self) -> Space[int]:
        is_world = isinstance(self.world, MoveRule | Graph | Board)
        space = space_of(self.world) if is_world else None
        if space is None or space.family in ("", "slides", "timed"):
            raise InvalidInputError(
                "Timed needs a Grid, Volume, Graph, Step, Step3D, Hex or Turning, not "
                f"{space.name if space else show(self.world)}; list other moves as a Graph"
            )
        return space

    @lazy
    def _space(self) -> TimedSpace:
        options: Any = self.closed or {}, self.movers, self.patrols, self.traffic or ()
        return TimedSpace(self._inner, Timetable(self._inner.plain, *options))

    def _compiled(self) -> Space[Any]:
        check_not_replaced(self, Timed)
        return self._space


def _checked_place(given: Any, name: str, plain: Space[int]) -> Any:
    try:
        return plain.check(given)
    except InvalidInputError as error:
        raise InvalidInputError(f"{name}: {error}") from None


def _checked_tracks(given: Any, name: str, plain: Space[int]) -> tuple[tuple[Any, ...], ...]:
    if isinstance(given, Mapping):
        raise InvalidInputError(f"{name} is a list, not a mapping; pass its values()")
    tracks = []
    for number, track in enumerate(() if given is None else items_of(given, name, "lists")):
        entry = f"{name}[{number}]"
        if isinstance(track, str | set | frozenset | Mapping):
            raise InvalidInputError(f"{entry} must list a place for each time, not {show(track)}")
        places = enumerate(items_of(track, entry, "places, one for each time"))
        tracks.append(tuple(_checked_place(it, f"{entry}[{at}]", plain) for at, it in places))
        if not tracks[-1]:
            raise InvalidInputError(f"{entry} is empty; it needs a place for time 0")
    return tuple(tracks)


def _checked_closed(given: Any, plain: Space[int]) -> Mapping[Any, tuple[Any, ...]] | None:
    if given is None:
        return None
    if not isinstance(given, Mapping):
        raise InvalidInputError(
            f"closed is {{place: [(begin, end), ...]}}, not {show(given)}; "
            "to close places for a whole query, use avoid"
        )
    closed: dict[Any, tuple[Span, ...]] = {}
    for key, value in given.items():
        name = f"closed[{show(key)}]"
        place, spans = _checked_place(key, name, plain), list(items_of(value, name, "spans"))
        spans = [spans] if spans and is_number(spans[0]) else spans
        closed[place] = closed.get(place, ()) + tuple(_checked_span(it, name) for it in spans)
    return FrozenMap(closed)


def _checked_span(given: Any, name: str) -> Span:
    parts = list(given) if isinstance(given, Iterable) and not isinstance(given, set) else []
    if len(parts) not in (2, 3) or not all(is_number(it) and it == it for it in parts):
        fault = "is not (begin, end) or (begin, end, every) in numbers"
    elif (span := Span(*map(as_number, parts))).end < span.begin:
        fault = "ends before it begins"
    elif span.every <= 0:
        fault = "must repeat after a time above 0"
    else:
        return span
    raise InvalidInputError(f"the span {show(given)} of {name} {fault}")
