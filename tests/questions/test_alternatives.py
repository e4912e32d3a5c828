"""Paths in order of cost, and stops on the way; against networkx and a search of all orders."""

from itertools import islice, pairwise, permutations
from math import inf

import networkx as nx
import pytest
from helpers import Renamed, replay
from vehicles import given, vehicles
from worlds import (
    Own,
    avoiding,
    check_different_routes,
    distances,
    random_avoid,
    random_volume_world,
    random_world,
)

from gridroute import (
    Graph,
    Grid,
    InvalidInputError,
    SearchLimitError,
    Slide,
    Step,
    all_paths,
    find_path,
    prepare,
)


class TwoWays(Own):
    def moves_into(self, state):
        return [(a, edge["weight"]) for a, edge in self.graph.pred.get(state, {}).items()]


class Guessing(Own):
    """Its estimate is exact for some states and 0 for others, and so not consistent."""

    def estimate(self, state, goal):
        return distances(self.graph, [state]).get(goal, 0) * (len(repr(state)) % 2)


def test_ordered_yields_the_simple_paths_cheapest_first(rng):
    compared = 0
    for _ in range(70):
        rule, graph, _ = random_world(rng, 4) if rng.random() < 0.9 else random_volume_world(rng, 2)
        if not graph or len(graph.edges) > 50:
            continue
        start, goal = rng.choices(list(graph), k=2)
        simple = nx.all_simple_paths(graph, start, goal) if start != goal else [[start]]
        costs = {tuple(it): nx.path_weight(graph, it, "weight") for it in islice(simple, 400)}
        if len(costs) == 400:
            continue
        bound = rng.choice([None, None, rng.choice([*costs.values(), 1])])
        expected = {it for it in costs if bound is None or costs[it] <= bound * (1 + 1e-12)}
        for world in rule, rng.choice([Own, TwoWays, Guessing])(graph):
            paths = list(all_paths(world, start, goal, ordered=True, max_cost=bound))
            assert len(paths) == len(expected)
            assert {path.states for path in paths} == expected
            assert [it.cost for it in paths] == pytest.approx([costs[it.states] for it in paths])
            assert all(a.cost <= b.cost for a, b in pairwise(paths))
        compared += len(paths)
    assert compared > 100


def test_the_first_of_very_many(rng):
    for _ in range(12):
        rule, graph, _ = random_world(rng, 12)
        if graph and nx.has_path(graph, *(ends := rng.choices(list(graph), k=2))):
            theirs = islice(nx.shortest_simple_paths(graph, *ends, weight="weight"), 15)
            paths = list(islice(all_paths(rule, *ends, ordered=True), 15))
            costs = [nx.path_weight(graph, it, "weight") for it in theirs]
            assert [path.cost for path in paths] == pytest.approx(costs)
            replay(rule, paths[-1], ends[0], ends[1:])


def test_the_work_follows_what_is_taken():
    def endless(number):
        return [(number + 1, 1), (number + 2, 3)]

    paths = all_paths(endless, 0, 4, ordered=True, limit=500)
    assert [path.cost for path in islice(paths, 5)] == [4, 5, 5, 5, 6]
    with pytest.raises(SearchLimitError):
        next(paths)
    huge = Renamed(Grid.from_text(["." * 1000] * 1000))
    first, second = islice(all_paths(huge, (5, 5), (5, 7), ordered=True, limit=200), 2)
    assert (first.labels, second.cost) == (("r", "r"), 4)


def test_stops(rng):
    for _ in range(40):
        rule, graph, states = random_world(rng, 6)
        start, goal, *stops = rng.choices(list(graph) or states, k=rng.randint(2, 6))
        avoid = random_avoid(rng, states) if rng.random() < 0.3 else []
        graph = avoiding(graph, avoid, [start, goal, *stops])
        costs = {it: distances(graph, [it]) for it in [start, *stops]}
        is_rook = isinstance(rule, Slide) and rule.stop == "anywhere"
        world = rule if is_rook or rng.random() < 0.7 else prepare(rule)
        for reorder in False, True:
            orders = permutations(stops) if reorder else [stops]
            tours = (pairwise([start, *order, goal]) for order in orders)
            best = min(sum(costs[a].get(b, inf) for a, b in legs) for legs in tours)
            options = {"via": stops, "reorder": reorder, "avoid": avoid}
            path = find_path(world, start, goal, **options)
            assert (path.cost if path else inf) == pytest.approx(best)
            if path:
                assert (path.states[0], path.states[-1]) == (start, goal)
                assert nx.path_weight(graph, path.states, "weight") == pytest.approx(best)
                assert path.labels == tuple(rule.label(*it) for it in pairwise(path.states))
                assert set(stops) <= set(path.states)
                assert find_path(world, start, goal, max_cost=best, **options)
                assert not (best and find_path(world, start, goal, max_cost=best * 0.99, **options))


