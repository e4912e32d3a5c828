"""Cross a Tiled map, read with pytmx: python tiled_map.py [MAP.tmx [WALL_TILE_ID ...]]

A tile is a wall if it has the property `solid`, or if its id in the map is listed. So is what a
solid object covers, and everything in a layer or a group that is `solid` or named "collision".
Hidden layers count too. The property `cost` makes a tile slow.
"""

import pathlib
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


def properties_of(*nodes):
    """The properties of some elements. Those of a later one win."""
    return {
        it.get("name"): it.get("value") for node in nodes for it in node.findall("properties/*")
    }


def inherited(node, blocks=False, x=0.0, y=0.0):
    """Yield each layer, whether it blocks, and its offset. pytmx forgets the groups around it."""
    for child in (it for it in node if it.tag in ("group", "layer", "objectgroup")):
        is_collision = child.get("name", "").lower().startswith("collision")
        own = (
            blocks or is_collision or is_solid(properties_of(child)),
            x + float(child.get("offsetx", 0)),
            y + float(child.get("offsety", 0)),
        )
        yield from inherited(child, *own) if child.tag == "group" else [(child, *own)]


def load(file, wall_ids=()):
    """Return the world of a map: its grid, or for hexagons the rule on that grid."""
    root = ElementTree.parse(file).getroot()
    if root.get("infinite") == "1":
        raise ValueError(
            "an infinite map has no bounds; in Tiled, untick Infinite in its properties"
        )
    tiled = TiledMap(str(file))
    if tiled.orientation == "staggered":
        raise ValueError("a staggered map has other neighbours than a grid; make it isometric")
    layers = {
        **dict(zip(root.iter("layer"), of_type(tiled, pytmx.TiledTileLayer), strict=True)),
        **dict(zip(root.iter("objectgroup"), tiled.objectgroups, strict=True)),
    }
    costs, walls = {}, set()
    for node, blocks, x, y in inherited(root):
        if node.tag == "objectgroup":
            for thing, element in zip(layers[node], node.findall("object"), strict=True):
                if "template" in element.attrib:
                    check_template(file, element, blocks)
                is_listed = thing.gid and tiled.tiledgidmap[thing.gid] in wall_ids
                if blocks or is_listed or is_solid(thing.properties):
                    walls.update(cells_under(tiled, *box_of(tiled, thing, element, x, y)))
            continue
        for column, row, gid in layers[node].iter_data():  # Tiled has x first.
            tile = tiled.get_tile_properties_by_gid(gid) or {}
            is_wall = gid and (blocks or is_solid(tile) or tiled.tiledgidmap[gid] in wall_ids)
            if (x or y) and (is_wall or "cost" in tile):
                raise ValueError(f"layer {node.get('name')!r} is off the grid; clear its offset")
            if is_wall:
                walls.add((row, column))
            elif "cost" in tile:
                costs[row, column] = float(tile["cost"])
    grid = Grid.from_costs([[1.0] * tiled.width] * tiled.height)
    grid = grid.with_cells(costs | dict.fromkeys(walls))
    if tiled.orientation == "hexagonal":
        return Hex(grid, layout=f"{tiled.staggerindex}-{'r' if tiled.staggeraxis == 'y' else 'q'}")
    return grid


def check_template(file, element, blocks):
    """pytmx does not read templates, so it knows neither the size nor the tile of their objects."""
    template = ElementTree.parse(pathlib.Path(file).parent / element.get("template")).find("object")
    if blocks or is_solid(properties_of(template, element)) or "gid" in template.attrib:
        raise ValueError(
            f"object {element.get('id')} comes from a template, and may be solid; "
            "in Tiled, use Detach Template on it"
        )


def of_type(tiled, kind):
    return [layer for layer in tiled.layers if isinstance(layer, kind)]


def box_of(tiled, thing, element, x, y):
    """The left, top, width and height of a rectangle or a tile object, in a layer at x and y."""
    is_shaped = any(child.tag != "properties" for child in element)
    if is_shaped or thing.rotation or tiled.orientation == "isometric":
        raise ValueError(f"solid object {thing.id} is no upright rectangle; paint it as tiles")
    x, y = x + thing.x, y + thing.y
    if thing.gid:  # pytmx takes its place for the bottom left corner, which is only the default.
        tileset = tiled.get_tileset_from_gid(thing.gid)
        anchor = getattr(tileset, "objectalignment", "unspecified")
        anchor = "bottomleft" if anchor == "unspecified" else anchor
        x -= thing.width * (0 if "left" in anchor else 1 if "right" in anchor else 0.5)
        y += thing.height * (0 if "bottom" in anchor else 1 if "top" in anchor else 0.5)
        x, y = x + float(tileset.offset[0]), y + float(tileset.offset[1])
    return x, y, thing.width, thing.height


def cells_under(tiled, left, top, width, height):
    """The cells that a box overlaps; of hexagons, those whose centres it covers."""
    for row, column in product(range(tiled.height), range(tiled.width)):
        x, y = centre(tiled, row, column)
        reach = 0 if tiled.orientation == "hexagonal" else 0.5
        across = abs(x - left - width / 2) < width / 2 + reach * tiled.tilewidth
        down = abs(y - top - height / 2) < height / 2 + reach * tiled.tileheight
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
