"""Symmetric pairs, one-way aisles, interchangeable agents and fleets."""

import copy
import pickle
import random
from itertools import permutations, product
from math import inf

import networkx as nx
import numpy as np
import pytest
from helpers import sketch
from scipy.optimize import linear_sum_assignment
from test_agents import brute_force, check, public, tiny_problem
from worlds import random_costs, step_graph

from benchmarks.layouts import corridor, crossing, deliveries, one_way
from gridroute import (
    Fleet,
    Graph,
    Grid,
    InvalidInputError,
    Step,
    Volume,
    distance_field,
    find_conflict,
    route_agents,
)
from gridroute._crowds.agents import cbs, fleet_map, route
from gridroute._crowds.agents.interchangeable import cheapest_assignment
from gridroute._crowds.agents.problem import Clock
from gridroute.formats import read_map


def graph_of(grid):
    return step_graph(np.isfinite(grid.to_rows()).astype(int).tolist())


@pytest.fixture
def splits(monkeypatch):
    """Count the splits. No known plan and no joint search may help."""
    made, split = [], cbs._Search.split
    monkeypatch.setattr(cbs._Search, "split", lambda *it: made.append(1) or split(*it))
    monkeypatch.setattr(route, "_FEW_CONFIGURATIONS", 0)
    monkeypatch.setattr(route, "ordered_plan", lambda *it, **more: None)
    return made


@pytest.mark.parametrize("case", [crossing(4), crossing(6), corridor(4, 3), corridor(7, 3)])
def test_symmetric_pairs_against_exhaustive_search(splits, case):
    grid, starts, goals = case
    plan = route_agents(grid, starts, goals, optimal=True)
    check(graph_of(grid), starts, goals, plan)
    assert plan.sum_of_costs == brute_force(graph_of(grid), starts, goals)


@pytest.mark.parametrize(
    ("case", "cost"),
    [
        ((crossing(32)[0], [(0, 1), (1, 0)], [(8, 7), (7, 8)]), 29),
        (
            (crossing(32)[0], [(0, 1), (1, 0), (9, 0), (20, 20)], [(8, 7), (7, 8), (0, 9), (3, 3)]),
            81,
        ),
        (crossing(64), 249),
        (corridor(30), 118),
    ],
)
def test_symmetric_pairs_take_few_splits(splits, case, cost):
    plan = route_agents(*case, optimal=True)
    assert (plan.sum_of_costs, find_conflict(*case, plan)) == (cost, None)
    assert len(splits) < 40


def test_splitting_on_delays_changes_no_cost(rng, splits, monkeypatch):
    for _ in range(40):
        rows = random_costs(rng, 7)
        cells = list(max(nx.weakly_connected_components(step_graph(rows)), key=len))
        if len(cells) > 16:
            case = Grid.from_costs(rows), rng.sample(cells, 3), rng.sample(cells, 3)
            monkeypatch.setattr(cbs, "_SPLITS_BEFORE_DELAYS", rng.choice([0, 3]))
            plan = route_agents(*case, optimal=True)
            with monkeypatch.context() as patch:
                patch.setattr(route, "optimal_plan", lambda *it: None)
                joint = route_agents(*case, optimal=True)
            assert (plan and plan.sum_of_costs) == (joint and joint.sum_of_costs)


def test_one_way_aisles(data):
    grid, _, starts, goals = public(data, "warehouse-10-20-10-2-1.map", 300)
    rule, cells = one_way(grid), list(distance_field(grid, starts[0]))
    graph = Graph.from_edges([(a, b) for a in cells for b, _ in rule.moves(a)], directed=True)
    plan = route_agents(graph, starts, goals, time_limit=None)
    assert find_conflict(graph, starts, goals, plan) is None
    assert plan.sum_of_costs < 1.3 * plan.lower_bound
    into_one_aisle = starts[:7], [(4, column) for column in range(38, 45)]
    assert find_conflict(graph, *into_one_aisle, route_agents(graph, *into_one_aisle)) is None


def test_the_assignment_is_scipys(rng):
    for size in range(1, 25):
        costs = np.array([rng.choices(range(rng.choice([2, 99])), k=size) for _ in range(size)])
        columns = cheapest_assignment(costs.tolist(), Clock(inf))
        assert sorted(columns) == list(range(size))
        assert costs[range(size), columns].sum() == costs[linear_sum_assignment(costs)].sum()


