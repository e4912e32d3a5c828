"""Strongly connected components."""

from collections.abc import Sequence


def strong_components(out: Sequence[Sequence[int]], never_back: bool = False) -> list[list[int]]:
    """The sets of states that can all reach each other, by Tarjan's algorithm.

    If all moves go both ways and a route may ``never_back`` straight up, they are the sets that no
    single link cuts apart.
    """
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
                if other != parent or not never_back:
                    lowest[state] = min(lowest[state], order[other])
            else:
                trail.pop()
                if lowest[state] < order[state]:
                    lowest[parent] = min(lowest[parent], lowest[state])
                    continue
                parts.append(open_states[place:])
                del open_states[place:]
                for closed in parts[-1]:
                    order[closed] = len(out) + 1
    return parts
