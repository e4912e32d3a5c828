"""The dead ends of a world, in which two agents cannot pass each other.

The *main part* is the largest set of states that no single link cuts apart, and in which every
state can reach every other.
"""

from typing import Any

from .._space.unit import UNREACHABLE, AdjacencyList


def dead_end_depths(adjacency: AdjacencyList[Any], agents: int) -> list[int] | None:
    """The moves from each state to the main part; ``None`` if the agents would not fit in there.

    A state from which it cannot be reached has the depth ``UNREACHABLE``.
    """
    main = max(_parts(adjacency), key=len, default=[])
    return adjacency.distances_to(main) if len(main) > agents else None


def corridor_depths(adjacency: AdjacencyList[Any]) -> list[int]:
    """The moves from each state to a junction, which is the only place to pass in a maze."""
    junctions = [state for state, onward in enumerate(adjacency.out) if len(onward) > 2]
    return adjacency.distances_to(junctions or range(len(adjacency.out)))


def _parts(adjacency: AdjacencyList[Any]) -> list[list[int]]:
    """Tarjan's strong components; where all moves go both ways, without going straight back."""
    out, is_two_way = adjacency.out, adjacency.two_way
    order, lowest = [0] * len(out), [0] * len(out)
    open_states, parts, count = list[int](), [], 0
    for root in range(len(out)):
        trail = [] if order[root] else [(root, -1, iter(out[root]), 0)]
        while trail:
            state, parent, untried, place = trail[-1]
            if not order[state]:
                order[state] = lowest[state] = count = count + 1
                open_states.append(state)
            for other in untried:
                if not order[other]:
                    trail.append((other, state, iter(out[other]), len(open_states)))
                    break
                if other != parent or not is_two_way:
                    lowest[state] = min(lowest[state], order[other])
            else:
                trail.pop()
                if lowest[state] < order[state]:
                    lowest[parent] = min(lowest[parent], lowest[state])
                    continue
                parts.append(open_states[place:])
                del open_states[place:]
                for closed in parts[-1]:
                    order[closed] = UNREACHABLE
    return parts
