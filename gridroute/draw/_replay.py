"""A lem-in solver's own moves as a page, up to and with the turn of its first fault."""

from itertools import groupby, islice, pairwise

from .._crowds.lemin import Farm
from .._crowds.lemin.judge import Verdict
from .._crowds.lemin.replay import LEFT_BEHIND, Replay
from .._errors import printable
from .._questions.routes import find_path
from .._world import Path
from ._layers import Layers
from ._player import Stage
from ._scene import INK, route_colour

_MOST_UNMOVED = 20


def replay_page(replay: Replay, verdict: Verdict) -> str:
    """Animate the moves as they were written."""
    farm, fault = replay.farm, replay.fault
    delays, tracks = _tracks(replay)
    blamed = _blamed(replay, tracks)
    last_moves: dict[int, list[str]] = {ant: [] for ant in [*tracks, *blamed]}
    for ant, room in replay.faulty_turn:  # A move to no room of the farm cannot be drawn.
        last_moves.setdefault(ant, []).extend([room] if room in farm.rooms else [])
    walked = {ant: tracks.get(ant, [farm.start]) for ant in last_moves}
    legal = {
        ant
        for ant, rooms in last_moves.items()
        if len(rooms) == 1 and replay.has_tunnel(walked[ant][-1], rooms[0])
    } - {fault and fault.ant}
    whole = (walked[ant] + rooms * (ant in legal) for ant, rooms in last_moves.items())
    ways = [tuple(room for room, _ in groupby(track)) for track in whole if len(track) > 1]
    disjoint = _disjoint_routes(farm, ways)
    colours = {route[1]: route_colour(number) for number, route in enumerate(disjoint)}
    routes = [(Path(route, len(route) - 1, route[1:]), "") for route in disjoint]
    page = Stage(farm).page(Layers(routes, lanes=_led_to_the_end(farm, disjoint)))
    ends = page.rooms([farm.start, farm.end])
    ants = [
        {
            "name": str(ant),
            "colour": colours.get([*walked[ant], *rooms, ""][1], INK),
            "delay": delays.get(ant, 0),
            "track": page.rooms(walked[ant]),
            "lastMoves": page.rooms(rooms),
            "mayArrive": ant in legal or not rooms,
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
    moves = [move for ant, rooms in last_moves.items() for move in pairwise(walked[ant] + rooms)]
    return page.text("replay", len(replay.played) + bool(written), moves, motion)


def _blamed(replay: Replay, tracks: dict[int, list[str]]) -> dict[int, None]:
    """The ants at fault. Of those that were left in the start, only the first few are drawn."""
    farm, fault = replay.farm, replay.fault
    if fault and fault.rule == LEFT_BEHIND:
        unmoved = islice(
            (ant for ant in range(1, farm.ants + 1) if ant not in tracks), _MOST_UNMOVED
        )
        return dict.fromkeys([*[ant for ant in tracks if tracks[ant][-1] != farm.end], *unmoved])
    return (
        dict.fromkeys(it for it in (fault.ant, fault.other_ant) if it is not None) if fault else {}
    )


def _led_to_the_end(farm: Farm, routes: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Each route with a likely way on, so that a short one fills only part of its lane."""
    graph, taken, lanes = farm.to_graph(), {room for route in routes for room in route}, []
    for route in routes:
        rest = find_path(graph, route[-1], farm.end, avoid=taken)
        lanes.append(route[:-1] + rest.states if rest else route)
        taken.update(lanes[-1])
    return lanes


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
