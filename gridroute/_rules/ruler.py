"""Estimates on a grid: what a route would cost on the cheapest ground, if there were no walls."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import ClassVar

from .._world import Cell, Lattice
from .base import Estimate

_MAX_PORTALS = 16  # With more, following each of them takes longer than it saves.


@dataclass(frozen=True)
class Ruler:
    """Measures by the rows and columns between two cells, and knows the shortcuts.

    Attributes:
        per_long: The least cost for each unit of the longer span. No move costs less.
        per_short: The least extra cost for each unit of the shorter span.
        laps: The height and the width, if moves cross those edges; else 0.
        portals: Each entrance with its exit.
    """

    goes_by_spans: ClassVar[bool] = True

    per_long: float
    per_short: float
    laps: tuple[int, int] = (0, 0)
    portals: Sequence[tuple[Cell, Cell]] = ()

    def to(self, goals: Sequence[Cell]) -> Estimate[Cell]:
        """A cost that no route from a cell to the nearest goal is below."""
        return self._nearest(goals, self.portals)

    def away_from(self, start: Cell) -> Estimate[Cell]:
        """A cost that no route from the start to a cell is below."""
        return self._nearest([start], [portal[::-1] for portal in self.portals])

    def away_from_index(self, start: int, lattice: Lattice, measured: bool) -> Estimate[int]:
        """``away_from`` for indexes. It is quicker if each row and column is ``measured`` first."""
        stride, origin = lattice.stride, lattice.stride + 1
        row, column = lattice.cell(start)
        of_cell = self.away_from((row, column))
        if self.portals or not (measured and self.goes_by_spans):
            return lambda index: of_cell(divmod(index - origin, stride))
        rows = [float(of_cell((at, column))) for at in range(-1, lattice.height)]
        columns = [float(of_cell((row, at))) for at in range(-1, lattice.width)]
        share = self.per_short / self.per_long

        def estimate(index: int) -> float:
            down, across = rows[index // stride], columns[index % stride]
            return down + across * share if down > across else across + down * share

        return estimate

    def on_foot(self, goal: Cell) -> Estimate[Cell]:
        """The estimate to one goal, without portals."""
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

    def _nearest(
        self, goals: Sequence[Cell], portals: Sequence[tuple[Cell, Cell]]
    ) -> Estimate[Cell]:
        """Walk to a goal, or to a portal and pay for the rest from there."""
        ways: list[tuple[Estimate[Cell], float]] = [(self.on_foot(goal), 0) for goal in goals]
        direct = _least(ways)
        if len(portals) > _MAX_PORTALS:
            by_any_portal = self.per_long + min(direct(end) for _, end in portals)
            return _least([*ways, (lambda cell: 0, by_any_portal)])
        waiting = list(portals)
        while waiting:  # Dijkstra's algorithm, over the portals. Most are no use for this goal.
            known = _least(ways)
            entrance, end = min(waiting, key=lambda portal: known(portal[1]))
            waiting.remove((entrance, end))
            rest = self.per_long + known(end)
            if rest < known(entrance):
                ways.append((self.on_foot(entrance), rest))
        return _least(ways) if portals else direct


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
