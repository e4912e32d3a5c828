"""The finished index, and the queries on it. It is never written to, so threads may share it."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest
from math import inf
from operator import add, indexOf, itemgetter
from typing import NamedTuple

from .._world.caches import HasLazy, lazy
from .blocks import OUT
from .dissection import Cut, Dissection, Lineage
from .hub_labels import HubArcs, Shortcuts, Update
from .memory import size_in_words
from .units import Units
from .vectors import Slots, Vector, near_of, vector_of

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
        labels, hops, links, shortcuts: Those of each hub. A link is a move straight to another.
        updates: That of each cut. Only a repair needs them, and the shortcuts.
    """

    labels: list[Vector]
    hops: list[bytes | Vector]
    links: list[HubArcs]
    tables: list[BlockTable]
    shortcuts: list[Shortcuts]
    updates: dict[Cut, Update]


@dataclass(frozen=True, eq=False, repr=False)
class Index(HasLazy):
    """All that a query or a repair needs.

    Attributes:
        sides: The outward side and the inward one, or one that is both.
        size: About how many bytes it takes.
        has_headroom: Whether its distances are so small that a repair can tell if one overflows.
        hops_are_exact: After a repair they are only hints, which a walk must check.
        fresh_size: The bytes for each state when it was last built anew. Repairs leave waste.
    """

    units: Units
    dissection: Dissection
    sides: Sequence[Side]
    states: int
    size: int
    has_headroom: bool
    hops_are_exact: bool
    fresh_size: float

    def __repr__(self) -> str:
        return f"{self.states:,} states, {size_in_words(self.size)}"

    def serves(self, start: int, goal: int) -> bool:
        """Whether every route between two open states has a hub: they are not in one block."""
        return self.dissection.homes[start] != self.dissection.homes[goal]

    def are_close(self, start: int, goal: int) -> bool:
        """Whether two states are at one hub, or in blocks that share it."""
        return not set(self._exits(start)).isdisjoint(self._exits(goal))

    def effort(self, start: int, goal: int) -> int:
        """About how many microseconds it takes to merge the labels of two states."""
        size = (
            _shared_depth(self.dissection.lineage_of(start), self.dissection.lineage_of(goal))
            * self.units.bits
            // 8
        )
        exits = len(self._exits(start)) + len(self._exits(goal))
        return _LEAST_EFFORT + exits + exits * size // _BYTES_PER_MICROSECOND

    def route(self, start: int, goal: int) -> tuple[list[int], float] | None:
        """The states of a cheapest route, and its cost."""
        shared = _shared_depth(self.dissection.lineage_of(start), self.dissection.lineage_of(goal))
        slots = Slots(self.units.bits, shared)
        there = self._label(self.sides[0], start, slots)
        back = self._label(self.sides[-1], goal, slots)
        sums = list(map(add, there, back))
        best = max(sums, default=0)
        if best <= slots.near:
            return None
        depth = sums.index(best)
        route = self._walk(self.sides[0], start, depth, there[depth])
        route += self._walk(self.sides[-1], goal, depth, back[depth])[-2::-1]
        return route, self.units.cost(2 * slots.near - best)

    def costs(
        self, starts: Sequence[int], goals: Sequence[int]
    ) -> Iterator[tuple[list[float], Sequence[int]]]:
        """For each start the cost to each goal, and the places in that row that it cannot serve."""
        near, cost_of = near_of(self.units.bits), self.units.cost
        ends = Goals([self._end(self.sides[-1], goal) for goal in goals], self.units.bits)
        by_home: dict[int, list[int]] = {}
        for place, goal in enumerate(goals):
            by_home.setdefault(self.dissection.homes[goal], []).append(place)
        for start in starts:
            nearness = ends.nearness_from(*self._end(self.sides[0], start))
            row = [cost_of(near - it) if it else inf for it in nearness]
            yield row, by_home.get(self.dissection.homes[start], ())

    def _end(self, side: Side, state: int) -> tuple[Lineage, Vector]:
        lineage = self.dissection.lineage_of(state)
        slots = Slots(self.units.bits, _shared_depth(lineage, lineage))
        return lineage, self._label(side, state, slots)

    def _exits(self, state: int) -> Sequence[int]:
        home = self.dissection.homes[state]
        return (~home,) if home < 0 else self.sides[0].tables[home].exits

    def _label(self, side: Side, state: int, slots: Slots) -> Vector:
        """The first slots of a state's label. Within a block, it is the best by any exit."""
        home = self.dissection.homes[state]
        if home < 0:
            return side.labels[~home][: slots.count]
        table = side.tables[home]
        return slots.best_of(table.labels, table.row(self.dissection.row_numbers[state]))

    def _walk(self, side: Side, state: int, depth: int, nearness: int) -> list[int]:
        """The states from one to its ancestor at some depth, which is so near to it."""
        (labels, hops, links, tables, _, _), found = side, self.dissection
        hubs, exit_rows = found.hubs, found.exit_rows
        route, hub = [state], ~found.homes[state]
        if hub < 0:
            table, row = tables[~hub], found.row_numbers[state]
            hub = _cross(table, row, self._exit_towards(table, row, depth, nearness), route)
            route.append(hubs[hub])
        are_exact = self.hops_are_exact
        while len(labels[hub]) > depth + 1:
            hop = (hops[hub][depth] if are_exact else self._hop(side, hub, depth)) - len(links[hub])
            if hop < 0:
                hub = links[hub][hop][0]
            else:
                for block, row in exit_rows[hub]:  # noqa: B007
                    table = tables[block]
                    if hop < len(table.exits):
                        break
                    hop -= len(table.exits)
                hub = _cross(table, row, hop, route)
            route.append(hubs[hub])
        return route

    def _hop(self, side: Side, hub: int, depth: int) -> int:
        """The number of a hop that matches a hub's label. The hint is tried first."""
        labels, hints, links = side.labels, side.hops[hub], side.links[hub]
        near, hint = self._near, hints[depth] if depth < len(hints) else 0
        wanted, slot = labels[hub][depth] + near, hint - len(links)
        if slot < 0:
            label, nearness = labels[links[hint][0]], near - links[hint][1]
            if depth < len(label) and nearness + label[depth] == wanted:
                return hint
        else:
            for block, row in self.dissection.exit_rows[hub]:
                table, _, ends, _, _ = side.tables[block]
                leads_there = 0 <= slot < len(ends) and depth < len(ends[slot])
                if leads_there and table[row * len(ends) + slot] + ends[slot][depth] == wanted:
                    return hint
                slot -= len(ends)
        return self._search_hops(side, hub, depth, wanted)

    def _search_hops(self, side: Side, hub: int, depth: int, wanted: int) -> int:
        hops = [(self._near - weight, side.labels[other]) for other, weight in side.links[hub]]
        for block, row in self.dissection.exit_rows[hub]:
            hops += zip(side.tables[block].row(row), side.tables[block].labels, strict=True)
        return [depth < len(end) and near + end[depth] for near, end in hops].index(wanted)

    @lazy
    def _near(self) -> int:
        return near_of(self.units.bits)

    def _exit_towards(self, table: BlockTable, row: int, depth: int, nearness: int) -> int:
        """The slot of an exit on a route to a depth. Those that are too shallow come last."""
        to_exits = table.row(row)
        from_exits = map(itemgetter(depth), table.labels)
        return indexOf(map(add, to_exits, from_exits), nearness + self._near)


def _cross(table: BlockTable, row: int, slot: int, route: list[int]) -> int:
    """Add the states between a row of a block and an exit to a route, and return that hub."""
    _, onward, _, exits, states = table
    steps = onward[slot :: len(exits)]
    while (row := steps[row]) != OUT:
        route.append(states[row])
    return exits[slot]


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
    slots: Slots
    by_hub: list[Vector]


class Goals:
    """Many goals at once: their labels turned sideways, with a slot for each goal.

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
            self._columns[cut] = _Columns(span, Slots(bits, len(ranks)), by_hub)

    def nearness_from(self, lineage: Lineage, label: Vector) -> list[int]:
        """The nearness of each goal to a state, by the best hub that they share."""
        best = [0] * len(self._ranks)
        for cut in takewhile(self._columns.__contains__, lineage):
            ranks, slots, by_hub = self._columns[cut]
            by_cut = slots.best_of(by_hub, label[cut.depth : cut.end])
            best[ranks] = map(max, best[ranks], by_cut)
        return [best[rank] for rank in self._ranks]
