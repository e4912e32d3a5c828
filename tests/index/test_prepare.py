"""The index, against networkx. Tiny blocks give small worlds deep hierarchies."""

import os
import pickle
import random
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError
from math import inf

import networkx as nx
import pytest
from helpers import Filtered, Renamed, replay, searches
from worlds import (
    Own,
    avoiding,
    distances,
    random_avoid,
    random_graph_world,
    random_grid_world,
    random_world,
)

from gridroute import (
    Graph,
    Grid,
    InvalidInputError,
    MoveRule,
    Search,
    SearchLimitError,
    Slide,
    Step,
    all_paths,
    distance_field,
    distance_matrix,
    find_nearest,
    find_path,
    find_paths,
    prepare,
    route_agents,
    route_ants,
)
from gridroute._index import dissection, network
from gridroute.formats import read_map, read_scenarios


def check(rule, graph, states, rng, is_whole=False):
    prepared, sources = prepare(rule), rng.choices(states, k=6)
    matrix = distance_matrix(prepared, sources, states)
    tolerance = {"rel": 0 if is_whole else 1e-9, "abs": 0}
    for source, row in zip(sources, matrix, strict=True):
        known = distances(graph, [source])
        assert row == pytest.approx([known.get(state, inf) for state in states], **tolerance)
        for goal in rng.choices(states, k=8):
            path = find_path(prepared, source, goal)
            assert (path.cost if path else inf) == pytest.approx(known.get(goal, inf), **tolerance)
            if path:
                replay(rule, path, source, [goal])
                assert find_path(prepared, source, goal, max_cost=known[goal])
                less = known[goal] * (1 - rng.choice([1e-11, 0.01]))
                assert not less or not find_path(prepared, source, goal, max_cost=less)


def is_rook(rule):
    return isinstance(rule, Slide) and rule.stop == "anywhere"


@pytest.mark.usefixtures("tiny_blocks")
def test_every_rule_and_option(rng):
    for _ in range(150):
        rule, graph, cells = random_grid_world(rng, 12)
        if not is_rook(rule):
            check(rule, graph, cells, rng)


@pytest.mark.usefixtures("tiny_blocks")
@pytest.mark.parametrize(
    "costs",
    [
        [0, 0, 1],
        [0, 1, 5, 10**13, 10**13 + 1],
        [1.0, 3.0, 70000.0],
        [0, 0.1, 0.25, 7],
        [1e-9, 3e-9, 1.7e-8],
        [1e15, 1.7e14, 1e15 / 3],
        [1 / 7, 2**0.5, 3**0.5, 5**0.5, 0, 1],
    ],
)
def test_graphs(rng, costs):
    for _ in range(25):
        world = random_graph_world(rng, 40, costs)
        check(*world, rng, is_whole=all(cost == int(cost) for cost in costs))


def test_a_cut_is_a_least_one(rng):
    for _ in range(60):
        graph = nx.connected_watts_strogatz_graph(rng.randint(8, 60), 4, 0.3, seed=rng)
        neighbours = [list(graph[node]) for node in range(len(graph))]
        levels = network.levels_from(neighbours, 0, set(graph))
        cut, order = (
            dissection.least_cut(neighbours, levels, 99),
            [it for at in levels for it in at],
        )
        end = int(len(order) * 0.3)
        graph.add_edges_from([("s", it) for it in order[:end]] + [("t", it) for it in order[-end:]])
        assert len(cut) == nx.node_connectivity(graph, "s", "t")
        assert not nx.has_path(graph.subgraph(set(graph) - cut), "s", "t")


def test_an_unprepared_matrix(rng):
    for _ in range(80):
        rule, graph, states = random_world(rng, 25 if rng.random() < 0.2 else 7)
        sources, targets = rng.choices(states, k=3), rng.choices(states, k=4)
        known = [distances(graph, [source]) for source in sources]
        rows = [pytest.approx([it.get(target, inf) for target in targets]) for it in known]
        assert distance_matrix(rule, iter(sources), targets) == rows
        assert distance_matrix(rule, sources) == distance_matrix(rule, sources, sources)
        if set(sources) <= set(graph):
            assert distance_matrix(Own(graph), sources, targets) == rows
    assert (distance_matrix(rule, []), distance_matrix(rule, sources[:1], [])) == ([], [[]])


def test_a_matrix_stops_at_the_last_target():
    class Endless(MoveRule):
        def moves(self, state):
            assert state < 9
            return [(state + 1, 1)]

    assert distance_matrix(Endless(), [0, 2], [9, 4]) == [[9, 4], [7, 2]]
    grid = Grid.from_text(["." * 2000] * 2000)
    tracemalloc.start()
    assert distance_matrix(grid, [(5, 5), (9, 9)]) == [[0, 8], [8, 0]]
    assert tracemalloc.get_traced_memory()[1] < 10**6
    tracemalloc.stop()


@pytest.fixture(scope="module")
def maze():
    rng = random.Random(0)
    grid = Grid.from_mask([[rng.random() > 0.3 for _ in range(70)] for _ in range(70)])
    cells = list(max((distance_field(grid, [(at, at)]) for at in range(9)), key=len))
    return grid, prepare(grid), cells[0], cells[-1]


