"""`Turning`, against networkx on a graph of states that is built here from the written rules."""

import math
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise, product

import networkx as nx
import pytest
from helpers import close, sketch
from worlds import (
    COSTS,
    MAGNITUDES,
    open_cells,
    random_avoid,
    random_costs,
    random_graph_world,
    random_grid_world,
    step_graph,
)

import gridroute
from gridroute import (
    Edge,
    Graph,
    Grid,
    Hex,
    InvalidInputError,
    Search,
    Slide,
    Step,
    Turning,
    distance_field,
    distance_matrix,
    draw,
    find_nearest,
    find_path,
    find_paths,
    prepare,
)
from gridroute._engine import dispatch
from gridroute._engine.query import UNLIMITED, PathQuery, penalties_of
from gridroute._engine.select import KERNELS
from gridroute._engine.turning import steered_path_query
from gridroute._space import DECLINED, route_space_of


def vector(world, label):
    """Where a label points, as (right, up); `None` for a jump."""
    if isinstance(world, Edge) or label.startswith("to"):
        return None
    right, up = label.count("R") - label.count("L"), label.count("U") - label.count("D")
    if isinstance(world, Hex) and right and up:
        return (
            (right / 2, up * 0.75**0.5) if world.layout[-1] == "r" else (right * 0.75**0.5, up / 2)
        )
    return right, up


class Oracle:
    """A state is a place, the place before, the latest step's label and the moves of the leg."""

    def __init__(self, world, plain, turn_cost=0, straight=(1, None), turns=None):
        self.world, self.plain, self.turn_cost = world, plain, turn_cost
        self.least, self.most = straight[0], straight[1] or math.inf
        self.turns = turns if callable(turns) else lambda *turn: (turns or {}).get(turn, 0)
        self.labels = {edge: world.label(*edge) for edge in plain.edges}

    def angle(self, label, other):
        (a, b), (c, d) = vector(self.world, label), vector(self.world, other)
        return round(math.degrees(math.atan2(abs(a * d - b * c), a * c + b * d)), 9)

    def moves(self, state):
        here, before, heading, run = state
        for there, edge in self.plain.adj.get(here, {}).items():
            label, price = self.labels[here, there], 0
            extra = 0 if before is None else self.turns(before, here, there)
            if vector(self.world, label) is None:
                onward = heading, run
            elif heading is None or not (angle := self.angle(heading, label)):
                onward = label, min(run + 1, self.least if self.most == math.inf else math.inf)
            elif 0 < run < self.least:
                continue
            elif isinstance(self.turn_cost, dict):
                onward, price = (label, 1), self.turn_cost.get(round(angle))
            else:
                onward, price = (label, 1), self.turn_cost * angle / 90
            if price is not None and extra is not None and onward[1] <= self.most:
                yield (there, here, *onward), edge["weight"] + price + extra

    def first(self, end):
        place, heading = end
        if heading is None or isinstance(self.world, Edge):
            return place, heading, None, 0
        behind = (a for a in self.plain.pred.get(place, ()) if self.labels[a, place] == heading)
        return place, next(behind, None), heading, 0

    def is_at(self, state, end, is_stop=False):
        (place, before, label, run), heading = state, end[1]
        if place != end[0] or place not in self.plain or (0 < run < self.least and not is_stop):
            return False
        if isinstance(self.world, Edge):
            return heading is None or before in (None, heading)
        return heading is None or label is None or not self.angle(label, heading)

    def graph(self, start, avoid=(), exempt=(), stops=()):
        """Each node is a state with the number of stops passed."""
        graph, waiting = nx.DiGraph(), [(self.first(start), 0)]
        graph.add_nodes_from(waiting)
        for node in waiting:
            state, passed = node
            moves = [((end, passed), cost) for end, cost in self.moves(state)]
            for index, (end, cost) in enumerate(moves):
                if end[0][0] in avoid and end[0][0] not in exempt:
                    moves[index] = (
                        end,
                        cost + (avoid[end[0][0]] if isinstance(avoid, dict) else math.inf),
                    )
            if passed < len(stops) and self.is_at(state, stops[passed], is_stop=True):
                moves.append(((state, passed + 1), 0))
            for end, cost in moves:
                if cost < math.inf:
                    waiting += [end] * (end not in graph)
                    graph.add_edge(node, end, weight=cost)
        return graph, waiting[0]

    def costs(self, start, goals, avoid=(), exempt=(), stops=()):
        reached = nx.single_source_dijkstra_path_length(*self.graph(start, avoid, exempt, stops))
        done = [(state, cost) for (state, passed), cost in reached.items() if passed == len(stops)]
        return [
            min((c for it, c in done if self.is_at(it, goal)), default=math.inf) for goal in goals
        ]

    def check(self, path, expected, start, goals, avoid=(), exempt=()):
        assert (path is None) == (expected == math.inf)
        if path is None:
            return
        state, total = self.first(start), 0
        for place in path.states[1:]:
            state, cost = next(move for move in self.moves(state) if move[0][0] == place)
            total += cost + (avoid[place] if place in avoid and place not in exempt else 0)
        assert close(path.cost, expected)
        assert close(total, expected)
        assert path.states[0] == start[0]
        assert any(self.is_at(state, goal) for goal in goals)
        assert path.labels == tuple(map(self.labels.get, pairwise(path.states)))

    def end(self, rng, places):
        """A place, with a heading or `None`."""
        place = rng.choice(places)
        if isinstance(self.world, Edge):
            headings = list(self.plain.pred[place])
        else:
            headings = sorted({it for it in self.labels.values() if vector(self.world, it)})
        return place, rng.choice(headings) if headings and rng.random() < 0.4 else None


