"""A farm reduced to its junctions: dead ends dropped, and each corridor made one long arc."""

from dataclasses import dataclass
from typing import Any

from .._space.unit import Listing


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


def junctions_of(listing: Listing[Any], start: int, end: int) -> Junctions:
    """Reduce a listing. One with one-way moves is left as it is."""
    kept = {start, end, *listing.out[start]}
    links = _without_dead_ends(listing.out, kept) if listing.two_way else listing.out
    inside = [listing.two_way and len(row) == 2 for row in links]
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
