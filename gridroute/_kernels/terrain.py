"""What a lattice's terrain is like, as far as the kernels and the choice among them go."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import islice
from math import prod
from typing import NamedTuple

from .._world import Lattice, Tables
from .bits import open_bits

_MAX_EXCEPTIONS = 40
_BANDS, _ROWS_PER_BAND = 8, 8  # The sample in which corners are counted.


def has_whole_prices(lattice: Lattice) -> bool:
    """Whether every cell costs a small whole number of one unit."""
    return lattice.uniform or type(lattice.costs) is bytes


def whole_prices(tables: Tables) -> tuple[bytes, float, int]:
    """That number for each index, the cost of the unit, and the highest number."""
    lattice = tables.lattice
    if lattice.uniform:
        return tables.open, lattice.cheapest, 1
    return bytes(lattice.costs), 1, int(lattice.costliest)


class UsualCost(NamedTuple):
    """The cost of nearly every open cell, and the indexes of the few others."""

    usual: float
    exceptions: tuple[int, ...]


def usual_cost(tables: Tables) -> UsualCost | None:
    """The usual cost of a lattice; ``None`` if too many cells differ from it."""
    if tables.lattice.uniform:
        return UsualCost(tables.lattice.cheapest, ())
    found = tables.patched(_survey, _resurvey)
    return found if len(found.exceptions) <= _MAX_EXCEPTIONS else None


def _survey(tables: Tables) -> UsualCost:
    usual = _commonest(tables.lattice)
    others = () if tables.lattice.uniform else _other_than(tables.lattice, usual)
    return UsualCost(usual, tuple(islice(others, _MAX_EXCEPTIONS + 1)))


def _resurvey(tables: Tables, earlier: UsualCost, edits: Set[int]) -> UsualCost:
    costs, usual = tables.lattice.costs, _commonest(tables.lattice)
    if usual != earlier.usual or len(earlier.exceptions) > _MAX_EXCEPTIONS:
        return _survey(tables)
    suspects = sorted({*earlier.exceptions, *edits})
    return UsualCost(usual, tuple(index for index in suspects if costs[index] not in (0, usual)))


def _commonest(lattice: Lattice) -> float:
    """If there are few exceptions, they are a minority even of the first cells."""
    first_cells = Counter(islice(filter(None, lattice.costs), 2 * _MAX_EXCEPTIONS + 1))
    return first_cells.most_common(1)[0][0] if first_cells else 1


def _other_than(lattice: Lattice, usual: float) -> Iterator[int]:
    costs = lattice.costs
    if not isinstance(costs, bytes):
        yield from (index for index, cost in enumerate(costs) if cost and cost != usual)
        return
    flags, index = costs.translate(bytes(cost not in (0, usual) for cost in range(256))), 0
    while (index := flags.find(1, index + 1)) >= 0:
        yield index


class Corners(NamedTuple):
    """The corners of walls for each open cell. An outer corner juts into the open."""

    outer: float
    inner: float

    @property
    def obstacles(self) -> float:
        """Each obstacle that stands free has four more outer corners than inner ones."""
        return (self.outer - self.inner) / 4


def corners(tables: Tables) -> Corners:
    """Count the corners in a sample of the rows of a grid."""
    flags, lattice = tables.open, tables.lattice
    spacing = max(lattice.height // _BANDS, _ROWS_PER_BAND)
    outer = inner = open_cells = 0
    for first in lattice.row_starts()[spacing // 2 - _ROWS_PER_BAND // 2 :: spacing]:
        size, second = _ROWS_PER_BAND * lattice.stride, first + lattice.stride
        upper = int.from_bytes(flags[first : first + size], "little")
        lower = int.from_bytes(flags[second : second + size], "little")
        # A square of four cells has a corner if one or three of them are open.
        odd = upper ^ upper >> 8 ^ lower ^ lower >> 8
        three = (odd & (upper & upper >> 8 | lower & lower >> 8)).bit_count()
        outer += three
        inner += odd.bit_count() - three
        open_cells += upper.bit_count()
    return Corners(outer / (open_cells or 1), inner / (open_cells or 1))


def loops_and_corners(tables: Tables) -> tuple[bool, int]:
    """Whether a grid's open cells are anything but one piece without a loop; and its outer corners.

    By Euler's formula, the cells less the pairs plus the squares are the pieces less the loops.
    """
    cells, stride = tables.get(open_bits), tables.lattice.stride
    across, down = cells & cells >> 1, cells & cells >> stride
    squares = across & across >> stride
    euler = cells.bit_count() - across.bit_count() - down.bit_count() + squares.bit_count()
    outer = (across | across >> stride) & (down | down >> 1) ^ squares
    return euler != 1, outer.bit_count()


def wall_share(tables: Tables) -> float:
    """The share of the cells that are walls."""
    return 1 - tables.open.count(1) / prod(tables.lattice.shape)


def expensive_share(tables: Tables) -> float:
    """The share of the cells that are not the cheapest, walls included."""
    lattice = tables.lattice
    costs: Sequence[float] = lattice.costs
    return 1 - costs.count(lattice.cheapest) / prod(lattice.shape)
