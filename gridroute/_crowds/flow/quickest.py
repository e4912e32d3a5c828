"""The quickest flow from several homes: augmenting paths that each serve many turns at once.

This is a maximum flow in the network with a copy of each node for each time, which is never built.
A search carries a set of times instead. Nobody need wait anywhere but at home (Hoppe and Tardos,
2000). The horizon begins at a bound from below. If some people are then stuck, the homes that they
compete with need more turns even by themselves, which gives the next bound. So the first horizon
that works is the least.

Two crowds that cross in a corridor could usually trade exits instead. So a path goes against those
who already walk a link only if it has no other way.
"""

from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from typing import NamedTuple, TypeAlias

from ..._errors import SearchLimitError
from .network import SINK, Network, Run
from .steady import SteadyFlow
from .timetable import Timetable, latest, shifted

MAX_ARC_TURNS = 500_000_000

# How a search came to each node: at which times, by which arc, and which way along it.
_Arrivals: TypeAlias = dict[int, list[tuple[int, int, int]]]
# An arc, its head, its length, the walk from its head, and how much it adds to the shortest walk;
# and the opposite arc, if there is one.
_Onward: TypeAlias = tuple[int, int, int, int, int, int | None]


class _Leg(NamedTuple):
    """Part of a path, from a home to an exit or to another home, whose people it displaces.

    Each step is an arc, 1 to follow it or -1 to undo it, and how long after ``times`` that is.
    """

    steps: list[tuple[int, int, int]]
    times: int


def quickest(
    network: Network, walks: Mapping[int, int], people: Mapping[int, int]
) -> tuple[int, Iterator[Run]]:
    """The fewest turns and their flow. A home is a node with one arc, and none into it."""
    steady = SteadyFlow(network, walks, people, sum(people.values()))
    if len(people) == 1:
        return steady.turns, steady.runs()
    flow = _FlowOverTime(network, walks, people)
    turns = max(steady.turns, *map(walks.__getitem__, people))
    while stuck := flow.fill(turns):
        turns = SteadyFlow(network, walks, stuck, sum(map(people.__getitem__, stuck))).turns
    return turns, flow.timetable.runs()


def _first_at(arrivals: list[tuple[int, int, int]], times: int) -> tuple[int, int, int]:
    """The first arrival at any of some times. There always is one."""
    for arrival in arrivals:
        if arrival[0] & times:
            break
    return arrival


def _useful_arcs(network: Network, walks: Mapping[int, int]) -> dict[int, list[_Onward]]:
    """The arcs from each node, but for those into a room whose only way on is straight back."""
    heads, lengths, out = network.heads, network.lengths, network.out
    useful: dict[int, list[_Onward]] = {node: [] for node in walks}
    for arc, (tail, head) in enumerate(zip(network.tails, heads, strict=True)):
        leads_back = len(out[head]) == 1 and heads[out[head][0]] == tail
        if head in walks and not leads_back:
            detour = lengths[arc] + walks[head] - walks[tail]
            back = network.opposites.get(arc)
            useful[tail].append((arc, head, lengths[arc], walks[head], detour, back))
    return useful


