"""Each kernel, forced, against networkx."""

from collections import deque
from functools import cache
from math import inf
from random import Random

import numpy as np
import pytest
from forcing import field_by, name_of, path_by, unprepared
from helpers import DIAGONALS, assert_costs, close, replay
from worlds import (
    COSTS,
    SIDES,
    avoiding,
    distances,
    open_cells,
    random_avoid,
    random_costs,
    random_fences,
    random_grid_world,
    random_links,
    seeded_distances,
    slide_graph,
    step_graph,
)

from gridroute import Grid, Slide, Step, distance_field, find_nearest, find_path
from gridroute._kernels import DECLINED, puzzle, rook
from gridroute._kernels.select import KERNELS, Kernel
from gridroute._kernels.steps import astar, bfs, buckets, jump, jump_tables
from gridroute._space import Trip
from gridroute._space.query import Budget

STEPS, SLIDES = KERNELS["steps"], KERNELS["slides"]
JUMP = next(kernel for kernel in STEPS.paths if kernel.run is jump.path)


def each(step_kernels, slide_kernels=()):
    rows = [(table_worlds, kernel) for kernel in unprepared(step_kernels)]
    rows += [(rook_worlds, kernel) for kernel in unprepared(slide_kernels)]
    return pytest.mark.parametrize(("worlds", "kernel"), rows, ids=[name_of(it) for _, it in rows])


def table_worlds(rng):
    """Plain steps of every diagonal rule and kind of cost, and then mixes of every feature."""
    for diagonals in DIAGONALS:
        for costs in [[1], [1], *COSTS.values()] * 3:
            rows = random_costs(rng, rng.choice([4, 12, 20]), costs)
            factor = rng.choice([2**0.5, 2**0.5, 1, 1.4, 2, 0.5, 3])
            options = {"diagonals": diagonals, "diagonal_cost": factor}
            grid = Grid.from_costs(rng.choice([list, np.array])(rows))
            yield Step(grid, **options), step_graph(rows, **options)
    for _ in range(60):
        rule, graph, _ = random_grid_world(rng, 12)
        if len(graph) and not isinstance(rule, Slide):
            yield rule, graph
    for costs in [[1], COSTS["whole"]] * 4:
        rows = random_costs(rng, 9, costs)
        fences = random_fences(rng, rows)
        yield Step(Grid.from_costs(rows).with_fences(fences)), step_graph(rows, fences)


def rook_worlds(rng):
    for costs in [[1], [1], *COSTS.values()] * 12:
        rows = random_costs(rng, rng.choice([4, 12, 20]), costs)
        yield Slide(Grid.from_costs(rows)), slide_graph(rows)


def forward(space, trip):
    return astar.forward_path(space, trip._replace(budget=Budget(10**6)))


@cache
def drawn(worlds, seed):
    """Every kernel meets the same worlds, so their graphs and right answers are made only once."""
    return list(worlds(Random(seed)))


@cache
def trips(worlds, seed):
    rng, found = Random(seed), []
    for rule, graph in drawn(worlds, seed):
        for _ in range(4 * (len(graph) > 1)):
            start, *goals = rng.sample(list(graph), min(len(graph), rng.choice([2, 2, 4])))
            known = distances(graph, [start])
            found.append((rule, start, goals, min(known.get(goal, inf) for goal in goals)))
    return found


@each([*STEPS.paths, Kernel(forward)], SLIDES.paths)
def test_path_kernel(seed, worlds, kernel):
    answered = 0
    for rule, start, goals, best in trips(worlds, seed):
        for max_cost in [None, best, best * 0.99] if best < inf else [None]:
            path = path_by(kernel, rule, start, goals, max_cost)
            if path is DECLINED:
                continue
            answered += 1
            if best == inf or (max_cost is not None and max_cost < best):
                assert path is None
            else:
                assert close(path.cost, best)
                replay(rule, path, start, goals)
    assert answered >= 20


