"""One question about a route with all its options, as a series of searches."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Generic, TypeAlias

from .._checks import check_amount, check_flag
from .._costs import cheaper
from .._errors import InvalidInputError, show
from .._rules.base import Estimate
from .._space import Space
from .._world import Path, S
from . import dispatch
from .best_first import BestFirst, Steps, finish
from .both_ends import from_both_ends
from .budget import Budget, Limit
from .indexed import by_index
from .kernels import DECLINED, Declined
from .turns import straightest

Goals: TypeAlias = Sequence[S] | Callable[[S], object]


def answer(
    space: Space[S],
    start: S,
    goals: Goals[S],
    heuristic: Estimate[S] | None,
    max_cost: float | None,
    limit: Limit,
    partial: bool,
    fewest_turns: bool,
) -> Path[S] | None:
    """Answer a query at once. The usual one goes straight to the kernels."""
    is_unlimited = limit is None or (type(limit) is str and limit == "auto")
    has_no_option = heuristic is None and partial is False and fewest_turns is False
    if is_unlimited and has_no_option and not callable(goals):
        bound = check_amount("max_cost", max_cost)
        if space.index and len(goals) == 1:
            path = by_index(space, start, goals[0], bound)
            if path is not DECLINED:
                return path
        path = dispatch.cheapest(space, start, goals, bound)
        if path is not DECLINED:
            return path
    query = Query(space, start, goals, heuristic, max_cost, limit, partial, fewest_turns)
    return finish(query.steps(pausing=False))


class Query(Generic[S]):
    """The checked arguments of a query. ``search`` is the latest run of the generic loop."""

    def __init__(
        self,
        space: Space[S],
        start: S,
        goals: Goals[S],
        heuristic: Estimate[S] | None,
        max_cost: float | None,
        limit: Limit,
        partial: bool,
        fewest_turns: bool,
    ) -> None:
        self.space, self.start, self.goals = space, start, goals
        self.heuristic, self.fewest_turns = heuristic, check_flag("fewest_turns", fewest_turns)
        partial = check_flag("partial", partial)
        if heuristic is not None and not callable(heuristic):
            raise InvalidInputError(
                f"heuristic must be a function of a state, not {show(heuristic)}; "
                "for a mapping, pass its get method"
            )
        self.max_cost = check_amount("max_cost", max_cost)
        self.budget = Budget(limit, not space.is_known)
        self.closeness = space.closeness(_listed(goals), heuristic) if partial else None
        self.search = BestFirst(space.moves, self.budget)
        self.pausing = False
        if self.fewest_turns and not space.has_directions:
            raise InvalidInputError(
                f"fewest_turns=True has no meaning for {space.name}, whose moves have "
                "no direction; define label to name each move's direction"
            )

    def steps(self, pausing: bool) -> Steps[Path[S] | None]:
        """Search. No kernel can pause, so then the generic loop does it all."""
        space, goals, heuristic = self.space, self.goals, self.heuristic
        self.pausing = pausing
        if space.is_wall(self.start) or not (callable(goals) or goals):
            return None
        path = yield from self._cheapest(goals, heuristic)
        fell_short = path is None
        if path is None and self.closeness is not None:
            goals, heuristic = (yield from self._closest(self.closeness)), None
            path = yield from self._cheapest(goals, heuristic)
        if path and self.fewest_turns:
            path = yield from self._straightest(goals, heuristic, path.cost)
        return path and Path._on(space.backdrop, path.states, path.cost, path.labels, fell_short)

    def _cheapest(self, goals: Goals[S], heuristic: Estimate[S] | None) -> Steps[Path[S] | None]:
        space, start = self.space, self.start
        if callable(goals):
            return (yield from self._by_loop(goals, space.estimate(None, heuristic)))
        if start in goals:
            return space.path_through([start], 0)
        goals = [goal for goal in goals if not (space.is_known and space.is_wall(goal))]
        if not goals:
            return None
        # A search by the rule's own estimate expands no state twice, so it is within such a limit.
        if not self.pausing and heuristic is None and self.budget.left >= space.most_states:
            path = dispatch.cheapest(space, start, goals, self.max_cost)
            if path is not DECLINED:
                return path
        estimate = space.estimate(goals, heuristic)
        if space.is_symmetric and estimate is None and not (self.pausing or self.closeness):
            return from_both_ends(space, start, goals, self.max_cost, self.budget)
        return (yield from self._steered(goals, estimate))

    def _steered(self, goals: Sequence[S], estimate: Estimate[S] | None) -> Steps[Path[S] | None]:
        """Search forwards by an estimate, and count the states."""
        space, start = self.space, self.start
        if self._is_unwatched and dispatch.is_sealed_off(space, start, goals):
            return None
        path: Path[S] | Declined | None = DECLINED
        if not self.pausing:
            path = dispatch.steered(space, start, goals, self.max_cost, self.budget, estimate)
        if path is DECLINED:
            path = yield from self._by_loop(_test_for(goals), estimate)
        if path is None and self._is_unwatched and self.max_cost == inf:
            dispatch.remember_failure(space, start, goals)
        return path

    def _by_loop(
        self, is_goal: Callable[[S], object], estimate: Estimate[S] | None
    ) -> Steps[Path[S] | None]:
        states = yield from self._run(self.max_cost, estimate, is_goal)
        if states is None:
            return None
        return self.space.path_through(states, self.search.reached[states[-1]])

    @property
    def _is_unwatched(self) -> bool:
        """Whether nobody sees or counts the states, so that earlier failures may save the work."""
        return not self.pausing and self.budget.limit == inf

    def _run(
        self,
        max_cost: float,
        estimate: Estimate[S] | None = None,
        is_goal: Callable[[S], object] | None = None,
    ) -> Steps[list[S] | None]:
        self.search = BestFirst.over(self.space, self.budget, max_cost, estimate, is_goal)
        return self.search.steps([self.start], self.pausing)

    def _closest(self, closeness: Estimate[S]) -> Steps[Sequence[S]]:
        """The reachable states that are closest to the goals."""
        goals = _listed(self.goals)
        is_by_distance = self.heuristic is None and self.space.own_estimate is None
        if goals and is_by_distance and self._is_unwatched and self.max_cost == inf:
            closest = dispatch.closest_reachable(self.space, self.start, goals)
            if closest is not DECLINED:
                return closest
        yield from self._run(self.max_cost)
        gaps = {state: closeness(state) for state in self.search.reached}
        least = min(gaps.values())
        return [state for state, gap in gaps.items() if gap == least]

    def _straightest(
        self, goals: Goals[S], heuristic: Estimate[S] | None, cost: float
    ) -> Steps[Path[S] | None]:
        """Among the routes of the least ``cost``, find one with the fewest turns."""
        space, start = self.space, self.start
        if self._is_unwatched and not callable(goals):
            path = dispatch.straightest_path(space, start, goals, cost)
            if path is not DECLINED:
                return path
        yield from self._run(cost, space.estimate(_listed(goals), heuristic))
        reached, label = self.search.reached, space.label

        def tight(state: S) -> list[tuple[str, S]]:
            return [
                (label(state, successor), successor)
                for successor, price in space.checked_moves(state)
                if successor in reached and not cheaper(reached[successor], reached[state] + price)
            ]

        states = yield from straightest(start, tight, _test_for(goals), self.pausing)
        return space.path_through(states, cost)


def _listed(goals: Goals[S]) -> Sequence[S] | None:
    return None if callable(goals) else goals


def _test_for(goals: Goals[S]) -> Callable[[S], object]:
    return goals if callable(goals) else set(goals).__contains__
