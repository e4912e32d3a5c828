"""A search by NumPy, for a world that came from NumPy: delta-stepping (Meyer and Sanders, 2003).

Each round takes all the waiting cells within *delta* of the least, and tries all their moves at
once. A cell that is improved later waits again. A round takes some microseconds however few cells
it has, so a search whose front stays thin, as in a maze, is left to the other kernels.
"""

from __future__ import annotations

from array import array
from math import inf
from typing import Any, NamedTuple

from ..._space import Flood, Trip
from ..._space.board.move_table import pairs
from ..._space.board.steps import StepSpace
from ..._space.flat_costs import FlatCosts
from .. import DECLINED, Declined, Field, Found, add_penalties, are_final, has_whole_totals
from .buckets import walk_down

_MAX_MASKS = 5000
_SAMPLE = 1000  # The mean of a table of factors is estimated from so many cells.
_FREE_ROUNDS, _CELLS_PER_ROUND = 60, 12  # Every further round must be earned by so many cells.


class Arrays(NamedTuple):
    """A move table for NumPy. ``factors[:, mask]`` has infinity at the offsets of no move.

    With tables of factors, each regular cell has its own column, and its index is its mask.

    Attributes:
        usual_factor: What a cheap move of the usual cell puts on the cost of the terrain.
        roughness: The share of the open cells that cost more than the cheapest.
        room: The share of its moves that the average cell has.
    """

    costs: Any
    masks: Any
    offsets: Any
    factors: Any
    has_irregular_cells: bool
    mean_cost: float
    usual_factor: float
    roughness: float
    room: float


def field(space: StepSpace, flood: Flood[int]) -> Field[int] | Declined:
    """The field as an array of doubles."""
    totals = _spread(space, flood)
    if totals is None:
        return DECLINED
    if not flood.reverse:
        add_penalties(totals, flood.penalties, flood.max_cost)
    return FlatCosts(space.lattice, totals, has_whole_totals(space, flood)), None


def path(space: StepSpace, trip: Trip[int]) -> Found:
    """Search from the goals, and walk down from the start."""
    start, goals, max_cost, penalties = trip[:4]
    totals = _spread(space, Flood(dict.fromkeys(goals, 0), max_cost, penalties, True, [start]))
    return DECLINED if totals is None else walk_down(space, trip, totals)


def arrays_of(space: StepSpace, reverse: bool) -> Arrays | None:
    """The move table for NumPy; ``None`` if it would be too large, or is empty."""
    build = _arrays_of_tables if space.has_tables else _arrays
    return space.cached(build, reverse and not space.reversible)


def _arrays(space: StepSpace, reverse: bool) -> Arrays | None:
    numpy, table = space.lattice.numpy, space.table(pairs, reverse)
    whole: Any = table.whole().masks
    if whole is table.masks:  # They are too wide to be built.
        return None
    costs, masks = numpy.asarray(memoryview(space.lattice.costs)), numpy.asarray(memoryview(whole))
    if table.masks.layout.bits > 16:
        distinct, masks = numpy.unique(masks, return_inverse=True)  # The border keeps mask 0.
        if len(distinct) > _MAX_MASKS:
            return None
        masks = masks.astype(numpy.uint16)
    open_cells = numpy.frombuffer(space.tables.open, bool).nonzero()[0]
    open_masks = masks.take(open_cells).astype(numpy.intp)
    counts = numpy.bincount(open_masks, minlength=1)
    samples = numpy.zeros(len(counts), int)
    samples[open_masks] = open_cells
    rows = {mask: table.row(int(samples[mask])) for mask in counts.nonzero()[0] if mask}
    offsets = sorted({offset for row in rows.values() for offset, _ in row})
    if not offsets:
        return None
    factors = numpy.full((len(offsets), len(samples)), inf)
    for mask, row in rows.items():
        for offset, factor in row:
            factors[offsets.index(offset), mask] = factor
    moves = sum(int(counts[mask]) * len(row) for mask, row in rows.items())
    room = moves / len(open_cells) / len(space.neighbourhood.out[0])
    mean_cost = float(costs.sum(dtype=float)) / len(open_cells)
    roughness = numpy.count_nonzero(costs > space.lattice.cheapest) / len(open_cells)
    column = numpy.array(offsets)[:, None]
    terrain = mean_cost, min(space.factors), roughness, room
    return Arrays(costs, masks, column, factors, bool(counts[0]), *terrain)


