"""The generic best-first loop, which can search any rule.

States wait in one list for each priority, with a heap of the distinct priorities. That is BFS on
unit costs, Dijkstra's algorithm on others and A* with an estimate, and it never compares states. A
state that is reached again more cheaply is queued again, so an inconsistent estimate still gives
an optimal route.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from math import inf
from operator import itemgetter
from typing import Generic, TypeAlias, TypeVar

from .._costs import NOISE, cheaper, tie_grain
from .._space.vetting import Moves, malformed_move, move_cost
from .._world import S
from .budget import Budget

_T = TypeVar("_T")
# Work that may pause after each state it expands, and returns its result at the end.
Steps: TypeAlias = Generator[None, None, _T]


class BestFirst(Generic[S]):
    """One search. ``name`` says whose moves these are, should one be malformed.

    Attributes:
        reached: The cheapest cost found so far to each state.
        parents: The state before each, on that way.
    """

    def __init__(
        self,
        moves: Moves[S],
        budget: Budget,
        max_cost: float = inf,
        estimate: Callable[[S], float] | None = None,
        is_goal: Callable[[S], object] | None = None,
        name: str = "the rule",
    ) -> None:
        self._moves, self._budget, self._max_cost = moves, budget, max_cost
        self._estimate, self._is_goal, self._name = estimate, is_goal, name
        self.reached: dict[S, float] = {}
        self.parents: dict[S, S] = {}
        self._queues: dict[float, list[tuple[S, float]]] = {}
        self._priorities: list[float] = []
        self._highest = -inf  # The queues up to this priority have been put in order.
        self._paused_after: tuple[S, float] | None = None

    def run(self, sources: Sequence[S]) -> list[S] | None:
        """Return the states of a cheapest route from a source to a goal."""
        return finish(self.steps(sources, pausing=False))

    def steps(self, sources: Sequence[S], pausing: bool) -> Steps[list[S] | None]:
        """The same, with a pause after each state if it is ``pausing``."""
        moves, estimate, is_goal = self._moves, self._estimate, self._is_goal
        reached, parents = self.reached, self.parents
        queues, priorities = self._queues, self._priorities
        budget, counting, room = self._budget, self._budget.limit < inf, self._budget.stored
        grain = self._begin(sources)
        ceiling = self._max_cost + grain
        vetted: float = 0  # The latest cost found to be a plain number. Most rules repeat one.
        while priorities:
            level = priorities[0]
            queue = queues[level]
            for state, cost in self._deepest_first(level) if estimate else queue:
                if cost > reached[state]:
                    continue
                if is_goal and is_goal(state):
                    self._paused_after = state, cost
                    return ancestry(parents, state)[::-1]
                if counting:
                    budget.spend()
                older = len(queue) if estimate else 0
                for move in moves(state):
                    try:
                        successor, price = move
                        if price is not vetted:
                            is_plain = type(price) is int or type(price) is float
                            vetted = price if is_plain and price >= 0 else move_cost(price)
                        known = reached.get(successor)
                    except (TypeError, ValueError):
                        raise malformed_move(self._name, state, move) from None
                    total = cost + vetted
                    if known is not None and (total >= known or not cheaper(total, known, NOISE)):
                        continue
                    priority = total + estimate(successor) + grain if estimate else total
                    if priority in queues:
                        queues[priority].append((successor, total))
                    elif priority <= ceiling and priority < inf:
                        queues[priority] = [(successor, total)]
                        heappush(priorities, priority)
                    else:
                        continue
                    reached[successor] = total
                    parents[successor] = state
                    if len(reached) > room:
                        budget.hold(len(reached))
                if estimate and len(queue) > older + 1:
                    # A plain stack would prefer the rule's last move, and wander.
                    queue[older:] = reversed(queue[older:])
                if pausing:
                    self._paused_after = state, cost
                    yield
            if priorities[0] == level:  # Else an inconsistent estimate has made a lower one.
                del queues[heappop(priorities)]
        return None

    def _begin(self, sources: Sequence[S]) -> float:
        """Queue the sources, and return the grain that is added to every priority."""
        guesses = [self._estimate(source) if self._estimate else 0 for source in sources]
        grain = tie_grain(min(guesses, default=0))
        for source, guess in zip(sources, guesses, strict=True):
            if guess <= self._max_cost and guess < inf:
                self._queues.setdefault(guess + grain, []).append((source, 0))
                self.reached[source] = 0
        self._priorities += sorted(self._queues)
        self._budget.hold(len(self.reached))
        return grain

    def _deepest_first(self, level: float) -> Iterator[tuple[S, float]]:
        """Take from a queue the state that has come furthest, and so has the least left to go.

        On open ground that walks straight to the goal, past a great many ties.
        """
        queue, priorities = self._queues[level], self._priorities
        if level > self._highest:
            self._highest = level
            queue[:] = _deepest_last(queue)
        while queue and priorities[0] == level:
            yield queue.pop()

    def frontier(self) -> list[S]:
        """The states that wait to be expanded, the next one first."""
        waiting: list[tuple[S, float]] = []
        for level, queue in sorted(self._queues.items(), key=itemgetter(0)):
            if self._estimate:
                waiting += reversed(_deepest_last(queue) if level > self._highest else queue)
            elif self._paused_after and self._paused_after[1] == level:
                waiting += queue[queue.index(self._paused_after) + 1 :]
            else:
                waiting += queue
        return [state for state, cost in waiting if cost == self.reached[state]]


def _deepest_last(queue: Iterable[tuple[S, float]]) -> list[tuple[S, float]]:
    """A stack with the dearest entry on top, and of equal ones the oldest."""
    return sorted(queue, key=itemgetter(1), reverse=True)[::-1]


def finish(steps: Steps[_T]) -> _T:
    """Do paused work to its end, and return its result."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: _T = end.value
        return result


def ancestry(parents: Mapping[S, S], state: S) -> list[S]:
    """The states from this one back to a source."""
    states = [state]
    while state in parents:
        state = parents[state]
        states.append(state)
    return states
