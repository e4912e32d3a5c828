from itertools import islice

import networkx as nx
import pytest
from helpers import replay
from worlds import Own, random_world, step_graph

from gridroute import Grid, InvalidInputError, MoveRule, SearchLimitError, Step, all_paths
from gridroute._engine import backtrack
from gridroute._space import query


@pytest.mark.parametrize("surveyed", [1, backtrack._SURVEYED])
@pytest.mark.parametrize("patience", [0, 1, backtrack._MAX_FRUITLESS])
def test_agrees_with_networkx(rng, monkeypatch, patience, surveyed):
    monkeypatch.setattr(backtrack, "_SURVEYED", surveyed)
    monkeypatch.setattr(backtrack, "_MAX_FRUITLESS", patience)
    for _ in range(80):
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
                assert not paths or paths[0].cost == pytest.approx(least)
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


class Counted(Step):
    looks = 0

    def moves(self, state):
        self.looks += 1
        return super().moves(state)


class Buttons(MoveRule):
    def moves(self, state):
        return [(state * 2, 1), (state - 1, 1)]


def test_a_sealed_goal_yields_nothing_at_once_with_any_finite_rule():
    rows = [[1] * 8 for _ in range(4)] + [[1] * 6 + [0, 0], [1] * 6 + [0, 1]]
    for rule in Counted(Grid.from_costs(rows)), Own(step_graph(rows)):
        assert not list(all_paths(rule, (0, 0), (5, 7), limit=48))


def test_an_endless_rule_gives_a_path_and_then_gives_up_as_find_path_does(monkeypatch):
    monkeypatch.setattr(query, "MAX_STORED", 10_000)
    paths = all_paths(Buttons(), 3, 10)
    assert next(paths).states == (3, 6, 5, 10)
    with pytest.raises(SearchLimitError, match="endless"):
        list(paths)


def test_the_work_for_each_path_follows_its_length():
    grid = Grid.from_text(["." * 40] * 40)
    paths, rule = all_paths(grid, (0, 0), (39, 39), limit=100_000), Counted(grid)
    assert 6 * sum(path.moves for path in islice(paths, 100)) > 100_000
    moves = sum(path.moves for path in islice(all_paths(rule, (0, 0), (39, 39)), 100))
    assert rule.looks < 6 * moves


def test_a_limit_stops_the_search_before_any_flood():
    grid = Grid.from_text(["." * 2000] * 2000)
    with pytest.raises(SearchLimitError, match="5 states"):
        next(all_paths(grid, (0, 0), (999, 999), limit=5))
    assert next(all_paths(grid, (0, 0), (2, 2), limit=5)).moves == 4
    assert not grid._tables.built
