"""Saved indexes: what format 1 holds, and what damage does."""

import os
import shutil
import struct
import subprocess
import sys
import tracemalloc
import zlib
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

import networkx as nx
import pytest
from worlds import distances, graph_of, random_world

from gridroute import (
    Graph,
    Grid,
    InvalidInputError,
    SearchLimitError,
    Slide,
    Step,
    distance_matrix,
    find_path,
    prepare,
)
from gridroute._questions import prepare as preparing

FORMAT_1 = Path(__file__).parent / "format-1"
RING = Graph.from_edges({(n, (n + 1) % 700): 1 + n % 3 for n in range(700)})
ONE_WAY = Graph.from_edges(
    {(n, (n + 1) % 700): 0.5 + n % 3 / 101 for n in range(700)}, directed=True
)
LONG_RING = Graph.from_edges({(n, (n + 1) % 1500): 1 for n in range(1500)})
ROOMS = Grid.from_text(["." * 24] * 20).with_cells({(row, 12): None for row in range(2, 20)})
# The world of each committed file. No release may change them, or the files.
SAVED = {
    "ring": (RING, 5, 400),
    "one-way": (ONE_WAY, 400, 5),
    "rooms": (Step(ROOMS, diagonals="both-open"), (19, 0), (19, 23)),
    "repaired": (LONG_RING.with_edges({(10, 11): None, (200, 950): 2, (570, 1300): 3}), 5, 800),
}


def cost_by_networkx(world, start, goal):
    if isinstance(world, Step):
        return nx.dijkstra_path_length(graph_of(world), start, goal)
    graph = nx.DiGraph() if world.directed else nx.Graph()
    graph.add_weighted_edges_from(world.edges())
    return nx.dijkstra_path_length(graph, start, goal)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "town.index"


@pytest.mark.parametrize("name", SAVED)
def test_files_of_format_1_open_and_can_be_repaired(name, file, monkeypatch):
    monkeypatch.setattr(preparing, "build_index", None)
    world, start, goal = SAVED[name]
    shutil.copy(FORMAT_1 / f"{name}.index", file)
    town = prepare(world, cache=file)
    path = find_path(town, start, goal)
    assert path.cost == pytest.approx(cost_by_networkx(world, start, goal))
    if isinstance(world, Graph):
        world = world.with_edges({path.states[3:5]: 3 if world is not ONE_WAY else 0.5})
    else:
        world = Step(ROOMS.with_cells({path.states[3]: None}), diagonals="both-open")
    repaired = prepare(world, reuse=town)
    assert find_path(repaired, start, goal).cost == pytest.approx(
        cost_by_networkx(world, start, goal)
    )


def test_every_world_comes_back(rng, file, tiny_blocks, monkeypatch):
    for _ in range(25):
        rule, graph, states = random_world(rng)
        if isinstance(rule, Slide) and rule.stop == "anywhere":
            continue
        built = prepare(rule, cache=file)  # The file holds the world before.
        with monkeypatch.context() as patch:
            patch.setattr(preparing, "build_index", None)
            loaded = prepare(rule, cache=str(file))
        assert distance_matrix(loaded, states) == distance_matrix(built, states)
        for start, goal in product(rng.choices(states, k=3), repeat=2):
            path = find_path(loaded, start, goal)
            assert path == find_path(built, start, goal)
            assert (path and path.cost) == pytest.approx(distances(graph, [start]).get(goal))


def test_damage_never_gives_a_wrong_route(rng, file):
    good = (FORMAT_1 / "ring.index").read_bytes()
    expected = cost_by_networkx(RING, 5, 400)
    for trial in range(24):
        at, data = rng.randrange(16, 200 if trial % 3 else len(good)), bytearray(good)
        if trial % 2:
            data[at] ^= rng.randrange(1, 256)
        else:
            del data[at - 16 :]
        file.write_bytes(data)
        tracemalloc.start()
        with pytest.warns(UserWarning, match="damaged or cut short"):
            town = prepare(RING, cache=file)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak < 5 * 10**6
        assert find_path(town, 5, 400).cost == expected
        prepare(RING, cache=file)  # It is whole again, so there is no warning.


