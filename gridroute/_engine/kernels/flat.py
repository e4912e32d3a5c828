"""What the grid kernels share: steps as offsets, and indexes turned into paths and fields."""

import operator
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from itertools import repeat
from math import inf
from typing import Any, Final, TypeAlias

from ..._board import Board, Cell
from ..._grid import Grid
from ..._path import Path
from ..._rules import Step
from ..._rules.base import DIAGONAL, STRAIGHT, direction_name


class Declined(Enum):
    """A kernel's way of leaving a query to the next one."""

    DECLINED = "declined"


DECLINED: Final = Declined.DECLINED

Found: TypeAlias = Path[Cell] | Declined | None
Field: TypeAlias = tuple[Mapping[Cell, float], None] | Declined
Totals: TypeAlias = list[float] | dict[int, float]


def sparse_totals() -> dict[int, float]:
    """Totals by index that take no time to set up, all infinite at first."""
    return defaultdict(repeat(inf).__next__)


def steps_of(rule: Step) -> tuple[tuple[int, ...], tuple[tuple[int, int, int], ...]]:
    """The straight steps, and each diagonal with the two steps beside it, as offsets of indexes."""
    stride = rule.grid._board.stride
    corners = tuple((a + b, a, b) for a in (-stride, stride) for b in (1, -1))
    return (1, -1, -stride, stride), () if rule.diagonals == "never" else corners


@lru_cache(maxsize=64)
def step_labels(stride: int) -> dict[int, str]:
    """The label of each step, by the difference that it makes to an index."""
    return {
        rows * stride + columns: direction_name(rows, columns)
        for rows, columns in STRAIGHT + DIAGONAL
    }


def path_along(grid: Grid, route: Sequence[int], cost: float) -> Path[Cell]:
    """Make a path of single steps from its indexes."""
    stride = grid._board.stride
    origin = stride + 1
    states = tuple([divmod(index - origin, stride) for index in route])
    labels = map(step_labels(stride).__getitem__, map(operator.sub, route[1:], route))
    return Path(states, cost, tuple(labels), _grid=grid)


@dataclass(frozen=True, eq=False)
class FlatCosts(Mapping[Cell, float]):
    """A list of costs by index, seen as a mapping from cells. Infinity means not reached."""

    board: Board
    totals: list[float]

    def __getitem__(self, cell: Any) -> float:
        hash(cell)  # Refuse a list, as a dict would.
        board = self.board
        try:
            row, column = cell
            inside = 0 <= row < board.height and 0 <= column < board.width
            index = (operator.index(row) + 1) * board.stride + operator.index(column) + 1
        except (TypeError, ValueError):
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
        if missing == inf:
            return list(self._rows())
        return [[total if total < inf else missing for total in row] for row in self._rows()]

    def _rows(self) -> Iterator[list[float]]:
        return (self.totals[first : first + self.board.width] for first in self.board.row_starts())
