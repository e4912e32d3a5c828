"""A problem of many agents, with its cells numbered, as the solvers see it."""

import operator
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf
from random import Random
from typing import Any, Protocol, Self, TypeAlias

from ..._errors import InvalidInputError, SearchLimitError, show
from ..._space import Space
from .distances import Distances
from .floor import Floor

# An agent's cell at each turn, until it has arrived for good and faces as it should.
Track: TypeAlias = list[int]
End: TypeAlias = tuple[Any, str | None]  # A place, and any heading.


class Neighbours(Protocol):
    """For each cell, the others that one move leads to."""

    def __getitem__(self, cell: int, /) -> Sequence[int]: ...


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
    """A floor, and for each agent its ends and the distances to its goal.

    Attributes:
        starts, goals: Their cells.
        firsts, lasts: Their poses.
        guides: Distances in which no move is free, to steer by.
    """

    floor: Floor
    out: Neighbours
    two_way: bool
    starts: Sequence[int]
    goals: Sequence[int]
    firsts: Sequence[int]
    lasts: Sequence[int]
    distances: Sequence[Distances]
    guides: Sequence[Distances]

    def options(self, agent: int, cell: int) -> list[int]:
        """Where an agent may be next, without the one-way moves that would cut it off."""
        distance, near = self.guides[agent], [*self.out[cell], cell]
        if self.two_way or distance[cell] == inf:
            return near
        return [at for at in near if distance[at] < inf]

    def shortest(self) -> list[float]:
        """What each agent would pay if it were alone."""
        return [field[first] for field, first in zip(self.distances, self.firsts, strict=True)]

    def cost(self, agent: int, track: Track) -> float:
        """What an agent pays for its moves, its turns on the spot and its waits."""
        floor, pose = self.floor, self.firsts[agent]
        if floor.is_unit:
            return len(track) - 1
        if floor.turn_time is None:
            return sum(floor.wait if a == b else floor.costs[a][b] for a, b in pairwise(track))
        paid, waits = list[float](), len(track) - 1
        for here, there in pairwise(track):
            if here != there:
                _, pose, delay, cost = next(it for it in floor.legs[pose] if it.cell == there)
                paid.append(cost)
                waits -= delay + 1
        turning = floor.ends(self.lasts[agent])[pose]
        return sum(paid) + turning + (waits - turning) * floor.wait

    def total_cost(self, tracks: Iterable[Track]) -> float:
        """What all the agents pay."""
        return sum(self.cost(agent, track) for agent, track in enumerate(tracks))

    def with_goals(self, order: Sequence[int]) -> Self:
        """The problem in which each agent has the goal of another."""
        names = "goals", "lasts", "distances", "guides"
        changes: Any = {name: [getattr(self, name)[at] for at in order] for name in names}
        return replace(self, **changes)


def checked_ends(
    space: Space[Any], starts: Iterable[Any], goals: Iterable[Any]
) -> tuple[list[End], list[End]]:
    """Return the starts and the goals as lists, with one of each for every agent."""
    ends = distinct_ends(space, starts, "start"), distinct_ends(space, goals, "goal")
    if len(ends[0]) != len(ends[1]):
        raise InvalidInputError(
            f"each agent needs a start and a goal, but there are {len(ends[0])} starts "
            f"and {len(ends[1])} goals"
        )
    return ends


def distinct_ends(space: Space[Any], given: Iterable[Any], role: str) -> list[End]:
    """Check an end for each agent."""
    ends, agents = list[End](), dict[Any, int]()
    for agent, end in enumerate(space.in_order(given, f"{role}s")):
        try:
            ends.append(space.split_heading(space.check(end)))
        except InvalidInputError as error:
            raise InvalidInputError(f"the {role} of agent {agent}: {error}") from None
        if agents.setdefault(place := ends[-1][0], agent) != agent:
            raise InvalidInputError(
                f"agents {agents[place]} and {agent} share the {role} {show(place)}; "
                f"each needs its own"
            )
    return ends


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
    """Turn every agent's cell at each turn into a track for each agent."""
    return [list(cells[: arrival(cells) + 1]) for cells in zip(*configurations, strict=True)]


def state_at(track: Track, turn: int) -> int:
    """Where an agent is in a turn. After its track ends it stays at its goal."""
    return track[turn] if turn < len(track) else track[-1]


def padded(tracks: Sequence[Track]) -> list[list[int]]:
    """Each agent's cell at every turn until the last of them has arrived."""
    turns = max(map(len, tracks), default=0)
    return [track + track[-1:] * (turns - len(track)) for track in tracks]
