"""A flood by the best-first loop, on a board or on a graph."""

import sys
from array import array
from math import inf

import numpy as np

from ..._space import Flood
from .best_first import advance
from .native import NO_INTS, Floats, Indexes, Ints
from .network import Network
from .scratch import TARGETS, Scratch, begin

_SLICE = 2**18  # States.


def flooded(network: Network, size: int, flood: Flood[int], scale: float) -> Scratch:
    """The scratch after a flood, for the caller to release."""
    seeds, max_cost, penalties, _, targets = flood[:5]
    scratch = begin(size, seeds, penalties, scale, min(seeds.values()))
    scratch.counts[TARGETS] = len(targets)
    spread(scratch, network, max_cost, np.array(targets, np.int32))
    return scratch


def spread(scratch: Scratch, network: Network, bound: float, targets: Ints = NO_INTS) -> None:
    """Go on with a flood, until every state within a bound has been expanded."""
    query = targets, -1, 0.0, _bound(bound), 1.0
    scratch.run(advance, network.board, network.arcs, *query, fill=network.fill)


def final_totals(scratch: Scratch, flood: Flood[int], states: Indexes) -> tuple[Indexes, Floats]:
    """Those of some states that are in a field, and their totals with any penalty on arrival."""
    totals = scratch.marks.totals[states]
    if flood.penalties and not flood.reverse:
        totals += scratch.marks.penalties[states]
    elif flood.max_cost == inf:
        return states, totals
    is_within = (totals <= _bound(flood.max_cost)) & (totals < inf)
    return states[is_within], totals[is_within]


def all_totals(scratch: Scratch, flood: Flood[int], size: int) -> "array[float]":
    """The same for every state, with infinity for the others. Ctrl-C is heard between slices."""
    marks, dense = scratch.marks, array("d")
    for first in range(0, size, _SLICE):
        part = slice(first, min(first + _SLICE, size))
        totals = np.where(marks.parents[part], marks.totals[part], inf)
        if flood.penalties and not flood.reverse:
            totals += marks.penalties[part]
        if flood.max_cost < inf:
            totals[totals > _bound(flood.max_cost)] = inf
        dense.frombytes(totals.data.cast("B"))
    return dense


def parents_of(scratch: Scratch, states: Indexes) -> dict[int, int]:
    """The parents of some states that were seen. Sources have none."""
    parents = abs(scratch.marks.parents[states]) - 1
    has_one = parents != states
    return dict(zip(states[has_one].tolist(), parents[has_one].tolist(), strict=True))


def _bound(max_cost: float) -> float:
    return float(max_cost) if max_cost <= sys.float_info.max else inf
