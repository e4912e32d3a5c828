"""Where a world keeps what searches derive from it. The world itself never looks inside.

A table is stored only once it is whole, so an interrupted build leaves nothing behind, and threads
that race at worst build it twice. No table refers back to its world, so all go when it goes.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Set
from typing import Any, Generic, TypeVar

from .lattice import Lattice

_T = TypeVar("_T")
_World = TypeVar("_World", bound="HasSpaces")

_MAX_EDITS = 2048  # Beyond this many, no table is quicker to patch than to build.
_MAX_EDITS_FROM_FIRST = 40  # Up to this many, building a table for the first lattice wastes little.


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

    The tables of an edited copy *inherit* some of their original's, and patch a copy when they are
    first asked for. They hold no chain of ancestors: only the latest version of each table, and
    while few cells differ from it, the first lattice of the chain, which may build one for all.
    """

    __slots__ = ("__weakref__", "_first", "_inherited", "built", "lattice")

    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice
        self.built: dict[Hashable, Any] = {}
        # Each comes with the indexes at which this lattice may differ from the one it is for.
        self._inherited: dict[Hashable, tuple[Any, frozenset[int]]] = {}
        self._first: tuple[Tables, frozenset[int]] | None = None

    def get(self, build: Callable[..., _T], *arguments: Hashable) -> _T:
        """Return ``build(self, *arguments)``, which is called only the first time."""
        key = (build, *arguments)
        if key not in self.built:
            self.built[key] = build(self, *arguments)
        table: _T = self.built[key]
        return table

    def patched(
        self,
        build: Callable[..., _T],
        patch: Callable[[Tables, _T, Set[int]], _T],
        *arguments: Hashable,
    ) -> _T:
        """The same for a table that ``patch(self, earlier, edits)`` makes from an earlier one."""
        key = (build, *arguments)
        if key not in self.built:
            earlier, edits = self._inherited.get(key) or (None, frozenset())
            if earlier is None and self._first:
                first, edits = self._first
                earlier = first.patched(build, patch, *arguments)
            table = build(self, *arguments) if earlier is None else patch(self, earlier, edits)
            self._inherited[key] = table, frozenset()
            self.built[key] = table
        found: _T = self.built[key]
        return found

    @property
    def open(self) -> bytes:
        """1 for each open cell and 0 for each wall."""
        costs = self.lattice.costs
        if type(costs) is not bytes:  # Doubles are slow to scan.
            return self.patched(_open, _patch_open)
        return costs if self.lattice.costliest == 1 else self.get(_open)

    def edited(self, lattice: Lattice, changed: Iterable[int]) -> Tables:
        """The tables of a copy of the lattice in which some indexes have changed."""
        tables, edits = Tables(lattice), frozenset(changed)
        for key, (table, earlier_edits) in self._inherited.copy().items():
            if len(earlier_edits) + len(edits) <= _MAX_EDITS:
                tables._inherited[key] = table, earlier_edits | edits
        first, earlier_edits = self._first or (self, frozenset())
        if len(earlier_edits) + len(edits) <= _MAX_EDITS_FROM_FIRST:
            tables._first = first, earlier_edits | edits
        return tables


def _open(tables: Tables) -> bytes:
    return tables.lattice.open_flags()


def _patch_open(tables: Tables, earlier: bytes, edits: Set[int]) -> bytes:
    flags = bytearray(earlier)
    for index in edits:
        flags[index] = tables.lattice.costs[index] > 0
    return bytes(flags)
