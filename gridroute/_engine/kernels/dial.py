"""Dijkstra's algorithm with a bucket for each total (Dial, 1969), for whole costs and 4-way steps.

Every step into a cell costs the same, so the first visit to a cell is its cheapest: there is no
comparison of costs and no stale entry.
"""

import operator
from collections import defaultdict
from collections.abc import Sequence
from math import inf

from ..._board import Board, Cell
from ..._rules import Step
from .flat import DECLINED, Field, FlatCosts, Found, descend, path_along


def suits(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> bool:
    """Whether so little ground on the way is of the cheapest kind that A* would gain little."""
    board, (row, column) = rule.grid._board, start
    rows, columns = goals[0][0] - row, goals[0][1] - column
    line = ((row + rows * part // 32, column + columns * part // 32) for part in range(33))
    sample = [cost for cell in line if (cost := board.costs[board.index(cell)])]
    return sample.count(board.cheapest) < 0.7 * len(sample)


def path(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> Found:
    """Flood from the goals until the start is reached, then walk back down."""
    board = rule.grid._board
    costs, first, ends = board.costs, board.index(start), dict.fromkeys(map(board.index, goals))
    if rule.diagonals != "never" or not isinstance(costs, bytes):
        return DECLINED
    totals = _flood(board, {end: costs[end] for end in ends}, max_cost + costs[first], first)
    if totals[first] == inf:
        return None
    route = descend(totals, costs, board.stride, first, ends)
    return path_along(rule.grid, route, totals[first] - costs[first])


def field(rule: Step, sources: Sequence[Cell], max_cost: float, reverse: bool) -> Field:
    """The field. Walking a route backwards pays for its source instead of its last cell."""
    board = rule.grid._board
    costs, seeds = board.costs, map(board.index, sources)
    if rule.diagonals != "never" or not isinstance(costs, bytes):
        return DECLINED
    if not reverse:
        return FlatCosts(board, _flood(board, dict.fromkeys(seeds, 0), max_cost, 0)), None
    totals = _flood(board, {seed: costs[seed] for seed in seeds}, max_cost + board.dearest, 0)
    return FlatCosts.within(board, list(map(operator.sub, totals, costs)), max_cost), None


def _flood(board: Board, seeds: dict[int, int], max_total: float, stop: int) -> list[float]:
    """The total at each index, as far as ``max_total`` or the total of the index ``stop``."""
    stride, unseen = board.stride, bytearray(board.costs)
    totals = [inf] * len(unseen)
    buckets = defaultdict[int, list[int]](list)
    for index, total in seeds.items():
        unseen[index] = 0
        buckets[total].append(index)
    while buckets and (total := min(buckets)) <= max_total and totals[stop] is inf:
        for index in buckets.pop(total):
            totals[index] = total
            if cost := unseen[neighbour := index + 1]:
                unseen[neighbour] = 0
                buckets[total + cost].append(neighbour)
            if cost := unseen[neighbour := index - 1]:
                unseen[neighbour] = 0
                buckets[total + cost].append(neighbour)
            if cost := unseen[neighbour := index - stride]:
                unseen[neighbour] = 0
                buckets[total + cost].append(neighbour)
            if cost := unseen[neighbour := index + stride]:
                unseen[neighbour] = 0
                buckets[total + cost].append(neighbour)
    return totals
