"""Asking for every route between two states."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, overload

from ..._arguments import check_amount, check_flag
from ..._costs import cheaper
from ..._engine.backtrack import Walk
from ..._errors import InvalidInputError, show
from ..._rules import GridRule, World, space_of
from ..._space import Trip
from ..._space.query import Limit, budget_for
from ..._world import Cell, CellLike, Grid, Path, S
from ..avoid import Avoid, penalties_of
from .different import different_paths
from .yen import paths_in_order


@overload
def all_paths(
    rule: Grid | GridRule,
    start: CellLike,
    goal: CellLike,
    *,
    shortest: bool = False,
    max_cost: float | None = None,
    limit: Limit = "auto",
    ordered: bool = False,
    overlap: float | None = None,
    avoid: Avoid[Cell] = None,
) -> Iterator[Path[Cell]]: ...
@overload
def all_paths(
    rule: World[S],
    start: S,
    goal: S,
    *,
    shortest: bool = False,
    max_cost: float | None = None,
    limit: Limit = "auto",
    ordered: bool = False,
    overlap: float | None = None,
    avoid: Avoid[S] = None,
) -> Iterator[Path[S]]: ...
def all_paths(
    rule: Grid | World[Any],
    start: Any,
    goal: Any,
    *,
    shortest: bool = False,
    max_cost: float | None = None,
    limit: Limit = "auto",
    ordered: bool = False,
    overlap: float | None = None,
    avoid: Avoid[Any] = None,
) -> Iterator[Path[Any]]:
    """Yield, lazily, every path that visits no state twice.

    There may be astronomically many, so take what you need. The first is a cheapest one, and
    little time is lost in branches that cannot reach the goal. With :class:`Turning`, a path may
    pass a place twice, but not with the same heading, and no two paths have the same places.

    Args:
        rule: A :class:`MoveRule`, or a :class:`Grid` or :class:`Graph` that stands for one.
        start: The first state.
        goal: The last state.
        shortest: Yield only the cheapest paths.
        max_cost: Yield only paths that cost at most this much.
        limit: The most states to expand over the whole iteration; as for :func:`find_path`.
        ordered: Yield them in order of cost. The time then depends on how many you take.
        overlap: Yield only routes that really differ, in order of cost. Each is the cheapest
            through some one state, and shares at most this part of each earlier route's cost.
        avoid: As for :func:`find_path`.

    Yields:
        Each :class:`Path`.

    Raises:
        InvalidInputError: A state is not in the world. This is raised by the call itself.
        SearchLimitError: The iteration reached ``limit``, or the rule seems endless.

    Example:
        >>> from gridroute import Grid, all_paths
        >>> paths = all_paths(Grid.from_text(["..", ".."]), (0, 0), (1, 1))
        >>> ["".join(path.labels) for path in paths]
        ['RD', 'DR']
    """
    space = space_of(rule)
    space.need_fixed_moves("all_paths")
    space.check_goal(start, goal)
    first, last = space.start_state(start), space.end_state(goal)
    penalties = penalties_of(space, avoid, {space.site(first), space.site(last)}.__contains__)
    trip = Trip(
        first, [last], check_amount("max_cost", max_cost), penalties, budget_for(space, limit)
    )
    shortest, ordered = check_flag("shortest", shortest), check_flag("ordered", ordered)
    if overlap is not None:
        paths = different_paths(space, trip, _checked_overlap(overlap))
    # Where several states share a place, only a ranking can tell the cheapest way through some.
    elif (ordered and not shortest) or space.plain is not space:
        paths = paths_in_order(space, trip)
    else:
        return Walk(space, trip).paths(shortest)
    return _cheapest_of(paths) if shortest else paths


def _checked_overlap(given: object) -> float:
    overlap = check_amount("overlap", given)
    if overlap > 1:
        raise InvalidInputError(f"overlap is a part from 0 to 1, such as 0.6; not {show(given)}")
    return overlap


def _cheapest_of(ranked: Iterator[Path[S]]) -> Iterator[Path[S]]:
    """The first path, and those that tie with it."""
    for first in islice(ranked, 1):
        yield first
        for path in ranked:
            if cheaper(first.cost, path.cost):
                return
            yield path
