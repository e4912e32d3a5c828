"""A world that was edited answers just as the same world does when it is built afresh."""

from dataclasses import replace
from itertools import islice, product
from math import inf, isclose

import numpy as np
import pytest
from helpers import DIAGONALS, sketch
from worlds import random_avoid

from gridroute import (
    Graph,
    Grid,
    Hex,
    Path,
    Regions,
    Slide,
    Step,
    Step3D,
    Turning,
    Volume,
    all_paths,
    chokepoints,
    distance_field,
    distance_matrix,
    find_nearest,
    find_path,
    find_paths,
    prepare,
)

EDITS = [None, None, 1, 1, 2, 7, 255, 256, 0.5, 2.5, 1 / 3, 10**6, 10**13]


def assert_same(ours, theirs):
    """Equal in type, in order and in value. Sums of fractions may differ in their last bits."""
    assert type(ours) is type(theirs)
    if isinstance(ours, Path):
        assert (ours.states, ours.labels) == (theirs.states, theirs.labels)
        assert_same(ours.cost, theirs.cost)
    elif isinstance(ours, list | tuple):
        assert len(ours) == len(theirs)
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        assert ours == theirs or (type(ours) is float and isclose(ours, theirs, rel_tol=1e-12))


def assert_same_field(ours, theirs, states):
    assert_same([ours.get(it) for it in states], [theirs.get(it) for it in states])
    route = "path_from" if ours.reverse else "path_to"
    assert_same(*([getattr(field, route)(it) for it in states[:4]] for field in (ours, theirs)))
    assert list(ours) == list(theirs)
    assert set(map(type, ours.values())) == set(map(type, theirs.values()))


def answers(world, states, avoid, is_small):
    a, b, *others = states[:5]
    found = [
        find_path(world, a, b),
        find_path(world, a, b, avoid=avoid),
        find_nearest(world, a, others),
        distance_matrix(world, [a, b], others),
        find_paths(world, [(it, b) for it in states[:9]]),
    ]
    found.append(find_path(world, a, b, via=others, reorder=True))
    if not isinstance(world, Turning):
        found.append(chokepoints(world, a, b))
    if is_small:
        found.append(list(islice(all_paths(world, a, b, ordered=True), 3)))
    return found


RULES = [
    lambda grid, rng: Step(grid),
    lambda grid, rng: Step(grid, diagonals=rng.choice(DIAGONALS)),
    lambda grid, rng: Step(grid, diagonals="always", diagonal_cost=rng.choice([1, 1.5, 2])),
    lambda grid, rng: Step(grid, wrap=True, charge="mean", links={((0, 0), (2, 2)): 3}),
    lambda grid, rng: Hex(grid),
    lambda grid, rng: Slide(grid),
]


# The sides lie on both sides of each size at which another kernel is chosen.
@pytest.mark.parametrize("side", [3, 8, 9, 30, 68, 70, 108, 110, 138, 140, 198, 200])
def test_a_grid_after_any_edits(rng, side):
    for _ in range(5 if side < 50 else 1):
        form, terrain = (
            rng.choice([list, np.array]),
            rng.choice([[1], [1], [1, 2, 3], [0.5], [300]]),
        )
        rows = [
            [rng.choice(terrain) * (rng.random() > 0.1) for _ in range(side)] for _ in range(side)
        ]
        cells, first = list(product(range(side), repeat=2)), [row[:] for row in rows]
        rule, states = rng.choice(RULES)(Grid.from_costs(form(rows)), rng), rng.choices(cells, k=40)
        options = {"reverse": rng.random() < 0.5, "max_cost": rng.choice([None, None, side])}
        field, regions, changes = distance_field(rule, states[:2], **options), None, {}
        for _ in range(4 if side < 50 else 2):
            undone = {(r, c): first[r][c] for r, c in changes}
            changes = {it: rng.choice(EDITS) for it in rng.choices(cells, k=rng.choice([1, 1, 3]))}
            changes = undone if undone and rng.random() < 0.5 else changes
            for (r, c), cost in changes.items():
                rows[r][c] = cost or 0
            rule = replace(rule, grid=rule.grid.with_cells(changes))
            fresh = replace(rule, grid=Grid.from_costs(form(rows)))
            expected = distance_field(fresh, states[:2], **options)
            for reuse in None, field:
                field = distance_field(rule, states[:2], reuse=reuse, **options)
                assert_same_field(field, expected, [*states[2:], *states[:2], *changes])
                assert np.allclose(np.asarray(field), np.asarray(expected), rtol=1e-12, atol=0)
            avoid = random_avoid(rng, states)
            assert_same(*(answers(it, states, avoid, side < 50) for it in (rule, fresh)))
            if side < 50:
                assert_same(rule.grid.to_rows(), fresh.grid.to_rows())
                assert_same(field.to_rows(), expected.to_rows())
                assert list(regions := Regions(rule, reuse=regions)) == list(Regions(fresh))
            if side < 10 and not isinstance(rule, Slide):
                tanks = (Turning(it, turn_cost=2) for it in (rule, fresh))
                assert_same(*(answers(it, states, avoid, True) for it in tanks))


