"""The dead ends of a world, in which two agents cannot pass each other.

The *main part* is the largest set of cells that no single link cuts apart, and in which every
cell can reach every other.
"""

from collections.abc import Collection, Iterable
from math import inf

from ..._engine.components import strong_components
from ..unit import UNREACHABLE, AdjacencyList


class DeadEnds:
    """The shape of a floor, as far as some agents' cells lead.

    Attributes:
        two_way: Whether every move can be undone.
        main_part: Its cells.
        depths: The moves from each cell to the main part, or infinity.
    """

    def __init__(self, out: list[list[int]], two_way: bool, cells: Collection[int]) -> None:
        self._adjacency = adjacency = AdjacencyList[int]({}, out, two_way)
        self.two_way, self.main_part, self.depths = adjacency.two_way, list[int](), list[float]()
        for part in sorted(strong_components(out, self.two_way), key=len, reverse=True):
            self.main_part, self.depths = part, self._distances_to(part)
            if len(part) == 1 or not cells or any(self.depths[cell] < inf for cell in cells):
                break

    def corridor_depths(self) -> list[float]:
        """The moves from each cell to a junction, which is the only place to pass in a maze."""
        out = self._adjacency.out
        junctions = [cell for cell, onward in enumerate(out) if len(onward) > 2]
        return self._distances_to(junctions or [cell for cell, onward in enumerate(out) if onward])

    def _distances_to(self, cells: Iterable[int]) -> list[float]:
        return [inf if it == UNREACHABLE else it for it in self._adjacency.distances_to(cells)]
