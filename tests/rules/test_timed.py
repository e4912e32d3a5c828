"""Doors, movers and traffic, against searches over (place, time) and exact integration."""

import math
import pickle
import re
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import pairwise

import pytest
from helpers import assert_costs, close, sketch
from timetables import (
    HORIZON,
    Clockwork,
    arrivals_in_traffic,
    integrated,
    random_closed,
    random_tracks,
    whole_world,
)
from vehicles import has_parallel_moves
from worlds import random_graph_world

import gridroute as gr
from gridroute import (
    Graph,
    Grid,
    InvalidInputError,
    Search,
    SearchLimitError,
    Step,
    Timed,
    Turning,
    distance_field,
    distance_matrix,
    find_nearest,
    find_path,
    find_paths,
)

ROW = Grid.from_text(".....")
A, B, C, D, E = ((0, column) for column in range(5))


def timed_worlds(rng, count):
    while count:
        has_movers = rng.random() < 0.6
        world, graph, places = whole_world(rng, has_movers)
        options = {"closed": random_closed(rng, graph)} if rng.random() < 0.6 else {}
        if has_movers:
            options |= {"movers": random_tracks(rng, graph), "patrols": random_tracks(rng, graph)}
        turning = None
        if isinstance(world, gr.Edge) and rng.random() < 0.3:
            turning = {"turns": lambda a, b, c: None if a == c else 0}
        elif isinstance(world, Step | gr.Hex) and rng.random() < 0.3:
            price = 0 if has_movers else 2
            turning = {"turn_cost": {45: 0, 60: 0, 90: price, 180: price}}
            turning["straight"] = rng.choice([(1, None), (2, 3)])
        if turning and has_parallel_moves(world, places):
            continue
        try:
            oracle = Clockwork(world, graph, turning, **options)
            rule = Timed(oracle.rule, **options)
        except InvalidInputError as error:  # It has a price that no open cell pays.
            assert re.search("all cost 1|ban every turn", str(error))  # noqa: PT017
            continue
        count -= 1
        yield rule, oracle, list(graph), [math.inf] if has_movers else [math.inf, 2]


def exempting(avoid, *ends):
    return {place: cost for place, cost in avoid.items() if place not in ends}


def searched(*arguments, **options):
    search = Search(*arguments, **options)
    search.advance(10**6)
    return search.path


def test_paths_agree_with_a_search_over_place_and_time(rng):
    for rule, oracle, places, prices in timed_worlds(rng, 50):
        (start, goal, other), leaving = rng.choices(places, k=3), rng.choice([0, 0, 3, 50])
        avoid = {it: rng.choice(prices) for it in rng.choices(places, k=rng.choice([0, 2]))}
        stops, most = rng.choices(places, k=rng.choice([0, 0, 1, 2])), rng.choice([HORIZON, 6])
        first, options = rule.at(start, leaving), {"avoid": avoid, "max_cost": most}
        wary = exempting(avoid, start, goal, *stops)
        known = oracle.arrivals(start, leaving, wary, stops).get(goal, math.inf)
        paths = [find_path(rule, first, goal, via=stops, **options)]
        if known <= most:
            paths.append(find_path(rule, first, goal, via=stops, avoid=avoid))
        if not stops:
            paths += [
                searched(rule, first, [goal], **options),
                find_path(rule, first, goal, limit=10**5, heuristic=lambda _: 0, **options),
                find_nearest(rule, first, lambda it, goal=goal: it == goal, **options),
                *find_paths(rule, [(first, goal)], **options),
            ]
        for path in paths:
            assert (path.cost if path else None) == (known if known <= most else None)
            if path:
                oracle.check(path, start, leaving, wary)
                assert path.states[-1] == goal
                remaining = iter(path.states)
                assert all(it in remaining for it in dict.fromkeys(stops))
        known = oracle.arrivals(start, leaving)
        path = find_nearest(rule, first, [goal, other], max_cost=HORIZON)
        least = min(known.get(it, math.inf) for it in (goal, other))
        assert (path.cost if path else math.inf) == least


