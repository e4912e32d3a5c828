"""The quickest flow from homes that could share their people: a least-cost flow, repeated.

Routes are added by successive shortest paths, for as long as one is shorter than the turns that
the others need. For one home that is the answer. For several it is a bound from below.
"""

from collections.abc import Collection, Iterator, Mapping
from heapq import heappop, heappush
from math import inf

from .network import SINK, Network, Run, fewest_turns

_Step = tuple[int, int]  # An arc, and 1 to follow it or -1 to undo it.


class SteadyFlow:
    """The flow on each arc in a turn, and the ``turns`` that it takes to bring the people out."""

    def __init__(
        self, network: Network, walks: Mapping[int, int], homes: Collection[int], people: int
    ) -> None:
        self._network, self._homes, self._people = network, homes, people
        self._flows = [0] * len(network.tails)
        self._potentials = dict(walks)  # They keep every reduced length at 0 or more.
        self.turns = rate = total_length = 0
        while steps := self._shortest_path():
            length = sum(network.lengths[arc] * way for arc, way in steps)
            if rate and length >= self.turns:
                break
            amount = min(map(self._room, steps))
            for arc, way in steps:
                self._flows[arc] += amount * way
            rate, total_length = rate + amount, total_length + amount * length
            self.turns = fewest_turns(people, rate, total_length)

    def runs(self) -> Iterator[Run]:
        """The schedule for one home. The longest routes are spared their last few people."""
        routes = sorted(self._routes(), reverse=True)
        spare = sum(rate * (self.turns + 1 - length) for length, rate, _ in routes) - self._people
        for length, rate, arcs in routes:
            spared = min(spare, rate)
            spare, first, full_turns = spare - spared, 0, self.turns - length
            for arc in arcs:
                yield Run(arc, first, first + full_turns, rate)
                yield Run(arc, first + full_turns, first + full_turns + 1, rate - spared)
                first += self._network.lengths[arc]

    def _routes(self) -> Iterator[tuple[int, int, list[int]]]:
        """The flow taken apart: the length, the rate and the arcs of each route."""
        network, flows, (home,) = self._network, self._flows.copy(), self._homes
        while any(map(flows.__getitem__, network.out[home])):
            arcs, node = [], home
            while node != SINK:
                arcs.append(next(filter(flows.__getitem__, network.out[node])))
                node = network.heads[arcs[-1]]
            rate = min(map(flows.__getitem__, arcs))
            for arc in arcs:
                flows[arc] -= rate
            yield sum(map(network.lengths.__getitem__, arcs)), rate, arcs

    def _room(self, step: _Step) -> int:
        arc, way = step
        return self._network.capacities[arc] - self._flows[arc] if way > 0 else self._flows[arc]

    def _shortest_path(self) -> list[_Step]:
        """Dijkstra's algorithm on the reduced lengths, which also updates the potentials."""
        network, flows, potentials = self._network, self._flows, self._potentials
        totals = {home: potentials[home] for home in self._homes}
        frontier = sorted((total, 0, home) for home, total in totals.items())
        came_by: dict[int, _Step] = {}
        settled = []
        while frontier and frontier[0][2] != SINK:
            total, _, node = heappop(frontier)
            if total > totals[node]:
                continue
            settled.append(node)
            steps = [(arc, 1) for arc in network.out[node] if flows[arc] < network.capacities[arc]]
            steps += [(arc, -1) for arc in network.into[node] if flows[arc]]
            for arc, way in steps:
                other = network.heads[arc] if way > 0 else network.tails[arc]
                if other in potentials:
                    reduced = network.lengths[arc] * way + potentials[other] - potentials[node]
                    onward = total + reduced
                    if onward < totals.get(other, inf):
                        totals[other], came_by[other] = onward, (arc, way)
                        heappush(frontier, (onward, potentials[other], other))
        if not frontier:
            return []
        for node in settled:
            potentials[node] += totals[SINK] - totals[node]
        path, node = [], SINK
        while node in came_by:
            path.append(came_by[node])
            arc, way = path[-1]
            node = network.tails[arc] if way > 0 else network.heads[arc]
        return path
