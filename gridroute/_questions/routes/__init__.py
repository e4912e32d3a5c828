"""The public ways to ask for one route."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from math import inf
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, NoReturn, TypedDict, Unpack, overload

from ..._arguments import check_count, check_flag
from ..._engine.best_first import finish
from ..._engine.paths import cheapest_path
from ..._errors import GridrouteError
from ..._rules import GridRule, World, space_of
from ..._space import Space
from ..._space.query import Limit
from ..._world import Cell, CellLike, Grid, Path, S
from ..avoid import Avoid
from .request import Request, goals_of, request_of
from .series import Series
from .tours import check_options, path_via, stops_of


class _Options(TypedDict, Generic[S], total=False):
    """The options of a search, for the overloads."""

    heuristic: Callable[[S], float] | None
    max_cost: float | None
    limit: Limit
    partial: bool
    fewest_turns: bool
    avoid: Avoid[S]
    within: int


@overload
def find_path(
    rule: Grid | GridRule,
    start: CellLike,
    goal: CellLike,
    *,
    via: CellLike | Iterable[CellLike] | None = None,
    reorder: bool = False,
    **options: Unpack[_Options[Cell]],
) -> Path[Cell] | None: ...
@overload
def find_path(
    rule: World[S],
    start: S,
    goal: S,
    *,
    via: S | Iterable[S] | None = None,
    reorder: bool = False,
    **options: Unpack[_Options[S]],
) -> Path[S] | None: ...
def find_path(
    rule: Grid | World[Any],
    start: Any,
    goal: Any,
    *,
    heuristic: Callable[[Any], float] | None = None,
    max_cost: float | None = None,
    limit: Limit = "auto",
    partial: bool = False,
    fewest_turns: bool = False,
    avoid: Avoid[Any] = None,
    within: int = 0,
    via: Any = None,
    reorder: bool = False,
) -> Path[Any] | None:
    """Find a cheapest path between two states.

    Args:
        rule: A :class:`MoveRule`; or a :class:`Grid`, a :class:`Graph` or a function that yields
            ``(state, cost)`` for each move, which stand for one.
        start: The first state.
        goal: The last state.
        heuristic: For A*, a function that estimates the cost from a state to the goal. It must
            be admissible (never too high), but need not be consistent. The built-in
            rules are fastest without one.
        max_cost: Consider only paths that cost at most this much.
        limit: The most states to expand, or ``None`` for no limit. ``"auto"`` sets none for the
            built-in rules, and stops any other rule once it holds two million states.
            A search with a numeric limit ignores what earlier calls have learnt about the world,
            so the same call always gives up, or always does not.
        partial: If the goal is out of reach, return the path to the reachable state closest to
            it, with :attr:`Path.partial` set. Closeness is the heuristic, else the rule's own
            ``estimate``, else the distance across a grid without walls.
        fewest_turns: Among the cheapest paths, return one with the fewest changes of direction.
        avoid: States where no move may end; or a mapping from states to an extra cost of 0 or
            more for entering them, which counts in the path's cost. The start and the goal are
            never avoided.
        within: End at any open cell that is at most so many steps from the goal. With 1, that is
            beside it, and the goal may be a wall. Steps are the rule's own, counted as if there
            were no walls, portals or links; none crosses a fence. ``avoid`` still applies to those
            cells. A ``heuristic`` is then used only to measure closeness for ``partial``.
        via: A stop to pass through, or several in this order. The path may then visit a state
            twice. A stop is never avoided, and ``max_cost`` and ``limit`` hold for the whole route.
            It cannot be combined with ``heuristic``, ``partial``, ``fewest_turns`` or
            ``within``.
        reorder: Visit the stops in the cheapest order. There may be up to 16.

    Returns:
        The path, or ``None`` if there is none within ``max_cost``. A start or goal on a wall
        has none.

    Raises:
        InvalidInputError: A state is not in the world, or an option has no meaning for the rule.
        SearchLimitError: The search reached ``limit``.

    Example:
        >>> from gridroute import Grid, find_path
        >>> find_path(Grid.from_costs([[1, 9, 1], [1, 1, 1]]), (0, 0), (0, 2)).labels
        ('D', 'R', 'R', 'U')
    """
    space = space_of(rule)
    if callable(goal):
        space.check_goal(start, goal)
    stops: list[Any] | None = None
    if via is not None or reorder is not False:
        space, stops = stops_of(space, via, reorder := check_flag("reorder", reorder))
    first, goals = space.start_state(start), [space.end_state(goal)]
    request = request_of(
        space, first, goals, heuristic, max_cost, limit, partial, fewest_turns, avoid, within
    )
    if stops is None:
        return _answer(space, request)
    check_options(heuristic=heuristic, partial=partial, fewest_turns=fewest_turns, within=within)
    return path_via(space, request.trip, stops, reorder)


@overload
def find_nearest(
    rule: Grid | GridRule,
    start: CellLike,
    goals: Iterable[CellLike] | Callable[[Cell], object],
    **options: Unpack[_Options[Cell]],
) -> Path[Cell] | None: ...
@overload
def find_nearest(
    rule: World[S],
    start: S,
    goals: Iterable[S] | Callable[[S], object],
    **options: Unpack[_Options[S]],
) -> Path[S] | None: ...
def find_nearest(
    rule: Grid | World[Any],
    start: Any,
    goals: Any,
    *,
    heuristic: Callable[[Any], float] | None = None,
    max_cost: float | None = None,
    limit: Limit = "auto",
    partial: bool = False,
    fewest_turns: bool = False,
    avoid: Avoid[Any] = None,
    within: int = 0,
) -> Path[Any] | None:
    """Find a cheapest path to any of several goals, in one search.

    Args:
        rule: As for :func:`find_path`.
        start: The first state.
        goals: A collection of states, or a function that says whether a state is a goal.
        heuristic: A cost from a state to the nearest goal that is never too high.
        max_cost: Consider only paths that cost at most this much.
        limit: The most states to expand; as for :func:`find_path`.
        partial: If no goal is within reach, return the path to the state closest to one.
        fewest_turns: Among the cheapest paths, return one with the fewest changes of direction.
        avoid: As for :func:`find_path`. No goal is ever avoided.
        within: As for :func:`find_path`, from any of the goals.

    Returns:
        The path, whose last state is the goal that was reached; or ``None`` if there is none.

    Raises:
        InvalidInputError: A state is not in the world, or an option has no meaning for the rule.
        SearchLimitError: The search reached ``limit``.

    Example:
        >>> from gridroute import Grid, find_nearest
        >>> grid = Grid.from_costs([[9, 1, 1, 1, 1]])
        >>> find_nearest(grid, (0, 1), [(0, 0), (0, 4)]).states[-1]
        (0, 4)
        >>> find_nearest(grid, (0, 4), lambda cell: grid.cost(cell) > 1).cost
        12
    """
    space = space_of(rule)
    first, goals = space.start_state(start), goals_of(space, goals)
    request = request_of(
        space, first, goals, heuristic, max_cost, limit, partial, fewest_turns, avoid, within
    )
    return _answer(space, request)


def _answer(space: Space[S], request: Request[S]) -> Path[Any] | None:
    if request.fewest_turns or request.closeness:
        return finish(Series(space, request, pausing=False).steps())
    return cheapest_path(space, request.trip)


class Search(Generic[S]):
    """A search that advances a few states at a time, so that a game can spread it over frames.

    It takes the arguments of :func:`find_nearest`, where ``goals`` may also be a single state,
    and runs the generic loop. To abandon a search, drop it. It cannot be pickled or copied.

    Attributes:
        done: Whether the search has ended.

    Example:
        >>> from gridroute import Grid, Search
        >>> search = Search(Grid.from_text(["...", "##."]), (0, 0), (1, 2))
        >>> search.advance(1), search.frontier
        (False, ((0, 1),))
        >>> search.advance(100), search.path.cost
        (True, 3)
    """

    @overload
    def __init__(
        self: Search[Cell],
        rule: Grid | GridRule,
        start: CellLike,
        goals: CellLike | Iterable[CellLike] | Callable[[Cell], object],
        **options: Unpack[_Options[Cell]],
    ) -> None: ...
    @overload
    def __init__(
        self,
        rule: World[S],
        start: S,
        goals: S | Iterable[S] | Callable[[S], object],
        **options: Unpack[_Options[S]],
    ) -> None: ...
    def __init__(
        self,
        rule: Grid | World[Any],
        start: Any,
        goals: Any,
        *,
        heuristic: Callable[[Any], float] | None = None,
        max_cost: float | None = None,
        limit: Limit = "auto",
        partial: bool = False,
        fewest_turns: bool = False,
        avoid: Avoid[Any] = None,
        within: int = 0,
    ) -> None:
        self._space = space = space_of(rule)
        first, goals = space.start_state(start), goals_of(space, goals)
        request = request_of(
            space, first, goals, heuristic, max_cost, limit, partial, fewest_turns, avoid, within
        )
        self._series: Series[Any] = Series(space, request, pausing=True)
        self._steps = self._series.steps()
        self._failure: BaseException | None = None
        self._path: Path[S] | None = None
        self.done = False

    def advance(self, states: int = 1) -> bool:
        """Search a little further.

        Args:
            states: The most states to expand now.

        Returns:
            Whether the search has ended, so that :attr:`path` can be read.

        Raises:
            SearchLimitError: The search reached its limit. After any error it cannot go on.

        Example:
            >>> from gridroute import Grid, Search
            >>> search = Search(Grid.from_text("....."), (0, 0), (0, 4))
            >>> search.advance(2), search.advance(10)
            (False, True)
        """
        count = check_count("states", states, 0)
        if self._failure is not None:
            raise GridrouteError("an error ended this search; start a new one") from self._failure
        try:
            for _ in range(0 if self.done else count):
                next(self._steps)
        except StopIteration as end:
            self._path, self.done = end.value, True
        except BaseException as error:
            self._failure = error
            raise
        return self.done

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Search cannot be pickled or copied, since it is a paused computation; "
            "save its arguments instead, and start it again"
        )

    @property
    def path(self) -> Path[S] | None:
        """The result, as from :func:`find_path`. Asking before the end is an error."""
        if not self.done:
            raise GridrouteError("the search has not ended; call advance until it returns True")
        return self._path

    @property
    def frontier(self) -> tuple[S, ...]:
        """The states that wait to be expanded, the next one first."""
        return tuple(dict.fromkeys(self._space.places(self._series.latest.waiting())))

    @property
    def reached(self) -> Mapping[S, float]:
        """The cheapest cost found so far to each state seen."""
        reached, lowest = self._series.latest.reached, dict[S, float]()
        for place, cost in zip(self._space.places(reached), reached.values(), strict=True):
            if cost < lowest.get(place, inf):  # A vehicle has several states at a place.
                lowest[place] = cost
        return MappingProxyType(lowest)


class Glimpse(NamedTuple):
    """A search at one moment, without a copy of all that it has reached.

    Attributes:
        reached: The states in the order in which they were seen. It goes on growing.
        seen: How many of them there were then.
        places: Gives the places of some states.
    """

    reached: Iterable[Any]
    seen: int
    frontier: tuple[Any, ...]
    places: Callable[[Iterable[Any]], Iterable[Any]]


def glimpse_of(search: Search[Any]) -> Glimpse:
    """A search as it is now."""
    reached = search._series.latest.reached
    return Glimpse(reached, len(reached), search.frontier, search._space.places)
