"""The loads of an evacuation: a line for each link, as wide as its share of the people."""

from ._layers import Layers
from ._scene import Scene, route_colour

EXIT_COLOUR = route_colour(2)
_MAX_NUMBERED = 120  # With more links, their numbers would hide the picture.


def draw_loads(scene: Scene, layers: Layers) -> None:
    """Draw the links, and over them the number of people on each."""
    heaviest = max(layers.loads.values(), default=1)
    for (a, b), people in layers.loads.items():
        width = max(scene.unit, 8) * (0.08 + 0.5 * people / heaviest)
        style = {"stroke": route_colour(0), "stroke_width": round(width, 1)}
        scene.lines([(scene.place(a), scene.place(b))], f"{a} to {b}: {people:,} people", **style)
    for a, b in layers.loads if len(layers.loads) <= _MAX_NUMBERED else ():
        # Nearer to where they set out, so that the numbers of a two-way link stay apart.
        x, y = (0.6 * p + 0.4 * q for p, q in zip(scene.place(a), scene.place(b), strict=True))
        scene.write(f"{layers.loads[a, b]:,}", x, y + 4, size=11)


def draw_exits(scene: Scene, layers: Layers) -> None:
    """Mark each exit."""
    for room in layers.exits:
        radius = max(scene.unit * 0.42, 5)
        scene.dot(room, radius, f"exit {room}", fill=EXIT_COLOUR, stroke="white", stroke_width=2)


def loads_in_words(layers: Layers) -> list[str]:
    """A line for each link."""
    return [f"{a} > {b}: {people:,} people" for (a, b), people in layers.loads.items()]
