"""The moves of a built-in rule between states that have numbers, which is what kernels work on."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from enum import Enum
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Final,
    Generic,
    Literal,
    Protocol,
    Self,
    TypeAlias,
    TypeVar,
)

from .._rules import Estimate, Moves
from .._world import Path, S

if TYPE_CHECKING:
    from .graph import GraphSpace
    from .steps import StepSpace

_T = TypeVar("_T")
# The moves of a state: what each adds to its number, and its cost.
Arcs: TypeAlias = tuple[tuple[int, float], ...]

_REGIONS = "regions"


class Declined(Enum):
    """How a kernel or an index leaves a query to the next in line."""

    DECLINED = "declined"


DECLINED: Final = Declined.DECLINED


class NumberedSpace(ABC, Generic[S]):
    """Numbers for the states, and a cache for the tables that kernels build.

    Attributes:
        family: Which kernels can work on it.
        size: A number above that of every state.
        reversible: Whether every move has a way back, at some cost.
        signature: For steps, all that decides the moves but the cells, so that two spaces with
            the same one are versions of one world.
    """

    family: ClassVar[Literal["steps", "slides", "edges", "turning"]]
    size: int
    reversible: bool
    signature: object = None
    _cache: dict[Hashable, Any]

    @abstractmethod
    def number(self, state: S) -> int:
        """The number of a checked state."""

    @abstractmethod
    def states(self, numbers: Iterable[int]) -> Iterable[S]:
        """The states that have these numbers."""

    @abstractmethod
    def path(self, numbers: Sequence[int], cost: float) -> Path[S]:
        """The path through the states with these numbers, with the built-in rule's labels."""

    @abstractmethod
    def adjacency(self, reverse: bool) -> list[Arcs]:
        """For every number, the moves from that state, or in reverse into it."""

    @abstractmethod
    def numbered_moves(self, reverse: bool) -> Moves[int]:
        """The far end and the cost of each move from an open state, or into it, by number."""

    def neighbours(self, index: int, reverse: bool) -> Iterable[int]:
        """Enough of the moves from a number, or into it, to find all that can be reached."""
        return [end for end, _ in self.numbered_moves(reverse)(index)]

    def changed_since(self, before: NumberedSpace[Any], most: int) -> set[int] | None:
        """The numbers at both ends of every move that differs from an earlier version's.

        It is ``None`` if the two are not versions of one world, or differ in over ``most`` places.
        """
        return None

    def as_steps(self) -> StepSpace | None:
        """This space, if its family is ``steps``: only its fields and regions are repaired."""
        return None

    def as_edges(self) -> GraphSpace[S] | None:
        """This space, if its family is ``edges``."""
        return None

    def is_open(self, number: int) -> bool:
        """Whether a state is not a wall."""
        return True

    def count_open(self) -> int:
        """How many states are not walls."""
        return self.size

    def open_numbers(self, states: Iterable[S]) -> list[int]:
        """The numbers of those states that are not walls."""
        return list(filter(self.is_open, map(self.number, states)))

    def by_number(self, values: Mapping[S, float]) -> Mapping[int, float]:
        """Some values by number, but for those of walls."""
        numbered = zip(map(self.number, values), values.values(), strict=True)
        return {number: value for number, value in numbered if self.is_open(number)}

    def useful_seeds(self, seeds: Mapping[S, float]) -> Mapping[S, float]:
        """Some seeds, less any that a neighbour is quickly seen to match or undercut."""
        return seeds

    def heuristic_to(self, goals: Sequence[S]) -> Estimate[S] | None:
        """A cost that no route from a state to the nearest goal is below, if one is known."""
        return None

    def pruned_moves(self, reached: Mapping[S, float]) -> Moves[S] | None:
        """For a best-first search with these costs so far, the moves that can help, if fewer."""
        return None

    def sample_costs(self) -> Iterable[float]:
        """Some costs that add exactly only if all do."""
        return ()

    def other_cost(self) -> str | None:
        """A part of the world that costs something other than 1, in words."""
        return None

    def has_unit_costs(self) -> bool:
        """Whether every move is known to cost 1."""
        return self.other_cost() is None

    def is_sealed_off(self, start: int, goals: Sequence[int]) -> bool:
        """Whether the regions or an earlier failure prove that no goal can be reached."""
        labels = self._cache.get(_REGIONS)
        return labels is not None and labels[start] not in map(labels.__getitem__, goals)

    def remember_failure(self, start: int, goals: Sequence[int]) -> None:
        """Keep what proves that no goal can be reached, if that is worth it."""
        return

    def remember_regions(self, labels: Sequence[int]) -> None:
        """Keep the label of each state's region, where no move leads from one to another."""
        self._cache[_REGIONS] = labels

    def closest_reachable(self, start: S, goals: Sequence[S]) -> Sequence[S] | None:
        """The reachable states that are closest to the goals, if that needs no search."""
        return None

    def cached(self, build: Callable[..., _T], *arguments: Hashable) -> _T:
        """Return ``build(self, *arguments)``, which is called only the first time.

        What is built must not refer to the space, so that dropping a world frees it at once.
        """
        key = (build, *arguments)
        if key not in self._cache:
            self._cache[key] = build(self, *arguments)
        table: _T = self._cache[key]
        return table

    def uncached(self) -> Self:
        """A copy without the tables."""
        light = copy(self)
        light._cache = {}
        return light


class Index(Protocol[S]):
    """What ``prepare`` adds to a space."""

    def path(self, start: S, goal: S, max_cost: float) -> Path[S] | Declined | None:
        """A cheapest path, unless it is better left to the kernels."""

    def costs(self, sources: Sequence[S], targets: Sequence[S]) -> Iterator[list[float]]:
        """For each source the cost to each target, with infinity for no route."""
