"""The public questions about routes. Each checks its arguments, and hands a space to a search."""

from .all_paths import all_paths
from .batches import find_paths
from .classics import Solution, minimum_moves, solve_puzzle
from .fields import DistanceField, distance_field
from .routes import Search, find_nearest, find_path

__all__ = [
    "DistanceField",
    "Search",
    "Solution",
    "all_paths",
    "distance_field",
    "find_nearest",
    "find_path",
    "find_paths",
    "minimum_moves",
    "solve_puzzle",
]
