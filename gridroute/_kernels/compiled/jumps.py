"""Jump point search (Harabor and Grastien, 2011, 2014), for plain steps of one cost.

A *ray* runs straight until a wall, or until a *jump point*, where a wall at its side ends or
begins. A *sweep* goes diagonally, or without diagonals up or down, and casts two rays from each
cell. Only what the rays reach is queued. The table of the rays' lengths is filled in as they are
first cast, so a new or an edited grid needs no set-up. Rays and sweeps both have a longest length,
at which they count as having met a jump point. So a short trip keeps near its ends.
"""

from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._costs import NOISE, ROUNDING
from ..._moves.move_sets import OPEN_SIDES
from ..._space import Trip
from ..._space.board.steps import StepSpace
from ..._world import Tables
from .. import DECLINED, Found
from .frontier import Frontier, has_room, lowest, pop, push
from .native import NO_BYTES, NO_INTS, Bytes, Ints, helper, loop, signed, zeros
from .routes import path_on_board
from .scratch import (
    DONE,
    EXAMPLES,
    EXPANDED,
    FULL,
    PAUSED,
    QUEUED,
    SEEN,
    SLICE,
    THRASHING,
    Marks,
    begin,
    improves,
    is_thrashing,
    reach,
)

_LONGEST = 127  # Steps.
_NEVER = OPEN_SIDES["never"]
_BUCKETS_PER_STEP = 8


class Chart(NamedTuple):
    """A grid of one cost, in units of which all totals are.

    Attributes:
        rays: For each index and each of R, L, D and U: the steps to a jump point, or negated
            to a wall, or 0 if that is not known yet. Threads that race write the same.
        open_sides: How many of the two cells beside a diagonal step must be open.
    """

    cells: Bytes = NO_BYTES
    rays: NDArray[np.int8] = np.zeros(0, np.int8)
    stride: int = 0
    open_sides: int = 0
    diagonal: float = 0.0


class _Aim(NamedTuple):
    row: int
    column: int


@helper
def _turns(chart: Chart, index: int, step: int, side: int) -> bool:
    """Whether a ray that has come to a cell must turn to one side there."""
    if chart.open_sides >= 2:
        return bool(chart.cells[index + side] and not chart.cells[index + side - step])
    return bool(chart.cells[index + side + step] and not chart.cells[index + side])


@helper
def _measure(chart: Chart, index: int, step: int, heading: int) -> int:
    """Cast a ray cell by cell, and note its length for each cell on its way."""
    side = chart.stride if heading < 2 else 1
    for steps in range(1, _LONGEST + 1):
        at = index + steps * step
        is_wall = not chart.cells[at]
        if is_wall or _turns(chart, at, step, side) or _turns(chart, at, step, -side):
            for done in range(steps):
                left = steps - done
                chart.rays[4 * (index + done * step) + heading] = -left if is_wall else left
            return -steps if is_wall else steps
    chart.rays[4 * index + heading] = _LONGEST
    return _LONGEST


@helper
def _cast(chart: Chart, aim: _Aim, index: int, row: int, column: int, down: int, right: int) -> int:
    """The steps to the goal or to a jump point; 0 or less if the ray meets neither."""
    heading = int(right < 0) if right else 2 + (down < 0)
    steps: int = chart.rays[4 * index + heading]
    if not steps:
        steps = _measure(chart, index, down * chart.stride + right, heading)
    if row == aim.row if right else column == aim.column:
        ahead = (aim.column - column) * right + (aim.row - row) * down
        if 0 < ahead < abs(steps):
            return ahead
    return steps


@helper
def _estimate(chart: Chart, aim: _Aim, row: int, column: int) -> float:
    rows, columns = abs(row - aim.row), abs(column - aim.column)
    return max(rows, columns) + min(rows, columns) * (chart.diagonal - 1)


@helper
def _bit(down: int, right: int) -> int:
    return 1 << 3 * down + right + 4


@helper
def _headings(chart: Chart, index: int, rows: int, columns: int) -> int:
    """A bit for each way on from a cell that lies so far from its parent."""
    cells, stride, is_square = chart.cells, chart.stride, chart.open_sides == _NEVER
    if not (rows or columns):
        return 0b010101010 if is_square else 0b111101111
    down, right = int(rows > 0) - int(rows < 0), int(columns > 0) - int(columns < 0)
    if is_square and not right:
        return _bit(down, 0) | _bit(0, 1) | _bit(0, -1)
    if not is_square and abs(rows) == abs(columns):
        ways = _bit(down, right) | _bit(down, 0) | _bit(0, right)
        if chart.open_sides < 2:
            ways |= _bit(down, -right) * (not cells[index - right])
            ways |= _bit(-down, right) * (not cells[index - down * stride])
        return ways
    down, right = (0, right) if is_square or abs(columns) > abs(rows) else (down, 0)
    ways = _bit(down, right)
    for sign in -1, 1:
        aside, across = sign * abs(right), sign * abs(down)
        if _turns(chart, index, down * stride + right, aside * stride + across):
            ways |= _bit(aside, across) * (chart.open_sides >= 2)
            ways |= _bit(down + aside, right + across) * (not is_square)
    return ways


