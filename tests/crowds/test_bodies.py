"""Agents on terrain, on diagonals and with headings, and fleets on a floor that changes."""

import gc
import pickle
import random
import tracemalloc
from itertools import pairwise
from math import inf

import networkx as nx
import pytest
from bodies import (
    ANGLES,
    Compass,
    cheapest_move,
    check_turn,
    judged_cost,
    largest_part,
    least_cost,
    random_floor,
)
from helpers import close, sketch
from worlds import distances, edited, graph_of

from gridroute import (
    Edge,
    Fleet,
    Graph,
    Grid,
    Hex,
    InvalidInputError,
    Slide,
    Step,
    Turning,
    find_conflict,
    find_path,
    route_agents,
)
from gridroute._crowds.agents import numbering, route, sipp
from gridroute._crowds.agents.distances import DistanceTable, Ways
from gridroute._crowds.agents.problem import Clock
from gridroute._rules import space_of

OPEN = Grid.from_text(["." * 20] * 20)


def facing_at_random(rule, cells, rng):
    if not isinstance(rule, Turning):
        return list(cells)
    return [rng.choice([it, rule.facing(it, rng.choice("RDLU"))]) for it in cells]


@pytest.mark.parametrize("has_headings", [False, True])
def test_plans_on_random_floors(rng, has_headings, monkeypatch):
    for _ in range(50):
        world, rule, graph = random_floor(rng, 6, has_headings)
        cells = largest_part(graph)
        agents = rng.randint(1, max(len(cells) // 3, 1))
        ends = [facing_at_random(rule, rng.sample(cells, agents), rng) for _ in "sg"]
        options = {"interchangeable": rng.random() < 0.3, "improve": rng.choice([0, 0, 0.01])}
        monkeypatch.setattr(route, "_PASSES", rng.choice([0, 10]))
        monkeypatch.setattr(numbering, "_LOCAL_SHARE", rng.choice([0, inf]))
        if agents > 3 and not nx.is_biconnected(graph.subgraph(cells).to_undirected()):
            ends = [its[:3] for its in ends]  # To prove that there is no plan takes too long.
        plan = route_agents(rule, *ends, **options)
        if plan is None:
            places = ([getattr(it, "place", it) for it in its] for its in ends)
            assert least_cost(world, graph, *places, 1) is None
            continue
        assert close(judged_cost(world, rule, graph, plan, cheapest_move(graph)), plan.sum_of_costs)
        assert plan.lower_bound <= plan.sum_of_costs
        assert len(plan.paths[0]) == plan.makespan + 1
        assert find_conflict(rule, *ends, plan, interchangeable=options["interchangeable"]) is None
        for start, headings in zip(ends[0], plan.headings or (), strict=False):
            assert getattr(start, "label", headings[0]) == headings[0] or not plan.makespan
        if not has_headings and not options["interchangeable"]:
            alone = (distances(graph, [a])[b] for a, b in zip(*ends, strict=True))
            assert close(plan.lower_bound, sum(alone))


def test_optimal_plans_equal_a_joint_search(rng, monkeypatch):
    for _ in range(30):
        world, rule, graph = random_floor(rng, 3, has_headings=False)
        agents, wait = 3 if len(graph) < 7 else 2, cheapest_move(graph)
        ends = [rng.sample(list(graph), agents) for _ in "sg"]
        least = least_cost(world, graph, *ends, wait)
        for splits in 0, 300:
            monkeypatch.setattr(route, "_SPLITS_BEFORE_JOINT", splits)
            plan = route_agents(rule, *ends, optimal=True)
            assert (plan is None) == (least is None)
            if plan:
                assert close(judged_cost(world, rule, graph, plan, wait), least)
                assert close(plan.sum_of_costs, least)
                assert plan.lower_bound == plan.sum_of_costs


def test_one_agent_takes_the_cheapest_way_among_closed_cells(rng):
    """Against Dijkstra's algorithm over (cell, turn). A late, cheap arrival must not be lost."""
    for _ in range(150):
        rule = Step(Grid.from_costs([rng.choices([1, 1, 4, 9], k=4) for _ in range(3)]))
        graph, space = graph_of(rule), space_of(rule)
        start, goal = rng.sample(list(graph), 2)
        closed = {cell: rng.getrandbits(9) & rng.getrandbits(9) & ~1 for cell in graph}
        expanded, wait = nx.DiGraph(), cheapest_move(graph)
        for turn in range(20):
            for a, b, cost in [*graph.edges(data="weight"), *[(it, it, wait) for it in graph]]:
                if not closed[b] >> turn + 1 & 1:
                    expanded.add_edge((a, turn), (b, turn + 1), weight=cost)
        known = distances(expanded, [(start, 0)])
        least = min(known.get((goal, it), inf) for it in range(closed[goal].bit_length(), 21))
        problem = numbering.numbered(space, [(start, None)], [(goal, None)], Clock(inf), False)
        closures = sipp.Closures({space.site_of(cell): it for cell, it in closed.items()})
        track = sipp.cheapest(problem, 0, closures, 999, Clock(inf))
        assert (problem.cost(0, track) if track else inf) == least


def test_improve_lowers_the_cost_on_terrain():
    rng = random.Random(0)
    grid = Grid.from_costs([rng.choices([1, 2, 5], k=10) for _ in range(10)])
    rule, cells = Step(grid, diagonals="both-open"), [divmod(it, 10) for it in range(100)]
    ends, reports = (rng.sample(cells, 40), rng.sample(cells, 40)), []
    plan = route_agents(rule, *ends, improve=0.3, progress=lambda *it: reports.append(it))
    assert reports[0][0] > reports[-1][0] == plan.sum_of_costs
    assert close(judged_cost(rule, rule, graph_of(rule), plan, 1), plan.sum_of_costs)


def test_diagonal_steps_never_cross():
    king = Step(sketch("../.."), diagonals="always", diagonal_cost=1)
    starts, goals = [(0, 0), (0, 1)], [(1, 1), (1, 0)]
    assert route_agents(king, starts, goals, optimal=True).sum_of_costs == 3
    assert "0 and 1 cross" in find_conflict(king, starts, goals, zip(starts, goals, strict=True))


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (Slide(OPEN), "pass through each other"),
        (Step(OPEN, offsets=[(0, 2), (1, 0)], diagonals="both-open"), "pass through each other"),
        (Turning(OPEN, straight=(1, 50)), "straight"),
        (Turning(OPEN, turn_cost=0.5), "turn_cost"),
        (Turning(OPEN, turn_cost={90: 1}), "turn_cost"),
        (Turning(OPEN, turns=lambda *turn: 0), "with turns"),
        (Turning(Hex(OPEN)), "4-way"),
        (Turning(Step(OPEN, diagonals="always")), "4-way"),
    ],
)
def test_what_agents_cannot_take(rule, words):
    for ask in route_agents, lambda *it: Fleet(*it[:2]), lambda *it: find_conflict(*it, [[(0, 0)]]):
        with pytest.raises(InvalidInputError, match=words):
            ask(rule, [(0, 0)], [(0, 0)])


