"""A* over the move table, in exact order and with the newest tie first.

It keeps its totals in a dict, and so touches only the cells that it reaches. That makes it the
kernel for short queries on a board of any size, and for those that count their states. It follows
parents, not falling totals, so it also serves costs too far apart for the other kernels.
"""

import sys
from collections.abc import Container, Sequence
from heapq import heappop, heappush
from math import inf

from ..._costs import tie_grain
from ..._rules.base import Estimate
from ..._space import TableSpace
from ..._space.base import MAX_ESTIMATED_GOALS
from ..._space.move_table import Pairs
from ..._world import Cell
from ..best_first import ancestry
from ..budget import Budget
from . import DECLINED, Found, Route

_NEARBY = 10  # Rows or columns.
_WHOLE_TABLE_FROM = 100  # The kinds of this many cells take as long to build as one to work out.


def is_nearby(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> bool:
    """Whether a goal is so near that work on the whole board would outweigh the search."""
    stride = space.lattice.stride
    row, column = divmod(start, stride)
    for goal in goals:
        if abs(goal // stride - row) <= _NEARBY and abs(goal % stride - column) <= _NEARBY:
            return True
    return False


def nearby_path(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> Found:
    """Like ``path``, but declines when the route turns out to be long."""
    patience = (2 * _NEARBY + 1) ** 2 * (1 if space.lattice.uniform else 16)
    return path(space, start, goals, max_cost, patience)


def path(
    space: TableSpace,
    start: int,
    goals: Sequence[int],
    max_cost: float,
    patience: int = sys.maxsize,
) -> Found:
    """Search from the goals to the start."""
    estimate = space.ruler.away_from(space.lattice.cell(start))
    return _search(space, goals, [start], estimate, max_cost, patience, reverse=True)[0]


def counted_path(
    space: TableSpace, start: int, goals: Sequence[int], max_cost: float, budget: Budget
) -> Route | None:
    """Search forwards, as the generic loop would, and charge the states to a budget."""
    few = len(goals) <= MAX_ESTIMATED_GOALS
    estimate = space.ruler.to(space.lattice.cells(goals)) if few else lambda cell: 0
    patience = int(budget.left)
    found, expanded = _search(space, [start], set(goals), estimate, max_cost, patience, False)
    budget.spend(expanded)
    return (found[0][::-1], found[1]) if isinstance(found, tuple) else None


def _last_first(moves: Pairs) -> Pairs:
    """The rule's first move is pushed last, so it wins a tie and routes do not wander."""
    return tuple(reversed(moves))


def _search(
    space: TableSpace,
    sources: Sequence[int],
    targets: Container[int],
    estimate: Estimate[Cell],
    max_cost: float,
    patience: int,
    reverse: bool,
) -> tuple[Found, int]:
    """Return the route from a target back to a source, and how many cells were expanded."""
    costs, stride, origin = space.lattice.costs, space.lattice.stride, space.lattice.stride + 1
    table, margin = space.table(_last_first, reverse), space.noise_margin
    kinds, rows, ask = table.local()
    guesses = list(map(estimate, space.lattice.cells(sources)))
    grain = tie_grain(min(guesses))
    totals: dict[int, float] = dict.fromkeys(sources, 0)
    parents: dict[int, int] = {}
    stacks: dict[float, list[tuple[int, float]]] = {}
    for source, guess in zip(reversed(sources), reversed(guesses), strict=True):
        stacks.setdefault(guess + grain, []).append((source, 0))
    priorities, expanded = sorted(stacks), 0
    crowded = max(space.size // _WHOLE_TABLE_FROM, 20 * _NEARBY**2)
    while priorities and priorities[0] <= max_cost + grain:
        stack = stacks[priorities[0]]
        if not stack:
            del stacks[heappop(priorities)]
            continue
        index, total = stack.pop()
        if total > totals[index]:
            continue
        if index in targets:
            return (ancestry(parents, index), total), expanded
        expanded += 1
        if expanded > patience:
            return DECLINED, expanded
        if expanded == crowded:
            kinds = table.whole().kinds
        here = reverse and costs[index]
        for offset, factor in rows[kinds[index]] or ask(index):
            neighbour = index + offset
            if neighbour in totals:
                known = totals[neighbour]
                if known <= total:
                    continue
            else:
                known = inf
            onward = total + (here or costs[neighbour]) * factor
            if onward * margin < known:
                totals[neighbour] = onward
                parents[neighbour] = index
                priority = onward + estimate(divmod(neighbour - origin, stride)) + grain
                if priority in stacks:
                    stacks[priority].append((neighbour, onward))
                else:
                    stacks[priority] = [(neighbour, onward)]
                    heappush(priorities, priority)
    return None, expanded
