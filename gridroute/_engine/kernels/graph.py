"""Dijkstra's algorithm over a graph's node numbers: from both ends for a path."""

from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from math import inf

from ..._path import Path, S
from ..._rules import Edge
from ..loop import ancestry, make_path


def path(rule: Edge[S], start: S, goals: Sequence[S], max_cost: float) -> Path[S] | None:
    """Advance the side with the smaller frontier, until no meeting can beat the best one."""
    graph = rule.graph
    first, ends = graph._number(start), sorted(map(graph._number, goals))
    ahead: dict[int, float] = {first: 0}
    behind: dict[int, float] = dict.fromkeys(ends, 0)
    before, after = dict[int, int](), dict[int, int]()
    forward: list[tuple[float, int]] = [(0, first)]
    backward: list[tuple[float, int]] = [(0, end) for end in ends]
    sides = (
        (forward, graph._out, ahead, before, behind),
        (backward, graph._in, behind, after, ahead),
    )
    best, meeting = inf, -1
    while forward and backward:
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
    if meeting < 0 or best > max_cost:
        return None
    route = ancestry(before, meeting)[::-1] + ancestry(after, meeting)[1:]
    return make_path(rule, map(graph.nodes.__getitem__, route), best)


def field(
    rule: Edge[S], sources: Sequence[S], max_cost: float, reverse: bool
) -> tuple[Mapping[S, float], Mapping[S, S]]:
    """The costs and the parents."""
    graph = rule.graph
    nodes, edges = graph.nodes, graph._in if reverse else graph._out
    totals: dict[int, float] = dict.fromkeys(map(graph._number, sources), 0)
    parents: dict[int, int] = {}
    frontier: list[tuple[float, int]] = [(0, node) for node in sorted(totals)]
    while frontier:
        total, node = heappop(frontier)
        if total > totals[node]:
            continue
        for neighbour, cost in edges[node]:
            onward = total + cost
            if (neighbour not in totals or onward < totals[neighbour]) and onward <= max_cost:
                totals[neighbour] = onward
                parents[neighbour] = node
                heappush(frontier, (onward, neighbour))
    costs = {nodes[node]: total for node, total in totals.items()}
    return costs, {nodes[node]: nodes[parent] for node, parent in parents.items()}
