import base64
import io
import math
import pickle
import re
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from gridroute import (
    Farm,
    Graph,
    Grid,
    Hex,
    InvalidInputError,
    Slide,
    Step,
    Volume,
    distance_field,
    draw,
    find_path,
    prepare,
    route_agents,
    route_ants,
    solve_puzzle,
)

GRID = Grid.from_text(["..~.", ".#..", "...."], legend={"~": 5})
NAMES = ["<script>alert(1)</script>", "a&b\"'$x", "]]>\x01", "部屋"]
FARM = Farm(
    5,
    NAMES[0],
    NAMES[3],
    dict.fromkeys(NAMES, (0, 0)),
    [(NAMES[a], NAMES[b]) for a, b in [(0, 1), (1, 2), (2, 3), (0, 3)]],
)


def elements(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def test_text():
    assert draw.text(GRID, paths=[None]) == "..5.\n.#..\n...."
    assert draw.text(GRID, paths=[find_path(Slide(GRID), (1, 0), (2, 3))]) == "..5.\nS#..\n>>>G"
    assert draw.text(GRID, paths=[find_path(Step(GRID, wrap=True), (2, 0), (2, 3))])[-4:] == "S..G"
    assert draw.text(GRID, field=distance_field(GRID, (0, 0), max_cost=3)) == "01..\n1#..\n23.."
    fenced = Grid.from_text("..\n..").with_fences([((0, 0), (0, 1)), ((0, 1), (1, 1))])
    assert draw.text(fenced) == ".|.\n  -\n. ."
    graph = Graph.from_edges([(1, 2), (2, 3)])
    assert draw.text(graph, schedule=route_ants(graph, 1, 3, 4)).splitlines()[1:] == [
        "4 ants: 1 > 2 > 3",
        "bottleneck: 2",
    ]


def test_text_has_a_fields_true_values():
    def shown(world, source=(0, 0)):
        return draw.text(world, field=distance_field(world, source)).splitlines()

    assert shown(Grid.from_text("." * 13)) == [" 0  1  2  3  4  5  6  7  8  9 10 11 12"]
    assert shown(Step(Grid.from_text(["..", "#."]), diagonals="always")) == [
        "   0    1",
        "   # 1.41",
    ]
    fenced = Grid.from_costs([[1, 1], [9, 9]]).with_fences([((0, 0), (1, 0))])
    assert shown(fenced) == [" 0  1", "--", "19 10"]
    assert shown(Volume.from_costs([[[1, 9]], [[5, 2]]]), (0, 0, 0)) == ["09  57"]


def test_boards_and_solutions_as_the_classics_have_them():
    board = ["--", "#-"]
    solution = solve_puzzle(board, (0, 0), (1, 1))
    assert draw.text(board, paths=[solution]) == "Sv\n#G"
    assert draw.svg(board) == draw.svg(Grid.from_text(board))
    assert '"turns":2' in draw.html(board, solution)


def test_a_grids_cells_and_path_are_in_their_places():
    svg = draw.svg(GRID, paths=[find_path(GRID, (0, 0), (2, 0))], field={(0, 0): 0, (2, 3): 5})
    image = Image.open(
        io.BytesIO(base64.b64decode(elements(svg, "image")[0].get("href").split(",")[1]))
    )
    low, high, wall, dear, plain = (
        image.convert("L").getpixel((32 * c + 16, 32 * r + 16))
        for r, c in [(0, 0), (2, 3), (1, 1), (0, 2), (1, 2)]
    )
    assert wall < high < low != plain > dear > wall
    assert elements(svg, "path")[-1].get("d") == "M16 16L16 48L16 80"


@pytest.mark.parametrize("picture", [draw.text, draw.svg])
def test_an_infinite_cost_is_drawn_as_not_reached(picture):
    field = {(0, 0): 0, (0, 1): 1}
    assert picture(GRID, field={**field, (2, 3): float("inf")}) == picture(GRID, field=field)


def test_names_stay_text():
    titles = {title.text for title in elements(draw.svg(FARM, schedule=route_ants(FARM)), "title")}
    assert titles >= {NAMES[0], NAMES[1], "]]>\\x01", "部屋"}


def test_notebooks():
    path = find_path(GRID, (0, 0), (2, 3))
    assert path._repr_svg_() == draw.svg(GRID, paths=[path]) != GRID._repr_svg_() == draw.svg(GRID)
    assert FARM._repr_svg_() == draw.svg(FARM)
    assert pickle.loads(pickle.dumps(path))._repr_svg_() is None


def test_large_and_odd_worlds(rng):
    assert len(draw.svg(Grid.from_text(["." * 1024] * 1024))) < 20_000
    names = list(map(str, range(rng.choice([1, 2, 30, 200]))))
    rooms = {name: (rng.randrange(-9, 9) ** 400, rng.randrange(9)) for name in names}
    farm = Farm(9, names[0], names[-1], rooms, [rng.choices(names, k=2) for _ in names * 2])
    circles = elements(draw.svg(farm, schedule=route_ants(farm)), "circle")
    assert len({(circle.get("cx"), circle.get("cy")) for circle in circles}) == len(names)
    assert not elements(draw.svg(Graph.from_edges([])), "circle")


@pytest.mark.parametrize(
    "call",
    [
        lambda: draw.svg(5),
        lambda: draw.svg(GRID, positions={}),
        lambda: draw.svg(FARM, positions={}),
        lambda: draw.svg(FARM, positions=dict.fromkeys(NAMES, (0, math.nan))),
        lambda: draw.svg(GRID, paths=find_path(GRID, (0, 0), (0, 1))),
        lambda: draw.text(GRID, field={(-1, 0): 1}),
        lambda: draw.svg(GRID, schedule=route_ants(FARM)),
        lambda: draw.html(GRID, None),
        lambda: draw.svg(GRID, field={(0, 0): -5}),
        lambda: draw.text(GRID, field={(0, 0): float("nan")}),
    ],
)
def test_bad_input(call):
    with pytest.raises(InvalidInputError):
        call()


def test_a_field_may_be_rows_and_a_plan_is_no_schedule():
    grid = Grid.from_text([".#.", "..."])
    field = distance_field(grid, [(0, 0)])
    assert draw.svg(grid, field=field.to_rows()) == draw.svg(grid, field=field)
    with pytest.raises(InvalidInputError, match="2 rows of 3"):
        draw.svg(grid, field=[[0, 1]])
    with pytest.raises(InvalidInputError, match="html draws a Plan"):
        draw.svg(grid, schedule=route_agents(grid, [(0, 0)], [(1, 1)]))


def test_a_notebook_shows_a_large_world_scaled_down_and_says_so():
    grid = Grid.from_costs(np.random.default_rng(0).uniform(1, 5, (2048, 2048)))
    gaps = ["#" * 300 + ".", "." + "#" * 300]
    snake = Grid.from_text([gaps[row // 2 % 2] if row % 2 else "." * 301 for row in range(301)])
    names = list(map(str, range(20_000)))
    for shown, note in [
        (grid, "2048 x 2048, scaled down: 1 row and column in 6"),
        (find_path(grid, (0, 0), (3, 9)), "scaled down"),
        (find_path(snake, (0, 0), (300, 300)), "scaled down: in outline"),
        (Grid.from_text("." * 10**6), "scaled down"),
        (Farm(1, "0", "9", dict.fromkeys(names, (0, 0)), list(pairwise(names))), "of 20,000 rooms"),
    ]:
        picture = shown._repr_svg_()
        assert note in "".join(ElementTree.fromstring(picture).itertext())
        assert len(picture) < 500_000


@pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])
def test_hexagons_are_drawn_with_their_neighbours_all_round(layout):
    rule = Hex(Grid.from_text(["....."] * 5), layout=layout)
    paths = [find_path(rule, (2, 2), cell) for cell, _ in rule.moves((2, 2))]
    cells, *moves = (it.get("d") for it in elements(draw.svg(rule, paths=paths), "path"))
    assert cells.count("z") == 25
    for move in moves:
        x1, y1, x2, y2 = map(float, re.findall(r"[\d.]+", move))
        assert math.hypot(x2 - x1, y2 - y1) == pytest.approx(40, abs=0.2)
    assert paths[0]._repr_svg_() == draw.svg(prepare(rule), paths=paths[:1])
    assert rule._repr_svg_() == draw.svg(rule) != draw.svg(Step(rule.grid)) == draw.svg(rule.grid)
    assert cells in draw.html(rule, route_agents(rule, [(0, 0)], [(4, 4)]))


def test_the_corners_of_a_smoothed_path_are_drawn():
    grid = Grid.from_text(["....."] * 3)
    corners = grid.smooth(find_path(grid, (0, 0), (2, 4)))
    line = elements(draw.svg(grid, paths=[corners]), "path")[-1]
    assert (line.get("d"), line.get("stroke-dasharray")) == ("M16 16L144 80", "none")
    assert draw.text(grid, paths=[corners]) == "S*...\n..*..\n...*G"
