"""Pulling a walk over cells tight, into straight legs."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from math import inf

from .._errors import InvalidInputError
from .geometry import Fences, crossings, fenced
from .lattice import Cell, Lattice

_SHORT_LEG = 64


def is_clear(lattice: Lattice, fences: Fences, a: Cell, b: Cell, costliest: float = inf) -> bool:
    """Whether the line between two centres touches no wall, fence, or cell dearer than a bound."""
    costs, index = lattice.costs, lattice.index
    return costs[index(a)] > 0 and all(
        0 < costs[index(there)] <= costliest and not fenced(fences, here, there)
        for here, there in crossings(a, b)
    )


class Smoother:
    """A walk whose moves are legs already. With ``keep_cost``, legs keep off dearer ground."""

    def __init__(
        self, lattice: Lattice, fences: Fences, cells: Sequence[Cell], keep_cost: bool
    ) -> None:
        self._lattice, self._fences, self._keep_cost = lattice, fences, keep_cost
        self._walk = list(cells[:1])
        for here, there in pairwise(cells):
            self._walk += self._legs_of(here, there)
        moves = pairwise(self._walk if keep_cost else ())
        self._costliest = [self._costliest_on(here, there) for here, there in moves]

    def corners(self) -> tuple[Cell, ...]:
        """The ends of the legs. Those on either side of a corner do not see each other."""
        kept = [0] if self._walk else []
        while kept and kept[-1] < len(self._walk) - 1:
            ahead = self._last_in_sight(kept[-1])
            while len(kept) > 1 and self._sees(kept[-2], ahead):
                kept.pop()
            kept.append(ahead)
        return tuple(self._walk[at] for at in kept)

    def _last_in_sight(self, at: int) -> int:
        """How far along the walk a straight leg reaches from one of its cells.

        Each look takes time by its length. So on a long leg, looks go twice as far each time, and
        then close in on where sight ends.
        """
        seen, last = at + 1, len(self._walk) - 1
        while seen < last:
            ahead = min(seen + 1 if seen - at < _SHORT_LEG else 2 * seen - at, last)
            if not self._sees(at, ahead):
                ends = range(ahead)
                hidden = bisect_left(ends, True, seen + 1, key=lambda it: not self._sees(at, it))
                return hidden - 1
            seen = ahead
        return seen

    def _sees(self, at: int, ahead: int) -> bool:
        costliest = max(self._costliest[at:ahead]) if self._keep_cost else inf
        return is_clear(self._lattice, self._fences, self._walk[at], self._walk[ahead], costliest)

    def _legs_of(self, here: Cell, there: Cell) -> list[Cell]:
        """One move: straight; round the corner that a diagonal cuts; or between two walls."""
        lattice, fences = self._lattice, self._fences
        if is_clear(lattice, fences, here, there):
            return [there]
        sides = (here[0], there[1]), (there[0], here[1])
        is_diagonal = abs(here[0] - there[0]) == abs(here[1] - there[1]) == 1
        costliest = self._costliest_on(here, there) if self._keep_cost and is_diagonal else inf
        for side in sides:
            legs = pairwise([here, side, there])
            if all(is_clear(lattice, fences, *leg, costliest) for leg in legs):
                return [side, there]
        is_unfenced = any(
            not (fenced(fences, here, it) or fenced(fences, it, there)) for it in sides
        )
        if is_diagonal and is_unfenced and self._cost(here) and self._cost(there):
            return [there]
        raise InvalidInputError(
            f"the move from {here} to {there} passes a wall or a fence, so it cannot be smoothed"
        )

    def _costliest_on(self, here: Cell, there: Cell) -> float:
        """The costliest ground of a move: its ends, and for a slide the cells between."""
        is_slide = here[0] == there[0] or here[1] == there[1]
        between = [cell for _, cell in crossings(here, there)] if is_slide else []
        return max(map(self._cost, [here, there, *between]))

    def _cost(self, cell: Cell) -> float:
        return self._lattice.costs[self._lattice.index(cell)]
