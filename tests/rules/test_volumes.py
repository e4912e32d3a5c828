"""Three dimensions, against networkx and the published lengths."""

import io
import os
import pickle
import tracemalloc
from collections import Counter
from contextlib import suppress
from itertools import product
from math import inf

import networkx as nx
import numpy as np
import pytest
from forcing import field_by, name_of, path_by, unprepared
from helpers import RESAVES, close, replay
from worlds import avoiding, distances, random_avoid, random_volume_world, seeded_distances

from gridroute import (
    Grid,
    InvalidInputError,
    ParseError,
    Step,
    Step3D,
    Volume,
    all_paths,
    distance_field,
    distance_matrix,
    draw,
    find_conflict,
    find_nearest,
    find_path,
    prepare,
    route_agents,
    route_ants,
)
from gridroute._index import dissection
from gridroute._kernels import DECLINED, select
from gridroute._kernels.select import KERNELS
from gridroute._rules import space_of
from gridroute.formats import read_volume, read_volume_scenarios

HOUSE = Volume.from_text([["S.#", "..#"], ["#.5", "##G"]], legend={"5": 5})


def trips(rng, count, size=5):
    for _ in range(count):
        rule, graph, cells = random_volume_world(rng, size)
        yield rule, graph, cells, *rng.choices(list(graph), k=2)


def test_paths(rng, find):
    for rule, graph, cells, start, goal in trips(rng, 120, 4):
        avoid = random_avoid(rng, cells) if rng.random() < 0.3 else []
        best = distances(avoiding(graph, avoid, [start, goal]), [start]).get(goal, inf)
        path = find(rule, start, goal, avoid=avoid, fewest_turns=rng.random() < 0.2)
        assert (path.cost if path else inf) == pytest.approx(best)
        assert rule.estimate(start, goal) <= best * (1 + 1e-12)
        if path and not avoid:
            replay(rule, path, start, [goal])
            assert next(all_paths(rule, start, goal)).cost == pytest.approx(best)
        assert find(rule, start, goal, partial=True).partial == (
            goal not in distances(graph, [start])
        )


FLAT_ONLY = {
    "bfs.path",
    "astar.short_plain_path",
    "hadlock.path",
    "jump.path",
    "jumps.path",
    "steps.short_path",
}


def test_each_path_kernel(rng):
    kernels, answered = unprepared(KERNELS["steps"].paths), Counter()
    for rule, graph, cells, start, goal in trips(rng, 200, 6):
        goals = list({goal, rng.choice([goal, *graph])} - {start})
        avoid = rng.choice([[], [], set(rng.choices(cells, k=4)), random_avoid(rng, cells)])
        wary = avoiding(graph, avoid, [start, *goals])
        known = distances(wary, [start])
        best = min((known.get(it, inf) for it in goals), default=inf)
        for kernel, bound in product(kernels, {inf, best, best * 0.99} if goals else ()):
            path, name = path_by(kernel, rule, start, goals, bound, avoid), name_of(kernel)
            if path is not DECLINED:
                answered[name] += 1
                assert (path is None) == (best == inf or best > bound), name
                if path:
                    assert close(path.cost, best), name
                    assert close(nx.path_weight(wary, path.states, "weight"), best), name
                    unhindered = nx.path_weight(graph, path.states, "weight")
                    plain = space_of(rule).path_through(path.states, unhindered)
                    assert plain.labels == path.labels
                    replay(rule, plain, start, goals)
    assert answered.keys() == set(map(name_of, kernels)) - FLAT_ONLY
    assert min(answered.values()) > 20


def test_fields(rng):
    for rule, graph, cells, start, goal in trips(rng, 80):
        seeds, reverse = {start: 0, goal: rng.choice([0, -2])}, rng.random() < 0.5
        known = seeded_distances(graph, seeds, reverse)
        field = distance_field(rule, seeds, seeded=True, reverse=reverse)
        assert dict(field) == pytest.approx(known, abs=1e-9)
        expected = np.reshape([known.get(cell, inf) for cell in cells], rule.volume.shape)
        assert np.allclose(np.asarray(field), expected)
        assert np.allclose(field.to_rows(), expected)
        assert all(field.source_of(state) in seeds for state in list(field)[:5])
        for kernel in KERNELS["steps"].fields:
            found = field_by(kernel, rule, seeds, reverse)
            assert found is DECLINED or dict(found) == pytest.approx(known, abs=1e-9)