@cache
def floods(worlds, seed):
    rng, found = Random(seed), []
    for rule, graph in drawn(worlds, seed):
        sources = list(dict.fromkeys(rng.choices(list(graph), k=rng.choice([1, 3]))))
        max_cost, reverse = rng.choice([None, None, 0, 2, 7.5]), rng.random() < 0.5
        known = distances(graph.reverse(copy=False) if reverse else graph, sources)
        bound = inf if max_cost is None else max_cost + 1e-9
        within = {state: cost for state, cost in known.items() if cost <= bound}
        found.append((rule, sources, max_cost, reverse, within))
    return found


@each(STEPS.fields, SLIDES.fields)
def test_field_kernel(seed, rng, worlds, kernel):
    answered = 0
    for rule, sources, max_cost, reverse, known in floods(worlds, seed):
        field = field_by(kernel, rule, dict.fromkeys(sources, 0), reverse, max_cost)
        if field is not DECLINED:
            answered += 1
            assert_costs(field, known)
            state = rng.choice(list(field))
            path = field.path_from(state) if reverse else field.path_to(state)
            assert path.states[-1 if reverse else 0] in sources
            replay(rule, path, path.states[0], sources if reverse else [state])
    assert answered >= 5


# These need a query that avoids nothing. Every other kernel must answer some that do.
BLIND = {"bfs.path", "dial.path", "dial.field"}


@cache
def wary_trips(worlds, seed):
    rng, found = Random(seed), []
    for rule, graph in drawn(worlds, seed):
        if len(graph) > 1:
            (start, goal), avoid = rng.sample(list(graph), 2), random_avoid(rng, list(graph))
            wary = avoiding(graph, avoid, [start, goal])
            best = distances(wary, [start]).get(goal, inf)
            found.append((rule, start, goal, avoid, best, wary.adj != graph.adj))
    return found


@each(STEPS.paths)
def test_path_kernel_with_avoid(seed, worlds, kernel):
    answered = 0
    for rule, start, goal, avoid, best, avoids_something in wary_trips(worlds, seed):
        path = path_by(kernel, rule, start, [goal], avoid=avoid)
        if path is not DECLINED:
            assert close(path.cost if path else inf, best)
            answered += avoids_something
    assert bool(answered) == (name_of(kernel) not in BLIND)


@cache
def wary_floods(worlds, seed):
    rng, found = Random(seed), []
    for rule, graph in drawn(worlds, seed):
        seeds = {it: rng.choice([0, 0, -3, 1.5]) for it in rng.choices(list(graph), k=3)}
        avoid, reverse = random_avoid(rng, list(graph)), rng.random() < 0.5
        wary = avoiding(graph, avoid, seeds)
        known = seeded_distances(wary, seeds, reverse)
        found.append((rule, seeds, avoid, reverse, known, wary.adj != graph.adj))
    return found


@each(STEPS.fields)
def test_field_kernel_with_seeds_and_avoid(seed, worlds, kernel):
    answered = 0
    for rule, seeds, avoid, reverse, known, avoids_something in wary_floods(worlds, seed):
        field = field_by(kernel, rule, seeds, reverse, avoid=avoid)
        if field is not DECLINED:
            assert_costs(field, known)
            answered += avoids_something
    assert bool(answered) == (name_of(kernel) not in BLIND)


