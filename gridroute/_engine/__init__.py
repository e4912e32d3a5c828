"""The search engine: one best-first loop, its backtracking sibling, and the kernels behind them."""

from .backtrack import all_paths
from .batch import find_paths
from .field import DistanceField, distance_field
from .find import Search, find_nearest, find_path

__all__ = [
    "DistanceField",
    "Search",
    "all_paths",
    "distance_field",
    "find_nearest",
    "find_path",
    "find_paths",
]
