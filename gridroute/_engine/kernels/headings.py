"""Searches over the states of a vehicle, with any options, by its move table."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import product
from math import inf
from typing import Any

from ..._costs import ROUNDING, cheaper
from ..._space.turning import SteeringSpace
from ..._world import Path
from ..best_first import ancestry
from . import Field, Flood, Totals, Trip, dense_totals, sparse_totals
from .buckets import width_of

_MAX_DENSE = 4_000_000  # States.
_DENSE_FROM = 300  # A list of so many states is set up in the time that a dict loses on one.


def path(space: SteeringSpace, trip: Trip) -> Path[Any] | None:
    """A* with unordered buckets as wide as the cheapest step, in which a state may come twice.

    The *leader* of a place is its cheapest state so far. Where the leader could turn to the heading
    of another state for no more than that one costs, the other is *dominated*, and is dropped.
    """
    start, goals, max_cost, _ = trip
    table, size, penalties = space.table(reverse=False), space.plain.size, space.penalties
    costs, masks, stride, known_row = table.costs, table.masks, table.stride, table.rows.get
    ends, last_places = set(goals), {goal % size for goal in goals}
    estimate, width = _estimate(space, list(last_places)), width_of(space.board(), {})
    prices = _dominating_prices(space)
    leaders: dict[int, tuple[float, int, float]] = {}  # A total, a slot, and the place's estimate.
    sparse, parents = sparse_totals(), dict[int, int]()
    totals: Totals = sparse
    totals[start], best, last = 0, inf, None
    buckets, ranks = {0.0: [(start, totals[start])]}, [0.0]
    dense_at = space.dense_size() // _DENSE_FROM if space.dense_size() <= _MAX_DENSE else inf
    while ranks and ranks[0] * width <= min(best, max_cost) * (1 + ROUNDING):
        if totals is sparse and len(sparse) > dense_at:
            totals = dense_totals(space.dense_size(), sparse)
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
                lead, leading, left = leaders.get(there) or (inf, 0, estimate(there))
                if onward < lead:
                    leaders[there] = onward, slot, left
                elif prices and lead + prices[leading][slot] <= onward and there not in last_places:
                    continue
                parents[successor] = state
                if (rank := (onward + left) // width) in buckets:
                    buckets[rank].append((successor, onward))
                else:
                    buckets[rank] = [(successor, onward)]
                    heappush(ranks, rank)
        del buckets[current]
    if last is None or best > max_cost:
        return None
    return space.path(ancestry(parents, last)[::-1], best)


def _dominating_prices(space: SteeringSpace) -> list[list[float]] | None:
    """The prices of turns, if a slot is just a heading and no turn is cheaper made as two."""
    steering = space.steering
    if steering.turns or steering.ended > 1 or space.has_jumps():
        return None
    return steering.prices if space.cached(_obeys_triangle_inequality) else None


def _obeys_triangle_inequality(space: SteeringSpace) -> bool:
    prices = space.steering.prices
    triples = product(range(1, len(prices)), repeat=3)
    return not any(cheaper(prices[a][b] + prices[b][c], prices[a][c]) for a, b, c in triples)


def _estimate(space: SteeringSpace, places: list[int]) -> Callable[[int], float]:
    estimate, place = (
        space.plain.heuristic_to(list(space.plain.states(places))),
        space.steering.place,
    )
    return (lambda number: estimate(place(number))) if estimate else (lambda _: 0)


def field(space: SteeringSpace, flood: Flood) -> Field[int]:
    """Dijkstra's algorithm. A state's end states take its total at once, and are never queued."""
    seeds, max_cost, _, reverse, targets = flood
    table, size, penalties = space.table(reverse), space.plain.size, space.penalties
    costs, masks, stride, known_row = table.costs, table.masks, table.stride, table.rows.get
    totals, parents, waiting = dict(seeds), dict[int, int](), list(targets)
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
            for delta, _, offset, factor, price in moves:
                other, cost = state + delta, price + factor * costs[place + offset]
                if penalties:
                    cost += space.penalty(state if reverse else other)
                onward = total + cost
                if onward < total_of(other, inf) and onward <= max_cost:
                    totals[other], parents[other] = onward, state
                    if onward in buckets:
                        buckets[onward].append(other)
                    else:
                        buckets[onward] = [other]
                        heappush(ranks, onward)
    return totals, parents
