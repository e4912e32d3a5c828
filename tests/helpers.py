"""What tests share that needs no package but pytest."""

import csv
from itertools import pairwise, product

import pytest

from gridroute import Grid

DIAGONALS = ["never", "both-open", "one-open", "always"]
KNIGHT = [(a, b) for a, b in product([-2, -1, 1, 2], repeat=2) if abs(a) != abs(b)]


def table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def sketch(text):
    """A grid on one line: `/` separates rows, and a digit is a cost."""
    return Grid.from_text(text.split("/"), legend={digit: int(digit) for digit in "123456789"})


def replay(rule, path, start, goals):
    """Check a path against the rule's own moves."""
    assert path.states[0] == start
    assert path.states[-1] in goals
    total = 0
    for a, b in pairwise(path.states):
        total += min(cost for successor, cost in rule.moves(a) if successor == b)
    assert path.cost == pytest.approx(total)
    assert path.labels == tuple(rule.label(a, b) for a, b in pairwise(path.states))
    assert len(set(path.states)) == len(path.states) == path.moves + 1
