"""Links, avoid, seeds, what a field tells, functions as rules and symmetric moves."""

import pickle
from itertools import pairwise
from math import inf

import networkx as nx
import numpy as np
import pytest
from helpers import searches, sketch
from PIL import Image
from skimage.graph import MCP_Geometric, route_through_array
from worlds import (
    Own,
    avoiding,
    distances,
    random_avoid,
    random_graph_world,
    random_world,
    seeded_distances,
)

from gridroute import (
    Grid,
    Hex,
    InvalidInputError,
    MoveRule,
    Search,
    SearchLimitError,
    Slide,
    Step,
    all_paths,
    distance_field,
    draw,
    find_nearest,
    find_path,
    find_paths,
    prepare,
    route_ants,
)


def cost_in(graph, states):
    return sum(graph.edges[move]["weight"] for move in pairwise(states))


def test_paths_that_avoid(rng, find):
    for _ in range(150):
        rule, graph, states = random_world(rng)
        (start, goal), avoid = rng.choices(list(graph) or states, k=2), random_avoid(rng, states)
        wary = avoiding(graph, avoid, [start, goal])
        best = distances(wary, [start]).get(goal, inf)
        turns = not isinstance(start, int | str) and hasattr(rule, "grid") and rng.random() < 0.3
        path = find(rule, start, goal, avoid=avoid, fewest_turns=turns)
        assert (path.cost if path else inf) == pytest.approx(best)
        if path:
            assert cost_in(wary, path.states) == pytest.approx(best)
            assert find_path(rule, start, goal, avoid=avoid, max_cost=best)
            assert not best or not find_path(rule, start, goal, avoid=avoid, max_cost=best * 0.99)
            assert find_nearest(
                rule, start, lambda it, goal=goal: it == goal, avoid=avoid
            ).cost == pytest.approx(best)
        plain = find_path(rule, start, goal)  # A failure with avoid is not remembered.
        assert bool(plain) == (goal in distances(graph, [start]))


def test_avoid_with_partial_and_prepared():
    grid = sketch(".....")
    for world in grid, prepare(grid):
        assert find_path(world, (0, 0), (0, 4), avoid=[(0, 2)]) is None
        assert find_path(world, (0, 0), (0, 4), avoid=[(0, 2)], partial=True).states[-1] == (0, 1)
    assert find_path(Slide(grid), (0, 0), (0, 4), avoid=[(0, 2)]).cost == 1


def random_field(rng):
    rule, graph, states = random_world(rng, 6)
    seeds = {
        it: rng.choice([0, 0, 2, -3, -1.25]) for it in rng.choices(states, k=rng.choice([1, 4]))
    }
    avoid, reverse = random_avoid(rng, states) if rng.random() < 0.5 else [], rng.random() < 0.5
    max_cost = rng.choice([None, None, -1, 3])
    if rng.random() < 0.15 and not reverse:
        rule, seeds = Own(graph), {it: seed for it, seed in seeds.items() if it in graph}
    options = {"reverse": reverse, "max_cost": max_cost, "limit": rng.choice(["auto", 60])}
    field = distance_field(rule, seeds, seeded=True, avoid=avoid, **options)
    graph = avoiding(graph, avoid, seeds)
    known = seeded_distances(graph, seeds, reverse)
    bound = inf if max_cost is None else max_cost + 1e-9
    return field, graph, seeds, {state: it for state, it in known.items() if it <= bound}, states


def test_seeded_fields(rng):
    for _ in range(250):
        field, graph, seeds, known, _ = random_field(rng)
        assert dict(field) == dict(field.items()) == pytest.approx(known, abs=1e-9)
        for state in rng.choices(list(known), k=3) if known else ():
            path = field.path_from(state) if field.reverse else field.path_to(state)
            source = field.source_of(state)
            assert source == path.states[-1 if field.reverse else 0]
            assert path.cost == pytest.approx(cost_in(graph, path.states))
            assert path.cost + seeds[source] == pytest.approx(known[state], abs=1e-9)


