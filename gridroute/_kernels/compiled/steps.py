"""The questions about a board that the best-first loop answers."""

from math import inf
from typing import Any

import numpy as np

from ..._costs import MOST_EXACT, ROUNDING
from ..._space import Flood, Trip
from ..._space.board.steps import StepSpace
from ..._space.flat_costs import FlatCosts
from ..._world import Path, Point
from .. import DECLINED, Declined, Field, Found, Until, has_whole_totals
from ..steps.buckets import width_of
from ..terrain import has_whole_prices
from .best_first import advance
from .floods import all_totals, final_totals, flooded, parents_of, spread
from .frontier import EXACT
from .native import NO_INTS
from .network import Network, network_of_steps
from .routes import path_on_board, trace
from .scratch import Scratch, begin

_BUCKETS_PER_STEP = 16  # Under a heuristic, narrow buckets save expanding states again.
_SHORT_ROUTE = 30  # Steps.
_RING = 1.25  # Each goes so many times as far as the one before.
_LIST_ITEMS_PER_CELL = 64  # An array of so many is set up in the time that a dict takes for one.


def path(space: StepSpace, trip: Trip[int], most: float = inf) -> Found:
    """Search from the goals to the start."""
    start, goals, max_cost, penalties = trip[:4]
    max_cost = min(max_cost, most)
    network, scale = space.cached(_for_paths)
    most_estimate = inf
    if shortcuts := (heuristic := space.stepper.heuristic).shortcuts:
        on_foot = heuristic.direct(space.place(start))
        most_estimate = min(
            min(on_foot(entrance) + it for entrance, _, it in shortcuts), MOST_EXACT
        )
    bound = max_cost * (1 + ROUNDING) if max_cost < MOST_EXACT else inf
    scratch = begin(space.size, dict.fromkeys(goals, 0.0), penalties, scale, -inf)
    query = NO_INTS, start, most_estimate, bound, space.noise_margin
    scratch.run(advance, network.board, network.arcs, *query, fill=network.fill)
    found = _path_from(space, scratch, start, max_cost)
    scratch.release()
    return found


def short_path(space: StepSpace, trip: Trip[int]) -> Found:
    """Like ``path``, but declines when the route turns out to be long."""
    return path(space, trip, _SHORT_ROUTE * space.lattice.cheapest) or DECLINED


def paths(space: StepSpace, flood: Flood[int]) -> list[Path[Point] | None] | Declined:
    """Flood backwards until all the targets are reached, and follow the parents of each."""
    scratch = _flooded(space, flood)
    found: list[Any] = [_path_from(space, scratch, it, flood.max_cost) for it in flood.targets]
    scratch.release()
    return DECLINED if DECLINED in found else found


def field(space: StepSpace, flood: Flood[int]) -> Field[int] | Declined:
    """A dict for a small range, and else an array. Free moves need a dict, and the parents."""
    scratch, are_whole = _flooded(space, flood), has_whole_totals(space, flood)
    has_falling_totals = width_of(space, flood.penalties, flood.seeds.values())
    if space.most_arcs and scratch.marks.totals[scratch.reached()].max() >= MOST_EXACT:
        scratch.release()  # The cost of an arc may have been cut down to that.
        return DECLINED
    if has_falling_totals and len(scratch.reached()) * _LIST_ITEMS_PER_CELL > space.size:
        dense = all_totals(scratch, flood, space.size)
        scratch.release()
        return FlatCosts(space.lattice, dense, are_whole), None
    indexes, totals = final_totals(scratch, flood, np.sort(scratch.reached()))
    parents = None if has_falling_totals else parents_of(scratch, indexes)
    scratch.release()
    if abs(totals).max(initial=0) >= MOST_EXACT:
        return DECLINED
    values = totals.astype(np.int64 if are_whole else float)
    return dict(zip(indexes.tolist(), values.tolist(), strict=True)), parents


def visit(space: StepSpace, flood: Flood[int], until: Until) -> Declined | None:
    """Flood forwards a ring at a time, and show each ring in order of cost."""
    network, bound = space.cached(network_of_steps, False), 2 * space.lattice.cheapest
    scratch = _flooded(space, flood._replace(max_cost=0))
    waiting, known = scratch.reached()[:0], 0
    while True:
        bound = min(bound, flood.max_cost)
        if bound >= MOST_EXACT:
            scratch.release()
            return DECLINED
        spread(scratch, network, bound)
        waiting, known = np.append(waiting, scratch.reached()[known:]), len(scratch.reached())
        totals = scratch.marks.totals[waiting]
        order, due = totals.argsort(kind="stable"), np.count_nonzero(totals <= bound)
        if until(waiting[order[:due]].tolist()) or due == len(order) or bound == flood.max_cost:
            break
        waiting, bound = waiting[order[due:]], max(_RING * bound, totals[order[due]].item())
    scratch.release()
    return None


def _flooded(space: StepSpace, flood: Flood[int]) -> Scratch:
    network = space.cached(network_of_steps, flood.reverse)
    return flooded(network, space.size, flood, _scale(space))


def _scale(space: StepSpace) -> float:
    """The buckets to a cost of 1, if each is as wide as the cheapest step."""
    cheapest = space.lattice.cheapest * min(space.factors)
    return 1 / cheapest if cheapest > 1 / EXACT else EXACT


def _for_paths(space: StepSpace) -> tuple[Network, float]:
    is_whole = (
        has_whole_prices(space.lattice)
        and not space.is_mean
        and space.factors == {1}
        and (space.lattice.uniform or space.lattice.cheapest == 1)
    )
    scale = _scale(space) * (1 if is_whole else _BUCKETS_PER_STEP)
    return space.cached(network_of_steps, True), min(scale, EXACT)


def _path_from(space: StepSpace, scratch: Scratch, start: int, max_cost: float) -> Found:
    cost = scratch.total(start)
    if MOST_EXACT <= cost < inf:
        return DECLINED
    if cost == inf or cost > max_cost:
        return None
    return path_on_board(space, scratch, trace(scratch.marks, start, scratch.route), cost)
