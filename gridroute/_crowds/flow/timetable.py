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
        if not times & self.used[arc]:
            return self._capacities[arc]
        rates = [rate for rate, its in self._times_by_rate[arc].items() if its & times]
        return self._capacities[arc] - max(rates) if way > 0 else min(rates)

    def add(self, arc: int, times: int, change: int) -> None:
        """Change the rate of an arc at some times."""
        times_by_rate, in_use = self._times_by_rate[arc], times & self.used[arc]
        moved = [(change, times ^ in_use)]
        if in_use:
            for rate, its in list(times_by_rate.items()):
                if changed := its & in_use:
                    moved.append((rate + change, changed))
                    times_by_rate[rate] ^= changed
                    if its == changed:
                        del times_by_rate[rate]
        self.used[arc] |= times
        for rate, its in moved:
            if not rate:
                self.used[arc] ^= its
            elif its:
                times_by_rate[rate] = times_by_rate.get(rate, 0) | its
        self.full[arc] = times_by_rate.get(self._capacities[arc], 0)

    def runs(self) -> Iterator[Run]:
        """The whole flow."""
        for arc, times_by_rate in enumerate(self._times_by_rate):
            for rate, times in times_by_rate.items():
                end = times.bit_length()
                for run in _RUN_OF_BITS.finditer(f"{times:b}"):
                    yield Run(arc, end - run.end(), end - run.start(), rate)


def shifted(times: int, delay: int) -> int:
    """The same times, so much later."""
    return times << delay if delay >= 0 else times >> -delay


def latest(times: int, count: int) -> int:
    """The last so many of some times."""
    if times.bit_count() <= count:
        return times
    first = times.bit_length() - count
    if (times >> first).bit_count() < count:
        first = bisect_left(range(first), -count, key=lambda first: -(times >> first).bit_count())
    return times >> first << first
