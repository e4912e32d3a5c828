"""Slides along a row or a column, for a rook or on ice."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress, count, islice
from typing import Any

from ..._errors import InvalidInputError
from ..._moves.heuristics import MANHATTAN, Estimate
from ..._moves.move_sets import STRAIGHT, Slides
from ..._world import Lattice, Point, Tables
from ..._world.geometry import Fences, fenced
from ..space import Arcs, Moves
from .space import BoardSpace


class Slider:
    """The slides on one board. Rules and searches both get them from here."""

    distance = MANHATTAN

    def __init__(self, slides: Slides, lattice: Lattice, fences: Fences) -> None:
        self.stops_anywhere, self.lattice, self.fences = slides.stops_anywhere, lattice, fences
        self.brakes = frozenset(lattice.indexes(slides.brakes))
        self.steps = list(map(lattice.offset, STRAIGHT))

    def ray(self, index: int, step: int) -> Iterator[int]:
        """Yield the indexes that a slide enters."""
        costs, fences, cell = self.lattice.costs, self.fences, self.lattice.cell
        while costs[index := index + step]:
            if fences and fenced(fences, cell(index - step), cell(index)):
                return
            yield index
            if index in self.brakes:
                return

    def slides_from(self, index: int) -> Iterator[tuple[int, float]]:
        """The end of each slide from an open index."""
        for step in self.steps:
            ray = list(self.ray(index, step))
            for end in ray if self.stops_anywhere else ray[-1:]:
                yield end, 1

    def slides_into(self, index: int) -> Iterator[tuple[int, float]]:
        """The origin of each slide into an open index."""
        may_stop = self.stops_anywhere or index in self.brakes
        for step in self.steps:
            if may_stop or next(self.ray(index, -step), None) is None:
                yield from ((origin, 1) for origin in self.ray(index, step))

    def moves(self, cell: Point) -> list[tuple[Point, float]]:
        """The end of each slide from a cell."""
        return self._by_cell(self.slides_from, cell)

    def moves_into(self, cell: Point) -> list[tuple[Point, float]]:
        """The origin of each slide into a cell."""
        return self._by_cell(self.slides_into, cell)

    def _by_cell(self, slides: Moves[int], cell: Point) -> list[tuple[Point, float]]:
        lattice = self.lattice
        moves = slides(lattice.index(cell)) if lattice.is_open(cell) else ()
        return [(lattice.cell(end), cost) for end, cost in moves]

    def heuristic_to(self, goals: Sequence[Point]) -> Estimate[Point]:
        """One slide for each axis along which a cell differs from a goal."""
        return lambda cell: min([(cell[0] != row) + (cell[1] != column) for row, column in goals])


class SlideSpace(BoardSpace):
    """The space of ``Slide``."""

    family = "slides"

    def __init__(self, slider: Slider, tables: Tables, label: Callable[[Any, Any], str]) -> None:
        super().__init__(slider, tables, label)
        self._slider, self.reversible = slider, slider.stops_anywhere
        self.is_plain = self.reversible and not (slider.brakes or slider.fences)

    def moves(self, reverse: bool = False) -> Moves[int]:
        """The slides from an index, or into it."""
        return self._slider.slides_into if reverse else self._slider.slides_from

    def moves_given(self, totals: Mapping[int, float], query: Any, reverse: bool) -> Moves[int]:
        """A rook need not pass a cell that costs no more than its own: that one will slide on.

        So each cell is passed about once in each direction, and not from every cell in line.
        """

        def moves(origin: int) -> Iterator[tuple[int, float]]:
            total = totals[origin]
            for step in self._slider.steps:
                for index in self._slider.ray(origin, step):
                    if index in totals and totals[index] <= total:
                        break
                    yield index, 1

        is_rook = self.reversible and not query.penalties
        return moves if is_rook else super().moves_given(totals, query, reverse)

    def neighbours(self, index: int, reverse: bool) -> Iterable[int]:
        """On ice, the ends of all slides; for a rook, those of the shortest."""
        slider = self._slider
        if not self.reversible:
            return [end for end, _ in self.moves(reverse)(index)]
        return [end for step in slider.steps for end in islice(slider.ray(index, step), 1)]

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
