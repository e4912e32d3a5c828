"""A turn-based game: where the hero can move, and monsters that all chase on one field."""

from gridroute import Grid, distance_field, draw

level = Grid.from_text(
    [
        "M...#....",
        ".~~.#.H..",
        ".~~...~~.",
        "....#...M",
    ],
    legend={"~": 3},
)
hero, monsters = level.find("H"), level.find_all("M")

reach = distance_field(level, [hero], max_cost=3)
print(draw.text(level, field=reach))

scent = distance_field(level, [hero], reverse=True)
for turn in 1, 2, 3:
    monsters = [scent.next_step(monster) for monster in monsters]
    print(f"turn {turn}: monsters at", *monsters)
