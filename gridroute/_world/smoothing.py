"""Lines of sight, and pulling a walk over cells tight into straight legs."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, starmap
from math import dist, inf
from typing import TypeAlias

from .._costs import cheaper
from .._errors import InvalidInputError
from .geometry import Fences, crossings, fenced
from .lattice import Cell, Lattice
from .leeway import Leeway

_LegTest: TypeAlias = Callable[[Cell, Cell], bool]


def is_clear(lattice: Lattice, fences: Fences, a: Cell, b: Cell, costliest: float = inf) -> bool:
    """Whether the line between two centres touches no wall, fence, or cell above some cost.

    The cells that it touches in one row, or if it is steep in one column, are a single slice.
    """
    costs, index = lattice.costs, lattice.index(a)
    (lines, across), (length, along) = _spans(lattice, a, b)
    for line in range(lines + 1):
        first = -((lines - (2 * line - 1) * length) // (2 * lines)) if line else 0
        last = ((2 * line + 1) * length + lines) // (2 * lines) if line < lines else length
        touched = costs[index + first * along : index + (last + 1) * along : along]
        if 0 in touched or (costliest < inf and max(touched) > costliest):
            return False
        index += across
    return not fences or not any(fenced(fences, *side) for side in crossings(a, b))


def _spans(lattice: Lattice, a: Cell, b: Cell) -> list[tuple[int, int]]:
    """The steps from one cell to another along each axis, with their offset; the fewer first."""
    rows = abs(b[0] - a[0]), lattice.stride if b[0] > a[0] else -lattice.stride
    columns = abs(b[1] - a[1]), 1 if b[1] > a[1] else -1
    return [rows, columns] if rows[0] <= columns[0] else [columns, rows]


def price_of_leg(lattice: Lattice, a: Cell, b: Cell) -> float:
    """The length of the line between two centres in each cell, times that cell's cost."""
    return dist(a, b) * sum(lattice.costs[index] * share for index, share in _shares(lattice, a, b))


