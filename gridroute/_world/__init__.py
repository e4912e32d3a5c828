"""The worlds, and the path through one. Nothing here knows what a move is."""

from .board import Board
from .graph import Graph
from .grid import CellLike, Grid, TextBoard
from .lattice import Cell, Lattice
from .path import Path, S
from .stack import Voxel
from .tables import Tables
from .volume import Volume

__all__ = [
    "Board",
    "Cell",
    "CellLike",
    "Graph",
    "Grid",
    "Lattice",
    "Path",
    "S",
    "Tables",
    "TextBoard",
    "Volume",
    "Voxel",
]
