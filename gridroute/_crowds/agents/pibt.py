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
        before: The cell from which each agent came.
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
        self.before, self.poses, self.ahead = before, poses or now, problem.floor.space.ahead
        self.crossings = problem.floor.crossings if problem.floor.has_crossings else None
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
            if self.next[agent] == NOBODY and not self._choose(agent):
                return None
        return tuple(self.next)

    def _claim(self, agent: int, state: int) -> bool:
        other = self.occupant.get(state, agent)
        if state in self.taken or (other != agent and self.next[other] == self.now[agent]):
            return False
        if self.crossings is not None and self._would_cross(agent, state):
            return False
        self.taken.add(state)
        self.next[agent] = state
        return True

    def _would_cross(self, agent: int, state: int) -> bool:
        here, occupant = self.now[agent], self.occupant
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
        here, distance, random = self.now[agent], self.problem.guides[agent], self.random
        if pusher == agent and not distance[here] and here not in self.taken:
            return agent, iter((here,)), here, NOBODY
        theirs, occupant = self.problem.guides[pusher], self.occupant
        onward = theirs[here] if pusher != agent else 0
        choices, worth = self.problem.options(agent, here), self._worth(agent)
        ahead = self.ahead(self.before[agent], here)
        # Of equal steps, prefer one off the pusher's way, then a free one, then one straight on.
        choices.sort(
            key=lambda at: (
                8 * worth[at]
                + 4 * (theirs[at] < onward)
                + 2 * (at in occupant)
                + (at != ahead and random())
            )
        )
        partner = self._partner(agent, here, choices[0]) if self.problem.two_way else NOBODY
        if partner != NOBODY:
            choices.reverse()
        return agent, iter(choices), choices[0], partner

    def _worth(self, agent: int) -> Distances:
        """For each choice, what the rest of the way would cost, on a scale that outweighs ties."""
        problem, pose = self.problem, self.poses[agent]
        floor, guide = problem.floor, problem.guides[agent]
        if floor.is_unit or problem.goals[agent] == NOBODY:
            return guide
        scale, rest = _FINE / floor.least, guide[pose]
        if self.poses is self.now:
            moves = [(end, end, cost) for end, cost in floor.costs[pose].items()]
        else:
            moves = [(end, onward, cost) for end, onward, _, cost in floor.legs[pose]]
        moves.append((self.now[agent], pose, floor.least))
        return {
            end: (guide[onward] - rest + (cost or floor.least)) * scale
            for end, onward, cost in moves
        }

    def _partner(self, agent: int, here: int, wanted: int) -> int:
        """An agent that this one has to pass in a corridor, with room to do so behind."""
        if wanted == here:
            return NOBODY
        other = self.occupant.get(wanted, agent)
        if not (
            self.next[other] == NOBODY
            and other != agent
            and self._blocks(agent, other, here, wanted)
        ):
            followers = (
                self.occupant[at]
                for at in self.problem.out[here]
                if at in self.occupant and at != wanted
            )
            other = next((it for it in followers if self._blocks(it, agent, here, wanted)), NOBODY)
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
