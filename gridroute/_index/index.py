"""The finished index, and the queries on it. It is never written to, so threads may share it."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest
from math import inf
from operator import add, indexOf, itemgetter
from typing import NamedTuple

from .blocks import OUT
from .dissection import Cut, Lineage
from .labels import HubArcs
from .memory import size_in_words
from .units import Units
from .vectors import Lanes, Vector, near_of, vector_of

_LEAST_EFFORT, _BYTES_PER_MICROSECOND = 20, 300


class BlockTable(NamedTuple):
    """A block as one side sees it: its table, then each exit's label and number, deepest first."""

    nearness: Vector
    onward: bytes
    labels: Sequence[Vector]
    exits: Sequence[int]
    states: array[int]

    def row(self, number: int) -> Vector:
        """The nearness of each exit to one of the states, or to an exit."""
        return self.nearness[number * len(self.exits) : (number + 1) * len(self.exits)]


class Side(NamedTuple):
    """The routes from each state towards the hubs; or, on the other side, from the hubs to it.

    Attributes:
        labels, hops, links: Those of each hub. A link is a move straight to another hub.
    """

    labels: Sequence[Vector]
    hops: Sequence[Sequence[int]]
    links: Sequence[Sequence[int]]
    tables: Sequence[BlockTable]


@dataclass(frozen=True, eq=False, repr=False)
class Index:
    """All that a query needs.

    Attributes:
        homes, slots: The block of each state and its row there; for a hub, ``~number``.
        hubs: The state of each hub.
        lineages: That of each block, and counting from the end, of each hub.
        exit_rows: The blocks that each hub is an exit of, with its row there.
        size: About how many bytes it takes.
    """

    units: Units
    homes: array[int]
    slots: bytes
    hubs: array[int]
    lineages: Sequence[Lineage]
    exit_rows: Sequence[HubArcs]
    outward: Side
    inward: Side
    states: int
    size: int

    def __repr__(self) -> str:
        return f"{self.states:,} states, {size_in_words(self.size)}"

    def serves(self, start: int, goal: int) -> bool:
        """Whether every route between two open states has a hub: they are not in one block."""
        return self.homes[start] != self.homes[goal]

    def are_close(self, start: int, goal: int) -> bool:
        """Whether two states are at one hub, or in blocks that share it."""
        return not set(self._exits(start)).isdisjoint(self._exits(goal))

    def effort(self, start: int, goal: int) -> int:
        """About how many microseconds it takes to merge the labels of two states."""
        size = _shared_depth(self._lineage(start), self._lineage(goal)) * self.units.bits // 8
        exits = len(self._exits(start)) + len(self._exits(goal))
        return _LEAST_EFFORT + exits + exits * size // _BYTES_PER_MICROSECOND

    def route(self, start: int, goal: int) -> tuple[list[int], float] | None:
        """The states of a cheapest route, and its cost."""
        shared = _shared_depth(self._lineage(start), self._lineage(goal))
        lanes = Lanes(self.units.bits, shared)
        there = self._label(self.outward, start, lanes)
        back = self._label(self.inward, goal, lanes)
        sums = list(map(add, there, back))
        best = max(sums, default=0)
        if best <= lanes.near:
            return None
        depth = sums.index(best)
        route = self._walk(self.outward, start, depth, there[depth])
        route += self._walk(self.inward, goal, depth, back[depth])[-2::-1]
        return route, self.units.cost(2 * lanes.near - best)

    def costs(
        self, starts: Sequence[int], goals: Sequence[int]
    ) -> Iterator[tuple[list[float], Sequence[int]]]:
        """For each start the cost to each goal, and the places in that row that it cannot serve."""
        near, cost_of = near_of(self.units.bits), self.units.cost
        ends = Goals([self._end(self.inward, goal) for goal in goals], self.units.bits)
        by_home: dict[int, list[int]] = {}
        for place, goal in enumerate(goals):
            by_home.setdefault(self.homes[goal], []).append(place)
        for start in starts:
            nearness = ends.nearness_from(*self._end(self.outward, start))
            row = [cost_of(near - it) if it else inf for it in nearness]
            yield row, by_home.get(self.homes[start], ())

    def _end(self, side: Side, state: int) -> tuple[Lineage, Vector]:
        lineage = self._lineage(state)
        lanes = Lanes(self.units.bits, _shared_depth(lineage, lineage))
        return lineage, self._label(side, state, lanes)

    def _exits(self, state: int) -> Sequence[int]:
        home = self.homes[state]
        return (~home,) if home < 0 else self.outward.tables[home].exits

    def _lineage(self, state: int) -> Lineage:
        return self.lineages[self.homes[state]]

    def _label(self, side: Side, state: int, lanes: Lanes) -> Vector:
        """The first lanes of a state's label. Within a block, it is the best by any exit."""
        home = self.homes[state]
        if home < 0:
            return side.labels[~home][: lanes.count]
        table = side.tables[home]
        return lanes.best_of(table.labels, table.row(self.slots[state]))

    def _walk(self, side: Side, state: int, depth: int, nearness: int) -> list[int]:
        """The states from one to its ancestor at some depth, which is so near to it."""
        _, hops, links, tables = side
        route, hub = [state], ~self.homes[state]
        if hub < 0:
            table, row = tables[~hub], self.slots[state]
            hub = _cross(table, row, self._exit_towards(table, row, depth, nearness), route)
            route.append(self.hubs[hub])
        while len(hops[hub]) > depth + 1:
            hop = hops[hub][depth] - len(links[hub])
            if hop < 0:
                hub = links[hub][hop]
            else:
                for block, row in self.exit_rows[hub]:  # noqa: B007
                    table = tables[block]
                    if hop < len(table.exits):
                        break
                    hop -= len(table.exits)
                hub = _cross(table, row, hop, route)
            route.append(self.hubs[hub])
        return route

    def _exit_towards(self, table: BlockTable, row: int, depth: int, nearness: int) -> int:
        """The lane of an exit on a route to a depth. Those that are too shallow come last."""
        to_exits = table.row(row)
        from_exits = map(itemgetter(depth), table.labels)
        return indexOf(map(add, to_exits, from_exits), nearness + near_of(self.units.bits))


