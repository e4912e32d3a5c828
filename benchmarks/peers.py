"""The other pathfinders, each with its grid built outside the timed part.

Each takes a NumPy array of costs, with 0 for a wall, and returns a function from a start and a
goal to the seconds taken and the cost of the route found.
"""

import math
from itertools import pairwise

import nano_astar
import networkx as nx
import numpy as np
import pyastar2d
import routingkit_cch as cch
import semita
import tcod.path
from pathfinding.core.diagonal_movement import DiagonalMovement
from pathfinding.core.grid import Grid
from pathfinding.finder.a_star import AStarFinder
from scipy.sparse import csgraph
from w9_pathfinding import envs, pf

from .harness import timed


def cost_of(cells, costs):
    return float(sum(float(costs[tuple(b)]) * math.dist(a, b) for a, b in pairwise(cells)))


def python_pathfinding(costs, diagonal):
    grid = Grid(matrix=costs.tolist())
    rule = DiagonalMovement.only_when_no_obstacle if diagonal else DiagonalMovement.never
    finder = AStarFinder(diagonal_movement=rule)

    def query(start, goal):
        grid.cleanup()  # Its search state lives on the nodes. Resetting them is not timed.
        grid.dirty = False
        ends = grid.node(*start[::-1]), grid.node(*goal[::-1])
        seconds, (nodes, _) = timed(finder.find_path, *ends, grid)
        return seconds, cost_of([(node.y, node.x) for node in nodes], costs)

    return query


def w9(costs, diagonal):
    rules = envs.DiagonalMovement
    grid = envs.Grid(
        np.where(costs > 0, costs, -1).tolist(),
        diagonal_movement=rules.only_when_no_obstacle if diagonal else rules.never,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    finder = pf.AStar(grid)

    def query(start, goal):
        seconds, points = timed(finder.find_path, start[::-1], goal[::-1])
        return seconds, cost_of([point[::-1] for point in points], costs)

    return query


def astar2d(costs, diagonal):
    weights = np.where(costs > 0, costs, np.inf).astype(np.float32)

    def query(start, goal):
        seconds, cells = timed(pyastar2d.astar_path, weights, start, goal, allow_diagonal=diagonal)
        return seconds, cost_of(cells, costs)

    return query


def libtcod(costs, diagonal):
    finder = tcod.path.AStar(costs.astype(np.int8), diagonal=math.sqrt(2) * diagonal)

    def query(start, goal):
        seconds, cells = timed(finder.get_path, *start, *goal)
        return seconds, cost_of([start, *cells], costs)

    return query


def by_semita(costs, diagonal):
    """It is always 8-way, and a move pays for the mean of its two cells."""
    grid = costs > 0 if costs.max() == 1 else np.ascontiguousarray(costs, float)

    def query(start, goal):
        seconds, path = timed(semita.cheapest_path, grid, start, goal)
        return seconds, path.cost

    return query


def nano(costs, diagonal):
    walls, heuristic = (costs == 0).astype(np.uint8), "octile" if diagonal else "manhattan"

    def query(start, goal):
        seconds, (_, cost) = timed(nano_astar.astar, walls, start, goal, heuristic, diagonal)
        return seconds, cost

    return query


def routingkit(graph, positions):
    """For an undirected graph whose nodes count from 0. It takes whole weights, so millionths."""
    tails, heads, lengths = map(list, zip(*graph.to_directed().edges(data="weight"), strict=True))
    order = cch.compute_order_inertial(len(graph), tails, heads, *positions)
    metric = cch.CCHMetric(cch.CCH(order, tails, heads, False), [round(it * 1e6) for it in lengths])
    finder = cch.CCHQuery(metric)

    def find(start, goal):
        found = finder.run(start, goal)
        return found.node_path and found.distance / 1e6

    return lambda *pair: timed(find, *pair)


def on_graph(graph):
    """The two peers for a networkx graph whose nodes count from 0. SciPy cannot stop at a goal."""
    matrix = nx.to_scipy_sparse_array(graph, range(len(graph)))

    def by_scipy(start, goal):
        costs, before = csgraph.dijkstra(matrix, indices=start, return_predecessors=True)
        route = [goal]
        while route[-1] != start:
            route.append(before[route[-1]])
        return float(costs[goal])

    def by_networkx(start, goal):
        return nx.bidirectional_dijkstra(graph, start, goal)[0]

    return {
        SCIPY: lambda *pair: timed(by_scipy, *pair),
        NETWORKX: lambda *pair: timed(by_networkx, *pair),
    }


SCIPY, NETWORKX = "SciPy", "networkx"
PYTHON, W9, ASTAR2D, TCOD = "python-pathfinding", "w9-pathfinding", "pyastar2d", "tcod AStar"
SEMITA, NANO, ROUTINGKIT = "semita", "nano-astar", "routingkit-cch"
PEERS = {PYTHON: python_pathfinding, W9: w9, ASTAR2D: astar2d, TCOD: libtcod}
PEERS |= {SEMITA: by_semita, NANO: nano}
