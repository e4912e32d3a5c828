"""A search by NumPy, for a world that came from NumPy: delta-stepping (Meyer and Sanders, 2003).

Each round takes all the waiting cells within *delta* of the least, and tries all their moves at
once. A cell that is improved later waits again. A round takes some microseconds however few cells
it has, so a search whose front stays thin, as in a maze, is left to the other kernels.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from ..._space import TableSpace
from ..._space.move_table import pairs
from . import DECLINED, Declined, Field, Flood, Found
from .buckets import walk_down, width_of
from .totals import FlatCosts, add_extras, are_final

_LEAST_SIZE, _LEAST_WHOLE_SIZE = 70**2, 200**2  # Indexes. Whole costs have a quick kernel too.
_LONG_TRIP = 50  # Rows or columns.
_CELLS_PER_ODD = 30  # Odd cells are tried one by one.
_MAX_KINDS = 5000
_LEAST_ROOM = 0.6  # The share of its moves that the average cell must have.
_FREE_ROUNDS, _CELLS_PER_ROUND = 60, 12  # Every further round must be earned by so many cells.


class _Arrays(NamedTuple):
    """A move table for NumPy. ``factors[:, kind]`` has infinity at the offsets of no move."""

    costs: Any
    kinds: Any
    offsets: Any
    factors: Any
    has_odd_cells: bool
    mean_cost: float
    room: float


def suits_field(space: TableSpace, flood: Flood) -> bool:
    """Whether the board is large and open enough."""
    is_whole = space.stencil.factors == {1} and type(space.lattice.costs) is bytes
    is_quick = is_whole and space.pays_on_entry and flood.is_level and not space.extras
    return space.size >= (_LEAST_WHOLE_SIZE if is_quick else _LEAST_SIZE) and _is_roomy(space)


def suits_path(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> bool:
    """Whether the trip is long, and the ground too uneven for an estimate to help."""
    lattice = space.lattice
    if not lattice.is_from_numpy or lattice.uniform:
        return False
    is_short = space.gap_between(start, goals) ** len(lattice.shape) < _LONG_TRIP**2
    if is_short or not _is_roomy(space):
        return False
    arrays = space.cached(_arrays, False)
    return arrays is not None and arrays.mean_cost > 1.3 * lattice.cheapest


def _is_roomy(space: TableSpace) -> bool:
    if not space.lattice.numpy or len(space.odd_cells) * _CELLS_PER_ODD > space.size:
        return False
    arrays = space.cached(_arrays, False)
    return arrays is not None and arrays.room > _LEAST_ROOM


def field(space: TableSpace, flood: Flood) -> Field | Declined:
    """The field as an array of doubles."""
    totals = _spread(space, flood)
    if totals is None:
        return DECLINED
    if not flood.reverse:
        add_extras(totals, space.numbered_extras, flood.max_cost)
    extras = filter(inf.__gt__, space.extras.values())
    numbers = space.lattice.dearest, *space.multipliers(), *extras, *flood.seeds.values()
    return FlatCosts(space.lattice, totals, set(map(type, numbers)) == {int}), None


def path(space: TableSpace, start: int, goals: Sequence[int], max_cost: float) -> Found:
    """Search from the goals, and walk down from the start."""
    totals = _spread(space, Flood(dict.fromkeys(goals, 0), max_cost, True, [start]))
    return DECLINED if totals is None else walk_down(space, totals, start, max_cost)


def _arrays(space: TableSpace, reverse: bool) -> _Arrays | None:
    numpy, table = space.lattice.numpy, space.table(pairs, reverse)
    whole: Any = table.whole().kinds
    if whole is table.kinds:  # They are too wide to be built.
        return None
    costs, kinds = numpy.asarray(memoryview(space.lattice.costs)), numpy.asarray(memoryview(whole))
    if table.kinds.bits > 16:
        distinct, kinds = numpy.unique(kinds, return_inverse=True)  # The border keeps kind 0.
        if len(distinct) > _MAX_KINDS:
            return None
        kinds = kinds.astype(numpy.uint16)
    open_cells = numpy.frombuffer(space.tables.open, bool).nonzero()[0]
    open_kinds = kinds.take(open_cells).astype(numpy.intp)
    counts = numpy.bincount(open_kinds, minlength=1)
    samples = numpy.zeros(len(counts), int)
    samples[open_kinds] = open_cells
    rows = {kind: table.row(int(samples[kind])) for kind in counts.nonzero()[0] if kind}
    offsets = sorted({offset for row in rows.values() for offset, _ in row})
    if not offsets:
        return None
    factors = numpy.full((len(offsets), len(samples)), inf)
    for kind, row in rows.items():
        for offset, factor in row:
            factors[offsets.index(offset), kind] = factor
    moves = sum(int(counts[kind]) * len(row) for kind, row in rows.items())
    room = moves / len(open_cells) / len(space.stencil.offsets[0])
    mean_cost = float(costs.sum(dtype=float)) / len(open_cells)
    column = numpy.array(offsets)[:, None]
    return _Arrays(costs, kinds, column, factors, bool(counts[0]), mean_cost, room)


def _spread(space: TableSpace, flood: Flood) -> array[float] | None:
    """The total at each index, or ``None`` if this kernel cannot or should not go on."""
    seeds, max_cost, reverse, targets = flood
    if not (space.lattice.numpy and width_of(space, seeds.values())):
        return None
    arrays = space.cached(_arrays, reverse and not space.reversible)
    if arrays is None:
        return None
    wave, unsettled = _Wave(space, arrays, flood), list(targets)
    delta = 2 * arrays.mean_cost * min(space.stencil.factors)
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

    def __init__(self, space: TableSpace, arrays: _Arrays, flood: Flood) -> None:
        self.numpy = numpy = space.lattice.numpy
        self.space, self.arrays, self.reverse = space, arrays, flood.reverse
        self.result = array("d", [inf]) * space.size
        self.totals = numpy.frombuffer(self.result)
        sources = numpy.fromiter(flood.seeds, numpy.intp)
        self.totals[sources] = seeds = numpy.fromiter(flood.seeds.values(), float)
        self.sources, self.seeds = sources[order := seeds.argsort()], seeds[order]
        self.waiting, self.waiting_totals = sources[:0], seeds[:0]
        self.stamps = numpy.empty(space.size, numpy.int32)
        self.extras = None
        if extras := space.numbered_extras:
            self.extras = numpy.zeros(space.size)
            self.extras[list(extras)] = list(extras.values())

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
        if self.extras is not None:
            paid += self.extras.take(front)
        neighbours, onward = self._regular_moves(front, paid)
        if self.arrays.has_odd_cells and (is_odd := self.arrays.kinds[front] == 0).any():
            more, further = self._odd_moves(front[is_odd].tolist(), paid[is_odd].tolist())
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
        costs, kinds, offsets, factors = self.arrays[:4]
        neighbours = front + offsets
        onward = factors.take(kinds.take(front), axis=1)
        if self.space.is_mean:
            onward *= costs.take(neighbours, mode="clip") + costs.take(front).astype(float)
        else:
            onward *= costs.take(front) if self.reverse else costs.take(neighbours, mode="clip")
        onward += paid
        better = (onward < self.totals.take(neighbours, mode="clip")).ravel().nonzero()[0]
        return neighbours.take(better), onward.take(better)

    def _odd_moves(self, front: list[int], paid: list[float]) -> tuple[list[int], list[float]]:
        space, neighbours, totals = self.space, [], []
        table = space.table(pairs, self.reverse)
        for index, total in zip(front, paid, strict=True):
            for offset, factor in table.row(index):
                ends = (index + offset, index) if self.reverse else (index, index + offset)
                if (onward := total + space.price(*ends, factor)) < self.result[index + offset]:
                    neighbours.append(index + offset)
                    totals.append(onward)
        return neighbours, totals
