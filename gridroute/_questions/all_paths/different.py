"""Routes that really differ: each is the cheapest through some one state (Abraham et al., 2013).

Take the tree of cheapest routes from the start, and the tree of those to the goal. The route
through a state follows the first tree to it and the second from it, and costs the sum of its two
totals. The states are tried in order of that sum. What a route shares with an earlier one is added
up once for each state of a tree, so only the routes that pass are traced. Where routes tie, as
they do everywhere on a grid, the trees keep off those that have been taken.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise, repeat
from math import inf
from operator import add
from typing import Any, Generic

from ..._costs import ROUNDING, cheaper
from ..._engine.best_first import BestFirst
from ..._engine.dag import ShortestPathDag
from ..._engine.fields import field_of, for_kernels
from ..._engine.paths import cheapest_path
from ..._kernels import DECLINED, Declined, Field
from ..._kernels.select import KERNELS, first_answer
from ..._space import Flood, Moves, Space, Trip
from ..._space.flat_costs import FlatCosts
from ..._space.own_rule import invert
from ..._space.query import ceiling_of
from ..._world import Path, S

_FIRST_REACH, _GROWTH = 1.5, 2  # The trees reach so many times the best cost, and then further.


def different_paths(space: Space[S], trip: Trip[S], overlap: float) -> Iterator[Path[Any]]:
    """Yield the best path, and then the others in order of cost."""
    best = cheapest_path(space, trip)
    if best is None:
        return
    yield best
    taken, tried, size = [_Taken(space, best, overlap)], -inf, 0
    reach = min(_FIRST_REACH * best.cost, trip.max_cost)
    while best.moves and tried < trip.max_cost:
        sieve = _Sieve(space, trip, reach)
        for route in taken:
            sieve.keep_off(route)
        while path := sieve.next_path(tried):
            yield path
            taken.append(_Taken(space, path, overlap))
            sieve.keep_off(taken[-1])
        has_grown, size, tried = size < len(sieve.states), len(sieve.states), reach
        reach = min(reach * _GROWTH if has_grown and reach else inf, trip.max_cost)


class _Taken:
    """A route that has been yielded.

    Attributes:
        prices: What each of its moves costs, by the sites of the two ends.
        most: How much of that another route may share.
    """

    def __init__(self, space: Space[Any], path: Path[Any], overlap: float) -> None:
        self.path, self.most = path, overlap * path.cost
        self.sites = [space.plain.key_state(place, True) for place in path.states]
        self.prices: dict[tuple[Any, Any], float] = {}
        for (a, b), (before, after) in zip(pairwise(self.sites), pairwise(path.costs), strict=True):
            self.prices[a, b] = self.prices.get((a, b), 0) + after - before
            if space.reversible:  # It is the same road in either direction.
                self.prices[b, a] = self.prices[a, b]


class _Tree(dict[S, S]):
    """For each state that is asked about, the next one towards the root of a field."""

    def __init__(self, dag: ShortestPathDag[S], moves_on: Moves[S]) -> None:
        super().__init__(dag.parents or {})
        (self.root,), self.totals = dag.flood.seeds, _as_dict(dag.values)
        self._dag, self._moves_on, self._trodden = dag, moves_on, set[S]()

    def __missing__(self, state: S) -> S:
        parent = self[state] = self._dag.predecessor(state)
        return parent

    def keep_off(self, states: Iterable[S]) -> bool:
        """Give the children of some states other parents, where that is as cheap. Say if any is."""
        totals, trodden, has_changed = self.totals, self._trodden, False
        new = [state for state in states if state in totals and state not in trodden]
        trodden.update(new)
        for state in new:
            for child, _ in self._moves_on(state):
                if child in totals and self[child] == state:
                    for other in self._dag.lower_neighbours(child):
                        if other not in trodden:
                            self[child], has_changed = other, True
                            break
        return has_changed

    def way(self, state: S) -> list[S]:
        """The states from one to the root."""
        states = [state]
        while states[-1] != self.root:
            states.append(self[states[-1]])
        return states

    def sharing(self, price: Callable[[S, S], float]) -> Callable[[S], float]:
        """The function that adds up a price of each state and its parent, as far as the root."""
        sums = {self.root: 0.0}

        def shared(state: S) -> float:
            unknown = []
            while state not in sums:
                unknown.append(state)
                state = self[state]
            total = sums[state]
            for child in reversed(unknown):
                total = sums[child] = total + price(child, state)
                state = child
            return total

        return shared


def _dags(space: Space[S], trip: Trip[S], reach: float) -> tuple[ShortestPathDag[S], ...]:
    onwards = Flood({trip.start: 0}, reach, trip.penalties, budget=trip.budget)
    back = onwards._replace(seeds={trip.goals[0]: 0}, reverse=True)
    fields: tuple[Field[S], Field[S]] | Declined = DECLINED
    if trip.budget.covers(space):
        floods = for_kernels(space, onwards), for_kernels(space, back)
        fields = first_answer(KERNELS[space.family].corridors, space, *floods)
    ahead, behind = _fields(space, onwards, back) if fields is DECLINED else fields
    return ShortestPathDag(space, onwards, *ahead), ShortestPathDag(space, back, *behind)


def _fields(space: Space[S], onwards: Flood[S], back: Flood[S]) -> tuple[Field[S], Field[S]]:
    ahead = field_of(space, onwards)
    if space.has_moves_into:
        return ahead, field_of(space, back)
    moves_into = invert(space.penalised_moves(back.penalties), ahead[0])
    search = BestFirst(moves_into, back.budget, back.max_cost)
    search.run(back.seeds)
    return ahead, (search.reached, search.parents)


def _as_dict(values: Mapping[S, float]) -> Mapping[Any, float]:
    return values.to_dict() if isinstance(values, FlatCosts) else values


class _Sieve(Generic[S]):
    """Tries the route through each state, as far as they cost at most ``reach``.

    Attributes:
        states: Those states, in order of that cost.
    """

    def __init__(self, space: Space[S], trip: Trip[S], reach: float) -> None:
        self._space, self._trip, (onwards, back) = space, trip, _dags(space, trip, reach)
        self._ahead, self._behind = _Tree(onwards, back.moves_back), _Tree(back, onwards.moves_back)
        self._taken, self._tests = list[_Taken](), list[Callable[[S], bool]]()
        ahead, most = self._ahead.totals, ceiling_of(space, reach, trip.penalties).value
        states, rests = list(ahead), map(self._behind.totals.get, ahead, repeat(inf))
        sums = list(map(add, ahead.values(), rests))
        order = [at for at, cost in enumerate(sums) if cost < inf and cost <= most]
        order.sort(key=sums.__getitem__)
        self._sums, self.states = [sums[at] for at in order], [states[at] for at in order]

    def keep_off(self, route: _Taken) -> None:
        """Let all later routes differ from one."""
        self._taken.append(route)
        if self._ahead.keep_off(route.sites) | self._behind.keep_off(route.sites):
            self._tests.clear()
        self._tests += map(self._test_against, self._taken[len(self._tests) :])

    def next_path(self, least: float) -> Path[Any] | None:
        """The cheapest route from some cost on that differs enough from all that are taken."""
        latest = self._taken[-1].path.cost
        for at in range(
            bisect_left(self._sums, max(least, latest * (1 - ROUNDING))), len(self._sums)
        ):
            state = self.states[at]
            if self._is_needless(state) or not all(differs(state) for differs in self._tests):
                continue
            path = self._through(state, max(self._sums[at], latest))
            if path and all(path.states != route.path.states for route in self._taken):
                return path
        return None

    def _is_needless(self, state: S) -> bool:
        """Whether a route turns back at once, or is that of the state before."""
        ahead, behind = self._ahead, self._behind
        if state == ahead.root:
            return False
        before = ahead[state]
        return behind[state] == before or (before in behind.totals and behind[before] == state)

    def _test_against(self, route: _Taken) -> Callable[[S], bool]:
        """Whether the route through a state shares little enough of an earlier one's cost."""
        price, site = route.prices.get, self._space.site
        up_to = self._ahead.sharing(lambda state, parent: price((site(parent), site(state)), 0))
        on_from = self._behind.sharing(lambda state, parent: price((site(state), site(parent)), 0))
        return lambda state: not cheaper(route.most, up_to(state) + on_from(state))

    def _through(self, state: S, cost: float) -> Path[Any] | None:
        """The route through a state, unless it has a loop."""
        space, ahead, behind = self._space, self._ahead, self._behind
        first, rest = ahead.way(state)[::-1], behind.way(state)[1:]
        if len(set(map(space.visit, first + rest))) < len(first) + len(rest):
            return None
        totals = [ahead.totals[it] for it in first] + [cost - behind.totals[it] for it in rest]
        path = space.path(first + rest, cost)
        return space.billed(path, self._trip.start, self._trip.penalties, totals)
