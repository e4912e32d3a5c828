"""The costs that a kernel finds, by index. Infinity means not reached."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import repeat
from math import inf
from typing import Any, TypeAlias

from ..._world import Cell, Lattice

Totals: TypeAlias = list[float] | dict[int, float]


def sparse_totals() -> dict[int, float]:
    """Totals that take no time to set up."""
    return defaultdict(repeat(inf).__next__)


def dense_totals(size: int, totals: dict[int, float]) -> list[float]:
    """The same totals as a list, which is quicker to read."""
    dense = [inf] * size
    for index, total in totals.items():
        dense[index] = total
    return dense


def are_final(waiting: list[int], totals: Totals, bound: float) -> bool:
    """Whether there were targets, and all have totals below a bound. Those that do are dropped."""
    while waiting and totals[waiting[-1]] < bound:
        waiting.pop()
        if not waiting:
            return True
    return False


@dataclass(frozen=True, eq=False)
class FlatCosts(Mapping[Cell, float]):
    """A list of costs by index, seen as a mapping from cells."""

    lattice: Lattice
    totals: list[float]

    def __getitem__(self, cell: Any) -> float:
        hash(cell)  # Refuse a list, as a dict would.
        lattice = self.lattice
        try:
            row, column = cell
            inside = 0 <= row < lattice.height and 0 <= column < lattice.width
            inside = inside and cell == (int(row), int(column))  # As in a dict, 4.0 finds 4.
            index = (int(row) + 1) * lattice.stride + int(column) + 1
        except (TypeError, ValueError, OverflowError):
            inside = False
        if inside and self.totals[index] < inf:
            return self.totals[index]
        raise KeyError(cell)

    def __iter__(self) -> Iterator[Cell]:
        rows = enumerate(self._rows())
        return ((row, at) for row, totals in rows for at, total in enumerate(totals) if total < inf)

    def __len__(self) -> int:
        return len(self.totals) - self.totals.count(inf)

    def to_rows(self, missing: float) -> list[list[float]]:
        """The costs as rows."""
        if missing is inf:
            return list(self._rows())
        return [[total if total < inf else missing for total in row] for row in self._rows()]

    def _rows(self) -> Iterator[list[float]]:
        return (
            self.totals[first : first + self.lattice.width] for first in self.lattice.row_starts()
        )
