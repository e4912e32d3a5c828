"""From the marks of a finished search to a ``Path``."""

from itertools import product
from typing import Any

import numpy as np

from ..._space import Space
from ..._space.board.steps import StepSpace
from ..._world import Path, Point, path_on
from .native import NO_INTS, Ints, loop
from .scratch import EXAMPLES, Marks, Scratch

_LONG = 100  # From so many steps on, NumPy looks their labels up sooner.


@loop(EXAMPLES[0], 0, NO_INTS)
def trace(marks: Marks, state: int, route: Ints) -> int:
    """Write the states from one that was seen to its source, and return their number."""
    length = 0
    while True:
        route[length] = state
        length += 1
        parent = abs(marks.parents[state]) - 1
        if parent == state:
            return length
        state = parent


@loop(NO_INTS, 0, 0, 0, NO_INTS)
def _describe(route: Ints, length: int, origin: int, stride: int, lines: Ints) -> None:
    """Write the row of each cell, then the column of each, and then the number of each step."""
    for at in range(length):
        row, column = divmod(route[at] - origin, stride)
        lines[at], lines[length + at] = row, column
        if at:
            down, right = row - lines[at - 1], column - lines[length + at - 1]
            lines[2 * length + at] = 3 * down + right + 4


def path_along(space: Space[int], scratch: Scratch, length: int, cost: float) -> Path[Any]:
    """The path whose states are the first of the scratch's route."""
    return space.path(scratch.route[:length].tolist(), cost)


def path_on_board(space: StepSpace, scratch: Scratch, length: int, cost: float) -> Path[Point]:
    """The same, and quicker if the route keeps to the ordinary steps of a grid."""
    if space.lattice.axes > 2 or not space.fixed_labels:
        return path_along(space, scratch, length, cost)
    labels = space.cached(_labels_by_number)
    lattice, lines = space.lattice, scratch.lines
    _describe(scratch.route, length, lattice.origin, lattice.stride, lines.obj)
    cells = tuple(zip(lines[:length].tolist(), lines[length : 2 * length].tolist()))  # noqa: B905
    numbers = lines[2 * length + 1 : 3 * length]
    steps = tuple(map(labels.__getitem__, numbers) if length < _LONG else _taken(labels, numbers))
    return path_on(space.terms, cells, space.typed(cost), steps)


def _taken(labels: list[str], numbers: memoryview) -> Any:
    return np.array(labels, object).take(np.asarray(numbers)).tolist()


def _labels_by_number(space: StepSpace) -> Any:
    known, lattice = space.fixed_labels, space.lattice
    offsets = (down * lattice.stride + right for down, right in product((-1, 0, 1), repeat=2))
    return list(map(known.get, offsets))
