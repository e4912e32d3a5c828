"""Dijkstra's algorithm with a bucket for each total (Dial, 1969).

It serves whole costs and moves without factors: 4-way steps, hexagons and leaps. Every move into a
cell then costs the same, so the first visit to a cell is its cheapest: there is no comparison of
costs, no stale entry and no need for parents.

A flood pays for each cell as it enters, in either direction. So one that runs backwards has paid
for the first cell of a route, and not for its last, unless it begins with that cell's price.
"""

import operator
from collections.abc import Sequence
from math import inf

from ..._space import Flood, Trip
from ..._space.board.move_table import offsets_only
from ..._space.board.steps import StepSpace
from ..._space.flat_costs import FlatCosts
from ..._world import Path, Point
from .. import Field, Until, are_final, has_whole_totals
from ..terrain import whole_prices


class _Front:
    """One end of a search. ``buckets[n]`` holds the cells whose total is n above the radius.

    A total is the price of the way to a cell, both ends included, or 0 until it is reached.
    """

    def __init__(
        self, space: StepSpace, prices: bytes, highest: int, seeds: Sequence[int], reverse: bool
    ) -> None:
        self.prices, self.radius = prices, 0
        self.onwards = space.table(offsets_only, reverse).whole()
        self.back = space.table(offsets_only, not reverse)
        self.totals = [0] * len(prices)
        self.buckets: list[list[int]] = [[] for _ in range(highest + 1)]
        self.waiting = len(seeds)
        for seed in seeds:
            self.totals[seed] = prices[seed]
            self.buckets[prices[seed]].append(seed)

    def advance(self) -> None:
        """Expand the cells at the radius."""
        prices, totals, buckets, radius = self.prices, self.totals, self.buckets, self.radius
        masks, rows, ask = self.onwards
        for index in buckets[0]:
            for offset in rows[masks[index]] or ask(index):
                if not totals[neighbour := index + offset]:
                    price = prices[neighbour]
                    totals[neighbour] = radius + price
                    buckets[price].append(neighbour)
        del buckets[0]
        buckets.append([])
        self.radius += 1
        self.waiting = sum(map(len, buckets))

    def retrace(self, index: int) -> list[int]:
        """The way from a reached cell back to a seed."""
        route, totals = [index], self.totals
        while before := totals[index] - self.prices[index]:
            index += next(step for step in self.back.row(index) if totals[index + step] == before)
            route.append(index)
        return route


def path(space: StepSpace, trip: Trip[int]) -> Path[Point] | None:
    """Flood from both ends, always the one with the smaller frontier, until they meet."""
    start, goals, max_cost, _ = trip[:4]
    prices, unit, highest = whole_prices(space.tables)
    ahead = _Front(space, prices, highest, [start], reverse=False)
    behind = _Front(space, prices, highest, goals, reverse=True)
    while True:
        side, other = (ahead, behind) if ahead.waiting <= behind.waiting else (behind, ahead)
        if any(map(other.totals.__getitem__, side.buckets[0])):
            break
        # A route that is still unseen is at least about as long as the two radii.
        if not side.waiting or (side.radius + other.radius - 2 * highest) * unit > max_cost:
            return None
        side.advance()
    # A cheapest route leaves this side through a waiting cell that the other side has reached.
    ends = [space.lattice.cell(start), space.lattice.cell(goals[0])]
    price, _, middle = min(
        (ahead.totals[at] + behind.totals[at] - prices[at], _detour(space, at, ends), at)
        for bucket in side.buckets
        for at in bucket
        if other.totals[at]
    )
    cost = (price - prices[start]) * unit
    route = ahead.retrace(middle)[:0:-1] + behind.retrace(middle)
    return space.path(route, cost) if cost <= max_cost else None


def _detour(space: StepSpace, index: int, ends: Sequence[Point]) -> int:
    """Least on the straight line between the ends, so that of equal routes that one is taken."""
    cell = space.lattice.cell(index)
    return sum((a - b) ** 2 for end in ends for a, b in zip(cell, end, strict=True))


def field(space: StepSpace, flood: Flood[int]) -> Field[int]:
    """The field of the whole board, from sources that all begin at 0."""
    prices, unit, highest = whole_prices(space.tables)
    sources, max_cost, _, reverse, _ = flood[:5]
    unit = unit if has_whole_totals(space, flood) else float(unit)
    pays_first = reverse and highest > 1
    seeds = {source: prices[source] if pays_first else 0 for source in sources}
    bound = max_cost + highest if pays_first else max_cost
    totals = _spread(space, list(prices), seeds, unit, highest, flood._replace(max_cost=bound))
    if pays_first:
        totals = [it if it <= max_cost else inf for it in map(operator.sub, totals, prices)]
    return FlatCosts(space.lattice, totals), None


def visit(space: StepSpace, flood: Flood[int], until: Until) -> None:
    """Flood forwards, and show each bucket."""
    prices, unit, highest = whole_prices(space.tables)
    _spread(space, list(prices), dict.fromkeys(flood.seeds, 0), unit, highest, flood, until)


def _spread(
    space: StepSpace,
    unseen: list[int],
    seeds: dict[int, int],
    unit: float,
    highest: int,
    flood: Flood[int],
    until: Until | None = None,
) -> list[float]:
    """The total at each index. A cell's price in ``unseen`` becomes 0 once it is in a bucket."""
    table, stride = space.table(offsets_only, flood.reverse), space.lattice.stride
    bound, waiting = flood.max_cost, list(flood.targets)
    totals, radius = [inf] * len(unseen), 0
    buckets: list[list[int]] = [[] for _ in range(highest + 1)]
    for index, begun in seeds.items():
        unseen[index] = 0
        buckets[begun].append(index)
    masks, rows, ask = table.local() if space.is_four_way else table.whole()
    while (total := radius * unit) <= bound and any(buckets):
        if until and until(buckets[0]):
            break
        if space.is_four_way:  # Only walls stop a step, and they are never unseen: so no table.
            for index in buckets[0]:
                totals[index] = total
                if price := unseen[neighbour := index + 1]:
                    unseen[neighbour] = 0
                    buckets[price].append(neighbour)
                if price := unseen[neighbour := index - 1]:
                    unseen[neighbour] = 0
                    buckets[price].append(neighbour)
                if price := unseen[neighbour := index - stride]:
                    unseen[neighbour] = 0
                    buckets[price].append(neighbour)
                if price := unseen[neighbour := index + stride]:
                    unseen[neighbour] = 0
                    buckets[price].append(neighbour)
        else:
            for index in buckets[0]:
                totals[index] = total
                for offset in rows[masks[index]] or ask(index):
                    if price := unseen[neighbour := index + offset]:
                        unseen[neighbour] = 0
                        buckets[price].append(neighbour)
        if waiting and are_final(waiting, totals, inf):
            break
        del buckets[0]
        buckets.append([])
        radius += 1
    return totals
