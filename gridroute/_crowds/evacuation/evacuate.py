"""The question itself."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from math import inf
from typing import Any, overload

from ..._arguments import FrozenMap, as_number, check_count, is_pair
from ..._errors import InvalidInputError, show
from ..._rules import GridRule, World, plain_space_of
from ..._space import Space
from ..._world import Cell, CellLike, Grid, S
from ..flow.quickest import quickest
from .building import Building
from .result import Evacuation, Stream


@overload
def evacuate(
    world: Grid | GridRule,
    people: Mapping[Cell, int],
    exits: Iterable[CellLike],
    *,
    capacity: int | Mapping[tuple[Cell, Cell], int] = 1,
    holds: int | Mapping[Cell, int] | None = None,
) -> Evacuation[Cell] | None: ...
@overload
def evacuate(
    world: World[S],
    people: Mapping[S, int],
    exits: Iterable[S],
    *,
    capacity: int | Mapping[tuple[S, S], int] = 1,
    holds: int | Mapping[S, int] | None = None,
) -> Evacuation[S] | None: ...
def evacuate(
    world: Grid | World[Any],
    people: Mapping[Any, int],
    exits: Iterable[Any],
    *,
    capacity: int | Mapping[Any, int] = 1,
    holds: int | Mapping[Any, int] | None = None,
) -> Evacuation[Any] | None:
    """Bring everybody to an exit in the fewest turns.

    Args:
        world: A :class:`Graph`, a :class:`Grid` or a rule. A move takes its cost in turns, which
            must be a whole number from 1.
        people: How many begin in each room. Those at an exit are out at once.
        exits: The rooms that count as outside. Any will do, and each takes any number.
        capacity: How many may set out along a link in a turn, each way. Give one number, or a
            mapping from ``(room, next_room)``. An entry also holds for the opposite direction,
            unless that has its own. A link without an entry has 1, and 0 closes a link.
        holds: How many may be in a room at the end of a turn; in a mapping, a missing room has no
            limit. People who have not yet set out, or are on a link, count in no room.

    Returns:
        The evacuation, or ``None`` if somebody can reach no exit.

    Raises:
        InvalidInputError: A room is not in the world, a count is negative or not whole, a pair in
            ``capacity`` is no link, or a move's cost is not a whole number from 1.
        SearchLimitError: People begin in several rooms, and the number of links times the number
            of turns is over the :doc:`limit </limits>`.

    Example:
        >>> from gridroute import Grid, evacuate
        >>> hall = Grid.from_text(["....", "...."])
        >>> evacuate(hall, {(0, 1): 5, (1, 3): 2}, [(0, 0)]).turns
        5
    """
    space = plain_space_of(world)
    counts, doors = (
        people_in(space, people),
        dict.fromkeys(space.one_or_many(exits, "exits", space.check), 0),
    )
    homes = {room: count for room, count in counts.items() if room not in doors}
    everybody = sum(homes.values())
    limit_of, size_of = capacities(space, capacity), room_sizes(space, holds, everybody)
    turns, streams = 0, []
    if homes:
        building = Building(space, homes, doors, limit_of, size_of, everybody)
        walks = building.walks()
        if walks is None:
            return None
        network, at_nodes = building.network, {building.homes[it]: homes[it] for it in homes}
        turns, runs = quickest(network, walks, at_nodes)
        streams = [
            Stream(*link, network.lengths[arc], limit_of(*link), first, end, rate)
            for arc, first, end, rate in runs
            if (link := building.links.get(arc)) and rate and first < end
        ]
    passed = (stream.next_room for stream in streams if stream.next_room not in doors)
    sizes = {room: size for room in passed if (size := size_of(room)) < everybody}
    return _summed_up(turns, counts, doors, streams, sizes)


def _summed_up(
    turns: int,
    people: dict[S, int],
    exits: Iterable[S],
    streams: list[Stream[S]],
    sizes: dict[S, int],
) -> Evacuation[S]:
    by_exit, by_link = {room: people.get(room, 0) for room in exits}, Counter[tuple[S, S]]()
    for room, next_room, _, _, first, end, rate in streams:
        by_link[room, next_room] += rate * (end - first)
        if next_room in by_exit:
            by_exit[next_room] += rate * (end - first)
    return Evacuation(
        turns,
        FrozenMap(by_exit),
        FrozenMap(by_link),
        FrozenMap(people),
        tuple(streams),
        FrozenMap(sizes),
    )


def people_in(space: Space[S], people: Any) -> dict[S, int]:
    """The rooms that have people, with their numbers."""
    if not isinstance(people, Mapping):
        raise InvalidInputError(f"people must map each room to a count, not be {show(people)}")
    counts = {
        space.check(room): _count("the people in {}", room, count) for room, count in people.items()
    }
    return {room: count for room, count in counts.items() if count}


def capacities(space: Space[S], capacity: Any) -> Callable[[S, S], float]:
    """How many may set out from one room to the next in a turn."""
    if not isinstance(capacity, Mapping):
        width = _limit("capacity", None, capacity)
        return lambda room, next_room: width
    widths = {
        _link(space, pair): _limit("the capacity of {}", pair, width)
        for pair, width in capacity.items()
    }
    widths = {(b, a): width for (a, b), width in widths.items()} | widths
    return lambda room, next_room: widths.get((room, next_room), 1)


def room_sizes(space: Space[S], holds: Any, everybody: int) -> Callable[[S], int]:
    """How many may be in a room at the end of a turn."""
    if not isinstance(holds, Mapping):
        size = inf if holds is None else _limit("holds", None, holds)
        return lambda room: int(min(size, everybody))
    sizes = {space.check(room): _limit("what {} holds", room, size) for room, size in holds.items()}
    return lambda room: int(min(sizes.get(room, inf), everybody))


def _count(name: str, key: object, value: object) -> int:
    """Showing the key in the name is slow, so that is left until something may be wrong."""
    if type(value) is int and value >= 0:
        return value
    return check_count(name.format(show(key)), value, 0)


def _limit(name: str, key: object, value: object) -> float:
    return inf if as_number(value) == inf else _count(name, key, value)


def _link(space: Space[S], pair: Any) -> tuple[S, S]:
    if not is_pair(pair) or isinstance(pair, str | frozenset):
        raise InvalidInputError(f"capacity maps (room, next_room) to a count, not {show(pair)}")
    room, next_room = map(space.check, pair)
    if not any(other == next_room for other, _ in space.moves_by_place()(room)):
        raise InvalidInputError(
            f"capacity names {show(pair)}, but no link leads from {show(room)} to {show(next_room)}"
        )
    return room, next_room
