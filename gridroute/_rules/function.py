"""A plain function as a rule."""

from collections.abc import Iterable
from dataclasses import dataclass

from .._errors import InvalidInputError
from .._world import S
from .base import MoveFunction, MoveRule


@dataclass(frozen=True)
class FunctionRule(MoveRule[S]):
    """The rule whose ``moves`` is a function."""

    function: MoveFunction[S]

    def moves(self, state: S) -> Iterable[tuple[S, float]]:
        """Call the function."""
        moves = self.function(state)
        if not isinstance(moves, Iterable):
            raise InvalidInputError(
                f"a function as a rule must return or yield (state, cost) for each move; "
                f"{self.name} returned {type(moves).__name__}"
            )
        return moves

    def moves_into(self, state: S) -> Iterable[tuple[S, float]]:
        """Refuse, since a function tells only the way onwards."""
        raise InvalidInputError(
            "reverse=True needs the moves that lead into a state: write a MoveRule with "
            f"moves_into or symmetric_moves, in place of the function {self.name}"
        )

    @property
    def name(self) -> str:
        """What to call it in a message."""
        return getattr(self.function, "__name__", "the function")
