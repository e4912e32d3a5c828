"""The shortest-path DAG: the moves that lie on cheapest routes, and what can be read off them.

A move is *tight* if the costs of its two ends differ by just its own. The cheapest routes are
those that keep to tight moves, and end at a source whose own seed is its value.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from math import inf
from typing import Any, Generic, NamedTuple, TypeAlias

from .._costs import ROUNDING, cheaper
from .._errors import InvalidInputError, show
from .._rules import Moves
from .._space.base import invert
from .._space.flat_costs import FlatCosts
from .._world import S
from .._world.caches import HasLazy, lazy
from .best_first import Pausable
from .query import FieldQuery

TightMoves: TypeAlias = Callable[[S], Sequence[tuple[str, S]]]  # Each with its label first.
# The fewest legs to a state, and for each label of the last leg, the state before.
_Arrivals: TypeAlias = dict[S, tuple[int, dict[str, S]]]


_CLEARLY_MORE = 2 * ROUNDING  # A total above a value by this share of it needs no closer look.


class _View(NamedTuple):
    """A field by some key for each state: the state itself, or where that is quicker its number."""

    key: Callable[[Any], Any]
    states: Callable[[Iterable[Any]], Iterable[Any]]
    value_of: Callable[[Any], float]
    moves_back: Moves[Any]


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
        """The neighbour on the way to a source, or a source itself.

        It is the first one by a tight move, so the noise in the values never decides a tie.
        """
        if self.parents is not None:
            return self.parents.get(state, state)
        if self.is_source(state):
            return state
        values, value = self.values, self.values[state]
        near = value + _CLEARLY_MORE * (abs(value) - 2 * self._lowest)
        for other, cost in self._moves_back(state):
            rest = values.get(other, inf)
            if rest < value and rest + cost <= near and self._ties(rest + cost, value):
                return other
        return min(self._moves_back(state), key=lambda move: values.get(move[0], inf) + move[1])[0]

    def is_source(self, state: S) -> bool:
        """Whether a state of the field has its own seed as its value."""
        return state in self.query.seeds and self._ties(self.query.seeds[state], self.values[state])

    def cost_along(self, states: list[S]) -> float:
        """The cost of a descent, without its seed."""
        if not self.query.seeds[states[-1]]:
            return self.values[states[0]]
        moves = pairwise(states if self.query.reverse else states[::-1])
        prices = self.query.checked_moves
        return sum(min(cost for end, cost in prices(a) if end == b) for a, b in moves)

    def cheapest_states(self, state: S) -> set[S]:
        """The states on any cheapest route between one of the field and the sources."""
        view = self._view
        return set(view.states(self._predecessors(view, view.key(state))))

    def count_paths(self, state: S) -> int:
        """The number of those routes. The ways to reach each state pass on in topological order."""
        view, seeds = self._view, self.query.seeds
        predecessors = self._predecessors(view, last := view.key(state))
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
            (cyclic,) = view.states([_on_a_cycle(predecessors, set(ready))])
            raise InvalidInputError(
                f"there are endlessly many cheapest routes, since a cycle through "
                f"{show(cyclic)} costs nothing; all_paths yields those without a cycle"
            )
        ends = seeds if len(seeds) < len(ready) else filter(seeds.__contains__, view.states(ready))
        sources = (
            it for it in ends if it in self.values and self._ties(seeds[it], self.values[it])
        )
        return sum(ways.get(view.key(source), 0) for source in sources)

    def _predecessors(self, view: _View, last: Any) -> dict[Any, dict[Any, None]]:
        """For each state on a cheapest route to one, those that tight moves join it to."""
        value_of, moves_back, ties = view.value_of, view.moves_back, self._ties
        found: dict[Any, dict[Any, None]] = {last: {}}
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

    @property
    def _view(self) -> _View:
        query, values, numbered = self.query, self.values, self.query.space.numbered
        if numbered and isinstance(values, FlatCosts) and not query.penalties:
            moves = numbered.numbered_moves(not query.reverse)
            return _View(numbered.number, numbered.states, values.totals.__getitem__, moves)
        return _View(lambda state: state, iter, lambda it: values.get(it, inf), self._moves_back)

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
        seeds = self.query.seeds
        return min(0, *(seeds.reached_totals() if isinstance(seeds, FlatCosts) else seeds.values()))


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
