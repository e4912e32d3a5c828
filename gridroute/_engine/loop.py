"""The generic best-first loop, which can search any rule."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import pairwise, starmap
from math import inf
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from .._errors import (
    InvalidInputError,
    SearchLimitError,
    as_number,
    check_amount,
    check_count,
    show,
)
from .._path import Path, S
from .._rules import MoveRule, grid_of, is_built_in

_T = TypeVar("_T")
Moves: TypeAlias = Callable[[S], Iterable[tuple[S, float]]]
Limit: TypeAlias = int | Literal["auto"] | None
# Work that pauses after each state it expands, and returns its result at the end.
Steps: TypeAlias = Generator[None, None, _T]

MAX_STORED = 2_000_000
ROUNDING = 1e-12  # Sums of floats that differ by less than this share are the same cost.


class Budget:
    """How many more states one call may expand, and how many a search may hold."""

    __slots__ = ("left", "limit", "stored")

    def __init__(self, rule: MoveRule[Any] | None = None, limit: Limit = None) -> None:
        self.limit = inf if limit is None or limit == "auto" else check_count("limit", limit, 0)
        self.left = self.limit
        may_be_endless = rule is not None and not is_built_in(rule)
        self.stored = MAX_STORED if limit == "auto" and may_be_endless else inf

    def spend(self) -> None:
        """Count one expanded state."""
        self.left -= 1
        if self.left < 0:
            raise SearchLimitError(
                f"gave up after expanding {self.limit:,} states; raise limit, or pass limit=None"
            )

    def hold(self, states: int) -> None:
        """Stop a rule that seems endless before it fills the memory."""
        if states > self.stored:
            raise SearchLimitError(
                f"gave up with {self.stored:,} states in memory, since the rule may be endless; "
                "bound the search with max_cost, or pass a larger limit or limit=None"
            )


@dataclass
class Tree(Generic[S]):
    """What a search knows: the cheapest way found to each reached state, and its frontier."""

    reached: dict[S, float] = field(default_factory=dict)
    parents: dict[S, S] = field(default_factory=dict)
    queues: dict[float, deque[tuple[S, float]]] = field(default_factory=dict)

    def frontier(self) -> list[S]:
        """The states that wait to be expanded, the next one first."""
        waiting = (entry for priority in sorted(self.queues) for entry in self.queues[priority])
        return [state for state, cost in waiting if cost == self.reached[state]]


def best_first(
    tree: Tree[S],
    moves: Moves[S],
    sources: Iterable[S],
    budget: Budget,
    max_cost: float = inf,
    estimate: Callable[[S], float] | None = None,
    is_goal: Callable[[S], object] | None = None,
) -> Steps[list[S] | None]:
    """Grow ``tree`` from the sources, and return the states of a cheapest route to a goal.

    The frontier is a FIFO queue for each priority, with a heap of the distinct priorities. That
    is BFS on unit costs, Dijkstra's algorithm on others and A* with an estimate, and it never
    compares states. A state that is reached again more cheaply is queued again, so an
    inconsistent estimate still gives an optimal route.
    """
    reached, parents, queues = tree.reached, tree.parents, tree.queues
    priorities: list[float] = []

    def push(state: S, cost: float) -> bool:
        priority = cost + estimate(state) if estimate else cost
        if priority > max_cost or priority == inf:
            return False
        if priority not in queues:
            queues[priority] = deque()
            heappush(priorities, priority)
        queues[priority].append((state, cost))
        reached[state] = cost
        budget.hold(len(reached))
        return True

    for source in sources:
        push(source, 0)
    while priorities:
        queue = queues[priorities[0]]
        state, cost = queue.popleft()
        if not queue:
            del queues[heappop(priorities)]
        if cost > reached[state]:
            continue
        if is_goal and is_goal(state):
            return ancestry(parents, state)[::-1]
        budget.spend()
        for successor, price in moves(state):
            total, known = cost + price, reached.get(successor, inf)
            if total < known and cheaper(total, known) and push(successor, total):
                parents[successor] = state
        yield
    return None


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


def cheaper(cost: float, other: float) -> bool:
    """Whether a cost is below another by more than rounding."""
    return cost < (other * (1 - ROUNDING) if type(cost) is float else other)


def cost_bound(max_cost: float | None) -> float:
    """Check ``max_cost`` and allow for rounding, so that 0.1 + 0.2 is within 0.3."""
    bound = check_amount("max_cost", max_cost)
    return bound * (1 + ROUNDING) if bound < 1e9 else bound


def checked_moves(rule: MoveRule[S], moves: Moves[S]) -> Moves[S]:
    """Wrap a user's moves so that a malformed one raises an error that names it."""
    if is_built_in(rule):
        return moves

    def checked(state: S) -> Iterable[tuple[S, float]]:
        for move in moves(state):
            try:
                successor, cost = move
                hash(successor)
            except (TypeError, ValueError):
                cost = None
            if not (cost := as_number(cost)) >= 0:
                raise InvalidInputError(
                    f"{type(rule).__name__} gave the move {show(move)} at {show(state)}; "
                    "a move is (hashable state, cost of 0 or more)"
                )
            yield successor, cost

    return checked


def make_path(rule: MoveRule[S], states: Iterable[S], cost: float) -> Path[S]:
    """Label the moves of a route."""
    states = tuple(states)
    labels = tuple(starmap(rule.label, pairwise(states)))
    return Path(states, cost, labels, _grid=grid_of(rule))
