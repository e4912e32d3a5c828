"""The worlds, and the path through one. Nothing here knows what a move is."""

from .board import Board, lattice_of, tables_of
from .caches import Tables
from .graph import Graph, numbered_graph
from .grid import CellLike, Grid, TextBoard
from .lattice import Cell, Lattice, Point, Voxel
from .path import Path, S, path_like, path_on
from .volume import Volume

__all__ = [
    "Board",
    "Cell",
    "CellLike",
    "Graph",
    "Grid",
    "Lattice",
    "Path",
    "Point",
    "S",
    "Tables",
    "TextBoard",
    "Volume",
    "Voxel",
    "lattice_of",
    "numbered_graph",
    "path_like",
    "path_on",
    "tables_of",
]
