"""Plan on a ROS occupancy map: python ros_map.py [MAP.yaml X1 Y1 X2 Y2], in metres."""

import math
import pathlib
import sys

import numpy as np
import yaml
from PIL import Image

from gridroute import Grid, Step, find_path


class RosMap:
    def __init__(self, file):
        self.meta = yaml.safe_load(pathlib.Path(file).read_bytes())
        with Image.open(pathlib.Path(file).parent / self.meta["image"]) as image:
            light = np.asarray(image.convert("RGB")).mean(axis=2) / 255
        occupancy = light if self.meta.get("negate") else 1 - light
        # Between the two thresholds a cell is unknown, and a robot should keep out of those too.
        self.grid = Grid.from_mask(occupancy < self.meta["free_thresh"])

    def cell(self, x, y):
        """The origin is the image's bottom left corner, and y points up."""
        left, bottom, yaw = self.meta["origin"]
        point = complex(x - left, y - bottom) * complex(math.cos(yaw), -math.sin(yaw))
        point /= self.meta["resolution"]
        return self.grid.height - 1 - math.floor(point.imag), math.floor(point.real)


if __name__ == "__main__":
    office = pathlib.Path(__file__).parent / "maps/office.yaml"
    file, *numbers = sys.argv[1:] or [office, -1.25, 1.25, 3.25, 1.25]
    x1, y1, x2, y2 = map(float, numbers)
    ros = RosMap(file)
    path = find_path(Step(ros.grid, diagonals="both-open"), ros.cell(x1, y1), ros.cell(x2, y2))
    if path:
        print(f"{path.cost * ros.meta['resolution']:.2f} m, by the cells", *ros.grid.smooth(path))
    else:
        print("no route")
