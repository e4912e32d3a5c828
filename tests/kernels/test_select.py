"""Which search answers which query, and how much work it does: counts, never times."""

import gc
import pickle
import random
import sys
import tracemalloc
import weakref
from dataclasses import fields
from functools import partial
from itertools import permutations

import pytest
from helpers import KNIGHT, Filtered, Renamed, searches

from gridroute import (
    Edge,
    Graph,
    Grid,
    Hex,
    Search,
    Slide,
    Step,
    Step3D,
    Turning,
    Volume,
    distance_field,
    find_nearest,
    find_path,
    minimum_moves,
    route_agents,
    route_ants,
    solve_puzzle,
)

SIZE = 64
ENDS = (2, 3), (60, 50)
NEAR = (2, 3), (6, 8)


def random_grid(costs):
    rng = random.Random(0)
    rows = [rng.choices(costs, k=SIZE) for _ in range(SIZE)]
    return Grid.from_costs(rows).with_cells(dict.fromkeys([*ENDS, *NEAR], costs[0]))


OPEN = random_grid([1])
WALLED = OPEN.with_cells({(30, column): None for column in range(1, SIZE)})
CLUTTER = random_grid([1] * 6 + [0])
WHOLE, FRACTIONAL = random_grid([1, 2, 3]), random_grid([1, 1.5, 2.25])
FENCE = [((0, 62), (0, 63))]
MAZE = [((row, 10), (row, 11)) for row in range(SIZE - 1)]
GRAPH = Graph.from_edges([(1, 2), (2, 3)])
eight = partial(Step, diagonals="both-open")


class Guessing(Step):
    def estimate(self, state, goal):
        return super().estimate(state, goal) / 2


class Delegating(Filtered):
    def estimate(self, state, goal):
        return Step(self.grid, diagonals=self.diagonals).estimate(state, goal)


class Checking(Step):
    def check(self, state):
        return super().check(state)


def path(rule, ends=ENDS, **options):
    return lambda: find_path(rule, *ends, **options)


def field(rule, **options):
    return lambda: distance_field(rule, [ENDS[0]], **options)


ANSWERED_BY = {
    "a tiny board": (path(Grid.from_text(["..."] * 3), [(0, 0), (2, 2)]), "bfs.path"),
    "a short trip": (path(eight(WHOLE), NEAR), "astar.short_plain_path"),
    "a short trip with a fence": (path(OPEN.with_fences(FENCE), NEAR), "astar.short_path"),
    "a short trip on hexagons": (path(Hex(WHOLE), NEAR), "astar.short_path"),
    "4-way": (path(WALLED), "jump.path"),
    "8-way": (path(eight(WALLED)), "jump.path"),
    "8-way clutter": (path(eight(CLUTTER)), "jump.path"),
    "a fence": (path(eight(WALLED.with_fences(FENCE))), "jump.path"),
    "a portal": (path(Step(WALLED, portals={(9, 9): (50, 9)})), "jump.path"),
    "wrap": (path(eight(WALLED, wrap=True)), "jump.path"),
    "an expensive cell": (path(eight(WALLED.with_cells({(9, 9): 2}))), "jump.path"),
    "a cheap cell": (path(WALLED.with_cells({(9, 9): 0.5})), "jump.path"),
    "max_cost": (path(WALLED, max_cost=500), "jump.path"),
    "several goals": (lambda: find_nearest(CLUTTER, ENDS[0], [ENDS[1], (63, 63)]), "jump.path"),
    "4-way clutter": (path(CLUTTER), "hadlock.path"),
    "4-way clutter with a fence": (path(CLUTTER.with_fences(FENCE)), "hadlock.path"),
    "4-way whole costs": (path(WHOLE), "hadlock.path"),
    "open hexagons": (path(Hex(OPEN)), "astar.direct_path"),
    "hexagons": (path(Hex(WALLED)), "dial.path"),
    "leaps": (path(Step(WHOLE, offsets=KNIGHT)), "dial.path"),
    "many fences": (path(WALLED.with_fences(MAZE)), "dial.path"),
    "many fences, 8-way": (path(eight(WALLED.with_fences(MAZE))), "buckets.path"),
    "8-way whole costs": (path(eight(WHOLE)), "buckets.path"),
    "fractional costs": (path(FRACTIONAL), "buckets.path"),
    "costs far apart": (path(random_grid([1, 1e12])), "astar.path"),
    "fewest_turns": (path(WALLED, fewest_turns=True), "jump.path buckets.tight_moves"),
    "a limit": (path(WALLED, limit=4000), "astar.forward_path"),
    "a limit above the cells": (path(WALLED, limit=10**6), "jump.path"),
    "a heuristic": (path(WALLED, heuristic=lambda cell: 0), "astar.forward_path"),
    "a subclass with labels": (path(Renamed(WALLED)), "jump.path"),
    "a subclass with an estimate": (path(Guessing(WALLED)), "jump.path"),
    "a subclass with moves": (path(Filtered(WALLED)), "loop"),
    "a subclass with a check": (path(Checking(WALLED)), "loop"),
    "a function as the goal": (
        lambda: find_nearest(OPEN, ENDS[0], ENDS[1].__eq__),
        "dial.visit jump.path",
    ),
    "Search": (lambda: Search(OPEN, *ENDS).advance(), "loop"),
    "a rook": (path(Slide(CLUTTER)), "rook.bitboard_path"),
    "ice": (path(Slide(OPEN, stop="wall"), [(2, 3), (0, 0)]), "loop"),
    "a graph": (path(GRAPH, [1, 3]), "graph.path"),
    "a crowd": (lambda: find_path(OPEN, *ENDS, avoid={(9, 9): 5}), "bitboard.path"),
    "a flee map": (field(Step(OPEN, diagonals="always", diagonal_cost=1.5)), "bitboard.field"),
    "a range": (field(Hex(WHOLE), max_cost=5), "buckets.small_field"),
    "a 4-way field": (field(WHOLE), "dial.field"),
    "a reverse field with portals": (
        field(Step(OPEN, portals={(9, 9): (0, 0)}), reverse=True),
        "dial.field",
    ),
    "an 8-way field": (field(eight(OPEN, wrap=True)), "buckets.field"),
    "a rook's field": (field(Slide(OPEN)), "rook.field"),
    "a graph's field": (lambda: distance_field(GRAPH, [1]), "graph.field"),
    "a vehicle": (path(Turning(WALLED, turn_cost=3)), "turn_levels.path"),
    "a vehicle with expensive turns": (path(Turning(WALLED, turn_cost=1000)), "legs.path"),
    "a vehicle on a vast plain": (
        path(Turning(Grid.from_text(["." * 400] * 400), turn_cost=3)),
        "headings.direct_path",
    ),
    "a vehicle, 8-way": (path(Turning(eight(WALLED), turn_cost=3)), "headings.path"),
    "a vehicle on terrain, by a field": (path(Turning(WHOLE, turn_cost=3)), "dial.field"),
    "a vehicle on a graph": (path(Turning(GRAPH), (1, 3)), "headings.flooded_path"),
    "a vehicle's field": (field(Turning(WHOLE, turn_cost=3)), "headings.field"),
    "a tiny castle": (lambda: minimum_moves("..\n..", 0, 0, 1, 1), "rook.count_on_tiny_board"),
    "a tiny puzzle": (lambda: solve_puzzle("..\n..", (0, 0), (1, 1)), "bfs.first_route"),
    "a large puzzle": (lambda: solve_puzzle(OPEN, *ENDS), "puzzle.first_route"),
}


