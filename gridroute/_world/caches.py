"""Where a world keeps what searches derive from it. The world itself never looks inside.

A table is stored only once it is whole, so an interrupted build leaves nothing behind, and threads
that race at worst build it twice. No table refers back to its world, so all go when it goes.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

from .lattice import Lattice

_T = TypeVar("_T")
_World = TypeVar("_World", bound="HasSpaces")

_MAX_EDITS = 40  # Beyond this many, building a table is about as quick as patching the base's.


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


class HasSpaces(HasLazy):
    """A world, which keeps the space of each rule that was lately used on it."""

    @lazy
    def _spaces(self) -> dict[Hashable, Any]:
        return {}


def spaces_of(world: HasSpaces) -> dict[Hashable, Any]:
    """The spaces that a world keeps."""
    return world._spaces


def uncached_copy(world: _World, **changes: object) -> _World:
    """The same world without its caches: for a table or a result to refer to, or to change."""
    copy = object.__new__(type(world))
    state = copy.__dict__
    state.update(world.__dict__)
    state.pop("_spaces", None)
    state.pop("_tables", None)
    state.update(changes)
    return copy


class Tables:
    """The tables that follow from a lattice alone, which every rule on it shares.

    Attributes:
        base: For an edited lattice, the tables of the original, which are worth patching.
        edits: The indexes at which the two lattices differ.
    """

    __slots__ = ("__weakref__", "base", "built", "edits", "lattice")

    def __init__(
        self, lattice: Lattice, base: Tables | None = None, edits: tuple[int, ...] = ()
    ) -> None:
        self.lattice = lattice
        self.base = base
        self.edits = edits
        self.built: dict[Hashable, Any] = {}

    def get(self, build: Callable[..., _T], *arguments: Hashable) -> _T:
        """Return ``build(self, *arguments)``, which is called only the first time."""
        key = (build, *arguments)
        if key not in self.built:
            self.built[key] = build(self, *arguments)
        table: _T = self.built[key]
        return table

    @property
    def open(self) -> bytes:
        """1 for each open cell and 0 for each wall."""
        costs = self.lattice.costs
        return costs if self.lattice.costliest == 1 and type(costs) is bytes else self.get(_open)

    def edited(self, lattice: Lattice, changed: Iterable[int]) -> Tables:
        """The tables of a copy of the lattice in which some indexes have changed."""
        base = self.base or self
        before, after = base.lattice.costs, lattice.costs
        edits = tuple(index for index in {*self.edits, *changed} if before[index] != after[index])
        return Tables(lattice, base, edits) if len(edits) <= _MAX_EDITS else Tables(lattice)


def _open(tables: Tables) -> bytes:
    costs = tables.lattice.costs
    if tables.base is None or isinstance(costs, bytes):
        return tables.lattice.open_flags()
    flags = bytearray(tables.base.open)  # Doubles are slow to scan.
    for index in tables.edits:
        flags[index] = costs[index] > 0
    return bytes(flags)
