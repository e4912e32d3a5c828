"""The shortest-path DAG: the moves that lie on cheapest routes, and what can be read off them.

A move is *tight* if the costs of its two ends differ by just its own. The cheapest routes are
those that keep to tight moves, and end at a source whose own seed is its value.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from math import inf
from typing import Any, Generic

from .._costs import ROUNDING, cheaper
from .._errors import InvalidInputError, show
from .._space import Flood, Moves, Space
from .._space.flat_costs import FlatCosts
from .._space.own_rule import invert
from .._world import Path, S
from .._world.caches import HasLazy, lazy

_CLEARLY_MORE = 2 * ROUNDING  # A total above a value by this share of it needs no closer look.


@dataclass(frozen=True, eq=False)
class ShortestPathDag(HasLazy, Generic[S]):
    """A field with the query that it answers. Most grid kernels keep no ``parents``."""

    space: Space[S]
    flood: Flood[S]
    values: Mapping[S, float]
    parents: Mapping[S, S] | None

    def descent(self, state: S) -> list[S]:
        """The states from one of the field to its source."""
        states = [state]
        while (state := self.predecessor(state)) != states[-1]:
            states.append(state)
        return states

    def predecessor(self, state: S) -> S:
        """The neighbour on the way to a source, or a source itself.

        It is the first one by a tight move, so the noise in the values never decides a tie.
        """
        if self.parents is not None:
            return self.parents.get(state, state)
        if self.is_source(state):
            return state
        for other in self.lower_neighbours(state):
            return other
        return min(self.moves_back(state), key=lambda move: self._value_of(move[0]) + move[1])[0]

    def lower_neighbours(self, state: S) -> Iterator[S]:
        """The states with a lower value that tight moves join a state to."""
        value_of = self._value_of
        value = value_of(state)
        near = value + _CLEARLY_MORE * (abs(value) - 2 * self._lowest)
        for other, cost in self.moves_back(state):
            rest = value_of(other)
            if rest < value and rest + cost <= near and self._ties(rest + cost, value):
                yield other

    def is_source(self, state: S) -> bool:
        """Whether a state of the field has its own seed as its value."""
        seeds = self.flood.seeds
        return state in seeds and self._ties(seeds[state], self.values[state])

    def path_along(self, descent: list[S]) -> Path[Any]:
        """The path between a source and a state, whose cost leaves out the seed."""
        route, values = descent if self.flood.reverse else descent[::-1], self.values
        cost = values[descent[0]]
        if self.flood.seeds[descent[-1]]:
            moves = self._moves_out
            cost = sum(min(cost for end, cost in moves(a) if end == b) for a, b in pairwise(route))
        totals = (abs(values[state] - values[route[0]]) for state in route)
        return self.space.billed(
            self.space.path(route, cost), route[0], self.flood.penalties, totals
        )

    def count_paths(self, last: S) -> int:
        """The number of cheapest routes. The ways to each state pass on in topological order."""
        predecessors = self.predecessors(last)
        successors = Counter(chain.from_iterable(predecessors.values()))
        ways, ready = dict.fromkeys(predecessors, 0), [] if successors[last] else [last]
        ways[last] = 1
        for here in ready:  # It grows as it is read.
            so_many = ways[here]
            for other in predecessors[here]:
                ways[other] += so_many
                successors[other] -= 1
                if not successors[other]:
                    ready.append(other)
        if len(ready) < len(predecessors):
            cyclic = self.space.place(_on_a_cycle(predecessors, set(ready)))
            raise InvalidInputError(
                f"there are endlessly many cheapest routes, since a cycle through "
                f"{show(cyclic)} costs nothing; all_paths yields those without a cycle"
            )
        seeds = filter(self.flood.seeds.__contains__, ready)
        return sum(ways[source] for source in filter(self.is_source, seeds))

    def predecessors(self, last: S) -> dict[S, dict[S, None]]:
        """For each state on a cheapest route to one, those that tight moves join it to."""
        value_of, moves_back, ties = self._value_of, self.moves_back, self._ties
        found: dict[S, dict[S, None]] = {last: {}}
        waiting = [last]
        while waiting:
            here = waiting.pop()
            value, tight = value_of(here), found[here]
            near = value + _CLEARLY_MORE * (abs(value) - 2 * self._lowest)
            for other, cost in moves_back(here):
                total = value_of(other) + cost
                if total <= near and (total <= value or ties(total, value)):
                    tight[other] = None
                    if other not in found:
                        found[other] = {}
                        waiting.append(other)
        return found

    def _ties(self, total: float, value: float) -> bool:
        """Sums are rounded at the size of their largest part, which may be a negative seed."""
        return total <= value or not cheaper(value - 2 * self._lowest, total - 2 * self._lowest)

    @lazy
    def _value_of(self) -> Callable[[Any], float]:
        values = self.values
        if isinstance(values, FlatCosts):
            return values.totals.__getitem__
        return lambda state: values.get(state, inf)

    @lazy
    def _moves_out(self) -> Moves[S]:
        return self.space.penalised_moves(self.flood.penalties)

    @lazy
    def moves_back(self) -> Moves[S]:
        """The moves that join a state to others in the direction of the sources."""
        if self.flood.reverse:
            return self._moves_out
        if self.space.has_moves_into:
            return self.space.penalised_moves(self.flood.penalties, reverse=True)
        return invert(self._moves_out, self.values)

    @lazy
    def _lowest(self) -> float:
        seeds = self.flood.seeds
        return min(0, min(seeds.totals if isinstance(seeds, FlatCosts) else seeds.values()))


def _on_a_cycle(predecessors: Mapping[S, Iterable[S]], acyclic: set[S]) -> S:
    """Each state that a topological order left over has a successor that was left over too."""
    successor = {
        it: state for state in predecessors if state not in acyclic for it in predecessors[state]
    }
    state, seen = next(iter(successor)), set()
    while state not in seen:
        seen.add(state)
        state = successor[state]
    return state
