"""Building an index, step by step."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from .._space import NumberedSpace
from .blocks import Table, table_of
from .dissection import Dissection, dissect
from .index import BlockTable, Index, Side
from .labels import HubArcs, hops_of, labels_of, shortcuts_of
from .memory import Allowance, check_listing
from .network import WeightedArcs, network_of
from .vectors import Vector, near_of

_REPORTS = 300  # About how many times progress is reported.


class _Progress:
    """Reports the work of some stages that take about equally long."""

    def __init__(self, report: Callable[[int, int], object], stages: int) -> None:
        self._report, self._per_stage = report, _REPORTS // stages
        self._total, self._stage, self._done = self._per_stage * stages, -1, 0

    def stage(self, work: int) -> Callable[[int], None]:
        """Begin the next stage, and return the function to tell of each piece of its work."""
        self._stage += 1
        done = 0

        def advance(amount: int) -> None:
            nonlocal done
            done += amount
            self._reach(self._per_stage * self._stage + self._per_stage * done // (work + 1))

        return advance

    def finish(self) -> None:
        self._reach(self._total)

    def _reach(self, done: int) -> None:
        if done > self._done:
            self._done = done
            self._report(done, self._total)


def build_index(
    space: NumberedSpace[Any], max_memory: float, report: Callable[[int, int], object]
) -> Index:
    """Index a space, or refuse it before the long work."""
    states, progress = space.count_open(), _Progress(report, stages=3)
    check_listing(states, max_memory)
    network = network_of(space)
    units, bits = network.units, network.units.bits
    directions = [network.out] if network.into is network.out else [network.out, network.into]
    allowance = Allowance(max_memory, space.size, states, bits, len(directions))
    dissection = dissect(network, allowance, progress.stage(states))
    del network

    advance = progress.stage(len(directions) * len(dissection.blocks))
    tables = [list(_tables(dissection, into, bits, advance)) for into in reversed(directions)]
    links = [_links(dissection, out) for out in directions]
    exit_rows = _exit_rows(dissection)
    shortcuts = [
        _shortcuts(dissection, exit_rows, *side, bits) for side in zip(links, tables, strict=True)
    ]

    advance = progress.stage((1 + 2 * len(directions)) * len(dissection.states))
    labels = labels_of(dissection, shortcuts, bits, advance)
    outward, *inward = map(
        partial(_side, dissection, exit_rows, bits, advance), labels, links, tables
    )
    progress.finish()
    return Index(
        units,
        *_homes(dissection, space.size),
        hubs=array("I", dissection.states),
        lineages=[block.lineage for block in dissection.blocks] + dissection.lineages[::-1],
        exit_rows=exit_rows,
        outward=outward,
        inward=inward[0] if inward else outward,
        states=states,
        size=allowance.used,
    )


def _side(
    dissection: Dissection,
    exit_rows: Sequence[HubArcs],
    bits: int,
    advance: Callable[[int], None],
    labels: list[Vector],
    links: list[HubArcs],
    tables: list[Table],
) -> Side:
    blocks = [
        BlockTable(*table, [labels[hub] for hub in exits], exits, states)
        for table, (states, exits, _) in zip(tables, dissection.blocks, strict=True)
    ]

    def choices(hub: int) -> HubArcs:
        hops = list(links[hub])
        for block, row in exit_rows[hub]:
            weights = map(near_of(bits).__sub__, blocks[block].row(row))
            hops += zip(blocks[block].exits, weights, strict=True)
        return hops

    hops = list(hops_of(labels, map(choices, range(len(labels))), bits, advance))
    return Side(labels, hops, [tuple([hub for hub, _ in arcs]) for arcs in links], blocks)


def _tables(
    dissection: Dissection, into: Sequence[WeightedArcs], bits: int, advance: Callable[[int], None]
) -> Iterator[Table]:
    for states, exits, _ in dissection.blocks:
        yield table_of(states, [dissection.states[hub] for hub in exits], into, bits)
        advance(1)


def _links(dissection: Dissection, out: Sequence[WeightedArcs]) -> list[HubArcs]:
    """The moves from each hub straight to another."""
    hub_at = dissection.hub_at
    links: list[HubArcs] = []
    for state in dissection.states:
        ends = ((state + step, weight) for step, weight in out[state])
        links.append(tuple([(hub_at[end], weight) for end, weight in ends if end in hub_at]))
    return links


def _exit_rows(dissection: Dissection) -> list[HubArcs]:
    """The blocks that each hub is an exit of, with its row in their tables."""
    exit_rows: list[list[tuple[int, int]]] = [[] for _ in dissection.states]
    for number, (states, exits, _) in enumerate(dissection.blocks):
        for row, hub in enumerate(exits, len(states)):
            exit_rows[hub].append((number, row))
    return list(map(tuple, exit_rows))


def _shortcuts(
    dissection: Dissection,
    exit_rows: Sequence[HubArcs],
    links: Sequence[HubArcs],
    tables: Sequence[Table],
    bits: int,
) -> list[int]:
    """For each hub, the routes to its ancestors that take one move or cross one block."""
    depths, near, vectors = dissection.depths, near_of(bits), []
    for hub, depth in enumerate(depths):
        routes = [(depths[other], near - weight) for other, weight in links[hub] if other < hub]
        for block, row in exit_rows[hub]:
            states, exits, _ = dissection.blocks[block]
            after, first = row - len(states) + 1, row * len(exits)
            shallower = tables[block].nearness[first + after : first + len(exits)]
            routes += zip(map(depths.__getitem__, exits[after:]), shallower, strict=True)
        vectors.append(shortcuts_of(depth, routes, bits))
    return vectors


def _homes(dissection: Dissection, size: int) -> tuple["array[int]", bytes]:
    """For each state its block and its number there; for a hub, the complement of its number."""
    homes, slots = array("i", [0]) * size, bytearray(size)
    for number, block in enumerate(dissection.blocks):
        for slot, state in enumerate(block.states):
            homes[state], slots[state] = number, slot
    for hub, state in enumerate(dissection.states):
        homes[state] = ~hub
    return homes, bytes(slots)
