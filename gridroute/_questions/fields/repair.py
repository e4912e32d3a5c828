"""A field from that of an earlier version of the world, with work in step with the change.

It is the method of Ramalingam and Reps (1996). First drop the cells that have lost every cheapest
route. Then seed those and the cheaper cells from their neighbours, and run Dijkstra's algorithm.
"""

from array import array
from collections.abc import Iterable, Sequence
from functools import singledispatch
from heapq import heapify, heappop, heappush
from itertools import filterfalse
from math import inf
from typing import Any

from ..._costs import cheaper, improves
from ..._engine.dag import ShortestPathDag
from ..._engine.fields import for_kernels
from ..._kernels import has_whole_totals
from ..._kernels.select import is_worth_repairing
from ..._kernels.steps import buckets
from ..._space import Flood, Moves, Space
from ..._space.board.steps import StepSpace
from ..._space.flat_costs import FlatCosts

_CELLS_PER_VISIT = 40  # A repair gives up after one visit for so many open cells.
_VISITS_PER_EDIT = 5  # The least that an edit is likely to take.
_LEAST_VISITS = 24


@singledispatch
def repaired_field(
    space: Space[Any], flood: Flood[Any], earlier: ShortestPathDag[Any]
) -> FlatCosts | None:
    """The costs for a query, or ``None`` if it is better to start again, as it is but for steps."""
    return None


@repaired_field.register(StepSpace)
def _of_steps(
    space: StepSpace, flood: Flood[int], earlier: ShortestPathDag[Any]
) -> FlatCosts | None:
    old, is_same_query = earlier.values, flood[:4] == earlier.flood[:4]
    if not (isinstance(old, FlatCosts) and is_same_query and flood.budget.covers(space)):
        return None
    if earlier.space.signature != space.signature or not is_worth_repairing(space):
        return None
    flood = for_kernels(space, flood)
    visits = max(space.count_open() // _CELLS_PER_VISIT, _LEAST_VISITS)
    edits = space.lattice.differences(old.lattice, visits // _VISITS_PER_EDIT)
    if edits is None or not buckets.width_of(space, flood.penalties, flood.seeds.values()):
        return None
    was, now = old.lattice.costs, space.lattice.costs
    costlier = [index for index in edits if (now[index] or inf) > (was[index] or inf)]
    repair = _Repair(space, flood, array("d", old.totals), visits)
    dropped = repair.drop(costlier)
    if dropped is None or not repair.spread(dropped, set(edits).difference(costlier)):
        return None
    return FlatCosts(space.lattice, repair.totals, has_whole_totals(space, flood))


class _Repair:
    """Totals that are being brought up to date, within a budget of visits."""

    def __init__(
        self, space: StepSpace, flood: Flood[int], totals: "array[float]", visits: int
    ) -> None:
        self.totals, self._space, self._flood, self._visits_left = totals, space, flood, visits
        self._onwards = _moves(space, flood, flood.reverse)
        self._back = _moves(space, flood, not flood.reverse)

    def drop(self, costlier: Sequence[int]) -> list[int] | None:
        """Forget each total that no neighbour bears out, the lowest first, and list those cells."""
        totals, dropped = self.totals, list[int]()
        suspects = {it for edit in costlier for it in self._relying_on(edit) if totals[it] < inf}
        for wall in filterfalse(self._space.is_open, costlier):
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


def _moves(space: StepSpace, flood: Flood[int], reverse: bool) -> Moves[int]:
    """The moves from each index, or into it, with the penalty of the cell that each enters."""
    moves, extra = space.moves(reverse), flood.penalties.get
    if not flood.penalties:
        return moves
    return lambda at: [(end, cost + extra(at if reverse else end, 0)) for end, cost in moves(at)]
