"""A world of nodes and edges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from math import inf
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar, overload

from .._arguments import check_flag, items_of, ordered_items_of
from .._errors import InvalidInputError, show
from .caches import HasSpaces
from .path import S
from .readers.edges import matrix_entries, read_changes, read_edges
from .readers.networkx import networkx_edges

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

    def edited(self, changes: Mapping[tuple[S, S], float | None]) -> NumberedGraph[S]:
        """A copy with other costs for some one-way edges, which shares the rows of all others."""
        nodes, numbers = self.nodes, self.numbers
        if new := dict.fromkeys(it for ends in changes for it in ends if it not in numbers):
            nodes, numbers = (*nodes, *new), {**numbers, **dict(zip(new, count(len(nodes))))}
        arcs = [(numbers[a], numbers[b], cost) for (a, b), cost in changes.items()]
        out = into = _edited(self.out, len(new), arcs)
        if self.into is not self.out:
            into = _edited(self.into, len(new), [(b, a, cost) for a, b, cost in arcs])
            for head in {b for _, b, _ in arcs}:  # As in a new graph, so that ties break alike.
                into[head] = sorted(into[head])
        return NumberedGraph(nodes, numbers, out, into)


@dataclass(frozen=True, eq=False, repr=False)
class Graph(HasSpaces, Generic[S]):
    """Nodes joined by edges that have costs. A node is any hashable value.

    Build one with :meth:`from_edges`, :meth:`from_matrix` or :meth:`from_networkx`. A graph never
    changes. Two graphs are equal when they have the same nodes and edges, in any order.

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
    _keys: Mapping[tuple[S, S], Hashable] | None = None  # Of a multigraph's edges.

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
                ``(a, b)`` to numbers gives the costs.
            directed: Whether an edge leads only from ``a`` to ``b``.
            nodes: More nodes, such as those that have no edge.

        Returns:
            The graph.

        Raises:
            InvalidInputError: An edge is malformed, or its cost is negative or NaN.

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
        _check_not_text(nodes)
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

    @overload
    @classmethod
    def from_matrix(
        cls, matrix: object, *, directed: bool = True, nodes: None = None
    ) -> Graph[int]: ...
    @overload
    @classmethod
    def from_matrix(
        cls, matrix: object, *, directed: bool = True, nodes: Iterable[S]
    ) -> Graph[S]: ...
    @classmethod
    def from_matrix(
        cls, matrix: object, *, directed: bool = True, nodes: Iterable[Any] | None = None
    ) -> Graph[Any]:
        """Build a graph from a square matrix of costs, as ``scipy.sparse.csgraph`` reads one.

        Args:
            matrix: The cost from the node of each row to that of each column. In a NumPy array or
                a list of rows, 0, infinity and NaN stand for no edge. In a sparse matrix every
                stored entry is an edge, and in a masked array every unmasked one, even if it is 0.
            directed: If not, the lower of the two costs between two nodes holds both ways.
            nodes: The node of each row. By default they are the numbers from 0.

        Returns:
            The graph.

        Raises:
            InvalidInputError: The matrix is not square, a cost is negative, or the nodes are not
                one for each row.

        Example:
            >>> from gridroute import Graph
            >>> list(Graph.from_matrix([[0, 5], [0, 0]], nodes=["a", "b"]).edges())
            [('a', 'b', 5)]
        """
        size, entries = matrix_entries(matrix)
        given: Iterable[Any] = range(size) if nodes is None else nodes
        names = list(ordered_items_of(given, "nodes", "hashable values"))
        _check_not_text(given)
        if len(names) != size:
            raise InvalidInputError(
                f"the matrix has {size:,} rows, but there are {len(names):,} nodes"
            )
        edges = ((names[row], names[column], cost) for row, column, cost in entries)
        graph = cls.from_edges(edges, directed=directed, nodes=names)
        if len(graph.nodes) < size:
            twice = Counter(names).most_common(1)[0][0]
            raise InvalidInputError(f"the node {show(twice)} is given for more than one row")
        return graph

    @classmethod
    def from_networkx(
        cls,
        graph: NetworkxGraph[S],
        *,
        weight: str | Callable[[S, S, Any], float | None] | None = "weight",
    ) -> Graph[S]:
        """Copy a networkx graph of any of the four kinds, with its isolated nodes.

        Args:
            graph: A ``Graph``, ``DiGraph``, ``MultiGraph`` or ``MultiDiGraph``.
            weight: The attribute that holds an edge's cost. An edge without ``"weight"`` costs 1,
                and so does every edge if this is ``None``. Or, as in networkx, a function of
                ``(a, b, data)``, where a multigraph's ``data`` maps keys to attributes. If its cost
                depends on the direction, the copy is directed. A cost of ``None`` hides an edge.

        Returns:
            A copy, which does not follow later changes to the original.

        Raises:
            InvalidInputError: It is not a networkx graph, or a cost is negative or NaN; some edge
                lacks the attribute that you name; or no edge has ``"weight"``, but some have other
                numbers.

        Example:
            >>> import networkx as nx
            >>> from gridroute import Graph, find_path
            >>> find_path(Graph.from_networkx(nx.cycle_graph(5)), 0, 3).states
            (0, 4, 3)
        """
        if not hasattr(graph, "is_directed") or isinstance(graph, type):
            raise InvalidInputError(f"expected a networkx graph, not {show(graph)}")
        if not (isinstance(weight, str | None) or callable(weight)):
            raise InvalidInputError(
                f"weight is an attribute's name, a function or None, not {show(weight)}"
            )
        edges, directed, keys = networkx_edges(graph, weight)
        return replace(cls.from_edges(edges, directed=directed, nodes=graph), _keys=keys)

    def with_edges(self, edges: Mapping[tuple[S, S], float | None]) -> Graph[S]:
        """Return a copy with some edges added, changed or removed, for the price of copying a list.

        Args:
            edges: The new cost of each ``(a, b)``, or ``None`` to remove it. In an undirected
                graph that holds both ways. Nodes that are new are added.

        Returns:
            The new graph. No node is ever removed.

        Raises:
            InvalidInputError: An edge to remove is not there, a cost is negative or NaN, or an
                undirected edge is given two costs.

        Example:
            >>> from gridroute import Graph
            >>> roads = Graph.from_edges([("a", "b", 2), ("b", "c", 2)])
            >>> list(roads.with_edges({("b", "a"): None, ("c", "d"): 7}).edges())
            [('b', 'c', 2), ('c', 'd', 7)]
        """
        changes = read_changes(edges, self.directed)
        for (a, b), cost in changes.items():
            if cost is None:
                self._check_edge(a, b)
        numbered = self._numbered.edited(changes)
        return replace(self, nodes=numbered.nodes, _numbered=numbered)

    def key(self, a: S, b: S) -> Hashable:
        """Return which of a multigraph's parallel edges a route takes, to look its attributes up.

        Args:
            a: The node that the edge leaves.
            b: The node that it enters.

        Returns:
            The networkx key of the cheapest; or ``None`` if the edge is not from a multigraph.

        Raises:
            InvalidInputError: There is no such edge.

        Example:
            >>> import networkx as nx
            >>> from gridroute import Graph
            >>> roads = nx.MultiGraph([(1, 2, "lane", {"km": 5}), (1, 2, "ford", {"km": 3})])
            >>> Graph.from_networkx(roads, weight="km").key(2, 1)
            'ford'
        """
        self._check_edge(a, b)
        return self._keys.get((a, b)) if self._keys else None

    def cost(self, a: S, b: S) -> float | None:
        """Return the cost of the edge from one node to another.

        Args:
            a: The node that the edge leaves.
            b: The node that it enters.

        Returns:
            The cost, or ``None`` if there is no such edge.

        Raises:
            InvalidInputError: One of the two is not a node. ``node in graph`` tells that.

        Example:
            >>> from gridroute import Graph
            >>> streets = Graph.from_edges([("a", "b", 2)], directed=True)
            >>> streets.cost("a", "b"), streets.cost("b", "a"), "c" in streets
            (2, None, False)
        """
        numbered = self._numbered
        return dict(numbered.out[numbered.number(a)]).get(numbered.number(b))

    def __contains__(self, node: object) -> bool:
        """Whether this is a node of the graph."""
        try:
            return node in self._numbered.numbers
        except TypeError:
            return False

    def _check_edge(self, a: S, b: S) -> None:
        if self.cost(a, b) is None:
            raise InvalidInputError(f"there is no edge from {show(a)} to {show(b)}")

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


def _check_not_text(nodes: object) -> None:
    if isinstance(nodes, str) and len(nodes) > 1:
        raise InvalidInputError(
            f"nodes is the string {show(nodes)}; pass [nodes] for one node, "
            "or list(nodes) for one of each character"
        )


def _edited(
    rows: Adjacency, more: int, arcs: Iterable[tuple[int, int, float | None]]
) -> list[Sequence[tuple[int, float]]]:
    copied = [*rows, *[()] * more]
    touched: dict[int, dict[int, float]] = {}
    for a, b, cost in arcs:
        if a not in touched:
            touched[a] = dict(copied[a])
        touched[a][b] = inf if cost is None else cost
    for a, row in touched.items():
        copied[a] = tuple([arc for arc in row.items() if arc[1] < inf])
    return copied


def _reversed(out: Adjacency) -> Adjacency:
    into: list[list[tuple[int, float]]] = [[] for _ in out]
    for a, row in enumerate(out):
        for b, cost in row:
            into[b].append((a, cost))
    return into
