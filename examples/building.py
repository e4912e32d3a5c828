"""Three floors side by side in one grid, joined by stairs that are portals."""

from gridroute import Grid, Step, draw, find_path

FLOORS = [
    "S...a#.#..a#..#.G",
    ".##..#.#.#.#..#..",
    ".....#b..#.#b....",
]

floors = Grid.from_text(FLOORS)
stairs = {}
for letter in "ab":
    foot, head = floors.find_all(letter)
    stairs[foot], stairs[head] = head, foot

path = find_path(Step(floors, portals=stairs), floors.find("S"), floors.find("G"))
print(draw.text(floors, paths=[path]))
print(path.cost, "steps, with the stairs", [label for label in path.labels if "to" in label])
