"""A world of nodes and edges."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from .._arguments import check_flag, items_of
from .._errors import InvalidInputError, show, warn
from .caches import HasSpaces
from .path import S
from .readers.edges import networkx_edges, read_edges

# For each node by number, the numbers of its neighbours with the cost of each edge.
Adjacency: TypeAlias = Sequence[Sequence[tuple[int, float]]]

_Node_co = TypeVar("_Node_co", covariant=True)


class NetworkxGraph(Protocol[_Node_co]):
    """What :meth:`Graph.from_networkx` needs of its argument."""

    def __iter__(self) -> Iterator[_Node_co]: ...
    def is_directed(self) -> bool: ...
    @property
    def edges(self) -> Any: ...


class NumberedGraph(NamedTuple, Generic[S]):
    """The inside of a graph. If it is undirected, ``into`` is the very same list as ``out``."""

    nodes: tuple[S, ...]
    numbers: Mapping[S, int]
    out: Adjacency
    into: Adjacency

    def number(self, node: S) -> int:
        """The number of a node, or an error if the graph lacks it."""
        try:
            return self.numbers[node]
        except (KeyError, TypeError):
            raise InvalidInputError(f"{show(node)} is not a node of the graph") from None


@dataclass(frozen=True, eq=False, repr=False)
class Graph(HasSpaces, Generic[S]):
    """Nodes joined by edges that have costs. A node is any hashable value.

    Build one with :meth:`from_edges` or :meth:`from_networkx`. A graph never changes. Two graphs
    are equal when they have the same nodes and edges, in any order.

    Attributes:
        nodes: The nodes, in the order in which they were first named.
        directed: Whether an edge leads one way only.

    Example:
        >>> from gridroute import Graph, find_path
        >>> roads = Graph.from_edges([("a", "b", 2), ("b", "c", 2), ("a", "c", 5)])
        >>> find_path(roads, "a", "c").states
        ('a', 'b', 'c')
    """

    nodes: tuple[S, ...]
    directed: bool
    _numbered: NumberedGraph[S]

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[tuple[S, S] | tuple[S, S, float]] | Mapping[tuple[S, S], float],
        *,
        directed: bool = False,
        nodes: Iterable[S] = (),
    ) -> Graph[S]:
        """Build a graph from its edges.

        Of several edges between the same nodes the cheapest counts. An edge of infinite cost
        cannot be crossed.

        Args:
            edges: Each is ``(a, b)``, which costs 1, or ``(a, b, cost)``. A mapping from
                ``(a, b)`` gives the costs, if all its values are numbers.
            directed: Whether an edge leads only from ``a`` to ``b``.
            nodes: More nodes, such as those that have no edge.

        Returns:
            The graph.

        Raises:
            InvalidInputError: An edge is malformed, or its cost is negative or NaN.

        Warns:
            UserWarning: Numbers that look like costs are left unused.

        Example:
            >>> from gridroute import Graph, find_path
            >>> streets = Graph.from_edges([("a", "b", 2)], directed=True)
            >>> find_path(streets, "a", "b").cost, find_path(streets, "b", "a")
            (2, None)
        """
        numbers: dict[S, int] = {}
        out: list[dict[int, float]] = []

        def number(node: S) -> int:
            try:
                found = numbers.setdefault(node, len(out))
            except TypeError:
                raise InvalidInputError(f"a node must be hashable; {show(node)} is not") from None
            if found == len(out):
                out.append({})
            return found

        directed = check_flag("directed", directed)
        if isinstance(nodes, str) and len(nodes) > 1:
            warn(f"each character of {show(nodes)} is read as a node; pass the nodes in a list")
        for node in () if nodes is None else items_of(nodes, "nodes", "hashable values"):
            number(node)
        for tail, head, cost in read_edges(edges):
            a, b = number(tail), number(head)
            if cost < out[a].get(b, inf):
                out[a][b] = cost
                if not directed:
                    out[b][a] = cost
        forward = [tuple(row.items()) for row in out]
        backward = _reversed(forward) if directed else forward
        numbered = NumberedGraph(tuple(numbers), numbers, forward, backward)
        return cls(numbered.nodes, directed, numbered)

    @classmethod
    def from_networkx(cls, graph: NetworkxGraph[S], *, weight: str | None = "weight") -> Graph[S]:
        """Copy a networkx graph of any of the four kinds, with its isolated nodes.

        Args:
            graph: A ``Graph``, ``DiGraph``, ``MultiGraph`` or ``MultiDiGraph``.
            weight: The attribute that holds an edge's cost. An edge without it costs 1, and
                so does every edge if this is ``None``.

        Returns:
            A copy, which does not follow later changes to the original.

        Raises:
            InvalidInputError: It is not a networkx graph, or a cost is negative or NaN.

        Warns:
            UserWarning: No edge has the attribute, and that looks like a slip.

        Example:
            >>> import networkx as nx
            >>> from gridroute import Graph, find_path
            >>> find_path(Graph.from_networkx(nx.cycle_graph(5)), 0, 3).states
            (0, 4, 3)
        """
        if not hasattr(graph, "is_directed") or isinstance(graph, type):
            raise InvalidInputError(f"expected a networkx graph, not {show(graph)}")
        if not isinstance(weight, str | None):
            raise InvalidInputError(f"weight is an attribute's name or None, not {show(weight)}")
        edges = networkx_edges(graph, weight)
        return cls.from_edges(edges, directed=graph.is_directed(), nodes=graph)

    def edges(self) -> Iterator[tuple[S, S, float]]:
        """Go through the edges.

        Yields:
            Each edge once, as ``(a, b, cost)``.

        Example:
            >>> from gridroute import Graph
            >>> list(Graph.from_edges([("a", "b", 5), ("b", "a", 2)]).edges())
            [('a', 'b', 2)]
        """
        for a, row in enumerate(self._numbered.out):
            for b, cost in row:
                if self.directed or a <= b:
                    yield self.nodes[a], self.nodes[b], cost

    def _arcs(self) -> dict[S, dict[S, float]]:
        nodes, _, out, _ = self._numbered
        return {nodes[a]: {nodes[b]: cost for b, cost in row} for a, row in enumerate(out)}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Graph):
            return NotImplemented
        return self.directed == other.directed and self._arcs() == other._arcs()

    def __hash__(self) -> int:
        return hash((self.directed, len(self.nodes)))

    def __repr__(self) -> str:
        return f"<{'directed ' * self.directed}Graph of {len(self.nodes)} nodes>"


def numbered_graph(graph: Graph[S]) -> NumberedGraph[S]:
    """The nodes and the edges of a graph, by number."""
    return graph._numbered


def _reversed(out: Adjacency) -> Adjacency:
    into: list[list[tuple[int, float]]] = [[] for _ in out]
    for a, row in enumerate(out):
        for b, cost in row:
            into[b].append((a, cost))
    return into
