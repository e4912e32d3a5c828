"""The worlds, and the path through one. Nothing here knows what a move is."""

from .graph import Graph
from .grid import CellLike, Grid, TextBoard
from .lattice import Cell, Lattice
from .path import Path, S
from .tables import Tables

__all__ = ["Cell", "CellLike", "Graph", "Grid", "Lattice", "Path", "S", "Tables", "TextBoard"]