def test_a_robot_turns_on_the_spot():
    rule = Turning(sketch("../.."), turn_cost=2)
    ends = [rule.facing((0, 0), "U")], [rule.facing((0, 1), "D")]
    plan = route_agents(rule, *ends)
    assert plan.paths == (((0, 0),) * 3 + ((0, 1),) * 3,)
    assert (plan.headings, plan.makespan, plan.sum_of_costs) == ((tuple("UURRRD"),), 5, 5)
    assert "turns too soon" in find_conflict(rule, *ends, [[(0, 0), (0, 0), (0, 1)]])
    assert "ends facing D" in find_conflict(rule, ends[0], [rule.facing((0, 1), "L")], plan)
    with pytest.raises(InvalidInputError, match="optimal=True cannot take the headings"):
        route_agents(rule, *ends, optimal=True)


@pytest.mark.parametrize(
    "rule", [OPEN, Step(OPEN, diagonals="always"), Hex(OPEN), Turning(OPEN, turn_cost=1)]
)
def test_a_lone_agent_goes_straight(rule, seed):
    start, goal = (0, 0), (19, 12)
    fleet, visited = Fleet(rule, [start], seed=seed), [start]
    fleet.assign(0, goal)
    while not fleet.idle:
        fleet.step()
        visited += fleet.positions
    plan = route_agents(rule, [start], [goal], seed=seed)
    assert close(plan.sum_of_costs, find_path(rule, start, goal).cost)
    assert len(visited) == plan.makespan + 1
    label = (rule if isinstance(rule, Hex) else Step(OPEN, diagonals="always")).label
    for cells in visited, plan.paths[0]:
        labels = [label(a, b) for a, b in pairwise(cells) if a != b]
        assert sum(map(str.__ne__, labels, labels[1:])) == 1


