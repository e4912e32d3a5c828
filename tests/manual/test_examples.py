"""The examples that need a library. The manual runs the others, and checks what they print."""

import json
import runpy
import subprocess
import sys
from math import inf

import numpy as np
import pygame
import pytest
import rasterio
import shapely
from helpers import ROOT
from PIL import Image
from scipy.spatial import KDTree

from gridroute import Hex, Step, find_path

EXAMPLES = ROOT / "examples"


def example(name):
    return runpy.run_path(EXAMPLES / f"{name}.py")


def test_a_public_tiled_map(data):
    bricks = {1, 2, 3, 9, 10, 11, 17, 18, 19, 20, 21, 28, 29}
    load = example("tiled_map")["load"]
    grid = load(data / "tiled/desert.tmx", bricks)
    assert (grid.height, grid.width) == (40, 40)
    assert 0 < np.isinf(grid.to_rows()).mean() < 0.5
    assert not np.isinf(load(data / "tiled/desert.tmx").to_rows()).any()
    assert find_path(grid, (0, 0), (39, 39)).cost >= 78


@pytest.mark.parametrize(
    ("name", "darkest_free", "start", "goal"),
    [("tb3_sandbox", 206, (-2, -0.5), (2, 0.5)), ("depot", 192, (2, 2), (28, 13))],
)
def test_public_ros_maps(data, name, darkest_free, start, goal):
    ros = example("ros_map")["RosMap"](data / f"ros/{name}.yaml")
    with Image.open(data / f"ros/{name}.pgm") as image:
        assert np.array_equal(np.array(ros.grid.to_rows()) < inf, np.asarray(image) >= darkest_free)
    path = find_path(Step(ros.grid, diagonals="both-open"), ros.cell(*start), ros.cell(*goal))
    assert 0.98 < path.cost * 0.05 / np.hypot(*np.subtract(start, goal)) < 1.3
    corners = np.array(ros.plan(start, goal, radius=0.15))
    assert np.allclose(corners[[0, -1]], [start, goal], atol=0.05)
    walls = KDTree([ros.point(*cell) for cell in np.argwhere(np.array(ros.grid.to_rows()) == inf)])
    on_the_way = np.linspace(corners[:-1], corners[1:], 50).reshape(-1, 2)
    assert walls.query(on_the_way)[0].min() > 0.15


def open_cells_of(grid):
    return ["".join(".#"[cost == inf] for cost in row) for row in grid.to_rows()]


@pytest.mark.parametrize(
    ("settings", "pixels", "cells"),
    [
        ("mode: raw", np.uint8([[0, 100, 101, 255, 50]]), ".####"),
        ("mode: raw\nnegate: 1", np.uint8([[0, 100, 255]]), ".##"),
        ("mode: scale", np.uint8([[[255, 255], [255, 254], [0, 255]]]), ".##"),
        ("mode: trinary", np.uint8([[254, 205, 190, 0]]), "..##"),
        ("negate: 1", np.uint8([[254, 0]]), "#."),
        ("mode: trinary", np.uint8([[[255, 255], [255, 0], [255, 254], [0, 0]]]), ".###"),
        ("", np.uint16([[65535, 50_000, 40_000, 300, 0]]), "..###"),
    ],
)
def test_the_modes_and_depths_of_ros_maps(tmp_path, settings, pixels, cells):
    Image.fromarray(pixels).save(tmp_path / "map.png")
    fixed = "image: map.png\nresolution: 5e-02\norigin: [-1e-01, 0, 0]\nfree_thresh: 25e-02"
    (tmp_path / "map.yaml").write_text(f"{fixed}\n{settings}")
    ros = example("ros_map")["RosMap"](tmp_path / "map.yaml")
    assert open_cells_of(ros.grid) == [cells]
    assert ros.cell(-0.02, 0.01) == (0, 1)


def tiled(tmp_path, content, attributes='orientation="orthogonal"', tileset=""):
    """A map of 2 rows and 3 columns. Tile 2 is solid, and 3 says in a string that it is not."""
    (tmp_path / "map.tmx").write_text(f"""
    <map {attributes} width="3" height="2" tilewidth="16" tileheight="16">
     <tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="3" columns="3"
      {tileset}>
      <image source="set.png" width="48" height="16"/>
      <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
      <tile id="2"><properties><property name="solid" value="false"/></properties></tile>
     </tileset>{content}
    </map>""")
    return example("tiled_map")["load"](tmp_path / "map.tmx")


def layer(*ids, attributes='name="Ground"'):
    data = ",".join(map(str, ids))
    return f'<layer {attributes} width="3" height="2"><data encoding="csv">{data}</data></layer>'


