"""``prepare``, the rule that it returns, and when that rule's index answers a query.

An index takes about as long for a near pair as for a far one, and longest on open terrain, where
cuts are long. There the kernels are at their best, and the index leaves the query to them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from os import PathLike
from typing import Any, Generic, overload

from .._arguments import check_amount, check_progress
from .._costs import INDEX_ERROR
from .._engine.fields import costs_from
from .._engine.kernels import Trip, graph
from .._engine.kernels.terrain import corners, usual_cost
from .._engine.query import NO_PENALTIES
from .._errors import InvalidInputError, show
from .._rules import GridRule, MoveRule, World
from .._rules.base import unprepared
from .._rules.turning import Turning
from .._space import DECLINED, Declined, GraphSpace, NumberedSpace, Space, StepSpace, space_of
from .._space.compile import CompiledRule, route_space_of, rule_of
from .._world import Cell, Grid, Path, S
from .._world.caches import HasLazy, lazy
from .build import build_index
from .index import Index
from .memory import check_listing
from .repair import repaired_index
from .turning import IndexedStates, state_graph
from .vectors import WIDTHS

_NEAR = 8  # Rows or columns.
_EXPANSION_LIMIT = 100  # Nodes, which take about as long to search as a route to look up.
# About how many microseconds the kernels take for each row or column between the ends.
_ON_TERRAIN, _WITHOUT_JUMPS, _IN_CLUTTER, _PER_CORNER_SHARE = 20, 8, 5, 160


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
    space = _listed_space(world)
    limit, report = check_amount("max_memory", max_memory), check_progress(progress)
    if space.numbered is None:
        raise InvalidInputError(
            f"{space.name} has moves of its own, which prepare cannot list; "
            "list them as a Graph, with Graph.from_edges(..., directed=True), and prepare that"
        )
    if not isinstance(reuse, Prepared | None):
        raise InvalidInputError(f"reuse takes what prepare returned, or None; not {show(reuse)}")
    rule, numbered = rule_of(unprepared(world)), space.numbered
    if cache is None:
        index = _index_of(world, numbered, reuse, limit, report)
    else:
        from . import storage  # It loads hashlib, which most users do not need.

        check_listing(numbered.count_open(), limit)
        path, fingerprint = storage.checked_path(cache), storage.fingerprint(numbered)
        loaded = storage.load(path, fingerprint, numbered.size)
        if loaded and loaded.size <= limit:
            index = loaded
            report(1, 1)
        else:
            index = _index_of(world, numbered, reuse, limit, report)
            storage.save(path, fingerprint, index)
    return world if isinstance(world, Prepared) else Prepared(rule, index)


def _listed_space(world: object) -> Space[Any]:
    """The space whose moves an index holds."""
    space = route_space_of(unprepared(world))
    return space_of(space.vehicle.numbered.cached(state_graph)) if space.vehicle else space


def _index_of(
    world: object,
    space: NumberedSpace[Any],
    reuse: "Prepared[Any] | None",
    max_memory: float,
    report: Callable[[int, int], object],
) -> Index:
    """The index that a world already has, or a repaired one, or else a new one."""
    index = world._index if isinstance(world, Prepared) else None
    if index is None and reuse is not None and (before := _listed_space(reuse).numbered):
        earlier = reuse._index
        index = repaired_index(earlier, before, space, max_memory)
        has_room = 4 * earlier.size < max_memory and any(earlier.sides[0].shortcuts)
        if index is None and has_room and not earlier.has_headroom:
            # With wider lanes, the next repair can succeed.
            return build_index(space, max_memory, report, min(2 * earlier.units.bits, WIDTHS[-1]))
    if index is None:
        return build_index(space, max_memory, report)
    report(1, 1)
    return index


@dataclass(frozen=True, eq=False, repr=False)
class Prepared(CompiledRule[S], HasLazy):
    """What :func:`~gridroute.prepare` returns: a built-in rule in every way but its speed."""

    _rule: MoveRule[S]
    _index: Index

    def moves(self, state: S) -> Iterable[tuple[S, float]]:
        """Return the rule's moves."""
        return self._rule.moves(state)

    def moves_into(self, state: S) -> Iterable[tuple[S, float]]:
        """Return the rule's moves into a state."""
        return self._rule.moves_into(state)

    def check(self, state: Any) -> S:
        """Check a state as the rule does."""
        return self._rule.check(state)

    def label(self, state: S, successor: S) -> str:
        """Return the rule's label."""
        return self._rule.label(state, successor)

    def estimate(self, state: S, goal: S) -> float:
        """Return the rule's estimate."""
        return self._rule.estimate(state, goal)

    def facing(self, cell: Any, label: Any) -> Any:
        """Return a place with a heading, as :meth:`Turning.facing` does."""
        if not isinstance(self._rule, Turning):
            raise InvalidInputError("only a Turning has headings")
        return self._rule.facing(cell, label)

    def __repr__(self) -> str:
        return f"<prepared {type(self._rule).__name__}: {self._index!r}>"

    def _compiled(self) -> Space[S]:
        return self._indexed_space

    @lazy
    def _indexed_space(self) -> Space[S]:
        space, listed = route_space_of(self._rule), _listed_space(self._rule)
        assert listed.numbered
        routes = _IndexedRoutes(listed, listed.numbered, self._index)
        if vehicle := space.vehicle:
            return replace(space, vehicle=replace(vehicle, index=IndexedStates(vehicle, routes)))
        return replace(space, index=routes)


