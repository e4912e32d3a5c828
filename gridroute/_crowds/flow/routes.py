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
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ..unit import UNREACHABLE, AdjacencyList


@dataclass(frozen=True)
class Junctions:
    """The arcs that a route may use, other than a direct tunnel from the start to the end.

    ``arcs[a]`` maps each next junction to the length of the shortest corridor there: a route
    has a junction to itself, so it never needs a longer one. The rooms next to the start always
    count as junctions, which keeps separate corridors from the start to the end apart.
    """

    arcs: list[dict[int, int]]
    _links: list[list[int]]
    _entrances: dict[tuple[int, int], int]  # The first room inside the corridor of an arc.

    def rooms_between(self, a: int, b: int) -> list[int]:
        """The rooms along an arc, without its ends."""
        rooms, previous, room = [], a, self._entrances.get((a, b), b)
        while room != b:
            rooms.append(room)
            previous, room = room, sum(self._links[room]) - previous
        return rooms


def junctions_of(adjacency: AdjacencyList[Any], start: int, end: int) -> Junctions:
    """Reduce a adjacency. One with one-way moves is left as it is."""
    kept = {start, end, *adjacency.out[start]}
    links = _without_dead_ends(adjacency.out, kept) if adjacency.two_way else adjacency.out
    inside = [adjacency.two_way and len(row) == 2 for row in links]
    for room in kept:
        inside[room] = False
    arcs: list[dict[int, int]] = [{}] * len(links)
    entrances = {}
    for junction, row in enumerate(links):
        if inside[junction] or not row or junction == end:
            continue
        lengths: dict[int, int] = {}
        arcs[junction] = lengths
        for entrance in row:
            previous, room, length = junction, entrance, 1
            while inside[room]:
                one, other = links[room]
                previous, room, length = room, other if one == previous else one, length + 1
            if room not in lengths or length < lengths[room]:
                if length > 1 or room in lengths:
                    entrances[junction, room] = entrance
                lengths[room] = length
        lengths.pop(start, None)
        lengths.pop(junction, None)
    arcs[start].pop(end, None)
    return Junctions(arcs, links, entrances)


def _without_dead_ends(links: list[list[int]], kept: set[int]) -> list[list[int]]:
    links, degrees = links.copy(), list(map(len, links))
    tips = [room for room, degree in enumerate(degrees) if degree == 1 and room not in kept]
    touched = set()
    for tip in tips:
        degrees[tip] = 0
        for room in links[tip]:
            if degrees[room]:
                degrees[room] -= 1
                touched.add(room)
                if degrees[room] == 1 and room not in kept:
                    tips.append(room)
        links[tip] = []
    for room in touched:
        links[room] = [other for other in links[room] if links[other]]
    return links


class Flow:
    """A set of routes from ``start`` to ``end`` that grows by one at a time."""

    def __init__(self, adjacency: AdjacencyList[Any], start: int, end: int) -> None:
        self.start, self.end = start, end
        self.junctions = junctions_of(adjacency, start, end)
        self.arcs = self.junctions.arcs
        self.holder = list(range(len(self.arcs)))
        self.refund = [0] * len(self.arcs)
        self.last_rooms: list[int] = []
        self.to_end = adjacency.distances_to(
            [end]
        )  # As potentials, they make the first searches A*.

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
