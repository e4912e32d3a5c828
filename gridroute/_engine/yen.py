"""Every simple path in order of cost, by Yen's method (1971), lazily.

Each path is the cheapest that follows an earlier one up to some *spur* state, and leaves it there
by a move that no earlier path took. All those spur searches are A*, and share one heap, so each
goes only as far as the paths that are taken need. Their heuristic is exact: it comes from the tree
of cheapest routes to the goal. A search ends at the first state whose route in that tree is clear.
"""

from collections.abc import Callable, Collection, Iterator, Sequence, Set
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any, Generic, NamedTuple

from .._costs import Ceiling
from .._rules import Estimate, Moves
from .._world import Path, S
from .query import Budget, Query

_GROWTH, _LEAST_GROWTH = 0.25, 16  # The tree grows by this share at a time, and by so many states.
_LOOK_BACK_AT = frozenset(4**power for power in range(1, 16))  # States that a search has reached.


def paths_in_order(query: Query[S], start: S, goal: S) -> Iterator[Path[S]]:
    """Yield the paths, cheapest first."""
    space, numbered, budget = query.space, query.space.numbered, query.budget
    routes: Iterator[tuple[Sequence[Any], float]]
    ceiling = query.ceiling(query.max_cost)
    if space.is_wall(start) or (numbered and space.is_wall(goal)):
        return
    if numbered:
        tree = _Tree(numbered.number(goal), numbered.numbered_moves(True), None, budget)
        routes = _Yen(tree, numbered.numbered_moves(False), ceiling, budget).routes(
            numbered.number(start)
        )
        for numbers, cost in routes:
            path = numbered.path(numbers, cost)
            yield space.path_through(path.states, cost) if space.has_own_label else path
        return

    def moves_into(state: S) -> Any:
        return space.checked(state, space.moves_into(state))

    back = moves_into if space.has_moves_into else None
    own_tree = _Tree(goal, back, space.heuristic([goal]), budget)
    for states, cost in _Yen(own_tree, space.checked_moves, ceiling, budget).routes(start):
        yield space.path_through(states, cost)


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
        self.onward: dict[S, S] = {}
        self._radius, self._budget = 0.0, budget
        self.bound: Callable[[S], float] = lambda _: self._radius
        if moves_into:
            self._settling = self._settle(budget.counting(moves_into))
        elif heuristic:
            self.bound = heuristic

    def grow(self, wanted: S) -> None:
        """Settle some more states, but none after one that is wanted."""
        enough = len(self.costs) * (1 + _GROWTH) + _LEAST_GROWTH
        for state in self._settling:
            if state == wanted or len(self.costs) > enough:
                break
        self._budget.hold(len(self.onward))

    def _settle(self, moves_into: Moves[S]) -> Iterator[S]:
        costs, onward, order = self.costs, self.onward, count(1)
        totals: dict[S, float] = {self.goal: 0}
        heap: list[tuple[float, int, S]] = [(0, 0, self.goal)]
        while heap:
            total, _, state = heappop(heap)
            if state in costs:
                continue
            costs[state] = self._radius = total
            for origin, cost in moves_into(state):
                if total + cost < totals.get(origin, inf):
                    totals[origin], onward[origin] = total + cost, state
                    heappush(heap, (total + cost, next(order), origin))
            yield state
        self._radius = inf


class _Route(NamedTuple, Generic[S]):
    """A path that has been yielded.

    Attributes:
        totals: The cost up to each of its states.
        places: The place of each of them.
        firsts: For some states of the tree, the first of those places on their way to the goal.
    """

    states: list[S]
    totals: list[float]
    places: dict[S, int]
    firsts: dict[S, float]


class _Spur(Generic[S]):
    """The search that leaves a route at some place, for any state but the banned."""

    __slots__ = ("banned", "is_done", "place", "reached", "route", "worthwhile")

    def __init__(self, route: _Route[S], place: int, banned: Collection[S]) -> None:
        self.route, self.place, self.banned, self.is_done = route, place, banned, False
        self.reached: dict[S, tuple[float, S]] = {}  # Each state's total, and the state before.
        self.worthwhile: Set[S] | None = None  # If they are known, all that still lead to the goal.


