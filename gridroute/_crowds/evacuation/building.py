"""From a space to a network, looking at no more of the world than anybody could walk to."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from math import inf
from typing import Generic

from ..._engine.best_first import BestFirst
from ..._errors import InvalidInputError, show
from ..._space import Space
from ..._space.query import Budget, fixed_budget
from ..._world import S
from ..flow.network import SINK, Network


class Building(Generic[S]):
    """A network that grows outwards from the homes.

    A room that cannot hold everybody is two nodes, with an arc between them as wide as the room.
    Each home is one more node, which leads straight to the way out of its room.

    Attributes:
        homes: The node of each home.
        links: The two rooms of each arc that stands for a move.
    """

    def __init__(
        self,
        space: Space[S],
        homes: Iterable[S],
        exits: Collection[S],
        capacity: Callable[[S, S], float],
        size: Callable[[S], int],
        everybody: int,
    ) -> None:
        self._space, self._capacity, self._size, self._everybody = space, capacity, size, everybody
        self._budget, self._moves_from = fixed_budget(space), space.moves_by_place()
        self._exits = exits
        self._nodes = dict.fromkeys(exits, (SINK, SINK))  # The way into each room, and out of it.
        self.network = Network()
        self.links: dict[int, tuple[S, S]] = {}
        self._arcs: dict[tuple[S, S], int] = {}
        self.homes = {home: self.network.add_node() for home in homes}
        for home, node in self.homes.items():
            way_out = self._nodes_of(home)[1]
            self.network.add_arc(node, way_out, 0, everybody)
        self._search = BestFirst(self._add_arcs_from, Budget())
        self._rooms = self._search.settle(list(self.homes))
        self._nearest_unlisted = list(islice(self._rooms, 1))  # Empty once all are listed.

    def walks(self) -> dict[int, int] | None:
        """Grow far enough, and return the nodes' walks to an exit; ``None`` if a home has none.

        One by one along their shortest ways, all are out after the longest walk and a turn each.
        """
        if not self._space.family and not self._can_all_leave():
            return None
        radius = self._everybody + 1
        while True:
            self._grow(radius)
            walks = self.network.walks_to_sink()
            longest = max(walks.get(node, inf) for node in self.homes.values())
            if not self._nearest_unlisted or longest + self._everybody <= radius:
                return walks if longest < inf else None
            radius = int(longest) + self._everybody if longest < inf else 2 * radius

    def _can_all_leave(self) -> bool:
        """A plain search gives up on an endless rule long before a network fills the memory."""
        safe = set(self._exits)

        def moves(room: S) -> list[tuple[S, float]]:
            return [(other, 1) for other in self._moves(room) if self._is_usable(room, other)]

        for home in self.homes:
            route = BestFirst(moves, self._budget).run([home], safe.__contains__)
            if route is None:
                return False
            safe.update(route)
        return True

    def _is_usable(self, room: S, next_room: S) -> bool:
        return bool(
            self._capacity(room, next_room) and (next_room in self._exits or self._size(next_room))
        )

    def _grow(self, radius: int) -> None:
        """Add the moves from the rooms within some turns of a home."""
        walks = self._search.reached
        while self._nearest_unlisted and walks[self._nearest_unlisted[0]] <= radius:
            self._nearest_unlisted = list(islice(self._rooms, 1))

    def _add_arcs_from(self, room: S) -> Iterator[tuple[S, int]]:
        """Add the usable moves from a room, and yield those that lead to no exit."""
        _, way_out = self._nodes_of(room)
        if way_out == SINK:
            return
        for next_room, length in self._moves(room).items():
            way_in, _ = self._nodes_of(next_room)
            if self._is_usable(room, next_room):
                width = int(min(self._capacity(room, next_room), self._everybody))
                self._name(self.network.add_arc(way_out, way_in, length, width), room, next_room)
                if way_in != SINK:
                    yield next_room, length

    def _name(self, arc: int, room: S, next_room: S) -> None:
        """Note which move an arc stands for, and pair it with the move back."""
        self.links[arc] = room, next_room
        self._arcs[room, next_room] = arc
        if (back := self._arcs.get((next_room, room))) is not None:
            self.network.opposites.update({arc: back, back: arc})

    def _moves(self, room: S) -> dict[S, int]:
        costs: dict[S, float] = {}
        for other, cost in self._moves_from(room):
            if other != room and cost < costs.get(other, inf):
                costs[other] = cost
        for other, cost in costs.items():
            if cost < 1 or cost != int(cost):
                raise InvalidInputError(
                    f"a move takes a whole number of turns, from 1, but that from {show(room)} to "
                    f"{show(other)} costs {cost}; choose a time step, divide by it and round up"
                )
        return {other: int(cost) for other, cost in costs.items()}

    def _nodes_of(self, room: S) -> tuple[int, int]:
        if room not in self._nodes:
            self._budget.hold(len(self._nodes))
            way_in = way_out = self.network.add_node()
            if 0 < (size := self._size(room)) < self._everybody:
                way_out = self.network.add_node()
                self.network.add_arc(way_in, way_out, 0, size)
            self._nodes[room] = way_in, way_out
        return self._nodes[room]
