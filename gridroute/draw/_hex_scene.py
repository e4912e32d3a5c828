"""A grid of hexagons as SVG."""

from cmath import rect
from itertools import pairwise, product
from math import pi, sqrt

from .._rules import Hex
from .._world import Cell
from ._grid_scene import PALETTE, colours_of, draw_layers
from ._layers import Layers
from ._scene import INK, Point, Scene

_LINE_GAP = sqrt(3) / 2  # From one line of hexagons to the next, in distances between centres.
_RADIUS = 1 / sqrt(3)


def hex_scene(rule: Hex, layers: Layers) -> Scene:
    """Draw hexagons about 800 pixels across, with 4 to 40 from one centre to the next."""
    grid, axis, even = rule.grid, rule._hexagons.axis, rule._hexagons.even
    unit = max(4, min(40, round(800 / max(grid.height, grid.width))))

    def upright(along: float, across: float) -> Point:
        """The x and y of a distance along the lines and one across them."""
        return (across * unit, along * unit) if axis else (along * unit, across * unit)

    def place(cell: Cell) -> Point:
        line, at = cell[axis], cell[1 - axis]
        return upright(at + 0.5 + (line + even) % 2 / 2, line * _LINE_GAP + _RADIUS)

    lines, length = (grid.width, grid.height) if axis else (grid.height, grid.width)
    size = upright(length + 0.5, (lines - 1) * _LINE_GAP + 2 * _RADIUS)
    scene = Scene(*size, unit, place, spacing=unit)
    tips = [rect(_RADIUS, pi / 6 + corner * pi / 3) for corner in range(6)]
    _draw_cells(scene, colours_of(grid, layers), [upright(tip.real, tip.imag) for tip in tips])
    fences = [_shared_side(place(a), place(b)) for a, b in sorted(grid.fences)]
    scene.lines(fences, stroke=INK, stroke_width=max(unit / 7, 1))
    draw_layers(scene, layers)
    return scene


def _draw_cells(scene: Scene, colours: list[bytes], tips: list[Point]) -> None:
    """One element for each colour."""
    steps = [(x - before[0], y - before[1]) for before, (x, y) in pairwise(tips)]
    outline = "l" + " ".join(f"{x:.1f} {y:.1f}" for x, y in steps) + "z"
    shapes: dict[int, list[str]] = {}
    for cell in product(range(len(colours)), range(len(colours[0]))):
        x, y = scene.place(cell)
        shape = f"M{x + tips[0][0]:.1f} {y + tips[0][1]:.1f}{outline}"
        shapes.setdefault(colours[cell[0]][cell[1]], []).append(shape)
    edges = {"stroke": INK, "stroke_opacity": 0.2, "stroke_width": min(1, scene.unit / 20)}
    for colour, hexagons in shapes.items():
        scene.add("path", "", d="".join(hexagons), fill=f"rgb{PALETTE[colour]}", **edges)


def _shared_side(a: Point, b: Point) -> tuple[Point, Point]:
    one, other = complex(*a), complex(*b)
    middle, half = (one + other) / 2, (other - one) * 1j * _RADIUS / 2
    first, second = middle - half, middle + half
    return (first.real, first.imag), (second.real, second.imag)
