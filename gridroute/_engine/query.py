"""A query as one value: its ends, the states that it avoids, its bounds and its options.

*Penalties* are the checked form of ``avoid``: what it costs extra to enter each avoided state, with
infinity where no move may end.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any, Generic, Literal, TypeAlias

from .._arguments import check_amount, check_count, is_flag, is_number
from .._costs import Ceiling
from .._errors import InvalidInputError, SearchLimitError, show
from .._rules import Estimate, Moves
from .._space import Space
from .._space.base import invert
from .._world import S

Limit: TypeAlias = int | Literal["auto"] | None
Avoid: TypeAlias = Iterable[S] | Mapping[S, float] | None
Goals: TypeAlias = Sequence[S] | Callable[[S], object]

MAX_STORED = 2_000_000
NO_PENALTIES: Mapping[Any, float] = {}  # A dict is the quickest mapping to look in.


class Budget:
    """How many more states one call may expand, and how many a search may hold."""

    __slots__ = ("left", "limit", "stored")

    def __init__(self, limit: Limit = None, may_be_endless: bool = False) -> None:
        is_auto = isinstance(limit, str) and limit == "auto"
        self.limit = inf if limit is None or is_auto else check_count("limit", limit, 0)
        self.left = self.limit
        self.stored = MAX_STORED if is_auto and may_be_endless else inf

    def spend(self, states: int = 1) -> None:
        """Count expanded states."""
        self.left -= states
        if self.left < 0:
            raise SearchLimitError(
                f"gave up after expanding {self.limit:,} states; raise limit, or pass limit=None"
            )

    def counting(self, moves: Moves[S]) -> Moves[S]:
        """The same moves, where to ask for those of a state counts as expanding it."""

        def counted(state: S) -> Iterable[tuple[S, float]]:
            self.spend()
            return moves(state)

        return counted if self.limit < inf else moves

    def hold(self, states: int) -> None:
        """Stop a rule that seems endless before it fills the memory."""
        if states > self.stored:
            raise SearchLimitError(
                f"gave up with {self.stored:,} states in memory, since the rule may be endless; "
                "bound the search with max_cost, or pass a larger limit or limit=None"
            )


UNLIMITED = Budget()  # Nothing that it is told changes it, so all may share it.


def budget_for(space: Space[S], limit: Limit = "auto") -> Budget:
    """The budget of one call."""
    if space.numbered and type(limit) is str and limit == "auto":
        return UNLIMITED
    return Budget(limit, may_be_endless=space.numbered is None)


@dataclass(slots=True)
class Query(Generic[S]):
    """What all queries have. They are never changed; a frozen class is just slower to make."""

    space: Space[S]
    penalties: Mapping[S, float]
    max_cost: float
    budget: Budget

    def moves(self) -> Moves[S]:
        """The moves from each state, with their penalties. Without any, they are not checked."""
        if not self.penalties:
            return self.space.moves
        return self.checked_moves

    def checked_moves(self, state: S) -> Iterable[tuple[S, float]]:
        """The moves from a state, with their penalties, and an error for one that is malformed."""
        moves = self.space.checked_moves(state)
        return with_penalties(moves, self.penalties) if self.penalties else moves

    def moves_into(self) -> Moves[S]:
        """The moves into each state, with their penalties. They may not be checked."""
        states = None if self.space.has_moves_into else self.space.all_states()
        if states is not None:
            return invert(self.checked_moves, states)
        if not self.penalties:
            return self.space.moves_into
        return partial(_penalised_moves_into, self.space, self.penalties)

    def ceiling(self, max_cost: float) -> Ceiling:
        """A bound on totals, which has taken note of the costs that are known beforehand."""
        ceiling, numbered = Ceiling(max_cost), self.space.numbered
        if ceiling.is_strict:
            for cost in *(numbered.sample_costs() if numbered else ()), *self.penalties.values():
                ceiling.allow_for(cost if cost < inf else 0)
        return ceiling

    def is_within_budget(self) -> bool:
        """Whether a search that expands no state twice is sure to keep to the limit."""
        numbered = self.space.numbered
        return numbered is not None and self.budget.left >= numbered.size


@dataclass(slots=True)
class PathQuery(Query[S]):
    """A cheapest path from a start to any of some goals, with the options of ``find_path``.

    Attributes:
        within: If it is not 0, the goals are the cells within so many steps of those asked for.
        aims: Those that were asked for, if that was a list.
    """

    start: S
    goals: Goals[S]
    heuristic: Estimate[S] | None = None
    partial: bool = False
    fewest_turns: bool = False
    within: int = 0
    aims: Sequence[S] = ()


@dataclass(slots=True)
class FieldQuery(Query[S]):
    """The cost of each state from some sources, or in reverse to them.

    Attributes:
        seeds: The total that each source begins with.
        targets: If there are any, the search may stop once their costs are final.
        nearby: The seeds that are only within some steps of a source.
    """

    seeds: Mapping[S, float]
    reverse: bool = False
    targets: Sequence[S] = ()
    nearby: Set[S] = frozenset()


def penalties_of(
    space: Space[S], avoid: Any, is_exempt: Callable[[S], object]
) -> Mapping[S, float]:
    """Check the argument ``avoid``."""
    check = space.check
    if avoid is None:
        return NO_PENALTIES
    is_series = hasattr(avoid, "iloc") and avoid.ndim == 1
    if is_series and any(is_number(it) or is_flag(it) for it in avoid.tolist()):
        raise InvalidInputError(
            "a Series of numbers could hold the states to avoid or their costs; pass list(series) "
            "for states, series.to_dict() for costs, or series.index[series] if it is a mask"
        )
    if isinstance(avoid, Mapping):
        penalties = {
            check(it): cost
            if type(cost) is int and cost >= 0
            else check_amount("a cost in avoid", cost)
            for it, cost in avoid.items()
        }
    elif isinstance(avoid, Set):
        penalties = dict.fromkeys(map(check, avoid), inf)
    elif isinstance(avoid, Iterable) and not isinstance(avoid, str | bytes):
        is_empty = isinstance(avoid, tuple) and not avoid
        penalties = dict.fromkeys([] if is_empty else space.states_of(avoid, "avoid"), inf)
    else:
        raise InvalidInputError(
            f"avoid takes a list or a set of states, or a mapping to extra costs; not {show(avoid)}"
        )
    for state in list(filter(is_exempt, penalties)):
        del penalties[state]
    return (
        penalties
        if all(penalties.values())
        else {it: cost for it, cost in penalties.items() if cost}
    )


def with_penalties(
    moves: Iterable[tuple[S, float]], penalties: Mapping[S, float]
) -> Iterator[tuple[S, float]]:
    """Some moves from a state with their penalties, less those that end in a barred state."""
    for successor, cost in moves:
        if (penalty := penalties.get(successor, 0)) < inf:
            yield successor, cost + penalty


def _penalised_moves_into(
    space: Space[S], penalties: Mapping[S, float], state: S
) -> Iterable[tuple[S, float]]:
    penalty = penalties.get(state, 0)
    moves = space.checked(state, space.moves_into(state)) if penalty < inf else ()
    return [(origin, cost + penalty) for origin, cost in moves]
