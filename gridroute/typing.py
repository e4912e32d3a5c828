"""Names for annotating code that passes worlds, rules and cells on to gridroute."""

from ._rules import GridRule, World
from ._world import CellLike

__all__ = ["CellLike", "GridRule", "World"]
