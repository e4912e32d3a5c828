"""Which kernel serves which rule.

The tables are keyed by exact type, so a subclass that overrides ``moves`` never gets a fast path
that is wrong for it. The first kernel that suits a query and does not decline it answers; if
none does, the caller runs the generic loop. A choice depends only on the query and the world,
never on which tables happen to be built, so the same query always gets the same path.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from .._rules import Edge, MoveRule, Slide, Step
from .kernels import (
    DECLINED,
    astar,
    bit_flood,
    bit_rook,
    dial,
    dinitz,
    flood,
    graph,
    hadlock,
    jump,
    runs,
)


class Kernel(NamedTuple):
    """A fast search. Both functions take the same arguments.

    ``run`` returns ``DECLINED`` for whatever it cannot answer rightly. ``suits`` only says
    whether it is likely to be the fastest, so tests may ignore it to force the kernel.
    """

    run: Callable[..., Any]
    suits: Callable[..., bool] = lambda *query: True


Kernels = Mapping[type, Sequence[Kernel]]

# (rule, start, goals, max_cost) -> Path or None. Start and goals are open, and distinct.
PATH_KERNELS: Kernels = {
    Step: (
        Kernel(astar.nearby_path, astar.is_nearby),
        Kernel(hadlock.path, hadlock.suits),
        Kernel(jump.path),
        Kernel(dinitz.path, dinitz.is_rough),
        Kernel(astar.path),
    ),
    Slide: (Kernel(bit_rook.path), Kernel(runs.path)),
    Edge: (Kernel(graph.path),),
}

# (rule, sources, max_cost, reverse) -> the costs, and the parents or None. Sources are open.
FIELD_KERNELS: Kernels = {
    Step: (
        Kernel(dinitz.small_field, dinitz.is_small),
        Kernel(flood.field),
        Kernel(dial.field),
        Kernel(dinitz.field),
    ),
    Slide: (Kernel(runs.field),),
    Edge: (Kernel(graph.field),),
}

# (rule, start, goal) -> the first route of fewest 4-way steps in the order R, L, U, D, or None.
FIRST_ROUTE_KERNELS: Kernels = {
    Step: (Kernel(bit_flood.first_route, bit_flood.suits), Kernel(flood.first_route)),
}


def run_kernel(kernels: Kernels, rule: MoveRule[Any], *query: Any) -> Any:
    """Return the answer of the first kernel that takes a query, or ``DECLINED``."""
    if getattr(rule, "_plain", True):
        for run, suits in kernels.get(type(rule), ()):
            if suits(rule, *query) and (answer := run(rule, *query)) is not DECLINED:
                return answer
    return DECLINED
