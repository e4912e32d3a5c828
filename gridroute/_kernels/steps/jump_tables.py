"""The tables of jump point search: where a jump in each direction has to stop.

A *ray* runs along a row or a column, and stops at a wall or where a wall beside it ends. A *sweep*
runs along a diagonal (in 4-way search, a column), and stops where it is blocked or where a ray
cast from it would find such a corner. Whole-board integer operations mark the stops. A ray's are
laid out as consecutive characters, and a sweep's are bits in a byte of flags for each cell, so
that either jump is one ``find``.

Edits and irregular cells do not need new tables. The stops around them are worked out again, and
so is what the rays see from the cells behind each stop that changed. That gives exactly the tables
that would be built afresh, so a route does not depend on how its grid was made.
"""

from collections.abc import Collection, Iterable, Set
from functools import cache, lru_cache
from typing import NamedTuple

from ..._world import Tables
from ..bits import bits_at, open_bits, seen_at, to_bits, to_digits, to_flags
from .pruning import Heading, headings_of, sweeps_of

_CELLS_PER_PATCH = 1000  # So many cells are built in the time to patch round one.
_ALWAYS_PATCHED = 24  # Cells.
_FIRST_SWEEP = 4  # The low bits of a cell's flags are for the rays, and the high for the sweeps.
_RAYS = (1 << _FIRST_SWEEP) - 1
_CENTRE = 4  # Of a block of 3 x 3 cells.


class Scan(NamedTuple):
    """The cells in the order of one ray, as lines of text with ``"0"`` at each stop.

    With ``at = first + sign * index``, a cell is ``lines[at % span][at // span]``.
    """

    lines: list[str]
    first: int
    sign: int
    span: int


class Directions(NamedTuple):
    """What follows from a corner rule and a stride.

    Attributes:
        sweeps: The two rays of each sweep.
        bits: The bit of each ray and each sweep in a cell's flags.
        stops_of: For each sweep, a table that translates flags to 1 where it stops.
    """

    headings: dict[int, Heading]
    rays: tuple[int, ...]
    sweeps: dict[int, tuple[int, int]]
    bits: dict[int, int]
    stops_of: dict[int, bytes]


class JumpTables(NamedTuple):
    """The tables for some open ``cells``.

    Attributes:
        flags: For each cell, a ray's bit is set if it would find a corner from there, and a
            sweep's if the cell and its neighbours alone stop it.
    """

    diagonals: str
    cells: bytes
    scans: dict[int, Scan]
    flags: bytes


@lru_cache(maxsize=64)
def directions_of(stride: int, diagonals: str) -> Directions:
    """The rays and the sweeps."""
    headings, sweeps = headings_of(stride, diagonals), sweeps_of(stride, diagonals)
    rays = tuple(step for step in headings if step and step not in sweeps)
    bits = {step: 1 << at for at, step in [*enumerate(rays), *enumerate(sweeps, _FIRST_SWEEP)]}
    masks = {step: bits[step] | bits[a] | bits[b] for step, (a, b) in sweeps.items()}
    stops_of = {step: bytes(flags & masks[step] > 0 for flags in range(256)) for step in sweeps}
    return Directions(headings, rays, sweeps, bits, stops_of)


def jump_tables(tables: Tables, diagonals: str, irregular: Set[int]) -> JumpTables:
    """The tables for a corner rule, which stop at the irregular cells too."""
    if not _is_worth_patching(tables, irregular):
        return _build(tables, diagonals, bits_at(irregular, len(tables.open)))
    plain = tables.patched(_build, _follow_edits, diagonals)
    return _patch(tables, plain, irregular, irregular) if irregular else plain


