"""A* without a heap (Hadlock, 1977), for 4-way steps on cluttered maps and on whole costs.

A route's estimate rises by what each cell costs above the cheapest, and by twice the cheapest
cost for each step away from the target. So a cell looks towards the target as soon as it is
expanded, and looks the other ways that many levels later. In that order the first visit to a
cell is its best, and no costs are ever compared.

It does not see fences. They only take moves away, so a route that crosses none is still cheapest.
"""

from collections import deque
from itertools import pairwise

from ..._space import Trip
from ..._space.board.steps import StepSpace
from ..._world import Lattice, Tables
from .. import DECLINED, Found
from ..terrain import whole_prices

# An unseen cell holds its cost above the cheapest, which is below 250. A seen one holds its way on.
_RIGHT, _LEFT, _UP, _DOWN, _GOAL, _WALL = range(250, 256)
MAX_SURCHARGE = _RIGHT - 1


def path(space: StepSpace, trip: Trip[int]) -> Found:
    """Search from the goals to the start. It takes every avoided cell for a wall."""
    index, goals, max_cost, barred = trip[:4]
    lattice, stride = space.lattice, space.lattice.stride
    unit = lattice.cheapest if lattice.uniform else 1  # The cost of one level.
    step_levels, distances = int(lattice.cheapest / unit), list(space.distances(index, goals))
    levels = (max_cost + lattice.costliest - min(distances) * lattice.cheapest) / unit
    ways = bytearray(space.tables.get(_surcharges))
    estimates = [int(it) * step_levels + ways[at] for at, it in zip(goals, distances, strict=True)]
    for wall in barred:
        ways[wall] = _WALL
    least = min(estimates)
    sources = {goal: it - least for goal, it in zip(goals, estimates, strict=True)}
    if not _search(lattice, ways, sources, index, 2 * step_levels, levels):
        return None
    route, steps = [index], (1, -1, -stride, stride, 0)
    while step := steps[ways[index] - _RIGHT]:
        index += step
        route.append(index)
    if space.irregular and not all(b in space.neighbours(a, False) for a, b in pairwise(route)):
        return DECLINED
    cost = sum(map(lattice.costs.__getitem__, route[1:]))
    return space.path(route, cost) if cost <= max_cost else None


def _surcharges(tables: Tables) -> bytes:
    prices, unit, _ = whole_prices(tables)
    cheapest = int(tables.lattice.cheapest / unit)
    return prices.translate(bytes([_WALL] * cheapest + list(range(256 - cheapest))))


def _search(
    lattice: Lattice,
    ways: bytearray,
    sources: dict[int, int],
    target: int,
    delay: int,
    levels: float,
) -> bool:
    """Mark each seen cell with its way back. ``buckets[n]`` holds the cells n levels ahead."""
    stride = lattice.stride
    target_column = target % stride
    above, below = target - target_column, target - target_column + stride
    ahead = max(int(lattice.costliest - lattice.cheapest), *sources.values())
    buckets: list[list[int]] = [[] for _ in range(ahead + 1)]
    waiting = deque[list[int]]([] for _ in range(delay))
    right, left, up, down = _RIGHT, _LEFT, _UP, _DOWN
    for source, level in sources.items():
        ways[source] = _GOAL
        buckets[level].append(source)
    while levels >= 0 and (any(waiting) or any(buckets)):
        for index in waiting.popleft():
            if (surcharge := ways[neighbour := index + 1]) < right:
                ways[neighbour] = left
                buckets[surcharge].append(neighbour)
            if (surcharge := ways[neighbour := index - 1]) < right:
                ways[neighbour] = right
                buckets[surcharge].append(neighbour)
            if (surcharge := ways[neighbour := index + stride]) < right:
                ways[neighbour] = up
                buckets[surcharge].append(neighbour)
            if (surcharge := ways[neighbour := index - stride]) < right:
                ways[neighbour] = down
                buckets[surcharge].append(neighbour)
        stack, expanded = buckets[0], []
        while stack:
            expanded.append(index := stack.pop())
            if (column := index % stride) < target_column:
                if (surcharge := ways[neighbour := index + 1]) < right:
                    ways[neighbour] = left
                    buckets[surcharge].append(neighbour)
            elif column > target_column:
                if (surcharge := ways[neighbour := index - 1]) < right:
                    ways[neighbour] = right
                    buckets[surcharge].append(neighbour)
            elif index == target:
                return True
            if index < above:
                if (surcharge := ways[neighbour := index + stride]) < right:
                    ways[neighbour] = up
                    buckets[surcharge].append(neighbour)
            elif index >= below and (surcharge := ways[neighbour := index - stride]) < right:
                ways[neighbour] = down
                buckets[surcharge].append(neighbour)
        waiting.append(expanded)
        buckets.append(buckets.pop(0))
        levels -= 1
    return False
