"""Jump point search (Harabor and Grastien, 2011, 2014), for 4-way and 8-way steps of one cost.

Of all equal routes it follows only those that sweep first and then run straight, and so needs to
queue only the corners of walls where such a route can turn. See ``jump_tables`` for the terms.

That reasoning holds wherever a cell and its eight neighbours are plain terrain. Here the
*irregular* cells are also those by a cell of another cost. Every jump stops at an irregular cell,
and from there the search takes the rule's true moves, one step each.
"""

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import pairwise
from math import inf
from typing import NamedTuple

from ..._costs import ROUNDING, coarse, with_coarse_slack
from ..._moves.heuristics import Estimate, Heuristic
from ..._moves.move_sets import OPEN_SIDES
from ..._space import Trip
from ..._space.board.move_table import offsets_only, pairs
from ..._space.board.stepper import Offsets
from ..._space.board.steps import Leg, StepSpace
from ..._world import Point
from .. import DECLINED, Found, ancestry
from ..terrain import usual_cost
from .jump_tables import JumpTables, directions_of, jump_tables

# Costs are divided by the usual one. Within these bounds, whole ones still add as if exactly.
_MAX_SPREAD, _MAX_UNUSUAL_COST = 1e12, 1e11
_SWEEP_CHUNK = 48  # Cells.


class _Chart(NamedTuple):
    """All that a search needs of a space. Costs are in units of the usual cell's.

    Attributes:
        savings: The most that the cells cheaper than usual can take off any route.
    """

    tables: JumpTables
    diagonals: str
    diagonal_cost: float
    diagonal: float  # As the search adds it.
    usual: float
    irregular: frozenset[int]
    heuristic: Heuristic
    savings: float


def can_search(space: StepSpace) -> bool:
    """Whether these are ordinary steps, on terrain that is nearly all of one cost."""
    if not space.diagonals or not 1 <= space.neighbourhood.diagonal_cost <= 2:
        return False
    lattice, terrain = space.lattice, space.tables.get(usual_cost)
    if terrain is None:
        return False
    if terrain.exceptions and lattice.costliest > min(
        lattice.cheapest * _MAX_SPREAD, _MAX_UNUSUAL_COST
    ):
        return False
    return max(space.link_costs, default=0) < min(terrain.usual * _MAX_SPREAD, _MAX_UNUSUAL_COST)


def path(space: StepSpace, trip: Trip[int]) -> Found:
    """Search from the goals to the start. Jumps do not see avoided cells, but may miss them."""
    start, goals, max_cost, avoided = trip[:4]
    chart = space.cached(_chart)
    corners = _search(space, chart, goals, start, with_coarse_slack(max_cost) / chart.usual)
    if corners is None:
        return None
    legs, cost = _unfold(space, chart, corners)
    # A route that is only just beyond the bound may have beaten a cheaper one by rounding.
    if cost > max_cost:
        return DECLINED
    found = space.path_of_legs(start, legs, cost)
    return found if not avoided or set(space.places(avoided)).isdisjoint(found.states) else DECLINED


def _chart(space: StepSpace) -> _Chart:
    """Find the irregular cells and make the tables."""
    lattice, terrain, stepper = space.lattice, space.tables.get(usual_cost), space.stepper
    assert terrain
    assert space.diagonals
    (usual, exceptions), diagonal_cost = terrain, space.neighbourhood.diagonal_cost
    diagonal = 2 if space.diagonals == "never" else coarse(diagonal_cost)
    suspects = lattice.around(exceptions).union(space.irregular)
    irregular = frozenset(filter(space.is_open, suspects)) | _seams(space)
    shares = (lattice.costs[index] / usual for index in exceptions)
    savings = with_coarse_slack(sum((1 - share) * diagonal for share in shares if share < 1))
    portals = [(*ends, 1) for ends in stepper.portals]
    links = [(a, b, cost / usual) for a, b, cost in stepper.open_links]
    heuristic = Heuristic((1, diagonal - 1), stepper.heuristic.laps, portals).with_links(links)
    tables = jump_tables(space.tables, space.diagonals, irregular)
    return _Chart(
        tables, space.diagonals, diagonal_cost, diagonal, usual, irregular, heuristic, savings
    )


def _seams(space: StepSpace) -> frozenset[int]:
    """The cells from which a step may wrap round an edge."""
    if not space.wraps:
        return frozenset()
    table, lattice = space.table(offsets_only, reverse=False), space.lattice
    rim = filter(space.is_open, space.stepper.rim())
    if min(lattice.height, lattice.width) < 3:
        return frozenset(rim)
    ordinary = lattice.around([0])
    return frozenset(index for index in rim if not ordinary.issuperset(table.row(index)))


def _moves_into(space: StepSpace, index: int) -> Offsets:
    """The rule's true moves into a cell, with their costs."""
    known = space.cached(_known_moves)
    if index not in known:
        known[index] = space.table(pairs, reverse=True).priced(index)
    return known[index]


def _known_moves(space: StepSpace) -> dict[int, Offsets]:
    return {}


def _estimate_from(chart: _Chart, start: Point) -> Estimate[Point]:
    estimate, savings = chart.heuristic.away_from(start), chart.savings
    return (lambda cell: max(estimate(cell) - savings, 0)) if savings else estimate


