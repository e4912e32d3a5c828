"""A hex map with a road, a river and an army's range: python hex_campaign.py [PICTURE.svg]"""

import pathlib
import sys
from itertools import pairwise

from gridroute import Grid, Hex, distance_field, draw, find_path

land = Grid.from_text(
    [
        "..ff....^^",
        ".fff.....^",
        "A.f....ff.",
        "......fff.",
        "##.......T",
        "###.......",
    ],
    legend={"f": 2, "^": 4},
)
army, town = land.find("A"), land.find("T")

# The river runs between columns 4 and 5. No move may cross it...
sides = [((row, 4), other) for row in range(land.height) for other, _ in Hex(land).moves((row, 4))]
river = {(a, b): None for a, b in sides if b[1] == 5}
# ...but the road, which costs half a point for each hexagon whatever the ground, has a bridge.
road = dict.fromkeys(pairwise([(2, 1), (2, 2), (2, 3), (1, 3), (1, 4), (1, 5), (2, 6)]), 0.5)

one_way = river | road
campaign = Hex(land, links=one_way | {(b, a): cost for (a, b), cost in one_way.items()})

reach = distance_field(campaign, [army], max_cost=4)
march = find_path(campaign, army, town)
print(f"{len(reach)} hexagons in reach; the town is {march.cost} away:", *march.labels)
if sys.argv[1:]:
    pathlib.Path(sys.argv[1]).write_text(draw.svg(campaign, field=reach, paths=[march]), "utf-8")
