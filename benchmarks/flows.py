"""Evacuation by the book: SciPy's maximum flow in a network with a copy of each room for each turn.

It knows nothing of gridroute, and lets people wait anywhere. The tests use it too.
"""

from bisect import bisect_left
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from scipy.sparse import coo_array, csgraph

MANY = 10**6


class Problem(NamedTuple):
    graph: nx.DiGraph
    people: dict
    exits: set
    capacity: Any = 1
    holds: Any = None

    def width(self, a, b):
        given = self.capacity
        return given.get((a, b), given.get((b, a), 1)) if isinstance(given, dict) else given

    def size(self, room):
        size = self.holds.get(room) if isinstance(self.holds, dict) else self.holds
        return MANY if size is None else size


def people_out(problem, turns):
    """Node 0 is the source and 1 the sink. Each room has a home, and two nodes for each time."""
    graph, people, exits = problem[:3]
    times, block = np.arange(turns + 1), 2 * turns + 3
    home = {room: 2 + number * block for number, room in enumerate(graph)}
    arcs = []
    for room, first in home.items():
        way_in, way_out = first + 1 + times, first + turns + 2 + times
        arcs += [(0, first, people.get(room, 0))]
        if room in exits:
            arcs += [(first, 1, MANY), (way_in, 1, MANY)]
            continue
        arcs += [(first, way_out, MANY), (way_in, way_out, problem.size(room))]
        arcs += [(way_out[:-1], way_in[1:], MANY)]
        for other, edge in graph.adj[room].items():
            arrivals = times[int(edge["weight"]) :]
            arcs += [
                (way_out[: len(arrivals)], home[other] + 1 + arrivals, problem.width(room, other))
            ]
    tails, heads, widths = np.hstack([np.broadcast_arrays(*map(np.atleast_1d, it)) for it in arcs])
    size = 2 + len(home) * block
    network = coo_array((widths.astype(np.int32), (tails, heads)), (size, size)).tocsr()
    return csgraph.maximum_flow(network, 0, 1).flow_value


def fewest_turns(problem):
    """Double the horizon, then bisect. ``None`` once it outgrows a walk along every link."""
    everybody, turns = sum(problem.people.values()), 1
    enough = everybody + problem.graph.size("weight")
    while people_out(problem, turns) < everybody:
        if turns > enough:
            return None
        turns *= 2
    return bisect_left(range(turns), everybody, turns // 2, key=lambda it: people_out(problem, it))


def office(floors, rooms, people):
    """Rooms along corridors, with a wide and a narrow staircase at their ends, and two exits."""
    graph, widths = nx.Graph(), {}

    def link(a, b, length, width):
        graph.add_edge(a, b, weight=length)
        widths[a, b] = width

    for floor in range(floors):
        for at in range(rooms):
            link(("room", floor, at), ("hall", floor, at), 2, 1)
            if at:
                link(("hall", floor, at - 1), ("hall", floor, at), 3, 2)
        for at, width in (0, 2), (rooms - 1, 1):
            below = ("hall", floor - 1, at) if floor else ("exit", 0, at)
            link(("hall", floor, at), below, 12 if floor else 4, width)
    homes = {room: people for room in graph if room[0] == "room"}
    return Problem(graph.to_directed(), homes, {it for it in graph if it[0] == "exit"}, widths)
