"""A door, in capitals, opens once you hold its key. The state is a cell and the keys held."""

from gridroute import Grid, MoveRule, Step, find_nearest

DUNGEON = [
    "#########",
    "#b.A.S.a#",
    "#####B###",
    "#G......#",
    "#########",
]


class Keys(MoveRule):
    def __init__(self, rows):
        self.rows, self.step = rows, Step(Grid.from_text(rows))

    def moves(self, state):
        cell, keys = state
        for (row, column), cost in self.step.moves(cell):
            tile = self.rows[row][column]
            if tile not in "AB" or tile.lower() in keys:
                yield ((row, column), keys | {tile} if tile in "ab" else keys), cost

    def label(self, state, successor):
        return self.step.label(state[0], successor[0])


rule = Keys(DUNGEON)
start, goal = rule.step.grid.find("S"), rule.step.grid.find("G")
path = find_nearest(rule, (start, frozenset()), lambda state: state[0] == goal)
print(path.cost, "steps:", "".join(path.labels))
