"""The moves of a board or a graph as a vehicle sees them: each has a heading, or is an *edge*.

An edge has no direction. It is a portal, a link that replaces no step, or any edge of a graph.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from math import atan2, degrees, gcd
from typing import Any, TypeAlias

from ..._errors import InvalidInputError, show
from ..._world.caches import HasLazy, lazy
from ..._world.graph import NumberedGraph
from ..board.stepper import Stepper, label_to

Way: TypeAlias = tuple[int, int, float]  # A move's heading, the number of its far end, its cost.

NO_HEADING = 0  # That of an edge, and of a vehicle that may set off in any direction.

_PLACES_KEPT = 2**15
_HEX_BEARINGS = (
    {"R": 0, "UR": 60, "UL": 120, "L": 180, "DL": 240, "DR": 300},
    {"UR": 30, "U": 90, "UL": 150, "DL": 210, "D": 270, "DR": 330},
)


class Roads(ABC):
    """Places with numbers, and the ways between them.

    Attributes:
        size: A number above that of every place.
        number, place: From a cell or a node to its number, and back.
        labels, bearings: For each heading from 1, its label and its direction in degrees.
    """

    size: int
    number: Callable[[Any], int]
    place: Callable[[int], Any]
    labels: Sequence[str] = ()
    bearings: Sequence[float] = ()

    def check_heading(self, label: object) -> None:
        """Refuse a label that no move has."""
        if not (isinstance(label, str) and label in self.labels):
            raise InvalidInputError(
                f"a heading in this world is one of {', '.join(self.labels)}; not {show(label)}"
            )

    @abstractmethod
    def out(self, place: int) -> Sequence[Way]:
        """The ways from a place."""

    @abstractmethod
    def into(self, place: int) -> Sequence[Way]:
        """The ways into a place."""

    @abstractmethod
    def edge_label(self, place: int) -> str:
        """The label of an edge to a place."""


class GraphRoads(Roads):
    """The edges of a graph."""

    def __init__(self, graph: NumberedGraph[Any]) -> None:
        self._graph, self.size = graph, len(graph.nodes)
        self.number, self.place = graph.number, graph.nodes.__getitem__

    def out(self, place: int) -> Sequence[Way]:
        """The edges from a node."""
        return [(NO_HEADING, head, cost) for head, cost in self._graph.out[place]]

    def into(self, place: int) -> Sequence[Way]:
        """The edges into a node."""
        return [(NO_HEADING, tail, cost) for tail, cost in self._graph.into[place]]

    def edge_label(self, place: int) -> str:
        """The node as text."""
        return str(self.place(place))


class BoardRoads(Roads, HasLazy):
    """Steps, leaps or hexagons. Each move of the neighbourhood has a heading."""

    def __init__(self, stepper: Stepper) -> None:
        lattice, lines = stepper.lattice, stepper.neighbourhood.out
        self._stepper, self.size = stepper, len(lattice.costs)
        self.number, self.place = lattice.index, lattice.cell
        self.labels = [move.label for move in lines[0]]
        if len(lines) > 1:
            self.bearings = [_HEX_BEARINGS[stepper.neighbourhood.axis][it] for it in self.labels]
        else:
            self.bearings = [_bearing(*move.offset) for move in lines[0]]

    def out(self, place: int) -> Sequence[Way]:
        """The moves from a cell."""
        return self._ways_from(place)

    def into(self, place: int) -> Sequence[Way]:
        """The moves into a cell."""
        cells = dict(self._stepper.moves_into(self.place(place)))
        return [
            (heading, origin, cost)
            for origin in map(self.number, cells)
            for heading, end, cost in self._ways_from(origin)
            if end == place
        ]

    def edge_label(self, place: int) -> str:
        """A label like ``to 3,4``."""
        return label_to(self.place(place))

    @lazy
    def _ways_from(self) -> Callable[[int], Sequence[Way]]:
        """Each heading at a cell asks for the same ones."""
        headings = {label: heading for heading, label in enumerate(self.labels, 1)}
        return lru_cache(_PLACES_KEPT)(partial(_ways_from, self._stepper, headings))


def _ways_from(stepper: Stepper, headings: dict[str, int], index: int) -> list[Way]:
    moves = stepper.labelled_moves(index) if stepper.lattice.costs[index] else ()
    return [(headings.get(label, NO_HEADING), end, cost) for label, end, cost in moves]


def direction_of(rows: int, columns: int) -> tuple[int, int]:
    """An offset in its lowest terms, which all leaps in one direction share."""
    common = gcd(rows, columns) or 1
    return rows // common, columns // common


def _bearing(rows: int, columns: int) -> float:
    rows, columns = direction_of(rows, columns)
    return degrees(atan2(-rows, columns))


def angle_between(bearing: float, other: float) -> float:
    """The degrees of a turn, from 0 to 180; as an ``int`` if they are whole."""
    angle = abs((other - bearing + 180) % 360 - 180)
    return round(angle) if abs(angle - round(angle)) < 1e-9 else angle
