"""Fences, straight lines and square footprints."""

from collections.abc import Callable, Iterable, Iterator, Set
from functools import lru_cache
from itertools import pairwise, product
from operator import contains, mul
from typing import TypeAlias

from .lattice import Cell, Lattice, Point, pack

Fences: TypeAlias = Set[tuple[Cell, Cell]]


def fenced(fences: Fences, a: Cell, b: Cell) -> bool:
    """Whether a fence stands between two cells."""
    return (a, b) in fences or (b, a) in fences


@lru_cache(maxsize=4)  # Edited copies of a grid ask again, for the same fences.
def cells_by_fences(
    fences: frozenset[tuple[Cell, Cell]], height: int, width: int
) -> frozenset[Cell]:
    """The six cells that touch each fence, across the edges too. No other cell's steps meet it."""
    cells: set[Cell] = set()
    for a, b in fences:
        down, right = b[1] - a[1], b[0] - a[0]  # Along the fence.
        for (row, column), shift in product((a, b), (-1, 0, 1)):
            cells.add(((row + shift * down) % height, (column + shift * right) % width))
    return frozenset(cells)


def cells_along(a: Cell, b: Cell) -> Iterator[Cell]:
    """Yield the cells that the line between two centres passes through, its ends included.

    Where it meets a corner, the next cell lies diagonally.
    """
    rows, columns = abs(b[0] - a[0]), abs(b[1] - a[1])
    down, right = (1 if b[0] > a[0] else -1), (1 if b[1] > a[1] else -1)
    (row, column), lead = a, columns - rows  # Positive when a column's side comes before a row's.
    yield a
    while (row, column) != b:
        goes_down, goes_across = lead <= 0, lead >= 0
        row, column = row + down * goes_down, column + right * goes_across
        lead += 2 * (columns * goes_down - rows * goes_across)
        yield row, column


def crossings(a: Cell, b: Cell) -> Iterator[tuple[Cell, Cell]]:
    """Yield the pairs of cells whose shared side the line between two centres touches.

    A line through a corner touches all four sides that meet there.
    """
    for here, there in pairwise(cells_along(a, b)):
        if here[0] == there[0] or here[1] == there[1]:
            yield here, there
        else:
            beside, below = (here[0], there[1]), (there[0], here[1])
            yield from ((here, beside), (here, below), (beside, there), (below, there))


def box_around(cells: Iterable[Point]) -> Callable[[Point], bool]:
    """The test of whether a cell lies in the least box that holds some others."""
    spans = [range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True)]
    return lambda cell: all(map(contains, spans, cell))


def crossing_steps(laps: Point, a: Point, b: Point) -> list[tuple[Point, Point]]:
    """The other diagonal steps through the middle of one, in both directions.

    ``laps`` has the length of each axis that wraps, and 0 for the others.
    """
    spans = [abs(x - y) for x, y in zip(a, b, strict=True)]
    if any(span > 1 and span != lap - 1 for span, lap in zip(spans, laps, strict=True)):
        return []
    corners = dict.fromkeys(product(*zip(a, b, strict=True)))
    return [
        (corner, tuple(x + y - z for x, y, z in zip(a, b, corner, strict=True)))
        for corner in corners
        if corner not in (a, b)
    ]


def erode(lattice: Lattice, fences: Fences, size: int, wrap: tuple[bool, bool]) -> Lattice:
    """The lattice of the places where the top-left cell of a square unit may stand."""
    height, width = lattice.height, lattice.width
    if size > min(height, width):
        return Lattice.from_rows([bytes(width)] * height)
    if any(wrap):
        # Repeat the first rows and columns beyond the edges, and cut them off afterwards.
        more_rows, more_columns = ((size - 1) * wraps for wraps in wrap)
        rows = [pack([*row, *row[:more_columns]]) for row in lattice.rows()]
        tiled = _erode_walls(Lattice.from_rows(rows + rows[:more_rows]), size)
        eroded = Lattice.from_rows([row[:width] for row in tiled.rows()[:height]])
    else:
        eroded = _erode_walls(lattice, size)
    # A fence that could stop the unit lies inside its footprint at one end of that move.
    straddling = {
        eroded.index((row % height, column % width)): 0
        for (top, left), (bottom, right) in fences
        for row, column in product(
            range(bottom - size + 1, top + 1), range(right - size + 1, left + 1)
        )
        if (wrap[0] or row >= 0) and (wrap[1] or column >= 0)
    }
    return eroded.edited(straddling) if straddling else eroded


def _erode_walls(lattice: Lattice, size: int) -> Lattice:
    shifts = [1] * (size - 1) + [lattice.stride] * (size - 1)
    fits = int.from_bytes(lattice.open_flags(), "little")
    for shift in shifts:
        fits &= fits >> 8 * shift
    mask = fits.to_bytes(len(lattice.costs), "little")
    if lattice.cheapest == lattice.costliest == 1:
        return Lattice(lattice.shape, mask)
    costliest: list[float] = list(lattice.costs)
    for shift in shifts:
        costliest[:-shift] = [
            a if a > b else b for a, b in zip(costliest, costliest[shift:], strict=False)
        ]
    return Lattice(lattice.shape, pack(list(map(mul, costliest, mask))))


def sides(height: int, width: int) -> list[list[Cell]]:
    """The cells along the top, right, bottom and left of a rectangle, clockwise."""
    rows, columns = range(height), range(width)
    return [
        [(0, column) for column in columns],
        [(row, width - 1) for row in rows],
        [(height - 1, column) for column in reversed(columns)],
        [(row, 0) for row in reversed(rows)],
    ]