def test_fields_and_matrices_agree_with_it_too(rng):
    for rule, oracle, places, prices in timed_worlds(rng, 20):
        sources = {it: rng.choice([0, 4]) for it in rng.choices(places, k=2)}
        starts, avoid = [rule.at(*it) for it in sources.items()], {places[0]: rng.choice(prices)}
        wary, best = exempting(avoid, *sources), {}
        for source in sources.items():
            for place, time in oracle.arrivals(*source, wary).items():
                best[place] = min(time, best.get(place, math.inf))
        field = distance_field(rule, starts, max_cost=HORIZON, avoid=avoid)
        assert_costs(pickle.loads(pickle.dumps(field)) if not oracle.vehicle else field, best)
        for place in best:
            path = field.path_to(place)
            assert (path.cost, path.states[-1]) == (best[place], place)
            oracle.check(path, path.states[0], sources[path.states[0]], wary)
        rows = [oracle.arrivals(*source) for source in sources.items()]
        expected = [[row.get(it, math.inf) for it in places] for row in rows]
        assert distance_matrix(rule, starts, places, max_cost=HORIZON) == expected


def test_without_a_bound_none_is_a_proof(rng, monkeypatch):
    monkeypatch.setattr("gridroute._space.query._AUTOMATIC.idle", 300)
    outcomes = set()
    for rule, oracle, places, _ in timed_worlds(rng, 40):
        known = oracle.arrivals(places[0], 0)
        try:
            field = distance_field(rule, [places[0]])
        except SearchLimitError:
            assert rule.patrols or any(it.every < math.inf for it in sum(rule.closed.values(), ()))
            continue
        outcomes.add(len(field) == len(places))
        assert_costs({it: time for it, time in field.items() if time <= HORIZON}, known)
    assert outcomes == {True, False}


def test_traffic_agrees_with_exact_integration(rng):
    def changes():
        times = rng.sample(range(12), rng.randint(0, 4))
        return [(time, rng.choice([0.25, 0.5, 1, 2, 3, 8])) for time in times]

    for _ in range(80):
        is_graph = rng.random() < 0.5
        world, graph, _ = random_graph_world(rng) if is_graph else whole_world(rng, False)
        if any(a == b for a in graph for b, _ in world.moves(a)):
            continue
        everywhere, is_alike = changes(), rng.random() < 0.5
        by_move = {edge: everywhere if is_alike else changes() for edge in graph.edges}
        closed = random_closed(rng, graph) if rng.random() < 0.6 else {}
        closed = {place: [it[:2] for it in spans] for place, spans in closed.items()}
        rule = Timed(world, closed=closed, traffic=everywhere if is_alike else by_move_of(by_move))
        start, leaving = rng.choice(list(graph)), rng.choice([0, 2.5, 7])
        known = arrivals_in_traffic(graph, start, leaving, by_move_of(by_move), closed)
        field = distance_field(rule, rule.at(start, leaving))
        assert_costs(field, known)
        for goal in rng.choices(list(graph), k=3):
            for path in find_path(rule, rule.at(start, leaving), goal), field.path_to(goal):
                assert close(path.cost if path else math.inf, known.get(goal, math.inf))
                legs = zip(pairwise(path.states), pairwise(path.costs), strict=True) if path else ()
                for move, (begin, end) in legs:
                    if move[0] != move[1]:
                        cost = graph.edges[move]["weight"]
                        assert close(
                            integrated(by_move[move], leaving + begin, cost), leaving + end
                        )


def by_move_of(changes):
    return lambda a, b: changes[a, b]


def test_rounding_opens_no_door_and_makes_no_wait():
    tenths = Graph.from_edges([("a", "b", 0.7), ("b", "c", 0.1)])
    assert find_path(Timed(tenths, closed={"c": [(0.8, 2)]}), "a", "c").cost == 2
    assert find_path(Timed(tenths, closed={"c": [(0, 0.8)]}), "a", "c").labels == ("b", "c")


