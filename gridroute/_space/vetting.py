"""Checks of what a user's own functions return."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from .._checks import as_number
from .._errors import InvalidInputError, show
from .._rules.base import Estimate
from .._world import S

Moves: TypeAlias = Callable[[S], Iterable[tuple[S, float]]]

_NO_GOAL: Any = object()


def move_cost(cost: object) -> float:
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


def checked_moves(rule: str, state: S, moves: Iterable[Any]) -> Iterator[tuple[S, float]]:
    """Pass on the moves from a state, and raise an error that names a malformed one."""
    for move in moves:
        try:
            successor, cost = move
            hash(successor)
            cost = move_cost(cost)
        except (TypeError, ValueError):
            raise malformed_move(rule, state, move) from None
        yield successor, cost


def checked_estimate(guess: Callable[..., Any], goal: Any = _NO_GOAL) -> Estimate[Any]:
    """Wrap a function of a state, or of a state and this goal, so that it gives 0 or more."""

    def estimate(state: Any) -> float:
        value = guess(state) if goal is _NO_GOAL else guess(state, goal)
        number = value if type(value) is float or type(value) is int else as_number(value)
        if number >= 0:
            return number
        if number < 0:
            return 0  # Below 0 at a goal, it would end the search too early.
        raise InvalidInputError(f"the estimate at {show(state)} is {show(value)}, not a number")

    return estimate