class _FlowOverTime:
    def __init__(
        self, network: Network, walks: Mapping[int, int], people: Mapping[int, int]
    ) -> None:
        self.network, self.walks = network, walks
        # The farthest go first and take the latest turns: only the near can use the early ones.
        farthest_first = sorted(people, key=walks.__getitem__, reverse=True)
        self.left = {home: people[home] for home in farthest_first}
        self.timetable = Timetable(network)
        self.onward = _useful_arcs(network, walks)
        self.in_time: dict[int, int] = {}  # When one may be at each node, and still get out.
        self.dead: dict[int, int] = {}  # The times at each node that a failed search has reached.

    def fill(self, turns: int) -> list[int]:
        """Send all who can be out within some turns. Return the homes that hold the others up."""
        if len(self.network.tails) * turns > MAX_ARC_TURNS:
            raise SearchLimitError(
                f"with several homes, {len(self.network.tails):,} links and rooms times {turns:,} "
                f"turns is over the limit of {MAX_ARC_TURNS:,}; choose a longer time step"
            )
        by_walk = {walk: (1 << max(turns + 1 - walk, 0)) - 1 for walk in set(self.walks.values())}
        self.in_time, self.dead = {node: by_walk[walk] for node, walk in self.walks.items()}, {}
        for search in self._direct_path, self._any_path:
            for home in self.left:
                while self.left[home] and (legs := search(home)):
                    self.left[home] -= self._send(legs, self.left[home])
        return [home for home in self.left if home in self.dead]

    def _direct_path(self, home: int) -> list[_Leg]:
        """A short way out that displaces nobody. It may miss one, as it tries each node once."""
        full, in_time, arcs_from = self.timetable.full, self.in_time, self.onward
        used = self.timetable.used
        arrivals: _Arrivals = {}
        frontier = [(0, 0, home, -1, in_time[home])]
        while frontier:
            lost, _, node, arc, times = heappop(frontier)
            if node in arrivals:
                continue
            arrivals[node] = [(times, arc, 1)]
            if node == SINK:
                return self._legs(home, arrivals)
            for arc, head, length, walk, detour, back in arcs_from[node]:
                if head in arrivals or (back is not None and used[back]):
                    continue
                if onward := (times ^ times & full[arc]) << length & in_time[head]:
                    heappush(frontier, (lost + detour, walk, head, arc, onward))
        return []

    def _any_path(self, home: int) -> list[_Leg]:
        """A way out, if there is any. A failure marks all that it has reached as dead."""
        network, walks, in_time, dead = self.network, self.walks, self.in_time, self.dead
        used, full = self.timetable.used, self.timetable.full
        seen, pending = dict[int, int](), dict[int, int]()
        arrivals: _Arrivals = {}
        frontier: list[tuple[int, int]] = []
        against: list[tuple[int, int, int]] = []  # Steps against the stream, the last resort.

        def reach(node: int, times: int, arc: int, way: int) -> None:
            known = seen.get(node) or dead.get(node, 0)
            if new := times ^ times & known:
                arrivals.setdefault(node, []).append((new, arc, way))
                if node in self.left:  # Whoever is displaced here may set out at any time.
                    new = in_time[node]
                seen[node] = known | new
                if node not in pending:
                    heappush(frontier, (walks[node], node))
                pending[node] = pending.get(node, 0) | new

        reach(home, in_time[home], -1, 1)
        while (frontier or against) and SINK not in arrivals:
            if not frontier:
                reach(*against.pop(), 1)
                continue
            _, node = heappop(frontier)
            times = pending.pop(node)
            for arc, head, length, _, _, back in self.onward[node]:
                if onward := (times ^ times & full[arc]) << length & in_time[head]:
                    if back is not None and used[back]:
                        against.append((head, onward, arc))
                    else:
                        reach(head, onward, arc, 1)
            for arc in network.into[node]:
                if used[arc] and (earlier := times >> network.lengths[arc] & used[arc]):
                    reach(network.tails[arc], earlier, arc, -1)
        if SINK in arrivals:
            return self._legs(home, arrivals)
        dead.update(seen)
        return []

    def _legs(self, home: int, arrivals: _Arrivals) -> list[_Leg]:
        """Trace a path back from the sink, and keep the times for which all of a leg holds."""
        network, legs, node = self.network, [], SINK
        while node != home:
            times, delay = arrivals[node][0][0], 0
            steps: list[tuple[int, int, int]] = []
            while not steps or node not in self.left:
                its, arc, way = _first_at(arrivals[node], times)
                length = network.lengths[arc] * way
                times = shifted(times & its, -length)
                steps.append((arc, way, delay - max(length, 0)))
                node, delay = network.tails[arc] if way > 0 else network.heads[arc], delay - length
            legs.append(_Leg([(arc, way, at - delay) for arc, way, at in steps], times))
        return legs

    def _send(self, legs: list[_Leg], most: int) -> int:
        """Send as many along a path as it is sure to take, and return how many.

        A search comes to a node at any one time only once, so no two of them compete for an arc.
        """
        timetable = self.timetable
        rates = [
            min(timetable.room(arc, way, shifted(times, delay)) for arc, way, delay in steps)
            for steps, times in legs
        ]
        people = min(
            most, *(rate * leg.times.bit_count() for rate, leg in zip(rates, legs, strict=True))
        )
        for rate, (steps, times) in zip(rates, legs, strict=True):
            full_turns, rest = divmod(people, rate)
            last = latest(times, full_turns)
            for some, count in (last, rate), (latest(times ^ last, 1), rest):
                if some and count:
                    for arc, way, delay in steps:
                        timetable.add(arc, shifted(some, delay), count * way)
        return people
