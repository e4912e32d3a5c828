"""What a move rule is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias

from .._board import Cell
from .._errors import InvalidInputError, show
from .._graph import Graph
from .._grid import CellLike, Grid
from .._path import S

STRAIGHT = ((0, 1), (0, -1), (-1, 0), (1, 0))
DIAGONAL = ((-1, 1), (-1, -1), (1, 1), (1, -1))


class MoveRule(ABC, Generic[S]):
    """What one move is. Subclass it and define :meth:`moves`; the other methods are optional.

    A state is any hashable value. States are never compared for order.

    Example:
        >>> class Doubling(MoveRule[int]):
        ...     def moves(self, state):
        ...         return [(state + 1, 1), (state * 2, 1)]
        >>> find_path(Doubling(), 1, 10).states
        (1, 2, 4, 5, 10)
    """

    @abstractmethod
    def moves(self, state: S) -> Iterable[tuple[S, float]]:
        """Return ``(successor, cost)`` for each move from a state.

        Costs are zero or more. The order breaks ties between equal routes.
        """

    def check(self, state: S) -> S:
        """Return a start or goal in its normal form, or raise :class:`InvalidInputError`."""
        try:
            hash(state)
        except TypeError:
            raise InvalidInputError(f"a state must be hashable; {show(state)} is not") from None
        return state

    def label(self, state: S, successor: S) -> str:
        """Return the name of a move; by default, the successor as text.

        ``fewest_turns`` and :attr:`Path.waypoints` take a label as the move's direction.
        """
        return str(successor)

    def estimate(self, state: S, goal: S) -> float:
        """Return a cost that no route from ``state`` to ``goal`` is below; by default, 0."""
        return 0

    def moves_into(self, state: S) -> Iterable[tuple[S, float]]:
        """Return ``(predecessor, cost)`` for each move that ends in a state.

        Only ``distance_field(..., reverse=True)`` needs it, and the engine works it out for the
        built-in rules and their subclasses.
        """
        raise InvalidInputError(
            f"reverse=True needs the moves that lead into a state: "
            f"define {type(self).__name__}.moves_into"
        )


World: TypeAlias = MoveRule[S] | Graph[S]


@dataclass(frozen=True)
class GridRule(MoveRule[Cell]):
    """A rule whose states are the cells of a grid.

    The two private methods describe the built-in moves. The engine trusts ``_moves_into`` only
    for the exact built-in types, never for a subclass.
    """

    grid: Grid

    def __post_init__(self) -> None:
        if not isinstance(self.grid, Grid):
            raise InvalidInputError(
                f"{type(self).__name__} needs a Grid, not {show(self.grid)}; "
                "build one with Grid.from_text, from_costs or from_mask"
            )

    def check(self, state: CellLike) -> Cell:
        """Return the cell as a tuple, or raise :class:`InvalidInputError` if it is off the grid."""
        return self.grid._check(state)

    def _gap(self, a: Cell, b: Cell) -> float:
        """How far apart two cells are, as if there were no walls."""
        return abs(a[0] - b[0]) + abs(a[1] - b[1])

    @abstractmethod
    def _moves_into(self, state: Cell) -> Iterable[tuple[Cell, float]]:
        """The reverse of ``moves``."""


def direction_name(rows: int, columns: int) -> str:
    """Spell an offset: ``R``, ``UL``, or ``DDR`` for a knight."""
    return "U" * -rows + "D" * rows + "L" * -columns + "R" * columns


def overrides(rule: MoveRule[Any], method: str, base: type = MoveRule) -> bool:
    """Whether a rule's class has its own version of one of ``base``'s methods."""
    return getattr(type(rule), method) is not getattr(base, method)
