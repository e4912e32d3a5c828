"""The result of a search."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

S = TypeVar("S", bound=Hashable)

_painters: list[Callable[..., str]] = []


@dataclass(frozen=True)
class Path(Generic[S]):
    """A route from a start to a goal, both included.

    A path is always truthy, even one of no moves, so ``if path:`` tells a route from ``None``.

    Attributes:
        states: The states in order. For a slide, the cells where it stops.
        cost: The sum of the costs of the moves.
        labels: The name of each move, from :meth:`MoveRule.label`.
        partial: True when a search with ``partial=True`` fell short of its goal.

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

    def __reduce__(self) -> tuple[Any, ...]:
        # The backdrop is too large to send along.
        return Path, (self.states, self.cost, self.labels, self.partial)

    def _repr_svg_(self) -> str | None:
        backdrop = vars(self).get("_backdrop")
        return None if backdrop is None else notebook_svg(backdrop, paths=[self])


def path_on(
    backdrop: object,
    states: tuple[S, ...],
    cost: float,
    labels: tuple[str, ...],
    partial: bool = False,
) -> Path[S]:
    """A path with the world that a notebook shows behind it, which is no part of its value."""
    path: Path[S] = object.__new__(Path)
    path.__dict__.update(
        states=states, cost=cost, labels=labels, partial=partial, _backdrop=backdrop
    )
    return path


def notebook_svg(world: object, **layers: object) -> str:
    """Draw a world, with any ``paths``, at a bounded size."""
    return _painters[-1](world, **layers)


def register_painter(painter: Callable[..., str]) -> None:
    """Name the function that draws for a notebook. Only the package itself may import ``draw``."""
    _painters.append(painter)
