"""The quickest walk between two map coordinates: python trail.py [ELEVATION.tif X Y X Y]"""

import pathlib
import sys
from itertools import product
from math import gcd

import numpy as np
import rasterio
import rasterio.warp

from gridroute import Grid, Step, find_path

STEPS = [step for step in product(range(-2, 3), repeat=2) if gcd(*step) == 1]  # 16 directions.


def metres_of(step, raster):
    """The length of a step on the ground, at the middle of the map. Cells need not be square."""
    row, column = raster.height // 2, raster.width // 2
    xs, ys = raster.xy([row, row + step[0]], [column, column + step[1]])
    east, north = raster.lnglat()
    local = f"+proj=aeqd +lon_0={east} +lat_0={north} +datum=WGS84"
    return np.hypot(*np.diff(rasterio.warp.transform(raster.crs, local, xs, ys))).item()


def minutes_for(step, heights, metres):
    """The time of a step from each cell, by Tobler's hiking function."""
    slope = (np.roll(heights, np.negative(step), axis=(0, 1)) - heights) / metres
    speed = 100 * np.exp(-3.5 * abs(np.clip(slope, -1, 1) + 0.05))
    return np.where(abs(slope) <= 1, metres / speed, np.inf)


def trail(file, start, goal):
    """Return x, y, the height and the minutes at each point; or None if there is no way."""
    with rasterio.open(file) as raster:
        stored = raster.read(1, masked=True).astype(float).filled(np.nan)
        heights = stored * raster.scales[0] + raster.offsets[0]
        times = {step: minutes_for(step, heights, metres_of(step, raster)) for step in STEPS}
        # With a corner rule, a long step cannot pass over a river that has no data.
        walking = Step(Grid.from_mask(np.isfinite(heights)), offsets=times, diagonals="both-open")
        path = find_path(walking, raster.index(*start), raster.index(*goal))
        if path is None:
            return None
        rows, columns = np.transpose(path.states)
        return np.column_stack([*raster.xy(rows, columns), heights[rows, columns], path.costs])


if __name__ == "__main__":
    example = pathlib.Path(__file__).parent / "maps/ridge.tif", 10.002, 60.002, 10.028, 60.018
    file, *numbers = sys.argv[1:] or example
    profile = trail(file, *np.array(numbers, float).reshape(2, 2))
    if profile is None:
        sys.exit("there is no way on foot")
    for x, y, height, minutes in profile[np.linspace(0, len(profile) - 1, 4, dtype=int)]:
        print(f"{minutes:3.0f} min: ({x:.4f}, {y:.4f}) at {height:.0f} m")
