"""Tables of factors in `offsets`. The random worlds try them with every other option."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from forcing import field_by
from helpers import assert_costs, sketch
from worlds import SIDES, distances, step_graph

from gridroute import Grid, InvalidInputError, Step, distance_field, find_path
from gridroute._kernels import DECLINED
from gridroute._kernels.select import KERNELS
from gridroute._kernels.steps import wavefront

GRID = sketch(".../...")
EAST = [[1, 5, 1], [2, None, 1]]


@pytest.mark.parametrize(
    "table",
    [
        EAST,
        np.array(EAST, object),
        np.ma.masked_invalid(np.array(EAST, float)),
        np.nan_to_num(np.array(EAST, "f4"), nan=math.inf),
        pd.DataFrame(EAST).fillna(math.inf),
    ],
)
def test_every_form_is_read_at_the_cell_that_is_left(table):
    rule = Step(GRID, offsets={(0, 1): table, (1, 0): 3})
    assert dict(distance_field(rule, [(0, 0)])) == {
        (0, 0): 0,
        (0, 1): 1,
        (0, 2): 6,
        (1, 0): 3,
        (1, 1): 4,
        (1, 2): 9,
    }
    assert rule == pickle.loads(pickle.dumps(rule)) == Step(GRID, offsets={(0, 1): EAST, (1, 0): 3})
    assert find_path(replace(rule, grid=sketch(".2./...")), (0, 0), (0, 2)).cost == 7


@pytest.mark.parametrize("turns", [((1, 0), (0, 1)), np.array([1, 0])])
def test_a_mapping_to_other_offsets_is_refused(turns):
    with pytest.raises(InvalidInputError, match="grid's shape"):
        Step(GRID, offsets=dict.fromkeys([(0, 1), (1, 0)], turns))


def test_a_table_is_copied():
    east = np.full((2, 3), 1.5)
    rule = Step(GRID, offsets={(0, 1): east})
    east[:] = 9
    assert find_path(rule, (0, 0), (0, 2)).cost == 3
    assert find_path(Step(GRID, offsets={(0, 1): east}), (0, 0), (0, 2)).cost == 18


@pytest.mark.parametrize("reverse", [False, True])
def test_the_wavefront_takes_tables(seed, reverse):
    rng = np.random.default_rng(seed)
    costs, options = (
        rng.integers(0, 9, (20, 25)),
        {"charge": ["enter", "mean"][seed % 2], "wrap": seed > 1},
    )
    costs[9, 9] = 1
    tables = {
        it: np.where(rng.random(costs.shape) < 0.1, np.inf, rng.random(costs.shape) + 1)
        for it in SIDES
    }
    (kernel,) = (it for it in KERNELS["steps"].fields if it.run is wavefront.field)
    field = field_by(
        kernel, Step(Grid.from_costs(costs), offsets=tables, **options), {(9, 9): 0}, reverse
    )
    graph = step_graph(costs.tolist(), offsets=tables, **options)
    assert field is not DECLINED
    assert_costs(field, distances(graph.reverse() if reverse else graph, [(9, 9)]))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (np.ones((3, 2)), r"offset \(0, 1\) must have the grid's shape, \(2, 3\), not \(3, 2\)"),
        (np.ones(3), r"not \(3,\)"),
        ([[1, 1, 1]], "it has 1 rows"),
        ([[1, 1, 1], [1, 1]], "row 1 has 2 cells"),
        (np.array(EAST, float), r"nan at the cell \(1, 1\)"),
        (np.array([[1, 1, -2], [1, 1, 1]]), r"-2 at the cell \(0, 2\)"),
        ([[1, 1, 1], [-math.inf, 1, 1]], r"-inf at the cell \(1, 0\)"),
        (np.ones((2, 3), bool), "True at the cell .* None or infinity bars"),
        ("east", "needs a number or a table"),
    ],
)
def test_faulty_tables(table, message):
    with pytest.raises(InvalidInputError, match=message):
        Step(GRID, offsets={(0, 1): table, (1, 0): EAST})
