"""Asking for the shortest line at any angle."""

from collections.abc import Iterable
from itertools import accumulate, pairwise, starmap
from math import dist, fsum
from typing import Any

from ..._errors import InvalidInputError, show
from ..._rules import MoveRule, Step, space_of
from ..._rules.prepared import unprepared
from ..._world import Cell, Grid, Path, path_on, tables_of
from ..._world.leeway import Leeway
from ..._world.path import Record
from .search import bends
from .visibility import Sight, Spot

_TIGHT = Leeway("it is the shortest line already")


def any_angle_path(
    grid: Grid | MoveRule[Cell], start: Iterable[float], goal: Iterable[float]
) -> Path[tuple[float, float]] | None:
    """Find the shortest line between two points among the walls of a grid.

    The line may graze a wall or run along one. It never passes between two walls that touch, at a
    side or at a corner.

    Args:
        grid: A grid without fences, whose open cells all cost the same. It may be prepared.
        start: A cell, or any ``(row, column)`` in an open cell or on its edge. The centre of a cell
            is whole, so the cell ``(0, 0)`` reaches from -0.5 to 0.5.
        goal: The other end, likewise.

    Returns:
        The path, or ``None`` if there is none or an end is inside a wall. Its states are the two
        ends and the corners that it bends at, and its labels are like ``to 0.5,2.5``. Its cost is
        its length times the cost of the terrain.

    Raises:
        InvalidInputError: An end is off the board, or the grid has fences or several costs.

    Example:
        >>> from gridroute import Grid, any_angle_path
        >>> grid = Grid.from_text(["...", "##.", "..."])
        >>> path = any_angle_path(grid, (0, 0), (2, 0.25))
        >>> path.states
        ((0.0, 0.0), (0.5, 1.5), (1.5, 1.5), (2.0, 0.25))
        >>> round(path.cost, 2)
        3.93
    """
    grid = _checked_grid(grid)
    tables = tables_of(grid)
    space: Any = space_of(grid)
    first, last = tables.lattice.check_position(start), tables.lattice.check_position(goal)
    spots = Spot.of(*first), Spot.of(*last)
    sight = Sight(tables)
    starts, goals = map(sight.open_cells_at, spots)
    if not (starts and goals):
        return None
    if first == last:
        return path_on(Record([0], _TIGHT, space.backdrop), (first,), 0.0, ())

    def is_sealed_off() -> bool:
        """A line joins the same cells as single steps do."""
        return not any(space.region_of(goal)[start] for goal in goals for start in starts)

    corners = bends(tables, sight, *spots, is_sealed_off)
    if corners is None:
        return None
    states = first, *[(corner.y - 0.5, corner.x - 0.5) for corner in corners], last
    lengths, price = list(starmap(dist, pairwise(states))), tables.lattice.cheapest
    totals = [length * price for length in accumulate(lengths, initial=0)]
    labels = tuple(f"to {row},{column}" for row, column in states[1:])
    return path_on(Record(totals, _TIGHT, space.backdrop), states, fsum(lengths) * price, labels)


def _checked_grid(world: object) -> Grid:
    rule = unprepared(world)
    grid = (
        rule.grid if rule is not world and type(rule) is Step and rule == Step(rule.grid) else world
    )
    if not isinstance(grid, Grid):
        raise InvalidInputError(
            f"any_angle_path needs a Grid, not {show(grid)}; a line follows no rule for moves"
        )
    if grid.fences or not tables_of(grid).lattice.uniform:
        cause = "fences" if grid.fences else "several costs"
        raise InvalidInputError(
            f"any_angle_path cannot take a grid with {cause}; use find_path, and then Grid.smooth"
        )
    return grid
