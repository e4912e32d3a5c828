"""The costs to many goals at once: their labels turned sideways, with a lane for each goal."""

from collections.abc import Sequence
from itertools import takewhile, zip_longest
from typing import NamedTuple

from .dissection import Cut, Lineage
from .lanes import Lanes, Vector, vector_of


class _Columns(NamedTuple):
    """For each hub of a cut, its nearness to the goals within, which have consecutive ranks."""

    ranks: slice
    lanes: Lanes
    by_hub: list[Vector]


class Goals:
    """Some states, each given by its lineage and its whole label."""

    def __init__(self, ends: Sequence[tuple[Lineage, Vector]], bits: int) -> None:
        order = sorted(range(len(ends)), key=lambda place: ends[place][0])
        self._ranks = sorted(range(len(ends)), key=order.__getitem__)
        within: dict[Cut, list[int]] = {}
        for rank, place in enumerate(order):
            for cut in ends[place][0]:
                within.setdefault(cut, []).append(rank)
        self._columns = {}
        for cut, ranks in within.items():
            parts = [ends[order[rank]][1][cut.depth : cut.end] for rank in ranks]
            by_hub = [vector_of(bits, column) for column in zip_longest(*parts, fillvalue=0)]
            span = slice(ranks[0], ranks[-1] + 1)
            self._columns[cut] = _Columns(span, Lanes(bits, len(ranks)), by_hub)

    def nearness_from(self, lineage: Lineage, label: Vector) -> list[int]:
        """The nearness of each goal to a state, by the best hub that they share."""
        best = [0] * len(self._ranks)
        for cut in takewhile(self._columns.__contains__, lineage):
            ranks, lanes, by_hub = self._columns[cut]
            by_cut = lanes.best_of(by_hub, label[cut.depth : cut.end])
            best[ranks] = map(max, best[ranks], by_cut)
        return [best[rank] for rank in self._ranks]
