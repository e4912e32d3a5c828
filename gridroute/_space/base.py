"""The space: all that a search may know of a rule, and the checks of what a user's rule returns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product, starmap
from typing import TYPE_CHECKING, Any, Generic

from .._arguments import as_number, check_not_from_where, keys_or_items_of, ordered_items_of
from .._errors import InvalidInputError, show
from .._rules import Estimate, Moves
from .._rules.steering import Facing
from .._world import Lattice, Path, S, path_on
from .._world.caches import HasLazy, lazy
from .._world.graph import NumberedGraph
from .numbered import Index, NumberedSpace

if TYPE_CHECKING:
    from .turning import VehicleSpace

# With more goals than this, the least estimate to any of them takes longer than it saves.
MAX_ESTIMATED_GOALS = 16
_NO_GOAL: Any = object()


@dataclass(frozen=True, eq=False)
class Space(HasLazy, Generic[S]):
    """A rule in the form that searches want. ``space_of`` makes one.

    Attributes:
        name: What to call the rule in a message.
        moves, moves_into, check, label: The rule's methods. A user's moves are not yet checked.
        has_check: Whether ``check`` can tell a state from a collection of states.
        has_directions: Whether labels name directions, and are not just the states again.
        has_own_label: Whether the user wrote ``label``.
        has_moves_into: Whether ``moves_into`` is known to give the reverse of ``moves``.
        is_symmetric: Whether the user says that each move can be undone at the same cost.
        own_estimate: The ``estimate`` that the user wrote, if any.
        lattice: The board whose cells the states are, if there is one.
        distance: On a board, for a cell, the function that says how close another is.
        surroundings: On a board, the cells within some steps of some others.
        graph: The graph whose nodes the states are, if there is one.
        backdrop: What a notebook shows behind a path.
        numbered: For the moves of a built-in rule, what the kernels work on.
        index: The routes of a prepared rule.
        vehicle: For a ``Turning``, the space in which a query is answered. All else here is of
            the world within it, but ``check`` also takes a place with a heading.
    """

    name: str
    moves: Moves[S]
    moves_into: Moves[S]
    check: Callable[[Any], S]
    label: Callable[[S, S], str]
    has_check: bool = True
    has_directions: bool = True
    has_own_label: bool = False
    has_moves_into: bool = True
    is_symmetric: bool = False
    own_estimate: Callable[[S, S], float] | None = None
    lattice: Lattice | None = None
    distance: Callable[[Any], Estimate[Any]] | None = None
    surroundings: Callable[[Iterable[Any], int, bool], list[Any]] | None = None
    graph: NumberedGraph[S] | None = None
    backdrop: object = None
    numbered: NumberedSpace[S] | None = None
    index: Index[S] | None = None
    vehicle: VehicleSpace | None = None

    @lazy
    def uncached(self) -> Space[S]:
        """The same space without its tables, for a result to keep."""
        numbered = self.numbered and self.numbered.uncached()
        return replace(self, numbered=numbered, index=None, vehicle=None)

    def checked(self, state: S, moves: Iterable[tuple[S, float]]) -> Iterable[tuple[S, float]]:
        """Some moves of a state, with an error for one of a user's that is malformed."""
        return moves if self.numbered else _checked_moves(self.name, state, moves)

    def checked_moves(self, state: S) -> Iterable[tuple[S, float]]:
        """The moves from a state, checked."""
        return self.checked(state, self.moves(state))

    def all_states(self) -> Iterable[Any] | None:
        """Every state, walls included; ``None`` if there is no telling."""
        if self.lattice:
            return product(*map(range, self.lattice.shape))
        return self.graph.nodes if self.graph else None

    def is_wall(self, state: Any) -> bool:
        """Whether nothing can stand on a state. A subclass that moves through walls has none."""
        lattice = self.lattice
        return lattice is not None and not lattice.is_open(state) and not any(self.moves(state))

    def within(self, states: Iterable[S], steps: int, reverse: bool) -> list[S]:
        """The open cells at most so many steps from some cells on an empty board, or to them."""
        if self.lattice is None or self.surroundings is None:
            raise InvalidInputError(
                f"within={steps} has no meaning for {self.name}, whose world has no geometry; "
                "list the states that will do, as find_nearest and distance_field take them"
            )
        return list(filter(self.lattice.is_open, self.surroundings(states, steps, reverse)))

    def path_through(self, states: Iterable[S], cost: float) -> Path[S]:
        """Label the moves of a route."""
        states = tuple(states)
        labels = tuple(starmap(self.label, pairwise(states)))
        return path_on(self.backdrop, states, cost, labels)

    def states_of(self, given: Any, name: str) -> list[S]:
        """Check an argument that is one state or a collection of them, and drop repeats."""
        is_scalar = getattr(given, "ndim", None) == 0
        if isinstance(given, str | bytes) or is_scalar or not isinstance(given, Iterable):
            return [self.check(given)]
        states = self._cells_in(given, name) if self.lattice else self._states_in(given, name)
        return list(dict.fromkeys(states))

    def in_order(self, given: Any, name: str) -> Iterator[Any]:
        """Iterate over an argument that is a collection of states, in which the order counts."""
        if self.lattice:
            check_not_from_where(given, name)
        return ordered_items_of(given, name, "states")

    def check_ends(self, start: Any, goal: Any) -> tuple[S, S]:
        """Check a start and its one goal, which must be a state and not a test for goals."""
        if callable(goal) and not callable(start) and not self.has_check:
            raise InvalidInputError(
                f"the goal {show(goal)} is a function. If it recognises goals, use "
                "find_nearest(rule, start, goal); if it is a state, pass [goal] there"
            )
        return self.check(start), self.check(goal)

    def heuristic(
        self, goals: Sequence[S] | None, given: Estimate[S] | None = None
    ) -> Estimate[S] | None:
        """The best estimate on offer of the cost to the nearest goal."""
        if given is not None:
            return _checked_estimate(given)
        if not goals or len(goals) > MAX_ESTIMATED_GOALS:
            return None
        if self.own_estimate:
            return _nearest_by(self.own_estimate, goals)
        return self.numbered.heuristic_to(goals) if self.numbered else None

    def closeness(self, goals: Sequence[S] | None, given: Estimate[S] | None) -> Estimate[S]:
        """How far a state is from the goals, for a search that may fall short of them."""
        if given is not None:
            return _checked_estimate(given)
        if goals is not None and self.own_estimate:
            return _nearest_by(self.own_estimate, goals)
        if goals is not None and self.distance:
            distances = list(map(self.distance, goals))
            return lambda cell: min([distance(cell) for distance in distances])
        raise InvalidInputError(
            "partial=True needs to know how close a state is to the goal: pass a heuristic"
        )

    def _cells_in(self, given: Iterable[Any], name: str) -> Iterator[S]:
        check_not_from_where(given, name)
        items = list(keys_or_items_of(given, name, "cells"))
        is_one_cell = items and not (hasattr(items[0], "__len__") or isinstance(items[0], Facing))
        return map(self.check, [items] if is_one_cell else items)

    def _states_in(self, given: Iterable[Any], name: str) -> Iterator[S]:
        if isinstance(given, set | frozenset):
            given = sorted(given, key=repr)  # Their own order varies with PYTHONHASHSEED.
        elif isinstance(given, tuple):
            if not self.has_check:
                raise InvalidInputError(
                    f"the tuple {show(given)} could be one state or several; pass {name} as a list"
                )
            try:
                return iter([self.check(given)])
            except (TypeError, ValueError):
                pass
        return map(self.check, keys_or_items_of(given, name, "states"))