def _search(
    space: StepSpace, chart: _Chart, sources: Sequence[int], target: int, bound: float
) -> list[int] | None:
    """A* over jump points. Return those of a route from the target back to a source.

    A jump casts its rays from each stop of its sweep, or from where it is if it is a ray itself.
    A sweep ends early at a cell that one of its rays shows to have a cheaper route.
    """
    _, _, scans, flags = chart.tables
    headings, _, sweeps, _, stops_of = directions_of(space.lattice.stride, chart.diagonals)
    cells, stride, irregular = space.tables.open, space.lattice.stride, chart.irregular
    square, diagonal = chart.diagonals == "never", chart.diagonal
    needed = 0 if square else OPEN_SIDES[chart.diagonals]
    cuts, sweep_cost = not square and needed < 2, 1 if square else diagonal
    rough_diagonal = inf if square else chart.usual * chart.diagonal_cost / chart.usual
    target_row, target_column = divmod(target, stride)
    estimate, corner = _estimate_from(chart, space.lattice.cell(target)), stride + 1
    rays = {
        step: (step, lines, first, sign, span, lines[at % span], at // span)
        for step, (lines, first, sign, span) in scans.items()
        for at in [first + sign * target]
    }
    plans = {step: [rays[ray] for ray in sweeps.get(step, [step])] for step in headings if step}
    totals: dict[int, float] = {}
    parents: dict[int, int] = {}
    frontier: list[tuple[float, float, int, float, int, int]] = []
    reached, clearly_less = totals.get, 1 - ROUNDING

    for source in sources:
        totals[source], left = 0.0, estimate(divmod(source - corner, stride))
        heappush(frontier, (left, left, source, 0.0, 0, 0))
    while frontier:
        least, _, origin, paid, heading, parent = heappop(frontier)
        if paid > totals[origin]:
            continue
        if least > bound:
            break
        if parent:
            parents[origin] = parent
        if origin == target:
            return ancestry(parents, target)
        if origin in irregular:
            for step, cost in _moves_into(space, origin):
                index, price = origin + step, cost / chart.usual
                total = paid + (diagonal if price == rough_diagonal else price)
                if total < reached(index, inf):
                    totals[index], left = total, estimate(divmod(index - corner, stride))
                    heappush(frontier, (total + left, left, index, total, step, origin))
            continue
        jumps, turns = headings[heading]
        for clear, wall, forced in turns:
            if cells[origin + clear] and not cells[origin + wall]:
                jumps += forced
        for jump in jumps:
            if not cells[origin + jump]:
                continue
            index, total, plan, sweeping = origin, paid, plans[jump], jump in sweeps
            if sweeping:
                (a, b), stops, reach = sweeps[jump], stops_of[jump], _SWEEP_CHUNK * jump
                # It has a byte for each cell ahead, which is 1 at a stop, and grows as needed.
                sweep = flags[
                    origin + jump : end if (end := origin + reach) > 0 else None : jump
                ].translate(stops)
                # It must also stop where it draws level with the target.
                level = (target_row - origin // stride) * (1 if jump > 0 else -1)
                if not square and (columns := (target_column - origin % stride) * a) < level:
                    level = columns
                count = 0
            while True:
                if sweeping:
                    while not (stop := sweep.find(1, count) + 1):
                        reach *= 2
                        ahead = flags[
                            origin + jump : end if (end := origin + reach) > 0 else None : jump
                        ]
                        sweep = ahead.translate(stops)
                    count = level if count < level < stop else stop
                    index = origin + count * jump
                    if not cells[index] or (
                        needed and cells[index - a] + cells[index - b] < needed
                    ):
                        break
                    total = paid + count * sweep_cost
                    if (
                        index == target
                        or index in irregular
                        or (cuts and cells[index - a] < cells[index + b - a])
                        or (cuts and cells[index - b] < cells[index + a - b])
                    ):
                        if total < reached(index, inf):
                            totals[index], left = total, estimate(divmod(index - corner, stride))
                            heappush(frontier, (total + left, left, index, total, jump, origin))
                        break
                for step, lines, first, sign, span, target_line, target_at in plan:
                    at = first + sign * index
                    line, at = lines[at % span], at // span
                    end = line.find("0", at + 1)
                    if line is target_line and at < target_at < end:
                        end = target_at
                    end -= at
                    if cells[hit := index + end * step]:
                        known = reached(hit, inf)
                        if (onward := total + end) < known:
                            totals[hit], left = onward, estimate(divmod(hit - corner, stride))
                            heappush(frontier, (onward + left, left, hit, onward, step, origin))
                        elif known + end < total * clearly_less and hit not in irregular:
                            break
                else:
                    if sweeping:
                        continue
                break
    return None


def _unfold(space: StepSpace, chart: _Chart, corners: list[int]) -> tuple[list[Leg], float]:
    """The legs between jump points: the ray, then the sweep, as this is the way back."""
    stride, square = space.lattice.stride, chart.diagonals == "never"
    legs: list[Leg] = []
    straights = diagonals = 0
    single_moves: float = 0
    for here, there in pairwise(corners):
        rows, columns = there // stride - here // stride, there % stride - here % stride
        if there in chart.irregular:
            single_moves += min(
                it for step, it in _moves_into(space, there) if step == here - there
            )
            legs.append((rows, columns, 1))
            continue
        down, right = 1 if rows > 0 else -1, 1 if columns > 0 else -1
        rows, columns = abs(rows), abs(columns)
        both = 0 if square else min(rows, columns)
        diagonals += both
        straights += rows + columns - 2 * both
        legs += (0, right, columns - both), (down, 0, rows - both), (down, right, both)
    length = straights + (diagonals * chart.diagonal_cost if diagonals else 0)
    return legs, length * chart.usual + single_moves
