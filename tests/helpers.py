"""What tests share that needs no package but pytest."""

import codecs
import csv
import pathlib
import sys
from contextlib import contextmanager
from itertools import pairwise, product
from math import isclose

from gridroute import Grid, Step
from gridroute._kernels import DECLINED

ROOT = pathlib.Path(__file__).parent.parent
DIAGONALS = ["never", "both-open", "one-open", "always"]
KNIGHT = [(a, b) for a, b in product([-2, -1, 1, 2], repeat=2) if abs(a) != abs(b)]


def table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def sketch(text):
    """A grid on one line: `/` separates rows, and a digit is a cost."""
    return Grid.from_text(text.split("/"), legend={digit: int(digit) for digit in "123456789"})


def close(cost, expected):
    """As strict as `pytest.approx`, which is too slow for the inner loops."""
    return isclose(cost, expected, rel_tol=1e-6, abs_tol=1e-12)


def assert_costs(field, known):
    found = dict(field.items())
    assert found.keys() == known.keys()
    assert not [it for it in known if not isclose(found[it], known[it], abs_tol=1e-9)]


def assert_totals(path, totals):
    assert (type(path.costs), path.costs[0], path.costs[-1]) == (tuple, 0, path.cost)
    for found, total in zip(path.costs, totals, strict=True):
        assert isclose(found, total, rel_tol=1e-6, abs_tol=1e-12 * max(path.cost, 1))


def replay(rule, path, start, goals):
    """Check a path against the rule's own moves."""
    assert path.states[0] == start
    assert path.states[-1] in goals
    totals = [0]
    for a, b in pairwise(path.states):
        totals.append(totals[-1] + min(cost for successor, cost in rule.moves(a) if successor == b))
    assert close(path.cost, totals[-1])
    assert_totals(path, totals)
    assert path.labels == tuple(rule.label(a, b) for a, b in pairwise(path.states))
    assert len(set(path.states)) == len(path.states) == path.moves + 1


RESAVES = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "one trailing space": lambda text: text.replace("\n", " \n", 1).encode(),
    "trailing tabs": lambda text: text.replace("\n", "\t\n").encode(),
    "empty lines": lambda text: f"\n \n{text}\n \n".encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "keywords": lambda text: (
        text.replace("start", "START")
        .replace("height", "Height")
        .replace("version", "Version")
        .replace("map\n", "MAP\n")
        .encode()
    ),
    "tabs": lambda text: (text if "S G" in text else text.replace(" ", "\t")).encode(),
}


class Renamed(Step):
    def label(self, state, successor):
        return super().label(state, successor).lower()


class Filtered(Step):
    def moves(self, state):
        return [move for move in super().moves(state) if move[0] != (0, 0)]


def is_chooser(frame):
    return frame.f_code.co_name == "first_answer"


@contextmanager
def searches():
    """Collect the name of each kernel that answers, and "loop" for each run of the generic loop."""
    names = []

    def watch(frame, event, result):
        module, caller = frame.f_globals["__name__"], frame.f_back or frame
        name = f"{module.rpartition('.')[2]}.{frame.f_code.co_name}"
        if name == "acceleration.run":
            name = f"{frame.f_locals['module']}.{frame.f_locals['function']}"
        if event == "return" and name == "best_first.begin":
            names.append("loop")
        elif event == "return" and is_chooser(caller) and not module.endswith(".select"):
            names.extend([name] * (result is not DECLINED))

    sys.setprofile(watch)
    try:
        yield names
    finally:
        sys.setprofile(None)
