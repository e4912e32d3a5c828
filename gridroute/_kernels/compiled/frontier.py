"""The frontier of a search: a window of buckets, and behind it a binary heap.

A bucket is a linked list of entries, last in and first out. An entry beyond the window waits in the
heap. Once the window is empty, it moves on to begin at the least priority there. So any costs will
do, and with buckets of no width the order is exact. Entries count from 1, and 0 ends a list.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from .native import Floats, Indexes, helper, signed, unsigned

BUCKETS = 4096
EXACT = 1e300  # The scale at which only equal priorities share a bucket.
CURRENT, IN_BUCKETS, IN_HEAP, FREE, USED = range(5)  # The places in ``counts``.
BASE, SCALE = range(2)  # The places in ``window``.


class Frontier(NamedTuple):
    """The arrays of a frontier.

    Attributes:
        heads: The newest entry of each bucket.
        links, states, priorities: For each entry, the next in its list, and what it holds.
        counts: The first bucket that may have entries, the sizes of both parts, the first of the
            entries that are free again, and the last that was ever used.
        window: The priority at which the first bucket begins, and the buckets to a cost of 1.
    """

    heads: Indexes
    links: Indexes
    states: Indexes
    priorities: Floats
    heap: Indexes
    counts: Indexes
    window: Floats


def new_frontier(room: int) -> Frontier:
    """An empty frontier, with room for so many entries."""
    links, states, heap = (np.zeros(room, unsigned) for _ in range(3))
    heads, counts = np.zeros(BUCKETS, unsigned), np.zeros(5, unsigned)
    return Frontier(heads, links, states, np.zeros(room), heap, counts, np.zeros(2))


def enlarged(frontier: Frontier, extra: int) -> Frontier:
    """The same frontier, with twice the room and some more."""
    room = 2 * len(frontier.links) + extra
    growing = "links", "states", "priorities", "heap"
    return frontier._replace(**{it: np.resize(getattr(frontier, it), room) for it in growing})


@helper
def has_room(frontier: Frontier, entries: int) -> bool:
    """Whether so many more can be pushed."""
    return bool(frontier.counts[USED] + entries < len(frontier.links))


@helper
def push(frontier: Frontier, state: int, priority: float) -> None:
    """Add an entry. One that is below the current bucket joins it."""
    counts = frontier.counts
    entry = counts[FREE]
    if entry:
        counts[FREE] = frontier.links[entry]
    else:
        counts[USED] += 1
        entry = counts[USED]
    frontier.states[entry], frontier.priorities[entry] = state, priority
    bucket = (priority - frontier.window[BASE]) * frontier.window[SCALE]
    if bucket < BUCKETS:
        _link(frontier, entry, unsigned(max(bucket, float(counts[CURRENT]))))
    else:
        _sift_up(frontier, entry, signed(counts[IN_HEAP]))
        counts[IN_HEAP] += 1


@helper
def lowest(frontier: Frontier) -> float:
    """Go on to the first bucket with an entry, and return where it begins; else infinity."""
    counts, window = frontier.counts, frontier.window
    if not counts[IN_BUCKETS]:
        if not counts[IN_HEAP]:
            return inf
        window[BASE], counts[CURRENT] = frontier.priorities[frontier.heap[0]], 0
        while counts[IN_HEAP]:
            bucket = (frontier.priorities[frontier.heap[0]] - window[BASE]) * window[SCALE]
            if bucket >= BUCKETS:
                break
            _link(frontier, _pop_heap(frontier), unsigned(bucket))
    current = counts[CURRENT]
    while not frontier.heads[current]:
        current = unsigned(current + 1)
    counts[CURRENT] = current
    begins: float = window[BASE] + current / window[SCALE]
    return begins


@helper
def pop(frontier: Frontier) -> tuple[int, float]:
    """Take the newest state, with its priority, from the bucket that ``lowest`` has found."""
    counts = frontier.counts
    entry = frontier.heads[counts[CURRENT]]
    frontier.heads[counts[CURRENT]] = frontier.links[entry]
    frontier.links[entry], counts[FREE] = counts[FREE], entry
    counts[IN_BUCKETS] -= 1
    return frontier.states[entry], frontier.priorities[entry]


@helper
def _link(frontier: Frontier, entry: int, bucket: int) -> None:
    frontier.links[entry], frontier.heads[bucket] = frontier.heads[bucket], entry
    frontier.counts[IN_BUCKETS] += 1


@helper
def _sift_up(frontier: Frontier, entry: int, hole: int) -> None:
    heap, priorities = frontier.heap, frontier.priorities
    while hole and priorities[entry] < priorities[heap[(hole - 1) >> 1]]:
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole] = entry


@helper
def _pop_heap(frontier: Frontier) -> int:
    """The hole at the top sinks to a leaf, and the last entry rises from there."""
    heap, priorities = frontier.heap, frontier.priorities
    top: int = heap[0]
    frontier.counts[IN_HEAP] -= 1
    size, hole = signed(frontier.counts[IN_HEAP]), 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        child += priorities[heap[child + 1]] < priorities[heap[child]]
        heap[hole], hole = heap[child], child
    _sift_up(frontier, heap[size], hole)
    return top
