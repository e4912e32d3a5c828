"""One question about a route, and the searches that answer it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import Any, Generic

from .._errors import InvalidInputError
from .._path import Path, S
from .._rules import GridRule, MoveRule, is_built_in, overrides
from . import regions
from .choice import PATH_KERNELS, run_kernel
from .kernels import Declined
from .knowledge import Estimate, closeness_to, estimate_to, is_wall
from .loop import (
    Budget,
    Limit,
    Steps,
    Tree,
    best_first,
    cheaper,
    checked_moves,
    cost_bound,
    finish,
    make_path,
)

_TURN = 2**40  # A turn outweighs any number of moves.

Goals = Sequence[S] | Callable[[S], object]


class Query(Generic[S]):
    """The checked arguments of a search. ``tree`` is what its current phase has found."""

    def __init__(
        self,
        rule: MoveRule[S],
        start: S,
        goals: Goals[S],
        heuristic: Estimate[S] | None = None,
        max_cost: float | None = None,
        limit: Limit = "auto",
        partial: bool = False,
        fewest_turns: bool = False,
    ) -> None:
        self.rule, self.start, self.goals = rule, rule.check(start), goals
        self.heuristic, self.fewest_turns = heuristic, fewest_turns
        self.max_cost, self.budget = cost_bound(max_cost), Budget(rule, limit)
        self.closeness = closeness_to(rule, _listed(goals), heuristic) if partial else None
        self.moves = checked_moves(rule, rule.moves)
        self.tree: Tree[S] = Tree()
        self.use_kernels = False
        if fewest_turns and not overrides(rule, "label"):
            raise InvalidInputError(
                f"fewest_turns=True has no meaning for {type(rule).__name__}, whose moves have "
                "no direction; define label to name each move's direction"
            )

    def answer(self) -> Path[S] | None:
        """Search at once. A kernel may do so unless the caller steers or counts the states."""
        steered = self.heuristic is not None or self.budget.limit < inf
        self.use_kernels = is_built_in(self.rule) and not steered
        return finish(self.steps())

    def steps(self) -> Steps[Path[S] | None]:
        """Search a state at a time."""
        goals, heuristic = self.goals, self.heuristic
        if is_wall(self.rule, self.start) or not (callable(goals) or goals):
            return None
        path = yield from self._cheapest(goals, heuristic)
        fell_short = path is None and self.closeness is not None
        if path is None and self.closeness is not None:
            goals, heuristic = (yield from self._closest(self.closeness)), None
            path = yield from self._cheapest(goals, heuristic)
        if path and self.fewest_turns:
            path = yield from self._straightest(goals, heuristic, path.cost)
        return replace(path, partial=True) if path and fell_short else path

    def _cheapest(self, goals: Goals[S], heuristic: Estimate[S] | None) -> Steps[Path[S] | None]:
        rule, start = self.rule, self.start
        if callable(goals):
            return (yield from self._search(goals, heuristic))
        if start in goals:
            return make_path(rule, [start], 0)
        if is_built_in(rule) and not (goals := [goal for goal in goals if not is_wall(rule, goal)]):
            return None
        if not self.use_kernels:
            return (yield from self._search(goals, heuristic))
        cells: Any = start, goals
        if isinstance(rule, GridRule) and regions.sealed_off(rule, *cells):
            return None
        path: Path[S] | Declined | None = run_kernel(PATH_KERNELS, rule, *cells, self.max_cost)
        if isinstance(path, Declined):
            path = yield from self._search(goals, heuristic)
        if path is None and isinstance(rule, GridRule) and self.max_cost == inf:
            regions.remember_failure(rule, *cells)
        return path

    def _search(self, goals: Goals[S], heuristic: Estimate[S] | None) -> Steps[Path[S] | None]:
        estimate = estimate_to(self.rule, _listed(goals), heuristic)
        states = yield from self._grow(self.max_cost, estimate, _test_for(goals))
        if states is None:
            return None
        return make_path(self.rule, states, self.tree.reached[states[-1]])

    def _grow(
        self,
        max_cost: float,
        estimate: Estimate[S] | None = None,
        is_goal: Callable[[S], object] | None = None,
    ) -> Steps[list[S] | None]:
        self.tree = tree = Tree[S]()
        return best_first(tree, self.moves, [self.start], self.budget, max_cost, estimate, is_goal)

    def _closest(self, closeness: Estimate[S]) -> Steps[Sequence[S]]:
        """The reachable states that are closest to the goals."""
        if self.use_kernels and isinstance(self.rule, GridRule) and self.max_cost == inf:
            cells: Any = self.start, self.goals
            closest: Any = regions.closest_reachable(self.rule, *cells)
            if closest:
                return list(closest)
        yield from self._grow(self.max_cost)
        gaps = {state: closeness(state) for state in self.tree.reached}
        least = min(gaps.values())
        return [state for state, gap in gaps.items() if gap == least]

    def _straightest(
        self, goals: Goals[S], heuristic: Estimate[S] | None, cost: float
    ) -> Steps[Path[S] | None]:
        """Among the routes of the least ``cost``, find one with the fewest turns.

        The first pass finds the exact cost to every state that such a route can pass. The
        second searches pairs of a state and a heading, along only the moves that keep to those
        costs, and pays for turns instead.
        """
        yield from self._grow(cost_bound(cost), estimate_to(self.rule, _listed(goals), heuristic))
        reached, is_goal = self.tree.reached, _test_for(goals)

        def moves(arrival: tuple[S, str | None]) -> Iterator[tuple[tuple[S, str | None], float]]:
            state, heading = arrival
            for successor, price in self.moves(state):
                if successor in reached and not cheaper(reached[successor], reached[state] + price):
                    label = self.rule.label(state, successor)
                    yield (successor, label), 1 if heading in (None, label) else _TURN

        tree = Tree[tuple[S, str | None]]()
        arrivals = yield from best_first(
            tree, moves, [(self.start, None)], self.budget, is_goal=lambda at: is_goal(at[0])
        )
        assert arrivals is not None
        return make_path(self.rule, [state for state, _ in arrivals], cost)


def _listed(goals: Goals[S]) -> Sequence[S] | None:
    return None if callable(goals) else goals


def _test_for(goals: Goals[S]) -> Callable[[S], object]:
    return goals if callable(goals) else set(goals).__contains__
