"""One path through some stops: a cheapest leg to each, in a given order or in the best."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf
from operator import add

from .._errors import InvalidInputError
from .._world import Path, S, path_on
from .fields import field_of
from .paths import cheapest_path
from .query import FieldQuery, PathQuery

MAX_REORDERED = 16


def path_via(query: PathQuery[S], stops: Sequence[S], goal: S, reorder: bool) -> Path[S] | None:
    """A cheapest path from the start through all the stops to the goal."""
    order = _best_order(query, stops, goal) if reorder else stops
    if order is None:
        return None
    states, labels, ceiling = [query.start], list[str](), query.ceiling(query.max_cost)
    cost: float = 0
    for first, last in pairwise([query.start, *order, goal]):
        leg = cheapest_path(replace(query, start=first, goals=[last]))
        if leg is None or not ceiling.admits(cost := cost + leg.cost, leg.cost):
            return None
        states += leg.states[1:]
        labels += leg.labels
    return path_on(query.space.backdrop, tuple(states), cost, tuple(labels))


def _best_order(query: PathQuery[S], stops: Sequence[S], goal: S) -> list[S] | None:
    stops = [stop for stop in dict.fromkeys(stops) if stop not in (query.start, goal)]
    if len(stops) > MAX_REORDERED:
        raise InvalidInputError(
            f"at most {MAX_REORDERED} stops can be reordered, not {len(stops):,}; for more, "
            "give the costs from distance_matrix to a solver such as OR-tools"
        )
    if len(stops) < 2:
        return stops
    from_start, *between = _costs(query, [query.start, *stops], [*stops, goal])
    order = _held_karp(from_start[:-1], [row[:-1] for row in between], [row[-1] for row in between])
    return None if order is None else [stops[number] for number in order]


def _costs(query: PathQuery[S], sources: list[S], targets: list[S]) -> list[list[float]]:
    space, penalties, budget = query.space, query.penalties, query.budget
    if space.index and not penalties and budget.limit == inf:
        return list(space.index.costs(sources, targets))
    searches = (
        FieldQuery(space, penalties, query.max_cost, budget, {source: 0}, False, targets)
        for source in sources
    )
    return [[costs.get(it, inf) for it in targets] for costs, _ in map(field_of, searches)]


def _held_karp(
    from_start: list[float], between: list[list[float]], to_goal: list[float]
) -> list[int] | None:
    """The cheapest order of some stops, by the method of Held and Karp (1962).

    ``best[subset][last]`` is the least cost of a way through a subset of them that ends at one.
    """
    stops, into = range(len(between)), list(zip(*between, strict=True))
    best = [[inf] * len(stops) for _ in range(1 << len(stops))]
    for stop in stops:
        best[1 << stop][stop] = from_start[stop]
    for subset, costs in enumerate(best[1:], 1):
        for stop in stops:
            if not subset >> stop & 1:
                best[subset | 1 << stop][stop] = min(map(add, costs, into[stop]))
    order, subset = list[int](), len(best) - 1
    while subset:
        totals = list(map(add, best[subset], into[order[-1]] if order else to_goal))
        if min(totals) == inf:
            return None
        order.append(totals.index(min(totals)))
        subset ^= 1 << order[-1]
    return order[::-1]
