"""find_path, find_nearest and Search, on random mixes of every feature."""

import copy
import json
import os
import pickle
import subprocess
import sys
from dataclasses import asdict, replace
from decimal import Decimal
from fractions import Fraction
from itertools import count, pairwise
from math import inf, sqrt

import networkx as nx
import numpy as np
import pytest
from helpers import replay, sketch
from worlds import SIDES, Own, closeness, distances, random_grid_world, random_world

from gridroute import (
    Edge,
    Graph,
    Grid,
    GridrouteError,
    Hex,
    InvalidInputError,
    MoveRule,
    Search,
    SearchLimitError,
    Slide,
    Step,
    all_paths,
    distance_field,
    find_nearest,
    find_path,
)
from gridroute._kernels import select
from gridroute._space import query


def stepwise(*arguments, **options):
    search = Search(*arguments, **options)
    while not search.advance(3):
        assert set(search.frontier) <= set(search.reached)
    return search.path


def turns(labels):
    return sum(a != b for a, b in pairwise(labels))


def test_moves_follow_the_written_rules(rng):
    for _ in range(150):
        rule, graph, states = random_world(rng)
        for state in states:
            moves = sorted(rule.moves(state), key=lambda move: -move[1])
            cheapest = {successor: cost for successor, cost in moves if successor != state}
            assert cheapest == dict(Own(graph).moves(state))


def test_every_way_of_asking_agrees_with_networkx(rng):
    for _ in range(200):
        rule, graph, states = random_world(rng)
        for _ in range(3):
            start, *goals = rng.choices(states, k=rng.choice([2, 2, 4, 30]))
            max_cost = rng.choice([None, None, 3.01])
            known = distances(graph, [start])
            costs = [known[at] for at in goals if known.get(at, 1e9) <= (max_cost or 1e8)]
            paths = [
                find_nearest(rule, start, goals, max_cost=max_cost),
                find_nearest(rule, start, goals.__contains__, max_cost=max_cost),
                stepwise(rule, start, goals, max_cost=max_cost),
            ]
            if len(goals) == 1:
                paths.append(find_path(rule, start, goals[0], max_cost=max_cost))
            for path in paths:
                assert bool(path) == bool(costs)
                if path:
                    assert path.cost == pytest.approx(min(costs))
                    assert not path.partial
                    replay(rule, path, start, goals)


def test_inconsistent_heuristics_stay_optimal(rng):
    for _ in range(150):
        _, graph, states = random_world(rng)
        start, goal = rng.choices(states, k=2)
        true = distances(graph.reverse(), [goal])
        if start in true:
            guess = {state: true.get(state, 99) * rng.choice([0, 0.5, 1]) - 1 for state in states}
            path = find_path(Own(graph), start, goal, heuristic=guess.get)
            assert path.cost == pytest.approx(true[start])


@pytest.mark.parametrize("ask", [find_nearest, stepwise])
def test_partial_and_fewest_turns_combine_with_everything(rng, ask):
    for _ in range(150):
        rule, graph, cells = random_grid_world(rng, 6)
        start, *goals = rng.choices(cells, k=rng.choice([2, 3]))
        max_cost, straight = rng.choice([None, None, 3.01]), rng.random() < 0.7
        path = ask(rule, start, goals, max_cost=max_cost, partial=True, fewest_turns=straight)
        if start not in graph:
            assert path is None
            continue
        known = nx.single_source_dijkstra_path_length(graph, start, cutoff=max_cost)
        ranks = {at: (min(closeness(rule, at, goal) for goal in goals), known[at]) for at in known}
        ends = [at for at in known if ranks[at] == pytest.approx(min(ranks.values()))]
        replay(rule, path, start, ends)
        assert path.cost == pytest.approx(known[ends[0]])
        assert path.partial == (path.states[-1] not in goals)
        if straight:
            tight = nx.DiGraph(
                (a, b)
                for a, b, cost in graph.edges(data="weight")
                if a in known and known[a] + cost == pytest.approx(known.get(b))
            )
            tight.add_node(start)
            routes = nx.all_simple_paths(tight, start, ends)
            least = min(turns(map(rule.label, route, route[1:])) for route in routes)
            assert turns(path.labels) == least
            assert len(path.waypoints) == least + 1 + (path.moves > 0)


