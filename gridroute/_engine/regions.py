"""Remembered regions of a grid, so that a sealed-off goal floods the map only once.

A region is everything that a rule reaches from some cell, as a byte for each index of the board.
No move leaves it, which proves that a goal outside is unreachable from any start inside.
"""

from collections.abc import Sequence
from dataclasses import fields
from typing import NamedTuple

from .._board import Board, Cell
from .._rules import GridRule, Slide, Step
from .loop import Budget, Tree, best_first, finish

_KEPT = 3  # Regions kept with a board: the newest, and the largest of the others.


class _Region(NamedTuple):
    size: int
    moves: object
    cells: bytes


def sealed_off(rule: GridRule, start: Cell, goals: Sequence[Cell]) -> bool:
    """Whether a remembered region proves that no goal can be reached."""
    board = rule.grid._board
    for region in _remembered(rule):
        inside = region.cells[board.index(start)]
        if (inside or _is_plain(rule)) and all(
            region.cells[board.index(goal)] != inside for goal in goals
        ):
            return True
    return False


def remember_failure(rule: GridRule, start: Cell, goals: Sequence[Cell]) -> None:
    """Keep the region that a failed search flooded. Kernels search from the goal."""
    _region_of(rule, goals[0] if _is_plain(rule) and len(goals) == 1 else start)


def _region_of(rule: GridRule, cell: Cell) -> bytes:
    """What is reachable from an open cell."""
    board = rule.grid._board
    index = board.index(cell)
    for region in _remembered(rule) if _is_plain(rule) else ():
        if region.cells[index]:
            return region.cells
    cells = _fill(board, index, _cuts_corners(rule)) if _is_plain(rule) else _explore(rule, cell)
    others = sorted(board.tables.get("regions", ()), key=lambda region: -region.size)
    board.tables["regions"] = (_Region(cells.count(1), _moves(rule), cells), *others[: _KEPT - 1])
    return cells


def closest_reachable(rule: GridRule, start: Cell, goals: Sequence[Cell]) -> list[Cell] | None:
    """The reachable cells that are closest to the goals; ``None`` if that takes a search."""
    if not _is_plain(rule):
        return None
    board, cells = rule.grid._board, _region_of(rule, start)
    candidates = [  # In a row, only the nearest cell on each side of the goal can be the closest.
        (rule._gap(cell := board.cell(index), goal), cell)
        for goal in goals
        for first in board.row_starts()
        for index in (
            cells.rfind(1, first, first + goal[1]),
            cells.find(1, first + goal[1], first + board.width),
        )
        if index >= 0
    ]
    least = min(candidates)[0]
    return list(dict.fromkeys(cell for gap, cell in candidates if gap == least))


def _remembered(rule: GridRule) -> list[_Region]:
    regions = rule.grid._board.tables.get("regions", ())
    return [region for region in regions if region.moves == _moves(rule)]


def _is_plain(rule: GridRule) -> bool:
    """Whether the rule joins exactly the open cells that touch, both ways."""
    return isinstance(rule, Step | Slide) and rule._plain


def _cuts_corners(rule: GridRule) -> bool:
    return isinstance(rule, Step) and rule.diagonals == "always"


def _moves(rule: GridRule) -> object:
    """A value that is equal for rules that have the same regions on one board."""
    if _is_plain(rule):
        return _cuts_corners(rule)
    options = (getattr(rule, option.name) for option in fields(rule) if option.name != "grid")
    return type(rule), rule.grid.fences, *options


def _explore(rule: GridRule, start: Cell) -> bytes:
    board, tree = rule.grid._board, Tree[Cell]()
    finish(best_first(tree, rule.moves, [start], Budget()))
    cells = bytearray(len(board.costs))
    for cell in tree.reached:
        cells[board.index(cell)] = 1
    return bytes(cells)


def _fill(board: Board, seed: int, corners: bool) -> bytes:
    """Scanline fill: clear a whole run of a row, then seed each run that touches it."""
    unseen, seeds = bytearray(board.open), [seed]
    while seeds:
        index = seeds.pop()
        if not unseen[index]:
            continue
        first, end = unseen.rfind(0, 0, index) + 1, unseen.find(0, index)
        unseen[first:end] = bytes(end - first)
        for shift in -board.stride, board.stride:
            index, stop = first + shift - corners, end + shift + corners
            while (index := unseen.find(1, index, stop)) >= 0:
                seeds.append(index)
                index = unseen.find(0, index)
    return (int.from_bytes(board.open) ^ int.from_bytes(unseen)).to_bytes(len(unseen))