def test_interchangeable_agents(rng):
    for _ in range(250):
        rule, graph, starts, goals = tiny_problem(rng)
        lengths = dict(nx.all_pairs_shortest_path_length(graph))
        sums = [
            sum(lengths[a].get(b, inf) for a, b in zip(starts, it, strict=True))
            for it in permutations(goals)
        ]
        plan = route_agents(
            rule, starts, goals, interchangeable=True, improve=rng.choice([0] * 9 + [0.01])
        )
        assert (plan.lower_bound if plan else inf) == min(sums)
        if plan:
            ends = [path[-1] for path in plan.paths]
            assert set(ends) == set(goals)
            check(graph, starts, ends, plan)
            assert find_conflict(rule, starts, goals, plan, interchangeable=True) is None


def test_crowds_of_interchangeable_agents(rng):
    for diagonals, _ in product(["never", "always"], range(15)):
        rows = random_costs(rng, 12)
        graph = step_graph(rows, diagonals=diagonals, diagonal_cost=1)
        cells = list(max(nx.weakly_connected_components(graph), key=len))
        count = rng.randint(1, len(cells))
        starts, goals = rng.sample(cells, count), rng.sample(cells, count)
        rule = Step(Grid.from_costs(rows), diagonals=diagonals, diagonal_cost=1)
        plan = route_agents(rule, starts, goals, interchangeable=True)
        assert find_conflict(rule, starts, goals, plan, interchangeable=True) is None


def test_an_interchangeable_plan_must_fill_the_goals():
    line, starts, goals = Grid.from_text("...."), [(0, 0), (0, 1)], [(0, 3), (0, 2)]
    plan = route_agents(line, starts, goals, interchangeable=True)
    assert (plan.sum_of_costs, "not at its goal" in find_conflict(line, starts, goals, plan)) == (
        4,
        True,
    )
    short = [[(0, 0)], [(0, 1), (0, 2)]]
    assert "agent 0 ends at (0, 0)" in find_conflict(
        line, starts, goals, short, interchangeable=True
    )
    with pytest.raises(InvalidInputError, match="optimal=True needs a goal for each"):
        route_agents(line, starts, goals, interchangeable=True, optimal=True)


def work(fleet, graph, busy, turns, rng):
    """Keep some agents busy, check every turn, and return the tasks finished in each."""
    stops, finished, cells = {}, [], sorted(graph)
    for _ in range(turns):
        for agent in set(fleet.idle).intersection(range(busy)):
            stops[agent] = rng.choices(cells, k=rng.choice([1, 2]))
            fleet.assign(agent, *stops[agent])
        before, ages = fleet.positions, fleet.ages
        reached = dict(fleet.step())
        moves = {(a, b) for a, b in zip(before, fleet.positions, strict=True) if a != b}
        assert len(set(fleet.positions)) == len(before)
        assert all(graph.has_edge(a, b) and (b, a) not in moves for a, b in moves)
        for agent, state in enumerate(fleet.positions):
            its = stops.get(agent)
            assert (agent in reached) == (bool(its) and its[0] == state)
            assert fleet.ages[agent] == (ages[agent] + 1 if its and agent not in reached else 0)
            assert agent not in reached or reached[agent] == its.pop(0)
        finished.append(len(reached))
    return finished