@dataclass(frozen=True)
class _IndexedRoutes(Generic[S]):
    """The answers of an index, by state. ``space`` is that of the rule without it."""

    space: Space[S]
    numbered: NumberedSpace[S]
    index: Index

    def path(self, start: S, goal: S, max_cost: float) -> Path[S] | Declined | None:
        """A cheapest path, unless it is better left to the kernels."""
        space, index = self.numbered, self.index
        first, last = space.number(start), space.number(goal)
        if not (space.is_open(first) and space.is_open(last) and index.serves(first, last)):
            return DECLINED
        rival = _RIVALS.get(space.family)
        found = rival(space, index, first, last) if rival else None
        if found is DECLINED:
            return DECLINED
        if found is None and (route := index.route(first, last)):
            found = space.path(*route)
        if found is None or found.cost * (1 - INDEX_ERROR) > max_cost:
            return None
        # So close to the bound, only the true costs can tell.
        return found if found.cost * (1 + INDEX_ERROR) <= max_cost else DECLINED

    def costs(self, sources: Sequence[S], targets: Sequence[S]) -> Iterator[list[float]]:
        """For each source the cost to each target. What the index cannot serve is searched for."""
        number, is_open = self.numbered.number, self.numbered.is_open
        starts, ends = list(map(number, sources)), list(map(number, targets))
        walls = [place for place, end in enumerate(ends) if not is_open(end)]
        for source, (row, unserved) in zip(sources, self.index.costs(starts, ends), strict=True):
            places = range(len(targets)) if self.space.is_wall(source) else [*unserved, *walls]
            searched = costs_from(self.space, source, [targets[place] for place in places])
            for place, cost in zip(places, searched, strict=True):
                row[place] = cost
            yield row


def _leave_short_trips(space: StepSpace, index: Index, first: int, last: int) -> Declined | None:
    return DECLINED if _is_short(space, index, first, last) else None


def _search_close_nodes(
    space: GraphSpace[S], index: Index, first: int, last: int
) -> Path[S] | None:
    if not index.are_close(first, last):
        return None
    found = graph.path(space, Trip(first, [last], inf, NO_PENALTIES), _EXPANSION_LIMIT)
    return None if found is DECLINED else found


# For each family of spaces, what may be quicker than the index. ``None`` leaves it to the index.
_RIVALS: dict[str, Callable[[Any, Index, int, int], Path[Any] | Declined | None]] = {
    "steps": _leave_short_trips,
    "edges": _search_close_nodes,
}


def _is_short(space: StepSpace, index: Index, first: int, last: int) -> bool:
    if space.lattice.axes > 2:
        return min(space.distances(first, [last])) <= _NEAR
    stride = space.lattice.stride
    rows, columns = abs(first // stride - last // stride), abs(first % stride - last % stride)
    if rows <= _NEAR and columns <= _NEAR:
        return True
    return max(rows, columns) * space.cached(_pace) < index.effort(first, last)


def _pace(space: StepSpace) -> float:
    """What the kernels take for each row or column between the ends."""
    if space.tables.get(usual_cost) is None:
        return _ON_TERRAIN
    if space.diagonals is None:
        return _WITHOUT_JUMPS
    obstacles = space.tables.get(corners).outer + len(space.irregular) / space.size
    return min(_IN_CLUTTER, obstacles * _PER_CORNER_SHARE)
