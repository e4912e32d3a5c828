"""A volume as one grid, with its layers side by side."""

from math import ceil, sqrt
from typing import Any

from .._world import Cell, Grid, Lattice, Path, Volume, Voxel, lattice_of
from .._world.lattice import Costs, pack
from ._grid_scene import grid_scene
from ._layers import Layers
from ._loads import draw_exits, draw_loads, loads_in_words
from ._scene import PAPER, Point, Scene
from ._text import cell_texts

_IN_ONE_LINE = 6  # Layers. More go on in further lines.


class Sheet:
    """The layers in lines of ``across``, with a row or a column of walls between them."""

    def __init__(self, volume: Volume) -> None:
        self.volume = volume
        count, self.height, self.width = volume.shape
        even = ceil(sqrt(1.5 * count * (self.height + 1) / (self.width + 1)))
        self.across = min(count, max(even, _IN_ONE_LINE))

    def cell(self, voxel: Voxel) -> Cell:
        """Where a cell of the volume lies on the sheet."""
        line, place = divmod(voxel[0], self.across)
        return line * (self.height + 1) + voxel[1], place * (self.width + 1) + voxel[2]

    def grid(self) -> Grid:
        """The whole sheet."""
        lattice, length = lattice_of(self.volume), self.across * (self.width + 1) - 1
        rows, sheet = lattice.nested(lattice.rows()), list[Costs]()
        for first in range(0, len(rows), self.across):
            for parts in zip(*rows[first : first + self.across], strict=True):
                line = [cost for part in parts for cost in (*part, 0)][:length]
                sheet.append(pack(line + [0] * (length - len(line))))
            sheet.append(bytes(length))
        return Grid(Lattice.from_rows(sheet[:-1]))

    def path(self, path: Path[Any]) -> Path[Cell]:
        """A path through the volume, on the sheet."""
        return Path(tuple(map(self.cell, path.states)), path.cost, path.labels)

    def layers(self, layers: Layers) -> Layers:
        """What a picture of the volume shows, on the sheet; but for an evacuation."""
        routes = [(self.path(path), caption) for path, caption in layers.routes]
        heat = {self.cell(voxel): cost for voxel, cost in layers.heat.items()}
        trips = [(self.cell(start), self.cell(end)) for start, end in layers.trips]
        return Layers(routes, heat, frozenset(map(self.cell, layers.rings)), trips=trips)

    def text(self, layers: Layers) -> str:
        """The sheet as text, with blanks between the layers."""
        lines, count = [], self.volume.shape[0]
        rows, gap = cell_texts(self.grid(), self.layers(layers))
        for number, row in enumerate(rows):
            line, at = divmod(number, self.height + 1)
            shown = 0 if at == self.height else min(self.across, count - line * self.across)
            firsts = range(0, shown * (self.width + 1), self.width + 1)
            lines.append((gap + "  ").join(gap.join(row[it : it + self.width]) for it in firsts))
        return "\n".join(lines + loads_in_words(layers))

    def scene(self, layers: Layers) -> Scene:
        """The sheet as a picture, in which a state is a cell of the volume."""
        scene = grid_scene(self.grid(), self.layers(layers))
        on_sheet, unit, over = scene.place, scene.unit, scene.parts[1:]
        xs = [(at * (self.width + 1) - 0.5) * unit for at in range(1, self.across)]
        ys = [(at * (self.height + 1) - 0.5) * unit for at in range(1, self.volume.shape[0])]
        gaps: list[tuple[Point, Point]] = [((x, 0), (x, scene.height)) for x in xs]
        gaps += [((0, y), (scene.width, y)) for y in ys if y < scene.height]
        del scene.parts[1:]  # The gaps go over the cells, and under the routes.
        scene.lines(gaps, stroke=PAPER, stroke_width=0.7 * unit)
        scene.parts += over
        scene.place = lambda voxel: on_sheet(self.cell(voxel))
        draw_loads(scene, layers)
        draw_exits(scene, layers)
        return scene
