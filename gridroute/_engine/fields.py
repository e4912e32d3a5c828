"""The costs of many states at once: by a kernel if one serves, else by best-first search."""

from collections.abc import Callable, Sequence
from math import inf

from .._space import DECLINED, Space
from .._world import S
from . import dispatch
from .best_first import BestFirst
from .kernels import Field
from .query import NO_PENALTIES, FieldQuery, budget_for


def field_of(query: FieldQuery[S]) -> Field[S]:
    """The costs and the parents. Most grid kernels keep no parents: the costs show the way."""
    if query.is_within_budget():
        field = dispatch.field(query)
        if field is not DECLINED:
            return field
    is_last = _test_for_last(query.targets) if query.targets else None
    search = BestFirst.over(query, query.max_cost, None, is_last, query.reverse)
    search.run({it: seed for it, seed in query.seeds.items() if not query.space.is_wall(it)})
    return search.reached, search.parents


def costs_from(space: Space[S], source: S, targets: Sequence[S]) -> list[float]:
    """The cost to each target, with infinity for no route, by one search that stops at the last."""
    waiting = {target for target in targets if not (space.numbered and space.is_wall(target))}
    if not waiting or space.is_wall(source):
        return [inf] * len(targets)
    query = FieldQuery(space, NO_PENALTIES, inf, budget_for(space), {source: 0}, False, [*waiting])
    costs = {} if waiting == {source} else field_of(query)[0]
    return [0 if target == source else costs.get(target, inf) for target in targets]


def _test_for_last(targets: Sequence[S]) -> Callable[[S], bool]:
    waiting = set(targets)

    def is_last(state: S) -> bool:
        waiting.discard(state)
        return not waiting

    return is_last