@pytest.mark.parametrize("diagonals", DIAGONALS)
def test_a_field_that_skips_moves_misses_no_cell(rng, diagonals):
    """In the open a cell tries few moves; irregular cells and rival seeds must bring back more."""
    for _ in range(25):
        costs = rng.choice([[1], [1], [1, 2, 9]])
        rows = [[(rng.random() > 0.1) * rng.choice(costs) for _ in range(14)] for _ in range(14)]
        fences = sorted(random_fences(rng, rows))[::25]
        links = list(random_links(rng, list(open_cells(rows)), costs).items())[:4]
        options = {
            "diagonals": diagonals,
            "diagonal_cost": rng.choice([2**0.5, 1, 1.5, 2, 3]),
            "wrap": rng.random() < 0.3,
            "charge": rng.choice(["enter", "mean"]),
            "links": {pair: cost for pair, cost in links if cost != 0},  # No bucket is 0 wide.
        }
        rule = Step(Grid.from_costs(rows).with_fences(fences), **options)
        graph = step_graph(rows, fences, **options)
        sources = rng.sample(list(graph), rng.choice([1, 5, 60]))
        seeds = {source: rng.randint(-12, 0) / 2 for source in sources}
        avoid = {cell: rng.choice([1, inf]) for cell in rng.sample(list(graph), rng.randint(0, 3))}
        reverse = rng.random() < 0.5
        known = seeded_distances(avoiding(graph, avoid, seeds), seeds, reverse)
        for run in buckets.field, buckets.small_field:
            assert_costs(field_by(Kernel(run), rule, seeds, reverse, avoid=avoid), known)


def trip_on(tables, start, goal):
    return Trip(tables.lattice.index(start), [tables.lattice.index(goal)])


def classic_route(cells, source, destination):
    queue, routes = deque([source]), {source: [source]}
    while queue:
        cell = queue.popleft()
        for dr, dc in SIDES:
            if (step := (cell[0] + dr, cell[1] + dc)) in cells and step not in routes:
                routes[step] = [*routes[cell], step]
                queue.append(step)
    return routes.get(destination)


@pytest.mark.parametrize("kernel", [puzzle, bfs])
def test_first_route_kernel(rng, kernel):
    for _ in range(150):
        rows = random_costs(rng, rng.choice([3, 10, 45]), rng.choice(list(COSTS.values())))
        cells, tables = open_cells(rows), Grid.from_costs(rows)._tables
        ends = rng.choices(list(cells), k=2)
        route = kernel.first_route(tables, trip_on(tables, *ends))
        assert (route and tables.lattice.cells(route)) == classic_route(cells, *ends)


def test_the_rook_of_tiny_boards(rng):
    for rule, graph in rook_worlds(rng):
        ends, tables = rng.choices(list(graph), k=2), rule.grid._tables
        moves = rook.count_on_tiny_board(tables, trip_on(tables, *ends))
        assert moves == distances(graph, ends[:1]).get(ends[1])


def blocks(rng, height=34, width=41):
    """Long walls and open ground make long jumps, which scattered walls do not."""
    rows = [[1] * width for _ in range(height)]
    for _ in range(rng.randint(3, height)):
        top, left, length = rng.randrange(height), rng.randrange(width), rng.choice([1, 2, 12])
        for row in rows[top : top + rng.choice([1, 3, 12])]:
            row[left : left + length] = [0] * len(row[left : left + length])
    return rows


@pytest.mark.parametrize("diagonals", DIAGONALS)
def test_jumps_among_blocks(rng, diagonals):
    for _ in range(8):
        rows = blocks(rng)
        options = {"diagonals": diagonals, "diagonal_cost": rng.choice([1, 2**0.5, 2])}
        rule = Step(Grid.from_costs(rows), **options)
        start, *goals = rng.sample(list(open_cells(rows)), 40)
        known = distances(step_graph(rows, **options), [start])
        for goal in goals:
            path = path_by(JUMP, rule, start, [goal])
            assert (path.cost if path else inf) == pytest.approx(known.get(goal, inf))