def _arrays_of_tables(space: StepSpace, reverse: bool) -> Arrays | None:
    numpy, stepper, lattice = space.lattice.numpy, space.stepper, space.lattice
    costs = numpy.asarray(memoryview(lattice.costs))
    is_wall, masks = costs == 0, numpy.arange(space.size, dtype=numpy.int32)
    irregular = [*space.irregular, *stepper.rim()]
    masks[irregular] = 0
    offsets = [lattice.offset(move.offset) for move in space.neighbourhood.out[0]]
    factors = numpy.empty((len(offsets), space.size))
    moves = zip(space.neighbourhood.out[0], offsets, stepper.steps.tables, strict=True)
    for row, (move, offset, table) in zip(factors, moves, strict=True):
        row[:] = numpy.asarray(memoryview(table.factors))
        row[is_wall | numpy.roll(is_wall, -offset) | (row == table.barred)] = inf
        for group in move.needs():
            row[numpy.all([numpy.roll(is_wall, -lattice.offset(it)) for it in group], axis=0)] = inf
        if reverse:
            row[:] = numpy.roll(row, offset)
    factors[:, 0] = inf
    sample = factors[:, (~is_wall).nonzero()[0][:: space.size // _SAMPLE + 1]]
    usable = sample[sample < inf]
    if not usable.size:
        return None
    if space.is_mean:
        factors /= 2
    mean_cost = float(costs.sum(dtype=float)) / space.count_open()
    terrain = mean_cost, float(numpy.median(usable)), 1, usable.size / sample.size
    column = numpy.array(offsets)[:, None] * (-1 if reverse else 1)
    return Arrays(costs, masks, column, factors, bool(irregular), *terrain)


def _spread(space: StepSpace, flood: Flood[int]) -> array[float] | None:
    """The total at each index, or ``None`` if this kernel cannot or should not go on."""
    _, max_cost, _, reverse, targets = flood[:5]
    arrays = arrays_of(space, reverse)
    if arrays is None:
        return None
    wave, unsettled = _Wave(space, arrays, flood), list(targets)
    delta = 2 * arrays.mean_cost * arrays.usual_factor
    credit = _FREE_ROUNDS * _CELLS_PER_ROUND
    with space.lattice.numpy.errstate(invalid="ignore"):  # A wall's 0, times infinity.
        while (least := wave.least()) < inf and least <= max_cost:
            if are_final(unsettled, wave.result, least):
                break
            credit += wave.advance(least + delta) - _CELLS_PER_ROUND
            if credit < 0:
                return None
    if max_cost < inf:
        wave.totals[wave.totals > max_cost] = inf
    return wave.result


class _Wave:
    """A search. ``totals`` is NumPy's view of ``result``.

    Sources join the waiting cells only when their turn comes, since there may be very many.
    """

    def __init__(self, space: StepSpace, arrays: Arrays, flood: Flood[int]) -> None:
        self.numpy = numpy = space.lattice.numpy
        self.space, self.arrays, self.reverse = space, arrays, flood.reverse
        self.result = array("d", [inf]) * space.size
        self.totals = numpy.frombuffer(self.result)
        sources = numpy.fromiter(flood.seeds, numpy.intp)
        self.totals[sources] = seeds = numpy.fromiter(flood.seeds.values(), float)
        self.sources, self.seeds = sources[order := seeds.argsort()], seeds[order]
        self.waiting, self.waiting_totals = sources[:0], seeds[:0]
        self.stamps = numpy.empty(space.size, numpy.int32)
        self.penalties = None
        if penalties := flood.penalties:
            self.penalties = numpy.zeros(space.size)
            self.penalties[list(penalties)] = list(penalties.values())

    def least(self) -> float:
        """No cell will get a new total below this."""
        least: float = self.waiting_totals.min(initial=self.seeds[0] if len(self.seeds) else inf)
        return least

    def advance(self, bound: float) -> int:
        """Expand the cells whose totals are within a bound, and return how many."""
        numpy, is_due = self.numpy, self.waiting_totals <= bound
        front = self.waiting.compress(is_due)
        if len(self.seeds):
            front = numpy.concatenate([front, self._due_sources(bound)])
        paid = self.totals.take(front)
        if self.penalties is not None:
            paid += self.penalties.take(front)
        neighbours, onward = self._regular_moves(front, paid)
        if (
            self.arrays.has_irregular_cells
            and (is_irregular := self.arrays.masks[front] == 0).any()
        ):
            more, further = self._irregular_moves(
                front[is_irregular].tolist(), paid[is_irregular].tolist()
            )
            neighbours = numpy.concatenate([neighbours, numpy.array(more, numpy.intp)])
            onward = numpy.concatenate([onward, further])
        numpy.minimum.at(self.totals, neighbours, onward)
        waiting = numpy.concatenate([self.waiting.compress(~is_due), neighbours])
        self.stamps[waiting] = places = numpy.arange(len(waiting), dtype=numpy.int32)
        self.waiting = waiting.compress(self.stamps.take(waiting) == places)  # One place each.
        self.waiting_totals = self.totals.take(self.waiting)
        return len(front)

    def _due_sources(self, bound: float) -> Any:
        """The sources with seeds within a bound, but for those that have been undercut."""
        count = self.seeds.searchsorted(bound, "right")
        sources, seeds = self.sources[:count], self.seeds[:count]
        self.sources, self.seeds = self.sources[count:], self.seeds[count:]
        return sources.compress(self.totals.take(sources) == seeds)

    def _regular_moves(self, front: Any, paid: Any) -> tuple[Any, Any]:
        """The neighbours that moves from some cells improve, and their new totals."""
        costs, masks, offsets, factors = self.arrays[:4]
        neighbours = front + offsets
        onward = factors.take(masks.take(front), axis=1)
        if self.space.is_mean:
            onward *= costs.take(neighbours, mode="clip") + costs.take(front).astype(float)
        else:
            onward *= costs.take(front) if self.reverse else costs.take(neighbours, mode="clip")
        onward += paid
        better = (onward < self.totals.take(neighbours, mode="clip")).ravel().nonzero()[0]
        return neighbours.take(better), onward.take(better)

    def _irregular_moves(
        self, front: list[int], paid: list[float]
    ) -> tuple[list[int], list[float]]:
        table, neighbours, totals = self.space.table(pairs, self.reverse), [], []
        for index, total in zip(front, paid, strict=True):
            for offset, cost in table.row(index):
                if total + cost < self.result[index + offset]:
                    neighbours.append(index + offset)
                    totals.append(total + cost)
        return neighbours, totals
