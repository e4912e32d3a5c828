"""Robots that fetch from shelves to packing desks, all day: python warehouse.py [ANIMATION.html]"""

import pathlib
import random
import sys

from gridroute import Fleet, Grid, Turning, draw

AISLE, SHELVES = "...ssssss.ssssss.ssssss..", "...######.######.######.."
floor = Grid.from_text(["." * 25, *[AISLE, SHELVES, SHELVES, "D" + AISLE[1:]] * 3, "." * 25])
shelves, desks = floor.find_all("s"), floor.find_all("D")
spill = [(5, column) for column in range(10, 16)]

rng = random.Random(0)
robots = Turning(floor, turn_cost=1)  # A right angle takes one turn.
fleet = Fleet(robots, rng.sample(shelves, 30), lanes=True, record=len(sys.argv) > 1)
delivered, in_stock = 0, shelves
for turn in range(300):
    if turn == 50:
        fleet.hold(0)  # It breaks down, and the others go round it.
    if turn == 100:  # An aisle closes. Orders from its shelves wait until it opens again.
        fleet.world = Turning(floor.with_cells(dict.fromkeys(spill)), turn_cost=1)
        in_stock = [shelf for shelf in shelves if shelf not in spill]
    if turn == 150:
        fleet.world, in_stock = robots, shelves
        fleet.remove(0)  # It is towed away.
    for robot in fleet.idle:
        fleet.assign(robot, rng.choice(in_stock), rng.choice(desks))
    for robot, stop in fleet.step():
        fleet.hold(robot, 2)  # It loads, or unloads.
        delivered += stop in desks
print(f"{delivered} orders in 300 turns; the oldest stop has waited {max(fleet.ages)}")

if sys.argv[1:]:
    pathlib.Path(sys.argv[1]).write_text(draw.html(floor, fleet), "utf-8")
