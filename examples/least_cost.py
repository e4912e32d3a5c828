"""The easiest way over hills: python least_cost.py [PICTURE.svg [ELEVATION.tif METRES_A_CELL]]"""

import pathlib
import sys

import numpy as np
from PIL import Image

from gridroute import Grid, Step, distance_field, draw, find_path


def made_up_hills():
    """Heights in metres, with NaN where a lake has no data."""
    y, x = np.mgrid[0:120, 0:200] / 20
    heights = 90 * np.sin(1.3 * x + np.sin(y)) * np.cos(1.1 * y) + 40 * np.sin(2.3 * y + 0.7 * x)
    return np.where(heights < -105, np.nan, heights)


if sys.argv[2:]:
    with Image.open(sys.argv[2]) as image:
        heights, cell_size = np.asarray(image, float), float(sys.argv[3])
else:
    heights, cell_size = made_up_hills(), 30

slope = np.hypot(*np.gradient(heights, cell_size))
seconds = cell_size * (0.7 + 25 * slope**2)  # To cross a cell: 0.7 s a metre on the flat.
terrain = Grid.from_costs(np.ma.masked_invalid(seconds))
walking = Step(terrain, diagonals="always", charge="mean")

camp, hut = (terrain.height - 5, 4), (4, terrain.width - 5)
path = find_path(walking, camp, hut)
minutes = np.asarray(distance_field(walking, [camp])) / 60
print(f"{path.cost / 60:.0f} minutes to the hut")
print(f"{(minutes <= 60).sum() * cell_size**2 / 1e6:.1f} square km within an hour of the camp")
if sys.argv[1:]:
    pathlib.Path(sys.argv[1]).write_text(draw.svg(terrain, paths=[path]), "utf-8")
