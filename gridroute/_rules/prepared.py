"""A rule that carries an index of its routes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from .._world import S
from .._world.tables import SpaceOwner
from .base import MoveRule


class RouteIndex(Protocol):
    """The answers of an index, for the numbers of open states. ``_index`` builds one."""

    def serves(self, start: int, goal: int) -> bool:
        """Whether it knows the cheapest route between two states."""

    def are_close(self, start: int, goal: int) -> bool:
        """Whether they may be only a few moves apart."""

    def effort(self, start: int, goal: int) -> int:
        """About how many microseconds it takes to find what their route costs."""

    def route(self, start: int, goal: int) -> tuple[Sequence[int], float] | None:
        """That route and its cost."""

    def costs(
        self, starts: Sequence[int], goals: Sequence[int]
    ) -> Iterator[tuple[list[float], Sequence[int]]]:
        """For each start the cost to each goal, and the places in that row that it cannot serve."""


@dataclass(frozen=True, eq=False, repr=False)
class Prepared(MoveRule[S], SpaceOwner):
    """What :func:`~gridroute.prepare` returns: a built-in rule in every way but its speed."""

    _rule: MoveRule[S]
    _index: RouteIndex

    def moves(self, state: S) -> Iterable[tuple[S, float]]:
        """Return the rule's moves."""
        return self._rule.moves(state)

    def moves_into(self, state: S) -> Iterable[tuple[S, float]]:
        """Return the rule's moves into a state."""
        return self._rule.moves_into(state)

    def check(self, state: Any) -> S:
        """Check a state as the rule does."""
        return self._rule.check(state)

    def label(self, state: S, successor: S) -> str:
        """Return the rule's label."""
        return self._rule.label(state, successor)

    def estimate(self, state: S, goal: S) -> float:
        """Return the rule's estimate."""
        return self._rule.estimate(state, goal)

    def __repr__(self) -> str:
        return f"<prepared {type(self._rule).__name__}: {self._index!r}>"
