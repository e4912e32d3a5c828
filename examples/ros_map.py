"""Plan on a ROS occupancy map: python ros_map.py [MAP.yaml X1 Y1 X2 Y2], in metres.

A cell is open only if the map calls it free, so a robot keeps out of unknown cells too. With
`free_thresh: 0.25` the usual grey for unknown, 205, counts as free, here as in ROS.
"""

import math
import pathlib
import sys

import numpy as np
import yaml
from PIL import Image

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
            is_free = (percent == 0) | (percent < min(free, 1) * 100)
        elif mode == "scale":  # A pixel that is not opaque is unknown.
            is_free = (occupancy < free) & is_opaque
        elif mode == "trinary":
            is_free = occupancy < free
        else:
            raise ValueError(f"mode must be trinary, scale or raw, not {mode!r}")
        self.grid = Grid.from_mask(is_free)

    def cell(self, x, y):
        """The origin is the image's bottom left corner, and y points up."""
        left, bottom, yaw = self.origin
        point = complex(x - left, y - bottom) * complex(math.cos(yaw), -math.sin(yaw))
        point /= self.resolution
        return self.grid.height - 1 - math.floor(point.imag), math.floor(point.real)


if __name__ == "__main__":
    office = pathlib.Path(__file__).parent / "maps/office.yaml"
    file, *numbers = sys.argv[1:] or [office, -1.25, 1.25, 3.25, 1.25]
    x1, y1, x2, y2 = map(float, numbers)
    ros = RosMap(file)
    path = find_path(Step(ros.grid, diagonals="both-open"), ros.cell(x1, y1), ros.cell(x2, y2))
    if path:
        print(f"{path.cost * ros.resolution:.2f} m, by the cells", *ros.grid.smooth(path))
    else:
        print("no route")
