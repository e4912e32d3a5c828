"""Lazy constraints addition search (Okumura, 2023): complete, and quick to a first plan.

It is a depth-first search over configurations, each the state of every agent. A configuration's
successors come one at a time from PIBT. Whenever the search returns to one, it fixes the moves of
a few more agents beforehand, so in the end every successor is tried.
"""

from collections.abc import Iterator
from itertools import product
from random import Random

from ..._kernels import ancestry
from .pibt import Turn
from .problem import Clock, Problem, Track, tracks_of

Configuration = tuple[int, ...]

_RESTART_CHANCE = 0.001


def first_plan(problem: Problem, rng: Random, clock: Clock) -> list[Track] | None:
    """A plan, or ``None`` once every reachable configuration has been seen."""
    start, goal = tuple(problem.starts), tuple(problem.goals)
    shortest = problem.shortest()
    farthest_first = sorted(range(len(start)), key=lambda agent: -shortest[agent])
    rank = {agent: place for place, agent in enumerate(farthest_first)}
    parents: dict[Configuration, Configuration] = {}
    visits = {start: (farthest_first, _constraints(problem, rng, start, farthest_first))}
    stack = [start]
    while stack:
        clock.tick()
        now = stack[-1]
        if now == goal:
            return tracks_of(ancestry(parents, now)[::-1])
        order, constraints = visits[now]
        if (fixed := next(constraints, None)) is None:
            stack.pop()
            continue
        following = Turn(problem, rng, now, parents.get(now, now)).play(fixed, order)
        if following in visits:
            stack.append(start if rng.random() < _RESTART_CHANCE else following)
        elif following:
            # Whoever has been away from its goal the longest goes first.
            away = [agent for agent in order if following[agent] != goal[agent]]
            home = [agent for agent in order if following[agent] == goal[agent]]
            order = away + sorted(home, key=rank.__getitem__)
            parents[following] = now
            visits[following] = order, _constraints(problem, rng, following, order)
            stack.append(following)
    return None


def _constraints(
    problem: Problem, rng: Random, now: Configuration, order: list[int]
) -> Iterator[tuple[tuple[int, int], ...]]:
    """Every way to fix the moves of no agent, of the first, of the first two, and so on."""
    options: list[list[tuple[int, int]]] = []
    yield ()
    for agent in order:
        options.append([(agent, state) for state in problem.options(agent, now[agent])])
        rng.shuffle(options[-1])
        yield from product(*options)
