"""What a move rule is, and what the built-in ones have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from operator import index
from types import MethodType
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from .._errors import InvalidInputError, show
from .._moves.heuristics import MANHATTAN, Estimate, Heuristic
from .._moves.move_sets import MoveSet
from .._space import Moves, Space
from .._space.board.space import Mover
from .._world import Board, Cell, CellLike, Graph, Grid, Lattice, Point, S, lattice_of
from .._world.caches import HasLazy, lazy, uncached_copy

_Rule = TypeVar("_Rule", bound="BuiltInRule[Any]")

_ESTIMATES_KEPT = 64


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
        ...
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
        return hashable(state)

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


World: TypeAlias = MoveRule[S] | Graph[S] | Board[S] | Moves[S]


@dataclass(frozen=True)
class FunctionRule(MoveRule[S]):
    """The rule whose ``moves`` is a function."""

    function: Moves[S]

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


class CompiledRule(MoveRule[S], HasLazy):
    """A rule that brings its own space."""

    @abstractmethod
    def _compiled(self) -> Space[Any]: ...


class BuiltInRule(MoveRule[S], HasLazy):
    """A rule that states its moves as a ``MoveSet``.

    That holds only for ``_stated_moves``, which each built-in class sets to its own ``moves``. So
    a subclass with other moves inherits nothing that could be wrong for it.
    """

    _world_field: ClassVar[str]
    _stated_moves: ClassVar[Any] = None

    def moves_into(self, state: S) -> Iterable[tuple[S, float]]:
        """Return ``(predecessor, cost)`` for each move that ends in a state."""
        # A subclass that overrides both may build on this, as it builds on `super().moves`.
        is_asked_by_subclass = self._stated_moves and overrides(self, BuiltInRule, "moves_into")
        if self.moves == self._stated_moves or is_asked_by_subclass:
            return self._stated_moves_into(state)
        return super().moves_into(state)

    def _stated_moves_into(self, state: S) -> Iterable[tuple[S, float]]:
        raise NotImplementedError

    def _state_move_set(self) -> MoveSet:
        raise NotImplementedError

    @lazy
    def _stated_move_set(self) -> MoveSet:
        return self._state_move_set()


class LatticeRule(BuiltInRule[S]):
    """A built-in rule on a grid or a volume, which leaves its moves to a ``Mover``."""

    @lazy
    def _board_lattice(self) -> Lattice:
        return lattice_of(world_of(self))

    @lazy
    def _stated_mover(self) -> Mover:
        raise NotImplementedError

    @lazy
    def _estimates_by_goal(self) -> dict[object, Estimate[Point]]:
        return {}

    def _stated_moves_into(self, state: S) -> Iterable[tuple[Any, float]]:
        return iter(self._stated_mover.moves_into(self._board_lattice.check(state)))

    def _stated_estimate(self, state: S, goal: S) -> float:
        """A search asks about one goal many times, so its heuristic is worked out only once."""
        lattice, kept = self._board_lattice, self._estimates_by_goal
        try:
            estimate = kept[goal]
        except (KeyError, TypeError):
            if self.moves != self._stated_moves:
                return 0
            if len(kept) >= _ESTIMATES_KEPT:
                kept.clear()
            end = lattice.check(goal)
            estimate = kept[end] = self._stated_mover.heuristic_to([end])
        return estimate(lattice.check(state))


@dataclass(frozen=True)
class GridRule(LatticeRule[Cell]):
    """A rule whose states are the cells of a grid: the base of the built-in rules on grids."""

    grid: Grid
    _world_field = "grid"

    def __post_init__(self) -> None:
        if not isinstance(self.grid, Grid):
            raise InvalidInputError(
                f"{type(self).__name__} needs a Grid, not {show(self.grid)}; "
                "build one with Grid.from_text, from_costs or from_mask, or use Step3D for a Volume"
            )

    def check(self, state: CellLike) -> Cell:
        """Return the cell as a tuple, or raise :class:`InvalidInputError` if it is off the grid."""
        return self._board_lattice.check(state)

    def estimate(self, state: Cell, goal: Cell) -> float:
        """Return what the route would cost on the cheapest terrain, if there were no walls."""
        return self._stated_estimate(state, goal)

    def _span(self, state: Any, successor: Any) -> tuple[int, int]:
        """The rows down and the columns right from one cell to another."""
        try:
            if type(state) is type(successor) is tuple:  # A subclass may add items of its own.
                return index(successor[0] - state[0]), index(successor[1] - state[1])
        except (TypeError, LookupError):
            pass
        return self._span(self._board_lattice.check(state), self._board_lattice.check(successor))


def hashable(state: S) -> S:
    """The check of a rule that has none of its own."""
    try:
        hash(state)
    except TypeError:
        raise InvalidInputError(f"a state must be hashable; {show(state)} is not") from None
    return state


def overrides(rule: MoveRule[Any], base: type, method: str) -> bool:
    """Whether a rule has its own version of a method of one of its base classes."""
    return bool(getattr(rule, method) != MethodType(getattr(base, method), rule))


def check_not_replaced(rule: MoveRule[Any], base: type, remedy: str = "") -> None:
    """Refuse a subclass of a rule around another, whose own methods would never be called."""
    if type(rule) is not base and any(
        overrides(rule, base, it) for it in ("moves", "check", "label", "estimate")
    ):
        raise InvalidInputError(
            f"{type(rule).__name__} cannot replace the methods of {base.__name__}; {remedy}write "
            f"a MoveRule whose moves call those of a {base.__name__}"
        )


def world_of(rule: BuiltInRule[Any]) -> Any:
    """The grid, the volume or the graph of a rule."""
    return getattr(rule, rule._world_field)


def move_set_of(rule: BuiltInRule[Any]) -> MoveSet:
    """What a rule says of its moves, unless a subclass has changed them."""
    return rule._stated_move_set


def distance_of(rule: LatticeRule[Any]) -> Heuristic:
    """How close two cells are, whatever a subclass has made of the moves."""
    return rule._stated_mover.distance if rule._stated_moves else MANHATTAN


def on_uncached_world(rule: _Rule) -> _Rule:
    """The same rule on a copy of its world that has no caches, for a result to refer to."""
    copy = object.__new__(type(rule))
    copy.__dict__.update(rule.__dict__)
    copy.__dict__[rule._world_field] = uncached_copy(world_of(rule))
    return copy
