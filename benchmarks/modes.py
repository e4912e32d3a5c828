"""Both modes against the fastest peer for each work, and what `accelerate` itself takes."""

import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import dijkstra3d
import numpy as np
import semita
import tcod.path
from skimage.graph import MCP_Geometric

from gridroute import (
    Graph,
    Grid,
    Step3D,
    Volume,
    accelerate,
    distance_field,
    find_path,
    find_paths,
    prepare,
)
from gridroute._kernels import acceleration

from . import classic, ticks
from .fields import dungeon, roguelike, walking
from .harness import DATA, Fact, Row, agree, evenly, family, in_turns, timed
from .maps import FAMILIES, costs_of, load, step, terrain_and_pairs
from .peers import ASTAR2D, NANO, PEERS, ROUTINGKIT, SEMITA, TCOD, on_graph, routingkit
from .prepared import california

EIGHT_WAY_AIMS = {"8room_000": 1.2, "random512-10-0": 1.2, "maze512-1-0": 0.7}


def in_mode(is_on, one_pass):
    before = acceleration.is_on
    accelerate(is_on)
    try:
        return one_pass()
    finally:
        accelerate(before)


def race(work, ours, peers, target=None, rounds=5):
    """Each is a pass, which returns the seconds and a cost, or an array of them, for each query."""
    passes = [partial(in_mode, True, ours), partial(in_mode, False, ours), *peers.values()]
    (fast, costs), (plain, _), *others = runs = in_turns(passes, rounds)
    for _, answers in runs:
        agree(work, all(map(np.allclose, costs, answers)), True)
    theirs, peer = min((seconds, it) for (seconds, _), it in zip(others, peers, strict=True))
    return Row(work, peer, fast, theirs, target, plain=plain)


def once(call, *arguments):
    return lambda: [timed(call, *arguments)]


def our_trips(rule, pairs):
    def cost(start, goal):
        path = find_path(rule, start, goal)
        return path.states and path.cost

    return lambda: [timed(cost, *pair) for pair in pairs]


def their_trips(queries, pairs):
    return {name: lambda ask=ask: [ask(*it) for it in pairs] for name, ask in queries.items()}


def on_grid(work, rule, pairs, ways, peers, target):
    queries = {peer: PEERS[peer](costs_of(rule.grid), ways == 8) for peer in peers}
    return race(work, our_trips(rule, pairs), their_trips(queries, pairs), target, rounds=3)


def real_maps(options):
    games = FAMILIES["game and city"]
    for ways, peers in (8, [SEMITA, NANO]), (4, [ASTAR2D, TCOD, NANO]):
        rows = {}
        for name in (name for names in FAMILIES.values() for name in names):
            grid, queries = load(name, options.queries)
            pairs = [(query.start, query.goal) for query in queries]
            aim = 1.1 if ways == 4 else 1 if name in games else EIGHT_WAY_AIMS.get(name)
            rows[name] = on_grid(f"{ways}-way, {name}", step(grid, ways), pairs, ways, peers, aim)
            yield rows[name]
        kind, names = ("game and city", games) if ways == 8 else ("all eleven", rows)
        yield family(f"{ways}-way, {kind} maps", [rows[name] for name in names], 2)


def terrain(options):
    costs, pairs = terrain_and_pairs(options.queries)
    grid, work = Grid.from_costs(costs), "512x512 at costs 1 to 5"
    yield on_grid(f"{work}, a 4-way path", step(grid, 4), pairs, 4, [ASTAR2D, TCOD], 1.5)
    rule, doubles = step(grid, 8, charge="mean"), costs.astype(float)
    yield on_grid(f"{work}, an 8-way path", rule, pairs, 8, [SEMITA], 1.7)
    ours = once(lambda: np.asarray(distance_field(rule, [(50, 50)])))
    theirs = once(lambda: semita.cheapest_paths_from(doubles, (50, 50)).costs)
    yield race(f"{work}, a field", ours, {SEMITA: theirs}, 2)
    noise = np.random.default_rng(1).uniform(1, 5, (1000, 1000))
    ours = once(lambda: np.asarray(distance_field(walking(noise), [(100, 100)])))
    theirs = once(lambda: MCP_Geometric(noise).find_costs([(100, 100)])[0])
    yield race("A field over a 1000x1000 raster", ours, {"scikit-image": theirs}, 4.5, rounds=3)


