"""Work in chunks, done here or on any executor."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

from .._errors import InvalidInputError, show
from .._kernels import acceleration

if TYPE_CHECKING:  # Importing it loads logging and threading, which most users do not need.
    import multiprocessing.pool
    from concurrent.futures import Executor, Future

_T = TypeVar("_T")

_MAX_SUBMITTED = 64
_CHUNKS_PER_CORE = 8  # Enough to even out the load. Each chunk builds the world's tables anew.


class _Client(Protocol):
    def get_executor(self) -> Executor: ...


Pool: TypeAlias = "Executor | multiprocessing.pool.Pool | _Client"
# For the place of its first result, the function that works a chunk's results out. It must pickle.
Chunks: TypeAlias = Mapping[int, Callable[[], list[_T]]]


def chunk_size(items: int) -> int:
    """How many items to a chunk keep the workers busy."""
    return items // min(_CHUNKS_PER_CORE * (os.cpu_count() or 1), _MAX_SUBMITTED)


def gathered(
    chunks: Chunks[_T], total: int, pool: object, report: Callable[[int, int], object]
) -> list[_T]:
    """All the results in order, with a report after each chunk."""
    here = ((first, solve()) for first, solve in chunks.items())
    results: dict[int, list[_T]] = {}
    done = 0
    with closing(here if pool is None else _spread(chunks, pool)) as answers:
        for first, answer in answers:
            results[first] = answer
            done += len(answer)
            report(done, total)
    return list(chain.from_iterable(map(results.__getitem__, chunks)))


def _spread(chunks: Chunks[_T], pool: object) -> Generator[tuple[int, list[_T]], None, None]:
    """Yield the answers as they come. However it ends, nothing is left running."""
    from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
    from queue import SimpleQueue

    executor, waiting = _executor_of(pool), iter(chunks.items())
    pending: dict[Future[list[_T]], int] = {}
    # Unlike `futures.wait`, a callback also hears of the futures that a shutdown cancels.
    done: SimpleQueue[Future[list[_T]]] = SimpleQueue()
    try:
        while True:
            for first, chunk in islice(waiting, _MAX_SUBMITTED - len(pending)):
                future = executor.submit(_solve, chunk, acceleration.is_on, os.urandom(16))
                pending[future] = first
                future.add_done_callback(done.put)
            if not pending:
                return
            future = done.get()
            yield pending.pop(future), future.result()
    finally:
        # Other executors, Dask's among them, report a running task as cancelled and let it run.
        if isinstance(executor, ThreadPoolExecutor | ProcessPoolExecutor):
            for future in pending:
                future.cancel()
        while not all(future.done() for future in pending):
            done.get()


def _solve(chunk: Callable[[], list[_T]], is_accelerated: bool, nonce: bytes) -> list[_T]:
    """The nonce makes each task unlike any other, or Dask would answer it from its memory."""
    if acceleration.is_on != is_accelerated:  # Another process follows the caller's mode.
        acceleration.accelerate(is_accelerated)
    return chunk()


def _executor_of(pool: Any) -> Any:
    """Something with ``submit``, for an executor, a Dask client or a ``multiprocessing`` pool."""
    if not isinstance(pool, type):
        if hasattr(pool, "get_executor"):  # A client has `submit` too, but with other futures.
            pool = pool.get_executor()
        if hasattr(pool, "submit"):
            return pool
        if hasattr(pool, "apply_async"):
            return _PoolExecutor(pool)
    raise InvalidInputError(
        f"executor must be a pool, such as ProcessPoolExecutor(2), or None; not {show(pool)}"
    )


class _PoolExecutor:
    def __init__(self, pool: multiprocessing.pool.Pool) -> None:
        self._pool = pool

    def submit(self, task: Callable[..., _T], *arguments: object) -> Future[_T]:
        from concurrent.futures import Future

        future: Future[_T] = Future()
        self._pool.apply_async(task, arguments, {}, future.set_result, future.set_exception)
        return future
