import copy
import dataclasses
import pickle
import re
import tracemalloc
from fractions import Fraction
from itertools import pairwise, product
from math import dist, inf, nan

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr
from helpers import sketch
from worlds import COSTS, WRAPS, cells_of, eroded_costs, open_cells, random_costs, random_fences

from gridroute import (
    Edge,
    Grid,
    Hex,
    InvalidInputError,
    ParseError,
    SearchLimitError,
    Slide,
    Step,
    Volume,
    find_path,
    solve_puzzle,
)


@pytest.mark.parametrize(
    "text",
    [
        ".#.\n...",
        "\ufeff\n.X.\r\n...\r\n\r\n",
        ["S█é", "-_ "],
        [".x.\n", "...\n"],
        [list(".x."), tuple("...")],
        np.array([list(".#."), list("...")]),
    ],
)
def test_forms_of_text(text):
    assert Grid.from_text(text).to_rows() == [[1, inf, 1], [1, 1, 1]]


def test_legend_and_letters():
    grid = Grid.from_text(["S~T", "#5S"], legend={"~": 0.5, "T": None, "5": 500, "#": 1})
    assert grid.to_rows() == [[1, 0.5, inf], [1, 500, 1]]
    assert (grid.find("~"), grid.find_all("S")) == ((0, 1), [(0, 0), (1, 2)])
    for letter, cause in ("S", "both"), ("G", "no 'G'"), ("ST", "one character"):
        with pytest.raises(InvalidInputError, match=cause):
            grid.find(letter)


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("", 1, 1, "empty"),
        ([], 1, 1, "empty"),
        ([""], 1, 1, "empty"),
        ("\n...\n..", 3, 3, "equally long"),
        (["..", ".1"], 2, 2, "legend={'1': 5}"),
        (["█.", ".?"], 2, 2, "legend"),
        ([".\n."], 1, 2, "no meaning"),
    ],
)
def test_bad_text(text, line, column, cause):
    with pytest.raises(ParseError) as caught:
        Grid.from_text(text)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.line, error.column, str(error)) == (line, column, str(caught.value))
    assert cause in str(error)


GRID = Grid.from_text(["...", "..."])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Grid.from_text([[0, 1]]), "from_costs.*from_mask"),
        (lambda: Grid.from_text(np.ones((2, 2), bool)), "from_costs.*from_mask"),
        (lambda: Grid.from_text([["..", ""]]), "one character"),
        (lambda: Grid.from_text(None), "sequence"),
        (lambda: Grid.from_text(".", legend={"ab": 1}), "single characters"),
        (lambda: Grid.from_costs([[1, nan]]), r"\(0, 1\)"),
        (lambda: Grid.from_costs([[1, "2"]]), r"\(0, 1\)"),
        (lambda: Grid.from_costs([[10**400]]), "too large"),
        (lambda: Grid.from_costs([[1], [1, 1]]), "row 1"),
        (lambda: Grid.from_costs([1, 2]), "sequence"),
        (lambda: Grid.from_costs(np.ones((2, 2, 3))), "number"),
        (lambda: Grid.from_costs(np.ones((0, 2))), "empty"),
        (lambda: Grid.from_mask(["01"]), "from_text"),
        (lambda: Grid.from_mask([[nan]]), "true or false"),
        (lambda: Grid(["."]), "from_text"),
        (lambda: find_path(GRID, (0, 0), (2, 0)), r"\(2, 0\) is off"),
        (lambda: find_path(GRID, (0, -1), (0, 0)), r"\(0, -1\) is off"),
        (lambda: find_path(GRID, (0, 10**5000), (0, 0)), "is off"),
        (lambda: find_path(GRID, (0.0, 0), (0, 0)), "whole numbers"),
        (lambda: find_path(GRID, (0, 0, 0), (0, 0)), "whole numbers"),
        (lambda: find_path(["..."], (0, 0), (0, 0)), "Grid.from_text"),
        (lambda: GRID.with_cells({(0, 3): 1}), "is off"),
        (lambda: GRID.with_fences([((0, 0), (1, 1))]), "share no side"),
        (lambda: GRID.eroded(0), "size"),
        (lambda: Step(GRID, diagonals=True), "both-open"),
        (lambda: Step(GRID, diagonal_cost=0), "diagonal_cost"),
        (lambda: Step(GRID, offsets=[(1, 2)], diagonal_cost=2), "offsets.*diagonal_cost"),
        (lambda: Step(GRID, offsets=[(0, 0)]), "offsets"),
        (lambda: Step(GRID, portals={(0, 0): (9, 9)}), "is off"),
        (lambda: Slide(GRID, stop="never"), "anywhere"),
        (lambda: Slide(GRID, brakes=[(9, 9)]), "is off"),
        (lambda: Hex(GRID, layout="pointy"), "odd-r"),
        (lambda: Step(["..."]), "needs a Grid"),
        (lambda: Edge(GRID), "needs a Graph"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InvalidInputError, match=cause):
        call()


