"""A flow over time, in which a set of times is one integer with a bit for each."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from .network import Network, Run

_RUN_OF_BITS = re.compile("1+")


class Timetable:
    """How many set out along each arc at each time.

    Attributes:
        used, full: For each arc, the times when anybody does, and when no more can.
    """

    def __init__(self, network: Network) -> None:
        self._capacities = network.capacities
        self._times_by_rate: list[dict[int, int]] = [{} for _ in network.tails]
        self.used = [0] * len(network.tails)
        self.full = [0] * len(network.tails)

    def room(self, arc: int, way: int, times: int) -> int:
        """How many can be added to an arc at all of some times; with a ``way`` of -1, taken off."""
        rates = [rate for rate, its in self._times_by_rate[arc].items() if its & times]
        return self._capacities[arc] - max(rates, default=0) if way > 0 else min(rates)

    def add(self, arc: int, times: int, change: int) -> None:
        """Change the rate of an arc at some times."""
        before, after = self._times_by_rate[arc], dict[int, int]()
        for rate, its in (0, times ^ times & self.used[arc]), *before.items():
            changed = its & times
            for new_rate, part in (rate, its ^ changed), (rate + change, changed):
                if new_rate and part:
                    after[new_rate] = after.get(new_rate, 0) | part
        self._times_by_rate[arc] = after
        self.used[arc] = sum(after.values())
        self.full[arc] = after.get(self._capacities[arc], 0)

    def runs(self) -> Iterator[Run]:
        """The whole flow."""
        for arc, times_by_rate in enumerate(self._times_by_rate):
            for rate, times in times_by_rate.items():
                for run in _RUN_OF_BITS.finditer(f"{times:b}"[::-1]):
                    yield Run(arc, *run.span(), rate)


def shifted(times: int, delay: int) -> int:
    """The same times, so much later."""
    return times << delay if delay >= 0 else times >> -delay


def earliest(times: int, count: int) -> int:
    """The first so many of some times."""
    if times.bit_count() <= count:
        return times
    ends = range(times.bit_length())
    end = bisect_left(ends, count, key=lambda end: (times & (1 << end) - 1).bit_count())
    return times & (1 << end) - 1
