"""Distances to a goal, by a search that goes only as far as it is asked, and survives edits."""

from collections.abc import Iterable, Mapping
from heapq import heappop, heappush
from math import inf
from typing import Protocol

_MOST_CLASSES = 4
_EDITS_KEPT = 4096
_STATES_PER_DROP = 16  # A search visits so many in the time that a repair takes for one.


class Distances(Protocol):
    """For each pose, the cost from it to some goal, or infinity."""

    def __getitem__(self, pose: int, /) -> float: ...


class Ways:
    """Some moves with their costs, which can be changed.

    Attributes:
        out: For each state, the cost of the move to each other.
        classes: For each of the first few costs, and each state, the origins of such moves into it.
        others: For some states, the origins and the costs of any other moves into them.
        edits: The latest states whose moves have changed.
        version: How many have, in all.
    """

    def __init__(self, size: int) -> None:
        self.out: list[Mapping[int, float]] = [{}] * size
        self.classes: dict[float, list[tuple[int, ...]]] = {}
        self.others: dict[int, dict[int, float]] = {}
        self.edits: list[int] = []
        self.version = 0

    def set_moves(self, state: int, moves: Mapping[int, float], are_usual: bool = True) -> None:
        """Replace the moves from a state. Only a usual cost may begin a class."""
        if moves == self.out[state]:
            return
        for end, cost in self.out[state].items():
            if self.others.get(end, {}).pop(state, None) is None:
                self.classes[cost][end] = tuple(it for it in self.classes[cost][end] if it != state)
            elif not self.others[end]:
                del self.others[end]
        for end, cost in moves.items():
            into = self.classes.get(cost)
            if into is None and are_usual and len(self.classes) < _MOST_CLASSES:
                into = self.classes[cost] = [()] * len(self.out)
            if into is None:
                self.others.setdefault(end, {})[state] = cost
            else:
                into[end] += (state,)
        self.out[state], self.version = moves, self.version + 1
        self.edits.append(state)
        if len(self.edits) > 2 * _EDITS_KEPT:
            del self.edits[:_EDITS_KEPT]

    def origins(self, state: int) -> list[int]:
        """The states with a move into one."""
        usual = [origin for into in self.classes.values() for origin in into[state]]
        return [*usual, *self.others.get(state, ())]


class DistanceTable:
    """Dijkstra's algorithm backwards from some seeds, with a bucket for each distance."""

    def __init__(self, ways: Ways, seeds: Mapping[int, float]) -> None:
        self._ways, self._seeds = ways, seeds
        self._begin()

    def _begin(self) -> None:
        self.distances, self._version = [inf] * len(self._ways.out), self._ways.version
        self._buckets: dict[float, list[int]] = {}
        self._radii: list[float] = []
        self._may_be_stale = len(self._seeds) > 1  # Whether a queued state may have changed.
        for state, seed in self._seeds.items():
            self.distances[state] = float(seed)
            self._queue(float(seed), [state])

    def cover(self, state: int, margin: float = inf) -> list[float]:
        """The distances, which are final up to a margin beyond that of a state."""
        if self._version != self._ways.version:
            self._repair()
        distances, radii = self.distances, self._radii
        while radii and radii[0] < distances[state] + margin:
            self._advance()
        return distances

    def distance(self, state: int) -> float:
        """The final distance of one state."""
        return self.cover(state, 0)[state]

    def _queue(self, distance: float, states: list[int]) -> None:
        if distance in self._buckets:
            self._buckets[distance] += states
        else:
            self._buckets[distance] = states
            heappush(self._radii, distance)

    def _advance(self) -> None:
        """Expand the nearest bucket."""
        distances, radius, others = self.distances, heappop(self._radii), self._ways.others
        level = self._buckets.pop(radius)
        if self._may_be_stale or others or len(self._ways.classes) > 1:
            level = [state for state in level if distances[state] == radius]
        for cost, into in self._ways.classes.items():
            onward, improved = radius + cost, []
            for state in level:
                for origin in into[state]:
                    if onward < distances[origin]:
                        distances[origin] = onward
                        improved.append(origin)
            if improved:
                self._queue(onward, improved)
        for state in filter(others.__contains__, level) if others else ():
            for origin, cost in others[state].items():
                if radius + cost < distances[origin]:
                    distances[origin] = radius + cost
                    self._queue(radius + cost, [origin])

    def _repair(self) -> None:
        """Drop the distances that no move bears out, and queue what the neighbours offer instead.

        It is the method of Ramalingam and Reps (1996), and needs costs above 0.
        """
        ways, distances = self._ways, self.distances
        missed, self._version = ways.version - self._version, ways.version
        self._may_be_stale = True
        edited = list(dict.fromkeys(ways.edits[-missed:]))
        dropped = None if missed > len(ways.edits) else self._drop(edited)
        if dropped is None:
            return self._begin()
        for state in *edited, *dropped:
            if (offer := self._best_offer(state)) < distances[state]:
                distances[state] = offer
                self._queue(offer, [state])
        return None

    def _drop(self, edited: Iterable[int]) -> list[int] | None:
        """The states that were dropped; or ``None`` once it would be quicker to begin again."""
        distances, doubtful, dropped = self.distances, list(edited), list[int]()
        while doubtful:
            state = doubtful.pop()
            distance = distances[state]
            if distance < inf and self._best_offer(state) > distance:
                distances[state] = inf
                dropped.append(state)
                doubtful += [it for it in self._ways.origins(state) if distance < distances[it]]
                if len(dropped) * _STATES_PER_DROP > len(distances):
                    return None
        return dropped

    def _best_offer(self, state: int) -> float:
        distances, best = self.distances, self._seeds.get(state, inf)
        for end, cost in self._ways.out[state].items():
            if distances[end] + cost < best:
                best = distances[end] + cost
        return best
