"""For each lane of a hub's label, the *hop* that its route begins with.

A hop leads to another hub, by a link or across one block. The hops of a hub are numbered: first
its links, then the exits of each of its blocks. With them, a route is read off with no search.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from .labels import Arcs
from .lanes import Lanes, Vector, narrowed, packed

_LABELS_KEPT = 2048  # Hubs with close numbers have the same neighbours.


def hops_of(
    labels: Sequence[Vector], choices: Iterable[Arcs], bits: int, advance: Callable[[int], None]
) -> Iterator[Sequence[int]]:
    """For each hub, given the end and the weight of each of its hops, the one for each lane."""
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
