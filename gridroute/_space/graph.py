"""The space of a graph, where a state is a node's number."""

from collections.abc import Iterable, Sequence
from itertools import compress, count
from operator import is_not
from typing import Any

from .._costs import least_exact
from .._errors import show
from .._world import Path, path_on
from .._world.graph import NumberedGraph
from .space import Arcs, DenseSpace, Moves, Space


class GraphSpace(DenseSpace):
    """The edges of a graph.

    Attributes:
        out, into: For each node's number, its neighbours' numbers with the edges' costs.
    """

    family, name, has_directions = "edges", "Edge", False
    graph: NumberedGraph[Any]

    def __init__(self, graph: NumberedGraph[Any]) -> None:
        self._cache, self.graph, self.label = {}, graph, _name_of_head
        self.nodes, _, self.out, self.into = graph
        self.size = len(self.nodes)
        self.reversible = self.into is self.out

    def check(self, given: Any) -> Any:
        """The graph's own node."""
        return self.nodes[self.graph.number(given)]

    def start_state(self, given: Any) -> int:
        """The number of a node."""
        return self.graph.number(given)

    end_state = site_of = start_state

    def key_state(self, key: Any, is_start: bool) -> int:
        """The number of a node."""
        return self.graph.number(key)

    def place(self, state: int) -> Any:
        """The node that has a number."""
        return self.nodes[state]

    def places(self, states: Iterable[int]) -> Iterable[Any]:
        """The nodes that have these numbers."""
        return map(self.nodes.__getitem__, states)

    def path(self, states: Sequence[int], cost: float) -> Path[Any]:
        """The path through the nodes with these numbers."""
        if self.label is not _name_of_head:
            return super().path(states, cost)
        nodes = self.nodes
        places = tuple([nodes[number] for number in states])
        return path_on(self.terms, places, cost, tuple(map(str, places[1:])))

    def moves(self, reverse: bool = False) -> Moves[int]:
        """The edges from a node, or into it."""
        return (self.into if reverse else self.out).__getitem__

    def adjacency(self, reverse: bool) -> list[Arcs]:
        """For every node, what each edge from it, or into it, adds to its number, and its cost."""
        rows = enumerate(self.into if reverse else self.out)
        return [tuple([(other - node, cost) for other, cost in row]) for node, row in rows]

    def changed_since(self, before: Space[Any], most: int) -> set[int] | None:
        """The new nodes, and those with other edges. The earlier nodes must keep their numbers."""
        earlier = before.graph
        if earlier is None or not (
            earlier.nodes is self.nodes or earlier.nodes == self.nodes[: before.size]
        ):
            return None
        changed = set(range(before.size, self.size))
        for now, then in (self.out, earlier.out), (self.into, earlier.into):
            others = compress(count(), map(is_not, now, then))
            changed.update(node for node in others if set(now[node]) != set(then[node]))
        return changed if len(changed) <= most else None

    def sample_costs(self) -> Iterable[float]:
        """The cost that adds least exactly."""
        return self.cached(_least_exact_cost)

    def other_cost(self) -> str | None:
        """The first edge that costs something other than 1, in words."""
        return self.cached(_other_cost)


def _name_of_head(tail: object, head: object) -> str:
    return str(head)


def _other_cost(space: GraphSpace) -> str | None:
    for a, row in zip(space.nodes, space.out, strict=True):
        for b, cost in row:
            if cost != 1:
                return f"the edge from {show(a)} to {show(space.nodes[b])} costs {cost}"
    return None


def _least_exact_cost(space: GraphSpace) -> list[float]:
    return least_exact(cost for row in space.out for _, cost in row)
