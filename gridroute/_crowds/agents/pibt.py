"""One turn for all agents, by priority inheritance with backtracking (Okumura et al., 2022).

Agents choose in order of priority. One that wants an occupied state makes its occupant choose
next, and tries its next choice if that agent cannot get out of the way. In a corridor, two agents
that must pass each other first back out to a junction: the swap technique (Okumura, 2023).
"""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from .distances import Distances
from .problem import Problem

NOBODY = -1

_FINE = 1e6  # Costs that differ by a millionth of the cheapest move outweigh all that breaks ties.


class Turn:
    """Where the agents are, and where those that have chosen will be.

    Attributes:
        ahead: The cell that lies straight on for each agent, given the one ``before``.
        poses: The pose of each, if turning takes time now.
    """

    def __init__(
        self,
        problem: Problem,
        rng: Random,
        now: Sequence[int],
        before: Sequence[int],
        poses: Sequence[int] | None = None,
    ) -> None:
        self.problem, self.random, self.now = problem, rng.random, now
        self.poses, self.ahead = poses or now, problem.floor.space.ahead(before, now)
        self.is_unit = problem.floor.is_unit
        self.has_crossings, self.around = problem.floor.has_crossings, problem.floor.around
        self.occupant = dict(zip(now, range(len(now)), strict=True))
        self.next = [NOBODY] * len(now)
        self.taken: set[int] = set()

    def play(
        self, fixed: Iterable[tuple[int, int]], order: Iterable[int]
    ) -> tuple[int, ...] | None:
        """The next configuration, given some (agent, state) choices; ``None`` on a dead end."""
        for agent, state in fixed:
            if not self._claim(agent, state):
                return None
        for agent in order:
            if self.next[agent] == NOBODY and not (self._goes_on(agent) or self._choose(agent)):
                return None
        return tuple(self.next)

    def _claim(self, agent: int, state: int) -> bool:
        other = self.occupant.get(state, agent)
        if state in self.taken or (other != agent and self.next[other] == self.now[agent]):
            return False
        if self.has_crossings and self._would_cross(agent, state):
            return False
        self.taken.add(state)
        self.next[agent] = state
        return True

    def _would_cross(self, agent: int, state: int) -> bool:
        here, occupant = self.now[agent], self.occupant
        if self.around and occupant.keys().isdisjoint([here + offset for offset in self.around]):
            return False
        crossed = self.problem.floor.crossings[here, state]
        return any(a in occupant and self.next[occupant[a]] == b for a, b in crossed)

    def _choose(self, first: int) -> bool:
        """Move an agent and all whom it pushes. The stack is the chain of pushing agents."""
        now, chosen, occupant, out = self.now, self.next, self.occupant, self.problem.out
        stack = [self._preferences(first, first)]
        while stack:
            agent, choices, _, _ = stack[-1]
            for state in choices:
                if self._claim(agent, state):
                    break
            else:
                chosen[agent] = now[agent]  # It stays, in the state that its pusher has claimed.
                stack.pop()
                continue
            other = occupant.get(state, agent)
            if chosen[other] == NOBODY:
                stack.append(self._preferences(other, agent))
                continue
            for agent, _, favourite, partner in reversed(stack):
                is_led = partner != NOBODY and chosen[agent] == favourite
                if is_led and chosen[partner] == NOBODY and now[agent] in out[now[partner]]:
                    self._claim(partner, now[agent])
            return True
        return False

    def _preferences(self, agent: int, pusher: int) -> tuple[int, Iterator[int], int, int]:
        """The agent, its choices from the best, the best, and whom it leads out of a corridor."""
        here, guides = self.now[agent], self.problem.guides
        if pusher == agent and not guides[agent][here] and here not in self.taken:
            return agent, iter((here,)), here, NOBODY
        choices = self._choices(agent, here, None if pusher == agent else guides[pusher])
        partner = self._partner(agent, here, choices[0])
        if partner != NOBODY:
            choices.reverse()
        return agent, iter(choices), choices[0], partner

    def _choices(self, agent: int, here: int, pushers: Distances | None) -> list[int]:
        """Of equal steps, one off a pusher's way is best, then a free one, then one straight on."""
        problem, occupant = self.problem, self.occupant
        ahead, random = self.ahead[agent], self.random
        worth = problem.guides[agent] if self.is_unit else self._worth(agent)
        ranks = {}
        for at in (*problem.out[here], here) if problem.two_way else problem.options(agent, here):
            rank = worth[at] if at == ahead else worth[at] + 0.125 * random()
            if at in occupant:
                rank += 0.25
            if pushers is not None and pushers[at] < pushers[here]:
                rank += 0.5
            ranks[at] = rank
        return sorted(ranks, key=ranks.__getitem__)

    def _goes_on(self, agent: int) -> bool:
        """Take a free step straight on, if it is plainly the first choice. Most agents can."""
        here, ahead, problem = self.now[agent], self.ahead[agent], self.problem
        if not self.is_unit or ahead in self.occupant or ahead not in problem.out[here]:
            return False
        guide = problem.guides[agent]
        if guide[ahead] + 1 != guide[here] or self._partner(agent, here, ahead) != NOBODY:
            return False
        return self._claim(agent, ahead)

    def _worth(self, agent: int) -> Distances:
        """For each choice, what the rest of the way would cost, on a scale that outweighs ties."""
        problem, pose = self.problem, self.poses[agent]
        floor, guide = problem.floor, problem.guides[agent]
        if problem.goals[agent] == NOBODY:
            return guide
        least, scale, rest = floor.least, _FINE / floor.least, guide[pose]
        if self.poses is self.now:
            moves = floor.costs[pose].items()
            worth = {end: (guide[end] - rest + (cost or least)) * scale for end, cost in moves}
        else:
            legs = floor.legs[pose]
            worth = {end: (guide[to] - rest + (cost or least)) * scale for end, to, _, cost in legs}
        worth[self.now[agent]] = _FINE
        return worth

    def _partner(self, agent: int, here: int, wanted: int) -> int:
        """An agent that this one has to pass in a corridor, with room to do so behind."""
        out, occupant = self.problem.out, self.occupant
        if wanted == here or not self.problem.two_way:
            return NOBODY
        other = occupant.get(wanted, agent)
        if not (
            self.next[other] == NOBODY
            and other != agent
            and self._blocks(agent, other, here, wanted)
        ):
            other = NOBODY
            for at in out[here]:
                if (
                    at in occupant
                    and at != wanted
                    and self._blocks(occupant[at], agent, here, wanted)
                ):
                    other = occupant[at]
                    break
        return other if other != NOBODY and self._has_junction(wanted, here) else NOBODY

    def _blocks(self, pusher: int, pushed: int, behind: int, ahead: int) -> bool:
        """Whether pushing along a corridor would leave the pushed agent having to come back."""
        mine, theirs = self.problem.guides[pusher], self.problem.guides[pushed]
        while mine[ahead] < mine[behind]:
            exits = self._exits(behind, ahead)
            if len(exits) > 1:
                return False
            if not exits:
                break
            behind, ahead = ahead, exits[0]
        return theirs[behind] < theirs[ahead] and (not mine[behind] or mine[ahead] < mine[behind])

    def _has_junction(self, behind: int, ahead: int) -> bool:
        """Whether the corridor that leads on from ``ahead`` reaches a place to pass."""
        origin = behind
        while ahead != origin:
            exits = self._exits(behind, ahead)
            if len(exits) != 1:
                return bool(exits)
            behind, ahead = ahead, exits[0]
        return False

    def _exits(self, behind: int, state: int) -> list[int]:
        """The ways on from a state, other than dead ends in which an agent is at its goal."""
        out, goals, occupant = self.problem.out, self.problem.goals, self.occupant
        return [
            at
            for at in out[state]
            if at != behind
            and not (len(out[at]) == 1 and at in occupant and goals[occupant[at]] == at)
        ]
