"""Redraw the pictures of the manual: python docs/pictures.py"""

import pathlib
import random
import runpy
import subprocess
import sys
from itertools import islice
from math import inf
from types import SimpleNamespace

from matplotlib import pyplot

from gridroute import (
    Grid,
    Slide,
    Step,
    all_paths,
    any_angle_path,
    distance_field,
    draw,
    evacuate,
    find_path,
    prepare,
    route_ants,
)
from gridroute.formats import read_farm

DOCS = pathlib.Path(__file__).parent
LEVEL = ["S...#.......", "....#..~~~..", ".##.#..~~~..", "....#..~~#..", ".......~~#.G"]
FORK = [
    "#........###",
    "#.######.###",
    "S..#.......G",
    "##.#.####.##",
    "##...####.##",
    "####......##",
]
HALL = [
    "....................",
    "....##.......#......",
    "....##.......#......",
    "....##..###..#......",
    "........###.....##..",
    "........###.....##..",
    "...###..........##..",
    "...###.......#......",
    ".............#......",
]


def landscape():
    """Blocks of wall and of marsh, thrown at random."""
    rng, costs = random.Random(21), [[1] * 80 for _ in range(20)]
    for cost, sizes in [(5, [(5, 8), (7, 5)])] * 8 + [(0, [(9, 1), (1, 9), (3, 3), (7, 1)])] * 34:
        top, left, (height, width) = rng.randrange(-3, 19), rng.randrange(5, 70), rng.choice(sizes)
        for row in costs[max(top, 0) : max(top + height, 0)]:
            row[left : left + width] = [cost] * width
    return Grid.from_costs(costs)


def dissected():
    """The hubs of a prepared map by depth, with a route. It reaches into the index."""
    grid = Grid.from_mask([[cost < inf for cost in row] for row in landscape().to_rows()])
    prepared = prepare(grid)
    found = prepared._index.dissection
    levels = list(map(len, found.lineages))
    hubs = zip(grid._lattice.cells(found.hubs), levels, strict=True)
    heat = {cell: max(levels) - level for cell, level in hubs}
    return draw.svg(grid, field=heat, paths=[find_path(prepared, (3, 1), (16, 78))])


def curves(evacuations, file):
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "gridroute"})
    figure, axes = pyplot.subplots(figsize=(6.4, 2.8), layout="constrained")
    for label, evacuation in evacuations.items():
        axes.plot(range(1, evacuation.turns + 1), list(evacuation.inside()), label=label)
    axes.set(xlabel="Seconds", ylabel="People inside", xlim=0, ylim=0)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(file, metadata={"Date": None})


def school():
    example = SimpleNamespace(**runpy.run_path(DOCS.parent / "examples/school.py"))
    widths = example.widths | {("lobby", "street"): 2}
    wider = evacuate(example.school, example.PEOPLE, example.EXITS, capacity=widths)
    curves({"today": example.today, "a wider front door": wider}, DOCS / "images/inside.svg")
    return draw.svg(example.school, schedule=example.today)


def pictures():
    grid = Grid.from_text(LEVEL, legend={"~": 5})
    ends = grid.find("S"), grid.find("G")
    yield "path", draw.svg(grid, paths=[find_path(grid, *ends)])
    rules = Step(grid, diagonals="both-open"), Slide(grid)
    yield "rules", draw.svg(grid, paths=[find_path(rule, *ends) for rule in rules])
    paths = islice(all_paths(Grid.from_text(FORK), (2, 0), (2, 11), ordered=True), 3)
    yield "alternatives", draw.svg(Grid.from_text(FORK), paths=paths)
    hall, corners = Grid.from_text(HALL), ((2, 0), (6, 19))
    steps = find_path(Step(hall, diagonals="both-open"), *corners)
    lines = [steps, hall.smooth(steps), any_angle_path(hall, *corners)]
    yield "any-angle", draw.svg(hall, paths=lines)
    yield "field", draw.svg(grid, field=distance_field(grid, [ends[0]], max_cost=14))
    rule = Step(landscape(), diagonals="both-open")
    path, field = find_path(rule, (3, 1), (16, 78)), distance_field(rule, [(3, 1)], max_cost=80)
    yield "terrain", draw.svg(rule.grid, paths=[path], field=field)
    yield "hubs", dissected()
    yield "school", school()
    farm = read_farm(DOCS.parent / "examples/maps/farm.txt")
    yield "farm", draw.svg(farm, schedule=route_ants(farm))


if __name__ == "__main__":
    for name, svg in pictures():
        (DOCS / "images" / f"{name}.svg").write_text(svg, "utf-8")
    for name, example in ("campaign", "hex_campaign"), ("hills", "least_cost"):
        script = DOCS.parent / f"examples/{example}.py"
        subprocess.run([sys.executable, script, DOCS / f"images/{name}.svg"], check=True)