@loop(*EXAMPLES, Chart(), 0, 0.0)
def _advance(marks: Marks, frontier: Frontier, chart: Chart, goal: int, bound: float) -> int:
    parents, totals, counts, cells = marks.parents, marks.totals, marks.counts, chart.cells
    stride, is_square, margin = chart.stride, chart.open_sides == _NEVER, 1 + NOISE
    aim, work = _Aim(goal // stride, goal % stride), 0
    while not counts[EXPANDED] and counts[QUEUED] < counts[SEEN]:
        if not has_room(frontier, 1):
            return FULL
        source = signed(marks.seen[counts[QUEUED]])
        push(frontier, source, _estimate(chart, aim, source // stride, source % stride))
        counts[QUEUED] += 1
    while work < SLICE:
        if not has_room(frontier, 8 * (2 * _LONGEST + 1)):
            return FULL
        least, best = lowest(frontier), totals[goal] if parents[goal] else inf
        if least > bound or least >= best:
            return DONE
        state, priority = pop(frontier)
        origin = signed(state)
        work += 1
        if parents[origin] < 0 or priority * margin >= best:
            continue
        if is_thrashing(marks, frontier):
            return THRASHING
        parent, parents[origin] = parents[origin] - 1, -parents[origin]
        top, above = origin // stride, parent // stride
        left = origin - top * stride
        ways = _headings(chart, origin, top - above, left - (parent - above * stride))
        for way in range(9):
            if not ways >> way & 1:
                continue
            down, right = way // 3 - 1, way % 3 - 1
            step = down * stride + right
            if not cells[origin + step]:
                continue
            is_sweep = down != 0 and (is_square or right != 0)
            index, row, column, total = origin, top, left, totals[origin]
            for swept in range(1, _LONGEST + 1):
                ends_here = False
                if is_sweep:
                    sides = int(cells[index + right]) + int(cells[index + down * stride])
                    if not cells[index + step] or (right and sides < chart.open_sides):
                        break
                    index, row, column = index + step, row + down, column + right
                    total += chart.diagonal if right else 1.0
                    is_forced = right != 0 and sides < 2
                    ends_here = index == goal or swept == _LONGEST or is_forced
                    work += 4
                for ray in range(2 if is_sweep and not ends_here else 1):
                    rows, columns = down, right
                    if is_sweep and not ends_here:
                        rows, columns = (
                            (0, 2 * ray - 1) if is_square else (down * ray, right * (1 - ray))
                        )
                    steps = 0 if ends_here else _cast(chart, aim, index, row, column, rows, columns)
                    end = index + steps * (rows * stride + columns)
                    if steps >= 0 and improves(marks, end, total + steps, margin):
                        reach(marks, end, origin, total + steps)
                        rest = _estimate(chart, aim, row + steps * rows, column + steps * columns)
                        push(frontier, end, total + steps + rest)
                if ends_here or not is_sweep:
                    break
    return PAUSED


@loop(EXAMPLES[0], Chart(), 0, NO_INTS)
def _unfold(marks: Marks, chart: Chart, index: int, route: Ints) -> tuple[int, int]:
    """Write every cell from one to its source. Return their number, and that of the diagonals."""
    stride, length, diagonals = chart.stride, 1, 0
    route[0] = index
    while abs(marks.parents[index]) - 1 != index:
        parent = abs(marks.parents[index]) - 1
        rows, columns = parent // stride - index // stride, parent % stride - index % stride
        down, right = stride if rows > 0 else -stride, 1 if columns > 0 else -1
        both = 0 if chart.open_sides == _NEVER else min(abs(rows), abs(columns))
        diagonals += both
        for step, moves in (
            (right, abs(columns) - both),
            (down, abs(rows) - both),
            (down + right, both),
        ):
            for _ in range(moves):
                index += step
                route[length] = index
                length += 1
    return length, diagonals


def path(space: StepSpace, trip: Trip[int]) -> Found:
    """Search from the goals to the start. Jumps do not see avoided cells, but may miss them."""
    start, goals, max_cost, avoided = trip[:4]
    chart, unit = space.cached(_chart), space.lattice.cheapest
    scale = 1.0 if chart.open_sides == _NEVER else _BUCKETS_PER_STEP
    scratch = begin(space.size, dict.fromkeys(goals, 0.0), {}, scale, -inf)
    bound = max_cost / unit * (1 + ROUNDING) if max_cost < unit * space.size * 2 else inf
    scratch.run(_advance, chart, start, bound)
    found: Found = None
    if scratch.total(start) <= bound and scratch.parents[start]:
        length, diagonals = _unfold(scratch.marks, chart, start, scratch.route)
        cost = (length - 1 - diagonals + diagonals * space.neighbourhood.diagonal_cost) * unit
        if cost > max_cost or (
            avoided and not avoided.keys().isdisjoint(scratch.route[:length].tolist())
        ):
            found = DECLINED
        else:
            found = path_on_board(space, scratch, length, cost)
    scratch.release()
    return found


def _chart(space: StepSpace) -> Chart:
    open_sides = OPEN_SIDES[space.diagonals or "never"]
    diagonal = 2 if open_sides == _NEVER else space.neighbourhood.diagonal_cost
    cells, rays = (
        np.frombuffer(space.tables.open, np.uint8),
        space.tables.get(_rays, open_sides < 2),
    )
    return Chart(cells, rays, space.lattice.stride, open_sides, float(diagonal))


def _rays(tables: Tables, cuts_corners: bool) -> NDArray[np.int8]:
    return zeros(4 * len(tables.lattice.costs), np.int8)
