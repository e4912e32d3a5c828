"""The costs between many states."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from math import inf
from typing import Any, overload

from .._arguments import check_amount, check_progress
from .._engine.fields import costs_from, looked_up_costs
from .._engine.paths import cheapest_path
from .._rules import GridRule, World, space_of
from .._space import Flood, Limit, Space, Trip, budget_for
from .._world import Cell, CellLike, Grid, S
from .avoid import Avoid, avoided_places, without
from .pools import Pool, chunk_size, gathered


@dataclass(frozen=True)
class _Rows:
    """Some rows of a matrix, with the world that they need. All is by checked place."""

    world: Any
    sources: list[Any]
    targets: list[Any]
    avoid: Mapping[Any, float]
    max_cost: float
    limit: Limit

    def __call__(self) -> list[list[float]]:
        return list(self)

    def __iter__(self) -> Iterator[list[float]]:
        space = space_of(self.world)
        starts = [space.key_state(place, is_start=True) for place in self.sources]
        ends = [space.key_state(place, is_start=False) for place in self.targets]
        if space.index and not self.avoid and budget_for(space, self.limit).limit == inf:
            return looked_up_costs(space, starts, ends, self.max_cost)
        penalties = {space.site(space.key_state(at, True)): it for at, it in self.avoid.items()}
        return (self._row(space, start, ends, penalties) for start in starts)

    def _row(
        self, space: Space[S], start: S, ends: list[S], penalties: Mapping[S, float]
    ) -> list[float]:
        """One flood serves all the targets but the avoided: each is exempt on its own way alone."""
        penalties = without(penalties, space.site(start))
        shared = [end for end in ends if space.site(end) not in penalties]
        flood = Flood(
            {start: 0}, self.max_cost, penalties, False, shared, budget_for(space, self.limit)
        )
        costs = dict(zip(shared, costs_from(space, flood), strict=True))
        for end in set(ends).difference(shared):
            own = without(penalties, space.site(end))
            path = cheapest_path(
                space, Trip(start, [end], self.max_cost, own, budget_for(space, self.limit))
            )
            costs[end] = path.cost if path else inf
        return list(map(costs.__getitem__, ends))


@overload
def distance_matrix(
    world: Grid | GridRule,
    sources: Iterable[CellLike],
    targets: Iterable[CellLike] | None = None,
    *,
    executor: Pool | None = None,
    progress: Callable[[int, int], object] | None = None,
    avoid: Avoid[Cell] = None,
    max_cost: float | None = None,
    limit: Limit = "auto",
) -> list[list[float]]: ...
@overload
def distance_matrix(
    world: World[S],
    sources: Iterable[S],
    targets: Iterable[S] | None = None,
    *,
    executor: Pool | None = None,
    progress: Callable[[int, int], object] | None = None,
    avoid: Avoid[S] = None,
    max_cost: float | None = None,
    limit: Limit = "auto",
) -> list[list[float]]: ...
def distance_matrix(
    world: Grid | World[Any],
    sources: Iterable[Any],
    targets: Iterable[Any] | None = None,
    *,
    executor: Pool | None = None,
    progress: Callable[[int, int], object] | None = None,
    avoid: Avoid[Any] = None,
    max_cost: float | None = None,
    limit: Limit = "auto",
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
        avoid: As for :func:`find_path`, so a route never avoids its own ends. Each target that is
            avoided takes a search of its own.
        max_cost: Give infinity in place of any cost above this.
        limit: As for :func:`find_path`, for each search.

    Returns:
        A row of costs for each source, with infinity where there is no route.

    Raises:
        InvalidInputError: A state is not in the world.
        SearchLimitError: A search reached ``limit``.

    Example:
        >>> from gridroute import Grid, distance_matrix
        >>> distance_matrix(Grid.from_text("..#."), [(0, 0), (0, 1), (0, 3)])
        [[0, 1, inf], [1, 0, inf], [inf, inf, 0]]
    """
    space, report = space_of(world), check_progress(progress)
    starts = list(map(space.check, space.in_order(sources, "sources")))
    ends = list(map(space.as_goal, starts))
    if targets is not None:
        ends = list(map(space.check, space.in_order(targets, "targets")))
    budget_for(space, limit)  # Check it, even if there is nothing to search.
    matrix = _Rows(
        world, starts, ends, avoided_places(space, avoid), check_amount("max_cost", max_cost), limit
    )
    if executor is not None:
        size = chunk_size(len(starts)) or 1
        firsts = range(0, len(starts), size)
        chunks = {at: replace(matrix, sources=starts[at : at + size]) for at in firsts}
        return gathered(chunks, len(starts), executor, report)
    rows = []
    for row in matrix:
        rows.append(row)
        report(len(rows), len(starts))
    return rows
