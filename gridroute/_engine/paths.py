"""A cheapest path: by a kernel if one serves, else by best-first search."""

from collections.abc import Callable, Mapping, Sequence
from itertools import filterfalse, islice
from math import inf
from typing import Any

from .._costs import cheaper, with_slack
from .._kernels import DECLINED, Declined, most_nearby
from .._kernels.select import KERNELS, first_answer, tries_before_a_field
from .._space import Flood, Space, Trip
from .._space.query import ceiling_of
from .._space.space import Relaxation
from .._world import Path, S
from .best_first import BestFirst
from .bidirectional import from_both_ends
from .fields import field_of


def cheapest_path(space: Space[S], trip: Trip[S]) -> Path[Any] | None:
    """Answer a query, which is offered to the kernels once."""
    start, goals, max_cost, penalties, budget, heuristic, is_goal = trip
    if not space.can_start(start):
        return None
    is_guided = heuristic is not None or budget.left < space.size
    if is_goal:
        nearest = DECLINED if is_guided else _nearest_goal(space, trip, is_goal)
        if nearest is DECLINED:
            return _by_best_first(space, trip)
        goals = nearest
    if start in goals:
        return space.billed(space.path([start], 0), start, penalties, [0])
    if len(goals) != 1 or not space.is_open(goals[0]):
        goals = list(filter(space.is_open, goals))
    may_remember = budget.limit == inf  # Else to give up would depend on earlier calls.
    if not goals or (may_remember and space.is_sealed_off(start, goals)):
        return None
    bound = max_cost if max_cost == inf else ceiling_of(space, max_cost, penalties).value
    kernels = KERNELS[space.family]
    is_unchanged = goals is trip.goals and bound == max_cost
    offer = trip if is_unchanged else Trip(start, goals, bound, penalties, budget, heuristic)
    path: Path[Any] | Declined | None
    path = first_answer(kernels.guided_paths if is_guided else kernels.paths, space, offer)
    if path is DECLINED and space.relaxation and not is_guided:
        path = _by_relaxation(space, space.relaxation, offer._replace(max_cost=max_cost))
    elif path is DECLINED:
        path = _by_best_first(space, offer._replace(max_cost=max_cost))
    elif path and (penalties or space.plain is not space):
        path = space.billed(path, start, penalties)
    if path is None and may_remember and max_cost == inf and not (penalties or space.index):
        space.remember_failure(start, goals)
    return path


def goal_test(trip: Trip[S]) -> Callable[[S], object]:
    """The function that says whether a state is a goal."""
    return trip.is_goal or set(trip.goals).__contains__


def path_of(
    space: Space[S], trip: Trip[S], states: Sequence[S], reached: Mapping[S, float]
) -> Path[Any]:
    """The path through some states, given the totals of the search that found them."""
    path = space.path(states, reached[states[-1]])
    return space.billed(path, trip.start, trip.penalties, map(reached.__getitem__, states))


def _by_best_first(space: Space[S], trip: Trip[S]) -> Path[Any] | None:
    heuristic = trip.heuristic or space.heuristic(trip.goals)
    if space.is_symmetric and trip.goals and heuristic is None:
        return from_both_ends(space, trip)
    search = BestFirst.over(space, trip, heuristic)
    states = search.run([trip.start], goal_test(trip))
    return None if states is None else path_of(space, trip, states, search.reached)


def _by_relaxation(space: Space[S], relaxation: Relaxation, trip: Trip[S]) -> Path[Any] | None:
    """Try a few best routes of an easier problem, each round the obstacles of those before.

    If all fail, that problem's field guides A*.
    """
    easy, factor, relaxed = relaxation.space, relaxation.least_factor, relaxation.relaxed
    goals, most = list(map(relaxed, trip.goals)), trip.max_cost
    penalties: Any = trip.penalties
    bound = most if factor == 1 else with_slack(most / factor)
    attempt = Trip(relaxed(trip.start), goals, bound, penalties)
    best = cheapest_path(easy, attempt)
    if best is None:
        return None
    reach, direct = best.cost, easy.heuristic(goals) or (lambda _: 0)
    for tries_left in reversed(range(tries_before_a_field())):
        found = relaxation.followed(best, trip.start)
        if isinstance(found, Path):
            return None if cheaper(most, found.cost) else found
        if not tries_left or found in map(easy.site, [attempt.start, *goals]):
            break
        attempt = attempt._replace(max_cost=reach, penalties={**attempt.penalties, found: inf})
        if (best := cheapest_path(easy, attempt)) is None:
            break
    rest = field_of(easy, Flood(dict.fromkeys(goals, 0), reach, penalties, reverse=True))[0]

    def heuristic(state: S) -> float:
        left = rest.get(near := relaxed(state))
        return factor * (max(reach, direct(near)) if left is None else left)

    return _by_best_first(space, trip._replace(heuristic=heuristic))


def _nearest_goal(
    space: Space[S], trip: Trip[S], is_goal: Callable[[S], object]
) -> Sequence[S] | Declined:
    """The first state that passes a test, in order of cost from the start; or none."""
    kernels = KERNELS[space.family].visits
    # Kernels pay a penalty on leaving a state, so they would find a goal that has one too soon.
    if not kernels or any(map(is_goal, trip.penalties)):
        return DECLINED
    found, tested = list[S](), set[S]()

    def until(states: Sequence[S]) -> bool:
        states = list(filterfalse(tested.__contains__, states))
        if len(tested) <= most_nearby(space):  # The next kernel shows these again.
            tested.update(states)
        found.extend(islice(filter(is_goal, states), 1))
        return bool(found)

    bound = ceiling_of(space, trip.max_cost, trip.penalties).value
    answer = first_answer(kernels, space, Flood({trip.start: 0}, bound, trip.penalties), until)
    return DECLINED if answer is DECLINED else found
