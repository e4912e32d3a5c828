"""`accelerate`: the two modes agree, and the compiled one keeps the same promises."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import pairwise
from math import inf
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from helpers import DIAGONALS, close, searches
from worlds import (
    avoiding,
    distances,
    graph_of,
    random_avoid,
    random_graph_world,
    random_grid_world,
    random_volume_world,
)

import gridroute
from gridroute import (
    Graph,
    Grid,
    InvalidInputError,
    MoveRule,
    Step,
    accelerate,
    distance_field,
    distance_matrix,
    find_nearest,
    find_path,
    find_paths,
)
from gridroute._kernels import acceleration


def in_both_modes(ask, *arguments, **options):
    answers = []
    for is_on in False, True:
        accelerate(is_on)
        answers.append(ask(*arguments, **options))
    return answers


def run(program, **environment):
    command = [sys.executable, "-W", "error", "-c", program]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return done.stdout


@pytest.mark.parametrize("world", [random_grid_world, random_volume_world, random_graph_world])
def test_costs_and_their_types_are_the_same(rng, world):
    for _ in range(120):
        rule, graph, *_ = world(rng)
        if not graph:
            continue
        start, *goals = rng.choices(list(graph), k=rng.choice([2, 2, 5]))
        avoid = random_avoid(rng, list(graph)) if rng.random() < 0.4 else None
        options = {"avoid": avoid, "max_cost": rng.choice([None, None, 3, 7.5])}
        plain, fast = in_both_modes(find_nearest, rule, start, goals, **options)
        assert bool(plain) == bool(fast)
        if plain:
            wary = avoiding(graph, avoid or [], [start, *goals])
            assert close(fast.cost, nx.path_weight(wary, fast.states, "weight"))
            assert close(fast.cost, plain.cost)
            is_a_tie = world is random_graph_world and fast.states != plain.states
            assert type(fast.cost) is type(plain.cost) or is_a_tie
            assert fast == find_nearest(rule, start, goals, **options)
        seeds = {it: rng.choice([0, 0, 0, -3, 2.5]) for it in goals}
        options |= {"seeded": True, "reverse": rng.random() < 0.5}
        plain, fast = in_both_modes(distance_field, rule, seeds, **options)
        assert dict(fast) == pytest.approx(dict(plain))
        route = type(plain).path_from if options["reverse"] else type(plain).path_to
        for place in plain:
            if type(fast[place]) is not type(plain[place]):
                assert world is random_graph_world
                assert route(fast, place).states != route(plain, place).states


@pytest.mark.parametrize("diagonals", ["never", *DIAGONALS])
@pytest.mark.parametrize("walls", [0.001, 0.05, 0.3])
def test_jumps_longer_than_the_table_holds(rng, diagonals, walls):
    shape = rng.choice([(9, 400), (400, 9), (150, 150)])
    grid = Grid.from_costs(np.random.default_rng(rng.randrange(99)).random(shape) > walls)
    price = rng.choice([1, 2**0.5, 1.5, 2])
    for _ in range(2):
        rule = Step(
            grid, diagonals=diagonals, **{"diagonal_cost": price} if diagonals != "never" else {}
        )
        start = max(grid_cells(grid, rng), key=lambda it: -sum(it))
        accelerate(False)
        known = distance_field(rule, [start])
        accelerate()
        for goal in grid_cells(grid, rng):
            path = find_path(rule, start, goal)
            assert close(path.cost if path else inf, known.get(goal, inf))
            moves = pairwise(path.states if path else ())
            assert not path or close(path.cost, sum(dict(rule.moves(a))[b] for a, b in moves))
        grid = grid.with_cells(dict.fromkeys(grid_cells(grid, rng), 0))


def grid_cells(grid, rng):
    cells = ((rng.randrange(grid.height), rng.randrange(grid.width)) for _ in range(25))
    return [cell for cell in cells if grid.cost(cell)]


def test_a_route_does_not_depend_on_earlier_queries(rng):
    accelerate()
    cells = np.random.default_rng(0).random((200, 200)) > 0.02
    warm = Step(Grid.from_costs(cells), diagonals="both-open")
    for pair in pairwise(grid_cells(warm.grid, rng)):
        fresh = Step(Grid.from_costs(cells), diagonals="both-open")
        assert find_path(warm, *pair) == find_path(fresh, *pair)


def test_costs_that_nearly_tie_are_not_searched_again_and_again(monkeypatch):
    accelerate()
    from gridroute._kernels.compiled import scratch

    counts, release = [], scratch.Scratch.release
    monkeypatch.setattr(
        scratch.Scratch, "release", lambda it: (counts.append([*it.counts]), release(it))
    )
    grid = Grid.from_costs(1 + np.random.default_rng(0).random((150, 150)) * 1e-7)
    plain, fast = in_both_modes(find_path, grid, (0, 0), (149, 149))
    assert close(plain.cost, fast.cost)
    assert counts[-1][scratch.EXPANDED] < 6 * 150**2


@pytest.mark.parametrize("huge", [2**53 + 1, 10**30, 10**400])
def test_whole_numbers_beyond_doubles_stay_exact(huge):
    accelerate()
    line = Grid.from_text("...")
    assert find_path(line, (0, 0), (0, 2), max_cost=huge).cost == 2
    if huge < 10**100:
        graph = Graph.from_edges([(0, 1, huge), (1, 2, 1)])
        assert find_path(graph, 0, 2).cost == distance_field(graph, [0])[2] == huge + 1
        assert find_path(line, (0, 0), (0, 2), avoid={(0, 1): huge}).cost == huge + 2
        assert distance_field(line, {(0, 0): -huge}, seeded=True)[0, 2] == 2 - huge
    assert find_path(Grid.from_text(["..."] * 40), (0, 0), (0, 2), avoid={(0, 1): huge}).cost == 4


def test_a_frontier_that_outgrows_its_arrays():
    accelerate()
    star = Graph.from_edges([(0, leaf, leaf) for leaf in range(1, 5000)])
    assert distance_matrix(star, [7], [0, 4999]) == [[7, 5006]]
    grid = Grid.from_costs(np.ones((100, 100)))
    assert set(distance_field(grid, np.zeros((100, 100)), seeded=True).values()) == {0}


def test_a_goal_function_may_itself_search():
    accelerate()
    grid = Grid.from_costs(np.random.default_rng(0).integers(1, 5, (30, 30)))
    known = distances(graph_of(Step(grid)), [(0, 0)])
    path = find_nearest(grid, (0, 0), lambda cell: find_path(grid, (0, 0), cell).cost > 40)
    assert path.cost == min(cost for cost in known.values() if cost > 40)


def test_ctrl_c_is_heard_between_slices_and_spoils_nothing(monkeypatch):
    accelerate()
    from gridroute._kernels.compiled import floods

    grid, calls = Grid.from_costs(np.ones((700, 700))), []

    def advance(marks, *others):
        calls.append(int(marks.counts[0]))
        if len(calls) == 9:
            signal.raise_signal(signal.SIGINT)
        return compiled_advance(marks, *others)

    compiled_advance = floods.advance
    monkeypatch.setattr(floods, "advance", advance)
    with pytest.raises(KeyboardInterrupt):
        distance_field(grid, [(0, 0)], avoid=[(0, 1)])
    assert max(np.diff(calls)) < 50_000
    assert distance_field(grid, [(0, 0)])[0, 2] == 2


def test_threads_share_a_world_whose_arcs_are_still_to_be_listed(rng):
    accelerate()
    theirs = nx.convert_node_labels_to_integers(nx.grid_2d_graph(60, 60))
    pairs = [rng.sample(range(3600), 2) for _ in range(200)]
    with ThreadPoolExecutor(4) as pool:
        paths = find_paths(Graph.from_networkx(theirs), pairs, executor=pool)
    assert [it.cost for it in paths] == [nx.shortest_path_length(theirs, *it) for it in pairs]


class TellsTheMode(MoveRule):
    def moves(self, state):
        return [(state + 1, 1 + acceleration.is_on)]


def test_worker_processes_follow_the_caller():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for is_on in False, True, False:
            accelerate(is_on)
            assert find_paths(TellsTheMode(), [(0, 1)], executor=pool)[0].cost == 1 + is_on


def test_the_switch():
    grid = Grid.from_text(["." * 40] * 40)
    for is_on, kernel in (True, "jumps.path"), (False, "jump.path"):
        accelerate(is_on)
        with searches() as names:
            find_path(grid, (0, 0), (39, 39))
        assert names == [kernel]
    with pytest.raises(InvalidInputError):
        accelerate("no")


def test_a_short_query_copies_no_tables_of_factors():
    accelerate()
    table = np.full((100, 100), 1.5)
    rule = Step(Grid.from_costs(np.ones((100, 100))), offsets={(0, 1): table, (1, 0): table})
    with searches() as names:
        assert find_path(rule, (0, 0), (2, 2)).cost == 6
        assert len(distance_field(rule, [(0, 0)], max_cost=2)) == 3
        assert find_path(rule, (0, 0), (99, 99)).cost == 297
    assert names == ["astar.short_path", "buckets.small_field", "steps.path"]


def test_numba_is_imported_only_by_the_call_and_nothing_compiles_after_it():
    run("""
