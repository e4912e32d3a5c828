"""The move rules. Each built-in one states its moves as one value, from ``move_sets.py``."""

from .base import GridRule, MoveRule, Moves, World
from .edge import Edge
from .heuristics import Estimate
from .hex import Hex
from .slide import Slide
from .step import Step
from .step3d import Step3D

__all__ = [
    "Edge",
    "Estimate",
    "GridRule",
    "Hex",
    "MoveRule",
    "Moves",
    "Slide",
    "Step",
    "Step3D",
    "World",
]