def test_a_round_trip_and_a_limit_for_the_whole_route():
    line = Graph.from_networkx(nx.path_graph(["a", "bb", "c"]))
    assert find_path(line, "a", "a", via=["c"]).states == ("a", "bb", "c", "bb", "a")
    assert find_path(line, "a", "a", via="bb").cost == 2
    assert find_path(line, "a", "a", via={"c", "bb"}, reorder=True).cost == 4
    own = Own(nx.DiGraph([(n, n + 1, {"weight": 1}) for n in range(30)]))
    assert find_path(own, 0, 15, limit=20)
    with pytest.raises(SearchLimitError):
        find_path(own, 0, 30, via=[15], limit=20)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"partial": True}, "partial"),
        ({"fewest_turns": True}, "fewest_turns"),
        ({"heuristic": len}, "heuristic"),
        ({"within": 1}, "within"),
        ({"via": {(0, 1), (0, 2)}}, "order"),
        ({"via": None, "reorder": True}, "needs"),
        ({"via": [(0, n) for n in range(1, 18)], "reorder": True}, "distance_matrix.*OR-tools"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(InvalidInputError, match=cause):
        find_path(Grid.from_text("." * 20), (0, 0), (0, 19), **{"via": [(0, 3)], **options})


def test_the_best_order_on_a_prepared_graph_heeds_avoid(tiny_blocks):
    """The way from b to a is the cheaper one only through the bridge."""
    roads = [
        ("s", "a", 2),
        ("s", "b", 1),
        ("a", "b", 3),
        ("b", "a", 9),
        ("a", "g", 1),
        ("b", "g", 1),
    ]
    town = prepare(
        Graph.from_edges([*roads, ("b", "bridge", 1), ("bridge", "a", 1)], directed=True)
    )
    assert find_path(town, "s", "g", via=["a", "b"], reorder=True).cost == 4
    assert find_path(town, "s", "g", via=["a", "b"], reorder=True, avoid=["bridge"]).cost == 6


def test_stops_are_not_compared_with_each_avoided_state():
    comparisons = []

    class Place(int):
        __hash__ = int.__hash__

        def __eq__(self, other):
            comparisons.append(1)
            return int(self) == int(other)

    places = list(map(Place, range(600)))
    line = Graph.from_edges(pairwise(places))
    path = find_path(line, places[0], places[299], via=places[1:299], avoid=places[300:])
    assert (path.cost, len(comparisons) < 10 * len(places)) == (299, True)


def test_different_routes_keep_their_promises(rng):
    others = 0
    for _ in range(80):
        rule, graph, _ = random_world(rng, 8) if rng.random() < 0.9 else random_volume_world(rng, 3)
        if graph:
            rule = rng.choice([rule, rule, rule, Own(graph), TwoWays(graph)])
            avoid = random_avoid(rng, list(graph)) if rng.random() < 0.3 else []
            ends = rng.choices(list(graph), k=2)
            others += len(check_different_routes(rule, graph, *ends, avoid, rng)[1:])
    assert others > 30


@pytest.mark.parametrize("overlap", [0.2, 0.6, 1])
def test_no_different_route_is_missed(rng, overlap):
    """Without ties, each node has one cheapest route through it."""
    graph = nx.gnm_random_graph(40, 160, rng.randrange(99), directed=True)
    nx.add_cycle(graph, range(40))
    nx.set_edge_attributes(graph, {edge: rng.uniform(1, 9) for edge in graph.edges}, "weight")
    ahead = nx.single_source_dijkstra_path(graph, 0)
    behind = nx.single_source_dijkstra_path(graph.reverse(), 20)
    through = {(*ahead[node], *behind[node][-2::-1]) for node in graph}

    def cost(moves):
        return sum(graph.edges[move]["weight"] for move in moves)

    expected = []
    for route in sorted(through, key=lambda route: cost(pairwise(route))):
        shares = (
            cost({*pairwise(it)} & {*pairwise(route)}) / cost(pairwise(it)) for it in expected
        )
        if len(set(route)) == len(route) and max(shares, default=0) <= overlap:
            expected.append(route)
    found = all_paths(Graph.from_networkx(graph), 0, 20, ordered=True, overlap=overlap)
    assert [path.states for path in found] == expected
    assert len(expected) > 2 or overlap < 0.5


def test_different_routes_for_vehicles(rng):
    others = 0
    for rule, oracle, places in vehicles(rng, 60):
        start, goal = oracle.end(rng, places), oracle.end(rng, places)
        found = list(islice(all_paths(rule, given(rule, start), given(rule, goal), overlap=0.7), 4))
        oracle.check(next(iter(found), None), *oracle.costs(start, [goal]), start, [goal])
        for path in found[1:]:
            oracle.check(path, path.cost, start, [goal])
            others += 1
    assert others


def test_different_routes_are_lazy_on_an_endless_rule():
    def plane(at):
        return [((at[0] + a, at[1] + b), 1) for a, b in [(0, 1), (1, 0), (0, -1), (-1, 0)]]

    found = islice(all_paths(plane, (0, 0), (0, 4), overlap=0), 3)
    assert [path.cost for path in found] == [4, 6, 6]


@pytest.mark.parametrize("goal", [(4, 8), (8, 1), (8, 8)])
@pytest.mark.parametrize("diagonals", ["never", "always"])
def test_ties_do_not_hide_different_routes(goal, diagonals):
    rule = Step(Grid.from_text(["." * 9] * 9), diagonals=diagonals)
    assert len(list(islice(all_paths(rule, (4, 1), goal, overlap=0.3), 3))) == 3


def test_an_overlap_in_per_cent_is_refused():
    with pytest.raises(InvalidInputError, match="from 0 to 1"):
        all_paths(Grid.from_text(".."), (0, 0), (0, 1), overlap=60)
