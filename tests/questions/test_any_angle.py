"""`any_angle_path`, against a whole visibility graph in exact arithmetic."""

import math
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pytest
from helpers import sketch
from worlds import open_cells, random_costs

from gridroute import Grid, InvalidInputError, Step, any_angle_path, draw, find_path
from gridroute._questions.any_angle import search as any_angle
from gridroute._world import tables_of
from gridroute.formats import read_map, read_scenarios

HALF = Fraction(1, 2)


def touching(point):
    """The cells that a point lies in, or on the edge of."""
    return set(product(*({math.floor(it + HALF), math.ceil(it - HALF)} for it in point)))


def is_pinch(cells, point):
    around = list(touching(point) & cells)
    return len(around) == 2 and math.dist(*around) > 1


def is_legal(cells, a, b):
    """Cut the leg at every line of the grid. Each piece needs an open cell; no cut is a pinch."""
    a, b = (tuple(map(Fraction, it)) for it in (a, b))
    cuts = {Fraction(0), Fraction(1)}
    for one, other in zip(a, b, strict=True):
        lines = range(math.ceil(min(one, other) - HALF), math.floor(max(one, other) - HALF) + 1)
        cuts.update((line + HALF - one) / (other - one) for line in lines if one != other)

    def at(share):
        return [one + (other - one) * share for one, other in zip(a, b, strict=True)]

    return all(
        touching(at((first + last) / 2)) & cells and (last == 1 or not is_pinch(cells, at(last)))
        for first, last in pairwise(sorted(cuts))
    )


def corners_of(cells):
    points = {(r + a, c + b) for r, c in cells for a, b in product([-HALF, HALF], repeat=2)}
    return sorted(point for point in points if len(touching(point) & cells) == 3)


def random_point(rng, rows):
    def coordinate(size):
        offset = rng.choice(
            [0, 0, 0.5, -0.5, 0.5, 0.25, 1 / 3, rng.random() - 0.5, 0.5 - 2**-48, 1e-300]
        )
        return rng.randrange(size) + offset

    return coordinate(len(rows)), coordinate(len(rows[0]))


def test_random_maps(rng):
    bent = 0
    for _ in range(25):
        ground = rng.choice([1, 1, 2.5])
        rows = random_costs(rng, 9, [ground])
        grid, cells = Grid.from_costs(rows), set(open_cells(rows))
        corners, points = corners_of(cells), [random_point(rng, rows) for _ in range(7)]
        graph = nx.Graph()
        graph.add_nodes_from(corners + points)
        legs = (it for it in combinations(graph, 2) if is_legal(cells, *it))
        graph.add_weighted_edges_from([(a, b, math.dist(a, b)) for a, b in legs])
        for start, goal in product(points, repeat=2):
            path, known = any_angle_path(grid, start, goal), graph.subgraph([*corners, start, goal])
            if not (touching(map(Fraction, start)) & cells and nx.has_path(known, start, goal)):
                assert path is None
                continue
            length = nx.dijkstra_path_length(known, start, goal)
            assert path.cost == pytest.approx(length * ground, rel=1e-12)
            assert (path.states[0], path.states[-1]) == (start, goal)
            assert path.waypoints == path.states
            assert set(path.states[1:-1]) <= set(corners)
            assert all(is_legal(cells, *leg) for leg in pairwise(path.states))
            exact = [tuple(map(Fraction, it)) for it in path.states]
            for a, b, c in zip(exact, exact[1:], exact[2:], strict=False):
                assert (b[0] - a[0]) * (c[1] - b[1]) != (b[1] - a[1]) * (c[0] - b[0])
            bent += path.moves > 1
    assert bent > 20


