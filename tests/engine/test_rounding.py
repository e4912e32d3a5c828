"""Costs from 1e-9 to 1e15, mixed in one world: whole ones are exact, and others relative."""

from itertools import islice, pairwise

import networkx as nx
import pytest
from helpers import replay
from worlds import MAGNITUDES, Own, distances, random_world

from gridroute import (
    Edge,
    Graph,
    Grid,
    Step,
    all_paths,
    distance_field,
    find_nearest,
    find_path,
)

each_magnitude = pytest.mark.parametrize("costs", MAGNITUDES, ids=str)


def is_whole(graph):
    return all(cost % 1 == 0 for *_, cost in graph.edges(data="weight"))


def same(graph, cost):
    return cost if is_whole(graph) and cost < 2**53 else pytest.approx(cost, rel=1e-12, abs=0)


def trips(rng, costs, count, size):
    for _ in range(count):
        rule, graph, _ = random_world(rng, rng.choice(size), costs)
        if len(graph):
            start = rng.choice(list(graph))
            known = distances(graph, [start])
            yield rule, graph, start, rng.choice(list(known)), known


@each_magnitude
def test_paths_and_fields_at_any_magnitude(rng, costs):
    for rule, graph, start, goal, known in trips(rng, costs, 25, [4, 8, 18]):
        least = same(graph, known[goal])
        ahead, back = distance_field(rule, [start]), distance_field(rule, [goal], reverse=True)
        assert dict(ahead) == {state: same(graph, cost) for state, cost in known.items()}
        assert back[start] == least
        replay(rule, back.path_from(start), start, [goal])
        for max_cost in None, known[goal], ahead[goal], back[start]:
            paths = [
                find_path(rule, start, goal, max_cost=max_cost),
                find_path(rule, start, goal, max_cost=max_cost, limit=300),
                find_nearest(rule, start, lambda at, goal=goal: at == goal, max_cost=max_cost),
                find_path(Own(graph), start, goal, max_cost=max_cost),
            ][: 4 if len(graph) < 300 else 1]
            if not isinstance(rule, Edge):
                paths.append(find_path(rule, start, goal, max_cost=max_cost, fewest_turns=True))
                paths.append(find_nearest(rule, start, goal.__eq__, fewest_turns=True))
            for path in paths:
                assert path.cost == least
                assert nx.path_weight(graph, path.states, "weight") == least
            assert goal in distance_field(rule, [start], max_cost=max_cost)
            assert start in distance_field(rule, [goal], max_cost=max_cost, reverse=True)


@each_magnitude
def test_a_bound_that_is_only_just_too_low_is_too_low(rng, costs):
    for rule, graph, start, goal, known in trips(rng, costs, 25, [4, 18]):
        if known[goal]:
            is_exact = costs[0] == int(costs[0]) and all(type(it) is int for it in costs)
            is_exact &= all(it % 1 == 0 for it in factors_of(rule))
            too_low = known[goal] - 1 if is_exact else known[goal] * (1 - 1e-11)
            for world in rule, Own(graph):
                assert find_path(world, start, goal, max_cost=too_low) is None
                assert goal not in distance_field(world, [start], max_cost=too_low)
                assert not list(all_paths(world, start, goal, max_cost=too_low))


def factors_of(rule):
    tolls = [*filter(None, (getattr(rule, "links", None) or {}).values())]
    if not isinstance(rule, Step):
        return tolls
    others = tolls + [0.5] * (rule.charge == "mean")
    if isinstance(rule.offsets, dict):
        values = (getattr(it, "samples", [it]) for it in rule.offsets.values())
        return [factor for factors in values for factor in factors] + others
    return [rule.diagonal_cost] * (rule.diagonals != "never") + others


@each_magnitude
def test_all_shortest_paths_at_any_magnitude(rng, costs):
    for rule, graph, start, goal, known in trips(rng, costs, 25, [4]):
        for world in rule, Own(graph):
            paths = list(islice(all_paths(world, start, goal, shortest=True), 50))
            assert paths
            assert all(path.cost == pytest.approx(known[goal], rel=2e-12, abs=0) for path in paths)
            if all(type(it) is int for it in [*costs, *factors_of(rule)]) and len(paths) < 50:
                routes = nx.all_shortest_paths(graph, start, goal, "weight")
                assert {path.states for path in paths} == set(map(tuple, routes))


def avoiding(text):
    grid = Grid.from_text(text.split("/"), legend={"~": 1e9})
    return Step(grid, diagonals="both-open"), (0, 0), (grid.height - 1, grid.width - 1)


def test_a_huge_cost_to_avoid_cells_loses_no_path():
    assert find_path(*avoiding(".~..~/~.~.~"), fewest_turns=True)
    assert list(all_paths(*avoiding("..~/~.~/.~~/..~"), shortest=True))
    rule, start, goal = avoiding(".~.~/..~~")
    assert find_path(rule, start, goal, max_cost=distance_field(rule, [start])[goal])


def test_whole_costs_are_exact():
    field = distance_field(Grid.from_costs([[1, 10**13, 3, 2]] * 2), [(1, 3)], reverse=True)
    assert field[0, 0] == 10**13 + 6
    line = Graph.from_edges((a, b, 10**30 + 1) for a, b in pairwise("abc"))
    assert find_path(line, "a", "c", max_cost=2 * 10**30 + 2, limit=2).cost == 2 * 10**30 + 2
    assert find_path(line, "a", "c", max_cost=2 * 10**30 + 1) is None
