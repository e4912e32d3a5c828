"""Random floors for agents, a judge that is written from the rules alone, and a joint search."""

import heapq
from functools import partial
from itertools import combinations, count, pairwise, product

import networkx as nx
from worlds import random_graph_world, random_grid_world, random_volume_world

from gridroute import Grid, Slide, Step, Step3D, Turning

ANGLES = {"R": 0, "D": 1, "L": 2, "U": 3}


def random_floor(rng, size, has_headings):
    """A world with any options that agents can take, the rule around it, and its graph."""
    costs = rng.choice([[1], [1], [1, 2, 5], [0.5, 1, 1.7], [2, 3]])
    makers = [partial(random_grid_world, rng, size, costs)] * 5
    makers += [partial(random_graph_world, rng, 7, [*costs, rng.choice([0, 1])])]
    makers += [partial(random_volume_world, rng, size - 1)]
    while True:
        world, graph, _ = rng.choice(makers)()
        is_step = isinstance(world, Step)
        sweeps = is_step and world.offsets is not None and world.diagonals != "never"
        is_four_way = is_step and world.offsets is None and world.diagonals == "never"
        if len(graph) < 3 or isinstance(world, Slide) or sweeps:
            continue
        if not has_headings:
            return world, world, graph
        if is_four_way and not (world.wrap and min(world.grid.shape) < 3):
            return world, Turning(world, turn_cost=rng.choice([0, 1, 1, 2, 3])), graph


def corners(world, a, b):
    """The box around a step between cells that touch; else just the two ends."""
    if isinstance(world, Grid | Step | Step3D):
        wraps, shape = getattr(world, "wrap", False), getattr(world, "grid", world)
        wraps = wraps if isinstance(wraps, tuple) else (wraps, wraps)
        laps = [0] * 3 if len(a) == 3 else [x * y for x, y in zip(shape.shape, wraps, strict=True)]
        if all(abs(x - y) in (0, 1, lap - 1) for x, y, lap in zip(a, b, laps, strict=True)):
            return frozenset(product(*zip(a, b, strict=True)))
    return frozenset([a, b])


def meet(world, move, other):
    is_passing = move[0] != move[1] and corners(world, *move) == corners(world, *other)
    return move[1] == other[1] or is_passing


def check_turn(world, graph, before, after):
    moves = [(a, b) for a, b in zip(before, after, strict=False) if None not in (a, b)]
    assert all(a == b or a not in graph or graph.has_edge(a, b) for a, b in moves)
    assert all(a == b or b in graph for a, b in moves)
    assert not any(meet(world, *pair) for pair in combinations(moves, 2))


class Compass:
    """Follows one robot. It counts the turns spent turning."""

    def __init__(self, turn_cost, heading):
        self.turn_cost, self.heading, self.still, self.turning = turn_cost, heading, 0, 0

    def see(self, world, a, b, heading):
        label = world.label(a, b) if a != b else None
        self.still += a == b
        assert label not in ANGLES or heading == label or not self.turn_cost
        if self.turn_cost and self.heading and heading != self.heading:
            assert (a, (ANGLES[heading] - ANGLES[self.heading]) % 2) == (b, 1)
            assert self.still >= self.turn_cost
            self.still, self.turning = 0, self.turning + self.turn_cost
        self.heading, self.still = heading, self.still * (a == b)


def cheapest_move(graph):
    return min((cost for *_, cost in graph.edges(data="weight")), default=1)


def judged_cost(world, rule, graph, plan, wait):
    """Check a plan, and add up what it costs."""
    for before, after in pairwise(zip(*plan.paths, strict=True)):
        check_turn(world, graph, before, after)
    total = 0
    for agent, path in enumerate(plan.paths):
        headings = plan.headings[agent] if plan.headings else [None] * len(path)
        poses = list(zip(path, headings, strict=True))
        turn_cost = getattr(rule, "turn_cost", 0)
        seen = poses if turn_cost else path
        last = max((turn + 1 for turn, it in enumerate(seen) if it != seen[-1]), default=0)
        compass = Compass(turn_cost, headings[0])
        for (a, _), (b, heading) in pairwise(poses[: last + 1]):
            total += wait if a == b else graph.edges[a, b]["weight"]
            if plan.headings:
                compass.see(world, a, b, heading)
        total += compass.turning * (1 - wait)
    return total


def least_cost(world, graph, starts, goals, wait):
    """Dijkstra over joint states. Every agent pays for each turn until it retires at its goal."""
    order, agents = count(), range(len(starts))
    heap, seen = [(0, next(order), tuple(starts), frozenset())], set()
    while heap:
        cost, _, now, retired = heapq.heappop(heap)
        if now == tuple(goals):
            return cost
        if (now, retired) in seen:
            continue
        seen.add((now, retired))
        for agent in agents:
            if now[agent] == goals[agent]:
                heapq.heappush(heap, (cost, next(order), now, retired | {agent}))
        options = [
            [(at, 0)]
            if agent in retired
            else [(at, wait), *[(end, it["weight"]) for end, it in graph[at].items()]]
            for agent, at in enumerate(now)
        ]
        for choice in product(*options):
            after, prices = zip(*choice, strict=True)
            pairs = combinations(zip(now, after, strict=True), 2)
            if (after, retired) not in seen and not any(meet(world, *it) for it in pairs):
                heapq.heappush(heap, (cost + sum(prices), next(order), after, retired))
    return None


def largest_part(graph):
    return sorted(max(nx.strongly_connected_components(graph), key=len), key=repr)
