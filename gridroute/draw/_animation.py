"""Ants, agents, fleets and people on the move, as one HTML page."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, groupby, pairwise
from math import inf
from typing import Any, TypeAlias

from .._crowds.agents import Fleet, Plan
from .._crowds.agents.fleet import recording_of
from .._crowds.agents.problem import arrival
from .._crowds.evacuation.result import Evacuation, plan_of
from .._crowds.lemin import Schedule
from .._errors import InvalidInputError, show
from .._questions.classics import Solution
from .._questions.routes import Search
from .._world import Grid, Path, TextBoard
from .._world.grid import letter_at
from ._layers import (
    Drawable,
    Layers,
    Positions,
    as_path,
    check_states,
    checked_positions,
    drawable,
    floor_of,
    layers_of,
)
from ._player import Stage, rounded
from ._scene import INK, Scene, as_text, route_colour
from ._search import search_page
from ._timed import timed_page

Motion: TypeAlias = (
    Schedule[Any] | Plan[Any] | Fleet[Any] | Evacuation[Any] | Path[Any] | Solution | Search[Any]
)


def html(world: Drawable | TextBoard, motion: Motion, *, positions: Positions | None = None) -> str:
    """Animate a crowd, a path or a search, as a page that plays, steps, zooms and pans.

    The page is self-contained and loads nothing. Save it as UTF-8.

    Args:
        world: As for :func:`svg`.
        motion: A :class:`~gridroute.Schedule`, a :class:`~gridroute.Plan`, an
            :class:`~gridroute.Evacuation`, or a :class:`~gridroute.Fleet` that was made with
            ``record=True``. A :class:`~gridroute.Path` is played among the doors, movers and
            patrols of its :class:`~gridroute.Timed`, which is then the world. A
            :class:`~gridroute.Search` must not have begun, and is run to its end.
        positions: As for :func:`svg`.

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
    world, motion = drawable(world), as_path(motion)
    pages: dict[type, Callable[[Stage, Any], str]] = {
        Schedule: _schedule_page,
        Plan: _plan_page,
        Fleet: _fleet_page,
        Evacuation: _evacuation_page,
        Path: timed_page,
        Search: search_page,
    }
    for kind, page in pages.items():
        if isinstance(motion, kind):
            return page(Stage(world, checked_positions(world, positions)), motion)
    raise InvalidInputError(
        f"expected a Schedule, Plan, Fleet, Evacuation, Path or Search, not {show(motion)}"
    )


def _moves_of(tracks: Iterable[Sequence[Any]]) -> Iterable[tuple[Any, Any]]:
    return chain.from_iterable(map(pairwise, tracks))


def _schedule_page(stage: Stage, schedule: Schedule[Any]) -> str:
    """The ants of a route set out one turn apart, so the page does not grow with their number."""
    page, first = (
        stage.page(layers_of(stage.world, (), None, schedule)),
        schedule.routes[0][0].states,
    )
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


def _plan_page(stage: Stage, plan: Plan[Any]) -> str:
    check_states(stage.world, {state for path in plan.paths for state in path})
    page, agents = stage.page(Layers()), []
    for agent, path in enumerate(plan.paths):
        headings = plan.headings[agent] if plan.headings else ("",)
        track = page.rooms(path[: max(arrival(path), arrival(headings)) + 1])
        agents.append(
            {"colour": route_colour(agent), "track": track, "headings": "".join(headings)}
        )
    return page.text("agents", plan.makespan, _moves_of(plan.paths), {"agents": agents})


def _fleet_page(stage: Stage, fleet: Fleet[Any]) -> str:
    frames = recording_of(fleet)
    every_stop = dict.fromkeys(stop for frame in frames for stop in frame.stops if stop is not None)
    walls = dict.fromkeys(
        wall for its, _ in groupby(it.walls for it in frames) for wall in sorted(its)
    )
    check_states(
        stage.world, {*every_stop, *chain.from_iterable(it.positions for it in frames)} - {None}
    )
    page = stage.page(Layers())
    _draw_stations(page.scene, floor_of(stage.world), every_stop)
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


def _evacuation_page(stage: Stage, evacuation: Evacuation[Any]) -> str:
    """The script draws the links itself, since it marks those that are full in each turn."""
    (people, streams, sizes), exits = plan_of(evacuation), list(evacuation.by_exit)
    check_states(stage.world, [*people, *exits, *chain.from_iterable(evacuation.by_link)])
    page = stage.page(Layers(exits=exits))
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
        "sizes": [[page.room(room), size] for room, size in sizes.items()],
        "unused": [
            rounded(page.scene.line(a, b))
            for a, b in page.scene.links
            if (a, b) not in links and (b, a) not in links
        ],
    }
    return page.text("people", evacuation.turns, links, motion)
