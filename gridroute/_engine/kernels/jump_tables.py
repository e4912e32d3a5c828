"""The tables of jump point search: where a jump in each direction has to stop.

A *ray* runs along a row or a column, and stops at a wall or where a wall beside it ends. A *sweep*
runs along a diagonal (in 4-way search, a column), and stops where it is blocked or where a ray
cast from it would find such a corner. Whole-board integer operations mark the stops. Stride
slices then lay each direction out as consecutive characters, so that a jump is one ``find``.

A few edits or irregular cells do not need new tables. The rays through them are mended, and sweeps
make an extra stop on each row and column that was touched. An extra stop finds nothing that fresh
tables would not, so a search takes the same route either way.
"""

from collections.abc import Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from ..._rules.move_sets import OPEN_SIDES
from ..._world import Lattice, Tables
from .bits import bits_at, open_bits, seen_at, to_digits
from .pruning import Heading, headings_of, sweeps_of

_MAX_PATCHED = 400  # Cells. For more, fresh tables soon repay their cost.


class Scan(NamedTuple):
    """The cells in the order of one direction, as lines of text with ``"0"`` at each stop.

    With ``at = first + sign * index``, a cell is ``lines[at % span][at // span]``.
    """

    lines: list[str]
    first: int
    sign: int
    span: int


class JumpTables(NamedTuple):
    """Scans and headings by step, and the two rays of each sweep.

    In patched tables, ``patched`` tells each sweep how many steps lie ahead of each row to the
    next touched row, and likewise for columns.
    """

    scans: dict[int, Scan]
    headings: dict[int, Heading]
    sweeps: dict[int, tuple[int, int]]
    patched: dict[int, tuple[Sequence[int], Sequence[int]]]


def jump_tables(tables: Tables, diagonals: str, irregular: Set[int]) -> JumpTables:
    """The tables for a diagonal rule, which stop at the irregular cells too."""
    touched = tables.lattice.around(tables.edits).union(irregular)
    if len(touched) > _MAX_PATCHED:
        return _build(tables, diagonals, bits_at(irregular, len(tables.open)))
    plain = (tables.base or tables).get(_build, diagonals)
    return _patch(plain, tables, irregular, touched) if touched else plain


def _build(tables: Tables, diagonals: str, irregular: int = 0) -> JumpTables:
    lattice, cells = tables.lattice, tables.get(open_bits)
    headings, sweeps = headings_of(lattice.stride, diagonals), sweeps_of(lattice.stride, diagonals)
    # Rules share the rays that they have in common.
    shared = {} if irregular else tables.get(_shared_rays, OPEN_SIDES[diagonals] < 2)
    scans, sighted = {}, {}
    for step in headings.keys() - {0, *sweeps}:
        stops = _corners(cells, headings[step]) | irregular
        scans[step] = shared[step] = shared.get(step) or _scan(lattice, step, cells & ~stops)
        sighted[step] = _in_sight(cells, stops, step)
    for step, (a, b) in sweeps.items():
        stops = sighted[a] | sighted[b] | _corners(cells, headings[step]) | irregular
        scans[step] = _scan(lattice, step, _enterable(cells, diagonals, a, b) & ~stops)
    return JumpTables(scans, headings, sweeps, {})


def _shared_rays(tables: Tables, cuts: bool) -> dict[int, Scan]:
    return {}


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


def _scan(lattice: Lattice, step: int, passable: int) -> Scan:
    span, digits = abs(step), to_digits(passable, len(lattice.costs))
    if step > 0:
        return Scan([digits[~offset::-span] for offset in range(span)], 0, 1, span)
    return Scan([digits[offset::span] for offset in range(span)], len(digits) - 1, -1, span)


def _patch(plain: JumpTables, tables: Tables, irregular: Set[int], touched: Set[int]) -> JumpTables:
    lattice, scans = tables.lattice, dict(plain.scans)
    for step in scans.keys() - plain.sweeps.keys():
        scans[step] = _mended(scans[step], plain.headings[step], tables.open, irregular, touched)
    down, up = _gaps({index // lattice.stride for index in touched}, lattice.height + 3)
    right, left = _gaps({index % lattice.stride for index in touched}, lattice.stride)
    never = [lattice.height + 2] * lattice.stride  # A sweep along a column keeps to it.
    patched: dict[int, tuple[Sequence[int], Sequence[int]]] = {
        step: (down if step > 0 else up, never if a == -b else right if a > 0 else left)
        for step, (a, b) in plain.sweeps.items()
    }
    return JumpTables(scans, plain.headings, plain.sweeps, patched)


def _mended(
    ray: Scan, heading: Heading, cells: bytes, irregular: Set[int], touched: Set[int]
) -> Scan:
    """The scan of a ray, with a copy of each line on which a stop has come or gone."""
    lines, first, sign, span = ray
    (clear, wall, _), (other_clear, other_wall, _) = heading.turns
    changed: dict[int, bytearray] = {}
    for index in touched:
        stops = (
            not cells[index]
            or index in irregular
            or cells[index + wall] < cells[index + clear]
            or cells[index + other_wall] < cells[index + other_clear]
        )
        place, number = divmod(first + sign * index, span)
        if (lines[number][place] == "0") != stops:
            if number not in changed:
                changed[number] = bytearray(lines[number], "ascii")
            changed[number][place] = ord("0" if stops else "1")
    lines = lines.copy()
    for number, line in changed.items():
        lines[number] = line.decode("ascii")
    return Scan(lines, first, sign, span)


def _gaps(marked: Set[int], size: int) -> tuple[list[int], list[int]]:
    """For each line, how far on the next marked line is, and how far back the last."""
    onwards: list[int] = []
    backwards = [1]
    for before, after in pairwise(sorted({0, *marked, size})):
        onwards += range(after - before, 0, -1)
        backwards += range(1, after - before + 1)
    return onwards, backwards
