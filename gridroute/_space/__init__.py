"""The seam between rules and searches: the contract of a *space*, and the queries put to one."""

from .._moves.heuristics import Estimate
from .query import NO_PENALTIES, UNLIMITED, Budget, Flood, Limit, Trip, budget_for
from .space import Moves, Space

__all__ = [
    "NO_PENALTIES",
    "UNLIMITED",
    "Budget",
    "Estimate",
    "Flood",
    "Limit",
    "Moves",
    "Space",
    "Trip",
    "budget_for",
]