def _cross(table: BlockTable, row: int, lane: int, route: list[int]) -> int:
    """Add the states between a row of a block and an exit to a route, and return that hub."""
    _, onward, _, exits, states = table
    steps = onward[lane :: len(exits)]
    while (row := steps[row]) != OUT:
        route.append(states[row])
    return exits[lane]


def _shared_depth(one: Lineage, other: Lineage) -> int:
    """How many ancestors two lineages have in common."""
    shared = 0
    for cut, other_cut in zip(one, other, strict=False):
        if cut is not other_cut:
            break
        shared = cut.end
    return shared


class _Columns(NamedTuple):
    """For each hub of a cut, its nearness to the goals within, which have consecutive ranks."""

    ranks: slice
    lanes: Lanes
    by_hub: list[Vector]


class Goals:
    """Many goals at once: their labels turned sideways, with a lane for each goal.

    Each is given by its lineage and its whole label.
    """

    def __init__(self, ends: Sequence[tuple[Lineage, Vector]], bits: int) -> None:
        order = sorted(range(len(ends)), key=lambda place: ends[place][0])
        self._ranks = sorted(range(len(ends)), key=order.__getitem__)
        within: dict[Cut, list[int]] = {}
        for rank, place in enumerate(order):
            for cut in ends[place][0]:
                within.setdefault(cut, []).append(rank)
        self._columns = {}
        for cut, ranks in within.items():
            parts = [ends[order[rank]][1][cut.depth : cut.end] for rank in ranks]
            by_hub = [vector_of(bits, column) for column in zip_longest(*parts, fillvalue=0)]
            span = slice(ranks[0], ranks[-1] + 1)
            self._columns[cut] = _Columns(span, Lanes(bits, len(ranks)), by_hub)

    def nearness_from(self, lineage: Lineage, label: Vector) -> list[int]:
        """The nearness of each goal to a state, by the best hub that they share."""
        best = [0] * len(self._ranks)
        for cut in takewhile(self._columns.__contains__, lineage):
            ranks, lanes, by_hub = self._columns[cut]
            by_cut = lanes.best_of(by_hub, label[cut.depth : cut.end])
            best[ranks] = map(max, best[ranks], by_cut)
        return [best[rank] for rank in self._ranks]
