"""A farm or a graph as SVG."""

from collections.abc import Iterable
from itertools import pairwise
from math import sqrt
from typing import Any

from .._crowds.lemin import Farm
from .._world import Graph, numbered_graph
from ._layers import Layers, graph_of
from ._layout import as_given, in_bands, in_columns, to_scale
from ._links import Links, point_along
from ._loads import EXIT_COLOUR, draw_loads
from ._names import Names
from ._scene import ALARM, INK, Point, Scene, heat_colour, route_colour

_SMALL = 80  # Up to this many nodes, each is drawn large and with its name.
_MOST_BOWED = 600  # Links. Among more, a bow is seldom clear.
_MOST_NAMED = 24  # The ends and the exits of a graph that is not small.
_MOST_SKIRTS, _SPECK_WIDTH = 40_000, 6  # If links would have to skirt more specks, none is drawn.
_MARGIN = 50
_RING = 1.5  # Times the radius of the node within.


def graph_scene(world: Farm | Graph[Any], layers: Layers) -> Scene:
    """Draw the links, the routes over them, and the nodes on top."""
    picture = _Picture(world, layers)
    picture.draw_links()
    draw_loads(picture.scene, layers)
    for number, (path, caption) in enumerate(layers.routes):
        picture.scene.route(number, path, caption, lambda *move: True)
        picture.draw_arrows(
            pairwise(path.states), route_colour(number), 2 + picture.is_small, every=60
        )
    picture.draw_nodes()
    return picture.scene


class _Picture:
    """A scene with a place and a size for each node.

    Attributes:
        marked: The nodes that stand out, each with its fill and its outline.
        has_specks: Whether the links leave room for the nodes that are on no route.
    """

    def __init__(self, world: Farm | Graph[Any], layers: Layers) -> None:
        self.graph = graph = graph_of(world)
        self.layers, self.is_small = layers, len(graph.nodes) <= _SMALL
        self.number, self.marked = numbered_graph(graph).number, _marked(world, layers)
        self.colours = {
            node: route_colour(number)
            for number, (path, _) in enumerate(layers.routes)
            for node in path.states
        }
        width, height, self.unit = _size_for(len(graph.nodes))
        inner = complex(width - 2 * _MARGIN, height - 2 * _MARGIN)
        shares = _layout(world, graph, layers, inner)
        points = [complex(_MARGIN + x * inner.real, _MARGIN + y * inner.imag) for x, y in shares]
        self.edges = [(a, b) for a, b, _ in graph.edges() if a != b]
        length = sum(abs(points[self.number(a)] - points[self.number(b)]) for a, b in self.edges)
        self.has_specks = length * len(points) * _SPECK_WIDTH / (width * height) <= _MOST_SKIRTS
        radii, may_bow = list(map(self._radius, graph.nodes)), len(self.edges) <= _MOST_BOWED
        self.links = Links(points, radii, complex(width, height), may_bow)
        spacing = min(max(1.8 * self.unit, 26), inner.imag / (len(layers.routes) or 1))
        self.scene = Scene(width, height, self.unit, self._place, spacing, way=self._way)

    def _place(self, node: Any) -> Point:
        point = self.links.points[self.number(node)]
        return point.real, point.imag

    def _way(self, a: Any, b: Any) -> list[Point]:
        return [(it.real, it.imag) for it in self.links.line(self.number(a), self.number(b))]

    def _radius(self, node: Any) -> float:
        """What it asks for. In a large graph, a node that is on no route is a mere speck."""
        if node in self.marked:
            return 13 if self.is_small else 9
        if self.is_small or node in self.colours or node in self.layers.rings:
            return max(self.unit * 0.38, 4 * (node in self.layers.rings)) * self._ringed(node)
        if not self.has_specks:
            return 0
        speck = min(4.0, max(1.4, 50 / sqrt(len(self.graph.nodes))))
        return max(speck, 2.5 * (node in self.layers.heat))

    def _ringed(self, node: Any) -> float:
        return _RING if node in self.layers.rings else 1

    def draw_links(self) -> None:
        """Draw each link once, with an arrow if it leads only one way."""
        pairs = set(self.edges)
        one_way = [(a, b) for a, b in self.edges if self.graph.directed and (b, a) not in pairs]
        self.scene.links = list({frozenset(edge): edge for edge in self.edges}.values())
        faint = min(0.35, max(0.08, 150 / (len(self.edges) + 1)))
        if self.layers.positions is not None:  # Such links seldom cross, and show the map.
            faint = 0.45
        width = 1.5 if self.is_small else 0.8
        segments = (part for link in self.scene.links for part in pairwise(self._way(*link)))
        self.scene.lines(segments, stroke=INK, stroke_opacity=faint, stroke_width=width)
        self.draw_arrows(one_way, INK, width, opacity=min(2 * faint, 0.7))

    def draw_arrows(
        self,
        moves: Iterable[tuple[Any, Any]],
        colour: str,
        width: float,
        every: float = 0,
        opacity: float = 1,
    ) -> None:
        """Draw an arrow's head on each move, but none within so many pixels of the one before."""
        heads, latest, size = list[tuple[Point, Point]](), None, 2 + 3.5 * width
        for a, b in moves:
            line = self.links.line(*(ends := (self.number(a), self.number(b))))
            for share in (0.62, 0.45, 0.78) if a != b else ():
                tip, onward = point_along(line, share)
                head = [
                    tip - size * onward * (0.87 + 0.5j),
                    tip,
                    tip - size * onward * (0.87 - 0.5j),
                ]
                if latest is not None and abs(tip - latest) < every and not self.is_small:
                    break
                if self.links.is_clear(head, ends):
                    heads += pairwise((it.real, it.imag) for it in head)
                    latest = tip
                    break
        self.scene.lines(
            heads, stroke=colour, stroke_width=width, stroke_opacity=opacity, class_="arrows"
        )

    def draw_nodes(self) -> None:
        """Draw the nodes, and then the names that are needed or have room."""
        scene, shares, radii = self.scene, self.layers.shares(), self.links.radii
        for node in sorted(
            self.graph.nodes, key=lambda it: (it in self.marked, it in self.colours)
        ):
            outer = radii[self.number(node)]
            radius = round(outer / self._ringed(node), 2)
            heat = f"rgb{heat_colour(shares[node])}" if node in shares else ""
            if node in self.marked:
                (fill, stroke), radius = self.marked[node], max(round(outer, 2), 4)
                title = f"exit {node}" if node in self.layers.exits else node
                scene.dot(node, radius, title, fill=fill, stroke=stroke, stroke_width=radius / 3)
            elif radius and (self.is_small or node in self.colours):
                style = {
                    "stroke": self.colours.get(node, INK),
                    "stroke_width": min(1.5, radius / 2),
                }
                scene.dot(node, radius, node, fill=heat or "white", **style)
            elif radius or heat:  # A field is shown even where the links leave it no room.
                scene.dot(node, radius or 1.4, node, fill=heat or "#9aa1aa")
            if node in self.layers.rings:
                ring = max(round(outer, 2), 2)
                scene.dot(node, ring, "bottleneck", fill="none", stroke=ALARM, stroke_width=2)
        neighbours = _neighbours(self.graph)
        names, others = Names(scene, self.links), self.graph.nodes if self.is_small else ()
        for node in dict.fromkeys([*list(self.marked)[:_MOST_NAMED], *others]):
            number = self.number(node)
            ways = [self.links.line(number, other)[1] for other in neighbours[number]]
            names.write(number, str(node), ways, is_needed=node in self.marked)


