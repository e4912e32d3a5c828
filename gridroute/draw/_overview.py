"""The picture that a notebook shows: of bounded size and time, however large the world is."""

from collections.abc import Sequence
from itertools import groupby, islice
from math import prod
from typing import Any

from .._crowds.lemin import Farm
from .._rules import Hex
from .._world import Cell, Grid, Lattice, Path, Volume, lattice_of
from ._grid_scene import draw_route, grid_scene
from ._layers import Layers, is_line, walks_straight
from ._pictures import scene_of, svg
from ._scene import INK, Scene, as_text
from ._sheet import Sheet

_MAX_SIDE = 400  # Cells.
_MAX_HEX_SIDE = 100  # Beyond it, hexagons are drawn as squares.
_MAX_VOLUME = 2**20  # Cells.
_MAX_MARKS = 4000  # Fences, or points of a path.
_MAX_ROOMS = 1000
_MAX_LINKS = 4000


def overview(world: Grid | Volume | Farm | Hex, paths: Sequence[Path[Any]] = ()) -> str:
    """Draw a world as ``svg`` does, or a large one in less detail, with a note that says so."""
    if isinstance(world, Farm):
        is_small = len(world.rooms) <= _MAX_ROOMS and len(world.links) <= _MAX_LINKS
        return svg(world) if is_small else _part_of_farm(world).document()
    if isinstance(world, Volume):
        if prod(world.shape) > _MAX_VOLUME:
            middle = world.shape[0] // 2
            return _with_note(
                _scaled_grid(world.layer(middle), ()), f"only layer {middle}"
            ).document()
        sheet = Sheet(world)
        return overview(sheet.grid(), list(map(sheet.path, paths)))
    grid, longest = (world.grid, _MAX_HEX_SIDE) if isinstance(world, Hex) else (world, _MAX_SIDE)
    marks = max([len(grid.fences), *(path.moves for path in paths)])
    if max(grid.height, grid.width) <= longest and marks <= _MAX_MARKS:
        return svg(world, paths=paths)
    return _scaled_grid(grid, paths).document()


def _scaled_grid(grid: Grid, paths: Sequence[Path[Cell]]) -> Scene:
    lattice, scale = lattice_of(grid), -(-max(grid.height, grid.width) // _MAX_SIDE)
    firsts = lattice.row_starts()[::scale]
    rows = [lattice.costs[first : first + lattice.width : scale] for first in firsts]
    scene = grid_scene(Grid(Lattice.from_rows(rows)), Layers())
    for number, path in enumerate(paths):
        cells = [cell for cell, _ in groupby(_scaled(state, scale) for state in path.states)]
        every = -(-len(cells) // _MAX_MARKS)
        cells = [*cells[:-1:every], cells[-1]]
        outline = Path(tuple(cells), path.cost, ("",) * (len(cells) - 1))
        draw_route(
            scene,
            number,
            outline,
            f"cost {path.cost:g}",
            walks_straight if every == 1 and not is_line(path) else lambda *move: True,
        )
    detail = f"1 row and column in {scale}" if scale > 1 else "in outline"
    fences = ", without fences" if grid.fences else ""
    return _with_note(scene, f"{grid.height} x {grid.width}, scaled down: {detail}{fences}")


def _scaled(state: tuple[float, float], scale: int) -> Cell:
    return int(state[0]) // scale, int(state[1]) // scale


def _part_of_farm(farm: Farm) -> Scene:
    """The two ends, the rooms of the first links, and the first links between those."""
    names = dict.fromkeys([farm.start, farm.end])
    for link in farm.links:
        if len(names) >= _MAX_ROOMS - 1:
            break
        names.update(dict.fromkeys(link))
    links = list(islice(((a, b) for a, b in farm.links if a in names and b in names), _MAX_LINKS))
    part = Farm(farm.ants, farm.start, farm.end, {name: farm.rooms[name] for name in names}, links)
    note = (
        f"{len(names):,} of {len(farm.rooms):,} rooms, {len(links):,} of {len(farm.links):,} links"
    )
    return _with_note(scene_of(part, Layers()), f"scaled down: {note}")


def _with_note(scene: Scene, note: str) -> Scene:
    """Add a line of text below a picture."""
    scene.add("text", as_text(note), x=4, y=scene.height + 17, font_size=14, fill=INK)
    scene.width, scene.height = max(scene.width, 8.5 * len(note)), scene.height + 24
    return scene
