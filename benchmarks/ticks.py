"""Maps that change every tick. The time of an edit counts as ours, and the peers edit in place."""

import math
import random
from itertools import pairwise

import numpy as np
import pyastar2d
from scipy import ndimage
from w9_pathfinding import envs, pf

from gridroute import Grid, Regions, chokepoints, distance_field, find_nearest, find_path

from .fields import dungeon, roguelike, tcod_from
from .harness import Row, agree, in_turns, timed
from .maps import costs_of, load, step
from .peers import ASTAR2D, W9

TICK_PEER = "SciPy's label and tcod dijkstra2d"


def open_cells(costs):
    return list(map(tuple, np.argwhere(costs).tolist()))


def in_largest_region(costs):
    labels, _ = ndimage.label(costs)
    return open_cells(labels == np.bincount(labels[labels > 0]).argmax())


def random_edits(rng, cells, count, ticks):
    """For each tick, half new walls and half walls of the tick before that go again."""
    walls = [rng.sample(cells, count // 2) for _ in range(ticks + 1)]
    return [dict.fromkeys(gone, 1) | dict.fromkeys(new, 0) for gone, new in pairwise(walls)]


def ticks_on(work, costs, source, edits, target=None):
    """Each tick has some edits, 300 questions of "can it get there?", and a flow field."""
    rng, cells = random.Random(1), open_cells(costs)
    pairs = [rng.sample(cells, 2) for _ in range(300)]

    def ours():
        grid = Grid.from_costs(costs)
        regions, field = Regions(roguelike(grid)), distance_field(roguelike(grid), [source])

        def tick(changes):
            nonlocal grid, regions, field
            grid = grid.with_cells(changes)
            regions = Regions(rule := roguelike(grid), reuse=regions)
            field = distance_field(rule, [source], reuse=field)
            return [regions.connected(a, b) for a, b in pairs], field

        return [timed(tick, changes) for changes in edits]

    def theirs():
        board = costs.astype(np.int8)

        def tick(changes):
            for cell, cost in changes.items():
                board[cell] = cost
            labels, _ = ndimage.label(board, np.ones((3, 3)))
            return [labels[a] == labels[b] != 0 for a, b in pairs], tcod_from(source, board)

        return [timed(tick, changes) for changes in edits]

    (a, answers), (b, others) = in_turns([ours, theirs], 3)
    for (joined, field), (also_joined, totals) in zip(answers, others, strict=True):
        agree(work, joined == also_joined and np.array_equal(field, totals), True)
    return Row(work, TICK_PEER, a, b, target)


def ticks(options):
    rng, den = random.Random(1), costs_of(load("den520d", 1)[0]).astype(int)
    clutter = (np.random.default_rng(1).random((100, 100)) > 0.2).astype(int)
    maps = [("den520d", den, 5), ("100x100 clutter", clutter, 1.5)]
    maps += [("Berlin_0_512", costs_of(load("Berlin_0_512", 1)[0]).astype(int), None)]
    for name, costs, target in [*maps, ("80x50 dungeon", dungeon(50, 80)[0].astype(int), None)]:
        cells = in_largest_region(costs)
        source = cells.pop(len(cells) // 2)
        yield ticks_on(f"{name}, a tick", costs, source, random_edits(rng, cells, 10, 20), target)
    row, column = source = next(
        it for it in in_largest_region(den)[14000:] if den[it[0], it[1] + 1]
    )
    beside = [{(row, column + 1): cost} for cost in (0, 1) * 2]
    yield ticks_on("den520d, a wall beside the source", den, source, beside)
    halves = np.ones((250, 250), int)
    halves[1:, 125] = 0
    door = [{(0, 125): cost} for cost in (0, 1) * 2]
    yield ticks_on("250x250, an edit that halves the map", halves, (125, 60), door)


def towers(options):
    grid, queries = load("den520d", 5)
    weights = np.where(costs_of(grid) > 0, 1, np.inf).astype(np.float32)

    def by_walling(start, goal):
        found = []
        for cell in map(tuple, pyastar2d.astar_path(weights, start, goal)[1:-1].tolist()):
            weights[cell] = np.inf
            if pyastar2d.astar_path(weights, start, goal) is None:
                found.append(cell)
            weights[cell] = 1
        return tuple(found)

    def anew(start, goal):
        return chokepoints(grid.with_cells({start: 1}), start, goal)

    passes = [
        lambda call=call: [timed(call, it.start, it.goal) for it in queries]
        for call in (anew, by_walling)
    ]
    (ours, one), (theirs, other) = in_turns(passes, 2)
    agree("chokepoints", one, other)
    yield Row("den520d, chokepoints", f"{ASTAR2D} for each cell of the path", ours, theirs, 30)


def edits_and_queries(name, count, ways, target, number):
    rng, (grid, queries) = random.Random(1), load(name, number)
    ends = {end for it in queries for end in (it.start, it.goal)}
    cells = [cell for cell in open_cells(costs_of(grid)) if cell not in ends]
    grid = grid.with_cells(dict.fromkeys(rng.sample(cells, 200), 0))
    edits = list(zip(random_edits(rng, cells, count, len(queries)), queries, strict=True))

    def ours():
        latest = grid
        find_path(step(latest, ways), queries[-1].start, queries[-1].goal)

        def tick(changes, query):
            nonlocal latest
            latest = latest.with_cells(changes)
            path = find_path(step(latest, ways), query.start, query.goal)
            return path.states if path else []

        return [timed(tick, *it) for it in edits]

    def theirs():
        rules = envs.DiagonalMovement
        board = envs.Grid(
            np.where(costs_of(grid) > 0, 1, -1).tolist(),
            diagonal_movement=rules.only_when_no_obstacle if ways == 8 else rules.never,
            diagonal_movement_cost_multiplier=math.sqrt(2),
        )
        finder = pf.AStar(board)

        def tick(changes, query):
            for cell, cost in changes.items():
                board.update_weight(cell[::-1], cost or -1)
            return finder.find_path(query.start[::-1], query.goal[::-1])

        return [timed(tick, *it) for it in edits]

    (a, routes), (b, others) = in_turns([ours, theirs], 3)
    for both in zip(routes, others, strict=True):
        agree(name, *(sum(math.dist(*move) for move in pairwise(it)) for it in both))
    return Row(f"{name}, 200 more walls, {count} edits and a query, {ways}-way", W9, a, b, target)


def edits(options):
    yield edits_and_queries("Berlin_0_512", 10, 8, 1.8, options.queries)
    yield edits_and_queries("Berlin_0_512", 50, 8, 0.9, options.queries)
    yield edits_and_queries("den520d", 10, 4, None, options.queries)


def goals(options):
    for name, ways in ("den520d", 4), ("den520d", 8), ("random512-10-0", 4):
        grid, queries = load(name, options.queries // 2)
        rule = step(grid, ways)
        costs = {it: find_path(rule, it.start, it.goal).cost for it in queries}
        calls = [
            lambda it, rule=rule: find_path(rule, it.start, it.goal, within=1),
            lambda it, rule=rule: find_path(rule, it.start, it.goal),
            lambda it, rule=rule: find_nearest(rule, it.start, {it.goal}.__contains__),
            lambda it, rule=rule, costs=costs: distance_field(rule, [it.start], max_cost=costs[it]),
        ]
        passes = [lambda call=call, qs=queries: [timed(call, it) for it in qs] for call in calls]
        (near, _), (plain, _), (tested, paths), (field, _) = in_turns(passes, 3)
        for path, cost in zip(paths, costs.values(), strict=True):
            agree(name, path.cost, cost)
        yield Row(f"{name}, {ways}-way, within=1", "our plain path", near, plain, 0.6)
        work = f"{name}, {ways}-way, a function as the goal"
        yield Row(work, "our field to that cost", tested, field, 0.4)
