"""Indexing a world that never changes."""

from collections.abc import Callable
from typing import Any, overload

from .._checks import check_amount, check_progress
from .._errors import InvalidInputError
from .._rules import GridRule, MoveRule, Step3D, World
from .._rules.prepared import Prepared
from .._space import space_of
from .._space.known import KnownSpace
from .._world import Cell, Grid, S, Volume


@overload
def prepare(
    world: Grid | GridRule,
    *,
    max_memory: float | None = ...,
    progress: Callable[[int, int], object] | None = None,
) -> MoveRule[Cell]: ...
@overload
def prepare(
    world: World[S],
    *,
    max_memory: float | None = ...,
    progress: Callable[[int, int], object] | None = None,
) -> MoveRule[S]: ...
def prepare(
    world: Grid | World[Any],
    *,
    max_memory: float | None = 512 * 2**20,
    progress: Callable[[int, int], object] | None = None,
) -> MoveRule[Any]:
    """Index a world once, so that each later route takes a fraction of the time.

    It takes seconds, and pays after hundreds of queries on mazes, clutter, terrain and roads.
    :doc:`/prepared` says when it does not.

    Args:
        world: A :class:`Grid`, a :class:`Graph`, or a built-in rule with any options.
        max_memory: The most bytes that the index may take, or ``None`` for no bound.
        progress: Called as ``progress(done, total)`` as the work goes on.

    Returns:
        A rule with the same moves, which every query takes. :func:`find_path`, :func:`find_paths`
        and :func:`distance_matrix` use its index. It never changes, serves many threads, and
        pickles with its tables. Whole costs are exact, and others right to one part in 10**9.

    Raises:
        InvalidInputError: The rule is a rook or has moves of your own, or its costs are too far
            apart.
        SearchLimitError: The index would need more than ``max_memory``, or the world has no small
            cuts, as a random graph has none.

    Example:
        >>> from gridroute import Grid, find_path, prepare
        >>> maze = prepare(Grid.from_text(["..#.", "#..."]))
        >>> find_path(maze, (0, 0), (0, 3)).cost
        5
    """
    from .._index import build_index  # Most programs never need it.

    space = space_of(world)
    limit, report = check_amount("max_memory", max_memory), check_progress(progress)
    if not isinstance(space, KnownSpace):
        raise InvalidInputError(
            f"{space.name} has moves of its own, which prepare cannot list; "
            "list them as a Graph, with Graph.from_edges(..., directed=True), and prepare that"
        )
    if isinstance(world, Prepared):
        report(1, 1)
        return world
    rule: MoveRule[Any] = space.rule
    if isinstance(world, MoveRule):
        rule = world
    elif isinstance(world, Volume):
        rule = Step3D(world)
    return Prepared(rule, build_index(space, limit, report))
