"""The space of a rule with moves of the user's own, and the checks of what that rule returns."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, TypeVar

from .._arguments import as_number
from .._errors import InvalidInputError, show
from .._world import S
from .._world.caches import lazy
from .space import Moves, Space
from .terms import Terms

_T = TypeVar("_T")


class _Rule(Protocol[S]):
    def moves(self, state: S) -> Iterable[tuple[S, float]]: ...
    def moves_into(self, state: S) -> Iterable[tuple[S, float]]: ...
    def check(self, state: S) -> S: ...
    def label(self, state: S, successor: S) -> str: ...


class OwnSpace(Space[S]):
    """Its states are the user's places. ``known`` has the attributes of ``Space`` that apply."""

    is_constant = False

    def __init__(self, rule: _Rule[S], name: str, **known: Any) -> None:
        self._cache, self._rule, self.name, self.label = {}, rule, name, rule.label
        vars(self).update(known)

    def check(self, given: Any) -> S:
        """What the rule makes of a place."""
        return self._rule.check(given)

    start_state = check

    def key_state(self, key: Any, is_start: bool) -> Any:
        """The key itself. Only one that cannot be a key, such as a list, needs the rule's check."""
        try:
            hash(key)
        except TypeError:
            return self.check(key)
        return key

    @lazy
    def terms(self) -> Terms:
        """They do not keep the rule, which may hold anything."""
        return Terms(self.changed(_rule=None, label=None, own_estimate=None, graph=None))

    def place(self, state: S) -> S:
        """The state itself."""
        return state

    def places(self, states: Iterable[S]) -> Iterable[S]:
        """The states themselves."""
        return states

    def by_state(self, of_place: Callable[[Any], _T]) -> Callable[[S], _T]:
        """The function itself."""
        return of_place

    def moves(self, reverse: bool = False) -> Moves[S]:
        """The rule's own. Where its world is known, those into a state can be worked out."""
        if not reverse:
            return self._rule.moves
        places = None if self.has_moves_into else self.all_places()
        return self._rule.moves_into if places is None else invert(self.checked_moves(), places)

    def checked_moves(self, reverse: bool = False) -> Moves[S]:
        """The same, with an error that names one that is malformed."""
        moves, name = self.moves(reverse), self.name
        return lambda state: _checked(name, state, moves(state))

    moves_by_place = checked_moves

    def is_wall(self, place: Any) -> bool:
        """A subclass that moves through walls has none."""
        lattice = self.lattice
        return not (lattice is None or lattice.is_open(place) or any(self._rule.moves(place)))

    def can_start(self, state: S) -> bool:
        """Whether a state is no wall to this rule."""
        return not self.is_wall(state)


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


def _checked(rule: str, state: S, moves: Iterable[Any]) -> Iterator[tuple[S, float]]:
    for move in moves:
        try:
            successor, cost = move
            hash(successor)
            cost = valid_cost(cost)
        except (TypeError, ValueError):
            raise malformed_move(rule, state, move) from None
        yield successor, cost
