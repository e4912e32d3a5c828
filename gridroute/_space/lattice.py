"""The moves of a built-in rule on a board, where a cell's number is its index in the lattice."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress, count, islice, pairwise, starmap
from typing import Any, NamedTuple, Self

from .._errors import InvalidInputError
from .._rules import Estimate, Moves
from .._rules.base import Mover
from .._rules.move_sets import STRAIGHT
from .._rules.slide import Slider
from .._world import Path, Point, Tables, path_on
from .flat_costs import FlatCosts
from .numbered import Arcs, NumberedSpace

_REGIONS_KEPT = 3  # The newest region, and the largest of the others.


class _Region(NamedTuple):
    """Every cell from which some goals can be reached, as a byte for each index.

    No move enters it, which proves that a goal inside is out of reach from any start outside.
    Where every move can be undone, no move leaves it either.
    """

    size: int
    cells: bytes


class LatticeSpace(NumberedSpace[Point]):
    """What steps and slides share. It remembers regions, so a sealed-off goal floods a map once.

    Attributes:
        tables: What follows from the lattice alone, and is shared with other rules.
        is_plain: Whether moves on a grid keep to cells that touch, and only walls stop them.
        cuts_corners: Whether cells that touch only at a corner are joined.
    """

    is_plain: bool
    cuts_corners = False

    def __init__(
        self, mover: Mover, tables: Tables, label: Callable[[Any, Any], str], backdrop: object
    ) -> None:
        self._cache, self._mover = {}, mover
        self.tables, self.lattice = tables, tables.lattice
        self.label, self.backdrop = label, backdrop
        self.size = len(self.lattice.costs)

    def number(self, state: Point) -> int:
        """The index of a cell."""
        return self.lattice.index(state)

    def states(self, numbers: Iterable[int]) -> Iterable[Point]:
        """The cells at these indexes."""
        return self.lattice.cells(numbers)

    def path(self, numbers: Sequence[int], cost: float) -> Path[Point]:
        """The path through some indexes."""
        cells = tuple(self.lattice.cells(numbers))
        return path_on(self.backdrop, cells, cost, tuple(starmap(self.label, pairwise(cells))))

    def numbered_moves(self, reverse: bool) -> Moves[int]:
        """The far end and the cost of each move from an index, or into it."""
        moves, lattice = self._mover.moves_into if reverse else self._mover.moves, self.lattice
        return lambda index: [
            (lattice.index(end), cost) for end, cost in moves(lattice.cell(index))
        ]

    def is_open(self, number: int) -> bool:
        """Whether the cell at an index is not a wall."""
        return self.lattice.costs[number] != 0

    def count_open(self) -> int:
        """How many cells are not walls."""
        return self.tables.open.count(1)

    def open_numbers(self, states: Iterable[Point]) -> list[int]:
        """The indexes of those cells that are not walls."""
        return list(filter(self.lattice.costs.__getitem__, map(self.lattice.index, states)))

    def by_number(self, values: Mapping[Point, float]) -> Mapping[int, float]:
        """Some values by index, but for those of walls."""
        if isinstance(values, FlatCosts):
            return values.by_index()
        costs, indexes = self.lattice.costs, self.lattice.indexes(values)
        return {at: value for at, value in zip(indexes, values.values(), strict=True) if costs[at]}

    def heuristic_to(self, goals: Sequence[Point]) -> Estimate[Point]:
        """A cost that no route from a cell to the nearest goal is below."""
        return self._mover.heuristic_to(goals)

    def distances(self, start: int, goals: Iterable[int]) -> Iterator[float]:
        """How far some indexes are from another, as if there were no walls."""
        return map(self._mover.distance.direct(self.lattice.cell(start)), self.lattice.cells(goals))

    def uncached(self) -> Self:
        """A copy without the tables."""
        light = super().uncached()
        light.tables = Tables(self.lattice)
        return light

    def is_sealed_off(self, start: int, goals: Sequence[int]) -> bool:
        """Whether a remembered region proves that no goal can be reached."""
        for _, cells in self._cache.get(_Region, ()):
            inside = cells[start]
            if (self.reversible or not inside) and inside not in map(cells.__getitem__, goals):
                return True
        return super().is_sealed_off(start, goals)

    def remember_failure(self, start: int, goals: Sequence[int]) -> None:
        """Keep a region that proves it. Kernels search from the goal, so that side is known."""
        if self.reversible:
            self.region_of(goals[0] if len(goals) == 1 else start)
        else:
            self._remember(self._flood_backwards(goals))

    def closest_reachable(self, start: Point, goals: Sequence[Point]) -> Sequence[Point] | None:
        """The cells of the start's region that are closest to the goals."""
        if not self.reversible:
            return None
        lattice, region = self.lattice, self.region_of(self.number(start))
        candidates = [
            (distance(cell), cell)
            for goal, distance in zip(goals, map(self._mover.distance.direct, goals), strict=True)
            for first in lattice.row_starts()
            for cell in lattice.cells(self._closest_in_row(region, first, goal))
        ]
        least = min(candidates)[0]
        return list(dict.fromkeys(cell for distance, cell in candidates if distance == least))

    def _closest_in_row(self, region: bytes, first: int, goal: Point) -> Sequence[int]:
        """The indexes of a region in one row among which the closest to a goal must be."""
        middle, end = first + goal[-1], first + self.lattice.width
        if not self.is_plain:  # Hexagons tie along a row, and wrapping joins its ends.
            return [index for index in range(first, end) if region[index]]
        nearest = region.rfind(1, first, middle), region.find(1, middle, end)
        return [index for index in nearest if index >= 0]

    def region_of(self, index: int) -> bytes:
        """What an open cell is joined to, where every move can be undone."""
        regions: Sequence[_Region] = self._cache.get(_Region, ())
        for region in regions:
            if region.cells[index]:
                return region.cells
        cells = self._scanline_fill(index) if self.is_plain else self._flood_backwards([index])
        self._remember(cells)
        return cells

    def _remember(self, cells: bytes) -> None:
        largest = sorted(self._cache.get(_Region, ()), key=lambda region: -region.size)
        self._cache[_Region] = _Region(cells.count(1), cells), *largest[: _REGIONS_KEPT - 1]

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