def with_header(version, size):
    data = bytearray((FORMAT_1 / "ring.index").read_bytes())
    struct.pack_into("<I", data, 16, version)
    struct.pack_into("<Q", data, 52, size or len(data) - 96)
    struct.pack_into("<I", data, 92, zlib.crc32(data[:92]))
    return data


def test_a_size_in_the_header_is_not_believed(file):
    file.write_bytes(with_header(1, 2**60))
    with pytest.warns(UserWarning, match="damaged"):
        prepare(RING, cache=file)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(lambda: b"my notes", "not a gridroute index"), (lambda: with_header(2, None), "format 2")],
)
def test_another_file_is_left_alone(file, content, cause):
    file.write_bytes(content())
    with pytest.raises(InvalidInputError, match=cause):
        prepare(RING, cache=file)
    assert file.read_bytes() == content()


def test_bad_places_and_bounds(tmp_path, file):
    for cache, cause in (tmp_path, "not a file"), (file / "x", "does not exist"), (3, "the path"):
        with pytest.raises(InvalidInputError, match=cause):
            prepare(RING, cache=cache)
    prepare(RING, cache=file)
    with pytest.raises(SearchLimitError, match="max_memory"):
        prepare(RING, cache=file, max_memory=100)


def test_a_failed_write_leaves_the_old_file_whole(file, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    prepare(RING, cache=file)
    before = file.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.warns(UserWarning, match="No space left"):
        assert find_path(prepare(ONE_WAY, cache=file), 0, 1).cost == 0.5
    assert (file.read_bytes(), list(file.parent.iterdir())) == (before, [file])


def write_in_turn(file):
    return {find_path(prepare(it, cache=file), 0, 7).cost for it in [RING, ONE_WAY] * 10}


def test_two_processes_write_at_once(file):
    with ProcessPoolExecutor(2) as pool:
        one, other = pool.map(write_in_turn, [file] * 2)
    assert one == other == write_in_turn(file)
    assert list(file.parent.iterdir()) == [file]


def test_nodes_of_any_type_under_any_hash_seed(file):
    script = (
        "import sys, gridroute as gr\n"
        "nodes = [frozenset([str(n), 'x']) for n in range(600)]\n"
        "town = gr.prepare(gr.Graph.from_edges(list(zip(nodes, nodes[1:]))), cache=sys.argv[1])\n"
        "assert gr.find_path(town, nodes[0], nodes[-1]).cost == 599"
    )
    stamps = set()
    for seed in "12":
        env = {**os.environ, "PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-W", "error", "-c", script, file], env=env, check=True)
        stamps.add(file.stat().st_mtime_ns)
    assert len(stamps) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
def test_a_rebuilt_cache_keeps_its_mode(tmp_path):
    prepare(Grid.from_text("..."), cache=(file := tmp_path / "index"))
    file.chmod(0o600)
    before = file.read_bytes()
    prepare(Grid.from_text("...."), cache=file)
    assert (file.stat().st_mode & 0o777, file.read_bytes() != before) == (0o600, True)


def test_a_repaired_index_routes_rightly_as_soon_as_it_is_loaded(rng, tiny_blocks, tmp_path):
    grid = Grid.from_costs([[rng.randint(1, 5) for _ in range(9)] for _ in range(9)])
    cells = list(product(range(9), repeat=2))
    edited = grid.with_cells({cell: rng.choice([1, 9]) for cell in rng.sample(cells, 12)})
    prepare(edited, reuse=prepare(grid), cache=tmp_path / "index")
    loaded, graph = prepare(edited, cache=tmp_path / "index"), graph_of(Step(edited))
    assert not loaded._index.hops_are_exact
    for start in rng.sample(cells, 5):
        for goal, cost in distances(graph, [start]).items():
            assert nx.path_weight(graph, find_path(loaded, start, goal).states, "weight") == cost
