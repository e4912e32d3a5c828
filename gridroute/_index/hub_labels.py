"""A *hub label* is one hub's distance to each ancestor, by the routes that go no shallower.

Every route has one shallowest hub, which is in the labels of both its ends. To find the labels,
first take the hubs away, deepest first, and give their ancestors *shortcuts* for the routes through
them. Then a hub's label follows from those at the far ends of its shortcuts.

A hub's shortcuts are one vector, with a slot for each depth. As in the multifrontal method, a cut
is eliminated in a *front* of its own, which has a vector for each depth. What is left of it is the
cut's *update*, which goes into the front of the cut above. An edit spoils only the cuts above it.

In a world with one-way moves all this has two *sides*: the routes from each hub, and those to it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import TypeAlias

from .dissection import Cut
from .vectors import SlotsUpTo, Vector, empty, narrowed, packed, vector_of

HubArcs: TypeAlias = Sequence[tuple[int, int]]  # Some hubs, each with a weight.
Update: TypeAlias = Mapping[int, int]  # For some depths, the vector of that hub's shortcuts.
Shortcuts: TypeAlias = Vector  # Those that a hub needs: a depth, its weight, a depth, and so on.

_LABELS_KEPT = 2048  # Hubs with close numbers have the same neighbours.


def vector_to(depth: int, routes: Iterable[tuple[int, int]], bits: int) -> int:
    """A hub's vector, from the depth and the nearness of some routes to its ancestors."""
    slots = empty(bits, depth)
    for at, nearness in routes:
        if nearness > slots[at]:
            slots[at] = nearness
    return packed(slots)


def front_of(cut: Cut, updates: Iterable[Update], slots_up_to: SlotsUpTo) -> list[int]:
    """The best of some updates, slot by slot."""
    front = [0] * cut.end
    for update in updates:
        for depth, vector in update.items():
            best = front[depth]
            front[depth] = slots_up_to[depth].relaxed(best, vector, 0) if best else vector
    return front


def eliminate(
    cut: Cut, fronts: Sequence[list[int]], slots_up_to: SlotsUpTo
) -> list[tuple[list[Shortcuts], Update]]:
    """Take a cut's hubs away. For each side, return the shortcuts of each, and the update."""
    kept: list[list[Shortcuts]] = [[] for _ in fronts]
    for _ in range(cut.depth, cut.end):
        needed = [_needed(front.pop(), front, slots_up_to) for front in fronts]
        # A route may come to this hub by a shortcut of one side, and go on by one of the other.
        for front, (onward, _), (_, arcs) in zip(fronts, needed, reversed(needed), strict=True):
            for depth, weight in arcs:
                slots = slots_up_to[depth]
                onward = slots.within(onward)
                front[depth] = slots.relaxed(front[depth], onward, weight)
        for shortcuts, (_, arcs) in zip(kept, needed, strict=True):
            shortcuts.append(vector_of(64, list(chain.from_iterable(reversed(arcs)))))
    updates = ({depth: it for depth, it in enumerate(front) if it} for front in fronts)
    return [(shortcuts[::-1], update) for shortcuts, update in zip(kept, updates, strict=True)]


def _needed(vector: int, front: list[int], slots_up_to: SlotsUpTo) -> tuple[int, HubArcs]:
    """The shortcuts that no route by way of a deeper ancestor matches: packed, and listed."""
    needed, arcs, any_slots = 0, [], slots_up_to[0]
    while vector:
        depth, weight = any_slots.last(vector)
        needed |= any_slots.only(depth, weight)
        arcs.append((depth, weight))
        vector = slots_up_to[depth].unbeaten(vector, front[depth], weight)
    return needed, arcs


def label_of(
    depth: int, shortcuts: Shortcuts, above: Mapping[int, int], slots_up_to: SlotsUpTo
) -> int:
    """The packed label of a hub, from those of its ancestors by depth."""
    label, items = 0, iter(shortcuts)
    for at, weight in zip(items, items, strict=True):
        label = slots_up_to[at + 1].relaxed(label, above[at], weight)
    return label | slots_up_to[0].only(depth, 0)


def hops_of(
    labels: Sequence[Vector], choices: Iterable[HubArcs], bits: int, advance: Callable[[int], None]
) -> Iterator["bytes | Vector"]:
    """For each hub, given the end and the weight of each of its hops, the one for each slot.

    A *hop* leads to another hub, by a link or across one block. The hops of a hub are numbered:
    first its links, then the exits of each of its blocks. With them, a route needs no search.
    """
    packed_label = lru_cache(_LABELS_KEPT)(lambda hub: packed(labels[hub]))
    slots_up_to = SlotsUpTo(bits)
    for hub, hops in enumerate(choices):
        slots = slots_up_to[len(labels[hub])]
        label, numbers = packed_label(hub), 0
        unsettled = slots.ones
        # Of equal routes, that with the longest hop has the fewest to follow.
        for number, (other, weight) in sorted(enumerate(hops), key=lambda hop: -hop[1][1]):
            by_other = slots.within(packed_label(other))
            if settled := unsettled & slots.matched(label, by_other, weight):
                numbers += number * settled
                unsettled -= settled
        yield narrowed(slots.unpacked(numbers), len(hops))
        advance(1)
