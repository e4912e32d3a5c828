"""A farm or a graph as SVG."""

from math import sqrt
from typing import Any

from .._lemin import Farm
from .._world import Graph
from ._layers import Layers, graph_of
from ._layout import as_given, in_columns, in_lanes
from ._loads import draw_exits, draw_loads
from ._scene import ALARM, INK, PAPER, Point, Scene, as_text, heat_colour, route_colour

_SMALL = 80  # Up to this many nodes, each is drawn large and with its name.
_MARGIN = 50


def graph_scene(world: Farm | Graph[Any], layers: Layers) -> Scene:
    """Draw the links, the routes over them, and the nodes on top."""
    graph = graph_of(world)
    small = len(graph.nodes) <= _SMALL
    ends = (world.start, world.end) if isinstance(world, Farm) else ()
    if not small:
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
    scene = Scene(width, height, unit, places.__getitem__, spacing)
    links = [(places[a], places[b]) for a, b, _ in graph.edges()]
    faint = min(0.35, max(0.08, 150 / (len(links) + 1)))
    scene.lines(links, stroke=INK, stroke_opacity=faint, stroke_width=1.5 if small else 0.8)
    speck = min(4.0, max(1.4, 50 / sqrt(len(places) + 1)))
    draw_loads(scene, layers)
    colours = {}
    for number, (path, caption) in enumerate(layers.routes):
        scene.route(number, path, caption, lambda *move: True)
        colours.update(dict.fromkeys(path.states, route_colour(number)))
    shares = layers.shares()
    for node in sorted(graph.nodes, key=lambda node: (node in ends, node in colours)):
        fill = f"rgb{heat_colour(shares[node])}" if node in shares else ""
        if node in ends:
            scene.dot(
                node,
                13,
                node,
                fill=INK if (node,) == ends[1:] else "white",
                stroke=INK,
                stroke_width=4,
            )
        elif small or node in colours:
            scene.dot(
                node,
                unit * 0.38,
                node,
                fill=fill or "white",
                stroke=colours.get(node, INK),
                stroke_width=2,
            )
        else:
            scene.dot(node, max(speck, 2.5 * bool(fill)), node, fill=fill or "#9aa1aa")
        if node in layers.rings:
            scene.dot(
                node, unit * 0.38 + 5, "bottleneck", fill="none", stroke=ALARM, stroke_width=2
            )
    draw_exits(scene, layers)
    for node in graph.nodes if small else dict.fromkeys([*ends, *layers.exits[:9]]):
        _name(scene, node, 21 if node in ends else unit * 0.38 + 9)
    return scene


def _name(scene: Scene, node: object, lift: float) -> None:
    (x, y), name = scene.place(node), str(node)
    name = name if len(name) <= 14 else name[:13] + "…"
    half = 4.5 * len(name)  # About half its width, to keep it in the picture.
    scene.add(
        "text",
        as_text(name),
        x=round(min(max(x, half), scene.width - half), 1),
        y=round(y - lift, 1),
        font_size=13,
        text_anchor="middle",
        fill=INK,
        stroke=PAPER,
        stroke_width=3,
        paint_order="stroke",
    )


def _layout(world: Farm | Graph[Any], graph: Graph[Any], layers: Layers) -> list[Point]:
    links = [
        [other for other, _ in (*out, *into)]
        for out, into in zip(graph._out, graph._in, strict=True)
    ]
    if not isinstance(world, Farm):
        if layers.exits:  # People go from left to right.
            return [(1 - x, y) for x, y in in_columns(links, graph._number(layers.exits[0]), None)]
        return in_columns(links, 0, None) if links else []
    first, last = graph._number(world.start), graph._number(world.end)
    if len(links) <= 5 * _SMALL and (given := as_given(list(world.rooms.values()))):
        return given
    routes = [list(map(graph._number, path.states)) for path, _ in layers.routes]
    crowded = len(links) > _SMALL and first != last
    if crowded and routes and all(route[0] == first for route in routes):
        return in_lanes(links, routes, last, set(map(graph._number, layers.rings)))
    return in_columns(links, first, last)
