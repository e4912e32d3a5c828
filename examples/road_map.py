"""Routes between longitudes and latitudes, as GeoJSON: python road_map.py [ROUTES.geojson]"""

import json
import pathlib
import sys
from itertools import islice

import numpy as np
import shapely
from scipy.spatial import KDTree

from gridroute import Graph, all_paths, distance_field


def in_space(longitude, latitude):
    """Kilometres from the Earth's centre. Degrees would make east and west seem too far."""
    east, north = np.radians(longitude), np.radians(latitude)
    axes = np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)
    return 6371 * np.stack(axes, axis=-1)


class RoadMap:
    """Junctions as (longitude, latitude), and two-way roads as pairs of their numbers."""

    def __init__(self, junctions, roads):
        self.junctions, points = junctions, in_space(*junctions.T)
        lengths = np.linalg.norm(points[roads[:, 0]] - points[roads[:, 1]], axis=1)
        edges = zip(*roads.T.tolist(), lengths.tolist(), strict=True)
        self.graph = Graph.from_edges(edges, nodes=range(len(junctions)))
        self.tree = KDTree(points)

    def snap(self, place):
        return int(self.tree.query(in_space(*place))[1])

    def routes(self, start, goal):
        found = all_paths(self.graph, self.snap(start), self.snap(goal), overlap=0.6)
        for path in islice(found, 3):
            line = self.junctions[list(path.states)]
            shape = shapely.LineString(line) if path.moves else shapely.Point(line[0])
            yield feature(shape, km=round(path.cost, 1))

    def isochrone(self, start, km):
        field = distance_field(self.graph, [self.snap(start)], max_cost=km)
        area = shapely.concave_hull(shapely.MultiPoint(self.junctions[list(field)]), ratio=0.3)
        return feature(shapely.orient_polygons(area), km=km, junctions=len(field))


def feature(shape, **properties):
    return {"type": "Feature", "geometry": shape.__geo_interface__, "properties": properties}


if __name__ == "__main__":
    maps = pathlib.Path(__file__).parent / "maps"
    town = RoadMap(np.loadtxt(maps / "town.nodes"), np.loadtxt(maps / "town.edges", int))
    home, work = (10.003, 60.002), (10.098, 60.037)
    features = [*town.routes(home, work), town.isochrone(home, km=3)]
    for it in features:
        print(it["geometry"]["type"], it["properties"])
    if sys.argv[1:]:
        collection = {"type": "FeatureCollection", "features": features}
        pathlib.Path(sys.argv[1]).write_text(json.dumps(collection), "utf-8")
