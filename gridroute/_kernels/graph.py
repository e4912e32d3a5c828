"""Dijkstra's algorithm over a graph's node numbers: from both ends for a path."""

import sys
from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from math import inf
from typing import Any

from .._space import Flood, Trip
from .._space.graph import GraphSpace
from .._world import Path
from .._world.graph import Adjacency
from . import DECLINED, Found, ancestry

_NEAR = 100  # Nodes.


def path(space: GraphSpace, trip: Trip[int], expansion_limit: int = sys.maxsize) -> Found:
    """Advance the side with the smaller frontier, until no meeting can beat the best one."""
    first, goals, max_cost, penalties = trip[:4]
    ends = sorted(goals)
    ahead: dict[int, float] = {first: 0}
    behind: dict[int, float] = dict.fromkeys(ends, 0)
    before, after = dict[int, int](), dict[int, int]()
    forward: list[tuple[float, int]] = [(0, first)]
    backward: list[tuple[float, int]] = [(0, end) for end in ends]
    sides = (
        (forward, _edges(space, penalties, reverse=False), ahead, before, behind),
        (backward, _edges(space, penalties, reverse=True), behind, after, ahead),
    )
    best, meeting = inf, -1
    for _ in range(expansion_limit):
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
    return space.path(ancestry(before, meeting)[::-1] + ancestry(after, meeting)[1:], best)


def near_path(space: GraphSpace, trip: Trip[int]) -> Found:
    """Like ``path``, but declines once it has taken as long as an index would."""
    return path(space, trip, _NEAR)


def paths(space: GraphSpace, flood: Flood[int]) -> list[Path[Any] | None]:
    """Search backwards until all the targets are reached, and follow the parents of each."""
    totals, parents = field(space, flood)
    return [
        space.path(ancestry(parents, start), totals[start]) if start in totals else None
        for start in flood.targets
    ]


def field(space: GraphSpace, flood: Flood[int]) -> tuple[dict[int, float], dict[int, int]]:
    """The costs and the parents."""
    seeds, max_cost, penalties, reverse, targets = flood[:5]
    waiting = set(targets)
    edges = _edges(space, penalties, reverse)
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
    return totals, parents


class _Patched(dict[int, Sequence[tuple[int, float]]]):
    """Some nodes' edges, in front of those of all the others."""

    def __init__(self, edges: Adjacency) -> None:
        self._edges = edges

    def __missing__(self, node: int) -> Sequence[tuple[int, float]]:
        return self._edges[node]


def _edges(
    space: GraphSpace, penalties: Mapping[int, float], reverse: bool
) -> Adjacency | _Patched:
    """For each node the edges from it, or into it, with the penalties of their heads."""
    edges = space.into if reverse else space.out
    if not penalties:
        return edges
    patched, moves_out = _Patched(edges), space.penalised_moves(penalties)
    for node, penalty in penalties.items():
        into = space.into[node]
        if reverse:
            patched[node] = [(tail, cost + penalty) for tail, cost in into if penalty < inf]
        else:
            for tail in {tail for tail, _ in into}.difference(patched):
                patched[tail] = list(moves_out(tail))
    return patched
