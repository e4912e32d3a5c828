"""Every simple path in order of cost, by Yen's method (1971), lazily.

Each path is the cheapest that follows an earlier one up to some *spur* state, and leaves it there
by a move that no earlier path took. All those spur searches are A*, and share one heap, so each
goes only as far as the paths that are taken need. Their heuristic is exact: it comes from the tree
of cheapest routes to the goal. A search ends at the first state whose route in that tree is clear.
"""

from collections.abc import (
    Callable,
    Collection,
    Hashable,
    Iterable,
    Iterator,
    Mapping,
    Set,
)
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any, Generic, NamedTuple

from ..._costs import Ceiling
from ..._engine.best_first import BestFirst
from ..._moves.heuristics import Estimate
from ..._space import Moves, Space, Trip
from ..._space.query import Budget, ceiling_of
from ..._world import Path, S

_GROWTH, _LEAST_GROWTH = 0.25, 16  # The tree grows by this share at a time, and by so many states.
_LOOK_BACK_AT = frozenset(4**power for power in range(1, 16))  # States that a search has reached.


def paths_in_order(space: Space[S], trip: Trip[S]) -> Iterator[Path[Any]]:
    """Yield the paths, cheapest first. Of several through the same places, the first counts."""
    start, (goal,), max_cost, penalties, budget = trip[:5]
    if not (space.can_start(start) and space.is_open(goal)):
        return
    back = space.penalised_moves(penalties, reverse=True) if space.has_moves_into else None
    tree = _Tree(goal, back, None if back else space.heuristic([goal]), budget)
    yen = _Yen(
        tree, space.penalised_moves(penalties), ceiling_of(space, max_cost, penalties), budget
    )
    is_plain, seen = space.plain is space, set[tuple[Any, ...]]()
    for route, cost in yen.routes(start, None if is_plain else space.visit):
        path = space.billed(space.path(route.states, cost), start, penalties, route.totals)
        if is_plain or path.states not in seen:
            seen.update([] if is_plain else [path.states])
            yield path


class _Tree(Generic[S]):
    """Dijkstra's algorithm from the goal, a little at a time. Without reverse moves it cannot grow.

    Attributes:
        costs, onward: For each state of the tree, its cost to the goal and the next state.
        bound: For any other state, a cost that its own is not below.
    """

    def __init__(
        self, goal: S, moves_into: Moves[S] | None, heuristic: Estimate[S] | None, budget: Budget
    ) -> None:
        self.goal, self.moves_into = goal, moves_into
        self.costs: dict[S, float] = {} if moves_into else {goal: 0}
        self.onward: Mapping[S, S] = {}
        self._radius = 0.0
        self.bound: Callable[[S], float] = heuristic or (lambda _: self._radius)
        if moves_into:
            search = BestFirst(moves_into, budget)
            self.onward, self._totals = search.parents, search.reached
            self._settling = search.settle([goal])

    def grow(self, wanted: S) -> None:
        """Settle some more states, but none after one that is wanted."""
        costs, totals = self.costs, self._totals
        enough = len(costs) * (1 + _GROWTH) + _LEAST_GROWTH
        for state in self._settling:
            costs[state] = self._radius = totals[state]
            if state == wanted or len(costs) > enough:
                return
        self._radius = inf


class _Route(NamedTuple, Generic[S]):
    """A path that has been yielded.

    Attributes:
        totals: The cost up to each of its states.
        positions: The position of each of them.
        firsts: For some states of the tree, the first of those positions on their way to the goal.
    """

    states: list[S]
    totals: list[float]
    positions: dict[S, int]
    firsts: dict[S, float]


class _Spur(Generic[S]):
    """The search that leaves a route at some position, for any state but the banned."""

    __slots__ = ("banned", "is_done", "position", "reached", "route", "worthwhile")

    def __init__(self, route: _Route[S], position: int, banned: Collection[S]) -> None:
        self.route, self.position, self.banned, self.is_done = route, position, banned, False
        self.reached: dict[S, tuple[float, S]] = {}  # Each state's total, and the state before.
        self.worthwhile: Set[S] | None = None  # If they are known, all that still lead to the goal.


