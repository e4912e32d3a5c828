"""Lowering a plan's cost by large-neighbourhood search (Li et al., 2021).

Again and again, take a few agents that hinder each other out of the plan, route them one by one
around everyone else, and keep the result unless it costs more.
"""

from collections.abc import Callable
from contextlib import suppress
from random import Random

from ..._costs import cheaper
from ..._errors import SearchLimitError
from .problem import Clock, Problem, Track
from .sipp import Closures, cheapest

_SIZES = (2, 3, 4, 6, 8)


def improve(
    problem: Problem,
    tracks: list[Track],
    rng: Random,
    clock: Clock,
    report: Callable[[float], object],
) -> None:
    """Improve ``tracks`` in place until the time is over. They are a valid plan throughout."""
    search = _Search(problem, tracks, rng, clock)
    with suppress(SearchLimitError):
        while cheaper(sum(search.shortest), cost := sum(search.costs)):
            clock.tick()
            search.reroute(search.neighbourhood())
            if cheaper(sum(search.costs), cost):
                report(sum(search.costs))


class _Search:
    """A plan, with what its agents close to others and who is where."""

    def __init__(self, problem: Problem, tracks: list[Track], rng: Random, clock: Clock) -> None:
        self.problem, self.tracks, self.rng, self.clock = problem, tracks, rng, clock
        self.shortest = problem.shortest()
        self.costs = [problem.cost(agent, track) for agent, track in enumerate(tracks)]
        self.closures = Closures()
        self.visitors: dict[tuple[int, int], int] = {}  # By (state, turn); may be out of date.
        self.residents = {goal: agent for agent, goal in enumerate(problem.goals)}
        for agent, track in enumerate(tracks):
            self.closures.toggle(track, problem.floor)
            self._note(agent)

    def neighbourhood(self) -> list[int]:
        """A delayed agent, and others in the way of routes that would be quicker for it."""
        rng, tracks, size = self.rng, self.tracks, self.rng.choice(_SIZES)
        delays = [
            max(cost - least, 0) for cost, least in zip(self.costs, self.shortest, strict=True)
        ]
        group = dict.fromkeys(rng.choices(range(len(tracks)), delays))
        for _ in range(size):
            for other in self._in_the_way(rng.choice(list(group))):
                if len(group) < size:
                    group[other] = None
        if len(group) < size:
            group[rng.randrange(len(tracks))] = None
        return list(group)

    def reroute(self, group: list[int]) -> None:
        """Route a group anew, unless that would cost more."""
        self.rng.shuffle(group)
        problem, old = self.problem, [self.tracks[agent] for agent in group]
        spare = sum(self.costs[agent] - self.shortest[agent] for agent in group)
        self._toggle(old)
        new: list[Track] = []
        for agent in group:
            most = self.shortest[agent] + spare
            found = cheapest(problem, agent, self.closures, most, self.clock)
            if found is None:
                return self._toggle(new + old)
            self._toggle([found])
            new.append(found)
            spare = most - problem.cost(agent, found)
        for agent, track in zip(group, new, strict=True):
            self.tracks[agent], self.costs[agent] = track, problem.cost(agent, track)
            self._note(agent)
        return None

    def _toggle(self, tracks: list[Track]) -> None:
        for track in tracks:
            self.closures.toggle(track, self.problem.floor)

    def _in_the_way(self, agent: int) -> list[int]:
        """Those met on a random shortest route from some point of an agent's track."""
        track, distance, rng = self.tracks[agent], self.problem.guides[agent], self.rng
        turn = rng.choice([0, rng.randrange(len(track))])
        state, met, closed = track[turn], [], self.closures.states
        while turn < len(track):
            turn += 1
            nearer = [at for at in self.problem.out[state] if distance[at] < distance[state]]
            state = rng.choice(nearer) if nearer else state
            if (turns := closed.get(state, 0) >> turn) & 1:
                met.append(self.residents[state] if turns == -1 else self.visitors[state, turn])
        rng.shuffle(met)
        return met

    def _note(self, agent: int) -> None:
        for turn, state in enumerate(self.tracks[agent]):
            self.visitors[state, turn] = agent
