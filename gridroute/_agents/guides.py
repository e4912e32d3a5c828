"""The tables that lead a fleet's agents to their stops."""

from array import array
from collections import OrderedDict
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from .._space.unit import UNREACHABLE, Listing

_WRONG_WAY = 3  # What a step against a lane counts.
_KEPT_BYTES = 2**26  # For tables that no agent is using.

_Entrances = list[tuple[list[int], list[int]]]  # Into each state: with the lanes, and against them.


class Guide:
    """The distance from each state to a stop, by a search that goes only as far as it is asked."""

    def __init__(self, entrances: _Entrances, stop: int) -> None:
        self.distances = array("i", [UNREACHABLE]) * len(entrances)
        self.distances[stop] = self._radius = 0
        self._entrances = entrances
        self._ring: list[list[int]] = [[stop], *([] for _ in range(_WRONG_WAY))]

    def cover(self, state: int, margin: int = _WRONG_WAY) -> None:
        """Make the distances final up to a margin beyond that of a state."""
        distances, ring, entrances = self.distances, self._ring, self._entrances
        while distances[state] + margin > self._radius and any(ring):
            radius, near, far = self._radius, ring[1], ring[_WRONG_WAY]
            by_lane, against = radius + 1, radius + _WRONG_WAY
            for reached in ring[0]:
                if distances[reached] == radius:
                    cheap, dear = entrances[reached]
                    for origin in cheap:
                        if by_lane < distances[origin]:
                            distances[origin] = by_lane
                            near.append(origin)
                    for origin in dear:
                        if against < distances[origin]:
                            distances[origin] = against
                            far.append(origin)
            ring[:] = [*ring[1:], []]
            self._radius += 1


class Guides:
    """A guide for each stop in use, and for as many of the latest others as fit in the bound."""

    def __init__(
        self, listing: Listing[Any], is_against: Callable[[Any, Any], bool] | None
    ) -> None:
        states = listing.states
        self._entrances: _Entrances = []
        for state, origins in zip(states, listing.into, strict=True):
            dear = [it for it in origins if is_against(states[it], state)] if is_against else []
            self._entrances.append(([it for it in origins if it not in dear], dear))
        self._all = WeakValueDictionary[int, Guide]()
        self._latest = OrderedDict[int, Guide]()
        self._most = _KEPT_BYTES // (4 * len(states) + 1000)

    def to(self, stop: int) -> Guide:
        """The guide to a stop."""
        guide = self._all[stop] = self._all.get(stop) or Guide(self._entrances, stop)
        self._latest[stop] = guide
        self._latest.move_to_end(stop)
        if len(self._latest) > self._most:
            self._latest.popitem(last=False)
        return guide


def is_against_lanes(cell: tuple[int, int], next_cell: tuple[int, int]) -> bool:
    """Even rows lead right and odd ones left; even columns lead up and odd ones down."""
    (row, column), (next_row, next_column) = cell, next_cell
    if row == next_row:
        return (next_column < column) == (row % 2 == 0)
    return column == next_column and (next_row > row) == (column % 2 == 0)
