"""Agents that may take any goal.

They get goals by the least sum of *squared* distances, which keeps them from overtaking each other.
Then all walk to their goals, and trade them when one is in another's way (Okumura and Défago,
2022). That always ends with every goal taken.
"""

from collections.abc import Sequence
from math import inf

from ..._costs import cheaper
from .problem import Clock, Problem, Track, tracks_of

_NOBODY = -1


def interchanged(problem: Problem, clock: Clock) -> tuple[Problem, list[Track], float] | None:
    """The problem with the goals that were reached, the tracks, and the least sum of distances."""
    lengths = [[field[first] for field in problem.distances] for first in problem.firsts]
    nearest = cheapest_assignment(lengths, clock)
    bound = sum(row[goal] for row, goal in zip(lengths, nearest, strict=True))
    if bound == inf:
        return None
    targets = cheapest_assignment([[length * length for length in row] for row in lengths], clock)
    now, numbers = list(problem.starts), {goal: at for at, goal in enumerate(problem.goals)}
    configurations = [tuple(now)]
    while not all(map(numbers.__contains__, now)):
        clock.tick()
        _Turn(problem, now, targets).play()
        configurations.append(tuple(now))
    return problem.with_goals([numbers[goal] for goal in now]), tracks_of(configurations), bound


class _Turn:
    """Changes where the agents are, and the number of each one's goal."""

    def __init__(self, problem: Problem, now: list[int], targets: list[int]) -> None:
        self.problem, self.now, self.targets = problem, now, targets
        self.occupant = dict(zip(now, range(len(now)), strict=True))
        self.done: set[int] = set()
        self.barred: set[tuple[int, int]] = set()  # The moves that would cross those made.

    def play(self) -> None:
        """Those with the furthest to go choose first."""
        for agent in sorted(range(len(self.now)), key=self._left, reverse=True):
            self._advance(agent)

    def _left(self, agent: int) -> float:
        return self.problem.guides[self.targets[agent]][self.now[agent]]

    def _wanted(self, agent: int) -> int:
        """The next cell of a cheapest way: a free one, or else one whose agent will leave it."""
        floor, guide = self.problem.floor, self.problem.guides[self.targets[agent]]
        moves = floor.costs[self.now[agent]].items()
        totals = {end: (cost or floor.least) + guide[end] for end, cost in moves}
        least = min(totals.values())
        best = [end for end, total in totals.items() if not cheaper(least, total)]
        return min(best, key=self._resistance)

    def _resistance(self, state: int) -> int:
        if state not in self.occupant:
            return 0
        return 1 if self._left(self.occupant[state]) else 2

    def _advance(self, first: int) -> None:
        """Follow the chain of agents that each want the next one's state, and move them all."""
        floor, now, targets, chain = self.problem.floor, self.now, self.targets, dict[int, int]()
        agent: int | None = first
        while agent is not None:
            if agent in self.done or not self._left(agent):
                self.done.update(chain)
                return
            chain[agent] = wanted = self._wanted(agent)
            ahead = self.occupant.get(wanted)
            if ahead in chain:  # In a ring, each hands its goal on to the next, who is nearer.
                ring = list(chain)[list(chain).index(ahead) :]
                goals = [targets[member] for member in ring]
                for member, goal in zip(ring[1:] + ring[:1], goals, strict=True):
                    targets[member] = goal
                self.done.update(chain)
                return
            if ahead is not None and not self._left(ahead):
                targets[agent], targets[ahead] = targets[ahead], targets[agent]
            agent = ahead
        for mover, state in reversed(chain.items()):
            if (move := (now[mover], state)) in self.barred:
                break
            self.barred.update(floor.crossings[move] if floor.has_crossings else ())
            del self.occupant[now[mover]]
            now[mover], self.occupant[state] = state, mover
        self.done.update(chain)


def cheapest_assignment(costs: Sequence[Sequence[float]], clock: Clock) -> list[int]:
    """The column of each row of a square matrix, by the Hungarian method (Kuhn, 1955).

    Each row in turn takes a shortest chain of displacements, which ends at a free column. The
    prices keep every row's own column among its cheapest.
    """
    size = len(costs)
    barred = 2 * size * max((it for row in costs for it in row if it < inf), default=0) or 1
    costs = [[barred if cost == inf else cost for cost in row] for row in costs]
    prices, owners, columns = [0.0] * size, [_NOBODY] * size, [_NOBODY] * size
    for newcomer in range(size):
        clock.tick()
        totals = [cost + price for cost, price in zip(costs[newcomer], prices, strict=True)]
        came_from, unsettled, settled = [newcomer] * size, list(range(size)), []
        while owners[column := min(unsettled, key=totals.__getitem__)] != _NOBODY:
            unsettled.remove(column)
            settled.append(column)
            row = costs[owner := owners[column]]
            base = totals[column] - row[column] - prices[column]
            for other in unsettled:
                if (total := base + row[other] + prices[other]) < totals[other]:
                    totals[other], came_from[other] = total, owner
        for passed in settled:
            prices[passed] += totals[column] - totals[passed]
        while column != _NOBODY:
            owners[column] = taker = came_from[column]
            columns[taker], column = column, columns[taker]
    return columns