def test_a_door_on_a_timer():
    rule = Timed(ROW, closed={C: (0, 10**9), E: [(10**9 + 3, math.inf)]})
    path = find_path(rule, A, E)
    assert (path.states, path.labels[1]) == ((A, B, B, C, D, E), "wait")
    assert path.costs == (0, 1, 10**9 - 1, 10**9, 10**9 + 1, 10**9 + 2)
    assert find_path(rule, rule.at(C, 5), C) is None
    assert find_path(rule, rule.at(A, 10**9), E) is None
    assert find_path(rule, A, E, max_cost=9, partial=True).states == (A, B)
    assert find_path(rule, A, D, within=2).cost == 1
    assert distance_field(rule, rule.at(A, 10**9), within=1)[D] == 2


def test_the_work_follows_the_schedule_and_not_the_clock():
    def expansions(opens):
        hall = sketch("....#./....../....#.")
        rule = Timed(
            hall, closed={(1, 4): [(0, opens)]}, patrols=[[(0, 1), (1, 1), (2, 1), (1, 1)]]
        )
        search, steps = Search(rule, (1, 0), (1, 5)), 0
        while not search.advance():
            steps += 1
        assert search.path.cost == opens + 1
        return steps

    assert expansions(10**9) == expansions(1000) < 200


NEVER_BOTH_OPEN = {C: [(0, 3, 4)], D: [(0, 3, 4)]}


def test_an_endless_wait_gives_up(find):
    rule = Timed(ROW, closed=NEVER_BOTH_OPEN)
    with pytest.raises(SearchLimitError):
        find(rule, A, E)
    assert find(rule, A, E, max_cost=40) is None


def test_none_is_proved_where_the_plain_world_has_no_route():
    rule = Timed(Grid.from_text(".....#."), closed=NEVER_BOTH_OPEN)
    assert find_path(rule, A, (0, 6)) is searched(rule, A, (0, 6)) is None
    assert find_path(rule, A, (0, 6), via=[B]) is None


def test_a_field_ends_among_patrols_that_go_on_for_ever():
    rule = Timed(sketch("..../..##"), patrols=[[(1, 0), (1, 1)]], movers=[[(0, 2)]])
    assert set(distance_field(rule, (0, 0))) == {(0, 0), (0, 1), (1, 0), (1, 1)}


def test_a_later_arrival_at_a_stop_may_be_the_only_way_on():
    rule = Timed(ROW, closed={A: [(4, 99)], B: [(2, 4), (6, 99)], C: [(0, 6)]})
    assert find_path(rule, A, C, via=[B]).costs == (0, 3, 4, 5, 6)


def test_no_diagonal_is_crossed():
    king = Step(sketch("../.."), diagonals="always", diagonal_cost=1)
    assert find_path(Timed(king, movers=[[(0, 1), (1, 0)]]), (0, 0), (1, 1)).cost == 2


def test_with_movers_a_span_ends_at_a_whole_turn():
    rule = Timed(ROW, closed={B: [(0, 2.5)]}, movers=[[E]])
    assert find_path(rule, A, C).costs == (0, 2, 3, 4)


def test_a_plan_as_movers_and_a_heading_at_each_end():
    floor = sketch(".../.../...")
    plan = gr.route_agents(floor, [(0, 1)], [(2, 1)])
    assert find_path(Timed(floor, movers=plan), (1, 0), (1, 2)).cost == 3
    robot = Turning(floor, turn_cost=2)
    rule = Timed(robot, closed={(0, 1): [(0, 9)]})
    start = rule.at(robot.facing((0, 0), "D"), 4)
    assert find_path(rule, start, robot.facing((0, 1), "R")).costs == (0, 2, 5)


