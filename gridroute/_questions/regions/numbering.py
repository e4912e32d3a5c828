"""Numbering the regions of a world, and keeping the region numbers right as its cells change.

A *region* is a set of states that can all reach each other.
Region numbers begin at 1, and walls have 0.
"""

import re
from array import array
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import singledispatch
from itertools import count, filterfalse
from math import inf
from typing import Any, NamedTuple

from ..._engine.components import strong_components
from ..._kernels import DECLINED
from ..._kernels.select import KERNELS, first_answer, is_worth_repairing
from ..._space import Moves, Space
from ..._space.board.stepper import Stepper
from ..._space.board.steps import StepSpace
from ..._space.space import DenseSpace
from ..._world import Lattice

_RUN = re.compile(rb"\x01+")
_CELLS_PER_VISIT = 100  # So many cells are numbered anew in the time that a repair visits one.
_CELLS_PER_EDIT = 400  # The same for the time of an average edit.
_LEAST_EDITS, _LEAST_VISITS = 32, 200  # On any board, a repair may take so many.


class Numbering(NamedTuple):
    """The region number of each state, and the size of each region."""

    region_of: "array[int]"
    sizes: dict[int, int]


def number_of(space: Space[Any], place: Any) -> int:
    """The index of a cell or the number of a node, whatever the states of the rule are."""
    if space.lattice:
        return space.lattice.checked_index(place)
    assert space.graph
    return space.graph.number(place)


@singledispatch
def regions_of(space: Space[Any], earlier: tuple[Space[Any], Numbering] | None) -> Numbering:
    """List every move, and find the strongly connected components."""
    size = len(space.lattice.costs if space.lattice else space.graph.nodes if space.graph else ())
    out: list[list[int]] = [[] for _ in range(size)]
    is_open, moves = bytearray(size), space.moves_by_place()
    for place in filterfalse(space.is_wall, space.all_places() or ()):
        is_open[number := number_of(space, place)] = 1
        out[number] = [number_of(space, end) for end, cost in moves(place) if cost < inf]
    return _numbering_of((it for it in strong_components(out) if is_open[it[0]]), size)


@regions_of.register(DenseSpace)
def _by_number(space: DenseSpace, earlier: object = None) -> Numbering:
    """The same where the states are those numbers, and fewer moves may do."""
    out = [
        list(space.neighbours(it, False)) if space.is_open(it) else [] for it in range(space.size)
    ]
    components = (it for it in strong_components(out) if space.is_open(it[0]))
    return _numbering_of(components, space.size)


@regions_of.register(StepSpace)
def _of_steps(space: StepSpace, earlier: tuple[Space[Any], Numbering] | None) -> Numbering:
    """Where all moves go both ways, repair the earlier numbering, or else unite runs of cells."""
    two_way, numbering = two_way_steps(space), None
    if two_way is None:
        return _by_number(space)
    before = earlier and earlier[0].signature == space.signature and earlier[0].lattice
    if earlier and before and is_worth_repairing(space):
        numbering = _repaired(two_way, before, earlier[1])
    if numbering is None:
        found = first_answer(KERNELS[space.family].regions, two_way, None)
        numbering = (
            number_runs(two_way, two_way.tables.open) if found is DECLINED else Numbering(*found)
        )
    space.remember_regions(numbering.region_of)
    return numbering


def _numbering_of(components: Iterable[Sequence[int]], size: int) -> Numbering:
    """Make each set of states a region."""
    region_of, sizes = array("i", [0]) * size, {}
    for region, component in enumerate(components, 1):
        sizes[region] = len(component)
        for number in component:
            region_of[number] = region
    return Numbering(region_of, sizes)


def two_way_steps(space: StepSpace) -> StepSpace | None:
    """A space with the same regions, whose moves all go both ways and depend only on their ends."""
    if space.has_tables or space.vital_corners():
        return None
    links = space.stepper.steps.links or {}
    portals, offsets = space.stepper.portals, {move.offset for move in space.neighbourhood.out[0]}
    is_two_way = (
        offsets == {move.offset for move in space.neighbourhood.into[0]}
        and {(b, a) for a, b in portals} == set(portals)
        and all(
            (b, a) in links and (links[b, a] is None) == (it is None)
            for (a, b), it in links.items()
        )
    )
    return space.without_corner_rule() if is_two_way else None


def number_runs(space: StepSpace, flags: bytes) -> Numbering:
    """Number the regions of some cells of a two-way space, by uniting their runs along the rows."""
    stepper, regular = space.stepper, bytearray(flags)
    singles = [index for index in {*stepper.irregular, *stepper.rim()} if flags[index]]
    for index in singles:
        regular[index] = 0
    lines = stepper.layouts[0].neighbours
    if not any(offset == 1 for _, offset in lines[0]):  # A leaper's runs are single cells.
        singles, regular = (
            [index for index, flag in enumerate(flags) if flag],
            bytearray(len(flags)),
        )
    runs = sorted([*map(re.Match.span, _RUN.finditer(regular)), *((it, it + 1) for it in singles)])
    starts, parents = [start for start, _ in runs], list(range(len(runs) + 1))
    moves = stepper.numbered_moves(reverse=False)
    pairs = [(index, end) for index in singles for end, _ in moves(index) if flags[end]]
    for one, other in *_touching_runs(space, bytes(regular)), *pairs:
        a, b = bisect_right(starts, one), bisect_right(starts, other)  # Runs count from 1.
        while a != parents[a]:
            parents[a] = parents[parents[a]]
            a = parents[a]
        while b != parents[b]:
            parents[b] = parents[parents[b]]
            b = parents[b]
        if a < b:
            parents[b] = a
        else:
            parents[a] = b
    region_of, sizes = array("i", [0]) * len(flags), dict[int, int]()
    one_cell = array("i", [0])
    for run, (start, end) in enumerate(runs, 1):
        # A parent comes before its children, so it already points at the root.
        one_cell[0] = region = parents[run] = parents[parents[run]]
        region_of[start:end] = one_cell * (end - start)
        sizes[region] = sizes.get(region, 0) + end - start
    return Numbering(region_of, sizes)


