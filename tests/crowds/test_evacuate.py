"""Evacuations, against a maximum flow in the network with a copy of each room for each turn."""

import pickle
import tracemalloc
from collections import Counter
from itertools import islice

import networkx as nx
import pytest
from helpers import table
from worlds import Own, random_grid_world

from benchmarks.flows import Problem, fewest_turns, office, people_out
from gridroute import (
    Graph,
    Grid,
    InvalidInputError,
    SearchLimitError,
    Step,
    Volume,
    draw,
    evacuate,
)
from gridroute.formats import read_farm


def replay(problem, evacuation):
    """Follow the moves by the written rules. Those who may leave a room do so before its own."""
    graph, waiting, exits = problem.graph, Counter(problem.people), problem.exits
    present, due = Counter(), {}
    by_link, by_exit = Counter(), Counter({room: waiting.pop(room, 0) for room in exits})
    turn, everybody = 0, sum(problem.people.values())
    steps = zip(evacuation.moves(), evacuation.inside(), strict=True)
    for turn, (moves, inside) in enumerate(steps, 1):
        assert len({move[:2] for move in moves}) == len(moves)
        for room, next_room, people in moves:
            assert 0 < people <= problem.width(room, next_room)
            passing = min(people, present[room])
            present[room] -= passing
            waiting[room] -= people - passing
            assert waiting[room] >= 0
            arrival = turn + graph.edges[room, next_room]["weight"] - 1
            due.setdefault(arrival, Counter())[next_room] += people
            by_link[room, next_room] += people
        for room, people in due.pop(turn, {}).items():
            (by_exit if room in exits else present)[room] += people
        assert all(people <= problem.size(room) for room, people in present.items())
        assert inside == everybody - by_exit.total()
    assert (turn, by_exit.total()) == (evacuation.turns, everybody)
    assert (evacuation.by_link, evacuation.by_exit) == (dict(by_link), dict(by_exit))


def random_problem(rng):
    if rng.random() < 0.3:
        world, graph, rooms = random_grid_world(rng, 4, [1, 1, 2, 3])
        if not len(graph) or any(it % 1 or not it for *_, it in graph.edges(data="weight")):
            return random_problem(rng)
        rooms = list(graph)
    else:
        rooms, directed = list(range(rng.randint(2, 11))), rng.random() < 0.3
        graph = nx.DiGraph() if directed else nx.random_labeled_tree(len(rooms), seed=rng)
        graph.add_nodes_from(rooms)
        graph.add_edges_from(rng.sample(rooms, 2) for _ in range(rng.randint(0, 3 * len(rooms))))
        nx.set_edge_attributes(
            graph, {it: rng.choice([1, 1, 2, 5]) for it in graph.edges}, "weight"
        )
        world, graph = Graph.from_networkx(graph), graph.to_directed()
    people = {
        it: rng.choice([0, 1, 2, 5, 12, 30]) for it in rng.choices(rooms, k=rng.randint(1, 6))
    }
    widths = {link: rng.choice([0, 1, 2, 2, 3, 9]) for link in graph.edges if rng.random() < 0.5}
    sizes = {room: rng.choice([0, 1, 1, 2, 4]) for room in rooms if rng.random() < 0.5}
    exits = rng.choices(rooms, k=rng.randint(1, 3))
    capacity, holds = rng.choice([1, 2, widths, widths]), rng.choice([None, None, 1, 2, sizes])
    return world, Problem(graph, people, set(exits), capacity, holds)


def is_least(problem, turns):
    """As `fewest_turns(problem) == turns`, by two flows and no bisection."""
    everybody = sum(problem.people.values())
    if turns is None:
        return people_out(problem, everybody + int(problem.graph.size("weight")) + 1) < everybody
    is_too_soon = not turns or people_out(problem, turns - 1) < everybody
    return is_too_soon and people_out(problem, turns) == everybody


def test_random_worlds(rng):
    solved = 0
    for _ in range(500):
        world, problem = random_problem(rng)
        world = Own(problem.graph) if rng.random() < 0.1 else world
        evacuation = evacuate(
            world, problem.people, problem.exits, capacity=problem.capacity, holds=problem.holds
        )
        assert is_least(problem, evacuation and evacuation.turns)
        if evacuation:
            replay(problem, evacuation)
            solved += evacuation.turns > 0
    assert solved > 250


def test_an_office():
    problem = office(3, 4, 9)
    evacuation = evacuate(
        Graph.from_networkx(problem.graph), *problem[1:3], capacity=problem.capacity
    )
    assert evacuation.turns == fewest_turns(problem)
    replay(problem, pickle.loads(pickle.dumps(evacuation)))


