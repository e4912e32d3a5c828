"""Dijkstra's algorithm with a bucket for each total (Dial, 1969), for whole costs and 4-way steps.

Every step into a cell costs the same, so the first visit to a cell is its cheapest: there is no
comparison of costs and no stale entry.
"""

import operator
from collections.abc import Sequence
from math import inf

from ..._board import Board, Cell
from ..._rules import Step
from .flat import DECLINED, Field, FlatCosts


def field(rule: Step, sources: Sequence[Cell], max_cost: float, reverse: bool) -> Field:
    """The field. A route walked backwards pays for its first cell instead of its last."""
    board = rule.grid._board
    costs, seeds = board.costs, map(board.index, sources)
    if rule.diagonals != "never" or not isinstance(costs, bytes):
        return DECLINED
    if not reverse:
        return FlatCosts(board, _flood(board, list(costs), dict.fromkeys(seeds, 0), max_cost)), None
    begun = {seed: costs[seed] for seed in seeds}
    totals = map(operator.sub, _flood(board, list(costs), begun, max_cost + board.dearest), costs)
    return FlatCosts(board, [total if total <= max_cost else inf for total in totals]), None


def _flood(board: Board, unseen: list[int], seeds: dict[int, int], bound: float) -> list[float]:
    """The total at each index. ``buckets[n]`` holds the cells n above the current total."""
    stride, totals, total = board.stride, [inf] * len(unseen), 0
    buckets: list[list[int]] = [[] for _ in range(int(board.dearest) + 1)]
    for index, begun in seeds.items():
        unseen[index] = 0
        buckets[begun].append(index)
    while total <= bound and any(buckets):
        for index in buckets[0]:
            totals[index] = total
            if cost := unseen[neighbour := index + 1]:
                unseen[neighbour] = 0
                buckets[cost].append(neighbour)
            if cost := unseen[neighbour := index - 1]:
                unseen[neighbour] = 0
                buckets[cost].append(neighbour)
            if cost := unseen[neighbour := index - stride]:
                unseen[neighbour] = 0
                buckets[cost].append(neighbour)
            if cost := unseen[neighbour := index + stride]:
                unseen[neighbour] = 0
                buckets[cost].append(neighbour)
        del buckets[0]
        buckets.append([])
        total += 1
    return totals
