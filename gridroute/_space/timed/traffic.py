"""How long a move takes, where that depends on when it is made."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import inf
from typing import Any, TypeAlias

from ..._arguments import as_number, check_factor, is_number, is_pair, ordered_items_of
from ..._errors import InvalidInputError, show

Changes: TypeAlias = tuple[tuple[float, float], ...]  # Each time, with the factor from then on.

_PROFILES_KEPT = 4096


@dataclass(frozen=True, eq=False, slots=True)
class Profile:
    """Periods one after another, each with its factor on the cost of a move.

    A move that spans a change is charged piece by piece, so leaving later never arrives sooner
    (Ichoua, Gendreau and Potvin, 2003).

    Attributes:
        ends: When each period ends. The last never does.
    """

    ends: list[float]
    factors: list[float]

    def duration(self, departure: float, cost: float) -> float:
        """How long a move takes that begins at a time."""
        ends, factors = self.ends, self.factors
        period, now = bisect_right(ends, departure), departure
        while now + cost * factors[period] > ends[period]:
            cost -= (ends[period] - now) / factors[period]
            now, period = ends[period], period + 1
        return (
            now - departure + cost * factors[period] if now != departure else cost * factors[period]
        )

    def departure(self, arrival: float, cost: float) -> float:
        """When a move must begin, to end at a time."""
        ends, factors = self.ends, self.factors
        period, now = bisect_left(ends, arrival), arrival
        while period and now - cost * factors[period] < ends[period - 1]:
            cost -= (now - ends[period - 1]) / factors[period]
            now, period = ends[period - 1], period - 1
        return now - cost * factors[period]


FREE_FLOW = Profile([inf], [1])
Traffic: TypeAlias = Changes | Callable[[Any, Any], Any]


def profile_of(changes: Changes) -> Profile:
    """The profile of some checked changes."""
    if not changes:
        return FREE_FLOW
    return Profile([*[time for time, _ in changes], inf], [1, *[factor for _, factor in changes]])


def profile_between(traffic: Callable[[Any, Any], Any], a: Any, b: Any) -> Profile:
    """Ask the user's function about one move. Most moves share a few answers."""
    given = traffic(a, b)
    try:
        return _remembered_profile(tuple(map(tuple, given) if isinstance(given, list) else given))
    except (TypeError, InvalidInputError):
        return profile_of(checked_changes(given, f"traffic({show(a)}, {show(b)})"))


@lru_cache(_PROFILES_KEPT)
def _remembered_profile(given: tuple[Any, ...]) -> Profile:
    return profile_of(checked_changes(given, "traffic"))


def checked_changes(given: Iterable[Any] | None, name: str) -> Changes:
    """Check a list of ``(time, factor)``, and put it in order. ``None`` is no traffic."""
    factors: dict[float, float] = {}
    entries = () if given is None else ordered_items_of(given, name, "(time, factor)")
    for number, entry in enumerate(entries):
        if not is_pair(entry) or isinstance(entry, str | set | frozenset):
            raise InvalidInputError(f"{name}[{number}] must be (time, factor), not {show(entry)}")
        time, factor = entry
        if not (is_number(time) and as_number(time) < inf):
            raise InvalidInputError(f"the time of {name}[{number}] is {show(time)}, not a number")
        factor = check_factor(f"the factor of {name}[{number}]", factor)
        if factors.setdefault(as_number(time), factor) != factor:
            raise InvalidInputError(f"{name}[{number}] gives a second factor for the time {time}")
    return tuple(sorted(factors.items()))