def test_the_cheapest_routes_of_a_field(rng):
    counted = 0
    for _ in range(200):
        field, graph, seeds, known, states = random_field(rng)
        outward = graph.reverse() if field.reverse else graph
        tight = nx.DiGraph(
            (a, b)
            for a, b, cost in outward.edges(data="weight")
            if a in known and b in known and abs(known[a] + cost - known[b]) < 1e-9
        )
        tight.add_edges_from(
            ("root", it) for it in known if abs(seeds.get(it, inf) - known[it]) < 1e-9
        )
        state = rng.choice(states)
        if state not in known:
            answers = field.source_of(state), field.cheapest_states(state), field.count_paths(state)
            assert answers == (None, set(), 0)
            continue
        on_the_way = {state, *nx.ancestors(tight, state)}
        assert field.cheapest_states(state) == on_the_way - {"root"}
        try:
            count = field.count_paths(state)
        except InvalidInputError as error:
            count = str(error)
        if not nx.is_directed_acyclic_graph(tight.subgraph(on_the_way)):
            assert "endlessly many" in count
        elif not isinstance(count, str):  # The oracle has no loops from a node to itself.
            assert count == len(
                list(nx.all_simple_paths(tight.subgraph(on_the_way), "root", state))
            )
            counted += 1
    assert counted > 40


def test_counting_is_exact_and_does_not_recurse():
    field = distance_field(Grid.from_text(["." * 60] * 60), [(0, 0)])
    assert field.count_paths((59, 59)) == 24356699707654619143838606602026720
    assert distance_field(Grid.from_text("." * 5000), [(0, 0)]).count_paths((0, 4999)) == 1


def test_a_step_that_avoids(rng):
    for _ in range(200):
        rule, graph, states = random_world(rng, costs=[1, 2, 0.5])
        sources, avoid = rng.choices(states, k=2), random_avoid(rng, states)
        field = distance_field(rule, sources, reverse=True)
        wary = avoiding(graph, avoid, sources)
        for state in list(field)[:8]:
            options = {
                other: edge["weight"] + field[other]
                for other, edge in wary.adj[state].items()
                if field.get(other, inf) < field[state]
            }
            step = field.next_step(state, avoid=avoid)
            if all(edge["weight"] for edge in graph.adj[state].values()):
                assert (
                    options[step] == pytest.approx(min(options.values()))
                    if options
                    else step == state
                )


def test_a_flee_map_leads_past_the_hunter_to_the_far_room():
    grid = sketch("..........")
    fear = distance_field(grid, [(0, 2)], reverse=True)
    flee = distance_field(
        grid, {at: -2 * cost for at, cost in fear.items()}, seeded=True, reverse=True
    )
    assert (flee.source_of((0, 1)), flee[0, 1], flee.path_from((0, 1)).cost) == ((0, 9), -6, 8)
    assert flee.next_step((0, 1), avoid={(0, 2)}) == (0, 1)
    assert draw.text(grid, field=flee).split() == list(map(str, range(-5, -15, -1)))
    assert draw.svg(grid, field=flee) != draw.svg(grid, field=fear)
    assert pickle.loads(pickle.dumps(flee)).source_of((0, 1)) == (0, 9)


def test_links():
    grid = sketch("..5./.#..").with_fences([((0, 0), (0, 1))])
    links = {
        ((0, 0), (0, 1)): 0.1,
        ((0, 1), (0, 2)): 3,
        ((0, 2), (1, 0)): 0,
        ((0, 0), (1, 0)): None,
    }
    rule = Step(grid, links=links | {((0, 0), (1, 1)): 1}, charge="mean")
    path = find_path(rule, (0, 0), (1, 0))
    assert (path.cost, path.labels) == (3.1, ("to 0,1", "R", "to 1,0"))
    assert find_path(rule, (0, 1), (0, 0)).states[1:] == ((0, 2), (1, 0), (0, 0))
    assert pickle.loads(pickle.dumps(rule)) == rule != Step(grid, charge="mean")
    assert type(find_path(Step(grid, links={((0, 1), (0, 2)): 3}), (0, 1), (0, 2)).cost) is int
    hexagons = Hex(sketch("../.."), links={((0, 1), (1, 0)): 0.5, ((0, 0), (1, 1)): 0.25})
    labels = [find_path(hexagons, *ends).labels for ends in [((0, 1), (1, 0)), ((0, 0), (1, 1))]]
    assert labels == [("DL",), ("to 1,1",)]
    aisle = Step(sketch("../.."), links={((0, 0), (0, 1)): None})
    assert route_ants(aisle, (0, 0), (0, 1), 2).turns == 4


