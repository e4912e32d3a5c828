"""Which states can reach each other."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterator
from itertools import compress, count
from typing import Any, Generic, overload

from ..._errors import InvalidInputError, show
from ..._rules import GridRule, World, plain_space_of
from ..._world import Cell, CellLike, Grid, S
from ..._world.readers.arrays import unpadded
from .numbering import Numbering, number_of, regions_of


class Regions(Generic[S]):
    """The sets of states that can all reach each other, to ask "can it get there?" at once.

    With one-way moves they are the strongly connected components. A wall is in no region.
    ``len(regions)`` counts them, and iterating gives each as a set, in the order of their first
    states. On a grid or a volume, ``numpy.asarray(regions)`` has their numbers from 1 in that
    order, and 0 for walls. The regions never change.

    Args:
        world: A :class:`Grid`, a :class:`Volume`, a :class:`Graph`, or a rule on one of them.
        reuse: The regions of an earlier version of the world, or ``None``. The answer is the same,
            but on a grid with few cells changed it comes much sooner.

    Raises:
        InvalidInputError: The rule is your own, so that its states cannot be listed; or ``reuse``
            is something else than regions.

    Example:
        >>> from gridroute import Grid, Regions
        >>> grid = Grid.from_text("..#.")
        >>> regions = Regions(grid)
        >>> len(regions), regions.connected((0, 0), (0, 3))
        (2, False)
        >>> Regions(grid.with_cells({(0, 2): 1}), reuse=regions).connected((0, 0), (0, 3))
        True
    """

    _region_of: array[int]
    _sizes: dict[int, int]

    @overload
    def __init__(
        self: Regions[Cell], world: Grid | GridRule, reuse: Regions[Cell] | None = None
    ) -> None: ...
    @overload
    def __init__(self, world: World[S], reuse: Regions[S] | None = None) -> None: ...
    def __init__(self, world: Grid | World[Any], reuse: Regions[Any] | None = None) -> None:
        space = plain_space_of(world)
        if not isinstance(reuse, Regions | None):
            raise InvalidInputError(f"reuse takes earlier Regions or None, not {show(reuse)}")
        if space.all_places() is None:
            raise InvalidInputError(
                f"{space.name} may have endlessly many states, so its regions cannot be listed; "
                "list its moves as a Graph, with Graph.from_edges(..., directed=True)"
            )
        self._space = space.uncached()
        earlier = (
            None if reuse is None else (reuse._space, Numbering(reuse._region_of, reuse._sizes))
        )
        self._region_of, self._sizes = regions_of(space, earlier)

    def connected(self, a: S | CellLike, b: S | CellLike) -> bool:
        """Return whether each of two states can reach the other.

        Args:
            a: One state.
            b: The other.

        Returns:
            ``True`` if they are in one region. A wall is connected to nothing, not even itself.

        Raises:
            InvalidInputError: A state is not in the world.

        Example:
            >>> from gridroute import Grid, Regions
            >>> Regions(Grid.from_text("..#.")).connected((0, 0), (0, 1))
            True
        """
        lattice, region_of = self._space.lattice, self._region_of
        if lattice is None:
            return region_of[self._number(a)] == region_of[self._number(b)]
        return region_of[lattice.checked_index(a)] == region_of[lattice.checked_index(b)] != 0

    def size(self, state: S | CellLike) -> int:
        """Return how many states are in the region of a state.

        Args:
            state: Any state of the world.

        Returns:
            Their number, which is 0 for a wall.

        Raises:
            InvalidInputError: The state is not in the world.

        Example:
            >>> from gridroute import Grid, Regions
            >>> Regions(Grid.from_text("..#.")).size((0, 0))
            2
        """
        return self._sizes.get(self._region_of[self._number(state)], 0)

    def members(self, state: S | CellLike) -> set[S]:
        """Return the region of a state.

        Args:
            state: Any state of the world.

        Returns:
            A new set, which is empty for a wall.

        Raises:
            InvalidInputError: The state is not in the world.

        Example:
            >>> from gridroute import Grid, Regions
            >>> sorted(Regions(Grid.from_text("..#.")).members((0, 0)))
            [(0, 0), (0, 1)]
        """
        region, numbers = self._region_of[self._number(state)], [-1]
        for _ in range(self._sizes.get(region, 0)):
            numbers.append(self._region_of.index(region, numbers[-1] + 1))
        return self._states(numbers[1:])

    def __len__(self) -> int:
        return len(self._sizes)

    def __iter__(self) -> Iterator[set[S]]:
        members: dict[int, list[int]] = {}
        for number in compress(count(), self._region_of):
            members.setdefault(self._region_of[number], []).append(number)
        return map(self._states, members.values())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        lattice, numpy = self._space.lattice, sys.modules["numpy"]  # Only NumPy calls this.
        if lattice is None:
            raise InvalidInputError(
                "only the regions of a grid or a volume make an array; use list(regions)"
            )
        if copy is False:
            raise ValueError("regions cannot become an array without a copy")
        # The first index is in the border, so the walls' region number comes first.
        _, firsts, region_of = numpy.unique(self._region_of, return_index=True, return_inverse=True)
        ranks = firsts.argsort().argsort()
        return unpadded(ranks[region_of], lattice).astype(int if dtype is None else dtype)

    def __repr__(self) -> str:
        return f"<Regions: {len(self)}>"

    def _number(self, place: Any) -> int:
        return number_of(self._space, place)

    def _states(self, numbers: list[int]) -> set[Any]:
        if self._space.lattice:
            return set(self._space.lattice.cells(numbers))
        assert self._space.graph
        return set(map(self._space.graph.nodes.__getitem__, numbers))
