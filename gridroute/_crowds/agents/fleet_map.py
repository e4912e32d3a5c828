"""What a fleet knows of its floor, and the tables that lead its agents to their stops."""

from collections import OrderedDict
from collections.abc import Collection, Iterable, Sequence
from typing import Any
from weakref import WeakValueDictionary

from .dead_ends import DeadEnds
from .distances import DistanceTable, Ways
from .floor import Floor

_WRONG_WAY = 3  # A step against a lane counts so many times.
_LONG_HOLD = 20  # Turns. An agent that is held for so long is *parked*, and makes dead ends.
_KEPT_BYTES = 2**27  # For tables that no agent is using.


class FleetMap:
    """The cells that agents have been able to reach. A change is passed on to the tables.

    Attributes:
        out: For each cell, those that a move leads to. Only a wall with an agent on it has any.
        cells, walls: Those that are listed, and those of them that have since been walled.
        depths: The moves from each cell to the main part; ``None`` if the agents would not fit.
        resting: The distances that idle agents steer by.
    """

    def __init__(self, floor: Floor, has_lanes: bool, agents: Sequence[int]) -> None:
        self.floor, self._has_lanes = floor, has_lanes
        self.out: list[list[int]] = [[]] * floor.size
        self.cells: list[int] = []
        self._costliest = _WRONG_WAY * floor.least
        self.walls, self._parked = set[int](), set[int]()
        self._listed, self._lanes, self._tolls = set[int](), set[int](), dict[int, float]()
        self._ways = Ways(floor.size * floor.layers)
        self._all = WeakValueDictionary[int, DistanceTable]()
        self._latest = OrderedDict[int, DistanceTable]()
        self._most = _KEPT_BYTES // (8 * len(self._ways.out) + 1000)
        self.update(floor, agents, agents)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_all": dict(self._all)}  # Weak references do not pickle.

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _all=WeakValueDictionary(state["_all"]))

    @property
    def margin(self) -> float:
        """A table is needed up to so much beyond an agent's own distance."""
        return self._costliest + 2 * (self.floor.turn_time or 0)

    def update(self, floor: Floor, edited: Iterable[int], agents: Sequence[int]) -> None:
        """Go over to a floor on which the moves of some cells differ, with agents in some."""
        self.floor, listed, occupied = floor, self._listed, set(agents)
        cells = [cell for cell in edited if cell in listed and cell not in occupied]
        cells += occupied.intersection(edited) | (occupied - listed)
        self.cells += sorted(occupied - listed)
        listed |= occupied
        for cell in cells:  # It grows as it is read.
            self.out[cell] = (
                floor.out[cell] if cell in occupied or floor.space.is_open(cell) else []
            )
            new = [end for end in self.out[cell] if end not in listed]
            listed.update(new)
            self.cells += new
            cells += new
        self.walls = {cell for cell in (*self.walls, *cells) if not floor.space.is_open(cell)}
        for cell in cells:
            self._price(cell)
        if cells or not agents:
            self._survey(agents)
        self._make_room(len(agents))

    def _survey(self, agents: Collection[int]) -> None:
        """Find the dead ends, as if nobody stood on a wall, and those who are parked were walls."""
        out = self.out.copy()
        for cell in {origin for parked in self._parked for origin in self._neighbours(parked)}:
            out[cell] = [end for end in out[cell] if end not in self._parked]
        for cell in self.walls | self._parked:
            out[cell] = []
        self._dead_ends = DeadEnds(out, self.floor.space.reversible, agents)
        self.two_way = self._dead_ends.two_way

    def _make_room(self, agents: int) -> None:
        """In a dead end there is no other way to take, and a lane would only hide the way out."""
        dead_ends = self._dead_ends
        self.depths = dead_ends.depths if len(dead_ends.main_part) > agents else None
        self.resting = self.depths or dead_ends.corridor_depths()
        lanes = set(dead_ends.main_part if self._has_lanes and self.depths else ())
        changed, self._lanes = lanes ^ self._lanes, lanes
        beside = [end for cell in changed for end in self._neighbours(cell)]
        for cell in dict.fromkeys([*changed, *beside]):
            self._price(cell)

    def _neighbours(self, cell: int) -> list[int]:
        """The cells with a move into one, in any heading."""
        poses = range(cell, len(self._ways.out), self.floor.size)
        return [origin % self.floor.size for pose in poses for origin in self._ways.origins(pose)]

    def hold(self, cell: int, turns: float, agents: Collection[int]) -> None:
        """Let a way through a cell count as so many more waits, or at most as any way round."""
        self._tolls[cell] = min(turns, self.floor.size * _WRONG_WAY)
        self._price(cell)
        if not turns:
            del self._tolls[cell]
        if (turns >= _LONG_HOLD) != (cell in self._parked):
            self._parked ^= {cell}
            self._survey(agents)
            self._make_room(len(agents))

    def _price(self, cell: int) -> None:
        """Pass on what the moves from a cell count for: none is free, and lanes and tolls add."""
        floor, toll = self.floor, self._tolls.get(cell, 0)
        costs = floor.costs[cell] if self.out[cell] else {}
        if not floor.wait or cell in self._lanes:
            costs = {
                end: (it or floor.least) * self._lane_factor(cell, end) for end, it in costs.items()
            }
        self._costliest = max([self._costliest, *costs.values()])
        if toll:
            toll *= floor.least if toll < floor.size * _WRONG_WAY else self.margin
            costs = {end: cost + toll for end, cost in costs.items()}
        for pose, moves in floor.by_pose(cell, costs):
            self._ways.set_moves(pose, moves, are_usual=not toll)

    def _lane_factor(self, cell: int, end: int) -> int:
        if cell not in self._lanes or end not in self._lanes:
            return 1
        return _WRONG_WAY if _is_against_lanes(*self.floor.space.places([cell, end])) else 1

    def table_to(self, stop: int) -> DistanceTable:
        """The table to a pose. It is kept while it is in use, and for a while after."""
        table = self._all.get(stop) or DistanceTable(self._ways, self.floor.ends(stop))
        self._all[stop] = self._latest[stop] = table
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
