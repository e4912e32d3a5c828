"""Vectors of distances, each packed into one integer, so that C does the work on every slot.

A slot holds *nearness*: ``near`` less the distance. So a larger slot is better, and 0, which is
what an integer has above its top digit, stands for no route. A route of ``near`` or more counts as
none. The top bit of a slot is always clear, and catches the borrow of a subtraction.
"""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterable, Sequence
from typing import TypeAlias

Vector: TypeAlias = "array[int]"  # The same slots unpacked, where one can be read at once.

WIDTHS = (16, 32, 64)
_IS_LITTLE = sys.byteorder == "little"
_TYPE_CODES = {16: "H", 32: "I", 64: "Q"}


def near_of(bits: int) -> int:
    """The nearness of a distance of 0, in slots of so many bits."""
    return 1 << bits - 2


class Slots:
    """The operations on vectors of up to ``count`` slots of ``bits`` bits.

    Attributes:
        ones, tops, full: The vectors with 1, with the top bit, and with every bit in each slot.
    """

    __slots__ = ("bits", "count", "full", "near", "ones", "tops")

    def __init__(self, bits: int, count: int) -> None:
        self.bits, self.count, self.near = bits, count, near_of(bits)
        self.ones = int.from_bytes((1).to_bytes(bits // 8, "little") * count, "little")
        self.tops = self.ones << bits - 1
        self.full = (1 << bits * count) - 1

    def relaxed(self, best: int, other: int, cost: int) -> int:
        """In each slot the better of ``best``, and ``other`` at a further ``cost``."""
        gains = other + self.tops - cost * self.ones - best
        wins = gains & self.tops
        return best + (gains & wins - (wins >> self.bits - 1)) if wins else best

    def best_of(self, vectors: Sequence[Vector], nearnesses: Iterable[int]) -> Vector:
        """In each slot the best of some vectors, each at a further distance that has a nearness.

        It is ``relaxed`` in a loop, which a query spends much of its time in.
        """
        count, ones, tops, top_bit = self.count, self.ones, self.tops, self.bits - 1
        best, base, pack = 0, tops - self.near * ones, int.from_bytes
        for vector, nearness in zip(vectors, nearnesses, strict=False):
            if nearness:
                slots = vector[:count] if _IS_LITTLE else _swapped(vector[:count])
                gains = pack(slots, "little") + nearness * ones + base - best
                if wins := gains & tops:
                    best += gains & wins - (wins >> top_bit)
        return self.unpacked(best)

    def unbeaten(self, vector: int, other: int, cost: int) -> int:
        """A vector's first ``count`` slots, less those where ``other`` at a cost is as good."""
        leads = vector + self.tops + (cost - 1) * self.ones - other & self.tops
        return vector & leads - (leads >> self.bits - 1)

    def matched(self, vector: int, other: int, cost: int) -> int:
        """1 in each slot where ``other``, at a further ``cost``, is as good as the vector."""
        return (other + self.tops - cost * self.ones - vector & self.tops) >> self.bits - 1

    def has_headroom(self, vector: int) -> bool:
        """Whether every route of a vector is shorter than a quarter of ``near``."""
        raised = vector + self.tops - self.ones
        return not (raised ^ raised - self.near * 3 // 4 * self.ones) & self.tops

    def last(self, vector: int) -> tuple[int, int]:
        """The highest slot that has a route, and its distance."""
        slot = (vector.bit_length() - 1) // self.bits
        return slot, self.near - (vector >> slot * self.bits)

    def within(self, vector: int) -> int:
        """The first ``count`` slots of a vector that may have more."""
        return vector & self.full

    def only(self, slot: int, distance: int) -> int:
        """The vector with a route in just one slot."""
        return self.near - distance << slot * self.bits

    def unpacked(self, vector: int) -> Vector:
        """All ``count`` slots of a vector."""
        return from_bytes(self.bits, vector.to_bytes(self.count * self.bits // 8, "little"))


class SlotsUpTo(dict[int, Slots]):
    """The operations for each number of slots, made when they are first needed."""

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __missing__(self, count: int) -> Slots:
        self[count] = slots = Slots(self._bits, count)
        return slots


def vector_of(bits: int, values: Iterable[int]) -> Vector:
    """Slots with these values."""
    return array(_TYPE_CODES[bits], values)


def empty(bits: int, count: int) -> Vector:
    """Slots with no route."""
    return vector_of(bits, [0]) * count


def from_bytes(bits: int, data: bytes | bytearray) -> Vector:
    """Slots from their little-endian bytes."""
    return _swapped(array(_TYPE_CODES[bits], data))[:]  # A slice has no spare room.


def to_bytes(slots: Vector) -> bytes:
    """The little-endian bytes of some slots."""
    return _swapped(slots).tobytes()


def narrowed(slots: Vector, bound: int) -> bytes | Vector:
    """Slots whose values are below a bound, as bytes if they fit."""
    return to_bytes(slots)[:: slots.itemsize] if bound <= 256 else slots


def packed(slots: Vector) -> int:
    """Slots as one integer."""
    return int.from_bytes(_swapped(slots), "little")


def _swapped(slots: Vector) -> Vector:
    """Slots in this machine's byte order as little-endian ones, or the other way round."""
    if not _IS_LITTLE:
        slots = slots[:]
        slots.byteswap()
    return slots
