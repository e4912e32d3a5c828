"""The ways down a field, from a state to its sources.

A move is *tight* if the values at its two ends differ by just its cost. The cheapest routes are
those that keep to tight moves, and end at a source whose own seed is its value.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import Generic

from .._costs import cheaper
from .._errors import InvalidInputError, show
from .._space import Moves, Space
from .._space.base import invert
from .._space.vetting import checked_moves
from .._world import S
from .._world.lazy import HasLazy, lazy


@dataclass(frozen=True, eq=False)
class Slopes(HasLazy, Generic[S]):
    """A field with all that went into it. Most grid kernels keep no ``parents``."""

    space: Space[S]
    seeds: Mapping[S, float]
    values: Mapping[S, float]
    parents: Mapping[S, S] | None
    reverse: bool

    def descent(self, state: S) -> list[S]:
        """The states from one of the field to its source."""
        states = [state]
        while (state := self.below(state)) != states[-1]:
            states.append(state)
        return states

    def below(self, state: S) -> S:
        """The neighbour on the way to a source, or a source itself."""
        if self.parents is not None:
            return self.parents.get(state, state)
        values = self.values
        if self.is_source(state):
            return state
        return min(self._links(state), key=lambda link: values.get(link[0], inf) + link[1])[0]

    def is_source(self, state: S) -> bool:
        """Whether a state of the field has its own seed as its value."""
        return state in self.seeds and self.seeds[state] <= self.values[state]

    def cost_along(self, states: list[S]) -> float:
        """The cost of a descent, without its seed."""
        if not self.seeds[states[-1]]:
            return self.values[states[0]]
        moves = pairwise(states if self.reverse else states[::-1])
        prices = self.space.checked_moves
        return sum(min(cost for end, cost in prices(a) if end == b) for a, b in moves)

    def cheapest_states(self, state: S) -> set[S]:
        """The states on any cheapest route between one of the field and the sources."""
        found, waiting = {state}, [state]
        while waiting:
            new = self._tight(waiting.pop()).keys() - found
            found |= new
            waiting += new
        return found

    def count_paths(self, state: S) -> int:
        """The number of those routes, by a depth-first search on a stack of its own."""
        counts: dict[S, int] = {}
        trail: dict[S, tuple[dict[S, None], Iterator[S]]] = {}

        def enter(state: S) -> None:
            tight = self._tight(state)
            trail[state] = tight, iter(tight)

        enter(state)
        while trail:
            here, (tight, untried) = next(reversed(trail.items()))
            for other in untried:
                if other in trail:
                    raise InvalidInputError(
                        f"there are endlessly many cheapest routes, since a cycle through "
                        f"{show(other)} costs nothing; all_paths yields those without a cycle"
                    )
                if other not in counts:
                    enter(other)
                    break
            else:
                trail.popitem()
                may_end = here in self.seeds and self._ties(self.seeds[here], self.values[here])
                counts[here] = may_end + sum(map(counts.__getitem__, tight))
        return counts[state]

    def _tight(self, state: S) -> dict[S, None]:
        """The neighbours that tight moves join to a state, towards the sources."""
        values, value = self.values, self.values[state]
        links = (link for link in self._links(state) if link[0] in values)
        return {other: None for other, cost in links if self._ties(values[other] + cost, value)}

    def _ties(self, total: float, value: float) -> bool:
        """Sums are rounded at the size of their largest part, which may be a negative seed."""
        return total <= value or not cheaper(value - 2 * self._lowest, total - 2 * self._lowest)

    def _links(self, state: S) -> Iterable[tuple[S, float]]:
        """The moves that join a state to others in the direction of the sources."""
        if self.reverse:
            return self.space.checked_moves(state)
        links = self._moves_into(state)
        return links if self.space.is_known else checked_moves(self.space.name, state, links)

    @lazy
    def _moves_into(self) -> Moves[S]:
        space = self.space
        if space.is_known or space.own_moves_into:
            return space.reverse_moves()
        return invert(space.checked_moves, self.values)

    @lazy
    def _lowest(self) -> float:
        return min(0, *self.seeds.values())