def test_small_fleets(rng):
    for _ in range(40):
        rows = random_costs(rng, 8)
        moves = list(step_graph(rows).edges)
        options = {"links": dict.fromkeys(rng.sample(moves, rng.randint(0, len(moves) // 8)))}
        graph = step_graph(rows, **options)
        if len(graph) and nx.is_strongly_connected(graph):
            starts = rng.sample(list(graph), rng.randint(1, len(graph)))
            fleet = Fleet(Step(Grid.from_costs(rows), **options), starts, lanes=rng.random() < 0.5)
            assert sum(work(fleet, graph, len(starts), 30, rng)) > 0 or len(starts) > 1


COMB = ["." * 31] * 2 + [".#" * 15 + "."] * 6


@pytest.mark.parametrize(
    ("name", "agents"),
    [("room-32-32-4", 150), ("random-32-32-20", 200), ("comb", 30), ("tree", 20)],
)
def test_tasks_are_still_finished_after_a_thousand_turns(request, name, agents):
    made_up = {"comb": COMB, "tree": COMB[1:]}.get(name)
    if made_up:
        grid = Grid.from_text(made_up)
    else:
        grid = read_map(request.getfixturevalue("data") / f"mapf/{name}.map")
    graph, rng = graph_of(grid), random.Random(0)
    graph = graph.subgraph(max(nx.weakly_connected_components(graph), key=len)).copy()
    fleet = Fleet(grid, rng.sample(sorted(graph), agents))
    finished = work(fleet, graph, agents // 2, 1200, rng)
    assert sum(finished[1000:]) > sum(finished[:200]) / 2
    assert max(fleet.ages) < 400


def test_the_same_seed_gives_the_same_run_however_few_tables_are_kept(monkeypatch):
    def run(seed):
        fleet = Fleet(grid, sorted(graph)[:40], seed=seed, lanes=True)
        work(fleet, graph, 40, 60, random.Random(0))
        return fleet.positions, len(fleet._map._all)

    graph = graph_of(grid := Grid.from_text(["." * 12] * 12))
    positions, tables = run(1)
    monkeypatch.setattr(fleet_map, "_KEPT_BYTES", 10_000)
    assert run(1)[0] == positions != run(2)[0]
    assert run(1)[1] < 50 < tables


def test_stops():
    fleet = Fleet(Grid.from_text(["...#.", "...#."]), [(0, 0), (0, 1)])
    fleet.assign(0, (0, 0), (0, 0), [0, 2])
    assert (fleet.step(), fleet.step()) == ([(0, (0, 0))],) * 2
    for mistake, cause in [
        ((0, (0, 4)), "cannot reach"),
        ((0, (0, 3)), "cannot reach"),
        ((2,), "no agent 2"),
    ]:
        with pytest.raises(InvalidInputError, match=cause):
            fleet.assign(*mistake)
    assert (fleet.step(), fleet.ages, fleet.step()) == ([], (1, 0), [(0, (0, 2))])
    fleet.assign(1, (1, 0))
    fleet.assign(1)
    assert fleet.idle == (0, 1)
    downhill = Fleet(Graph.from_edges([(0, 1), (1, 2)], directed=True), [0])
    with pytest.raises(InvalidInputError, match="cannot reach 1 from 2"):
        downhill.assign(0, 2, 1)
    for world, start in (Graph.from_edges([(0, 1)]), 0), (Volume.from_text([["."]]), (0, 0, 0)):
        assert Fleet(world, [start]).step() == Fleet(world, []).step() == []
        with pytest.raises(InvalidInputError, match="lanes=True needs"):
            Fleet(world, [start], lanes=True)


def test_lanes_take_a_long_trip_along_a_row_that_leads_its_way():
    def rows_used(start, stop, lanes):
        fleet = Fleet(Grid.from_text(["." * 20] * 2), [start], lanes=lanes)
        fleet.assign(0, stop)
        visited = []
        while not fleet.step():
            visited += fleet.positions
        return {row for row, column in visited if 3 < column < 16}

    assert rows_used((0, 19), (0, 0), lanes=False) == {0}
    assert rows_used((0, 19), (0, 0), lanes=True) == {1}
    assert rows_used((1, 0), (1, 19), lanes=True) == {0}


def test_a_lone_agent_takes_the_fewest_one_way_moves(rng):
    for _ in range(20):
        graph = nx.cycle_graph(12, nx.DiGraph)
        graph.add_edges_from(rng.sample(range(12), 2) for _ in range(8))
        start, stop = rng.sample(range(12), 2)
        fleet = Fleet(Graph.from_networkx(graph), [start])
        fleet.assign(0, stop)
        turns = nx.shortest_path_length(graph, start, stop)
        assert [fleet.step() for _ in range(turns)] == [[]] * (turns - 1) + [[(0, stop)]]


def test_lanes_do_not_make_agents_swing_to_and_fro_in_a_dead_end():
    grid = sketch("....##/..#.##/.#.###/....../.#..../###...")
    fleet = Fleet(grid, [(0, 0), (0, 1)], lanes=True)
    fleet.assign(0, (0, 2))
    fleet.assign(1, (0, 3))
    assert {agent for _ in range(6) for agent, _ in fleet.step()} == {0, 1}


@pytest.mark.parametrize("seed", [2, 6])
def test_a_fleet_with_lanes_keeps_delivering_among_dead_ends(seed):
    tasks = [deliveries(seed, lanes)[-200:] for lanes in (False, True)]
    assert sum(tasks[1]) > sum(tasks[0]) / 2 > 20


@pytest.mark.parametrize("rows", [COMB, COMB[1:]])
@pytest.mark.parametrize("as_function", [False, True])
def test_a_pickled_fleet_goes_on_as_the_original_does(rows, as_function):
    graph = graph_of(grid := Grid.from_text(rows))
    rule = (lambda cell: Step(grid).moves(cell)) if as_function else grid
    fleet = Fleet(rule, sorted(graph)[::5], lanes=not as_function)
    work(fleet, graph, 12, 60, random.Random(0))
    fleets = fleet, pickle.loads(pickle.dumps(fleet)), copy.deepcopy(fleet)
    for turn in range(60):
        for each in fleets:
            for agent in each.idle[:2]:
                each.assign(agent, sorted(graph)[(7 * turn + agent) % len(graph)])
        assert len({(tuple(it.step()), it.positions, it.ages) for it in fleets}) == 1