def roads(options):
    theirs, rng = california(), random.Random(1)
    graph = Graph.from_networkx(theirs)
    pairs = [rng.sample(range(len(theirs)), 2) for _ in range(5 * options.queries)]
    pairs = evenly(sorted(pairs, key=lambda pair: find_path(graph, *pair).cost), options.queries)
    peers = their_trips(on_graph(theirs), pairs)
    yield race("California, unprepared", our_trips(graph, pairs), peers, 2.5, rounds=3)
    _, longitudes, latitudes = np.loadtxt(DATA / "roads/cal.cnode").T.tolist()
    peers = their_trips({ROUTINGKIT: routingkit(theirs, (latitudes, longitudes))}, pairs)
    yield race("California, prepared", our_trips(prepare(graph), pairs), peers)


def monsters(height, width, target):
    cells, hero, crowd = dungeon(height, width)
    rule, avoid = roguelike(Grid.from_costs(cells)), dict.fromkeys(crowd, 10)

    def ours():
        return [find_path(rule, it, hero, avoid=avoid).states[-1] for it in crowd]

    def theirs():
        costs = cells.copy()
        costs[tuple(np.transpose(crowd))] = 11
        finder = tcod.path.AStar(costs, diagonal=1.5)
        return [finder.get_path(*it, *hero)[-1] for it in crowd]

    work = f"{width}x{height} dungeon, 30 monsters one by one"
    return race(work, once(ours), {TCOD: once(theirs)}, target, rounds=15)


def games(options):
    yield monsters(50, 80, 0.8)
    yield monsters(200, 200, 1.5)
    maps = {
        "80x50 dungeon": dungeon(50, 80)[0],
        "Berlin_0_512": costs_of(load("Berlin_0_512", 1)[0]),
    }
    for (name, costs), target in zip(maps.items(), [0.7, None], strict=True):
        cells = ticks.in_largest_region(costs)
        source = cells.pop(len(cells) // 2)
        edits = ticks.random_edits(random.Random(1), cells, 10, 20)
        yield in_both(
            partial(ticks.ticks_on, f"{name}, a tick", costs.astype(int), source, edits, target)
        )


def in_both(row_of):
    """A race of another suite, run once in each mode."""
    fast, plain = in_mode(True, row_of), in_mode(False, row_of)
    return replace(fast, plain=fast.theirs / plain.ratio, note="")


def volumes(options):
    rng = np.random.default_rng(1)
    costs = rng.integers(1, 6, (128,) * 3)
    pairs = rng.integers(0, 128, (max(options.queries // 4, 2), 2, 3)).tolist()
    volume, weights = Volume.from_costs(costs), np.asfortranarray(costs, np.float32)
    for neighbours in 6, 26:

        def theirs(start, goal, neighbours=neighbours):
            seconds, route = timed(
                dijkstra3d.dijkstra, weights, start, goal, connectivity=neighbours
            )
            return seconds, costs[tuple(route[1:].T)].sum()

        rule = Step3D(volume, neighbours=neighbours, cut_corners=True, diagonal_costs=(1, 1))
        work = f"A cube of 128 at costs 1 to 5, {neighbours} neighbours"
        yield race(work, our_trips(rule, pairs), their_trips({"dijkstra3d": theirs}, pairs), 1.5, 2)


def ants(options):
    """No compiled loop serves it."""
    yield replace(in_both(lambda: next(classic.ants(options))), target=None)


def threads(options):
    costs, pairs = terrain_and_pairs(200)
    rule = step(Grid.from_costs(costs), 8)
    with ThreadPoolExecutor(2) as pool:
        passes = [once(partial(find_paths, rule, pairs, executor=it)) for it in (pool, None)]
        (two, paths), (one, expected) = in_mode(True, partial(in_turns, passes, 3))
    agree("threads", paths == expected, True)
    yield Row(
        "find_paths on 2 threads, accelerated, 200 routes on terrain", "1 thread", two, one, 1.6
    )


def start_up(options):
    program = (
        "import time; began = time.perf_counter(); import gridroute; gridroute.accelerate(); "
        "print(time.perf_counter() - began)"
    )
    with tempfile.TemporaryDirectory() as cache:
        for when, most in ("the first time", 15), ("from Numba's cache", 1.5):
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            seconds = subprocess.check_output([sys.executable, "-c", program], env=environment)
            yield Fact(f"accelerate(), {when}", float(seconds), "s", most)
