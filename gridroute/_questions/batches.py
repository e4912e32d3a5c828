"""Many queries on one world, here or on any executor."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import starmap
from math import inf
from typing import Any, Generic, NamedTuple, NoReturn, overload

from .._arguments import check_amount, check_progress, is_pair, ordered_items_of
from .._engine.fields import for_kernels
from .._errors import InvalidInputError, SearchLimitError, show
from .._kernels import DECLINED, Declined
from .._kernels.select import KERNELS, LEAST_SHARING, first_answer
from .._rules import GridRule, World, space_of
from .._space import Flood, Limit, Space, budget_for
from .._world import Cell, CellLike, Grid, Path, S, path_on
from .avoid import Avoid, avoided_places, penalties_of, without
from .pools import Chunks, Pool, chunk_size, gathered
from .routes import find_path

_MIN_CHUNK, _MAX_CHUNK = 8, 256


class _Parcel(NamedTuple):
    """A path on its way back from an executor. A graph's nodes go by their numbers."""

    places: tuple[Any, ...]
    cost: float
    labels: tuple[str, ...]
    totals: tuple[float, ...] | None

    @classmethod
    def of(cls, space: Space[Any], path: Path[Any]) -> _Parcel:
        places = tuple(map(space.graph.number, path.states)) if space.graph else path.states
        return cls(places, path.cost, path.labels, None if space.is_constant else path.costs)

    def opened(self, space: Space[S], start: S) -> Path[Any]:
        places = self.places
        if space.graph:
            places = tuple(map(space.graph.nodes.__getitem__, places))
            return space.path_through(places, self.cost)
        if not space.family and places[0] != start:
            raise InvalidInputError(
                f"the states of {space.name} compare by identity, and another process returns "
                "copies of them; define __eq__ and __hash__, or list the moves as a Graph, or use "
                "threads"
            )
        return path_on(space.terms, places, self.cost, self.labels)


@dataclass(frozen=True)
class _Chunk(Generic[S]):
    """Some queries by their numbers, with the world that they need. They may ``share`` a goal."""

    rule: Any
    pairs: Mapping[int, tuple[S, S]]
    avoid: Mapping[S, float]
    max_cost: float
    limit: Limit
    share: bool

    def __call__(self) -> list[Path[S] | None]:
        paths = self._by_one_search() if self.share else DECLINED
        return list(starmap(self._find, self.pairs.items())) if paths is DECLINED else paths

    def parcels(self) -> list[_Parcel | None]:
        """The paths, without what the caller can work out from its own world."""
        space = space_of(self.rule)
        return [_Parcel.of(space, path) if path else None for path in self()]

    def _find(self, number: int, pair: tuple[S, S]) -> Path[S] | None:
        try:
            return find_path(
                self.rule, *pair, avoid=self.avoid or None, max_cost=self.max_cost, limit=self.limit
            )
        except Exception as error:
            _raise_naming(error, number, pair)

    def _by_one_search(self) -> list[Path[S] | None] | Declined:
        space = space_of(self.rule)
        starts = [space.start_state(start) for start, _ in self.pairs.values()]
        goal = space.end_state(next(iter(self.pairs.values()))[1])
        penalties = without(penalties_of(space, self.avoid or None), goal)
        flood = for_kernels(space, Flood({goal: 0}, self.max_cost, penalties, True, starts))
        if not (flood.seeds and flood.targets):
            return [None] * len(starts)
        paths = first_answer(KERNELS[space.family].shared_paths, space, flood)
        if isinstance(paths, Declined):
            return paths
        by_start: dict[object, Path[S] | None] = dict(zip(flood.targets, paths, strict=True))
        found = [by_start.get(start) for start in starts]
        return (
            [
                it and space.billed(it, start, penalties)
                for it, start in zip(found, starts, strict=True)
            ]
            if penalties
            else found
        )


