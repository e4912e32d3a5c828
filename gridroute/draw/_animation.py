"""Ants, agents and people on the move, as one HTML page."""

from itertools import groupby
from typing import Any

from .._agents import Plan
from .._agents.problem import arrival
from .._errors import InvalidInputError, show
from .._evacuation.result import Evacuation, plan_of
from .._lemin import Farm, Schedule
from .._lemin.judge import Verdict
from .._lemin.replay import Replay
from .._world import Path
from ._layers import Drawable, Layers, check_states, layers_of
from ._pictures import scene_of
from ._player import Motion, Stream, page
from ._scene import INK, route_colour


def html(world: Drawable, motion: Schedule[Any] | Plan[Any] | Evacuation[Any]) -> str:
    """Animate ants, agents or people turn by turn, as a page that plays, steps, zooms and pans.

    The page is self-contained and loads nothing. Save it as UTF-8.

    Args:
        world: The :class:`~gridroute.Grid`, :class:`~gridroute.Farm` or
            :class:`~gridroute.Graph` in which they move, or a built-in rule on one.
        motion: A :class:`~gridroute.Schedule`, a :class:`~gridroute.Plan` or an
            :class:`~gridroute.Evacuation`.

    Returns:
        The text of the page.

    Raises:
        InvalidInputError: The motion has a state that is not in the world.

    Example:
        >>> from gridroute import Grid, route_ants
        >>> from gridroute.draw import html
        >>> grid = Grid.from_text("...")
        >>> html(grid, route_ants(grid, (0, 0), (0, 2), 5))[:15]
        '<!DOCTYPE html>'
    """
    if isinstance(motion, Schedule):
        return _schedule_page(world, motion)
    if isinstance(motion, Plan):
        return _plan_page(world, motion)
    if isinstance(motion, Evacuation):
        return _evacuation_page(world, motion)
    raise InvalidInputError(f"expected a Schedule, a Plan or an Evacuation, not {show(motion)}")


def _evacuation_page(world: Drawable, evacuation: Evacuation[Any]) -> str:
    scene = scene_of(world, layers_of(world, (), None, evacuation))
    people, planned = plan_of(evacuation)
    streams = [
        Stream((a, b), route_colour(1), end - first, str(rate), first, rate, pace=length)
        for a, b, length, first, end, rate in planned
    ]
    exits = list(evacuation.by_exit)
    return page(
        scene,
        Motion("people", evacuation.turns, sum(people.values()), streams, exits, homes=people),
    )


def _schedule_page(world: Drawable, schedule: Schedule[Any]) -> str:
    scene = scene_of(world, layers_of(world, (), None, schedule))
    total = sum(ants for _, ants in schedule.routes)
    first = schedule.routes[0][0].states
    streams = [
        Stream(path.states, route_colour(number), ants)
        for number, (path, ants) in enumerate(schedule.routes)
    ]
    if schedule.turns <= 1 < total:  # All cross at once.
        streams = [Stream(first, route_colour(0), name="all", weight=total)]
    return page(scene, Motion("ants", schedule.turns, total, streams, (first[0], first[-1])))


def _plan_page(world: Drawable, plan: Plan[Any]) -> str:
    check_states(world, {state for path in plan.paths for state in path})
    scene = scene_of(world, layers_of(world, (), None, None))
    streams = []
    for agent, path in enumerate(plan.paths):
        style = {"fill": "none", "stroke": route_colour(agent), "stroke_width": scene.unit / 14}
        scene.dot(path[-1], scene.unit * 0.44, f"goal of agent {agent}", **style)
        streams.append(Stream(path[: arrival(path) + 1], route_colour(agent), name=str(agent)))
    return page(scene, Motion("agents", plan.makespan, len(streams), streams))


def replay_page(replay: Replay, verdict: Verdict) -> str:
    """Animate a solver's own moves. A turn with a fault is not played: it shows the fault."""
    farm, fault = replay.farm, replay.fault
    delays, tracks = _tracks(replay)
    ways = {ant: tuple(room for room, _ in groupby(track)) for ant, track in tracks.items()}
    disjoint = _disjoint_routes(farm, list(ways.values()))
    colours = {route[1]: route_colour(number) for number, route in enumerate(disjoint)}
    streams = [
        Stream(track, colours.get(track[1], INK), name=str(ant), delay=delays[ant])
        for ant, track in tracks.items()
    ]
    routes = [(Path(route, len(route) - 1, route[1:]), "") for route in disjoint]
    scene = scene_of(farm, Layers(routes, {}, frozenset()))
    rooms = []
    if fault and fault.ant is not None:
        rooms.append(tracks.get(fault.ant, [farm.start])[-1])
        rooms += [fault.room] if fault.room and fault.room in farm.rooms else []
    text = "" if verdict.legal and verdict.optimum is not None else str(verdict)
    motion = Motion("ants", verdict.turns, farm.ants, streams, (farm.start, farm.end), text, rooms)
    return page(scene, motion, red_rings="fault")


def _tracks(replay: Replay) -> tuple[dict[int, int], dict[int, list[str]]]:
    """For each ant that moved, the turns before it did, and its room after each turn since."""
    delays: dict[int, int] = {}
    tracks: dict[int, list[str]] = {}
    for turn, moves in enumerate(replay.played):
        for ant, room in moves:
            track = tracks.setdefault(ant, [replay.farm.start])
            waits = turn - delays.setdefault(ant, turn) - (len(track) - 1)
            track += [*track[-1:] * waits, room]
    return delays, tracks


def _disjoint_routes(farm: Farm, ways: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """The ways that share no room with an earlier one, those that arrive first."""
    disjoint, taken = [], set[str]()
    for way in sorted(dict.fromkeys(ways), key=lambda way: way[-1] != farm.end):
        inner = set(way) - {farm.start, farm.end}
        if taken.isdisjoint(inner) and len(set(way)) == len(way):
            disjoint.append(way)
            taken |= inner
    return disjoint
