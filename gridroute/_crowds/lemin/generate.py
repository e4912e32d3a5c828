"""Making farms to test solvers on.

A farm is some lanes from the start to the end, and then detours until it has its rooms. No detour
shortens the way to any room.

In a ``superposition`` farm the lanes come in equally long pairs, with a shortcut from the first of
a pair to the second. The routes over the shortcuts are the only shortest ones, so the greedy
method takes them all. That leaves the head of each second lane and the tail of each first, and no
detour joins those two sides. So the greedy method finds one route for each pair, and the optimum
two, one move longer; with four ants to a pair, that wins.
"""

from collections import Counter
from itertools import pairwise
from math import isqrt
from random import Random
from string import ascii_uppercase

from ..._errors import InvalidInputError
from .farm import Farm

KINDS = ("plain", "superposition")
MAX_ROOMS = 1_000_000

_START, _END = 0, 1
_HEAD, _TAIL = 1, 2  # The sides of a room, as bits. A room of a shortest route is on both.
_BOTH = _HEAD | _TAIL


def generate_farm(rooms: int, ants: int, kind: str, seed: int) -> Farm:
    """A farm that has a route, and that every dialect reads. A seed always gives the same one."""
    least_rooms, least_ants = (8, 4) if kind == "superposition" else (2, 1)
    if not least_rooms <= rooms <= MAX_ROOMS:
        raise InvalidInputError(f"a {kind} farm has {least_rooms} to {MAX_ROOMS:,} rooms")
    if ants < least_ants:
        raise InvalidInputError(f"a {kind} farm has {least_ants} or more ants")
    plan = _Plan(Random(seed))
    if kind == "superposition":
        plan.add_pairs(rooms, ants)
    else:
        plan.add_lanes(rooms)
    plan.add_detours(rooms)
    return plan.farm(ants)


class _Plan:
    """Numbered rooms, each with its distance from the start and its sides."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.depths = [0, 0]
        self.sides = [_BOTH, _BOTH]
        self.links: list[tuple[int, int]] = []

    def add_lanes(self, rooms: int) -> None:
        """Lanes of different lengths, with up to half the rooms."""
        lanes = self.rng.randint(1 + isqrt(rooms) // 4, 1 + isqrt(rooms) // 2)
        longest = (rooms - 1) // 2 // lanes
        for _ in range(lanes):
            length = self.rng.randint((longest + 1) // 2, longest)
            self._chain(_START, _END, [(depth, _BOTH) for depth in range(1, length + 1)])

    def add_pairs(self, rooms: int, ants: int) -> None:
        """Pairs of lanes with their shortcuts, with about half the rooms."""
        pairs = max(1, min(ants // 4, isqrt(rooms) // 5))
        length = max(3, min(rooms // 4 // pairs, 2 * isqrt(rooms)))
        depths = range(1, length + 1)
        for _ in range(pairs):
            fork = self.rng.randint(1, length - 2)
            first = [(at, _BOTH if at <= fork else _TAIL) for at in depths]
            second = [(at, _HEAD) if at < fork + 2 else (at - 1, _BOTH) for at in depths]
            upper, lower = self._chain(_START, _END, first), self._chain(_START, _END, second)
            self.links.append((upper[fork - 1], lower[fork + 1]))

    def add_detours(self, rooms: int) -> None:
        """Join rooms of one side by new rooms, always in more moves than their depths differ."""
        while spare := rooms - len(self.depths):
            a, b = (self.rng.randrange(2, len(self.depths)) for _ in range(2))
            length = abs(self.depths[a] - self.depths[b]) + self.rng.randrange(4)
            shared = self.sides[a] & self.sides[b]
            side = self.rng.choice([it for it in (_HEAD, _TAIL) if it & (shared or self.sides[a])])
            if a != b and shared and length <= min(spare, 5):
                near, far = self.depths[a], self.depths[b] + length + 1
                steps = range(1, length + 1)
                self._chain(a, b, [(min(near + at, far - at), side) for at in steps])
            elif self.rng.random() < 0.02:
                self._chain(a, None, [(self.depths[a] + 1, side)])  # A dead end.

    def _chain(self, first: int, last: int | None, rooms: list[tuple[int, int]]) -> range:
        """Add a string of rooms, each a depth and its sides, and return their numbers."""
        added = range(len(self.depths), len(self.depths) + len(rooms))
        self.depths += [depth for depth, _ in rooms]
        self.sides += [sides for _, sides in rooms]
        self.links += pairwise([first, *added] if last is None else [first, *added, last])
        return added

    def farm(self, ants: int) -> Farm:
        """Name the rooms, place them in columns by depth, and shuffle everything."""
        count, rng = len(self.depths), self.rng
        initials = ascii_uppercase.replace("L", "").replace("P", "")  # Those begin moves.
        names = [f"{rng.choice(initials)}{number}" for number in rng.sample(range(count), count)]
        self.depths[_END] = max(self.depths) + 1
        heights, places = Counter[int](), {}
        for room in rng.sample(range(count), count):
            places[names[room]] = self.depths[room], heights[self.depths[room]]
            heights[self.depths[room]] += 1
        links = [(names[a], names[b]) for a, b in rng.sample(self.links, len(self.links))]
        return Farm(ants, names[_START], names[_END], places, links)
