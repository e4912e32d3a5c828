"""The result of routing ants."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import Generic

from ..._space import UNLIMITED, Space
from ..._space.query import fixed_budget
from ..._world import Path, S
from ..flow import Flow
from ..unit import AdjacencyList, UnitSpace


@dataclass(frozen=True)
class Schedule(Generic[S]):
    """How the ants cross in the fewest turns. Its size does not grow with the number of ants.

    Each route takes in one of its ants a turn, from the first turn on, and no ant waits on its
    way. Ants are numbered from 1 in the order in which they set out.

    Attributes:
        turns: The number of turns.
        routes: Each route that is used, shortest first, as its path and its number of ants.

    Example:
        >>> from gridroute import Graph, route_ants
        >>> rooms = Graph.from_edges([("a", "b"), ("b", "d"), ("a", "c"), ("c", "d")])
        >>> schedule = route_ants(rooms, "a", "d", 3)
        >>> [(path.states, ants) for path, ants in schedule.routes]
        [(('a', 'b', 'd'), 2), (('a', 'c', 'd'), 1)]
        >>> list(schedule.lines())
        ['L1-b L2-c', 'L1-d L2-d L3-b', 'L3-d']
        >>> sorted(schedule.bottleneck)
        ['b', 'c']
    """

    turns: int
    routes: tuple[tuple[Path[S], int], ...]
    # All the rooms, or the space to list them from if the bottleneck is asked for.
    _rooms: AdjacencyList[S] | Space[S] = field(compare=False, repr=False)

    def moves(self) -> Iterator[list[tuple[int, S]]]:
        """Go through the turns, lazily.

        Yields:
            For each turn, a list of ``(ant, room entered)``, in order of ant.

        Example:
            >>> from gridroute import Graph, route_ants
            >>> schedule = route_ants(Graph.from_edges([("a", "b"), ("b", "c")]), "a", "c", 2)
            >>> list(schedule.moves())
            [[(1, 'b')], [(1, 'c'), (2, 'b')], [(2, 'c')]]
        """
        return map(list, self._turns())

    def lines(self) -> Iterator[str]:
        """Go through the turns, lazily, in lem-in's form.

        Yields:
            A line for each turn. A room that is a cell is written ``row,column``.

        Example:
            >>> from gridroute import Graph, route_ants
            >>> schedule = route_ants(Graph.from_edges([("a", "b"), ("b", "c")]), "a", "c", 2)
            >>> list(schedule.lines())
            ['L1-b', 'L1-c L2-b', 'L2-c']
        """
        return map(" ".join, words_of(self))

    @property
    def direct_tunnel(self) -> bool:
        """Whether a tunnel joins the start to the end. No room can block that route."""
        return self.routes[0][0].moves == 1

    @cached_property
    def bottleneck(self) -> frozenset[S]:
        """A smallest set of rooms that every route must cross, except the direct tunnel.

        Each of them, and the direct tunnel if there is one, lets one ant through in a turn.
        """
        if not self.turns:
            return frozenset()
        states = self.routes[0][0].states
        rooms = self._rooms
        adjacency = rooms if isinstance(rooms, AdjacencyList) else all_rooms(rooms, states[0])
        flow = Flow(adjacency, adjacency.numbers[states[0]], adjacency.numbers[states[-1]])
        return frozenset(adjacency.states[room] for room in flow.cut())

    def _turns(self) -> Iterator[Iterable[tuple[int, S]]]:
        first, ants = self.routes[0]
        if self.turns == 1:  # All cross the direct tunnel at once.
            yield ((ant, first.states[1]) for ant in range(1, ants + 1))
            return
        walking: list[tuple[int, tuple[S, ...], int]] = []  # Ant, route, turn of setting out.
        sent = 0
        for turn in range(self.turns):
            walking = [walker for walker in walking if turn - walker[2] + 1 < len(walker[1])]
            for path, ants in self.routes:
                if turn < ants:
                    sent += 1
                    walking.append((sent, path.states, turn))
            yield [(ant, rooms[turn - began + 1]) for ant, rooms, began in walking]


def _name(room: object) -> str:
    return ",".join(map(str, room)) if isinstance(room, tuple) else str(room)


def words_of(schedule: Schedule[S]) -> Iterator[Iterator[str]]:
    """Each turn's moves as text, one at a time, since even one turn may be huge."""
    names = {room: _name(room) for path, _ in schedule.routes for room in path.states}
    return ((f"L{ant}-{names[room]}" for ant, room in turn) for turn in schedule._turns())


def all_rooms(space: Space[S], start: S) -> AdjacencyList[S]:
    """Every room that can be reached from the start."""
    budget = fixed_budget(space)
    return UnitSpace(space, [start]).adjacency(budget.hold, lambda moves: False)


def useful_rooms(space: Space[S], start: S, end: S, ants: int) -> AdjacencyList[S]:
    """The rooms that an ant could visit in the turns that all take by one shortest route."""
    rooms, turns = UnitSpace(space, [start]), inf

    def enough(moves: int) -> bool:
        nonlocal turns
        if end in rooms.numbers:
            turns = min(turns, moves + ants - 1)
        return moves >= turns

    return rooms.adjacency(UNLIMITED.hold, enough)
