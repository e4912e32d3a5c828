"""Many queries on one world, here or on any executor."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, overload

from .._arguments import check_progress, is_pair, ordered_items_of
from .._errors import InvalidInputError, SearchLimitError, show
from .._rules import GridRule, World
from .._space import Space, space_of
from .._world import Cell, CellLike, Grid, Path, S, path_on
from .pools import Pool, chunk_size, gathered
from .routes import find_path

_MIN_CHUNK, _MAX_CHUNK = 8, 256


@dataclass(frozen=True)
class _Chunk(Generic[S]):
    """The queries from number ``first`` on, with the world that they need."""

    rule: Any
    first: int
    pairs: list[tuple[S, S]]

    def __call__(self) -> list[Path[S] | None]:
        paths = []
        for number, pair in enumerate(self.pairs, self.first):
            with _naming(number, pair):
                paths.append(find_path(self.rule, *pair))
        return paths


@overload
def find_paths(
    rule: Grid | GridRule,
    pairs: Iterable[tuple[CellLike, CellLike]],
    *,
    executor: Pool | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Path[Cell] | None]: ...
@overload
def find_paths(
    rule: World[S],
    pairs: Iterable[tuple[S, S]],
    *,
    executor: Pool | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Path[S] | None]: ...
def find_paths(
    rule: Grid | World[Any],
    pairs: Iterable[tuple[Any, Any]],
    *,
    executor: Pool | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Path[Any] | None]:
    """Answer many queries, and return what :func:`find_path` would for each, in order.

    Args:
        rule: The world. It must pickle if the executor uses other processes, and it travels
            once for each chunk of queries.
        pairs: The ``(start, goal)`` of each query.
        executor: Any ``concurrent.futures.Executor``, a ``multiprocessing.Pool`` or a Dask
            ``Client``. It is left open. By default the work is done here.
        progress: Called as ``progress(done, total)``, in this thread, after each chunk.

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
    size = min(max(chunk_size(len(queries)), _MIN_CHUNK), _MAX_CHUNK)
    chunks = {at: _Chunk(rule, at, queries[at : at + size]) for at in range(0, len(queries), size)}
    paths = gathered(chunks, len(queries), executor, report)
    return [_shown_on(space.backdrop, path) for path in paths]


def _shown_on(backdrop: object, path: Path[S] | None) -> Path[S] | None:
    """A path that came from another process has left its grid behind."""
    return path and path_on(backdrop, path.states, path.cost, path.labels)


def _checked(space: Space[S], number: int, pair: Any) -> tuple[S, S]:
    with _naming(number, pair):
        if not is_pair(pair) or isinstance(pair, Set):
            raise InvalidInputError("a query is (start, goal)")
        start, goal = pair
        return space.check(start), space.check(goal)


@contextmanager
def _naming(number: int, pair: object) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        where = f"pair {number}, {show(pair)}"
        if type(error) in (InvalidInputError, SearchLimitError):
            raise type(error)(f"{where}: {error}") from None
        error.add_note(f"in {where}")
        raise