def _shares(lattice: Lattice, a: Cell, b: Cell) -> Iterator[tuple[int, float]]:
    """The cells that a line passes through, each with its share of the length."""
    (lines, across), (length, along) = _spans(lattice, a, b)
    whole = 2 * max(lines, 1) * max(length, 1)  # In these units, it meets each side at a whole one.
    sides = [(at, across) for at in range(length, whole, 2 * length)] if lines else []
    sides += (
        [(at, along) for at in range(whole // length // 2, whole, whole // length)]
        if length
        else []
    )
    index, done = lattice.index(a), 0
    for at, step in sorted(sides):
        yield index, (at - done) / whole
        index, done = index + step, at
    yield index, (whole - done) / whole


def smoothed(
    lattice: Lattice, fences: Fences, cells: Sequence[Cell], leeway: Leeway, keep_cost: bool
) -> tuple[Cell, ...]:
    """The corners of a route. Each stretch between its stops and shortcuts is pulled tight."""
    corners, first = list(cells[:1]), 0
    keeps_off = _keeping_off(leeway, keep_cost)
    for last in range(len(cells)):
        is_shortcut = tuple(cells[last : last + 2]) in leeway.shortcuts
        if is_shortcut or cells[last] in leeway.stops or last == len(cells) - 1:
            stretch = _Smoother(lattice, fences, cells[first : last + 1], keeps_off, keep_cost)
            first = last + is_shortcut
            corners += *stretch.corners()[1:], *cells[last + 1 : first + 1]
    return tuple(corners)


def _keeping_off(leeway: Leeway, keep_cost: bool) -> _LegTest:
    """The test of whether a leg touches no avoided cell, and crosses no link that bars it."""
    barred: dict[Cell, list[Cell]] = {}
    for origin, end in leeway.closed | leeway.tolls if keep_cost else leeway.closed:
        barred.setdefault(origin, []).append(end)

    def keeps_off(a: Cell, b: Cell) -> bool:
        ahead: set[Cell] = set()
        for cell in reversed([a, *(cell for _, cell in crossings(a, b))]):
            if cell in leeway.avoided or not ahead.isdisjoint(barred.get(cell, ())):
                return False
            ahead.add(cell)
        return True

    return keeps_off if barred or leeway.avoided else lambda a, b: True


class _Smoother:
    """A walk whose moves are legs already.

    With ``keep_cost``, a leg costs no more than the stretch of the walk that it replaces, and
    touches no cell that costs more than all of that stretch.
    """

    def __init__(
        self,
        lattice: Lattice,
        fences: Fences,
        cells: Sequence[Cell],
        keeps_off: _LegTest,
        keep_cost: bool,
    ) -> None:
        self._lattice, self._fences = lattice, fences
        self._keeps_off, self._keep_cost = keeps_off, keep_cost
        self._walk = list(cells[:1])
        for here, there in pairwise(cells):
            self._walk += self._legs_of(here, there)
        # On uniform terrain, no straight leg can cost more.
        self._compares_costs = keep_cost and not lattice.uniform
        moves = list(pairwise(self._walk)) if self._compares_costs else []
        self._costliest = [self._costliest_on(*move) for move in moves]
        self._prices = [price_of_leg(lattice, *move) for move in moves]

    def corners(self) -> tuple[Cell, ...]:
        """The ends of the legs. No leg may join those on either side of a corner."""
        kept = [0] if self._walk else []
        while kept and kept[-1] < len(self._walk) - 1:
            ahead = self._end_of_leg(kept[-1])
            while len(kept) > 1 and self._may_join(kept[-2], ahead):
                kept.pop()
            kept.append(ahead)
        return tuple(self._walk[at] for at in kept)

    def _end_of_leg(self, at: int) -> int:
        """How far along the walk a straight leg reaches from one of its cells.

        Each look goes twice as far as the one before. Then they close in on where sight ends.
        """
        seen, last = at + 1, len(self._walk) - 1
        while seen < last:
            ahead = min(2 * seen - at, last)
            if not self._may_join(at, ahead):
                ends = range(ahead)
                return (
                    bisect_left(ends, True, seen + 1, key=lambda it: not self._may_join(at, it)) - 1
                )
            seen = ahead
        return seen

    def _may_join(self, at: int, ahead: int) -> bool:
        a, b = self._walk[at], self._walk[ahead]
        if not self._compares_costs:
            return self._is_free(a, b)
        if not self._is_free(a, b, max(self._costliest[at:ahead])):
            return False
        return not cheaper(sum(self._prices[at:ahead]), price_of_leg(self._lattice, a, b))

    def _is_free(self, a: Cell, b: Cell, costliest: float = inf) -> bool:
        return is_clear(self._lattice, self._fences, a, b, costliest) and self._keeps_off(a, b)

    def _legs_of(self, here: Cell, there: Cell) -> list[Cell]:
        """One move: straight; round the corner that it cuts; or else as it is, if it can be."""
        lattice, fences = self._lattice, self._fences
        rows, columns = abs(here[0] - there[0]), abs(here[1] - there[1])
        are_open = self._cost(here) and self._cost(there)
        if (rows + columns == 1 and are_open and not fences) or self._is_free(here, there):
            return [there]
        sides, is_diagonal = ((here[0], there[1]), (there[0], here[1])), rows == columns == 1
        # The way round a corner is longer, so it may cost more than the diagonal.
        most = price_of_leg(lattice, here, there) if self._keep_cost and is_diagonal else inf
        for side in sides:
            legs = [(here, side), (side, there)]
            is_open = all(starmap(self._is_free, legs))
            if is_open and not cheaper(most, sum(price_of_leg(lattice, *leg) for leg in legs)):
                return [side, there]
        is_unfenced = any(
            not (fenced(fences, here, it) or fenced(fences, it, there)) for it in sides
        )
        if (is_diagonal and is_unfenced and are_open) or is_clear(lattice, fences, here, there):
            return [there]
        raise InvalidInputError(
            f"the move from {here} to {there} passes a wall or a fence, so it cannot be smoothed"
        )

    def _costliest_on(self, here: Cell, there: Cell) -> float:
        """The highest cost of a move's ends, and for a slide of the cells between."""
        is_slide = here[0] == there[0] or here[1] == there[1]
        between = [cell for _, cell in crossings(here, there)] if is_slide else []
        return max(map(self._cost, [here, there, *between]))

    def _cost(self, cell: Cell) -> float:
        return self._lattice.costs[self._lattice.index(cell)]
