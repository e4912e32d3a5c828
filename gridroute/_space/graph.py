"""The edges of a graph, between its nodes' numbers."""

from collections.abc import Iterable, Sequence
from itertools import compress, count
from operator import is_not
from typing import Any

from .._costs import least_exact
from .._errors import show
from .._rules import Moves
from .._world import Path, S, path_on
from .._world.graph import NumberedGraph
from .numbered import Arcs, NumberedSpace


class GraphSpace(NumberedSpace[S]):
    """A graph.

    Attributes:
        out, into: For each node's number, its neighbours' numbers with the edges' costs.
    """

    family = "edges"

    def __init__(self, graph: NumberedGraph[S]) -> None:
        self._cache, self._graph = {}, graph
        self.nodes, _, self.out, self.into = graph
        self.size = len(self.nodes)
        self.reversible = self.into is self.out

    def number(self, state: S) -> int:
        """The number of a node."""
        return self._graph.number(state)

    def states(self, numbers: Iterable[int]) -> Iterable[S]:
        """The nodes that have these numbers."""
        return map(self.nodes.__getitem__, numbers)

    def path(self, numbers: Sequence[int], cost: float) -> Path[S]:
        """The path through the nodes with these numbers."""
        nodes = self.nodes
        states = tuple([nodes[number] for number in numbers])
        return path_on(None, states, cost, tuple(map(str, states[1:])))

    def adjacency(self, reverse: bool) -> list[Arcs]:
        """For every node, what each edge from it, or into it, adds to its number, and its cost."""
        rows = enumerate(self.into if reverse else self.out)
        return [tuple([(other - node, cost) for other, cost in row]) for node, row in rows]

    def numbered_moves(self, reverse: bool) -> Moves[int]:
        """The edges from a node, or into it."""
        return (self.into if reverse else self.out).__getitem__

    def changed_since(self, before: NumberedSpace[Any], most: int) -> set[int] | None:
        """The new nodes, and those with other edges. The earlier nodes must keep their numbers."""
        earlier = before.as_edges()
        if earlier is None or not (
            earlier.nodes is self.nodes or earlier.nodes == self.nodes[: earlier.size]
        ):
            return None
        changed = set(range(before.size, self.size))
        for now, then in (self.out, earlier.out), (self.into, earlier.into):
            others = compress(count(), map(is_not, now, then))
            changed.update(node for node in others if set(now[node]) != set(then[node]))
        return changed if len(changed) <= most else None

    def as_edges(self) -> "GraphSpace[S]":
        """This space."""
        return self

    def sample_costs(self) -> Iterable[float]:
        """The cost that adds least exactly."""
        return self.cached(_least_exact_cost)

    def other_cost(self) -> str | None:
        """The first edge that costs something other than 1, in words."""
        return self.cached(_other_cost)


def _other_cost(space: GraphSpace[S]) -> str | None:
    for a, row in zip(space.nodes, space.out, strict=True):
        for b, cost in row:
            if cost != 1:
                return f"the edge from {show(a)} to {show(space.nodes[b])} costs {cost}"
    return None


def _least_exact_cost(space: GraphSpace[S]) -> list[float]:
    return least_exact(cost for row in space.out for _, cost in row)
