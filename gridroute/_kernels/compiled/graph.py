"""The questions about a graph that the best-first loop answers.

A total is an ``int`` if all that went into it is. Where types are mixed, Python adds it up again.
"""

import sys
from collections.abc import Iterable, Mapping
from itertools import pairwise
from math import inf
from typing import Any

import numpy as np

from ..._costs import MOST_EXACT, with_slack
from ..._space import Flood, Trip
from ..._space.graph import GraphSpace
from ..._world import Path
from .. import DECLINED, Declined, Field, Found
from .floods import final_totals, flooded, parents_of
from .native import Floats, Ints
from .network import network_of_graph
from .routes import path_along, trace
from .scratch import Scratch

_SAMPLE = 64  # Nodes.
_BUCKETS_PER_EDGE = 16


def path(space: GraphSpace, trip: Trip[int]) -> Found:
    """Search from the goals to the start."""
    flood = Flood(dict.fromkeys(trip.goals, 0), trip.max_cost, trip.penalties, True, [trip.start])
    found = paths(space, flood)
    return found if isinstance(found, Declined) else found[0]


def paths(space: GraphSpace, flood: Flood[int]) -> list[Path[Any] | None] | Declined:
    """Flood backwards until all the targets are reached, and follow the parents of each."""
    scratch, kind = _flooded(space, flood)
    found: list[Any] = []
    for start in flood.targets:
        cost = scratch.total(start)
        if cost >= MOST_EXACT or cost > flood.max_cost:
            found.append(DECLINED if MOST_EXACT <= cost < inf else None)
            continue
        length = trace(scratch.marks, start, scratch.route)
        if kind is None or length == 1:
            route = scratch.route[:length].tolist()[::-1]
            cost = _summed(space, flood, {b: a for a, b in pairwise(route)}, [start])[start]
        found.append(
            path_along(space, scratch, length, kind(cost) if kind and length > 1 else cost)
        )
    scratch.release()
    return DECLINED if DECLINED in found else found


def field(space: GraphSpace, flood: Flood[int]) -> Field[int] | Declined:
    """The costs and the parents."""
    scratch, kind = _flooded(space, flood)
    nodes, totals = final_totals(scratch, flood, scratch.reached().copy())
    parents = parents_of(scratch, nodes)
    scratch.release()
    if abs(totals).max(initial=0) >= MOST_EXACT:
        return DECLINED
    if kind is None:
        return _summed(space, flood, parents, nodes.tolist()), parents
    costs = dict(zip(nodes.tolist(), totals.astype(kind).tolist(), strict=True))
    costs.update((source, seed) for source, seed in flood.seeds.items() if source not in parents)
    return costs, parents


def corridor(
    space: GraphSpace, onwards: Flood[int], back: Flood[int]
) -> tuple[Field[int], Field[int]] | Declined:
    """Both fields, but only the nodes whose two totals add up to at most the bound."""
    scratch, _ = _flooded(space, onwards)
    nodes, ahead = final_totals(scratch, onwards, scratch.reached().copy())
    before = abs(scratch.marks.parents[nodes]) - 1
    scratch.release()
    scratch, kind = _flooded(space, back)
    after = abs(scratch.marks.parents[nodes]) - 1
    behind = np.where(after < 0, inf, scratch.marks.totals[nodes])
    scratch.release()
    # With more slack, a node within the bound is sure to have all its ancestors here.
    sums, most = ahead + behind, with_slack(min(back.max_cost, sys.float_info.max / 2))
    kept = np.flatnonzero(sums <= most)
    if kind is None or sums[kept].max(initial=0) >= MOST_EXACT:
        return DECLINED
    kept = kept[sums[kept].argsort()]
    keys = nodes[kept].tolist()

    def side(flood: Flood[int], totals: Floats, parents: Ints) -> Field[int]:
        tree = dict(zip(keys, parents[kept].tolist(), strict=True))
        tree.pop(*flood.seeds)
        return dict(zip(keys, totals[kept].astype(kind).tolist(), strict=True)), tree

    return side(onwards, ahead, before), side(back, behind, after)


def _flooded(space: GraphSpace, flood: Flood[int]) -> tuple[Scratch, type | None]:
    """Also the type of every total but a source's, if they are sure to have the same one."""
    network = space.cached(network_of_graph, flood.reverse and not space.reversible)
    scratch = flooded(network, space.size, flood, space.cached(_scale))
    if int not in network.types:
        return scratch, float
    numbers = *flood.seeds.values(), *filter(inf.__gt__, flood.penalties.values())
    return scratch, None if float in network.types or float in map(type, numbers) else int


def _scale(space: GraphSpace) -> float:
    """The buckets to a cost of 1, by the median of some edges."""
    rows = space.out[:: space.size // _SAMPLE + 1]
    costs = sorted(cost for row in rows for _, cost in row[:_SAMPLE] if cost > 1e-200) or [1]
    return _BUCKETS_PER_EDGE / costs[len(costs) // 2]


def _summed(
    space: GraphSpace, flood: Flood[int], parents: Mapping[int, int], nodes: Iterable[int]
) -> dict[int, float]:
    """The totals of some nodes, along their parents."""
    edges_back = space.out if flood.reverse else space.into
    totals = {source: seed for source, seed in flood.seeds.items() if source not in parents}
    for node in nodes:
        unknown = []
        while node not in totals:
            unknown.append(node)
            node = parents[node]
        for child in reversed(unknown):
            cost = min(cost for end, cost in edges_back[child] if end == node)
            penalty = flood.penalties.get(node if flood.reverse else child, 0)
            totals[child], node = totals[node] + (cost + penalty), child
    return totals
