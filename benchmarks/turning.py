"""Vehicles that pay for turning, and walkers on slopes."""

import random
from functools import partial
from heapq import heappop, heappush
from math import inf, sqrt

import networkx as nx
import numpy as np
from PIL import Image
from scipy.sparse import csgraph, csr_array

from gridroute import Grid, Step, Turning, distance_field, find_path

from .harness import DATA, Fact, Row, agree, in_turns, timed
from .maps import costs_of, load

ROOT_2 = sqrt(2)
FOUR = [(0, 1), (1, 0), (0, -1), (-1, 0)]
EIGHT = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]


def a_star(moves_from, starts, goal, cheapest, per_diagonal):
    """As people write it. A state is a row, a column and a heading."""
    totals, parents = dict.fromkeys(starts, 0), {}
    frontier = [(0, 0, state) for state in starts]
    while frontier:
        _, total, state = heappop(frontier)
        if total > totals[state]:
            continue
        if state[:2] == goal:
            route = [state]
            while route[-1] in parents:
                route.append(parents[route[-1]])
            return total
        for successor, cost in moves_from(*state):
            if (onward := total + cost) < totals.get(successor, inf):
                totals[successor], parents[successor] = onward, state
                far, near = abs(successor[0] - goal[0]), abs(successor[1] - goal[1])
                if far < near:
                    far, near = near, far
                heappush(
                    frontier, (onward + (far + near * per_diagonal) * cheapest, onward, successor)
                )
    return None