class _Yen(Generic[S]):
    """The shared heap. An entry has a priority, its age, a spur, a state, its total and parent."""

    def __init__(self, tree: _Tree[S], moves: Moves[S], ceiling: Ceiling, budget: Budget) -> None:
        self._tree, self._moves, self._ceiling, self._budget = tree, moves, ceiling, budget
        self._heap: list[tuple[float, int, _Spur[S], S, float, S]] = []
        self._newest_first, self._stored = count(0, -1), 0

    def routes(self, start: S) -> Iterator[tuple[Sequence[S], float]]:
        """Yield the states and the cost of each path."""
        if start == self._tree.goal:
            yield [start], 0
            return
        self._leave(_Route([start], [0], {start: 0}, {}), 0, ())
        latest: float = 0
        while found := self._next_end():
            spur, end = found
            route = self._joined(spur, end)
            latest = max(route.totals[-1], latest)  # Rounding must not make a cost fall.
            if not self._ceiling.admits(latest, latest):
                return
            yield route.states, latest
            self._budget.spend(len(route.states) - 1 - spur.place)
            self._leave(route, spur.place, {*spur.banned, route.states[spur.place + 1]})
            for place in self._forks(route, spur.place + 1):
                self._leave(route, place, (route.states[place + 1],))

    def _forks(self, route: _Route[S], first: int) -> Iterator[int]:
        """The places from one on where a move leaves a route, or skips ahead on it."""
        moves, place_of = self._moves, route.places.get
        for next_place, state in enumerate(route.states[first:-1], first + 1):
            for end, _ in moves(state):
                if place_of(end, inf) > next_place:
                    yield next_place - 1
                    break

    def _leave(self, route: _Route[S], place: int, banned: Collection[S]) -> None:
        """Begin a spur search, if there is any move that it may take."""
        state, places, spur = route.states[place], route.places, None
        for end, cost in self._moves(state):
            if end not in banned and places.get(end, inf) > place:
                spur = spur or _Spur(route, place, banned)
                self._push(spur, end, route.totals[place] + cost, state)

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
            if state in tree.costs and self._first_place(spur.route, state) > spur.place:
                spur.is_done = True
                self._stored -= len(spur.reached)
                return spur, state
            if len(spur.reached) in _LOOK_BACK_AT and spur.worthwhile is None:
                spur.worthwhile = self._leading_to_goal(spur)
            self._budget.spend()
            self._budget.hold(self._stored + len(heap))
            for end, cost in self._moves(state):
                if spur.route.places.get(end, inf) > spur.place:
                    self._push(spur, end, total + cost, state)
        return None

    def _leading_to_goal(self, spur: _Spur[S]) -> Set[S] | None:
        """If the route so far shuts the goal in with few states, those. No others need a search."""
        moves_into, places = self._tree.moves_into, spur.route.places
        found, waiting = {self._tree.goal}, [self._tree.goal]
        while moves_into and waiting and len(found) <= len(spur.reached):
            for origin, _ in moves_into(waiting.pop()):
                if origin not in found and places.get(origin, inf) > spur.place:
                    found.add(origin)
                    waiting.append(origin)
        return None if waiting else found

    def _first_place(self, route: _Route[S], state: S) -> float:
        """The first place of a route that the way from a state to the goal comes to."""
        onward, firsts, way = self._tree.onward, route.firsts, []
        while state not in firsts and state in onward:
            way.append(state)
            state = onward[state]
        first, places = firsts.get(state, inf), route.places
        for state in reversed(way):
            if state in places and places[state] < first:
                first = places[state]
            firsts[state] = first
        return first

    def _joined(self, spur: _Spur[S], end: S) -> _Route[S]:
        """The earlier route up to the spur, then the way of its search, and then the tree's."""
        (earlier, totals, _, _), detour = spur.route, [end]
        while (parent := spur.reached[detour[-1]][1]) in spur.reached:
            detour.append(parent)
        detour.reverse()
        states = earlier[: spur.place + 1] + detour
        totals = totals[: spur.place + 1] + [spur.reached[state][0] for state in detour]
        costs, onward = self._tree.costs, self._tree.onward
        whole, on_tree = totals[-1] + costs[end], len(states) - 1
        while end in onward:
            end = onward[end]
            states.append(end)
        totals += [whole - costs[state] for state in states[on_tree + 1 :]]
        spur.reached.clear()
        firsts: dict[S, float] = dict(zip(states[on_tree:], count(on_tree)))
        return _Route(states, totals, dict(zip(states, count())), firsts)