def test_a_rules_own_estimate_steers_the_search_and_defines_closeness():
    class Line(MoveRule):
        def moves(self, state):
            return [(other, 1) for other in (state - 1, state + 1) if abs(other) < 60]

        def estimate(self, state, goal):
            return abs(goal - state)

    assert find_path(Line(), 0, 50, limit=50).cost == 50
    assert find_nearest(Line(), 0, [-90, 70], partial=True).states[-1] == 59


def test_closeness_is_the_distance_without_walls():
    rows = ["....#.", "....#.", "..###.", "..#..."]
    assert find_path(Grid.from_text(rows), (0, 0), (3, 3), partial=True).states[-1] in [
        (3, 1),
        (1, 3),
    ]
    assert find_path(Grid.from_text(rows), (3, 0), (0, 5), partial=True).states[-1] == (0, 3)
    # (2, 2) is two diagonals from the goal, and (0, 3) three straight steps.
    nook = Step(sketch("###./###./##../####"), diagonals="always")
    assert find_path(nook, (1, 3), (0, 0), partial=True).states[-1] == (2, 2)
    wrapped = Step(Grid.from_text("..#....#."), wrap=True)
    assert find_path(wrapped, (0, 0), (0, 6), partial=True).states[-1] == (0, 8)
    line = Graph.from_edges([(1, 2), (2, 3), (8, 9)])
    path = find_path(line, 1, 9, partial=True, heuristic=lambda node: 9 - node)
    assert (path.states, path.partial) == ((1, 2, 3), True)


@pytest.mark.parametrize("option", ["partial", "fewest_turns"])
def test_an_option_without_meaning_is_refused_by_name(option):
    with pytest.raises(InvalidInputError, match=option):
        find_path(Graph.from_edges([(1, 2)]), 1, 2, **{option: True})


@pytest.mark.parametrize("base", [Step, Slide, Hex])
def test_a_subclass_gets_its_own_moves(base):
    class Trapdoor(base):
        def moves(self, state):
            yield from super().moves(state)
            if state == (0, 0):
                yield (29, 29), 0.25

    rule = Trapdoor(Grid.from_text(["." * 30] * 28 + ["#" * 30, "." * 30]))
    assert find_path(rule, (0, 1), (29, 29)).cost == 1.25
    assert distance_field(rule, [(0, 1)])[29, 29] == 1.25
    assert distance_field(rule, [(29, 29)], reverse=True)[0, 1] == 1.25
    assert next(all_paths(rule, (0, 1), (29, 29), shortest=True)).cost == 1.25


def test_subclasses_may_drop_edges_or_pass_walls():
    class Toll(Edge):
        def moves(self, state):
            return [move for move in super().moves(state) if move[0] != "b"]

    class Ghost(Step):
        def moves(self, state):
            return [((0, state[1] + 1), 1)] * (state[1] < 2)

    graph = Graph.from_edges([("a", "b"), ("b", "c"), ("a", "c", 9)])
    assert find_path(Toll(graph), "a", "c").cost == 9
    assert find_path(Ghost(Grid.from_text("###")), (0, 0), (0, 2)).cost == 2


class Endless(MoveRule):
    def moves(self, state):
        return [(state + 1, 1)]


class EndlessFan(MoveRule):
    def moves(self, state):
        return ((number, 1) for number in count(1))


