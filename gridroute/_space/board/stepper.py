"""The moves that some ``Steps`` allow on one board. Rules and searches both get them from here.

A cell's *neighbour mask* has a bit for each neighbour that is open, and decides the cell's moves.
The exceptions are the *irregular* cells, whose mask is 0: those by a fence, a portal or a link,
and the rim of the board, from which a move may wrap round or overshoot the border of walls.
With tables of factors no two cells need be alike, so every mask is 0.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cache, lru_cache
from itertools import compress
from operator import add, itemgetter, mul
from struct import Struct
from typing import TypeAlias

from ..._moves.heuristics import Estimate, Heuristic, Shortcut
from ..._moves.move_sets import Move, Neighbourhood, Steps, direction_name, seen_by
from ..._world import Lattice, Point
from ..._world.caches import HasLazy, lazy
from ..._world.geometry import Fences, cells_by_fences, fenced
from ..._world.lattice import Costs
from ..space import Moves

# Some moves of a cell: what each adds to its index, and its factor or its whole cost.
Offsets: TypeAlias = Sequence[tuple[int, float]]

# How to read a block of 3 x 3 costs: a function, the costs, the stride and the bytes of a cost.
# Then the irregular cells, and for the even and the odd lines along an axis, what has been learnt.
_Blocks: TypeAlias = tuple[
    Callable[[Costs, int], object], Costs, int, int, Set[int], int, list[dict[object, list[Point]]]
]
_TableRead: TypeAlias = tuple[int, Costs, int, float]

_BLOCKS_KEPT = _MASKS_KEPT = 2048


class MaskLayout:
    """What the bits of a neighbour mask mean, for the moves from a cell or those into it.

    Attributes:
        seen: For each of the alternating lines, where each neighbour lies. The neighbours are the
            cells that moves end on, or need to be open.
        neighbours: Likewise, the bit of each, and what it adds to an index.
        odd_line: The bit that marks an odd line of hexagons.
        bits: How many bits a mask has.
    """

    def __init__(self, lines: Sequence[Sequence[Move]], strides: tuple[int, ...]) -> None:
        self.seen = list(map(seen_by, lines))
        self.odd_line = 1 << len(self.seen[0])
        self.bits = len(self.seen[0]) + len(lines) - 1
        self.neighbours: list[list[tuple[int, int]]] = []
        # For each move: the bits that must all be set, and groups of which one each must be.
        self._tests: list[list[tuple[int, list[int], tuple[int, float]]]] = []
        for moves, seen in zip(lines, self.seen, strict=True):
            bit_of = {offset: 1 << at for at, offset in enumerate(seen)}
            step_of = {offset: sum(map(mul, offset, strides)) for offset in seen}
            self.neighbours.append([(bit_of[offset], step_of[offset]) for offset in seen])
            self._tests.append([])
            for move in moves:
                groups = {sum(map(bit_of.__getitem__, it)) for it in move.needs()}
                choices = [bits for bits in groups if bits.bit_count() > 1]
                every = bit_of[move.offset] + sum(groups.difference(choices))
                self._tests[-1].append((every, choices, (step_of[move.offset], move.factor)))

    def moves(self, mask: int) -> Offsets:
        """The offset and the factor of each move that a mask allows."""
        return [
            move
            for every, choices, move in self._tests[mask >= self.odd_line]
            if mask & every == every and (not choices or all(map(mask.__and__, choices)))
        ]

    def allows(self, mask: int) -> list[bool]:
        """For each move on squares, whether a mask allows it."""
        allowed = self.moves(mask)
        return [move in allowed for _, _, move in self._tests[0]]


@lru_cache(maxsize=64)  # Every edited copy of a board asks again.
def _mask_layouts(neighbourhood: Neighbourhood, strides: tuple[int, ...]) -> Sequence[MaskLayout]:
    return MaskLayout(neighbourhood.out, strides), MaskLayout(neighbourhood.into, strides)


class Stepper(HasLazy):
    """Steps, leaps or hexagons on a lattice.

    Attributes:
        layouts: That of the moves from a cell, and that of the moves into it.
        is_mean: Whether a move pays for the mean of two cells, and they may differ.
        margins: The rows and the columns that the rim takes up along each edge.
        portals: Each entrance with its exit.
    """

    def __init__(self, steps: Steps, lattice: Lattice, fences: Fences) -> None:
        self.steps, self.lattice, self.fences = steps, lattice, fences
        self.neighbourhood = neighbourhood = steps.neighbourhood
        self.layouts = _mask_layouts(neighbourhood, lattice.strides)
        self.is_mean = steps.charges_mean and not lattice.uniform
        self.portals = sorted(steps.portals.items()) if steps.portals else []
        # Without wrapping, one step beyond the edge lands in the border of walls.
        (*_, rows, columns), (rows_wrap, columns_wrap) = neighbourhood.reach, steps.wraps
        self.margins = max(rows - (not rows_wrap), 0), max(columns - (not columns_wrap), 0)

    def moves(self, cell: Point) -> list[tuple[Point, float]]:
        """The end and the cost of each move from a cell.

        A subclass of a rule calls this for every state, so on a grid it learns the moves of each
        block of 3 x 3 costs that it meets.
        """
        if (blocks := self._blocks) is None:
            return self._moves_at(cell, reverse=False)
        read_block, costs, stride, size, irregular, axis, learnt = blocks
        row, column = cell
        corner = row * stride + column
        if irregular and corner + stride + 1 in irregular:
            return self._moves_at(cell, reverse=False)
        block = read_block(costs, corner * size)
        known = learnt[cell[axis] & 1]
        steps = known.get(block)
        if steps is None:
            moves = self._moves_at(cell, reverse=False)
            if len(known) < _BLOCKS_KEPT:
                known[block] = [(end[0] - row, end[1] - column, cost) for end, cost in moves]
            return moves
        moves = []
        for down, right, cost in steps:
            moves.append(((row + down, column + right), cost))
        return moves

    def moves_into(self, cell: Point) -> list[tuple[Point, float]]:
        """The origin and the cost of each move into a cell."""
        return self._moves_at(cell, reverse=True)

    def mask(self, index: int, reverse: bool) -> int:
        """The neighbour mask at an index."""
        is_irregular = self.steps.tables or index in self.irregular
        return 0 if is_irregular else self._open_neighbours(index, reverse)

    def _open_neighbours(self, index: int, reverse: bool) -> int:
        """The mask as if only the rim were irregular."""
        layout, costs, line = self.layouts[reverse], self.lattice.costs, 0
        if self.margins != (0, 0) or len(layout.neighbours) > 1:
            (rows, columns), cell = self.margins, self.lattice.cell(index)
            if not rows <= cell[0] < self.lattice.height - rows:
                return 0
            if not columns <= cell[1] < self.lattice.width - columns:
                return 0
            line = cell[self.neighbourhood.axis] % len(layout.neighbours)
        mask = line * layout.odd_line
        for bit, offset in layout.neighbours[line]:
            if costs[index + offset]:
                mask += bit
        return mask

    def factors(self, index: int, reverse: bool) -> Offsets:
        """The offset and the factor of each step and portal from an open cell, or into it."""
        costs = self.lattice.costs
        if index not in self._by_fences_or_portals:
            if self.steps.tables and index not in self._rim:
                reads: Iterable[_TableRead] = self._table_reads[reverse]
                if self.neighbourhood.has_corner_rule:
                    mask = self._open_neighbours(index, reverse)
                    reads = compress(reads, self._allowed_by[reverse](mask))
                return [
                    (offset, factor)
                    for offset, factors, shift, barred in reads
                    if costs[index + offset] and (factor := factors[index + shift]) < barred
                ]
            if mask := self._open_neighbours(index, reverse):
                return self.layouts[reverse].moves(mask)
        ways = self._ways(self.lattice.cell(index), reverse)
        return [(at - index, it) for _, end, it in ways if costs[at := self.lattice.index(end)]]

    def priced(self, index: int, reverse: bool, moves: Offsets) -> Offsets:
        """Those moves with their whole costs, and with the links that add to or replace them."""
        costs = self.lattice.costs
        here = costs[index]
        if self.is_mean:
            moves = [(to, (here + costs[index + to]) / 2 * factor) for to, factor in moves]
        elif reverse:
            moves = [(to, here * factor) for to, factor in moves]
        else:
            moves = [(to, costs[index + to] * factor) for to, factor in moves]
        if self.steps.links and (links := self._links_at[reverse].get(index)):
            moves = [move for move in moves if move[0] not in links]
            moves += [(to, it) for to, it in links.items() if it is not None and costs[index + to]]
        return moves

    def labelled_moves(self, index: int) -> list[tuple[str, int, float]]:
        """The label, the end and the cost of each move from an open cell. Two may share an end."""
        lattice, links = self.lattice, self._links_at[0].get(index, {})
        cell, labels, steps = lattice.cell(index), [], []
        for label, end, factor in self._ways(cell, reverse=False):
            if lattice.is_open(end) and (offset := lattice.index(end) - index) not in links:
                labels.append(label)
                steps.append((offset, factor))
        moves = self.priced(index, False, steps)
        labels += [
            self.label(cell, lattice.cell(index + to)) or "" for to, _ in moves[len(steps) :]
        ]
        return [(label, index + to, cost) for label, (to, cost) in zip(labels, moves, strict=True)]

    def numbered_moves(self, reverse: bool) -> Moves[int]:
        """The far end and the cost of each move from an open index, or into it.

        It learns nothing of the cells, so it is quick after an edit, and the costs may change.
        """
        costs, irregular, layout = self.lattice.costs, self.irregular, self.layouts[reverse]

        def any_moves(index: int) -> list[tuple[int, float]]:
            moves = self.priced(index, reverse, self.factors(index, reverse))
            return [(index + offset, cost) for offset, cost in moves]

        has_one_layout = self.margins == (0, 0) and len(layout.neighbours) == 1
        if self.is_mean or self.steps.tables:
            return any_moves
        allowed_by = lru_cache(_MASKS_KEPT)(layout.moves)

        def moves_by_mask(index: int) -> list[tuple[int, float]]:
            mask = 0 if index in irregular else self._open_neighbours(index, reverse)
            if not mask:
                return any_moves(index)
            here = reverse and costs[index]
            return [(index + to, (here or costs[index + to]) * it) for to, it in allowed_by(mask)]

        if self.neighbourhood.has_corner_rule or not has_one_layout:
            return moves_by_mask
        steps = layout.moves(layout.odd_line - 1)

        def moves(index: int) -> list[tuple[int, float]]:
            if index in irregular:
                return any_moves(index)
            here, found = reverse and costs[index], []
            for offset, factor in steps:
                if there := costs[index + offset]:
                    found.append((index + offset, (here or there) * factor))
            return found

        return moves

    def within(self, cells: Iterable[Point], most: int, reverse: bool) -> list[Point]:
        """The cells that are at most so many steps from some others, or in reverse to them.

        Fences stop these steps, but walls do not. Portals and links do not count.
        """
        neighbourhood, found = self.neighbourhood, dict.fromkeys(cells)
        lines, level = neighbourhood.into if reverse else neighbourhood.out, list(found)
        while level and most:
            ends = dict.fromkeys(
                _moved(self.steps, self.lattice, cell, move.offset)
                for cell in level
                for move in lines[cell[neighbourhood.axis] % len(lines)]
                if not self.fences or self._can_pass(cell, move, _any_cell)
            )
            level = [end for end in ends if end not in found and self.lattice.contains(end)]
            found.update(dict.fromkeys(level))
            most -= 1
        return list(found)

    def touching(self, index: int) -> list[int]:
        """An index, and all whose moves in or out depend on the cell there. Some are walls."""
        lattice = self.lattice
        if self.margins == (0, 0) and not (self.portals or self.steps.links):
            offsets = {it for side in self.layouts for line in side.neighbours for _, it in line}
            return [index, *[index + offset for offset in offsets]]
        cell, found = lattice.cell(index), [index]
        for reverse, layout in enumerate(self.layouts):
            ends = [_moved(self.steps, lattice, cell, it) for line in layout.seen for it in line]
            ends += self._portals_at[reverse].get(cell, ())
            found += lattice.indexes(filter(lattice.contains, ends))
            found += [index + offset for offset in self._links_at[reverse].get(index, ())]
        return found

    def label(self, cell: Point, successor: Point) -> str | None:
        """The label of the move between two cells. Of several, a route takes the cheapest."""
        ways = [way for way in self._ways(cell, reverse=False) if way[1] == successor]
        if ways:
            return min(ways, key=itemgetter(2))[0]
        return label_to(successor) if (cell, successor) in (self.steps.links or ()) else None

    def passed(self, cell: Point, end: Point) -> list[Point]:
        """The cells that a move between two others may need to be open, in order."""
        steps, lattice = self.steps, self.lattice
        moves = (
            it for it in self.neighbourhood.out[0] if _moved(steps, lattice, cell, it.offset) == end
        )
        offsets = [offset for move in moves for group in move.needs() for offset in group]
        offsets.sort(key=lambda offset: sum(map(abs, offset)))
        return [_moved(steps, lattice, cell, offset) for offset in offsets]

    def is_step(self, cell: Point, successor: Point) -> bool:
        """Whether a move on squares is by one of the offsets, and no portal, link or wrap."""
        offset = successor[0] - cell[0], successor[1] - cell[1]
        is_link = (cell, successor) in (self.steps.links or ())
        return not is_link and self.label(cell, successor) == direction_name(offset)

    def heuristic_to(self, goals: Sequence[Point]) -> Estimate[Point]:
        """A cost that no route from a cell to the nearest goal is below."""
        return self.heuristic.to(goals)

    @lazy
    def heuristic(self) -> Heuristic:
        """The neighbourhood's heuristic, for this terrain and its edges, portals and links."""
        heuristic = self.neighbourhood.heuristic.scaled(self.lattice.cheapest)
        if self.portals or any(self.steps.wraps):
            portals = [(*ends, heuristic.weights[0]) for ends in self.portals]
            heuristic = replace(heuristic, laps=self._usable_laps(), shortcuts=portals)
        return heuristic.with_links(self.open_links)

    @lazy
    def distance(self) -> Heuristic:
        """How close two cells are, as if there were no walls, terrain, portals or links."""
        distance = self.neighbourhood.distance
        return replace(distance, laps=self._laps()) if any(self.steps.wraps) else distance

    @lazy
    def open_links(self) -> Sequence[Shortcut]:
        """The links that can be taken."""
        if not self.steps.links:
            return []
        costs, cell_at = self.lattice.costs, cache(self.lattice.cell)
        return [
            (cell_at(start), cell_at(start + offset), cost)
            for start, links in self._links_at[0].items()
            for offset, cost in links.items()
            if cost is not None and costs[start] and costs[start + offset]
        ]

    @lazy
    def irregular(self) -> frozenset[int]:
        """The indexes of the irregular cells, other than the rim."""
        if not self.steps.links:
            return self._by_fences_or_portals
        lattice, (out, into) = self.lattice, self._links_at
        indexes = {*self._by_fences_or_portals, *out, *into}
        if lattice.axes == 2:  # Kernels skip moves by counting on the steps nearby.
            steps = lattice.around([0])
            replaced = {at for side in (out, into) for at in side if not steps.isdisjoint(side[at])}
            indexes.update(filter(lattice.costs.__getitem__, lattice.around(replaced)))
        return frozenset(indexes)

    @lazy
    def _by_fences_or_portals(self) -> frozenset[int]:
        if not (self.fences or self.portals):
            return frozenset()
        lattice = self.lattice
        by_fences = cells_by_fences(frozenset(self.fences), lattice.height, lattice.width)
        lines = self.neighbourhood.out[0], self.neighbourhood.into[0]
        if passed := {origin for line in lines for move in line for origin, _ in move.parts}:
            by_fences = frozenset(
                ((row - down) % lattice.height, (column - right) % lattice.width)
                for row, column in by_fences
                for down, right in passed | {(0, 0)}
            )
        return frozenset(lattice.indexes(by_fences.union(*self.portals)))

    def lines(self, parity: int) -> bytes:
        """1 for each index in an even line, or in an odd one."""
        stride, size = self.lattice.stride, len(self.lattice.costs)
        pair = bytes([parity, 1 - parity])  # The border comes before line 0.
        in_columns = self.neighbourhood.axis == 1
        tile = (pair * stride)[:stride] if in_columns else pair[:1] * stride + pair[1:] * stride
        return (tile * (size // len(tile) + 1))[:size]

    def rim(self) -> Iterator[int]:
        """The indexes on the rim of the board. Some may come twice."""
        lattice, (rows, columns) = self.lattice, self.margins
        for row, first in enumerate(lattice.row_starts() if rows or columns else ()):
            line = range(first, first + lattice.width)
            if not rows <= row < lattice.height - rows:
                yield from line
            elif columns:
                yield from line[:columns]
                yield from line[-columns:]

    def _moves_at(self, cell: Point, reverse: bool) -> list[tuple[Point, float]]:
        index, cell_at = self.lattice.index(cell), self.lattice.cell
        if not self.lattice.costs[index]:
            return []
        moves = self.priced(index, reverse, self.factors(index, reverse))
        return [(cell_at(index + offset), cost) for offset, cost in moves]

    def _ways(self, cell: Point, reverse: bool) -> Iterator[tuple[str, Point, float]]:
        """The label, the far end and the factor of each step and portal. That end may be a wall."""
        lines = self.neighbourhood.into if reverse else self.neighbourhood.out
        lattice, tables = self.lattice, self.steps.tables
        for number, move in enumerate(lines[cell[self.neighbourhood.axis] % len(lines)]):
            end = _moved(self.steps, lattice, cell, move.offset)
            if end == cell or not lattice.contains(end):
                continue
            if not self._can_pass(cell, move, lattice.is_open):
                continue
            if not tables:
                yield move.label, end, move.factor
                continue
            factor = tables[number].factors[lattice.index(end if reverse else cell)]
            if factor < tables[number].barred:
                yield move.label, end, factor
        for end in self._portals_at[reverse].get(cell, ()):
            yield label_to(end), end, 1

    def _can_pass(self, cell: Point, move: Move, is_open: Callable[[Point], bool]) -> bool:
        """A diagonal move needs a way round its corner that no fence cuts off."""
        if move.parts:
            steps = [(_moved(self.steps, self.lattice, cell, at), it) for at, it in move.parts]
            are_open = all(is_open(origin) for origin, _ in steps[1:])
            return are_open and all(self._can_pass(*step, is_open) for step in steps)
        if not move.sides:
            return not self._has_fence(cell, move.offset)
        sides = [_moved(self.steps, self.lattice, cell, side) for side in move.sides]
        if self.fences:
            legs = zip(sides, move.sides, reversed(move.sides), strict=True)
            sides = [
                side
                for side, first, second in legs
                if not (self._has_fence(cell, first) or self._has_fence(side, second))
            ]
        return bool(sides) and sum(map(is_open, sides)) >= move.open_sides

    def _has_fence(self, cell: Point, offset: Point) -> bool:
        fences = self.fences
        return bool(fences) and fenced(fences, cell, (cell[0] + offset[0], cell[1] + offset[1]))

    def _laps(self) -> tuple[int, int]:
        return self.lattice.height * self.steps.wraps[0], self.lattice.width * self.steps.wraps[1]

    def _usable_laps(self) -> tuple[int, int]:
        """No ordinary step crosses an edge that is all walls."""
        lattice, (down, across) = self.lattice, self._laps()
        if self.neighbourhood.diagonals is None:
            return down, across
        costs, width, first = lattice.costs, lattice.width, lattice.origin
        last = lattice.index((lattice.height - 1, width - 1))
        top_and_bottom = costs[first : first + width], costs[last : last - width : -1]
        left_and_right = costs[first :: lattice.stride], costs[last :: -lattice.stride]
        return down * all(map(any, top_and_bottom)), across * all(map(any, left_and_right))

    @lazy
    def _rim(self) -> frozenset[int]:
        return frozenset(self.rim())

    @lazy
    def _table_reads(self) -> Sequence[list[_TableRead]]:
        """For each move from a cell, and into it: its offset, its table, and where to read that."""
        offsets = [self.lattice.offset(move.offset) for move in self.neighbourhood.out[0]]
        moves = list(zip(offsets, self.steps.tables, strict=True))
        out = [(offset, table.factors, 0, table.barred) for offset, table in moves]
        return out, [(-offset, table.factors, -offset, table.barred) for offset, table in moves]

    @lazy
    def _allowed_by(self) -> Sequence[Callable[[int], list[bool]]]:
        return [lru_cache(_MASKS_KEPT)(layout.allows) for layout in self.layouts]

    @lazy
    def _portals_at(self) -> Sequence[dict[Point, list[Point]]]:
        """The exit of each entrance, and the entrances of each exit."""
        entrances: dict[Point, list[Point]] = {}
        for entrance, end in self.portals:
            entrances.setdefault(end, []).append(entrance)
        return {entrance: [end] for entrance, end in self.portals}, entrances

    @lazy
    def _links_at(self) -> Sequence[dict[int, dict[int, float | None]]]:
        """For each index the offset and the cost of each link from it, and of each into it."""
        out: dict[int, dict[int, float | None]] = {}
        into: dict[int, dict[int, float | None]] = {}
        links = self.steps.links or {}
        starts, ends = (self.lattice.indexes(map(itemgetter(it), links)) for it in (0, 1))
        for start, end, cost in sorted(zip(starts, ends, links.values(), strict=True)):
            out.setdefault(start, {})[end - start] = cost
            into.setdefault(end, {})[start - end] = cost
        return out, into

    @lazy
    def _blocks(self) -> _Blocks | None:
        lattice, neighbourhood = self.lattice, self.neighbourhood
        if lattice.axes != 2 or self.margins != (0, 0) or self.steps.tables:
            return None
        size = memoryview(lattice.costs).itemsize
        block = Struct(f"{(lattice.stride - 3) * size}x".join([f"{3 * size}s"] * 3))
        learnt: list[dict[object, list[Point]]] = [{} for _ in neighbourhood.out]
        reading = block.unpack_from, lattice.costs, lattice.stride, size
        return *reading, self.irregular, neighbourhood.axis, [learnt[0], learnt[-1]]


def _any_cell(cell: Point) -> bool:
    return True


def _moved(steps: Steps, lattice: Lattice, cell: Point, offset: Point) -> Point:
    """The cell at an offset, round the edges that wrap."""
    if lattice.axes != 2:
        return tuple(map(add, cell, offset))
    row, column = cell[0] + offset[0], cell[1] + offset[1]
    rows_wrap, columns_wrap = steps.wraps
    return (
        row % lattice.height if rows_wrap else row,
        column % lattice.width if columns_wrap else column,
    )


def label_to(cell: Point) -> str:
    """The label of a move that has no direction."""
    return "to " + ",".join(map(str, cell))
