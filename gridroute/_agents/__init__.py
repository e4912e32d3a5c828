"""Many movers, each with its own goal, and no collisions."""

from .plan import Plan, find_conflict
from .route import route_agents

__all__ = ["Plan", "find_conflict", "route_agents"]
