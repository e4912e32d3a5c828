"""Where a route on a map begins and ends: by the flags, by marks, or by gaps in the border."""

import re
from collections.abc import Iterable
from itertools import groupby

from .._errors import InvalidInputError
from .._world import Cell, Grid
from .._world.geometry import sides
from ..formats._maps.detect import DrawnMap

_CELL = re.compile(r"\(?\s*(-?[0-9]{1,30})\s*,\s*(-?[0-9]{1,30})\s*\)?")


def ends_of(drawn: DrawnMap, start: str | None, goal: str | None) -> tuple[list[Cell], list[Cell]]:
    """The cells where a route may begin, and those where it may end."""
    grid = drawn.grid
    has_s = bool(_marked(grid, "S"))
    if start is None:
        starts = _marked(grid, "S" if has_s else "A")
        goal_marks = ["GEF"] if has_s else ["B", "GEF"] if starts else ["GEF", "B"]
    else:
        starts = cells_named(grid, start, "--from")
        goal_marks = ["GEF"] if has_s else ["GEF", "B"]
    _check_one(starts, "--from")
    goals = _default_goals(grid, goal_marks) if goal is None else cells_named(grid, goal, "--to")
    if starts and goals:
        return starts, goals
    is_marked = (starts and start is None) or (goals and goal is None)
    openings = [] if is_marked else _openings(drawn.rim or _rim(grid, drawn.inside))
    free = [cells for cells in openings if set(cells).isdisjoint(starts + goals)]
    if len(openings) == 2 and len(free) == (not starts) + (not goals):
        return starts or free[0], goals or free[-1]
    missing = "G or E or F" if starts else "S or A"
    flags = [f"{flag} R,C" for flag, cells in (("--from", starts), ("--to", goals)) if not cells]
    border = "" if is_marked or len(openings) == 2 else ", and its border has not just two openings"
    raise InvalidInputError(f"the map has no {missing}{border}; give {' and '.join(flags)}")


def stops_of(grid: Grid, texts: Iterable[str], reorder: bool) -> list[Cell]:
    """The cells that ``--via`` names. A character of several cells leaves their order open."""
    named = [cells_named(grid, text, "--via") for text in texts]
    if reorder and not named:
        raise InvalidInputError("--reorder needs stops to put in order; give each with --via")
    for cells in () if reorder else named:
        _check_one(cells, "--reorder, or --via")
    return [cell for cells in named for cell in cells]


def numbered_cell(text: str) -> Cell | None:
    """The cell that a flag gives as ``row,column``, if it does."""
    numbers = _CELL.fullmatch(text)
    return (int(numbers[1]), int(numbers[2])) if numbers else None


def cells_named(grid: Grid, text: str, flag: str) -> list[Cell]:
    """The cells that a flag names, as ``row,column`` or by a character."""
    if cell := numbered_cell(text):
        return [cell]
    if len(text) != 1:
        raise InvalidInputError(f"{flag} takes row,column or a character of the map, not {text!r}")
    if cells := _marked(grid, text):
        return cells
    raise InvalidInputError(f"the map has no {text}; give {flag} R,C")


def _default_goals(grid: Grid, choices: list[str]) -> list[Cell]:
    """Every cell with the goal's mark. Two different marks leave it open which is meant."""
    for letters in choices:
        for spelling in letters, letters.lower():
            if found := [cells for letter in spelling if (cells := grid.find_all(letter))]:
                _check_one([cells[0] for cells in found], "--to")
                return found[0]
    return []


def _marked(grid: Grid, char: str) -> list[Cell]:
    """The cells that hold a character; failing that, in the other case."""
    return grid.find_all(char) or grid.find_all(char.swapcase()[0])


def _check_one(cells: list[Cell], flag: str) -> None:
    if len(cells) > 1:
        raise InvalidInputError(
            f"both {cells[0]} and {cells[1]} are marked; choose with {flag} R,C"
        )


def _rim(grid: Grid, inside: list[range] | None) -> list[tuple[Cell, bool]]:
    """Clockwise, each cell of the border, and whether it is open. A margin does not count."""
    rows, columns = list(range(grid.height)), range(grid.width)
    if inside:
        rows = [row for row in rows if inside[row]]
        columns = range(min(inside[row].start for row in rows), max(it.stop for it in inside))
    border = [(rows[a], columns[b]) for side in sides(len(rows), len(columns)) for a, b in side]
    return [(cell, grid.cost(cell) is not None) for cell in border]


def _openings(rim: list[tuple[Cell, bool]]) -> list[list[Cell]]:
    """The runs of gaps in a rim, in reading order."""
    first_wall = next((at for at, (_, is_gap) in enumerate(rim) if not is_gap), 0)
    runs = groupby(rim[first_wall:] + rim[:first_wall], key=lambda piece: piece[1])
    distinct = {frozenset(cell for cell, _ in run) for is_gap, run in runs if is_gap}
    return sorted(map(sorted, distinct))
