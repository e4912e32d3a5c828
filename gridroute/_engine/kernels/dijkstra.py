"""Dijkstra's algorithm and A* over flat indexes, for any costs and any diagonal rule.

They need no table, and with a dict for the totals they touch only the cells that they reach. That
makes them the kernels for short queries and small ranges on a board of any size.
"""

from collections import defaultdict
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import repeat
from math import inf

from ..._board import Cell
from ..._rules import Step
from ..._rules.step import OPEN_SIDES
from ..knowledge import step_weights
from ..loop import ROUNDING, ancestry
from .flat import DECLINED, Field, FlatCosts, Found, path_along

Totals = list[float] | dict[int, float]

_NEARBY = 10  # Rows or columns.
_MAX_SPREAD = 1e8  # Beyond this ratio of costs, a step may vanish when added to a total.


def is_nearby(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> bool:
    """Whether a goal is so near that work on the whole board would outweigh the search."""
    row, column = start
    return any(abs(a - row) <= _NEARBY and abs(b - column) <= _NEARBY for a, b in goals)


def nearby_path(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> Found:
    """Like ``path``, but declines when the route turns out to be long."""
    patience = (2 * _NEARBY + 1) ** 2 * (1 if rule.grid._board.uniform else 16)
    return _path(rule, start, goals, max_cost, _sparse(), patience)


def path(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> Found:
    """Search from the goals to the start."""
    return _path(rule, start, goals, max_cost, [inf] * len(rule.grid._board.costs), -1)


def is_small(rule: Step, sources: Sequence[Cell], max_cost: float, reverse: bool) -> bool:
    """Whether a range is likely to cover only a small part of the board."""
    board = rule.grid._board
    radius = min(max_cost, 1e100) / board.dearest
    return radius <= _NEARBY + 1 or len(sources) * radius * 32 < len(board.costs) / radius


def small_field(rule: Step, sources: Sequence[Cell], max_cost: float, reverse: bool) -> Field:
    """The field as a dict."""
    totals, cell = _sparse(), rule.grid._board.cell
    if not _spread(rule, sources, max_cost, reverse, totals):
        return DECLINED
    return {cell(index): total for index, total in sorted(totals.items()) if total < inf}, None


def field(rule: Step, sources: Sequence[Cell], max_cost: float, reverse: bool) -> Field:
    """The field as a list."""
    totals = [inf] * len(rule.grid._board.costs)
    if not _spread(rule, sources, max_cost, reverse, totals):
        return DECLINED
    return FlatCosts(rule.grid._board, totals), None


def _sparse() -> dict[int, float]:
    return defaultdict(repeat(inf).__next__)


def _steps(rule: Step) -> tuple[tuple[int, ...], tuple[tuple[int, int, int], ...]]:
    """The straight steps, and each diagonal with the two steps beside it."""
    stride = rule.grid._board.stride
    corners = tuple((a + b, a, b) for a in (-stride, stride) for b in (1, -1))
    return (1, -1, -stride, stride), () if rule.diagonals == "never" else corners


def _path(
    rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float, totals: Totals, patience: int
) -> Found:
    """A*. Going backwards, a step costs what the cell that it leaves does."""
    board = rule.grid._board
    costs, stride, target = board.costs, board.stride, board.index(start)
    target_row, target_column = divmod(target, stride)
    (straight, corners), (per_long, per_short) = _steps(rule), step_weights(rule)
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


def _spread(
    rule: Step, sources: Sequence[Cell], max_cost: float, reverse: bool, totals: Totals
) -> bool:
    """Fill in ``totals``, or return False if the costs are too far apart.

    The frontier is kept in buckets as wide as the cheapest step (Dinitz, 1978). No cell can then
    improve another of its own bucket, so a bucket needs no order.
    """
    board, factor, needed = rule.grid._board, rule.diagonal_cost, OPEN_SIDES[rule.diagonals]
    costs, (straight, corners) = board.costs, _steps(rule)
    width = board.cheapest * min(factor, 1) * 0.999
    if board.dearest * max(factor, 1) > width * _MAX_SPREAD:
        return False
    buckets = {0.0: list(map(board.index, sources))}
    for index in buckets[0]:
        totals[index] = 0
    ranks = [0.0]

    def push(index: int, total: float) -> None:
        rank = total // width
        if rank in buckets:
            buckets[rank].append(index)
        else:
            buckets[rank] = [index]
            heappush(ranks, rank)
        totals[index] = total

    while ranks:
        rank = heappop(ranks)
        for index in set(buckets.pop(rank)):
            total = totals[index]
            if total // width < rank:
                continue
            for step in straight:
                if total < totals[neighbour := index + step] and (cost := costs[neighbour]):
                    onward = total + (costs[index] if reverse else cost)
                    if onward < totals[neighbour] and onward <= max_cost:
                        push(neighbour, onward)
            for step, a, b in corners:
                if total < totals[neighbour := index + step] and (cost := costs[neighbour]):
                    onward = total + (costs[index] if reverse else cost) * factor
                    if (
                        onward < totals[neighbour]
                        and onward <= max_cost
                        and (costs[index + a] > 0) + (costs[index + b] > 0) >= needed
                    ):
                        push(neighbour, onward)
    return True