def test_hexagons_wrap():
    rule = Hex(Grid.from_text(["....."] * 4), wrap=True)
    assert find_path(rule, (0, 0), (3, 4)).labels == ("UL",)
    assert all(len(list(rule.moves((row, 0)))) == 6 for row in range(4))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda grid: Step(grid, links={((0, 0), (0, 0)): 1}), "to itself"),
        (lambda grid: Step(grid, links={((0, 0), (0, 1)): -1}), "0 or more"),
        (lambda grid: Hex(grid, links={(0, 0): 1}), "pair of cells"),
        (lambda grid: Hex(grid, links={((0, 0), (9, 9)): 1}), "off the board"),
        (lambda grid: Hex(grid, wrap=True), r"wrap=\(False, True\)"),
        (lambda grid: Step(grid, charge="leave"), "'enter', 'mean'"),
        (lambda grid: Grid.from_costs(np.array([[1, np.nan]])), "numpy.ma.masked_invalid"),
        (lambda grid: find_path(grid, (0, 0), (0, 1), avoid={(0, 2): -1}), "0 or more"),
        (lambda grid: find_path(grid, (0, 0), (0, 1), avoid=[(5, 5)]), "off the board"),
        (lambda grid: find_path(grid, (0, 0), (0, 1), avoid=print), "avoid takes"),
        (lambda grid: distance_field(grid, [(0, 0)], seeded=True), "start_cost"),
        (lambda grid: distance_field(grid, {(0, 0): -inf}, seeded=True), "finite"),
        (lambda grid: distance_field(grid, [(0, 0)], max_cost=-1), "0 or more"),
        (lambda grid: distance_field(lambda it: [], [0], reverse=True), "symmetric_moves"),
        (lambda grid: find_path(lambda it: None, 0, 1), "<lambda> returned NoneType"),
        (lambda grid: find_path(Step, 0, 1), "an instance of MoveRule"),
        (
            lambda grid: route_ants(Step(grid, links={((0, 0), (0, 2)): 2}), (0, 0), (0, 1), 1),
            "link",
        ),
    ],
)
def test_mistakes(call, cause):
    with pytest.raises(InvalidInputError, match=cause):
        call(sketch("..."))


def doubling(state):
    yield state + 1, 1
    yield state * 2, 1


def test_a_function_is_a_rule():
    assert find_path(doubling, 1, 10).states == (1, 2, 4, 5, 10)
    assert find_paths(doubling, [(1, 10)]) == [next(all_paths(doubling, 1, 10, shortest=True))]
    assert distance_field(doubling, [1], max_cost=2).count_paths(4) == 1
    assert find_path(doubling, 1, 10, avoid=[4]).states == (1, 2, 3, 6, 7, 8, 9, 10)
    assert Search(doubling, 1, [10]).advance(99)


class Symmetric(Own):
    symmetric_moves = True


def test_searching_from_both_ends(rng):
    for _ in range(200):
        _, graph, states = random_graph_world(rng, 25)
        graph = graph.to_undirected().to_directed()
        (start, *goals), avoid = (
            rng.choices(states, k=rng.choice([2, 4])),
            random_avoid(rng, states),
        )
        wary = avoiding(graph, avoid, [start, *goals])
        best = min(distances(wary, [start]).get(goal, inf) for goal in goals)
        max_cost = rng.choice([None, None, 2.5])
        path = find_nearest(Symmetric(graph), start, goals, avoid=avoid, max_cost=max_cost)
        assert (path.cost if path else inf) == (best if best <= (max_cost or inf) else inf)
        if path:
            assert (path.states[0], path.states[-1] in goals) == (start, True)
            assert (cost_in(wary, path.states), len(set(path.states))) == (best, path.moves + 1)
        assert distance_field(Symmetric(graph), [start], reverse=True) == distances(graph, [start])


