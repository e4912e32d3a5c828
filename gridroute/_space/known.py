"""What the spaces of all the built-in rules offer: numbers for their states, and tables."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from math import inf
from typing import Any, Self, TypeAlias, TypeVar

from .._rules import MoveRule
from .._rules.prepared import RouteIndex
from .._world import Path, S
from .base import NOTHING, Space

_T = TypeVar("_T")
# The moves of a state: what each adds to its number, and its cost.
CostRow: TypeAlias = tuple[tuple[int, float], ...]


class KnownSpace(Space[S], ABC):
    """The space of a built-in rule. Its states have numbers, and it keeps tables.

    Attributes:
        size: A number above that of every state.
        numbered_extras: The extras by number, but for those of walls.
    """

    is_known = True
    size: int
    numbered_extras: Mapping[int, float] = NOTHING
    _cache: dict[Hashable, Any]

    @abstractmethod
    def number(self, state: S) -> int:
        """The number of a checked state."""

    @abstractmethod
    def states(self, numbers: Iterable[int]) -> Iterable[S]:
        """The states that have these numbers."""

    def bound(self, max_cost: float) -> float:
        """The most that a total may be, with slack for rounding unless all costs are whole."""
        return max_cost if max_cost == inf else self.ceiling(max_cost).value

    def is_open(self, number: int) -> bool:
        """Whether a state is not a wall."""
        return True

    def open_numbers(self, states: Iterable[S]) -> list[int]:
        """The numbers of those states that are not walls."""
        return list(map(self.number, states))

    def numbered(self, values: Mapping[S, float]) -> dict[int, float]:
        """Some values by number, but for those of walls."""
        return {self.number(state): value for state, value in values.items()}

    def avoiding(self, extras: Mapping[S, float]) -> Self:
        """This space, tables and all, with some states dearer or barred."""
        wary = super().avoiding(extras)
        if extras:
            wary.numbered_extras = self.numbered(extras)
        return wary

    def count_open(self) -> int:
        """How many states are not walls."""
        return self.size

    def listed_moves(self, reverse: bool) -> list[CostRow]:
        """For every number, what each move from it, or into it, adds to that, and its cost."""
        moves, number = self.reverse_moves() if reverse else self.moves, self.number
        numbers = list(filter(self.is_open, range(self.size)))
        rows: list[CostRow] = [()] * self.size
        for at, state in zip(numbers, self.states(numbers), strict=True):
            rows[at] = tuple([(number(other) - at, cost) for other, cost in moves(state)])
        return rows

    def path(self, numbers: Sequence[int], cost: float) -> Path[S]:
        """The path through the states with these numbers."""
        return self.path_through(self.states(numbers), cost)

    def cached(self, build: Callable[..., _T], *arguments: Hashable) -> _T:
        """Return ``build(self, *arguments)``, which is called only the first time.

        What is built must not refer to the space, nor depend on a method that the user wrote.
        """
        key = (build, *arguments)
        if key not in self._cache:
            self._cache[key] = build(self, *arguments)
        table: _T = self._cache[key]
        return table

    def dressed_as(self, rule: MoveRule[S]) -> Self:
        """This space, tables and all, with the labels and the estimate of a subclass."""
        dressed = self._copy()
        dressed.name = type(rule).__name__
        dressed._adopt_methods(rule)
        return dressed

    def with_index(self, index: RouteIndex) -> Self:
        """This space, tables and all, for a prepared rule."""
        indexed = self._copy()
        indexed.index = index
        return indexed

    def detached(self) -> Self:
        """The same space without its tables, for a result to keep."""
        light = self._copy()
        light._cache, light.index = {}, None
        return light