def test_every_query_takes_a_prepared_rule(maze):
    grid, prepared, start, goal = maze
    cost = find_path(grid, start, goal).cost
    for options in {}, {"fewest_turns": True}, {"partial": True}, {"limit": 10**4}:
        assert find_path(prepared, list(start), goal, **options).cost == cost
    assert type(find_path(prepared, start, goal).cost) is int
    assert find_nearest(prepared, start, goal.__eq__).cost == cost
    assert next(all_paths(prepared, start, goal, shortest=True)).cost == cost
    assert distance_field(prepared, goal).to_rows() == distance_field(grid, goal).to_rows()
    assert route_ants(prepared, start, goal, 3).turns == route_ants(grid, start, goal, 3).turns
    assert route_agents(prepared, [start], [goal], optimal=True).makespan == cost
    assert Search(prepared, start, goal).advance(10**4)
    assert list(prepared.moves_into(goal)) == list(Step(grid).moves_into(goal))
    assert prepared.estimate(start, goal) == Step(grid).estimate(start, goal)
    assert prepare(prepared) is prepared
    assert "".join(find_path(prepare(Renamed(grid)), start, goal).labels).islower()


def test_far_pairs_use_the_index_and_others_the_kernels(maze):
    _, prepared, start, goal = maze
    near, open_ground = find_path(prepared, start, goal).states[6], Grid.from_text(["." * 40] * 40)
    for query, uses_kernels in [
        ((prepared, start, goal), False),
        ((prepared, start, near), True),
        ((prepare(open_ground), (0, 0), (39, 39)), True),
    ]:
        with searches() as names:
            assert find_path(*query)
        assert ("lookup.path" not in names) == uses_kernels


def test_it_is_frozen_pickles_whole_and_serves_threads(maze, monkeypatch):
    _, prepared, start, goal = maze
    with pytest.raises(FrozenInstanceError):
        prepared._index = None
    assert repr(prepared).startswith("<prepared Step: 3,")
    pairs = [(start, cell) for cell in find_path(prepared, start, goal).states]
    monkeypatch.setattr(dissection, "dissect", None)
    copy = pickle.loads(pickle.dumps(prepared))
    with searches() as names:
        assert find_path(copy, start, goal)
    assert names == ["lookup.path"]
    with ThreadPoolExecutor(4) as pool:
        assert find_paths(copy, pairs, executor=pool) == find_paths(prepared, pairs)
    assert len(pickle.dumps(distance_field(prepared, start, max_cost=1))) < 20_000


def test_progress_rises_to_its_total(maze):
    for world in maze[0], Grid.from_text("#"), Graph.from_edges([]):
        reports = []
        prepare(world, progress=lambda *it, reports=reports: reports.append(it))
        assert reports == sorted(set(reports))
        assert {total for _, total in reports} == {reports[-1][0]}


def test_the_stated_size_is_about_right_and_bounds_it(maze):
    rule = Step(maze[0], diagonals="always", portals={maze[2]: maze[3]})
    prepare(rule)
    tracemalloc.start()
    size = (held := prepare(rule))._index.size
    assert 0.7 < tracemalloc.get_traced_memory()[0] / size < 1.3, held
    tracemalloc.stop()
    assert prepare(rule, max_memory=size)
    with pytest.raises(SearchLimitError, match="max_memory"):
        prepare(rule, max_memory=size - 1)


@pytest.mark.parametrize(
    ("world", "error", "cause"),
    [
        (lambda: Slide(Grid.from_text("..")), InvalidInputError, "rook .* Graph"),
        (lambda: Own(nx.DiGraph()), InvalidInputError, "list them as a Graph"),
        (lambda: Filtered(Grid.from_text("..")), InvalidInputError, "list them as a Graph"),
        (lambda: Grid.from_costs([[1e-9, 0.3, 1e15]]), InvalidInputError, "too far apart"),
        (lambda: Graph.from_edges([(0, 1, 1), (1, 2, 10**400)]), InvalidInputError, "too far"),
        (lambda: Grid.from_text(["." * 5000] * 5000), SearchLimitError, "max_memory"),
        (
            lambda: Graph.from_networkx(nx.gnm_random_graph(20_000, 60_000, seed=0)),
            SearchLimitError,
            "no small cuts",
        ),
    ],
)
def test_refusals(world, error, cause):
    with pytest.raises(error, match=cause):
        prepare(world())


def test_stars_chains_and_cliques():
    for theirs in (
        nx.star_graph(3000),
        nx.path_graph(sys.getrecursionlimit() * 9),
        nx.complete_graph(300),
    ):
        ends = [1, 2, len(theirs) - 1]
        rows = [[nx.shortest_path_length(theirs, a, b) for b in ends] for a in ends]
        prepared = prepare(Graph.from_networkx(theirs))
        assert distance_matrix(prepared, ends) == rows
        assert [find_path(prepared, 1, end).moves for end in ends] == rows[0]


def test_published_lengths(data):
    """Every query of each map. GRIDROUTE_PREPARED names more maps, separated by commas."""
    for name in os.environ.get("GRIDROUTE_PREPARED", "den520d").split(","):
        file = data / "movingai" / f"{name}.map"
        prepared = prepare(Step(read_map(file), diagonals="both-open"))
        for query in read_scenarios(f"{file}.scen"):
            path = find_path(prepared, query.start, query.goal)
            assert path.cost == pytest.approx(query.length, abs=0.01), (name, query)
        replay(prepared, path, query.start, [query.goal])


@pytest.mark.usefixtures("tiny_blocks")
def test_avoid_holds_on_a_prepared_world(rng):
    for _ in range(60):
        rule, graph, states = random_world(rng, 12)
        if is_rook(rule) or not len(graph):
            continue
        prepared, (start, goal) = prepare(rule), rng.choices(list(graph), k=2)
        usual = find_path(prepared, start, goal)
        avoid = random_avoid(rng, usual.states if usual else states)
        best = distances(avoiding(graph, avoid, [start, goal]), [start]).get(goal, inf)
        path = find_path(prepared, start, goal, avoid=avoid)
        assert (path.cost if path else inf) == pytest.approx(best)
