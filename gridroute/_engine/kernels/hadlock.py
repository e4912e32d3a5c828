"""A* without a heap (Hadlock, 1977), for 4-way steps on cluttered maps and on whole costs.

A route's estimate rises by what each cell costs above the cheapest, and by twice the cheapest
cost for each step away from the target. So a cell looks towards the target as soon as it is
expanded, and looks the other ways that many levels later. In that order the first visit to a
cell is its best, and no costs are ever compared.
"""

from collections import deque
from collections.abc import Sequence

from ..._board import Board, Cell
from ..._rules import Step
from .bits import open_bits
from .flat import DECLINED, Found, path_along

# An unseen cell holds its cost above the cheapest, which is below 250. A seen one holds its way on.
_RIGHT, _LEFT, _UP, _DOWN, _GOAL, _WALL = range(250, 256)
_CELLS_PER_CORNER = 20  # With more corners of walls than this, jumps are too short to pay.


def suits(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> bool:
    """Whether jump point search cannot serve, or would be slow."""
    board = rule.grid._board
    return rule.diagonals == "never" and (
        not board.uniform or board.table("clutter", lambda: _cluttered(board))
    )


def path(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> Found:
    """Search from one goal to the start."""
    board = rule.grid._board
    whole = isinstance(board.costs, bytes) and board.dearest - board.cheapest < _RIGHT
    if rule.diagonals != "never" or not (whole or board.uniform) or len(goals) > 1:
        return DECLINED
    index, stride = board.index(start), board.stride
    unit = board.cheapest if board.uniform else 1  # The cost of one level.
    levels = (max_cost + board.dearest - rule._gap(start, goals[0]) * board.cheapest) / unit
    ways = _search(board, board.index(goals[0]), index, int(2 * board.cheapest / unit), levels)
    if ways is None:
        return None
    route, steps = [index], (1, -1, -stride, stride, 0)
    while step := steps[ways[index] - _RIGHT]:
        index += step
        route.append(index)
    cost = sum(map(board.costs.__getitem__, route[1:]))
    return path_along(rule.grid, route, cost) if cost <= max_cost else None


def _cluttered(board: Board) -> bool:
    cells = open_bits(board)
    pairs, beside = cells & cells >> 1, cells ^ cells >> 1
    corners = pairs & beside >> board.stride | beside & pairs >> board.stride
    return corners.bit_count() * _CELLS_PER_CORNER > cells.bit_count()


def _surcharges(board: Board) -> bytes:
    costs, cheapest = (board.open, 1) if board.uniform else (board.costs, int(board.cheapest))
    return bytes(costs).translate(bytes([_WALL] * cheapest + list(range(256 - cheapest))))


def _search(board: Board, source: int, target: int, delay: int, levels: float) -> bytearray | None:
    """Mark each seen cell with its way back. ``buckets[n]`` holds the cells n levels ahead."""
    stride, ways = board.stride, bytearray(board.table("surcharges", lambda: _surcharges(board)))
    target_column = target % stride
    above, below = target - target_column, target - target_column + stride
    buckets: list[list[int]] = [[] for _ in range(int(board.dearest - board.cheapest) + 1)]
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
                return ways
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
    return None
