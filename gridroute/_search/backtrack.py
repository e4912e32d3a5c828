"""Every simple path, by depth-first backtracking on an explicit stack."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from math import inf
from typing import Generic

from .._costs import with_slack
from .._rules.base import Estimate
from .._space import Moves, Space
from .._space.base import invert
from .._world import Path, S
from .best_first import BestFirst
from .budget import Budget
from .flooding import flood

# After this many retreats without a path, the walk leaves the dead end that it is in at once, and
# proves that each advance leads somewhere until it finds the next path.
_PATIENCE = 32


class Walk(Generic[S]):
    """The path so far, and what is known of the cost that remains from each state."""

    def __init__(self, space: Space[S], goal: S, max_cost: float, budget: Budget) -> None:
        self.space, self.goal, self.max_cost, self.budget = space, goal, max_cost, budget
        self.moves = space.checked_moves
        self.remaining: Estimate[S] = space.estimate([goal]) or (lambda state: 0)
        self.exact = False  # Whether `remaining` is the true cost, if the path is not in the way.
        self.trail: dict[S, int] = {}  # The depth of each state on the path.

    def paths(self, start: S, shortest: bool) -> Iterator[Path[S]]:
        """Yield every path from a start, or only the cheapest."""
        if self.space.is_wall(start) or not self._survey(start, shortest):
            return
        trail, retreats = self.trail, 0
        # For each depth: the states left to try there, and the cost of the path before them.
        stack: list[tuple[Iterator[tuple[S, float]], float]] = [(iter([(start, 0)]), 0)]
        while stack:
            for state, cost in stack[-1][0]:
                if state == self.goal:
                    retreats = 0
                    yield self.space.path_through([*trail, state], cost)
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
        if self.space.is_known:
            costs, _ = flood(self.space, [self.goal], self.max_cost, Budget(), reverse=True)
            self._know(costs.get)
        elif shortest:
            # A user's rule has no reverse moves, but those near enough to the start can be seen.
            least = self._cheapest(start, self.max_cost, self.moves)
            if least == inf:
                return False
            ahead = BestFirst(self.moves, self.budget, with_slack(least), self.remaining)
            ahead.run([start])
            back = BestFirst(invert(self.moves, ahead.reached), self.budget)
            back.run([self.goal])
            self._know(back.reached.get)
        if shortest:
            self.max_cost = min(self.max_cost, with_slack(self.remaining(start)))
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
        search = BestFirst(moves, self.budget, max_cost, self.remaining, {self.goal}.__contains__)
        return search.reached[self.goal] if search.run([start]) else inf
