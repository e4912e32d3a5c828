"""A farm or a graph as SVG."""

from math import sqrt
from typing import Any

from .._crowds.lemin import Farm
from .._world import Graph, numbered_graph
from ._layers import Layers, graph_of
from ._layout import as_given, in_bands, in_columns
from ._loads import draw_exits, draw_loads
from ._scene import ALARM, INK, Point, Scene, heat_colour, route_colour

_SMALL = 80  # Up to this many nodes, each is drawn large and with its name.
_MARGIN = 50


def graph_scene(world: Farm | Graph[Any], layers: Layers) -> Scene:
    """Draw the links, the routes over them, and the nodes on top."""
    graph = graph_of(world)
    small = len(graph.nodes) <= _SMALL
    ends = (world.start, world.end) if isinstance(world, Farm) else ()
    scene = _blank_scene(world, graph, layers)
    links = [(scene.place(a), scene.place(b)) for a, b, _ in graph.edges()]
    faint = min(0.35, max(0.08, 150 / (len(links) + 1)))
    scene.lines(links, stroke=INK, stroke_opacity=faint, stroke_width=1.5 if small else 0.8)
    draw_loads(scene, layers)
    for number, (path, caption) in enumerate(layers.routes):
        scene.route(number, path, caption, lambda *move: True)
    _draw_nodes(scene, graph, ends, layers)
    draw_exits(scene, layers)
    for node in graph.nodes if small else dict.fromkeys([*ends, *layers.exits[:9]]):
        _name(scene, node, 21 if node in ends else scene.unit * 0.38 + 9)
    return scene


def _blank_scene(world: Farm | Graph[Any], graph: Graph[Any], layers: Layers) -> Scene:
    """A scene of a size that suits the graph, with a place for each node."""
    if len(graph.nodes) > _SMALL:
        width, height, unit = 1200, 760, 7
    elif len(graph.nodes) > 15:
        width, height, unit = 900, 560, 20
    else:
        width, height, unit = 640, 360, 26
    places = {
        node: (_MARGIN + x * (width - 2 * _MARGIN), _MARGIN + y * (height - 2 * _MARGIN))
        for node, (x, y) in zip(graph.nodes, _layout(world, graph, layers), strict=True)
    }
    spacing = min(max(1.8 * unit, 26), (height - 2 * _MARGIN) / (len(layers.routes) or 1))
    return Scene(width, height, unit, places.__getitem__, spacing)


def _draw_nodes(scene: Scene, graph: Graph[Any], ends: tuple[str, ...], layers: Layers) -> None:
    """In a large graph, a node that is on no route is a mere speck."""
    radius = scene.unit * 0.38
    speck = min(4.0, max(1.4, 50 / sqrt(len(graph.nodes) + 1)))
    shares = layers.shares()
    colours = {}
    for number, (path, _) in enumerate(layers.routes):
        colours.update(dict.fromkeys(path.states, route_colour(number)))
    for node in sorted(graph.nodes, key=lambda node: (node in ends, node in colours)):
        heat = f"rgb{heat_colour(shares[node])}" if node in shares else ""
        if node in ends:
            fill = INK if node == ends[1] else "white"
            scene.dot(node, 13, node, fill=fill, stroke=INK, stroke_width=4)
        elif len(graph.nodes) <= _SMALL or node in colours:
            stroke = colours.get(node, INK)
            scene.dot(node, radius, node, fill=heat or "white", stroke=stroke, stroke_width=2)
        else:
            scene.dot(node, max(speck, 2.5 * bool(heat)), node, fill=heat or "#9aa1aa")
        if node in layers.rings:
            scene.dot(node, radius + 5, "bottleneck", fill="none", stroke=ALARM, stroke_width=2)


def _name(scene: Scene, node: object, lift: float) -> None:
    (x, y), name = scene.place(node), str(node)
    name = name if len(name) <= 14 else name[:13] + "…"
    half = 4.5 * len(name)  # About half its width, to keep it in the picture.
    scene.write(name, min(max(x, half), scene.width - half), y - lift, size=13)


def _layout(world: Farm | Graph[Any], graph: Graph[Any], layers: Layers) -> list[Point]:
    numbered = numbered_graph(graph)
    links = [
        [other for other, _ in (*out, *into)]
        for out, into in zip(numbered.out, numbered.into, strict=True)
    ]
    if not isinstance(world, Farm):
        if layers.exits:  # People go from left to right.
            return [
                (1 - x, y) for x, y in in_columns(links, numbered.number(layers.exits[0]), None)
            ]
        return in_columns(links, 0, None) if links else []
    first, last = numbered.number(world.start), numbered.number(world.end)
    if len(links) <= 5 * _SMALL and (given := as_given(list(world.rooms.values()))):
        return given
    routes = [list(map(numbered.number, path.states)) for path, _ in layers.routes]
    crowded = len(links) > _SMALL and first != last
    if crowded and routes and all(route[0] == first for route in routes):
        return in_bands(links, routes, last, set(map(numbered.number, layers.rings)))
    return in_columns(links, first, last)
