"""The quickest way over hills: python least_cost.py [PICTURE.svg [ELEVATION.tif METRES_A_CELL]]"""

import pathlib
import sys
from itertools import product

import numpy as np
from PIL import Image

from gridroute import Grid, Step, distance_field, draw, find_path


def made_up_hills():
    """Heights in metres, with NaN where a lake has no data."""
    y, x = np.mgrid[0:120, 0:200] / 20
    heights = 90 * np.sin(1.3 * x + np.sin(y)) * np.cos(1.1 * y) + 40 * np.sin(2.3 * y + 0.7 * x)
    return np.where(heights < -105, np.nan, heights)


def seconds_for(step):
    """The time of one step from each cell, by Tobler's hiking function."""
    metres = cell_size * np.hypot(*step)
    slope = (np.roll(heights, np.negative(step), axis=(0, 1)) - heights) / metres
    speed = 6 / 3.6 * np.exp(-3.5 * abs(np.clip(slope, -1, 1) + 0.05))
    return np.where(abs(slope) <= 1, metres / speed, np.inf)  # Cliffs and lakes bar the step.


if sys.argv[2:]:
    with Image.open(sys.argv[2]) as image:
        heights, cell_size = np.asarray(image, float), float(sys.argv[3])
else:
    heights, cell_size = made_up_hills(), 30

land = Grid.from_mask(np.isfinite(heights))
steps = [step for step in product([-1, 0, 1], repeat=2) if any(step)]
walking = Step(land, offsets={step: seconds_for(step) for step in steps})

camp, hut = (land.height - 5, 4), (4, land.width - 5)
there, back = find_path(walking, camp, hut), find_path(walking, hut, camp)
minutes = np.asarray(distance_field(walking, [camp])) / 60
print(f"{there.cost / 60:.0f} minutes to the hut, and {back.cost / 60:.0f} back")
print(f"{(minutes <= 60).sum() * cell_size**2 / 1e6:.1f} square km within an hour of the camp")
if sys.argv[1:]:
    relief = Grid.from_costs(np.ma.masked_invalid(heights - np.nanmin(heights) + 1))
    pathlib.Path(sys.argv[1]).write_text(draw.svg(relief, paths=[there]), "utf-8")
