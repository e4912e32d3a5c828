"""The cost of every state from some sources: by a kernel if one serves, else by the loop."""

from collections.abc import Mapping

from .._space import Space
from .._world import S
from . import dispatch
from .best_first import BestFirst
from .budget import Budget
from .kernels import DECLINED


def flood(
    space: Space[S], seeds: Mapping[S, float], max_cost: float, budget: Budget, reverse: bool
) -> tuple[Mapping[S, float], Mapping[S, S] | None]:
    """Return the costs and the parents. Grid kernels keep no parents: the costs show the way."""
    if budget.left >= space.most_states:
        found = dispatch.field(space, seeds, max_cost, reverse)
        if found is not DECLINED:
            return found
    search = BestFirst.over(space, budget, max_cost, reverse=reverse)
    search.run({state: seed for state, seed in seeds.items() if not space.is_wall(state)})
    return search.reached, search.parents
