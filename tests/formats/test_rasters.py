"""Rasters as GIS tools save them, pictures as people draw them, and files that are no maps."""

import gzip
import io
import json
import zipfile
from math import inf, nan

import numpy as np
import pytest
import tifffile
from helpers import RESAVES
from PIL import Image
from scipy.spatial import ConvexHull

from gridroute import Grid, InvalidInputError, ParseError, Volume, find_path
from gridroute.formats import read_map

ESRI = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value 255\n1 255 1\n2 3 4\n"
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
    [
        ("u2", 65535, 0, "miniswhite"),
        ("u1", 255, 0, "miniswhite"),
        ("f4", 1, 0, "miniswhite"),
        ("u4", 70_000, 2**32 - 1, "minisblack"),
        ("i4", 70_000, 2**31 - 1, "minisblack"),
        ("i4", 300, 65535, "minisblack"),
        ("i2", 0, 32767, "minisblack"),
    ],
)
def test_a_tiff_of_any_depth_reads_as_it_is_shown(dtype, black, white, photometric):
    content = tiff(np.array([[black, white]], dtype), photometric=photometric)
    assert read(content).to_rows() == [[inf, 1]]


def test_coloured_ends():
    content = png(
        [[(255, 0, 0), (255, 255, 255), (0, 0, 255)], [(0, 0, 0), (40, 30, 30), (0, 0, 0)]]
    )
    with pytest.warns(UserWarning, match="walls='black'"):
        assert read(content) == read(content, walls="dark") == Grid.from_text(["#.#", "###"])
    assert read(content, walls="black") == Grid.from_text(["...", "###"])


def test_a_white_margin(run, tmp_path):
    light = np.pad([[char == "." for char in row] for row in MAZE], 2, constant_values=True)
    (file := tmp_path / "maze.png").write_bytes(png(light * 255))
    assert find_path(read_map(file), (2, 3), (6, 3)).cost == 12
    assert find_path(read_map(file, inside=True), (2, 3), (6, 3)).cost == 20
    ends = "--from", "2,3", "--to", "6,3"
    assert "--inside walls the margin" in run("path", file, *ends)[2]
    for flags in ends, ():
        _, out, err = run("path", file, "--inside", "--json", *flags)
        assert (json.loads(out)["cost"], err) == (20, "")
    assert run("path", file, "--from", "2,3", "--to", "3,9")[2] == ""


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
        (tiff(np.ones((2, 2))), r"Pillow cannot decode this TIFF.*Grid\.from_costs"),
        (tiff(np.ones((2, 2)), bigtiff=True), r"this BigTIFF.*Grid\.from_costs"),
        (tiff(np.ones((2, 2, 3), "u1"), photometric="rgb"), "one band, and this has 3"),
        ("c roads\np sp 2 1\na 1 2 7", r"line 2: .*DIMACS.*lists edges.*Graph\.from_edges"),
        ("<NUMBER OF NODES> 2\n<NUMBER OF LINKS> 1\n\t1\t2\t7\t;", r"TNTP.*Graph\.from_edges"),
    ],
    ids=range(9),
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
