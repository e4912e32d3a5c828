"""The edges of a graph, from the forms in which people hold them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from ..._arguments import as_number, is_array, is_number, is_table, items_of, ordered_items_of
from ..._errors import InvalidInputError, show, warn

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
        _judge_columns(edges)
    elif is_array(edges) or type(edges) is list:
        _judge_square(edges)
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
            "a data frame's labels would be lost; pass frame.to_numpy(), with nodes=frame.columns"
        )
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
    """The values are costs if all are numbers. Otherwise only the keys count."""
    values = list(edges.values())
    has_triples = any(isinstance(key, tuple) and len(key) == 3 for key in edges)
    if not has_triples and all(map(is_number, values)):
        return ((*_checked(edge)[:2], cost) for edge, cost in edges.items())
    groups = [it for it in values if isinstance(it, Collection) and not isinstance(it, str)]
    members = [member for group in groups if not is_array(group) for member in group]
    is_keyed_by_edges = all(isinstance(key, tuple) for key in edges)
    if not is_keyed_by_edges or (members and all(_is_key(it, edges) for it in members)):
        raise InvalidInputError(
            f"a mapping's keys must be edges. If it maps nodes to neighbours, {_FROM_ADJACENCY}"
        )
    records = [value for value in values if isinstance(value, Mapping)]
    if has_triples and len(records) == len(values):
        raise InvalidInputError(
            f"the third item of a multigraph's edge is its key, not its cost; {_FROM_NETWORKX}"
        )
    if any(isinstance(member, tuple) for member in members):
        warn(f"only the keys are read, each as an edge; pass list(edges), or {_FROM_ADJACENCY}")
    elif numeric := numeric_attributes(records):
        warn(
            f"the edges' attributes ({', '.join(map(repr, numeric))}) are unused, so each costs 1; "
            f"{_FROM_NETWORKX}, or pass list(edges) to count edges"
        )
    elif any(is_number(value) or value is False for value in values):
        warn(
            "the mapping's values are unused: they are costs only if all are numbers and all keys "
            "are pairs. Make them so, or pass list(edges)"
        )
    return edges


def _is_key(value: object, mapping: Mapping[Any, Any]) -> bool:
    try:
        return isinstance(value, tuple) and value in mapping
    except TypeError:
        return False


def numeric_attributes(records: Iterable[Mapping[Any, Any]]) -> list[Any]:
    """The names of those attributes of some edges that hold a number."""
    return list({name: None for data in records for name in data if is_number(data[name])})


def _judge_columns(arrays: tuple[Any, ...]) -> None:
    """A tuple of arrays usually holds all the tails in one and all the heads in the next."""
    remedy = "if they hold the tails, the heads and the costs, pass zip(*edges)"
    if any(array.shape not in ((2,), (3,)) for array in arrays):
        raise InvalidInputError(f"these arrays are not edges; {remedy}")
    warn(f"each array is read as one edge; {remedy}, and otherwise list(edges)")


def _judge_square(rows: Any) -> None:
    """Two or three rows of as many numbers, with 0 on the diagonal, may be a matrix of costs."""
    size = len(rows)
    if size in (2, 3) and all(
        (is_array(row) or type(row) is list) and len(row) == size for row in rows
    ):
        is_numeric = all(is_number(value) for row in rows for value in row)
        if is_numeric and not any(row[at] for at, row in enumerate(rows)):
            warn(
                "each row is read as one edge, but this looks like an adjacency matrix; if it is, "
                "use Graph.from_matrix, and if not, make each row a tuple"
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
        raise InvalidInputError(
            f"the cost of the edge {show(edge)} must be a number of 0 or more{remedy}"
        )
    return edge[0], edge[1], cost