def objects(x, y, width=16, gid=2):
    thing = f'<object id="1" gid="{gid}" x="{x}" y="{y}" width="{width}" height="16"/>'
    return f'<objectgroup name="Things">{thing}</objectgroup>'


def group(content, attributes):
    return f"<group {attributes}>{content}</group>"


def collisions(shape):
    thing = f'<object id="7" x="20" y="2" width="20" height="8">{shape}</object>'
    return f'<objectgroup name="Collision">{thing}</objectgroup>'


GROUND = layer(1, 1, 1, 1, 1, 3)


@pytest.mark.parametrize(
    ("content", "cells"),
    [
        (GROUND, ["...", "..."]),
        (layer(*(2 | 1 << bit for bit in (28, 29, 30, 31)), 1 | 15 << 28, 1), ["###", "#.."]),
        (GROUND + layer(0, 2, 0, 0, 0, 1, attributes='name="More" visible="0"'), [".#.", "..."]),
        (
            GROUND + layer(0, 1, 0, 0, 0, 0, attributes='name="Collision" visible="0"'),
            [".#.", "..."],
        ),
        (GROUND + objects(16, 32), ["...", ".#."]),  # An object is placed by its bottom left.
        (GROUND + objects(0, 16, width=20, gid=2 | 1 << 28), ["##.", "..."]),
        (GROUND + objects(0, 16, gid=3), ["...", "..."]),
        (GROUND + group(objects(0, 16), 'offsetx="32" offsety="16"'), ["...", "..#"]),
        (GROUND + group(layer(0, 1, 0, 0, 0, 0), 'name="Collisions"'), [".#.", "..."]),
        (GROUND + layer(1, 1, 1, 1, 1, 1, attributes='offsetx="4"'), ["...", "..."]),
        (GROUND + collisions(""), [".##", "..."]),
        (GROUND + collisions("").replace("Collision", "Spawns"), ["...", "..."]),
    ],
)
def test_the_walls_of_tiled_maps(tmp_path, content, cells):
    assert open_cells_of(tiled(tmp_path, content)) == cells


@pytest.mark.parametrize(
    ("axis", "index", "layout", "x", "y"),
    [
        ("y", "odd", "odd-r", 24, 28),
        ("y", "even", "even-r", 16, 28),
        ("x", "odd", "odd-q", 12, 40),
        ("x", "even", "even-q", 12, 32),
    ],
)
def test_hexagonal_tiled_maps(tmp_path, axis, index, layout, x, y):
    shape = f'orientation="hexagonal" hexsidelength="8" staggeraxis="{axis}" staggerindex="{index}"'
    rule = tiled(tmp_path, GROUND + objects(x, y), shape)
    assert (type(rule), rule.layout, open_cells_of(rule.grid)) == (Hex, layout, ["...", ".#."])


@pytest.mark.parametrize(
    ("anchor", "x", "y"), [("topleft", 16, 0), ("center", 24, 8), ("bottomright", 32, 16)]
)
def test_a_tile_object_is_placed_as_its_tileset_says(tmp_path, anchor, x, y):
    grid = tiled(tmp_path, GROUND + objects(x, y), tileset=f'objectalignment="{anchor}"')
    assert open_cells_of(grid) == [".#.", "..."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (layer(2, 1, 1, 1, 1, 1, attributes='name="Up" offsety="-8"'), "'Up' is off the grid"),
        (group(layer(2, 1, 1, 1, 1, 1), 'offsetx="8"'), "off the grid"),
        (GROUND + collisions("<ellipse/>"), "object 7 is no upright rectangle"),
    ],
)
def test_tiled_walls_that_fit_no_cells_are_refused(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        tiled(tmp_path, content)


def test_an_infinite_tiled_map_is_refused(tmp_path):
    with pytest.raises(ValueError, match="untick Infinite"):
        tiled(tmp_path, "", 'orientation="orthogonal" infinite="1"')


def test_click_to_move(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    game = example("click_to_move")["Game"]()

    def click(row, column, button):
        position = column * 40 + 5, row * 40 + 5
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=position, button=button))
        assert all(game.frame() for _ in range(20))
        return game.hero

    assert click(5, 7, pygame.BUTTON_LEFT) == (5, 7)
    assert click(3, 9, pygame.BUTTON_LEFT) in [(5, 9), (3, 7)]
    assert click(4, 9, pygame.BUTTON_RIGHT) == (3, 9)
    assert game.screen.get_at((9 * 40 + 20, 3 * 40 + 20)) == pygame.Color("orangered")
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    assert not game.frame()
    pygame.display.quit()


