"""Indexes that follow chains of edits, against SciPy and networkx."""

import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product
from math import inf

import networkx as nx
import numpy as np
import pytest
from helpers import searches
from scipy.sparse import csgraph
from worlds import COSTS, distances, edited, graph_of, random_grid_world, random_volume_world

from gridroute import (
    Graph,
    Grid,
    InvalidInputError,
    SearchLimitError,
    Slide,
    Step,
    distance_matrix,
    find_path,
    prepare,
)
from gridroute._questions import prepare as preparing


@pytest.fixture
def builds(monkeypatch):
    """A list that gains an item whenever an index is built from nothing."""
    calls, build = [], preparing.build_index
    monkeypatch.setattr(preparing, "build_index", lambda *given: calls.append(1) or build(*given))
    return calls


def assert_like_scipy(prepared, costs, rng):
    """The matrix has the cost of each move, and infinity for none."""
    sources, nodes = rng.choices(range(len(costs)), k=2), list(range(len(costs)))
    known = csgraph.dijkstra(csgraph.csgraph_from_dense(costs, null_value=inf), indices=sources)
    assert np.allclose(distance_matrix(prepared, sources, nodes), known, rtol=1e-9, atol=0)
    for (source, row), goal in product(zip(sources, known, strict=True), rng.choices(nodes, k=3)):
        path = find_path(prepared, source, goal)
        assert (path is None) == (row[goal] == inf)
        if path:
            assert (path.states[0], path.states[-1]) == (source, goal)
            walked = sum(costs[move] for move in pairwise(path.states))
            assert [path.cost, walked] == pytest.approx([row[goal]] * 2, rel=1e-9, abs=0)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("prices", [[1, 2, 3, 9], [0.25, 1, 2**0.5, 7.3], [0, 1, 2, 5]])
def test_two_hundred_changes_to_a_graph(rng, tiny_blocks, builds, directed, prices):
    streets = nx.convert_node_labels_to_integers(nx.grid_2d_graph(6, 7)).to_directed()
    edges = {ends: rng.choice(prices) for ends in streets.edges if rng.random() < 0.7}
    graph, town, kept = Graph.from_edges(edges, directed=directed, nodes=range(42)), None, []
    for _ in range(200):
        size, there = len(graph.nodes), [edge[:2] for edge in graph.edges()]
        kind = rng.choice(["close", "close", "price", "street", "street", "street", "road", "node"])
        ends = rng.choice(there if kind in ("close", "price") else list(streets.edges))
        if kind in ("road", "node"):
            ends = rng.randrange(size), rng.randrange(size) if kind == "road" else size
        graph = graph.with_edges({ends: None if kind == "close" else rng.choice(prices)})
        town, costs = prepare(graph, reuse=town), np.full([len(graph.nodes)] * 2, inf)
        for a, b, cost in graph.edges():
            costs[a, b] = costs[(a, b) if directed else (b, a)] = cost
        assert_like_scipy(town, costs, rng)
        kept.append((town, costs))
    assert len(builds) < (60 if 0 in prices else 10)
    with ThreadPoolExecutor(2) as pool:  # The earlier ones still answer for their own worlds.
        list(pool.map(lambda it: assert_like_scipy(*it, rng), kept[::20]))


def test_two_hundred_changes_to_a_grid(rng, tiny_blocks, builds, tmp_path):
    cells, rule = list(product(range(9), repeat=2)), Step(Grid.from_costs([[1] * 9] * 9))
    town = None
    for tick in range(200):
        if tick % 50 == 49:  # The chain goes on from a file.
            prepare(town, cache=tmp_path / "index")
            town = prepare(rule, cache=tmp_path / "index")
        rule = edited(rule, {cell: int(rng.random() < 0.6) for cell in rng.sample(cells, 2)})
        town, graph = prepare(rule, reuse=town), graph_of(rule)
        known = csgraph.dijkstra(nx.to_scipy_sparse_array(graph))
        assert distance_matrix(town, list(graph)) == known.tolist()
        if path := find_path(town, *rng.choices(cells, k=2)):
            assert nx.path_weight(graph, path.states, "weight") == path.cost
    assert len(builds) == 1


def test_every_rule_and_option(rng, tiny_blocks):
    for _ in range(25):
        costs, town = rng.choice(list(COSTS.values())), None
        is_flat = rng.random() < 0.8
        rule, _, cells = (
            random_grid_world(rng, 8, costs) if is_flat else random_volume_world(rng, 4)
        )
        for _ in range(0 if isinstance(rule, Slide) and rule.stop == "anywhere" else 6):
            changed = rng.choices(cells, k=rng.choice([1, 1, 4]))
            rule = edited(rule, {cell: rng.choice([0, rng.choice(costs)]) for cell in changed})
            town, graph = prepare(rule, reuse=town), graph_of(rule)
            known = distances(graph, [start := rng.choice(cells)])
            expected = [known.get(cell, inf) for cell in cells]
            assert distance_matrix(town, [start], cells)[0] == pytest.approx(expected, rel=1e-9)
            for goal in rng.choices(cells, k=4):
                path = find_path(town, start, goal)
                cost = nx.path_weight(graph, path.states, "weight") if path else inf
                assert cost == pytest.approx(known.get(goal, inf), rel=1e-9)


