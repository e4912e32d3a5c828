"""The table of a block: from each of its states to each exit, the distance and the next state.

All exits are solved at once, with a slot for each, by Bellman and Ford's method: sweep back and
forth over the states, and pass each vector that has changed on to the states that lead to it. While
it runs, a slot has one more byte below its nearness, which holds the next state.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .network import Rows
from .vectors import Slots, Vector, from_bytes

OUT = 255  # As a next state: the exit itself.


class Table(NamedTuple):
    """A row for each state and then for each exit, and in it a slot for each exit.

    The routes keep to the block between their ends.
    """

    nearness: Vector
    onward: bytes


def table_of(
    states: Sequence[int], exits: Sequence[int], out: Rows, into: Rows, bits: int
) -> Table:
    """Fill a table from the moves out of each state, and into it. The exits are given as states.

    An exit may have very many moves, so only those of the block's own states are read.
    """
    slots, size = Slots(bits + 8, len(exits)), len(states)
    ones, tops, top_bit = slots.ones, slots.tops, bits + 7
    local = {state: at for at, state in enumerate([*states, *exits])}
    # Adding an addend to a vector and taking another away leaves a top bit where the first wins.
    rows = {*map(into.__getitem__, states), *map(out.__getitem__, states)}
    weights = {weight for row in rows for _, weight in row}
    addends = {weight: tops - ((weight << 8) + 1) * ones for weight in weights}
    origins = [
        [(local[state + step], addends[weight]) for step, weight in into[state]] for state in states
    ]
    origins += [[] for _ in exits]
    for at, state in enumerate(states):
        for step, weight in out[state]:
            if (end := local[state + step]) >= size:
                origins[end].append((at, addends[weight]))
    vectors, changed = [0] * len(local), bytearray(len(local))
    without_onward = slots.full - 255 * ones

    def pass_on(at: int, vector: int, onward: int) -> None:
        for origin, addend in origins[at]:
            gains = vector + addend - vectors[origin]
            if wins := gains & tops:
                vectors[origin] += gains + onward & wins - (wins >> top_bit)
                changed[origin] = 1

    for slot in range(len(exits)):
        pass_on(size + slot, slots.only(slot, 0), (OUT + 1) * ones)
    sweep = range(size)
    while changed.find(1, 0, size) >= 0:
        for at in sweep:
            if changed[at]:
                changed[at] = 0
                pass_on(at, vectors[at] & without_onward, (at + 1) * ones)
        sweep = sweep[::-1]
    return _split(vectors, slots)


def _split(vectors: list[int], slots: Slots) -> Table:
    """Part the slots' low bytes from the rest."""
    slot_bytes = slots.bits // 8
    data = bytearray().join([it.to_bytes(slots.count * slot_bytes, "little") for it in vectors])
    onward = bytes(data[::slot_bytes])
    del data[::slot_bytes]
    return Table(from_bytes(slots.bits - 8, data), onward)
