"""`Turning`, against networkx on a graph of states that is built here from the written rules."""

import math
import pickle
import random
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice, permutations, product

import networkx as nx
import pytest
from forcing import path_by
from helpers import close, searches, sketch
from vehicles import Oracle, given, random_options, vehicles
from worlds import (
    COSTS,
    MAGNITUDES,
    open_cells,
    random_avoid,
    random_costs,
    step_graph,
)

import gridroute
from gridroute import (
    Graph,
    Grid,
    Hex,
    InvalidInputError,
    Search,
    Slide,
    Step,
    Turning,
    all_paths,
    distance_field,
    distance_matrix,
    draw,
    find_nearest,
    find_path,
    find_paths,
    prepare,
)
from gridroute._kernels import DECLINED
from gridroute._kernels.select import KERNELS


def searched(*arguments, **options):
    search = Search(*arguments, **options)
    while not search.advance(50):
        assert all(search.reached[place] >= 0 for place in search.frontier)
    return search.path


def test_paths(rng):
    for rule, oracle, places in vehicles(rng, 120):
        start, *goals = (oracle.end(rng, places) for _ in range(rng.choice([2, 2, 4])))
        avoid = random_avoid(rng, places) if rng.random() < 0.3 else []
        exempt = [place for place, _ in (start, *goals)]
        best = min(oracle.costs(start, goals, avoid, exempt))
        max_cost = rng.choice([None, None, best, best * 0.9]) if best < math.inf else None
        expected = best if max_cost is None or best <= max_cost else math.inf
        max_cost = max_cost and max_cost * (1 + 1e-7)
        ends = given(rule, start), [given(rule, goal) for goal in goals]
        for path in (
            find_nearest(rule, *ends, avoid=avoid, max_cost=max_cost),
            find_nearest(rule, *ends, avoid=avoid, max_cost=max_cost, limit=10**6),
            searched(rule, *ends, avoid=avoid, max_cost=max_cost),
        ):
            oracle.check(path, expected, start, goals, avoid, exempt)


def test_costs_of_any_magnitude_and_many_goals(rng):
    for rule, oracle, places in vehicles(rng, 60, 0, rng.choice(MAGNITUDES)):
        start, *goals = (oracle.end(rng, places) for _ in range(rng.choice([2, 60])))
        path = find_nearest(rule, given(rule, start), [given(rule, goal) for goal in goals])
        oracle.check(path, min(oracle.costs(start, goals)), start, goals)


def test_each_kernel_on_plain_grids(rng):
    kernels = KERNELS["vehicle on a board"].paths
    answers = dict.fromkeys(kernels, 0)
    for _ in range(250):
        rows = random_costs(rng, 7, rng.choice([[1], [1], [2.5], *COSTS.values()]))
        cells, world = list(open_cells(rows)), Step(Grid.from_costs(rows))
        plain = nx.grid_2d_graph(len(rows), len(rows[0])).subgraph(cells).to_directed()
        nx.set_edge_attributes(plain, {(a, b): rows[b[0]][b[1]] for a, b in plain.edges}, "weight")
        options = random_options(rng, plain, False, may_list_turns=False)
        rule, oracle = Turning(world, **options), Oracle(world, plain, **options)
        start, *goals = (oracle.end(rng, cells) for _ in range(rng.choice([2, 2, 2, 3])))
        avoid = random_avoid(rng, cells) if rng.random() < 0.3 else []
        exempt, ends = [place for place, _ in (start, *goals)], [given(rule, it) for it in goals]
        best = min(oracle.costs(start, goals, avoid, exempt))
        max_cost = rng.choice([math.inf, math.inf, best + 0.01, best - 0.01 if best else 0])
        for kernel in kernels:
            path = path_by(kernel, rule, given(rule, start), ends, max_cost, avoid)
            if path is not DECLINED:
                oracle.check(
                    path, best if best <= max_cost else math.inf, start, goals, avoid, exempt
                )
                answers[kernel] += path is not None
    assert min(answers.values()) > 5


