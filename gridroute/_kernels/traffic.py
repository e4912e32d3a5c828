"""Dijkstra's algorithm on arrival times (Dreyfus, 1969), for traffic where nothing closes.

Leaving later never arrives sooner, so nobody waits, and a state needs no safe interval.
"""

from bisect import bisect_right
from collections.abc import Collection
from heapq import heappop, heappush
from math import inf
from typing import Any

from .._space import Flood, Trip
from .._space.timed.space import TimedSpace
from . import DECLINED, Declined, Field, Found, ancestry


def path(space: TimedSpace, trip: Trip[Any]) -> Found:
    """Search from the start until a goal is settled."""
    flood = Flood({trip.start: 0}, trip.max_cost, trip.penalties)
    totals, parents, goal = _search(space, flood, set(trip.goals), 1)
    if goal is None:
        return None
    states = ancestry(parents, goal)[::-1]
    found = space.world.path(states, totals[goal])
    return space.billed(found, trip.start, trip.penalties, map(totals.__getitem__, states))


def field(space: TimedSpace, flood: Flood[Any]) -> Field[Any] | Declined:
    """The times and the parents. Each source takes the place of its state as a parent."""
    if len({source.leaving for source in flood.seeds}) > 1:
        return DECLINED
    targets, sources = set(flood.targets), {source.state: source for source in flood.seeds}
    totals, parents, _ = _search(space, flood, targets, len(targets))
    parents = {state: sources.get(parent, parent) for state, parent in parents.items()}
    return totals | dict(flood.seeds), parents | sources


def _search(
    space: TimedSpace, flood: Flood[Any], targets: Collection[int], wanted: int
) -> tuple[dict[Any, float], dict[Any, Any], int | None]:
    """Go on until so many of the targets are settled. The last result is the last of those."""
    ways, max_cost, leaving = space.ways(flood.penalties), flood.max_cost, min(flood.seeds).leaving
    totals: dict[int, float] = {source.state: 0 for source in flood.seeds}
    parents: dict[int, int] = {}
    frontier: list[tuple[float, int]] = [(0, state) for state in sorted(totals)]
    while frontier:
        total, state = heappop(frontier)
        if total > totals[state]:
            continue
        if state in targets and not (wanted := wanted - 1):
            return totals, parents, state
        now = leaving + total
        for successor, cost, profile in ways(state):
            if (known := totals.get(successor, inf)) <= total:
                continue
            period = bisect_right(profile.ends, now)
            duration = cost * profile.factors[period]
            if now + duration > profile.ends[period]:
                duration = profile.duration(now, cost)
            if (onward := total + duration) < known and onward <= max_cost:
                totals[successor] = onward
                parents[successor] = state
                heappush(frontier, (onward, successor))
    return totals, parents, None
