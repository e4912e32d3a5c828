"""The moves of a built-in rule on a board, where a cell's number is its index in the lattice."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import inf
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from ..._arguments import is_number
from ..._errors import InvalidInputError
from ..._moves.heuristics import Estimate, Heuristic
from ..._world import Lattice, Path, Point, Tables
from ..._world.geometry import box_around
from ..._world.leeway import Leeway
from ..space import DenseSpace, Moves

_T = TypeVar("_T")
_REGIONS_KEPT = 3  # The newest, and the largest of the others.


class Mover(Protocol):
    """A ``MoveSet`` on one board."""

    @property
    def distance(self) -> Heuristic:
        """How close two cells are."""

    def moves(self, cell: Point) -> Iterable[tuple[Point, float]]:
        """The end and the cost of each move from a cell."""

    def moves_into(self, cell: Point) -> Iterable[tuple[Point, float]]:
        """The origin and the cost of each move into a cell."""

    def heuristic_to(self, goals: Sequence[Point]) -> Estimate[Point]:
        """A cost that no route from a cell to the nearest goal is below."""


class _Regions(NamedTuple):
    """A region number for each index. No move enters a region that has a number above 0.

    So a goal in such a region is out of reach from any other. Where every move can be undone,
    that holds for the number 0 too. A single region is kept as bytes, with 1 for its cells.
    """

    size: float
    numbers: Sequence[int]


class BoardSpace(DenseSpace):
    """What steps and slides share. It remembers regions, so a sealed-off goal floods a map once.

    Attributes:
        tables: What follows from the lattice alone, and is shared with other rules.
        is_plain: Whether moves on a grid keep to cells that touch, and only walls stop them.
        cuts_corners: Whether cells that touch only at a corner are joined.
    """

    lattice: Lattice
    is_plain: bool
    cuts_corners = False

    def __init__(self, mover: Mover, tables: Tables, label: Callable[[Any, Any], str]) -> None:
        self._cache, self._mover, self.label = {}, mover, label
        self.tables, self.lattice = tables, tables.lattice
        self.size, self.distance = len(self.lattice.costs), mover.distance.direct

    def check(self, given: Any) -> Point:
        """A cell as a tuple of ``int``."""
        return self.lattice.check(given)

    def start_state(self, given: Any) -> int:
        """The index of a cell."""
        return self.lattice.checked_index(given)

    end_state = site_of = start_state

    def plain_penalties(self, costs: Mapping[Any, Any]) -> dict[int, float] | None:
        """The same by index, if the cells are tuples of ``int`` and the costs plain numbers."""
        lattice, found = self.lattice, dict[int, float]()
        terrain, origin, stride = lattice.costs, lattice.origin, lattice.stride
        height, width = lattice.height if lattice.axes == 2 else 0, lattice.width
        for cell, cost in costs.items():
            if type(cell) is not tuple or len(cell) != 2:
                return None
            row, column = cell
            if not (type(row) is type(column) is int and 0 <= row < height and 0 <= column < width):
                return None
            index = origin + row * stride + column
            if not ((type(cost) is int or type(cost) is float) and cost > 0 and terrain[index]):
                return None
            found[index] = cost
        return found

    def key_state(self, key: Any, is_start: bool) -> int:
        """As in a dict, 4.0 finds 4."""
        try:
            return self.lattice.checked_index(key)
        except InvalidInputError:
            if type(key) is not tuple or not all(is_number(it) and it % 1 == 0 for it in key):
                raise
        return self.lattice.checked_index(tuple(map(int, key)))

    def place(self, state: int) -> Point:
        """The cell at an index."""
        return self.lattice.cell(state)

    def places(self, states: Iterable[int]) -> Iterable[Point]:
        """The cells at these indexes."""
        return self.lattice.cells(states)

    def by_state(self, of_place: Callable[[Any], _T]) -> Callable[[int], _T]:
        """A function of cells, as a function of their indexes."""
        return self.lattice.by_index(of_place)

    def moves_by_place(self, reverse: bool = False) -> Moves[Point]:
        """The moves from a cell, or into it."""
        return self._mover.moves_into if reverse else self._mover.moves

    def is_open(self, state: int) -> bool:
        """Whether the cell at an index is not a wall."""
        return self.lattice.costs[state] != 0

    can_start = is_open

    def count_open(self) -> int:
        """How many cells are not walls."""
        return self.tables.open.count(1)

    def _stated_heuristic(self, goals: Sequence[Point]) -> Estimate[Point]:
        return self._mover.heuristic_to(goals)

    def distances(self, start: int, goals: Iterable[int]) -> Iterator[float]:
        """How far some indexes are from another, as if there were no walls."""
        return map(self._mover.distance.direct(self.lattice.cell(start)), self.lattice.cells(goals))

    def uncached(self) -> Self:
        """A copy without the tables."""
        return self.changed(_cache={}, index=None, tables=Tables(self.lattice))

    def leeway(self, path: Path[Any], avoided: Iterable[int], stops: Iterable[int]) -> Leeway:
        """The stops, and the avoided cells that a leg could come near."""
        near = filter(box_around(path.states), self.places(avoided))
        return Leeway(stops=set(self.places(stops)), avoided=set(near) - {path.states[0]})

    def is_sealed_off(self, start: int, goals: Sequence[int]) -> bool:
        """Whether a remembered region proves that no goal can be reached."""
        for _, numbers in self._cache.get(_Regions, ()):
            own = numbers[start]
            if (self.reversible or not own) and own not in map(numbers.__getitem__, goals):
                return True
        return False

    def remember_failure(self, start: int, goals: Sequence[int]) -> None:
        """Keep a region that proves it. Kernels search from the goal, so that side is known."""
        if self.reversible:
            self.region_of(goals[0] if len(goals) == 1 else start)
        else:
            self.remember_regions(self._flood_backwards(goals))

    def closest_reachable(self, start: int, goals: Sequence[int]) -> Sequence[int] | None:
        """The cells of the start's region that are closest to the goals."""
        if not self.reversible:
            return None
        lattice, region, cells = self.lattice, self.region_of(start), self.lattice.cells(goals)
        candidates = [
            (distance(lattice.cell(index)), index)
            for goal, distance in zip(cells, map(self._mover.distance.direct, cells), strict=True)
            for first in lattice.row_starts()
            for index in self._closest_in_row(region, first, goal)
        ]
        least = min(candidates)[0]
        return list(dict.fromkeys(index for distance, index in candidates if distance == least))

    def _closest_in_row(self, region: bytes, first: int, goal: Point) -> Sequence[int]:
        """The indexes of a region in one row among which the closest to a goal must be."""
        middle, end = first + goal[-1], first + self.lattice.width
        if not self.is_plain:  # Hexagons tie along a row, and wrapping joins its ends.
            return [index for index in range(first, end) if region[index]]
        nearest = region.rfind(1, first, middle), region.find(1, middle, end)
        return [index for index in nearest if index >= 0]

    def region_of(self, index: int) -> bytes:
        """What an open cell is joined to, where every move can be undone."""
        for _, numbers in self._cache.get(_Regions, ()):
            if isinstance(numbers, bytes) and numbers[index]:
                return numbers
        cells = self._scanline_fill(index) if self.is_plain else self._flood_backwards([index])
        self.remember_regions(cells)
        return cells

    def remember_regions(self, numbers: Sequence[int]) -> None:
        """Keep one region; or all of them, which then replace the others."""
        newest = _Regions(numbers.count(1) if isinstance(numbers, bytes) else inf, numbers)
        others = self._cache.get(_Regions, ()) if newest.size < inf else ()
        largest = sorted(others, key=lambda regions: -regions.size)
        self._cache[_Regions] = newest, *largest[: _REGIONS_KEPT - 1]

    def _flood_backwards(self, seeds: Sequence[int]) -> bytes:
        cells, waiting = bytearray(self.size), list(seeds)
        for index in seeds:
            cells[index] = 1
        while waiting:
            for index in self.neighbours(waiting.pop(), reverse=True):
                if not cells[index]:
                    cells[index] = 1
                    waiting.append(index)
        return bytes(cells)

    def _scanline_fill(self, seed: int) -> bytes:
        """Clear a whole run of a row, then seed each run that touches it."""
        flags, stride, corners = self.tables.open, self.lattice.stride, self.cuts_corners
        unseen, seeds = bytearray(flags), [seed]
        while seeds:
            index = seeds.pop()
            if not unseen[index]:
                continue
            first, end = unseen.rfind(0, 0, index) + 1, unseen.find(0, index)
            unseen[first:end] = bytes(end - first)
            for shift in -stride, stride:
                index, stop = first + shift - corners, end + shift + corners
                while (index := unseen.find(1, index, stop)) >= 0:
                    seeds.append(index)
                    index = unseen.find(0, index)
        return (int.from_bytes(flags) ^ int.from_bytes(unseen)).to_bytes(len(unseen))
