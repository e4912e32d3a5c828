"""Best-first search, which can search any rule.

It is breadth-first search on unit costs, Dijkstra's algorithm on others, and A* with a heuristic.
A state that is reached again more cheaply is queued again, so a heuristic that is admissible but
not consistent still gives an optimal route. States are never compared for order.
"""

import sys
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from math import inf
from operator import length_hint
from typing import Generic, Self, TypeAlias, TypeVar

from .._costs import Ceiling, improves, tie_tolerance
from .._kernels import ancestry
from .._moves.heuristics import Estimate
from .._space import Flood, Moves, Space, Trip
from .._space.own_rule import malformed_move, valid_cost
from .._space.query import Budget
from .._world import S

_T = TypeVar("_T")
# Work that may pause after each state it expands, and returns its result at the end.
Pausable: TypeAlias = Generator[None, None, _T]
# Where a search begins: at 0, or in a mapping at each state's own cost, which may be negative.
Sources: TypeAlias = Sequence[S] | Mapping[S, float]
GoalTest: TypeAlias = Callable[[S], object] | None

_PLAIN = int, float  # Costs of these types need no conversion.


class BestFirst(Generic[S]):
    """One search. ``name`` says whose moves these are, should one be malformed.

    Attributes:
        reached: The cheapest cost found so far to each state.
        parents: The state before each, on that way.
        frontier: The states that wait to be expanded.
    """

    def __init__(
        self,
        moves: Moves[S],
        budget: Budget,
        max_cost: float = inf,
        heuristic: Estimate[S] | None = None,
        name: str = "the rule",
    ) -> None:
        self._moves, self._budget, self._name = moves, budget, name
        self._paused_at: list[S] = []
        self.reached: dict[S, float] = {}
        self.parents: dict[S, S] = {}
        self.frontier = Frontier(self.reached, Ceiling(max_cost), budget)
        if heuristic:
            self.frontier = AStarFrontier(self.reached, Ceiling(max_cost), budget, heuristic)

    def settle(self, sources: Sources[S]) -> Iterator[S]:
        """Yield each state when its turn comes. It is expanded only if the next is asked for."""
        reached, parents, frontier = self.reached, self.parents, self.frontier
        moves = self._budget.counting(self._moves)
        valid: float = 0  # The latest cost that was checked. Most rules repeat one.
        frontier.begin(sources)
        for state in frontier:
            yield state
            so_far = reached[state]
            total = so_far + valid
            for move in moves(state):
                try:
                    successor, cost = move
                    if cost is not valid:
                        valid = cost if type(cost) in _PLAIN and cost >= 0 else valid_cost(cost)
                        total = so_far + valid
                    known = reached.get(successor)
                except (TypeError, ValueError):
                    raise malformed_move(self._name, state, move) from None
                if known is not None and (total >= known or not improves(total, known)):
                    continue
                if frontier.push(successor, total, valid):
                    reached[successor] = total
                    parents[successor] = state

    def run(self, sources: Sources[S], is_goal: GoalTest[S] = None) -> list[S] | None:
        """The states of a cheapest route from a source to a goal. Without goals, it settles all."""
        for state in self.settle(sources):
            if is_goal and is_goal(state):
                return ancestry(self.parents, state)[::-1]
        return None

    def steps(self, sources: Sources[S], is_goal: GoalTest[S] = None) -> Pausable[list[S] | None]:
        """The same, with a pause after each state that it expands."""
        for count, state in enumerate(self.settle(sources)):
            if count:
                self._paused_at = [state]
                yield
                self._paused_at = []
            if is_goal and is_goal(state):
                return ancestry(self.parents, state)[::-1]
        return None

    def waiting(self) -> list[S]:
        """The states that are still to be expanded, the next one first."""
        return self._paused_at + self.frontier.waiting()

    @classmethod
    def over(
        cls,
        space: Space[S],
        query: Trip[S] | Flood[S],
        heuristic: Estimate[S] | None = None,
        reverse: bool = False,
    ) -> Self:
        """A search of a space, within the bounds and with the penalties of a query."""
        search = cls(lambda _: (), query.budget, query.max_cost, heuristic, space.name)
        search._moves = space.moves_given(search.reached, query, reverse)
        return search


