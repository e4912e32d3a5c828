"""A world as agents see it: *cells* with numbers, and moves that each take one turn.

A *pose* is a cell with a heading: the cell's number plus the floor's size times the heading. The
heading 0 is none, so that on a floor without headings a pose is just a cell.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import inf
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from ..._errors import InvalidInputError
from ..._rules import World, space_of
from ..._space import Space
from ..._space.query import fixed_budget
from ..._world import Graph
from ..._world.caches import HasLazy, lazy

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")

HEADINGS = (None, "R", "D", "L", "U")  # Clockwise.
NO_HEADING = 0

_FREE_SHARE = 2**-10  # To steer by, a free move counts as this share of the least other cost.


class Leg(NamedTuple):
    """A move from a pose, with the turns on the spot before it. Its cost includes those."""

    cell: int
    pose: int
    delay: int
    cost: float


class OnDemand(dict[_Key, _Value], Generic[_Key, _Value]):
    """The values of a function, as far as they have been asked for."""

    def __init__(self, ask: Callable[[_Key], _Value]) -> None:
        self._ask = ask

    def __missing__(self, key: _Key) -> _Value:
        value = self[key] = self._ask(key)
        return value


def agents_space_of(rule: World[Any]) -> Space[Any]:
    """The space of a world, unless agents cannot move in it."""
    space = space_of(rule)
    space.need_fixed_moves("a crowd of agents")
    if space.sweeps:
        raise InvalidInputError(
            f"a move of this {space.name} passes over cells, so agents would pass through each "
            "other; give them moves from a cell to the next, or leaps"
        )
    space.turns_on_the_spot()
    return space


class Floor(HasLazy):
    """The moves of a world. One of the user's own is first listed, as far as some places lead.

    Attributes:
        space: The space whose states are the cells.
        listing: The graph of the user's moves, if they had to be listed.
        turn_time: The turns that a right angle takes; ``None`` if there are no headings.
        around: What to add to a cell for each that touches it, if that is always the same.
        wait: The cost of a wait.
        is_unit: Whether every move takes one turn and costs 1, whatever went before.
    """

    def __init__(
        self, world: Space[Any], places: Iterable[Any], tick: Callable[[], None] = lambda: None
    ) -> None:
        self.listing = None if world.family else _listed(world, places, tick)
        self.space: Space[int] = world.plain if self.listing is None else space_of(self.listing)
        self.size, self.turn_time = self.space.size, world.turns_on_the_spot()
        self.has_crossings, self._crossed = world.crossed is not None, world.crossed
        self.around = _offsets_around(self.space)
        cheapest = self.space.cheapest_move()
        self.wait = cheapest if cheapest < inf else 1
        self.is_unit = self.turn_time is None and self.space.has_unit_costs()
        self.layers = 1 if self.turn_time is None else len(HEADINGS)

    def cell(self, place: Any) -> int | None:
        """The number of a place, if it has one."""
        try:
            return self.space.site_of(place)
        except InvalidInputError:
            return None

    def pose(self, place: Any, heading: str | None) -> int | None:
        """The number of a place with a heading, if it has one."""
        cell = self.cell(place)
        return None if cell is None else cell + self.size * HEADINGS.index(heading)

    def edits_since(self, old: "Floor") -> list[int] | None:
        """The cells whose moves differ from an earlier floor's; ``None`` if all may."""
        space: Any = self.space
        if (self.size, self.turn_time) != (
            old.size,
            old.turn_time,
        ) or space.family != old.space.family:
            return None
        edited = space.changed_since(old.space, self.size)
        return None if edited is None else sorted(edited)

    @lazy
    def costs(self) -> OnDemand[int, dict[int, float]]:
        """For each cell, the cost of the move to each other. Even a wall has moves from it."""
        moves = self.space.moves()
        return OnDemand(lambda cell: _cheapest(cell, list(moves(cell))))

    @lazy
    def out(self) -> OnDemand[int, list[int]]:
        """For each cell, those that a move leads to."""
        costs = self.costs
        return OnDemand(lambda cell: list(costs[cell]))

    @lazy
    def crossings(self) -> OnDemand[tuple[int, int], list[tuple[int, int]]]:
        """For each move, the others that meet it half way."""
        return OnDemand(self._crossings)

    def _crossings(self, move: tuple[int, int]) -> list[tuple[int, int]]:
        moves = self._crossed(*self.space.places(move)) if self._crossed else ()
        pairs = [(self.cell(a), self.cell(b)) for a, b in moves]
        return [(a, b) for a, b in pairs if a is not None and b is not None]

    @lazy
    def legs(self) -> OnDemand[int, list[Leg]]:
        """For each pose, the moves from it."""
        return OnDemand(self._legs)

    def _legs(self, pose: int) -> list[Leg]:
        heading, cell = divmod(pose, self.size)
        legs = []
        for end, cost in self.costs[cell].items():
            onward = self.directions[cell][end] or heading
            delay = self.delay(heading, onward)
            legs.append(Leg(end, end + self.size * onward, delay, cost + delay))
        return legs

    def by_pose(
        self, cell: int, costs: Mapping[int, float]
    ) -> Iterator[tuple[int, Mapping[int, float]]]:
        """Given the costs of the moves from a cell: each of its poses, with the costs to others."""
        if self.layers == 1:
            yield cell, costs
            return
        size, delay = self.size, self.delay
        moves = [(end, self._direction(cell, end), cost) for end, cost in costs.items()]
        for heading in range(self.layers):
            onward = {
                end + size * (to or heading): it + delay(heading, to) for end, to, it in moves
            }
            yield cell + size * heading, onward

    def moves_into(self, pose: int) -> list[tuple[int, float]]:
        """The poses from which a move leads to one, each with its cost."""
        origins = dict(self.space.moves(reverse=True)(pose % self.size))
        poses = (it + self.size * heading for it in origins for heading in range(self.layers))
        return [(it, leg.cost) for it in poses for leg in self.legs[it] if leg.pose == pose]

    @lazy
    def directions(self) -> OnDemand[int, dict[int, int]]:
        """For each cell, the heading that the move to each other needs. A portal needs none."""
        return OnDemand(lambda cell: {end: self._direction(cell, end) for end in self.costs[cell]})

    def _direction(self, cell: int, end: int) -> int:
        label = None if self.turn_time is None else self.space.label_between(cell, end)
        return HEADINGS.index(label) if label in HEADINGS else NO_HEADING

    def delay(self, heading: int, onward: int) -> int:
        """The turns that it takes to get from one heading to another."""
        if not (heading and onward and self.turn_time):
            return 0
        return self.turn_time * min((heading - onward) % 4, (onward - heading) % 4)

    def ends(self, goal: int) -> dict[int, float]:
        """The poses at a goal's cell, each with the turns that it takes to face as it should."""
        facing, cell = divmod(goal, self.size)
        return {cell + self.size * it: self.delay(it, facing) for it in range(self.layers)}

    @lazy
    def least(self) -> float:
        """What the cheapest move counts for in steering, where none may be free."""
        if self.wait:
            return self.wait
        cells = filter(self.space.is_open, range(self.size))
        paid = (cost for cell in cells for cost in self.costs[cell].values() if cost)
        return min(paid, default=1) * _FREE_SHARE

    def reachable(self, cells: Iterable[int], most: float = inf) -> list[int]:
        """Some cells and all that they lead to, or at least ``most`` of those."""
        found = list(dict.fromkeys(cells))
        seen = set(found)
        for cell in found:  # It grows as it is read.
            if len(found) >= most:
                break
            found += [end for end in self.costs[cell] if end not in seen]
            seen.update(self.costs[cell])
        return found


def _offsets_around(space: Space[int]) -> list[int]:
    if space.lattice is None or space.wraps:
        return []
    units = product((-1, 0, 1), repeat=space.lattice.axes)
    return [space.lattice.offset(unit) for unit in units if any(unit)]


def _cheapest(cell: int, moves: Sequence[tuple[int, float]]) -> dict[int, float]:
    costs = dict(moves)
    if len(costs) < len(moves):
        costs.update(sorted(moves, key=itemgetter(1), reverse=True))
    costs.pop(cell, None)
    return costs


def _listed(space: Space[Any], origins: Iterable[Any], tick: Callable[[], None]) -> Graph[Any]:
    moves, budget = space.moves_by_place(), fixed_budget(space)
    places, edges = list(dict.fromkeys(origins)), []
    seen = set(places)
    for place in places:  # It grows as it is read.
        for end, cost in moves(place):
            edges += [(place, end, cost)] * (cost < inf)
            if cost < inf and end not in seen:
                seen.add(end)
                places.append(end)
                budget.hold(len(places))
                tick()
    return Graph.from_edges(edges, directed=True, nodes=places)
