"""A dungeon of three floors, joined by stairs and a trapdoor."""

from gridroute import Step3D, Volume, draw, find_path

dungeon = Volume.from_text(
    [
        ["S..#..a", ".#.#.#.", ".#...#t"],
        ["b....#a", "####.#.", "......."],
        ["b.#...G", "#.#.###", "......t"],
    ]
)
links = {}
for letter in "ab":  # A staircase leads both ways, and up is harder.
    top, bottom = dungeon.find_all(letter)
    links |= {(top, bottom): 2, (bottom, top): 4}
top, bottom = dungeon.find_all("t")
links[top, bottom] = 0  # The trapdoor drops two floors, and there is no way back.

walking = Step3D(dungeon, neighbours=4, links=links)
start, goal = dungeon.find("S"), dungeon.find("G")
for path in find_path(walking, start, goal), find_path(walking, goal, start):
    print(draw.text(dungeon, paths=[path]))
    print(f"cost {path.cost}, by", [label for label in path.labels if label.startswith("to")])
