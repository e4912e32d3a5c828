"""Jump point search (Harabor and Grastien, 2011, 2014), for 4-way and 8-way steps of one cost.

Of all equal routes it follows only those that sweep first and then run straight, and so needs to
queue only the corners of walls where such a route can turn. See ``jump_tables`` for the terms.
"""

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import pairwise, repeat
from math import inf

from ..._board import Board, Cell
from ..._path import Path
from ..._rules import Step
from ..._rules.step import OPEN_SIDES
from ..loop import ancestry
from .flat import DECLINED, Found, step_labels
from .jump_tables import jump_tables


def path(rule: Step, start: Cell, goals: Sequence[Cell], max_cost: float) -> Found:
    """Search from the goals to the start."""
    board, square = rule.grid._board, rule.diagonals == "never"
    if not board.uniform or not (square or 1 <= rule.diagonal_cost <= 2):
        return DECLINED
    # With few binary places every sum is exact, so equal routes tie instead of differing by noise.
    diagonal = 2 if square else round(rule.diagonal_cost * 2**36) / 2**36
    bound = max_cost / board.cheapest * (1 + 1e-9)
    sources = list(map(board.index, goals))
    corners = _search(board, rule.diagonals, diagonal, sources, board.index(start), bound)
    found = corners and _unfold(rule, corners)
    return found if found and found.cost <= max_cost else None


def _search(
    board: Board, diagonals: str, diagonal: float, sources: list[int], target: int, bound: float
) -> list[int] | None:
    """A* over jump points. Return those of a route from the target back to a source.

    A jump casts its rays from each stop of its sweep, or from where it is if it is a ray itself.
    A sweep ends early at a cell that one of its rays shows to have a cheaper route.
    """
    lanes, headings, sweeps = jump_tables(board, diagonals)
    cells, stride, square = board.open, board.stride, diagonals == "never"
    needed = 0 if square else OPEN_SIDES[diagonals]
    cuts, sweep_cost, extra = not square and needed < 2, 1 if square else diagonal, diagonal - 1
    target_row, target_column = divmod(target, stride)
    rays = {
        step: (step, lines, first, sign, span, lines[at % span], at // span)
        for step, (lines, first, sign, span) in lanes.items()
        for at in [first + sign * target]
    }
    plans = {step: [rays[ray] for ray in sweeps.get(step, [step])] for step in lanes}
    totals: dict[int, float] = {}
    parents: dict[int, int] = {}
    frontier: list[tuple[float, float, int, float, int, int]] = []
    reached = totals.get

    def push(index: int, total: float, step: int, parent: int) -> None:
        totals[index] = total
        rows, columns = index // stride - target_row, index % stride - target_column
        if rows < 0:
            rows = -rows
        if columns < 0:
            columns = -columns
        left = rows + columns * extra if rows > columns else columns + rows * extra
        heappush(frontier, (total + left, left, index, total, step, parent))

    for source in sources:
        push(source, 0.0, 0, 0)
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
        jumps, turns = headings[heading]
        for clear, wall, forced in turns:
            if cells[origin + clear] and not cells[origin + wall]:
                jumps += forced
        for jump in jumps:
            if not cells[origin + jump]:
                continue
            index, total, plan, sweeping = origin, paid, plans[jump], jump in sweeps
            if sweeping:
                (a, b), (lines, first, sign, span) = sweeps[jump], lanes[jump]
                at = first + sign * origin
                sweep, base = lines[at % span], at // span
                # It must also stop where it draws level with the target.
                level = (target_row - origin // stride) * sign
                if not square and (columns := (target_column - origin % stride) * a) < level:
                    level = columns
                count = 0
            while True:
                if sweeping:
                    stop = sweep.find("0", base + count + 1) - base
                    count = level if count < level < stop else stop
                    index = origin + count * jump
                    if not cells[index] or (
                        needed and cells[index - a] + cells[index - b] < needed
                    ):
                        break
                    total = paid + count * sweep_cost
                    if index == target or (cuts and not (cells[index - a] and cells[index - b])):
                        if total < reached(index, inf):
                            push(index, total, jump, origin)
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
                            push(hit, onward, step, origin)
                        elif known + end < total:
                            break
                else:
                    if sweeping:
                        continue
                break
    return None


def _unfold(rule: Step, corners: list[int]) -> Path[Cell]:
    """Fill in the cells between jump points: the ray, then the sweep, as this is the way back."""
    board, square = rule.grid._board, rule.diagonals == "never"
    stride, names = board.stride, step_labels(board.stride)
    index = corners[0] - stride - 1  # Without the border, divmod gives the cell.
    route, labels, diagonals = [index], list[str](), 0
    for here, there in pairwise(corners):
        rows, columns = there // stride - here // stride, there % stride - here % stride
        down, right = stride if rows > 0 else -stride, 1 if columns > 0 else -1
        rows, columns = abs(rows), abs(columns)
        both = 0 if square else min(rows, columns)
        diagonals += both
        for step, count in (right, columns - both), (down, rows - both), (down + right, both):
            if count:
                route += range(index + step, index + step * (count + 1), step)
                labels += [names[step]] * count
                index = route[-1]
    length = len(labels) - diagonals + (diagonals * rule.diagonal_cost if diagonals else 0)
    states = tuple(map(divmod, route, repeat(stride)))
    return Path(states, length * board.cheapest, tuple(labels), _grid=rule.grid)
