"""The public move rules, and how any of them becomes a space."""

from .base import GridRule, MoveRule, World
from .compile import plain_space_of, space_of
from .edge import Edge
from .hex import Hex
from .slide import Slide
from .step import Step
from .step3d import Step3D

__all__ = [
    "Edge",
    "GridRule",
    "Hex",
    "MoveRule",
    "Slide",
    "Step",
    "Step3D",
    "World",
    "plain_space_of",
    "space_of",
]
