"""A* without a heap (Hadlock, 1977), for 4-way steps on cluttered maps and on whole costs.

A route's estimate rises by what each cell costs above the cheapest, and by twice the cheapest
cost for each step away from the target. So a cell looks towards the target as soon as it is
expanded, and looks the other ways that many levels later. In that order the first visit to a
cell is its best, and no costs are ever compared.

It does not see fences. They only take moves away, so a route that crosses none is still cheapest.
"""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise

from ...._space import TableSpace
from ...._world import Lattice, Tables
from .. import DECLINED, Found
from .ground import even_ground, is_cluttered

# An unseen cell holds its cost above the cheapest, which is below 250. A seen one holds its way on.
_RIGHT, _LEFT, _UP, _DOWN, _GOAL, _WALL = range(250, 256)
_MAX_ODD_CELLS = 120


def suits(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> bool:
    """Whether jumps cannot serve or would be short, and the route is likely to miss all fences."""
    if not _has_four_steps(space) or len(space.odd_cells) > _MAX_ODD_CELLS:
        return False
    if space.extras or space.tables.get(even_ground) is None:
        return True
    return space.tables.get(is_cluttered)


def _has_four_steps(space: TableSpace) -> bool:
    is_square = space.plane is not None and space.plane.diagonals == "never"
    return is_square and not (space.has_shortcuts or space.is_mean)


def path(space: TableSpace, index: int, goals: Sequence[int], max_cost: float) -> Found:
    """Search from one goal to the start, which is ``index``."""
    lattice = space.lattice
    whole = isinstance(lattice.costs, bytes) and lattice.dearest - lattice.cheapest < _RIGHT
    if not _has_four_steps(space) or not (whole or lattice.uniform) or len(goals) > 1:
        return DECLINED
    if not space.only_bars:
        return DECLINED
    stride, (goal,) = lattice.stride, goals
    unit = lattice.cheapest if lattice.uniform else 1  # The cost of one level.
    least = space.gap(lattice.cell(index), lattice.cell(goal)) * lattice.cheapest
    levels = (max_cost + lattice.dearest - least) / unit
    ways = bytearray(space.tables.get(_surcharges))
    for barred in space.numbered_extras:
        ways[barred] = _WALL
    if not _search(lattice, ways, goal, index, int(2 * lattice.cheapest / unit), levels):
        return None
    route, steps = [index], (1, -1, -stride, stride, 0)
    while step := steps[ways[index] - _RIGHT]:
        index += step
        route.append(index)
    if space.odd_cells and not all(b in space.neighbours(a, False) for a, b in pairwise(route)):
        return DECLINED
    cost = sum(map(lattice.costs.__getitem__, route[1:]))
    return (route, cost) if cost <= max_cost else None


def _surcharges(tables: Tables) -> bytes:
    lattice = tables.lattice
    costs = tables.open if lattice.uniform else lattice.costs
    cheapest = 1 if lattice.uniform else int(lattice.cheapest)
    return bytes(costs).translate(bytes([_WALL] * cheapest + list(range(256 - cheapest))))


def _search(
    lattice: Lattice, ways: bytearray, source: int, target: int, delay: int, levels: float
) -> bool:
    """Mark each seen cell with its way back. ``buckets[n]`` holds the cells n levels ahead."""
    stride = lattice.stride
    target_column = target % stride
    above, below = target - target_column, target - target_column + stride
    buckets: list[list[int]] = [[] for _ in range(int(lattice.dearest - lattice.cheapest) + 1)]
    waiting = deque[list[int]]([] for _ in range(delay))
    ways[source], right, left, up, down = _GOAL, _RIGHT, _LEFT, _UP, _DOWN
    buckets[0].append(source)
    while levels >= 0 and (any(waiting) or any(buckets)):
        for index in waiting.popleft():
            if (extra := ways[neighbour := index + 1]) < right:
                ways[neighbour] = left
                buckets[extra].append(neighbour)
            if (extra := ways[neighbour := index - 1]) < right:
                ways[neighbour] = right
                buckets[extra].append(neighbour)
            if (extra := ways[neighbour := index + stride]) < right:
                ways[neighbour] = up
                buckets[extra].append(neighbour)
            if (extra := ways[neighbour := index - stride]) < right:
                ways[neighbour] = down
                buckets[extra].append(neighbour)
        stack, expanded = buckets[0], []
        while stack:
            expanded.append(index := stack.pop())
            if (column := index % stride) < target_column:
                if (extra := ways[neighbour := index + 1]) < right:
                    ways[neighbour] = left
                    buckets[extra].append(neighbour)
            elif column > target_column:
                if (extra := ways[neighbour := index - 1]) < right:
                    ways[neighbour] = right
                    buckets[extra].append(neighbour)
            elif index == target:
                return True
            if index < above:
                if (extra := ways[neighbour := index + stride]) < right:
                    ways[neighbour] = up
                    buckets[extra].append(neighbour)
            elif index >= below and (extra := ways[neighbour := index - stride]) < right:
                ways[neighbour] = down
                buckets[extra].append(neighbour)
        waiting.append(expanded)
        buckets.append(buckets.pop(0))
        levels -= 1
    return False
