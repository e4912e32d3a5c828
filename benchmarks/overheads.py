"""What the library adds to the work itself: on a user's rule, on tiny boards and on short trips."""

import random
from collections import deque
from heapq import heappop, heappush
from itertools import count
from math import inf

import numpy as np

from gridroute import Grid, MoveRule, Search, find_path, route_agents, route_ants

from .classic import scattered, textbook_puzzle
from .harness import Fact, Row, agree, in_turns, timed
from .maps import load


class Maze(MoveRule):
    """Steps between the keys of a dict, at the cost of its values."""

    def __init__(self, cells):
        self.cells = cells

    def moves(self, state):
        row, column = state
        for cell in (row, column + 1), (row, column - 1), (row - 1, column), (row + 1, column):
            if cell in self.cells:
                yield cell, self.cells[cell]


class Tiles(MoveRule):
    """The 8-puzzle."""

    SWAPS = tuple(
        [b for b in range(9) if abs(a // 3 - b // 3) + abs(a % 3 - b % 3) == 1] for a in range(9)
    )

    def moves(self, state):
        gap = state.index(0)
        for other in self.SWAPS[gap]:
            tiles = list(state)
            tiles[gap], tiles[other] = tiles[other], 0
            yield tuple(tiles), 1


def way_back(parents, state):
    states = []
    while state is not None:
        states.append(state)
        state = parents[state]
    return states[::-1]


def deque_bfs(moves, start, goal):
    parents, queue = {start: None}, deque([start])
    while queue:
        state = queue.popleft()
        if state == goal:
            return len(way_back(parents, state)) - 1
        for successor, _ in moves(state):
            if successor not in parents:
                parents[successor] = state
                queue.append(successor)
    return None


def heapq_dijkstra(moves, start, goal):
    costs, parents, serials = {start: 0}, {start: None}, count(1)
    heap = [(0, 0, start)]
    while heap:
        cost, _, state = heappop(heap)
        if state == goal:
            return way_back(parents, state) and cost
        if cost > costs[state]:
            continue
        for successor, price in moves(state):
            total = cost + price
            if total < costs.get(successor, inf):
                costs[successor] = total
                parents[successor] = state
                heappush(heap, (total, next(serials), successor))
    return None


def repeating(function, *arguments, times=1):
    return lambda: [timed(function, *arguments) for _ in range(times)]


def own_rules(options):
    rng = random.Random(1)
    cells = [(row, column) for row in range(300) for column in range(300)]
    corners, puzzle = (cells[0], cells[-1]), ((8, 6, 7, 2, 5, 4, 3, 0, 1), (*range(1, 9), 0))
    bfs, dijkstra = ("deque BFS", deque_bfs, 1 / 1.5), ("heapq Dijkstra", heapq_dijkstra, 1 / 1.25)
    for work, rule, ends, (peer, search, least) in [
        ("300x300, unit costs", Maze(dict.fromkeys(cells, 1)), corners, bfs),
        ("the 8-puzzle", Tiles(), puzzle, bfs),
        ("300x300, costs 1 to 5", Maze({at: rng.randint(1, 5) for at in cells}), corners, dijkstra),
        ("300x300, float costs", Maze({at: rng.uniform(1, 5) for at in cells}), corners, dijkstra),
    ]:
        passes = [repeating(find_path, rule, *ends), repeating(search, rule.moves, *ends)]
        (ours, (path,)), (theirs, (cost,)) = in_turns(passes, rounds=7)
        agree(work, path.cost, cost)
        yield Row(f"A rule of your own, {work}", f"hand-written {peer}", ours, theirs, least)
    grid = Grid.from_text(["." * 300] * 300)
    search = Search(grid, *corners, heuristic=lambda cell: 598 - cell[0] - cell[1])
    expanded = sum(1 for _ in iter(search.advance, True))
    yield Fact("Open 300x300, corner to corner with a heuristic", expanded, "states", 1999)


def tiny_boards(options):
    boards = scattered(5, 0.2, 50)
    grids = [(Grid.from_text(rows), *ends) for rows, *ends in boards]
    (ours, paths), (theirs, routes) = in_turns(
        [
            lambda: [timed(find_path, *grid) for grid in grids],
            lambda: [timed(textbook_puzzle, *board) for board in boards],
        ],
        rounds=200,
    )
    agree("5x5", [path.cost for path in paths], [len(letters) for _, letters in routes])
    yield Row("find_path, 5x5, 20% walls", "textbook BFS", ours, theirs, 1)


def arrays(options):
    costs = np.random.default_rng(1).uniform(1, 5, (1000, 1000))
    passes = [repeating(Grid.from_costs, costs), repeating(costs.tolist)]
    (ours, (grid,)), (theirs, (rows,)) = in_turns(passes, rounds=7)
    agree("from_costs", grid.to_rows() == rows, True)
    yield Row("Grid.from_costs, 1000x1000 floats", "the array's tolist", ours, theirs, 1)


def short_trips(options):
    city, queries = load("Berlin_0_1024", 3)
    route = find_path(city, queries[1].start, queries[1].goal).states
    trips = [(city, route[0], route[3]), (Grid.from_text(["." * 64] * 64), (30, 30), (31, 32))]

    def one_agent(grid, start, goal):
        return route_agents(grid, [start], [goal]).makespan

    def one_ant(grid, start, goal):
        return route_ants(grid, start, goal, 1).turns

    for work, ask in ("One agent", one_agent), ("One ant", one_ant):
        passes = [repeating(ask, *trip, times=20) for trip in trips]
        (large, turns), (small, same) = in_turns(passes, rounds=10)
        agree(work, {*turns, *same}, {3})
        yield Fact(f"{work} going three steps: Berlin_0_1024 over 64x64", large / small, "x", 3)
