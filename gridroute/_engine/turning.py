"""From a query about cells or nodes to the same query about the states of a vehicle."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from math import inf
from typing import Any

from .._errors import InvalidInputError, show
from .._rules.steering import Facing
from .._space.turning import VehicleSpace
from .._world import Path
from .best_first import BestFirst
from .query import NO_PENALTIES, FieldQuery, PathQuery, Query


def steered_path_query(query: PathQuery[Any]) -> PathQuery[Any]:
    """The query from the start's state to the goals' end states; without a vehicle, as it is."""
    vehicle = query.space.vehicle
    if vehicle is None:
        return query
    steering, goals = vehicle.steering, query.goals

    def is_goal(state: int) -> object:
        return steering.is_end(state) and callable(goals) and goals(steering.place(state))

    ends = [query.start, *([] if callable(goals) else goals)]
    return replace(
        query,
        space=vehicle.avoiding(place_penalties(query.penalties, ends)),
        penalties=NO_PENALTIES,
        start=steering.start_state(query.start),
        goals=is_goal if callable(goals) else list(map(steering.end_state, goals)),
        aims=list(map(steering.end_state, query.aims)),
    )


def steered_field_query(query: FieldQuery[Any]) -> FieldQuery[Any]:
    """The query from the states of the sources, or in reverse to their end states."""
    vehicle = _vehicle_of(query)
    state_of = vehicle.steering.end_state if query.reverse else vehicle.steering.start_state
    seeds: dict[int, float] = {}
    for source, seed in query.seeds.items():
        seeds[state_of(source)] = min(seed, seeds.get(state_of(source), inf))
    space = vehicle.avoiding(place_penalties(query.penalties, query.seeds))
    nearby = frozenset(map(state_of, query.nearby))
    return replace(query, space=space, penalties=NO_PENALTIES, seeds=seeds, nearby=nearby)


def place_penalties(penalties: Mapping[Any, float], ends: Iterable[Any]) -> Mapping[Any, float]:
    """Some penalties, less those of the ends that have a heading, which are exempt too."""
    for avoided in penalties:
        if isinstance(avoided, Facing):
            raise InvalidInputError(f"avoid takes places without a heading, not {show(avoided)}")
    exempt = {end.place for end in ends if isinstance(end, Facing)} if penalties else ()
    return {place: cost for place, cost in penalties.items() if place not in exempt}


def steered_path_via(query: PathQuery[Any], stops: Sequence[Any], goal: Any) -> Path[Any] | None:
    """A cheapest path through some stops, at which the heading and the leg go on.

    The best way to one stop may face away from the next. So this is one search, over the pairs of
    a state and the number of stops that have been passed.
    """
    vehicle = _vehicle_of(query)
    steering, ends = vehicle.steering, [*stops, goal]
    space = vehicle.avoiding(place_penalties(query.penalties, [query.start, *ends]))
    targets = list(map(steering.end_state, ends))
    if any(map(space.is_wall, [start := steering.start_state(query.start), *targets])):
        return None
    estimates = [space.heuristic([target]) or (lambda _: 0) for target in targets]
    legs = [estimate(target) for target, estimate in zip(targets, estimates[1:], strict=False)]
    after = [*accumulate(reversed(legs), initial=0)][::-1]

    def moves(pair: tuple[int, int]) -> list[tuple[tuple[int, int], float]]:
        state, passed = pair
        onward = [((end, passed), cost) for end, cost in space.moves(state)]
        if passed < len(stops) and targets[passed] in steering.ends(state, may_be_short=True):
            return [((state, passed + 1), 0), *onward]
        return onward

    def heuristic(pair: tuple[int, int]) -> float:
        return estimates[pair[1]](pair[0]) + after[pair[1]]

    last = targets[-1], len(stops)
    search = BestFirst(moves, query.budget, query.max_cost, heuristic, last.__eq__)
    route = search.run([(start, 0)])
    if route is None:
        return None
    states = [start, *[b for (a, _), (b, _) in pairwise(route) if a != b]]
    return space.path_through(states, search.reached[last])


def _vehicle_of(query: Query[Any]) -> VehicleSpace:
    assert query.space.vehicle
    return query.space.vehicle
