"""Rasters as GIS tools save them, pictures as people draw them, and files that are no maps."""

import gzip
import io
import json
import sys
import zipfile
from itertools import product
from math import inf, nan

import numpy as np
import pytest
import rasterio
import tifffile
from helpers import RESAVES, ROOT
from PIL import Image, ImageDraw
from scipy.spatial import ConvexHull

from gridroute import Grid, InvalidInputError, ParseError, Volume, find_path
from gridroute.formats import read_map

ESRI = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value 255\n1 255 1\n2 3 4\n"
MAPS = ROOT / "examples/maps"
MAZE = ["#.#########", "#.........#", "#########.#", "#.........#", "#.#########"]


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_map(io.BytesIO(data), **options)


def tiff(values, no_data=None, **options):
    tags = [(42113, "s", 0, no_data, True)] if no_data else []
    tifffile.imwrite(file := io.BytesIO(), values, extratags=tags, **options)
    return file.getvalue()


def png(pixels):
    Image.fromarray(np.uint8(pixels)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        ESRI,
        ESRI.upper(),
        "Heights\n" + ESRI.replace("corner", "center"),
        ESRI.replace("255", "nan"),
        ESRI.replace("value 255", "value 255.0").replace("1\n2 3", "1 2\n3"),
        ESRI.replace("value 255", "value 3.40282346638529e+38").replace("255", "3.4028235e38"),
        ESRI.replace("NODATA_value 255\n", "").replace("255", "-9999"),
        ESRI.replace("value 255", "value 9999.8999999999996362").replace("255", "9999.900390625"),
        ESRI.replace("1 255 1", "1 nan 1"),
    ],
)
def test_an_esri_grid_has_walls_for_no_data(text):
    for resave in RESAVES.values():
        assert read(resave(text), costs=True).to_rows() == [[1, inf, 1], [2, 3, 4]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ESRI.replace("ncols 3", "ncols 4"), "size does not match"),
        (ESRI.replace("ncols 3\nnrows 2", "ncols 2\nnrows 3"), "size does not match"),
        (ESRI.replace("nrows 2\n", ""), "both ncols and nrows"),
        (ESRI.replace("ncols 3", "ncols 999999999"), "over the limit"),
        (ESRI.replace("3 4", "3 four"), "line 8: 'four' is not a cost"),
    ],
)
def test_a_faulty_esri_grid(text, cause):
    with pytest.raises(ParseError, match=cause):
        read(text, costs=True)


@pytest.mark.parametrize(
    ("dtype", "high", "no_data"),
    [
        ("u1", 200, 255),
        ("i1", 100, -7),
        ("u2", 40_000, 65535),
        ("i2", 30_000, 99),
        ("i4", 10**9, 99),
        ("u4", 4 * 10**9, 2**32 - 1),
        ("f4", 2.5, 0.1),
        (">f4", 2.5, nan),
    ],
)
def test_a_tiff_of_costs(dtype, high, no_data):
    values = np.array([[1, no_data], [high, 0]], dtype)
    assert read(tiff(values, str(no_data)), costs=True).to_rows() == [[1, inf], [high, inf]]


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_costs_do_not_depend_on_how_a_tiff_is_shown(dtype):
    content = tiff(np.array([[1, 9]], dtype), photometric="miniswhite", bigtiff=True)
    assert read(content, costs=True).to_rows() == [[1, 9]]


def test_the_public_elevations(data):
    file = data / "elevation/dem.tif"
    assert read_map(file, costs=True) == Grid.from_costs(np.asarray(Image.open(file)))


@pytest.mark.parametrize(
    ("dtype", "black", "white", "photometric"),
    [("u1", 255, 0, "miniswhite"), ("u2", 0, 65535, "minisblack")],
)
def test_a_tiff_of_greys_reads_as_it_is_shown(dtype, black, white, photometric):
    content = tiff(np.array([[black, white]], dtype), photometric=photometric)
    assert read(content).to_rows() == [[inf, 1]]


@pytest.mark.parametrize(
    ("dtype", "no_data"),
    [
        ("f4", None),
        ("f8", None),
        ("i1", None),
        ("i2", None),
        ("u4", None),
        ("u1", "7"),
        ("u1", None),
    ],
)
def test_a_tiff_of_numbers_is_no_picture(dtype, no_data):
    content = tiff(np.array([[1, 9]], dtype), no_data)
    with pytest.raises(InvalidInputError, match="costs=True"):
        read(content)
    assert read(content, costs=True).to_rows() == [[1, 9]]