def test_errors_pickle():
    for error in InvalidInputError("a"), SearchLimitError("b"):
        again = pickle.loads(pickle.dumps(error))
        assert (type(again), str(again)) == (type(error), str(error))


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", ">i4", "i8", "f2", "f4", "f8", "g", object])
def test_numpy_of_any_type_and_stride(dtype):
    rows = [[1, 0, 3], [4, 5, 1]]
    array = np.array(rows, dtype)
    spaced = np.repeat(array, 2, axis=1)[:, ::2]
    for same in array, array.T.copy().T, spaced, array[::-1].copy()[::-1], list(array):
        assert Grid.from_costs(same) == Grid.from_costs(rows)
        assert Grid.from_mask(same, walkable=False) == Grid.from_text(["#.#", "###"])
    path = find_path(Grid.from_costs(array), np.array([0, 0]), [np.int16(0), np.uint8(2)])
    assert {type(number) for cell in path.states for number in cell} == {int}
    assert Grid.from_costs(np.array(Grid.from_costs(array).to_rows())) == Grid.from_costs(rows)


def test_an_array_reads_as_its_lists_do(rng):
    values = [0, -1, inf, -inf, 1, 2, 255, 256, 0.5, 1e20]
    for _ in range(200):
        some, width = rng.sample(values, rng.randint(1, 3)), rng.randint(1, 4)
        rows = [rng.choices(some, k=width) for _ in range(rng.randint(1, 4))]
        ours, listed = Grid.from_costs(np.array(rows)), Grid.from_costs(rows)
        assert repr(ours._lattice.__reduce__()[1][:2]) == repr(listed._lattice.__reduce__()[1][:2])
        assert ours._lattice.__reduce__()[1][:3] == listed._lattice.__reduce__()[1][:3]
        assert Grid.from_mask(np.array(rows)) == Grid.from_mask(rows)
    for read in Grid.from_costs, Grid.from_mask:
        with pytest.raises(InvalidInputError, match=r"\(0, 1\)"):
            read(np.array([[1, nan]]))


def test_inputs_are_copied():
    rows, portals = [[1, 1, 1]], {(0, 0): (0, 2)}
    rule = Step(Grid.from_costs(rows), portals=portals)
    rows[0][2], portals[0, 0] = 0, (0, 1)
    assert find_path(rule, (0, 0), (0, 2)).cost == 1


def test_an_edited_grid_equals_one_built_afresh(rng):
    for _ in range(100):
        rows = random_costs(rng, 3, rng.choice(list(COSTS.values())))
        grid = Grid.from_costs(rows)
        for _ in range(12):
            edits = {
                rng.choice(cells_of(rows)): rng.choice([None, 0, 0, 1, 1.0, 2, 0.5]) for _ in "ab"
            }
            for (row, column), cost in edits.items():
                rows[row][column] = cost
            grid, fresh = grid.with_cells(edits), Grid.from_costs(rows)
            assert (grid, hash(grid), grid.to_rows()) == (fresh, hash(fresh), fresh.to_rows())
            ours, theirs = grid._lattice, fresh._lattice
            assert (ours.cheapest, ours.costliest) == (theirs.cheapest, theirs.costliest)


def test_tables_stay_out_of_equality_repr_pickles_and_edits():
    grid, fresh = (Grid.from_text(["." * 200] * 200) for _ in range(2))
    path = find_path(Step(grid, diagonals="always"), (0, 0), (199, 150))
    assert grid._tables.built
    assert (grid, repr(grid), pickle.dumps(grid)) == (fresh, repr(fresh), pickle.dumps(fresh))
    assert not grid.with_cells({(5, 5): None})._tables.built
    assert copy.deepcopy(grid) == dataclasses.replace(grid) == grid
    assert len(pickle.dumps(path)) < 5000
    with pytest.raises(dataclasses.FrozenInstanceError):
        grid.fences = ()


def test_a_short_query_builds_no_table():
    for cost in 1, 3, 0.5:
        grid = Grid.from_text(["." * 300] * 300).with_cells({(9, 9): cost})
        assert find_path(Step(grid, diagonals="both-open"), (5, 5), (15, 5)).cost == 10
        assert not grid._tables.built