@pytest.mark.parametrize("rule", [Endless(), EndlessFan()])
@pytest.mark.parametrize(
    "ask",
    [
        lambda rule: find_path(rule, 0, -1),
        lambda rule: distance_field(rule, [0]),
        lambda rule: next(all_paths(rule, 0, -1)),
    ],
)
def test_the_default_limit_stops_an_endless_rule(monkeypatch, rule, ask):
    monkeypatch.setattr(query, "MAX_STORED", 1000)
    with pytest.raises(SearchLimitError, match="endless"):
        ask(rule)
    assert find_path(Endless(), 0, 2000, limit=None).cost == 2000
    assert len(distance_field(Step(Grid.from_text("." * 2000), wrap=True), [(0, 0)])) == 2000


@pytest.mark.parametrize(
    ("rule", "start", "goal"), [(Endless(), 0, 5), (Grid.from_text("......"), (0, 0), (0, 5))]
)
def test_limit_counts_expanded_states(rule, start, goal):
    assert find_path(rule, start, goal, limit=5).cost == 5
    with pytest.raises(SearchLimitError, match="4 states"):
        find_path(rule, start, goal, limit=4)


@pytest.mark.parametrize("move", [(1, -1), (1, float("nan")), (1, "2"), 1, ([], 1), (1, 1, 1)])
def test_a_malformed_move_is_named(move):
    class Broken(MoveRule):
        def moves(self, state):
            return [move]

    with pytest.raises(InvalidInputError, match="Broken gave the move"):
        find_path(Broken(), 0, 1)


@pytest.mark.parametrize(
    "options",
    [
        {"max_cost": -1},
        {"max_cost": float("nan")},
        {"limit": 1.5},
        {"heuristic": 3},
        {"heuristic": lambda cell: None},
    ],
)
def test_bad_options(options):
    with pytest.raises(InvalidInputError, match=f"{next(iter(options))}|estimate"):
        find_path(Grid.from_text(".."), (0, 0), (0, 1), **options)


def test_max_cost_allows_for_rounding_only():
    grid = Grid.from_costs([[1, 0.1, 0.2]])
    assert find_path(grid, (0, 0), (0, 2), max_cost=0.3)
    assert find_path(grid, (0, 0), (0, 2), max_cost=0.299999) is None
    assert find_path(Graph.from_edges([(0, 1, 10**18 + 1)]), 0, 1, max_cost=10**18) is None


@pytest.mark.parametrize("options", [{}, {"diagonals": "always"}, {"portals": {(0, 0): (5, 5)}}])
def test_a_sealed_goal_is_searched_for_once(monkeypatch, options):
    ring = {(r, c): None for r in (20, 21, 22) for c in (20, 21, 22) if (r, c) != (21, 21)}
    grid = Grid.from_text(["." * 40] * 40).with_cells(ring)
    assert find_path(Step(grid, **options), (0, 0), (21, 21)) is None
    assert find_path(Step(grid, **options), (0, 0), (39, 39))
    assert find_path(Step(grid, portals={(1, 1): (21, 21)}), (0, 0), (21, 21))
    assert find_path(Step(grid.with_cells({(20, 21): 1}), **options), (0, 0), (21, 21))
    monkeypatch.setattr(select, "first_answer", lambda *asked: pytest.fail("searched again"))
    assert find_path(Step(grid, **options), (39, 3), (21, 21)) is None


@pytest.mark.parametrize("options", [{}, {"diagonals": "both-open"}, {"portals": {(0, 0): (5, 5)}}])
def test_a_failure_behind_fences_says_nothing_of_the_grid_without_them(options):
    grid = Grid.from_text(["." * 40] * 40)
    pen = grid.with_fences(((21, 21), (21 + down, 21 + right)) for down, right in SIDES)
    other_fence = grid.with_fences([((0, 0), (0, 1))])
    for _ in range(2):
        assert find_path(Step(pen, **options), (0, 0), (21, 21)) is None
        assert find_path(Step(other_fence, **options), (0, 0), (21, 21))
        assert find_path(Step(grid, **options), (0, 0), (21, 21))


