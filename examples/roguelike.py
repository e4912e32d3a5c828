"""A roguelike's turns: monsters that get in each other's way, and a thief who runs."""

from gridroute import Grid, distance_field, find_path

LEVEL = [
    "#############",
    "#oo.........#",
    "#o#######.#.#",
    "#.....H.t.#.#",
    "#########...#",
    "#############",
]
dungeon = Grid.from_text(LEVEL)
hero, orcs, thief = dungeon.find("H"), dungeon.find_all("o"), dungeon.find("t")


def chase(orc):
    """Go round the others if that takes at most 8 more steps; else queue up behind them."""
    step = find_path(dungeon, orc, hero, avoid=dict.fromkeys([*orcs, thief], 8)).states[1]
    return orc if step in {hero, thief, *orcs} else step


def flee_map():
    """Far cells begin low. A factor beyond -1 makes a far room worth passing the hero for."""
    fear = distance_field(dungeon, [hero], reverse=True)
    seeds = {cell: -1.2 * cost for cell, cost in fear.items()}
    return distance_field(dungeon, seeds, seeded=True, reverse=True)


safety = flee_map()  # It holds for as long as the hero stands still.
for _ in range(5):
    thief = safety.next_step(thief, avoid={hero, *orcs})
    for number, orc in enumerate(orcs):
        orcs[number] = chase(orc)

actors = {hero: "H", thief: "t", **dict.fromkeys(orcs, "o")}
for row, line in enumerate(LEVEL):
    floor = ("#" if char == "#" else "." for char in line)
    print("".join(actors.get((row, column), char) for column, char in enumerate(floor)))
