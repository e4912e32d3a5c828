"""The half of a space that faces the user: the places, and the arguments that name them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import Any, TypeVar

from .._arguments import check_not_from_where, is_number, keys_or_items_of, ordered_items_of
from .._errors import InvalidInputError, show
from .._moves.heuristics import Estimate
from .._world import Lattice
from .._world.graph import NumberedGraph

_T = TypeVar("_T")


class Places:
    """The cells, the nodes, or whatever else a rule moves between.

    Attributes:
        name: What to call the rule in a message.
        has_check: Whether ``check`` can tell a place from a collection of places.
        lattice, graph: The board or the graph that the places belong to, if there is one.
        backdrop: What a notebook shows behind a path.
        distance: On a board, for a cell, the function that says how close another is.
        surroundings: On a board, the cells within some steps of some others, or in reverse to them.
        crossed: For a move between two places, the other moves that meet it half way.
        sweeps: Whether some moves pass through other places on their way.
        wraps: Whether some cross an edge of the board.
    """

    name: str
    has_check = True
    lattice: Lattice | None = None
    graph: NumberedGraph[Any] | None = None
    backdrop: object = None
    distance: Callable[[Any], Estimate[Any]] | None = None
    surroundings: Callable[[Iterable[Any], int, bool], list[Any]] | None = None
    crossed: Callable[[Any, Any], list[tuple[Any, Any]]] | None = None
    sweeps = wraps = False

    def check(self, given: Any) -> Any:
        """A place in its normal form, or an error that says why it is none."""
        raise NotImplementedError

    def check_goal(self, start: Any, goal: Any) -> None:
        """Refuse a test for goals that is given as the one goal."""
        if callable(goal) and not callable(start) and not self.has_check:
            raise InvalidInputError(
                f"the goal {show(goal)} is a function. If it recognises goals, use "
                "find_nearest(rule, start, goal); if it is a state, pass [goal] there"
            )

    def all_places(self) -> Iterable[Any] | None:
        """Every place, walls included; ``None`` if there is no telling."""
        if self.lattice:
            return product(*map(range, self.lattice.shape))
        return self.graph.nodes if self.graph else None

    def one_or_many(
        self, given: Any, name: str, check: Callable[[Any], _T], is_ordered: bool = False
    ) -> list[_T]:
        """Apply a check to an argument that is one place, or to each in a collection of them."""
        is_scalar = getattr(given, "ndim", None) == 0
        if isinstance(given, str | bytes) or is_scalar or not isinstance(given, Iterable):
            return [check(given)]
        if self.lattice:
            return cells_in(given, name, check, is_ordered)
        if isinstance(given, set | frozenset):
            given = sorted(given, key=repr)  # Their own order varies with PYTHONHASHSEED.
        elif isinstance(given, tuple) and self.has_check:
            with suppress(TypeError, ValueError):
                return [check(given)]
        elif isinstance(given, tuple) and not is_ordered:
            raise InvalidInputError(
                f"the tuple {show(given)} could be one state or several; pass {name} as a list"
            )
        items = ordered_items_of if is_ordered else keys_or_items_of
        return list(map(check, items(given, name, "states")))

    def in_order(self, given: Any, name: str) -> Iterator[Any]:
        """Iterate over an argument that is a collection of places, in which the order counts."""
        if self.lattice:
            check_not_from_where(given, name)
        return ordered_items_of(given, name, "states")


def cells_in(
    given: Any, name: str, check: Callable[[Any], _T], is_ordered: bool = False
) -> list[_T]:
    """Check one cell, or a collection of them."""
    check_not_from_where(given, name)
    items = list((ordered_items_of if is_ordered else keys_or_items_of)(given, name, "cells"))
    return list(map(check, [items] if items and is_number(items[0]) else items))
