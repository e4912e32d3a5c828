"""The shortest-path DAG: the moves that lie on cheapest routes, and what can be read off them.

A move is *tight* if the costs of its two ends differ by just its own. The cheapest routes are
those that keep to tight moves, and end at a source whose own seed is its value.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import Generic, TypeAlias

from .._costs import cheaper
from .._errors import InvalidInputError, show
from .._rules import Moves
from .._space.base import invert
from .._world import S
from .._world.caches import HasLazy, lazy
from .best_first import Pausable
from .query import FieldQuery

TightMoves: TypeAlias = Callable[[S], Sequence[tuple[str, S]]]  # Each with its label first.
# The fewest legs to a state, and for each label of the last leg, the state before.
_Arrivals: TypeAlias = dict[S, tuple[int, dict[str, S]]]


@dataclass(frozen=True, eq=False)
class ShortestPathDag(HasLazy, Generic[S]):
    """A field with the query that it answers. Most grid kernels keep no ``parents``."""

    query: FieldQuery[S]
    values: Mapping[S, float]
    parents: Mapping[S, S] | None

    def descent(self, state: S) -> list[S]:
        """The states from one of the field to its source."""
        states = [state]
        while (state := self.predecessor(state)) != states[-1]:
            states.append(state)
        return states

    def predecessor(self, state: S) -> S:
        """The neighbour on the way to a source, or a source itself."""
        if self.parents is not None:
            return self.parents.get(state, state)
        values = self.values
        if self.is_source(state):
            return state
        return min(self._moves_back(state), key=lambda move: values.get(move[0], inf) + move[1])[0]

    def is_source(self, state: S) -> bool:
        """Whether a state of the field has its own seed as its value."""
        return state in self.query.seeds and self.query.seeds[state] <= self.values[state]

    def cost_along(self, states: list[S]) -> float:
        """The cost of a descent, without its seed."""
        if not self.query.seeds[states[-1]]:
            return self.values[states[0]]
        moves = pairwise(states if self.query.reverse else states[::-1])
        prices = self.query.checked_moves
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
                may_end = here in self.query.seeds and self._ties(
                    self.query.seeds[here], self.values[here]
                )
                counts[here] = may_end + sum(map(counts.__getitem__, tight))
        return counts[state]

    def _tight(self, state: S) -> dict[S, None]:
        """The neighbours that tight moves join to a state, towards the sources."""
        values, value = self.values, self.values[state]
        moves = (move for move in self._moves_back(state) if move[0] in values)
        return {other: None for other, cost in moves if self._ties(values[other] + cost, value)}

    def _ties(self, total: float, value: float) -> bool:
        """Sums are rounded at the size of their largest part, which may be a negative seed."""
        return total <= value or not cheaper(value - 2 * self._lowest, total - 2 * self._lowest)

    def _moves_back(self, state: S) -> Iterable[tuple[S, float]]:
        """The moves that join a state to others in the direction of the sources."""
        if self.query.reverse:
            return self.query.checked_moves(state)
        return self.query.space.checked(state, self._moves_into(state))

    @lazy
    def _moves_into(self) -> Moves[S]:
        if self.query.space.has_moves_into:
            return self.query.moves_into()
        return invert(self.query.checked_moves, self.values)

    @lazy
    def _lowest(self) -> float:
        return min(0, *self.query.seeds.values())


def straightest(
    start: S, tight: TightMoves[S], is_goal: Callable[[S], object], pausing: bool
) -> Pausable[list[S]]:
    """The states of a cheapest route with the fewest turns. Tight moves must lead to a goal.

    A *leg* is a run of moves with one label. For each state it is enough to know the fewest legs
    that reach it along tight moves, and the labels that the last of them may have: any other label
    costs one more leg, as a turn there would.
    """
    arrivals: _Arrivals[S] = {start: (0, {})}
    changed, goals = {start: None}, []
    while changed:
        states, changed = changed, {}
        for state in states:
            if is_goal(state):
                goals.append(state)
                continue
            legs, headings = arrivals[state]
            for label, successor in tight(state):
                onward = legs if label in headings else legs + 1
                known = arrivals.get(successor)
                if known is None or onward < known[0]:
                    arrivals[successor] = onward, {label: state}
                elif onward == known[0] and label not in known[1]:
                    known[1][label] = state
                else:
                    continue
                changed[successor] = None
            if pausing:
                yield
    return _retrace(arrivals, min(goals, key=lambda goal: arrivals[goal][0]))


def _retrace(arrivals: _Arrivals[S], state: S) -> list[S]:
    """Walk back from a state, and keep to a heading for as long as that is among the best."""
    states, heading = [state], next(iter(arrivals[state][1]), "")
    while headings := arrivals[state][1]:
        if heading not in headings:
            heading = next(iter(headings))
        state = headings[heading]
        states.append(state)
    return states[::-1]