def test_fields_and_matrices(rng):
    for rule, oracle, places in vehicles(rng, 50):
        source, *others = (oracle.end(rng, places) for _ in range(4))
        avoid = random_avoid(rng, places) if rng.random() < 0.3 else []
        limit, exempt = rng.choice(["auto", 10**6]), [source[0]]
        targets = [*product(places, [None]), *others]
        field = distance_field(rule, [given(rule, source)], avoid=avoid, limit=limit)
        costs = oracle.costs(source, targets, avoid, exempt)
        assert set(field) == {
            end[0] for end, cost in zip(targets, costs, strict=True) if cost < math.inf
        }
        for target, cost in zip(targets, costs, strict=True):
            assert close(field.get(given(rule, target), math.inf), cost)
            oracle.check(field.path_to(given(rule, target)), cost, source, [target], avoid, exempt)
        field = distance_field(rule, [given(rule, source)], avoid=avoid, limit=limit, reverse=True)
        for start in others:
            (cost,) = oracle.costs(start, [source], avoid, exempt)
            path = field.path_from(given(rule, start))
            oracle.check(path, cost, start, [source], avoid, exempt)
            assert close(field.get(given(rule, start), math.inf), cost)
            assert field.next_step(given(rule, start)) == (path and path.states[min(path.moves, 1)])
            assert field.source_of(given(rule, start)) == (path and source[0])
        matrix = distance_matrix(rule, [given(rule, it) for it in others])
        for start, row in zip(others, matrix, strict=True):
            assert row == pytest.approx(oracle.costs(start, others))


def test_all_cheapest_routes(rng):
    counted = 0
    for rule, oracle, places in vehicles(rng, 120):
        start, goal = oracle.end(rng, places), oracle.end(rng, places)
        graph, first = oracle.graph(start)
        if not all(cost > 0 and cost % 0.25 == 0 for *_, cost in graph.edges(data="weight")):
            continue
        graph.add_edges_from([(it, "end") for it in graph if oracle.is_at(it[0], goal)], weight=0)
        routes = (
            list(islice(nx.all_shortest_paths(graph, first, "end", "weight"), 999))
            if "end" in graph
            else []
        )
        forwards = distance_field(rule, [given(rule, start)])
        backwards = distance_field(rule, [given(rule, goal)], reverse=True)
        for field, end in (forwards, given(rule, goal)), (backwards, given(rule, start)):
            assert field.count_paths(end) == len(routes)
            assert field.cheapest_states(end) == {it[0][0] for route in routes for it in route[:-1]}
        counted += bool(routes)
    assert counted


def test_counting_many_routes():
    """On open ground every order of the moves ties while turns are free, and else only two."""
    grid = sketch("..../..../....")
    counts = [
        distance_field(Turning(grid, turn_cost=it), [(0, 0)]).count_paths((2, 3)) for it in (0, 1)
    ]
    assert counts == [math.comb(5, 2), 2]


def test_stops_keep_the_heading(rng):
    for rule, oracle, places in vehicles(rng, 80):
        start, goal, *stops = (oracle.end(rng, places) for _ in range(rng.choice([2, 3, 4])))
        avoid = random_avoid(rng, places) if rng.random() < 0.3 else []
        exempt = [place for place, _ in (start, goal, *stops)]
        via = [given(rule, stop) for stop in stops]
        path = find_path(rule, given(rule, start), given(rule, goal), via=via, avoid=avoid)
        (cost,) = oracle.costs(start, [goal], avoid, exempt, stops)
        oracle.check(path, cost, start, [goal], avoid, exempt)


