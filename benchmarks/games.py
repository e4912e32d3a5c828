"""What a game does each frame: edit the map, ask short questions, look for the nearest goal."""

import random
from statistics import median

import numpy as np

from gridroute import Grid, distance_field, find_nearest, find_path

from .harness import Fact, Row, agree, progress, settle, timed
from .maps import costs_of, load, step
from .peers import PEERS, PYTHON


def doors(options):
    grid, queries = load("Berlin_0_512", options.queries)
    ours = theirs = short = 0
    for query in progress(queries, "doors"):
        route = find_path(step(grid, 8), query.start, query.goal).states
        door = {route[len(route) // 2]: None}
        peer = PEERS[PYTHON](costs_of(grid.with_cells(door)), True)
        settle()

        def edit_and_ask(start, goal, door=door):
            return find_path(step(grid.with_cells(door), 8), start, goal)

        seconds, path = timed(edit_and_ask, query.start, query.goal)
        other, cost = peer(query.start, query.goal)
        agree("a closed door", path.cost if path else 0, cost)
        ours, theirs = ours + seconds, theirs + other
        short += timed(edit_and_ask, route[0], route[min(10, len(route) // 2 - 1)])[0]
    count = len(queries)
    yield Row("Berlin_0_512, with_cells and a query", PYTHON, ours / count, theirs / count, 15)
    yield Fact("Berlin_0_512, with_cells and a 10-step query", short / count * 1000, "ms")


def locality(options):
    """The same questions on one tile of terrain, alone and repeated to fill a large map."""
    rng = np.random.default_rng(1)
    walls = rng.random((64, 64)) < 0.1
    cells = [(r, c) for r in range(22, 42) for c in range(22, 42) if not walls[r, c]]
    for ground, costs in ("plain", 1), ("weighted", rng.integers(1, 6, (64, 64))):
        tile = (~walls * costs).astype(np.uint8)
        grids = {
            size: Grid.from_costs(np.tile(tile, (size // 64,) * 2)) for size in (64, 2048, 4096)
        }
        for ways in 4, 8:
            rules = {size: step(grid, ways) for size, grid in grids.items()}
            paths = (find_path(rules[64], *pair) for pair in zip(cells, cells[::-1], strict=True))
            pairs = [
                (path.states[0], path.states[10]) for path in paths if path and path.moves > 10
            ]
            for work, size, ask in [
                ("a 10-step query", 4096, find_path),
                ("a range of 10", 2048, lambda rule, at, _: distance_field(rule, at, max_cost=10)),
            ]:
                small, large = (
                    median(timed(ask, rules[n], *pair)[0] for pair in pairs) for n in (64, size)
                )
                yield Fact(
                    f"{work}, {ground} {ways}-way: {size}x{size} over 64x64", large / small, "x", 3
                )


def nearest(options):
    grid, queries = load("Berlin_0_512", 10_000)
    rng = random.Random(1)
    for ways in 4, 8:
        rule, ours, theirs = step(grid, ways), 0, 0
        find_path(rule, queries[-1].start, queries[-1].goal)  # Both sides get built tables.
        for _ in progress(range(options.queries), "nearest"):
            start, goals = (
                rng.choice(queries).start,
                [query.goal for query in rng.sample(queries, 100)],
            )
            seconds, path = timed(find_nearest, rule, start, goals)
            runs = [timed(find_path, rule, start, goal) for goal in goals]
            agree("the nearest goal", path.cost, min(each.cost for _, each in runs if each))
            ours, theirs = ours + seconds, theirs + sum(seconds for seconds, _ in runs)
        work = f"Berlin_0_512, {ways}-way, nearest of 100 goals"
        yield Row(
            work, "100 calls of find_path", ours / options.queries, theirs / options.queries, 20
        )


def sealed(options):
    grid, queries = load("Berlin_0_512", options.queries)
    row, column = queries[-1].goal
    ring = {(row + a, column + b): None for a in (-1, 0, 1) for b in (-1, 0, 1) if a or b}
    ring = {cell: None for cell in ring if 0 <= min(cell) <= max(cell) < 512}
    rule = step(grid.with_cells(ring), 8)
    runs = [timed(find_path, rule, query.start, (row, column)) for query in queries]
    agree("a sealed goal", [path for _, path in runs], [None] * len(runs))
    yield Fact("Berlin_0_512, a sealed-off goal: first query", runs[0][0] * 1000, "ms")
    yield Fact(
        "Berlin_0_512, a sealed-off goal: later ones", median(s for s, _ in runs[1:]) * 1000, "ms"
    )
