"""An index in the making. It fills in whatever is stale, which for a new index is everything."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from heapq import heapify, heappop, heappush
from sys import getsizeof

from .blocks import table_of
from .dissection import Cut, Dissection
from .hub_labels import HubArcs, Update, eliminate, front_of, hops_of, label_of, vector_to
from .index import BlockTable, Side
from .network import Rows
from .vectors import Slots, SlotsUpTo, Vector, empty, near_of, packed

Advance = Callable[[int], None]


class Draft:
    """The tables of a dissection, begun as shallow copies of earlier ones.

    Attributes:
        has_headroom: Whether every distance is below a quarter of what a slot holds. No route is
            then lost in a slot, since none is the sum of more than four of them.
        growth: The bytes that the shortcuts and the updates have gained.
    """

    def __init__(
        self, dissection: Dissection, rows: Sequence[Rows], bits: int, earlier: Sequence[Side] = ()
    ) -> None:
        self.dissection, self.has_headroom, self.growth = dissection, True, 0
        self._rows, self._bits, self._slots_up_to = rows, bits, SlotsUpTo(bits)
        blank = [Side([], [], [], [], [], {})] * len(rows)
        self.sides = [self._extended(side) for side in earlier or blank]
        self._stale_cuts: set[Cut] = set()
        self._stale_hubs: list[set[int]] = [set() for _ in rows]

    def _extended(self, side: Side) -> Side:
        """A copy with a place for each block and hub, less the tables of dissolved blocks."""
        found, nothing = self.dissection, empty(self._bits, 0)
        more, no_table = (
            len(found.hubs) - len(side.labels),
            BlockTable(nothing, b"", [], [], nothing),
        )
        side = Side(
            labels=side.labels + [nothing] * more,
            hops=side.hops + [b""] * more,
            links=side.links + [()] * more,
            tables=side.tables + [no_table] * (len(found.blocks) - len(side.tables)),
            shortcuts=side.shortcuts + [empty(64, 0)] * more,
            updates={cut: it for cut, it in side.updates.items() if cut in found.children},
        )
        for block in range(len(side.tables)):
            if not found.blocks[block].states:
                side.tables[block] = no_table
        return side

    def fill_blocks(self, blocks: Iterable[int], advance: Advance) -> None:
        """Work out the tables of some blocks."""
        for block in blocks:
            states, exits, lineage = self.dissection.blocks[block]
            hubs = [self.dissection.hubs[hub] for hub in exits]
            for side, out, into in zip(self.sides, self._rows, reversed(self._rows), strict=True):
                nearness, onward = table_of(states, hubs, out, into, self._bits)
                labels = [side.labels[hub] for hub in exits]
                if (nearness, exits) != (side.tables[block].nearness, side.tables[block].exits):
                    self._stale_cuts.update(lineage[-1:])
                side.tables[block] = BlockTable(nearness, onward, labels, exits, states)
                self.has_headroom &= Slots(self._bits, len(nearness)).has_headroom(packed(nearness))
            advance(1)

    def link(self, hubs: Iterable[int]) -> None:
        """List the moves from some hubs straight to others."""
        found = self.dissection
        for hub in hubs:
            state = found.hubs[hub]
            for side, out in zip(self.sides, self._rows, strict=True):
                ends = ((found.homes[state + step], weight) for step, weight in out[state])
                side.links[hub] = tuple([(~home, weight) for home, weight in ends if home < 0])
            self._stale_cuts.update(found.lineages[hub][-1:])

    def eliminate(self, cuts: Iterable[Cut], advance: Advance) -> None:
        """Redo those cuts and the stale ones, and so on upwards while their updates change."""
        stale, lineages = self._stale_cuts, self.dissection.lineages
        stale.update(cuts)
        waiting = [(-cut.depth, cut) for cut in stale]
        heapify(waiting)
        while waiting:
            _, cut = heappop(waiting)
            above = lineages[cut.first_hub][-2:-1]
            if self._eliminate(cut) and above and above[0] not in stale:
                stale.add(above[0])
                heappush(waiting, (-above[0].depth, above[0]))
            advance(len(cut.hubs))

    def _eliminate(self, cut: Cut) -> bool:
        """Return whether the cut's update has changed."""
        fronts = [front_of(cut, self._updates(side, cut), self._slots_up_to) for side in self.sides]
        results, has_changed = eliminate(cut, fronts, self._slots_up_to), False
        for side, stale, (kept, update) in zip(self.sides, self._stale_hubs, results, strict=True):
            for hub, shortcuts in zip(cut.hubs, kept, strict=True):
                if shortcuts != side.shortcuts[hub] or not side.labels[hub]:
                    self.growth += 8 * (len(shortcuts) - len(side.shortcuts[hub]))
                    self.has_headroom &= 4 * max(shortcuts[1::2], default=0) < near_of(self._bits)
                    side.shortcuts[hub] = shortcuts
                    stale.add(hub)
            if update != (earlier := side.updates.get(cut)):
                self.growth += _size_of(update) - _size_of(earlier or {})
                side.updates[cut], has_changed = update, True
        return has_changed

    def _updates(self, side: Side, cut: Cut) -> Iterator[Update]:
        """What goes into the front of a cut: its hubs' links, and the updates of its children."""
        depths, bits, near = self.dissection.depths, self._bits, near_of(self._bits)
        for hub in cut.hubs:
            routes = [(depths[to], near - weight) for to, weight in side.links[hub] if to < hub]
            yield {depths[hub]: vector_to(depths[hub], routes, bits)}
        for child in self.dissection.children[cut]:
            yield (
                side.updates[child] if isinstance(child, Cut) else self._across(side.tables[child])
            )

    def _across(self, table: BlockTable) -> Update:
        """A block's update: the routes across it from each exit to the shallower ones."""
        depths, update = [self.dissection.depths[hub] for hub in table.exits], {}
        for slot, depth in enumerate(depths):
            shallower = table.row(len(table.states) + slot)[slot + 1 :]
            routes = zip(depths[slot + 1 :], shallower, strict=True)
            update[depth] = vector_to(depth, routes, self._bits)
        return update

    def label(self, advance: Advance) -> None:
        """Label the hubs whose shortcuts have changed, or lead to a label that has."""
        for side, stale in zip(self.sides, self._stale_hubs, strict=True):
            rows = (self.dissection.exit_rows[hub] for hub in self._label(side, stale, advance))
            for block in {block for hub_rows in rows for block, _ in hub_rows}:
                table = side.tables[block]
                side.tables[block] = table._replace(labels=[side.labels[it] for it in table.exits])

    def _label(self, side: Side, stale: Set[int], advance: Advance) -> Iterator[int]:
        """Go from the top down, and yield the hubs that get a new label."""
        found, slots_up_to, above = self.dissection, self._slots_up_to, _Ancestors(side.labels)
        on_the_way = {cut for it in self._stale_cuts for cut in found.lineages[it.first_hub]}
        waiting = [cut for cut in on_the_way if not cut.depth]
        changed: set[int] = set()  # Depths, of the present hub's ancestors.
        while waiting:
            cut = waiting.pop()
            changed.difference_update(above.enter(cut))
            for depth, hub in enumerate(cut.hubs, cut.depth):
                if hub in stale or not changed.isdisjoint(side.shortcuts[hub][::2]):
                    above[depth] = label = label_of(depth, side.shortcuts[hub], above, slots_up_to)
                    slots = slots_up_to[depth + 1]
                    if (unpacked := slots.unpacked(label)) != side.labels[hub]:
                        self.has_headroom &= slots.has_headroom(label)
                        side.labels[hub] = unpacked
                        changed.add(depth)
                        yield hub
            advance(len(cut.hubs))
            cuts = (child for child in found.children[cut] if isinstance(child, Cut))
            waiting += cuts if changed else on_the_way.intersection(cuts)

    def give_up_repairs(self) -> None:
        """Drop the shortcuts and the updates, which no query needs."""
        self.has_headroom, self.growth = False, 0
        for side in self.sides:
            side.shortcuts[:] = [empty(64, 0)] * len(side.shortcuts)
            side.updates.update({cut: {} for cut in side.updates})

    def find_hops(self, advance: Advance) -> None:
        """Note the next hub on each way. A repair leaves these as they were."""
        exit_rows, near = self.dissection.exit_rows, near_of(self._bits)

        def choices(side: Side, hub: int) -> HubArcs:
            hops = list(side.links[hub])
            for block, row in exit_rows[hub]:
                table = side.tables[block]
                hops += zip(table.exits, map(near.__sub__, table.row(row)), strict=True)
            return hops

        for side in self.sides:
            each = (choices(side, hub) for hub in range(len(side.labels)))
            side.hops[:] = hops_of(side.labels, each, self._bits, advance)


class _Ancestors(dict[int, int]):
    """The labels of a lineage by depth, each packed when it is first needed."""

    def __init__(self, labels: Sequence[Vector]) -> None:
        self._labels, self._hubs = labels, list[int]()

    def enter(self, cut: Cut) -> range:
        """Go on to a cut below one of this lineage, and return the depths that are left behind."""
        left = range(cut.depth, len(self._hubs))
        for depth in left:
            self.pop(depth, None)
        self._hubs[cut.depth :] = cut.hubs
        return left

    def __missing__(self, depth: int) -> int:
        self[depth] = label = packed(self._labels[self._hubs[depth]])
        return label


def _size_of(update: Update) -> int:
    return sum(map(getsizeof, update.values())) + 60 * len(update)
