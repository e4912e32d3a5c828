"""Jump point search (Harabor and Grastien, 2011, 2014), for 4-way and 8-way steps of one cost.

Of all equal routes it follows only those that sweep first and then run straight, and so needs to
queue only the corners of walls where such a route can turn. See ``jump_tables`` for the terms.
"""

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import pairwise, repeat

from ..._board import Board, Cell
from ..._grid import Grid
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
    """A* over jump points. Return those of a route from the target back to a source."""
    lanes, headings, sweeps = jump_tables(board, diagonals)
    cells, stride, square = board.open, board.stride, diagonals == "never"
    needed = 0 if square else OPEN_SIDES[diagonals]
    cuts, sweep_cost, extra = not square and needed < 2, 1 if square else diagonal, diagonal - 1
    target_row, target_column = divmod(target, stride)
    targets = {
        step: first + target % span * gap + target // span * sign
        for step, (_, first, span, gap, sign) in lanes.items()
    }
    totals: dict[int, float] = {}
    parents: dict[int, int] = {}
    frontier: list[tuple[float, float, int, int]] = []

    def push(index: int, total: float, step: int) -> None:
        totals[index] = total
        rows, columns = abs(index // stride - target_row), abs(index % stride - target_column)
        left = rows + columns * extra if rows > columns else columns + rows * extra
        heappush(frontier, (total + left, -total, index, step))

    def cast(index: int, total: float, step: int) -> bool:
        """Follow a ray. Return True if it shows a cheaper way to where it began."""
        find, first, span, gap, sign = lanes[step]
        position = first + index % span * gap + index // span * sign
        end = find(0, position + 1)
        if position < targets[step] < end:
            end = targets[step]
        length = end - position
        index += length * step
        if cells[index]:
            if index not in totals or total + length < totals[index]:
                parents[index] = origin
                push(index, total + length, step)
            else:
                return totals[index] + length < total
        return False

    for source in sources:
        push(source, 0, 0)
    while frontier:
        least, paid, origin, step = heappop(frontier)
        paid = -paid
        if paid > totals[origin]:
            continue
        if least > bound:
            break
        if origin == target:
            return ancestry(parents, target)
        jumps, turns = headings[step]
        for clear, wall, forced in turns:
            if cells[origin + clear] and not cells[origin + wall]:
                jumps += forced
        for step in jumps:
            if not cells[origin + step]:
                continue
            if step not in sweeps:
                cast(origin, paid, step)
                continue
            (a, b), (find, first, span, gap, sign) = sweeps[step], lanes[step]
            base = position = first + origin % span * gap + origin // span * sign
            # The sweep must also stop where it draws level with the target.
            level = (target_row - origin // stride) * sign
            if not square and (columns := (target_column - origin % stride) * a) < level:
                level = columns
            level += base
            while True:
                end = find(0, position + 1)
                position = level if position < level < end else end
                index = origin + (position - base) * step
                if not cells[index] or cells[index - a] + cells[index - b] < needed:
                    break
                total = paid + (position - base) * sweep_cost
                if index == target or (cuts and not (cells[index - a] and cells[index - b])):
                    if index not in totals or total < totals[index]:
                        parents[index] = origin
                        push(index, total, step)
                    break
                if cast(index, total, a) or cast(index, total, b):
                    break
    return None


def _unfold(rule: Step, corners: list[int]) -> Path[Cell]:
    """Fill in the cells between jump points: the ray, then the sweep, as this is the way back."""
    grid: Grid = rule.grid
    board, names = grid._board, step_labels(grid._board.stride)
    points = list(map(board.cell, corners))
    states, labels, diagonals = points[:1], list[str](), 0

    def advance(down: int, right: int, count: int) -> None:
        row, column = states[-1]
        rows = range(row + down, row + down * (count + 1), down) if down else repeat(row)
        columns = (
            range(column + right, column + right * (count + 1), right) if right else repeat(column)
        )
        states.extend(zip(rows, columns, strict=False))
        labels.extend([names[down * board.stride + right]] * count)

    for (row, column), (next_row, next_column) in pairwise(points):
        rows, columns = abs(next_row - row), abs(next_column - column)
        down, right = 1 if next_row > row else -1, 1 if next_column > column else -1
        both = 0 if rule.diagonals == "never" else min(rows, columns)
        if columns > both:
            advance(0, right, columns - both)
        if rows > both:
            advance(down, 0, rows - both)
        if both:
            advance(down, right, both)
            diagonals += both
    length = len(labels) - diagonals + (diagonals * rule.diagonal_cost if diagonals else 0)
    return Path(tuple(states), length * board.cheapest, tuple(labels), _grid=grid)
