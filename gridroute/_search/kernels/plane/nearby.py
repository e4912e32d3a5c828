"""A* for short trips on a plain grid, which reads the cells directly.

It learns nothing and builds nothing, so it is as quick on a grid that has just been edited as on
any other. There it takes half the time of a search over the move table.
"""

from collections.abc import Sequence
from heapq import heappop, heappush

from ...._rules.step import OPEN_SIDES
from ...._space import TableSpace
from ...best_first import ancestry
from .. import DECLINED, Found
from ..astar import nearby_patience
from ..totals import sparse_totals


def path(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> Found:
    """Search from the goals, where a step costs what the cell that it leaves does.

    Declines when the route turns out to be long.
    """
    if space.plane is None or not space.is_plain:
        return DECLINED
    costs, stride, patience = space.lattice.costs, space.lattice.stride, nearby_patience(space)
    diagonals, factor = space.plane.diagonals, space.plane.diagonal_cost
    straight, needed = (1, -1, -stride, stride), OPEN_SIDES[diagonals]
    corners = [] if diagonals == "never" else [(a + b, a, b) for a in straight[2:] for b in (1, -1)]
    start_row, start_column = divmod(start, stride)
    per_long, per_short, margin = space.ruler.per_long, space.ruler.per_short, space.noise_margin
    totals, parents = sparse_totals(), dict[int, int]()
    extras = space.numbered_extras
    frontier: list[tuple[float, int, int, float]] = []

    def push(index: int, total: float) -> None:
        totals[index] = total
        rows, columns = abs(index // stride - start_row), abs(index % stride - start_column)
        if rows < columns:
            rows, columns = columns, rows
        # Of equal estimates the nearest in a straight line goes first, so routes do not wander.
        least = total + rows * per_long + columns * per_short
        heappush(frontier, (least, rows * rows + columns * columns, index, total))

    for goal in goals:
        push(goal, 0)
    while frontier:
        least, _, index, total = heappop(frontier)
        if total > totals[index]:
            continue
        if least > max_cost:
            break
        if index == start:
            return ancestry(parents, start), total
        patience -= 1
        if not patience:
            return DECLINED
        if index in extras:
            total += extras[index]
        onward = total + costs[index]
        for step in straight:
            if onward < totals[neighbour := index + step] and costs[neighbour]:
                parents[neighbour] = index
                push(neighbour, onward)
        onward = total + costs[index] * factor
        worthwhile = onward * margin
        for step, a, b in corners:
            if (
                worthwhile < totals[neighbour := index + step]
                and costs[neighbour]
                and (costs[index + a] > 0) + (costs[index + b] > 0) >= needed
            ):
                parents[neighbour] = index
                push(neighbour, onward)
    return None