def _is_worth_patching(tables: Tables, cells: Collection[int]) -> bool:
    return len(cells) <= max(len(tables.open) // _CELLS_PER_PATCH, _ALWAYS_PATCHED)


def _follow_edits(tables: Tables, earlier: JumpTables, edits: Set[int]) -> JumpTables:
    changed = [index for index in edits if earlier.cells[index] != tables.open[index]]
    if not _is_worth_patching(tables, changed):
        return _build(tables, earlier.diagonals)
    return _patch(tables, earlier, tables.lattice.around(changed), ()) if changed else earlier


def _build(tables: Tables, diagonals: str, irregular: int = 0) -> JumpTables:
    size, cells, stride = len(tables.open), tables.get(open_bits), tables.lattice.stride
    directions, stops = directions_of(stride, diagonals), _stops(cells, stride, diagonals)
    scans, planes = {}, {}
    for step, bit in directions.bits.items():
        marked = stops[step] | irregular
        if step in directions.rays:
            scans[step] = _scan(step, to_digits(cells & ~marked, size))
            marked = _in_sight(cells, marked, step)
        planes[bit] = marked & (1 << size) - 1
    return JumpTables(diagonals, tables.open, scans, to_flags(planes, size))


def _stops(cells: int, stride: int, diagonals: str) -> dict[int, int]:
    """For each ray its corners, and for each sweep also the cells that it cannot enter."""
    directions = directions_of(stride, diagonals)
    stops = {step: _corners(cells, directions.headings[step]) for step in directions.bits}
    for step, (a, b) in directions.sweeps.items():
        stops[step] |= ~_enterable(cells, diagonals, a, b)
    return stops


def _corners(cells: int, heading: Heading) -> int:
    corners = 0
    for clear, wall, _ in heading.turns:
        corners |= seen_at(cells, clear) & ~seen_at(cells, wall)
    return corners & cells


def _in_sight(cells: int, corners: int, step: int) -> int:
    """The cells from which a ray meets a corner before a wall, by a doubling fill."""
    reach = step
    while cells:
        corners |= cells & seen_at(corners, reach)
        cells &= seen_at(cells, reach)
        reach *= 2
    return seen_at(corners, step)


def _enterable(cells: int, diagonals: str, a: int, b: int) -> int:
    """The cells that a sweep may enter, by the two cells beside the step."""
    if diagonals == "both-open":
        return cells & seen_at(cells, -a) & seen_at(cells, -b)
    if diagonals == "one-open":
        return cells & (seen_at(cells, -a) | seen_at(cells, -b))
    return cells


def _scan(step: int, digits: str) -> Scan:
    span = abs(step)
    if step > 0:
        return Scan([digits[~offset::-span] for offset in range(span)], 0, 1, span)
    return Scan([digits[offset::span] for offset in range(span)], len(digits) - 1, -1, span)


def _patch(
    tables: Tables, earlier: JumpTables, touched: Set[int], irregular: Collection[int]
) -> JumpTables:
    """A copy of some tables, with the stops of the touched cells worked out again."""
    stride, diagonals = tables.lattice.stride, earlier.diagonals
    before, cells = earlier.cells, tables.open
    flags, directions = bytearray(earlier.flags), directions_of(stride, diagonals)
    changes = []  # An index, the rays whose stop there has come or gone, and those that stop now.
    for index in touched:
        if not (before[index] or cells[index]):
            continue
        old = _stops_in(_block(before, index, stride), diagonals)
        new = 255 if index in irregular else _stops_in(_block(cells, index, stride), diagonals)
        flags[index] = flags[index] & _RAYS | new & ~_RAYS
        # A corner that becomes a wall is still a stop, but rays no longer turn there.
        changes.append((index, old ^ new if before[index] == cells[index] else _RAYS, new))
    scans = {}
    for step in directions.rays:
        bit = directions.bits[step]
        stops = {index: bool(new & bit) for index, changed, new in changes if changed & bit}
        scans[step] = scan = _with_stops(earlier.scans[step], stops)
        _look_again(scan, step, bit, stops, cells, flags)
    return JumpTables(diagonals, cells, scans, bytes(flags))


def _block(cells: bytes, index: int, stride: int) -> bytes:
    above, below = index - stride, index + stride
    return (
        cells[above - 1 : above + 2] + cells[index - 1 : index + 2] + cells[below - 1 : below + 2]
    )


@cache
def _stops_in(block: bytes, diagonals: str) -> int:
    """The bits of the rays and the sweeps that stop at the centre of a block of 3 x 3 cells."""
    if not block[_CENTRE]:
        return 255
    bits, stops = directions_of(3, diagonals).bits, _stops(to_bits(block), 3, diagonals)
    return sum(bit for step, bit in bits.items() if stops[step] >> _CENTRE & 1)


def _with_stops(scan: Scan, stops: dict[int, bool]) -> Scan:
    """A scan with a copy of each line on which a stop has come or gone."""
    lines, first, sign, span = scan
    places: dict[int, list[tuple[int, bool]]] = {}
    for index, is_stop in stops.items():
        place, number = divmod(first + sign * index, span)
        places.setdefault(number, []).append((place, is_stop))
    lines = lines.copy()
    for number, changes in places.items():
        line = bytearray(lines[number], "ascii")
        for place, is_stop in changes:
            line[place] = b"10"[is_stop]
        lines[number] = line.decode("ascii")
    return Scan(lines, first, sign, span)


def _look_again(
    scan: Scan, step: int, bit: int, changed: Iterable[int], cells: bytes, flags: bytearray
) -> None:
    """Set a ray's bit in the cells that look towards each index, back to the stop before it."""
    lines, first, sign, span = scan
    for index in changed:
        place, number = divmod(first + sign * index, span)
        line, nearest = lines[number], index - step
        finds_corner = cells[index + (line.find("0", place) - place) * step]
        if flags[nearest] & bit == bit * finds_corner:
            continue  # The cells behind it are right too, as far as the next change.
        farthest = index + (line.rfind("0", 0, place) - place) * step
        low, high = (farthest, nearest) if step > 0 else (nearest, farthest)
        behind = slice(low, high + 1, span)
        flags[behind] = flags[behind].translate(_setting(bit, finds_corner))


@cache
def _setting(bit: int, value: int) -> bytes:
    return bytes(flags & ~bit | bit * value for flags in range(256))
