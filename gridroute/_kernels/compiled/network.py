"""A space as arrays. Nothing here takes time for each cell, except to copy tables of factors.

A *regular* cell's moves follow from its neighbours. The moves of an irregular cell, and of every
node of a graph, are listed as *arcs* when a search first needs them.
"""

import threading
from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ..._costs import MOST_EXACT
from ..._moves.heuristics import HexHeuristic
from ..._moves.move_sets import Move, Neighbourhood
from ..._space.board.steps import StepSpace
from ..._space.graph import GraphSpace
from .native import NO_BYTES, NO_FLOATS, NO_INTS, Bytes, Floats, Indexes, Ints, unsigned, zeros

UNLISTED = -1
OFFSET, EVERY, ONE, LAYERS, ROWS, COLUMNS = range(6)  # The columns of ``moves``.

_BLOCK = 64  # So many nodes of a graph are listed at once.


class Arcs(NamedTuple):
    """The moves of the irregular states.

    Attributes:
        firsts: Where each state's arcs begin; 0 for a regular cell, and else ``UNLISTED``.
        ends: The far end of each arc. Before a state's first arc stands their number.
    """

    firsts: Ints = NO_INTS
    ends: Indexes = np.zeros(0, unsigned)
    costs: Floats = NO_FLOATS


class Board(NamedTuple):
    """The moves of the regular cells, from them or in ``reverse`` into them. A graph has none.

    Attributes:
        small, large: The lattice's costs, as bytes or as doubles. The other one is empty.
        moves: For the even lines and then for any odd ones, each move's offset; the bits of the
            moves whose ends must all be open, and of those of which one must be; and its spans.
        factors: One for each move; or if there are tables, one for each move and index.
        shares: How much a move pays of the cell in hand, and of the one at its other end.
        extent: The height and the width, and then the margins of the irregular rim.
        weights, laps: Those of the heuristic.
        is_flat: Whether the heuristic needs only the rows and the columns between two cells.
        surcharge: The least share of its cost that a cell adds to any route which enters it.
        hex_axis: Along which axis the lines of hexagons are shifted in turn; else -1.
    """

    small: Bytes = NO_BYTES
    large: Floats = NO_FLOATS
    moves: Ints = np.zeros((0, 6), np.int32)
    factors: Floats = NO_FLOATS
    reverse: bool = False
    shares: tuple[float, float] = (0.0, 0.0)
    origin: int = 0
    layer_stride: int = 0
    stride: int = 1
    extent: tuple[int, int, int, int] = (0, 0, 0, 0)
    weights: tuple[float, float, float] = (0.0, 0.0, 0.0)
    laps: tuple[int, int] = (0, 0)
    hex_axis: int = -1
    is_even_shifted: int = 0
    is_flat: bool = False
    cheapest: float = 0.0
    surcharge: float = 0.0


class Network:
    """The board and the arcs of a space, in one direction. Threads share it."""

    def __init__(self, board: Board, size: int, room: int, moves: Any) -> None:
        self.board, self.arcs, self._moves = board, Arcs(), moves
        if room:
            arrays = zeros(size, np.int32), zeros(room + 1, unsigned), zeros(room + 1, np.float64)
            self.arcs = Arcs(*arrays)
        self.types: set[type] = set()  # Those of the costs that are listed so far.
        self._used, self._lock = 1, threading.Lock()

    def fill(self, state: int) -> None:
        """List the arcs of a state, and on a graph those of the nodes with numbers near its own."""
        firsts = self.arcs.firsts
        block = range(state, state + 1)
        if not len(self.board.moves):
            block = range(first := state - state % _BLOCK, min(first + _BLOCK, len(firsts)))
        with self._lock:
            if firsts[state] > 0:
                return
            starts, ends, costs = [], list[int](), list[float]()
            for row in map(self._moves, block):
                starts.append(self._used + len(ends) + 1)
                ends += len(row), *[end for end, _ in row]
                costs += False, *[cost for _, cost in row]
            used = self._used + len(ends)
            self.types.update(map(type, costs))
            self.arcs.ends[self._used : used] = ends
            is_bounded = max(costs) < MOST_EXACT
            self.arcs.costs[self._used : used] = costs if is_bounded else _bounded(costs)
            self._used = used
            firsts[block.start : block.stop] = starts


def _bounded(costs: list[float]) -> list[float]:
    """No sum of these overflows. A total that holds a bounded cost is never used."""
    return [min(cost, MOST_EXACT) for cost in costs]


def network_of_graph(space: GraphSpace, reverse: bool) -> Network:
    """A graph, of which nothing is listed yet."""
    edges = space.into if reverse else space.out
    return Network(Board(), space.size, space.size + sum(map(len, edges)), edges.__getitem__)


def network_of_steps(space: StepSpace, reverse: bool) -> Network:
    """A board, which reads the costs of the lattice where they are."""
    lattice, stepper, neighbourhood = space.lattice, space.stepper, space.neighbourhood
    moves, factors = _moves_and_factors(neighbourhood, lattice.strides, reverse)
    heuristic, costs = stepper.heuristic, lattice.costs
    is_hex = isinstance(heuristic, HexHeuristic)
    long, middle, short, *_ = *map(float, heuristic.weights), 0.0, 0.0
    board = Board(
        np.frombuffer(costs, np.uint8) if isinstance(costs, bytes) else NO_BYTES,
        NO_FLOATS if isinstance(costs, bytes) else np.frombuffer(costs),
        moves,
        space.cached(_stacked_tables) if space.has_tables else factors,
        reverse,
        (0.5, 0.5) if space.is_mean else (float(reverse), float(not reverse)),
        lattice.origin,
        lattice.strides[0] if lattice.axes > 2 else 0,
        lattice.stride,
        (lattice.height, lattice.width, *stepper.margins),
        (long, middle, short),
        heuristic.laps,
        neighbourhood.axis if is_hex else -1,
        getattr(heuristic, "even", 0),
        lattice.axes == 2 and not (is_hex or any(heuristic.laps)),
        float(lattice.cheapest),
        0.0 if space.link_costs else min(space.factors) * (0.5 if space.is_mean else 1.0),
    )
    room = space.most_arcs
    network = Network(board, space.size, room, room and space.moves(reverse))
    if space.irregular:
        network.arcs.firsts[list(space.irregular)] = UNLISTED
    return network


def _stacked_tables(space: StepSpace) -> Floats:
    tables = [(np.asarray(memoryview(it.factors)), it.barred) for it in space.stepper.steps.tables]
    return np.concatenate([np.where(factors < barred, factors, inf) for factors, barred in tables])


@lru_cache(maxsize=64)
def _moves_and_factors(
    neighbourhood: Neighbourhood, strides: tuple[int, ...], reverse: bool
) -> tuple[Ints, Floats]:
    lines = neighbourhood.into if reverse else neighbourhood.out
    rows = [_row(move, line, strides) for line in lines for move in line]
    factors = [move.factor for line in lines for move in line]
    return np.array(rows, np.int32), np.array(factors, float)


def _row(move: Move, line: Sequence[Move], strides: tuple[int, ...]) -> tuple[int, ...]:
    bit_of = {it.offset: 1 << at for at, it in enumerate(line)}
    groups = {sum(map(bit_of.__getitem__, group)) for group in move.needs()}
    one = sum(bits for bits in groups if bits.bit_count() > 1)
    return int(np.dot(move.offset, strides)), sum(groups) - one, one, *(0, *move.offset)[-3:]