def invert(moves: Moves[S], states: Iterable[S]) -> Moves[S]:
    """The reverse of the moves that begin at the given states."""
    into: dict[S, list[tuple[S, float]]] = {}
    for state in states:
        for successor, cost in moves(state):
            into.setdefault(successor, []).append((state, cost))
    return lambda state: into.get(state, ())


def valid_cost(cost: object) -> float:
    """Return a cost of 0 or more as a plain ``int`` or ``float``, or raise ``ValueError``."""
    number = as_number(cost)
    if not number >= 0:
        raise ValueError
    return number


def malformed_move(rule: str, state: object, move: object) -> InvalidInputError:
    """The error for a move that is not a state and a cost."""
    return InvalidInputError(
        f"{rule} gave the move {show(move)} at {show(state)}; "
        "a move is (hashable state, cost of 0 or more)"
    )


def _checked_moves(rule: str, state: S, moves: Iterable[Any]) -> Iterator[tuple[S, float]]:
    """Pass on the moves from a state, and raise an error that names a malformed one."""
    for move in moves:
        try:
            successor, cost = move
            hash(successor)
            cost = valid_cost(cost)
        except (TypeError, ValueError):
            raise malformed_move(rule, state, move) from None
        yield successor, cost


def _checked_estimate(function: Callable[..., Any], goal: Any = _NO_GOAL) -> Estimate[Any]:
    """Wrap a function of a state, or of a state and this goal, so that it gives 0 or more."""

    def estimate(state: Any) -> float:
        value = function(state) if goal is _NO_GOAL else function(state, goal)
        number = value if type(value) is float or type(value) is int else as_number(value)
        if number >= 0:
            return number
        if number < 0:
            return 0  # Below 0 at a goal, it would end the search too early.
        raise InvalidInputError(f"the estimate at {show(state)} is {show(value)}, not a number")

    return estimate


def _nearest_by(estimate: Callable[[S, S], float], goals: Sequence[S]) -> Estimate[S]:
    if len(goals) == 1:
        return _checked_estimate(estimate, goals[0])
    return _checked_estimate(lambda state: min([estimate(state, goal) for goal in goals]))
