"""Ants and agents on the move, as one HTML page.

Both are handed to the page's script as *streams*: a track, and a number of movers that set out
along it one turn apart. An agent is a stream of one. So the page does not grow with the ants.
"""

import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template
from typing import Any

from .._agents import Plan
from .._agents.problem import arrival
from .._errors import InvalidInputError, show
from .._lemin import Schedule
from ._layers import Drawable, check_states, layers_of
from ._pictures import scene_of
from ._scene import Scene, route_colour


def html(world: Drawable, motion: Schedule[Any] | Plan[Any]) -> str:
    """Animate ants or agents turn by turn, as a page with play, pause and a slider.

    The page is self-contained and loads nothing. Save it as UTF-8.

    Args:
        world: The :class:`~gridroute.Grid`, :class:`~gridroute.Farm` or
            :class:`~gridroute.Graph` in which they move.
        motion: A :class:`~gridroute.Schedule` or a :class:`~gridroute.Plan`.

    Raises:
        InvalidInputError: The motion has a state that is not in the world.

    Example:
        >>> grid = Grid.from_text("...")
        >>> html(grid, route_ants(grid, (0, 0), (0, 2), 5))[:15]
        '<!DOCTYPE html>'
    """
    if isinstance(motion, Schedule):
        scene = scene_of(world, layers_of(world, (), None, motion))
        streams = [(path.states, ants) for path, ants in motion.routes]
        return _page(scene, "ants", motion.turns, streams)
    if not isinstance(motion, Plan):
        raise InvalidInputError(f"expected a Schedule or a Plan to animate, not {show(motion)}")
    check_states(world, {state for path in motion.paths for state in path})
    scene = scene_of(world, layers_of(world, (), None, None))
    for agent, path in enumerate(motion.paths):
        style = {"fill": "none", "stroke": route_colour(agent), "stroke_width": scene.unit / 14}
        scene.dot(path[-1], scene.unit * 0.44, f"goal of agent {agent}", **style)
    streams = [(path[: arrival(path) + 1], 1) for path in motion.paths]
    return _page(scene, "agents", motion.makespan, streams)


def _page(scene: Scene, kind: str, turns: int, streams: Sequence[tuple[Sequence[Any], int]]) -> str:
    data = {
        "kind": kind,
        "turns": turns,
        "radius": max(
            scene.unit * (0.38 if kind == "agents" else 0.45), 3 if kind == "agents" else 7
        ),
        "streams": [
            {
                "points": [[round(x, 1) for x in scene.place(state)] for state in states],
                "count": count,
                "colour": route_colour(number),
            }
            for number, (states, count) in enumerate(streams)
        ],
    }
    folder = files("gridroute.draw")
    return Template((folder / "player.html").read_text("utf-8")).substitute(
        kind=kind,
        picture=scene.document(),
        data=json.dumps(data, separators=(",", ":")),
        script=(folder / "player.js").read_text("utf-8"),
    )
