"""One agent's cheapest way among moving obstacles: safe-interval path planning.

The method is that of Phillips and Likhachev (2011). A set of turns is an ``int`` with a bit for
each, negative if it goes on for ever, so the safe intervals of a state are its runs of zeros.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import pairwise
from typing import TypeAlias

from ..._costs import ROUNDING, with_slack
from .floor import Floor
from .problem import Clock, Problem, Track

_HASTE = 0.05

_Step: TypeAlias = "tuple[int, int, _Step | None]"  # A state, the turn of arrival, the step before.


@dataclass
class Closures:
    """The turns in which a state may not be occupied, and in which a move may not end."""

    states: dict[int, int] = field(default_factory=dict)
    moves: dict[tuple[int, int], int] = field(default_factory=dict)

    def toggle(self, track: Track, floor: Floor) -> None:
        """Close a track's cells, and the moves that would meet its own; or open them again."""
        states, moves, previous = self.states, self.moves, track[0]
        for turn, state in enumerate(track):
            states[state] = states.get(state, 0) ^ 1 << turn
            if state != previous:
                moves[state, previous] = moves.get((state, previous), 0) ^ 1 << turn
                for move in floor.crossings[previous, state] if floor.has_crossings else ():
                    moves[move] = moves.get(move, 0) ^ 1 << turn
            previous = state
        states[previous] ^= -1 << len(track)

    def allow(self, track: Track) -> bool:
        """Whether nothing is in the way of a track, or of staying at its end."""
        states, moves = self.states, self.moves
        steps = enumerate(pairwise([track[0], *track]))
        is_hit = any((states.get(it[1], 0) | moves.get(it, 0)) >> turn & 1 for turn, it in steps)
        return not (is_hit or states.get(track[-1], 0) >> len(track))


def cheapest(
    problem: Problem, agent: int, closures: Closures, most: float, clock: Clock, haste: float = 0
) -> Track | None:
    """The cheapest track that settles at the agent's goal, if one costs at most so much.

    In ``haste``, a track with headings may be so large a share too costly, and is found sooner.
    """
    states = closures.states
    if states.get(problem.goals[agent], 0) < 0 or states.get(problem.starts[agent], 0) & 1:
        return None
    if problem.floor.is_unit:
        return _by_time(problem, agent, closures, most, clock)
    haste *= problem.floor.space.has_unit_costs()
    return _by_cost(problem, agent, closures, with_slack(most), clock, haste)


def _by_time(
    problem: Problem, agent: int, closures: Closures, latest: float, clock: Clock
) -> Track | None:
    """Where each turn costs 1, only the first arrival in an interval matters."""
    out, distance, goal = problem.out, problem.distances[agent], problem.goals[agent]
    states, moves, start = closures.states, closures.moves, problem.starts[agent]
    goal_free = states.get(goal, 0).bit_length()
    covered: dict[int, int] = {}  # For each state, the turns that a queued arrival can wait for.
    steps: list[_Step] = [(start, 0, None)]
    frontier: list[tuple[float, float, int]] = [(max(distance[start], goal_free), 0, 0)]
    while frontier and frontier[0][0] <= latest:
        state, turn, _ = step = steps[heappop(frontier)[2]]
        if state == goal and turn >= goal_free:
            return _unfold(step)
        if not len(steps) % 64:
            clock.tick()
        later = states.get(state, 0) >> turn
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


def _by_cost(
    problem: Problem, agent: int, closures: Closures, most: float, clock: Clock, haste: float
) -> Track | None:
    """A later arrival matters too, if it is cheaper than an earlier one and a wait.

    That is so if it has a lower *excess*: its cost, less that of waiting for as long.
    """
    floor, distance, goal = problem.floor, problem.distances[agent], problem.goals[agent]
    states, moves, first_pose = closures.states, closures.moves, problem.firsts[agent]
    goal_free, wait = states.get(goal, 0).bit_length(), floor.wait
    least_per_turn, noise = min(wait, 1) if floor.turn_time else wait, most * ROUNDING
    covered: defaultdict[int, dict[float, int]] = defaultdict(dict)  # By pose, and then by excess.
    steps: list[_Step] = [(problem.starts[agent], 0, None)]
    frontier: list[tuple[float, float, int, int, float]] = [
        (distance[first_pose], 0, 0, first_pose, 0)
    ]
    while frontier:
        _, _, number, pose, excess = heappop(frontier)
        cell, turn, _ = step = steps[number]
        if cell == goal and turn >= goal_free:
            return _unfold(step) + [goal] * int(floor.ends(problem.lasts[agent])[pose])
        if not number % 64:
            clock.tick()
        later = states.get(cell, 0) >> turn
        arrivals = (later ^ later - 1) >> 1 << turn + 1
        for neighbour, onward, delay, cost in floor.legs[pose]:
            closed, known, left = states.get(neighbour, 0), covered[onward], distance[onward]
            free = arrivals & -1 << turn + delay + 1 & ~(closed | moves.get((cell, neighbour), 0))
            more = excess + cost - wait * (delay + 1)
            for other, turns in known.items():
                if other <= more + noise:
                    free &= ~turns
            while free:
                first = free & -free
                arrival = first.bit_length() - 1
                total = more + wait * arrival + max(left, least_per_turn * (goal_free - arrival))
                if total > most:
                    break
                after = closed & -first
                known[more] = known.get(more, 0) | (after & -after) - first
                free &= ~known[more]
                heappush(frontier, (total + haste * left, left, len(steps), onward, more))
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
    go first in the next pass, where the others keep their tracks if they can. The result is
    ``None`` if some fail in every pass.
    """
    floor, shortest = problem.floor, problem.shortest()
    depths = [_aisle_behind(floor, goal) for goal in problem.goals]
    order = sorted(range(len(shortest)), key=lambda agent: (-depths[agent], shortest[agent]))
    reversal = 2 * (floor.turn_time or 0)
    most = 3 * max(shortest, default=0) + len(shortest) * (floor.least + reversal)
    to_turn = (1 << reversal + 1) - 2  # Each has the time to face a way out of its start.
    tracks: dict[int, Track] = {}
    for _ in range(passes):
        closures, earlier, tracks = Closures(dict.fromkeys(problem.starts, to_turn)), tracks, {}
        for agent in order:
            closures.states[problem.starts[agent]] ^= to_turn
            is_kept = agent in earlier and closures.allow(earlier[agent])
            if (
                track := earlier[agent]
                if is_kept
                else cheapest(problem, agent, closures, most, clock, _HASTE)
            ):
                closures.toggle(track, floor)
                tracks[agent] = track
        if len(tracks) == len(order):
            return [tracks[agent] for agent in range(len(order))]
        order = [agent for agent in order if agent not in tracks] + list(tracks)
    return None


def _aisle_behind(floor: Floor, goal: int) -> int:
    """How many cells lead up to a goal with no other way in."""
    aisle, cell, moves_into = {goal}, goal, floor.space.moves(reverse=True)
    while len(entrances := dict(moves_into(cell))) == 1 and aisle.isdisjoint(entrances):
        (cell,) = entrances
        aisle.add(cell)
    return len(aisle) - 1
