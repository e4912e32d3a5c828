"""The seam between rules and searches. A *space* is a rule in the form that searches want.

``space_of`` is the only place that asks what type a rule is.
"""

from .base import Moves, Space
from .cells import CellSpace, GridSpace, SlideSpace
from .compile import space_of
from .graph import GraphSpace
from .table import Plane, TableSpace
from .voxels import VoxelSpace

__all__ = [
    "CellSpace",
    "GraphSpace",
    "GridSpace",
    "Moves",
    "Plane",
    "SlideSpace",
    "Space",
    "TableSpace",
    "VoxelSpace",
    "space_of",
]
