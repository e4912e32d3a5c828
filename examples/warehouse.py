"""Robots that fetch from shelves to packing desks, all day: python warehouse.py [ANIMATION.html]"""

import pathlib
import random
import sys

from gridroute import Fleet, Grid, draw

AISLE, SHELVES = "...ssssss.ssssss.ssssss..", "...######.######.######.."
floor = Grid.from_text(["." * 25, *[AISLE, SHELVES, SHELVES, "D" + AISLE[1:]] * 3, "." * 25])
shelves, desks = floor.find_all("s"), floor.find_all("D")

rng = random.Random(0)
fleet = Fleet(floor, rng.sample(shelves, 30), lanes=True, record=len(sys.argv) > 1)
delivered = 0
for _ in range(200):
    for robot in fleet.idle:
        fleet.assign(robot, rng.choice(shelves), rng.choice(desks))
    delivered += sum(stop in desks for _, stop in fleet.step())
print(f"{delivered} orders in 200 turns; the oldest stop has waited {max(fleet.ages)}")

if sys.argv[1:]:
    pathlib.Path(sys.argv[1]).write_text(draw.html(floor, fleet), "utf-8")