def test_eroded(rng):
    for _ in range(150):
        rows = random_costs(rng, 8, rng.choice(list(COSTS.values())))
        fences = random_fences(rng, rows) if rng.random() < 0.4 else set()
        size, wrap = rng.randint(2, 4), rng.random() < 0.6 and rng.choice(WRAPS)
        eroded = Grid.from_costs(rows).with_fences(fences).eroded(size, wrap=wrap)
        assert eroded == Grid.from_costs(eroded_costs(rows, fences, size, wrap))


def touches(a, b, low, high):
    """Whether a segment meets a closed box, by exact clipping. Coordinates are doubled."""
    enter, leave = Fraction(0), Fraction(1)
    for start, end, least, most in zip(a, b, low, high, strict=True):
        if start != end:
            times = sorted(Fraction(side - 2 * start, 2 * (end - start)) for side in (least, most))
            enter, leave = max(enter, times[0]), min(leave, times[1])
        elif not least <= 2 * start <= most:
            return False
    return enter <= leave


def clear(rows, fences, a, b):
    walls = [(cell, cell) for cell in cells_of(rows) if not rows[cell[0]][cell[1]]]
    boxes = [([2 * x - 1 for x in q], [2 * x + 1 for x in p]) for p, q in [*walls, *fences]]
    return not any(touches(a, b, *box) for box in boxes)


def test_line_of_sight_and_smoothing(rng):
    for _, diagonals in product(range(25), ["never", "both-open", "one-open"]):
        rows = random_costs(rng, 9)
        fences = random_fences(rng, rows) if rng.random() < 0.4 else set()
        grid = Grid.from_costs(rows).with_fences(fences)
        for _ in range(8):
            a, b = rng.choices(cells_of(rows), k=2)
            assert grid.line_of_sight(a, b) == clear(rows, fences, a, b)
        a, b = rng.choices(list(open_cells(rows)), k=2)
        if path := find_path(Step(grid, diagonals=diagonals), a, b):
            corners = grid.smooth(path, keep_cost=False)
            assert (corners[0], corners[-1]) == (a, b)
            assert all(clear(rows, fences, *leg) for leg in pairwise(corners))


def test_smoothing_keeps_a_squeeze_and_refuses_a_leap():
    grid = Grid.from_text(["." * 9] * 5)
    assert grid.smooth(find_path(grid, (0, 0), (4, 8))) == ((0, 0), (4, 8))
    grid = Grid.from_text(["...#..", "###..."])
    path = find_path(Step(grid, diagonals="always"), (0, 0), (1, 5))
    assert grid.smooth(path) == ((0, 0), (0, 2), (1, 3), (1, 5))
    with pytest.raises(InvalidInputError, match="cannot be smoothed"):
        grid.smooth([(0, 2), (0, 4)])


def priced(rows, corners):
    """Clip each leg to each cell of its box, and pay for the length that is left."""
    total = 0
    for a, b in pairwise(corners):
        for cell in product(*(range(min(it), max(it) + 1) for it in zip(a, b, strict=True))):
            times = [
                sorted((at - start + side) / (end - start) for side in (-0.5, 0.5))
                for at, start, end in zip(cell, a, b, strict=True)
                if start != end
            ]
            share = min(1, *(it[1] for it in times)) - max(0, *(it[0] for it in times))
            total += max(share, 0) * dist(a, b) * rows[cell[0]][cell[1]]
    return total


def test_keeping_the_cost_keeps_out_of_a_swamp_that_the_path_ends_in():
    grid = Grid.from_text([".~~~~~~", "......."], legend={"~": 9})
    path = find_path(grid, (0, 0), (0, 6))
    corners = grid.smooth(path, keep_cost=True)
    assert priced(grid.to_rows(), corners) <= priced(grid.to_rows(), path.states) == 12


def test_no_leg_costs_more_than_the_stretch_that_it_replaces(rng):
    shortened = 0
    for _ in range(100):
        rows = random_costs(rng, 16, rng.choice([[1], [1, 1, 1, 3, 9], [0.5, 0.6, 0.7]]))
        grid, ends = Grid.from_costs(rows), rng.choices(list(open_cells(rows)), k=2)
        rule = Step(grid, diagonals=rng.choice(["never", "both-open", "one-open", "always"]))
        if path := find_path(rule, *ends):
            corners = grid.smooth(path, keep_cost=True)
            places = [path.states.index(cell) for cell in corners if cell in path.states]
            for first, last in pairwise(places):
                stretch = path.states[first : last + 1]
                legs = corners[corners.index(stretch[0]) : corners.index(stretch[-1]) + 1]
                assert priced(rows, legs) <= priced(rows, stretch) + 1e-9
            shortened += len(corners) < len(path.waypoints)
    assert shortened > 10


