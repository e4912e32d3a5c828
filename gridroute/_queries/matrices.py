"""The costs between many states."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, overload

from .._arguments import check_progress
from .._engine.fields import costs_from
from .._rules import GridRule, World
from .._space import Space, route_space_of
from .._world import CellLike, Grid, S
from .pools import Pool, chunk_size, gathered


@dataclass(frozen=True)
class _Rows(Generic[S]):
    """Some rows of a matrix, with the world that they need."""

    world: Grid | World[S]
    sources: list[S]
    targets: list[S]

    def __call__(self) -> list[list[float]]:
        return list(_cost_rows(route_space_of(self.world), self.sources, self.targets))


@overload
def distance_matrix(
    world: Grid | GridRule,
    sources: Iterable[CellLike],
    targets: Iterable[CellLike] | None = None,
    *,
    executor: Pool | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[list[float]]: ...
@overload
def distance_matrix(
    world: World[S],
    sources: Iterable[S],
    targets: Iterable[S] | None = None,
    *,
    executor: Pool | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[list[float]]: ...
def distance_matrix(
    world: Grid | World[Any],
    sources: Iterable[Any],
    targets: Iterable[Any] | None = None,
    *,
    executor: Pool | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[list[float]]:
    """Find the cost from each of some states to each of some others.

    It makes one search for each source, which stops at the last target. With a world from
    :func:`prepare` it only looks the costs up.

    Args:
        world: A :class:`MoveRule`, or a :class:`Grid` or :class:`Graph` that stands for one.
        sources: The state of each row.
        targets: The state of each column; by default, the sources.
        executor: As for :func:`find_paths`.
        progress: Called as ``progress(done, total)``, in this thread, with numbers of rows.

    Returns:
        A row of costs for each source, with infinity where there is no route.

    Raises:
        InvalidInputError: A state is not in the world.
        SearchLimitError: A search of a rule of your own holds two million states.

    Example:
        >>> from gridroute import Grid, distance_matrix
        >>> distance_matrix(Grid.from_text("..#."), [(0, 0), (0, 1), (0, 3)])
        [[0, 1, inf], [1, 0, inf], [inf, inf, 0]]
    """
    space, report = route_space_of(world), check_progress(progress)
    starts = list(map(space.check, space.in_order(sources, "sources")))
    ends = starts if targets is None else list(map(space.check, space.in_order(targets, "targets")))
    if executor is not None:
        size = chunk_size(len(starts)) or 1
        chunks = {
            at: _Rows(world, starts[at : at + size], ends) for at in range(0, len(starts), size)
        }
        return gathered(chunks, len(starts), executor, report)
    rows = []
    for row in _cost_rows(space, starts, ends):
        rows.append(row)
        report(len(rows), len(starts))
    return rows


def _cost_rows(space: Space[S], sources: list[S], targets: list[S]) -> Iterator[list[float]]:
    if vehicle := space.vehicle:
        starts = list(map(vehicle.steering.start_state, sources))
        return _cost_rows(vehicle, starts, list(map(vehicle.steering.end_state, targets)))
    if space.index:
        return space.index.costs(sources, targets)
    return (costs_from(space, source, targets) for source in sources)