def test_its_own_moves_can_be_searched():
    rule = Timed(ROW, closed={C: [(0, 5)]})
    path = find_nearest(rule.moves, A, lambda it: it == rule.at(D, 6))
    assert list(map(rule.label, path.states, path.states[1:])).count("wait") == 1


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
@pytest.mark.parametrize("world", [ROW, Graph.from_edges(pairwise([A, B, C, D, E]))])
def test_on_an_executor(pool, world):
    rule = Timed(world, closed={C: [(0, 5)]}, traffic=[(1, 2)])
    pairs = [(rule.at(A, time), E) for time in range(3)]
    with pool(1) as executor:
        paths = find_paths(rule, pairs, executor=executor)
        matrix = distance_matrix(rule, [pairs[1][0], E], executor=executor)
    here = find_paths(rule, pairs)
    assert [(it, it.costs) for it in paths] == [(it, it.costs) for it in here]
    assert matrix == [[0, 8], [9, 0]]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"closed": {A: [(0, math.nan)]}}, r"\(0, nan\) of closed\[\(0, 0\)\]"),
        ({"closed": {A: [(0, 1), (5, 2)]}}, r"\(5, 2\) of closed.* ends before"),
        ({"closed": {A: [(0, 1, 0)]}}, "repeat after a time above 0"),
        ({"closed": {(9, 9): []}}, r"closed\[\(9, 9\)\]"),
        ({"closed": [A]}, "use avoid"),
        ({"traffic": [(0, 1), (5, 0)]}, r"factor of traffic\[1\]"),
        ({"traffic": [(math.nan, 1)]}, r"time of traffic\[0\]"),
        ({"traffic": [(1, 2), (1, 3)]}, "second factor"),
        ({"traffic": lambda a, b: [(0, -1)]}, r"traffic\(\(0, 0\), \(0, 1\)\)\[0\]"),
        ({"movers": [[A], [B, (0, 5)]]}, r"movers\[1\]\[1\]"),
        ({"patrols": [A, B]}, r"patrols\[0\]\[0\]"),
        ({"patrols": [[]]}, r"patrols\[0\] is empty"),
        ({"patrols": [[B]], "traffic": [(0, 2)]}, "closed"),
    ],
)
def test_an_error_names_the_entry(options, words):
    with pytest.raises(InvalidInputError, match=words):
        find_path(Timed(ROW, **options), A, E)


@pytest.mark.parametrize(
    "world",
    [
        sketch("1.2.."),
        Step(ROW, diagonals="always"),
        Turning(ROW, turn_cost=1),
        Turning(ROW, turns=lambda *turn: 1),
    ],
)
def test_movers_need_moves_that_cost_one(world):
    with pytest.raises(InvalidInputError, match=r"all cost 1.* closed"):
        find_path(Timed(world, movers=[[E]]), A, D)


@pytest.mark.parametrize(
    "ask",
    [
        lambda rule: gr.all_paths(rule, A, E),
        lambda rule: find_path(rule, A, E, fewest_turns=True),
        lambda rule: find_path(rule, A, E, via=[B], reorder=True),
        lambda rule: distance_field(rule, A, reverse=True),
        lambda rule: distance_field(rule, {A: 1}, seeded=True),
        lambda rule: distance_field(rule, A).count_paths(E),
        lambda rule: gr.chokepoints(rule, A, E),
        lambda rule: gr.route_agents(rule, [A], [E]),
        lambda rule: gr.route_ants(rule, A, E, 2),
        lambda rule: ROW.smooth(find_path(rule, A, E)),
        gr.prepare,
        gr.Regions,
        Turning,
        Timed,
    ],
)
def test_what_cannot_take_it_says_so(ask):
    with pytest.raises(InvalidInputError, match="Timed"):
        ask(Timed(ROW, closed={C: [(0, 5)]}))


def test_times_that_have_no_meaning_are_refused():
    rule = Timed(ROW, movers=[[E]])
    for ask, words in [
        (lambda: find_path(rule, A, rule.at(B, 3)), "only a start has a time"),
        (lambda: find_path(rule, A, C, avoid={B: 2}), "avoid has an extra cost"),
        (lambda: rule.at(A, 0.5), "whole time"),
        (lambda: rule.at(A, -1), "0 or more"),
    ]:
        with pytest.raises(InvalidInputError, match=words):
            ask()
