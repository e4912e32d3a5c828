"""Turning on the spot: who can move meanwhile, and the headings along a track."""

from collections import defaultdict, deque
from collections.abc import Mapping
from itertools import groupby, pairwise

from .floor import HEADINGS, Floor
from .problem import Clock, Problem, Track, tracks_of


def towards(heading: int, wanted: int) -> int:
    """The heading after the next right angle. A reversal goes clockwise."""
    return wanted if (wanted - heading) % 2 else heading % 4 + 1


def unblocked(wishes: Mapping[int, int]) -> dict[int, int]:
    """Of moves from cell to cell, those that can be made. Whoever stays has its own as its wish."""
    moves, follower = dict(wishes), {end: cell for cell, end in wishes.items() if end != cell}
    for cell, end in wishes.items():
        while cell == end and cell in follower:
            cell = end = follower.pop(cell)
            moves[cell] = cell
    return moves


def with_rotations(problem: Problem, tracks: list[Track], clock: Clock) -> list[Track]:
    """Play a plan that leaves turning out. Agents enter each cell in the same order as before.

    So delays cause no deadlock (Hönig et al., 2019), and a plan exists with headings if it does
    without.
    """
    floor, poses, now = problem.floor, list(problem.firsts), list(problem.starts)
    entries = sorted(
        (turn, agent, there)
        for agent, track in enumerate(tracks)
        for turn, (here, there) in enumerate(pairwise(track))
        if here != there
    )
    queues, routes = defaultdict[int, deque[int]](deque), [deque[int]() for _ in tracks]
    for _, agent, cell in entries:
        queues[cell].append(agent)
        routes[agent].append(cell)
    configurations, still = [tuple(now)], [0] * len(now)
    while any(routes):
        clock.tick()
        legs = {
            agent: next(leg for leg in floor.legs[poses[agent]] if leg.cell == route[0])
            for agent, route in enumerate(routes)
            if route and queues[route[0]][0] == agent
        }
        ready = {now[agent]: leg.cell for agent, leg in legs.items() if leg.delay <= still[agent]}
        moves = unblocked({cell: ready.get(cell, cell) for cell in now})
        for agent, cell in enumerate(now):
            still[agent] += 1
            if moves[cell] != cell:
                now[agent], poses[agent], still[agent] = (
                    routes[agent].popleft(),
                    legs[agent].pose,
                    0,
                )
                queues[now[agent]].popleft()
        configurations.append(tuple(now))
    ends = zip(tracks_of(configurations), problem.lasts, poses, strict=True)
    return [track + track[-1:] * int(floor.ends(last)[pose]) for track, last, pose in ends]


def headings_along(floor: Floor, track: Track, first: int, last: int) -> tuple[str, ...]:
    """The heading at each turn. An agent turns as soon as it stands still."""
    stays = [(cell, len(list(turns))) for cell, turns in groupby(track)]
    needed = [floor.directions[a][b] for (a, _), (b, _) in pairwise(stays)] + [last // floor.size]
    heading, headings = first // floor.size or next(filter(None, needed), 1), list[int]()
    for (_, turns), wanted in zip(stays, needed, strict=True):
        for turn in range(turns):
            if turn and wanted not in (0, heading) and not turn % (floor.turn_time or 1):
                heading = towards(heading, wanted)
            headings.append(heading)
        heading = wanted or heading
    headings[-1] = heading  # Where turning takes no time.
    return tuple(str(HEADINGS[it]) for it in headings)
