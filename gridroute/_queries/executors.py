"""The pools that people have, each as a ``concurrent.futures.Executor``.

Importing this loads logging and threading, which most programs do not need.
"""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, ParamSpec, TypeVar

from .._errors import InvalidInputError, show

_P = ParamSpec("_P")
_T = TypeVar("_T")


def as_executor(pool: Any) -> Executor:
    """Accept an executor, a Dask client or a pool of ``multiprocessing``."""
    if not isinstance(pool, type):
        if hasattr(pool, "get_executor"):  # A client has `submit` too, but with other futures.
            pool = pool.get_executor()
        if hasattr(pool, "submit"):
            executor: Executor = pool
            return executor
        if hasattr(pool, "apply_async"):
            return _PoolExecutor(pool)
    raise InvalidInputError(
        f"executor must be a pool, such as ProcessPoolExecutor(2), or None; not {show(pool)}"
    )


class _PoolExecutor(Executor):
    def __init__(self, pool: Any) -> None:
        self._pool = pool

    def submit(self, task: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> Future[_T]:
        future: Future[_T] = Future()
        self._pool.apply_async(task, args, kwargs, future.set_result, future.set_exception)
        return future
