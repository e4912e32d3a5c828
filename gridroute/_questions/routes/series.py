"""The series of searches for ``partial`` and ``fewest_turns``, and for a search that pauses."""

from collections.abc import Sequence
from math import inf
from typing import Any, Generic

from ..._costs import cheaper
from ..._engine.best_first import BestFirst, GoalTest, Pausable
from ..._engine.paths import cheapest_path, goal_test, path_of
from ..._kernels import DECLINED, Declined, TightMoves
from ..._kernels.select import KERNELS, first_answer
from ..._moves.heuristics import Estimate
from ..._space import Space, Trip
from ..._space.query import ceiling_of
from ..._world import Path, S, path_like
from .request import Request
from .straightest import straightest


class Series(Generic[S]):
    """The searches for one request. No kernel can pause, so if it is ``pausing`` none is used.

    Attributes:
        latest: The best-first search that ran last.
    """

    def __init__(self, space: Space[S], request: Request[S], pausing: bool) -> None:
        # The costs from an index are too rough to tell which moves lie on cheapest routes.
        self._space = space.changed(index=None) if request.fewest_turns else space
        self._request, self._pausing, budget = request, pausing, request.trip.budget
        # If nobody sees or counts the states, a shortcut may save the work.
        self._is_unwatched = not pausing and budget.limit == inf
        self.latest = BestFirst[S](lambda _: (), budget)

    def steps(self) -> Pausable[Path[Any] | None]:
        """Reach a goal, or else come as close as possible; then straighten the path."""
        trip, fewest_turns, closeness, _ = self._request
        if not self._space.can_start(trip.start):
            return None
        path = yield from self._cheapest(trip)
        fell_short = path is None
        if path is None and closeness is not None:
            closest = yield from self._closest(trip, closeness)
            trip = trip._replace(goals=closest, heuristic=None, is_goal=None)
            path = yield from self._cheapest(trip)
        if path and fewest_turns:
            path = yield from self._straightest(trip._replace(max_cost=path.cost))
        return path and path_like(path, partial=fell_short)

    def _cheapest(self, trip: Trip[S]) -> Pausable[Path[Any] | None]:
        space = self._space
        if not self._pausing or not (trip.is_goal or any(map(space.is_open, trip.goals))):
            return cheapest_path(space, trip)
        states = yield from self._run(trip, self._heuristic(trip), goal_test(trip))
        return None if states is None else path_of(space, trip, states, self.latest.reached)

    def _closest(self, trip: Trip[S], closeness: Estimate[S]) -> Pausable[Sequence[S]]:
        """The reachable states that are closest to the goals."""
        aims = self._request.aims
        if aims and trip.max_cost == inf and not trip.penalties and self._is_unwatched:
            closest = self._space.closest_reachable(trip.start, aims)
            if closest is not None:
                return closest
        yield from self._run(trip._replace(goals=()))
        distances = {state: closeness(state) for state in self.latest.reached}
        least = min(distances.values())
        return [state for state, distance in distances.items() if distance == least]

    def _straightest(self, trip: Trip[S]) -> Pausable[Path[Any]]:
        """Among the routes that cost just ``max_cost``, find one with the fewest turns."""
        space = self._space
        tight: TightMoves[S] | Declined = DECLINED
        if self._is_unwatched and not trip.is_goal:
            bound = ceiling_of(space, trip.max_cost, trip.penalties).value
            offer = trip._replace(goals=list(filter(space.is_open, trip.goals)), max_cost=bound)
            tight = first_answer(KERNELS[space.family].tight_moves, space, offer)
        moves = (yield from self._tight_moves(trip)) if tight is DECLINED else tight
        states = yield from straightest(trip.start, moves, goal_test(trip), self._pausing)
        totals = map(self.latest.reached.__getitem__, states)
        return space.billed(space.path(states, trip.max_cost), trip.start, trip.penalties, totals)

    def _tight_moves(self, trip: Trip[S]) -> Pausable[TightMoves[S]]:
        yield from self._run(trip, self._heuristic(trip))
        reached, label = self.latest.reached, self._space.label_between
        moves = self._space.penalised_moves(trip.penalties)
        return lambda state: [
            (label(state, successor), successor)
            for successor, cost in moves(state)
            if successor in reached and not cheaper(reached[successor], reached[state] + cost)
        ]

    def _heuristic(self, trip: Trip[S]) -> Estimate[S] | None:
        return trip.heuristic or self._space.heuristic(
            list(filter(self._space.is_open, trip.goals))
        )

    def _run(
        self, trip: Trip[S], heuristic: Estimate[S] | None = None, is_goal: GoalTest[S] = None
    ) -> Pausable[list[S] | None]:
        self.latest = search = BestFirst.over(self._space, trip, heuristic)
        if self._pausing:
            return (yield from search.steps([trip.start], is_goal))
        return search.run([trip.start], is_goal)
