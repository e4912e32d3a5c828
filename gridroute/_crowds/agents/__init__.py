"""Many movers, each with its own goal, and no collisions."""

from .fleet import Fleet
from .plan import Plan, find_conflict
from .route import route_agents

__all__ = ["Fleet", "Plan", "find_conflict", "route_agents"]
