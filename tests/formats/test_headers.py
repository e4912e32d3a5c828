"""Only what cannot be cells is dropped from a file. What could be either is refused."""

import csv
import io
import re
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


def remedies(error):
    """The sets of options that a refusal proposes."""
    found = re.findall(r"skip_\w+=\d+(?:, skip_\w+=\d+)?", str(error))
    return [{name: int(it) for name, it in re.findall(r"(\w+)=(\d+)", text)} for text in found]


@pytest.mark.parametrize(
    ("text", "options", "rows"),
    [
        ("1 inf 1/1 inf 1/1 1 1/1 1 1", COSTS, [[1, inf, 1]] * 2 + [[1, 1, 1]] * 2),
        ("None 2/1 1", COSTS, [[inf, 2], [1, 1]]),
        ("True False True/True True True", {"walls": "0"}, cells(".#./...")),
        ("wall 1 1/1 0 1", {"walls": "wall"}, cells("#../...")),
        ("Level one/TTwwTTT/S....../......E", {"legend": {"T": 1}}, [[1] * 7] * 3),
        ("id,a,b/0,4,5/1,6,7/2,8,9", COSTS, [[4, 5], [6, 7], [8, 9]]),
        (",a,b/7,4,5/2,6,7/9,8,9", COSTS, [[4, 5], [6, 7], [8, 9]]),
        (",0,1/0,4,5/1,6,7", COSTS, [[4, 5], [6, 7]]),
        ("   0  1/0  4  5/1  6  7", COSTS, [[4, 5], [6, 7]]),
        ("   a  b/1  4  5/2  6  7", COSTS, [[4, 5], [6, 7]]),
        ("# a maze/4 5 6/7 8 9", COSTS, [[4, 5, 6], [7, 8, 9]]),
        ("My maze/0 5 6/2 8 9", COSTS, [[inf, 5, 6], [2, 8, 9]]),
        ("```/1,0/0,0/```", ONE, cells("#./..")),
        ("Level one/```csv/S#/.G/```", {}, cells(".#/..")),
        ("5,5/5,5/,", COSTS, [[5, 5]] * 2),
        (",/5,5/5,5", COSTS, [[5, 5]] * 2),
        ("\t/5\t5/5\t5", COSTS, [[5, 5]] * 2),
        (",5,5/,5,5", COSTS, [[5, 5]] * 2),
        ("Maze//S..#/...G", {}, cells("...#/....")),
        ("My map/\xa0/S.#/..G", {}, cells("..#/...")),
        ("S.#//..G", {}, cells("..#/...")),
        ("0,1,2/#,.,./.,.,#", {}, cells("#../..#")),
        (",,/1,0,0", {**ONE, "skip_rows": 0}, cells(".../#..")),
        ("a|S.#/b|..G", {"skip_columns": 2}, cells("..#/...")),
        ('"1,0","0,0"/"0,0","0,0"', ONE, cells("#./..")),
        ('"1,5",2', COSTS, [[1.5, 2]]),
        ("0,125;2", COSTS, [[0.125, 2]]),
        ("1,5E-05;2", COSTS, [[0.000015, 2]]),
        ("\uff11,0", ONE, cells("#.")),
        ("1,2/3,4", COSTS, [[1, 2], [3, 4]]),
        ("1,250;2,5", COSTS, [[1.25, 2.5]]),
        ("-1,7/-1,-1", {"floors": "-1"}, cells(".#/..")),
        ("S~./.%G", {"floors": ".SG"}, cells(".#./.#.")),
    ],
)
def test_read_whole_and_quietly(text, options, rows):
    assert rows_of(text, **options) == rows


