"""A grid as SVG: the cells as one embedded image, with lines on top."""

from collections.abc import Callable

from .._world import Cell, Grid, Path
from ._layers import Layers, walks_straight
from ._loads import draw_exits, draw_loads
from ._png import png_uri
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
    lattice = grid._lattice
    spread = lattice.dearest - lattice.cheapest or 1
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
