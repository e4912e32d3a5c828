from itertools import combinations, count, pairwise, product
from math import inf

import networkx as nx
import numpy as np
import pytest
from helpers import table
from worlds import Own, random_costs, random_graph_world, step_graph

from gridroute import (
    Graph,
    Grid,
    InvalidInputError,
    MoveRule,
    SearchLimitError,
    find_conflict,
    route_agents,
)
from gridroute._crowds.agents import numbering, pibt, route
from gridroute.formats import read_map, read_scenarios


def collide(before, after):
    pairs = combinations(range(len(after)), 2)
    return any(
        after[i] == after[j] or (after[i], after[j]) == (before[j], before[i]) for i, j in pairs
    )


def check(graph, starts, goals, plan):
    """Judge a plan by the written rules."""
    turns = list(zip(*plan.paths, strict=True))
    assert (turns[0], turns[-1], len(turns)) == (tuple(starts), tuple(goals), plan.makespan + 1)
    for before, after in pairwise(turns):
        moves = {(a, b) for a, b in zip(before, after, strict=True) if a != b}
        assert all(graph.has_edge(a, b) and (b, a) not in moves for a, b in moves)
        assert len(set(after)) == len(after)
    away = ([turn + 1 for turn, at in enumerate(path) if at != path[-1]] for path in plan.paths)
    assert plan.lower_bound <= plan.sum_of_costs == sum(max(turns, default=0) for turns in away)


def brute_force(graph, starts, goals):
    """Dijkstra over joint states. Every agent pays for each turn until it retires at its goal."""
    joint, agents = nx.DiGraph(), range(len(starts))
    first, last = (tuple(starts), frozenset()), (tuple(goals), frozenset(agents))
    queue, seen = [first], {first}
    for now, retired in queue:
        edges = [((now, retired | {it}), 0) for it in agents if now[it] == goals[it]]
        options = [[at] if it in retired else [at, *graph[at]] for it, at in enumerate(now)]
        edges += [
            ((to, retired), len(now) - len(retired))
            for to in product(*options)
            if not collide(now, to)
        ]
        for state, cost in edges:
            joint.add_edge((now, retired), state, weight=cost)
            if state not in seen:
                seen.add(state)
                queue.append(state)
    return nx.dijkstra_path_length(joint, first, last) if last in seen else None


def tiny_problem(rng):
    if rng.random() < 0.3:
        rule, graph, _ = random_graph_world(rng, 6, costs=[1])
    else:
        rows = random_costs(rng, 3)
        grid = Grid.from_costs(rows)
        rule, graph = grid, step_graph(rows)
    agents = min(len(graph), rng.choice([2, 3, 3]))
    return rule, graph, rng.sample(list(graph), agents), rng.sample(list(graph), agents)


@pytest.mark.parametrize("local_share", [0, inf], ids=["whole fields", "resumable"])
def test_agrees_with_brute_force(rng, monkeypatch, local_share):
    monkeypatch.setattr(numbering, "_LOCAL_SHARE", local_share)
    by_splitting = 0
    for _ in range(60):
        rule, graph, *ends = tiny_problem(rng)
        least = brute_force(graph, *ends)
        plans = [route_agents(rule, *ends), route_agents(Own(graph), *ends, improve=0.005)]
        optimal = [route_agents(rule, *ends, optimal=True)]
        # Force each optimal solver. Splitting alone takes too long where agents must shuffle.
        easy = least is None or least <= plans[0].lower_bound + 8
        by_splitting += easy and least is not None
        for splits in [0, inf] if easy else [0]:
            with monkeypatch.context() as patch:
                patch.setattr(route, "_SPLITS_BEFORE_JOINT", splits)
                optimal.append(route_agents(rule, *ends, optimal=True))
        for plan in plans + optimal:
            assert (plan is None) == (least is None)
            if plan:
                check(graph, *ends, plan)
                assert find_conflict(rule, *ends, plan) is None
                assert plan.lower_bound <= least <= plan.sum_of_costs
        assert {plan and plan.sum_of_costs for plan in optimal} == {least}
    assert by_splitting >= 10


def test_the_two_optimal_solvers_agree_on_larger_worlds(rng, monkeypatch):
    for _ in range(10):
        rows = [[int(rng.random() > 0.12) for _ in range(5)] for _ in range(5)]
        cells = sorted(max(nx.weakly_connected_components(step_graph(rows)), key=len))
        problem = Grid.from_costs(rows), rng.sample(cells, 4), rng.sample(cells, 4)
        costs = set()
        for splits in 0, 2000:
            monkeypatch.setattr(route, "_SPLITS_BEFORE_JOINT", splits)
            costs.add((plan := route_agents(*problem, optimal=True)) and plan.sum_of_costs)
        assert len(costs) == 1


def public(data, name, agents, scenario=None):
    grid = read_map(data / "mapf" / name)
    rows = read_scenarios(data / "mapf" / (scenario or name.replace(".map", "-random-1.scen")))[
        :agents
    ]
    graph = step_graph([[cost < inf for cost in row] for row in grid.to_rows()])
    return grid, graph, [row.start for row in rows], [row.goal for row in rows]


