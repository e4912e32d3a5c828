"""Every simple path, by depth-first backtracking on an explicit stack.

The walk is hopeful: it takes the most promising move, and checks nothing. When that stops paying,
it searches to find the deepest state from which the goal can still be reached, goes back there at
once, and follows the route that the search found.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, pairwise
from math import inf
from operator import itemgetter
from typing import Any, Generic

from .._moves.heuristics import Estimate
from .._space import Flood, Moves, Space, Trip
from .._space.own_rule import invert
from .._space.query import ceiling_of
from .._world import Path, S
from .best_first import BestFirst, Pausable
from .fields import field_of

# After this many steps that come no closer, the walk leaves the dead end that it is in at once.
# Until it finds the next path, it then proves that each advance leads somewhere.
_MAX_FRUITLESS = 32
# A rule of unknown size is surveyed up to this many states, the first time that this happens.
_SURVEYED = 50_000


class Walk(Generic[S]):
    """The path so far, and what is known of the way on from each state."""

    def __init__(self, space: Space[S], trip: Trip[S]) -> None:
        self.space, self.trip, self.budget = space, trip, trip.budget
        (self.goal,), self.max_cost = trip.goals, trip.max_cost
        self.ceiling = ceiling_of(space, trip.max_cost, trip.penalties)
        self.moves = space.penalised_moves(trip.penalties)
        self.remaining: Estimate[S] = space.heuristic(trip.goals) or (lambda state: 0)
        self.is_surveyed = False  # Whether `remaining` is the true cost, but for the path itself.
        self.may_survey = trip.budget.left > 4 * _SURVEYED
        self.moves_into: Moves[S] | None = None
        if space.family:
            self.moves_into = space.penalised_moves(trip.penalties, reverse=True)
        self.trail: dict[S, int] = {}  # The depth of each state on the path.
        self.open_route: dict[S, S] = {}  # The next state on a route that is known to be open.

    def paths(self, shortest: bool) -> Iterator[Path[Any]]:
        """Yield every path, or only the cheapest."""
        start = self.trip.start
        if not self.space.can_start(start) or not self._prepare(start, shortest):
            return
        trail, fruitless_steps = self.trail, 0
        # For each depth: the states left to try there, and the cost of the path before them.
        stack: list[tuple[Iterator[tuple[S, float]], float]] = [(iter([(start, 0)]), 0)]
        while stack:
            was_hopeful = fruitless_steps < _MAX_FRUITLESS
            for state, cost in stack[-1][0]:
                if state == self.goal:
                    fruitless_steps, was_hopeful = 0, True
                    path = self.space.path([*trail, state], cost)
                    totals = chain(map(itemgetter(1), islice(stack, 1, None)), [cost])
                    yield self.space.billed(path, start, self.trip.penalties, totals)
                elif (is_on_route := self._is_on_route(state)) or self._may_try(
                    state, cost, fruitless_steps
                ):
                    fruitless_steps += not (is_on_route or self._is_progress(state))
                    trail[state] = len(trail)
                    stack.append((iter(self._options(state, cost, is_on_route)), cost))
                    break
            else:
                stack.pop()
                fruitless_steps += 1
            if was_hopeful and fruitless_steps >= _MAX_FRUITLESS:
                del stack[self._live_depth(start, [cost for _, cost in stack[1:]]) + 1 :]
            while trail and len(trail) >= len(stack):
                trail.popitem()
                self.open_route = {}

    def _moves(self, state: S) -> Iterator[tuple[S, float]]:
        for move in self.moves(state):
            if self.ceiling.is_strict:
                self.ceiling.allow_for(move[1])
            yield move

    def _prepare(self, start: S, shortest: bool) -> bool:
        """Learn enough to walk straight to the first path. Return False if there is none."""
        if self.budget.covers(self.space):
            flood = Flood({self.goal: 0}, self.max_cost, self.trip.penalties, reverse=True)
            costs, _ = field_of(self.space, flood)
            self._know(costs.get)
            least = self.remaining(start)
        else:
            search = self._search(self._moves, self.max_cost, self.remaining)
            route = search.run([start], {self.goal}.__contains__)
            least = search.reached[self.goal] if route else inf
            self.open_route = dict(pairwise(route or ()))
        if shortest and least < inf:
            self.max_cost, self.ceiling = least, ceiling_of(self.space, least, self.trip.penalties)
            if not self.is_surveyed:
                self._survey(start, None)
        return least < inf

    def _survey(self, start: S, most_states: int | None) -> None:
        """See every move that a path might take, and work back to the true remaining costs."""
        self.may_survey = False
        ahead = self._search(self._moves, self.max_cost, self.remaining)
        if sum(1 for _ in islice(ahead.settle([start]), most_states)) == most_states:
            return
        self.moves_into = invert(self._moves, ahead.reached)
        back = self._search(self.moves_into, inf)
        back.run([self.goal])
        self._know(back.reached.get)

    def _know(self, get: Callable[[S, float], float]) -> None:
        self.remaining, self.is_surveyed = lambda state: get(state, inf), True

    def _is_on_route(self, state: S) -> bool:
        if not self.trail:
            return state in self.open_route
        last = next(reversed(self.trail))
        return last in self.open_route and self.open_route[last] == state

    def _is_progress(self, state: S) -> bool:
        """Whether a move surely comes closer. Others may roam a whole map, or an endless rule."""
        before = self.remaining(next(reversed(self.trail))) if self.trail else inf
        return self.is_surveyed and self.remaining(state) < before

    def _may_try(self, state: S, cost: float, fruitless_steps: int) -> bool:
        route = (
            None if fruitless_steps < _MAX_FRUITLESS else self._way_on(state, cost, len(self.trail))
        )
        self.open_route = dict(pairwise(route or ()))
        return fruitless_steps < _MAX_FRUITLESS or route is not None

    def _options(self, state: S, cost: float, is_on_route: bool) -> list[tuple[S, float]]:
        """The moves that may still reach the goal, with the cost so far; promising ones first."""
        if not is_on_route:  # Else the search that found the way has paid for this state.
            self.budget.spend()
        totals: dict[S, float] = {}
        for successor, price in self._moves(state):
            if successor not in self.trail:
                totals[successor] = min(cost + price, totals.get(successor, inf))
                self.budget.hold(len(totals) * len(self.trail))
        least = {state: total + self.remaining(state) for state, total in totals.items()}
        most = self.ceiling.value
        within = [state for state, cost in least.items() if cost <= most and cost < inf]
        if state in self.open_route:
            least[self.open_route[state]] = -inf
        return [(state, totals[state]) for state in sorted(within, key=least.__getitem__)]

    def _live_depth(self, start: S, costs: list[float]) -> int:
        """How many states of the path, with these costs so far, can still lead to the goal."""
        if self.may_survey and not self.is_surveyed:
            self._survey(start, _SURVEYED)
        states = list(self.trail)

        def is_dead(depth: int) -> bool:
            return self._way_on(states[depth], costs[depth], depth) is None

        return bisect_left(range(len(costs)), True, key=is_dead)

    def _way_on(self, state: S, cost: float, depth: int) -> Sequence[S] | None:
        """A route from a state to the goal that keeps off the first ``depth`` states of the path.

        The path may have shut in either end, so a search from each takes turns with the other.
        """

        def keeping_off(moves: Moves[S]) -> Moves[S]:
            return lambda at: (it for it in moves(at) if self.trail.get(it[0], depth) >= depth)

        spare = self.ceiling.value - cost
        ahead = self._search(keeping_off(self._moves), spare, self.remaining)
        is_goal, is_here = {self.goal}.__contains__, {state}.__contains__
        if self.moves_into is None:
            return ahead.run([state], is_goal)
        back = self._search(keeping_off(self.moves_into), spare)
        route = _first_to_end(ahead.steps([state], is_goal), back.steps([self.goal], is_here))
        return route and (route if route[0] == state else route[::-1])

    def _search(
        self, moves: Moves[S], max_cost: float, heuristic: Estimate[S] | None = None
    ) -> BestFirst[S]:
        return BestFirst(moves, self.budget, max_cost, heuristic, self.space.name)


def _first_to_end(one: Pausable[list[S] | None], other: Pausable[list[S] | None]) -> list[S] | None:
    try:
        while True:
            next(one)
            next(other)
    except StopIteration as end:
        route: list[S] | None = end.value
        return route
