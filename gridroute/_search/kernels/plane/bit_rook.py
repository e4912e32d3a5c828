"""Rook moves a whole level at a time, by filling integers along rows and columns.

A fill doubles its reach with each shift (Kogge and Stone, 1973). Rook moves go both ways, so a
neighbour is within one level and the levels modulo 3 are enough to trace a route.
"""

from collections.abc import Sequence

from ...._space import SlideSpace
from ...._world import Tables
from .. import DECLINED, Found
from .bits import open_bits

# A level takes as long as searching one run for every this many cells of the board.
_CELLS_PER_RUN = 1200


def count_on_tiny_board(tables: Tables, first: int, last: int) -> int | None:
    """The fewest moves between two open cells, by fills of one cell at a time and no set-up."""
    cells, stride = open_bits(tables), tables.lattice.stride
    frontier = reached = 1 << first
    level = 0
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


def path(space: SlideSpace, first: int, goals: Sequence[int], max_cost: float) -> Found:
    """Flood from the goals. Declines once searching run by run would have been done."""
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
    return _trace(space.tables, levels, first, level), level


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
        plane = levels[level % 3]
        first, end = cells.rfind(0, 0, index) + 1, cells.find(0, index)
        found = plane >> first & (1 << end - first) - 1
        if not found:
            first = index - (cells[index::-stride].find(0) - 1) * stride
            end = index + cells[index::stride].find(0) * stride
            found = plane >> first & column & (1 << end - first) - 1
        index = first + found.bit_length() - 1
        route.append(index)
    return route