import sys, gridroute
from gridroute import *
accelerate(False)
def ask():
    grid = Grid.from_costs([[1.5] * 40] * 40)
    for rule in Step(grid, diagonals="always"), Step(grid, wrap=True), Hex(grid):
        find_path(rule, (0, 0), (30, 20)), distance_field(rule, [(0, 0)]), Regions(rule)
    find_path(Graph.from_edges([(1, 2)]), 1, 2)
ask()
assert not {"numba", "numpy"} & set(sys.modules)
accelerate()
from numba.core import event
with event.install_recorder("numba:compile") as recorder:
    ask()
assert not recorder.buffer
""")


def test_without_numba_it_says_what_to_install():
    message = run("""
import sys, gridroute
sys.modules["numba"] = None
try:
    gridroute.accelerate()
except gridroute.GridrouteError as error:
    print(error, gridroute.find_path(gridroute.Grid.from_text("." * 200), (0, 0), (0, 199)).cost)
""")
    assert "gridroute[fast]" in message
    assert message.endswith(" 199\n")


def test_it_works_where_no_cache_can_be_written(tmp_path):
    """A file in the place of each folder stops even the superuser."""
    ignored = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(
        Path(gridroute.__file__).parent, tmp_path / "gridroute", ignore=ignored
    )
    (blocker := package / "_kernels/compiled/__pycache__").touch()
    program = f"""
