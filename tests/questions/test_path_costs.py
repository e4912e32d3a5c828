"""What a path knows: its totals, its beginnings, and what smoothing must keep."""

import copy
import gc
import pickle
import weakref
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from itertools import accumulate, islice, pairwise, product
from math import dist, inf

import networkx as nx
import pytest
from helpers import DIAGONALS, Filtered, Renamed, assert_totals, sketch
from worlds import (
    Own,
    avoiding,
    open_cells,
    random_avoid,
    random_costs,
    random_links,
    random_volume_world,
    random_world,
)

import gridroute as gr
from gridroute import Graph, Grid, InvalidInputError, Step, find_path
from gridroute._world import tables_of


class Symmetric(Own):
    symmetric_moves = True


def answers(rule, start, goal, stop, avoid):
    """Each way to get a path, with the places that it does not avoid."""
    ends, search = [start, goal], gr.Search(rule, start, [goal], avoid=avoid)
    search.advance(10**6)
    yield search.path, ends
    yield find_path(rule, start, goal, avoid=avoid), ends
    yield find_path(rule, start, goal, avoid=avoid, limit=10**4), ends
    yield find_path(rule, start, goal, avoid=avoid, via=[stop]), [*ends, stop]
    yield gr.find_nearest(rule, start, lambda it: it == goal, avoid=avoid), ends
    yield (
        find_path(rule, start, goal, avoid=avoid, max_cost=3, partial=True, heuristic=lambda _: 0),
        ends,
    )
    for path in gr.find_paths(rule, [(start, goal)] * 7 + [(stop, goal)], avoid=avoid):
        yield path, [goal]
    for options in {}, {"ordered": True}, {"overlap": 0.8}:
        for path in islice(gr.all_paths(rule, start, goal, avoid=avoid, **options), 3):
            yield path, ends
    yield gr.distance_field(rule, {start: -2}, seeded=True, avoid=avoid).path_to(goal), [start]
    if type(rule) is not Own:
        yield gr.distance_field(rule, [goal], reverse=True, avoid=avoid).path_from(start), [goal]
    if hasattr(rule, "grid"):
        yield find_path(rule, start, goal, avoid=avoid, fewest_turns=True), ends
        yield find_path(rule, start, goal, avoid=avoid, within=1), ends


def totals_on(graph, path):
    return accumulate((graph.edges[move]["weight"] for move in pairwise(path.states)), initial=0)


def test_the_costs_are_the_moves_added_up(rng):
    checked = 0
    for _ in range(50):
        rule, graph, _ = random_world(rng) if rng.random() < 0.9 else random_volume_world(rng, 3)
        if not graph:
            continue
        if rng.random() < 0.15:
            graph = nx.DiGraph(nx.Graph(graph))
            rule = Symmetric(graph)
        elif rng.random() < 0.2:
            rule = Own(graph)
        elif rng.random() < 0.2 and getattr(rule, "stop", "") != "anywhere":
            rule = gr.prepare(rule)
        avoid = random_avoid(rng, list(graph)) if rng.random() < 0.6 else []
        for path, exempt in answers(rule, *rng.choices(list(graph), k=3), avoid):
            if path:
                path = rng.choice([path, path, pickle.loads(pickle.dumps(path))])
                assert_totals(path, totals_on(avoiding(graph, avoid, exempt), path))
                checked += path.moves > 1
    assert checked > 100


@pytest.mark.parametrize("wrap", [Step, Filtered, lambda grid: gr.Turning(grid, turn_cost=2)])
def test_costs_come_back_from_other_processes(wrap):
    rule, pairs = wrap(sketch("#123/4567")), [((0, 1), (1, 3)), ((1, 0), (0, 3))]
    avoid = {(0, 2): 0.5, (1, 1): 3, (1, 3): 9}
    with ProcessPoolExecutor(1) as pool:
        paths = gr.find_paths(rule, pairs, avoid=avoid, executor=pool)
    assert [it.costs for it in paths] == [find_path(rule, *it, avoid=avoid).costs for it in pairs]
    assert paths[0].costs[:2] == (0, 2.5)


def test_the_other_makers_of_paths():
    line = gr.any_angle_path(sketch("222/##2/222"), (0, 0), (2, 0.25))
    assert_totals(line, accumulate((2 * dist(*it) for it in pairwise(line.states)), initial=0))
    farm = "1\n##start\na 0 0\nb 1 0\n##end\nc 2 0\na-b\nb-c"
    grid = sketch("#...")
    for ants in (farm,), (grid, (0, 1), (0, 3), 1), (Filtered(grid), (0, 1), (0, 3), 1):
        assert copy.copy(gr.route_ants(*ants).routes[0][0]).costs == (0, 1, 2)
    assert gr.Path(("a", "b"), 4, ("b",)).costs == (0, 4)
    with pytest.raises(gr.GridrouteError, match="made by hand"):
        gr.Path(("a", "b", "c"), 4, ("b", "c")).until(1)


def test_costs_are_those_of_the_time_of_the_search():
    tolls = {"price": 1}
    line = Graph.from_edges(pairwise(range(4)))
    paths = [
        find_path(lambda at: [(at + 1, tolls["price"])], 0, 3),
        find_path(gr.Turning(line, turns=lambda *_: tolls["price"]), 0, 3),
    ]
    tolls["price"] = 50
    assert [path.costs for path in paths] == [(0, 1, 2, 3), (0, 1, 3, 5)]


