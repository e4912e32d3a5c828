"""Timing side by side, and the rows that come of it."""

import gc
import os
import pathlib
import statistics
import time
import tracemalloc
from dataclasses import dataclass

from tqdm import tqdm

DATA = pathlib.Path(os.environ.get("GRIDROUTE_DATA", "data"))
NOISE = 1.25  # Two timings of the same work differ by up to this ratio.


@dataclass
class Row:
    """Seconds of gridroute and of a peer on the same work. `target` is the least ratio aimed at.

    If there is a `plain` time, then `ours` is accelerated and that is not.
    """

    work: str
    peer: str
    ours: float
    theirs: float
    target: float | None = None
    note: str = ""
    plain: float | None = None

    @property
    def ratio(self):
        return self.theirs / self.ours

    @property
    def met(self):
        is_no_slower = self.plain is None or self.ours < self.plain * NOISE
        return is_no_slower and (self.target is None or self.ratio >= self.target)


@dataclass
class Fact:
    """A figure that has no peer, and the most or the least that it is aimed at."""

    work: str
    value: float
    unit: str
    most: float | None = None
    least: float = 0

    @property
    def met(self):
        return self.least <= self.value and (self.most is None or self.value <= self.most)


def timed(function, *arguments, **options):
    """Return the seconds that one call takes, and its result."""
    began = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - began, result


def best(function, *arguments, repeat=3, **options):
    """The quickest of a few calls. Only for calls that keep nothing from one to the next."""
    return min(
        (timed(function, *arguments, **options) for _ in range(repeat)), key=lambda run: run[0]
    )


def average(one_pass):
    """Repeat a pass over the queries for at least a second, to even out the machine's moods.

    A pass returns (seconds, answer) for each query. Return the mean seconds, and the answers.
    """
    settle()
    times, began = [], time.perf_counter()
    while time.perf_counter() - began < 1:
        runs = one_pass()
        times += [seconds for seconds, _ in runs]
    return statistics.mean(times), [answer for _, answer in runs]


def in_turns(passes, rounds=5):
    """Run several passes in turn, again and again, so that all meet the same moods of the machine.

    For each pass, return the mean of its queries' quickest times, and the answers.
    """
    settle()
    times, answers = [[] for _ in passes], [None] * len(passes)
    for _ in range(rounds):
        for number, one_pass in enumerate(passes):
            seconds, answers[number] = zip(*one_pass(), strict=True)
            times[number].append(seconds)
    means = [statistics.fmean(map(min, zip(*each, strict=True))) for each in times]
    return list(zip(means, answers, strict=True))


def settle():
    """Hide all that exists from the garbage collector, so that no call pays to scan it."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def memory(function):
    """Return the megabytes that a call's result holds, and its peak."""
    gc.collect()
    tracemalloc.start()
    result = function()
    gc.collect()
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return held / 1e6, peak / 1e6


def progress(items, label):
    return tqdm(items, desc=label, leave=False, mininterval=1)


def evenly(items, count):
    count = min(count, len(items))
    return [items[(2 * rank + 1) * len(items) // (2 * count)] for rank in range(count)]


def family(work, rows, target=None):
    """The geometric mean of some rows."""
    ours = statistics.geometric_mean(row.ours for row in rows)
    theirs = statistics.geometric_mean(row.theirs for row in rows)
    plain = rows[0].plain and statistics.geometric_mean(row.plain for row in rows)
    peer = " or ".join(sorted({row.peer for row in rows}))
    return Row(work, peer, ours, theirs, target, f"geometric mean of {len(rows)}", plain)


def agree(what, ours, theirs, tolerance=1e-6):
    """Stop the run if two answers differ."""
    numbers = all(isinstance(answer, int | float) for answer in (ours, theirs))
    if abs(ours - theirs) > tolerance if numbers else ours != theirs:
        raise SystemExit(f"wrong answer on {what}: gridroute has {ours}, the other {theirs}")
