"""Kinds of fault that the users of other libraries have reported."""

from math import inf, sqrt

import numpy as np
import pytest

from gridroute import (
    Graph,
    Grid,
    Slide,
    Step,
    distance_field,
    find_nearest,
    find_path,
    minimum_moves,
)


def grid(text):
    return Grid.from_text(text.split("/"), legend={digit: int(digit) for digit in "19"})


@pytest.fixture(params=["auto", 1000], ids=["kernels", "generic"])
def find(request):
    return lambda *arguments, **options: find_path(*arguments, **options, limit=request.param)


@pytest.mark.parametrize(
    ("rule", "start", "goal", "cost"),
    [
        (grid(".../##."), (0, 0), (1, 2), 3),
        (grid("191/111"), (0, 0), (0, 2), 4),
        (Grid.from_costs([[1] * 4, [0.1] * 4]), (0, 0), (0, 3), 1.4),
        (grid("..#/..."), (0, 0), (0, 2), None),
        (Step(grid(".#/#."), diagonals="both-open"), (0, 0), (1, 1), None),
        (Step(grid(".#/#."), diagonals="one-open"), (0, 0), (1, 1), None),
        (Step(grid(".#/#."), diagonals="always"), (0, 0), (1, 1), sqrt(2)),
        *[(Grid.from_costs([[1, wall, 1]]), (0, 0), (0, 2), None) for wall in (0, inf, -1, None)],
        (Graph.from_edges([(0, 1), (0, "1"), (1, 2), ("1", 2)]), 0, 2, 2),
        (Step(grid("....."), wrap=True), (0, 3), (0, 0), 2),
        (Step(grid("......."), portals={(0, 0): (0, 6)}), (0, 1), (0, 6), 2),
        (Slide(grid(".../.../..X")), (0, 2), (2, 0), 2),
    ],
)
def test_cost(find, rule, start, goal, cost):
    path = find(rule, start, goal)
    assert (path and path.cost) == pytest.approx(cost)


def test_searches_share_no_state(find):
    world = grid(".../...")
    assert find(world, (0, 0), (1, 2)).cost == find(world, (1, 2), (0, 0)).cost == 3


def test_a_closed_door(find):
    old = grid("...")
    assert find(old, (0, 0), (0, 2)).cost == 2
    assert find(old.with_cells({(0, 1): None}), (0, 0), (0, 2)) is None
    assert find(old, (0, 0), (0, 2)).cost == 2


def test_start_is_the_goal(find):
    path = find(grid(".#"), (0, 0), (0, 0))
    assert (bool(path), path.states, path.cost, path.waypoints) == (True, ((0, 0),), 0, ((0, 0),))
    assert find(grid(".#"), (0, 1), (0, 1)) is None


@pytest.mark.parametrize("width", [5, 40])
@pytest.mark.parametrize("diagonals", ["both-open", "one-open", "always"])
def test_no_wandering_among_equal_routes(find, width, diagonals):
    rule = Step(Grid.from_text(["." * width] * 3), diagonals=diagonals, diagonal_cost=1)
    assert find(rule, (1, 0), (1, width - 1)).labels == ("R",) * (width - 1)
    assert find(rule, (1, width - 1), (1, 0)).labels == ("L",) * (width - 1)


def test_no_staircase(find):
    assert (
        len(find(Grid.from_text(["....."] * 5), (0, 0), (4, 4), fewest_turns=True).waypoints) == 3
    )


def test_waypoints_drop_straight_cells(find):
    assert find(grid("......"), (0, 0), (0, 5)).waypoints == ((0, 0), (0, 5))


def test_budget():
    assert len(distance_field(grid("....."), [(0, 0)], max_cost=2)) == 3


def test_the_nearest_goal_counts_its_own_cost():
    path = find_nearest(grid("91111"), (0, 1), [(0, 0), (0, 4)])
    assert (path.states[-1], path.cost) == ((0, 4), 3)


@pytest.mark.parametrize("dtype", [bool, np.int64, np.float32, np.float64])
def test_array_types(find, dtype):
    expected = find(grid(".../..."), (0, 0), (1, 2))
    for ones in np.ones((2, 3), dtype), np.ones((3, 2), dtype).T, np.ones((4, 6), dtype)[::2, ::2]:
        assert find(Grid.from_costs(ones), (0, 0), (1, 2)) == expected


def test_an_inconsistent_estimate(find):
    edges = [("s", "a", 1), ("s", "b", 3), ("a", "b", 1), ("b", "g", 3)]
    graph = Graph.from_edges(edges, directed=True)
    assert find(graph, "s", "g", heuristic=lambda node: 4 * (node == "a")).cost == 5


def test_a_rook_passes_visited_cells():
    assert minimum_moves(["...", "...", "..X"], (0, 2), (2, 0)) == 2