def geotiff(file, shape, **profile):
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 0, 0, -30, 0)}
    return rasterio.open(file, "w", "GTiff", shape[1], shape[0], 1, **place, **profile)


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "i8", "f4", "f8"])
def test_every_common_geotiff_is_read_as_rasterio_reads_it(tmp_path, dtype):
    values = (np.random.default_rng(0).random((20, 35)) * 110 - 5).astype(
        "f8" if "f" in dtype else int
    )
    values = (abs(values) if "u" in dtype else values).astype(dtype)
    tiles = {"tiled": True, "blockxsize": 16, "blockysize": 16}
    for order, compress, layout, interleave in product(
        ["little", "big"],
        ["none", "lzw", "deflate", "packbits", "zstd"],
        [{}, tiles, {"bigtiff": "yes"}, {"predictor": 3 if "f" in dtype else 2}],
        ["band", "pixel"],
    ):
        profile = {"endianness": order, "compress": compress, "interleave": interleave, **layout}
        with geotiff(
            file := tmp_path / "a.tif", values.shape, dtype=values.dtype, nodata=7, **profile
        ) as raster:
            raster.write(values, 1)
        with rasterio.open(file) as raster:
            theirs = raster.read(1, masked=True)
        assert np.array_equal(theirs.data, values)
        assert (
            read_map(file, costs=True)
            == read(file.read_bytes(), costs=True)
            == Grid.from_costs(theirs)
        )


@pytest.mark.parametrize("is_internal", [True, False])
def test_the_mask_scale_and_offset_of_a_geotiff(tmp_path, is_internal):
    with (
        rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_internal),
        geotiff(file := tmp_path / "a.tif", (1, 3), dtype="int16") as raster,
    ):
        raster.write(np.int16([[-1, 2, 3]]), 1)
        raster.write_mask(np.array([[True, False, True]]))
        raster.scales, raster.offsets = [0.5], [10]
    assert read_map(file, costs=True).to_rows() == [[9.5, inf, 11.5]]


def test_the_missing_tiles_of_a_geotiff_are_walls(tmp_path):
    tiles = {"tiled": True, "blockxsize": 16, "blockysize": 16, "sparse_ok": True}
    with geotiff(file := tmp_path / "a.tif", (16, 32), dtype="uint8", nodata=9, **tiles) as raster:
        raster.write(np.full((16, 16), 5, "u1"), 1, window=((0, 16), (16, 32)))
    assert read_map(file, costs=True).to_rows() == [[inf] * 16 + [5] * 16] * 16


def test_without_rasterio_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(ParseError, match=r"'gis'.*pip install rasterio"):
        read(tiff(np.ones((2, 2))), costs=True)


@pytest.mark.parametrize(("black", "grey"), [(0, 205), (255, 200), (255, 235)])
def test_a_picture_with_much_grey_needs_a_threshold(black, grey):
    content = png([[black, grey, 255, 255]])
    with pytest.raises(InvalidInputError, match=f"threshold={grey + 1} .* threshold={grey} "):
        read(content)
    assert [read(content, threshold=it).cost((0, 1)) for it in (grey + 1, grey)] == [None, 1]


def test_a_public_ros_map_needs_a_threshold(data):
    with pytest.raises(InvalidInputError, match="threshold=206"):
        read_map(data / "ros/tb3_sandbox.pgm")


def test_coloured_ends():
    content = png(
        [[(255, 0, 0), (255, 255, 255), (0, 0, 255)], [(0, 0, 0), (40, 30, 30), (0, 0, 0)]]
    )
    with pytest.raises(InvalidInputError, match=r"walls='black'.*walls='dark'"):
        read(content)
    assert read(content, walls="dark") == Grid.from_text(["#.#", "###"])
    assert read(content, walls="black") == Grid.from_text(["...", "###"])


def test_a_white_margin(run, tmp_path):
    light = np.pad([[char == "." for char in row] for row in MAZE], 2, constant_values=True)
    (file := tmp_path / "maze.png").write_bytes(png(light * 255))
    with pytest.raises(InvalidInputError, match=r"inside=True.*inside=False"):
        read_map(file)
    assert find_path(read_map(file, inside=False), (2, 3), (6, 3)).cost == 12
    assert find_path(read_map(file, inside=True), (2, 3), (6, 3)).cost == 20
    ends = "--from 2,3 --to 6,3"
    for flags, cost in (ends, 20), ("", 20), (f"{ends} --inside", 20), (f"{ends} --no-inside", 12):
        _, out, err = run("path", file, "--json", *flags.split())
        assert (json.loads(out)["cost"], err) == (cost, "")
    status, _, err = run("path", file, "--from", "0,3", "--to", "6,3")
    assert (status, "--inside to wall the margin, or --no-inside" in err) == (2, True)


