"""Moves along the edges of a graph."""

from collections.abc import Iterable
from dataclasses import dataclass

from .._errors import InvalidInputError, show
from .._world import Graph, S
from .._world.graph import Adjacency
from .base import StatedRule


@dataclass(frozen=True)
class Edge(StatedRule[S]):
    """Cross one edge of a graph, at its cost. A :class:`Graph` stands for this rule.

    Attributes:
        graph: The world.

    Raises:
        InvalidInputError: The world is not a :class:`Graph`.

    Example:
        >>> from gridroute import Edge, Graph
        >>> list(Edge(Graph.from_edges([("a", "b", 2), ("a", "c")])).moves("a"))
        [('b', 2), ('c', 1)]
    """

    graph: Graph[S]

    def __post_init__(self) -> None:
        if not isinstance(self.graph, Graph):
            raise InvalidInputError(
                f"Edge needs a Graph, not {show(self.graph)}; "
                "build one with Graph.from_edges or from_networkx"
            )

    def moves(self, state: S) -> Iterable[tuple[S, float]]:
        """Return the neighbours of a node, in the order in which their edges were given."""
        return self._along(self.graph._out, state)

    _stated_moves = moves

    def check(self, state: S) -> S:
        """Return the node, or raise :class:`InvalidInputError` if the graph lacks it."""
        return self.graph.nodes[self.graph._number(state)]

    def _moves_into(self, state: S) -> Iterable[tuple[S, float]]:
        return self._along(self.graph._in, state)

    def _along(self, adjacency: Adjacency, state: S) -> list[tuple[S, float]]:
        nodes = self.graph.nodes
        return [(nodes[other], cost) for other, cost in adjacency[self.graph._number(state)]]
