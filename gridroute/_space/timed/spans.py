"""The times at which one place is closed. The times between them are its *safe intervals*."""

from bisect import bisect_right
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from ..._costs import is_exact, with_slack


class Span(NamedTuple):
    """From ``begin`` up to, but not including, ``end``; and again after ``every`` so long."""

    begin: float
    end: float
    every: float = inf


def just_after(time: float) -> float:
    """A time that is not before any with which it ought to tie, so that 0.7 + 0.1 is at 0.8."""
    return time if is_exact(time) else with_slack(time)


class Spans:
    """The union of some spans.

    Attributes:
        repeating: The spans that repeat.
        shut: The time from which the place is known to stay closed; else infinity.
    """

    def __init__(self, spans: Iterable[Span]) -> None:
        self._begins: list[float] = []
        self._ends: list[float] = []
        self.repeating: list[Span] = []
        for begin, end, every in sorted(set(spans)):
            if begin == end:
                continue
            if every < inf and end - begin < every:
                self.repeating.append(Span(begin, end, every))
                continue
            end = inf if every < inf else end
            if self._ends and begin <= self._ends[-1]:
                self._ends[-1] = max(self._ends[-1], end)
            else:
                self._begins.append(begin)
                self._ends.append(end)
        self.shut = self._begins[-1] if self._ends and self._ends[-1] == inf else inf
        self._begins.append(inf)

    def around(self, time: float) -> tuple[float, float]:
        """If the place is open at a time: that time, and when it next closes.

        If it is closed, the first is a later time, before which it is sure to stay so.
        """
        late = time if type(time) is int else just_after(time)
        later = bisect_right(self._begins, late)
        opens, closes = time, self._begins[later]
        if later and late < self._ends[later - 1]:
            opens = self._ends[later - 1]
        for begin, end, every in self.repeating:
            if late >= begin:
                rounds = (late - begin) // every
                if late < (until := end + rounds * every) and until > opens:
                    opens = until
                begin += (rounds + 1) * every
            if begin < closes:
                closes = begin
        return opens, closes


def is_open(spans: Spans | None, time: float) -> bool:
    """Whether no span covers a time."""
    return spans is None or spans.around(time)[0] == time