def test_prepared(rng, monkeypatch):
    monkeypatch.setattr(dissection, "BLOCK_SIZE", 4)
    monkeypatch.setattr(select, "INDEX_NEAR", 0)
    for rule, graph, cells, start, goal in trips(rng, 30):
        prepared, known = pickle.loads(pickle.dumps(prepare(rule))), distances(graph, [start])
        row = pytest.approx([known.get(cell, inf) for cell in cells])
        assert distance_matrix(prepared, [start], cells) == [row]
        assert distance_matrix(rule, [start], cells) == [row]

        if goal in known:
            replay(rule, find_path(prepared, start, goal), start, [goal])


def test_a_volume():
    assert (HOUSE.shape, HOUSE.find("G"), HOUSE.find_all("5")) == (
        (2, 2, 3),
        (1, 1, 2),
        [(1, 0, 2)],
    )
    assert (HOUSE.cost([1, 0, 2]), HOUSE.cost((0, 0, 2)), (1, 2, 0) in HOUSE) == (5, None, False)
    assert HOUSE.layer(1) == Grid.from_costs([[0, 1, 5], [0, 0, 1]])
    assert HOUSE.layer(1).find("G") == (1, 2)
    costs = [HOUSE.layer(at).to_rows() for at in (0, 1)]
    assert HOUSE == Volume.from_costs(costs) == Volume.from_costs(np.array(costs))
    assert Volume.from_text("\nS.#\n..#\n\n#.5\n##G\n", legend={"5": 5}) == HOUSE
    assert pickle.loads(pickle.dumps(HOUSE)) == HOUSE
    walls, plain = np.isinf(costs), HOUSE.with_cells({(1, 0, 2): 1})
    assert plain == Volume.from_mask(walls, walkable=False) == Volume.from_mask((~walls).tolist())
    assert plain == Volume.from_costs(np.ma.masked_array(np.ones((2, 2, 3)), walls)) != HOUSE
    assert find_path(HOUSE.with_cells({(1, 0, 2): 0.5}), (0, 0, 0), (1, 1, 2)).cost == 3.5
    assert Volume.from_costs(np.ones((1, 4, 2))) != Volume.from_costs(np.ones((2, 1, 2)))


def test_labels():
    cube = Step3D(Volume.from_mask(np.ones((3, 3, 3))), neighbours=26)
    labels = [cube.label((1, 1, 1), cell) for cell, _ in cube.moves((1, 1, 1))]
    assert labels[:6] == ["R", "L", "U", "D", "A", "B"]
    assert set(labels) == set(map("".join, product(["", *"AB"], ["", *"UD"], ["", *"LR"]))) - {""}
    stairs = Step3D(HOUSE, neighbours=4, links={((0, 0, 1), (1, 0, 1)): 3})
    assert find_path(stairs, (0, 0, 0), (1, 0, 1)).labels == ("R", "to 1,0,1")


