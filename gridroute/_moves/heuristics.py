"""Heuristics on a lattice: what a route would cost on the cheapest terrain, without walls.

Each is admissible, which means never too high, so A* still finds a cheapest route with it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from math import dist, inf
from typing import Self, TypeAlias

from .._costs import rounded_down
from .._world import Lattice, Point, S

Estimate: TypeAlias = Callable[[S], float]
Shortcut: TypeAlias = tuple[
    Point, Point, float
]  # A portal or a link: from, to, and its least cost.

_MAX_SHORTCUTS = 16  # With more, following each of them takes longer than it saves.


@dataclass(frozen=True)
class Heuristic:
    """A weighted sum of the spans between two cells along each axis, longest span first.

    The weights (1, 1) give the Manhattan distance, (1, √2 - 1) the octile distance and (1, 0)
    the Chebyshev distance.

    Attributes:
        weights: One for each axis. No move costs less than the first.
        laps: The height and the width, if moves cross those edges; else 0.
        shortcuts: The portals, and the links that cost less than walking.
    """

    weights: tuple[float, ...]
    laps: tuple[int, int] = (0, 0)
    shortcuts: Sequence[Shortcut] = ()

    def scaled(self, factor: float) -> Self:
        """The heuristic for terrain that costs so many times as much."""
        if factor == 1 and type(factor) is int:
            return self
        return replace(self, weights=tuple([weight * factor for weight in self.weights]))

    def with_links(self, links: Sequence[Shortcut]) -> Self:
        """Allow for some links. Many cheap steps, as on roads, lower the whole scale instead."""
        if not links:
            return self
        direct = cache(self.direct)
        walks = (direct(end)(start) for start, end, _ in links)
        shares = [(it, it[2] / walk) for it, walk in zip(links, walks, strict=True) if it[2] < walk]
        if not shares:
            return self
        scale = 1.0
        if len(shares) > _MAX_SHORTCUTS:
            steps = (share for (a, b, _), share in shares if share and dist(a, b) < 2)
            scale = min(steps, default=1)
        shortcuts = [*self.shortcuts, *(link for link, share in shares if share < scale)]
        heuristic = replace(self, shortcuts=shortcuts)
        return heuristic.scaled(rounded_down(scale)) if scale < 1 else heuristic

    def to(self, goals: Sequence[Point]) -> Estimate[Point]:
        """A cost that no route from a cell to the nearest goal is below."""
        return self._nearest(goals, self.shortcuts)

    def away_from(self, start: Point) -> Estimate[Point]:
        """A cost that no route from the start to a cell is below."""
        return self._nearest([start], [(b, a, cost) for a, b, cost in self.shortcuts])

    def tabulated(self, start: Point, lattice: Lattice) -> Estimate[int]:
        """``away_from`` by index, for a long search: each row and column is measured once."""
        of_cell, stride = self.away_from(start), lattice.stride
        if self.shortcuts or len(self.weights) != 2:
            return lattice.by_index(of_cell)
        rows = [float(of_cell((row, start[1]))) for row in range(-1, lattice.height)]
        columns = [float(of_cell((start[0], column))) for column in range(-1, lattice.width)]
        share = self.weights[1] / self.weights[0]

        def estimate(index: int) -> float:
            down, across = rows[index // stride], columns[index % stride]
            return down + across * share if down > across else across + down * share

        return estimate

    def direct(self, goal: tuple[int, ...]) -> Estimate[Point]:
        """The estimate to one goal, without shortcuts."""
        if len(goal) == 3:
            return _in_three_axes(goal, *self.weights)
        goal_row, goal_column = goal
        per_long, per_short = self.weights
        height, width = self.laps

        def estimate(cell: tuple[int, int]) -> float:
            row, column = cell
            rows = row - goal_row if row > goal_row else goal_row - row
            columns = column - goal_column if column > goal_column else goal_column - column
            if height and rows + rows > height:
                rows = height - rows
            if width and columns + columns > width:
                columns = width - columns
            if rows > columns:
                return rows * per_long + columns * per_short
            return columns * per_long + rows * per_short

        return estimate

    def _nearest(self, goals: Sequence[Point], shortcuts: Sequence[Shortcut]) -> Estimate[Point]:
        """Walk to a goal, or to a shortcut and pay for the rest from there."""
        ways: list[tuple[Estimate[Point], float]] = [(self.direct(goal), 0) for goal in goals]
        on_foot = _least(ways)
        if len(shortcuts) > _MAX_SHORTCUTS:
            by_any = min(cost + on_foot(end) for _, end, cost in shortcuts)
            return _least([*ways, (lambda cell: 0, by_any)])
        waiting = list(shortcuts)
        while waiting:  # Dijkstra's algorithm, over the shortcuts. Most are no use for this goal.
            known = _least(ways)
            rest, shortcut = min((it[2] + known(it[1]), it) for it in waiting)
            waiting.remove(shortcut)
            if rest < known(shortcut[0]):
                ways.append((self.direct(shortcut[0]), rest))
        return _least(ways) if shortcuts else on_foot


MANHATTAN = Heuristic((1, 1))


@dataclass(frozen=True)
class HexHeuristic(Heuristic):
    """The number of hexagons between two cells, times the one weight.

    Attributes:
        axis: Whether the lines that are shifted in turn are rows (0) or columns (1).
        even: Whether the even lines are shifted, and not the odd ones.
    """

    axis: int = 0
    even: bool = False

    def direct(self, goal: Point) -> Estimate[Point]:
        """The estimate to one goal, or to its nearest image beyond an edge that wraps."""
        if not any(self.laps):
            return self._straight_to(goal)
        places = ({at - lap, at, at + lap} for at, lap in zip(goal, self.laps, strict=True))
        return _least([(self._straight_to(image), 0) for image in product(*places)])

    def _straight_to(self, goal: tuple[int, ...]) -> Estimate[Point]:
        (per_step,), axis, even = self.weights, self.axis, self.even
        goal_line = goal[axis]
        goal_place = goal[1 - axis] - (goal_line + even) // 2  # In axial coordinates.

        def estimate(cell: tuple[int, ...]) -> float:
            line = cell[axis]
            lines = line - goal_line
            places = cell[1 - axis] - (line + even) // 2 - goal_place
            return (abs(lines) + abs(places) + abs(lines + places)) // 2 * per_step

        return estimate


def _in_three_axes(goal: tuple[int, ...], *weights: float) -> Estimate[Point]:
    (layer, row, column), (per_long, per_middle, per_short) = goal, weights

    def estimate(cell: tuple[int, ...]) -> float:
        a, b, c = abs(cell[0] - layer), abs(cell[1] - row), abs(cell[2] - column)
        if a < b:
            a, b = b, a
        if b < c:
            b, c = c, b
            if a < b:
                a, b = b, a
        return a * per_long + b * per_middle + c * per_short

    return estimate


def _least(ways: Sequence[tuple[Estimate[Point], float]]) -> Estimate[Point]:
    """The least of several estimates, each with a cost to add. The first adds nothing."""
    if len(ways) == 1:
        return ways[0][0]
    ways = tuple(ways)

    def estimate(cell: Point) -> float:
        least = inf
        for walk, rest in ways:
            if (cost := walk(cell) + rest) < least:
                least = cost
        return least

    return estimate
