"""A distance field, and what it can be asked."""

from __future__ import annotations

import sys
from collections.abc import ItemsView, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import reduce
from math import inf
from operator import getitem
from typing import Any, overload

from ..._arguments import KeysSuffice
from ..._engine.dag import ShortestPathDag
from ..._errors import InvalidInputError
from ..._space import Space
from ..._space.flat_costs import FlatCosts
from ..._world import Path, S, Voxel
from ..._world.caches import HasLazy, lazy
from ..._world.readers.arrays import unpadded
from ..avoid import Avoid, penalties_of


@dataclass(frozen=True, eq=False, repr=False)
class DistanceField(Mapping[S, float], KeysSuffice, HasLazy):
    """A read-only mapping from each reachable state to its cost, made by :func:`distance_field`.

    Attributes:
        reverse: Whether the costs are those of getting to the sources, not from them.

    Example:
        >>> from gridroute import Grid, distance_field
        >>> field = distance_field(Grid.from_text("...."), [(0, 0)], max_cost=2)
        >>> field[0, 2], (0, 3) in field, len(field)
        (2, False, 3)
    """

    _dag: ShortestPathDag[Any]
    reverse: bool
    _nearby: Set[Any] = frozenset()  # The seeds that are only within some steps of a source.

    @property
    def _space(self) -> Space[Any]:
        return self._dag.space

    @lazy
    def _costs(self) -> Mapping[Any, float]:
        """By site. A place has the value of its end state, or in reverse of its start state."""
        return self._space.by_site(self._dag.values, self.reverse)

    def __getitem__(self, state: S) -> float:
        dag = self._dag
        try:
            return dag.values[dag.space.key_state(state, self.reverse)]
        except (KeyError, InvalidInputError):
            raise KeyError(state) from None

    def __iter__(self) -> Iterator[S]:
        return iter(self._space.plain.places(self._costs))

    def __len__(self) -> int:
        return len(self._costs)

    def items(self) -> ItemsView[S, float]:
        """Return a view of the states with their costs."""
        return _Items(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """What ``numpy.asarray`` gives: a grid's costs as :meth:`to_rows` has them."""
        if copy is False:
            raise ValueError("a field cannot become an array without a copy")
        numpy = sys.modules["numpy"]  # Only NumPy calls this.
        if self._space.lattice is None:
            raise InvalidInputError(
                "only a field over a grid or a volume makes an array; "
                "use list(field.values()) for the costs, or list(field) for the states"
            )
        dtype = float if dtype is None else dtype
        if isinstance(self._costs, FlatCosts):
            return unpadded(self._costs.totals, self._costs.lattice).astype(dtype)
        return numpy.array(self.to_rows(), dtype)

    def __repr__(self) -> str:
        return f"<DistanceField of {len(self)} states>"

    def path_to(self, state: S) -> Path[S] | None:
        """Return a cheapest path from a source to a state.

        Args:
            state: Where the path ends.

        Returns:
            The path, or ``None`` if the field lacks the state.

        Raises:
            InvalidInputError: The field is reversed; use :meth:`path_from`.

        Example:
            >>> from gridroute import Grid, distance_field
            >>> field = distance_field(Grid.from_text("...."), [(0, 0)])
            >>> field.path_to((0, 2)).states
            ((0, 0), (0, 1), (0, 2))
        """
        if self.reverse:
            raise InvalidInputError("a field with reverse=True leads to its sources: use path_from")
        states = self._descend(state)
        return self._dag.path_along(states) if states else None

    def path_from(self, state: S) -> Path[S] | None:
        """Return a cheapest path from a state to a source.

        Args:
            state: Where the path begins.

        Returns:
            The path, or ``None`` if the field lacks the state.

        Raises:
            InvalidInputError: The field was not made with ``reverse=True``.

        Example:
            >>> from gridroute import Grid, distance_field
            >>> field = distance_field(Grid.from_text("...."), [(0, 0)], reverse=True)
            >>> field.path_from((0, 2)).labels
            ('L', 'L')
        """
        self._need_reverse("path_from")
        states = self._descend(state)
        return self._dag.path_along(states) if states else None

    def next_step(self, state: S, *, avoid: Avoid[S] = None) -> S | None:
        """Return where to move from a state, to reach a source most cheaply.

        Args:
            state: Where the mover is.
            avoid: States to keep off, or their extra costs, as for :func:`find_path`. They hold
                for this one move, so that a mover can step round others or wait for them. A source
                is never avoided, because it is where the mover is going. In a seeded field, a
                source from which it pays to walk on to a better one counts as any other state.

        Returns:
            The next state. It is the state itself if no move leads to a lower value, as at a
            source, and ``None`` if the field lacks the state.

        Raises:
            InvalidInputError: The field was not made with ``reverse=True``.

        Example:
            >>> from gridroute import Grid, distance_field
            >>> field = distance_field(Grid.from_text("...."), [(0, 0)], reverse=True)
            >>> field.next_step((0, 2)), field.next_step((0, 2), avoid=[(0, 1)])
            ((0, 1), (0, 2))
        """
        self._need_reverse("next_step")
        space, dag, here = self._space, self._dag, self._state_of(state)
        penalties = penalties_of(space, avoid, self._is_where_routes_end)
        if here not in dag.values:
            return None
        best = dag.predecessor(here)
        if penalties or best == here:
            best = self._best_move(here, {**dag.flood.penalties, **penalties})
        place: S = space.place(best)
        return place

    def _is_where_routes_end(self, site: Any) -> bool:
        end, dag = self._space.key_state(self._space.plain.place(site), False), self._dag
        return end in dag.values and end not in self._nearby and dag.is_source(end)

    def _best_move(self, here: Any, penalties: Mapping[Any, float]) -> Any:
        """The end of the best move that leads to a lower value, or the state itself."""
        values = self._dag.values
        value, best, least = values[here], here, inf
        for other, cost in self._space.penalised_moves(penalties)(here):
            if (rest := values.get(other, inf)) < value and cost + rest < least:
                best, least = other, cost + rest
        return best

    def source_of(self, state: S) -> S | None:
        """Return the source whose route gives a state its cost: usually the nearest.

        Args:
            state: Any state of the world.

        Returns:
            The source, or ``None`` if the field lacks the state. Of several that tie, it is the one
            at the end of :meth:`path_to` or :meth:`path_from`.

        Raises:
            InvalidInputError: The state is not in the world.

        Example:
            >>> from gridroute import Grid, distance_field
            >>> wells = distance_field(Grid.from_text("...."), [(0, 0), (0, 3)])
            >>> wells.source_of((0, 2))
            (0, 3)
        """
        states = self._descend(state)
        return self._space.place(states[-1]) if states else None

    def cheapest_states(self, state: S) -> set[S]:
        """Return the states on any cheapest route between a state and the sources, ends included.

        Args:
            state: The far end of the routes.

        Returns:
            The states, or an empty set if the field lacks this one.

        Raises:
            InvalidInputError: The state is not in the world.

        Example:
            >>> from gridroute import Grid, distance_field
            >>> field = distance_field(Grid.from_text(["...", "..."]), [(0, 0)])
            >>> sorted(field.cheapest_states((1, 1)))
            [(0, 0), (0, 1), (1, 0), (1, 1)]
        """
        last, dag = self._state_of(state), self._dag
        return set(self._space.places(dag.predecessors(last))) if last in dag.values else set()

    def count_paths(self, state: S) -> int:
        """Return how many cheapest routes there are between a state and the sources.

        Args:
            state: The far end of the routes.

        Returns:
            Their number, which is 0 if the field lacks the state.

        Raises:
            InvalidInputError: A cycle of free moves makes them endless.

        Example:
            >>> from gridroute import Grid, distance_field
            >>> distance_field(Grid.from_text(["...", "..."]), [(0, 0)]).count_paths((1, 2))
            3
        """
        last = self._state_of(state)
        return self._dag.count_paths(last) if last in self._dag.values else 0

    @overload
    def to_rows(  # type: ignore[overload-overlap]
        self: DistanceField[Voxel], missing: float = inf
    ) -> list[list[list[float]]]: ...
    @overload
    def to_rows(self, missing: float = inf) -> list[list[float]]: ...
    def to_rows(self, missing: float = inf) -> list[Any]:
        """Return a grid's field as rows that ``numpy.array`` takes; a volume's, as layers of them.

        Args:
            missing: What stands for walls and for cells that were not reached; any value.

        Returns:
            A list of costs for each row.

        Raises:
            InvalidInputError: The states are not the cells of a grid.

        Example:
            >>> from gridroute import Grid, distance_field
            >>> distance_field(Grid.from_text(["..", "#."]), [(0, 0)]).to_rows(missing=-1)
            [[0, 1], [-1, 2]]
        """
        lattice, costs = self._space.lattice, self._costs
        if lattice is None:
            raise InvalidInputError("to_rows needs a field over a grid; use dict(field)")
        if isinstance(costs, FlatCosts):
            return lattice.nested(costs.to_rows(missing))
        firsts = lattice.row_starts()
        rows = lattice.nested([[missing] * lattice.width for _ in firsts])
        items: Iterable[tuple[Any, float]] = self.items()
        for cell, cost in items:
            reduce(getitem, cell[:-1], rows)[cell[-1]] = cost
        return rows

    def _need_reverse(self, method: str) -> None:
        if not self.reverse:
            raise InvalidInputError(
                f"{method} needs the cost of getting to the sources: "
                "make the field with reverse=True"
            )

    def _state_of(self, place: S) -> Any:
        return self._space.start_state(place) if self.reverse else self._space.end_state(place)

    def _descend(self, place: S) -> list[Any]:
        """The states from a place to a source; none if it is not in the field."""
        state = self._state_of(place)
        return self._dag.descent(state) if state in self._dag.values else []


class _Items(ItemsView[S, float]):
    """Goes over a field without looking each state up."""

    _mapping: DistanceField[S]

    def __iter__(self) -> Iterator[tuple[S, float]]:
        costs = self._mapping._costs
        values = costs.reached_totals() if isinstance(costs, FlatCosts) else costs.values()
        return zip(self._mapping, values, strict=True)
