"""The fewest turns among the cheapest routes, by breadth-first search over straight legs.

A move is *tight* if it lies on a cheapest route. A leg follows tight moves of one label, and the
route with the fewest legs has the fewest turns.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import inf
from typing import TypeAlias

from .._world import S
from .best_first import Steps
from .budget import Budget

TightMoves: TypeAlias = Callable[[S], Sequence[tuple[str, S]]]  # Each with its label first.


def straightest(
    start: S, tight: TightMoves[S], is_goal: Callable[[S], object], budget: Budget, pausing: bool
) -> Steps[list[S]]:
    """Return the states of the route. Tight moves must lead from the start to a goal."""
    if is_goal(start):
        return [start]
    budget.spend()
    exits = {start: tight(start)}
    # For each number of legs, the states that need so many, each with the label of its last leg.
    levels: list[dict[S, str]] = [{start: ""}]
    trails = defaultdict[str, dict[S, S]](dict)  # For each label, the state before on such a leg.
    counting = budget.limit < inf
    while corners := levels[-1]:
        level: dict[S, str] = {}
        levels.append(level)
        for corner in corners:
            for heading, first in exits[corner]:
                before = trails[heading]
                if first in before:
                    continue
                leg = [(corner, first)]
                for previous, state in leg:  # It grows as it is read.
                    if state not in exits:
                        level[state], before[state] = heading, previous
                        if is_goal(state):
                            return _retrace(state, levels, trails)
                        if counting:
                            budget.spend()
                        exits[state] = tight(state)
                        if pausing:
                            yield
                    elif state in level and state not in before:
                        before[state] = previous
                    else:
                        continue  # A state that fewer legs reach sets out this way by itself.
                    for label, successor in exits[state]:
                        if label == heading:
                            leg.append((state, successor))
    raise AssertionError("a cheapest route is made of tight moves")


def _retrace(state: S, levels: list[dict[S, str]], trails: dict[str, dict[S, S]]) -> list[S]:
    states = [state]
    for level in reversed(levels[1:]):
        before = trails[level[state]]
        while state in level:
            state = before[state]
            states.append(state)
    return states[::-1]
