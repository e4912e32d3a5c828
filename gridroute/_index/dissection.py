"""Nested dissection (George, 1973): cut a component, then its pieces, until all are small blocks.

The states of the cuts are *hubs*. The hubs of a cut get the next *depths* after those of the cuts
around it, which are their *ancestors*. A move joins two hubs only if one is an ancestor of the
other, and leaves a block only for an ancestor of the block.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain
from math import isqrt
from typing import NamedTuple

from .._errors import SearchLimitError
from .memory import Allowance
from .network import Levels, Neighbours, components_of, levels_from

BLOCK_SIZE = 255  # A byte holds the number of a state within its block, or one more value.

# A square has a cut of the root of its size. Long leaps and wrapping multiply that.
_CUT_PER_ROOT, _ALWAYS_SMALL = 8, 1000
_END_SHARE = 0.3  # Of the states, at each end. So neither side of a cut has over 0.7 of them.
_SOURCE = -1


class Cut(NamedTuple):
    """The number of a cut's first hub, its depth, and the depth after that of its last."""

    first_hub: int
    depth: int
    end: int

    @property
    def hubs(self) -> range:
        """The numbers of its hubs."""
        return range(self.first_hub, self.first_hub + self.end - self.depth)


Lineage = tuple[Cut, ...]  # The cuts around a block or a hub, outermost first; a hub's own too.


class Block(NamedTuple):
    """Some states, and the hubs that are one move from them, deepest first."""

    states: array[int]
    exits: list[int]
    lineage: Lineage


_NO_BLOCK = Block(array("I"), [], ())


@dataclass
class Dissection:
    """The blocks and the hubs. Hubs have numbers of their own, higher than their ancestors'.

    A block that a repair has dissolved stays as an empty one, and such a hub has no lineage.

    Attributes:
        homes, row_numbers: The block of each state and its row there; for a hub, ``~number``.
        blocks: The first is empty, and is the home of the walls.
        hubs, depths, lineages: The state, the depth and the lineage of each hub.
        exit_rows: The blocks that each hub is an exit of, with its row in their tables.
        children: For each cut, the cuts and the numbers of the blocks just below it.
    """

    homes: array[int]
    row_numbers: bytearray
    blocks: list[Block]
    hubs: array[int]
    depths: array[int]
    lineages: list[Lineage]
    exit_rows: list[tuple[tuple[int, int], ...]]
    children: dict[Cut, tuple[Cut | int, ...]]

    @classmethod
    def empty(cls, numbers: int) -> Dissection:
        """One in which no state has a place yet."""
        homes, row_numbers = array("i", [0]) * numbers, bytearray(numbers)
        return cls(homes, row_numbers, [_NO_BLOCK], array("I"), array("I"), [], [], {})

    def copy(self, numbers: int) -> Dissection:
        """A copy to edit, for a space that may have gained states."""
        copied = Dissection(*map(copy, vars(self).values()))
        copied.homes.extend([0] * (numbers - len(self.homes)))
        copied.row_numbers.extend(bytes(numbers - len(self.row_numbers)))
        return copied

    def lineage_of(self, state: int) -> Lineage:
        """The cuts around a state."""
        home = self.homes[state]
        return self.lineages[~home] if home < 0 else self.blocks[home].lineage

    def allows(self, one: int, other: int) -> bool:
        """Whether a move may join two states."""
        lower, higher = sorted([self.homes[one], self.homes[other]])
        if higher >= 0:
            return higher > 0 and (lower == higher or ~lower in self.blocks[higher].exits)
        return self.lineages[~higher][-1] in self.lineages[~lower]

    def add_cut(self, states: Sequence[int], around: Lineage) -> Lineage:
        """Make hubs of some states, and return their lineage."""
        depth = around[-1].end if around else 0
        lineage = (*around, cut := Cut(len(self.hubs), depth, depth + len(states)))
        for hub, state in zip(cut.hubs, states, strict=True):
            self.homes[state] = ~hub
        self._add_hubs(states, range(depth, cut.end), lineage)
        self.children[cut] = ()
        if around:
            self.children[around[-1]] += (cut,)
        return lineage

    def skip_hubs(self, states: Sequence[int]) -> None:
        """Leave the numbers of some dissolved hubs unused."""
        self._add_hubs(states, [0] * len(states), ())

    def _add_hubs(self, states: Sequence[int], depths: Iterable[int], lineage: Lineage) -> None:
        self.hubs.extend(states)
        self.depths.extend(depths)
        self.lineages += [lineage] * len(states)
        self.exit_rows += [()] * len(states)

    def add_blocks(self, blocks: Iterable[Block]) -> None:
        """Give some blocks the next numbers. A hub or a cut may have very many of them."""
        homes, row_numbers = self.homes, self.row_numbers
        exit_rows, children = dict[int, list[tuple[int, int]]](), dict[Cut, list[int]]()
        for number, block in enumerate(blocks, len(self.blocks)):
            self.blocks.append(block)
            for row, state in enumerate(block.states):
                homes[state], row_numbers[state] = number, row
            for row, hub in enumerate(block.exits, len(block.states)):
                exit_rows.setdefault(hub, []).append((number, row))
            for cut in block.lineage[-1:]:
                children.setdefault(cut, []).append(number)
        for hub, rows in exit_rows.items():
            self.exit_rows[hub] += tuple(rows)
        for cut, numbers in children.items():
            self.children[cut] += tuple(numbers)

    def below(self, part: Cut | int) -> list[Cut | int]:
        """A cut or a block, and all that lie within it."""
        parts = [part]
        for it in parts:  # It grows as it is read.
            parts += self.children[it] if isinstance(it, Cut) else ()
        return parts

    def remove(self, part: Cut | int) -> tuple[list[int], Lineage]:
        """Dissolve a block, or a cut with all within it. Return its states, and its cuts above."""
        if isinstance(part, Cut):
            around = self.lineages[part.first_hub][:-1]
        else:
            around = self.blocks[part].lineage
        states = list[int]()
        for it in self.below(part):
            states += self._remove_cut(it) if isinstance(it, Cut) else self._remove_block(it)
        for state in states:
            self.homes[state] = 0
        for cut in around[-1:]:
            self.children[cut] = tuple([it for it in self.children[cut] if it != part])
        return states, around

    def _remove_cut(self, cut: Cut) -> Iterable[int]:
        del self.children[cut]
        for hub in cut.hubs:
            self.lineages[hub] = ()
        return map(self.hubs.__getitem__, cut.hubs)

    def _remove_block(self, number: int) -> Iterable[int]:
        block, self.blocks[number] = self.blocks[number], _NO_BLOCK
        for hub in block.exits:
            self.exit_rows[hub] = tuple([it for it in self.exit_rows[hub] if it[0] != number])
        return block.states