@pytest.mark.parametrize(
    "wrap", [Step, Renamed, Filtered, gr.Hex, gr.Slide, gr.Turning, gr.prepare]
)
def test_a_path_keeps_no_tables_alive(wrap):
    grid = Grid.from_text(["." * 40] * 40)
    path, tables = find_path(wrap(grid), (0, 1), (39, 39)), weakref.ref(tables_of(grid))
    del grid
    gc.collect()
    assert tables() is None
    assert path.costs[-2] == path.cost - 1


def test_until():
    path = find_path(Grid.from_costs([[1, 0.1, 0.2, 5]]), (0, 0), (0, 3))
    assert path.until(0.3) == gr.Path(path.states[:3], 0.1 + 0.2, ("R", "R"), partial=True)
    assert path.until(0.3).until(0.29).costs == (0, 0.1)
    assert path.until(0) == gr.Path(((0, 0),), 0, (), partial=True)
    assert path.until(5.3) is path.until(inf) is path
    with pytest.raises(InvalidInputError, match="0 or more"):
        path.until(-1)


def test_the_cost_of_an_edge():
    graph = Graph.from_edges([("a", "b", 5), ("a", "b", 0), ("b", "c", inf)])
    assert [graph.cost("b", "a"), graph.cost("b", "c"), graph.cost("a", "a")] == [0, None, None]
    assert ["c" in graph, "d" in graph, ["a"] in graph] == [True, False, False]
    with pytest.raises(InvalidInputError, match="'d' is not a node"):
        graph.cost("a", "d")


def spans(a, b):
    """For each cell that a line touches, the shares of the way at which it enters and leaves."""
    found, half = {}, Fraction(1, 2)
    for cell in product(*(range(min(it), max(it) + 1) for it in zip(a, b, strict=True))):
        times = [
            sorted((at - start + side) / (end - start) for side in (-half, half))
            for at, start, end in zip(cell, a, b, strict=True)
            if start != end
        ]
        enters, leaves = max([0, *(it[0] for it in times)]), min([1, *(it[1] for it in times)])
        if enters <= leaves:
            found[cell] = enters, leaves
    return found


def price(costs, a, b):
    return dist(a, b) * sum(costs.get(it, 0) * (t - s) for it, (s, t) in spans(a, b).items())


def test_smoothing_keeps_what_the_route_was_asked_to_do(rng):
    straightened = 0
    for _ in range(120):
        rows = random_costs(rng, 12, costs := rng.choice([[1], [1, 1, 1, 3, 50]]))
        terrain, grid = open_cells(rows), Grid.from_costs(rows)
        cells = list(terrain)
        links = random_links(rng, cells, costs)
        portals = {rng.choice(cells): rng.choice(cells)}
        options = {"diagonals": rng.choice(DIAGONALS), "wrap": rng.random() < 0.2}
        start, goal, *stops = rng.choices(cells, k=rng.randint(2, 5))
        avoid = set(avoided := random_avoid(rng, cells)) - {start, goal, *stops}
        avoid = {it for it in avoid if not isinstance(avoided, dict) or avoided[it]}
        rule = Step(grid, links=links, portals=portals, **options)
        path = find_path(rule, start, goal, via=stops, reorder=rng.random() < 0.3, avoid=avoided)
        if not path:
            continue
        corners, moves = grid.smooth(path), list(pairwise(path.states))
        assert corners == grid.smooth(pickle.loads(pickle.dumps(path)))
        assert (corners[0], corners[-1]) == (start, goal)
        assert set(stops) <= set(corners)
        legs = list(pairwise(corners))
        for move, label in zip(moves, path.labels, strict=True):
            if move in links or label.startswith("to") or dist(*move) >= 2:
                assert move in legs
        for a, b in set(legs).difference(moves):
            touched = spans(a, b)
            assert touched.keys() <= terrain.keys() - avoid
            for (x, y), cost in links.items():
                if cost is None and dist(x, y) == 1 and {x, y} <= touched.keys():
                    assert touched[x][1] != touched[y][0] or touched[x] > touched[y]
            straightened += 1
        walked = [sum(price(terrain, *it) for it in way) for way in (legs, moves)]
        assert walked[0] <= walked[1] + 1e-9
    assert straightened > 20


def test_smoothing_goes_round_a_swamp_and_a_toll():
    grid = Grid.from_costs([[1, 50, 1], [1, 1, 1]])
    path = find_path(grid, (0, 0), (0, 2))
    assert grid.smooth(path) == ((0, 0), (1, 0), (1, 2), (0, 2))
    assert grid.smooth(path, keep_cost=False) == ((0, 0), (0, 2))
    grid = sketch(".../...")
    path = find_path(Step(grid, links={((0, 0), (0, 1)): 50}), (0, 0), (0, 2))
    assert len(grid.smooth(path)) > len(grid.smooth(path.states)) == 2


@pytest.mark.parametrize(
    ("wrap", "reason"),
    [
        (gr.Hex, "Hex are no squares"),
        (gr.Turning, "moves of Turning"),
        (Filtered, "moves of Filtered"),
        (lambda grid: Step(grid, offsets={(0, 1): [[1, 2, 3]]}), "tables of factors"),
    ],
)
def test_smoothing_refuses_a_rule_without_a_price_for_legs(wrap, reason):
    grid = sketch("...")
    path = find_path(wrap(grid), (0, 0), (0, 2))
    for given in path, path.until(2), pickle.loads(pickle.dumps(path)):
        with pytest.raises(InvalidInputError, match=f"{reason}.*path.states"):
            grid.smooth(given)
    assert grid.smooth(path.states) == ((0, 0), (0, 2))
