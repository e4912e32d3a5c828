"""A* and Dijkstra's algorithm in one loop, for any board and any graph.

The lowest bucket never begins above the cost of a route that is still to be found. So a total is
final once that bucket begins at it. A state that improves is queued again.
"""

from math import inf

import numpy as np

from .frontier import SCALE, Frontier, has_room, lowest, pop, push
from .native import Ints, helper, loop, signed, unsigned
from .network import COLUMNS, EVERY, LAYERS, OFFSET, ONE, ROWS, Arcs, Board
from .scratch import (
    DONE,
    EXAMPLES,
    EXPANDED,
    FULL,
    PAUSED,
    PENALISED,
    QUEUED,
    SEEN,
    SLICE,
    TARGETS,
    THRASHING,
    Marks,
    improves,
    is_thrashing,
    reach,
)

Cell = tuple[int, int, int]


@helper
def cell_at(board: Board, index: int) -> Cell:
    """The layer, the row and the column."""
    rest, layer = signed(index) - board.origin, 0
    if board.layer_stride:
        layer = signed(unsigned(rest) // unsigned(board.layer_stride))
        rest -= layer * board.layer_stride
    row = signed(unsigned(rest) // unsigned(board.stride))
    return layer, row, rest - row * board.stride


@helper
def _cost_at(board: Board, index: int) -> float:
    return float(board.small[index]) if len(board.small) else float(board.large[index])


@helper
def _estimate(board: Board, cell: Cell, aim: Cell) -> float:
    if board.is_flat:
        down, across = abs(cell[1] - aim[1]), abs(cell[2] - aim[2])
        return max(down, across) * board.weights[0] + min(down, across) * board.weights[1]
    layers, rows = float(abs(cell[0] - aim[0])), float(abs(cell[1] - aim[1]))
    columns = float(abs(cell[2] - aim[2]))
    if board.hex_axis >= 0:
        line, aim_line = cell[1 + board.hex_axis], aim[1 + board.hex_axis]
        shift = ((line + board.is_even_shifted) % 2 - (aim_line + board.is_even_shifted) % 2) / 2
        rows = abs(cell[1] - aim[1] + shift * board.hex_axis)
        columns = abs(cell[2] - aim[2] + shift * (1 - board.hex_axis))
    if board.laps[0]:
        rows = min(rows, board.laps[0] - rows)
    if board.laps[1]:
        columns = min(columns, board.laps[1] - columns)
    if board.hex_axis >= 0:
        lines, along = (columns, rows) if board.hex_axis else (rows, columns)
        return max(lines, along + lines / 2) * board.weights[0]
    long, short = max(rows, columns, layers), min(rows, columns, layers)
    middle = layers + rows + columns - long - short
    return long * board.weights[0] + middle * board.weights[1] + short * board.weights[2]


@helper
def _is_regular(board: Board, arcs: Arcs, index: int, cell: Cell) -> bool:
    if not len(arcs.firsts):
        return True
    height, width, rows, columns = board.extent
    is_inside = rows <= cell[1] < height - rows and columns <= cell[2] < width - columns
    return is_inside and not arcs.firsts[index]


@helper
def _are_final(marks: Marks, targets: Ints, least: float) -> bool:
    """Whether the totals of all the targets are final. Those that are get dropped."""
    while marks.counts[TARGETS]:
        target = targets[signed(marks.counts[TARGETS]) - 1]
        if not marks.parents[target] or marks.totals[target] > least:
            return False
        marks.counts[TARGETS] -= 1
    return True


@helper
def _moved(board: Board, cell: Cell, move: int) -> Cell:
    moves = board.moves
    return (
        cell[0] + moves[move, LAYERS],
        cell[1] + moves[move, ROWS],
        cell[2] + moves[move, COLUMNS],
    )


@helper
def _price(board: Board, index: int, move: int, end: int, own: float) -> float:
    """The cost of a regular move, given the share of its first cell; infinity if it is barred."""
    at = signed(move)
    if len(board.factors) > len(board.moves):
        at = at * (len(board.small) + len(board.large)) + signed(end if board.reverse else index)
    return (own + board.shares[1] * _cost_at(board, end)) * float(board.factors[np.uint64(at)])


@helper
def _choose(
    marks: Marks, board: Board, index: int, cell: Cell, total: float, margin: float
) -> tuple[int, int]:
    """List the moves that would improve an open end. Return their number, and the open ends' bits.

    No branch here depends on the terrain, since the processor would often guess it wrong.
    """
    first, count = 0, len(board.moves)
    if board.hex_axis >= 0:
        first, count = 6 * (cell[1 + board.hex_axis] & 1), 6
    choices, open_ends, own = 0, 0, board.shares[0] * _cost_at(board, index)
    for move in range(unsigned(first), unsigned(first + count)):
        end = unsigned(index + board.moves[move, OFFSET])
        is_open, onward = _cost_at(board, end) != 0, total + _price(board, index, move, end, own)
        open_ends |= signed(is_open) << (signed(move) & 31)
        marks.choices[unsigned(choices)] = move
        choices += is_open & (onward < inf) & improves(marks, end, onward, margin)
    return choices, open_ends


@loop(*EXAMPLES, Board(), Arcs(), Arcs().firsts, 0, 0.0, 0.0, 0.0)
def advance(
    marks: Marks,
    frontier: Frontier,
    board: Board,
    arcs: Arcs,
    targets: Ints,
    goal: int,
    most_estimate: float,
    bound: float,
    margin: float,
) -> int:
    """Search on, up to a bound, or until the total of the goal or of all the targets is final.

    Only a goal from 0 on has a heuristic, whose value is kept below ``most_estimate``.
    """
    parents, totals, counts = marks.parents, marks.totals, marks.counts
    is_guided, work = goal >= 0 and most_estimate > 0, 0
    bound += 0.001 / frontier.window[SCALE]  # Where a bucket begins is rounded.
    aim = cell_at(board, max(goal, board.origin))
    needs_cells = is_guided or board.hex_axis >= 0 or board.extent[2] + board.extent[3] > 0
    while not counts[EXPANDED] and counts[QUEUED] < counts[SEEN]:
        if not has_room(frontier, 1):
            return FULL
        source = marks.seen[counts[QUEUED]]
        left = _estimate(board, cell_at(board, source), aim) if is_guided else 0.0
        push(frontier, source, totals[source] + min(left, most_estimate))
        counts[QUEUED] += 1
    while work < SLICE:
        least = lowest(frontier)
        best = totals[goal] if goal >= 0 and parents[goal] else inf
        if (
            least > bound
            or least >= best
            or (counts[TARGETS] and _are_final(marks, targets, least))
        ):
            return DONE
        index, priority = pop(frontier)
        work += 1
        total = totals[index] + (marks.penalties[index] if counts[PENALISED] else 0.0)
        if parents[index] < 0 or priority * margin >= best or total == inf:
            continue
        cell = cell_at(board, index) if needs_cells else aim
        is_regular = _is_regular(board, arcs, index, cell)
        first = 0 if is_regular else arcs.firsts[index]
        degree = signed(arcs.ends[first - 1]) if first > 0 else len(board.moves)
        if not (is_regular or first > 0) or not has_room(frontier, degree):
            push(frontier, index, priority)
            return FULL if is_regular or first > 0 else signed(index)
        if is_thrashing(marks, frontier):
            return THRASHING
        parents[index] = -parents[index]
        work += degree
        if not is_regular:
            for arc in range(unsigned(first), unsigned(first + degree)):
                end, onward = arcs.ends[arc], total + arcs.costs[arc]
                if improves(marks, end, onward, margin):
                    reach(marks, end, index, onward)
                    left = _estimate(board, cell_at(board, end), aim) if is_guided else 0.0
                    push(frontier, end, onward + min(left, most_estimate))
            continue
        choices, open_ends = _choose(marks, board, index, cell, total, margin)
        own = board.shares[0] * _cost_at(board, index)
        for choice in range(choices):  # The rule's first move is pushed last, and so wins a tie.
            move = marks.choices[unsigned(choices - 1 - choice)]
            every, one = board.moves[move, EVERY], board.moves[move, ONE]
            if open_ends & every != every or (one and not open_ends & one):
                continue
            end = unsigned(index + board.moves[move, OFFSET])
            onward = total + _price(board, index, move, end, own)
            reach(marks, end, index, onward)
            if is_guided:
                onward += min(_estimate(board, _moved(board, cell, move), aim), most_estimate)
                onward += (_cost_at(board, end) - board.cheapest) * board.surcharge * (end != goal)
            push(frontier, end, onward)
    return PAUSED