def test_a_solid_object_from_a_template_is_refused(tmp_path):
    thing = '<objectgroup name="Things"><object id="7" template="a.tx" x="0" y="0"/></objectgroup>'
    template = '<template><object width="16" height="16">{}</object></template>'
    (tmp_path / "a.tx").write_text(template.format(""))
    assert open_cells_of(tiled(tmp_path, thing)) == ["...", "..."]
    solid = '<properties><property name="solid" type="bool" value="true"/></properties>'
    (tmp_path / "a.tx").write_text(template.format(solid))
    with pytest.raises(ValueError, match="object 7 comes from a template"):
        tiled(tmp_path, thing)


def test_ros_clearance_is_to_the_nearest_point_of_a_wall(tmp_path):
    pixels = np.full((9, 9), 255, "u1")
    pixels[4, 4] = 0
    Image.fromarray(pixels).save(tmp_path / "map.png")
    # Nav2 frees a cell whose occupancy equals the threshold.
    (tmp_path / "map.yaml").write_text(
        "image: map.png\nresolution: 1\norigin: [0, 0, 0]\nfree_thresh: 0"
    )
    ros = example("ros_map")["RosMap"](tmp_path / "map.yaml")
    assert ros.clearance[3, :5] == pytest.approx([0.5, 1.5, 2.5**0.5, 0.5**0.5, 0.5])
    assert (ros.for_robot(0.8).cost((3, 3)), ros.for_robot(0).cost((4, 4))) == (None, None)


def test_routes_between_longitudes_and_latitudes(data):
    junctions = np.loadtxt(data / "roads/cal.cnode")[:, 1:]
    roads = np.loadtxt(data / "roads/cal.cedge")[:, 1:3].astype(int)
    state = example("road_map")["RoadMap"](junctions, roads)
    sacramento, los_angeles = (-121.49, 38.58), (-118.24, 34.05)  # 581 km apart.
    routes = list(state.routes(sacramento, los_angeles))
    assert [581 < route["properties"]["km"] < 800 for route in routes] == [True] * 3
    for route in routes:
        line = route["geometry"]["coordinates"]
        assert np.allclose([line[0], line[-1]], [sacramento, los_angeles], atol=0.05)
    area = shapely.geometry.shape(state.isochrone(sacramento, 100)["geometry"])
    assert [area.contains(shapely.Point(it)) for it in (sacramento, los_angeles)] == [True, False]


def test_snapping_goes_by_the_ground_and_the_file_is_geojson(tmp_path):
    junctions, roads = np.array([[0, 61], [1.5, 60]]), np.array([[0, 1]])
    assert example("road_map")["RoadMap"](junctions, roads).snap((0, 60)) == 1
    subprocess.check_output([sys.executable, EXAMPLES / "road_map.py", tmp_path / "routes.json"])
    shapes = shapely.from_geojson((tmp_path / "routes.json").read_text()).geoms
    assert [it.geom_type for it in shapes] == ["LineString"] * 3 + ["Polygon"]
    assert json.loads((tmp_path / "routes.json").read_text())["type"] == "FeatureCollection"


def test_a_trail_on_oblong_cells(tmp_path):
    heights, file = np.zeros((9, 9), "i2"), tmp_path / "flat.tif"
    heights[:, 7] = -1  # A river, one cell wide.
    corner = rasterio.Affine(10, 0, 500_000, 0, -30, 5_000_000)
    with rasterio.open(file, "w", "GTiff", 9, 9, 1, "EPSG:32632", corner, "int16", -1) as raster:
        raster.write(heights, 1)
    trail, speed = example("trail")["trail"], 100 * np.exp(-3.5 * 0.05)
    for goal, metres in [((500_065, 4_999_985), 60), ((500_005, 4_999_805), 180)]:
        *place, minutes = trail(file, (500_005, 4_999_985), goal)[-1]
        assert (place, minutes) == ([*goal, 0], pytest.approx(metres / speed, rel=1e-3))
    assert trail(file, (500_005, 4_999_985), (500_085, 4_999_985)) is None


def test_a_trail_on_a_public_raster(data):
    with rasterio.open(file := data / "elevation/dem.tif") as raster:
        ends = raster.xy(300, 40), raster.xy(50, 320)
        profile = example("trail")["trail"](file, *ends)
        assert np.allclose(profile[[0, -1], :2], ends)
        assert profile[:, 2].tolist() == [it[0] for it in raster.sample(profile[:, :2])]
