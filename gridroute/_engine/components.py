"""Strongly connected components."""

from collections.abc import Sequence

_RETREAT = -1  # Among pending states: all the moves from the end of the trail have been tried.


def strong_components(out: Sequence[Sequence[int]], never_back: bool = False) -> list[list[int]]:
    """The sets of states that can all reach each other, by Gabow's path-based algorithm.

    If all moves go both ways and a route may ``never_back`` straight up, they are the sets that no
    single link cuts apart.
    """
    closed = len(out) + 1  # The order of a state whose component is known.
    order = [0 if row else closed for row in out]  # That of an open state is its place, from 1.
    parts = [[state] for state, row in enumerate(out) if not row]
    open_states, trail = list[int](), [-1, -1]
    roots = [0]  # The orders of the states on the trail that no cycle has joined to an earlier one.
    pending = [state for state in reversed(range(len(out))) if not order[state]]
    while pending:
        state = pending.pop()
        if state == _RETREAT:
            if order[trail.pop()] == roots[-1]:
                first = roots.pop() - 1
                parts.append(open_states[first:])
                del open_states[first:]
                for member in parts[-1]:
                    order[member] = closed
        elif not order[state]:
            trail.append(state)
            open_states.append(state)
            order[state] = len(open_states)
            roots.append(order[state])
            pending.append(_RETREAT)
            pending += out[state]
        elif state != trail[-2] or not never_back:
            while order[state] < roots[-1]:
                roots.pop()
    return parts