def given(rule, end):
    return end[0] if end[1] is None else rule.facing(*end)


def random_options(rng, plain, is_graph, may_list_turns=True):
    options = {}
    if not is_graph:
        by_angle = {
            it: rng.choice([0, 1, 3, 20])
            for it in (45, 60, 90, 120, 135, 180)
            if rng.random() < 0.7
        }
        by_angle = dict.fromkeys([90, 180]) | by_angle  # Every world has one of these angles.
        options["turn_cost"] = rng.choice([0, 1, 2, 5, 0.3, 1000, by_angle, by_angle])
        options["straight"] = rng.choice(
            [(1, None)] * 4 + [(1, 2), (2, 3), (2, None), (1, 8), (1, 50)]
        )
    if is_graph or (may_list_turns and rng.random() < 0.3):
        triples = [(a, b, c) for a, b in plain.edges for c in plain.adj[b] if rng.random() < 0.3]
        turns = {turn: rng.choice([None, 0, 1, 2.5]) for turn in triples}
        options["turns"] = rng.choice([turns, lambda *turn: turns.get(turn, 0)])
    return options


def has_parallel_moves(world, places):
    """The graph of a world keeps only the cheaper of two moves between the same cells."""
    return any(len(dict(moves := list(world.moves(it)))) < len(moves) for it in places)


def vehicles(rng, count, graphs=0.2, costs=None):
    while count:
        is_graph = rng.random() < graphs
        world, plain, places = (
            random_graph_world(rng) if is_graph else random_grid_world(rng, 5, costs)
        )
        if not isinstance(world, Slide) and not has_parallel_moves(world, places):
            loops = [(a, a, cost) for a in places for b, cost in world.moves(a) if a == b]
            plain.add_weighted_edges_from(loops)  # A road that ends in a loop is a place to turn.
            options, count = random_options(rng, plain, is_graph), count - 1
            yield Turning(world, **options), Oracle(world, plain, **options), places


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
    kernels = KERNELS["turning"].paths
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
        space, exempt = route_space_of(rule), [place for place, _ in (start, *goals)]
        penalties = penalties_of(space, avoid, exempt.__contains__)
        ends = given(rule, start), [given(rule, goal) for goal in goals]
        query = steered_path_query(PathQuery(space, penalties, math.inf, UNLIMITED, *ends))
        numbered, best = query.space.numbered, min(oracle.costs(start, goals, avoid, exempt))
        max_cost = rng.choice([math.inf, math.inf, best + 0.01, best - 0.01 if best else 0])
        trip = dispatch.trip_of(query, numbered, query.goals, max_cost)
        for kernel in kernels:
            if (
                kernel.needs(numbered, trip)
                and (path := kernel.run(numbered, trip)) is not DECLINED
            ):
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


def test_a_prepared_graph_is_not_searched(tiny_blocks, monkeypatch):
    town = prepare(
        Turning(
            Graph.from_edges(map(tuple, ["ab", "bc", "bd", "de", "eb"])), turns={tuple("abc"): None}
        )
    )
    monkeypatch.setattr("gridroute._engine.dispatch.numbered_path", None)
    assert find_path(town, "a", "c").states == tuple("abdbc")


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
            lambda: find_path(TANK, (0, 0), (1, 1), via=[(0, 1)], reorder=True),
            "cannot take Turning",
        ),
        (lambda: prepare(TANK), "only on a graph"),
        (lambda: gridroute.all_paths(TANK, (0, 0), (1, 1)), "cannot take Turning"),
        (lambda: gridroute.chokepoints(TANK, (0, 0), (1, 1)), "cannot take Turning"),
        (lambda: gridroute.Regions(prepare(Turning(ROADS))), "cannot take Turning"),
        (lambda: gridroute.route_agents(TANK, [(0, 0)], [(1, 1)]), "cannot take Turning"),
        (lambda: gridroute.Fleet(TANK, [(0, 0)]), "cannot take Turning"),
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
