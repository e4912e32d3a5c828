"""A query about states, in the one form that the engine and the kernels both take.

*Penalties* are the checked form of ``avoid``: for each avoided site, what it costs extra to enter
it, with infinity where no move may end.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from typing import Any, Generic, Literal, NamedTuple, TypeAlias

from .._arguments import check_count
from .._costs import Ceiling
from .._errors import SearchLimitError
from .._moves.heuristics import Estimate
from .._world import S
from .space import Moves, Space

Limit: TypeAlias = int | Literal["auto"] | None

MAX_STORED = 2_000_000
MAX_IDLE = 50_000
NO_PENALTIES: Mapping[Any, float] = {}  # A dict is the quickest mapping to look in.

_BY_OPTIONS = "bound the search with max_cost, or pass a larger limit or limit=None"
_BY_THE_RULE = "let its moves keep within bounds, or list them as a Graph"


class Budget:
    """How many more states one call may expand, and how many a search may hold.

    Attributes:
        idle: How many times in a row a search through time may return to places that it knows.
    """

    __slots__ = ("_remedy", "idle", "left", "limit", "stored")

    def __init__(
        self, limit: float = inf, stored: float = inf, remedy: str = _BY_OPTIONS, idle: float = inf
    ) -> None:
        self.limit = self.left = limit
        self.stored, self._remedy, self.idle = stored, remedy, idle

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
                + self._remedy
            )

    def covers(self, space: Space[Any]) -> bool:
        """Whether a search that expands no state twice is sure to keep to the limit."""
        return bool(space.family) and self.left >= space.size


UNLIMITED = Budget()  # Nothing that it is told changes it, so all may share it.
_AUTOMATIC = Budget(idle=MAX_IDLE)


def budget_for(space: Space[Any], limit: Limit) -> Budget:
    """The budget of one call, from its argument ``limit``."""
    if type(limit) is str and limit == "auto":
        return _AUTOMATIC if space.family else Budget(stored=MAX_STORED)
    return UNLIMITED if limit is None else Budget(check_count("limit", limit, 0))


def fixed_budget(space: Space[Any]) -> Budget:
    """The budget of a call that takes neither ``limit`` nor ``max_cost``."""
    return UNLIMITED if space.family else Budget(stored=MAX_STORED, remedy=_BY_THE_RULE)


class Trip(NamedTuple, Generic[S]):
    """A query for a cheapest path from a start to any of some goals.

    Attributes:
        heuristic: The caller's own estimate of the cost to the nearest goal.
        is_goal: A test for goals, in place of a list of them.
    """

    start: S
    goals: Sequence[S]
    max_cost: float = inf
    penalties: Mapping[S, float] = NO_PENALTIES
    budget: Budget = UNLIMITED
    heuristic: Estimate[S] | None = None
    is_goal: Callable[[S], object] | None = None

    @property
    def targets(self) -> Sequence[S]:
        """The goals, by the name that a flood has for them."""
        return self.goals


class Flood(NamedTuple, Generic[S]):
    """A query for the cost of each state from some sources, or in reverse to them.

    Attributes:
        seeds: The total that each source begins with.
        targets: If there are any, the search may stop once their costs are final.
    """

    seeds: Mapping[S, float]
    max_cost: float = inf
    penalties: Mapping[S, float] = NO_PENALTIES
    reverse: bool = False
    targets: Sequence[S] = ()
    budget: Budget = UNLIMITED


def ceiling_of(space: Space[S], max_cost: float, penalties: Mapping[S, float]) -> Ceiling:
    """A bound on totals, which has taken note of the costs that are known beforehand."""
    ceiling = Ceiling(max_cost)
    if ceiling.is_strict:
        for cost in *space.sample_costs(), *penalties.values():
            ceiling.allow_for(cost if cost < inf else 0)
    return ceiling
