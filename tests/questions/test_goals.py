"""Ending near a goal, a function as the goal, and crowds that share one; against networkx."""

from dataclasses import replace
from itertools import pairwise
from math import inf

import networkx as nx
import numpy as np
import pytest
from helpers import DIAGONALS, close
from worlds import (
    avoiding,
    cells_of,
    distances,
    edited,
    graph_of,
    random_avoid,
    random_costs,
    random_grid_world,
    random_volume_world,
    random_world,
    seeded_distances,
)

from gridroute import (
    Graph,
    Grid,
    InvalidInputError,
    Slide,
    Step,
    distance_field,
    find_nearest,
    find_path,
    find_paths,
)


def around(rule, cells, centre, steps, reverse):
    """The cells within some steps of one on the same board with only its fences."""
    if isinstance(rule, Slide):
        rule = Step(rule.grid)
    rule = replace(edited(rule, dict.fromkeys(cells, 1)), links=None)
    if hasattr(rule, "grid"):
        empty = Grid.from_costs([[1] * rule.grid.width] * rule.grid.height)
        rule = replace(rule, grid=empty.with_fences(rule.grid.fences))
    if getattr(rule, "offsets", None):
        rule = replace(rule, offsets=list(rule.offsets))
    graph = graph_of(replace(rule, portals=None) if isinstance(rule, Step) else rule)
    return nx.single_source_shortest_path_length(
        graph.reverse(False) if reverse else graph, centre, steps
    )


def assert_cheapest(path, graph, start, ends):
    best = min([distances(graph, [start]).get(end, inf) for end in ends], default=inf)
    assert (path is None) == (best == inf)
    if path:
        assert path.states[0] == start
        assert path.states[-1] in ends
        assert close(path.cost, best)
        assert close(nx.path_weight(graph, path.states, "weight"), best)


def test_no_counted_step_crosses_a_fence():
    yard = Grid.from_text(["..", ".."]).with_fences([((0, 0), (0, 1))])
    assert find_path(yard, (0, 0), (0, 1), within=1).moves == 2


def test_within(rng, find):
    for _ in range(40):
        draw = random_volume_world if rng.random() < 0.15 else random_grid_world
        rule, graph, cells = draw(rng, 5 if draw is random_volume_world else 13)
        (start, goal), steps = rng.choices(cells, k=2), rng.choice([1, 1, 2, 4])
        avoid = random_avoid(rng, cells) if rng.random() < 0.5 else []
        ends = around(rule, cells, goal, steps, reverse=True)
        graph = avoiding(graph, avoid, [start, goal])
        assert_cheapest(find(rule, start, goal, within=steps, avoid=avoid), graph, start, ends)
        by_test = find_nearest(rule, start, goal.__eq__, within=steps, avoid=avoid)
        assert_cheapest(by_test, graph, start, ends)


def test_sources_within(rng):
    for _ in range(30):
        rule, graph, cells = random_grid_world(rng, 9)
        seeds = {cell: rng.choice([0, 0, -2, 1.5]) for cell in rng.choices(cells, k=2)}
        avoid, reverse = random_avoid(rng, cells) if rng.random() < 0.5 else [], rng.random() < 0.5
        near = {
            cell: seeds[source]
            for source in sorted(seeds, key=seeds.get, reverse=True)
            for cell in around(rule, cells, source, 2, reverse)
        }
        known = seeded_distances(avoiding(graph, avoid, seeds if reverse else near), near, reverse)
        field = distance_field(rule, seeds, seeded=True, within=2, reverse=reverse, avoid=avoid)
        assert dict(field) == pytest.approx(known, rel=1e-9, abs=1e-9)


def test_a_miner_walks_up_to_the_rock():
    grid = Grid.from_text(["...#.", "...#."])
    assert find_path(grid, (0, 0), (0, 3), within=1).states[-1] == (0, 2)
    assert find_path(grid, (0, 0), (0, 3), within=1, avoid=[(0, 2)]) is None
    assert find_path(grid, (1, 0), (0, 4), within=1, partial=True).states[-1] == (0, 2)
    field = distance_field(grid, [(0, 3)], within=1, reverse=True)
    assert (field.next_step((0, 1)), field.next_step((0, 1), avoid=[(0, 2)])) == ((0, 2), (0, 1))


def test_a_heuristic_for_the_goal_does_not_spoil_a_path_to_its_surroundings():
    grid = Grid.from_costs([[1, 1, 1, 1], [1, 0, 0, 1], [1, 1, 9, 1]])
    exact = distance_field(grid, [(2, 3)], reverse=True)
    path = find_path(grid, (1, 0), (2, 3), within=2, heuristic=exact.get)
    assert (path.cost, path.states[-1]) == (2, (2, 1))


