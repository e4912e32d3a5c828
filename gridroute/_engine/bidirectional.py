"""Dijkstra's algorithm from both ends, for a rule that says its moves can be undone.

Where the states within reach multiply at every move, two searches of half the depth are far less
than one. They take turns, and stop once their two radii add up to the best meeting.
"""

from collections.abc import Callable, Sequence
from itertools import cycle, pairwise
from math import inf

from .._costs import cheaper
from .._errors import InvalidInputError, show
from .._world import Path, S
from .best_first import BestFirst, ancestry
from .query import PathQuery


def from_both_ends(query: PathQuery[S], goals: Sequence[S]) -> Path[S] | None:
    """A cheapest path to any of the goals."""
    space, start, max_cost = query.space, query.start, query.max_cost
    radii, best, meeting, ceiling = [0.0, 0.0], inf, start, query.ceiling(max_cost)

    def watcher(side: int) -> Callable[[S], bool]:
        def is_over(state: S) -> bool:
            nonlocal best, meeting
            radii[side] = cost = reached[side][state]
            if state in (opposite := reached[1 - side]) and cost + opposite[state] < best:
                best, meeting = cost + opposite[state], state
            least = radii[0] + radii[1]
            return least >= best or least > ceiling.generous

        return is_over

    ahead, behind = (BestFirst.over(query, max_cost, None, watcher(it), it == 1) for it in (0, 1))
    reached = ahead.reached, behind.reached
    behind.reached.update(dict.fromkeys(goals, 0))  # The other side may get there at once.
    for steps in cycle([ahead.steps([start], pausing=True), behind.steps(goals, pausing=True)]):
        if next(steps, True):
            break
    if best == inf:
        return None
    rest = ancestry(behind.parents, meeting)
    cost = ahead.reached[meeting]
    for state, successor in pairwise(rest):
        prices = (price for other, price in query.checked_moves(state) if other == successor)
        price = min(prices, default=inf)
        one_way, other_way = price + behind.reached[successor], behind.reached[state]
        if cheaper(one_way, other_way) or cheaper(other_way, one_way):
            raise InvalidInputError(
                f"{space.name} has symmetric_moves, but the move from {show(successor)} to "
                f"{show(state)} cannot be undone at the same cost"
            )
        cost += price
    states = ancestry(ahead.parents, meeting)[:0:-1] + rest
    return space.path_through(states, cost) if ceiling.admits(cost, cost) else None