def test_ants_agents_subclasses_and_pictures():
    class Tired(Step3D):
        def moves(self, state):
            return [(cell, cost + 9 * (cell[0] != state[0])) for cell, cost in super().moves(state)]

    start, goal = HOUSE.find("S"), HOUSE.find("G")
    assert distance_field(Tired(HOUSE), goal, reverse=True).to_rows()[0][0] == [17, 16, inf]
    assert find_nearest(prepare(HOUSE), start, lambda cell: cell[0]).cost == 2
    block = Volume.from_mask(np.ones((2, 2, 2)))
    schedule, ends = route_ants(block, (0, 0, 0), (1, 1, 1), 6), [(0, 0, 0), (1, 1, 1)]
    assert (schedule.turns, next(schedule.lines())[:3]) == (4, "L1-")
    plan = route_agents(block, ends, ends[::-1], optimal=True)
    assert (plan.sum_of_costs, find_conflict(block, ends, ends[::-1], plan)) == (6, None)
    assert "(1, 1, 1)" in draw.html(block, plan)
    path = find_path(HOUSE, start, goal)
    assert draw.text(HOUSE, paths=[path]) == "S*#  #>v\n..#  ##G"
    assert draw.svg(Step3D(HOUSE), paths=[path]).count("<circle") == 2
    assert draw.text(Volume.from_mask(np.ones((7, 1, 1)))) == ".  .  .  .  .  .\n\n."
    assert path._repr_svg_() != HOUSE._repr_svg_()
    assert "only layer 64" in Volume.from_mask(np.ones((128,) * 3))._repr_svg_()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Grid.from_costs(np.ones((2, 2, 2))), "Volume"),
        (lambda: Grid.from_mask([[[1]]]), "Volume"),
        (lambda: Grid.from_costs([[[1]]]), "Volume"),
        (lambda: Step(HOUSE), "Step3D"),
        (lambda: Step3D(HOUSE.layer(0)), "needs a Volume"),
        (lambda: Step3D(HOUSE, neighbours=10), "4, 6, 8, 18 or 26"),
        (lambda: Step3D(HOUSE, diagonal_costs=2), "a pair"),
        (lambda: Volume.from_costs(np.ones((2, 2))), "three axes"),
        (lambda: Volume.from_costs([[[1]], [[1, 1]]]), "layer 1 has the shape"),
        (lambda: Volume.from_costs(np.full((2, 1, 1), np.nan)), "layer 0.*masked_invalid"),
        (lambda: Volume.from_mask(np.broadcast_to(1, (500,) * 3)), "over the limit"),
        (lambda: Volume.from_text([".", "?"]), "in layer 1, '.' has no meaning"),
        (lambda: Volume.from_text([]), "empty"),
        (lambda: HOUSE.layer(2), "0 to 1"),
        (lambda: find_path(HOUSE, (0, 0), (0, 0, 0)), r"\(layer, row, column\)"),
        (lambda: find_path(HOUSE, (0, 0, 3), (0, 0, 0)), "off the board"),
        (lambda: read_volume(io.StringIO("voxel 1 2 3\n0 2 0")), "line 2: the y of a wall"),
        (lambda: read_volume(io.StringIO("voxel 999 999 999")), "over the limit"),
        (lambda: read_volume_scenarios(io.StringIO("version 1\n0 0 0 1 1 1 2 1")), "name"),
    ],
)
def test_mistakes(call, cause):
    with pytest.raises(InvalidInputError, match=cause):
        call()


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (read_volume, "voxel 2 3 4\n1 0 3\n0 2 2\n"),
        (read_volume_scenarios, "version 1\na.txt\n0 0 0 1 2 3 4.1 1\n"),
    ],
)
def test_files_however_saved_or_damaged(rng, read, text):
    for resave in RESAVES.values():
        assert read(io.BytesIO(resave(text))) == read(io.StringIO(text))
    for _ in range(300):
        at = rng.randrange(len(text))
        with suppress(ParseError):
            read(io.StringIO(text[:at] + rng.choice(" \n-9x") + text[at + rng.choice([0, 1, 9]) :]))


@pytest.mark.parametrize("neighbours", [6, 26])
def test_a_short_query_builds_nothing_of_the_volumes_size(neighbours):
    costs = np.tile(np.random.default_rng(0).integers(0, 6, (20,) * 3, np.uint8), (10,) * 3)
    volume = Volume.from_costs(costs).with_cells({(50, 50, 50): 1, (53, 54, 53): 1})
    rule = Step3D(volume, neighbours=neighbours)
    tracemalloc.start()
    assert find_path(rule, (50, 50, 50), (53, 54, 53))
    assert distance_field(rule, (50, 50, 50), max_cost=9)
    assert tracemalloc.get_traced_memory()[1] < 4 * 10**6
    tracemalloc.stop()


@pytest.mark.parametrize("name", ["Simple", "Complex"])
def test_published_lengths(data, name):
    """Set GRIDROUTE_QUERIES=200 for the long run."""
    rule = Step3D(read_volume(data / f"voxel/{name}.3dmap"), neighbours=26)
    queries = read_volume_scenarios(data / f"voxel/{name}.3dmap.3dscen")
    for query in queries[: int(os.environ.get("GRIDROUTE_QUERIES", 12))]:
        path = find_path(rule, query.start, query.goal)
        assert path.cost == pytest.approx(query.length, abs=1e-5), query
        replay(rule, path, query.start, [query.goal])


def test_a_penalty_in_the_only_gap_of_a_volume_is_paid():
    costs = np.ones((12, 12, 12), int)
    costs[6], costs[6, 0, 11] = 0, 1
    path = find_path(Volume.from_costs(costs), (0, 11, 0), (11, 11, 0), avoid={(6, 0, 11): 5})
    assert path.cost == 11 + 4 * 11 + 5
