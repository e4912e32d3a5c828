"""The result of an evacuation."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from ..._world import S

_Key = TypeVar("_Key", bound=Hashable)


class Stream(NamedTuple, Generic[S]):
    """So many set out along a link in each turn after turn ``first``, up to turn ``end``.

    ``limit`` is the link's capacity, which may be infinite.
    """

    room: S
    next_room: S
    length: int
    limit: float
    first: int
    end: int
    rate: int


@dataclass(frozen=True)
class Evacuation(Generic[S]):
    """How everybody gets out in the fewest turns. Its size does not grow with the people.

    Attributes:
        turns: The fewest turns possible.
        by_exit: The people who leave by each exit, with those who began there.
        by_link: The people along each ``(room, next_room)`` that anybody takes.

    Example:
        >>> from gridroute import Graph, evacuate
        >>> office = Graph.from_edges([("desk", "hall", 2), ("hall", "street", 1)])
        >>> drill = evacuate(office, {"desk": 3}, ["street"], capacity=2)
        >>> drill.turns, list(drill.inside())
        (4, [3, 3, 1, 0])
        >>> next(drill.moves())
        [('desk', 'hall', 2)]
    """

    turns: int
    by_exit: Mapping[S, int]
    by_link: Mapping[tuple[S, S], int]
    _people: Mapping[S, int] = field(repr=False)
    _streams: tuple[Stream[S], ...] = field(repr=False)
    _sizes: Mapping[S, int] = field(repr=False)

    def moves(self) -> Iterator[list[tuple[S, S, int]]]:
        """Go through the plan, lazily.

        Yields:
            For each turn, a list of the ``(room, next_room, people)`` that set out in it.

        Example:
            >>> from gridroute import Graph, evacuate
            >>> office = Graph.from_edges([("desk", "street")])
            >>> drill = evacuate(office, {"desk": 3}, ["street"], capacity=2)
            >>> list(drill.moves())
            [[('desk', 'street', 2)], [('desk', 'street', 1)]]
        """
        runs = (((it.room, it.next_room), it.first, it.end, it.rate) for it in self._streams)
        for rates in _rates(runs, self.turns):
            yield [(*link, people) for link, people in rates.items()]

    def inside(self) -> Iterator[int]:
        """Count the people who are still inside, lazily.

        Yields:
            For each turn, how many are not yet out after it.

        Example:
            >>> from gridroute import Graph, evacuate
            >>> office = Graph.from_edges([("desk", "street")])
            >>> drill = evacuate(office, {"desk": 3}, ["street"], capacity=2)
            >>> list(drill.inside())
            [1, 0]
        """
        leaving = [it for it in self._streams if it.next_room in self.by_exit]
        inside = sum(it.rate * (it.end - it.first) for it in leaving)
        runs = ((0, it.first + it.length - 1, it.end + it.length - 1, it.rate) for it in leaving)
        for rates in _rates(runs, self.turns):
            inside -= rates.get(0, 0)
            yield inside


def _rates(runs: Iterable[tuple[_Key, int, int, int]], turns: int) -> Iterator[dict[_Key, int]]:
    """For each turn, the sum of the rates of each key's runs. It is the same dict every time."""
    changes: dict[int, Counter[_Key]] = {}
    for key, first, end, rate in runs:
        changes.setdefault(first, Counter())[key] += rate
        changes.setdefault(end, Counter())[key] -= rate
    rates: dict[_Key, int] = {}
    for turn in range(turns):
        for key, change in changes.get(turn, {}).items():
            rates[key] = rates.get(key, 0) + change
            if not rates[key]:
                del rates[key]
        yield rates


def plan_of(
    evacuation: Evacuation[S],
) -> tuple[Mapping[S, int], tuple[Stream[S], ...], Mapping[S, int]]:
    """The people in each room at first, the streams that take them out, and what rooms hold."""
    return evacuation._people, evacuation._streams, evacuation._sizes