def _touching_runs(space: StepSpace, cells: bytes) -> Iterator[tuple[int, int]]:
    """A pair of cells for each stretch along which a move joins two runs."""
    lines, board = space.stepper.layouts[0].neighbours, int.from_bytes(cells, "little")
    for line, neighbours in enumerate(lines):
        origins = board
        if len(lines) > 1:
            origins &= int.from_bytes(space.stepper.lines(line), "little")
        for _, offset in neighbours:
            if 1 < offset < len(cells):
                joined = (origins & board >> 8 * offset).to_bytes(len(cells), "little")
                for index in map(re.Match.start, _RUN.finditer(joined)):
                    yield index, index + offset


def _repaired(space: StepSpace, before: Lattice, earlier: Numbering) -> Numbering | None:
    """The numbering of a two-way space from that of an earlier one; ``None`` if that is slower."""
    most = max(space.size // _CELLS_PER_EDIT, _LEAST_EDITS)
    edits = space.lattice.differences(before, most)
    if edits is None:
        return None
    cells, repair = space.tables.open, _Repair(space, earlier)
    toggled = [index for index in edits if bool(earlier.region_of[index]) != cells[index]]
    # Dig first, so that no region is parted only to be joined again.
    for index in sorted(toggled, key=lambda index: -cells[index]):
        if not (repair.dig(index) if cells[index] else repair.wall(index)):
            return None
    return Numbering(repair.region_of, repair.sizes)


class _Repair:
    """A copy of a numbering, edited a cell at a time. Each edit says if it kept to the budget."""

    def __init__(self, space: StepSpace, earlier: Numbering) -> None:
        self.region_of, self.sizes = earlier.region_of[:], earlier.sizes.copy()
        self._unused = filterfalse(self.sizes.__contains__, count(1))
        self._visits_left = max(space.size // _CELLS_PER_VISIT, _LEAST_VISITS)
        # The region numbers serve as the board, since just the walls have 0.
        region_of: Any = self.region_of
        board = space.lattice.with_costs(region_of, (1, 1))
        stepper = Stepper(space.stepper.steps, board, space.stepper.fences)
        self._moves: Moves[int] = stepper.numbered_moves(reverse=False)

    def dig(self, index: int) -> bool:
        """Open a cell. The regions around it all take the number of the largest."""
        region_of, sizes = self.region_of, self.sizes
        region_of[index] = region = self._new_region(1)
        parts = {region_of[end]: end for end, _ in self._moves(index)} | {region: index}
        largest = max(parts, key=sizes.__getitem__)
        for region in parts.keys() - {largest}:
            self._visits_left -= sizes[region]
            if self._visits_left < 0:
                return False
            sizes[largest] += sizes.pop(region)
            region_of[parts[region]], waiting = largest, [parts[region]]
            while waiting:
                for end, _ in self._moves(waiting.pop()):
                    if region_of[end] == region:
                        region_of[end] = largest
                        waiting.append(end)
        return True

    def wall(self, index: int) -> bool:
        """Close a cell, and race a flood from each neighbour.

        Floods that meet become one. A flood that runs dry while others go on is a new region.
        """
        region_of, moves, region = self.region_of, self._moves, self.region_of[index]
        owners = {end: _Flood(end) for end, _ in moves(index) if end != index}
        region_of[index] = 0
        self.sizes[region] -= 1
        if not self.sizes[region]:
            del self.sizes[region]
        floods = deque(owners.values())
        while len(floods) > 1:
            self._visits_left -= 1
            if self._visits_left < 0:
                return False
            flood = floods.popleft()
            for end, _ in moves(flood.waiting.popleft()):
                other = owners.get(end)
                if other is None:
                    owners[end] = flood
                    flood.cells.append(end)
                    flood.waiting.append(end)
                elif other is not flood:
                    floods.remove(other)
                    owners.update(dict.fromkeys(other.cells, flood))
                    flood.cells += other.cells
                    flood.waiting += other.waiting
            if flood.waiting or not floods:
                floods.append(flood)
            else:
                self.sizes[region] -= len(flood.cells)
                new = self._new_region(len(flood.cells))
                for cell in flood.cells:
                    region_of[cell] = new
        return True

    def _new_region(self, size: int) -> int:
        region = next(self._unused)
        self.sizes[region] = size
        return region


class _Flood:
    __slots__ = ("cells", "waiting")

    def __init__(self, seed: int) -> None:
        self.cells, self.waiting = [seed], deque([seed])
