"""The *kind* of a cell: a bit for each neighbour that is open. Cells of one kind move alike.

Kind 0 stands for the cells that must be asked about one by one: the odd cells, and the rim of the
board, from which a move may wrap round or overshoot the border of walls.
"""

import sys
from array import array
from collections.abc import Iterator, Set
from typing import Protocol

from .._rules.neighbours import Stencil
from .._world import Cell, Tables

_MAX_REMEMBERED = 2**15
_MAX_WIDE = 2**24  # Bytes. Building wide kinds takes several times their size.
_LANES = {1: "B", 2: "H", 4: "I", 8: "Q"}  # The type codes of arrays, by their bytes.


class KindOf(Protocol):
    """The kind at each index."""

    def __getitem__(self, index: int, /) -> int: ...


class Kinds(dict[int, int]):
    """The kind at each index, worked out as it is asked for, or by :meth:`whole` all at once.

    Attributes:
        bits: How many bits a kind has.
        built: The kinds of the whole board, if they have been asked for.
    """

    def __init__(self, tables: Tables, stencil: Stencil, odd: Set[Cell], reverse: bool) -> None:
        self._tables, self._odd, self._axis = tables, odd, stencil.axis
        offset_of, sign = tables.lattice.offset, -1 if reverse else 1
        # For each of the alternating lines: the bit and the offset of each neighbour.
        self._neighbours = [
            [(1 << place, sign * offset_of(move)) for place, move in enumerate(offsets)]
            for offsets in stencil.offsets
        ]
        self._odd_line = 1 << len(stencil.offsets[0])
        self.bits = len(stencil.offsets[0]) + len(stencil.offsets) - 1
        self._rim = [
            max(0, *(abs(it[axis]) - (not wraps) for offsets in stencil.offsets for it in offsets))
            for axis, wraps in enumerate(stencil.wraps)
        ]
        self.built: KindOf | None = None

    def __missing__(self, index: int) -> int:
        lattice, (rim_rows, rim_columns) = self._tables.lattice, self._rim
        cell, kind = lattice.cell(index), 0
        is_inner = not (rim_rows or rim_columns) or (
            rim_rows <= cell[0] < lattice.height - rim_rows
            and rim_columns <= cell[1] < lattice.width - rim_columns
        )
        if is_inner and cell not in self._odd:
            costs, line = lattice.costs, cell[self._axis] % len(self._neighbours)
            kind = line * self._odd_line
            for bit, offset in self._neighbours[line]:
                if costs[index + offset]:
                    kind += bit
        if len(self) >= _MAX_REMEMBERED:
            self.clear()
        self[index] = kind
        return kind

    def whole(self) -> KindOf:
        """The kinds of the whole board, for a search that is likely to cover much of it."""
        if self.built is None:
            lane = next((lane for lane in _LANES if self.bits <= 8 * lane), None)
            if lane is None or (lane > 1 and lane * len(self._tables.lattice.costs) > _MAX_WIDE):
                return self
            self.built = self._build(lane)
        return self.built

    def _build(self, lane: int) -> KindOf:
        """Treat the board as one integer with a lane for each cell, and shift it onto itself."""
        flags = self._tables.open
        cells, packed = _in_lanes(flags, lane), 0
        for line, neighbours in enumerate(self._neighbours):
            chosen = cells if len(self._neighbours) == 1 else _in_lanes(self._lines(line), lane)
            packed |= chosen * (line * self._odd_line)
            for bit, offset in neighbours:
                if abs(offset) < len(flags):
                    shift = 8 * lane * offset
                    packed |= ((cells >> shift if shift > 0 else cells << -shift) & chosen) * bit
        kinds = array(_LANES[lane], packed.to_bytes(len(flags) * lane, "little"))
        if sys.byteorder == "big":
            kinds.byteswap()
        for index in (*map(self._tables.lattice.index, self._odd), *self.rim()):
            kinds[index] = 0
        return kinds.tobytes() if lane == 1 else kinds

    def _lines(self, parity: int) -> bytes:
        """1 for each index in an even line, or in an odd one."""
        stride, size = self._tables.lattice.stride, len(self._tables.lattice.costs)
        pair = bytes([parity, 1 - parity])  # The border comes before line 0.
        tile = (pair * stride)[:stride] if self._axis else pair[:1] * stride + pair[1:] * stride
        return (tile * (size // len(tile) + 1))[:size]

    def rim(self) -> Iterator[int]:
        """The indexes on the rim of the board. Some may come twice."""
        lattice, (rows, columns) = self._tables.lattice, self._rim
        for row, first in enumerate(lattice.row_starts() if rows or columns else ()):
            line = range(first, first + lattice.width)
            if not rows <= row < lattice.height - rows:
                yield from line
            elif columns:
                yield from line[:columns]
                yield from line[-columns:]


def _in_lanes(flags: bytes, lane: int) -> int:
    if lane == 1:
        return int.from_bytes(flags, "little")
    wide = bytearray(len(flags) * lane)
    wide[::lane] = flags
    return int.from_bytes(wide, "little")
