"""Dijkstra's algorithm for any costs and any diagonal rule, with buckets in place of a heap.

A bucket is as wide as the cheapest step (Dinitz, 1978). No cell can then improve another of its
own bucket, so a bucket needs no order. With a dict for the totals the search touches only the
cells that it reaches, which makes it the kernel for small ranges on a board of any size.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from math import inf

from ..._board import Cell
from ..._rules import Step
from ..._rules.step import OPEN_SIDES
from .flat import DECLINED, Field, FlatCosts, Found, Totals, path_along, sparse_totals, steps_of

_MAX_SPREAD = 1e8  # Beyond this ratio of costs, a step may vanish when added to a total.


def is_small(rule: Step, sources: Sequence[Cell], max_cost: float, reverse: bool) -> bool:
    """Whether a range is likely to cover only a small part of the board."""
    board = rule.grid._board
    radius = min(max_cost, 1e100) / board.dearest
    return radius < 11 or len(sources) * radius * 32 < len(board.costs) / radius


def small_field(rule: Step, sources: Sequence[Cell], max_cost: float, reverse: bool) -> Field:
    """The field as a dict."""
    if not _width(rule):
        return DECLINED
    totals, cell = sparse_totals(), rule.grid._board.cell
    deque(_waves(rule, sources, max_cost, reverse, totals), 0)
    return {cell(index): total for index, total in sorted(totals.items()) if total < inf}, None


def field(rule: Step, sources: Sequence[Cell], max_cost: float, reverse: bool) -> Field:
    """The field as a list."""
    if not _width(rule):
        return DECLINED
    totals = [inf] * len(rule.grid._board.costs)
    deque(_waves(rule, sources, max_cost, reverse, totals), 0)
    return FlatCosts(rule.grid._board, totals), None


def is_rough(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> bool:
    """Whether most ground on the way is so much dearer than the cheapest that A* gains little."""
    board, (row, column) = rule.grid._board, start
    rows, columns = goals[0][0] - row, goals[0][1] - column
    line = ((row + rows * part // 32, column + columns * part // 32) for part in range(33))
    costs = sorted(filter(None, (board.costs[board.index(cell)] for cell in line)))
    return costs[len(costs) // 2] > 1.2 * board.cheapest


def path(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> Found:
    """Flood from both ends, until the two radii add up to more than the best route seen."""
    if not _width(rule):
        return DECLINED
    ahead, behind = ([inf] * len(rule.grid._board.costs) for _ in range(2))
    floods = (
        (_waves(rule, [start], max_cost, False, ahead), behind),
        (_waves(rule, goals, max_cost, True, behind), ahead),
    )
    radii, best, middle = [0.0, 0.0], inf, 0
    while not all(radii) or sum(radii) <= min(best, max_cost):
        side = radii[1] < radii[0]
        waves, opposite = floods[side]
        radii[side], settled = next(waves, (inf, []))
        if radii[side] == inf:
            break
        if min(map(opposite.__getitem__, settled), default=inf) < inf:
            best, middle = min((best, middle), *((ahead[at] + behind[at], at) for at in settled))
    if best == inf or best > max_cost:
        return None
    route = _descend(rule, ahead, middle, False)[:0:-1] + _descend(rule, behind, middle, True)
    return path_along(rule.grid, route, best)


def _width(rule: Step) -> float:
    """The width of a bucket, or 0 if the costs are too far apart for this kernel."""
    board, factor = rule.grid._board, rule.diagonal_cost
    width = board.cheapest * min(factor, 1) * 0.999
    return width if board.dearest * max(factor, 1) < width * _MAX_SPREAD else 0


def _waves(
    rule: Step, sources: Sequence[Cell], max_cost: float, reverse: bool, totals: Totals
) -> Iterator[tuple[float, list[int]]]:
    """Fill in ``totals``, and yield each bucket with the total below which all is then settled.

    In reverse a step costs what the cell that it leaves does.
    """
    board, factor, needed = rule.grid._board, rule.diagonal_cost, OPEN_SIDES[rule.diagonals]
    costs, (straight, corners), width = board.costs, steps_of(rule), _width(rule)
    ranks, buckets = [0.0], {0.0: list(map(board.index, sources))}
    for index in buckets[0]:
        totals[index] = 0
    while ranks:
        rank, improved = heappop(ranks), []
        floor, ceiling = rank * width * (1 - 1e-12), (rank + 1) * width
        # A cell that was improved after it was queued has been settled in an earlier bucket.
        settled = [index for index in set(buckets.pop(rank)) if totals[index] >= floor]
        for index in settled:
            total, here = totals[index], reverse and costs[index]
            for step in straight:
                if ceiling < (known := totals[neighbour := index + step]):
                    cost = costs[neighbour]
                    if cost and (onward := total + (here or cost)) < known and onward <= max_cost:
                        totals[neighbour] = onward
                        improved.append(neighbour)
            for step, a, b in corners:
                if (
                    ceiling < (known := totals[neighbour := index + step])
                    and (cost := costs[neighbour])
                    and (onward := total + (here or cost) * factor) < known
                    and onward <= max_cost
                    and (costs[index + a] > 0) + (costs[index + b] > 0) >= needed
                ):
                    totals[neighbour] = onward
                    improved.append(neighbour)
        for index in improved:
            if (rank := totals[index] // width) in buckets:
                buckets[rank].append(index)
            else:
                buckets[rank] = [index]
                heappush(ranks, rank)
        yield ceiling, settled


def _descend(rule: Step, totals: Totals, index: int, reverse: bool) -> list[int]:
    """Walk down a flood to where it began."""
    costs, (straight, corners) = rule.grid._board.costs, steps_of(rule)
    route, needed = [index], OPEN_SIDES[rule.diagonals]
    while totals[index]:
        links = [(index + step, 1.0) for step in straight]
        links += [
            (index + step, rule.diagonal_cost)
            for step, a, b in corners
            if (costs[index + a] > 0) + (costs[index + b] > 0) >= needed
        ]
        prices = [totals[at] + costs[at if reverse else index] * factor for at, factor in links]
        index = links[prices.index(min(prices))][0]
        route.append(index)
    return route
