"""A cost for each index of a lattice, which is how kernels hand over a field."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import compress, count
from math import inf
from typing import Any

from .._world import Lattice, Point


@dataclass(frozen=True, eq=False)
class FlatCosts(Mapping[Point, float]):
    """A list of costs by index, seen as a mapping from cells.

    If they ``are_whole``, they are doubles that stand for ints.
    """

    lattice: Lattice
    totals: list[float] | array[float]
    are_whole: bool = False

    def __getitem__(self, cell: Any) -> float:
        hash(cell)  # Refuse a list, as a dict would.
        lattice = self.lattice
        try:
            whole = tuple(map(int, cell))
            # As in a dict, 4.0 finds 4.
            inside = cell == whole and len(whole) == lattice.axes and lattice.contains(whole)
            index = lattice.index(whole) if inside else 0
        except (TypeError, ValueError, OverflowError):
            inside = False
        if inside and self.totals[index] < inf:
            return int(self.totals[index]) if self.are_whole else self.totals[index]
        raise KeyError(cell)

    def __iter__(self) -> Iterator[Point]:
        return iter(self.lattice.cells(self._reached()))

    def reached_totals(self) -> Iterator[float]:
        """The values, in the order of the cells."""
        return self._totals_at(self._reached())

    def by_index(self) -> dict[int, float]:
        """The same mapping, from indexes."""
        reached = self._reached()
        return dict(zip(reached, self._totals_at(reached), strict=True))

    def _totals_at(self, indexes: list[int]) -> Iterator[float]:
        totals = map(self.totals.__getitem__, indexes)
        return map(int, totals) if self.are_whole else totals

    def _reached(self) -> list[int]:
        numpy = self.lattice.numpy
        if numpy and isinstance(self.totals, array):
            indexes: list[int] = (numpy.frombuffer(self.totals) < inf).nonzero()[0].tolist()
            return indexes
        return list(compress(count(), map(inf.__gt__, self.totals)))

    def __len__(self) -> int:
        return len(self.totals) - self.totals.count(inf)

    def to_rows(self, missing: float) -> list[list[float]]:
        """The costs as rows, one layer after another."""
        width = self.lattice.width
        rows = (self.totals[first : first + width] for first in self.lattice.row_starts())
        if self.are_whole:
            return [[int(total) if total < inf else missing for total in row] for row in rows]
        if missing is inf:
            return [row if isinstance(row, list) else row.tolist() for row in rows]
        return [[total if total < inf else missing for total in row] for row in rows]