def test_a_volume_after_any_edits(rng):
    values, cells = np.ones((4, 5, 6)), list(product(range(4), range(5), range(6)))
    volume, states = Volume.from_costs(values), rng.choices(cells, k=9)
    for _ in range(30):
        changes = {rng.choice(cells[:3]): rng.choice(EDITS)}
        volume, ((cell, cost),) = volume.with_cells(changes), changes.items()
        values[cell] = cost or 0
        rules = [Step3D(it, neighbours=26) for it in (volume, Volume.from_costs(values))]
        assert_same(*(answers(it, states, [], False) for it in rules))
        assert_same(volume.layer(3).to_rows(), Grid.from_costs(values[3]).to_rows())


@pytest.mark.parametrize("directed", [False, True])
def test_a_graph_after_any_edits(rng, directed):
    pairs = [(a, b) for a, b in product(range(9), repeat=2) if directed or a <= b]
    edges = {pair: rng.choice([1, 2]) for pair in rng.sample(pairs, 20)}
    graph = Graph.from_edges(edges, directed=directed, nodes=range(9))
    for _ in range(40):
        cost = rng.choice(EDITS)
        pair = rng.choice(pairs if cost else list(edges))
        graph, states = graph.with_edges({pair: cost}), rng.sample(range(9), 9)
        edges = {it: cost for it, cost in (edges | {pair: cost}).items() if cost}
        fresh, avoid = Graph.from_edges(edges, directed=directed, nodes=range(9)), states[-1:]
        assert_same(*(answers(it, states, avoid, True) for it in (graph, fresh)))
        assert_same_field(*(distance_field(it, [0], reverse=True) for it in (graph, fresh)), states)


def test_a_repaired_index_gives_the_costs_and_types_of_a_new_one(rng, tiny_blocks):
    grid, cells = sketch("...../.2.../....."), list(product(range(3), range(5)))
    town = prepare(grid)
    for _ in range(25):
        grid = grid.with_cells({rng.choice(cells[:2]): rng.choice([None, 1, 2, 0.5, 300])})
        town = prepare(grid, reuse=town)
        assert_same(distance_matrix(town, cells), distance_matrix(prepare(grid), cells))


def test_a_fraction_among_whole_costs_is_not_rounded():
    grid = Grid.from_costs(np.ones((70, 70), int)).with_cells({(0, 1): 0.5})
    assert (
        distance_field(grid, [(0, 0)])[0, 5]
        == distance_matrix(grid, [(0, 0), (0, 5), (69, 69)])[0][1]
        == 4.5
    )
    small = sketch("..../....")
    before = distance_field(small, [(0, 0)])
    assert distance_field(small.with_cells({(0, 1): 0.5}), [(0, 0)], reuse=before)[0, 1] == 0.5


def test_a_reused_field_takes_the_same_route():
    rule = Step(sketch("...../...#./....#"), diagonals="always")
    walled = replace(rule, grid=rule.grid.with_cells({(0, 1): None}))
    reused = distance_field(walled, [(0, 0)], reuse=distance_field(rule, [(0, 0)]))
    assert reused.path_to((1, 4)).states == distance_field(walled, [(0, 0)]).path_to((1, 4)).states


def test_whole_totals_beyond_what_a_float_holds_stay_exact():
    factor = 10**17 + 1
    rule = Step(Grid.from_costs(np.ones((80, 80))), offsets={(0, 1): factor, (1, 0): factor})
    field = distance_field(rule, [(0, 0)])
    walled = replace(rule, grid=rule.grid.with_cells({(0, 1): inf}))
    assert field[79, 79] == distance_field(walled, [(0, 0)], reuse=field)[79, 79] == 158 * factor
