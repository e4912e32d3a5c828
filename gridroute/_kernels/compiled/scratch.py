"""What a search writes to. Each thread has its own, which a search leaves as it found it.

A loop comes back to Python every few milliseconds, so that Ctrl-C is heard, and whenever it needs
something. All that it knows is in these arrays, so it can then go on.
"""

import threading
from collections.abc import Callable, Mapping
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ..._costs import MOST_EXACT
from . import MOST_MOVES
from .frontier import BASE, EXACT, IN_BUCKETS, SCALE, Frontier, enlarged, new_frontier, push
from .native import Floats, Indexes, Ints, helper, loop, signed, unsigned, zeros

# Why a loop has returned. From 0 on, it needs the moves of the state that has this number.
DONE, PAUSED, FULL, THRASHING = range(-4, 0)
SEEN, QUEUED, EXPANDED, TARGETS, PENALISED = range(5)  # The places in ``counts``.
SLICE = 100_000  # About so many moves are tried between two pauses.

_MOST_KEPT = 2**22  # States. A larger search gives its memory back.
_local = threading.local()


class Marks(NamedTuple):
    """What is known of each state.

    Attributes:
        parents: 0 until a state is seen, and then its parent plus 1; a source is its own parent.
            It is negated while the state has been expanded at its present total.
        totals: They count only for the states that are seen, and lack the state's own penalty.
        seen: Those states, the sources first.
        counts: How many are seen, how many of the sources are queued, how many times one was
            expanded, how many targets are still waited for, and how many states have a penalty.
        choices: The moves of the cell in hand that may improve their ends.
    """

    parents: Ints
    totals: Floats
    penalties: Floats
    seen: Indexes
    counts: Indexes
    choices: Indexes


@helper
def improves(marks: Marks, state: int, total: float, margin: float) -> bool:
    """Whether a total is the first for a state, or less than its own by more than noise."""
    return bool((marks.parents[state] == 0) | (total * margin < marks.totals[state]))


@helper
def reach(marks: Marks, state: int, parent: int, total: float) -> None:
    """Note a better way to a state."""
    marks.seen[marks.counts[SEEN]] = state  # It stays there only if it is new.
    marks.counts[SEEN] += unsigned(marks.parents[state] == 0)
    marks.parents[state], marks.totals[state] = signed(parent) + 1, total


@helper
def is_thrashing(marks: Marks, frontier: Frontier) -> bool:
    """Count an expansion. Costs that nearly tie can make a bucket expand its states very often."""
    marks.counts[EXPANDED] += 1
    return bool(marks.counts[EXPANDED] > 4 * marks.counts[SEEN] and frontier.window[SCALE] < EXACT)


def new_marks(size: int) -> Marks:
    """Marks for so many states, of which none is seen."""
    kinds = np.int32, np.float64, np.float64, unsigned
    parents, totals, penalties, seen = (zeros(size + 1, kind) for kind in kinds)
    return Marks(
        parents, totals, penalties, seen, np.zeros(5, unsigned), np.zeros(MOST_MOVES, unsigned)
    )


EXAMPLES = new_marks(1), new_frontier(1)


@loop(*EXAMPLES)
def _clear(marks: Marks, frontier: Frontier) -> None:
    if 16 * marks.counts[SEEN] > len(marks.parents):
        marks.parents.fill(0)
    else:
        for at in range(marks.counts[SEEN]):
            marks.parents[marks.seen[at]] = 0
    if frontier.counts[IN_BUCKETS]:
        frontier.heads.fill(0)
    marks.counts.fill(0)
    frontier.counts.fill(0)


@loop(*EXAMPLES)
def _make_exact(marks: Marks, frontier: Frontier) -> None:
    """Queue the waiting states anew, in exact order. A total is never above a priority."""
    frontier.heads.fill(0)
    frontier.counts.fill(0)
    frontier.window[BASE], frontier.window[SCALE] = -inf, EXACT
    for at in range(marks.counts[SEEN]):
        state = marks.seen[at]
        if marks.parents[state] > 0:
            push(frontier, state, marks.totals[state])


class Scratch:
    """The marks and the frontier of one search at a time, with views that Python reads quickly."""

    def __init__(self, size: int) -> None:
        self.size, self.marks, self.frontier = size, new_marks(size), new_frontier(1024)
        self.route, self.lines = zeros(size, np.int32), _view(zeros(3 * size, np.int32))
        self.parents, self.totals, self.penalties, self.seen, self.counts, _ = map(
            _view, self.marks
        )
        self._window = _view(self.frontier.window)
        self._penalised: Mapping[int, float] = {}

    def run(self, advance: Callable[..., int], *arguments: Any, fill: Any = None) -> None:
        """Call a loop until it is done. ``fill`` lists the moves of a state."""
        while (why := advance(self.marks, self.frontier, *arguments)) != DONE:
            if why >= 0:
                fill(why)
            elif why == FULL:
                self.frontier = enlarged(self.frontier, 0)
            elif why == THRASHING:
                self.frontier = enlarged(self.frontier, self.counts[SEEN])
                _make_exact(self.marks, self.frontier)

    def reached(self) -> Indexes:
        """The states that were seen."""
        return self.marks.seen[: self.counts[SEEN]]

    def total(self, state: int) -> float:
        """The total of a state; infinity if it was not seen."""
        total: float = self.totals[state] if self.parents[state] else inf
        return total

    def release(self) -> None:
        """Leave it for this thread's next search. After an exception it is simply dropped."""
        if self.counts[SEEN] <= _MOST_KEPT:
            _clear(self.marks, self.frontier)
            penalties = self.penalties
            for state in self._penalised:
                penalties[state] = 0.0
            _local.scratch = self


def begin(
    size: int, seeds: Mapping[int, float], penalties: Mapping[int, float], scale: float, base: float
) -> Scratch:
    """This thread's scratch, with the sources and the penalties written in."""
    scratch: Scratch | None = vars(_local).pop("scratch", None)
    if scratch is None or scratch.size < size:
        scratch = Scratch(size)
    parents, totals, seen, extras = scratch.parents, scratch.totals, scratch.seen, scratch.penalties
    for at, (state, seed) in enumerate(seeds.items()):
        seen[at], parents[state], totals[state] = state, state + 1, seed
    for state, penalty in penalties.items():
        try:
            extras[state] = penalty
        except ValueError:  # It is an int beyond any double. No total with it in is used.
            extras[state] = MOST_EXACT
    scratch.counts[SEEN], scratch.counts[PENALISED] = len(seeds), len(penalties)
    scratch._penalised = penalties
    scratch._window[BASE], scratch._window[SCALE] = base, scale
    return scratch


def _view(array: Any) -> Any:
    return memoryview(array)