def test_a_repaired_table_equals_a_new_one(rng, monkeypatch):
    monkeypatch.setattr("gridroute._crowds.agents.distances._STATES_PER_DROP", rng.choice([0, 4]))
    ways, graph = Ways(30), nx.empty_graph(30, nx.DiGraph)
    tables = {goal: DistanceTable(ways, {goal: 0}) for goal in range(3)}
    for _ in range(600):
        state, goal, asked = rng.randrange(30), rng.randrange(3), rng.randrange(30)
        moves = {it: rng.choice([1, 1, 2, 3, 4, 7, 9]) for it in rng.sample(range(30), 2)}
        moves.pop(state, None)
        ways.set_moves(state, moves)
        graph.remove_edges_from(list(graph.out_edges(state)))
        graph.add_weighted_edges_from((state, *move) for move in moves.items())
        known = distances(graph.reverse(copy=False), [goal])
        assert tables[goal].cover(asked, 0)[asked] == known.get(asked, inf)


class Shift:
    """Plays a fleet with random orders, edits, holds, additions and removals, and judges it."""

    def __init__(self, rng, world, rule, graph, agents):
        self.rng, self.world, self.rule, self.graph = rng, world, rule, graph
        self.cells, self.most = sorted(graph, key=repr), 2 * agents
        starts = facing_at_random(rule, rng.sample(self.cells, agents), rng)
        lanes = hasattr(world, "grid") and rng.random() < 0.5
        self.fleet, self.held, self.walled, self.reached = (
            Fleet(rule, starts, lanes=lanes),
            {},
            {},
            0,
        )
        self.compasses = dict.fromkeys(range(agents))

    def edit(self):
        cell, world = self.rng.choice(self.cells), self.world
        if self.walled and self.rng.random() < 0.7:
            cell = self.rng.choice(list(self.walled))
        if isinstance(world, Edge):
            return
        board = getattr(world, "grid", None) or world.volume
        cost = self.walled.pop(cell) if cell in self.walled else None
        if cost is None:
            self.walled[cell] = board.cost(cell)
        self.world = edited(world, {cell: cost})
        self.graph, before = graph_of(self.world), (self.fleet.stops, self.fleet.ages)
        is_turning = isinstance(self.rule, Turning)
        self.rule = Turning(self.world, turn_cost=self.rule.turn_cost) if is_turning else self.world
        self.fleet.world = self.rule
        assert (self.fleet.world, self.fleet.stops, self.fleet.ages) == (self.rule, *before)

    def disturb(self):
        fleet, rng, agents = self.fleet, self.rng, list(self.compasses)
        agent, free = rng.choice(agents), [it for it in self.graph if it not in fleet.positions]
        match rng.randrange(5):
            case 0:
                self.edit()
            case 1:
                fleet.hold(agent, turns := rng.choice([0, 0, 2, 9, None]))
                self.held[agent] = inf if turns is None else turns
            case 2 if free and len(agents) < self.most:
                (start,) = facing_at_random(self.rule, [rng.choice(free)], rng)
                self.compasses[fleet.add(start)] = None
            case 3 if len(agents) > 1:
                fleet.remove(agent)
                del self.compasses[agent]
                self.held.pop(agent, None)
                assert fleet.positions[agent] is None

    def step(self):
        fleet, rng = self.fleet, self.rng
        for agent in fleet.idle:
            here, stop = fleet.positions[agent], rng.choice(self.cells)
            try:
                fleet.assign(agent, *facing_at_random(self.rule, [stop], rng))
            except InvalidInputError:
                assert not ({here, stop} <= set(self.graph) and nx.has_path(self.graph, here, stop))
        before, faced, stops = fleet.positions, fleet.headings, fleet.stops
        reached, after, headings = fleet.step(), fleet.positions, fleet.headings
        check_turn(
            self.world, self.graph, *([its[it] for it in self.compasses] for its in (before, after))
        )
        for agent, stop in reached:
            assert (stop, getattr(stop, "place", stop)) == (stops[agent][0], after[agent])
            assert not hasattr(stop, "label") or stop.label == headings[agent]
        for agent, compass in self.compasses.items():
            if self.held.get(agent):
                self.held[agent] -= 1
                assert (before[agent], faced and faced[agent]) == (
                    after[agent],
                    faced and headings[agent],
                )
            elif faced:
                self.compasses[agent] = compass = compass or Compass(
                    self.rule.turn_cost, faced[agent]
                )
                compass.see(self.world, before[agent], after[agent], headings[agent])
                assert headings[agent] in (None, *ANGLES)
        self.reached += len(reached)


