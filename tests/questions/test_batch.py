import multiprocessing
import pickle
import random
import threading
import time
from concurrent.futures import CancelledError, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import pytest
from distributed import Client, LocalCluster

from gridroute import (
    Graph,
    Grid,
    InvalidInputError,
    MoveRule,
    Step,
    Turning,
    distance_matrix,
    find_path,
    find_paths,
    prepare,
)


@contextmanager
def dask(as_client=False):
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
    ):
        yield client if as_client else client.get_executor()


EXECUTORS = {
    "threads": lambda: ThreadPoolExecutor(2),
    "processes": lambda: ProcessPoolExecutor(2),
    "spawn": lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
    "dask": dask,
    "dask client": lambda: dask(as_client=True),
    "multiprocessing": lambda: multiprocessing.Pool(2),
}


@pytest.fixture(scope="module", params=EXECUTORS)
def executor(request):
    with EXECUTORS[request.param]() as executor:
        yield executor


def batch(count):
    rng = random.Random(0)
    grid = Grid.from_mask([[rng.random() > 0.3 for _ in range(40)] for _ in range(40)])
    cells = [(rng.randrange(40), rng.randrange(40)) for _ in range(2 * count)]
    return Step(grid, diagonals="both-open"), list(zip(cells[::2], cells[1::2], strict=True))


def test_gives_the_serial_answers(executor):
    (rule, pairs), reports = batch(600), []
    paths = find_paths(
        rule, iter(pairs), executor=executor, progress=lambda *it: reports.append(it)
    )
    assert paths == find_paths(rule, pairs) == [find_path(rule, *pair) for pair in pairs]
    assert reports == sorted(reports)
    assert reports[-1] == (600, 600)
    assert next(filter(None, paths))._repr_svg_()
    assert find_paths(rule, [], executor=executor) == []


def test_a_prepared_world_and_its_matrix(executor):
    (rule, pairs), reports = batch(50), []
    prepared, (sources, targets) = prepare(rule), zip(*pairs, strict=True)
    assert find_paths(prepared, pairs, executor=executor) == find_paths(prepared, pairs)
    for world in rule, prepared:
        rows = distance_matrix(
            world, sources, targets, executor=executor, progress=lambda *it: reports.append(it)
        )
        assert rows == distance_matrix(world, sources, targets)
        assert reports[-1] == (50, 50)


@dataclass
class Logged(MoveRule):
    """Slow, leaves a trace of its work in a file, and fails at 13."""

    log: object

    def moves(self, state):
        if state == 13:
            raise ZeroDivisionError("unlucky")
        time.sleep(0.02)
        with open(self.log, "a") as file:
            file.write(".")
        return [(state + 1, 1)]


def test_a_failure_names_its_pair_and_leaves_no_work_running(executor, tmp_path):
    log = tmp_path / "log"
    with pytest.raises(ZeroDivisionError) as caught:
        find_paths(Logged(log), [(at, at + 1) for at in range(10, 70)], executor=executor)
    assert caught.value.__notes__ == ["in pair 3, (13, 14)"]
    done = log.read_text()
    time.sleep(0.3)
    assert log.read_text() == done


def test_the_world_travels_once_for_each_chunk():
    class Counting(ThreadPoolExecutor):
        submitted = 0

        def submit(self, *task):
            self.submitted += 1
            return super().submit(*task)

    with Counting(1) as executor:
        find_paths(*batch(1000), executor=executor)
    assert 1 < executor.submitted < 100


@pytest.mark.parametrize("bad", [((0, 0), (0, 9)), (0, 0, 0), None])
def test_a_bad_pair_is_named(bad):
    with pytest.raises(InvalidInputError, match="pair 1"):
        find_paths(Grid.from_text(".."), [((0, 0), (0, 1)), bad])


@pytest.mark.parametrize("options", [{"executor": 2}, {"progress": True}])
def test_a_bad_option_is_refused_even_with_no_pairs(options):
    with pytest.raises(InvalidInputError, match=f"{next(iter(options))} must be"):
        find_paths(Grid.from_text(".."), [], **options)


@dataclass(frozen=True)
class Toll(MoveRule):
    file: object

    def moves(self, state):
        return [(1, int(self.file.read_text()))]


def test_a_rule_that_reads_a_file_is_asked_afresh(executor, tmp_path):
    rule = Toll(tmp_path / "toll")
    for toll in range(12):
        rule.file.write_text(str(toll))
        assert find_paths(rule, [(0, 1)], executor=executor)[0].cost == toll


def test_a_client_is_never_given_the_same_task_twice():
    tasks = []

    class Recorder(ThreadPoolExecutor):
        def submit(self, *task):
            tasks.append(pickle.dumps(task))
            return super().submit(*task)

    with Recorder() as pool:
        for _ in range(2):
            find_paths(Grid.from_text(".."), [((0, 0), (0, 1))], executor=pool)
    assert len(set(tasks)) == 2


class Station:
    """It compares by identity."""

    onward = ()


def test_paths_are_through_the_callers_own_nodes(executor):
    a, b, c = stations = Station(), Station(), Station()
    graph = Graph.from_edges([(a, b), (b, c)])
    for world in graph, prepare(graph), Turning(graph):
        paths = find_paths(world, [(a, c)] * 9 + [(a, a)], executor=executor)
        assert paths == [find_path(graph, a, c)] * 9 + [find_path(graph, a, a)]
        assert paths[0].states == stations


def next_stations(station):
    return [(other, 1) for other in station.onward]


def test_copies_of_the_states_of_an_own_rule_are_refused():
    a, b = Station(), Station()
    a.onward = [b]
    with ProcessPoolExecutor(1) as pool, pytest.raises(InvalidInputError, match="by identity"):
        find_paths(next_stations, [(a, b)], executor=pool)


def test_a_shutdown_that_cancels_the_work_ends_the_call():
    pool, outcome = ThreadPoolExecutor(1), []

    def rule(state):
        time.sleep(0.05)  # By now all the chunks wait.
        pool.shutdown(wait=False, cancel_futures=True)
        return []

    def ask():
        with pytest.raises(CancelledError):
            find_paths(rule, [(0, 1)] * 17, executor=pool)
        outcome.append("cancelled")

    (thread := threading.Thread(target=ask, daemon=True)).start()
    thread.join(20)
    assert outcome == ["cancelled"]
