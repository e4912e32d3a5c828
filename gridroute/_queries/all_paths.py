"""Asking for every route between two states."""

from collections.abc import Iterator
from typing import Any, overload

from .._arguments import check_amount, check_flag
from .._engine.backtrack import Walk
from .._engine.query import NO_PENALTIES, Limit, Query, budget_for
from .._engine.yen import paths_in_order
from .._rules import GridRule, World
from .._space import space_of
from .._world import Cell, CellLike, Grid, Path, S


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
) -> Iterator[Path[Any]]:
    """Yield, lazily, every path that visits no state twice.

    There may be astronomically many, so take what you need. The first is a cheapest one, and
    little time is lost in branches that cannot reach the goal.

    Args:
        rule: A :class:`MoveRule`, or a :class:`Grid` or :class:`Graph` that stands for one.
        start: The first state.
        goal: The last state.
        shortest: Yield only the cheapest paths.
        max_cost: Yield only paths that cost at most this much.
        limit: The most states to expand over the whole iteration; as for :func:`find_path`.
        ordered: Yield them in order of cost. The time then depends on how many you take.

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
    query = Query(space, NO_PENALTIES, check_amount("max_cost", max_cost), budget_for(space, limit))
    start, goal = space.check_ends(start, goal)
    shortest = check_flag("shortest", shortest)
    if check_flag("ordered", ordered) and not shortest:  # The shortest are in order as they come.
        return paths_in_order(query, start, goal)
    return Walk(query, goal).paths(start, shortest)