@pytest.mark.parametrize("diagonals", DIAGONALS)
def test_jumps_among_irregular_cells_and_edits(rng, monkeypatch, diagonals):
    for _ in range(10):
        rows = blocks(rng, 20, 23)
        grid, cells = Grid.from_costs(rows), [(r, c) for r in range(20) for c in range(23)]
        for _ in range(rng.randint(0, 3)):
            edits = {at: rng.choice([0, 0, 1, 1, 2, 9, 0.5]) for at in rng.sample(cells, 4)}
            grid = grid.with_cells(edits)
            for (row, column), cost in edits.items():
                rows[row][column] = cost
        fences = set(rng.sample(sorted(random_fences(rng, rows)), rng.choice([0, 1, 12])))
        options = {"diagonals": diagonals, "diagonal_cost": rng.choice([1, 2**0.5, 2])}
        options["wrap"] = rng.random() < 0.3
        options["portals"] = dict(rng.sample(cells, 2) for _ in range(rng.choice([0, 1, 4, 20])))
        options["links"] = random_links(rng, cells, [1]) if rng.random() < 0.4 else None
        options["charge"] = rng.choice(["enter", "mean"])
        rule = Step(grid.with_fences(fences), **options)
        graph = step_graph(rows, fences, **options)
        trips = [(start, rng.sample(list(graph), 25)) for start in rng.sample(list(graph), 2)]
        trips = [(start, goal) for start, goals in trips for goal in goals if goal != start]
        paths = [path_by(JUMP, rule, start, [goal]) for start, goal in trips]
        known = {start: distances(graph, [start]) for start in dict(trips)}
        for (start, goal), path in zip(trips, paths, strict=True):
            assert close(path.cost if path else inf, known[start].get(goal, inf))
            if path:
                replay(rule, path, start, [goal])
        with monkeypatch.context() as patch:  # Fresh tables give the very same routes.
            patch.setattr(jump_tables, "_is_worth_patching", lambda *_: False)
            fresh = Step(Grid.from_costs(rows).with_fences(fences), **options)
            assert [path_by(JUMP, fresh, start, [goal]) for start, goal in trips] == paths


@pytest.mark.parametrize("reach", [2, 3, 4, 40])
def test_leapers_with_many_or_long_moves(rng, reach):
    """Their masks take two, four or eight bytes, or do not fit any array."""
    span = range(-min(reach, 4), min(reach, 4) + 1)
    offsets = [(a, b) for a in span for b in span if a or b]
    for count in 12, 24, 48, 80:
        chosen = [*rng.sample(offsets, min(count, len(offsets)) - 1), (0, reach)]
        rows, options = blocks(rng, 14, 45), {"offsets": chosen, "wrap": rng.random() < 0.3}
        rule, graph = Step(Grid.from_costs(rows), **options), step_graph(rows, **options)
        source = rng.choice(list(graph))
        assert distance_field(rule, [source]) == distances(graph, [source])
        assert distance_field(rule, [source], reverse=True) == distances(
            graph.reverse(copy=False), [source]
        )


def test_costs_too_far_apart_to_add_still_give_a_field_with_paths():
    grid = Grid.from_costs([[1, 1e30, *[1e-9] * 30]])
    assert distance_field(grid, [(0, 0)]).path_to((0, 31)).moves == 31
    assert find_path(grid, (0, 31), (0, 0)).moves == find_path(grid, (0, 0), (0, 31)).moves == 31


@pytest.mark.parametrize("diagonals", DIAGONALS)
def test_fewest_turns_by_kernel_and_by_loop_agree_among_blocks(rng, diagonals):
    for _ in range(6):
        rows = blocks(rng, 20, 23)
        fences = rng.sample(sorted(random_fences(rng, rows)), rng.choice([0, 12]))
        rule = Step(Grid.from_costs(rows).with_fences(fences), diagonals=diagonals)
        start, *goals = rng.sample(list(open_cells(rows)), 6)
        for goal in goals:
            ours = find_path(rule, start, goal, fewest_turns=True)
            loop = find_nearest(rule, start, goal.__eq__, fewest_turns=True)
            assert (ours and len(ours.waypoints)) == (loop and len(loop.waypoints))
            assert (ours and ours.cost) == pytest.approx(loop and loop.cost)
