"""Rook moves, by breadth-first search over runs: unbroken stretches of a row or a column.

One move reaches a whole run, and the next may turn into any run that crosses it. Where few moves
are enough, all the runs of a level are filled at once on a bitboard. Otherwise they are searched
one by one, in a time that follows their number, however many levels there are.
"""

from array import array
from collections.abc import Sequence
from math import inf

from .._space import Flood, Trip
from .._space.board.slides import SlideSpace
from .._space.flat_costs import FlatCosts
from .._world import Path, Point, Tables
from . import DECLINED, Field, Found
from .bits import open_bits

# A level takes as long as searching one run for every this many cells of the board.
_CELLS_PER_RUN = 1200


def count_on_tiny_board(tables: Tables, trip: Trip[int]) -> int | None:
    """The fewest moves between two open cells, by fills of one cell at a time and no set-up."""
    cells, stride = open_bits(tables), tables.lattice.stride
    frontier = reached = 1 << trip.start
    last, level = trip.goals[0], 0
    while not reached >> last & 1:
        before = reached
        for shift in 1, stride:
            onwards = backwards = frontier
            while onwards := onwards << shift & cells:
                reached |= onwards
            while backwards := backwards >> shift & cells:
                reached |= backwards
        frontier = reached ^ before
        if not frontier:
            return None
        level += 1
    return level


def bitboard_path(space: SlideSpace, trip: Trip[int]) -> Found:
    """Flood from the goals. Declines once searching run by run would have been done.

    A fill doubles its reach with each shift (Kogge and Stone, 1973). Rook moves go both ways, so a
    neighbour is within one level, and the levels modulo 3 are enough to trace a route.
    """
    first, goals, max_cost, _ = trip[:4]
    cells, stride = space.tables.get(open_bits), space.lattice.stride
    rows, columns = _spans(cells, 1), _spans(cells, stride)
    runs = sum((span & ~(span << shift)).bit_count() for shift, span in rows[:1] + columns[:1])
    affordable = 2 + runs * _CELLS_PER_RUN // space.size // 2
    frontier = sum(1 << goal for goal in goals)
    unseen, levels, level = cells ^ frontier, [frontier, 0, 0], 0
    while not frontier >> first & 1:
        level += 1
        if not frontier or level > max_cost:
            return None
        if level > affordable:
            return DECLINED
        along = frontier | (cells + frontier) ^ cells  # A carry runs right, up to a wall.
        for shift, span in rows:
            along |= (along & span) >> shift
        for shift, span in columns:
            frontier |= (frontier & span) >> shift | frontier << shift & span
        frontier = (frontier | along) & unseen
        unseen ^= frontier
        levels[level % 3] |= frontier
    return space.path(_trace(space.tables, levels, first, level), level)


def _spans(cells: int, step: int) -> list[tuple[int, int]]:
    """For shifts of 1, 2, 4... steps, the cells that have a clear run that far back."""
    spans, span = [], cells & cells << step
    while span:
        spans.append((step, span))
        span &= span << step
        step *= 2
    return spans


def _trace(tables: Tables, levels: list[int], index: int, distance: int) -> list[int]:
    """From each cell, move to one of the level before, in its row's run or else its column's."""
    cells, stride, route = tables.open, tables.lattice.stride, [index]
    whole_board, whole_row = (1 << stride * tables.lattice.height) - 1, (1 << stride) - 1
    column = whole_board // whole_row  # A bit in each row.
    for level in reversed(range(distance)):
        nearer = levels[level % 3]
        first, end = cells.rfind(0, 0, index) + 1, cells.find(0, index)
        found = nearer >> first & (1 << end - first) - 1
        if not found:
            first = index - (cells[index::-stride].find(0) - 1) * stride
            end = index + cells[index::stride].find(0) * stride
            found = nearer >> first & column & (1 << end - first) - 1
        index = first + found.bit_length() - 1
        route.append(index)
    return route


def path(space: SlideSpace, trip: Trip[int]) -> Path[Point] | None:
    """Search from the goals, and follow the turns back from the run that holds the start."""
    runs, route = _Runs(space.tables), [trip.start]
    run = runs.search(trip.goals, trip.max_cost, trip.start)
    if run < 0:
        return None
    while run >= 0:
        route.append(runs.index(runs.entries[run]))
        run = runs.parents[run]
    return space.path(route, len(route) - 1)


def field(space: SlideSpace, flood: Flood[int]) -> Field[int]:
    """Paint the runs with their levels, the nearest last. Both directions are the same."""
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
    """The runs reached so far, in order.

    The board is laid out twice in one buffer, by rows and then by columns, so that every run is a
    slice and ``find`` picks out its crossings. A position below ``size`` lies in the first.
    """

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