def test_a_search_advances_by_the_states_asked_for():
    search = Search(Endless(), 0, 10)
    assert not search.advance(4)
    assert (search.frontier, len(search.reached)) == ((4,), 5)
    with pytest.raises(GridrouteError, match="not ended"):
        _ = search.path
    assert search.advance(7)
    assert search.advance(1)
    assert search.path.cost == 10


def test_a_search_that_failed_never_claims_there_is_no_route():
    search = Search(Endless(), 0, 10, limit=2)
    with pytest.raises(SearchLimitError):
        search.advance(5)
    with pytest.raises(GridrouteError, match="start a new one"):
        search.advance(5)
    assert not search.done


def test_results_do_not_depend_on_the_hash_seed():
    script = """
from gridroute import *
graph = Graph.from_edges([(a, b) for a in "abcd" for b in "wxyz"] + [("s", a) for a in "abcd"])
print(find_nearest(graph, "s", set("wxyz")), list(route_ants(graph, "s", "z", 9).lines()))
print(distance_field(graph, set("wxyz"), limit=99).path_to("s"))
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("rule", "start", "goal", "cost"),
    [
        (sketch(".../##."), (0, 0), (1, 2), 3),
        (sketch("191/111"), (0, 0), (0, 2), 4),
        (Grid.from_costs([[1] * 4, [0.1] * 4]), (0, 0), (0, 3), 1.4),
        (sketch("..#/..."), (0, 0), (0, 2), None),
        (Step(sketch(".#/#."), diagonals="both-open"), (0, 0), (1, 1), None),
        (Step(sketch(".#/#."), diagonals="one-open"), (0, 0), (1, 1), None),
        (Step(sketch(".#/#."), diagonals="always"), (0, 0), (1, 1), sqrt(2)),
        *[(Grid.from_costs([[1, wall, 1]]), (0, 0), (0, 2), None) for wall in (0, inf, -1, None)],
        (Graph.from_edges([(0, 1), (0, "1"), (1, 2), ("1", 2)]), 0, 2, 2),
        (Step(sketch("....."), wrap=True), (0, 3), (0, 0), 2),
        (Step(sketch("......."), portals={(0, 0): (0, 6)}), (0, 1), (0, 6), 2),
        (Slide(sketch(".../.../..X")), (0, 2), (2, 0), 2),
    ],
)
def test_costs_that_other_libraries_got_wrong(find, rule, start, goal, cost):
    path = find(rule, start, goal)
    assert (path and path.cost) == pytest.approx(cost)


def test_searches_share_no_state(find):
    world = sketch(".../...")
    assert find(world, (0, 0), (1, 2)).cost == find(world, (1, 2), (0, 0)).cost == 3


def test_start_is_the_goal(find):
    path = find(sketch(".#"), (0, 0), (0, 0))
    assert (bool(path), path.states, path.cost, path.waypoints) == (True, ((0, 0),), 0, ((0, 0),))
    assert find(sketch(".#"), (0, 1), (0, 1)) is None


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
    assert find(sketch("......"), (0, 0), (0, 5)).waypoints == ((0, 0), (0, 5))


def test_the_nearest_goal_counts_its_own_cost():
    path = find_nearest(sketch("91111"), (0, 1), [(0, 0), (0, 4)])
    assert (path.states[-1], path.cost) == ((0, 4), 3)


def test_an_inconsistent_estimate(find):
    edges = [("s", "a", 1), ("s", "b", 3), ("a", "b", 1), ("b", "g", 3)]
    graph = Graph.from_edges(edges, directed=True)
    assert find(graph, "s", "g", heuristic=lambda node: 4 * (node == "a")).cost == 5


def test_the_built_in_rules_know_their_estimates_and_their_reverse_moves(rng):
    for _ in range(100):
        rule, graph, states = random_world(rng)
        goal = rng.choice(states)
        for state, cost in distances(graph.reverse(), [goal]).items():
            assert 0 <= rule.estimate(state, goal) <= cost + 1e-9
        for state in states:
            moves = sorted(rule.moves_into(state), key=lambda move: -move[1])
            cheapest = {origin: cost for origin, cost in moves if origin != state}
            assert cheapest == dict(Own(graph.reverse(copy=False)).moves(state))
        assert pickle.loads(pickle.dumps(rule)) == rule


def test_a_subclass_with_its_own_moves_inherits_no_reverse_of_the_old_ones():
    class OneWay(Step):
        def moves(self, state):
            return [move for move in super().moves(state) if move[0] > state]

    class Reversible(OneWay):
        def moves_into(self, state):
            return [move for move in super().moves_into(state) if move[0] < state]

    grid = sketch("...")
    with pytest.raises(InvalidInputError, match=r"OneWay\.moves_into"):
        OneWay(grid).moves_into((0, 1))
    for rule in OneWay(grid), Reversible(grid):
        assert distance_field(rule, [(0, 1)], reverse=True) == {(0, 0): 1, (0, 1): 0}


def test_moves_that_come_from_a_mixin_or_an_instance_are_followed():
    class Stuck:
        def moves(self, state):
            return []

    class Mixed(Stuck, Step):
        pass

    class Plain(Step):
        pass

    patched = Plain(sketch("..."))
    patched.moves = Stuck().moves
    for rule in Mixed(sketch("...")), patched:
        assert find_path(rule, (0, 0), (0, 2)) is None
        assert rule.estimate((0, 0), (0, 2)) == 0


@pytest.mark.parametrize("cost", [np.uint8(200), np.float32(200), Decimal(200), Fraction(200)])
def test_any_type_of_number_is_a_cost(cost):
    class Line(MoveRule):
        def moves(self, state):
            return [(state + 1, cost)]

    total = find_path(Line(), 0, 3).cost
    assert (total, type(total) in (int, float)) == (600, True)


def test_a_negative_cost_is_refused_even_where_it_gains_nothing():
    class Back(MoveRule):
        def moves(self, state):
            return [(state + 1, 5), *[(0, -1)] * (state > 0)]

    with pytest.raises(InvalidInputError, match="Back gave the move"):
        find_path(Back(), 0, 3)


def test_the_frontier_names_the_state_that_is_expanded_next(rng):
    class Watched(Own):
        def moves(self, state):
            seen.append(state)
            return super().moves(state)

    for _ in range(100):
        _, graph, states = random_world(rng)
        start, seen = rng.choice(states), []
        guesses = {state: rng.choice([0, 1, 2]) for state in states}
        search = Search(Watched(graph), start, ["far"], heuristic=rng.choice([None, guesses.get]))
        search.advance()
        while frontier := search.frontier:
            search.advance()
            assert seen[-1] == frontier[0]
        assert set(seen) == set(search.reached)


def test_the_values_of_offsets_are_factors():
    grid = Grid.from_text(["....."] * 5)
    path = find_path(Step(grid, offsets={(1, 2): 5**0.5}), (0, 0), (2, 4))
    assert path.cost == pytest.approx(4.472, abs=0.001)
    for value in "leap", None, False:
        with pytest.raises(InvalidInputError, match=r"list\(offsets\)"):
            Step(grid, offsets={(1, 2): 3, (2, 1): value})
    with pytest.raises(InvalidInputError, match="over the limit of 1,000"):
        Step(grid, offsets=[(0, 1), (10**9, 0)])
    with pytest.raises(InvalidInputError, match="factor of an offset"):
        Step(grid, offsets={(1, 2): 0})


def test_a_pair_wraps_each_axis_on_its_own():
    grid = Grid.from_text(["...."] * 4)
    for wrap in (False, True), [0, 1], np.array([False, True]):
        path = find_path(Step(grid, wrap=wrap), (0, 0), (3, 3))
        assert sorted(path.labels) == ["D", "D", "D", "L"]
    assert find_path(Step(grid, wrap=(False, False)), (0, 0), (3, 3)).cost == 6
    for wrap in "x", (True,):
        with pytest.raises(InvalidInputError, match="pair"):
            Step(grid, wrap=wrap)


@pytest.mark.parametrize("hits", [0, 1, 2, 3])
def test_the_result_of_numpy_where_is_not_taken_for_cells_in_silence(hits):
    grid, mask = Grid.from_text(["...."] * 4), np.zeros((4, 4), bool)
    mask[3, :hits] = True
    with pytest.raises(InvalidInputError, match="argwhere"):
        find_nearest(grid, (0, 0), np.where(mask))
    with pytest.raises(InvalidInputError, match="argwhere"):
        find_path(grid, (0, 0), np.where(mask))
    path = find_nearest(grid, (0, 0), np.argwhere(mask))
    assert (path and path.cost) == (3 if hits else None)


def test_a_function_as_the_one_goal_is_refused():
    rule = Own(nx.DiGraph([(0, 3, {"weight": 1}), (3, print, {"weight": 1})]))
    for ask in find_path, all_paths:
        with pytest.raises(InvalidInputError, match=r"find_nearest.*\[goal\]"):
            ask(rule, 0, lambda state: state == 3)
    assert find_nearest(rule, 0, lambda state: state == 3).cost == 1
    assert find_nearest(rule, 0, [print]).cost == 2
    assert find_path(rule, len, print) is None  # Here the states plainly are functions.


@pytest.mark.parametrize("option", [{"partial": "no"}, {"limit": True}, {"max_cost": False}])
def test_a_flag_and_a_number_are_not_taken_for_each_other(option):
    with pytest.raises(InvalidInputError, match=next(iter(option))):
        find_path(sketch(".."), (0, 0), (0, 1), **option)


def test_portals_cannot_be_changed_behind_a_cache():
    rule = Step(sketch(".#."), portals={})
    assert find_path(rule, (0, 0), (0, 2)) is None
    with pytest.raises(TypeError, match="read-only"):
        rule.portals[0, 0] = 0, 2
    assert find_path(replace(rule, portals=rule.portals | {(0, 0): (0, 2)}), (0, 0), (0, 2))


def test_equal_instances_of_a_subclass_share_no_cache():
    class Gated(Hex):
        def moves(self, state):
            return [move for move in super().moves(state) if move[0] != self.gate]

    shut, ajar = Gated(grid := sketch("." * 30)), Gated(grid)
    shut.gate, ajar.gate = (0, 9), None
    for _ in range(2):
        assert find_path(shut, (0, 0), (0, 29)) is None
        assert find_path(ajar, (0, 0), (0, 29)).cost == 29


@pytest.mark.parametrize("rule", [Step, Hex, Slide])
def test_a_sealed_goal_is_remembered_under_a_heuristic_but_not_under_a_limit(rule):
    rule, asked = rule(sketch("/".join(["." * 30 + "#."] * 30))), []

    def ask(**options):
        return find_path(
            rule, (0, 0), (9, 31), heuristic=lambda at: asked.append(at) or 0, **options
        )

    assert ask() is None
    assert len(asked) >= 900
    asked.clear()
    assert (ask(), asked) == (None, [])
    for options in {}, {"heuristic": lambda cell: 0}:
        with pytest.raises(SearchLimitError):
            find_path(rule, (0, 0), (9, 31), limit=50, **options)


def test_a_path_is_plain_data():
    assert json.loads(json.dumps(asdict(find_path(sketch(".."), (0, 0), (0, 1))))) == {
        "states": [[0, 0], [0, 1]],
        "cost": 1,
        "labels": ["R"],
        "partial": False,
    }


@pytest.mark.parametrize("duplicate", [pickle.dumps, copy.copy, copy.deepcopy])
def test_a_search_says_that_it_cannot_be_copied(duplicate):
    with pytest.raises(TypeError, match="Search cannot be pickled or copied"):
        duplicate(Search(sketch("..."), (0, 0), (0, 2)))
