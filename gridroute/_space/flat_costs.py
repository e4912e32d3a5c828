"""A cost for each index of a lattice, which is how kernels hand over a field."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import compress, count
from math import inf

from .._world import Lattice


@dataclass(frozen=True, eq=False)
class FlatCosts(Mapping[int, float]):
    """A list of costs by index, seen as a mapping from the indexes that were reached.

    If they ``are_whole``, they are doubles that stand for ints.
    """

    lattice: Lattice
    totals: list[float] | array[float]
    are_whole: bool = False

    def __getitem__(self, index: int) -> float:
        total = self.totals[index]
        if total == inf:
            raise KeyError(index)
        return int(total) if self.are_whole else total

    def __iter__(self) -> Iterator[int]:
        return iter(self._reached())

    def reached_totals(self) -> Iterator[float]:
        """The values, in the order of the cells."""
        return self._totals_at(self._reached())

    def to_dict(self) -> dict[int, float]:
        """The same mapping, as a dict."""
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
