"""A problem of many agents, with its states numbered, as the solvers see it."""

import operator
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, TypeAlias

from ..._engine.fields import tables_of_moves
from ..._errors import InvalidInputError, SearchLimitError, show
from ..._space import Space
from ..._space.query import fixed_budget
from ..._world import S
from ..unit import UNREACHABLE, Distances, Neighbours, ResumableDistances, UnitSpace

# An agent's state at each turn, up to its final arrival. Its cost is its length less one.
Track: TypeAlias = list[int]
# Whole fields in lists are quicker and smaller, once the searches cover this share of the world.
_LOCAL_SHARE = 1 / 16


class Clock:
    """The time that a search has left."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._deadline = seconds, time.monotonic() + seconds

    def tick(self) -> None:
        """Give up if the time is over."""
        if time.monotonic() >= self._deadline:
            raise SearchLimitError(
                f"gave up after {self._seconds:g} seconds with no answer; raise time_limit"
            )


@dataclass(frozen=True)
class Problem:
    """The moves from and into each state, and for each agent its ends and its distance field."""

    out: Neighbours
    into: Neighbours
    two_way: bool
    starts: list[int]
    goals: list[int]
    distances: Sequence[Distances]

    def options(self, agent: int, state: int) -> list[int]:
        """Where an agent may be next, without the one-way moves that would cut it off."""
        distance, near = self.distances[agent], [*self.out[state], state]
        if self.two_way or distance[state] == UNREACHABLE:
            return near
        return [at for at in near if distance[at] < UNREACHABLE]

    def shortest(self) -> list[int]:
        """What each agent would pay if it were alone."""
        return [field[start] for field, start in zip(self.distances, self.starts, strict=True)]

    def count_states(self, most: int) -> int:
        """How many states the agents can reach, counted no further than ``most``."""
        states, seen = list(self.starts), set(self.starts)
        for state in states:
            if len(states) >= most:
                break
            states += [at for at in self.out[state] if at not in seen]
            seen.update(self.out[state])
        return len(states)


def checked_ends(
    space: Space[S], starts: Iterable[Any], goals: Iterable[Any]
) -> tuple[list[S], list[S]]:
    """Return the starts and the goals as lists of states, one of each for every agent."""
    ends = distinct_states(space, starts, "start"), distinct_states(space, goals, "goal")
    if len(ends[0]) != len(ends[1]):
        raise InvalidInputError(
            f"each agent needs a start and a goal, but there are {len(ends[0])} starts "
            f"and {len(ends[1])} goals"
        )
    return ends


def distinct_states(space: Space[S], states: Iterable[Any], role: str) -> list[S]:
    """Check a state for each agent."""
    agents: dict[S, int] = {}
    for agent, given in enumerate(space.in_order(states, f"{role}s")):
        try:
            state = space.check(given)
        except InvalidInputError as error:
            raise InvalidInputError(f"the {role} of agent {agent}: {error}") from None
        if agents.setdefault(state, agent) != agent:
            raise InvalidInputError(
                f"agents {agents[state]} and {agent} share the {role} {show(state)}; "
                f"each needs its own"
            )
    return list(agents)


def seeded(seed: Any) -> Random:
    """The generator for a user's seed."""
    try:
        return Random(operator.index(seed))
    except TypeError:
        raise InvalidInputError(f"seed must be an int, not {show(seed)}") from None


def arrival(states: Sequence[object]) -> int:
    """The turn from which a sequence of states stays at its last one."""
    turn = len(states) - 1
    while turn and states[turn - 1] == states[-1]:
        turn -= 1
    return turn


def tracks_of(configurations: Sequence[Sequence[int]]) -> list[Track]:
    """Turn every agent's state at each turn into a track for each agent."""
    return [list(states[: arrival(states) + 1]) for states in zip(*configurations, strict=True)]


def state_at(track: Track, turn: int) -> int:
    """Where an agent is in a turn. After its track ends it stays at its goal."""
    return track[turn] if turn < len(track) else track[-1]


def padded(tracks: Sequence[Track]) -> list[list[int]]:
    """Each agent's state at every turn until the last of them has arrived."""
    turns = max(map(len, tracks), default=0)
    return [track + track[-1:] * (turns - len(track)) for track in tracks]


def total_cost(tracks: Iterable[Track]) -> int:
    """The sum of the arrival times."""
    return sum(len(track) - 1 for track in tracks)


def numbered(
    space: Space[S], starts: list[S], goals: list[S], clock: Clock, any_goal: bool = False
) -> tuple[Problem | None, Sequence[S]]:
    """The problem, or ``None`` if some agent could not arrive even alone; and the states.

    It looks at no more of the world than the trips need. With ``any_goal``,
    every agent's distance to every goal will be asked for.
    """
    units = UnitSpace(space, starts)
    problem = _local_problem(units, goals, clock, any_goal)
    if problem is None:
        units = UnitSpace(space, starts)
        problem = _whole_problem(units, goals, clock)
    if problem is None or any(map(space.is_wall, starts)):
        return None, units.states
    if not any_goal and UNREACHABLE in problem.shortest():
        return None, units.states
    return problem, units.states


def _local_problem(
    units: UnitSpace[S], goals: list[S], clock: Clock, any_goal: bool
) -> Problem | None:
    """The problem with distances that are found on demand; ``None`` unless the trips are short."""
    space = units.space
    if not space.has_unit_costs():
        return None
    starts, ends = list(range(len(goals))), list(map(units.number, goals))
    out = units.neighbours(reverse=False)
    into = out if units.reversible else units.neighbours(reverse=True)
    fields, spare = [], space.size * _LOCAL_SHARE
    for start, end in zip(starts, ends, strict=True):
        clock.tick()
        fields.append(ResumableDistances(into, end))
        if not all(fields[-1].search(it, spare) for it in (starts if any_goal else [start])):
            return None
        spare -= len(fields[-1].reached)
    return Problem(out, into, units.reversible, starts, ends, fields)


def _whole_problem(units: UnitSpace[S], goals: list[S], clock: Clock) -> Problem | None:
    """The problem with every reachable state listed; ``None`` if a goal is not among them."""
    budget = fixed_budget(units.space)

    def hold(states: int) -> None:
        clock.tick()
        budget.hold(states)

    adjacency = units.adjacency(hold, lambda moves: False)
    if not all(goal in adjacency.numbers for goal in goals):
        return None
    starts, ends = list(range(len(goals))), [adjacency.numbers[goal] for goal in goals]
    fields, tables = [], tables_of_moves(units.space, adjacency.states, goals, UNREACHABLE)
    for table in tables or (adjacency.distances_to([end]) for end in ends):
        clock.tick()
        fields.append(table)
    return Problem(adjacency.out, adjacency.into, adjacency.two_way, starts, ends, fields)
