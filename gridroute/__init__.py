"""Shortest routes on grids and graphs: always optimal, fast, and pure Python."""

from ._agents import Plan, find_conflict, route_agents
from ._ants import Farm, Schedule, route_ants
from ._board import Cell
from ._classic import Solution, minimum_moves, solve_puzzle
from ._engine import (
    DistanceField,
    Search,
    all_paths,
    distance_field,
    find_nearest,
    find_path,
    find_paths,
)
from ._errors import GridrouteError, InvalidInputError, ParseError, SearchLimitError
from ._graph import Graph
from ._grid import Grid
from ._path import Path
from ._rules import Edge, Hex, MoveRule, Slide, Step

__all__ = [
    "Cell",
    "DistanceField",
    "Edge",
    "Farm",
    "Graph",
    "Grid",
    "GridrouteError",
    "Hex",
    "InvalidInputError",
    "MoveRule",
    "ParseError",
    "Path",
    "Plan",
    "Schedule",
    "Search",
    "SearchLimitError",
    "Slide",
    "Solution",
    "Step",
    "all_paths",
    "distance_field",
    "find_conflict",
    "find_nearest",
    "find_path",
    "find_paths",
    "minimum_moves",
    "route_agents",
    "route_ants",
    "solve_puzzle",
]
