"""A network for flows over time: nodes by number, and arcs that have a length and a capacity."""

from heapq import heappop, heappush
from typing import NamedTuple

SINK = 0  # The node of every exit.


class Run(NamedTuple):
    """So many set out along an arc at each time from ``first`` up to, but not at, ``end``."""

    arc: int
    first: int
    end: int
    rate: int


class Network:
    """Each arc has a place in ``tails``, ``heads``, ``lengths`` and ``capacities``.

    ``opposites`` pairs the two arcs of each two-way link.
    """

    def __init__(self) -> None:
        self.tails: list[int] = []
        self.heads: list[int] = []
        self.lengths: list[int] = []
        self.capacities: list[int] = []
        self.opposites: dict[int, int] = {}
        self.out: list[list[int]] = [[]]
        self.into: list[list[int]] = [[]]

    def add_node(self) -> int:
        """Add a node, and return its number."""
        self.out.append([])
        self.into.append([])
        return len(self.out) - 1

    def add_arc(self, tail: int, head: int, length: int, capacity: int) -> int:
        """Add an arc, and return its number."""
        arc = len(self.tails)
        self.tails.append(tail)
        self.heads.append(head)
        self.lengths.append(length)
        self.capacities.append(capacity)
        self.out[tail].append(arc)
        self.into[head].append(arc)
        return arc

    def walks_to_sink(self) -> dict[int, int]:
        """The length of the shortest way out, for each node that has one."""
        walks: dict[int, int] = {}
        frontier = [(0, SINK)]
        while frontier:
            walk, node = heappop(frontier)
            if node not in walks:
                walks[node] = walk
                for arc in self.into[node]:
                    if self.tails[arc] not in walks:
                        heappush(frontier, (walk + self.lengths[arc], self.tails[arc]))
        return walks


def fewest_turns(movers: int, rate: int, total_length: int) -> int:
    """The turns for routes that take in ``rate`` movers a turn (Ford and Fulkerson, 1958).

    In T turns a route of length L delivers T + 1 - L for each unit of its rate. ``total_length``
    counts each route's length once for each such unit.
    """
    return -(-(movers + total_length) // rate) - 1
