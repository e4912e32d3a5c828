"""The index of a ``Turning`` on a graph. It is that of the graph of the vehicle's states."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .._errors import InvalidInputError
from .._rules.steering import NOWHERE
from .._space import Declined
from .._space.numbered import Index
from .._space.turning import SteeringSpace, VehicleSpace
from .._world import Graph, Path


def state_graph(space: SteeringSpace) -> Graph[int]:
    """Every state that a route may be in, with its moves."""
    steering, graph = space.steering, space.plain.as_edges()
    if graph is None:
        raise InvalidInputError(
            "prepare takes Turning only on a graph: on a board its index would be too large, "
            "and it is fast without one"
        )
    states = [
        steering.number(node, run=run, origin=origin)
        for node, edges in enumerate(graph.into)
        for origin in (NOWHERE, *[tail for tail, _ in edges])
        for run in (0, steering.ended)
    ]
    moves = [(state, *move) for state in states for move in space.moves(state)]
    return Graph.from_edges(moves, directed=True, nodes=states)


@dataclass(frozen=True)
class IndexedStates:
    """The answers of the index of a state graph, as paths through nodes."""

    vehicle: VehicleSpace
    index: Index[int]

    def path(self, start: int, goal: int, max_cost: float) -> Path[Any] | Declined | None:
        """A cheapest path, unless it is better left to a search."""
        found = self.index.path(start, goal, max_cost)
        return (
            self.vehicle.path_through(found.states, found.cost)
            if isinstance(found, Path)
            else found
        )

    def costs(self, sources: Sequence[int], targets: Sequence[int]) -> Iterator[list[float]]:
        """For each source the cost to each target."""
        return self.index.costs(sources, targets)
