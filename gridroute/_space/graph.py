"""Spaces whose states are the nodes of a graph."""

from collections.abc import Iterable, Sequence
from math import inf

from .._costs import least_exact
from .._errors import show
from .._rules import Edge
from .._world import Path, S
from .._world.graph import Adjacency
from .base import Space
from .extras import with_extras
from .known import CostRow, KnownSpace


class NodeSpace(Space[S]):
    """A subclass of ``Edge`` with moves of its own."""

    def __init__(self, rule: Edge[S]) -> None:
        super().__init__(rule)
        self._nodes = rule.graph.nodes

    def all_states(self) -> Iterable[S]:
        """Every node."""
        return self._nodes


class _Patched(dict[int, Sequence[tuple[int, float]]]):
    """Some rows of edges, in front of all the others."""

    def __init__(self, edges: Adjacency) -> None:
        self._edges = edges

    def __missing__(self, node: int) -> Sequence[tuple[int, float]]:
        return self._edges[node]


class GraphSpace(KnownSpace[S]):
    """The edges of a graph.

    Attributes:
        forward, backward: For each node's number, its neighbours' numbers with the edges' costs.
    """

    def __init__(self, rule: Edge[S]) -> None:
        super().__init__(rule)
        self._cache = {}
        self._graph = rule.graph
        self.size = self.most_states = len(rule.graph.nodes)
        self.reversible = not rule.graph.directed
        self.forward: Adjacency = rule.graph._out
        self.backward: Adjacency = rule.graph._in

    def number(self, state: S) -> int:
        """The number of a node."""
        return self._graph._number(state)

    def states(self, numbers: Iterable[int]) -> Iterable[S]:
        """The nodes that have these numbers."""
        return map(self._graph.nodes.__getitem__, numbers)

    def edges(self, reverse: bool) -> Adjacency | _Patched:
        """For each node's number the edges from it, or into it, with the extras of their heads."""
        edges = self.backward if reverse else self.forward
        if not self.extras:
            return edges
        extras, patched = self.numbered_extras, _Patched(edges)
        for node, extra in extras.items():
            into = self.backward[node]
            if reverse:
                patched[node] = [(tail, cost + extra) for tail, cost in into if extra < inf]
            else:
                for tail in {tail for tail, _ in into}.difference(patched):
                    patched[tail] = list(with_extras(edges[tail], extras))
        return patched

    def listed_moves(self, reverse: bool) -> list[CostRow]:
        """For every node, what each edge from it, or into it, adds to its number, and its cost."""
        rows = enumerate(self.backward if reverse else self.forward)
        return [tuple([(other - node, cost) for other, cost in row]) for node, row in rows]

    def path(self, numbers: Sequence[int], cost: float) -> Path[S]:
        """The path through the nodes with these numbers."""
        if self.own_label:
            return super().path(numbers, cost)
        nodes = self._graph.nodes
        states = tuple([nodes[number] for number in numbers])
        return Path._on(None, states, cost, tuple(map(str, states[1:])))

    def _telling_costs(self) -> Iterable[float]:
        return self.cached(_least_exact_cost)

    def has_unit_costs(self) -> bool:
        """Whether every edge costs 1."""
        return self.other_cost() is None

    def other_cost(self) -> str | None:
        """The first edge that costs something other than 1, in words."""
        return self.cached(_other_cost)


def _other_cost(space: GraphSpace[S]) -> str | None:
    for a, b, cost in space._graph.edges():
        if cost != 1:
            return f"the edge from {show(a)} to {show(b)} costs {cost}"
    return None


def _least_exact_cost(space: GraphSpace[S]) -> list[float]:
    return least_exact(cost for row in space.forward for _, cost in row)