def test_the_best_order_of_stops(rng):
    found = 0
    for rule, oracle, places in vehicles(rng, 50):
        start, goal, *stops = (oracle.end(rng, places) for _ in range(rng.choice([4, 5])))
        avoid = random_avoid(rng, places) if rng.random() < 0.3 else []
        exempt = [place for place, _ in (start, goal, *stops)]
        via, ends = [given(rule, stop) for stop in stops], (given(rule, start), given(rule, goal))
        path = find_path(rule, *ends, via=via, reorder=True, avoid=avoid)
        best = min(oracle.costs(start, [goal], avoid, exempt, it)[0] for it in permutations(stops))
        oracle.check(path, best, start, [goal], avoid, exempt)
        assert not path or {place for place, _ in stops} <= set(path.states)
        found += bool(path)
    assert found >= 3


def test_ranked_routes(rng):
    several = 0
    for rule, oracle, places in vehicles(rng, 150, graphs=0.3):
        start, goal = oracle.end(rng, places), oracle.end(rng, places)
        avoid = random_avoid(rng, places) if rng.random() < 0.3 else []
        if (routes := oracle.ranked(start, goal, avoid, 600)) is None:
            continue
        ask = partial(all_paths, rule, given(rule, start), given(rule, goal), avoid=avoid)
        least, bound = min(routes.values(), default=0), rng.choice([0, *routes.values()]) + 1e-6
        for options, wanted in [
            ({}, routes),
            ({"ordered": True}, routes),
            ({"max_cost": bound}, [it for it in routes if routes[it] <= bound]),
            ({"shortest": True}, [it for it in routes if routes[it] <= least * (1 + 1e-12)]),
        ]:
            paths = list(ask(**options))
            assert Counter(path.states for path in paths) == Counter(list(wanted))
            assert all(close(path.cost, routes[path.states]) for path in paths)
        costs = [path.cost for path in ask(ordered=True)]
        assert costs == sorted(costs)
        several += len(routes) > 1
    assert several >= 5


def test_two_ways_through_the_same_places_are_one_route():
    rule = Turning(Step(sketch(".."), wrap=True), turn_cost={})
    paths = all_paths(rule, (0, 0), (0, 1))
    assert [path.states for path in paths] == [((0, 0), (0, 1))]


def test_a_prepared_graph(rng, tiny_blocks, tmp_path):
    earlier = None
    for rule, oracle, places in vehicles(rng, 25, graphs=1):
        town = earlier = prepare(rule, reuse=earlier, cache=rng.choice([None, tmp_path / "index"]))
        ends = [oracle.end(rng, places) for _ in range(4)]
        matrix = distance_matrix(town, [given(town, end) for end in ends])
        for start, row in zip(ends, matrix, strict=True):
            assert row == pytest.approx(oracle.costs(start, ends))
            for goal, cost in zip(ends, row, strict=True):
                oracle.check(
                    find_path(town, given(town, start), given(town, goal)), cost, start, [goal]
                )


def test_a_prepared_town_with_measured_lengths():
    def no_u_turn(before, at, after):
        return None if before == after else 0

    rng, streets = random.Random(0), nx.grid_2d_graph(15, 15).edges
    graph = Graph.from_edges([(*street, 10 ** rng.uniform(-2, 3.5)) for street in streets])
    town = None
    for cost in (7.5, 0, 11.25):
        graph = graph.with_edges({((5, 5), (5, 6)): cost})
        rule = Turning(graph, turns=no_u_turn)
        town = prepare(rule, reuse=town)
        for goal in [(5, 6), (14, 14)]:
            expected = find_path(rule, (5, 5), goal).cost
            assert find_path(town, (5, 5), goal).cost == pytest.approx(expected)


def test_a_prepared_graph_is_not_searched(tiny_blocks):
    town = prepare(
        Turning(
            Graph.from_edges(map(tuple, ["ab", "bc", "bd", "de", "eb"])), turns={tuple("abc"): None}
        )
    )
    with searches() as names:
        assert find_path(town, "a", "c").states == tuple("abdbc")
    assert names == ["lookup.path"]


