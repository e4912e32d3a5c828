"""The least sum of costs in a tiny, crowded world, by A* over the states of all agents at once.

Where agents must shuffle like the tiles of a puzzle, conflict-based search splits without end.
Here a turn is taken one agent at a time (Standley, 2010), on the engine's generic loop.
"""

from collections.abc import Iterator
from operator import getitem

from ..._engine.best_first import BestFirst
from ..._space import UNLIMITED
from .problem import Clock, Problem, Track, tracks_of

# Where the agents are, where the first few go in this turn, and a bit for each that has arrived.
_Joint = tuple[tuple[int, ...], tuple[int, ...], int]


def joint_plan(problem: Problem, clock: Clock) -> list[Track]:
    """The cheapest plan of a problem that has one."""
    floor, goal = problem.floor, tuple(problem.goals)

    def moves(joint: _Joint) -> Iterator[tuple[_Joint, float]]:
        clock.tick()
        now, chosen, arrived = joint
        agent = len(chosen)
        here, stays = now[agent], arrived | 1 << agent
        options: list[tuple[int, int, float]] = [(here, stays, 0)] if here == goal[agent] else []
        if arrived != stays:
            options += [(end, arrived, cost) for end, cost in floor.costs[here].items()]
            options.append((here, arrived, floor.wait))
        made = set(zip(now, chosen, strict=False))
        for state, flags, cost in options:
            if state not in chosen and made.isdisjoint(
                [(state, here), *floor.crossings[here, state]]
            ):
                further = (*chosen, state)
                yield (further, (), flags) if agent + 1 == len(now) else (now, further, flags), cost

    def estimate(joint: _Joint) -> float:
        now, chosen, _ = joint
        return sum(map(getitem, problem.distances, chosen + now[len(chosen) :]))

    start: _Joint = tuple(problem.starts), (), 0
    search = BestFirst(moves, UNLIMITED, heuristic=estimate)
    route = search.run([start], lambda at: at[0] == goal)
    return tracks_of([now for now, chosen, _ in route or () if not chosen])