class SlideSpace(LatticeSpace):
    """Slides, for a rook or on ice."""

    family = "slides"

    def __init__(
        self, slider: Slider, tables: Tables, label: Callable[[Any, Any], str], backdrop: object
    ) -> None:
        super().__init__(slider, tables, label, backdrop)
        self._slider, self.reversible = slider, slider.stops_anywhere
        self.is_plain = self.reversible and not (slider.brakes or slider.fences)

    def pruned_moves(self, reached: Mapping[Point, float]) -> Moves[Point] | None:
        """A rook need not pass a cell that costs no more than its own: that one will slide on.

        So each cell is passed about once in each direction, and not from every cell in line.
        """

        def moves(origin: Point) -> Iterator[tuple[Point, float]]:
            cost = reached[origin]
            for direction in STRAIGHT:
                for cell in self._slider.ray(origin, direction):
                    if cell in reached and reached[cell] <= cost:
                        break
                    yield cell, 1

        return moves if self.reversible else None

    def neighbours(self, index: int, reverse: bool) -> Iterable[int]:
        """On ice, the ends of all slides; for a rook, those of the shortest."""
        slider, cell = self._slider, self.lattice.cell(index)
        if not self.reversible:
            moves = slider.moves_into(cell) if reverse else slider.moves(cell)
            return [self.number(end) for end, _ in moves]
        rays = (slider.ray(cell, direction) for direction in STRAIGHT)
        return [self.number(end) for ray in rays for end in islice(ray, 1)]

    def adjacency(self, reverse: bool) -> list[Arcs]:
        """The slides on ice. A rook has too many."""
        if self.reversible:
            raise InvalidInputError(
                "a rook has too many moves to prepare, and is fast without; to prepare it all the "
                "same, list its moves as a Graph, with Graph.from_edges"
            )
        rows: list[Arcs] = [()] * self.size
        for index in compress(count(), self.lattice.costs):
            rows[index] = tuple([(end - index, 1) for end in self.neighbours(index, reverse)])
        return rows