def test_both_ends_do_less_work_and_a_false_claim_is_caught():
    class Swaps(MoveRule):
        symmetric_moves = True

        def moves(self, state):
            return [
                ((*state[:at], state[at + 1], state[at], *state[at + 2 :]), 1) for at in range(7)
            ]

    start, goal = tuple(range(8)), (3, 2, 1, 0, 7, 6, 5, 4)
    assert find_path(Swaps(), start, goal, limit=3000).cost == 12
    with pytest.raises(SearchLimitError):
        find_path(Swaps().moves, start, goal, limit=3000)
    downhill = nx.DiGraph([(0, 1, {"weight": 1}), (2, 1, {"weight": 1})])
    with pytest.raises(InvalidInputError, match="cannot be undone"):
        find_path(Symmetric(downhill), 0, 2)


def test_the_mean_is_that_of_scikit_image(data):
    with Image.open(data / "elevation/dem.tif") as image:
        heights = np.asarray(image, float)
    costs = 1 + np.hypot(*np.gradient(heights))
    rule = Step(Grid.from_costs(costs), diagonals="always", charge="mean")
    with searches() as names:
        field, path = distance_field(rule, [(5, 7)]), find_path(rule, (5, 7), (350, 300))
    assert names in (["wavefront.field", "wavefront.path"], ["steps.field", "steps.path"])
    assert np.allclose(np.asarray(field), MCP_Geometric(costs).find_costs([(5, 7)])[0], 1e-12, 0)
    assert path.cost == pytest.approx(route_through_array(costs, (5, 7), (350, 300))[1], 1e-12)


@pytest.mark.parametrize("kind", [int, float])
@pytest.mark.parametrize("rule", [Step, Hex])
def test_numpy_changes_no_answer(kind, rule, unaccelerated):
    costs = np.random.default_rng(0).integers(0, 12, (210, 210)).astype(kind) * kind(1.5)
    rules = [
        rule(Grid.from_costs(it).with_cells({(0, 0): 1}), wrap=True)
        for it in (costs, costs.tolist())
    ]
    with searches() as names:
        fast, plain = (distance_field(it, [(0, 0)], reverse=True) for it in rules)
    assert names[0] == "wavefront.field" != names[1]
    assert repr(fast.to_rows(None)[9:99]) == repr(plain.to_rows(None)[9:99])
    assert np.array_equal(np.asarray(fast), np.asarray(plain.to_rows()))
    assert list(fast.items()) == list(plain.items())


def test_a_maze_from_numpy_is_left_to_the_table(unaccelerated):
    snake = np.ones((301, 301))
    snake[4::10, 1:] = snake[9::10, :-1] = 0
    with searches() as names:
        assert len(distance_field(Grid.from_costs(snake), [(0, 0)])) == snake.sum()
    assert names == ["dial.field"]


@pytest.mark.parametrize("size", [6, 80])
def test_seeds_may_be_an_array(size):
    grid = Grid.from_costs(np.random.default_rng(0).integers(0, 9, (size, size)))
    rule = Step(grid.with_cells({(1, 1): 1}), wrap=True)
    fear = distance_field(rule, [(1, 1)], reverse=True)
    as_mapping = distance_field(rule, {at: -2 * it for at, it in fear.items()}, seeded=True)
    for seeds in -2 * np.asarray(fear), np.ma.masked_equal(fear.to_rows(-1), -1) * -2:
        field = distance_field(rule, seeds, seeded=True)
        assert field == as_mapping != fear
        assert field.source_of((1, 1)) == as_mapping.source_of((1, 1))
    with pytest.raises(InvalidInputError, match="grid's shape"):
        distance_field(rule, np.zeros((2, 2)), seeded=True)


def test_a_path_across_a_gentle_raster_is_left_to_the_wavefront(unaccelerated):
    heights = np.add.outer(np.arange(90), np.arange(90)) % 17
    with searches() as names:
        assert find_path(Grid.from_costs(1 + heights / 100), (0, 0), (89, 89))
    assert names == ["wavefront.path"]


def test_links_are_priced_without_a_look_at_edges_or_fences(monkeypatch):
    monkeypatch.setattr("gridroute._space.board.stepper.Stepper._ways", None)
    links = {((row, at), (row, at + 1)): 0.5 for row in range(9) for at in range(8)}
    rule = Step(Grid.from_text(["." * 9] * 9), links=links)
    assert distance_field(rule, (0, 0))[8, 8] == 12
