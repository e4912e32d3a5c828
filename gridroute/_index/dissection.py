"""Nested dissection (George, 1973): cut a component, then its pieces, until all are small blocks.

The states of the cuts are *hubs*. The hubs of a cut get the next *depths* after those of the cuts
around it, which are their *ancestors*. A move joins two hubs only if one is an ancestor of the
other, and leaves a block only for an ancestor of the block.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain
from math import isqrt
from typing import NamedTuple

from .._errors import SearchLimitError
from .cuts import least_cut
from .memory import Allowance
from .network import Levels, Network, components_of, levels_from

BLOCK_SIZE = 255  # A byte holds the number of a state within its block, or one more value.

# A square has a cut of the root of its size. Long leaps and wrapping multiply that.
_CUT_PER_ROOT, _ALWAYS_SMALL = 8, 1000


class Cut(NamedTuple):
    """The number of a cut's first hub, its depth, and the depth after that of its last."""

    first_hub: int
    depth: int
    end: int


Lineage = tuple[Cut, ...]  # The cuts around a block or a hub, outermost first; a hub's own too.


class Block(NamedTuple):
    """Some states, and the hubs that are one move from them, deepest first."""

    states: array[int]
    exits: list[int]
    lineage: Lineage


@dataclass
class Dissection:
    """The blocks and the hubs. Hubs have numbers of their own, higher than their ancestors'.

    Attributes:
        blocks: The first is empty, and is the home of the walls.
        states, depths, lineages: Those of each hub.
        hub_at: The number of each hub, by its state.
    """

    blocks: list[Block] = field(default_factory=lambda: [Block(array("I"), [], ())])
    states: list[int] = field(default_factory=list)
    depths: list[int] = field(default_factory=list)
    lineages: list[Lineage] = field(default_factory=list)
    hub_at: dict[int, int] = field(default_factory=dict)

    def add_cut(self, states: set[int], around: Lineage) -> Lineage:
        """Make hubs of some states, and return their lineage."""
        depth = around[-1].end if around else 0
        lineage = (*around, Cut(len(self.states), depth, depth + len(states)))
        for rank, state in enumerate(sorted(states)):
            self.hub_at[state] = len(self.states)
            self.states.append(state)
            self.depths.append(depth + rank)
            self.lineages.append(lineage)
        return lineage


def dissect(network: Network, allowance: Allowance, advance: Callable[[int], None]) -> Dissection:
    """Cut up a network. ``advance`` is told of each number of states that have found a place."""
    neighbours, found = network.neighbours, Dissection()
    largest_cut = max(_ALWAYS_SMALL, _CUT_PER_ROOT * isqrt(allowance.states))
    # Each piece, with its share for each state of the memory for the cuts around it.
    pieces: list[tuple[Levels, Lineage, float]] = [(it, (), 0) for it in network.components]
    network.components.clear()
    while pieces:
        levels, lineage, share = pieces.pop()
        states = set().union(*levels)
        if len(states) <= BLOCK_SIZE:
            rim = set(chain.from_iterable(map(neighbours.__getitem__, states))) - states
            exits = sorted(map(found.hub_at.__getitem__, rim), reverse=True)
            found.blocks.append(Block(array("I", sorted(states)), exits, lineage))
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
        lineage = found.add_cut(cut, lineage)
        share += allowance.add_cut(lineage[-1].depth, len(cut)) / len(states)
        advance(len(cut))
        pieces += [(it, lineage, share) for it in components_of(neighbours, states - cut)]
    return found
