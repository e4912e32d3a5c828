"""What a move rule is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import index
from typing import Any, ClassVar, Generic, Self, TypeAlias

from .._errors import InvalidInputError, show
from .._world import Board, Cell, CellLike, Graph, Grid, S
from .._world.lazy import HasLazy, lazy

Estimate: TypeAlias = Callable[[S], float]
MoveFunction: TypeAlias = Callable[[S], Iterable[tuple[S, float]]]

_ESTIMATES_KEPT = 64

STRAIGHT = ((0, 1), (0, -1), (-1, 0), (1, 0))
DIAGONAL = ((-1, 1), (-1, -1), (1, 1), (1, -1))


class MoveRule(ABC, Generic[S]):
    """What one move is. Subclass it and define :meth:`moves`; the other methods are optional.

    A state is any hashable value. States are never compared for order. Wherever a rule is taken,
    a function like :meth:`moves` will do.

    Attributes:
        symmetric_moves: Set it to ``True`` if each move can be undone at the same cost. That gives
            :meth:`moves_into`, and a search from both ends, which is far quicker on puzzles.

    Example:
        >>> from gridroute import MoveRule, find_path
        >>> class Doubling(MoveRule[int]):
        ...     def moves(self, state):
        ...         return [(state + 1, 1), (state * 2, 1)]
        >>> find_path(Doubling(), 1, 10).states
        (1, 2, 4, 5, 10)
    """

    symmetric_moves: bool = False

    @abstractmethod
    def moves(self, state: S) -> Iterable[tuple[S, float]]:
        """List the moves from a state.

        Args:
            state: Where the moves begin.

        Returns:
            ``(successor, cost)`` for each move; or yield them. Costs are zero or more. The order
            breaks ties between equal routes.

        Example:
            >>> from gridroute import Grid, Step
            >>> rule = Step(Grid.from_costs([[1, 5, 1]]))
            >>> list(rule.moves((0, 0)))
            [((0, 1), 5)]
        """

    def check(self, state: S) -> S:
        """Put a start or a goal in its normal form.

        Args:
            state: What the caller passed.

        Returns:
            The state as :meth:`moves` takes and gives it.

        Raises:
            InvalidInputError: It is no state of this world. By default, any hashable value is one.

        Example:
            >>> from gridroute import Grid, Step
            >>> Step(Grid.from_text("..")).check([0, 1])
            (0, 1)
        """
        try:
            hash(state)
        except TypeError:
            raise InvalidInputError(f"a state must be hashable; {show(state)} is not") from None
        return state

    def label(self, state: S, successor: S) -> str:
        """Return the name of a move; by default, the successor as text.

        ``fewest_turns`` and :attr:`Path.waypoints` take a label as the move's direction.

        Args:
            state: Where the move begins.
            successor: Where it ends.

        Returns:
            The name, as it stands in :attr:`Path.labels`.

        Example:
            >>> from gridroute import Grid, Step
            >>> Step(Grid.from_text("..")).label((0, 0), (0, 1))
            'R'
        """
        return str(successor)

    def estimate(self, state: S, goal: S) -> float:
        """Return a cost that no route from ``state`` to ``goal`` is below; by default, 0.

        The built-in rules on grids have one. A subclass that overrides :meth:`moves` does not
        inherit it, since its moves may be cheaper.

        Args:
            state: Where a route would begin.
            goal: Where it would end.

        Returns:
            The bound. The closer it is to the true cost, the fewer states a search sees.

        Example:
            >>> from gridroute import Grid, Step
            >>> rule = Step(Grid.from_costs([[1, 5, 1]]))
            >>> rule.estimate((0, 0), (0, 2))
            2
        """
        return 0

    def moves_into(self, state: S) -> Iterable[tuple[S, float]]:
        """List the moves that end in a state.

        Only ``distance_field(..., reverse=True)`` needs it. The built-in rules have it, and for
        a subclass of one that overrides :meth:`moves` the engine works it out.

        Args:
            state: Where the moves end.

        Returns:
            ``(predecessor, cost)`` for each move; or yield them.

        Raises:
            InvalidInputError: The rule neither defines this nor has ``symmetric_moves``.

        Example:
            >>> from gridroute import Grid, Step
            >>> rule = Step(Grid.from_costs([[1, 5, 1]]))
            >>> list(rule.moves_into((0, 1)))
            [((0, 0), 5), ((0, 2), 5)]
        """
        if self.symmetric_moves:
            return self.moves(state)
        raise InvalidInputError(
            f"reverse=True needs the moves that lead into a state: "
            f"define {type(self).__name__}.moves_into, or set symmetric_moves"
        )


World: TypeAlias = MoveRule[S] | Graph[S] | Board[S] | MoveFunction[S]


class StatedRule(MoveRule[S]):
    """A rule that states more of its moves than what they are, as each built-in one does.

    What it states holds only for ``_stated_moves``, which each built-in class sets to its own
    ``moves``. So a subclass with other moves inherits nothing that could be wrong for it.
    """

    _stated_moves: ClassVar[Any] = None

    def moves_into(self, state: S) -> Iterable[tuple[S, float]]:
        """Return ``(predecessor, cost)`` for each move that ends in a state."""
        # A subclass that overrides both may build on this, as it builds on `super().moves`.
        if self.moves == self._stated_moves or overrides(self, "moves_into"):
            return self._moves_into(state)
        return super().moves_into(state)

    def _moves_into(self, state: S) -> Iterable[tuple[S, float]]:
        return super().moves_into(state)

    @property
    def _space_key(self) -> tuple[object, ...]:
        """Everything besides the world that decides the stated moves."""
        return ()


@dataclass(frozen=True)
class GridRule(StatedRule[Cell], HasLazy):
    """A rule whose states are the cells of a grid: the base of the built-in rules on grids."""

    grid: Grid

    def __post_init__(self) -> None:
        if not isinstance(self.grid, Grid):
            raise InvalidInputError(
                f"{type(self).__name__} needs a Grid, not {show(self.grid)}; "
                "build one with Grid.from_text, from_costs or from_mask, or use Step3D for a Volume"
            )

    def check(self, state: CellLike) -> Cell:
        """Return the cell as a tuple, or raise :class:`InvalidInputError` if it is off the grid."""
        return self.grid._check(state)

    def estimate(self, state: Cell, goal: Cell) -> float:
        """Return what the route would cost on the cheapest ground, if there were no walls."""
        try:
            estimate = self._estimates_by_goal[goal]
        except (KeyError, TypeError):
            if self.moves != self._stated_moves:
                return super().estimate(state, goal)
            estimate = self._kept_estimate(self.grid._check(goal))
        return estimate(self.grid._check(state))

    def _span(self, state: Any, successor: Any) -> tuple[int, int]:
        """The rows down and the columns right from one cell to another."""
        try:
            if type(state) is type(successor) is tuple:  # A subclass may add items of its own.
                return index(successor[0] - state[0]), index(successor[1] - state[1])
        except (TypeError, LookupError):
            pass
        return self._span(self.grid._check(state), self.grid._check(successor))

    def _on(self, grid: Grid) -> Self:
        """The same rule on an equal grid, without checking its options again."""
        twin = object.__new__(type(self))
        twin.__dict__.update(vars(self), grid=grid)
        return twin

    def _kept_estimate(self, goal: Cell) -> Estimate[Cell]:
        """A search asks about one goal many times, so its estimate is worked out only once."""
        if len(self._estimates_by_goal) >= _ESTIMATES_KEPT:
            self._estimates_by_goal.clear()
        estimate = self._estimates_by_goal[goal] = self._estimate_to([goal])
        return estimate

    @lazy
    def _estimates_by_goal(self) -> dict[Cell, Estimate[Cell]]:
        return {}

    def _estimate_to(self, goals: Sequence[Cell]) -> Estimate[Cell]:
        """A cost that no route from a cell to the nearest goal is below."""
        return lambda cell: 0

    def _gap(self, a: Cell, b: Cell) -> float:
        """How close two cells are, for ``partial=True``: their distance without walls."""
        return abs(a[0] - b[0]) + abs(a[1] - b[1])


def direction_name(rows: int, columns: int) -> str:
    """Spell an offset: ``R``, ``UL``, or ``DDR`` for a knight."""
    return "U" * -rows + "D" * rows + "L" * -columns + "R" * columns


def overrides(rule: MoveRule[Any], method: str) -> bool:
    """Whether a rule has a version of a method that its user wrote."""
    theirs = (cls for cls in type(rule).__mro__ if not cls.__module__.startswith(__package__ or ""))
    return method in vars(rule) or any(method in vars(cls) for cls in theirs)