@pytest.mark.parametrize("query", ANSWERED_BY)
def test_which_search_answers(query, unaccelerated):
    ask, expected = ANSWERED_BY[query]
    with searches() as names:
        assert ask() is not None
    assert names == expected.split()


def expanded(rule, start, goal, **options):
    search = Search(rule, start, goal, **options)
    return sum(1 for _ in iter(search.advance, True))


@pytest.mark.parametrize(
    "rule",
    [
        Step(OPEN),
        eight(OPEN),
        eight(OPEN, diagonal_cost=1),
        eight(Grid.from_costs([[0.1] * SIZE] * SIZE)),
        eight(OPEN, wrap=True),
        Step(OPEN, portals={(4, 4): (58, 48), (0, 0): (0, 63)}),
        Step(OPEN.with_fences(FENCE)),
        Hex(OPEN),
        Hex(OPEN, layout="even-q"),
        Slide(OPEN),
        Renamed(OPEN),
        Delegating(OPEN, diagonals="always"),
    ],
)
def test_on_open_ground_a_search_expands_only_its_path(rule):
    moves = find_path(rule, *ENDS).moves
    assert expanded(rule, *ENDS) <= moves + 2
    assert find_path(rule, *ENDS, limit=moves + 2).moves == moves


def test_a_heuristic_crosses_open_ground_without_filling_it():
    grid, ends = Grid.from_text(["." * 300] * 300), [(0, 0), (299, 299)]
    options = {"heuristic": lambda cell: 598 - cell[0] - cell[1]}
    assert expanded(Filtered(grid), *ends, **options) == 598
    assert find_path(grid, *ends, limit=598, **options).cost == 598


def test_a_subclass_with_its_own_moves_gets_no_estimate():
    assert Filtered(OPEN).estimate(*ENDS) == 0
    assert expanded(Filtered(OPEN), *ENDS) > 3500


def test_a_subclass_keeps_its_labels_in_every_kernel():
    class Towards(Edge):
        def label(self, state, successor):
            return f"to {successor}"

    assert find_path(Towards(GRAPH), 1, 3).labels == ("to 2", "to 3")
    for grid, ends in (WALLED, ENDS), (WALLED, NEAR), (WHOLE, ENDS), (FRACTIONAL, ENDS):
        for options in {}, {"fewest_turns": True}, {"limit": 4200}:
            plain = find_path(grid, *ends, **options)
            labels = find_path(Renamed(grid), *ends, **options).labels
            assert labels == tuple(map(str.lower, plain.labels))
            assert find_path(grid, *ends, **options) == plain
    assert distance_field(Renamed(OPEN), [(0, 0)]).path_to((0, 1)).labels == ("r",)


