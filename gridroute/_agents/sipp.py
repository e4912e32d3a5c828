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