@pytest.mark.parametrize("keep_cost", [False, True])
def test_no_corner_is_removable_and_no_leg_is_dearer(rng, keep_cost):
    for _ in range(80):
        rows = random_costs(rng, 16, [1, 1, 1, 3, 9])
        grid, ends = Grid.from_costs(rows), rng.choices(list(open_cells(rows)), k=2)
        if not (path := find_path(Step(grid, diagonals="always"), *ends)):
            continue
        corners = grid.smooth(path, keep_cost=keep_cost)
        assert [corners[0], corners[-1]] == ends

        def is_allowed(a, b, rows=rows, states=path.states):
            stretch = states[states.index(a) : states.index(b) + 1] if keep_cost else ()
            costliest = max((rows[r][c] for r, c in stretch), default=9)
            is_dearer = keep_cost and priced(rows, [a, b]) > priced(rows, stretch) + 1e-9
            bounded = [[cost * (cost <= costliest) for cost in row] for row in rows]
            return clear(bounded, (), a, b) and not is_dearer

        def are_known(*cells, states=path.states):
            return not keep_cost or set(cells) <= set(states)

        for a, b in pairwise(corners):
            assert not are_known(a, b) or is_allowed(a, b) or (a, b) in pairwise(path.states)
        for a, b in zip(corners, corners[2:], strict=False):
            assert not (are_known(a, b) and is_allowed(a, b))


def test_which_cells_are_on_the_board():
    grid = Grid.from_text(".#")
    assert [it in grid for it in [(0, 1), [0, 0], (0, 2), (-1, 0), "ab", None]] == [
        1,
        1,
        0,
        0,
        0,
        0,
    ]


def test_a_closed_door(find):
    old = sketch("...")
    assert find(old, (0, 0), (0, 2)).cost == 2
    assert find(old.with_cells({(0, 1): None}), (0, 0), (0, 2)) is None
    assert find(old, (0, 0), (0, 2)).cost == 2


@pytest.mark.parametrize("dtype", [bool, np.int64, np.float32, np.float64])
def test_array_types(find, dtype):
    expected = find(sketch(".../..."), (0, 0), (1, 2))
    for ones in np.ones((2, 3), dtype), np.ones((3, 2), dtype).T, np.ones((4, 6), dtype)[::2, ::2]:
        assert find(Grid.from_costs(ones), (0, 0), (1, 2)) == expected


@pytest.mark.parametrize("frame", [pd.DataFrame, lambda rows: pl.DataFrame(rows, orient="row")])
def test_a_data_frame_is_read_as_it_prints(frame):
    rows = [[1, 2, 0], [4, 5, 6]]
    assert Grid.from_costs(frame(rows)).to_rows() == [[1, 2, inf], [4, 5, 6]]
    assert Grid.from_mask(frame(rows)) == sketch("..#/...")
    assert Grid.from_text(frame([list("S.#"), list("..G")])).find("G") == (1, 2)


@pytest.mark.parametrize("walkable", [True, False])
@pytest.mark.parametrize("dtype", [bool, float, object])
def test_masked_cells_are_walls(walkable, dtype):
    array = np.ma.array([[walkable] * 3], dtype, mask=[[0, 1, 0]])
    for same in array, list(array):
        assert Grid.from_mask(same, walkable=walkable) == sketch(".#.")
    assert Grid.from_costs(np.ma.array([[1, 1, 1]], dtype, mask=[[0, 1, 0]])) == sketch(".#.")


def test_none_in_a_mask_of_walls_is_refused():
    with pytest.raises(InvalidInputError, match="None could be a wall or an open cell"):
        Grid.from_mask([[None, 1]], walkable=False)


def test_byte_characters_are_characters():
    for rows in (
        np.array([list("S#"), list(".G")], "S1"),
        np.array([b"S#", b".G"]),
        [b"S#\n", b".G"],
    ):
        assert (Grid.from_text(rows), Grid.from_text(rows).find("G")) == (sketch(".#/.."), (1, 1))


@pytest.mark.parametrize(
    "text",
    ["S . ./# # #/G . .", "S  .  ./#  #  #/G  .  .", "  S../  ###/  G..", "S.. /### /G.. "],
)
def test_spaces_that_only_part_indent_or_pad_cells_are_refused(text):
    rows = text.split("/")
    with pytest.raises(ParseError, match=r"blank.*legend=\{' ': 1\}"):
        Grid.from_text(rows)
    with pytest.raises(ParseError, match=r"blank.*Grid\.from_text"):
        solve_puzzle(rows, (0, 0), (2, 0))
    grid = Grid.from_text(rows, legend={" ": 1})
    assert find_path(grid, grid.find("S"), grid.find("G"))
    assert Grid.from_text(["S  ", " ##", "  G"]).width == 3