import sys
sys.path.insert(0, {str(tmp_path)!r})
import gridroute
gridroute.accelerate()
print(gridroute.find_path(gridroute.Grid.from_text("." * 200), (0, 0), (0, 199)).cost)
"""
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocker))
    assert run(program, **folders) == "199\n"
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the resident size from /proc")
def test_a_short_trip_on_a_huge_map_touches_little_memory():
    growth = run("""
import gridroute, numpy
from gridroute import *
def resident():
    return int(open("/proc/self/statm").read().split()[1]) * 4096
accelerate()
grid = Grid.from_costs(numpy.ones((6000, 6000), "u1"))
rules = Step(grid), Step(grid, diagonals="both-open"), Hex(grid), Step(grid, wrap=True)
before = resident()
for rule in rules:
    assert all(find_path(rule, (3000, 3000), goal) for goal in [(3003, 3005), (3020, 3030)])
    assert distance_field(rule, [(3000, 3000)], max_cost=9)
print(resident() - before)
""")
    assert int(growth) < 6000**2 / 3


def test_links_that_cost_more_than_doubles_hold_exactly():
    accelerate()
    links = {((0, 1), (0, 0)): 9e16, ((0, 1), (0, 2)): 2e16}
    rule = Step(Grid.from_costs([[1e15] * 3]), links=links)
    assert dict(distance_field(rule, (0, 1))) == {(0, 0): 9e16, (0, 1): 0, (0, 2): 2e16}
    assert find_nearest(rule, (0, 1), lambda cell: cell != (0, 1)).cost == 2e16