def test_its_own_moves_serve_a_rule_around_it(rng):
    for rule, oracle, places in vehicles(rng, 40):
        start, goal = oracle.end(rng, places), rng.choice(places)
        if oracle.least == 1 and goal in oracle.plain and goal != start[0]:
            path = find_nearest(
                rule.moves,
                given(rule, start),
                lambda it, goal=goal: getattr(it, "place", it) == goal,
            )
            assert close(path.cost if path else math.inf, *oracle.costs(start, [(goal, None)]))


def test_two_moves_to_one_cell_have_their_own_headings():
    rule = Turning(Step(sketch(".."), wrap=True), turn_cost=10)
    for label in "RL":
        path = find_path(rule, rule.facing((0, 0), label), (0, 1))
        assert (path.cost, path.labels) == (1, (label,))


def test_a_vehicle_that_cannot_reverse_comes_back_through_its_start():
    rule = Turning(sketch("...../###.."), turn_cost={90: 1})
    path = find_path(rule, rule.facing((0, 1), "R"), (0, 0))
    assert (path.cost, path.moves) == (13, 9)


def test_the_other_options():
    rule = Turning(sketch("....#./....#./....#."), turn_cost=2, straight=(2, None))
    assert find_path(rule, (0, 0), (2, 5), partial=True).states[-1] == (2, 3)
    assert find_path(rule, (0, 0), (1, 5), partial=True, max_cost=1).states == ((0, 0),)
    assert find_path(rule, (0, 0), (0, 4), within=1).labels == tuple("RRR")
    assert find_path(rule, (0, 0), (2, 3), heuristic=lambda cell: 3 - cell[1]).cost == 7
    assert find_nearest(rule, (0, 0), lambda cell: cell[1] > 0).states[-1] == (0, 2)
    free = Turning(rule.world, straight=(1, 2))
    assert find_path(free, (0, 0), (2, 3), fewest_turns=True).labels in (
        tuple("RRDDR"),
        tuple("RDDRR"),
    )
    field = distance_field(rule, {(0, 0): 5, rule.facing((2, 3), "U"): 0}, seeded=True, max_cost=5)
    assert field.to_rows(None) == [
        [5, None, None, 2, None, None],
        [None] * 6,
        [5, 4, None, 0, None, None],
    ]
    field = distance_field(Turning(rule.world, turn_cost=1), [(2, 2)], reverse=True)
    assert field.next_step((1, 1), avoid=[(1, 2)]) == (2, 1)
    assert field.next_step((1, 1), avoid=[(1, 2), (2, 1)]) == (1, 1)
    assert "<svg" in draw.svg(rule, paths=[find_path(rule, (0, 0), (2, 3))], field=field)


def test_pickles_and_threads():
    rule = Turning(Step(sketch("..../.#../...."), portals={(0, 0): (2, 2)}), turn_cost={90: 2})
    pairs = [(rule.facing((0, 1), "L"), (2, 3))] * 9
    field = pickle.loads(pickle.dumps(distance_field(rule, [pairs[0][0]])))
    with ThreadPoolExecutor(2) as pool:
        paths = find_paths(*pickle.loads(pickle.dumps((rule, pairs))), executor=pool)
    assert {path.cost for path in paths} == {field[2, 3], field.path_to((2, 3)).cost} == {10}


GRID, ROADS = sketch("../.."), Graph.from_edges(map(tuple, ["ab", "bc"]))
TANK = Turning(GRID, turn_cost=1)


