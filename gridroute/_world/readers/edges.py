"""The edges of a graph, from the forms in which people hold them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..._arguments import (
    as_number,
    as_rows,
    is_array,
    is_number,
    is_table,
    items_of,
    ordered_items_of,
)
from ..._errors import InvalidInputError, show

_FROM_NETWORKX = "use Graph.from_networkx(graph, weight=...)"
_FROM_ADJACENCY = "list its edges, as in [(a, b) for a in neighbours for b in neighbours[a]]"


def read_edges(edges: Any) -> Iterator[tuple[Any, Any, float]]:
    """Yield each edge as ``(a, b, cost)``."""
    if hasattr(edges, "is_directed"):
        raise InvalidInputError(f"this is a graph, not its edges; {_FROM_NETWORKX}")
    if is_table(edges):
        raise InvalidInputError(
            "a data frame may hold its edges in any columns; name them, as in "
            "zip(frame['from'], frame['to'], frame['cost'])"
        )
    if isinstance(edges, Mapping):
        edges = _from_mapping(edges)
    elif type(edges) is tuple and len(edges) in (2, 3) and all(map(is_array, edges)):
        raise InvalidInputError(
            "this is a tuple of arrays; if they hold the tails, the heads and the costs, "
            "pass zip(*edges), and if each is an edge, list(edges)"
        )
    elif _is_small_matrix(edges):
        raise InvalidInputError(
            "these rows could be edges or an adjacency matrix; for edges make each row a tuple, "
            "and for a matrix use Graph.from_matrix"
        )
    return map(_checked, items_of(edges, "edges", "(a, b) or (a, b, cost)"))


def read_changes(edges: Any, directed: bool) -> dict[tuple[Any, Any], float | None]:
    """The checked cost of each edge to change, or ``None``; both ways if it is undirected."""
    if not isinstance(edges, Mapping):
        raise InvalidInputError(f"with_edges takes {{(a, b): cost or None}}, not {show(edges)}")
    changes: dict[tuple[Any, Any], float | None] = {}
    for ends, given in edges.items():
        if not (isinstance(ends, tuple) and len(ends) == 2):
            raise InvalidInputError(f"an edge to change is (a, b), not {show(ends)}")
        if given is False:  # It would make the edge free.
            raise InvalidInputError(f"to remove the edge {show(ends)}, give it None, not False")
        cost = None if given is None else _checked((*ends, given))[2]
        for arc in [ends] if directed else [ends, ends[::-1]]:
            if changes.setdefault(arc, cost) != cost:
                raise InvalidInputError(
                    f"the graph is undirected, but the edge {show(ends)} has another cost each way"
                )
    return changes


def matrix_entries(matrix: Any) -> tuple[int, Iterable[tuple[int, int, Any]]]:
    """The number of rows of a square matrix, and the row, the column and the cost of each edge."""
    if is_table(matrix):
        raise InvalidInputError(
            "a data frame's labels would be lost; take nodes = frame.index.union(frame.columns), "
            "and pass frame.reindex(index=nodes, columns=nodes).to_numpy() with nodes=nodes"
        )
    matrix = as_rows(matrix)
    if hasattr(matrix, "tocsr"):
        if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
            raise InvalidInputError(f"the matrix must be square, not of shape {matrix.shape}")
        stored = matrix.tocsr().tocoo()  # As in SciPy, entries in one place add up.
        parts = stored.row.tolist(), stored.col.tolist(), stored.data.tolist()
        return matrix.shape[0], zip(*parts, strict=True)
    rows = matrix.tolist() if is_array(matrix) else list(ordered_items_of(matrix, "matrix", "rows"))
    for number, row in enumerate(rows):
        if not (isinstance(row, list | tuple) or is_array(row)) or len(row) != len(rows):
            raise InvalidInputError(
                f"a matrix of {len(rows):,} rows must be square, but row {number} is {show(row)}"
            )
    no_edge = (None,) if hasattr(matrix, "mask") else (None, 0)
    return len(rows), (
        (a, b, cost)
        for a, row in enumerate(rows)
        for b, cost in enumerate(row)
        if is_array(cost) or (cost not in no_edge and cost == cost)  # NaN is not equal to itself.
    )


def _from_mapping(edges: Mapping[Any, Any]) -> Iterable[Any]:
    """The edges of a mapping from pairs to costs. Those of networkx map to their attributes."""
    for ends, cost in edges.items():
        has_no_attributes = isinstance(cost, Mapping) and not cost
        if not (type(ends) is tuple and len(ends) == 2 and (is_number(cost) or has_no_attributes)):
            raise InvalidInputError(
                f"a mapping must lead from (a, b) to a cost, not from {show(ends)} to "
                f"{show(cost)}. If its keys are the edges, pass list(edges); if it is from "
                f"networkx, {_FROM_NETWORKX}; if it maps nodes to neighbours, {_FROM_ADJACENCY}"
            )
        yield ends if has_no_attributes else (*ends, cost)


def _is_small_matrix(rows: Any) -> bool:
    """Whether these are two or three rows of as many numbers, with 0 on the diagonal."""
    if not ((is_array(rows) or type(rows) is list) and len(rows) in (2, 3)):
        return False
    return all(
        (is_array(row) or type(row) is list)
        and len(row) == len(rows)
        and all(map(is_number, row))
        and row[at] == 0
        for at, row in enumerate(rows)
    )


def _checked(edge: Any) -> tuple[Any, Any, float]:
    if type(edge) is not tuple and hasattr(edge, "tolist"):
        if getattr(edge, "mask", None) is not None and None in edge.ravel().tolist():
            raise InvalidInputError(f"the edge {show(edge.tolist())} has a masked item; drop it")
        edge = edge.tolist()
    if not isinstance(edge, tuple | list) or len(edge) not in (2, 3):
        raise InvalidInputError(f"an edge is (a, b) or (a, b, cost), not {show(edge)}")
    cost = as_number(edge[2]) if len(edge) == 3 else 1
    if not cost >= 0:
        remedy = f"; {_FROM_NETWORKX}" if isinstance(edge[2], Mapping) else ""
        remedy += "; convert text with float" * isinstance(edge[2], str)
        raise InvalidInputError(
            f"the cost of the edge {show(edge)} must be a number of 0 or more{remedy}"
        )
    return edge[0], edge[1], cost
