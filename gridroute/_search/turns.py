"""The fewest turns among the cheapest routes, by breadth-first search over straight legs.

A move is *tight* if it lies on a cheapest route. A leg follows tight moves of one label, and the
route with the fewest legs has the fewest turns.
"""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from .._world import S
from .best_first import Steps, ancestry
from .budget import Budget

TightMoves: TypeAlias = Callable[[S], Iterable[tuple[str, S]]]  # Each with its label first.


def straightest(
    start: S, tight: TightMoves[S], is_goal: Callable[[S], object], budget: Budget, pausing: bool
) -> Steps[list[S]]:
    """Return the states of the route. Tight moves must lead from the start to a goal."""
    if is_goal(start):
        return [start]
    exits: dict[S, dict[str, list[S]]] = {}
    legs_to, legs = {start: 0}, 0
    # An arrival is a state, and the label of the leg that it was reached on.
    before: dict[tuple[S, str], tuple[S, str]] = {}
    corners = [(start, "")]

    def look_around(state: S) -> None:
        budget.spend()
        by_label = exits.setdefault(state, {})
        for label, successor in tight(state):
            by_label.setdefault(label, []).append(successor)

    look_around(start)
    while corners:
        origins, corners, legs = corners, [], legs + 1
        for corner in origins:
            for label in exits[corner[0]]:
                leg = [corner]
                for previous in leg:  # It grows as it is read.
                    for state in exits[previous[0]].get(label, ()):
                        arrival = state, label
                        # A state that fewer legs reach sets out this way by itself.
                        if arrival in before or legs_to.setdefault(state, legs) < legs:
                            continue
                        before[arrival] = previous
                        leg.append(arrival)
                        if state in exits:
                            continue
                        if is_goal(state):
                            return [at for at, _ in reversed(ancestry(before, arrival))]
                        look_around(state)
                        corners.append(arrival)
                        if pausing:
                            yield
    raise AssertionError("a cheapest route is made of tight moves")
