"""Breadth-first search over a copy of the cells, for 4-way steps that all cost the same.

It has next to no set-up, which makes it the kernel for tiny boards. Trying right, left, up and
down in turn, it reaches each cell first by the route that comes first in that order.
"""

from collections import deque
from collections.abc import Sequence

from ..._space import Trip
from ..._space.board.steps import StepSpace
from ..._world import Path, Point, Tables

_UNSEEN, _RIGHT, _LEFT, _UP, _DOWN, _START = range(1, 7)


def path(space: StepSpace, trip: Trip[int]) -> Path[Point] | None:
    """Search from the start to one goal."""
    route = first_route(space.tables, trip)
    if route is None:
        return None
    cost = (len(route) - 1) * space.lattice.cheapest
    return space.path(route, cost) if cost <= trip.max_cost else None


def first_route(tables: Tables, trip: Trip[int]) -> Sequence[int] | None:
    """Mark each cell with the step that entered it, then walk back from the goal."""
    stride, marks = tables.lattice.stride, bytearray(tables.open)
    start, goal = trip.start, trip.goals[0]
    marks[start] = _START
    queue, unseen = deque([start]), _UNSEEN
    take, add = queue.popleft, queue.append
    while True:  # Python 3.11 speeds up such a loop on its first run, and a conditional one not.
        if not queue or (index := take()) == goal:
            break
        if marks[neighbour := index + 1] == unseen:
            marks[neighbour] = _RIGHT
            add(neighbour)
        if marks[neighbour := index - 1] == unseen:
            marks[neighbour] = _LEFT
            add(neighbour)
        if marks[neighbour := index - stride] == unseen:
            marks[neighbour] = _UP
            add(neighbour)
        if marks[neighbour := index + stride] == unseen:
            marks[neighbour] = _DOWN
            add(neighbour)
    if marks[goal] == unseen:
        return None
    route, steps = [goal], (0, 0, 1, -1, -stride, stride)
    while goal != start:
        goal -= steps[marks[goal]]
        route.append(goal)
    route.reverse()
    return route
