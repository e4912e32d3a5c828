"""The tables that lead a fleet's agents to their stops, or on a detour out of a jam."""

from array import array
from collections import OrderedDict
from collections.abc import Set
from random import Random
from typing import Any
from weakref import WeakValueDictionary

from ..unit import UNREACHABLE, AdjacencyList, DistanceFlood

_WRONG_WAY = 3  # What a step against a lane counts.
_KEPT_BYTES = 2**26  # For tables that no agent is using.

_STUCK_TURNS = 20  # Turns with no gain before a detour, and the most that the first one lasts.


class DistanceTable(DistanceFlood):
    """The distance from each state to a stop, by a search that goes only as far as it is asked."""

    distances: "array[int]"

    def cover(self, state: int, margin: int = _WRONG_WAY) -> None:
        """Make the distances final up to a margin beyond that of a state."""
        while self.distances[state] + margin > self.radius and self.advance():
            pass


class DistanceTables:
    """A table for each stop in use, and for as many of the latest others as fit in the bound."""

    def __init__(self, adjacency: AdjacencyList[Any], with_lanes: Set[int]) -> None:
        """Lanes hold for the moves between the states ``with_lanes``."""
        states = adjacency.states
        against: list[list[int]] = []
        along: list[list[int]] = []
        for end, origins in enumerate(adjacency.into):
            on_lanes = filter(with_lanes.__contains__, origins if end in with_lanes else ())
            against.append([it for it in on_lanes if _is_against_lanes(states[it], states[end])])
            along.append([it for it in origins if it not in against[-1]])
        self._ways = {1: along, _WRONG_WAY: against} if any(against) else {1: along}
        self._all = WeakValueDictionary[int, DistanceTable]()
        self._latest = OrderedDict[int, DistanceTable]()
        self._most = _KEPT_BYTES // (4 * len(states) + 1000)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_all": dict(self._all)}  # Weak references do not pickle.

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _all=WeakValueDictionary(state["_all"]))

    def _new_table(self, stop: int) -> DistanceTable:
        return DistanceTable(array("i", [UNREACHABLE]) * len(self._ways[1]), [stop], self._ways)

    def to(self, stop: int) -> DistanceTable:
        """The table to a stop."""
        table = self._all[stop] = self._all.get(stop) or self._new_table(stop)
        self._latest[stop] = table
        self._latest.move_to_end(stop)
        if len(self._latest) > self._most:
            self._latest.popitem(last=False)
        return table


def _is_against_lanes(cell: tuple[int, int], next_cell: tuple[int, int]) -> bool:
    """Even rows lead right and odd ones left; even columns lead up and odd ones down."""
    (row, column), (next_row, next_column) = cell, next_cell
    if row == next_row:
        return (next_column < column) == (row % 2 == 0)
    return column == next_column and (next_row > row) == (column % 2 == 0)


class Detours:
    """A way out of jams with no room to pass: an agent that gets no nearer goes elsewhere."""

    def __init__(self, tables: DistanceTables, states: int, rng: Random) -> None:
        self._tables, self._states, self._rng = tables, states, rng
        self._nearest: dict[int, tuple[int, int]] = {}  # A distance, and the age that it was at.
        self._under_way: dict[
            int, tuple[DistanceTable, int]
        ] = {}  # A table, and the age to leave it at.

    def forget(self, agent: int) -> None:
        """Begin afresh, for a new stop."""
        self._nearest.pop(agent, None)
        self._under_way.pop(agent, None)

    def table(self, agent: int, distance: int, age: int) -> DistanceTable | None:
        """The table of an agent's detour, if it is on one or should begin one now."""
        if agent in self._under_way:
            table, end = self._under_way[agent]
            if age < end:
                return table
            self.forget(agent)
        nearest, since = self._nearest.get(agent, (UNREACHABLE, age))
        if distance < nearest:
            self._nearest[agent] = distance, age
        elif age - since > _STUCK_TURNS:
            elsewhere = self._tables.to(self._rng.randrange(self._states))
            self._under_way[agent] = elsewhere, age + self._rng.randint(1, _STUCK_TURNS + age // 4)
        return None
