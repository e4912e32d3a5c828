"""The costs of many states at once: by a kernel if one serves, else by best-first search."""

from collections.abc import Iterator, Sequence
from math import inf, isclose
from typing import Any

from .._costs import INDEX_ERROR
from .._kernels import DECLINED, Declined, Field
from .._kernels.select import KERNELS, first_answer
from .._space import Flood, Space
from .._space.flat_costs import FlatCosts
from .._space.query import ceiling_of
from .._world import S
from .best_first import BestFirst


def field_of(space: Space[S], flood: Flood[S]) -> Field[S]:
    """The costs and the parents. Most grid kernels keep no parents: the costs show the way."""
    if flood.budget.covers(space):
        offer = for_kernels(space, flood)
        if not offer.seeds:
            return {}, None
        field: Field[S] | Declined = first_answer(KERNELS[space.family].fields, space, offer)
        if field is not DECLINED:
            return field
    search, waiting = BestFirst.over(space, flood, reverse=flood.reverse), set(flood.targets)
    for state in search.settle(
        {it: seed for it, seed in flood.seeds.items() if space.can_start(it)}
    ):
        if state in waiting:
            waiting.remove(state)
            if not waiting:
                break
    return search.reached, search.parents


def for_kernels(space: Space[S], flood: Flood[S]) -> Flood[S]:
    """A flood without walls or needless seeds, whose bound allows for rounding."""
    given, max_cost, penalties, reverse, targets, _ = flood
    if isinstance(given, FlatCosts):
        seeds: Any = (given if penalties else space.useful_seeds(given)).to_dict()
    else:
        seeds = {state: given[state] for state in filter(space.is_open, given)}
    if max_cost < inf:
        max_cost = ceiling_of(space, max_cost, penalties).value
        seeds = {state: seed for state, seed in seeds.items() if seed <= max_cost}
    return Flood(seeds, max_cost, penalties, reverse, list(filter(space.is_open, targets)))


def costs_from(space: Space[S], flood: Flood[S]) -> list[float]:
    """The cost from the one seed to each target, by a search that stops at the last of them."""
    (source,), waiting = flood.seeds, set(filter(space.is_open, flood.targets))
    if not waiting or not space.can_start(source):
        return [inf] * len(flood.targets)
    costs = {} if waiting == {source} else field_of(space, flood._replace(targets=[*waiting]))[0]
    return [0 if target == source else costs.get(target, inf) for target in flood.targets]


def looked_up_costs(
    space: Space[S], sources: Sequence[S], targets: Sequence[S], max_cost: float
) -> Iterator[list[float]]:
    """For each source the cost to each target, by the index; or if it cannot tell, by search."""
    assert space.index
    numbers, columns = space.listing().numbers, range(len(targets))
    walls = [column for column in columns if not space.is_open(targets[column])]
    rows = space.index.costs(numbers(sources), numbers(targets))
    for source, (row, unserved) in zip(sources, rows, strict=True):
        unknown = [*unserved, *walls] if space.is_open(source) else list(columns)
        if max_cost < inf:
            unknown += [it for it in columns if isclose(row[it], max_cost, rel_tol=2 * INDEX_ERROR)]
            row = [cost if cost <= max_cost else inf for cost in row]
        flood = Flood({source: 0}, max_cost, targets=[targets[column] for column in unknown])
        for column, cost in zip(unknown, costs_from(space, flood), strict=True):
            row[column] = cost
        yield row
