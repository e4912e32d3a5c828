"""The loads of an evacuation: a line for each link, as wide as its share of the people."""

from itertools import pairwise

from ._layers import Layers
from ._links import distance_to, point_along
from ._scene import Scene, route_colour

EXIT_COLOUR = route_colour(2)
_MAX_NUMBERED = 120  # With more links, their numbers would hide the picture.
_MAX_CHECKED = 1000  # Links.
_SHARES = (0.4, 0.33, 0.46, 0.26, 0.54, 0.67, 0.2, 0.74)
_ENOUGH = 14  # Pixels.


def draw_loads(scene: Scene, layers: Layers) -> None:
    """Draw the links, and over them the number of people on each."""
    heaviest = max(layers.loads.values(), default=1)
    for (a, b), people in layers.loads.items():
        width = max(scene.unit, 8) * (0.08 + 0.5 * people / heaviest)
        style = {"stroke": route_colour(0), "stroke_width": round(width, 1)}
        scene.lines(pairwise(scene.line(a, b)), f"{a} to {b}: {people:,} people", **style)
    if len(layers.loads) <= _MAX_NUMBERED:
        for (a, b), people in layers.loads.items():
            point = _place_for_number(scene, a, b)
            scene.write(f"{people:,}", point.real, point.imag + 4, size=11, class_="load")


def _place_for_number(scene: Scene, a: object, b: object) -> complex:
    """On the link, clear of others. Nearer its start, so that those of both ways stay apart."""
    line = [complex(*it) for it in scene.line(a, b)]
    others = (
        (it for it in scene.links if {*it} != {a, b}) if len(scene.links) < _MAX_CHECKED else ()
    )
    parts = [(complex(*p), complex(*q)) for it in others for p, q in pairwise(scene.line(*it))]

    def clearance(point: complex) -> float:
        return min([_ENOUGH, *[distance_to(point, *part) for part in parts]])

    return max((point_along(line, share)[0] for share in _SHARES), key=clearance)


def draw_exits(scene: Scene, layers: Layers) -> None:
    """Mark each exit."""
    for room in layers.exits:
        radius = max(scene.unit * 0.42, 5)
        scene.dot(room, radius, f"exit {room}", fill=EXIT_COLOUR, stroke="white", stroke_width=2)


def loads_in_words(layers: Layers) -> list[str]:
    """A line for each link."""
    return [f"{a} > {b}: {people:,} people" for (a, b), people in layers.loads.items()]
