"""A field from that of an earlier version of the world, with work in step with the change.

It is the method of Ramalingam and Reps (1996). First drop the cells that have lost every cheapest
route. Then seed those and the cheaper cells from their neighbours, and run Dijkstra's algorithm.
"""

from array import array
from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush
from itertools import filterfalse
from math import inf
from typing import Any

from .._costs import cheaper, improves
from .._rules import Moves
from .._space import StepSpace
from .._space.flat_costs import FlatCosts
from . import dispatch
from .dag import ShortestPathDag
from .kernels import Flood, buckets, has_whole_totals
from .query import FieldQuery

_CELLS_PER_VISIT = 40  # A repair gives up after one visit for so many open cells.
_VISITS_PER_EDIT = 5  # The least that an edit is likely to take.
_LEAST_VISITS = 24


def repaired_field(query: FieldQuery[Any], earlier: ShortestPathDag[Any]) -> FlatCosts | None:
    """The costs for a query, or ``None`` if it is better to start again."""
    space = query.space.numbered.as_steps() if query.space.numbered else None
    before, old = earlier.query.space.numbered, earlier.values
    if not (space and before and before.signature == space.signature and query.is_within_budget()):
        return None
    if not isinstance(old, FlatCosts) or _options(query) != _options(earlier.query):
        return None
    flood = dispatch.flood_of(query, space)
    visits = max(space.count_open() // _CELLS_PER_VISIT, _LEAST_VISITS)
    edits = space.lattice.differences(old.lattice, visits // _VISITS_PER_EDIT)
    if edits is None or not buckets.width_of(space, flood.penalties, flood.seeds.values()):
        return None
    was, now = old.lattice.costs, space.lattice.costs
    dearer = [index for index in edits if (now[index] or inf) > (was[index] or inf)]
    repair = _Repair(space, flood, array("d", old.totals), visits)
    dropped = repair.drop(dearer)
    if dropped is None or not repair.spread(dropped, set(edits).difference(dearer)):
        return None
    return FlatCosts(space.lattice, repair.totals, has_whole_totals(space, flood))


def _options(query: FieldQuery[Any]) -> object:
    return query.reverse, query.max_cost, query.seeds, query.penalties


class _Repair:
    """Totals that are being brought up to date, within a budget of visits."""

    def __init__(self, space: StepSpace, flood: Flood, totals: "array[float]", visits: int) -> None:
        self.totals, self._space, self._flood, self._visits_left = totals, space, flood, visits
        self._onwards = _moves(space, flood, flood.reverse)
        self._back = _moves(space, flood, not flood.reverse)

    def drop(self, dearer: Sequence[int]) -> list[int] | None:
        """Forget each total that no neighbour bears out, the lowest first, and list those cells."""
        totals, dropped = self.totals, list[int]()
        suspects = {it for edit in dearer for it in self._relying_on(edit) if totals[it] < inf}
        for wall in filterfalse(self._space.is_open, dearer):
            totals[wall] = inf
            suspects.discard(wall)
        waiting = sorted((totals[index], index) for index in suspects)
        while waiting:
            self._visits_left -= 1
            if self._visits_left < len(dropped):  # Each of those needs another visit.
                return None
            total, index = heappop(waiting)
            offer = self._best_offer(index)
            if offer <= total or not cheaper(total, offer):
                continue
            totals[index] = inf
            dropped.append(index)
            for end, _ in self._onwards(index):
                if total < totals[end] < inf and end not in suspects:
                    suspects.add(end)
                    heappush(waiting, (totals[end], end))
        return dropped

    def spread(self, dropped: Sequence[int], cheapened: Iterable[int]) -> bool:
        """Lower the totals from the changes outwards, and say whether that kept to the budget."""
        totals, max_cost, space = self.totals, self._flood.max_cost, self._space
        if space.neighbourhood.has_corner_rule:  # A new cell may also open a move that passes it.
            cheapened = [it for edit in cheapened for it in space.stepper.touching(edit)]
        changed = {*dropped, *filter(space.is_open, cheapened)}
        for index in changed:
            offer = self._best_offer(index)
            if offer <= max_cost and offer < totals[index] and improves(offer, totals[index]):
                totals[index] = offer
        waiting = [(totals[index], index) for index in changed if totals[index] < inf]
        heapify(waiting)
        while waiting:
            total, index = heappop(waiting)
            if total > totals[index]:
                continue
            self._visits_left -= 1
            if self._visits_left < 0:
                return False
            for end, cost in self._onwards(index):
                offer = total + cost
                if offer < totals[end] and offer <= max_cost and improves(offer, totals[end]):
                    totals[end] = offer
                    heappush(waiting, (offer, end))
        return True

    def _best_offer(self, index: int) -> float:
        totals, best = self.totals, self._flood.seeds.get(index, inf)
        for other, cost in self._back(index):
            if totals[other] + cost < best:
                best = totals[other] + cost
        return best

    def _relying_on(self, edit: int) -> list[int]:
        """The cells whose cheapest move may enter, leave or pass an edited cell."""
        totals, near = self.totals, self._space.stepper.touching(edit)
        if self._space.neighbourhood.has_corner_rule:
            return near
        return [index for index in near if totals[index] >= totals[edit]]


def _moves(space: StepSpace, flood: Flood, reverse: bool) -> Moves[int]:
    """The moves from each index, or into it, with the penalty of the cell that each enters."""
    moves, extra = space.numbered_moves(reverse), flood.penalties.get
    if not flood.penalties:
        return moves
    return lambda at: [(end, cost + extra(at if reverse else end, 0)) for end, cost in moves(at)]