class _Yen(Generic[S]):
    """The shared heap. An entry has a priority, its age, a spur, a state, its total and parent."""

    def __init__(self, tree: _Tree[S], moves: Moves[S], ceiling: Ceiling, budget: Budget) -> None:
        self._tree, self._moves, self._ceiling, self._budget = tree, moves, ceiling, budget
        self._heap: list[tuple[float, int, _Spur[S], S, float, S]] = []
        self._newest_first, self._stored = count(0, -1), 0

    def routes(
        self, start: S, visit: Callable[[S], Hashable] | None
    ) -> Iterator[tuple[_Route[S], float]]:
        """Yield each path and its cost, but for those that repeat a ``visit``."""
        route = _Route([start], [0], {start: 0}, {})
        if start == self._tree.goal:
            yield route, 0
            return
        self._leave(route, 0, ())
        latest: float = 0
        while found := self._next_end():
            spur, end = found
            route = self._joined(spur, end)
            latest = max(route.totals[-1], latest)  # Rounding must not make a cost fall.
            if not self._ceiling.admits(latest, latest):
                return
            length = (
                _length_without_repeat(map(visit, route.states)) if visit else len(route.states)
            )
            if length == len(route.states):
                yield route, latest
            self._budget.spend(len(route.states) - 1 - spur.position)
            self._leave(route, spur.position, {*spur.banned, route.states[spur.position + 1]})
            for position in self._forks(route, spur.position + 1, length):
                self._leave(route, position, (route.states[position + 1],))

    def _forks(self, route: _Route[S], first: int, end: int) -> Iterator[int]:
        """The positions in some range where a move leaves a route, or skips ahead on it."""
        moves, position_of = self._moves, route.positions.get
        for next_position, state in enumerate(route.states[:-1][first:end], first + 1):
            for successor, _ in moves(state):
                if position_of(successor, inf) > next_position:
                    yield next_position - 1
                    break

    def _leave(self, route: _Route[S], position: int, banned: Collection[S]) -> None:
        """Begin a spur search, if there is any move that it may take."""
        state, positions, spur = route.states[position], route.positions, None
        for end, cost in self._moves(state):
            if end not in banned and positions.get(end, inf) > position:
                spur = spur or _Spur(route, position, banned)
                self._push(spur, end, route.totals[position] + cost, state)

    def _priority(self, state: S, total: float) -> float:
        rest = self._tree.costs.get(state)
        return total + (self._tree.bound(state) if rest is None else rest)

    def _push(self, spur: _Spur[S], state: S, total: float, parent: S) -> None:
        priority = self._priority(state, total)
        if priority <= self._ceiling.generous and priority < inf:
            heappush(self._heap, (priority, next(self._newest_first), spur, state, total, parent))

    def _next_end(self) -> tuple[_Spur[S], S] | None:
        """Go on until some search reaches a state from which the tree leads clear to the goal."""
        heap, tree = self._heap, self._tree
        while heap:
            priority, _, spur, state, total, parent = heappop(heap)
            if spur.is_done or (state in spur.reached and spur.reached[state][0] <= total):
                continue
            if spur.worthwhile is not None and state not in spur.worthwhile:
                continue
            if tree.moves_into and (
                state not in tree.costs or priority < total + tree.costs[state]
            ):
                if priority >= self._priority(state, total):  # The tree has not grown since.
                    tree.grow(state)
                self._push(spur, state, total, parent)
                continue
            self._stored += state not in spur.reached
            spur.reached[state] = total, parent
            if state in tree.costs and self._first_position(spur.route, state) > spur.position:
                spur.is_done = True
                self._stored -= len(spur.reached)
                return spur, state
            if len(spur.reached) in _LOOK_BACK_AT and spur.worthwhile is None:
                spur.worthwhile = self._leading_to_goal(spur)
            self._budget.spend()
            self._budget.hold(self._stored + len(heap))
            for end, cost in self._moves(state):
                if spur.route.positions.get(end, inf) > spur.position:
                    self._push(spur, end, total + cost, state)
        return None

    def _leading_to_goal(self, spur: _Spur[S]) -> Set[S] | None:
        """If the route so far shuts the goal in with few states, those. No others need a search."""
        moves_into, positions = self._tree.moves_into, spur.route.positions
        found, waiting = {self._tree.goal}, [self._tree.goal]
        while moves_into and waiting and len(found) <= len(spur.reached):
            for origin, _ in moves_into(waiting.pop()):
                if origin not in found and positions.get(origin, inf) > spur.position:
                    found.add(origin)
                    waiting.append(origin)
        return None if waiting else found

    def _first_position(self, route: _Route[S], state: S) -> float:
        """The first position of a route that the way from a state to the goal comes to."""
        onward, firsts, way = self._tree.onward, route.firsts, []
        while state not in firsts and state in onward:
            way.append(state)
            state = onward[state]
        first, positions = firsts.get(state, inf), route.positions
        for state in reversed(way):
            if state in positions and positions[state] < first:
                first = positions[state]
            firsts[state] = first
        return first

    def _joined(self, spur: _Spur[S], end: S) -> _Route[S]:
        """The earlier route up to the spur, then the way of its search, and then the tree's."""
        (earlier, totals, _, _), detour = spur.route, [end]
        while (parent := spur.reached[detour[-1]][1]) in spur.reached:
            detour.append(parent)
        detour.reverse()
        states = earlier[: spur.position + 1] + detour
        totals = totals[: spur.position + 1] + [spur.reached[state][0] for state in detour]
        costs, onward = self._tree.costs, self._tree.onward
        whole, on_tree = totals[-1] + costs[end], len(states) - 1
        while end in onward:
            end = onward[end]
            states.append(end)
        totals += [whole - costs[state] for state in states[on_tree + 1 :]]
        spur.reached.clear()
        firsts: dict[S, float] = dict(zip(states[on_tree:], count(on_tree)))
        return _Route(states, totals, dict(zip(states, count())), firsts)


def _length_without_repeat(visits: Iterable[Hashable]) -> int:
    seen: set[Hashable] = set()
    for visit in visits:
        if visit in seen:
            break
        seen.add(visit)
    return len(seen)
