"""The *label* of a hub: its distance to each ancestor, by the routes that go no shallower.

Every route has one shallowest hub, which is in the labels of both its ends. To find the labels,
first take the hubs away, deepest first, and give their ancestors *shortcuts* for the routes through
them. Then a hub's label follows from those at the far ends of its shortcuts.

A hub's shortcuts are one vector, with a lane for each depth. In a world with one-way moves all
this has two *sides*: the routes from each hub, and those to it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

from .dissection import Dissection, Lineage
from .vectors import Lanes, Vector, empty, narrowed, packed

HubArcs: TypeAlias = Sequence[tuple[int, int]]  # Some hubs, each with a weight.
_LABELS_KEPT = 2048  # Hubs with close numbers have the same neighbours.


def shortcuts_of(depth: int, routes: Iterable[tuple[int, int]], bits: int) -> int:
    """A hub's vector, from the depth and the nearness of some routes to its ancestors."""
    lanes = empty(bits, depth)
    for at, nearness in routes:
        if nearness > lanes[at]:
            lanes[at] = nearness
    return packed(lanes)


def labels_of(
    dissection: Dissection, sides: Sequence[list[int]], bits: int, advance: Callable[[int], None]
) -> list[list[Vector]]:
    """Each hub's label on each side, from its first shortcuts, which are used up."""
    kept = _eliminate(dissection, sides, bits, advance)
    return [_label(dissection, arcs, bits, advance) for arcs in kept]


def _eliminate(
    dissection: Dissection, sides: Sequence[list[int]], bits: int, advance: Callable[[int], None]
) -> list[list[HubArcs]]:
    """Take the hubs away, and return the shortcuts that each then had and needed."""
    depths, ancestors_in = dissection.depths, lru_cache(1)(_hubs_by_depth)
    lanes_up_to = [Lanes(bits, depth) for depth in range(max(depths, default=0) + 1)]
    kept: list[list[HubArcs]] = [[] for _ in sides]
    for hub in reversed(range(len(depths))):
        ancestors = ancestors_in(dissection.lineages[hub])
        needed = [_needed(side.pop(), side, ancestors, lanes_up_to) for side in sides]
        # A route may come to this hub by a shortcut of one side, and go on by one of the other.
        for side, (onward, _), (_, arcs) in zip(sides, needed, reversed(needed), strict=True):
            for ancestor, weight in arcs:
                lanes = lanes_up_to[depths[ancestor]]
                onward = lanes.within(onward)
                side[ancestor] = lanes.relaxed(side[ancestor], onward, weight)
        for all_arcs, (_, arcs) in zip(kept, needed, strict=True):
            all_arcs.append(arcs)
        advance(1)
    return [all_arcs[::-1] for all_arcs in kept]


def _needed(
    vector: int, side: list[int], ancestors: list[int], lanes_up_to: list[Lanes]
) -> tuple[int, HubArcs]:
    """The shortcuts that no route by way of a deeper ancestor matches: packed, and listed."""
    needed, arcs, any_lanes = 0, [], lanes_up_to[0]
    while vector:
        depth, weight = any_lanes.last(vector)
        needed |= any_lanes.only(depth, weight)
        arcs.append((ancestors[depth], weight))
        vector = lanes_up_to[depth].unbeaten(vector, side[ancestors[depth]], weight)
    return needed, arcs


def _hubs_by_depth(lineage: Lineage) -> list[int]:
    return [hub for first, depth, end in lineage for hub in range(first, first + end - depth)]


def _label(
    dissection: Dissection, kept: list[HubArcs], bits: int, advance: Callable[[int], None]
) -> list[Vector]:
    """Go from the top down. Only the labels of the present hub's ancestors are kept packed."""
    depths = dissection.depths
    lanes_up_to = [Lanes(bits, depth) for depth in range(max(depths, default=0) + 2)]
    labels: list[Vector] = []
    by_depth: list[int] = []
    for depth, arcs in zip(depths, kept, strict=True):
        label = 0
        for ancestor, weight in reversed(arcs):
            at = depths[ancestor]
            label = lanes_up_to[at + 1].relaxed(label, by_depth[at], weight)
        lanes = lanes_up_to[depth + 1]
        label |= lanes.only(depth, 0)
        by_depth[depth:] = [label]
        labels.append(lanes.unpacked(label))
        advance(1)
    return labels


def hops_of(
    labels: Sequence[Vector], choices: Iterable[HubArcs], bits: int, advance: Callable[[int], None]
) -> Iterator[Sequence[int]]:
    """For each hub, given the end and the weight of each of its hops, the one for each lane.

    A *hop* leads to another hub, by a link or across one block. The hops of a hub are numbered:
    first its links, then the exits of each of its blocks. With them, a route needs no search.
    """
    packed_label = lru_cache(_LABELS_KEPT)(lambda hub: packed(labels[hub]))
    lanes_up_to = lru_cache(_LABELS_KEPT)(lambda count: Lanes(bits, count))
    for hub, hops in enumerate(choices):
        lanes = lanes_up_to(len(labels[hub]))
        label, numbers = packed_label(hub), 0
        unsettled = lanes.ones
        # Of equal routes, that with the longest hop has the fewest to follow.
        for number, (other, weight) in sorted(enumerate(hops), key=lambda hop: -hop[1][1]):
            by_other = lanes.within(packed_label(other))
            if settled := unsettled & lanes.matched(label, by_other, weight):
                numbers += number * settled
                unsettled -= settled
        yield narrowed(lanes.unpacked(numbers), len(hops))
        advance(1)