def test_within_needs_geometry():
    graph = Graph.from_edges([("a", "b")])
    for call in find_path, find_nearest:
        with pytest.raises(InvalidInputError, match="no geometry"):
            call(graph, "a", "b", within=1)
    with pytest.raises(InvalidInputError, match="no geometry"):
        distance_field(graph, [], within=1)


@pytest.mark.parametrize("cells_per_visit", [1, 20, 10**6])
def test_a_function_sees_each_state_once_in_order_of_cost(rng, cells_per_visit, monkeypatch):
    monkeypatch.setattr("gridroute._kernels._LIST_ITEMS_PER_VISIT", cells_per_visit)
    for _ in range(40):
        rule, graph, states = random_world(rng, 12)
        start, goals, seen = rng.choice(states), rng.choices(states, k=rng.randrange(3)), []
        path = find_nearest(rule, start, lambda it, g=goals, s=seen: s.append(it) or it in g)
        assert_cheapest(path, graph, start, goals)
        known = distances(graph, [start])
        assert len(seen) == len(set(seen))
        assert all(known[a] <= known[b] + 1e-9 for a, b in pairwise(seen))
        avoid = random_avoid(rng, states)
        path = find_nearest(rule, start, goals.__contains__, avoid=avoid)
        assert_cheapest(path, avoiding(graph, avoid, [start, *goals]), start, goals)


def small_maps(rng):
    """What the small board's kernel takes, and costs that it must leave to others."""
    for diagonals in DIAGONALS * 6:
        rows = random_costs(rng, 14, rng.choice([[1], [1], [2], [2.5], [1, 1, 2, 3]]))
        grid = Grid.from_costs(rng.choice([list, np.array])(rows))
        rule = Step(grid, diagonals=diagonals, diagonal_cost=rng.choice([1, 1.5, 1.5, 2]))
        yield rule, graph_of(rule), cells_of(rows)


def test_crowds(rng):
    for rule, graph, states in [*small_maps(rng), *(random_world(rng, 9) for _ in range(20))]:
        hero, avoid = rng.choice(states), rng.choice([None, *[random_avoid(rng, states)] * 3])
        pairs = [(it, hero) for it in rng.choices(states, k=9)] + [rng.choices(states, k=2)]
        rng.shuffle(pairs)
        for (start, goal), path in zip(pairs, find_paths(rule, pairs, avoid=avoid), strict=True):
            crowded = avoiding(graph, avoid or [], [start, goal])
            assert_cheapest(path, crowded, start, [goal])
            alone = find_path(rule, start, goal, avoid=avoid)
            assert_cheapest(alone, crowded, start, [goal])


def test_flee_maps(rng):
    for rule, graph, cells in small_maps(rng):
        seeds = {it: rng.randint(-20, 6) / rng.choice([1, 1, 2]) for it in rng.choices(cells, k=5)}
        avoid, reverse = random_avoid(rng, cells), rng.random() < 0.7
        bound = rng.choice([inf, inf, -2, 4.5])
        known = seeded_distances(avoiding(graph, avoid, seeds), seeds, reverse)
        field = distance_field(
            rule, seeds, seeded=True, reverse=reverse, avoid=avoid, max_cost=bound
        )
        assert dict(field) == {cell: value for cell, value in known.items() if value <= bound}


def test_a_crowd_shares_one_search(monkeypatch):
    monkeypatch.setattr("gridroute._questions.batches.find_path", None)
    pairs = [((0, column), (0, 0)) for column in range(8)]
    paths = find_paths(Grid.from_text("." * 8), pairs, avoid={(0, 3): 5})
    assert [path.cost for path in paths] == [0, 1, 2, 3, 9, 10, 11, 12]


def test_an_array_of_seeds(rng):
    for rule, graph, cells in list(small_maps(rng))[:6]:
        seeds = {cell: rng.randint(-12, 0) / 2 for cell in cells}
        array = np.reshape(list(seeds.values()), (rule.grid.height, rule.grid.width))
        for reverse in False, True:
            field = distance_field(rule, array, seeded=True, reverse=reverse)
            assert dict(field) == seeded_distances(graph, seeds, reverse)


@pytest.mark.parametrize("length", range(8, 12))
def test_a_monster_that_is_avoided_itself_takes_the_short_way(length):
    """The flood goes on for the others: round the ring, past this one's back, and down a lane."""
    ring = ["." * length, "." + "#" * (length - 2) + ".", "." * length]
    grid = Grid.from_text([*ring, *["." + "#" * (length - 1)] * 40])
    pairs = [((0, 2), (0, 0))] + [((42, 0), (0, 0))] * 7
    assert find_paths(grid, pairs, avoid=[(0, 2)])[0].states == ((0, 2), (0, 1), (0, 0))
