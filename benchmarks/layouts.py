"""Layouts that are hard for agents. The tests use them too."""

from gridroute import Grid, Step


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
