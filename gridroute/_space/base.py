"""What every space offers, and all that can be offered for a rule that the user wrote."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise, starmap
from math import inf
from typing import Any, ClassVar, Generic, Self

from .._checks import check_flag
from .._costs import Ceiling
from .._door import keys_or_items_of, ordered_items_of
from .._errors import InvalidInputError, show, warn
from .._rules import MoveRule, overrides
from .._rules.base import Estimate
from .._rules.prepared import RouteIndex
from .._world import Grid, Path, S
from .extras import moves_into_with_extras, with_extras
from .vetting import Moves, checked_estimate, checked_moves

__all__ = ["NOTHING", "Moves", "Space", "invert"]


NOTHING: Mapping[Any, float] = {}  # A dict is the quickest mapping to look in.

# With more goals than this, the least estimate to any of them takes longer than it saves.
_MAX_ESTIMATED_GOALS = 16


class Space(Generic[S]):
    """A rule of which nothing is known but what its methods return.

    Attributes:
        moves: The rule's own moves, not yet checked.
        own_label, own_estimate, own_moves_into: The methods that the user wrote, if any.
        grid: The grid whose cells the states are, if there is one.
        backdrop: What a notebook shows behind a path.
        extras: What it costs, beyond its move, to enter each avoided state; infinity if none may.
        is_symmetric: Whether the user says that each move can be undone at the same cost.
        index: The routes of a prepared rule.
        most_states: A bound on the number of states, if the moves are known.
    """

    is_known: ClassVar[bool] = False  # Whether the moves are those of a built-in rule.
    grid: Grid | None = None
    backdrop: object = None
    extras: Mapping[S, float] = NOTHING
    is_symmetric = False
    most_states: float = inf
    index: RouteIndex | None = None
    reversible = False  # Whether every move is known to have a way back.
    own_label: Callable[[S, S], str] | None = None
    own_estimate: Callable[[S, S], float] | None = None
    own_moves_into: Moves[S] | None = None

    def __init__(self, rule: MoveRule[S]) -> None:
        self.rule = rule
        self.name = type(rule).__name__
        self.moves: Moves[S] = rule.moves
        self.check: Callable[[Any], S] = rule.check
        if not self.is_known:
            self._adopt_methods(rule)
            if check_flag("symmetric_moves", getattr(rule, "symmetric_moves", False)):
                self.is_symmetric, self.own_moves_into = True, rule.moves_into

    def _adopt_methods(self, rule: MoveRule[S]) -> None:
        for method in "label", "estimate", "moves_into":
            if overrides(rule, method):
                setattr(self, f"own_{method}", getattr(rule, method))

    @property
    def label(self) -> Callable[[S, S], str]:
        """The name of a move."""
        return self.own_label or self.rule.label

    @property
    def has_directions(self) -> bool:
        """Whether labels name directions, and are not just the states again."""
        return self.own_label is not None or type(self.rule).label is not MoveRule.label

    @property
    def only_bars(self) -> bool:
        """Whether no move may end in any avoided state."""
        return min(self.extras.values(), default=inf) == inf

    def detached(self) -> Self:
        """The same space without its tables, for a result to keep."""
        return self

    def checked_moves(self, state: S) -> Iterable[tuple[S, float]]:
        """The moves from a state, with an error for one that is malformed."""
        moves = self.moves(state)
        moves = moves if self.is_known else checked_moves(self.name, state, moves)
        return with_extras(moves, self.extras) if self.extras else moves

    def avoiding(self, extras: Mapping[S, float]) -> Self:
        """This space, tables and all, with some states dearer or barred."""
        if not extras:
            return self
        wary = self._copy()
        wary.extras, wary.index = extras, None
        return wary

    def reverse_moves(self) -> Moves[S]:
        """The moves that lead into each state, extras included, but not yet checked."""
        states = None if self.is_known or self.own_moves_into else self.all_states()
        if states is not None:
            return invert(self.checked_moves, states)
        if not self.extras:
            return self.rule.moves_into
        return partial(moves_into_with_extras, self.name, self.rule.moves_into, self.extras)

    def useful_moves(self, reached: Mapping[S, float], reverse: bool) -> Moves[S]:
        """The moves for a best-first search with these costs so far, not yet checked."""
        if reverse:
            return self.reverse_moves()
        return self.checked_moves if self.extras else self.moves

    def ceiling(self, max_cost: float) -> Ceiling:
        """A bound on totals, which has taken note of the costs that are known beforehand."""
        ceiling = Ceiling(max_cost)
        for cost in (*self._telling_costs(), *self.extras.values()) if ceiling.is_strict else ():
            ceiling.allow_for(cost if cost < inf else 0)
        return ceiling

    def _telling_costs(self) -> Iterable[float]:
        """Some costs that add exactly only if all the known ones do."""
        return ()

    def all_states(self) -> Iterable[S] | None:
        """Every state; ``None`` if there is no telling."""
        return None

    def is_wall(self, state: S) -> bool:
        """Whether a state is one that nothing can stand on."""
        return False

    def states_of(self, given: Any, name: str) -> list[S]:
        """Check an argument that is one state or a collection of them, and drop repeats."""
        is_scalar = getattr(given, "ndim", None) == 0
        if isinstance(given, str | bytes) or is_scalar or not isinstance(given, Iterable):
            return [self.check(given)]
        return list(dict.fromkeys(self._several(given, name)))

    def in_order(self, given: Any, name: str) -> Iterator[Any]:
        """Iterate over an argument that is a collection of states, in which the order counts."""
        return ordered_items_of(given, name, "states")

    def _several(self, given: Iterable[Any], name: str) -> Iterator[S]:
        if isinstance(given, set | frozenset):
            given = sorted(given, key=repr)  # Their own order varies with PYTHONHASHSEED.
        elif isinstance(given, tuple):
            if type(self.rule).check is MoveRule.check:
                raise InvalidInputError(
                    f"the tuple {show(given)} could be one state or several; pass {name} as a list"
                )
            try:
                return iter([self.check(given)])
            except (TypeError, ValueError):
                pass
        return map(self.check, keys_or_items_of(given, name, "states"))

    def judge_missed_goal(self, goal: S) -> None:
        """Warn if a goal that was not reached seems to be a test for goals, and not a state."""
        if callable(goal) and type(self.rule).check is MoveRule.check:
            warn(
                f"the goal {show(goal)} was taken as a state, and not reached; find_nearest takes "
                "a function that recognises goals, or a list that holds this one"
            )

    def estimate(
        self, goals: Sequence[S] | None, heuristic: Estimate[S] | None = None
    ) -> Estimate[S] | None:
        """The best estimate on offer of the cost to the nearest goal."""
        if heuristic is not None:
            return checked_estimate(heuristic)
        if not goals or len(goals) > _MAX_ESTIMATED_GOALS:
            return None
        return self._users_estimate(goals) or self._stated_estimate(goals)

    def closeness(self, goals: Sequence[S] | None, heuristic: Estimate[S] | None) -> Estimate[S]:
        """How far a state is from the goals, for a search that may fall short of them."""
        if heuristic is not None:
            return checked_estimate(heuristic)
        if goals is not None and (gap := self._users_estimate(goals) or self._gap_to(goals)):
            return gap
        raise InvalidInputError(
            "partial=True needs to know how close a state is to the goal: pass a heuristic"
        )

    def _users_estimate(self, goals: Sequence[S]) -> Estimate[S] | None:
        own = self.own_estimate
        if own is None:
            return None
        if len(goals) == 1:
            return checked_estimate(own, goals[0])
        return checked_estimate(lambda state: min([own(state, goal) for goal in goals]))

    def _stated_estimate(self, goals: Sequence[S]) -> Estimate[S] | None:
        return None

    def _gap_to(self, goals: Sequence[S]) -> Estimate[S] | None:
        return None

    def has_unit_costs(self) -> bool:
        """Whether every move is known to cost 1."""
        return False

    def other_cost(self) -> str | None:
        """A part of the world that is known to cost something other than 1, in words."""
        return None

    def path_through(self, states: Iterable[S], cost: float) -> Path[S]:
        """Label the moves of a route."""
        states = tuple(states)
        labels = tuple(starmap(self.label, pairwise(states)))
        return Path._on(self.backdrop, states, cost, labels)

    def _copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin


def invert(moves: Moves[S], states: Iterable[S]) -> Moves[S]:
    """The reverse of the moves that begin at the given states."""
    into: dict[S, list[tuple[S, float]]] = {}
    for state in states:
        for successor, cost in moves(state):
            into.setdefault(successor, []).append((state, cost))
    return lambda state: into.get(state, ())