@pytest.mark.parametrize(
    ("text", "options", "as_labels", "as_cells"),
    [
        ("10x10* o12/**********/*        *", {"walls": "*"}, (2, 10), (3, 10)),
        ("0,5,5/1,5,5/2,5,5", COSTS, (3, 2), (3, 3)),
        ("0,1,2/5,5,5/5,5,5", COSTS, (2, 3), (3, 3)),
        ("0,1,2/0,0,0", ONE, (1, 3), (2, 3)),
        ("0,1/0,0", ONE, (1, 2), (2, 2)),
        ("no,e,s/0,4,5/1,6,7/2,8,9", COSTS, (3, 2), (3, 3)),
        ("no,e,s/1,4,5/2,6,7/3,8,9", COSTS, (3, 2), (3, 3)),
        (",5,7/2,3,4/6,1,1", ONE, (2, 2), (3, 3)),
        ("Map 1/.#.../.....", {"walls": "#"}, (2, 5), (3, 5)),
        ("Maze/#..#/....", {}, (2, 4), (3, 4)),
        ("Maze 1/0 0/0 1", ONE, (2, 2), (3, 2)),
        ("2 2/0 1/0 0", ONE, (2, 2), (3, 2)),
        ("0S.#/1..#/2..G", {"walls": "#"}, (3, 3), (3, 4)),
        ("left,right/m,m/1,0", ONE, (1, 2), (2, 2)),
        ("-,-/1,0/0,0", ONE, (2, 2), (3, 2)),
        ("A,B/4,5", COSTS, (1, 2), (2, 2)),
    ],
)
def test_what_could_be_either_is_refused_and_each_remedy_works(text, options, as_labels, as_cells):
    with pytest.raises(ParseError, match="could be labels or cells") as caught:
        rows_of(text, **options)
    shapes = [np.shape(rows_of(text, **options, **it)) for it in remedies(caught.value)]
    assert shapes == [as_labels, as_cells]


@pytest.mark.parametrize("text", ["2 3/0 0/1 2/S.#/..G", "2/3/7 7 7 7/S.#/..G"])
def test_several_lines_of_numbers_above_a_map_are_named(text):
    with pytest.raises(ParseError, match=r"lines 1 to 3 hold numbers.*skip_rows=3"):
        rows_of(text)
    assert rows_of(text, skip_rows=3) == cells("..#/...")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("nan nan/1 1", "line 1: 'nan' is not a cost"),
        ("1,lake/1,1", "line 1: 'lake' is no cell.*skip_rows=1"),
        ("left,right", "no rows follow"),
        ("a,b,note/5,5,seen/5,5,seen", "last column holds words"),
        ("5,5/,/5,5", "line 2: this row has only empty values"),
        ("3;1,5/5;1.200", "line 2: '1.200' .* write 1200 for thousands, or 1.2000"),
    ],
)
def test_a_faulty_row_is_named(text, cause):
    with pytest.raises(ParseError, match=cause):
        rows_of(text, costs=True)


def by_savetxt(rng, values, title):
    form = rng.choice(["%g", "%.18e", "%.2f"])
    np.savetxt(text := io.StringIO(), values, form, rng.choice(" ,\t;"), header=title)
    return text.getvalue()


def by_print(rng, values, title):
    rows = values.tolist()
    forms = str(values), repr(values), str(rows), "\n".join(" ".join(map(str, it)) for it in rows)
    return f"{title}\n{rng.choice(forms)}"


def by_csv(rng, values, title):
    writer = csv.writer(text := io.StringIO(), delimiter=rng.choice(",;\t"))
    writer.writerows([[title]] * bool(title) + values.tolist())
    return text.getvalue()


def by_pandas(rng, values, title):
    frame, (header, index) = pd.DataFrame(values), rng.choices([True, False], k=2)
    if rng.random() < 0.5:
        frame = frame.add_prefix("col")
    if rng.random() < 0.2:
        return f"{title}\n{frame}"
    text = frame.to_csv(sep=rng.choice(",;\t"), header=header, index=index, na_rep="nan")
    return f"{title}\n{text}"


def readings(text, options):
    """What a file gives; or if it is refused, what the options that are proposed give."""
    try:
        return [read_map(io.StringIO(text), **options).to_rows()]
    except ParseError as error:
        untried = [it for it in remedies(error) if it.keys().isdisjoint(options)]
        return [rows for remedy in untried for rows in readings(text, options | remedy)]


@pytest.mark.parametrize("write", [by_savetxt, by_print, by_csv, by_pandas])
def test_a_saved_table_reads_back_whole_or_is_refused_with_an_option_that_does(rng, write):
    at_once = 0
    for _ in range(150):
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
        found = readings(text := write(rng, values, title), options)
        if np.isnan(values).any():  # It is no cost, and so has no reading.
            assert not [rows for rows in found if np.shape(rows) == shape], text
        else:
            assert expected.tolist() in found, text
        at_once += len(found) == 1
    assert at_once > 75