def dissect(
    found: Dissection,
    components: list[tuple[Levels, Lineage]],
    neighbours: Neighbours,
    allowance: Allowance,
    advance: Callable[[int], None],
) -> None:
    """Cut up some components, each within its cuts, and use up their list.

    ``advance`` is told of each number of states that have found a place.
    """
    largest_cut = max(_ALWAYS_SMALL, _CUT_PER_ROOT * isqrt(allowance.states))
    # Each piece, with its share for each state of the memory for the cuts around it.
    pieces: list[tuple[Levels, Lineage, float]] = [(*it, 0) for it in components]
    components.clear()
    blocks = []
    while pieces:
        levels, lineage, share = pieces.pop()
        states = set().union(*levels)
        if len(states) <= BLOCK_SIZE:
            rim = set(chain.from_iterable(map(neighbours.__getitem__, states))) - states
            exits = sorted([~found.homes[state] for state in rim], reverse=True)
            blocks.append(Block(array("I", sorted(states)), exits, lineage))
            allowance.add_block(len(states), len(rim), share)
            advance(len(states))
            continue
        levels = levels_from(neighbours, min(levels[-1]), states.copy())
        cut = least_cut(neighbours, levels, largest_cut)
        if cut is None:
            raise SearchLimitError(
                f"this world has no small cuts: it takes over {largest_cut:,} states to part "
                f"{len(states):,}, so an index would be huge; search it without prepare"
            )
        lineage = found.add_cut(sorted(cut), lineage)
        share += allowance.add_cut(lineage[-1].depth, len(cut)) / len(states)
        advance(len(cut))
        pieces += [(it, lineage, share) for it in components_of(neighbours, states - cut)]
    found.add_blocks(blocks)


def least_cut(neighbours: Neighbours, levels: Levels, most: int) -> set[int] | None:
    """A cut between the first levels and the last; ``None`` if it has over ``most`` states.

    A least cut has a state on each of the most routes between the ends that share no state (Menger;
    Ford and Fulkerson). Routes are found by depth-first searches that may undo parts of earlier
    routes. The searches of one *phase* share what they have seen, so a phase takes one pass over
    the component, and finds many routes.
    """
    order = list(chain.from_iterable(levels))
    end = max(1, int(len(order) * _END_SHARE))
    level_of: dict[int, int] = {}
    passed, sources = 0, list[int]()
    for number, level in enumerate(levels):
        # Only the last two levels of the first end can have neighbours beyond it.
        if passed + len(level) + len(levels[min(number + 1, len(levels) - 1)]) >= end:
            level_of.update(dict.fromkeys(level, number))
            sources += order[passed : min(end, passed + len(level))]
        passed += len(level)
    flow = _Flow(neighbours, level_of, set(order[-end:]))
    while True:
        found, unseen = 0, set(level_of)
        for source in sources:
            found += source in unseen and flow.augment(source, unseen)
            if flow.routes > most:
                return None
        if not found:
            return flow.cut(unseen)


class _Flow:
    """Routes that share no state. ``before`` has the previous state of each that is on one."""

    def __init__(self, neighbours: Neighbours, level_of: dict[int, int], sinks: set[int]) -> None:
        self.neighbours, self.level_of, self.sinks = neighbours, level_of, sinks
        self.before: dict[int, int] = {}
        self.routes = 0

    def augment(self, state: int, unseen: set[int]) -> bool:
        """Search from a source for one more route, always towards the highest level.

        To enter a state that is on a route is to take that route over from there, so the search
        goes on from the state before it. That state may also give up its own place on the route.
        """
        before, neighbours, sinks = self.before, self.neighbours, self.sinks
        level_of = self.level_of.__getitem__
        trail, entered = [_SOURCE], []  # The search left trail[n] for entered[n].
        untried: list[list[int]] = []
        while True:
            unseen.remove(state)
            entered.append(state)
            here = before.get(state, state)
            if here == state and state in sinks:
                self._take(trail, entered)
                return True
            options = [] if here == _SOURCE else [here, *neighbours[here]]
            options = sorted(unseen.intersection(options), key=level_of)
            trail.append(here)
            untried.append(options)
            while not options or (state := options.pop()) not in unseen:
                if not options:
                    del trail[-1], entered[-1], untried[-1]
                    if not untried:
                        return False
                    options = untried[-1]

    def _take(self, trail: list[int], entered: list[int]) -> None:
        self.routes += 1
        for origin, state in zip(trail, entered, strict=True):
            if origin == state:
                del self.before[state]
            else:
                self.before[state] = origin

    def cut(self, unseen: set[int]) -> set[int]:
        """After a phase that found nothing: the states that it entered, but could not leave."""
        entered = self.before.keys() - unseen
        return entered - {self.before[state] for state in entered}
