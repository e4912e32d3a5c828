"""Worlds as plain text."""

from collections.abc import Iterator
from itertools import pairwise, product
from math import ceil, floor
from typing import Any

from .._crowds.lemin import Farm
from .._errors import printable
from .._world import Cell, Graph, Grid, Path, lattice_of
from ._layers import Layers, is_line, walks_straight
from ._loads import loads_in_words

_GROUND: dict[float, str] = {0: "#", 1: ".", **{cost: str(cost) for cost in range(2, 10)}}
_ARROWS = {"R": ">", "L": "<", "U": "^", "D": "v"}


def grid_text(grid: Grid, layers: Layers) -> str:
    """The cells in rows; with fences, they are spread out to make room for those."""
    rows, gap = cell_texts(grid, layers)
    lines = list(map(gap.join, rows))
    if grid.fences:
        width = len(rows[0][0])
        spread = [[" " * width, " "] * grid.width for _ in range(2 * grid.height - 1)]
        for line, row in zip(spread[::2], rows, strict=True):
            line[::2] = row
        for (top, left), (bottom, right) in grid.fences:
            spread[top + bottom][left + right] = "|" if top == bottom else "-" * width
        lines = list(map("".join, spread))
    return "\n".join([*map(str.rstrip, lines), *loads_in_words(layers)])


def cell_texts(grid: Grid, layers: Layers) -> tuple[list[list[str]], str]:
    """The text of each cell, all as wide as the widest; and what goes between two of them."""
    rows = [[_GROUND.get(cost, "~") for cost in row] for row in lattice_of(grid).rows()]
    if layers.heat:
        rows = [[char if char == "#" else "." for char in row] for row in rows]
        for (row, column), cost in layers.heat.items():
            rows[row][column] = _figure(cost)
    for path, _ in layers.routes:
        for (row, column), mark in _marks_of_line(grid, path) if is_line(path) else _marks(path):
            rows[row][column] = mark
    width = max(len(rows[row][column]) for row, column in layers.heat) if layers.heat else 1
    return ([[it.rjust(width) for it in row] for row in rows], " ") if width > 1 else (rows, "")


def _figure(cost: float) -> str:
    """A whole number in full, and a fraction to two places or three digits."""
    if cost % 1 == 0:
        return str(int(cost))
    return f"{cost:.2f}".removesuffix("0") if abs(cost) >= 1 else f"{cost:.3g}"


def _marks(path: Path[Cell]) -> Iterator[tuple[Cell, str]]:
    for a, b, label in zip(path.states, path.states[1:], path.labels, strict=False):
        yield a, _ARROWS.get(label, "*")
        if walks_straight(a, b, label):
            length = max(abs(b[0] - a[0]), abs(b[1] - a[1]))
            for part in range(1, length):
                row, column = (
                    x + round((y - x) * part / length) for x, y in zip(a, b, strict=True)
                )
                yield (row, column), _ARROWS.get(label, "*")
    yield path.states[-1], "G"
    yield path.states[0], "S"


def _marks_of_line(grid: Grid, path: Path[Any]) -> Iterator[tuple[Cell, str]]:
    """An open cell at each of some points along the line, about one cell apart."""
    lattice, points = lattice_of(grid), []
    for a, b in pairwise(path.states):
        parts = ceil(max(abs(b[0] - a[0]), abs(b[1] - a[1])))
        shares = [(part + 0.5) / parts for part in range(parts)]
        points += [([x + (y - x) * it for x, y in zip(a, b, strict=True)], "*") for it in shares]
    for point, mark in *points, (path.states[-1], "G"), (path.states[0], "S"):
        touching = product(*((ceil(it - 0.5), floor(it + 0.5)) for it in point))
        cells = [cell for cell in touching if lattice.contains(cell) and lattice.is_open(cell)]
        yield from (((row, column), mark) for row, column in cells[:1])


def graph_text(world: Farm | Graph[Any], layers: Layers) -> str:
    """A line for the world, and one for each route and each state of the field."""
    lines = [repr(world).strip("<>")]
    lines += [f"{caption}: {' > '.join(map(str, path.states))}" for path, caption in layers.routes]
    lines += loads_in_words(layers)
    if layers.rings:
        lines.append(f"bottleneck: {', '.join(sorted(map(str, layers.rings)))}")
    lines += [f"{state}: {_figure(cost)}" for state, cost in layers.heat.items()]
    return "\n".join(map(printable, lines))
