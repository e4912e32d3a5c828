"""A* without a heap (Hadlock, 1977), for 4-way steps of one cost on cluttered maps.

A step towards the target keeps a route's estimated length, and any other adds 2. So all cells of
one estimate are found by depth-first search towards the target, and whatever borders them and is
still unseen has the next estimate.
"""

from collections.abc import Sequence

from ..._board import Board, Cell
from ..._rules import Step
from .bits import open_bits
from .flat import DECLINED, Found, path_along

# A wall holds 0 and an unseen cell 1. A seen cell holds its way to the goal.
_RIGHT, _LEFT, _UP, _DOWN, _GOAL = range(2, 7)
_CELLS_PER_CORNER = 20  # With more corners of walls than this, jumps are too short to pay.


def suits(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> bool:
    """Whether the map is cluttered."""
    board = rule.grid._board
    return (
        rule.diagonals == "never"
        and board.uniform
        and board.table("clutter", lambda: _cluttered(board))
    )


def _cluttered(board: Board) -> bool:
    cells = open_bits(board)
    pairs, beside = cells & cells >> 1, cells ^ cells >> 1
    corners = pairs & beside >> board.stride | beside & pairs >> board.stride
    return corners.bit_count() * _CELLS_PER_CORNER > cells.bit_count()


def path(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> Found:
    """Search from one goal to the start."""
    board = rule.grid._board
    if rule.diagonals != "never" or not board.uniform or len(goals) > 1:
        return DECLINED
    index, stride = board.index(start), board.stride
    spare = max_cost / board.cheapest - rule._gap(start, goals[0])
    ways = _search(board, board.index(goals[0]), index, spare)
    if ways is None:
        return None
    route, steps = [index], (0, 0, 1, -1, -stride, stride, 0)
    while step := steps[ways[index]]:
        index += step
        route.append(index)
    return path_along(rule.grid, route, (len(route) - 1) * board.cheapest)


def _search(board: Board, source: int, target: int, spare: float) -> bytearray | None:
    """Mark each seen cell with its way back, using at most ``spare`` steps of detour."""
    stride, ways = board.stride, bytearray(board.open)
    target_column = target % stride
    above, below = target - target_column, target - target_column + stride
    ways[source], stack = _GOAL, [source]
    while stack and spare >= 0:
        expanded = []
        while stack:
            index = stack.pop()
            if index == target:
                return ways
            expanded.append(index)
            column = index % stride
            if column < target_column:
                if ways[index + 1] == 1:
                    ways[index + 1] = _LEFT
                    stack.append(index + 1)
            elif column > target_column and ways[index - 1] == 1:
                ways[index - 1] = _RIGHT
                stack.append(index - 1)
            if index < above:
                if ways[index + stride] == 1:
                    ways[index + stride] = _UP
                    stack.append(index + stride)
            elif index >= below and ways[index - stride] == 1:
                ways[index - stride] = _DOWN
                stack.append(index - stride)
        spare -= 2
        for index in expanded:
            if ways[index + 1] == 1:
                ways[index + 1] = _LEFT
                stack.append(index + 1)
            if ways[index - 1] == 1:
                ways[index - 1] = _RIGHT
                stack.append(index - 1)
            if ways[index + stride] == 1:
                ways[index + stride] = _UP
                stack.append(index + stride)
            if ways[index - stride] == 1:
                ways[index - stride] = _DOWN
                stack.append(index - stride)
    return None
