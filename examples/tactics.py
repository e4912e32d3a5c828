"""A turn-based game: where the hero can move, and monsters that all chase on one field."""

from gridroute import Grid, distance_field, draw

grid = Grid.from_text(
    [
        "M...#....",
        ".~~.#.H..",
        ".~~...~~.",
        "....#...M",
    ],
    legend={"~": 3},
)
hero, monsters = grid.find("H"), grid.find_all("M")

reach = distance_field(grid, [hero], max_cost=3)
print(draw.text(grid, field=reach))

scent = distance_field(grid, [hero], reverse=True)
for turn in 1, 2, 3:
    monsters = [scent.next_step(monster) for monster in monsters]
    print(f"turn {turn}: monsters at", *monsters)
