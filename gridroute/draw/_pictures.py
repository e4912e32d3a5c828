"""Still pictures."""

from collections.abc import Iterable
from typing import Any

from .._lemin import Schedule
from .._world import Grid, Path
from ._graph_scene import graph_scene
from ._grid_scene import grid_scene
from ._layers import Drawable, Field, Layers, layers_of
from ._scene import Scene
from ._text import graph_text, grid_text


def text(
    world: Drawable,
    *,
    paths: Iterable[Path[Any] | None] = (),
    field: Field | None = None,
    schedule: Schedule[Any] | None = None,
) -> str:
    """Draw a world as plain text. The arguments are those of :func:`svg`.

    On a grid ``#`` is a wall, ``.`` costs 1, a digit is a cost and ``~`` is any other cost. A
    path runs from ``S`` to ``G`` by arrows, with ``*`` for other moves. A field is drawn as
    digits, scaled to 0 to 9 if need be. A farm or a graph is a list of its routes.

    Example:
        >>> grid = Grid.from_text(["....", "##.#", "...."])
        >>> print(text(grid, paths=[find_path(grid, (0, 0), (2, 0))]))
        S>v.
        ##v#
        G<<.
    """
    layers = layers_of(world, paths, field, schedule)
    return grid_text(world, layers) if isinstance(world, Grid) else graph_text(world, layers)


def svg(
    world: Drawable,
    *,
    paths: Iterable[Path[Any] | None] = (),
    field: Field | None = None,
    schedule: Schedule[Any] | None = None,
) -> str:
    """Draw a world as an SVG document.

    Args:
        world: A :class:`~gridroute.Grid`, a :class:`~gridroute.Farm` or a
            :class:`~gridroute.Graph`. Dearer cells of a grid are darker.
        paths: Paths to draw, each from a ring to a dot. ``None`` is skipped.
        field: Costs to show as a heat map, from yellow (low) to blue (high). A state
            of infinite cost is left plain. On a grid they may be rows, as from ``to_rows``.
        schedule: Its routes are drawn, and its bottleneck is ringed in red.

    Raises:
        InvalidInputError: A path or the field has a state that is not in the world, or the
            field has a negative or NaN cost.

    Example:
        >>> svg(Grid.from_text([".#", ".."]))[:4]
        '<svg'
    """
    return scene_of(world, layers_of(world, paths, field, schedule)).document()


def scene_of(world: Drawable, layers: Layers) -> Scene:
    """Lay out and draw any world."""
    return grid_scene(world, layers) if isinstance(world, Grid) else graph_scene(world, layers)
