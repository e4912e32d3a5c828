"""A* over flat indexes, for any costs and any diagonal rule.

It needs no table, and with a dict for the totals it touches only the cells that it reaches. That
makes it the kernel for short queries on a board of any size.
"""

from collections.abc import Sequence
from heapq import heappop, heappush
from math import inf

from ..._board import Cell
from ..._rules import Step
from ..._rules.step import OPEN_SIDES
from ..knowledge import step_weights
from ..loop import ROUNDING, ancestry
from .flat import DECLINED, Found, Totals, path_along, sparse_totals, steps_of

_NEARBY = 10  # Rows or columns.


def is_nearby(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> bool:
    """Whether a goal is so near that work on the whole board would outweigh the search."""
    row, column = start
    return any(abs(a - row) <= _NEARBY and abs(b - column) <= _NEARBY for a, b in goals)


def nearby_path(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> Found:
    """Like ``path``, but declines when the route turns out to be long."""
    patience = (2 * _NEARBY + 1) ** 2 * (1 if rule.grid._board.uniform else 16)
    return _path(rule, start, goals, max_cost, sparse_totals(), patience)


def path(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> Found:
    """Search from the goals to the start."""
    return _path(rule, start, goals, max_cost, [inf] * len(rule.grid._board.costs), -1)


def _path(
    rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float, totals: Totals, patience: int
) -> Found:
    """Going backwards, a step costs what the cell that it leaves does."""
    board = rule.grid._board
    costs, stride, target = board.costs, board.stride, board.index(start)
    target_row, target_column = divmod(target, stride)
    (straight, corners), (per_long, per_short) = steps_of(rule), step_weights(rule)
    factor, needed, shrink = rule.diagonal_cost, OPEN_SIDES[rule.diagonals], 1 - ROUNDING
    parents: dict[int, int] = {}
    frontier: list[tuple[float, int, int, float]] = []

    def push(index: int, total: float) -> None:
        totals[index] = total
        rows, columns = abs(index // stride - target_row), abs(index % stride - target_column)
        if rows < columns:
            rows, columns = columns, rows
        # Of equal estimates the nearest in a straight line goes first, so routes do not wander.
        least = total + rows * per_long + columns * per_short
        heappush(frontier, (least, rows * rows + columns * columns, index, total))

    for goal in goals:
        push(board.index(goal), 0)
    while frontier:
        least, _, index, total = heappop(frontier)
        if total > totals[index]:
            continue
        if least > max_cost:
            break
        if index == target:
            return path_along(rule.grid, ancestry(parents, target), total)
        if not (patience := patience - 1):
            return DECLINED
        onward = total + costs[index]
        for step in straight:
            if onward < totals[neighbour := index + step] and costs[neighbour]:
                parents[neighbour] = index
                push(neighbour, onward)
        onward = total + costs[index] * factor
        for step, a, b in corners:
            if (
                onward < totals[neighbour := index + step] * shrink
                and costs[neighbour]
                and (costs[index + a] > 0) + (costs[index + b] > 0) >= needed
            ):
                parents[neighbour] = index
                push(neighbour, onward)
    return None
