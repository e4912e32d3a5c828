"""A tower defence: each tick the player builds a tower, and the creeps find a new way round."""

from gridroute import Grid, chokepoints, distance_field, draw

level = Grid.from_text(
    [
        "S....#....",
        ".....#....",
        "..........",
        "........B.",
    ]
)
gate, base = level.find("S"), level.find("B")
creeps, flow = [], None

for tower in (2, 5), (3, 5), (3, 7), (2, 8), (3, 9):
    # A tower may not stand on a creep, nor cut one off from the base.
    walkers = [gate, *creeps]
    if tower in walkers or any(tower in chokepoints(level, at, base) for at in walkers):
        print(f"no tower at {tower}: it would block the way")
    else:
        level = level.with_cells({tower: None})
    flow = distance_field(level, [base], reverse=True, reuse=flow)
    creeps = [flow.next_step(creep) for creep in walkers]

print(draw.text(level, paths=[flow.path_from(gate)]))