class Hopper(Step):
    def moves(self, state):
        return []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Turning(Slide(GRID)), "needs a Grid, Step, Hex or Graph"),
        (lambda: Turning(TANK), "needs a Grid, Step, Hex or Graph"),
        (lambda: Turning(Hopper(GRID)), "headings of Hopper"),
        (lambda: Turning(GRID, turn_cost=-1), "turn_cost must be a number of 0 or more"),
        (lambda: Turning(GRID, turn_cost=None), "to ban turns"),
        (lambda: Turning(GRID, turn_cost={-90: 1}), "Left and right cost the same"),
        (lambda: Turning(GRID, turn_cost={90: math.nan}), "turn by 90 degrees"),
        (lambda: Turning(GRID, straight=3), r"straight is \(least, most\)"),
        (lambda: Turning(GRID, straight=(3, 2)), "most moves of a leg must be .* 3 or more"),
        (lambda: Turning(ROADS, turn_cost=1), "no meaning on one"),
        (lambda: Turning(ROADS, straight=(1, 3)), "no meaning on one"),
        (lambda: Turning(ROADS, turns=[tuple("abc")]), "dict.fromkeys"),
        (lambda: Turning(ROADS, turns={("a", "b"): 1}), r"is \(a, b, c\)"),
        (lambda: Turning(ROADS, turns={tuple("abz"): 1}), "'z'"),
        (lambda: find_path(Turning(ROADS, turns=lambda *_: False), "a", "c"), "turns gives False"),
        (lambda: TANK.facing((0, 0), "N"), "one of R, L, U, D; not 'N'"),
        (lambda: TANK.facing((0, 0), None), "one of R, L, U, D; not None"),
        (lambda: Turning(ROADS).facing("c", "a"), "no move leads from 'a' to 'c'"),
        (lambda: find_path(TANK, (0, 0), TANK.facing((1, 1), "R"), within=1), "with a heading"),
        (
            lambda: find_path(TANK, (0, 0), (1, 1), avoid=[TANK.facing((0, 1), "R")]),
            "without a heading",
        ),
        (
            lambda: find_path(
                Turning(sketch("." * 20), straight=(4, 10)),
                (0, 0),
                (0, 19),
                via=[(0, it) for it in range(1, 17)],
                reorder=True,
            ),
            "too many to reorder",
        ),
        (lambda: prepare(TANK), "only on a graph"),
        (lambda: gridroute.chokepoints(TANK, (0, 0), (1, 1)), "cannot take Turning"),
        (lambda: gridroute.Regions(prepare(Turning(ROADS))), "cannot take Turning"),
        (lambda: gridroute.evacuate(TANK, {(0, 0): 1}, [(1, 1)]), "cannot take Turning"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InvalidInputError, match=message):
        call()


def test_angles_that_never_occur():
    with pytest.raises(InvalidInputError, match=r"angles in this world are \[60, 120, 180\]"):
        Turning(Hex(GRID), turn_cost={90: 1})


@pytest.mark.parametrize(
    ("options", "most"), [({"links": {((0, 4), (0, 0)): 1}}, 100), ({"wrap": True}, sys.maxsize)]
)
def test_a_bound_that_no_leg_can_reach_adds_no_states(options, most):
    world = Step(Grid.from_text(["....."] * 5), **options)
    bounded, free = (
        distance_field(
            Turning(world, turn_cost=1, straight=(1, it)), [(4, 4)], reverse=True, limit=999
        )
        for it in (most, None)
    )
    assert dict(bounded) == dict(free)


def test_a_leg_that_goes_round_through_many_stops_keeps_its_bound():
    ring, stops = Step(sketch("..."), wrap=True), [(0, 2), (0, 1), (0, 0)] * 4
    for most, cost in (26, 26), (25, None):
        rule = Turning(ring, turn_cost={}, straight=(1, most))
        path = find_path(rule, rule.facing((0, 0), "R"), (0, 2), via=stops)
        assert (path and path.cost) == cost


def test_a_turn_that_is_cheaper_made_as_two(rng):
    prices = {45: 20, 90: 1, 135: 0}
    for _ in range(30):
        rows = [[int(rng.random() > 0.15) for _ in range(7)] for _ in range(7)]
        world, cells = Step(Grid.from_costs(rows), diagonals="always"), list(open_cells(rows))
        rule = Turning(world, turn_cost=prices)
        oracle = Oracle(world, step_graph(rows, diagonals="always"), prices)
        start, goals = oracle.end(rng, cells), [(cell, None) for cell in rng.sample(cells, 8)]
        for goal, cost in zip(goals, oracle.costs(start, goals), strict=True):
            oracle.check(find_path(rule, given(rule, start), goal[0]), cost, start, [goal])
