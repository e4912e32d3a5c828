"""Moves along the edges of a graph."""

from collections.abc import Iterable
from dataclasses import dataclass

from .._errors import InvalidInputError, show
from .._moves.move_sets import Edges
from .._world import Graph, S, numbered_graph
from .._world.graph import Adjacency
from .base import BuiltInRule


@dataclass(frozen=True)
class Edge(BuiltInRule[S]):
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
    _world_field = "graph"

    def __post_init__(self) -> None:
        if not isinstance(self.graph, Graph):
            raise InvalidInputError(
                f"Edge needs a Graph, not {show(self.graph)}; "
                "build one with Graph.from_edges or from_networkx"
            )

    def moves(self, state: S) -> Iterable[tuple[S, float]]:
        """Return the neighbours of a node, in the order in which their edges were given."""
        return self._along(numbered_graph(self.graph).out, state)

    _stated_moves = moves

    def check(self, state: S) -> S:
        """Return the node, or raise :class:`InvalidInputError` if the graph lacks it."""
        return self.graph.nodes[numbered_graph(self.graph).number(state)]

    def _stated_moves_into(self, state: S) -> Iterable[tuple[S, float]]:
        return self._along(numbered_graph(self.graph).into, state)

    def _along(self, adjacency: Adjacency, state: S) -> list[tuple[S, float]]:
        nodes, number = self.graph.nodes, numbered_graph(self.graph).number(state)
        return [(nodes[other], cost) for other, cost in adjacency[number]]

    def _state_move_set(self) -> Edges:
        return Edges()
