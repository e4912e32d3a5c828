"""The moves of one search through time, over safe intervals (Phillips and Likhachev, 2011).

Within a safe interval an earlier arrival can wait for any later one, so each interval is one
state. A place that closes again and again has endlessly many. They are met one at a time: each try
at a move also offers to wait for the next try. That stops once the move can lead to nothing new.
"""

from collections.abc import Callable, Sequence
from math import ceil, inf
from typing import Any, NamedTuple, TypeAlias

from ..._costs import ROUNDING, is_exact
from ..._errors import SearchLimitError
from ..space import Space
from .spans import is_open, just_after
from .timetable import Timetable
from .traffic import Profile

Way: TypeAlias = tuple[int, float, Profile]  # A move of the world: its end, its cost, its traffic.

_PATIENCE_WITH_MAX_COST = 40  # Such a search is sure to end, so it may idle so many times as long.
_LEAST_EPOCH = 16


class Stay(NamedTuple):
    """A state of the world, in the safe interval that ends when it ``closes``.

    Attributes:
        leaving: When the trip began.
        awaited: After a wait, the move that is next, its departure and its arrival.
    """

    state: int
    closes: float
    leaving: float
    awaited: tuple[Way, float, float] | None = None


Found: TypeAlias = list[tuple[Stay | int, float]]


class Traveller:
    """What a search has seen of the world since one time of leaving.

    Attributes:
        targets: The end states that are wanted; or if there are none, all are.
    """

    def __init__(
        self,
        world: Space[int],
        timetable: Timetable,
        ways: Callable[[int], Sequence[Way]],
        query: Any,
    ) -> None:
        self._world, self._timetable, self._ways = world, timetable, ways
        self.targets = set(query.targets)
        self._first: dict[int, float] = {}  # The earliest visit to each state.
        self._for_good: dict[int, float] = {}  # The same in its last interval, which never ends.
        self._spent: dict[int, float] = {}  # From when on a visit can lead to nothing new.
        self._promising = set[int]()  # They were lately seen not to be spent.
        self._returns = self._idle = 0  # Since that set was emptied, and since anything was new.
        has_bound = query.max_cost < inf
        self._patience = query.budget.idle * (_PATIENCE_WITH_MAX_COST if has_bound else 1)

    def moves(self, stay: Stay, total: float) -> Found:
        """The moves from a stay that began so long after leaving, with the time that each takes."""
        state, closes, leaving, awaited = stay
        found: Found = []
        if awaited:
            self._try(stay, *awaited, found)
            return found
        now, world, timetable = leaving + total, self._world, self._timetable
        if closes == inf and now < self._for_good.get(state, inf):
            self._for_good[state] = now
        if self._visit(state, now) and not world.has_end_states:
            found.append((state, 0))
        site, closed, for_good = world.site, timetable.closed, self._for_good
        is_watched, has_traffic = site(state) in timetable.barred, timetable.has_traffic
        for way in self._ways(state):
            successor, cost, profile = way
            duration = profile.duration(now, cost) if has_traffic else cost
            if for_good.get(successor, inf) <= now:
                continue
            if world.has_end_states and world.is_end(successor):
                found += [(successor, 0)] * self._visit(successor, now)
            elif is_watched or site(successor) in closed:
                self._try(stay, way, now, now + duration, found)
            else:
                found.append((Stay(successor, inf, leaving), duration))
        return found

    def _visit(self, state: int, now: float) -> bool:
        """Note a visit. Return whether it is the first, to a state that is wanted."""
        if now >= self._first.get(state, inf):
            return False
        self._first[state], self._idle = now, 0
        return not self.targets or state in self.targets

    def _try(self, stay: Stay, way: Way, now: float, arrival: float, found: Found) -> None:
        """Add a move, if it can be made now; and the wait for its next chance, if there is one."""
        (successor, cost, profile), site, timetable = way, self._world.site, self._timetable
        if (stay.awaited or successor in self._first) and self._is_spent(successor, arrival):
            return
        spans = timetable.closed.get(site(successor))
        barred = timetable.barred.get(site(stay.state), {}).get(site(successor))
        chance, closes = spans.around(arrival) if spans else (arrival, inf)
        if not is_open(barred, now):
            chance = max(chance, arrival + 1)
        if chance == arrival:
            found.append((Stay(successor, closes, stay.leaving), arrival - now))
            chance = spans.around(closes)[0] if spans and closes < inf else inf
        if chance == inf:
            return
        if timetable.has_turns:
            chance = ceil(chance if is_exact(chance) else chance * (1 - ROUNDING))
        departure = max(now, profile.departure(chance, cost))
        if just_after(departure) < stay.closes:
            found.append((stay._replace(awaited=(way, departure, chance)), departure - now))

    def _is_spent(self, state: int, now: float) -> bool:
        """Whether a visit at this time can lead to nothing new, whatever waits may follow."""
        if min(self._spent.get(state, inf), self._for_good.get(state, inf)) <= now:
            return True
        self._returns, self._idle = self._returns + 1, self._idle + 1
        if self._idle > self._patience:
            if self._leads_on(state, now, self.targets.__contains__ if self.targets else None):
                raise SearchLimitError(
                    "gave up, since the wait for spans that repeat may be endless; "
                    "bound the search with max_cost, or pass limit=None"
                )
            return True
        if self._returns > len(self._promising) + _LEAST_EPOCH:  # The returns pay for the floods.
            self._promising.clear()
            self._returns = 0
        return not (state in self._promising or self._leads_on(state, now, None))

    def _leads_on(self, origin: int, now: float, is_wanted: Callable[[int], bool] | None) -> bool:
        """Flood the world from a state, heedless of the time, for a wanted one that is not reached.

        The flood stops where the search has been for good, since it waits there for every chance.
        """
        seen, states = {origin}, [origin]
        for state in states:  # It grows as it is read.
            spans = self._timetable.closed.get(self._world.site(state))
            past = self._for_good.get(state, inf), self._spent.get(state, inf)
            if min(*past, spans.shut if spans else inf) <= now:
                continue
            is_new = self._first.get(state, inf) > now
            if (is_new and is_wanted(state)) if is_wanted else is_new or state in self._promising:
                self._promising |= seen
                return True
            states += [end for end, _, _ in self._ways(state) if end not in seen]
            seen.update(end for end, _, _ in self._ways(state))
        for state in seen:
            self._spent[state] = min(now, self._spent.get(state, inf))
        return False
