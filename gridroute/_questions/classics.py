"""The two classic board problems: the castle on the grid, and the puzzle."""

import operator
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, SupportsIndex, overload

from .._engine.best_first import BestFirst
from .._errors import InvalidInputError, ParseError
from .._kernels import DECLINED, Declined
from .._kernels.select import KERNELS, first_answer
from .._rules import Slide, space_of
from .._rules.step import square_steps
from .._space import Moves, Trip
from .._space.board.steps import labels_by_offset
from .._space.query import UNLIMITED
from .._world import Cell, CellLike, Grid, TextBoard, lattice_of, tables_of
from .routes import find_path

_FOUR_WAY = square_steps("never", 2)


class Solution(NamedTuple):
    """The answer of :func:`solve_puzzle`.

    Example:
        >>> from gridroute import solve_puzzle
        >>> path, directions = solve_puzzle(["..", "#."], (0, 0), (1, 1))
        >>> directions
        'RD'
    """

    path: list[Cell]
    """The cells of the route, both ends included."""
    directions: str
    """One of ``U``, ``D``, ``L`` and ``R`` for each step."""


@overload
def minimum_moves(
    grid: Grid | TextBoard,
    start: CellLike,
    goal: CellLike,
    *,
    stop: Literal["anywhere", "wall"] = "anywhere",
) -> int | None: ...
@overload
def minimum_moves(
    grid: Grid | TextBoard,
    start_x: SupportsIndex,
    start_y: SupportsIndex,
    goal_x: SupportsIndex,
    goal_y: SupportsIndex,
    *,
    stop: Literal["anywhere", "wall"] = "anywhere",
) -> int | None: ...
def minimum_moves(
    grid: Grid | TextBoard,
    *ends: Any,
    stop: Literal["anywhere", "wall"] = "anywhere",
    **named_ends: Any,
) -> int | None:
    """Count the fewest moves of a rook between two cells of a walled board.

    Give the ends as two cells, ``start`` and ``goal``, or in HackerRank's form as four numbers,
    ``start_x, start_y, goal_x, goal_y``, where x is the *row*. As in the classic program, the
    piece may leave a start that is a wall.

    Args:
        grid: A :class:`Grid`, or text as :meth:`Grid.from_text` takes it.
        stop: ``"anywhere"`` lets the piece stop on any cell on its way; with ``"wall"`` it
            slides on, as on ice.

    Returns:
        The number of moves, or ``None`` if the goal cannot be reached.

    Raises:
        InvalidInputError: The board is malformed, or a cell is off it.

    Example:
        >>> from gridroute import minimum_moves
        >>> minimum_moves(["...", ".X.", "..."], (0, 0), (1, 2))
        2
        >>> minimum_moves([".X.", ".X.", "..."], 0, 0, 0, 2)
        3
    """
    grid = _as_grid(grid)
    start, goal = ends if len(ends) == 2 and not named_ends else _ends(ends, named_ends)
    lattice = lattice_of(grid)
    start, goal = lattice.check(start), lattice.check(goal)
    if type(stop) is str and stop == "anywhere" and not grid.fences:
        trip = Trip(lattice.index(start), [lattice.index(goal)])
        moves: int | Declined | None = first_answer(KERNELS["castle"].paths, tables_of(grid), trip)
        if moves is not DECLINED:
            return moves
    rule = Slide(grid, stop=stop)
    if start == goal:
        return 0
    if not lattice.is_open(start):
        rule = _leaving_wall(rule, start)
    path = find_path(rule, start, goal, limit=None)
    return None if path is None else path.moves


def solve_puzzle(
    board: Grid | TextBoard, source: CellLike, destination: CellLike
) -> Solution | None:
    """Find the route of fewest single steps, with its directions.

    Of equal routes it returns the first in the order R, L, U, D, compared from the first step.
    A grid's terrain costs play no part.

    Args:
        board: A :class:`Grid`, or text as :meth:`Grid.from_text` takes it.
        source: The first cell, as ``(row, column)``.
        destination: The last cell.

    Returns:
        The cells and the directions, or ``None`` if there is no route.

    Raises:
        InvalidInputError: The board is malformed, or a cell is off it.

    Example:
        >>> from gridroute import solve_puzzle
        >>> solve_puzzle(["--", "#-"], (0, 0), (1, 1))
        Solution(path=[(0, 0), (0, 1), (1, 1)], directions='RD')
    """
    grid = _as_grid(board)
    lattice = lattice_of(grid)
    first, last = lattice.index(lattice.check(source)), lattice.index(lattice.check(destination))
    if not (lattice.costs[first] and lattice.costs[last]):
        return None
    route = (
        DECLINED
        if grid.fences
        else first_answer(KERNELS["puzzle"].paths, tables_of(grid), Trip(first, [last]))
    )
    if route is DECLINED:
        route = _first_route(space_of(grid).moves(), first, last)
    if route is None:
        return None
    letters = map(
        labels_by_offset(_FOUR_WAY, lattice.strides).__getitem__,
        map(operator.sub, route[1:], route),
    )
    return Solution(lattice.cells(route), "".join(letters))


def _first_route(moves: Moves[int], first: int, last: int) -> Sequence[int] | None:
    """The engine breaks ties by the order of the moves, which is R, L, U, D."""
    steps = BestFirst[int](lambda index: [(end, 1) for end, _ in moves(index)], UNLIMITED)
    return steps.run([first], last.__eq__)


def _as_grid(board: Grid | TextBoard) -> Grid:
    try:
        return board if isinstance(board, Grid) else Grid.from_text(board)
    except ParseError as error:
        where = "; give the legend to Grid.from_text, and pass that grid" * (
            "legend=" in error.reason
        )
        raise ParseError(error.reason + where, error.line, error.column) from None


def _ends(given: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, Any]:
    """The start and the goal, from either form of the call."""
    for names in ("start", "goal"), ("start_x", "start_y", "goal_x", "goal_y"):
        if len(given) <= len(names) and named.keys() == set(names[len(given) :]):
            ends = (*given, *(named[name] for name in names[len(given) :]))
            return (ends[0], ends[1]) if len(ends) == 2 else (ends[:2], ends[2:])
    raise InvalidInputError(
        "minimum_moves takes a start and a goal as two cells, "
        "or as four numbers: start_x, start_y, goal_x, goal_y"
    )


def _leaving_wall(rule: Slide, start: Cell) -> Slide:
    """The rule under which a piece may leave the wall that it starts on."""
    opened = Slide(rule.grid.with_cells({start: 1}), stop=rule.stop)
    if rule.stop == "anywhere":  # Coming back to the start never helps a rook.
        return opened

    class LeavingWall(Slide):  # On ice it is still a wall to stop against.
        def moves(self, state: Cell) -> Iterator[tuple[Cell, float]]:
            return (opened if state == start else rule).moves(state)

    return LeavingWall(rule.grid, stop=rule.stop)
