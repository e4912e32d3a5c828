"""Offsets under each corner rule, against graphs that are built from the written rules."""

import networkx as nx
import numpy as np
import pytest
from helpers import DIAGONALS, KNIGHT, assert_costs, close, sketch
from worlds import (
    LONG_MOVES,
    cells_of,
    distances,
    edited,
    graph_of,
    random_costs,
    random_fences,
)

from gridroute import Grid, Regions, Step, chokepoints, distance_field, find_path


@pytest.mark.parametrize("diagonals", DIAGONALS)
@pytest.mark.parametrize("offsets", LONG_MOVES)
def test_every_question_agrees_with_the_graph(rng, diagonals, offsets):
    for _ in range(4):
        rows = random_costs(rng, 11, [1, 2])
        fences = random_fences(rng, rows) if rng.random() < 0.4 else ()
        tables = {it: np.full(np.shape(rows), rng.choice([1, 2.5])) for it in offsets}
        grid = Grid.from_costs(np.array(rows)).with_fences(fences)
        given = rng.choice([offsets, tables])
        rule = Step(grid, offsets=given, diagonals=diagonals, wrap=rng.random() < 0.2)
        field = regions = None
        start, goal = rng.choices(cells_of(rows), k=2)
        for _ in range(2):
            graph = graph_of(rule)
            known = distances(graph, [start])
            assert_costs(field := distance_field(rule, [start], reuse=field), known)
            back = distance_field(rule, [goal], reverse=True)
            assert_costs(back, distances(graph.reverse(), [goal]))
            regions = Regions(rule, reuse=regions)
            components = nx.strongly_connected_components(graph)
            assert set(map(frozenset, regions)) == set(map(frozenset, components))
            if path := find_path(rule, start, goal):
                assert close(path.cost, known[goal])
                vital = {
                    cell
                    for cell in set(graph) - {start, goal}
                    if not find_path(edited(rule, {cell: None}), start, goal)
                }
                assert set(chokepoints(rule, start, goal)) == vital
            rule = edited(rule, {rng.choice(cells_of(rows)): rng.choice([None, 1])})


def test_both_open_is_a_line_of_sight(rng):
    rows = random_costs(rng, 12)
    grid = Grid.from_costs(rows).with_fences(random_fences(rng, rows))
    offsets = [(a, b) for a in range(-3, 4) for b in range(-3, 4) if a or b]
    rule = Step(grid, offsets=offsets, diagonals="both-open")
    for row, column in cells_of(rows):
        ends = filter(grid.__contains__, [(row + a, column + b) for a, b in offsets])
        seen = [end for end in ends if grid.line_of_sight((row, column), end)]
        assert [end for end, _ in rule.moves((row, column))] == seen


def test_only_a_leap_passes_a_barrier():
    grid = sketch(".#./.#.")
    found = [
        find_path(Step(grid, offsets=KNIGHT, diagonals=it), (0, 0), (1, 2)) for it in DIAGONALS
    ]
    assert list(map(bool, found)) == [True, False, False, False]
