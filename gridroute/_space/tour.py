"""A space whose states also count the stops that have been passed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any, Self

from .._moves.heuristics import Estimate
from .._world import Path
from .query import Trip
from .space import Moves, Space


class TourSpace(Space[int]):
    """A copy of another space for each number of stops. Passing a stop leads into the next copy."""

    def __init__(self, base: Space[int], stops: Sequence[int]) -> None:
        self._cache, self._base, self._stops = {}, base, stops
        self._arrivals = [*map(set, map(base.arrivals, stops)), set[int]()]
        self.name, self.size, self.label = base.name, base.size * (len(stops) + 1), base.label
        self.has_end_states, self.is_constant = base.has_end_states, base.is_constant

    def trip(self, trip: Trip[int]) -> Trip[int]:
        """The trip that passes all the stops on the way of another."""
        passed = len(self._stops) * self._base.size
        goals = [passed + goal for goal in trip.goals]
        return trip._replace(start=self._entered(trip.start, 0), goals=goals)

    def _entered(self, state: int, passed: int) -> int:
        while state in self._arrivals[passed]:
            passed += 1
        return passed * self._base.size + state

    @property
    def plain(self) -> Space[int]:
        """The space of the sites."""
        return self._base.plain

    def start_state(self, given: Any) -> int:
        """The state of a place, where no stop has been passed before."""
        return self._entered(self._base.start_state(given), 0)

    def site(self, state: int) -> int:
        """The site of a state's place."""
        return self._base.site(state % self._base.size)

    def place(self, state: int) -> Any:
        """The place of a state."""
        return self._base.place(state % self._base.size)

    def is_end(self, state: int) -> bool:
        """Whether this is an end state."""
        return self._base.is_end(state % self._base.size)

    def is_open(self, state: int) -> bool:
        """Whether the place of a state is not a wall."""
        return self._base.is_open(state % self._base.size)

    def path(self, states: Sequence[int], cost: float) -> Path[Any]:
        """The path through the places of some states."""
        return self._base.path([state % self._base.size for state in states], cost)

    def billed(
        self,
        path: Path[Any],
        start: int,
        penalties: Mapping[int, float],
        totals: Iterable[float] | None = None,
        stops: Sequence[int] = (),
    ) -> Path[Any]:
        """A path that also knows its query."""
        return self._base.billed(path, start % self._base.size, penalties, totals)

    def moves(self, reverse: bool = False) -> Moves[int]:
        """The moves from a state."""
        moves, size, entered = self._base.moves(), self._base.size, self._entered
        return lambda state: [
            (entered(it, state // size), cost) for it, cost in moves(state % size)
        ]

    def penalty_by_state(self, penalties: Mapping[int, float]) -> Callable[[int, float], float]:
        """That of a state's place."""
        penalty_of, size = self._base.penalty_by_state(penalties), self._base.size
        return lambda state, default: penalty_of(state % size, default)

    def sample_costs(self) -> Iterable[float]:
        """Those of the other space."""
        return self._base.sample_costs()

    def heuristic(self, goals: Sequence[int]) -> Estimate[int]:
        """The estimate to the next stop, plus those of the legs after it."""
        base, (goal,) = self._base, goals
        ends = [*self._stops, goal % base.size]
        estimates = [base.heuristic([end]) or (lambda _: 0) for end in ends]
        legs = [estimate(end) for end, estimate in zip(ends, estimates[1:], strict=False)]
        after = [*accumulate(reversed(legs), initial=0)][::-1]

        def estimate(state: int) -> float:
            passed, state = divmod(state, base.size)
            return estimates[passed](state) + after[passed]

        return estimate

    def uncached(self) -> Self:
        """A copy without the tables."""
        return self.changed(_base=self._base.uncached())
