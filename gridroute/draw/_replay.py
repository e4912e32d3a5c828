"""A lem-in solver's own moves as a page, up to and with the turn of its first fault."""

from itertools import groupby, pairwise

from .._crowds.lemin import Farm
from .._crowds.lemin.judge import Verdict
from .._crowds.lemin.replay import Replay
from .._errors import printable
from .._world import Path
from ._layers import Layers
from ._pictures import scene_of
from ._player import Page
from ._scene import INK, route_colour


def replay_page(replay: Replay, verdict: Verdict) -> str:
    """Animate the moves as they were written."""
    farm, fault = replay.farm, replay.fault
    delays, tracks = _tracks(replay)
    ways = [tuple(room for room, _ in groupby(track)) for track in tracks.values()]
    disjoint = _disjoint_routes(farm, ways)
    colours = {route[1]: route_colour(number) for number, route in enumerate(disjoint)}
    routes = [(Path(route, len(route) - 1, route[1:]), "") for route in disjoint]
    page = Page(scene_of(farm, Layers(routes)), is_board=False)
    ends = page.rooms([farm.start, farm.end])
    blamed = [ant for ant in (fault.ant, fault.other_ant) if ant is not None] if fault else []
    last_moves: dict[int, list[str]] = {ant: [] for ant in [*tracks, *blamed]}
    for ant, room in replay.faulty_turn:  # A move to no room of the farm cannot be drawn.
        last_moves.setdefault(ant, []).extend([room] if room in farm.rooms else [])
    ants = [
        {
            "name": str(ant),
            "colour": colours.get(tracks[ant][1], INK) if ant in tracks else INK,
            "delay": delays.get(ant, 0),
            "track": page.rooms(tracks.get(ant, [farm.start])),
            "lastMoves": page.rooms(rooms),
            "isBlamed": ant in blamed,
            "isKnown": 1 <= ant <= farm.ants,
        }
        for ant, rooms in last_moves.items()
    ]
    written = " ".join(f"L{ant}-{room}" for ant, room in replay.faulty_turn)
    motion = {
        "total": farm.ants,
        "ends": ends,
        "ants": ants,
        "verdict": printable(str(verdict)),
        "isLegal": verdict.legal,
        "faultyTurn": printable(written),
    }
    moves = [move for way in ways for move in pairwise(way)]
    return page.text("replay", len(replay.played) + bool(written), moves, motion)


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
