"""Robots slide until a wall or another robot stops them. Bring the first to the target."""

from gridroute import Grid, MoveRule, Slide, find_nearest

BOARD = Grid.from_text(["....."] * 5).with_fences([((0, 2), (0, 3)), ((2, 0), (3, 0))])
ROBOTS, NAMES, TARGET = ((0, 0), (4, 4)), ("red", "blue"), (3, 3)


class Ricochet(MoveRule):
    def moves(self, robots):
        for number, robot in enumerate(robots):
            others = {other: None for other in robots if other != robot}
            for stop, cost in Slide(BOARD.with_cells(others), stop="wall").moves(robot):
                yield (*robots[:number], stop, *robots[number + 1 :]), cost

    def label(self, before, after):
        ((name, a, b),) = (it for it in zip(NAMES, before, after, strict=True) if it[1] != it[2])
        return f"{name} {Slide(BOARD).label(a, b)}"


path = find_nearest(Ricochet(), ROBOTS, lambda robots: robots[0] == TARGET)
print(path.moves, "moves:", ", ".join(path.labels))
