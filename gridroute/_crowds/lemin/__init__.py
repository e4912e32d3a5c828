"""The lem-in ant farm: identical ants, from one room to another, in the fewest turns."""

from .farm import Farm
from .route import route_ants
from .schedule import Schedule

__all__ = ["Farm", "Schedule", "route_ants"]