SHORT_TRIPS = {
    "a path": lambda rule: find_path(rule, *NEAR),
    "a limit": lambda rule: find_path(rule, *NEAR, limit=10**5),
    "fewest_turns": lambda rule: find_path(rule, *NEAR, fewest_turns=True),
    "a range": lambda rule: distance_field(rule, [NEAR[0]], max_cost=6, reverse=True),
    "an agent": lambda rule: route_agents(rule, NEAR[:1], NEAR[1:]),
    "agents, optimally": lambda rule: route_agents(rule, NEAR, NEAR[::-1], optimal=True),
    "ants": lambda rule: route_ants(rule, *NEAR, 3),
}


@pytest.mark.parametrize("trip", SHORT_TRIPS)
@pytest.mark.parametrize("rule", [Step, Hex, partial(Step, wrap=True, portals={(9, 9): (0, 0)})])
def test_a_short_trip_allocates_nothing_of_the_maps_size(rule, trip):
    rule = rule(Grid.from_text(["." * 2000] * 2000).with_fences(FENCE))
    tracemalloc.start()
    assert SHORT_TRIPS[trip](rule)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_tables_survive_a_fresh_rule_and_serve_edited_copies(unaccelerated):
    grid = Grid.from_text(["." * SIZE] * SIZE)
    find_path(eight(grid), *ENDS)
    built = []
    sys.setprofile(lambda frame, *_: built.append(frame.f_code.co_name))
    try:
        edited = grid.with_cells({(9, 9): None}).with_cells({(20, 9): 3})
        for same in grid, edited, edited.with_fences(FENCE):
            find_path(eight(same), *ENDS)
    finally:
        sys.setprofile(None)
    assert "_patch" in built
    assert "_scan" not in built


def test_a_world_keeps_only_a_few_spaces():
    grid = Grid.from_text(["." * SIZE] * SIZE)
    for column in range(SIZE):
        assert find_path(Step(grid, portals={ENDS[0]: (60, column)}), *ENDS).cost == 1 + abs(
            50 - column
        )
    assert len(grid._spaces) == 8


@pytest.mark.parametrize("rule", [Step, eight, Hex, Slide])
def test_no_result_keeps_its_world_or_its_tables_alive(rule):
    grid = Grid.from_text(["." * SIZE] * SIZE)
    results = [find_path(rule(grid), *ENDS), distance_field(rule(grid), ENDS[0])]
    if rule is not eight:
        results.append(route_ants(rule(grid), *NEAR, 1))
    watched = [weakref.ref(it) for it in (grid, grid._tables, *grid._spaces.values())]
    gc.disable()
    try:
        del grid
        assert [reference() for reference in watched] == [None] * len(watched)
    finally:
        gc.enable()
    assert pickle.loads(pickle.dumps(results)) == results
    assert results[1].path_to(ENDS[1]).cost == pytest.approx(results[0].cost)


VOLUME = Volume.from_text([["....", ".#.."], ["....", "...."]])
LINK, LINK_3D = ((0, 0), (2, 3)), ((0, 0, 0), (1, 1, 3))
SMALL = Grid.from_costs([[1, 2, 1, 1], [1, 0, 3, 1], [1, 1, 1, 4], [2, 1, 1, 1]])
VARIANTS = {
    Step: [
        {"diagonals": "always"},
        {"diagonals": "both-open"},
        {"diagonals": "always", "diagonal_cost": 1},
        {"diagonals": "always", "diagonal_cost": 1.0},
        {"wrap": True},
        {"wrap": (True, False)},
        {"portals": dict([LINK])},
        {"offsets": KNIGHT},
        {"offsets": dict.fromkeys(KNIGHT, 2)},
        {"offsets": dict.fromkeys(KNIGHT, 2.0)},
        *({"links": {LINK: cost}} for cost in (1, 1.0, 2)),
        {"charge": "mean"},
    ],
    Hex: [{"layout": "even-r"}, {"layout": "odd-q"}, {"wrap": True}, {"links": {LINK: 1}}],
    Slide: [{"stop": "wall"}, {"brakes": [(0, 1)]}],
    Step3D: [
        {"neighbours": 26},
        {"neighbours": 26, "cut_corners": True},
        {"neighbours": 26, "diagonal_costs": (1, 1)},
        *({"links": {LINK_3D: cost}} for cost in (1, 1.0, 2)),
    ],
}


@pytest.mark.parametrize("rule", VARIANTS)
def test_rules_that_differ_in_one_option_share_no_cached_moves(rule):
    world, source = (VOLUME, (0, 0, 0)) if rule is Step3D else (SMALL, (0, 0))
    variants = [{}, *VARIANTS[rule]]
    assert set().union(*variants) == {option.name for option in fields(rule)[1:]}
    for first, second in permutations(variants, 2):
        used, fresh = (pickle.loads(pickle.dumps(world)) for _ in range(2))
        distance_field(rule(used, **first), source)
        found, expected = (distance_field(rule(it, **second), source) for it in (used, fresh))
        assert repr(dict(found)) == repr(dict(expected)), (first, second)
