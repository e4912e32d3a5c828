"""A whole board as one ``int``, so that one operation in C treats every cell. Bit i is index i."""

from collections.abc import Iterable, Mapping

from .._world import Tables

_TO_DIGITS = bytes.maketrans(b"\0\1", b"01")


def to_bits(flags: bytes) -> int:
    """Pack bytes that are 0 or 1."""
    return int(flags.translate(_TO_DIGITS)[::-1], 2)


def to_digits(bits: int, size: int) -> str:
    """Unpack ``size`` bits as ``"0"`` and ``"1"``, the last index first."""
    return format(bits, f"0{size}b")


def to_flags(pslots: Mapping[int, int], size: int) -> bytes:
    """A byte for each index, with the bit of each bitboard that has it.

    One index in eight already lies in a byte of its own, so eight rounds of shifts place them all.
    """
    length = size // 8 + 1
    flags, ones = bytearray(8 * length), int.from_bytes(b"\1" * length)
    masks = {bit: bit * ones for bit in pslots}
    for first in range(8):
        slots = 0
        for bit, plane in pslots.items():
            slots |= seen_at(plane, first + 1 - bit.bit_length()) & masks[bit]
        flags[first::8] = slots.to_bytes(length, "little")
    return bytes(flags[:size])


def open_bits(tables: Tables) -> int:
    """The open cells. Ask for it through ``tables.get``."""
    return to_bits(tables.open)


def seen_at(bits: int, offset: int) -> int:
    """The cells that have one of ``bits`` at an offset from them."""
    return bits >> offset if offset > 0 else bits << -offset


def bits_at(indexes: Iterable[int], size: int) -> int:
    """The bitboard of some indexes."""
    flags = bytearray(size // 8 + 1)
    for index in indexes:
        flags[index >> 3] |= 1 << (index & 7)
    return int.from_bytes(flags, "little")
