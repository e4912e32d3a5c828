"""The shortest line at any angle. Each pass begins with a fresh grid, so it pays for its tables."""

import numpy as np
from extremitypathfinder import PolygonEnvironment
from skimage.measure import label

from gridroute import Grid, any_angle_path

from .harness import Fact, Row, agree, in_turns, memory, timed
from .maps import costs_of, load
from .peers import W9, w9

QUERIES = 100


def on_a_fresh_grid(costs, queries):
    grid = Grid.from_costs(costs.astype(int).tolist())
    return grid, [timed(any_angle_path, grid, it.start, it.goal) for it in queries]


def against_w9(options):
    for name, target in (
        ("den520d", 1),
        ("Berlin_0_512", 0.7),
        ("8room_000", None),
        ("random512-10-0", None),
    ):
        grid, queries = load(name, QUERIES)
        costs = costs_of(grid)
        theirs = w9(costs, True)
        passes = [
            lambda costs=costs, queries=queries: on_a_fresh_grid(costs, queries)[1],
            lambda theirs=theirs, queries=queries: [theirs(it.start, it.goal) for it in queries],
        ]
        (a, paths), (b, lengths) = in_turns(passes, 3 if target else 1)
        agree(
            name, all(it.cost <= most + 1e-6 for it, most in zip(paths, lengths, strict=True)), True
        )
        saved = 1 - sum(path.cost for path in paths) / sum(lengths)
        yield Row(name, f"{W9}, 8-way", a, b, target, f"{saved:.1%} shorter")
        if not target:
            _, peak = memory(lambda costs=costs, queries=queries: on_a_fresh_grid(costs, queries))
            yield Fact(f"{name}, the most memory over those queries", peak, "MB")


def outline(cells):
    """The corners of a shape without holes or pinches, in order, with the shape on their left."""
    onward = {}
    for row, column in np.argwhere(cells).tolist():
        corners = [(row, column), (row + 1, column), (row + 1, column + 1), (row, column + 1)]
        for side, (down, right) in enumerate([(0, -1), (1, 0), (0, 1), (-1, 0)]):
            if not np.pad(cells, 1)[row + down + 1, column + right + 1]:
                onward[corners[side]] = corners[(side + 1) % 4]
    ring = [min(onward)]
    while onward[ring[-1]] != ring[0]:
        ring.append(onward[ring[-1]])
    triples = zip([ring[-1], *ring], ring, [*ring[1:], ring[0]], strict=False)
    return [(b[0] - 0.5, b[1] - 0.5) for a, b, c in triples if a[0] != c[0] and a[1] != c[1]]


def against_polygons(options):
    grid, queries = load("arena", QUERIES)
    costs = costs_of(grid)
    walls = label(np.pad(costs == 0, 1, constant_values=True), connectivity=2)[1:-1, 1:-1]
    holes = [outline(walls == number)[::-1] for number in range(2, walls.max() + 1)]
    polygons = PolygonEnvironment()
    build, _ = timed(polygons.store, outline(walls != 1), holes)
    passes = [
        lambda: on_a_fresh_grid(costs, queries)[1],
        lambda: [timed(polygons.find_shortest_path, it.start, it.goal) for it in queries],
    ]
    (a, paths), (b, found) = in_turns(passes, 3)
    for path, (_, length) in zip(paths, found, strict=True):
        agree("arena", path.cost, float(length))
    yield Row("arena", "extremitypathfinder", a, b, 10, f"without its {build:.1f} s to build")
