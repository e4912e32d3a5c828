"""Prepared worlds: whole paths and matrices, beside what the index costs to build and to keep."""

import pickle
import random

import networkx as nx
import numpy as np
from scipy.sparse import csgraph

from gridroute import (
    Graph,
    Grid,
    SearchLimitError,
    distance_field,
    distance_matrix,
    find_path,
    prepare,
)

from .harness import DATA, Fact, Row, agree, best, evenly, in_turns, memory, timed
from .maps import costs_of, load, step
from .peers import ASTAR2D, NETWORKX, PEERS, SCIPY, W9, on_graph

UNPREPARED = "unprepared"
# The aims against the compiled peer, 4-way and 8-way.
MAPS = {
    "8room_000": {4: 3, 8: 8},
    "maze512-1-0": {4: 3, 8: 8},
    "512x512, 40% walls": {4: 3, 8: 8},
    "random512-10-0": {4: 1, 8: 2.5},
    "den520d": {4: 2, 8: None},
    "brc202d": {4: 2, 8: None},
    "256x256, costs 1 to 5": {4: 3, 8: 3},
    "AR0011SR": {4: None},
    "32room_000": {8: None},
    "Berlin_0_512": {8: None},
}


def made_up(costs, count):
    """A grid, and pairs of its largest region, spread by length."""
    grid, rng = Grid.from_costs(costs), random.Random(1)
    cells = list(max((distance_field(grid, [(at, at)]) for at in range(100, 120)), key=len))
    pairs = [rng.sample(cells, 2) for _ in range(5 * count)]
    return grid, evenly(sorted(pairs, key=lambda pair: find_path(grid, *pair).cost), count)


def map_and_pairs(name, count):
    rng = np.random.default_rng(1)
    if name.startswith("512x512"):
        return made_up(rng.random((512, 512)) > 0.4, count)
    if name.startswith("256x256"):
        return made_up(rng.integers(1, 6, (256, 256)), count)
    grid, queries = load(name, count)
    return grid, [(query.start, query.goal) for query in queries]


def our_query(world):
    def query(start, goal):
        seconds, path = timed(find_path, world, start, goal)
        return seconds, path.cost

    return query


def compared(work, queries, pairs):
    """The seconds of each query function, once all are seen to agree."""
    runs = in_turns([lambda query=query: [query(*pair) for pair in pairs] for query in queries], 3)
    for _, costs in runs:
        for ours, theirs in zip(runs[0][1], costs, strict=True):
            agree(work, ours, theirs, 1e-6 * (1 + theirs))
    return [seconds for seconds, _ in runs]


def race(work, world, pairs, peers):
    """Rows against each (name, query, aim) and against the unprepared world; then the index."""
    build, prepared = timed(prepare, world)
    queries = [our_query(prepared), our_query(world), *(query for _, query, _ in peers)]
    ours, plain, *others = compared(work, queries, pairs)
    saved = pickle.dumps(prepared._index)
    note = f"built in {build:.1f} s, {memory(lambda: pickle.loads(saved))[0]:.0f} MB"
    rows = [
        Row(work, name, ours, it, aim) for (name, _, aim), it in zip(peers, others, strict=True)
    ]
    pays = (
        f"pays after {build / (plain - ours):,.0f} queries" if plain > 1.1 * ours else "never pays"
    )
    rows.append(Row(work, UNPREPARED, ours, plain, 0.7, f"{note}; {pays}"))
    paths = [find_path(world, *pair).states for pair in pairs]
    near = [
        (path[at], path[min(at + 1 + at % 8, len(path) - 1)])
        for path in paths
        for at in evenly(range(len(path)), 3)
    ]
    indexed, searched = compared(work, queries[:2], near)
    rows.append(Fact(f"{work}, within 8 moves: over unprepared", indexed / searched, "x", 1 / 0.7))
    return rows, prepared


def grids(options):
    for name, aims in MAPS.items():
        grid, pairs = map_and_pairs(name, options.queries)
        for ways, aim in aims.items():
            peer = W9 if ways == 8 else ASTAR2D
            peers = [(peer, PEERS[peer](costs_of(grid), ways == 8), aim)]
            yield from race(f"Prepared {name}, {ways}-way", step(grid, ways), pairs, peers)[0]


def california():
    roads = nx.Graph()
    for line in (DATA / "roads/cal.cedge").read_text().splitlines():
        _, a, b, length = line.split()
        roads.add_edge(int(a), int(b), weight=float(length))
    return roads


def city(side=64):
    """Streets of three stretches to a block. Every other one is one-way, and some are missing."""
    rng, streets = random.Random(1), nx.DiGraph()
    for a, b in nx.grid_2d_graph(side, side).edges:
        line = a[0] if a[0] == b[0] else a[1]
        if line % 8 and rng.random() < 0.15:
            continue
        stops = [a, *((a, b, at) for at in range(4)), b][:: -1 if line % 4 == 1 else 1]
        for here, there in nx.utils.pairwise(stops):
            minutes = rng.uniform(1, 3) / (1 if line % 8 else 2)
            streets.add_edge(here, there, weight=minutes)
            if line % 2 == 0:
                streets.add_edge(there, here, weight=minutes)
    return streets.subgraph(max(nx.strongly_connected_components(streets), key=len)).copy()


def roads(options):
    for name, build in ("California's roads", california), ("a city with one-way streets", city):
        theirs = nx.convert_node_labels_to_integers(build())
        yield from on_roads(f"Prepared: {name}", theirs, options.queries)


def on_roads(work, theirs, count):
    ours, rng = Graph.from_networkx(theirs), random.Random(1)
    matrix = nx.to_scipy_sparse_array(theirs, range(len(theirs)))
    pairs = [rng.sample(range(len(theirs)), 2) for _ in range(5 * count)]
    pairs = evenly(sorted(pairs, key=lambda pair: find_path(ours, *pair).cost), count)

    aims = {SCIPY: 10, NETWORKX: 100}
    peers = [(name, query, aims[name]) for name, query in on_graph(theirs).items()]
    rows, prepared = race(work, ours, pairs, peers)
    yield from rows
    stops = rng.sample(range(len(theirs)), 100)
    seconds, table = best(distance_matrix, prepared, stops)
    others, expected = best(lambda: csgraph.dijkstra(matrix, indices=stops)[:, stops])
    agree(work, np.allclose(table, expected, rtol=1e-9, atol=0), True)
    yield Row(f"{work}, 100x100 matrix", SCIPY, seconds, others, 3)


def refusal(options):
    graph = Graph.from_networkx(nx.gnm_random_graph(100_000, 300_000, seed=1))

    def refused():
        try:
            prepare(graph)
        except SearchLimitError:
            return True
        return False

    seconds, is_refused = timed(refused)
    agree("a random graph", is_refused, True)
    yield Fact("Refusing a random graph of 100,000 nodes", seconds, "s", 10)
