"""Asking for an index of a world."""

from collections.abc import Callable
from os import PathLike
from typing import Any, overload

from .._arguments import check_amount, check_progress
from .._errors import InvalidInputError, show
from .._index.build import build_index
from .._index.index import Index
from .._index.memory import check_listing
from .._index.repair import repaired_index
from .._index.vectors import WIDTHS
from .._rules import GridRule, MoveRule, World, space_of
from .._rules.compile import rule_of
from .._rules.prepared import Prepared, index_of, unprepared
from .._space.space import DenseSpace
from .._world import Cell, Grid, S


@overload
def prepare(
    world: Grid | GridRule,
    *,
    max_memory: float | None = ...,
    progress: Callable[[int, int], object] | None = None,
    reuse: MoveRule[Cell] | None = None,
    cache: str | PathLike[str] | None = None,
) -> MoveRule[Cell]: ...
@overload
def prepare(
    world: World[S],
    *,
    max_memory: float | None = ...,
    progress: Callable[[int, int], object] | None = None,
    reuse: MoveRule[S] | None = None,
    cache: str | PathLike[str] | None = None,
) -> MoveRule[S]: ...
def prepare(
    world: Grid | World[Any],
    *,
    max_memory: float | None = 512 * 2**20,
    progress: Callable[[int, int], object] | None = None,
    reuse: MoveRule[Any] | None = None,
    cache: str | PathLike[str] | None = None,
) -> MoveRule[Any]:
    """Index a world once, so that each later route takes a fraction of the time.

    It takes from a second to a minute. That pays after hundreds of queries on roads and mazes, and
    after thousands on terrain. :doc:`/prepared` says when it does not.

    Args:
        world: A :class:`Grid`, a :class:`Graph`, or a built-in rule with any options. A
            :class:`Turning` must be on a graph.
        max_memory: The most bytes that the index may take, or ``None`` for no bound.
        progress: Called as ``progress(done, total)`` as the work goes on.
        reuse: What this returned for an earlier version of the world, or ``None``. A copy of its
            index is repaired, if that is quicker. It gives the same costs as a new index, but may
            pick another of several equal routes.
        cache: A file. If it holds the index of exactly this world and rule, that is loaded.
            Otherwise the new index is written to it.

    Returns:
        A rule with the same moves, which every query takes. :func:`find_path`, :func:`find_paths`
        and :func:`distance_matrix` use its index. It never changes, serves many threads, and
        pickles with its tables. Whole costs are exact, and others right to one part in 10**9.

    Raises:
        InvalidInputError: The rule is a rook or has moves of your own, or its costs are too far
            apart; or ``cache`` is some other file, or an index of a newer format.
        SearchLimitError: The index would need more than ``max_memory``, or the world has no small
            cuts, as a random graph has none.

    Warns:
        UserWarning: The index in ``cache`` is damaged, or the file cannot be written.

    Example:
        >>> from gridroute import Grid, find_path, prepare
        >>> maze = prepare(Grid.from_text(["..#.", "#..."]))
        >>> find_path(maze, (0, 0), (0, 3)).cost
        5
    """
    listed = space_of(unprepared(world)).listing().space
    limit, report = check_amount("max_memory", max_memory), check_progress(progress)
    if not isinstance(reuse, Prepared | None):
        raise InvalidInputError(f"reuse takes what prepare returned, or None; not {show(reuse)}")
    rule = rule_of(unprepared(world))
    if cache is None:
        index = _index_of(world, listed, reuse, limit, report)
    else:
        from .._index import storage  # It loads hashlib, which most users do not need.

        check_listing(listed.count_open(), limit)
        path, fingerprint = storage.checked_path(cache), storage.fingerprint(listed)
        loaded = storage.load(path, fingerprint, listed.size)
        if loaded and loaded.size <= limit:
            index = loaded
            report(1, 1)
        else:
            index = _index_of(world, listed, reuse, limit, report)
            storage.save(path, fingerprint, index)
    return world if isinstance(world, Prepared) else Prepared(rule, index)


def _index_of(
    world: object,
    space: DenseSpace,
    reuse: Prepared[Any] | None,
    max_memory: float,
    report: Callable[[int, int], object],
) -> Index:
    """The index that a world already has, or a repaired one, or else a new one."""
    index: Index | None = index_of(world) if isinstance(world, Prepared) else None
    if index is None and reuse is not None:
        earlier, before = index_of(reuse), space_of(reuse).listing().space
        index = repaired_index(earlier, before, space, max_memory)
        has_room = 4 * earlier.size < max_memory and any(earlier.sides[0].shortcuts)
        if index is None and has_room and not earlier.has_headroom:
            # With wider slots, the next repair can succeed.
            return build_index(space, max_memory, report, min(2 * earlier.units.bits, WIDTHS[-1]))
    if index is None:
        return build_index(space, max_memory, report)
    report(1, 1)
    return index
