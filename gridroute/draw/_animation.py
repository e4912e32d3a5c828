"""Ants, agents, fleets and people on the move, as one HTML page."""

from collections.abc import Iterable, Sequence
from itertools import chain, groupby, pairwise
from math import inf
from typing import Any

from .._crowds.agents import Fleet, Plan
from .._crowds.agents.fleet import recording_of
from .._crowds.agents.problem import arrival
from .._crowds.evacuation.result import Evacuation, plan_of
from .._crowds.lemin import Schedule
from .._errors import InvalidInputError, show
from .._world import Grid, Path
from .._world.grid import letter_at
from ._layers import Drawable, Layers, check_states, floor_of, layers_of
from ._player import Page
from ._scene import INK, Scene, as_text, route_colour
from ._timed import timed_page


def html(
    world: Drawable, motion: Schedule[Any] | Plan[Any] | Fleet[Any] | Evacuation[Any] | Path[Any]
) -> str:
    """Animate ants, agents or people turn by turn, as a page that plays, steps, zooms and pans.

    The page is self-contained and loads nothing. Save it as UTF-8.

    Args:
        world: The :class:`~gridroute.Grid`, :class:`~gridroute.Farm` or
            :class:`~gridroute.Graph` in which they move, or a built-in rule on one.
        motion: A :class:`~gridroute.Schedule`, a :class:`~gridroute.Plan`, an
            :class:`~gridroute.Evacuation`, or a :class:`~gridroute.Fleet` that was made with
            ``record=True``. A :class:`~gridroute.Path` is played among the doors, movers and
            patrols of its :class:`~gridroute.Timed`, which is then the world.

    Returns:
        The text of the page.

    Raises:
        InvalidInputError: The motion has a state that is not in the world, or the fleet has
            recorded nothing.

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
    if isinstance(motion, Fleet):
        return _fleet_page(world, motion)
    if isinstance(motion, Evacuation):
        return _evacuation_page(world, motion)
    if isinstance(motion, Path):
        return timed_page(world, motion)
    raise InvalidInputError(
        f"expected a Schedule, a Plan, a Fleet, an Evacuation or a Path, not {show(motion)}"
    )


def _moves_of(tracks: Iterable[Sequence[Any]]) -> Iterable[tuple[Any, Any]]:
    return chain.from_iterable(map(pairwise, tracks))


def _schedule_page(world: Drawable, schedule: Schedule[Any]) -> str:
    """The ants of a route set out one turn apart, so the page does not grow with their number."""
    page, first = Page.of(world, layers_of(world, (), None, schedule)), schedule.routes[0][0].states
    motion = {
        "total": sum(ants for _, ants in schedule.routes),
        "ends": page.rooms([first[0], first[-1]]),
        "routes": [
            {"track": page.rooms(path.states), "colour": route_colour(number), "ants": ants}
            for number, (path, ants) in enumerate(schedule.routes)
        ],
    }
    moves = _moves_of(path.states for path, _ in schedule.routes)
    return page.text("ants", schedule.turns, moves, motion)


def _plan_page(world: Drawable, plan: Plan[Any]) -> str:
    check_states(world, {state for path in plan.paths for state in path})
    page, agents = Page.of(world, Layers()), []
    for agent, path in enumerate(plan.paths):
        headings = plan.headings[agent] if plan.headings else ("",)
        track = page.rooms(path[: max(arrival(path), arrival(headings)) + 1])
        agents.append(
            {"colour": route_colour(agent), "track": track, "headings": "".join(headings)}
        )
    return page.text("agents", plan.makespan, _moves_of(plan.paths), {"agents": agents})


def _fleet_page(world: Drawable, fleet: Fleet[Any]) -> str:
    frames = recording_of(fleet)
    every_stop = dict.fromkeys(stop for frame in frames for stop in frame.stops if stop is not None)
    walls = dict.fromkeys(
        wall for its, _ in groupby(it.walls for it in frames) for wall in sorted(its)
    )
    check_states(world, {*every_stop, *chain.from_iterable(it.positions for it in frames)} - {None})
    page = Page.of(world, Layers())
    _draw_stations(page.scene, floor_of(world), every_stop)
    agents, tracks = [], []
    for agent in range(len(frames[-1].positions)):
        seen = [
            (turn, it)
            for turn, it in enumerate(frames)
            if it.positions[agent:][:1] not in ((), (None,))
        ]
        tracks.append([frame.positions[agent] for _, frame in seen])
        stops = groupby(seen, key=lambda it: it[1].stops[agent])
        agents.append(
            {
                "colour": route_colour(agent),
                "since": seen[0][0] if seen else 0,
                "track": page.rooms(tracks[-1]),
                "headings": "".join(it.headings[agent] or " " for _, it in seen if it.headings),
                "stops": [
                    [next(turns)[0], *page.rooms([stop] * (stop is not None))]
                    for stop, turns in stops
                ],
            }
        )
    doors = [
        {"room": page.room(it), "spans": _spans(it in frame.walls for frame in frames)}
        for it in walls
    ]
    motion = {"agents": agents, "reached": [frame.reached for frame in frames], "doors": doors}
    return page.text("fleet", len(frames) - 1, _moves_of(tracks), motion)


def _spans(flags: Iterable[bool]) -> list[list[int]]:
    """The first turn of each run of true flags, and the turn after its last."""
    changes = [turn for turn, (a, b) in enumerate(pairwise([False, *flags, False])) if a != b]
    return [changes[at : at + 2] for at in range(0, len(changes), 2)]


def _draw_stations(scene: Scene, floor: object, stops: Iterable[Any]) -> None:
    """A faint square for each stop. One that the map marks with a letter has that, and its tint."""
    letters = {stop: letter_at(floor, stop) if isinstance(floor, Grid) else "" for stop in stops}
    marks, side = sorted(filter(str.isalnum, set(letters.values()))), scene.unit * 0.92
    for stop, letter in letters.items():
        x, y = (middle - side / 2 for middle in scene.place(stop))
        tint = route_colour(marks.index(letter)) if letter in marks else INK
        scene.add("rect", "", x=x, y=y, width=side, height=side, fill=tint, opacity=0.18)
        if letter in marks:
            corner, words = f"translate({x:g} {y + side:g})", f"<text>{as_text(letter)}</text>"
            scene.add("g", words, transform=corner, font_size=side * 0.4, fill=INK)


def _evacuation_page(world: Drawable, evacuation: Evacuation[Any]) -> str:
    """The script draws the links itself, since it marks those that are full in each turn."""
    (people, streams), exits = plan_of(evacuation), list(evacuation.by_exit)
    check_states(world, [*people, *exits, *chain.from_iterable(evacuation.by_link)])
    page = Page.of(world, Layers(exits=exits))
    links: dict[tuple[Any, Any], dict[str, Any]] = {}
    for room, next_room, length, limit, first, end, rate in streams:
        ends, known = page.rooms([room, next_room]), None if limit == inf else limit
        link = {"ends": ends, "length": length, "limit": known, "runs": []}
        links.setdefault((room, next_room), link)["runs"].append([first, end, rate])
    motion = {
        "total": sum(people.values()),
        "exits": page.rooms(exits),
        "homes": [[page.room(room), count] for room, count in people.items()],
        "links": list(links.values()),
    }
    return page.text("people", evacuation.turns, links, motion)
