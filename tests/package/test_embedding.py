"""Living inside someone else's program: threads, interruptions, memory and imports."""

import gc
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import DIAGONALS

from gridroute import Grid, Slide, Step, distance_field, find_path


def world(size=48):
    rng = random.Random(0)
    grid = Grid.from_mask([[rng.random() > 0.3 for _ in range(size)] for _ in range(size)])
    rules = [Slide(grid), *(Step(grid, diagonals=diagonals) for diagonals in DIAGONALS)]
    cells = [
        (row, column) for row in range(size) for column in range(size) if grid.cost((row, column))
    ]
    return [(rule, *rng.sample(cells, 2)) for _ in range(30) for rule in rules]


def answers(queries):
    return [find_path(*query) for query in queries]


def test_eight_threads_on_one_new_grid():
    queries, barrier, interval = world(), threading.Barrier(8), sys.getswitchinterval()

    def work(shift):
        barrier.wait()
        found = answers(queries[shift:] + queries[:shift])
        return found[-shift:] + found[:-shift]

    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(work, range(1, 9))) == [answers(world())] * 8
    finally:
        sys.setswitchinterval(interval)


def test_an_interrupt_at_any_call_leaves_the_grid_usable():
    expected = answers(world(24)[:15])
    for calls in range(1, 900, 7):
        queries, left = world(24)[:15], iter(range(calls))

        def interrupt(frame, event, argument, left=left):
            if not frame.f_code.co_flags & 0x20 and next(left, None) is None:  # Not a generator.
                raise KeyboardInterrupt

        previous = sys.gettrace()
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            sys.settrace(interrupt)
            answers(queries)
        sys.settrace(previous)
        assert answers(queries) == expected


def test_an_error_in_a_users_rule_passes_through():
    class Faulty(Step):
        def moves(self, state):
            if state == (0, 2):
                raise ZeroDivisionError
            return super().moves(state)

    grid = Grid.from_text("....")
    with pytest.raises(ZeroDivisionError):
        find_path(Faulty(grid), (0, 0), (0, 3))
    assert find_path(grid, (0, 0), (0, 3)).cost == 3


def test_memory_stays_flat_over_100_000_queries_and_edits():
    rng, grid = random.Random(0), Grid.from_text(["." * 14] * 4)
    cells, blocks = [(row, column) for row in range(4) for column in range(14)], []
    for _ in range(5):
        for turn in range(20_000):
            grid = grid.with_cells({rng.choice(cells): rng.choice([None, 1, 1, 1])})
            find_path(grid, rng.choice(cells), rng.choice(cells))
            if not turn % 50:
                distance_field(grid, rng.choice(cells))
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    assert blocks[-1] - blocks[0] < 500


def test_importing_loads_nothing_extra_and_prints_nothing():
    script = """
import sys
before = set(sys.modules)
import gridroute
assert "gridroute._engine" not in sys.modules
gridroute.minimum_moves("..", 0, 0, 0, 1)
print(*set(sys.modules) - before)
"""
    result = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    (line,) = result.stdout.splitlines()
    loaded = set(line.split())
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"gridroute"}
    assert not loaded & {"gridroute.draw", "gridroute._cli", "argparse"}
    assert not loaded & {
        "gridroute._crowds.agents",
        "gridroute._crowds.lemin",
        "gridroute._crowds.flow",
    }
    assert not result.stderr
