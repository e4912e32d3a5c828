"""No line or column of a file is lost in silence."""

import csv
import io
import warnings
from math import inf, nan

import numpy as np
import pandas as pd
import pytest

from gridroute import Grid, ParseError
from gridroute.formats import read_map

COSTS, ONE = {"costs": True}, {"walls": "1"}


def rows_of(text, **options):
    return read_map(io.StringIO(text.replace("/", "\n")), **options).to_rows()


def cells(text):
    return Grid.from_text(text.split("/")).to_rows()


@pytest.mark.parametrize(
    ("text", "options", "rows"),
    [
        ("1 inf 1/1 inf 1/1 1 1/1 1 1", COSTS, [[1, inf, 1]] * 2 + [[1, 1, 1]] * 2),
        ("None 2/1 1", COSTS, [[inf, 2], [1, 1]]),
        ("True False True/True True True", {"walls": "0"}, cells(".#./...")),
        ("wall 1 1/1 0 1", {"walls": "wall"}, cells("#../...")),
        ("Level one/TTwwTTT/S....../......E", {}, [[1] * 7] * 3),
        ("id,a,b/0,4,5/1,6,7/2,8,9", COSTS, [[4, 5], [6, 7], [8, 9]]),
        (",a,b/7,4,5/2,6,7/9,8,9", COSTS, [[4, 5], [6, 7], [8, 9]]),
        (",0,1/0,4,5/1,6,7", COSTS, [[4, 5], [6, 7]]),
        ("   0  1/0  4  5/1  6  7", COSTS, [[4, 5], [6, 7]]),
        ("   a  b/1  4  5/2  6  7", COSTS, [[4, 5], [6, 7]]),
        ("# a maze/4 5 6/7 8 9", COSTS, [[4, 5, 6], [7, 8, 9]]),
        ("My maze/0 5 6/1 8 9", COSTS, [[inf, 5, 6], [1, 8, 9]]),
        ("```/0,1/0,0/```", ONE, cells(".#/..")),
        ("Level one/```csv/S#/.G/```", {}, cells(".#/..")),
        ("5,5/5,5/,", COSTS, [[5, 5]] * 2),
    ],
)
def test_read_whole_and_quietly(text, options, rows):
    assert rows_of(text, **options) == rows


@pytest.mark.parametrize(
    ("text", "options", "warning", "rows"),
    [
        (
            "10x10* o12/**********/*        */**********",
            {"walls": "*"},
            "line 1.*read as a row",
            cells(".....#..../##########/#........#/##########"),
        ),
        ("5,5/,/5,5", COSTS, "line 2 has only empty", [[5, 5]] * 2),
        ("0,1/,/ /0,0", ONE, "line 2 has only empty", cells(".#/..")),
        (",/5,5/5,5", COSTS, "line 1 is empty", [[5, 5]] * 2),
        ("\t/5\t5/5\t5", COSTS, "line 1 is empty", [[5, 5]] * 2),
        (",5,5/,5,5", COSTS, "first column.* is empty", [[5, 5]] * 2),
        ("0,5,5/1,5,5/2,5,5", COSTS, "first column counts", [[5, 5]] * 3),
        ("0,1,2/5,5,5/5,5,5", COSTS, "line 1 is skipped as a header", [[5, 5, 5]] * 2),
        ("0,1,2/0,0,0", ONE, "line 1 is skipped as a header", cells("...")),
        (",5,7/2,3,4/6,1,1", COSTS, "line 1 has an empty corner", [[3, 4], [1, 1]]),
        ("n,a/0,5/1,5/2,5", COSTS, "read as cells", [[inf, 5], [1, 5], [2, 5]]),
        ("source,target,weight/1,2,5/2,3,7", COSTS, "Graph.from_edges", [[1, 2, 5], [2, 3, 7]]),
        ("Map 1/.#.../.....", {"walls": "#"}, "line 1, 'Map 1', is skipped", cells(".#.../.....")),
        ("1 1 lake/1 1 1", COSTS, "line 1.* is skipped", [[1, 1, 1]]),
    ],
)
def test_a_doubtful_line_is_named(text, options, warning, rows):
    with pytest.warns(UserWarning, match=warning):
        assert rows_of(text, **options) == rows


def test_a_first_row_of_nan_is_no_title():
    with pytest.raises(ParseError, match="line 1: 'nan' is not a cost"):
        rows_of("nan nan/1 1", costs=True)


def by_savetxt(rng, values, title):
    form = rng.choice(["%g", "%.18e", "%.2f"])
    np.savetxt(text := io.StringIO(), values, form, rng.choice(" ,\t;"), header=title)
    return text.getvalue(), False


def by_print(rng, values, title):
    rows = values.tolist()
    forms = str(values), repr(values), str(rows), "\n".join(" ".join(map(str, it)) for it in rows)
    return f"{title}\n{rng.choice(forms)}", False


def by_csv(rng, values, title):
    writer = csv.writer(text := io.StringIO(), delimiter=rng.choice(",;\t"))
    writer.writerows([[title]] * bool(title) + values.tolist())
    return text.getvalue(), False


def by_pandas(rng, values, title):
    """The text, and whether it has a label that is too short to tell from cells."""
    frame, (header, index) = pd.DataFrame(values), rng.choices([True, False], k=2)
    if is_named := rng.random() < 0.5:
        frame = frame.add_prefix("col")
    if rng.random() < 0.2:
        return f"{title}\n{frame}", False
    text = frame.to_csv(sep=rng.choice(",;\t"), header=header, index=index)
    is_short = len(frame) < 3 if index else header and not is_named and values.shape[1] < 3
    return f"{title}\n{text}", is_short and not (header and index)


@pytest.mark.parametrize("write", [by_savetxt, by_print, by_csv, by_pandas])
def test_a_saved_table_reads_back_whole_or_says_why_not(rng, write):
    quiet = 0
    for _ in range(120):
        shape, title = (
            (rng.randint(2, 5), rng.randint(2, 5)),
            rng.choice(["", "", "My map", "Hills"]),
        )
        walls = np.reshape([rng.random() < 0.3 for _ in range(np.prod(shape))], shape)
        walls[0] |= rng.random() < 0.2
        if rng.random() < 0.3:
            values, options = walls.astype(rng.choice([bool, int, float])), ONE
            expected = np.where(walls, inf, 1)
        else:
            costs = np.reshape(
                rng.choices(rng.choice([[1, 2], [1, 5, 9], [2.5, 30]]), k=walls.size), shape
            )
            values, options = np.where(walls, rng.choice([0, -1, inf, inf, nan]), costs), COSTS
            expected = np.where(walls, inf, costs)
        text, has_short_label = write(rng, values, title)
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                found = np.array(read_map(io.StringIO(text), **options).to_rows())
            except ParseError:
                continue
        if not caught:
            quiet += 1
            if has_short_label:  # It is kept as cells, so that none is lost.
                found = found[-shape[0] :, -shape[1] :]
            assert np.array_equal(found, expected), text
    assert quiet > 70
