"""The lines of a graph's links, which keep clear of the nodes that they do not join.

Points are complex numbers here. A link is straight if it can be, and else bowed. Where no bow is
clear, it skirts each node in its way. That always works, since no two skirts overlap.
"""

from cmath import phase, rect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, pairwise, product
from math import acos, ceil, floor, sqrt

_WIDEST_NODE, _WIDEST_SKIRT = 0.36, 0.49  # As shares of the distance to the nearest other node.
_LEAST_RADIUS = 0.5  # A node that has room for less is not drawn.
_BOWS = [side * size for size in (0.07, 0.14, 0.22, 0.32, 0.45) for side in (1, -1)]
_BOW_PARTS = 14


class Buckets:
    """Things by the squares of a coarse grid that they come near."""

    def __init__(self, side: float) -> None:
        self._side, self._squares = side, defaultdict[tuple[int, int], list[int]](list)

    def add(self, number: int, point: complex, reach: float = 0) -> None:
        """List a thing in each square within reach of a point."""
        for square in self._around(point, reach):
            self._squares[square].append(number)

    def near(self, point: complex, reach: float) -> Iterator[int]:
        """The things in the squares within reach of a point. Some may come twice."""
        for square in self._around(point, reach):
            yield from self._squares.get(square, ())

    def along(self, a: complex, b: complex) -> set[int]:
        """The things in the squares under some points of a line, half a side apart."""
        parts, side = ceil(2 * abs(b - a) / self._side) or 1, self._side
        points = (a + (b - a) * (part / parts) for part in range(parts + 1))
        squares = {(floor(it.real / side), floor(it.imag / side)) for it in points}
        return set().union(*[self._squares.get(square, ()) for square in squares])

    def _around(self, point: complex, reach: float) -> Iterable[tuple[int, int]]:
        side = self._side
        xs, ys = (
            range(floor((it - reach) / side), floor((it + reach) / side) + 1)
            for it in (point.real, point.imag)
        )
        return product(xs, ys)


class Links:
    """Some nodes, each as large as it asks to be or as its neighbours allow.

    Attributes:
        radii: How far each node's marks may reach; 0 if it has no room to be drawn.
    """

    def __init__(
        self, points: Sequence[complex], radii: Sequence[float], corner: complex, may_bow: bool
    ) -> None:
        self.points, self._corner, self._may_bow = points, corner, may_bow
        side = max(4, min(60, sqrt(corner.real * corner.imag / (sum(map(bool, radii)) + 1))))
        skirts = [2 * radius + 1 if radius < 5 else radius + 7 for radius in radii]
        enough = [
            it / _WIDEST_SKIRT * bool(radius) for it, radius in zip(skirts, radii, strict=True)
        ]
        gaps = _gaps(points, enough, side)
        fitting = (min(radius, _WIDEST_NODE * gap) for radius, gap in zip(radii, gaps, strict=True))
        self.radii = [radius if radius >= _LEAST_RADIUS else 0 for radius in fitting]
        self._skirts = [_WIDEST_SKIRT * gap for gap in gaps]
        self.nodes, self._lines = Buckets(side), dict[tuple[int, int], list[complex]]()
        for node, point in enumerate(points):
            if self.radii[node]:
                self.nodes.add(node, point, self._skirts[node] + side / 4)

    def line(self, a: int, b: int) -> list[complex]:
        """The points of the link from one node to another."""
        if a > b:
            return self.line(b, a)[::-1]
        if (a, b) not in self._lines:
            self._lines[a, b] = self._new_line(a, b)
        return self._lines[a, b]

    def is_clear(self, line: Sequence[complex], ends: Sequence[int] = ()) -> bool:
        """Whether a line keeps well away from all nodes but its ends."""
        return not any(self._in_the_way(a, b, ends) for a, b in pairwise(line))

    def _in_the_way(self, a: complex, b: complex, ends: Sequence[int]) -> list[int]:
        return [
            node
            for node in self.nodes.along(a, b)
            if node not in ends
            and distance_to(self.points[node], a, b) < (self.radii[node] + self._skirts[node]) / 2
        ]

    def _new_line(self, first: int, last: int) -> list[complex]:
        a, b = self.points[first], self.points[last]
        obstacles = self._in_the_way(a, b, (first, last))
        for bow in _BOWS if obstacles and self._may_bow else ():
            shares = (part / _BOW_PARTS for part in range(_BOW_PARTS))
            line = [a + (b - a) * (it + 2j * bow * it * (1 - it)) for it in shares] + [b]
            if all(map(self._is_inside, line)) and self.is_clear(line, (first, last)):
                return line
        obstacles.sort(key=lambda node: abs(self.points[node] - a))
        return [a, *[point for node in obstacles for point in self._skirt(node, a, b)], b]

    def _is_inside(self, point: complex) -> bool:
        return 2 < point.real < self._corner.real - 2 and 2 < point.imag < self._corner.imag - 2

    def _skirt(self, node: int, a: complex, b: complex) -> list[complex]:
        """The shorter way round a node, from where a line enters its skirt to where it leaves."""
        centre, skirt, onward = self.points[node], self._skirts[node], (b - a) / abs(b - a)
        aside = ((a - centre) / onward).imag
        half_chord = sqrt(skirt**2 - aside**2)
        enters, leaves = complex(-half_chord, aside), complex(half_chord, aside)
        sweep = phase(leaves / enters)
        widest_step = 2 * acos((self.radii[node] + skirt) / 2 / skirt)
        steps = ceil(abs(sweep) / widest_step)
        return [centre + onward * enters * rect(1, sweep * it / steps) for it in range(steps + 1)]


def _gaps(points: Sequence[complex], enough: Sequence[float], side: float) -> list[float]:
    """The distance from each point to the nearest other, or any less that is enough."""
    buckets, gaps = Buckets(side), list(enough)
    drawn = list(compress(enumerate(points), enough))
    for number, point in drawn:
        buckets.add(number, point)
    for number, point in drawn:
        for other in buckets.near(point, enough[number]):
            if other != number:
                gaps[number] = min(gaps[number], abs(points[other] - point))
                if gaps[number] * _WIDEST_NODE < _LEAST_RADIUS:
                    break
    return gaps


def distance_to(point: complex, a: complex, b: complex) -> float:
    """The distance from a point to the line between two others."""
    share = min(max(((point - a) / (b - a)).real, 0), 1) if a != b else 0
    return abs(a + (b - a) * share - point)


def point_along(line: Sequence[complex], share: float) -> tuple[complex, complex]:
    """The point at some share of a line's length, and the line's direction there."""
    left = share * sum(abs(b - a) for a, b in pairwise(line))
    for a, b in pairwise(line):
        if a != b and left <= abs(b - a):
            return a + (b - a) / abs(b - a) * left, (b - a) / abs(b - a)
        left -= abs(b - a)
    return line[-1], 1
