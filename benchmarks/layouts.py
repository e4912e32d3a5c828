"""Layouts that are hard for agents. The tests use them too."""

import random
from itertools import product

from gridroute import Fleet, Grid, Step, distance_field


def crossing(side):
    """Their routes cross in a rectangle, wherever they go."""
    grid, last = Grid.from_text(["." * side] * side), side - 1
    return grid, [(0, 1), (1, 0)], [(last, last - 1), (last - 1, last)]


def corridor(length, room=5):
    """They meet in a corridor between two rooms."""
    rows = ["." * room + "#" * length + "." * room] * room
    rows[room // 2] = "." * len(rows[0])
    ends = [(0, 0), (room - 1, len(rows[0]) - 1)]
    return Grid.from_text(rows), ends, ends[::-1]


def one_way(grid, first=26, last=134):
    """Between two columns, the aisles and the cross-aisles lead one way, in turns."""
    links = {}
    for row in range(grid.height):
        for column in range(first, last + 1):
            for (a, b), flips in [
                (((row, column), (row, column + 1)), row),
                (((row, column), (row + 1, column)), column),
            ]:
                if b in grid and b[1] <= last:
                    links[(a, b) if flips % 2 else (b, a)] = None
    return Step(grid, links=links)


def deliveries(seed, lanes, turns=600):
    """The stops reached in each turn, on 24x24 with 30% walls and an agent to 15 open cells."""
    rng = random.Random(seed)
    grid = Grid.from_mask([[rng.random() > 0.3 for _ in range(24)] for _ in range(24)])
    regions = (distance_field(grid, cell) for cell in product(range(2, 24, 5), repeat=2))
    cells, reached = sorted(max(regions, key=len)), []
    fleet = Fleet(grid, rng.sample(cells, len(cells) // 15), lanes=lanes)
    for _ in range(turns):
        for agent in fleet.idle:
            fleet.assign(agent, rng.choice(cells))
        reached.append(len(fleet.step()))
    return reached
