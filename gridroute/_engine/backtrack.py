"""Every simple path, by depth-first backtracking on an explicit stack."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from math import inf
from typing import Any, Generic, overload

from .._board import Cell
from .._grid import CellLike, Grid
from .._path import Path, S
from .._rules import GridRule, MoveRule, World, as_rule, is_built_in
from .field import distance_field
from .knowledge import Estimate, estimate_to, invert, is_wall
from .loop import (
    Budget,
    Limit,
    Moves,
    Tree,
    best_first,
    checked_moves,
    cost_bound,
    finish,
    make_path,
)

# After this many retreats without a path, the walk leaves the dead end that it is in at once, and
# proves that each advance leads somewhere until it finds the next path.
_PATIENCE = 32


@overload
def all_paths(
    rule: Grid | GridRule,
    start: CellLike,
    goal: CellLike,
    *,
    shortest: bool = False,
    max_cost: float | None = None,
    limit: Limit = "auto",
) -> Iterator[Path[Cell]]: ...
@overload
def all_paths(
    rule: World[S],
    start: S,
    goal: S,
    *,
    shortest: bool = False,
    max_cost: float | None = None,
    limit: Limit = "auto",
) -> Iterator[Path[S]]: ...
def all_paths(
    rule: Grid | World[Any],
    start: Any,
    goal: Any,
    *,
    shortest: bool = False,
    max_cost: float | None = None,
    limit: Limit = "auto",
) -> Iterator[Path[Any]]:
    """Yield, lazily, every path that visits no state twice.

    There may be astronomically many, so take what you need. On the built-in rules the first is
    a cheapest one, and no time is lost in branches that cannot reach the goal.

    Args:
        rule: A :class:`MoveRule`, or a :class:`Grid` or :class:`Graph` that stands for one.
        start: The first state.
        goal: The last state.
        shortest: Yield only the cheapest paths.
        max_cost: Yield only paths that cost at most this much.
        limit: The most states to expand over the whole iteration; as for :func:`find_path`.

    Raises:
        InvalidInputError: A state is not in the world. This is raised by the call itself.
        SearchLimitError: The iteration reached ``limit``.

    Example:
        >>> paths = all_paths(Grid.from_text(["..", ".."]), (0, 0), (1, 1))
        >>> ["".join(path.labels) for path in paths]
        ['RD', 'DR']
    """
    rule = as_rule(rule)
    walk = _Walk(rule, rule.check(goal), cost_bound(max_cost), Budget(rule, limit))
    return walk.paths(rule.check(start), shortest)


class _Walk(Generic[S]):
    """The path so far, and what is known of the cost that remains from each state."""

    def __init__(self, rule: MoveRule[S], goal: S, max_cost: float, budget: Budget) -> None:
        self.rule, self.goal, self.max_cost, self.budget = rule, goal, max_cost, budget
        self.moves = checked_moves(rule, rule.moves)
        self.remaining: Estimate[S] = estimate_to(rule, [goal], None) or (lambda state: 0)
        self.exact = False  # Whether `remaining` is the true cost, if the path is not in the way.
        self.trail: dict[S, int] = {}  # The depth of each state on the path.

    def paths(self, start: S, shortest: bool) -> Iterator[Path[S]]:
        if is_wall(self.rule, start) or not self._survey(start, shortest):
            return
        trail, retreats = self.trail, 0
        # For each depth: the states left to try there, and the cost of the path before them.
        stack: list[tuple[Iterator[tuple[S, float]], float]] = [(iter([(start, 0)]), 0)]
        while stack:
            for state, cost in stack[-1][0]:
                if state == self.goal:
                    retreats = 0
                    yield make_path(self.rule, [*trail, state], cost)
                elif retreats < _PATIENCE or not self._is_dead(state, cost, len(trail)):
                    trail[state] = len(trail)
                    stack.append((iter(self._options(state, cost)), cost))
                    break
            else:
                stack.pop()
                retreats += 1
                if retreats == _PATIENCE:
                    del stack[self._live_depth([cost for _, cost in stack[1:]]) + 1 :]
                while trail and len(trail) >= len(stack):
                    trail.popitem()

    def _survey(self, start: S, shortest: bool) -> bool:
        """Learn the remaining costs where that is possible. Return False if there is no path."""
        if is_built_in(self.rule):
            field = distance_field(self.rule, [self.goal], max_cost=self.max_cost, reverse=True)
            self._know(field.get)
        elif shortest:
            # A user's rule has no reverse moves, but those near enough to the start can be seen.
            least = self._cheapest(start, self.max_cost, self.moves)
            if least == inf:
                return False
            ahead, back, budget = Tree[S](), Tree[S](), self.budget
            finish(
                best_first(ahead, self.moves, [start], budget, cost_bound(least), self.remaining)
            )
            finish(best_first(back, invert(self.moves, ahead.reached), [self.goal], budget))
            self._know(back.reached.get)
        if shortest:
            self.max_cost = min(self.max_cost, cost_bound(self.remaining(start)))
        return self.remaining(start) < inf

    def _know(self, get: Callable[[S, float], float]) -> None:
        self.remaining, self.exact = lambda state: get(state, inf), True

    def _options(self, state: S, cost: float) -> list[tuple[S, float]]:
        """The moves that may still reach the goal, with the cost so far; promising ones first."""
        self.budget.spend()
        totals: dict[S, float] = {}
        for successor, price in self.moves(state):
            if successor not in self.trail:
                totals[successor] = min(cost + price, totals.get(successor, inf))
                self.budget.hold(len(totals) * len(self.trail))
        least = {state: total + self.remaining(state) for state, total in totals.items()}
        within = [state for state, cost in least.items() if cost <= self.max_cost and cost < inf]
        return [(state, totals[state]) for state in sorted(within, key=least.__getitem__)]

    def _live_depth(self, costs: list[float]) -> int:
        """How many states of the path, with these costs so far, can still lead to the goal."""
        states = list(self.trail)
        return bisect_left(
            range(len(costs)), True, key=lambda at: self._is_dead(states[at], costs[at], at)
        )

    def _is_dead(self, state: S, cost: float, depth: int) -> bool:
        """Whether the first ``depth`` states of the path keep a state from the goal."""

        def free_moves(state: S) -> Iterator[tuple[S, float]]:
            return (move for move in self.moves(state) if self.trail.get(move[0], depth) >= depth)

        return self.exact and self._cheapest(state, self.max_cost - cost, free_moves) == inf

    def _cheapest(self, start: S, max_cost: float, moves: Moves[S]) -> float:
        tree, is_goal = Tree[S](), {self.goal}.__contains__
        steps = best_first(tree, moves, [start], self.budget, max_cost, self.remaining, is_goal)
        return tree.reached[self.goal] if finish(steps) else inf
