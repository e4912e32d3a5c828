"""The terms on which a path was found: enough to price its moves later, and to smooth it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from .._world import Path
from .._world.leeway import Leeway


class Tariff(Protocol):
    """A space without its tables."""

    backdrop: object

    def retrace(self, path: Path[Any], start: Any) -> Iterator[tuple[Any, float]]:
        """The site that each move of a path enters, and its cost."""

    def leeway(self, path: Path[Any], avoided: Iterable[Any], stops: Iterable[Any]) -> Leeway:
        """How far smoothing may stray from a path that avoids some sites and stops at others."""


class Terms(NamedTuple):
    """A rule, and what a query added to it.

    Attributes:
        start: The first state, where a place does not tell it.
        known: The totals as the search found them, if the rule cannot be asked again.
        leaving: The time at which the path begins.
    """

    tariff: Tariff
    start: Any = None
    penalties: Mapping[Any, float] = {}
    stops: Sequence[Any] = ()
    known: Sequence[float] | None = None
    leaving: float = 0

    @property
    def backdrop(self) -> object:
        """What a notebook shows behind the path."""
        return self.tariff.backdrop

    def totals(self, path: Path[Any]) -> Iterable[float]:
        """The cost up to each state."""
        if self.known is not None:
            return self.known
        totals: list[float] = [0]
        for site, cost in self.tariff.retrace(path, self.start):
            totals.append(totals[-1] + (cost + self.penalties.get(site, 0)))
        return totals

    def leeway(self, path: Path[Any]) -> Leeway:
        """How far smoothing may stray from the path."""
        return self.tariff.leeway(path, self.penalties, self.stops)
