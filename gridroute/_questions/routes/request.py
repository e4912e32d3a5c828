"""The arguments of a call for one route, checked and turned into states."""

from collections.abc import Callable, Sequence
from functools import cache
from math import inf
from typing import Any, Generic, NamedTuple, TypeAlias

from ..._arguments import check_amount, check_count, check_flag
from ..._errors import InvalidInputError, show
from ..._moves.heuristics import Estimate
from ..._space import NO_PENALTIES, Limit, Space, Trip, budget_for
from ..._space.space import checked_estimate
from ..._world import S
from ..avoid import Avoid, penalties_of

# End states, or the user's function that says whether a place is a goal.
Goals: TypeAlias = Sequence[S] | Callable[[Any], object]


class Request(NamedTuple, Generic[S]):
    """A query for a cheapest path, and what else is wanted of that path.

    Attributes:
        closeness: With ``partial=True``, how far a state is from the goals.
        aims: The goals that were asked for, if that closeness is the board's own distance.
    """

    trip: Trip[S]
    fewest_turns: bool = False
    closeness: Estimate[S] | None = None
    aims: Sequence[S] = ()


def goals_of(space: Space[S], goals: Any) -> Goals[S]:
    """Check the argument ``goals``."""
    if callable(goals):
        test: Callable[[Any], object] = goals
        return test
    return list(dict.fromkeys(space.one_or_many(goals, "goals", space.end_state)))


def request_of(
    space: Space[S],
    start: S,
    goals: Goals[S],
    heuristic: Any,
    max_cost: float | None,
    limit: Limit,
    partial: bool,
    fewest_turns: bool,
    avoid: Avoid[Any],
    within: int,
) -> Request[S]:
    """Check the options of a search between two states."""
    if heuristic is not None and not callable(heuristic):
        raise InvalidInputError(
            f"heuristic must be a function of a state, not {show(heuristic)}; "
            "for a mapping, pass its get method"
        )
    given = None if heuristic is None else checked_estimate(heuristic)
    is_goal: Callable[[S], object] | None = space.at_ends(goals, None) if callable(goals) else None
    ends = () if callable(goals) else goals
    penalties = NO_PENALTIES
    if avoid is not None:
        penalties = penalties_of(space, avoid, _exemption(space, start, goals))
    bound = inf if max_cost is None else check_amount("max_cost", max_cost)
    estimate = given and space.by_state(given)
    trip = Trip(start, ends, bound, penalties, budget_for(space, limit), estimate, is_goal)
    if type(within) is not int or within:
        trip = _widened(space, trip, goals, check_count("within", within, 0))
    if partial is False and fewest_turns is False:
        return Request(trip)
    fewest_turns = check_flag("fewest_turns", fewest_turns)
    if fewest_turns:
        space.need_fixed_moves("fewest_turns=True")
    if fewest_turns and not space.has_directions:
        raise InvalidInputError(
            f"fewest_turns=True has no meaning for {space.name}, whose moves have "
            "no direction; define label to name each move's direction"
        )
    if not check_flag("partial", partial) or not (is_goal or ends):
        return Request(trip, fewest_turns)
    closeness = given or (space.closeness(ends) if ends else None)
    if closeness is None:
        raise InvalidInputError(
            "partial=True needs to know how close a state is to the goal: pass a heuristic"
        )
    aims = () if given or space.own_estimate else ends
    return Request(trip, fewest_turns, space.at_ends(closeness, inf), aims)


def _exemption(space: Space[S], start: S, goals: Goals[S]) -> Goals[S]:
    """The sites that are never avoided, or a test for them."""
    if callable(goals):
        origin = space.site(start)
        return lambda site: site == origin or goals(space.plain.place(site))
    return list(map(space.site, [start, *goals]))


def _widened(space: Space[S], trip: Trip[S], goals: Goals[S], steps: int) -> Trip[S]:
    """The query whose goals are the cells within some steps of those of another.

    A heuristic for a goal is too high for the cells around it, so it is dropped.
    """
    if not steps:
        return trip
    cells, surroundings = space.within(trip.goals, steps, reverse=True), space.surroundings

    def is_free(cell: Any) -> bool:
        return not trip.penalties or trip.penalties.get(space.site_of(cell), 0) < inf

    if not callable(goals):
        return trip._replace(
            goals=list(map(space.end_state, filter(is_free, cells))), heuristic=None
        )
    is_goal = cache(goals)
    assert surroundings

    def is_near_goal(cell: Any) -> bool:
        return is_free(cell) and any(map(is_goal, surroundings([cell], steps, False)))

    return trip._replace(is_goal=space.at_ends(is_near_goal, False), heuristic=None)
