"""Estimates on a grid: what a route would cost on the cheapest ground, if there were no walls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import dist, inf
from typing import ClassVar, Self, TypeAlias

from .._costs import rounded_down
from .._world import Cell, Lattice
from .base import Estimate

Shortcut: TypeAlias = tuple[Cell, Cell, float]  # From, to, and the least that it costs.

_MAX_SHORTCUTS = 16  # With more, following each of them takes longer than it saves.


@dataclass(frozen=True)
class Ruler:
    """Measures by the rows and columns between two cells, and knows the shortcuts.

    Attributes:
        per_long: The least cost for each unit of the longer span. No move costs less.
        per_short: The least extra cost for each unit of the shorter span.
        laps: The height and the width, if moves cross those edges; else 0.
        shortcuts: The portals, and the links that cost less than walking.
    """

    goes_by_spans: ClassVar[bool] = True

    per_long: float
    per_short: float
    laps: tuple[int, int] = (0, 0)
    shortcuts: Sequence[Shortcut] = ()

    def with_links(self, links: Sequence[Shortcut]) -> Self:
        """A ruler that knows some links. Many cheap steps, as on roads, lower its whole scale."""
        walks = [(link, self.on_foot(link[1])(link[0])) for link in links]
        shares = [(link, link[2] / walk) for link, walk in walks if link[2] < walk]
        scale = 1.0
        if len(shares) > _MAX_SHORTCUTS:
            steps = (share for (a, b, _), share in shares if share and dist(a, b) < 2)
            scale = min(steps, default=1)
        shortcuts = [*self.shortcuts, *(link for link, share in shares if share < scale)]
        ruler = replace(self, shortcuts=shortcuts) if shares else self
        return ruler.scaled(rounded_down(scale)) if scale < 1 else ruler

    def scaled(self, share: float) -> Self:
        """The ruler for ground that costs a share of this."""
        return replace(self, per_long=self.per_long * share, per_short=self.per_short * share)

    def to(self, goals: Sequence[Cell]) -> Estimate[Cell]:
        """A cost that no route from a cell to the nearest goal is below."""
        return self._nearest(goals, self.shortcuts)

    def away_from(self, start: Cell) -> Estimate[Cell]:
        """A cost that no route from the start to a cell is below."""
        return self._nearest([start], [(b, a, cost) for a, b, cost in self.shortcuts])

    def away_from_index(self, start: int, lattice: Lattice, measured: bool) -> Estimate[int]:
        """``away_from`` for indexes. It is quicker if each row and column is ``measured`` first."""
        stride, origin = lattice.stride, lattice.stride + 1
        of_cell = lattice.of_place(self.away_from(lattice.cell(start)))
        if self.shortcuts or not (measured and self.goes_by_spans):
            return lambda index: of_cell(divmod(index - origin, stride))
        row, column = lattice.cell(start)
        rows = [float(of_cell((at, column))) for at in range(-1, lattice.height)]
        columns = [float(of_cell((row, at))) for at in range(-1, lattice.width)]
        share = self.per_short / self.per_long

        def estimate(index: int) -> float:
            down, across = rows[index // stride], columns[index % stride]
            return down + across * share if down > across else across + down * share

        return estimate

    def on_foot(self, goal: Cell) -> Estimate[Cell]:
        """The estimate to one goal, without shortcuts."""
        goal_row, goal_column = goal
        per_long, per_short = self.per_long, self.per_short
        height, width = self.laps

        def estimate(cell: Cell) -> float:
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

    def _nearest(self, goals: Sequence[Cell], shortcuts: Sequence[Shortcut]) -> Estimate[Cell]:
        """Walk to a goal, or to a shortcut and pay for the rest from there."""
        ways: list[tuple[Estimate[Cell], float]] = [(self.on_foot(goal), 0) for goal in goals]
        direct = _least(ways)
        if len(shortcuts) > _MAX_SHORTCUTS:
            by_any = min(cost + direct(end) for _, end, cost in shortcuts)
            return _least([*ways, (lambda cell: 0, by_any)])
        waiting = list(shortcuts)
        while waiting:  # Dijkstra's algorithm, over the shortcuts. Most are no use for this goal.
            known = _least(ways)
            rest, shortcut = min((it[2] + known(it[1]), it) for it in waiting)
            waiting.remove(shortcut)
            if rest < known(shortcut[0]):
                ways.append((self.on_foot(shortcut[0]), rest))
        return _least(ways) if shortcuts else direct


def _least(ways: Sequence[tuple[Estimate[Cell], float]]) -> Estimate[Cell]:
    """The least of several estimates, each with a cost to add. The first adds nothing."""
    if len(ways) == 1:
        return ways[0][0]
    ways = tuple(ways)

    def estimate(cell: Cell) -> float:
        least = inf
        for walk, rest in ways:
            if (cost := walk(cell) + rest) < least:
                least = cost
        return least

    return estimate
