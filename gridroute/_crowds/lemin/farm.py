"""The world of the ants."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..._arguments import check_count, ordered_items_of
from ..._errors import InvalidInputError, show
from ..._world import Graph
from ..._world.path import notebook_svg
from ..unit import AdjacencyList


@dataclass(frozen=True, repr=False)
class Farm:
    """An ant farm. :func:`gridroute.formats.parse_farm` reads one from lem-in text.

    Attributes:
        ants: The number of ants, 1 or more.
        start: The room where the ants begin.
        end: The room that they must reach.
        rooms: The ``(x, y)`` of each room, by name. Only pictures use the positions.
        links: The tunnels, as pairs of names. Repeats and loops are dropped.

    Raises:
        InvalidInputError: There is no ant, or the start, the end or a link names no room.

    Example:
        >>> from gridroute import Farm, route_ants
        >>> farm = Farm(3, "a", "b", {"a": (0, 0), "b": (1, 0)}, [("a", "b")])
        >>> route_ants(farm).turns
        3
    """

    ants: int
    start: str
    end: str
    rooms: Mapping[str, tuple[int, int]] = field(hash=False)
    links: Sequence[tuple[str, str]]

    def __post_init__(self) -> None:
        object.__setattr__(self, "ants", check_count("the number of ants", self.ants))
        object.__setattr__(self, "rooms", _checked_rooms(self.rooms))
        for room in self.start, self.end:
            if not isinstance(room, str) or room not in self.rooms:
                raise InvalidInputError(f"{show(room)} is not a room of the farm")
        object.__setattr__(self, "links", _checked_links(self.links, self.rooms))

    def to_graph(self) -> Graph[str]:
        """Return the rooms and tunnels as a graph, for :func:`find_path` and the like.

        Returns:
            An undirected graph whose edges cost 1.

        Example:
            >>> from gridroute import Farm
            >>> farm = Farm(3, "a", "b", {"a": (0, 0), "b": (1, 0)}, [("a", "b")])
            >>> list(farm.to_graph().edges())
            [('a', 'b', 1)]
        """
        return Graph.from_edges(self.links, nodes=self.rooms)

    def _adjacency(self) -> AdjacencyList[str]:
        numbers = dict(zip(self.rooms, range(len(self.rooms)), strict=True))
        out: list[list[int]] = [[] for _ in numbers]
        for one, other in self.links:
            a, b = numbers[one], numbers[other]
            out[a].append(b)
            out[b].append(a)
        return AdjacencyList(numbers, out, two_way=True)

    def __repr__(self) -> str:
        return f"<Farm of {len(self.rooms)} rooms, {len(self.links)} links, {show(self.ants)} ants>"

    def _repr_svg_(self) -> str:
        return notebook_svg(self)


def _checked_rooms(rooms: Mapping[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
    whole = operator.index
    try:
        return {str.__str__(name): (whole(x), whole(y)) for name, (x, y) in rooms.items()}
    except (AttributeError, TypeError, ValueError):
        raise InvalidInputError(
            f"rooms must map each name, a string, to (x, y) in whole numbers, not {show(rooms)}"
        ) from None


def _checked_links(
    links: Sequence[tuple[str, str]], rooms: Mapping[str, object]
) -> tuple[tuple[str, str], ...]:
    kept: dict[tuple[str, str], None] = {}
    for link in ordered_items_of(links, "links", "pairs of rooms"):
        try:
            a, b = link
            known = a in rooms and b in rooms
        except (TypeError, ValueError):
            known = False
        if not known:
            raise InvalidInputError(f"the link {show(link)} is not a pair of the farm's rooms")
        if a != b and (b, a) not in kept:
            kept[a, b] = None
    return tuple(kept)
