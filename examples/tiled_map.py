"""Cross a Tiled map, read with pytmx: python tiled_map.py [MAP.tmx [WALL_TILE_ID ...]]

A tile is a wall if it has the property `solid`, or if its id in the map is listed. So is every tile
of a layer that is `solid` or named "collision", and what a solid tile object covers. Hidden layers
count too. The property `cost` makes a tile slow.
"""

import sys
from itertools import product
from xml.etree import ElementTree

import pytmx

from gridroute import Grid, Hex, draw, find_path


class TiledMap(pytmx.TiledMap):
    def register_gid_check_flags(self, gid):
        """The top four bits of an id flip or turn the tile. pytmx knows only three of them."""
        return super().register_gid_check_flags(gid & 0x0FFFFFFF)


def is_solid(properties):
    """A property without a type is a string, and Python takes "false" for true."""
    return str(properties.get("solid", False)).strip().lower() not in ("false", "0", "no", "")


def load(file, wall_ids=()):
    """Return the world of a map: its grid, or for hexagons the rule on that grid."""
    if ElementTree.parse(file).getroot().get("infinite") == "1":
        raise ValueError(
            "an infinite map has no bounds; in Tiled, untick Infinite in its properties"
        )
    tiled = TiledMap(str(file))
    if tiled.orientation == "staggered":
        raise ValueError("a staggered map has other neighbours than a grid; make it isometric")
    costs, walls = [[1.0] * tiled.width for _ in range(tiled.height)], set()
    for layer in (it for it in tiled.layers if isinstance(it, pytmx.TiledTileLayer)):
        blocks = is_solid(layer.properties) or (layer.name or "").lower().startswith("collision")
        for column, row, gid in layer.iter_data():  # Tiled has x first.
            tile = tiled.get_tile_properties_by_gid(gid) or {}
            if gid and (blocks or is_solid(tile) or tiled.tiledgidmap[gid] in wall_ids):
                walls.add((row, column))
            elif "cost" in tile:
                costs[row][column] = float(tile["cost"])
    for thing in tiled.objects:
        if thing.gid and (is_solid(thing.properties) or tiled.tiledgidmap[thing.gid] in wall_ids):
            walls.update(cells_under(tiled, thing))
    grid = Grid.from_costs(costs).with_cells(dict.fromkeys(walls))
    if tiled.orientation == "hexagonal":
        return Hex(grid, layout=f"{tiled.staggerindex}-{'r' if tiled.staggeraxis == 'y' else 'q'}")
    return grid


def cells_under(tiled, thing):
    """The cells that a tile object overlaps; of hexagons, those whose centres it covers."""
    if thing.rotation or tiled.orientation == "isometric":
        raise ValueError(f"solid object {thing.id} is rotated or isometric; paint it as tiles")
    for row, column in product(range(tiled.height), range(tiled.width)):
        x, y = centre(tiled, row, column)
        reach = 0 if tiled.orientation == "hexagonal" else 0.5
        across = abs(x - thing.x - thing.width / 2) < thing.width / 2 + reach * tiled.tilewidth
        down = abs(y - thing.y - thing.height / 2) < thing.height / 2 + reach * tiled.tileheight
        if across and down:
            yield row, column


def centre(tiled, row, column):
    width, height = tiled.tilewidth, tiled.tileheight
    if tiled.orientation != "hexagonal":
        return (column + 0.5) * width, (row + 0.5) * height
    side, shifted = float(tiled.hexsidelength), tiled.staggerindex == "odd"
    if tiled.staggeraxis == "y":
        return (column + 0.5 + (row % 2 == shifted) / 2) * width, (
            row * (height + side) + height
        ) / 2
    return (column * (width + side) + width) / 2, (row + 0.5 + (column % 2 == shifted) / 2) * height


if __name__ == "__main__":
    file, *wall_ids = sys.argv[1:] or ["examples/maps/garden.tmx"]
    world = load(file, set(map(int, wall_ids)))
    grid = world.grid if isinstance(world, Hex) else world
    path = find_path(world, (0, 0), (grid.height - 1, grid.width - 1))
    print(draw.text(grid, paths=[path]))
    print(f"cost {path.cost:g}" if path else "no route")
