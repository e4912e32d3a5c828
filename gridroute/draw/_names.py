"""The names of a graph's nodes, each beside its node and over no other."""

from cmath import phase
from collections.abc import Iterator
from itertools import product
from unicodedata import east_asian_width

from ._links import Links
from ._scene import INK, Scene

_SIZE = 13
_LENGTHS = (60, 24, 13)  # A name is cut only as far as it must be.
_SIDES = (-1j, 1j, 1 + 0j, -1 + 0j, 1 - 1j, -1 - 1j, 1 + 1j, -1 + 1j)
_CLEAR = 0.7  # Radians.
_FARTHEST = 24  # Lines of text, for a name that must be shown. Others stay within 2.


class Names:
    """Writes names into a scene, one after another."""

    def __init__(self, scene: Scene, links: Links) -> None:
        self._scene, self._links = scene, links
        self._boxes: list[tuple[complex, complex]] = []  # The middle of each, and half its size.

    def write(self, node: int, name: str, ways: list[complex], is_needed: bool) -> None:
        """Find a free place, if possible on a side to which none of the node's ``ways`` leads.

        Where there is none, only a name that is needed is written.
        """
        point, texts = self._links.points[node], [_shortened(name, it) for it in _LENGTHS]
        radius, ways = (
            max(self._links.radii[node], 4),
            [way - point for way in ways if way != point],
        )
        sides = sorted(_SIDES, key=lambda side: any(abs(phase(it / side)) < _CLEAR for it in ways))
        tries = [*product(texts, range(2)), *product(texts[1:], range(2, _FARTHEST * is_needed))]
        places = [
            (text, *box, ring)
            for text, ring in dict.fromkeys(tries)
            for box in self._boxes_around(point, radius + 3 + _SIZE * ring, text, sides)
        ]
        free = (place for place in places if self._is_free(*place[1:3]))
        if not (found := next(free, places[0] if is_needed and places else None)):
            return
        text, middle, half, ring = found
        self._boxes.append((middle, half))
        if ring > 1:
            edge = middle + (point - middle) / abs(point - middle) * half.imag
            style = {"stroke": INK, "stroke_dasharray": "1 3"}
            self._scene.lines([((point.real, point.imag), (edge.real, edge.imag))], **style)
        of_node = f"{point.real:.1f} {point.imag:.1f} {radius:.1f} {is_needed:d}"
        self._scene.write(text, middle.real, middle.imag + 0.35 * _SIZE, _SIZE, data_node=of_node)

    def _boxes_around(
        self, point: complex, gap: float, text: str, sides: list[complex]
    ) -> Iterator[tuple[complex, complex]]:
        half, scene = complex(_width(text) / 2, 0.6 * _SIZE), self._scene
        for side in sides:
            near = gap / abs(side)
            x = point.real + side.real * (near + half.real)
            y = point.imag + side.imag * (near + half.imag)
            if half.imag <= y <= scene.height - half.imag:
                yield complex(min(max(x, half.real), scene.width - half.real), y), half

    def _is_free(self, middle: complex, half: complex) -> bool:
        def overlaps(other: complex, extent: complex) -> bool:
            apart, room = other - middle, half + extent
            return abs(apart.real) < room.real and abs(apart.imag) < room.imag

        points, radii = self._links.points, self._links.radii
        nodes = self._links.nodes.near(middle, half.real)
        covers_node = any(overlaps(points[it], radii[it] * (1 + 1j)) for it in nodes)
        return not (covers_node or any(overlaps(*box) for box in self._boxes))


def _shortened(name: str, most: int) -> str:
    """Names that begin alike often differ at their ends."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-(most // 2) :]}"


def _width(text: str) -> float:
    def share(char: str) -> float:
        if east_asian_width(char) in "WF" or char in "mwMW…":
            return 1.0
        return 0.78 if char.isupper() else 0.64

    return _SIZE * sum(map(share, text))