@pytest.mark.parametrize(
    "name",
    [
        *["arena", "den520d", "brc202d", "AR0011SR", "Aftershock", "Berlin_0_512", "Berlin_0_1024"],
        *["8room_000", "32room_000", "random512-10-0", "maze512-1-0", "maze512-32-0"],
    ],
)
def test_public_maps(data, name):
    file = data / "movingai" / f"{name}.map"
    grid, queries = read_map(file), read_scenarios(f"{file}.scen")
    cells = set(open_cells(np.isfinite(grid.to_rows()).tolist()))
    for query in queries[:: len(queries) // 6]:
        path = any_angle_path(grid, query.start, query.goal)
        smoothed = grid.smooth(
            find_path(Step(grid, diagonals="both-open"), query.start, query.goal)
        )
        assert path.cost <= query.length * (1 + 1e-5)  # Some are published with six digits.
        assert path.cost <= sum(math.dist(*leg) for leg in pairwise(smoothed)) + 1e-9
        assert all(is_legal(cells, *leg) for leg in pairwise(path.states))


def test_kept_tables_never_change_an_answer(rng, monkeypatch):
    mask = [[rng.random() > 0.15 for _ in range(30)] for _ in range(30)]
    pairs = [[(rng.randrange(30), rng.randrange(30)) for _ in "ab"] for _ in range(150)]
    fresh = [any_angle_path(Grid.from_mask(mask), *pair) for pair in pairs]
    for cap in any_angle.MAX_EDGES, 300:
        monkeypatch.setattr(any_angle, "MAX_EDGES", cap)
        grid = Grid.from_mask(mask)
        assert [any_angle_path(grid, *pair) for pair in pairs] == fresh
        assert 0 < sum(len(it.edges) for it in tables_of(grid).get(any_angle._fans).values()) <= cap
        grid = Grid.from_mask(mask)
        with ThreadPoolExecutor(4) as pool:
            assert (
                list(pool.map(any_angle_path, [grid] * len(pairs), *zip(*pairs, strict=True)))
                == fresh
            )


def test_a_sealed_off_goal_takes_few_scans():
    is_open = np.ones((200, 200), bool)
    is_open[2::3, 2::3] = is_open[150, 150:170] = is_open[169, 150:170] = False
    is_open[150:170, 150] = is_open[150:170, 169] = False
    grid = Grid.from_mask(is_open)
    assert any_angle_path(grid, (0, 0), (160, 160)) is None
    assert len(tables_of(grid).get(any_angle._fans)) < 200  # Of over 17,000 corners.


def test_walls_that_touch():
    grid = sketch(".#/#.")
    assert any_angle_path(grid, (0, 0), (1, 1)) is None
    assert any_angle_path(grid, (0.5, 0.5), (1, 1)).moves == 1
    assert any_angle_path(sketch(".#./.#./..."), (0.5, 0), (0.5, 2)).moves == 3


def test_pictures():
    grid = sketch("...../.###./.....")
    path = any_angle_path(grid, (1, -0.5), (1, 4.25))
    assert 'd="M0 48L32 32L128 32L152 48" fill="none"' in path._repr_svg_()
    assert 'stroke-dasharray="none"' in draw.svg(grid, paths=[path])
    assert draw.text(grid, paths=[path]).splitlines() == [".***.", "S###G", "....."]
    with pytest.raises(InvalidInputError, match="off the board"):
        draw.svg(sketch(".."), paths=[path])
    wide = Grid.from_mask(np.ones((9, 900)))
    assert 'stroke-dasharray="none"' in any_angle_path(wide, (-0.5, 0), (8, 899))._repr_svg_()


@pytest.mark.parametrize(
    ("grid", "start", "message"),
    [
        (sketch(".2"), (0, 0), "several costs.*smooth"),
        (sketch("..").with_fences([((0, 0), (0, 1))]), (0, 0), "fences.*smooth"),
        (Step(sketch("..")), (0, 0), "needs a Grid"),
        (sketch(".."), (0, 1.51), "off the board"),
        (sketch(".."), (-1, 0), "off the board"),
        (sketch(".."), (10**400, 0), "off the board"),
        (sketch(".."), (0, math.nan), r"is \(row, column\)"),
        (sketch(".."), "00", r"is \(row, column\)"),
    ],
)
def test_refusals(grid, start, message):
    with pytest.raises(InvalidInputError, match=message):
        any_angle_path(grid, start, (0, 0))


def test_a_start_between_two_touching_walls_may_leave_by_either_side():
    """One side is shut in, and the search passes so many corners that it asks about regions."""
    rows = [[int(row % 3 != 1 or column % 3 != 1) for column in range(60)] for row in range(60)]
    rows[0][:2], rows[1][:2] = [1, 0], [0, 1]
    rows[50][:59] = [0] * 59
    grid = Grid.from_costs(rows)
    from_inside = any_angle_path(grid, (0.501, 0.501), (59, 0))
    assert any_angle_path(grid, (0.5, 0.5), (59, 0)).cost == pytest.approx(
        from_inside.cost, abs=0.01
    )
