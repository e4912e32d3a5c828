"""Dijkstra's algorithm over a graph's node numbers: from both ends for a path."""

import sys
from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from itertools import repeat
from math import inf

from ..._space import GraphSpace
from ..._world import S
from ..best_first import ancestry
from . import DECLINED, Declined, Flood, Route


def path(
    space: GraphSpace[S],
    first: int,
    goals: Sequence[int],
    max_cost: float,
    patience: int = sys.maxsize,
) -> Route | Declined | None:
    """Advance the side with the smaller frontier, until no meeting can beat the best one."""
    ends = sorted(goals)
    ahead: dict[int, float] = {first: 0}
    behind: dict[int, float] = dict.fromkeys(ends, 0)
    before, after = dict[int, int](), dict[int, int]()
    forward: list[tuple[float, int]] = [(0, first)]
    backward: list[tuple[float, int]] = [(0, end) for end in ends]
    sides = (
        (forward, space.edges(reverse=False), ahead, before, behind),
        (backward, space.edges(reverse=True), behind, after, ahead),
    )
    best, meeting = inf, -1
    for _ in repeat(None, patience):
        if not (forward and backward):
            break
        least = forward[0][0] + backward[0][0]
        if least >= best or least > max_cost:
            break
        frontier, edges, totals, parents, opposite = sides[len(forward) > len(backward)]
        total, node = heappop(frontier)
        if total > totals[node]:
            continue
        for neighbour, cost in edges[node]:
            onward = total + cost
            if neighbour not in totals or onward < totals[neighbour]:
                totals[neighbour] = onward
                parents[neighbour] = node
                heappush(frontier, (onward, neighbour))
                if neighbour in opposite and onward + opposite[neighbour] < best:
                    best, meeting = onward + opposite[neighbour], neighbour
    else:
        return DECLINED
    if meeting < 0 or best > max_cost:
        return None
    return ancestry(before, meeting)[::-1] + ancestry(after, meeting)[1:], best


def field(space: GraphSpace[S], flood: Flood) -> tuple[Mapping[S, float], Mapping[S, S]]:
    """The costs and the parents."""
    seeds, max_cost, reverse, targets = flood
    waiting = set(targets)
    edges = space.edges(reverse)
    totals: dict[int, float] = dict(seeds)
    parents: dict[int, int] = {}
    frontier: list[tuple[float, int]] = sorted(zip(seeds.values(), seeds, strict=True))
    while frontier:
        total, node = heappop(frontier)
        if total > totals[node]:
            continue
        if node in waiting:
            waiting.remove(node)
            if not waiting:
                break
        for neighbour, cost in edges[node]:
            onward = total + cost
            if (neighbour not in totals or onward < totals[neighbour]) and onward <= max_cost:
                totals[neighbour] = onward
                parents[neighbour] = node
                heappush(frontier, (onward, neighbour))
    costs = dict(zip(space.states(totals), totals.values(), strict=True))
    return costs, dict(zip(space.states(parents), space.states(parents.values()), strict=True))
