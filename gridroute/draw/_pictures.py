"""Still pictures."""

from collections.abc import Iterable
from dataclasses import replace

from .._rules import Hex
from .._world import Grid, TextBoard, Volume
from ._graph_scene import graph_scene
from ._grid_scene import grid_scene, hex_scene
from ._layers import (
    Crowd,
    Drawable,
    Field,
    Layers,
    Positions,
    Route,
    checked_positions,
    drawable,
    drawn_rule,
    floor_of,
    layers_of,
)
from ._scene import Scene
from ._sheet import Sheet
from ._text import graph_text, grid_text


def text(
    world: Drawable | TextBoard,
    *,
    paths: Iterable[Route] = (),
    field: Field | None = None,
    schedule: Crowd | None = None,
) -> str:
    """Draw a world as plain text.

    On a grid ``#`` is a wall, ``.`` costs 1, a digit is a cost and ``~`` is any other cost. A
    path runs from ``S`` to ``G`` by arrows, with ``*`` for other moves. A field is drawn as
    its values, in cells as wide as they need. A farm or a graph is a list of its routes.

    Args:
        world: As for :func:`svg`.
        paths: Paths to draw. ``None`` is skipped.
        field: Costs to show as numbers.
        schedule: Ants or an evacuation, whose routes or loads are shown.

    Returns:
        Lines of text, without a newline at the end.

    Raises:
        InvalidInputError: A path or the field has a state that is not in the world.

    Example:
        >>> from gridroute import Grid, find_path
        >>> from gridroute.draw import text
        >>> grid = Grid.from_text(["....", "##.#", "...."])
        >>> print(text(grid, paths=[find_path(grid, (0, 0), (2, 0))]))
        S>v.
        ##v#
        G<<.
    """
    world = drawable(world)
    layers = layers_of(world, paths, field, schedule)
    floor = floor_of(world)
    if isinstance(floor, Volume):
        return Sheet(floor).text(layers)
    return grid_text(floor, layers) if isinstance(floor, Grid) else graph_text(floor, layers)


def svg(
    world: Drawable | TextBoard,
    *,
    paths: Iterable[Route] = (),
    field: Field | None = None,
    schedule: Crowd | None = None,
    positions: Positions | None = None,
) -> str:
    """Draw a world as an SVG document.

    Args:
        world: A :class:`~gridroute.Grid`, a :class:`~gridroute.Farm` or a
            :class:`~gridroute.Graph`; or a built-in rule on one, so that :class:`~gridroute.Hex`
            gives hexagons. Costly cells of a grid are darker. A :class:`~gridroute.Volume` is
            drawn with its layers side by side. A board may also be a list of strings.
        paths: Paths to draw, each from a ring to a dot. They may come from
            :func:`~gridroute.solve_puzzle` or :func:`~gridroute.any_angle_path`, or be the corners
            from :meth:`~gridroute.Grid.smooth`. ``None`` is skipped.
        field: Costs to show as a heat map, from yellow (low) to blue (high). A state
            of infinite cost is left plain. On a grid they may be rows, as from ``to_rows``.
        schedule: A :class:`~gridroute.Schedule`, whose routes are drawn with its bottleneck ringed
            in red; or an :class:`~gridroute.Evacuation`, with the load on each link.
        positions: For a graph, the ``(x, y)`` of each node, with y upwards.

    Returns:
        The text of the document.

    Raises:
        InvalidInputError: A path or the field has a state that is not in the world, or the
            field has a NaN cost. Only a :class:`~gridroute.DistanceField` may have negative ones.

    Example:
        >>> from gridroute import Grid
        >>> from gridroute.draw import svg
        >>> svg(Grid.from_text([".#", ".."]))[:4]
        '<svg'
    """
    world = drawable(world)
    layers = layers_of(world, paths, field, schedule)
    return scene_of(
        world, replace(layers, positions=checked_positions(world, positions))
    ).document()


def scene_of(world: Drawable, layers: Layers) -> Scene:
    """Lay out and draw any world."""
    rule, floor = drawn_rule(world), floor_of(world)
    if isinstance(rule, Hex):
        return hex_scene(rule, layers)
    if isinstance(floor, Volume):
        return Sheet(floor).scene(layers)
    return grid_scene(floor, layers) if isinstance(floor, Grid) else graph_scene(floor, layers)
