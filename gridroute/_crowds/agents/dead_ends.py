"""The dead ends of a world, in which two agents cannot pass each other.

The *main part* is the largest set of states that no single link cuts apart, and in which every
state can reach every other.
"""

from typing import Any

from ..._engine.components import strong_components
from ..unit import AdjacencyList


def dead_end_depths(adjacency: AdjacencyList[Any], agents: int) -> list[int] | None:
    """The moves from each state to the main part; ``None`` if the agents would not fit in there.

    A state from which it cannot be reached has the depth ``UNREACHABLE``.
    """
    main = max(strong_components(adjacency.out, adjacency.two_way), key=len, default=[])
    return adjacency.distances_to(main) if len(main) > agents else None


def corridor_depths(adjacency: AdjacencyList[Any]) -> list[int]:
    """The moves from each state to a junction, which is the only place to pass in a maze."""
    junctions = [state for state, onward in enumerate(adjacency.out) if len(onward) > 2]
    return adjacency.distances_to(junctions or range(len(adjacency.out)))