def test_an_indented_string_is_refused_for_its_indent():
    with pytest.raises(ParseError, match="indent"):
        Grid.from_text("\n    S..\n    ###\n    G..\n    ")


@pytest.mark.parametrize(
    "text", ["WWWWW/WSWGW/W.W.W/WWWWW", "abcz/xyzq/mnop", "S.T../..T../..T.G", "abc/xyz"]
)
def test_letters_that_are_terrain_need_a_legend(text):
    rows = text.split("/")
    with pytest.raises(ParseError, match=r"too many letters.*legend="):
        Grid.from_text(rows)
    legend = {char: 5 for char in text if char.isalpha()}
    assert Grid.from_text(rows, legend=legend).cost((0, 2)) == 5


@pytest.mark.parametrize(
    "text", ["S.a.A.b.B.G", "#k#/cSc/#GK", "S../.../GGG", "kSGk", "AB", ".ppp./.###."]
)
def test_a_few_letters_are_markers_on_open_ground(text):
    assert Grid.from_text(text.split("/")) == sketch(re.sub("[A-Za-z]", ".", text))


def test_the_at_sign_has_no_default_meaning():
    with pytest.raises(ParseError, match=r"legend=\{'@': None\} or legend=\{'@': 1\}"):
        Grid.from_text("@..")
    with pytest.raises(ParseError, match=r"legend=\{'@': None, 'T': None\}"):
        Grid.from_text(["@@@.", "T..."])
    for cost in 1, None:
        grid = Grid.from_text(".@", legend={"@": cost})
        assert grid.cost(grid.find("@")) == cost


def test_an_xarray_is_read_as_its_values(monkeypatch):
    monkeypatch.setattr(xr.DataArray, "__getitem__", None)  # To go cell by cell would take long.
    values = np.array([[[1, 0], [2.5, 3]]])
    for kind, array in (Grid, values[0]), (Volume, values):
        assert kind.from_costs(xr.DataArray(array)) == kind.from_costs(array)
        assert kind.from_mask(xr.DataArray(array)) == kind.from_mask(array)


@pytest.mark.parametrize(
    ("read", "cell"),
    [
        (Grid.from_mask, True),
        (Grid.from_costs, 1.5),
        (Grid.from_costs, None),
        (Grid.from_text, "."),
    ],
)
def test_an_array_over_the_limit_is_refused_before_any_copy(read, cell):
    tracemalloc.start()
    with pytest.raises(ParseError, match="over the limit"):
        read(np.broadcast_to(cell, (20_000, 20_000)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


def test_smoothing_takes_cells_and_refuses_no_path():
    grid = sketch("..../..../###.")
    path = find_path(grid, (1, 0), (2, 3))
    assert grid.smooth(path.states) == grid.smooth(np.array(path.states)) == grid.smooth(path)
    with pytest.raises(InvalidInputError, match="no path"):
        grid.smooth(None)


@pytest.mark.parametrize("slope", [0, 0.3])
def test_smoothing_looks_at_cells_in_step_with_the_path(monkeypatch, slope):
    looks = []
    monkeypatch.setattr("gridroute._world.smoothing.fenced", lambda *it: looks.append(1))
    cells = [(int(slope * column), column) for column in range(4000)]
    grid = Grid.from_mask(np.ones((1200, 4000))).with_fences([((1199, 0), (1199, 1))])
    assert grid.smooth(cells) == (cells[0], cells[-1])
    assert len(cells) < len(looks) < 10 * len(cells)


def test_long_legs_of_a_smoothed_path_are_clear(rng):
    walls = {(rng.randrange(300), rng.randrange(300)): None for _ in range(150)}
    grid = Grid.from_text(["." * 300] * 300).with_cells({**walls, (0, 0): 1, (299, 299): 1})
    corners = grid.smooth(find_path(grid, (0, 0), (299, 299)))
    assert (corners[0], corners[-1]) == ((0, 0), (299, 299))
    assert all(grid.line_of_sight(*leg) for leg in pairwise(corners))


@pytest.mark.parametrize("nothing", [None, {}])
def test_an_empty_legend_is_no_legend(nothing):
    assert (
        Grid.from_text(".█", legend=nothing) == Grid.from_text(".#", legend=nothing) == sketch(".#")
    )
