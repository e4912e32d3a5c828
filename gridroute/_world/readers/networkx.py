"""The edges of a networkx graph, with their costs as networkx takes them."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

from ..._arguments import as_number, is_number
from ..._errors import InvalidInputError, show

_LACKING = object()


class Listing(NamedTuple):
    """Some edges as ``(a, b, cost)``; and for a multigraph, the key of the cheapest ``(a, b)``."""

    edges: Iterable[tuple[Any, Any, Any]]
    directed: bool
    keys: Mapping[tuple[Any, Any], Any] | None


def networkx_edges(graph: Any, weight: str | Callable[..., Any] | None) -> Listing:
    """The edges of a graph, less those whose cost is ``None``."""
    if callable(weight):
        return _by_function(graph, weight)
    edges = _by_attribute(graph, weight)
    if not graph.is_multigraph():
        return Listing(edges, graph.is_directed(), None)
    keys, least = {}, dict[Any, float]()
    for a, b, key, cost in edges:
        for arc in [(a, b)] if graph.is_directed() else [(a, b), (b, a)]:
            if as_number(cost) < least.get(arc, inf):
                keys[arc], least[arc] = key, as_number(cost)
    return Listing([(a, b, cost) for a, b, _, cost in edges], graph.is_directed(), keys)


def _by_attribute(graph: Any, weight: str | None) -> list[Any]:
    """The edges that are not hidden. As in networkx, one that lacks ``"weight"`` costs 1."""
    if weight is None:
        return [(*edge, 1) for edge in graph.edges]
    keyed = {"keys": True} if graph.is_multigraph() else {}
    listed = graph.edges(data=weight, default=_LACKING, **keyed)
    edges = [edge for edge in listed if edge[-1] is not None]
    lacking = [place for place, edge in enumerate(edges) if edge[-1] is _LACKING]
    if lacking:
        _check_lacking(graph, weight, len(lacking))
    if text := next((edge for edge in edges if isinstance(edge[-1], str)), None):
        raise InvalidInputError(
            f"the {weight!r} of the edge {show(text[:2])} is the text {show(text[-1])}; to convert "
            f"it, pass {_as_function(graph, f'float(edge[{weight!r}])')}"
        )
    for place in lacking:
        edges[place] = *edges[place][:-1], 1
    return edges


def _by_function(graph: Any, weight: Callable[..., Any]) -> Listing:
    arcs = {(a, b): data for a, row in graph.adj.items() for b, data in row.items()}
    try:
        costs = {arc: it for arc, data in arcs.items() if (it := weight(*arc, data)) is not None}
    except KeyError as error:
        if graph.is_multigraph():
            error.add_note("as in networkx, a multigraph's data maps each edge's key to attributes")
        raise
    directed = graph.is_directed() or any(costs.get((b, a)) != it for (a, b), it in costs.items())
    keys = None
    if graph.is_multigraph():
        keys = {arc: _key_that_costs(it, arc, arcs[arc], weight) for arc, it in costs.items()}
    return Listing([(*arc, cost) for arc, cost in costs.items()], directed, keys)


def _key_that_costs(
    cost: Any, arc: tuple[Any, Any], parallel: Mapping[Any, Any], weight: Callable[..., Any]
) -> Any:
    """The function sees all parallel edges at once, so ask it about each alone."""
    for key, data in parallel.items():
        with suppress(Exception):  # It may count, in any way, on an edge that is now missing.
            if len(parallel) == 1 or weight(*arc, {key: data}) == cost:
                return key
    return None


def _check_lacking(graph: Any, weight: str, lacking: int) -> None:
    """Refuse to give so many edges the cost 1, unless that is plainly meant."""
    if lacking == len(graph.edges):
        attributes = [it for *_, data in graph.edges(data=True) for it in data.items()]
        if weight != "weight" or any(_could_be_cost(value) for _, value in attributes):
            raise InvalidInputError(
                f"no edge has the attribute {weight!r}; they have "
                f"{', '.join(map(repr, dict(attributes))) or 'none'}. Name one as the weight, "
                "or pass weight=None to count edges"
            )
    elif weight != "weight":
        raise InvalidInputError(
            f"{lacking:,} of the {len(graph.edges):,} edges lack the attribute {weight!r}; give "
            f"them one, or let them cost 1 with {_as_function(graph, f'edge.get({weight!r}, 1)')}"
        )


def _could_be_cost(value: object) -> bool:
    """GraphML may give a number as text."""
    return is_number(value) or (isinstance(value, str) and value.replace(".", "", 1).isdigit())


def _as_function(graph: Any, cost: str) -> str:
    """The argument ``weight`` that gives each edge a cost, as a user would type it."""
    if graph.is_multigraph():
        return f"weight=lambda a, b, edges: min({cost} for edge in edges.values())"
    return f"weight=lambda a, b, edge: {cost}"
