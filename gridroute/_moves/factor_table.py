"""A factor for each cell that a move may leave: slopes, wind, currents and one-way tiles."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from math import inf
from typing import Any

from .._arguments import as_number, as_rows, is_array, is_number, is_table
from .._costs import least_exact
from .._errors import InvalidInputError, show
from .._world import Cell
from .._world.lattice import MAX_COST, Costs, layout_of, padded
from .._world.readers import arrays
from .._world.readers.numbers import matrix_rows

_BARRED_BYTE = 255
_MAX_FACTOR = MAX_COST**0.5


@dataclass(frozen=True, repr=False)
class FactorTable:
    """The factors of one move, laid out as the costs of a lattice. It iterates as rows.

    Attributes:
        factors: Bytes if they are small whole numbers, else doubles.
        samples: The least factor, the greatest and one that adds least exactly; none if the move
            is barred everywhere.
    """

    shape: tuple[int, int]
    factors: Costs
    samples: tuple[float, ...]

    def __hash__(self) -> int:
        return hash((self.shape, self.samples))

    def __repr__(self) -> str:
        return f"<{self.shape[0]} x {self.shape[1]} factors>"

    def __iter__(self) -> Iterator[list[float]]:
        (stride, _), origin, _ = layout_of(self.shape)
        for first in range(origin, origin + self.shape[0] * stride, stride):
            row = self.factors[first : first + self.shape[1]]
            yield [factor if factor < self.barred else inf for factor in row]

    @property
    def barred(self) -> float:
        """What stands for no move. Every factor is below it."""
        return _BARRED_BYTE if isinstance(self.factors, bytes) else inf


def _is_meant_as_table(value: Any) -> bool:
    """Whether a value of ``offsets`` is an array, a data frame or rows, of whatever shape."""
    if isinstance(value, list | tuple):
        return any(isinstance(row, list | tuple) or is_array(row) for row in value)
    return isinstance(value, FactorTable) or is_table(value) or is_array(value)


def checked_table(given: Any, offset: Cell, shape: tuple[int, int]) -> FactorTable:
    """Check and copy the table of an offset. One number stands for a table that is full of it."""
    name = f"the table of factors for the offset {offset}"
    if is_number(given):
        return _from_rows([[given] * shape[1]] * shape[0], name, shape)
    if not _is_meant_as_table(given):
        raise InvalidInputError(
            f"the offset {offset} needs a number or a table of the grid's shape, not "
            f"{show(given)}; for moves without factors, pass list(offsets)"
        )
    found = getattr(given, "shape", shape)
    if found != shape:
        raise InvalidInputError(f"{name} must have the grid's shape, {shape}, not {found}")
    if isinstance(given, FactorTable):
        return given
    given = as_rows(given)
    if arrays.is_matrix(given) and given.dtype.kind != "b" and (table := _from_array(given)):
        return table
    return _from_rows(matrix_rows(given, name), name, shape)


def _from_array(given: Any) -> FactorTable | None:
    """Masked cells are barred. If a value is at fault, the reader of rows is left to name it."""
    numpy = sys.modules["numpy"]
    values = numpy.asarray(arrays.unmasked(given.astype(float, copy=False), inf))
    finite = values[values != inf]
    if not finite.size:
        return None
    least, most = finite.min().item(), finite.max().item()
    if not 0 <= least <= most <= _MAX_FACTOR:
        return None
    fraction = finite[(finite != finite.round()).argmax()].item()
    if most < _BARRED_BYTE and fraction.is_integer():
        small = arrays.padded_array(numpy.minimum(values, _BARRED_BYTE), "u1")
        return FactorTable(values.shape, small.tobytes(), (int(least), int(most)))
    doubles = arrays.as_doubles(arrays.padded_array(values, "f8"))
    return FactorTable(values.shape, doubles, (least, most, fraction))


def _from_rows(given: list[list[Any]], name: str, shape: tuple[int, int]) -> FactorTable:
    if len(given) != shape[0]:
        raise InvalidInputError(
            f"{name} must have the grid's shape, {shape}: it has {len(given)} rows; "
            "for moves without factors, pass list(offsets)"
        )
    rows = [_checked_row(row, number, name, shape) for number, row in enumerate(given)]
    finite = array("d", filter(inf.__gt__, chain.from_iterable(rows)))
    samples = [min(finite), max(finite), *least_exact(finite)] if finite else []
    if all(it < _BARRED_BYTE and it.is_integer() for it in samples):
        small = (bytes([int(min(it, _BARRED_BYTE)) for it in row]) for row in rows)
        return FactorTable(shape, padded(small, b"\0", shape), tuple(map(int, samples[:2])))
    return FactorTable(shape, array("d", padded(rows, bytes(8), shape)), tuple(samples))


def _checked_row(row: list[Any], number: int, name: str, shape: tuple[int, int]) -> array[float]:
    if len(row) != shape[1]:
        raise InvalidInputError(
            f"{name} must have the grid's shape, {shape}: row {number} has {len(row)} cells"
        )
    factors = array("d")
    for column, value in enumerate(row):
        factor = inf if value is None else as_number(value) if is_number(value) else -1
        if not (0 <= factor <= _MAX_FACTOR or factor == inf):
            raise InvalidInputError(
                f"{name} has {show(value)} at the cell {number, column}; a factor is a number "
                f"from 0 to {_MAX_FACTOR:.0e}, and None or infinity bars the move"
            )
        factors.append(factor)
    return factors
