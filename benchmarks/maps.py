"""Single routes and fields on real maps, on terrain and on a graph."""

import random

import networkx as nx
import numpy as np
import tcod.path

from gridroute import Graph, Grid, Step, distance_field, find_path
from gridroute.formats import read_map, read_scenarios

from .harness import (
    DATA,
    Fact,
    Row,
    agree,
    average,
    evenly,
    family,
    memory,
    progress,
    settle,
    timed,
)
from .peers import ASTAR2D, PEERS, PYTHON, TCOD, W9

FAMILIES = {
    "game and city": [
        "den520d",
        "brc202d",
        "AR0011SR",
        "Aftershock",
        "Berlin_0_512",
        "Berlin_0_1024",
    ],
    "open": ["32room_000", "maze512-32-0"],
    "cluttered": ["8room_000", "maze512-1-0", "random512-10-0"],
}
FAMILY_TARGETS = {
    (8, "game and city", PYTHON): 150,
    (8, "game and city", W9): 5,
    (4, "game and city", ASTAR2D): 1.5,
    (4, "game and city", TCOD): 3,
    (4, "cluttered", TCOD): 1,
}
MAP_TARGETS = {(8, "cluttered", PYTHON): 4}


def load(name, count):
    """A map, and queries spread evenly from its shortest to its longest."""
    file = DATA / "movingai" / f"{name}.map"
    queries = sorted(read_scenarios(f"{file}.scen"), key=lambda query: query.length)
    return read_map(file), evenly(queries, count)


def costs_of(grid):
    return np.nan_to_num(np.array(grid.to_rows(), float), posinf=0)


def step(grid, ways, **options):
    return Step(grid, diagonals="both-open" if ways == 8 else "never", **options)


def race(work, grid, ways, pairs, peers, published=None):
    """Yield a row for each peer. The first query, which builds any tables, is timed apart."""
    rule = step(grid, ways)
    settle()
    first, _ = timed(find_path, rule, *pairs[len(pairs) // 2][::-1])

    def our_pass():
        return [timed(find_path, rule, *pair) for pair in pairs]

    before, paths = average(our_pass)
    for path, length in zip(paths, published or (), strict=False):
        agree(work, path.cost, length, 0.01)
    for peer in progress(peers, work):
        query = PEERS[peer](costs_of(grid), ways == 8)
        theirs, costs = average(lambda query=query: [query(*pair) for pair in pairs])
        for pair, path, cost in zip(pairs, paths, costs, strict=True):
            agree(f"{work}, {peer}, {pair}", path.cost, cost)
        after, _ = average(our_pass)  # On both sides of the peer, since the machine's speed drifts.
        yield Row(
            work, peer, (before + after) / 2, theirs, note=f"first query {first * 1000:.1f} ms"
        )
        before = after


def real_maps(ways, peers, options):
    for kind, names in FAMILIES.items():
        rows = []
        for name in names:
            grid, queries = load(name, options.queries)
            pairs = [(query.start, query.goal) for query in queries]
            lengths = [query.length for query in queries] if ways == 8 else None
            for row in race(f"{ways}-way, {name}", grid, ways, pairs, peers, lengths):
                row.target = MAP_TARGETS.get((ways, kind, row.peer))
                rows.append(row)
                yield row
        for peer in peers:
            of_peer = [row for row in rows if row.peer == peer]
            yield family(
                f"{ways}-way, {kind} maps", of_peer, FAMILY_TARGETS.get((ways, kind, peer))
            )


def eight_way(options):
    yield from real_maps(8, [PYTHON, W9], options)

    def with_tables():
        grid, queries = load("Berlin_0_1024", 3)
        for diagonals in "never", "both-open", "one-open", "always":
            find_path(Step(grid, diagonals=diagonals), queries[1].start, queries[1].goal)
        return grid

    held, peak = memory(with_tables)
    yield Fact("1024x1024 with the tables of all four diagonal rules: held", held, "MB", 32)
    yield Fact("1024x1024, reading it and building those tables: peak memory", peak, "MB")


def four_way(options):
    yield from real_maps(4, [ASTAR2D, TCOD], options)


def terrain_and_pairs(count, rng=None):
    rng = rng or np.random.default_rng(1)
    costs = rng.integers(1, 6, (512, 512))
    return costs, [tuple(map(tuple, pair)) for pair in rng.integers(0, 512, (count, 2, 2)).tolist()]


def terrain(options):
    rng = np.random.default_rng(1)
    costs, pairs = terrain_and_pairs(options.queries, rng)
    grid, work = Grid.from_costs(costs), "512x512, costs 1 to 5"
    for ways, peers in (4, [PYTHON, ASTAR2D]), (8, [PYTHON, W9]):
        for row in race(f"{work}, {ways}-way path", grid, ways, pairs, peers):
            row.target = {(4, PYTHON): 10, (8, PYTHON): 6}.get((ways, row.peer))
            yield row
    fractional = Grid.from_costs(rng.uniform(1, 5, (512, 512)))
    yield from race("512x512, fractional costs, 4-way path", fractional, 4, pairs, [PYTHON])
    # tcod takes whole numbers only, so its diagonals cost 3 for a straight step's 2.
    for ways, straight, diagonal, target in (4, 1, 0, 0.5), (8, 2, 3, None):
        rule = grid if ways == 4 else Step(grid, diagonals="always", diagonal_cost=1.5)
        ours = theirs = 0
        for source, _ in progress(pairs[:8], f"{ways}-way fields"):
            seconds, field = timed(distance_field, rule, [source])
            totals = tcod.path.maxarray(costs.shape, np.int32)
            totals[source] = 0
            theirs += timed(tcod.path.dijkstra2d, totals, costs, straight, diagonal, out=totals)[0]
            ours += seconds
            agree(work, np.array_equal(np.array(field.to_rows()) * straight, totals), True)
        count = len(pairs[:8])
        yield Row(
            f"{work}, {ways}-way field", "tcod dijkstra2d", ours / count, theirs / count, target
        )
    yield Fact(
        f"{work}, 4-way field: peak memory", memory(lambda: distance_field(grid, (0, 0)))[1], "MB"
    )


def graphs(options):
    rng = random.Random(1)
    shapes = {
        "road-like": lambda: nx.convert_node_labels_to_integers(nx.grid_2d_graph(250, 400)),
        "random": lambda: nx.connected_watts_strogatz_graph(100_000, 6, 1, seed=1),
    }
    for shape, build in shapes.items():
        theirs = build()
        for _, _, data in theirs.edges(data=True):
            data["weight"] = rng.uniform(1, 10)
        ours, mine, others = Graph.from_networkx(theirs), 0, 0
        settle()
        for _ in progress(range(options.queries), shape):
            pair = rng.sample(range(100_000), 2)
            a, path = timed(find_path, ours, *pair)
            b, (cost, _) = timed(nx.bidirectional_dijkstra, theirs, *pair)
            agree(shape, path.cost, cost)
            mine, others = mine + a / options.queries, others + b / options.queries
        yield Row(
            f"{shape} graph of 100,000 nodes", "networkx bidirectional_dijkstra", mine, others, 1.2
        )
