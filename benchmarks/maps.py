"""Single routes and fields on real maps, on terrain and on a graph."""

import random
from statistics import fmean

import networkx as nx
import numpy as np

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
from .peers import ASTAR2D, NETWORKX, PEERS, PYTHON, TCOD, W9, on_graph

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
    ours, runs = [before], []
    for peer in progress(peers, work):
        query = PEERS[peer](costs_of(grid), ways == 8)
        theirs, costs = average(lambda query=query: [query(*pair) for pair in pairs])
        for pair, path, cost in zip(pairs, paths, costs, strict=True):
            agree(f"{work}, {peer}, {pair}", path.cost, cost)
        runs.append((peer, theirs))
        ours.append(average(our_pass)[0])  # Around each peer, since the machine's speed drifts.
    for peer, theirs in runs:
        yield Row(work, peer, fmean(ours), theirs, note=f"first query {first * 1000:.0f} ms")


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
    for source, given in ("lists", costs.tolist()), ("an array", costs):
        grid = Grid.from_costs(given)
        for ways, peers in (4, [PYTHON, ASTAR2D]), (8, [PYTHON, W9]):
            work = f"512x512, costs 1 to 5 from {source}, {ways}-way"
            for row in race(work, grid, ways, pairs, peers[source != "lists" :]):
                row.target = {(4, PYTHON): 10, (8, PYTHON): 6}.get((ways, row.peer))
                yield row
    fractional = Grid.from_costs(rng.uniform(1, 5, (512, 512)).tolist())
    yield from race("512x512, fractional costs from lists, 4-way", fractional, 4, pairs, [PYTHON])
    peak = memory(lambda: distance_field(fractional, (0, 0)))
    yield Fact("512x512, fractional costs from lists: a whole field holds", peak[0], "MB")


def graphs(options):
    rng = random.Random(1)
    shapes = {
        "A road-like": lambda: nx.convert_node_labels_to_integers(nx.grid_2d_graph(250, 400)),
        "A random": lambda: nx.connected_watts_strogatz_graph(100_000, 6, 1, seed=1),
    }
    for shape, build in shapes.items():
        graph, work = build(), f"{shape} graph of 100,000 nodes"
        for _, _, data in graph.edges(data=True):
            data["weight"] = rng.uniform(1, 10)
        copying, copy = timed(Graph.from_networkx, graph)
        pairs = [rng.sample(range(100_000), 2) for _ in range(options.queries)]
        ours, paths = average(
            lambda copy=copy, pairs=pairs: [timed(find_path, copy, *it) for it in pairs]
        )
        for peer, query in on_graph(graph).items():
            theirs, costs = average(lambda query=query, pairs=pairs: [query(*it) for it in pairs])
            agree(work, np.allclose([path.cost for path in paths], costs), True)
            yield Row(work, peer, ours, theirs, 1.2 if peer == NETWORKX else None)
        yield Row(f"{work}, copied from networkx for one query", NETWORKX, copying + ours, theirs)


def single_queries(options):
    """A new array for each query, as when the map changes. Each side converts it, timed."""
    for name in "den520d", "Berlin_0_512":
        grid, queries = load(name, options.queries)
        costs, pairs = costs_of(grid), [(query.start, query.goal) for query in queries]
        work = f"4-way, {name}, from a new array for each query"

        def ours(*pair, costs=costs):
            return find_path(Grid.from_costs(costs), *pair).cost

        seconds, expected = average(lambda pairs=pairs: [timed(ours, *it) for it in pairs])
        for peer in ASTAR2D, TCOD:

            def theirs(*pair, build=PEERS[peer], costs=costs):
                building, query = timed(build, costs, False)
                searching, cost = query(*pair)
                return building + searching, cost

            others, found = average(lambda pairs=pairs: [theirs(*it) for it in pairs])
            agree(work, found, expected)
            yield Row(work, peer, seconds, others)