@overload
def find_paths(
    rule: Grid | GridRule,
    pairs: Iterable[tuple[CellLike, CellLike]],
    *,
    executor: Pool | None = None,
    progress: Callable[[int, int], object] | None = None,
    avoid: Avoid[Cell] = None,
    max_cost: float | None = None,
    limit: Limit = "auto",
) -> list[Path[Cell] | None]: ...
@overload
def find_paths(
    rule: World[S],
    pairs: Iterable[tuple[S, S]],
    *,
    executor: Pool | None = None,
    progress: Callable[[int, int], object] | None = None,
    avoid: Avoid[S] = None,
    max_cost: float | None = None,
    limit: Limit = "auto",
) -> list[Path[S] | None]: ...
def find_paths(
    rule: Grid | World[Any],
    pairs: Iterable[tuple[Any, Any]],
    *,
    executor: Pool | None = None,
    progress: Callable[[int, int], object] | None = None,
    avoid: Avoid[Any] = None,
    max_cost: float | None = None,
    limit: Limit = "auto",
) -> list[Path[Any] | None]:
    """Answer many queries, and return what :func:`find_path` would for each, in order.

    Eight or more pairs with the same goal may share one search. Where several routes cost the same,
    they may then get a different one from that of :func:`find_path`.

    Args:
        rule: The world. It must pickle if the executor uses other processes, and it travels
            once for each chunk of queries.
        pairs: The ``(start, goal)`` of each query.
        executor: Any ``concurrent.futures.Executor``, a ``multiprocessing.Pool`` or a Dask
            ``Client``. It is left open. By default the work is done here.
        progress: Called as ``progress(done, total)``, in this thread, after each chunk.
        avoid: As for :func:`find_path`. A pair never avoids its own start and goal.
        max_cost: As for :func:`find_path`, for each pair.
        limit: As for :func:`find_path`, for each pair.

    Returns:
        A :class:`Path` for each pair, or ``None`` where there is no route.

    Raises:
        InvalidInputError: A pair is malformed. All are checked before any search.
        Exception: Whatever a query raises, naming its pair in the message or in a note. No work
            is still running by then.

    Example:
        >>> from gridroute import Grid, find_paths
        >>> paths = find_paths(Grid.from_text("..#."), [((0, 0), (0, 1)), ((0, 0), (0, 3))])
        >>> [path and path.cost for path in paths]
        [1, None]
    """
    space = space_of(rule)
    report = check_progress(progress)
    queries = [
        _checked(space, number, pair)
        for number, pair in enumerate(ordered_items_of(pairs, "pairs", "(start, goal)"))
    ]
    options = avoided_places(space, avoid), check_amount("max_cost", max_cost), limit
    # One flood may serve many paths to a goal, unless they are counted. An index is quicker still.
    has_flood = KERNELS[space.family].shared_paths and not space.index
    may_share = budget_for(space, limit).limit == inf and bool(has_flood)
    chunks = {
        numbers[0]: _Chunk(rule, {it: queries[it] for it in numbers}, *options, share)
        for numbers, share in _batches(queries, may_share)
    }
    tasks: Chunks[Any] = chunks
    if executor is not None:
        tasks = {first: chunk.parcels for first, chunk in chunks.items()}
    answers = gathered(tasks, len(queries), executor, report)
    found = dict(zip((it for chunk in chunks.values() for it in chunk.pairs), answers, strict=True))
    if executor is None:
        return [found[number] for number in range(len(queries))]
    penalties = penalties_of(space, options[0] or None)
    return [
        found[number] and _received(space, pair, penalties, found[number])
        for number, pair in enumerate(queries)
    ]


def _batches(queries: list[tuple[S, S]], may_share: bool) -> Iterator[tuple[list[int], bool]]:
    """The numbers of the queries for each chunk, and whether they share a goal."""
    by_goal: dict[S, list[int]] = {}
    for number, (_, goal) in enumerate(queries if may_share else ()):
        by_goal.setdefault(goal, []).append(number)
    groups = [numbers for numbers in by_goal.values() if len(numbers) >= LEAST_SHARING]
    for numbers in groups:
        parts = -(-len(numbers) // _MAX_CHUNK)
        yield from ((numbers[part::parts], True) for part in range(parts))
    others = sorted(set(range(len(queries))).difference(*groups))
    if others:
        size = min(max(chunk_size(len(others)), _MIN_CHUNK), _MAX_CHUNK)
        yield from ((others[at : at + size], False) for at in range(0, len(others), size))


def _received(
    space: Space[S], pair: tuple[Any, Any], penalties: Mapping[S, float], parcel: _Parcel
) -> Path[Any]:
    """A path from an executor, in the caller's own world."""
    start, goal = space.key_state(pair[0], is_start=True), space.key_state(pair[1], is_start=False)
    path = parcel.opened(space, pair[0])
    return space.billed(
        path, start, without(without(penalties, space.site(goal)), space.site(start)), parcel.totals
    )


def _checked(space: Space[S], number: int, pair: Any) -> tuple[S, S]:
    try:
        if not is_pair(pair) or isinstance(pair, Set):
            raise InvalidInputError("a query is (start, goal)")
        start, goal = pair
        space.check_goal(start, goal)
        return space.check(start), space.check(goal)
    except Exception as error:
        _raise_naming(error, number, pair)


def _raise_naming(error: Exception, number: int, pair: object) -> NoReturn:
    where = f"pair {number}, {show(pair)}"
    if type(error) in (InvalidInputError, SearchLimitError):
        raise type(error)(f"{where}: {error}") from None
    error.add_note(f"in {where}")
    raise error
