"""The move rules. Each owns its moves, their reverse, its estimate and its idea of closeness."""

from .base import GridRule, MoveRule, World, overrides
from .edge import Edge
from .hex import Hex
from .slide import Slide
from .step import Step

__all__ = ["Edge", "GridRule", "Hex", "MoveRule", "Slide", "Step", "World", "overrides"]
