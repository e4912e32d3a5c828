"""The edges of a graph, from the forms in which people hold them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from ..._arguments import as_number, is_array, is_number, is_table, items_of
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


def networkx_edges(graph: Any, weight: str | None) -> Iterable[Any]:
    """The edges of a networkx graph, each with its cost."""
    if weight is None:
        return ((a, b) for a, b, *_ in graph.edges)
    if not any(weight in data for *_, data in graph.edges(data=True)):
        records = [data for *_, data in graph.edges(data=True)]
        if records and (weight != "weight" or _numeric_attributes(records)):
            names = {name: None for data in records for name in data}
            warn(
                f"no edge has the attribute {weight!r}, so each costs 1; they have "
                f"{', '.join(map(repr, names)) or 'none'}. Name one as the weight, "
                "or pass weight=None to count edges"
            )
    elif lacking := sum(weight not in data for *_, data in graph.edges(data=True)):
        warn(
            f"{lacking:,} of the {len(graph.edges):,} edges lack the attribute {weight!r}, so each "
            "of those costs 1; give them one, as with networkx.set_edge_attributes"
        )
    edges: Iterable[Any] = graph.edges(data=weight, default=1)
    return edges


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
    elif numeric := _numeric_attributes(records):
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


def _numeric_attributes(records: Iterable[Mapping[Any, Any]]) -> list[Any]:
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
                "list (row, column, cost) for each entry above 0, and if not, make each row a tuple"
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