def test_a_round_maze_has_a_frame_and_loose_obstacles_have_none():
    def drawn(*shapes):
        pen = ImageDraw.Draw(image := Image.new("L", (80, 80), 255))
        for name, *arguments in shapes:
            getattr(pen, name)(*arguments, fill=0, width=2)
        return png(np.asarray(image))

    with pytest.raises(InvalidInputError, match="inside=True"):
        read(drawn(("arc", (9, 9, 70, 70), 10, 170), ("arc", (9, 9, 70, 70), 190, 350)))
    blocks = [
        ("rectangle", (x, y, x + 8, y + 8)) for x, y in [(9, 9), (60, 14), (30, 60), (35, 30)]
    ]
    trap = [("line", [(20, 20), (60, 20), (60, 60), (20, 60)])]
    for shapes in blocks, trap, [("ellipse", (9, 9, 70, 70))]:
        assert read(drawn(*shapes)).cost((0, 0)) == 1


def test_the_margin_is_what_lies_outside_the_hull_of_the_walls(rng):
    for _ in range(30):
        walls = np.reshape([rng.random() < 0.06 for _ in range(99)], (9, 11))
        walls[4, 5] = True
        corners = [
            np.argwhere(walls) + np.array(it) - 0.5 for it in [(0, 0), (0, 1), (1, 0), (1, 1)]
        ]
        sides = ConvexHull(np.vstack(corners)).equations
        centres = np.dstack([*np.indices(walls.shape), np.ones(walls.shape)])
        inside = (centres @ sides.T <= 1e-9).all(axis=2)
        assert read(png(~walls * 255), inside=True) == Grid.from_mask(inside & ~walls)


def saved(save, *arguments):
    save(file := io.BytesIO(), *arguments)
    return file.getvalue()


def workbook(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("[Content_Types].xml", "")
        archive.writestr("xl/workbook.xml", "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved(np.save, np.ones((2, 2))), r"\.npy.*numpy\.load"),
        (saved(np.savez, np.ones((2, 2))), r"\.npz.*numpy\.load"),
        (saved(workbook), r"\.xlsx workbook.*as CSV"),
        (gzip.compress(b"S.G", mtime=0), "gzip"),
        (tiff(np.ones((2, 2)))[:100], "damaged"),
        (tiff(np.ones((2, 2), complex)), "real numbers"),
        (tiff(np.ones((2, 2, 3), "u1"), photometric="rgb"), "one band, and this has 3"),
        ("north: 2\nsouth: 0\nrows: 1\ncols: 2\nnull: 255\n1 255", "GRASS ASCII grid"),
        ("source,target,w\n1,2,5", r"no map.*list of edges.*Graph\.from_edges"),
        ("node1,node2\n1,2", "no map.*list of edges.*With other libraries"),
        ((MAPS / "garden.tmx").read_text(), "no map.*tmx.*With other libraries"),
        ((MAPS / "office.yaml").read_text(), "no map.*ROS.*With other libraries"),
        ('{\n\t"__header__": {"app": "LDtk"}\n}', "no map.*ldtk.*With other libraries"),
        ("c roads\np sp 2 1\na 1 2 7", r"line 2: .*DIMACS.*lists edges.*Graph\.from_edges"),
        ("<NUMBER OF NODES> 2\n<NUMBER OF LINKS> 1\n\t1\t2\t7\t;", r"TNTP.*Graph\.from_edges"),
    ],
    ids=range(15),
)
def test_a_refusal_says_what_the_file_is_and_the_way_in(content, cause):
    with pytest.raises(ParseError, match=cause):
        read(content, costs=True)


def test_a_picture_over_pillows_limit_is_told_that_limit(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    with pytest.raises(ParseError, match="over the limit of 20 cells"):
        read(png(np.ones((5, 5))))


def test_an_array_that_is_too_large_is_told_its_shape_and_no_line():
    for build, shape in (Volume.from_mask, (500,) * 3), (Grid.from_costs, (20_000,) * 2):
        with pytest.raises(InvalidInputError, match=f"^a {' x '.join(map(str, shape))} board"):
            build(np.broadcast_to(1, shape))
