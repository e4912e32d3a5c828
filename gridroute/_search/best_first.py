"""The generic best-first loop, which can search any rule.

States wait in one list for each priority, with a heap of the distinct priorities. That is BFS on
unit costs, Dijkstra's algorithm on others and A* with an estimate, and it never compares states. A
state that is reached again more cheaply is queued again, so an inconsistent estimate still gives
an optimal route.
"""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from math import inf
from typing import Generic, Self, TypeAlias, TypeVar, cast

from .._costs import NOISE, Ceiling, cheaper, tie_grain
from .._space import Space
from .._space.vetting import Moves, malformed_move, move_cost
from .._world import S
from .budget import Budget

_T = TypeVar("_T")
# Work that may pause after each state it expands, and returns its result at the end.
Steps: TypeAlias = Generator[None, None, _T]
# Where a search begins: at 0, or in a mapping at each state's own cost, which may be negative.
Sources: TypeAlias = Sequence[S] | Mapping[S, float]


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
        self._moves, self._budget, self._ceiling = moves, budget, Ceiling(max_cost)
        self._estimate, self._is_goal, self._name = estimate, is_goal, name
        self.reached: dict[S, float] = {}
        self.parents: dict[S, S] = {}
        self._guesses: dict[S, float] = {}  # Each state's estimate, so that it is asked only once.
        self._queues: dict[float, list[S]] = {}
        self._priorities: list[float] = []
        self._grain: float = 0  # Added last to every priority, so that near ties become ties.
        self._highest = -inf  # The queues up to this priority have been put in order.
        self._older = 0  # How long the latest queue was before the latest expansion.
        self._paused_at: tuple[float, S] | None = None  # The latest priority and state.

    @classmethod
    def over(
        cls,
        space: Space[S],
        budget: Budget,
        max_cost: float,
        estimate: Callable[[S], float] | None = None,
        is_goal: Callable[[S], object] | None = None,
        reverse: bool = False,
    ) -> Self:
        """A search by the moves of a space, which may leave out those that cannot help."""
        search = cls(space.moves, budget, max_cost, estimate, is_goal, space.name)
        search._moves = space.useful_moves(search.reached, reverse)
        return search

    def run(self, sources: Sources[S]) -> list[S] | None:
        """Return the states of a cheapest route from a source to a goal."""
        return finish(self.steps(sources, pausing=False))

    def steps(self, sources: Sources[S], pausing: bool) -> Steps[list[S] | None]:
        """The same, with a pause after each state if it is ``pausing``."""
        moves, estimate, is_goal = self._moves, self._estimate, self._is_goal
        reached, parents, guesses = self.reached, self.parents, self._guesses
        queues, priorities = self._queues, self._priorities
        budget, counting, room = self._budget, self._budget.limit < inf, self._budget.stored
        self._begin(sources)
        grain = self._grain
        ceiling, top = self._ceiling, self._ceiling.generous + grain
        is_strict = ceiling.is_strict
        clear = 1 - NOISE  # A total below this share of the known one needs no closer look.
        vetted: float = 0  # The latest cost found to be a plain number. Most rules repeat one.
        while priorities:
            level = priorities[0]
            for state in self._deepest_first(level) if estimate else queues[level]:
                cost = reached[state]
                if (cost + guesses[state] + grain if estimate else cost) < level:
                    continue  # It has since been reached more cheaply.
                if is_goal and is_goal(state):
                    self._paused_at = level, state
                    return ancestry(parents, state)[::-1]
                if counting:
                    budget.spend()
                total = cost + vetted
                for move in moves(state):
                    try:
                        successor, price = move
                        if price is not vetted:
                            if type(price) is float and price >= 0.0:
                                vetted = price
                            else:
                                is_whole = type(price) is int and price >= 0
                                vetted = price if is_whole else move_cost(price)
                            total = cost + vetted
                        known = reached.get(successor)
                    except (TypeError, ValueError):
                        raise malformed_move(self._name, state, move) from None
                    if known is None:
                        if len(reached) >= room:
                            budget.hold(len(reached) + 1)
                        priority = total
                        if estimate:
                            guesses[successor] = guess = estimate(successor)
                            priority = total + guess + grain
                    elif total < known and (total < known * clear or cheaper(total, known, NOISE)):
                        priority = total + guesses[successor] + grain if estimate else total
                    else:
                        continue
                    if is_strict and not ceiling.admits(total, vetted):
                        continue
                    if priority in queues:
                        queues[priority].append(successor)
                    elif priority <= top and priority != inf:
                        queues[priority] = [successor]
                        heappush(priorities, priority)
                    else:
                        continue
                    reached[successor] = total
                    parents[successor] = state
                if pausing:
                    self._paused_at = level, state
                    yield
            if priorities[0] == level:  # Else an inconsistent estimate has made a lower one.
                del queues[heappop(priorities)]
        return None

    def _begin(self, sources: Sources[S]) -> None:
        """Queue the sources."""
        seeds = sources if isinstance(sources, Mapping) else dict.fromkeys(sources, 0)
        guesses = [self._estimate(source) if self._estimate else 0 for source in seeds]
        self._grain = grain = tie_grain(min(guesses, default=0))
        for (source, seed), guess in zip(seeds.items(), guesses, strict=True):
            if seed + guess <= self._ceiling.generous and guess < inf:
                self.reached[source], self._guesses[source] = seed, guess
                self._queues.setdefault(seed + guess + grain, []).append(source)
        self._priorities += sorted(self._queues)
        self._budget.hold(len(self.reached))

    def _deepest_first(self, level: float) -> Iterator[S]:
        """Take from a queue the state that has come furthest, until a lower priority turns up.

        It has the least left to go, so on open ground the search walks straight to the goal.
        """
        queue, priorities = self._queues[level], self._priorities
        if level > self._highest:
            self._highest = level
            if len(queue) > 1:
                queue.reverse()  # Of equal costs, the oldest ends up on top.
                queue.sort(key=self.reached.__getitem__)
        while queue and priorities[0] == level:
            state = queue.pop()
            self._older = older = len(queue)
            yield state
            if len(queue) > older + 1:  # A plain stack would prefer the last move, and wander.
                queue[older:] = reversed(queue[older:])

    def frontier(self) -> list[S]:
        """The states that wait to be expanded, the next one first."""
        reached, guesses = self.reached, self._guesses
        return [
            state
            for level in sorted(self._queues)
            for state in self._waiting(level)
            if reached[state] + guesses.get(state, 0) + self._grain >= level
        ]

    def _waiting(self, level: float) -> list[S]:
        """What is left of a queue, in the order in which it will be taken."""
        queue = self._queues[level]
        latest_level, latest = self._paused_at or (None, None)
        if not self._estimate:
            return queue[queue.index(cast("S", latest)) + 1 :] if level == latest_level else queue
        if level > self._highest:
            return sorted(queue, key=self.reached.__getitem__, reverse=True)
        older = self._older if level == latest_level else len(queue)
        return [*queue[older:], *reversed(queue[:older])]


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
