"""A cheapest path, with every option: by a kernel if one serves, else by a series of searches."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Generic

from .._costs import cheaper
from .._errors import InvalidInputError
from .._rules import Estimate
from .._space import DECLINED, Declined
from .._world import Path, S, path_on
from . import dispatch
from .best_first import BestFirst, Pausable, finish
from .bidirectional import from_both_ends
from .dag import straightest
from .query import Goals, PathQuery


def cheapest_path(query: PathQuery[S]) -> Path[S] | None:
    """Answer a query at once. The usual one goes straight to the index or the kernels."""
    is_steered = query.heuristic is not None or query.budget.limit < inf
    if not (is_steered or query.partial or query.fewest_turns or callable(query.goals)):
        path = dispatch.path(query, query.goals, may_look_up=True)
        if path is not DECLINED:
            return path
    return finish(PathSearch(query, pausing=False).steps())


class PathSearch(Generic[S]):
    """The searches for one query. No kernel can pause, so if it is ``pausing`` none is used.

    Attributes:
        latest: The best-first search that ran last.
    """

    def __init__(self, query: PathQuery[S], pausing: bool) -> None:
        self._query, self._pausing, space = query, pausing, query.space
        # If nobody sees or counts the states, earlier failures may save the work.
        self._is_unwatched = not pausing and query.budget.limit == inf
        self._aims = query.aims or _listed(query.goals)
        self._closeness = space.closeness(self._aims, query.heuristic) if query.partial else None
        self.latest = BestFirst(space.moves, query.budget)
        if query.fewest_turns and not space.has_directions:
            raise InvalidInputError(
                f"fewest_turns=True has no meaning for {space.name}, whose moves have "
                "no direction; define label to name each move's direction"
            )

    def steps(self) -> Pausable[Path[S] | None]:
        """Reach a goal, or else come as close as possible; then straighten the path."""
        query = self._query
        # A heuristic for a goal is too high for the cells around it.
        goals, heuristic = query.goals, None if query.within else query.heuristic
        if query.space.is_wall(query.start) or not (callable(goals) or self._aims):
            return None
        path = yield from self._cheapest(goals, heuristic)
        fell_short = path is None
        if path is None and self._closeness is not None:
            goals, heuristic = (yield from self._closest(self._closeness)), None
            path = yield from self._cheapest(goals, heuristic)
        if path and query.fewest_turns:
            path = yield from self._straightest(goals, heuristic, path.cost)
        backdrop = query.space.backdrop
        return path and path_on(backdrop, path.states, path.cost, path.labels, fell_short)

    def _cheapest(self, goals: Goals[S], given: Estimate[S] | None) -> Pausable[Path[S] | None]:
        query, space = self._query, self._query.space
        may_use_kernel = not self._pausing and given is None and query.is_within_budget()
        # Kernels pay a penalty on leaving a cell, so they would find one too soon that is a goal.
        if callable(goals) and may_use_kernel and not (query.within and query.penalties):
            nearest = dispatch.nearest_goal(query, goals)
            goals = goals if nearest is DECLINED else nearest
        if callable(goals):
            return (yield from self._best_first(goals, space.heuristic(None, given)))
        if query.start in goals:
            return space.path_through([query.start], 0)
        goals = [goal for goal in goals if not (space.numbered and space.is_wall(goal))]
        if not goals:
            return None
        if may_use_kernel:
            path = dispatch.path(query, goals)
            if path is not DECLINED:
                return path
        heuristic = space.heuristic(goals, given)
        if space.is_symmetric and heuristic is None and not (self._pausing or self._closeness):
            return from_both_ends(query, goals)
        return (yield from self._forwards(goals, heuristic))

    def _forwards(
        self, goals: Sequence[S], heuristic: Estimate[S] | None
    ) -> Pausable[Path[S] | None]:
        """Search from the start, by a heuristic, and count the states."""
        query, numbered = self._query, self._query.space.numbered
        memory = numbered if self._is_unwatched else None
        start, *ends = memory.open_numbers([query.start, *goals]) if memory else [0]
        if memory and memory.is_sealed_off(start, ends):
            return None
        path: Path[S] | Declined | None = DECLINED
        if not self._pausing:
            path = dispatch.forward_path(query, goals, heuristic)
        if path is DECLINED:
            path = yield from self._best_first(_test_for(goals), heuristic)
        if path is None and memory and query.max_cost == inf and not query.penalties:
            memory.remember_failure(start, ends)
        return path

    def _best_first(
        self, is_goal: Callable[[S], object], heuristic: Estimate[S] | None
    ) -> Pausable[Path[S] | None]:
        states = yield from self._run(self._query.max_cost, heuristic, is_goal)
        if states is None:
            return None
        return self._query.space.path_through(states, self.latest.reached[states[-1]])

    def _run(
        self,
        max_cost: float,
        heuristic: Estimate[S] | None = None,
        is_goal: Callable[[S], object] | None = None,
    ) -> Pausable[list[S] | None]:
        self.latest = BestFirst.over(self._query, max_cost, heuristic, is_goal)
        return self.latest.steps([self._query.start], self._pausing)

    def _closest(self, closeness: Estimate[S]) -> Pausable[Sequence[S]]:
        """The reachable states that are closest to the goals."""
        query, numbered, goals = self._query, self._query.space.numbered, self._aims
        is_by_distance = query.heuristic is None and query.space.own_estimate is None
        is_unbounded = query.max_cost == inf and not query.penalties
        if numbered and goals and is_by_distance and is_unbounded and self._is_unwatched:
            closest = numbered.closest_reachable(query.start, goals)
            if closest is not None:
                return closest
        yield from self._run(query.max_cost)
        distances = {state: closeness(state) for state in self.latest.reached}
        least = min(distances.values())
        return [state for state, distance in distances.items() if distance == least]

    def _straightest(
        self, goals: Goals[S], given: Estimate[S] | None, cost: float
    ) -> Pausable[Path[S] | None]:
        """Among the routes of the least ``cost``, find one with the fewest turns."""
        query, space = self._query, self._query.space
        if self._is_unwatched and not callable(goals):
            path = dispatch.straightest_path(query, goals, cost)
            if path is not DECLINED:
                return path
        yield from self._run(cost, space.heuristic(_listed(goals), given))
        reached, label = self.latest.reached, space.label

        def tight(state: S) -> list[tuple[str, S]]:
            return [
                (label(state, successor), successor)
                for successor, price in query.checked_moves(state)
                if successor in reached and not cheaper(reached[successor], reached[state] + price)
            ]

        states = yield from straightest(query.start, tight, _test_for(goals), self._pausing)
        return space.path_through(states, cost)


def _listed(goals: Goals[S]) -> Sequence[S] | None:
    return None if callable(goals) else goals


def _test_for(goals: Goals[S]) -> Callable[[S], object]:
    return goals if callable(goals) else set(goals).__contains__
