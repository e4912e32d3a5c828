"""Paths in order of cost, and stops in the best order."""

import random
from functools import partial
from itertools import islice, product

import networkx as nx
import numpy as np
from scipy.sparse import csgraph, csr_array

from gridroute import Graph, Grid, all_paths, distance_field, find_path, prepare

from .harness import Fact, Row, agree, best, in_turns, timed
from .modes import in_mode
from .prepared import california


def race(work, world, theirs, pairs, count, target, with_networkx=False):
    numbers = {node: number for number, node in enumerate(theirs)}
    matrix = nx.to_scipy_sparse_array(theirs, dtype=float)
    matrix = csr_array((matrix.data, matrix.indices.astype("i4"), matrix.indptr.astype("i4")))

    def ours(start, goal):
        return [path.cost for path in islice(all_paths(world, start, goal, ordered=True), count)]

    def by_scipy(start, goal):
        return csgraph.yen(matrix, numbers[start], numbers[goal], count)

    def by_networkx(start, goal):
        paths = islice(nx.shortest_simple_paths(theirs, start, goal, "weight"), count)
        return [nx.path_weight(theirs, path, "weight") for path in paths]

    peers = [("SciPy's yen", by_scipy, target)] + [("networkx", by_networkx, None)] * with_networkx
    for peer, call, aim in peers:
        passes = [lambda call=call: [timed(call, *it) for it in pairs] for call in (ours, call)]
        (a, costs), (b, others) = in_turns(passes, 2 if aim else 1)
        for one, other in zip(costs, others, strict=True):
            agree(work, len(one) == len(other) and np.allclose(one, other), True)
        yield Row(f"{work}, {count} paths", peer, a, b, aim)


def in_order(options):
    rng, roads = random.Random(1), california()
    pairs = [rng.sample(sorted(roads), 2) for _ in range(4)]
    graph = Graph.from_networkx(roads)
    yield from race("California", graph, roads, pairs, 10, 12, with_networkx=True)
    yield from race("California", graph, roads, pairs, 100, 40)
    costs = np.random.default_rng(1).integers(1, 10, (100, 100))
    terrain = nx.grid_2d_graph(100, 100).to_directed()
    nx.set_edge_attributes(terrain, {(a, b): int(costs[b]) for a, b in terrain.edges}, "weight")
    for count, target in (10, 12), (100, 40):
        work, ends = "100x100, costs 1 to 9", [((5, 5), (90, 80))]
        yield from race(work, Grid.from_costs(costs), terrain, ends, count, target, count == 10)
    # Along a lane of 60 places there is one path, but each place also has a road into the state.
    lane = nx.DiGraph(roads)
    nx.add_path(lane, stops := [("lane", n) for n in range(60)], weight=1)
    lane.add_edges_from([*product(stops[:-1], [0]), (0, stops[0])], weight=1)
    work = "California, where there is only one"
    yield from race(work, Graph.from_networkx(lane), lane, [(stops[0], stops[-1])], 10, None)
    # The same where the goal, too, can be reached from a whole state, which nothing leads into.
    lane.add_edges_from(
        ((-1 - a, -1 - b, data) for a, b, data in roads.to_directed().edges(data=True))
    )
    lane.add_edge(-1, stops[-1], weight=1)
    work = "Two Californias, where there is only one"
    yield from race(work, Graph.from_networkx(lane), lane, [(stops[-6], stops[-1])], 10, None)


def three_routes(world, start, goal, best=None):
    most = 1.5 * (best or find_path(world, start, goal).cost)
    return list(islice(all_paths(world, start, goal, overlap=0.6, max_cost=most), 3))


def different(options):
    rng, graph = random.Random(1), Graph.from_networkx(california())
    pairs = [rng.sample(graph.nodes, 2) for _ in range(40)]
    trips = [(*pair, find_path(graph, *pair).cost) for pair in pairs]

    def fields(start, goal, _):
        return len(distance_field(graph, [start])), len(distance_field(graph, [goal], reverse=True))

    calls = partial(three_routes, graph), fields
    passes = [lambda call=call: [timed(call, *it) for it in trips] for call in calls]
    for mode, is_on in ("plain", False), ("accelerated", True):
        (ours, found), (theirs, _) = in_mode(is_on, partial(in_turns, passes, 3))
        yield Row(f"California, three routes that differ, {mode}", "two fields", ours, theirs, 0.5)
    served = sum(len(routes) == 3 for routes in found)
    yield Fact("Of 40 such trips, those with three routes", served, "trips", least=36)


def stops(options):
    rng, graph = random.Random(1), Graph.from_networkx(california())
    town = prepare(graph)
    for count, most in (12, 0.2), (16, 3):
        home, *via = rng.sample(graph.nodes, count + 1)
        seconds, path = best(find_path, town, home, home, via=via, reorder=True)
        order = sorted(via, key=path.states.index)
        agree("stops", path.cost, find_path(graph, home, home, via=order).cost)
        yield Fact(f"Prepared California, the best order of {count} stops", seconds, "s", most)
