"""Routes that share no room, of least total length for their number: a min-cost flow.

The usual model splits each room into an entrance and an exit, joined by an arc of capacity 1. In
its residual graph an entrance has exactly one way on: to its own exit if the room is free, else
back to the exit of the room before it on its route. So the search here visits exits only, and
entering room ``r`` lands on ``holder[r]``, with ``refund[r]`` taken off the length. A room that
enters itself gives up its place on a route.

Successive shortest paths with potentials keep every reduced length at 0 or more, and all the
paths of one length are augmented after a single search.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from .._space.unit import UNREACHABLE, Listing
from .corridors import junctions_of


class Flow:
    """A set of routes from ``start`` to ``end`` that grows by one at a time."""

    def __init__(self, listing: Listing[Any], start: int, end: int) -> None:
        self.start, self.end = start, end
        self.junctions = junctions_of(listing, start, end)
        self.arcs = self.junctions.arcs
        self.holder = list(range(len(self.arcs)))
        self.refund = [0] * len(self.arcs)
        self.last_rooms: list[int] = []
        self.to_end = listing.distances_to([end])  # As potentials, they make the first searches A*.

    def next_lengths(self) -> Iterator[int]:
        """Yield what one more route would add to the total length, and add it when resumed."""
        while self._tighten():
            for path in self._augmenting_paths(tight=True):
                yield self.to_end[self.start] - self.to_end[self.end]
                self._augment(path)

    def routes(self) -> list[list[int]]:
        """The rooms of each route."""
        routes = []
        for room in self.last_rooms:
            backwards = [self.end, room]
            while backwards[-1] != self.start:
                backwards.append(self.holder[backwards[-1]])
            route = [self.start]
            for a, b in pairwise(reversed(backwards)):
                route += *self.junctions.rooms_between(a, b), b
            routes.append(route)
        return routes

    def cut(self) -> list[int]:
        """Add routes of any length until none fits; return as many rooms that block them all."""
        routes = -1
        while routes < len(self.last_rooms):
            routes = len(self.last_rooms)
            for path in self._augmenting_paths(tight=False):
                self._augment(path)
        exits, entrances = [self.start], set()
        for exit_ in exits:
            for room in (*self.arcs[exit_], exit_):
                if room not in entrances:
                    entrances.add(room)
                    if self.holder[room] != self.start:  # Every route leads back there.
                        exits.append(self.holder[room])
        return list(entrances.difference(exits))

    def _tighten(self) -> bool:
        """Shift the potentials so that the shortest augmenting paths have reduced length 0.

        This is Dijkstra's algorithm with buckets. It returns False if there is no such path.
        """
        arcs, holder, refund, to_end = self.arcs, self.holder, self.refund, self.to_end
        excess = [UNREACHABLE // 2] * len(arcs)
        excess[self.start] = 0
        buckets, settled = defaultdict(list, {0: [self.start]}), list[int]()
        while buckets:
            level = min(buckets)
            for exit_ in buckets[level]:
                if excess[self.end] == level:
                    for room in settled:
                        to_end[room] += level - excess[room]
                    return True
                if excess[exit_] < level:
                    continue
                settled.append(exit_)
                base = level - to_end[exit_]
                for room, length in (*arcs[exit_].items(), (exit_, 0)):
                    landing = holder[room]
                    total = base + length - refund[room] + to_end[landing]
                    if total < excess[landing]:
                        excess[landing] = total
                        buckets[total].append(landing)
            del buckets[level]
        return False

    def _augmenting_paths(self, tight: bool) -> Iterator[list[tuple[int, int]]]:
        """Yield disjoint paths as (exit, room entered); if ``tight``, only of reduced length 0."""
        arcs, holder, refund, to_end = self.arcs, self.holder, self.refund, self.to_end
        seen = bytearray(len(arcs))
        seen[self.start] = 1
        stack = [(self.start, iter(arcs[self.start].items()))]
        path: list[tuple[int, int]] = []
        while stack:
            exit_, options = stack[-1]
            for room, length in options:
                landing = holder[room]
                if seen[landing] or (
                    tight and length - refund[room] + to_end[landing] != to_end[exit_]
                ):
                    continue
                path.append((exit_, room))
                if landing == self.end:
                    yield path
                    path = []
                    del stack[1:]
                else:
                    seen[landing] = 1
                    stack.append((landing, iter((*arcs[landing].items(), (landing, 0)))))
                break
            else:
                stack.pop()
                del path[-1:]

    def _augment(self, path: list[tuple[int, int]]) -> None:
        for exit_, room in path[:-1]:
            self.holder[room] = exit_
            self.refund[room] = self.arcs[exit_].get(room, 0)
        self.last_rooms.append(path[-1][0])