def test_lem_in_is_the_case_of_one_to_a_room(data):
    rows = [it for it in table(data / "lemin/expected.tsv") if "large/" not in it["file"]]
    for row in (row for row in rows if row["turns"] != "error"):
        farm = read_farm(data / "lemin" / row["file"])
        evacuation = evacuate(farm.to_graph(), {farm.start: farm.ants}, [farm.end], holds=1)
        assert (str(evacuation.turns) if evacuation else "none") == row["turns"], row


def test_a_billion_people_in_one_home_and_in_two():
    square = Grid.from_text(["..", ".."])
    evacuation = evacuate(square, {(0, 0): 10**9}, [(1, 1)], holds=1)
    assert (evacuation.turns, list(islice(evacuation.inside(), 2))) == (
        10**9 // 2 + 1,
        [10**9, 10**9 - 2],
    )
    assert len(pickle.dumps(evacuation)) < 1000
    empty = draw.html(square, evacuate(square, {}, list(evacuation.by_exit)))
    assert len(draw.html(square, evacuation)) < len(empty) + 1000
    people = dict.fromkeys([(0, 0), (0, 1)], 10**9)
    with pytest.raises(SearchLimitError, match="longer time step"):
        evacuate(square, people, [(1, 1)])
    assert evacuate(square, people, [(1, 1)], capacity=10**8).turns == 11


def test_nobody_to_move_and_nowhere_to_go():
    line = Grid.from_text(".#.")
    evacuation = evacuate(line, {(0, 0): 4, (0, 2): 0}, [(0, 0)])
    assert (evacuation.turns, evacuation.by_exit, list(evacuation.moves())) == (0, {(0, 0): 4}, [])
    for people, exits in ({(0, 2): 1}, [(0, 0)]), ({(0, 1): 1}, [(0, 0)]), ({(0, 0): 1}, []):
        assert evacuate(line, people, exits) is None


def test_only_what_is_within_reach_is_looked_at():
    assert evacuate(lambda at: [(at + 1, 1), (at - 1, 1)], {0: 6, 3: 2}, [-5, 9]).turns == 9
    assert evacuate(Volume.from_text([[".."], [".."]]), {(0, 0, 0): 4}, [(1, 0, 1)]).turns == 3


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"world": Step(Grid.from_text([".."] * 2), diagonals="always")}, "time step.*round up"),
        ({"world": Step(Grid.from_text([".."] * 2), links={((0, 0), (1, 0)): 0})}, "from 1"),
        ({"people": [(0, 0)]}, "map each room"),
        ({"people": {(0, 0): 1.5}}, "whole number"),
        ({"exits": [(5, 5)]}, "off the board"),
        ({"capacity": {((0, 0), (1, 1)): 2}}, "no link leads"),
        ({"capacity": -1}, "0 or more"),
        ({"holds": {(9, 9): 1}}, "off the board"),
    ],
)
def test_mistakes(changes, cause):
    arguments = {"world": Grid.from_text([".."] * 2), "people": {(0, 0): 1}, "exits": [(1, 1)]}
    with pytest.raises(InvalidInputError, match=cause):
        evacuate(**arguments | changes)


def test_a_picture_shows_the_loads():
    graph = Graph.from_edges([("a", "c"), ("b", "c"), ("c", "out")])
    evacuation = evacuate(graph, {"a": 7, "b": 2}, ["out"])
    svg = draw.svg(graph, schedule=evacuation)
    assert all(f"{load} people" in svg for load in ("a to c: 7", "b to c: 2", "c to out: 9"))
    assert "c > out: 9 people" in draw.text(graph, schedule=evacuation)
    for picture in svg, draw.html(graph, evacuation):
        assert picture.count("<title>exit ") == picture.count("<title>exit out</title>") == 1
    with pytest.raises(InvalidInputError, match="not a node"):
        draw.svg(Graph.from_edges([(1, 2)]), schedule=evacuation)


def test_crowds_trade_exits_rather_than_cross():
    """Those at `a` are farthest from the street, but only they are near the yard."""
    house = Graph.from_edges([("a", "b", 3), ("b", "street", 1), ("a", "yard", 9)])
    evacuation = evacuate(house, {"a": 20, "b": 20}, ["street", "yard"])
    assert evacuation.turns == 24
    assert evacuation.by_link == {("a", "yard"): 16, ("a", "b"): 4, ("b", "street"): 24}


def test_an_endless_rule_is_given_up_before_a_network_is_built(monkeypatch):
    monkeypatch.setattr("gridroute._space.query.MAX_STORED", 20_000)
    tracemalloc.start()
    with pytest.raises(SearchLimitError, match="endless"):
        evacuate(lambda room: [(room + 1, 1), (room + 2, 1)], {0: 1}, [-1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 250 * 20_000
