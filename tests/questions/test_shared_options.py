"""`avoid`, `max_cost` and `limit` in the questions that ask for many routes, against networkx."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice, product
from math import inf

import networkx as nx
import pytest
from helpers import close, sketch
from vehicles import given, vehicles
from worlds import Own, avoiding, distances, random_avoid, random_world

from gridroute import (
    Fleet,
    Graph,
    InvalidInputError,
    SearchLimitError,
    Slide,
    Step,
    all_paths,
    any_angle_path,
    chokepoints,
    distance_matrix,
    evacuate,
    find_path,
    find_paths,
    prepare,
    route_agents,
    route_ants,
)


def test_batches_and_matrices(rng, tiny_blocks):
    for _ in range(60):
        rule, graph, places = random_world(rng)
        if rng.random() < 0.2 and graph:
            rule, places = Own(graph), list(graph)
        elif rng.random() < 0.3 and not isinstance(rule, Slide):
            rule = prepare(rule)
        sources, targets = rng.choices(places, k=9), rng.choices(places, k=2)
        avoid = (
            random_avoid(rng, rng.choice([places, sources + targets])) if rng.random() < 0.7 else []
        )
        known = [
            distances(avoiding(graph, avoid, [a, b]), [a]).get(b, inf)
            for a, b in product(sources, targets)
        ]
        bound = rng.choice([inf, inf, rng.choice(known)])
        expected = [cost if cost <= bound * (1 + 1e-12) else inf for cost in known]
        options = {"avoid": avoid, "max_cost": bound, "limit": rng.choice(["auto", None, 10**4])}
        with ThreadPoolExecutor(1) as pool:
            matrix = distance_matrix(
                rule, sources, targets, executor=rng.choice([None, pool]), **options
            )
        paths = find_paths(rule, product(sources, targets), **options)
        assert [cost for row in matrix for cost in row] == pytest.approx(expected)
        assert [path.cost if path else inf for path in paths] == pytest.approx(expected)


def test_a_matrix_for_a_vehicle(rng):
    for rule, oracle, places in vehicles(rng, 25):
        ends, avoid = [oracle.end(rng, places) for _ in range(3)], random_avoid(rng, places)
        matrix = distance_matrix(rule, [given(rule, end) for end in ends], avoid=avoid)
        for (row, a), (column, b) in product(enumerate(ends), repeat=2):
            assert close(matrix[row][column], *oracle.costs(a, [b], avoid, [a[0], b[0]]))


@pytest.mark.parametrize("mode", [{}, {"shortest": True}, {"ordered": True}])
def test_all_paths_with_avoid(rng, mode):
    for _ in range(80):
        rule, graph, _ = random_world(rng, 4)
        if len(graph) < 2:
            continue
        (start, goal), avoid = rng.sample(list(graph), 2), random_avoid(rng, list(graph))
        wary = avoiding(graph, avoid, [start, goal])
        routes = list(map(tuple, islice(nx.all_simple_paths(wary, start, goal), 300)))
        if len(routes) < 300:
            known = {route: nx.path_weight(wary, route, "weight") for route in routes}
            bound = min(known.values(), default=0) * (1 + 1e-12) if mode.get("shortest") else inf
            paths = list(
                all_paths(rng.choice([rule, Own(graph)]), start, goal, avoid=avoid, **mode)
            )
            assert len(paths) == len(found := {path.states: path.cost for path in paths})
            assert found == pytest.approx({it: cost for it, cost in known.items() if cost <= bound})


def endless(number):
    return [(number + 1, 1), (2 * number + 2, 1)]


@pytest.mark.parametrize(
    "ask",
    [
        lambda **options: find_path(endless, 0, -1, **options),
        lambda **options: find_paths(endless, [(0, -1)], **options)[0],
        lambda **options: next(all_paths(endless, 0, -1, **options), None),
        lambda **options: distance_matrix(endless, [0], [-1], **options) != [[inf]],
    ],
)
def test_the_remedies_for_an_endless_rule_exist(ask, monkeypatch):
    monkeypatch.setattr("gridroute._space.query.MAX_STORED", 500)
    with pytest.raises(SearchLimitError, match=r"max_cost.*limit"):
        ask()
    assert not ask(max_cost=5)
    with pytest.raises(SearchLimitError, match="expanding 900 states"):
        ask(limit=900)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: chokepoints(endless, 0, -1),
        lambda: route_ants(endless, 0, -1, 1),
        lambda: route_agents(endless, [0], [-1]),
        lambda: evacuate(endless, {0: 1}, [-1]),
        lambda: Fleet(endless, [0]),
    ],
)
def test_a_call_without_those_options_does_not_advise_them(ask, monkeypatch):
    monkeypatch.setattr("gridroute._space.query.MAX_STORED", 500)
    with pytest.raises(SearchLimitError, match="list them as a Graph") as caught:
        ask()
    assert "limit" not in str(caught.value)


def test_one_place_stands_for_a_list_of_it():
    grid, line = sketch(".../..."), Graph.from_edges([(0, 1), (1, (2, 2))])
    assert find_path(grid, (0, 0), (0, 2), via=(1, 1)) == find_path(
        grid, (0, 0), (0, 2), via=[(1, 1)]
    )
    assert [find_path(line, 0, 0, via=it).moves for it in (1, (2, 2), (1, 0, 1))] == [2, 4, 4]
    assert Slide(grid, brakes=(0, 1)) == Slide(grid, brakes=[(0, 1)])
    assert grid.shape == (2, 3)


def test_a_line_on_a_prepared_grid():
    grid = sketch(".../##./...")
    assert any_angle_path(prepare(grid), (0, 0), (2, 0)) == any_angle_path(grid, (0, 0), (2, 0))
    with pytest.raises(InvalidInputError, match="follows no rule"):
        any_angle_path(prepare(Step(grid, wrap=True)), (0, 0), (2, 0))
