"""Lowering a plan's cost by large-neighbourhood search (Li et al., 2021).

Again and again, take a few agents that hinder each other out of the plan, route them one by one
around everyone else, and keep the result unless it costs more.
"""

from collections.abc import Callable
from contextlib import suppress
from random import Random

from ..._errors import SearchLimitError
from .problem import Clock, Problem, Track, total_cost
from .sipp import Closures, quickest

_SIZES = (2, 3, 4, 6, 8)


def improve(
    problem: Problem,
    tracks: list[Track],
    rng: Random,
    clock: Clock,
    report: Callable[[int], object],
) -> None:
    """Improve ``tracks`` in place until the time is over. They are a valid plan throughout."""
    search, cost = _Search(problem, tracks, rng, clock), total_cost(tracks)
    with suppress(SearchLimitError):
        while cost > sum(search.shortest):
            clock.tick()
            if saved := search.reroute(search.neighbourhood()):
                cost -= saved
                report(cost)


class _Search:
    """A plan, with what its agents close to others and who is where."""

    def __init__(self, problem: Problem, tracks: list[Track], rng: Random, clock: Clock) -> None:
        self.problem, self.tracks, self.rng, self.clock = problem, tracks, rng, clock
        self.shortest = problem.shortest()
        self.closures = Closures()
        self.visitors: dict[tuple[int, int], int] = {}  # By (state, turn); may be out of date.
        self.residents = {goal: agent for agent, goal in enumerate(problem.goals)}
        for agent, track in enumerate(tracks):
            self.closures.toggle(track)
            self._note(agent)

    def neighbourhood(self) -> list[int]:
        """A delayed agent, and others in the way of routes that would be quicker for it."""
        rng, tracks, size = self.rng, self.tracks, self.rng.choice(_SIZES)
        delays = [
            len(track) - 1 - least for track, least in zip(tracks, self.shortest, strict=True)
        ]
        group = dict.fromkeys(rng.choices(range(len(tracks)), delays))
        for _ in range(size):
            for other in self._in_the_way(rng.choice(list(group))):
                if len(group) < size:
                    group[other] = None
        if len(group) < size:
            group[rng.randrange(len(tracks))] = None
        return list(group)

    def reroute(self, group: list[int]) -> int:
        """Route a group anew. Return the saving, which is 0 if the old tracks are kept."""
        self.rng.shuffle(group)
        old = [self.tracks[agent] for agent in group]
        spare = total_cost(old) - sum(self.shortest[agent] for agent in group)
        for track in old:
            self.closures.toggle(track)
        new: list[Track] = []
        for agent in group:
            latest = self.shortest[agent] + spare
            found = quickest(self.problem, agent, self.closures, latest, self.clock)
            if found is None:
                for track in new + old:
                    self.closures.toggle(track)
                return 0
            self.closures.toggle(found)
            new.append(found)
            spare = latest - (len(found) - 1)
        for agent, track in zip(group, new, strict=True):
            self.tracks[agent] = track
            self._note(agent)
        return spare

    def _in_the_way(self, agent: int) -> list[int]:
        """Those met on a random shortest route from some point of an agent's track."""
        track, distance, rng = self.tracks[agent], self.problem.distances[agent], self.rng
        turn = rng.choice([0, rng.randrange(len(track))])
        state, met, closed = track[turn], [], self.closures.states
        while turn < len(track):
            turn += 1
            if distance[state]:
                state = rng.choice(
                    [at for at in self.problem.out[state] if distance[at] < distance[state]]
                )
            if (turns := closed.get(state, 0) >> turn) & 1:
                met.append(self.residents[state] if turns == -1 else self.visitors[state, turn])
        rng.shuffle(met)
        return met

    def _note(self, agent: int) -> None:
        for turn, state in enumerate(self.tracks[agent]):
            self.visitors[state, turn] = agent
