"""What a route was asked to do, as far as smoothing must respect it."""

from collections.abc import Set
from typing import NamedTuple

from .lattice import Cell


class Leeway(NamedTuple):
    """By default there are no limits but those of the grid.

    Attributes:
        refusal: Why a straight leg has no price under the route's rule, if it has none.
        stops: The cells that must stay.
        shortcuts: The moves that must stay as they are: portals, links and wraps.
        avoided: The cells that no leg may touch.
        closed: The moves that links have removed. No leg may cross one in its direction.
        tolls: The moves that links have made more expensive.
    """

    refusal: str = ""
    stops: Set[Cell] = frozenset()
    shortcuts: Set[tuple[Cell, Cell]] = frozenset()
    avoided: Set[Cell] = frozenset()
    closed: Set[tuple[Cell, Cell]] = frozenset()
    tolls: Set[tuple[Cell, Cell]] = frozenset()