def test_published_optimal_costs(data):
    for row in table(data / "mapf/optimal.tsv"):
        grid, graph, *ends = public(data, row["map"], int(row["agents"]), row["scenario"])
        plan = route_agents(grid, *ends, optimal=True)
        check(graph, *ends, plan)
        assert plan.sum_of_costs == plan.lower_bound == int(row["sum_of_costs"])


@pytest.mark.parametrize(
    ("name", "agents"),
    [
        ("random-32-32-10", 400),
        ("maze-32-32-2", 200),
        ("room-32-32-4", 300),
        ("den312d", 300),
        ("warehouse-10-20-10-2-1", 1000),
    ],
)
def test_crowded_public_maps(data, name, agents):
    grid, graph, *ends = public(data, f"{name}.map", agents)
    check(graph, *ends, route_agents(grid, *ends, time_limit=300))


def test_improving_and_seeds(rng):
    rows = [[1] * 10 for _ in range(10)]
    graph = step_graph(rows)
    problem = Grid.from_costs(rows), rng.sample(list(graph), 40), rng.sample(list(graph), 40)
    first, reports = route_agents(*problem, seed=7), []
    assert first == route_agents(*problem, seed=7) != route_agents(*problem, seed=8)
    assert first == route_agents(*problem, seed=np.int64(7))
    better = route_agents(*problem, seed=7, improve=0.5, progress=lambda *it: reports.append(it))
    check(graph, *problem[1:], better)
    assert reports[0] == (first.sum_of_costs, first.lower_bound)
    assert reports[-1][0] == better.sum_of_costs < first.sum_of_costs


def test_two_agents_back_out_of_a_corridor_together_to_pass(monkeypatch):
    """Without the swap technique, the search tries over 4,000 turns here."""
    turns, play = [], pibt.Turn.play
    monkeypatch.setattr(pibt.Turn, "play", lambda *it: turns.append(it) or play(*it))
    grid = Grid.from_text([".." + "#" * 20, "." * 22, ".." + "#" * 20])
    assert route_agents(grid, [(1, 21), (1, 20)], [(1, 20), (1, 21)])
    assert len(turns) < 100


def test_a_long_chain_of_pushes_does_not_recurse():
    ring = Graph.from_edges([(at, at + 1) for at in range(1200)])
    assert route_agents(ring, range(1200), range(1, 1201)).makespan == 1


def test_no_agent_is_sent_down_a_one_way_street_to_nowhere():
    edges = [("a", "b"), ("b", "a"), ("a", "pit"), ("b", "well")]
    assert route_agents(Graph.from_edges(edges, directed=True), "ab", "ba") is None


def test_stepping_aside_trading_places_and_shared_ends():
    plan = route_agents(Grid.from_text(["...", "#.#"]), [(0, 1), (0, 0)], [(0, 1), (0, 2)])
    assert plan.makespan == 2
    assert route_agents(Grid.from_text(".."), [(0, 0), (0, 1)], [(0, 1), (0, 0)]) is None
    with pytest.raises(InvalidInputError, match="agents 0 and 1 share the goal"):
        route_agents(Grid.from_text("..."), [(0, 0), (0, 2)], [(0, 1), (0, 1)])
    with pytest.raises(InvalidInputError, match="agents 0 and 1 share the start"):
        route_agents(Grid.from_text("..."), [(0, 1), (0, 1)], [(0, 0), (0, 2)])


def test_no_agents_and_walls():
    assert route_agents(Grid.from_text("."), [], [], optimal=True).makespan == 0
    assert route_agents(Grid.from_text(".#"), [(0, 1)], [(0, 1)]) is None
    assert route_agents(Grid.from_text(".#"), [(0, 0)], [(0, 1)]) is None


def test_running_out_of_time_is_not_none():
    class Endless(MoveRule):
        def moves(self, state):
            return zip(count(state + 1), [1, 1], strict=False)

    line = [(0, column) for column in range(0, 60, 4)]
    for problem in (Grid.from_text("." * 60), line, line[::-1]), (Endless(), [0], [-1]):
        with pytest.raises(SearchLimitError, match="time_limit"):
            route_agents(*problem, time_limit=0.05)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"goals": []}, "1 starts and 0 goals"),
        ({"goals": [(5, 5)]}, "goal of agent 0"),
        ({"optimal": True, "improve": 1}, "improve has no meaning"),
        ({"improve": inf}, "finite"),
        ({"time_limit": -1}, "time_limit"),
    ],
)
def test_bad_input(options, cause):
    with pytest.raises(InvalidInputError, match=cause):
        route_agents(
            **{"rule": Grid.from_text(".."), "starts": [(0, 0)], "goals": [(0, 1)], **options}
        )


@pytest.mark.parametrize(
    ("paths", "fault"),
    [
        (["ab", "bc"], None),
        (["bb", "bc"], "turn 0: agent 0 is at 'b', not at its start"),
        (["aac", "bcd"], "turn 2: agent 0 has no move from 'a' to 'c'"),
        (["aab", "b"], "turn 2: agents 0 and 1 are both at 'b'"),
        (["ab", "ba"], "turn 1: agents 0 and 1 trade places"),
        (["ab", "bcd"], "turn 2: agent 1 ends at 'd', not at its goal"),
    ],
)
def test_the_validator_names_the_first_fault(paths, fault):
    found = find_conflict(Graph.from_edges(pairwise("abcd")), "ab", "bc", paths)
    assert found == fault or found.startswith(fault)
