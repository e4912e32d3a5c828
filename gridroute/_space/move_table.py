"""Move tables: the moves of each kind of cell, learnt from the rule when the kind is first met.

A kernel reads the moves at an index as ``rows[kinds[index]] or ask(index)``. The row of a kind is
empty until it is learnt, and that of kind 0, the odd cells, always is.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from .._rules.links import Toll
from .._rules.neighbours import NeighbourRule
from .kinds import KindOf, Kinds

Row = TypeVar("Row", bound=Sequence[object])
_Row_co = TypeVar("_Row_co", covariant=True)

_MAX_KINDS = 2**16  # With 26 neighbours, nearly every cell of a cluttered volume has its own.

Pairs: TypeAlias = Sequence[tuple[int, float]]
# Turns the (offset, factor) of each move, in the rule's order, into the row that a kernel wants.
Shape: TypeAlias = Callable[[Pairs], Row]


def pairs(moves: Pairs) -> Pairs:
    """The offset and the factor of each move."""
    return tuple(moves)


def offsets_only(moves: Pairs) -> Sequence[int]:
    """The offset of each move."""
    return tuple(offset for offset, _ in moves)


def by_factor(moves: Pairs) -> Sequence[tuple[float, Sequence[int]]]:
    """Each factor, with the offsets of the moves that have it."""
    groups: dict[float, list[int]] = {}
    for offset, factor in moves:
        groups.setdefault(factor, []).append(offset)
    return tuple((factor, tuple(offsets)) for factor, offsets in groups.items())


class RowOf(Protocol[_Row_co]):
    """The row of each kind."""

    def __getitem__(self, kind: int, /) -> _Row_co: ...


class Lookup(NamedTuple, Generic[Row]):
    """The three parts of a table, for a kernel to hold in local variables."""

    kinds: KindOf
    rows: RowOf[Row]
    ask: Callable[[int], Row]


class MoveTable(Generic[Row]):
    """The moves of a rule in one direction and one shape."""

    def __init__(self, rule: NeighbourRule, kinds: Kinds, shape: Shape[Row], reverse: bool) -> None:
        self._rule, self._shape, self._reverse = rule, shape, reverse
        self.kinds = kinds
        empty = shape(())
        self._rows: list[Row] | dict[int, Row]
        self._rows = [empty] * 256 if kinds.bits <= 8 else defaultdict(lambda: empty)
        self._odd_rows: dict[int, Row] = {}

    def whole(self) -> Lookup[Row]:
        """The table for a search that may cover much of the board."""
        return Lookup(self.kinds.whole(), self._rows, self.row)

    def local(self) -> Lookup[Row]:
        """The table for a search of a few cells. It builds nothing of the board's size."""
        return Lookup(self.kinds.built or self.kinds, self._rows, self.row)

    def row(self, index: int) -> Row:
        """The moves at the index of an open cell."""
        row = self._odd_rows.get(index)
        if row is not None:
            return row
        kind = (self.kinds.built or self.kinds)[index]
        row = self._rows[kind] or self._ask_rule(index, kind)
        if kind:
            if len(self._rows) > _MAX_KINDS:
                self._rows.clear()
            self._rows[kind] = row
        else:
            self._odd_rows[index] = row
        return row

    def _ask_rule(self, index: int, kind: int) -> Row:
        rule, lattice = self._rule, self._rule.grid._lattice
        if kind and (steps := rule._steps_of_kind(kind)) is not None:
            return self._shape(steps)
        cell = lattice.cell(index)
        moves = rule._factors_at(cell, self._reverse)
        if rule._is_mean:  # A kernel multiplies by the sum of the two cells.
            moves = [(other, it if isinstance(it, Toll) else it / 2) for other, it in moves]
        return self._shape([(lattice.index(other) - index, factor) for other, factor in moves])