def test_a_closure_that_overflows_the_slots():
    """Without the spokes to its centre, a wheel's rim is too long for 16 bits."""
    rim, spokes = {(n, n + 1): 9 for n in range(3000)}, {}
    for leaf in range(0, 3000, 2):  # A tree of spokes, since a node of many edges takes 32 bits.
        at = 4096 + leaf
        spokes |= {(leaf, ("spoke", at)): 1}
        while at > 1:
            spokes[("spoke", at), ("spoke", at := at // 2)] = 1
    graph = Graph.from_edges(rim | spokes)
    town = prepare(graph)
    assert town._index.units.bits == 16
    closed = graph.with_edges({ends: None for ends in spokes if isinstance(ends[0], int)})
    assert find_path(prepare(closed, reuse=town), 0, 3000).cost == 27_000


def test_a_repair_that_overflows_is_given_up(builds):
    chain = Graph.from_edges({(n, n + 1): 1 for n in range(999)})
    town = prepare(chain)
    assert (town._index.units.bits, town._index.has_headroom) == (16, True)
    for at in range(50, 1000, 100):  # No one of these is too large for a slot, but their sum is.
        chain = chain.with_edges({(at, at + 1): 4001})
        town = prepare(chain, reuse=town)
        assert find_path(town, 0, 999).cost == 999 + 4000 * (at // 100 + 1)
    assert len(builds) < 5


@pytest.mark.parametrize("cost", [3, 0.5, 2.0, 10**12 + 1, 0])
def test_a_cost_that_needs_another_unit(cost):
    chain = Graph.from_edges({(n, n + 1): 2 for n in range(999)})
    town = prepare(chain.with_edges({(500, 501): cost}), reuse=prepare(chain))
    assert find_path(town, 0, 999).cost == 1996 + cost


def test_an_unrelated_world_is_built_anew():
    chain = Graph.from_edges({(n, n + 1): n for n in range(999)})
    backwards = Graph.from_edges({(n, n - 1): 1 for n in range(999, 0, -1)})
    for earlier in backwards, Grid.from_text(".."):
        assert find_path(prepare(chain, reuse=prepare(earlier)), 0, 999).cost == sum(range(999))
    with pytest.raises(InvalidInputError, match="what prepare returned"):
        prepare(chain, reuse=chain)
    with pytest.raises(SearchLimitError, match="max_memory"):
        prepare(chain, reuse=prepare(chain), max_memory=100)


def test_a_repaired_index_pickles_and_lets_the_earlier_one_go(builds):
    ring = Graph.from_networkx(nx.cycle_graph(1000))
    town = prepare(ring)
    earlier = weakref.ref(town._index)
    town = prepare(ring.with_edges({(100, 101): None}), reuse=town)
    assert (earlier(), len(builds)) == (None, 1)
    assert find_path(pickle.loads(pickle.dumps(town)), 0, 400).cost == 600


def test_avoid_takes_the_indexed_path_if_that_is_clear():
    town = prepare(Graph.from_networkx(nx.cycle_graph(3000)))
    for avoid, cost, is_searched in (
        ([2000], 1400, False),
        ({700: 5}, 1405, True),
        ([700], 1600, True),
    ):
        with searches() as names:
            assert find_path(town, 0, 1400, avoid=avoid).cost == cost
        assert ("graph.path" in names) == is_searched


def test_an_index_that_only_just_fits_goes_without_repairs(builds, tmp_path):
    costs = np.random.default_rng(1).integers(1, 6, (80, 80))
    rule = Step(Grid.from_costs(costs))
    most = prepare(rule)._index.size * 0.9
    for _ in range(2):
        town = prepare(rule, max_memory=most, cache=tmp_path / "index")
    rule = edited(rule, {(0, 1): 0})
    town = prepare(rule, max_memory=most, reuse=town)
    assert (len(builds), town._index.size <= most) == (3, True)
    assert distance_matrix(town, [(0, 0)], [(49, 49)]) == [[find_path(rule, (0, 0), (49, 49)).cost]]


@pytest.mark.parametrize("walls", [0.2, 0.5])
def test_repairs_never_make_an_index_twice_as_large(builds, walls):
    rng = np.random.default_rng(0)
    grid = Grid.from_mask(rng.random((60, 60)) > 0.2)
    town = prepare(grid)
    for edit in range(1, 601):
        grid = grid.with_cells({tuple(rng.integers(60, size=2)): int(rng.random() > walls)})
        town = prepare(grid, reuse=town)
        if edit % 100 == 0:
            fresh = prepare(grid)._index
            assert town._index.size <= 2 * fresh.size
            assert len(pickle.dumps(town._index)) <= 2 * len(pickle.dumps(fresh))
    assert len(builds) < 60


def test_a_star_takes_time_in_step_with_its_rays():
    """In quadratic time, this would take many minutes."""
    star = prepare(Graph.from_edges([(0, ray, ray) for ray in range(1, 30_000)]))
    assert find_path(star, 7, 29_999).cost == 30_006
