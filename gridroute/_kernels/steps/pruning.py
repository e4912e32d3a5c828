"""Which steps a route needs to try next, given the step that it has just made.

On uniform terrain, every cell has a cheapest route that takes its diagonal steps first, and turns
only where a wall makes it (Harabor and Grastien, 2011). In 4-way search, vertical steps stand in
for the diagonal ones. Jumps follow from this, and searches over the move table skip most moves.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Generic, NamedTuple

from ..._moves.move_sets import DIAGONAL, OPEN_SIDES, STRAIGHT
from ..._space.board.move_table import Arrange, ByNumber, Form, pairs
from ..._space.board.steps import StepSpace


class Heading(NamedTuple):
    """What to do at a cell, given the step that reached it.

    ``steps`` are always tried. Each of ``turns`` is an offset that must be open, an offset that
    must be a wall, and the steps that this corner then forces.
    """

    steps: tuple[int, ...]
    turns: tuple[tuple[int, int, tuple[int, ...]], ...]


def sweeps_of(stride: int, diagonals: str) -> dict[int, tuple[int, int]]:
    """The steps that come first in a route, each with the two that may follow it."""
    if diagonals == "never":
        return {-stride: (1, -1), stride: (1, -1)}
    return {a + b: (b, a) for a in (-stride, stride) for b in (1, -1)}


def headings_of(stride: int, diagonals: str) -> dict[int, Heading]:
    """The heading of each step. Heading 0 begins a search."""
    sweeps = sweeps_of(stride, diagonals)
    sides = {1: stride, -1: stride} | ({} if diagonals == "never" else {-stride: 1, stride: 1})
    headings = {0: Heading((*sides, *sweeps), ())}
    for step, side in sides.items():
        turns = _turn(diagonals, step, -side), _turn(diagonals, step, side)
        headings[step] = Heading((step,), turns)
    for step, (a, b) in sweeps.items():
        past_corners = (b - a, -a, (b - a,)), (a - b, -b, (a - b,))
        headings[step] = Heading((a, b, step), past_corners if OPEN_SIDES[diagonals] < 2 else ())
    return headings


def _turn(diagonals: str, step: int, side: int) -> tuple[int, int, tuple[int, ...]]:
    """The corner, on one side of a straight step, round which no other route is as short."""
    if diagonals == "never":
        return side, side - step, (side,)
    if diagonals == "both-open":
        return side, side - step, (side, side + step)
    return side + step, side, (side + step,)


class Onward(NamedTuple, Generic[Form]):
    """A move table by heading: ``rows[heading][masks[index]] or ask(index, heading)``.

    The heading is the offset of the move that reached the cell. Any other number tries all moves.
    """

    rows: Mapping[int, ByNumber[Form]]
    ask: Callable[[int, int], Form]


def onward_moves(
    space: StepSpace, arrange: Arrange[Form], reverse: bool, is_uniform: bool
) -> Onward[Form]:
    """The moves that are worth trying. Fewer are, if every cell nearby costs the same."""
    build: Callable[..., Onward[Form]] = _onward_moves
    return space.cached(build, arrange, reverse, is_uniform)


def _onward_moves(
    space: StepSpace, arrange: Arrange[Form], reverse: bool, is_uniform: bool
) -> Onward[Form]:
    costs, stride, table = space.lattice.costs, space.lattice.stride, space.table(arrange, reverse)
    diagonals, diagonal_cost = space.diagonals, space.neighbourhood.diagonal_cost
    if diagonals is None or diagonal_cost < 1:
        return Onward(defaultdict(lambda: table.local().rows), lambda at, _: table.row(at))
    # A 4-way mask does not show the corners that force a turn. And where a diagonal costs no
    # more than a straight step, to take it first would be to wander.
    if is_uniform and diagonals != "never" and 1 < diagonal_cost <= 2:
        headings = headings_of(stride, diagonals)
    else:
        headings = _headings_on_any_terrain(stride)
    all_moves = space.table(pairs, reverse)
    rows: dict[int, list[Form]] = defaultdict(lambda: [arrange(())] * 256)
    dead_end = arrange([(0, 1)])  # A move to the cell itself improves nothing, and is not empty.

    def ask(index: int, heading: int) -> Form:
        mask = all_moves.local().masks[index]
        if not mask:
            return table.row(index)
        steps, turns = headings.get(heading, headings[0])
        for clear, wall, forced in turns:
            if costs[index + clear] and not costs[index + wall]:
                steps += forced
        moves = [move for move in all_moves.row(index) if move[0] in steps]
        row = rows[heading][mask] = arrange(moves) or dead_end
        return row

    return Onward(rows, ask)


def _headings_on_any_terrain(stride: int) -> dict[int, Heading]:
    """It never pays to go back to the cell before, nor to one a straight step from it."""
    steps = [rows * stride + columns for rows, columns in STRAIGHT + DIAGONAL]
    behind = (0, 1, -1, -stride, stride) if stride > 3 else (0,)  # Else offsets are ambiguous.
    headings = {
        heading: Heading(tuple(step for step in steps if heading + step not in behind), ())
        for heading in steps
    }
    return headings | {0: Heading(tuple(steps), ())}
