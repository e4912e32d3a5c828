"""The distance field of a ``Turning``: a field of a vehicle's states, seen by cell or node."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from typing import Any

from .._engine.query import Avoid, penalties_of
from .._engine.turning import place_penalties
from .._rules.steering import Steering
from .._space import Space
from .._world import Path, S
from .._world.caches import HasLazy, lazy
from .field_result import DistanceField


@dataclass(frozen=True, eq=False, repr=False)
class TurningField(DistanceField[S], HasLazy):
    """A place has the value of its end state, or in reverse of its start state.

    Either is the least over the headings. A key from ``facing`` gives the value of one heading.
    """

    _places: Space[Any]
    _steering: Steering

    @property
    def _space(self) -> Space[S]:
        return self._places

    @property
    def _costs(self) -> Mapping[S, float]:
        return self._by_place

    @lazy
    def _by_place(self) -> dict[S, float]:
        steering, values = self._steering, self._of_states._costs
        first = steering.number(0, run=0 if self.reverse else steering.ended)
        states = range(first, first + steering.roads.size)
        return {
            steering.place(it): values[it] for it in sorted(filter(states.__contains__, values))
        }

    @lazy
    def _of_states(self) -> DistanceField[Any]:
        return DistanceField(self._dag, self.reverse)

    def __getitem__(self, state: S) -> float:
        try:
            return self._of_states[self._state(state)]
        except (KeyError, ValueError):
            raise KeyError(state) from None

    def path_to(self, state: S) -> Path[S] | None:
        """Return a cheapest path from a source to a place."""
        return self._of_states.path_to(self._state(state))

    def path_from(self, state: S) -> Path[S] | None:
        """Return a cheapest path from a place to a source."""
        return self._of_states.path_from(self._state(state))

    def next_step(self, state: S, *, avoid: Avoid[S] = None) -> S | None:
        """Return where to move from a place, which is itself if no move leads to a lower value."""
        self._need_reverse("next_step")
        steering, dag = self._steering, self._of_states._dag
        values, here = dag.values, self._state(state)

        def is_exempt(place: S) -> bool:
            end = steering.end_state(place)
            return end in values and end not in dag.query.nearby and dag.is_source(end)

        penalties = place_penalties(penalties_of(self._places, avoid, is_exempt), ())
        if here not in values:
            return None
        best = dag.predecessor(here)
        if penalties and not steering.is_end(best):
            offers = {
                other: cost + penalties.get(steering.place(other), 0) + values[other]
                for other, cost in dag.query.space.moves(here)
                if values.get(other, inf) < values[here]
            }
            best = min(
                filter(lambda it: offers[it] < inf, offers), key=offers.__getitem__, default=here
            )
        place: S = steering.place(best)
        return place

    def source_of(self, state: S) -> S | None:
        """Return the place of the source that serves a place."""
        source = self._of_states.source_of(self._state(state))
        return None if source is None else self._steering.place(source)

    def cheapest_states(self, state: S) -> set[S]:
        """Return the places on any cheapest route between a place and the sources."""
        return set(map(self._steering.place, self._of_states.cheapest_states(self._state(state))))

    def count_paths(self, state: S) -> int:
        """Return how many cheapest routes there are between a place and the sources."""
        return self._of_states.count_paths(self._state(state))

    def _state(self, given: object) -> int:
        steering, place = self._steering, self._places.check(given)
        return steering.start_state(place) if self.reverse else steering.end_state(place)
