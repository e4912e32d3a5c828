"""The public ways to ask for one route."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from math import inf
from types import MappingProxyType
from typing import Any, Generic, NoReturn, TypedDict, Unpack, overload

from .._arguments import check_amount, check_count, check_flag
from .._engine.paths import PathSearch, cheapest_path
from .._engine.query import NO_PENALTIES, Avoid, Goals, Limit, PathQuery, budget_for, penalties_of
from .._engine.tours import path_via
from .._engine.turning import steered_path_query, steered_path_via
from .._errors import GridrouteError, InvalidInputError, show
from .._rules import GridRule, World
from .._space import Space, route_space_of
from .._space.compile import vehicle_with_stops
from .._world import Cell, CellLike, Grid, Path, S

_NOT_WITH_STOPS = {
    "heuristic": "it estimates the cost to one goal, and each leg has its own",
    "partial": "a route could fall short of any of them",
    "fewest_turns": "the straightest legs may still turn at each stop",
    "within": "it could be meant for the stops or only for the goal",
}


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
    via: Iterable[CellLike] | None = None,
    reorder: bool = False,
    **options: Unpack[_Options[Cell]],
) -> Path[Cell] | None: ...
@overload
def find_path(
    rule: World[S],
    start: S,
    goal: S,
    *,
    via: Iterable[S] | None = None,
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
    via: Iterable[Any] | None = None,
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
        via: Stops to pass through, in this order. The path may then visit a state twice. A stop is
            never avoided, and ``max_cost`` and ``limit`` hold for the whole route. It cannot be
            combined with ``heuristic``, ``partial``, ``fewest_turns`` or ``within``.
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
    space = route_space_of(rule)
    start, goal = space.check_ends(start, goal)
    query = _query(
        space, start, [goal], heuristic, max_cost, limit, partial, fewest_turns, avoid, within
    )
    if via is not None or reorder is not False:
        stops = _stops(query, via, check_flag("reorder", reorder))
        if stops is not None:
            if space.vehicle:
                query = replace(query, space=vehicle_with_stops(rule, len(stops)))
            return _path_via(query, stops, goal, bool(reorder))
    return cheapest_path(steered_path_query(query))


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
    space = route_space_of(rule)
    start, goals = space.check(start), _goals(space, goals)
    query = _query(
        space, start, goals, heuristic, max_cost, limit, partial, fewest_turns, avoid, within
    )
    return cheapest_path(steered_path_query(query))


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
        space = route_space_of(rule)
        start, goals = space.check(start), _goals(space, goals)
        query = _query(
            space, start, goals, heuristic, max_cost, limit, partial, fewest_turns, avoid, within
        )
        query = steered_path_query(query)
        self._steering = space.vehicle.steering if space.vehicle else None
        self._search: PathSearch[Any] = PathSearch(query, pausing=True)
        self._steps = self._search.steps()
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
        waiting, steering = self._search.latest.frontier.waiting(), self._steering
        return tuple(dict.fromkeys(map(steering.place, waiting)) if steering else waiting)

    @property
    def reached(self) -> Mapping[S, float]:
        """The cheapest cost found so far to each state seen."""
        reached, steering = self._search.latest.reached, self._steering
        if steering:  # Of the headings at a place, the cheapest comes last.
            states = sorted(reached, key=reached.__getitem__, reverse=True)
            reached = {steering.place(state): reached[state] for state in states}
        return MappingProxyType(reached)


def _goals(space: Space[S], goals: Any) -> Goals[S]:
    checked: Goals[S] = goals if callable(goals) else space.states_of(goals, "goals")
    return checked


def _query(
    space: Space[S],
    start: Any,
    goals: Goals[S],
    heuristic: Any,
    max_cost: float | None,
    limit: Limit,
    partial: bool,
    fewest_turns: bool,
    avoid: Avoid[S],
    within: int,
) -> PathQuery[S]:
    """Check the arguments, but for the ends, and put them in one value."""
    penalties = NO_PENALTIES
    if avoid is not None:
        penalties = penalties_of(space, avoid, _exemption(start, goals))
    if heuristic is not None and not callable(heuristic):
        raise InvalidInputError(
            f"heuristic must be a function of a state, not {show(heuristic)}; "
            "for a mapping, pass its get method"
        )
    bound, budget = check_amount("max_cost", max_cost), budget_for(space, limit)
    partial, fewest_turns = check_flag("partial", partial), check_flag("fewest_turns", fewest_turns)
    query = PathQuery(
        space, penalties, bound, budget, start, goals, heuristic, partial, fewest_turns
    )
    if type(within) is int and not within:
        return query
    return _widened(query, check_count("within", within, 0))


def _stops(query: PathQuery[S], via: Any, reorder: bool) -> list[S] | None:
    """Check the argument ``via``, and that the other options have a meaning with it."""
    space = query.space
    if via is None:
        if reorder:
            raise InvalidInputError("reorder=True needs stops to put in order, given as via")
        return None
    for name, reason in _NOT_WITH_STOPS.items():
        if getattr(query, name):
            raise InvalidInputError(f"{name} has no clear meaning with stops on the way: {reason}")
    if isinstance(via, set | frozenset) and len(via) > 1 and not reorder:
        raise InvalidInputError("a set of stops has no order; pass a list, or reorder=True")
    if isinstance(via, str | set | frozenset):
        return space.states_of(via, "via")
    return list(map(space.check, space.in_order(via, "via")))


def _path_via(query: PathQuery[S], stops: list[S], goal: S, reorder: bool) -> Path[S] | None:
    exempt = set(stops)
    penalties = {it: cost for it, cost in query.penalties.items() if it not in exempt}
    query = replace(query, penalties=penalties)
    if not query.space.vehicle:
        return path_via(query, stops, goal, reorder)
    if reorder:
        raise InvalidInputError(
            "reorder=True cannot take Turning, where the cost of a leg depends on those before "
            "it; find an order on the world within it, and pass the stops in that order"
        )
    return steered_path_via(query, stops, goal)


def _exemption(start: S, goals: Goals[S]) -> Callable[[S], object]:
    if callable(goals):
        return lambda state: state == start or goals(state)
    return {start, *goals}.__contains__


def _widened(query: PathQuery[S], steps: int) -> PathQuery[S]:
    """The query whose goals are the cells within some steps of those of another."""
    space, goals, penalties = query.space, query.goals, query.penalties
    if not steps:
        return query
    ends = space.within(() if callable(goals) else goals, steps, reverse=True)
    if not callable(goals):
        ends = [end for end in ends if penalties.get(end, 0) < inf]
        return replace(query, goals=ends, within=steps, aims=goals)
    is_goal, surroundings = cache(goals), space.surroundings
    assert surroundings

    def is_near_goal(cell: S) -> bool:
        is_free = penalties.get(cell, 0) < inf
        return is_free and any(map(is_goal, surroundings([cell], steps, False)))

    return replace(query, goals=is_near_goal, within=steps)
