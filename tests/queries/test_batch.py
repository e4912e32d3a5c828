import multiprocessing
import random
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import pytest
from distributed import Client, LocalCluster

from gridroute import (
    Grid,
    InvalidInputError,
    MoveRule,
    Step,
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
