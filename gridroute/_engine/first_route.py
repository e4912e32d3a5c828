"""The one route that the classic puzzle asks for, among all those of fewest steps."""

from .._board import Cell
from .._grid import Grid
from .._path import Path
from .._rules import Step
from .choice import FIRST_ROUTE_KERNELS, run_kernel
from .kernels import Declined
from .loop import Budget, Tree, best_first, finish, make_path


def first_route(grid: Grid, start: Cell, goal: Cell) -> Path[Cell] | None:
    """The route of fewest steps that comes first in the order R, L, U, D. Terrain is ignored."""
    rule = Step(grid)
    if not grid._is_open(start) or not grid._is_open(goal):
        return None
    path: Path[Cell] | Declined | None = run_kernel(FIRST_ROUTE_KERNELS, rule, start, goal)
    if not isinstance(path, Declined):
        return path

    def steps(cell: Cell) -> list[tuple[Cell, float]]:
        return [(neighbour, 1) for neighbour, _ in rule.moves(cell)]

    cells = finish(best_first(Tree[Cell](), steps, [start], Budget(), is_goal=goal.__eq__))
    return None if cells is None else make_path(rule, cells, len(cells) - 1)
