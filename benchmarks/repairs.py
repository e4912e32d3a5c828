"""An index that follows edits, and one that is loaded from a file; against building it anew."""

import pathlib
import random
import tempfile
from dataclasses import replace
from statistics import fmean

import networkx as nx
import numpy as np

from gridroute import Graph, Grid, Step, find_path, prepare

from .harness import Fact, Row, agree, best, settle, timed
from .maps import load
from .peers import SCIPY, on_graph
from .prepared import california, city, compared, our_query

BUILD = "our full build"


def closed(world, states):
    """The world without the move between two states, or with a wall on the first."""
    if isinstance(world, Graph):
        return world.with_edges({states: None})
    return replace(world, grid=world.grid.with_cells({states[0]: None}))


def on_a_route(rng, town, pairs):
    """The ends of a route, and a move of it."""
    while not (path := find_path(town, *(pair := rng.choice(pairs)))) or path.moves < 3:
        pass
    at = rng.randrange(1, path.moves)
    return pair, path.states[at : at + 2]


def closures(work, world, pairs, target, count=20):
    """Each closure is of the same world, and the edit counts in the time."""
    settle()
    rng, times, (build, town) = random.Random(1), [], timed(prepare, world)
    settle()
    for _ in range(count):
        pair, move = on_a_route(rng, town, pairs)
        seconds, repaired = timed(lambda move=move: prepare(closed(world, move), reuse=town))
        paths = find_path(repaired, *pair), find_path(closed(world, move), *pair)
        agree(work, *(path and path.cost for path in paths))
        times.append(seconds)
    note = f"the slowest of {count} took {max(times) * 1000:,.0f} ms"
    return Row(f"{work}, an edit and a repair", BUILD, fmean(times), build, target, note), town


def loading(work, world):
    with tempfile.TemporaryDirectory() as folder:
        file = pathlib.Path(folder) / "index"
        settle()
        build, town = timed(prepare, world)
        prepare(town, cache=file)
        seconds, _ = best(prepare, world, cache=file)
        note = f"a file of {file.stat().st_size / 1e6:.1f} MB"
    return Row(f"{work}, loading from a file", BUILD, seconds, build, 10, note)


def roads(options):
    rng = random.Random(1)
    for work, make, target in (
        ("A city with one-way streets", city, 15),
        ("California", california, 50),
    ):
        theirs = nx.convert_node_labels_to_integers(make())
        graph = Graph.from_networkx(theirs)
        pairs = [rng.sample(range(len(theirs)), 2) for _ in range(100)]
        row, town = closures(work, graph, pairs, target)
        yield row
    yield loading(work, graph)
    added = [timed(prepare, graph.with_edges({tuple(it): 1}), reuse=town)[0] for it in pairs[:5]]
    yield Fact("California, a repair for a new road between any two places", fmean(added), "s")
    for _ in range(100):
        _, move = on_a_route(rng, town, pairs)
        graph = closed(graph, move)
        town = prepare(graph, reuse=town)
        theirs.remove_edge(*move)
    pairs = [pair for pair in pairs if find_path(town, *pair)][: options.queries]
    work = "California, a path after 100 repairs"
    yield Row(work, SCIPY, *compared(work, [our_query(town), on_graph(theirs)[SCIPY]], pairs), 7)


def grids(options):
    for name, target in ("den520d", None), ("8room_000", 100):
        grid, queries = load(name, options.queries)
        row, town = closures(name, Step(grid), [(it.start, it.goal) for it in queries], target)
        yield row
    rng, walls = random.Random(1), np.argwhere(np.isinf(grid.to_rows())).tolist()
    dug = [grid.with_cells({tuple(wall): 1}) for wall in rng.sample(walls, 20)]
    seconds = fmean(timed(prepare, it, reuse=town)[0] for it in dug)
    yield Row(f"{name}, a repair for a wall dug away", BUILD, seconds, row.theirs)
    yield loading("den520d", load("den520d", 1)[0])
    terrain = Step(Grid.from_costs(np.random.default_rng(1).integers(1, 6, (200, 200))))
    yield closures("200x200, costs 1 to 5", terrain, [((5, 5), (190, 180))], None, 4)[0]