def _marked(world: Farm | Graph[Any], layers: Layers) -> dict[Any, tuple[str, str]]:
    """A start is a ring, and an end is a dot."""
    marks = {world.start: ("white", INK), world.end: (INK, INK)} if isinstance(world, Farm) else {}
    for number, (start, end) in enumerate(layers.ends()):
        marks.setdefault(start, ("white", route_colour(number)))
        marks.setdefault(end, (route_colour(number), route_colour(number)))
    return marks | dict.fromkeys(layers.exits, (EXIT_COLOUR, "white"))


def _neighbours(graph: Graph[Any]) -> list[list[int]]:
    """For each node's number, those that a link joins it to in either direction."""
    _, _, out, into = numbered_graph(graph)
    return [[other for other, _ in (*a, *b)] for a, b in zip(out, into, strict=True)]


def _size_for(nodes: int) -> tuple[int, int, int]:
    """The width and the height of the picture, and the size of a node."""
    if nodes > _SMALL:
        return 1200, 760, 7
    return (900, 560, 20) if nodes > 12 else (640, 360, 26)


def _layout(
    world: Farm | Graph[Any], graph: Graph[Any], layers: Layers, room: complex
) -> list[Point]:
    numbered = numbered_graph(graph)
    if layers.positions is not None:
        return to_scale([layers.positions[node] for node in graph.nodes], room)
    links = _neighbours(graph)
    if not isinstance(world, Farm):
        if layers.exits:  # People go from left to right.
            exits = list(map(numbered.number, layers.exits))
            return [(1 - x, y) for x, y in in_columns(links, exits, None, room)]
        return in_columns(links, [0], None, room) if links else []
    first, last = numbered.number(world.start), numbered.number(world.end)
    if len(links) <= 5 * _SMALL and (given := as_given(list(world.rooms.values()))):
        return given
    lanes = layers.lanes or [path.states for path, _ in layers.routes]
    routes = [list(map(numbered.number, lane)) for lane in lanes]
    crowded = len(links) > _SMALL and first != last
    if crowded and routes and all(route[0] == first for route in routes):
        return in_bands(links, routes, last, set(map(numbered.number, layers.rings)))
    return in_columns(links, [first], last, room)
