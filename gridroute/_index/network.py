"""A whole space, listed: its states by number, and its moves with whole weights."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from heapq import nlargest
from itertools import chain
from typing import NamedTuple, TypeAlias, TypeVar

from .._space import Moves
from .._space.space import Arcs, DenseSpace
from .units import Units, weigh

# The moves of one state: what each adds to its number, and its weight. States alike share a row.
WeightedArcs: TypeAlias = tuple[tuple[int, int], ...]
Rows: TypeAlias = Sequence[WeightedArcs] | Mapping[int, WeightedArcs]
Neighbours: TypeAlias = Sequence[Sequence[int]] | Mapping[int, Sequence[int]]
Levels: TypeAlias = list[set[int]]

_T = TypeVar("_T")

_FEW_MOVES = 16  # With no more at any state, 16 bits can number the hops of every hub.


@dataclass(frozen=True)
class Network:
    """``into`` is the very same list as ``out`` if every move has a way back of the same weight.

    Attributes:
        neighbours: The states that a move joins to each, in either direction.
        components: The sets of states that moves join, each by its levels from some state.
        heaviest: The weight of the most expensive move.
    """

    out: Sequence[WeightedArcs]
    into: Sequence[WeightedArcs]
    neighbours: Neighbours
    components: list[Levels]
    units: Units
    heaviest: int


def network_of(space: DenseSpace, least_bits: int = 16) -> Network:
    """List a space."""
    out, into = space.adjacency(reverse=False), space.adjacency(reverse=True)
    rows = _distinct([out] if out == into else [out, into])
    offsets = [frozenset([offset for offset, _ in row]) - {0} for row in rows.distinct]
    ahead, behind = (list(map(offsets.__getitem__, rows.sides[it])) for it in (0, -1))
    if ahead == behind:
        forward = backward = neighbours = _absolute(ahead)
    else:
        forward, backward = _absolute(ahead), _absolute(behind)
        neighbours = _absolute(list(map(frozenset.union, ahead, behind)))
    components = list(components_of(neighbours, set(filter(space.is_open, range(space.size)))))
    most_moves = max((_most_moves(it, forward, backward) for it in components), default=0)
    if max(map(len, neighbours), default=0) > _FEW_MOVES:
        least_bits = max(least_bits, 32)
    uses = [(rows.distinct[row], states) for row, states in Counter(rows.sides[0]).items()]
    units, weights = _weigh(uses, most_moves, _most_free_moves(space, out, uses), least_bits)
    weighed = [
        tuple(sorted([(to, weights[cost]) for to, cost in row if to])) for row in rows.distinct
    ]
    rows_out, rows_into = (list(map(weighed.__getitem__, rows.sides[it])) for it in (0, -1))
    rows_into = rows_out if rows_into == rows_out else rows_into
    return Network(rows_out, rows_into, neighbours, components, units, max(weights.values()))


class _OnDemand(dict[int, _T]):
    def __init__(self, work_out: Callable[[int], _T]) -> None:
        self._work_out = work_out

    def __missing__(self, state: int) -> _T:
        self[state] = value = self._work_out(state)
        return value


class NetworkOnDemand:
    """The same lists for a repair, in given units, and only for the states that it asks about."""

    def __init__(self, space: DenseSpace, units: Units) -> None:
        weight = lru_cache(None, typed=True)(units.weight)

        def row(moves: Moves[int], state: int) -> WeightedArcs:
            arcs = moves(state) if space.is_open(state) else ()
            return tuple(sorted([(end - state, weight(it)) for end, it in arcs if end != state]))

        out, into = (_OnDemand(partial(row, space.moves(it))) for it in (False, True))
        self.space, self.out, self.into = space, out, into
        self.neighbours = _OnDemand(lambda at: [*{at + step for step, _ in out[at] + into[at]}])


class _Rows(NamedTuple):
    """The distinct rows, and for each direction the place among them of each state's."""

    distinct: list[Arcs]
    sides: list[list[int]]


def _distinct(sides: list[list[Arcs]]) -> _Rows:
    places: dict[Arcs, int] = {}
    numbered = [[places.setdefault(row, len(places)) for row in rows] for rows in sides]
    return _Rows(list(places), numbered)


def _most_free_moves(space: DenseSpace, out: list[Arcs], uses: list[tuple[Arcs, int]]) -> int:
    """A route leaves no state twice, and makes at most one move to a final state."""
    if not space.finals:
        return sum(states for row, states in uses if any(not cost for _, cost in row))
    return 1 + sum(
        any(not cost and state + step not in space.finals for step, cost in row)
        for state, row in enumerate(out)
    )


def _weigh(
    rows: list[tuple[Arcs, int]], most_moves: int, free_moves: int, least_bits: int
) -> tuple[Units, dict[float, int]]:
    """Weigh the costs of some rows, each with the number of states that have it."""
    costs, costliest = set[float](), Counter[float]()
    for row, states in rows:
        its_costs = [cost for _, cost in row]
        costs.update(its_costs)
        costliest[max(its_costs, default=0)] += states
    longest = Fraction(0)
    for cost in nlargest(most_moves, costliest):  # A route leaves no state twice.
        longest += Fraction(cost) * min(costliest[cost], most_moves)
        most_moves = max(most_moves - costliest[cost], 0)
    return weigh(costs, longest, free_moves, least_bits)


def _absolute(offsets: Sequence[frozenset[int]]) -> Sequence[Sequence[int]]:
    numbers = list(range(len(offsets)))  # One object for each number saves time and memory.
    return [tuple([numbers[at + it] for it in row]) for at, row in enumerate(offsets)]


def levels_from(neighbours: Neighbours, root: int, unseen: set[int]) -> Levels:
    """The states at 0, 1, 2... moves from a root, among the unseen, which then lack them."""
    levels, level, around = [], {root}, neighbours.__getitem__
    while level:
        levels.append(level)
        unseen -= level
        level = unseen.intersection(chain.from_iterable(map(around, level)))
    return levels


def components_of(neighbours: Neighbours, states: set[int]) -> Iterator[Levels]:
    """Take a set of states apart."""
    while states:
        yield levels_from(neighbours, states.pop(), states)


def _most_moves(component: Levels, forward: Neighbours, backward: Neighbours) -> int:
    """Any route within a component can be replaced by one of at most so many moves.

    Among the states that lead to a root and back, go by the root. Count all the others.
    """
    if forward is backward:
        return 2 * len(component)
    root = min(component[len(component) // 2])
    unreached, unreaching = set().union(*component), set().union(*component)
    there, back = levels_from(forward, root, unreached), levels_from(backward, root, unreaching)
    return len(there) + len(back) + len(unreached | unreaching)
