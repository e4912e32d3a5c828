"""When a search has to give up."""

from math import inf
from typing import Literal, TypeAlias

from .._checks import check_count
from .._errors import SearchLimitError

Limit: TypeAlias = int | Literal["auto"] | None

MAX_STORED = 2_000_000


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

    def hold(self, states: int) -> None:
        """Stop a rule that seems endless before it fills the memory."""
        if states > self.stored:
            raise SearchLimitError(
                f"gave up with {self.stored:,} states in memory, since the rule may be endless; "
                "bound the search with max_cost, or pass a larger limit or limit=None"
            )
