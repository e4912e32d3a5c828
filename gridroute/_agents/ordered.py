"""Planning one agent at a time, each around those before it (Erdmann and Lozano-Pérez, 1987).

It may fail where a plan exists, but it is not lost in one-way aisles. There a robot that parks
shuts the way for all, so those whose goals lie deepest in an aisle go first.
"""

from .problem import Clock, Problem, Track
from .sipp import Closures, quickest


def ordered_plan(problem: Problem, clock: Clock, passes: int) -> list[Track] | None:
    """A plan, or ``None`` if some agents fail in every pass. Those go first in the next."""
    shortest = problem.shortest()
    depths = [_aisle_behind(problem, goal) for goal in problem.goals]
    order = sorted(range(len(shortest)), key=lambda agent: (-depths[agent], shortest[agent]))
    latest = 3 * max(shortest, default=0) + len(shortest)
    for _ in range(passes):
        closures, tracks = Closures(), dict[int, Track]()
        for agent in order:
            if track := quickest(problem, agent, closures, latest, clock):
                closures.toggle(track)
                tracks[agent] = track
        if len(tracks) == len(order):
            return [tracks[agent] for agent in range(len(order))]
        order = [agent for agent in order if agent not in tracks] + list(tracks)
    return None


def _aisle_behind(problem: Problem, goal: int) -> int:
    """How many states lead up to a goal with no other way in."""
    aisle, state = {goal}, goal
    while len(entrances := problem.into[state]) == 1 and entrances[0] not in aisle:
        aisle.add(state := entrances[0])
    return len(aisle) - 1