class Frontier(Generic[S]):
    """The states that wait to be expanded: the cheapest first, and of equal ones the oldest.

    There is a list for each priority, with a heap of the priorities. A state that is queued again
    leaves a stale entry behind, which is skipped.
    """

    def __init__(self, reached: dict[S, float], ceiling: Ceiling, budget: Budget) -> None:
        self._reached, self._ceiling, self._budget = reached, ceiling, budget
        self._highest = ceiling.generous  # No priority may be above it.
        self._is_guarded = ceiling.is_strict
        self._room = min(budget.stored, sys.maxsize)
        self._queues: dict[float, list[S]] = {}
        self._priorities: list[float] = []
        self._unread: Iterator[S] | None = None  # What is left of the first list.

    def begin(self, sources: Sources[S]) -> None:
        """Queue the sources."""
        seeds = sources if isinstance(sources, Mapping) else dict.fromkeys(sources, 0)
        for source, priority in zip(seeds, self._first_priorities(seeds), strict=True):
            if priority <= self._highest and priority != inf:
                self._reached[source] = seeds[source]
                self._queues.setdefault(priority, []).append(source)
        self._priorities += sorted(self._queues)
        self._budget.hold(len(self._reached))

    def push(self, state: S, total: float, latest_cost: float) -> bool:
        """Queue a state, unless it is beyond ``max_cost``. Return whether it was queued."""
        if (self._is_guarded or len(self._reached) >= self._room) and not self._admits(
            state, total, latest_cost
        ):
            return False
        if (queue := self._queues.get(total)) is not None:
            queue.append(state)
        elif total <= self._highest and total != inf:
            self._queues[total] = [state]
            heappush(self._priorities, total)
        else:
            return False
        return True

    def __iter__(self) -> Iterator[S]:
        reached, queues, priorities = self._reached, self._queues, self._priorities
        while priorities:
            priority = priorities[0]
            self._unread = unread = iter(queues[priority])  # The list grows as it is read.
            for state in unread:
                if reached[state] >= priority:
                    yield state
            del queues[heappop(priorities)]

    def waiting(self) -> list[S]:
        """The states that are still to be expanded, the next one first."""
        return [state for priority in sorted(self._queues) for state in self._left_at(priority)]

    def _first_priorities(self, seeds: Mapping[S, float]) -> list[float]:
        return list(seeds.values())

    def _admits(self, state: S, total: float, latest_cost: float) -> bool:
        """Keep to the bound on memory, and to a ``max_cost`` too large for a share of slack."""
        self._budget.hold(len(self._reached) + (state not in self._reached))
        return not self._is_guarded or self._ceiling.admits(total, latest_cost)

    def _left_at(self, priority: float) -> list[S]:
        queue = self._queues[priority]
        if self._unread and priority == self._priorities[0]:
            queue = queue[len(queue) - length_hint(self._unread) :]
        return [state for state in queue if self._reached[state] >= priority]


class AStarFrontier(Frontier[S]):
    """The least cost plus estimate goes first, and of equal ones the state that has come furthest.

    That one has the least left to go, so on open terrain the search walks straight to the goal.
    """

    def __init__(
        self, reached: dict[S, float], ceiling: Ceiling, budget: Budget, heuristic: Estimate[S]
    ) -> None:
        super().__init__(reached, ceiling, budget)
        self._heuristic = heuristic
        self._estimates: dict[S, float] = {}  # So that each is asked for only once.
        self._tolerance: float = 0  # Added last to every priority, so that near ties become ties.
        self._sorted_up_to = -inf
        self._latest, self._older = inf, 0  # The latest priority, and its list's length back then.

    def push(self, state: S, total: float, latest_cost: float) -> bool:
        """Queue a state, unless it is beyond ``max_cost``. Return whether it was queued."""
        if (self._is_guarded or len(self._reached) >= self._room) and not self._admits(
            state, total, latest_cost
        ):
            return False
        estimate = self._estimates.get(state)
        if estimate is None:
            estimate = self._estimates[state] = self._heuristic(state)
        priority = total + estimate + self._tolerance
        if (stack := self._queues.get(priority)) is not None:
            stack.append(state)
        elif priority <= self._highest and priority != inf:
            self._queues[priority] = [state]
            heappush(self._priorities, priority)
        else:
            return False
        return True

    def __iter__(self) -> Iterator[S]:
        reached, estimates, tolerance = self._reached, self._estimates, self._tolerance
        queues, priorities = self._queues, self._priorities
        while priorities:
            self._latest = priority = priorities[0]
            stack = queues[priority]
            if priority > self._sorted_up_to:
                self._sorted_up_to = priority
                stack.reverse()  # Of equal costs, the oldest ends up on top.
                stack.sort(key=reached.__getitem__)
            while stack and priorities[0] == priority:  # An inconsistent heuristic may go lower.
                state = stack.pop()
                if reached[state] + estimates[state] + tolerance >= priority:
                    self._older = older = len(stack)
                    yield state
                    if len(stack) > older + 1:  # To prefer the last move would be to wander.
                        stack[older:] = reversed(stack[older:])
            if priorities[0] == priority:
                del queues[heappop(priorities)]

    def _first_priorities(self, seeds: Mapping[S, float]) -> list[float]:
        estimates = self._estimates
        estimates.update(zip(seeds, map(self._heuristic, seeds), strict=True))
        self._tolerance = tie_tolerance(min(estimates.values(), default=0))
        self._highest += self._tolerance
        return [seed + estimates[source] + self._tolerance for source, seed in seeds.items()]

    def _left_at(self, priority: float) -> list[S]:
        stack, reached = self._queues[priority], self._reached
        if priority > self._sorted_up_to:
            stack = sorted(stack, key=reached.__getitem__, reverse=True)
        else:
            older = self._older if priority == self._latest else len(stack)
            stack = [*stack[older:], *reversed(stack[:older])]
        estimates, tolerance = self._estimates, self._tolerance
        return [it for it in stack if reached[it] + estimates[it] + tolerance >= priority]


def finish(steps: Pausable[_T]) -> _T:
    """Do paused work to its end, and return its result."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: _T = end.value
        return result
