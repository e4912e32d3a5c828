"""Rook moves by breadth-first search over runs: unbroken stretches of a row or a column.

One move reaches a whole run, and the next may turn into any run that crosses it. The board is
laid out twice in one buffer, by rows and then by columns, so that every run is a slice and
``find`` picks out its crossings. The time follows the number of runs, however many levels.
"""

from array import array
from collections.abc import Sequence
from math import inf

from ...._space import SlideSpace
from ...._world import Tables
from .. import DECLINED, Declined, Field, Flood, Found
from ..totals import FlatCosts


def path(space: SlideSpace, start: int, goals: Sequence[int], max_cost: float) -> Found:
    """Search from the goals, and follow the turns back from the run that holds the start."""
    runs, route = _Runs(space.tables), [start]
    run = runs.search(goals, max_cost, start)
    if run < 0:
        return None
    while run >= 0:
        route.append(runs.index(runs.entries[run]))
        run = runs.parents[run]
    return route, len(route) - 1


def field(space: SlideSpace, flood: Flood) -> Field | Declined:
    """Paint the runs with their levels, the nearest last. Both directions are the same."""
    if not flood.is_level:
        return DECLINED
    runs = _Runs(space.tables)
    runs.search(list(flood.seeds), flood.max_cost, -1)
    totals = [inf] * space.size
    for run in reversed(range(len(runs.entries))):
        first, length = runs.firsts[run], runs.ends[run] - runs.firsts[run]
        index, step = runs.index(first), 1 if first < runs.size else runs.stride
        totals[index : index + length * step : step] = [runs.levels[run]] * length
    for seed in flood.seeds:
        totals[seed] = 0
    return FlatCosts(space.lattice, totals), None


class _Runs:
    """The runs reached so far, in order. A position below ``size`` lies in the layout by rows."""

    def __init__(self, tables: Tables) -> None:
        self.stride, self.height = tables.lattice.stride, tables.lattice.height + 2
        self.size = self.stride * self.height
        by_rows = tables.open[: self.size]
        by_columns = b"".join([by_rows[column :: self.stride] for column in range(self.stride)])
        self.lines = by_rows + by_columns
        # 1 where a run of two or more cells crosses, until that run has been reached.
        self.crossings = bytearray(_joined(by_rows, self.stride) + _joined(by_columns, self.height))
        self.firsts, self.ends = array("i"), array("i")
        self.entries, self.parents, self.levels = array("i"), array("i"), array("i")

    def across(self, position: int) -> int:
        """The position of the same cell in the other layout."""
        if position < self.size:
            return self.size + position % self.stride * self.height + position // self.stride
        column, row = divmod(position - self.size, self.height)
        return row * self.stride + column

    def index(self, position: int) -> int:
        """The index on the board of a position."""
        return position if position < self.size else self.across(position)

    def search(self, seeds: Sequence[int], max_cost: float, stop: int) -> int:
        """Reach runs until one holds the index ``stop``. Return its number, or -1."""
        lines, crossings = self.lines, self.crossings
        firsts, ends, levels = self.firsts, self.ends, self.levels
        stop_across = self.across(stop) if stop >= 0 else -1

        def turn(position: int, parent: int, level: int) -> bool:
            entry = self.across(position)
            first, end = lines.rfind(0, 0, entry) + 1, lines.find(0, entry)
            step = self.stride if position < self.size else self.height
            position -= (entry - first) * step
            crossings[position : position + (end - first) * step : step] = bytes(end - first)
            firsts.append(first)
            ends.append(end)
            levels.append(level)
            self.entries.append(entry)
            self.parents.append(parent)
            return first <= stop < end or first <= stop_across < end

        for seed in seeds if max_cost >= 1 else ():
            for position in self.across(seed), seed:
                if crossings[position] and turn(position, -1, 1):
                    return len(firsts) - 1
        for run, position in enumerate(firsts):  # The queue grows as it is read.
            end, level = ends[run], levels[run] + 1
            while level <= max_cost and (position := crossings.find(1, position, end)) >= 0:
                if turn(position, run, level):
                    return len(firsts) - 1
        return -1


def _joined(cells: bytes, step: int) -> bytes:
    """The open cells that have an open cell ``step`` before or after them."""
    flags = int.from_bytes(cells)
    return (flags & (flags << 8 * step | flags >> 8 * step)).to_bytes(len(cells))
