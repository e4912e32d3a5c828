"""Distance fields: the cost of every state from, or to, a set of sources."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import inf
from typing import Any, overload

from .._checks import check_amount, check_flag
from .._door import KeysSuffice
from .._errors import InvalidInputError
from .._rules import GridRule, World
from .._search.budget import Budget, Limit
from .._search.flooding import flood
from .._search.kernels.totals import FlatCosts
from .._space import Space, space_of
from .._world import Cell, CellLike, Grid, Path, S


@dataclass(frozen=True, eq=False, repr=False)
class DistanceField(Mapping[S, float], KeysSuffice):
    """A read-only mapping from each reachable state to its cost, made by :func:`distance_field`.

    Attributes:
        reverse: Whether the costs are those of getting to the sources, not from them.
    """

    _space: Space[S]
    _costs: Mapping[S, float]
    _parents: Mapping[S, S] | None  # Grid kernels keep none: the costs alone show the way.
    reverse: bool

    def __getitem__(self, state: S) -> float:
        try:
            return self._costs[state]
        except TypeError:  # A cell given as a list or an array.
            return self._costs[self._space.check(state)]

    def __iter__(self) -> Iterator[S]:
        return iter(self._costs)

    def __len__(self) -> int:
        return len(self._costs)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """What ``numpy.asarray`` gives: a grid's costs as :meth:`to_rows` has them, or the keys."""
        if copy is False:
            raise ValueError("a field cannot become an array without a copy")
        numpy = sys.modules["numpy"]  # Only NumPy calls this.
        if self._space.grid is None:
            return numpy.array(list(self), dtype)
        return numpy.array(self.to_rows(), float if dtype is None else dtype)

    def __repr__(self) -> str:
        return f"<DistanceField of {len(self)} states>"

    def path_to(self, state: S) -> Path[S] | None:
        """Return a cheapest path from a source to ``state``, or ``None`` if the field lacks it.

        Raises:
            InvalidInputError: The field is reversed; use :meth:`path_from`.
        """
        if self.reverse:
            raise InvalidInputError("a field with reverse=True leads to its sources: use path_from")
        states = self._descend(state)
        return self._space.path_through(states[::-1], self[states[0]]) if states else None

    def path_from(self, state: S) -> Path[S] | None:
        """Return a cheapest path from ``state`` to a source, or ``None`` if the field lacks it.

        Raises:
            InvalidInputError: The field was not made with ``reverse=True``.
        """
        self._need_reverse("path_from")
        states = self._descend(state)
        return self._space.path_through(states, self[states[0]]) if states else None

    def next_step(self, state: S) -> S | None:
        """Return where to move from ``state`` to reach a source most cheaply.

        At a source that is the source itself. It is ``None`` if the field lacks the state.

        Raises:
            InvalidInputError: The field was not made with ``reverse=True``.
        """
        self._need_reverse("next_step")
        state = self._space.check(state)
        return self._parent(state) if state in self._costs else None

    def to_rows(self, missing: float = inf) -> list[list[float]]:
        """Return a grid's field as rows that ``numpy.array`` takes.

        Args:
            missing: What stands for walls and for cells that were not reached; any value.

        Raises:
            InvalidInputError: The states are not the cells of a grid.
        """
        grid, costs = self._space.grid, self._costs
        if grid is None:
            raise InvalidInputError("to_rows needs a field over a grid; use dict(field)")
        if isinstance(costs, FlatCosts):
            return costs.to_rows(missing)
        rows = [[missing] * grid.width for _ in range(grid.height)]
        cells: Mapping[Any, float] = costs
        for (row, column), cost in cells.items():
            rows[row][column] = cost
        return rows

    def _need_reverse(self, method: str) -> None:
        if not self.reverse:
            raise InvalidInputError(
                f"{method} needs the cost of getting to the sources: "
                "make the field with reverse=True"
            )

    def _descend(self, state: S) -> list[S]:
        """The states from this one to a source; none if it is not in the field."""
        state = self._space.check(state)
        states = [state] if state in self._costs else []
        while states and (state := self._parent(state)) != states[-1]:
            states.append(state)
        return states

    def _parent(self, state: S) -> S:
        """The neighbour on the way to a source, or a source itself."""
        costs = self._costs
        if self._parents is not None:
            return self._parents.get(state, state)
        if costs[state] == 0:
            return state
        links = self._space.moves if self.reverse else self._space.reverse_moves()
        return min(links(state), key=lambda link: costs.get(link[0], inf) + link[1])[0]


@overload
def distance_field(
    rule: Grid | GridRule,
    sources: CellLike | Iterable[CellLike],
    *,
    max_cost: float | None = None,
    limit: Limit = "auto",
    reverse: bool = False,
) -> DistanceField[Cell]: ...
@overload
def distance_field(
    rule: World[S],
    sources: S | Iterable[S],
    *,
    max_cost: float | None = None,
    limit: Limit = "auto",
    reverse: bool = False,
) -> DistanceField[S]: ...
def distance_field(
    rule: Grid | World[Any],
    sources: Any,
    *,
    max_cost: float | None = None,
    limit: Limit = "auto",
    reverse: bool = False,
) -> DistanceField[Any]:
    """Find the cost from the nearest source to every reachable state.

    Args:
        rule: A :class:`MoveRule`, or a :class:`Grid` or :class:`Graph` that stands for one.
        sources: A list of states, or one state. A source on a wall reaches nothing.
        max_cost: Leave out states that cost more: a unit's movement range. The time taken then
            follows the range, not the size of the world.
        limit: As for :func:`find_path`.
        reverse: Find the cost of getting *to* the nearest source instead.

    Raises:
        InvalidInputError: A source is not in the world, or ``reverse`` is asked of a rule of
            your own that lacks :meth:`MoveRule.moves_into`.
        SearchLimitError: The search reached ``limit``.

    Warns:
        UserWarning: The sources are a mapping, whose numbers are unused.

    Example:
        >>> field = distance_field(Grid.from_text("....."), [(0, 0)], max_cost=2)
        >>> dict(field)
        {(0, 0): 0, (0, 1): 1, (0, 2): 2}
        >>> field.path_to((0, 2)).labels
        ('R', 'R')
    """
    space, reverse = space_of(rule), check_flag("reverse", reverse)
    bound, budget = check_amount("max_cost", max_cost), Budget(limit, not space.is_known)
    costs, parents = flood(space, space.states_of(sources, "sources"), bound, budget, reverse)
    return DistanceField(space.detached(), costs, parents, reverse)
