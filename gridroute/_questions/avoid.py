"""The argument ``avoid``, which most questions take."""

from collections.abc import Callable, Iterable, Mapping, Set
from math import inf
from typing import Any, TypeAlias

from .._arguments import check_amount, is_flag, is_number
from .._errors import InvalidInputError, show
from .._space import NO_PENALTIES, Space
from .._world import S

Avoid: TypeAlias = Iterable[S] | Mapping[S, float] | None


def penalties_of(
    space: Space[S], avoid: Any, exempt: Iterable[S] | Callable[[S], object] = ()
) -> Mapping[S, float]:
    """The extra cost of entering each avoided site, but for the exempt ones and the walls."""
    if avoid is None:
        return NO_PENALTIES
    if type(avoid) is set:
        avoid = dict.fromkeys(avoid, inf)
    penalties = space.plain_penalties(avoid) if type(avoid) is dict else None
    if penalties is None:
        given = _by_site(space, avoid).items()
        penalties = {site: cost for site, cost in given if cost and space.is_open(site)}
    for site in list(filter(exempt, penalties)) if callable(exempt) else exempt:
        penalties.pop(site, None)
    space.check_penalties(penalties)
    return penalties


def avoided_places(space: Space[Any], avoid: Any) -> dict[Any, float]:
    """The same by place, for a batch that hands it on to each of its queries."""
    penalties = penalties_of(space, avoid)
    return dict(zip(space.plain.places(penalties), penalties.values(), strict=True))


def without(penalties: Mapping[S, float], exempt: S) -> Mapping[S, float]:
    """Some penalties, less that of one site."""
    if exempt not in penalties:
        return penalties
    return {site: cost for site, cost in penalties.items() if site != exempt}


def _by_site(space: Space[S], avoid: Any) -> dict[S, float]:
    if isinstance(avoid, Mapping):
        return {space.site_of(at): check_amount("a cost in avoid", it) for at, it in avoid.items()}
    if isinstance(avoid, Set) or (isinstance(avoid, tuple) and not avoid):
        return dict.fromkeys(map(space.site_of, avoid), inf)
    if isinstance(avoid, str | bytes) or not isinstance(avoid, Iterable):
        raise InvalidInputError(
            f"avoid takes a list or a set of states, or a mapping to extra costs; not {show(avoid)}"
        )
    is_series = hasattr(avoid, "iloc") and getattr(avoid, "ndim", 0) == 1
    if is_series and any(is_number(it) or is_flag(it) for it in avoid):
        raise InvalidInputError(
            "a Series of numbers could hold the states to avoid or their costs; pass list(series) "
            "for states, series.to_dict() for costs, or series.index[series] if it is a mask"
        )
    return dict.fromkeys(space.one_or_many(avoid, "avoid", space.site_of), inf)