@pytest.mark.parametrize("has_headings", [False, True])
def test_fleets_on_random_floors(rng, has_headings):
    reached = 0
    for _ in range(20):
        world, rule, graph = random_floor(rng, 6, has_headings)
        shift = Shift(rng, world, rule, graph, rng.randint(1, max(len(graph) // 2, 1)))
        for _ in range(40):
            if rng.random() < 0.3:
                shift.disturb()
            shift.step()
        reached += shift.reached
    assert reached > 100


def test_a_soak_of_20_000_turns():
    rng, world = random.Random(0), Step(sketch("......./.#.#.2./......./.3.#.#./......."))
    rule = Turning(world, turn_cost=1)
    shift, sizes = Shift(rng, world, rule, graph_of(world), 3), []
    for turn in range(20_000):
        if rng.random() < 0.04:
            shift.disturb()
        if turn % 997 == 0:
            shift.fleet = pickle.loads(saved := pickle.dumps(shift.fleet))
            sizes.append(len(saved))
        if turn == 16_000:
            tracemalloc.start()
        if turn in (18_000, 19_999):
            gc.collect()
            sizes.insert(0, tracemalloc.get_traced_memory()[0])
        shift.step()
    tracemalloc.stop()
    late, early, *pickles = sizes
    assert late < 1.5 * early
    assert max(pickles[-5:]) < 1.3 * max(pickles[:10])
    assert shift.reached > 2000


def test_robots_that_rotate_keep_passing_each_other_in_a_maze():
    maze, rng = Grid.from_text(["." * 31] + [".#" * 15 + "."] * 6), random.Random(1)
    cells = sorted(graph_of(Step(maze)))
    fleet, reached = Fleet(Turning(maze, turn_cost=3), rng.sample(cells, 12)), []
    for _ in range(1200):
        for agent in fleet.idle:
            fleet.assign(agent, rng.choice(cells))
        reached.append(len(fleet.step()))
    assert sum(reached[-300:]) > 10


RING = sketch("...../.###./.....")


def turns_to_finish(fleet, most=60):
    return next((turn for turn in range(1, most) if fleet.step()), None)


@pytest.mark.parametrize(("turns", "expected"), [(None, 8), (30, 8), (2, 5), (0, 4)])
def test_the_others_go_round_a_held_agent(turns, expected):
    fleet = Fleet(RING, [(0, 0), (0, 2)])
    fleet.assign(0, (0, 4))
    fleet.hold(1, turns)
    assert turns_to_finish(fleet) == expected


@pytest.mark.parametrize("turns", [None, 500])
def test_a_breakdown_makes_dead_ends_of_its_aisle(turns):
    """One is on its way in, and has waited longer than the one that must come out first."""
    fleet = Fleet(sketch("......../..####../........"), [(0, 5), (0, 4), (2, 0)])
    fleet.hold(1)
    fleet.assign(2, (0, 4))
    fleet.hold(0, turns)
    assert turns_to_finish(fleet, 9) is None
    fleet.assign(1, (2, 7))
    fleet.hold(1, 0)
    assert {agent for _ in range(40) for agent, _ in fleet.step()} == {1, 2}


def test_a_stop_that_is_cut_off_waits():
    fleet = Fleet(RING, [(0, 0)])
    fleet.assign(0, (0, 4))
    fleet.world = RING.with_cells({(0, 0): None, (0, 3): None, (1, 4): None})
    assert (turns_to_finish(fleet, 11), fleet.ages, fleet.stops) == (None, (10,), (((0, 4),),))
    assert fleet.positions != ((0, 0),)
    fleet.world = RING
    assert turns_to_finish(fleet) <= 6


def test_another_graph_or_rule_as_the_world():
    fleet = Fleet(Graph.from_edges([("a", "b"), ("b", "c")]), ["a"])
    fleet.assign(0, "c")
    with pytest.raises(InvalidInputError, match="agent 0 would be outside"):
        fleet.world = Graph.from_edges([("b", "c")])
    fleet.world = Graph.from_edges([("b", "a")])
    assert turns_to_finish(fleet, 3) is None
    fleet.world = lambda node: [({"x": "y"}.get(node, "c"), 2)]
    assert (fleet.add("x"), fleet.step()) == (1, [(0, "c")])


def test_mistakes_lose_nothing():
    fleet = Fleet(Turning(RING, turn_cost=1), [(0, 0), (0, 1)])
    fleet.remove(1)
    for mistake, words in [
        (lambda: fleet.add((0, 0)), "agent 0 is at"),
        (lambda: fleet.add((1, 1)), "wall"),
        (lambda: fleet.hold(1), "has been removed"),
        (lambda: fleet.hold(0, -1), "turns"),
        (lambda: setattr(fleet, "world", RING), "headings"),
    ]:
        with pytest.raises(InvalidInputError, match=words):
            mistake()
    assert (fleet.positions, fleet.add((0, 1)), fleet.idle) == (((0, 0), None), 2, (0, 2))
