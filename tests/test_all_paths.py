from itertools import islice

import networkx as nx
import pytest
from worlds import Own, random_world, replay

from gridroute import Grid, InvalidInputError, all_paths
from gridroute._search import backtrack


@pytest.mark.parametrize("patience", [0, 1, backtrack._PATIENCE])
def test_agrees_with_networkx(rng, monkeypatch, patience):
    monkeypatch.setattr(backtrack, "_PATIENCE", patience)
    for _ in range(120):
        built_in, graph, states = random_world(rng, rng.choice([3, 4]))
        start, goal = rng.choices(states, k=2)
        if start not in graph or goal not in graph:
            assert not list(all_paths(built_in, start, goal))
            continue
        if graph.number_of_edges() > 50:
            continue
        routes = nx.all_simple_paths(graph, start, [goal])
        costs = {tuple(route): nx.path_weight(graph, route, "weight") for route in routes}
        least = min(costs.values(), default=0)
        for options, bound in [
            ({}, 1e9),
            ({"max_cost": least + 2}, least + 2),
            ({"shortest": True}, least),
        ]:
            for rule in built_in, Own(graph):
                paths = list(all_paths(rule, start, goal, **options))
                expected = {route for route, cost in costs.items() if cost <= bound + 1e-9}
                assert {path.states for path in paths} == expected
                assert len(paths) == len(expected)
                for path in paths[:3]:
                    replay(rule, path, start, [goal])


def test_counts_the_published_self_avoiding_walks():
    """OEIS A007764."""
    grids = [Grid.from_text(["." * size] * size) for size in range(1, 6)]
    counts = [sum(1 for _ in all_paths(grid, (0, 0), (n, n))) for n, grid in enumerate(grids)]
    assert counts == [1, 2, 12, 184, 8512]


def test_does_not_wander_in_a_room_whose_only_door_is_behind_it():
    grid = Grid.from_text(["." * 12, "#." + "#" * 10] + ["." * 12] * 12)
    assert len(list(all_paths(grid, (0, 0), (0, 11), limit=20_000))) == 1


def test_is_lazy_and_does_not_recurse():
    paths = islice(all_paths(Grid.from_text(["." * 1500] * 3), (0, 0), (2, 1499), limit=100_000), 3)
    assert [path.moves for path in paths] == [1501, 1503, 1505]


def test_bad_input_is_raised_by_the_call():
    with pytest.raises(InvalidInputError, match="off the board"):
        all_paths(Grid.from_text("."), (0, 0), (0, 1))
