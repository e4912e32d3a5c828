"""The tables of jump point search: where a jump in each direction has to stop.

A *ray* runs along a row or a column, and stops at a wall or where a wall beside it ends. A *sweep*
runs along a diagonal (in 4-way search, a column), and stops where it is blocked or where a ray
cast from it would find such a corner. Whole-board integer operations mark the stops. Stride
slices then lay each direction out as consecutive characters, so that a jump is one ``find``.
"""

from functools import partial
from typing import NamedTuple

from ..._board import Board
from ..._rules.step import OPEN_SIDES
from .bits import open_bits, seen_at, to_digits


class Lanes(NamedTuple):
    """The cells in the order of one direction, as lines of text with ``"0"`` at each stop.

    With ``at = first + sign * index``, a cell is ``lines[at % span][at // span]``.
    """

    lines: list[str]
    first: int
    sign: int
    span: int


class Heading(NamedTuple):
    """What to do at a jump point, given the step that reached it.

    ``jumps`` are always made. Each of ``turns`` is an offset that must be open, an offset that
    must be a wall, and the jumps that this corner then forces.
    """

    jumps: tuple[int, ...]
    turns: tuple[tuple[int, int, tuple[int, ...]], ...]


class JumpTables(NamedTuple):
    """Lanes and headings by step, and the two rays of each sweep. Heading 0 begins a search."""

    lanes: dict[int, Lanes]
    headings: dict[int, Heading]
    sweeps: dict[int, tuple[int, int]]


def jump_tables(board: Board, diagonals: str) -> JumpTables:
    """The tables for a diagonal rule. Rules share the lanes that they have in common."""
    return board.table(("jumps", diagonals), lambda: _build(board, diagonals))


def _build(board: Board, diagonals: str) -> JumpTables:
    stride, cells, cuts = board.stride, open_bits(board), OPEN_SIDES[diagonals] < 2
    if diagonals == "never":
        rays, sweeps = {1: stride, -1: stride}, {-stride: (1, -1), stride: (1, -1)}
    else:
        rays = {1: stride, -1: stride, -stride: 1, stride: 1}
        sweeps = {a + b: (b, a) for a in (-stride, stride) for b in (1, -1)}
    headings = {0: Heading((*rays, *sweeps), ())}
    lanes, sighted = {}, {}
    for step, side in rays.items():
        headings[step] = Heading((step,), tuple(_turn(diagonals, step, s) for s in (-side, side)))
        corners = _corners(cells, headings[step])
        lanes[step] = board.table(
            ("ray", step, cuts), partial(_lanes, board, step, cells & ~corners)
        )
        sighted[step] = _in_sight(cells, corners, step)
    for step, (a, b) in sweeps.items():
        turns = ((b - a, -a, (b - a,)), (a - b, -b, (a - b,))) if cuts else ()
        headings[step] = Heading((a, b, step), turns)
        stops = sighted[a] | sighted[b] | _corners(cells, headings[step])
        lanes[step] = _lanes(board, step, _enterable(cells, diagonals, a, b) & ~stops)
    return JumpTables(lanes, headings, sweeps)


def _turn(diagonals: str, step: int, side: int) -> tuple[int, int, tuple[int, ...]]:
    """The corner, on one side of a ray, round which no other route is as short."""
    if diagonals == "never":
        return side, side - step, (side,)
    if diagonals == "both-open":
        return side, side - step, (side, side + step)
    return side + step, side, (side + step,)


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


def _lanes(board: Board, step: int, passable: int) -> Lanes:
    span, digits = abs(step), to_digits(passable, len(board.costs))
    if step > 0:
        return Lanes([digits[~offset::-span] for offset in range(span)], 0, 1, span)
    return Lanes([digits[offset::span] for offset in range(span)], len(digits) - 1, -1, span)
