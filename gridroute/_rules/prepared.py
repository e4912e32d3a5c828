"""The rule that ``prepare`` returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .._errors import InvalidInputError
from .._space import Space
from .._space.space import RouteIndex
from .._world import S
from .._world.caches import lazy
from .base import CompiledRule, MoveRule
from .compile import space_of


@dataclass(frozen=True, eq=False, repr=False)
class Prepared(CompiledRule[S]):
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

    def facing(self, cell: Any, label: Any) -> Any:
        """Return a place with a heading, as :meth:`Turning.facing` does."""
        facing = getattr(self._rule, "facing", None)
        if facing is None:
            raise InvalidInputError("only a Turning has headings")
        return facing(cell, label)

    def __repr__(self) -> str:
        return f"<prepared {type(self._rule).__name__}: {self._index!r}>"

    def _compiled(self) -> Space[Any]:
        return self._indexed_space

    @lazy
    def _indexed_space(self) -> Space[Any]:
        return space_of(self._rule).changed(index=self._index)


def unprepared(world: Any) -> Any:
    """The rule within a prepared one; anything else as it is."""
    return world._rule if isinstance(world, Prepared) else world


def index_of(prepared: Prepared[Any]) -> Any:
    """The index within a prepared rule."""
    return prepared._index
