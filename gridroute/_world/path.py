"""The result of a search."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from .._arguments import check_amount
from .._costs import cheaper
from .._errors import GridrouteError
from .leeway import Leeway

S = TypeVar("S", bound=Hashable)

_painters: list[Callable[..., str]] = []


class Terms(Protocol):
    """What a path remembers of the rule and the query that it answers. It is no part of its value.

    Attributes:
        backdrop: What a notebook shows behind the path.
        leaving: The time at which the path begins.
    """

    @property
    def backdrop(self) -> object: ...
    @property
    def leaving(self) -> float: ...

    def totals(self, path: Path[Any]) -> Iterable[float]:
        """The cost up to each state."""

    def leeway(self, path: Path[Any]) -> Leeway:
        """How far smoothing may stray from the path."""


@dataclass(frozen=True)
class Path(Generic[S]):
    """A route from a start to a goal, both included.

    A path is always truthy, even one of no moves, so ``if path:`` tells a route from ``None``.

    Attributes:
        states: The states in order. For a slide, the cells where it stops.
        cost: The sum of the costs of the moves.
        labels: The name of each move, from :meth:`MoveRule.label`.
        partial: True when a search with ``partial=True`` fell short of its goal, or when
            :meth:`until` cut the path off.

    Example:
        >>> from gridroute import Grid, find_path
        >>> path = find_path(Grid.from_text(["...", "##."]), (0, 0), (1, 2))
        >>> path.cost, path.moves, path.labels
        (3, 3, ('R', 'R', 'D'))
        >>> path.waypoints
        ((0, 0), (0, 2), (1, 2))
    """

    states: tuple[S, ...]
    cost: float
    labels: tuple[str, ...]
    partial: bool = False

    @property
    def moves(self) -> int:
        """The number of moves."""
        return len(self.states) - 1

    @property
    def waypoints(self) -> tuple[S, ...]:
        """The two ends and the corners, which are the states where the label changes."""
        states, labels = self.states, self.labels
        corners = (states[at] for at in range(1, len(labels)) if labels[at - 1] != labels[at])
        return (states[0], *corners, states[-1]) if self.moves else states

    @property
    def costs(self) -> tuple[float, ...]:
        """The total at each state, from 0 to :attr:`cost`, with turns and ``avoid`` included."""
        known = vars(self)
        if "_costs" not in known:
            if "_terms" not in known and self.moves > 1:
                raise GridrouteError("this path was made by hand, so only its whole cost is known")
            totals = known["_terms"].totals(self) if self.moves > 1 else [0] * len(self.states)
            # The cost may have been added in another order, and so be rounded otherwise.
            known["_costs"] = *[min(total, self.cost) for total in totals][:-1], self.cost
        costs: tuple[float, ...] = known["_costs"]
        return costs

    def until(self, cost: float) -> Path[S]:
        """Return the longest beginning of this path that costs at most so much.

        Args:
            cost: What there is to spend, such as a unit's movement points.

        Returns:
            That beginning, with :attr:`partial` set; or this path, if all of it is affordable.

        Raises:
            InvalidInputError: The cost is not a number of 0 or more.

        Example:
            >>> from gridroute import Grid, find_path
            >>> path = find_path(Grid.from_costs([[1, 2, 3, 4]]), (0, 0), (0, 3))
            >>> path.costs, path.until(6).states
            ((0, 2, 5, 9), ((0, 0), (0, 1), (0, 2)))
        """
        most, costs = check_amount("cost", cost), self.costs
        kept = bisect_left(costs, True, key=lambda total: cheaper(most, total))
        if kept == len(costs):
            return self
        states, labels = self.states[:kept], self.labels[: kept - 1]
        return path_like(
            self,
            states=states,
            cost=costs[kept - 1],
            labels=labels,
            partial=True,
            _costs=costs[:kept],
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # The world is too large to send along, so what it would be asked for goes in its place.
        known = None
        if "_terms" in vars(self):
            known = {"_terms": Record(self.costs, leeway_of(self), None, leaving_of(self))}
        return Path, (self.states, self.cost, self.labels, self.partial), known

    def _repr_svg_(self) -> str | None:
        backdrop = getattr(vars(self).get("_terms"), "backdrop", None)
        return None if backdrop is None else notebook_svg(backdrop, paths=[self])


@dataclass(frozen=True)
class Record:
    """Terms that have been worked out already."""

    costs: Iterable[float]
    allowed: Leeway
    backdrop: object = None
    leaving: float = 0

    def totals(self, path: Path[Any]) -> Iterable[float]:
        """The cost up to each state."""
        return self.costs

    def leeway(self, path: Path[Any]) -> Leeway:
        """How far smoothing may stray from the path."""
        return self.allowed


def path_on(terms: Terms, states: tuple[S, ...], cost: float, labels: tuple[str, ...]) -> Path[S]:
    """A path that was found on some terms."""
    path: Path[S] = object.__new__(Path)
    path.__dict__.update(states=states, cost=cost, labels=labels, partial=False, _terms=terms)
    return path


def path_like(path: Path[S], **changes: object) -> Path[S]:
    """A copy of a path with some other attributes."""
    copy: Path[S] = object.__new__(Path)
    copy.__dict__.update(vars(path), **changes)
    return copy


def on_terms(path: Path[S], terms: Terms) -> Path[S]:
    """A new path with other terms."""
    return path_like(path, _terms=terms)


def leeway_of(path: Path[Any]) -> Leeway:
    """How far smoothing may stray from a path. Only the grid limits one that was made by hand."""
    terms: Terms | None = vars(path).get("_terms")
    return terms.leeway(path) if terms else Leeway()


def leaving_of(path: Path[Any]) -> float:
    """The time at which a path begins."""
    terms: Terms | None = vars(path).get("_terms")
    return terms.leaving if terms else 0


def notebook_svg(world: object, **layers: object) -> str:
    """Draw a world, with any ``paths``, at a bounded size."""
    return _painters[-1](world, **layers)


def register_painter(painter: Callable[..., str]) -> None:
    """Name the function that draws for a notebook. Only the package itself may import ``draw``."""
    _painters.append(painter)
