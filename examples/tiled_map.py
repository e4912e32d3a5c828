"""Cross a Tiled map, read with pytmx: python tiled_map.py [MAP.tmx [WALL_TILE_ID ...]]

A tile is a wall if it has the property `solid`, or if its id in the map is listed. The property
`cost` makes it slow.
"""

import pathlib
import sys

import pytmx

from gridroute import Grid, draw, find_path


def load(file, wall_ids=()):
    tiled = pytmx.TiledMap(str(file))
    costs = [[1.0] * tiled.width for _ in range(tiled.height)]
    for layer in tiled.visible_tile_layers:
        for column, row, gid in tiled.layers[layer].iter_data():  # Tiled has x first.
            tile = tiled.get_tile_properties_by_gid(gid) or {}
            if tile.get("solid") or tiled.tiledgidmap.get(gid) in wall_ids:
                costs[row][column] = None
            elif "cost" in tile and costs[row][column] is not None:
                costs[row][column] = tile["cost"]
    return Grid.from_costs(costs)


if __name__ == "__main__":
    file, *wall_ids = sys.argv[1:] or [pathlib.Path(__file__).parent / "maps/garden.tmx"]
    grid = load(file, set(map(int, wall_ids)))
    path = find_path(grid, (0, 0), (grid.height - 1, grid.width - 1))
    print(draw.text(grid, paths=[path]))
    print(f"cost {path.cost:g}" if path else "no route")