def by_steps(costs, offsets, turn_cost):
    """It never reverses."""
    count = len(offsets)
    choices = [
        [
            (
                onward := (heading + turn) % count,
                *offsets[onward],
                turn_cost * 4 * abs(turn) / count,
            )
            for turn in range(1 - count // 2, count // 2)
        ]
        for heading in range(count)
    ]

    def moves_from(row, column, heading):
        for onward, down, right, price in choices[heading]:
            if cost := costs[r := row + down][c := column + right]:
                if not (down and right):
                    yield (r, c, onward), cost + price
                elif costs[r][column] and costs[row][c]:
                    yield (r, c, onward), cost * ROOT_2 + price

    return moves_from, count


def by_legs(costs, least, most):
    """A whole leg is one move, and the heading is only its axis."""

    def moves_from(row, column, axis):
        for down, right in FOUR[1 - axis :: 2]:
            r, c, total = row, column, 0
            for moves in range(1, most + 1):
                if not (cost := costs[r := r + down][c := c + right]):
                    break
                total += cost
                if moves >= least:
                    yield (r, c, 1 - axis), total

    return moves_from, 2


def race(work, rule, grid, pairs, target, peer, *options):
    moves_from, headings = peer(np.pad(costs_of(grid), (0, 1)).astype(int).tolist(), *options)

    def theirs(start, goal):
        starts = [(*start, heading) for heading in range(headings)]
        return a_star(moves_from, starts, goal, 1, ROOT_2 - 1 if headings == 8 else 1)

    calls = partial(find_path, rule), theirs
    passes = [lambda call=call: [timed(call, *pair) for pair in pairs] for call in calls]
    (a, paths), (b, totals) = in_turns(passes, 3 if target else 1)
    for path, total in zip(paths, totals, strict=True):
        agree(work, path and path.cost, total)
    return Row(work, "hand-written A*", a, b, target)


def maze_with_loops(side):
    """A random spanning tree of passages, and one more for each tenth junction."""
    rng, rooms = random.Random(1), nx.grid_2d_graph(side // 2, side // 2)
    nx.set_edge_attributes(rooms, {edge: rng.random() for edge in rooms.edges}, "weight")
    passages = [
        *nx.minimum_spanning_tree(rooms).edges,
        *rng.sample(list(rooms.edges), len(rooms) // 10),
    ]
    is_open = np.zeros((side, side), bool)
    is_open[1::2, 1::2] = True
    for a, b in passages:
        is_open[a[0] + b[0] + 1, a[1] + b[1] + 1] = True
    return Grid.from_mask(is_open.tolist())


def vehicles(options):
    maze = maze_with_loops(141)
    work, ends = "141x141 maze, a turn at 1,000", [((139, 1), (1, 139))]
    yield race(work, Turning(maze, turn_cost=1000), maze, ends, 6, by_steps, FOUR, 1000)
    terrain = Grid.from_costs(np.random.default_rng(1).integers(1, 10, (141, 141)).tolist())
    rule, ends = Turning(terrain, turn_cost={90: 0}, straight=(4, 10)), [((0, 0), (140, 140))]
    yield race("141x141, costs 1 to 9, legs of 4 to 10", rule, terrain, ends, 4, by_legs, 4, 10)
    for name, count, four, eight in (
        ("den520d", 20, 8, 2.5),
        ("8room_000", 4, None, None),
        ("Berlin_0_512", 4, None, None),
    ):
        grid, queries = load(name, min(count, options.queries))
        pairs = [(query.start, query.goal) for query in queries]
        rule = Turning(grid, turn_cost=5)
        yield race(
            f"{name}, a turn at 5, four headings", rule, grid, pairs, four, by_steps, FOUR, 5
        )
        rule = Turning(Step(grid, diagonals="both-open"), turn_cost=5)
        yield race(
            f"{name}, a turn at 5, eight headings", rule, grid, pairs, eight, by_steps, EIGHT, 5
        )


def walking_times(heights, cell_size):
    """For each of eight steps, its seconds from each cell by Tobler's hiking function."""
    padded, (rows, columns) = np.pad(heights, 1, mode="edge"), heights.shape
    for down, right in EIGHT:
        metres = cell_size * np.hypot(down, right)
        rise = padded[1 + down :, 1 + right :][:rows, :columns] - heights
        yield (down, right), 0.6 * metres * np.exp(3.5 * abs(rise / metres + 0.05))


def slopes(options):
    with Image.open(DATA / "elevation/dem.tif") as image:
        heights = np.asarray(image, float)
    tables, (rows, columns) = dict(walking_times(heights, 90)), heights.shape
    source = rows // 3, columns // 3

    def ours(reverse):
        rule = Step(Grid.from_costs(np.ones(heights.shape, "u1")), offsets=tables)
        return np.asarray(distance_field(rule, [source], reverse=reverse))

    def by_scipy(reverse):
        numbers = np.arange(heights.size, dtype="i4").reshape(heights.shape)
        padded = np.pad(numbers, 1, constant_values=-1)
        heads = np.stack([padded[1 + a :, 1 + b :][:rows, :columns] for a, b in tables], axis=-1)
        weights, exists = np.stack(list(tables.values()), axis=-1), heads >= 0
        firsts = np.concatenate([[0], exists.sum(axis=-1).cumsum()]).astype("i4")
        matrix = csr_array((weights[exists], heads[exists], firsts), (heights.size,) * 2)
        costs = csgraph.dijkstra(matrix.T if reverse else matrix, indices=numbers[source])
        return costs.reshape(heights.shape)

    for reverse in False, True:
        work = f"dem.tif, a {'reverse ' * reverse}field from eight tables of factors"
        passes = [
            lambda call=call, reverse=reverse: [timed(call, reverse)] for call in (ours, by_scipy)
        ]
        (a, (field,)), (b, (expected,)) = in_turns(passes)
        agree(work, bool(np.allclose(field, expected)), True)
        yield Row(work, "SciPy's dijkstra, with building its graph", a, b, 1)

    walker = Step(Grid.from_costs(np.ones(heights.shape, "u1")), offsets=tables)
    seconds, _ = timed(find_path, Turning(walker, turn_cost=30), (0, 0), (rows - 1, columns - 1))
    yield Fact("dem.tif, corner to corner by those tables, with a turn at 30", seconds, "s", 4)
