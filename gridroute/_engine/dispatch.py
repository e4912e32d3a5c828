"""Putting a query to the index or the kernels: from states to numbers, and back.

Each function returns ``DECLINED`` if none of them answers. The caller then runs best-first search.
"""

from collections.abc import Callable, Sequence
from itertools import filterfalse
from math import inf
from typing import Any

from .._rules import Estimate
from .._space import DECLINED, Declined, NumberedSpace, Space
from .._world import Path, S
from .best_first import finish
from .dag import straightest
from .kernels import Field, Flood, Trip, buckets
from .query import NO_PENALTIES, FieldQuery, PathQuery, Query
from .select import KERNELS, first_answer


def path(
    query: PathQuery[S], goals: Sequence[S], may_look_up: bool = False
) -> Path[S] | Declined | None:
    """A cheapest path to any of the goals, which it ``may_look_up`` in a prepared index."""
    space, numbered = query.space, query.space.numbered
    if numbered is None:
        return DECLINED
    found: Path[S] | Declined | None = DECLINED
    if space.index and may_look_up and len(goals) == 1:
        found = space.index.path(query.start, goals[0], query.max_cost)
        if query.penalties and isinstance(found, Path):
            is_clear = query.penalties.keys().isdisjoint(found.states)
            found = found if is_clear else DECLINED
    if found is DECLINED:
        found = numbered_path(numbered, trip_of(query, numbered, goals, query.max_cost))
    return _with_own_labels(query, found) if space.has_own_label else found


def numbered_path(space: NumberedSpace[S], trip: Trip) -> Path[S] | Declined | None:
    """A cheapest path, by the kernels. Here the start may be a wall, or one of the goals."""
    start, goals, max_cost, penalties = trip
    if start in goals:
        return space.path([start], 0)
    if not goals or not space.is_open(start) or space.is_sealed_off(start, goals):
        return None
    found: Path[S] | Declined | None = first_answer(KERNELS[space.family].paths, space, trip)
    if found is None and max_cost == inf and not penalties:
        space.remember_failure(start, goals)
    return found


def can_share(space: Space[Any]) -> bool:
    """Whether one flood may serve many paths to a goal. An index is quicker still."""
    has_kernel = space.numbered and KERNELS[space.numbered.family].shared_paths
    return bool(has_kernel and not (space.index or space.vehicle))


def shared_paths(query: FieldQuery[S]) -> list[Path[S] | None] | Declined:
    """A cheapest path from each target of a reverse field to its source, by one flood."""
    space = query.space.numbered
    if space is None:
        return DECLINED
    flood = flood_of(query, space)
    if not (flood.seeds and flood.targets):
        return [None] * len(query.targets)
    paths = first_answer(KERNELS[space.family].shared_paths, space, flood)
    if isinstance(paths, Declined):
        return DECLINED
    found: dict[int, Any] = {
        start: _with_own_labels(query, path)
        for start, path in zip(flood.targets, paths, strict=True)
    }
    return [found.get(space.number(start)) for start in query.targets]


def nearest_goal(query: PathQuery[S], is_goal: Callable[[S], object]) -> list[S] | Declined:
    """The first state that passes a test, in order of cost from an open start; or none."""
    space = query.space.numbered
    if space is None:
        return DECLINED
    found, tested = list[S](), set[int]()

    def until(numbers: Sequence[int]) -> bool:
        numbers = list(filterfalse(tested.__contains__, numbers))
        if len(tested) <= buckets.most_nearby(space):  # The next kernel shows these again.
            tested.update(numbers)
        for state in space.states(numbers):
            if is_goal(state):
                found.append(state)
                return True
        return False

    start, _, max_cost, penalties = trip_of(query, space, (), query.max_cost)
    flood = Flood({start: 0}, max_cost, penalties, reverse=False)
    answer = first_answer(KERNELS[space.family].visits, space, flood, until)
    return DECLINED if answer is DECLINED else found


def forward_path(
    query: PathQuery[S], goals: Sequence[S], heuristic: Estimate[S] | None
) -> Path[S] | Declined | None:
    """A cheapest path to some open goals, by a given heuristic and within the budget."""
    space = query.space.numbered
    if space is None:
        return DECLINED
    kernels, trip = (
        KERNELS[space.family].forward_paths,
        trip_of(query, space, goals, query.max_cost),
    )
    found: Path[S] | Declined | None = first_answer(kernels, space, trip, heuristic, query.budget)
    return _with_own_labels(query, found)


def straightest_path(
    query: PathQuery[S], goals: Sequence[S], cost: float
) -> Path[S] | Declined | None:
    """Of the paths that have the least ``cost``, one with the fewest turns."""
    space = query.space.numbered
    if space is None:
        return DECLINED

    def own_label(a: int, b: int) -> str:
        return query.space.label(*space.states((a, b)))

    trip = trip_of(query, space, goals, cost)
    label = own_label if query.space.has_own_label else None
    tight = first_answer(KERNELS[space.family].tight_moves, space, trip, label)
    if isinstance(tight, Declined):
        return DECLINED
    route = finish(straightest(trip.start, tight, set(trip.goals).__contains__, pausing=False))
    return _with_own_labels(query, space.path(route, cost))


def field(query: FieldQuery[S]) -> Field[S] | Declined:
    """The cost of each state from some seeds, and the parents if the kernel keeps them."""
    space = query.space.numbered
    if space is None:
        return DECLINED
    flood = flood_of(query, space)
    if not flood.seeds:
        return {}, None
    found: Field[S] | Declined = first_answer(KERNELS[space.family].fields, space, flood)
    return found


def trip_of(
    query: PathQuery[S], space: NumberedSpace[S], goals: Sequence[S], max_cost: float
) -> Trip:
    """A query for a path, by number."""
    penalties = space.by_number(query.penalties) if query.penalties else NO_PENALTIES
    bound = max_cost if max_cost == inf else query.ceiling(max_cost).value
    return Trip(space.number(query.start), space.open_numbers(goals), bound, penalties)


def flood_of(query: FieldQuery[S], space: NumberedSpace[S]) -> Flood:
    """A query for a field, by number."""
    useful = query.seeds if query.penalties else space.useful_seeds(query.seeds)
    seeds, bound = space.by_number(useful), query.max_cost
    if bound < inf:
        bound = query.ceiling(bound).value
        seeds = {number: seed for number, seed in seeds.items() if seed <= bound}
    penalties = space.by_number(query.penalties) if query.penalties else NO_PENALTIES
    return Flood(seeds, bound, penalties, query.reverse, space.open_numbers(query.targets))


def _with_own_labels(
    query: Query[S], found: Path[S] | Declined | None
) -> Path[S] | Declined | None:
    """A kernel gives the labels of the built-in rule, which a subclass may have replaced."""
    if found is None or found is DECLINED or not query.space.has_own_label:
        return found
    return query.space.path_through(found.states, found.cost)
