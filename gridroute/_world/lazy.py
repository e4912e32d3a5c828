"""Attributes that are worked out on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_T = TypeVar("_T")


class lazy(Generic[_T]):
    """Like ``functools.cached_property``, whose lock in Python 3.11 is slow and is shared by all.

    Threads that race work the value out twice. Copies and pickles leave it out.
    """

    def __init__(self, work_out: Callable[[Any], _T]) -> None:
        self._work_out, self._name = work_out, work_out.__name__
        self.__doc__ = work_out.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> _T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._name] = self._work_out(instance)
        return value


class HasLazy:
    """Keeps lazy attributes out of copies and pickles."""

    def __getstate__(self) -> dict[str, Any]:
        cls, state = type(self), vars(self)
        return {
            name: state[name] for name in list(state) if type(getattr(cls, name, 0)) is not lazy
        }
