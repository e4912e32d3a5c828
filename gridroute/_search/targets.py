"""The costs from some sources to some targets."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf

from .._space import Space
from .._space.known import KnownSpace
from .._world import S
from . import dispatch
from .best_first import BestFirst
from .budget import Budget
from .kernels import DECLINED


def cost_rows(space: Space[S], sources: Sequence[S], targets: Sequence[S]) -> Iterator[list[float]]:
    """Yield a row for each source, with infinity for no route."""
    if space.index is None or not isinstance(space, KnownSpace):
        yield from (_searched(space, source, targets) for source in sources)
        return
    starts, ends = list(map(space.number, sources)), list(map(space.number, targets))
    walls = [place for place, end in enumerate(ends) if not space.is_open(end)]
    for source, (row, unserved) in zip(sources, space.index.costs(starts, ends), strict=True):
        if space.is_wall(source):
            unserved = range(len(targets))
        places = [*unserved, *walls]
        searched = _searched(space, source, [targets[place] for place in places])
        for place, cost in zip(places, searched, strict=True):
            row[place] = cost
        yield row


def _searched(space: Space[S], source: S, targets: Sequence[S]) -> list[float]:
    """One search, which stops at the last target."""
    waiting = {target for target in targets if not (space.is_known and space.is_wall(target))}
    if not waiting or space.is_wall(source):
        return [inf] * len(targets)
    if waiting == {source}:
        return [0 if target == source else inf for target in targets]
    found = dispatch.field(space, {source: 0}, inf, False, list(waiting))
    costs = _by_loop(space, source, waiting) if found is DECLINED else found[0]
    return [costs.get(target, inf) for target in targets]


def _by_loop(space: Space[S], source: S, waiting: set[S]) -> Mapping[S, float]:
    def is_last(state: S) -> bool:
        waiting.discard(state)
        return not waiting

    search = BestFirst.over(space, Budget("auto", not space.is_known), inf, None, is_last)
    search.run([source])
    return search.reached
