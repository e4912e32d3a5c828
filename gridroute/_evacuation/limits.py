"""The arguments of ``evacuate`` that count people."""

from collections.abc import Callable, Mapping
from math import inf
from typing import Any

from .._checks import as_number, check_count
from .._door import is_pair
from .._errors import InvalidInputError, show
from .._space import Space
from .._world import S


def people_in(space: Space[S], people: Any) -> dict[S, int]:
    """The rooms that have people, with their numbers."""
    if not isinstance(people, Mapping):
        raise InvalidInputError(f"people must map each room to a count, not be {show(people)}")
    counts = {
        space.check(room): _count("the people in {}", room, count) for room, count in people.items()
    }
    return {room: count for room, count in counts.items() if count}


def capacities(space: Space[S], capacity: Any, everybody: int) -> Callable[[S, S], int]:
    """How many may set out from one room to the next in a turn."""
    if not isinstance(capacity, Mapping):
        width = _limit("capacity", None, capacity, everybody)
        return lambda room, next_room: width
    widths = {
        _link(space, pair): _limit("the capacity of {}", pair, width, everybody)
        for pair, width in capacity.items()
    }
    widths = {(b, a): width for (a, b), width in widths.items()} | widths
    return lambda room, next_room: widths.get((room, next_room), 1)


def room_sizes(space: Space[S], holds: Any, everybody: int) -> Callable[[S], int]:
    """How many may be in a room at the end of a turn."""
    if not isinstance(holds, Mapping):
        size = everybody if holds is None else _limit("holds", None, holds, everybody)
        return lambda room: size
    sizes = {
        space.check(room): _limit("what {} holds", room, size, everybody)
        for room, size in holds.items()
    }
    return lambda room: sizes.get(room, everybody)


def _count(name: str, key: object, value: object) -> int:
    """Showing the key in the name is slow, so that is left until something may be wrong."""
    if type(value) is int and value >= 0:
        return value
    return check_count(name.format(show(key)), value, 0)


def _limit(name: str, key: object, value: object, everybody: int) -> int:
    return everybody if as_number(value) == inf else min(_count(name, key, value), everybody)


def _link(space: Space[S], pair: Any) -> tuple[S, S]:
    if not is_pair(pair) or isinstance(pair, str | frozenset):
        raise InvalidInputError(f"capacity maps (room, next_room) to a count, not {show(pair)}")
    room, next_room = map(space.check, pair)
    if not any(other == next_room for other, _ in space.checked_moves(room)):
        raise InvalidInputError(
            f"capacity names {show(pair)}, but no link leads from {show(room)} to {show(next_room)}"
        )
    return room, next_room
