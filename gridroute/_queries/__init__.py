"""The public questions about routes. Each checks its arguments, and hands a space to a search."""

from .all_paths import all_paths
from .batches import find_paths
from .classics import Solution, minimum_moves, solve_puzzle
from .fields import DistanceField, distance_field
from .matrices import distance_matrix
from .preparing import prepare
from .routes import Search, find_nearest, find_path

__all__ = [
    "DistanceField",
    "Search",
    "Solution",
    "all_paths",
    "distance_field",
    "distance_matrix",
    "find_nearest",
    "find_path",
    "find_paths",
    "minimum_moves",
    "prepare",
    "solve_puzzle",
]
