"""The move rules. Each owns its moves, their reverse, its estimate and its idea of closeness."""

from .base import GridRule, MoveRule, World, overrides
from .edge import Edge
from .hex import Hex
from .slide import Slide
from .step import Step
from .step3d import Step3D

__all__ = ["Edge", "GridRule", "Hex", "MoveRule", "Slide", "Step", "Step3D", "World", "overrides"]
