"""Plan on a ROS occupancy map: python ros_map.py [MAP.yaml X1 Y1 X2 Y2 RADIUS], in metres.

A cell is open only if the map calls it free, so a robot keeps out of unknown cells too. With
`free_thresh: 0.25` the usual grey for unknown, 205, counts as free, here as in ROS.
"""

import math
import pathlib
import sys

import numpy as np
import yaml
from PIL import Image
from scipy.ndimage import distance_transform_edt, maximum_filter

from gridroute import Grid, Step, find_path


def read_pixels(file):
    """The shade of each pixel, from 0 for black to 1 for white, and whether it is opaque."""
    with Image.open(file) as image:
        if image.mode.startswith("I"):  # Pillow gives grey of over 8 bits a range of 16.
            values = np.asarray(image)
            return values / 65535, values != image.info.get("transparency", -1)
        pixels = np.asarray(image.convert("RGBA"))
        return pixels[..., :3].mean(axis=2) / 255, pixels[..., 3] == 255


class RosMap:
    def __init__(self, file):
        meta = yaml.safe_load(pathlib.Path(file).read_bytes())
        # PyYAML reads a number such as 5e-02 as a string.
        self.resolution, free = float(meta["resolution"]), float(meta["free_thresh"])
        self.origin = [float(number) for number in meta["origin"]]
        shade, is_opaque = read_pixels(pathlib.Path(file).parent / meta["image"])
        occupancy = shade if int(meta.get("negate", 0)) else 1 - shade
        mode = meta.get("mode", "trinary").lower()
        if mode == "raw":  # A pixel is the occupancy in percent, and above 100 it is unknown.
            percent = np.round(shade * 255)
            is_free = percent <= min(free, 1) * 100
        elif mode in ("trinary", "scale"):  # A pixel that is not opaque is unknown.
            is_free = (occupancy <= free) & is_opaque
        else:
            raise ValueError(f"mode must be trinary, scale or raw, not {mode!r}")
        self.grid = Grid.from_mask(is_free)
        # From the centre of each cell to the nearest point of a wall, or to the edge of the map.
        # That is a corner or the middle of a side, so measure on a lattice of half cells.
        centres = np.zeros(2 * np.array(is_free.shape) + 3, bool)
        centres[::2, ::2] = np.pad(~is_free, 1, constant_values=True)
        to_walls = distance_transform_edt(~maximum_filter(centres, size=3))
        self.clearance = to_walls[2:-2:2, 2:-2:2] / 2 * self.resolution

    def for_robot(self, radius, caution=4):
        """The places for a round robot's centre. Those by a wall cost up to 1 + caution.

        `Grid.eroded` will not do: it places a square by its corner, so it shifts every route.
        """
        spare = np.maximum(self.clearance - radius, 0) / max(radius, self.resolution)
        fits = (self.clearance >= radius) & (self.clearance > 0)
        return Grid.from_costs(np.where(fits, 1 + caution * np.exp(-spare), 0))

    def plan(self, start, goal, radius):
        """The corners of a route between two points, in metres; or None."""
        grid, ends = self.for_robot(radius), (self.cell(*start), self.cell(*goal))
        if not all(end in grid for end in ends):
            raise ValueError("the start and the goal must be on the map")
        path = find_path(Step(grid, diagonals="both-open", charge="mean"), *ends)
        return path and [self.point(*cell) for cell in grid.smooth(path)]

    def cell(self, x, y):
        """The origin is the image's bottom left corner, and y points up."""
        left, bottom, yaw = self.origin
        point = complex(x - left, y - bottom) * complex(math.cos(yaw), -math.sin(yaw))
        point /= self.resolution
        return self.grid.height - 1 - math.floor(point.imag), math.floor(point.real)

    def point(self, row, column):
        """The centre of a cell."""
        left, bottom, yaw = self.origin
        point = complex(column + 0.5, self.grid.height - row - 0.5) * self.resolution
        point *= complex(math.cos(yaw), math.sin(yaw))
        return left + point.real, bottom + point.imag


if __name__ == "__main__":
    office = "examples/maps/office.yaml"
    file, *numbers = sys.argv[1:] or [office, -1.25, 1.25, 3.25, 1.25, 0.2]
    x1, y1, x2, y2, radius = map(float, numbers)
    if corners := RosMap(file).plan((x1, y1), (x2, y2), radius):
        length = sum(map(math.dist, corners, corners[1:]))
        print(f"{length:.2f} m, by", *(f"({x:.2f}, {y:.2f})" for x, y in corners))
    else:
        print("no route")
