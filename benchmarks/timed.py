"""Patrols, traffic and doors."""

import heapq
import random
from bisect import bisect_right
from functools import partial
from math import inf

import numpy as np
from w9_pathfinding import envs, mapf

from gridroute import Graph, Grid, Step, Timed, find_nearest, find_path

from .harness import Row, agree, evenly, in_turns, timed
from .maps import costs_of, load
from .modes import in_mode, our_trips
from .prepared import california

RUSH_HOURS = [(0.5, 1.5), (1, 3), (2, 1.5), (3, 1), (8, 2), (9, 3), (10, 1)]


def random_patrols(grid, count, rng):
    """Each walks to and fro along 10 to 30 cells."""
    cells, patrols = np.argwhere(costs_of(grid) > 0).tolist(), []
    while len(patrols) < count:
        path = find_path(grid, *rng.sample(cells, 2))
        if path and len(beat := path.states[: rng.randint(10, 30)]) >= 10:
            patrols.append([*beat, *beat[-2:0:-1]])
    return patrols


def by_hand(grid, patrols, start, goal):
    """Time in the state, with A* by the distance across the board."""

    def moves(state):
        here, time = state
        guards = {it[(time + 1) % len(it)]: it[time % len(it)] for it in patrols}
        for there, _ in [*steps(here), (here, 1)]:
            if there not in guards and guards.get(here) != there:
                yield (there, time + 1), 1

    def left(state):
        return abs(state[0][0] - goal[0]) + abs(state[0][1] - goal[1])

    steps = Step(grid).moves
    return find_nearest(
        moves, (start, 0), lambda it: it[0] == goal, heuristic=left, limit=None
    ).cost


def with_w9(grid, patrols, horizon):
    board = envs.Grid(np.where(costs_of(grid) > 0, 1, -1), edge_collision=True)
    table, finder = mapf.ReservationTable(board), mapf.SpaceTimeAStar(board)
    for patrol in patrols:
        table.add_path([patrol[time % len(patrol)][::-1] for time in range(horizon)])

    def cost(start, goal):
        options = {"max_length": horizon, "stay_at_goal": False, "reservation_table": table}
        return len(finder.find_path_with_length_limit(start[::-1], goal[::-1], **options)) - 1

    return cost


def asking(cost, pairs):
    return lambda: [timed(cost, *pair) for pair in pairs]


def patrols(options):
    for name, count, aims in ("den520d", 40, (0.3, 1, 60)), ("den520d", 400, [None] * 3):
        grid, queries = load(name, 3 * options.queries)
        guards = random_patrols(grid, count, random.Random(1))
        rule, taken = Timed(grid, patrols=guards), {patrol[0] for patrol in guards}
        pairs = [(it.start, it.goal) for it in queries if it.start not in taken]
        work, ours = f"{name} with {count} patrols", our_trips(rule, pairs)
        passes = [partial(in_mode, is_on, ours) for is_on in (False, True)]
        *runs, (theirs, known) = in_turns([*passes, asking(with_w9(grid, guards, 700), pairs)], 3)
        delayed = sum(
            find_path(grid, *it).cost < cost for it, cost in zip(pairs, known, strict=True)
        )
        for mode, (seconds, costs), aim in zip(("plain", "accelerated"), runs, aims, strict=False):
            agree(work, costs, known)
            note = f"{delayed} of {len(pairs)} trips are delayed"
            yield Row(f"{work}, {mode}", "w9's SpaceTimeAStar", seconds, theirs, aim, note)
        if aims[2]:
            few = evenly(pairs, 8)
            passes = [our_trips(rule, few), asking(partial(by_hand, grid, guards), few)]
            (seconds, costs), (theirs, known) = in_turns(passes, 1)
            agree(work, costs, known)
            yield Row(work, "time in the state, by hand", seconds, theirs, aims[2])


def dijkstra_on_arrivals(roads, start, goal):
    """As a user would write it, with each road's times and factors at hand."""
    arrivals, heap = {start: 0}, [(0, start)]
    while heap:
        now, node = heapq.heappop(heap)
        if node == goal:
            return now
        if now > arrivals[node]:
            continue
        for other, left, times, factors in roads[node]:
            time, period = now, bisect_right(times, now)
            while time + left * factors[period] > times[period]:
                left -= (times[period] - time) / factors[period]
                time, period = times[period], period + 1
            time += left * factors[period]
            if time < arrivals.get(other, inf):
                arrivals[other] = time
                heapq.heappush(heap, (time, other))


def traffic(options):
    theirs, rng = california(), random.Random(1)
    graph = Graph.from_networkx(theirs)
    pairs = [rng.sample(range(len(theirs)), 2) for _ in range(options.queries)]
    busy = [*[time for time, _ in RUSH_HOURS], inf], [1, *[factor for _, factor in RUSH_HOURS]]
    kinds = {
        "a function of the road": (
            lambda a, b: (a + b) % 3,
            lambda a, b: RUSH_HOURS * bool((a + b) % 3),
        ),
        "the same everywhere": (lambda a, b: True, RUSH_HOURS),
    }
    for kind, (is_busy, given) in kinds.items():
        roads = {
            a: [
                (b, it["weight"], *(busy if is_busy(a, b) else ([inf], [1])))
                for b, it in row.items()
            ]
            for a, row in theirs.adj.items()
        }
        hand = asking(partial(dijkstra_on_arrivals, roads), pairs)
        (ours, costs), (other, known) = in_turns(
            [our_trips(Timed(graph, traffic=given), pairs), hand], 3
        )
        agree(kind, np.allclose(costs, known), True)
        yield Row(f"California, traffic that is {kind}", "Dijkstra by hand", ours, other, 0.8)


def doors(options):
    hall = Grid.from_text(["....#....", ".........", "....#...."])
    rules = [Timed(hall, closed={(1, 4): [(0, opens)]}) for opens in (10**9, 10)]
    (late, _), (soon, _) = in_turns([our_trips(it, [((1, 0), (1, 8))]) for it in rules], 200)
    yield Row("A door that opens at time 10⁹", "one that opens at 10", late, soon, 0.8)
