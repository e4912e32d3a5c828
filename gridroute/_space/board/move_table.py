"""Move tables: the moves for each neighbour mask, filled in as the masks are met.

A kernel reads the moves at an index as ``rows[masks[index]] or ask(index)``. Each comes with the
factor that it puts on the cost of the terrain. An irregular cell, whose mask is 0, is always asked
about, and its moves come with their whole costs: for them a kernel takes the terrain to cost 1.
"""

import sys
from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from ..._world import Tables
from .stepper import Offsets, Stepper

Form = TypeVar("Form", bound=Sequence[object])
_T_co = TypeVar("_T_co", covariant=True)

# Turns the moves of a cell, in the rule's order, into the form that a kernel wants.
Arrange: TypeAlias = Callable[[Offsets], Form]

_MAX_ROWS = 2**16  # With 26 neighbours, nearly every cell of a cluttered volume has its own mask.
_MAX_REMEMBERED = 2**15  # Masks that were worked out one by one.
_MAX_WIDE = 2**24  # Bytes. Building wide masks takes several times their size.
_TYPE_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}  # Of arrays, by the bytes of an item.


def pairs(moves: Offsets) -> Offsets:
    """The offset and the factor of each move."""
    return tuple(moves)


def offsets_only(moves: Offsets) -> Sequence[int]:
    """The offset of each move."""
    return tuple(offset for offset, _ in moves)


def by_factor(moves: Offsets) -> Sequence[tuple[float, Sequence[int]]]:
    """Each factor, with the offsets of the moves that have it."""
    groups: dict[float, list[int]] = {}
    for offset, factor in moves:
        groups.setdefault(factor, []).append(offset)
    return tuple((factor, tuple(offsets)) for factor, offsets in groups.items())


class ByNumber(Protocol[_T_co]):
    """A list, an array or a dict, by index or by mask."""

    def __getitem__(self, number: int, /) -> _T_co: ...


class Masks(dict[int, int]):
    """The mask at each index, worked out as it is asked for, or by :meth:`whole` all at once.

    Attributes:
        built: The masks of the whole board, if they have been asked for.
    """

    def __init__(self, stepper: Stepper, tables: Tables, reverse: bool) -> None:
        self._stepper, self._tables, self._reverse = stepper, tables, reverse
        self.layout = stepper.layouts[reverse]
        self.built: bytes | array[int] | None = None

    def __missing__(self, index: int) -> int:
        if len(self) >= _MAX_REMEMBERED:
            self.clear()
        mask = self[index] = self._stepper.mask(index, self._reverse)
        return mask

    def whole(self) -> ByNumber[int]:
        """The masks of the whole board, for a search that is likely to cover much of it."""
        if self._stepper.steps.tables:
            self.built = self.built or bytes(len(self._tables.lattice.costs))
        if self.built is None:
            size = next((size for size in _TYPE_CODES if self.layout.bits <= 8 * size), None)
            if size is None or (size > 1 and size * len(self._tables.lattice.costs) > _MAX_WIDE):
                return self
            self.built = self._build(size)
        return self.built

    def _build(self, size: int) -> "bytes | array[int]":
        """Treat the board as one integer with so many bytes a cell, and shift it onto itself."""
        flags, lines = self._tables.open, self.layout.neighbours
        cells, packed = _widened(flags, size), 0
        for line, neighbours in enumerate(lines):
            chosen = cells if len(lines) == 1 else _widened(self._stepper.lines(line), size)
            packed |= chosen * (line * self.layout.odd_line)
            for bit, offset in neighbours:
                if abs(offset) < len(flags):
                    shift = 8 * size * offset
                    packed |= ((cells >> shift if shift > 0 else cells << -shift) & chosen) * bit
        masks = array(_TYPE_CODES[size], packed.to_bytes(len(flags) * size, "little"))
        if sys.byteorder == "big":
            masks.byteswap()
        for index in (*self._stepper.irregular, *self._stepper.rim()):
            masks[index] = 0
        return masks.tobytes() if size == 1 else masks


class Lookup(NamedTuple, Generic[Form]):
    """The three parts of a table, for a kernel to hold in local variables."""

    masks: ByNumber[int]
    rows: ByNumber[Form]
    ask: Callable[[int], Form]


class MoveTable(Generic[Form]):
    """The moves of a rule in one direction and one form.

    Where every move can be undone, the moves into a cell are listed as those from it are.
    """

    def __init__(
        self, stepper: Stepper, masks: Masks, arrange: Arrange[Form], reverse: bool, opposite: bool
    ) -> None:
        self._stepper, self._arrange, self.masks = stepper, arrange, masks
        self._reverse, self._opposite = reverse, opposite
        empty = arrange(())
        self._rows: list[Form] | dict[int, Form]
        self._rows = [empty] * 256 if masks.layout.bits <= 8 else defaultdict(lambda: empty)
        self._irregular_rows: dict[int, Form] = {}

    def whole(self) -> Lookup[Form]:
        """The table for a search that may cover much of the board."""
        return Lookup(self.masks.whole(), self._rows, self.row)

    def local(self) -> Lookup[Form]:
        """The table for a search of a few cells. It builds nothing of the board's size."""
        return Lookup(self.masks.built or self.masks, self._rows, self.row)

    def row(self, index: int) -> Form:
        """The moves at the index of an open cell."""
        if self._stepper.steps.tables:  # To keep a row for every cell would take too much memory.
            return self._arrange(self.priced(index))
        row = self._irregular_rows.get(index)
        if row is not None:
            return row
        mask = (self.masks.built or self.masks)[index]
        if not mask:
            row = self._irregular_rows[index] = self._arrange(self.priced(index))
            return row
        row = self._rows[mask]
        if not row:
            moves = self._stepper.layouts[self._opposite].moves(mask)
            if self._stepper.is_mean:  # A kernel multiplies by the sum of the two cells.
                moves = [(offset, factor / 2) for offset, factor in moves]
            if len(self._rows) > _MAX_ROWS:
                self._rows.clear()
            row = self._rows[mask] = self._arrange(moves)
        return row

    def priced(self, index: int) -> Offsets:
        """The moves at the index of any open cell, with their whole costs."""
        stepper = self._stepper
        return stepper.priced(index, self._reverse, stepper.factors(index, self._opposite))


def _widened(flags: bytes, size: int) -> int:
    if size == 1:
        return int.from_bytes(flags, "little")
    wide = bytearray(len(flags) * size)
    wide[::size] = flags
    return int.from_bytes(wide, "little")
