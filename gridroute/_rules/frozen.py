"""A dict that cannot change, so that it can be part of a rule or a result."""

from collections.abc import Mapping
from typing import Any, NoReturn, TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class FrozenMap(dict[_Key, _Value]):
    """A read-only dict. Unlike ``MappingProxyType``, it can be hashed and pickled."""

    def __init__(self, items: Mapping[_Key, _Value]) -> None:
        super().__init__(items)
        self._hash = hash(frozenset(self.items()))

    def __hash__(self) -> int:  # type: ignore[override]
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenMap, (dict(self),)

    def _refuse(self, *arguments: object, **options: object) -> NoReturn:
        raise TypeError("this is read-only; copy it, or make a new rule with dataclasses.replace")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse
