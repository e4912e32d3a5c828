"""Of the cheapest routes, one with the fewest turns."""

from collections.abc import Callable
from typing import TypeAlias

from ..._engine.best_first import Pausable
from ..._kernels import TightMoves
from ..._world import S

# The fewest legs to a state, and for each label of the last leg, the state before.
_Arrivals: TypeAlias = dict[S, tuple[int, dict[str, S]]]


def straightest(
    start: S, tight: TightMoves[S], is_goal: Callable[[S], object], pausing: bool
) -> Pausable[list[S]]:
    """The states of a cheapest route with the fewest turns. Tight moves must lead to a goal.

    A *leg* is a run of moves with one label. For each state it is enough to know the fewest legs
    that reach it along tight moves, and the labels that the last of them may have: any other label
    costs one more leg, as a turn there would.
    """
    arrivals: _Arrivals[S] = {start: (0, {})}
    changed, goals = {start: None}, []
    while changed:
        states, changed = changed, {}
        for state in states:
            if is_goal(state):
                goals.append(state)
                continue
            legs, headings = arrivals[state]
            for label, successor in tight(state):
                onward = legs if label in headings else legs + 1
                known = arrivals.get(successor)
                if known is None or onward < known[0]:
                    arrivals[successor] = onward, {label: state}
                elif onward == known[0] and label not in known[1]:
                    known[1][label] = state
                else:
                    continue
                changed[successor] = None
            if pausing:
                yield
    return _retrace(arrivals, min(goals, key=lambda goal: arrivals[goal][0]))


def _retrace(arrivals: _Arrivals[S], state: S) -> list[S]:
    """Walk back from a state, and keep to a heading for as long as that is among the best."""
    states, heading = [state], next(iter(arrivals[state][1]), "")
    while headings := arrivals[state][1]:
        if heading not in headings:
            heading = next(iter(headings))
        state = headings[heading]
        states.append(state)
    return states[::-1]
