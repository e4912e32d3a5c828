"""Three floors side by side in one grid, joined by stairs that are portals."""

from gridroute import Grid, Step, draw, find_path

FLOORS = [
    "S...a#.#..a#..#.G",
    ".##..#.#.#.#..#..",
    ".....#b..#.#b....",
]

grid = Grid.from_text(FLOORS)
stairs = {}
for letter in "ab":
    foot, head = grid.find_all(letter)
    stairs[foot], stairs[head] = head, foot

path = find_path(Step(grid, portals=stairs), grid.find("S"), grid.find("G"))
print(draw.text(grid, paths=[path]))
print(path.cost, "steps, with the stairs", [label for label in path.labels if "to" in label])
