"""Dijkstra's algorithm from both ends, for a rule that says its moves can be undone.

Where the states within reach multiply at every move, two searches of half the depth are far less
than one. They take turns, and stop once their two radii add up to the best meeting.
"""

from itertools import cycle, pairwise
from math import inf
from typing import Any

from .._costs import cheaper
from .._errors import InvalidInputError, show
from .._kernels import ancestry
from .._space import Space, Trip
from .._space.query import ceiling_of
from .._world import Path, S
from .best_first import BestFirst

_NO_STATE: Any = object()


def from_both_ends(space: Space[S], trip: Trip[S]) -> Path[Any] | None:
    """A cheapest path to any of the goals."""
    ahead, behind = BestFirst.over(space, trip), BestFirst.over(space, trip, reverse=True)
    ceiling = ceiling_of(space, trip.max_cost, trip.penalties)
    settling, reached = (
        (ahead.settle([trip.start]), behind.settle(trip.goals)),
        (ahead.reached, behind.reached),
    )
    latest, radii = list(map(next, settling)), [0.0, 0.0]
    best, meeting = inf, trip.start
    for side in cycle((0, 1)):
        expanded, own, opposite = latest[side], reached[side], reached[1 - side]
        latest[side] = state = next(settling[side], _NO_STATE)
        for it in expanded, state:  # The other side may have reached either by now.
            if it in opposite and own[it] + opposite[it] < best:
                best, meeting = own[it] + opposite[it], it
        radii[side] = own.get(state, inf)
        if (least := radii[0] + radii[1]) >= best or least > ceiling.generous:
            break
    if best == inf:
        return None
    rest, moves = ancestry(behind.parents, meeting), space.penalised_moves(trip.penalties)
    first = ancestry(ahead.parents, meeting)[::-1]
    totals = [ahead.reached[state] for state in first]
    for state, successor in pairwise(rest):
        price = min((price for other, price in moves(state) if other == successor), default=inf)
        one_way, other_way = price + behind.reached[successor], behind.reached[state]
        if cheaper(one_way, other_way) or cheaper(other_way, one_way):
            raise InvalidInputError(
                f"{space.name} has symmetric_moves, but the move from {show(successor)} to "
                f"{show(state)} cannot be undone at the same cost"
            )
        totals.append(totals[-1] + price)
    if not ceiling.admits(totals[-1], totals[-1]):
        return None
    path = space.path(first + rest[1:], totals[-1])
    return space.billed(path, trip.start, trip.penalties, totals)
