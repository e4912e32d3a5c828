"""One agent's quickest way among moving obstacles: safe-interval path planning.

The method is that of Phillips and Likhachev (2011). A set of turns is an ``int`` with a bit for
each, negative if it goes on for ever, so the safe intervals of a state are its runs of zeros.
"""

from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import TypeAlias

from .problem import Clock, Problem, Track

_Step: TypeAlias = "tuple[int, int, _Step | None]"  # A state, the turn of arrival, the step before.


@dataclass
class Closures:
    """The turns in which a state may not be occupied, and in which a move may not end."""

    states: dict[int, int] = field(default_factory=dict)
    moves: dict[tuple[int, int], int] = field(default_factory=dict)

    def toggle(self, track: Track) -> None:
        """Close a track's states and the reverse of its moves to others, or open them again."""
        states, moves, previous = self.states, self.moves, track[0]
        for turn, state in enumerate(track):
            states[state] = states.get(state, 0) ^ 1 << turn
            if state != previous:
                moves[state, previous] = moves.get((state, previous), 0) ^ 1 << turn
            previous = state
        states[previous] ^= -1 << len(track)


def quickest(
    problem: Problem, agent: int, closures: Closures, latest: int, clock: Clock
) -> Track | None:
    """The track that settles at the agent's goal soonest, if one does by turn ``latest``."""
    out, distance, goal = problem.out, problem.distances[agent], problem.goals[agent]
    states, moves, start = closures.states, closures.moves, problem.starts[agent]
    if states.get(goal, 0) < 0 or states.get(start, 0) & 1:
        return None
    goal_free = states.get(goal, 0).bit_length()
    covered: dict[int, int] = {}  # For each state, the turns that a queued arrival can wait for.
    steps: list[_Step] = [(start, 0, None)]
    frontier = [(max(distance[start], goal_free), 0, 0)]
    while frontier and frontier[0][0] <= latest:
        state, turn, _ = step = steps[heappop(frontier)[2]]
        if state == goal and turn >= goal_free:
            return _unfold(step)
        if not len(steps) % 64:
            clock.tick()
        later = states.get(state, 0) >> turn | 1 << latest
        arrivals = (later ^ later - 1) >> 1 << turn + 1  # It must be gone when the state closes.
        for neighbour in out[state]:
            closed, known = states.get(neighbour, 0), covered.get(neighbour, 0)
            free = arrivals & ~(closed | known | moves.get((state, neighbour), 0))
            while free:
                first = free & -free
                arrival, left = first.bit_length() - 1, distance[neighbour]
                if arrival + left > latest:
                    break
                after = closed & -first
                covered[neighbour] = known = known | (after & -after) - first
                free &= ~known
                heappush(frontier, (max(arrival + left, goal_free), left, len(steps)))
                steps.append((neighbour, arrival, step))
    return None


def _unfold(step: _Step) -> Track:
    state, turn, before = step
    backwards = [state]
    while before:
        state, arrival, before = before
        backwards += [state] * (turn - arrival)
        turn = arrival
    return backwards[::-1]


def ordered_plan(problem: Problem, clock: Clock, passes: int) -> list[Track] | None:
    """Plan one agent at a time, each around those before it (Erdmann and Lozano-Pérez, 1987).

    It may fail where a plan exists, but it is not lost in one-way aisles. There a robot that parks
    shuts the way for all, so those whose goals lie deepest in an aisle go first. Agents that fail
    go first in the next pass, and the result is ``None`` if some fail in every pass.
    """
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
