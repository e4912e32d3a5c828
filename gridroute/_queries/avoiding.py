"""The argument ``avoid``."""

from collections.abc import Callable, Iterable, Mapping, Set
from math import inf
from typing import Any, TypeAlias

from .._checks import check_amount
from .._errors import InvalidInputError, show
from .._space import Space
from .._world import S

Avoid: TypeAlias = Iterable[S] | Mapping[S, float] | None


def extras_of(space: Space[S], avoid: Any, is_exempt: Callable[[S], object]) -> dict[S, float]:
    """What it costs extra to enter each avoided state; infinity where no move may end."""
    check = space.check
    if avoid is None:
        return {}
    if isinstance(avoid, Mapping):
        extras = {check(it): check_amount("a cost in avoid", cost) for it, cost in avoid.items()}
    elif isinstance(avoid, Set):
        extras = dict.fromkeys(map(check, avoid), inf)
    elif isinstance(avoid, Iterable) and not isinstance(avoid, str | bytes):
        is_empty = isinstance(avoid, tuple) and not avoid
        extras = dict.fromkeys([] if is_empty else space.states_of(avoid, "avoid"), inf)
    else:
        raise InvalidInputError(
            f"avoid takes a list or a set of states, or a mapping to extra costs; not {show(avoid)}"
        )
    for state in list(filter(is_exempt, extras)):
        del extras[state]
    return extras if all(extras.values()) else {it: extra for it, extra in extras.items() if extra}
