"""The published lengths. Set GRIDROUTE_QUERIES=300 for the long run."""

import os

import pytest
from helpers import replay

from gridroute import Step, find_path
from gridroute.formats import read_map, read_scenarios


def test_published_lengths(data):
    wanted = int(os.environ.get("GRIDROUTE_QUERIES", 12))
    files = sorted((data / "movingai").glob("*.scen"))
    assert files
    for file in files:
        rule = Step(read_map(file.with_suffix("")), diagonals="both-open")
        queries = read_scenarios(file)
        count = min(wanted, len(queries))
        for rank in range(count):
            query = queries[(2 * rank + 1) * len(queries) // (2 * count)]
            path = find_path(rule, query.start, query.goal)
            assert path.cost == pytest.approx(query.length, abs=0.01), (file.name, query)
            replay(rule, path, query.start, [query.goal])
