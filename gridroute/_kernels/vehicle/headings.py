"""Searches over the states of a vehicle, with any options, by its move table."""

from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from itertools import product
from math import inf
from typing import Any

from ..._costs import ROUNDING, cheaper
from ..._space import Flood, Trip
from ..._space.space import MAX_ESTIMATED_GOALS
from ..._space.vehicle.roads import direction_of
from ..._space.vehicle.space import BoardVehicleSpace, VehicleSpace
from ..._world import Path
from .. import DECLINED, Declined, Field, Totals, ancestry, dense_totals, sparse_totals
from ..steps.buckets import width_of

_STATES_PER_STEP = 12  # That a search meets where the way is clear.
_MAX_DENSE = 4_000_000  # States.
_DENSE_FROM = 300  # A list of so many states is set up in the time that a dict loses on one.


def path(
    space: BoardVehicleSpace,
    trip: Trip[int],
    most_states: float = inf,
    rest: Mapping[int, float] | None = None,
) -> Path[Any] | Declined | None:
    """A* with unordered buckets as wide as the cheapest step, in which a state may come twice.

    The *leader* of a place is its cheapest state so far. Where the leader could turn to the heading
    of another state for no more than that one costs, the other is *dominated*, and is dropped.
    If ``rest`` is given, it has the cost from each place to the goals with turns for free.
    """
    start, goals, max_cost, _ = trip[:4]
    table, size, penalties = space.table(reverse=False), space.plain.size, trip.penalties
    costs, masks, stride, known_row = table.costs, table.masks(), table.stride, table.rows.get
    if rest is not None and start % size not in rest:
        return None
    ends, last_places = set(goals), {goal % size for goal in goals}
    heuristic, width = _Heuristic(space, list(last_places), rest), width_of(space.plain, {})
    estimates, headings = heuristic.at, space.steering.headings
    prices = _dominating_prices(space)
    leaders: dict[int, tuple[float, int, Sequence[float]]] = {}  # A total, a slot, the estimates.
    sparse, parents = sparse_totals(), dict[int, int]()
    totals: Totals = sparse
    totals[start], best, last = 0, inf, None
    buckets, ranks = {0.0: [(start, totals[start])]}, [0.0]
    dense_at = space.dense_size() // _DENSE_FROM if space.dense_size() <= _MAX_DENSE else inf
    while ranks and ranks[0] * width <= min(best, max_cost) * (1 + ROUNDING):
        if len(parents) > most_states:
            return DECLINED
        if totals is sparse and len(sparse) > dense_at:
            totals, masks = dense_totals(space.dense_size(), sparse), table.masks(whole=True)
        for state, total in buckets[current := heappop(ranks)]:  # It grows as it is read.
            if total > totals[state]:
                continue
            slot, place = divmod(state, size)
            if place in last_places:
                if total < best and not ends.isdisjoint(space.steering.ends(state)):
                    best, last = total, state
            elif prices and state != start:
                lead, leading, _ = leaders[place]
                if lead + prices[leading][slot] <= total and leading != slot:
                    continue
            moves, _ = known_row(slot * stride + masks[place]) or table.row(state)
            for delta, least, offset, factor, price in moves:
                if total + least >= totals[state + delta]:
                    continue
                onward = total + (price + factor * costs[place + offset])
                slot, there = divmod(successor := state + delta, size)
                if there in penalties:
                    onward += penalties[there]
                if onward >= totals[successor]:
                    continue
                totals[successor] = onward
                lead, leading, left = leaders.get(there) or (inf, 0, estimates(there))
                if onward < lead:
                    leaders[there] = onward, slot, left
                elif prices and lead + prices[leading][slot] <= onward and there not in last_places:
                    continue
                parents[successor] = state
                if (rank := (onward + left[slot % headings]) // width) in buckets:
                    buckets[rank].append((successor, onward))
                else:
                    buckets[rank] = [(successor, onward)]
                    heappush(ranks, rank)
        del buckets[current]
    if last is None or best > max_cost:
        return None
    return space.path(ancestry(parents, last)[::-1], best)


def direct_path(space: BoardVehicleSpace, trip: Trip[int]) -> Path[Any] | Declined | None:
    """Like ``path``, but declines unless the way is nearly clear."""
    return path(space, trip, _STATES_PER_STEP * distance(space, trip))


def distance(space: BoardVehicleSpace, trip: Trip[int]) -> float:
    """How far the nearest goal is on a board, as if there were no walls."""
    board = space.plain
    return min(board.distances(trip.start % board.size, [it % board.size for it in trip.goals]))


def _dominating_prices(space: BoardVehicleSpace) -> list[list[float]] | None:
    """The prices of turns, if a slot is just a heading and no turn is cheaper made as two."""
    steering = space.steering
    if steering.turns or steering.ended > 1 or space.has_edges():
        return None
    return steering.prices if space.cached(_obeys_triangle_inequality) else None


def _obeys_triangle_inequality(space: BoardVehicleSpace) -> bool:
    prices = space.steering.prices
    triples = product(range(1, len(prices)), repeat=3)
    return not any(cheaper(prices[a][b] + prices[b][c], prices[a][c]) for a, b, c in triples)


class _Heuristic:
    """That of the board, plus the cheapest turn unless a lone goal lies straight ahead."""

    def __init__(
        self, space: BoardVehicleSpace, goals: list[int], rest: Mapping[int, float] | None
    ) -> None:
        board, steering, self._rest = space.plain, space.steering, rest
        self._cell, cells = board.lattice.cell, board.lattice.cells(goals)
        self._estimate = (
            board.stepper.heuristic_to(cells) if len(cells) <= MAX_ESTIMATED_GOALS else None
        )
        self._goal = cells[0]
        moves = board.neighbourhood.out
        directions = [None, *[direction_of(*move.offset) for move in moves[0]]]
        turns = [
            steering.prices[a][b]
            for a, b in product(range(1, len(directions)), repeat=2)
            if directions[a] != directions[b]
        ]
        is_straight = len(goals) == len(moves) == 1 and not board.has_shortcuts
        turn = min(filter(inf.__gt__, turns), default=0) if is_straight else 0
        self._elsewhere = [turn] * len(directions)
        self._turns = {it: [turn * (it != other) for other in directions] for it in directions}
        self._turns[0, 0] = [0] * len(directions)

    def at(self, place: int) -> list[float]:
        """The estimate for each heading at a place."""
        cell = self._cell(place)
        direction = direction_of(self._goal[0] - cell[0], self._goal[1] - cell[1])
        if self._rest is not None:
            estimate = self._rest.get(place, 0)
        else:
            estimate = self._estimate(cell) if self._estimate else 0
        return [estimate + turn for turn in self._turns.get(direction, self._elsewhere)]


def flooded_path(space: VehicleSpace[Any], trip: Trip[int]) -> Path[Any] | None:
    """A path by Dijkstra's algorithm, for a graph."""
    flood = Flood({trip.start: 0}, trip.max_cost, trip.penalties, False, trip.goals)
    totals, parents = field(space, flood, until_any=True)
    goal = min(trip.goals, key=lambda it: totals.get(it, inf))
    return space.path(ancestry(parents or {}, goal)[::-1], totals[goal]) if goal in totals else None


def field(space: VehicleSpace[Any], flood: Flood[int], until_any: bool = False) -> Field[int]:
    """Dijkstra's algorithm. A state's end states take its total at once, and are never queued.

    It stops once all the targets are reached, or ``until_any`` is.
    """
    seeds, max_cost, penalties, reverse, targets = flood[:5]
    table, size = space.table(reverse), space.plain.size
    penalty_of = space.penalty_by_state(penalties)
    costs, masks, stride, known_row = (
        table.costs,
        table.masks(max_cost == inf and not targets),
        table.stride,
        table.rows.get,
    )
    totals, parents, waiting = dict(seeds), dict[int, int](), list(targets)
    enough = set(targets if until_any else ())
    buckets: dict[float, list[int]] = {}
    for state, seed in seeds.items():
        buckets.setdefault(seed, []).append(state)
    ranks, total_of = sorted(buckets), totals.get
    while ranks:
        total = heappop(ranks)
        while waiting and total_of(waiting[-1], inf) <= total:
            waiting.pop()
            if not waiting:
                return totals, parents
        for state in buckets.pop(total):
            if total > totals[state]:
                continue
            slot, place = divmod(state, size)
            moves, to_ends = known_row(slot * stride + masks[place]) or table.row(state)
            for delta in to_ends:
                if state + delta not in totals:
                    totals[state + delta], parents[state + delta] = total, state
                    if state + delta in enough:
                        return totals, parents
            for delta, _, offset, factor, price in moves:
                other, cost = state + delta, price + factor * costs[place + offset]
                if penalties:
                    cost += penalty_of(state if reverse else other, 0)
                onward = total + cost
                if onward < total_of(other, inf) and onward <= max_cost:
                    totals[other], parents[other] = onward, state
                    if onward in buckets:
                        buckets[onward].append(other)
                    else:
                        buckets[onward] = [other]
                        heappush(ranks, onward)
    return totals, parents
