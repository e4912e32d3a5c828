"""What kind of ground a lattice is, as far as the choice of a kernel goes."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ...._world import Lattice, Tables

_MAX_EXCEPTIONS = 40
_CELLS_PER_CORNER = 20  # With more corners of walls than this, 4-way jumps are too short to pay.
_BANDS, _ROWS_PER_BAND = 8, 8


class EvenGround(NamedTuple):
    """The cost of nearly every open cell, and the indexes of the few others."""

    usual: float
    exceptions: tuple[int, ...]


def even_ground(tables: Tables) -> EvenGround | None:
    """The usual cost of a lattice; ``None`` if too many cells differ from it."""
    lattice = tables.lattice
    if lattice.uniform:
        return EvenGround(lattice.cheapest, ())
    first_cells = islice(filter(None, lattice.costs), 2 * _MAX_EXCEPTIONS + 1)
    ((usual, _),) = Counter(first_cells).most_common(1)
    before = tables.base and tables.base.get(even_ground)
    if before and before.usual == usual:
        suspects = sorted({*before.exceptions, *tables.edits})
        others = (index for index in suspects if lattice.costs[index] not in (0, usual))
        exceptions = tuple(others)
    else:
        exceptions = tuple(islice(_other_than(lattice, usual), _MAX_EXCEPTIONS + 1))
    return EvenGround(usual, exceptions) if len(exceptions) <= _MAX_EXCEPTIONS else None


def _other_than(lattice: Lattice, usual: float) -> Iterator[int]:
    costs = lattice.costs
    if not isinstance(costs, bytes):
        yield from (index for index, cost in enumerate(costs) if cost and cost != usual)
        return
    flags, index = costs.translate(bytes(cost not in (0, usual) for cost in range(256))), 0
    while (index := flags.find(1, index + 1)) >= 0:
        yield index


def is_cluttered(tables: Tables) -> bool:
    """Whether walls have many corners for the open ground."""
    return tables.get(corner_share) * _CELLS_PER_CORNER > 1


def corner_share(tables: Tables) -> float:
    """The corners of walls for each open cell, in a sample of the rows."""
    flags, lattice = tables.open, tables.lattice
    spacing = max(lattice.height // _BANDS, _ROWS_PER_BAND)
    corners = open_cells = 0
    for first in lattice.row_starts()[spacing // 2 - _ROWS_PER_BAND // 2 :: spacing]:
        size = _ROWS_PER_BAND * lattice.stride
        upper = int.from_bytes(flags[first : first + size], "little")
        second = first + lattice.stride
        lower = int.from_bytes(flags[second : second + size], "little")
        # In a square of four cells, a corner is a pair that is open beside a pair that differs.
        found = _both(upper) & _one(lower) | _one(upper) & _both(lower)
        corners += found.bit_count()
        open_cells += upper.bit_count()
    return corners / (open_cells or 1)


def _both(cells: int) -> int:
    return cells & cells >> 8


def _one(cells: int) -> int:
    return cells ^ cells >> 8
