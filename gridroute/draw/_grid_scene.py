"""A grid as SVG: squares as one embedded image, or hexagons, with lines on top."""

import struct
import zlib
from base64 import b64encode
from cmath import rect
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, product
from math import pi, sqrt

from .._rules.hex import Hex, shift_of
from .._world import Cell, Grid, Path, lattice_of
from ._layers import Layers, walks_straight
from ._loads import draw_exits, draw_loads
from ._scene import ALARM, INK, PAPER, Point, Scene, blend, heat_colour, route_colour

_SHADES, _HEATS = 32, 200
PALETTE = [
    tuple(bytes.fromhex(INK[1:])),
    *(
        blend(tuple(bytes.fromhex(PAPER[1:])), (150, 128, 90), at / _SHADES)
        for at in range(_SHADES + 1)
    ),
    *(heat_colour(at / _HEATS) for at in range(_HEATS + 1)),
]
_LINE_GAP = sqrt(3) / 2  # From one line of hexagons to the next, in distances between centres.
_RADIUS = 1 / sqrt(3)


def grid_scene(grid: Grid, layers: Layers) -> Scene:
    """Draw a grid about 800 pixels across, with at most 32 to a cell."""
    longest = max(grid.height, grid.width)
    unit = min(32, round(800 / longest)) or 1024 / longest

    def place(cell: Cell) -> Point:
        return (cell[1] + 0.5) * unit, (cell[0] + 0.5) * unit

    scene = Scene(grid.width * unit, grid.height * unit, unit, place, spacing=unit)
    image = png_uri(colours_of(grid, layers), PALETTE, max(int(unit), 1))
    crisp = "pixelated" if unit > 1 else "auto"
    scene.add(
        "image",
        href=image,
        width=scene.width,
        height=scene.height,
        style=f"image-rendering:{crisp}",
    )
    if unit >= 10:
        across = [((0, row * unit), (scene.width, row * unit)) for row in range(grid.height + 1)]
        down = [((at * unit, 0), (at * unit, scene.height)) for at in range(grid.width + 1)]
        scene.lines([*across, *down], stroke=INK, stroke_opacity=0.12)
    # A fence runs from the top left of its second cell to the bottom right of its first.
    fences = [
        ((b[1] * unit, b[0] * unit), ((a[1] + 1) * unit, (a[0] + 1) * unit))
        for a, b in sorted(grid.fences)
    ]
    scene.lines(fences, stroke=INK, stroke_width=max(unit / 7, 1))
    draw_layers(scene, layers)
    return scene


def draw_layers(scene: Scene, layers: Layers) -> None:
    """Draw the routes and the rings over cells of any shape."""
    draw_loads(scene, layers)
    draw_exits(scene, layers)
    for number, (path, caption) in enumerate(layers.routes):
        draw_route(scene, number, path, caption, walks_straight)
    for start, end in layers.trips:
        draw_route(scene, 0, Path((start, end), 0, ()), "", walks_straight)
    for cell in sorted(layers.rings):
        scene.dot(
            cell, _radius(scene) * 1.4, "bottleneck", fill="none", stroke=ALARM, stroke_width=2
        )


def draw_route(
    scene: Scene,
    number: int,
    path: Path[Cell],
    caption: str,
    solid: Callable[[Cell, Cell, str], bool],
) -> None:
    """Draw a path from a ring to a dot, with dashes for the moves that are not ``solid``."""
    scene.route(number, path, caption, solid)
    style = {"stroke": route_colour(number), "stroke_width": _radius(scene) / 2.2}
    scene.dot(path.states[0], _radius(scene), "start", fill="white", **style)
    scene.dot(path.states[-1], _radius(scene), "end", fill=route_colour(number), **style)


def _radius(scene: Scene) -> float:
    return max(scene.unit * 0.28, 5.0)


def colours_of(grid: Grid, layers: Layers) -> list[bytes]:
    """Each cell's place in the palette."""
    lattice = lattice_of(grid)
    spread = lattice.costliest - lattice.cheapest or 1
    shades = {
        cost: 1 + round((cost - lattice.cheapest) / spread * _SHADES)
        for cost in set(lattice.costs)
        if cost
    }
    shades[0] = 0
    rows = [bytearray(map(shades.__getitem__, row)) for row in lattice.rows()]
    for (row, column), share in layers.shares().items():
        rows[row][column] = 2 + _SHADES + round(share * _HEATS)
    return list(map(bytes, rows))


def png_uri(rows: Sequence[bytes], palette: Iterable[Iterable[int]], zoom: int) -> str:
    """A data URI of a PNG, in which each byte is a square of ``zoom`` pixels of its colour."""
    width, lines = len(rows[0]) * zoom, []
    for row in rows:
        line = bytearray(1 + width)  # The first byte says that the line has no filter.
        for offset in range(zoom):
            line[1 + offset :: zoom] = row
        lines.append(bytes(line) * zoom)
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, len(rows) * zoom, 8, 3, 0, 0, 0),
        b"PLTE" + b"".join(map(bytes, palette)),
        b"IDAT" + zlib.compress(b"".join(lines)),
        b"IEND",
    ]
    framed = (
        struct.pack(">I", len(it) - 4) + it + struct.pack(">I", zlib.crc32(it)) for it in chunks
    )
    return "data:image/png;base64," + b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(framed)).decode()


def hex_scene(rule: Hex, layers: Layers) -> Scene:
    """Draw hexagons about 800 pixels across, with 4 to 40 from one centre to the next."""
    grid, (axis, even) = rule.grid, shift_of(rule.layout)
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
