"""One path through some stops, in a given order or in the best.

A stop is given by its end state, and may be passed in any of that state's *arrivals*. A vehicle
has several, since its heading and its leg go on; so the best way to a stop depends on the next.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import inf
from operator import add
from typing import Any

from ..._engine.fields import costs_from, looked_up_costs
from ..._engine.paths import cheapest_path
from ..._errors import InvalidInputError
from ..._space import Flood, Space, Trip
from ..._space.query import ceiling_of
from ..._world import Path, S, path_on

MAX_REORDERED = 16
_MAX_WORK = 2**30  # The subsets of the stops, times the square of the number of their arrivals.

_NOT_WITH_STOPS = {
    "heuristic": "it estimates the cost to one goal, and each leg has its own",
    "partial": "a route could fall short of any of them",
    "fewest_turns": "the straightest legs may still turn at each stop",
    "within": "it could be meant for the stops or only for the goal",
}


def stops_of(space: Space[S], via: Any, reorder: bool) -> tuple[Space[S], list[S] | None]:
    """The space for a route through the stops that ``via`` names, and their end states there."""
    if via is None:
        if reorder:
            raise InvalidInputError("reorder=True needs stops to put in order, given as via")
        return space, None
    if isinstance(via, set | frozenset) and len(via) > 1 and not reorder:
        raise InvalidInputError("a set of stops has no order; pass a list, or reorder=True")
    if reorder:
        space.need_fixed_moves("reorder=True")
    places = space.one_or_many(via, "via", space.check, is_ordered=True)
    space = space.for_stops(len(places))
    return space, [space.key_state(place, is_start=False) for place in places]


def check_options(**options: object) -> None:
    """Refuse the options that have no meaning with stops."""
    for name, reason in _NOT_WITH_STOPS.items():
        if options[name]:
            raise InvalidInputError(f"{name} has no clear meaning with stops on the way: {reason}")


def path_via(space: Space[S], trip: Trip[S], stops: Sequence[S], reorder: bool) -> Path[Any] | None:
    """A cheapest path from the start through all the stops to the goal."""
    exempt = set(map(space.site, stops))
    trip = trip._replace(
        penalties={it: cost for it, cost in trip.penalties.items() if it not in exempt}
    )
    order = _best_order(space, trip, stops) if reorder else stops
    return None if order is None else _in_order(space, trip, order)


def _in_order(space: Space[S], trip: Trip[S], stops: Sequence[S]) -> Path[Any] | None:
    if tour := stops and space.tour(trip, stops):
        return cheapest_path(*tour) if all(map(space.is_open, stops)) else None
    if not stops and space.has_end_states:
        return cheapest_path(space, trip)
    places, labels = [space.place(trip.start)], list[str]()
    ceiling = ceiling_of(space, trip.max_cost, trip.penalties)
    cost: float = 0
    legs = []
    for first, last in pairwise([trip.start, *stops, *trip.goals]):
        leg = cheapest_path(space, trip._replace(start=first, goals=[last]))
        if leg is None or not ceiling.admits(cost := cost + leg.cost, leg.cost):
            return None
        places += leg.states[1:]
        labels += leg.labels
        legs.append(leg)
    path = path_on(space.terms, tuple(places), cost, tuple(labels))
    return space.billed(path, trip.start, trip.penalties, _totals_along(legs), stops)


def _totals_along(legs: Sequence[Path[Any]]) -> Iterator[float]:
    before: float = 0
    yield before
    for leg in legs:
        yield from (before + total for total in leg.costs[1:])
        before += leg.cost


def _best_order(space: Space[S], trip: Trip[S], given: Sequence[S]) -> list[S] | None:
    (goal,), arrivals = trip.goals, {stop: space.arrivals(stop) for stop in given}
    stops = [stop for stop in arrivals if stop != goal and trip.start not in arrivals[stop]]
    if len(stops) > MAX_REORDERED:
        raise InvalidInputError(
            f"at most {MAX_REORDERED} stops can be reordered, not {len(stops):,}; for more, "
            "give the costs from distance_matrix to a solver such as OR-tools"
        )
    if len(stops) < 2:
        return stops
    # Each way to pass a stop is a node of the tour.
    nodes = [(number, state) for number, stop in enumerate(stops) for state in arrivals[stop]]
    if 2 ** len(stops) * len(nodes) ** 2 > _MAX_WORK:
        raise InvalidInputError(
            f"these {len(stops)} stops can be passed in {len(nodes):,} ways, which is too many to "
            "reorder; pass fewer stops, or give each a heading with facing"
        )
    if len(nodes) > len(stops):
        # Some arrivals cannot be reached, so a search would go on until a bound stops it.
        any_route = _in_order(space, trip, stops)
        trip = trip._replace(max_cost=any_route.cost) if any_route else trip
    rows = _costs(space, trip, [state for _, state in nodes])
    nodes = [(number, state) for number, state in nodes if state in rows]
    numbers, states = [number for number, _ in nodes], [state for _, state in nodes]
    if len(set(numbers)) < len(stops):
        return None
    from_start, to_goal = [rows[trip.start][it] for it in states], [rows[it][goal] for it in states]
    into = [[rows[origin][state] for origin in states] for state in states]
    order = _held_karp(numbers, from_start, into, to_goal)
    return None if order is None else [stops[number] for number in order]


def _costs(space: Space[S], trip: Trip[S], states: list[S]) -> Mapping[S, Mapping[S, float]]:
    """From the start and each of some states that it reaches, the costs to those and the goal."""

    def rows_from(sources: list[S], targets: list[S]) -> dict[S, dict[S, float]]:
        if space.index and not trip.penalties and trip.budget.limit == inf:
            rows = looked_up_costs(space, sources, targets, inf)
        else:
            flood = Flood({}, trip.max_cost, trip.penalties, False, targets, trip.budget)
            rows = (costs_from(space, flood._replace(seeds={it: 0})) for it in sources)
        return {
            it: dict(zip(targets, row, strict=True)) for it, row in zip(sources, rows, strict=True)
        }

    first = rows_from([trip.start], [*states, *trip.goals])
    reached = [state for state in dict.fromkeys(states) if first[trip.start][state] < inf]
    return first | rows_from(reached, [*reached, *trip.goals])


def _held_karp(
    stop_of: list[int], from_start: list[float], into: list[list[float]], to_goal: list[float]
) -> list[int] | None:
    """The cheapest order of some stops, each with some nodes (Held and Karp, 1962).

    ``best[subset][node]`` is the least cost of a way through a subset of the stops to that node.
    """
    bits = [1 << stop for stop in stop_of]
    best = [[inf] * len(bits) for _ in range(2 * max(bits))]
    for node, bit in enumerate(bits):
        best[bit][node] = from_start[node]
    for subset, costs in enumerate(best[1:], 1):
        for node, bit in enumerate(bits):
            if not subset & bit:
                best[subset | bit][node] = min(map(add, costs, into[node]))
    order, subset = list[int](), len(best) - 1
    while subset:
        totals = list(map(add, best[subset], into[order[-1]] if order else to_goal))
        if min(totals) == inf:
            return None
        order.append(totals.index(min(totals)))
        subset ^= bits[order[-1]]
    return [stop_of[node] for node in reversed(order)]
