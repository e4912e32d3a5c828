"""Regions, chokepoints and reused fields, under chains of edits, against networkx."""

import gc
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product
from random import Random

import networkx as nx
import numpy as np
import pytest
from helpers import DIAGONALS, assert_costs, searches
from scipy import ndimage
from worlds import (
    COSTS,
    Own,
    avoiding,
    edited,
    graph_of,
    random_avoid,
    random_graph_world,
    random_grid_world,
    random_volume_world,
    seeded_distances,
)

from gridroute import (
    Grid,
    InvalidInputError,
    Regions,
    Slide,
    Step,
    chokepoints,
    distance_field,
    find_path,
)
from gridroute._kernels.steps import jump_tables
from gridroute._questions.fields import repair
from gridroute._questions.regions import numbering
from gridroute._rules import space_of
from gridroute._world import tables_of


def ticks(rng, worlds, size):
    """For each of some random worlds, its cells and a few versions with their graphs."""
    for _ in range(worlds):
        costs = rng.choice(list(COSTS.values()))
        draw = random_volume_world if rng.random() < 0.15 else random_grid_world
        rule, graph, cells = draw(rng, *[size, costs] * (draw is random_grid_world))
        versions = [(rule, graph)]
        for _ in range(5):
            changed = rng.choices(cells, k=rng.choice([1, 1, 2, 5, 50]))
            rule = edited(rule, {cell: rng.choice([0, rng.choice(costs)]) for cell in changed})
            versions.append((rule, graph_of(rule)))
        yield cells, versions


@pytest.fixture(params=["as tuned", "always repaired"])
def budgets(request, monkeypatch):
    if request.param == "always repaired":
        monkeypatch.setattr("gridroute._kernels.select.COMPILED_REPAIR_LEAST_SIZE", 0)
        monkeypatch.setattr(repair, "_LEAST_VISITS", 10**6)
        monkeypatch.setattr(numbering, "_LEAST_VISITS", 10**6)
        monkeypatch.setattr(numbering, "_LEAST_EDITS", 10**6)


def test_regions_are_the_strong_components(rng, budgets):
    for cells, versions in ticks(rng, 25, 10):
        regions, kept = None, []
        for rule, graph in versions:
            regions = Regions(rule, reuse=regions)
            kept.append((rule, regions, sorted(nx.strongly_connected_components(graph), key=min)))
        for rule, regions, parts in kept:  # Later ticks have left the earlier results alone.
            assert (list(regions), len(regions)) == (parts, len(parts))
            labels = {cell: label for label, part in enumerate(parts, 1) for cell in part}
            assert np.asarray(regions).ravel().tolist() == [labels.get(it, 0) for it in cells]
            a, b = rng.choices(cells, k=2)
            part = parts[labels[a] - 1] if a in labels else set()
            assert (regions.members(a), regions.size(a)) == (part, len(part))
            assert regions.connected(a, b) == (b in part)
            assert regions.connected(a, b) == bool(find_path(rule, a, b) and find_path(rule, b, a))


def test_regions_of_a_graph(rng):
    for _ in range(30):
        rule, graph, _ = random_graph_world(rng)
        parts = nx.strongly_connected_components(graph)
        in_order = sorted(parts, key=lambda part: min(map(rule.graph.nodes.index, part)))
        assert list(Regions(rule, reuse=Regions(Grid.from_text("..")))) == in_order


def test_a_grid_built_anew_is_repaired_too(rng, monkeypatch, unaccelerated):
    cells = np.random.default_rng(rng.randrange(99)).random((60, 60)) < 0.8
    regions = Regions(grid := Grid.from_costs(cells))
    field = distance_field(grid, [(0, 0), (0, 1), (1, 0)])
    cells[58, 57] ^= True
    expected = dict(distance_field(Grid.from_costs(cells), [(0, 0), (0, 1), (1, 0)]))
    monkeypatch.setattr("gridroute._questions.regions.numbering.number_runs", None)
    monkeypatch.setattr("gridroute._questions.fields.field_of", None)
    grid = Grid.from_costs(cells)
    assert (np.asarray(Regions(grid, reuse=regions)) == ndimage.label(cells)[0]).all()
    assert dict(distance_field(grid, [(0, 0), (0, 1), (1, 0)], reuse=field)) == expected


def test_reused_fields(rng, budgets):
    for cells, versions in ticks(rng, 25, 12):
        seeds = {it: rng.choice([0, 0, 0, -3, 2.5]) for it in rng.choices(cells, k=2)}
        avoid = random_avoid(rng, cells) if rng.random() < 0.3 else []
        reverse, bound, field, kept = rng.random() < 0.5, rng.choice([None, None, 17.3]), None, []
        for rule, graph in versions:
            if rng.random() < 0.1:  # With other options, it must start again.
                reverse = not reverse
            options = {"reverse": reverse, "max_cost": bound, "avoid": avoid}
            field = distance_field(rule, seeds, seeded=True, reuse=field, **options)
            known = seeded_distances(avoiding(graph, avoid, seeds), seeds, reverse)
            kept.append((field, {k: v for k, v in known.items() if v <= (bound or v) + 1e-9}))
        for field, known in kept:
            assert dict(field) == pytest.approx(known, rel=1e-9, abs=1e-9)
            assert all(field.source_of(state) in seeds for state in list(field)[::7])


def test_other_sources_or_moves_are_not_mistaken_for_the_same():
    grid = Grid.from_costs([[1] * 30] * 30)
    field = distance_field(grid, [(0, 0)])
    for rule, source in (grid, (5, 5)), (Step(grid, diagonals="always"), (0, 0)):
        expected = distance_field(rule, [source])
        assert_costs(distance_field(rule, [source], reuse=field), dict(expected))


def test_chokepoints_by_walling_each_cell(rng):
    found = 0
    for _, versions in ticks(rng, 12, 6):
        for rule, graph in versions[::3]:
            if not graph:
                continue
            start, goal = rng.choices(list(graph), k=2)
            chokes = chokepoints(rule, start, goal)
            if not nx.has_path(graph, start, goal):
                assert chokes is None
                continue
            others = set(graph) - {start, goal}
            cut = {
                cell: nx.restricted_view(graph, [cell], [])
                if isinstance(rule, Slide)
                else graph_of(edited(rule, {cell: 0}))
                for cell in others
            }
            assert sorted(chokes) == sorted(
                it for it in cut if not nx.has_path(cut[it], start, goal)
            )
            on_route = [it for it in nx.shortest_path(graph, start, goal) if it in chokes]
            assert [it for it in chokes if it in on_route] == on_route
            found += len(chokes)
    assert found


def test_chokepoints_of_other_rules_are_the_dominators(rng):
    for _ in range(40):
        rule, graph, nodes = random_graph_world(rng)
        start, goal = rng.sample(nodes, 2)
        above, expected = nx.immediate_dominators(graph, start), None
        if goal in above:
            expected = (above[goal],)
            while expected[0] != start:
                expected = above[expected[0]], *expected
            expected = expected[1:]
        assert chokepoints(rule, start, goal) == chokepoints(Own(graph), start, goal) == expected


@pytest.mark.parametrize("diagonals", DIAGONALS)
def test_a_path_does_not_depend_on_how_the_grid_was_made(rng, diagonals, monkeypatch):
    monkeypatch.setattr(jump_tables, "_CELLS_PER_PATCH", 1)
    rows = [[1] * 45 for _ in range(40)]
    rule, cells = (
        Step(Grid.from_costs(rows), diagonals=diagonals),
        list(product(range(40), range(45))),
    )
    for _ in range(8):
        edits = {it: int(rng.random() < 0.5) for it in rng.sample(cells, rng.choice([1, 5, 50]))}
        for (row, column), cost in edits.items():
            rows[row][column] = cost
        earlier, rule = rule, edited(rule, edits)
        ends = [((rng.randrange(5), 0), (39, rng.randrange(45))) for _ in range(4)]
        before = [find_path(earlier, *it) for it in ends]
        with ThreadPoolExecutor(2) as pool:
            paths = list(pool.map(lambda it, rule=rule: find_path(rule, *it), ends))
        anew = replace(rule, grid=Grid.from_costs(rows))
        assert paths == [find_path(anew, *it) for it in ends]
        assert before == [find_path(earlier, *it) for it in ends]


@pytest.mark.parametrize("diagonals", DIAGONALS)
def test_patched_jump_tables_equal_those_built_afresh(rng, diagonals, monkeypatch):
    """A needless stop changes no cost, so the paths alone would not show it."""
    monkeypatch.setattr(jump_tables, "_ALWAYS_PATCHED", 1000)
    grid, cells = Grid.from_costs([[1] * 14] * 12), list(product(range(12), range(14)))
    for _ in range(60):
        edits = rng.sample(cells, rng.randint(1, 12))
        grid = grid.with_cells({cell: int(rng.random() < 0.8) for cell in edits})
        tables = tables_of(grid)
        open_indexes = [index for index, is_open in enumerate(tables.open) if is_open]
        irregular = frozenset(rng.sample(open_indexes, rng.randrange(5)))
        patched = jump_tables.jump_tables(tables, diagonals, irregular)
        fresh = jump_tables._build(tables, diagonals, sum(1 << index for index in irregular))
        in_use = sum(jump_tables.directions_of(tables.lattice.stride, diagonals).bits.values())
        assert patched.scans == fresh.scans
        assert bytes(flags & in_use for flags in patched.flags) == fresh.flags


def test_earlier_results_are_not_kept_alive():
    grid = Grid.from_costs([[1] * 30] * 30)
    regions, field = Regions(grid), distance_field(grid, [(0, 0)])
    references = [weakref.ref(it) for it in (regions, field, space_of(grid))]
    grid = grid.with_cells({(29, 29): 0})
    regions, field = Regions(grid, reuse=regions), distance_field(grid, [(0, 0)], reuse=field)
    assert [reference() for reference in references] == [None] * 3


def test_memory_is_flat_over_ten_thousand_ticks():
    rng, grid, regions, field = Random(1), Grid.from_costs([[1] * 14] * 14), None, None
    counts = []
    for tick in range(10_000):
        if tick == 9_500:
            tracemalloc.start()
        grid = grid.with_cells({(rng.randrange(1, 14), rng.randrange(14)): int(rng.random() < 0.8)})
        regions = Regions(grid, reuse=regions)
        field = distance_field(grid, [(0, 0)], reuse=field)
        if tick in (1000, 9_999):
            gc.collect()
            counts.append(len(gc.get_objects()))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert counts[1] - counts[0] < 500
    assert held < 100_000


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda grid: Regions(grid, reuse=grid), "earlier Regions"),
        (lambda grid: distance_field(grid, [(0, 0)], reuse=Regions(grid)), "earlier DistanceField"),
        (lambda grid: Regions(lambda state: []), "endlessly many states"),
        (lambda grid: Regions(grid).connected((0, 0), (0, 2)), r"\(0, 2\)"),
    ],
)
def test_errors_name_their_cause(call, cause):
    with pytest.raises(InvalidInputError, match=cause):
        call(Grid.from_text(".."))


def test_a_link_that_is_removed_one_way_parts_regions():
    a, b = (0, 0), (0, 1)
    regions = Regions(Step(Grid.from_text("..."), links={(a, b): None, (b, a): 1}))
    assert list(regions) == [{a}, {b, (0, 2)}]


@pytest.mark.parametrize("kind", ["tables", "removed move"])
def test_chokepoints_of_a_winding_corridor_take_few_searches(kind):
    rows = [[1] * 41 if row % 2 == 0 else [0] * 41 for row in range(41)]
    for row in range(1, 41, 2):
        rows[row][-(row % 4 == 1)] = 1
    grid, ones = Grid.from_costs(rows), [[1] * 41] * 41
    rule = Step(grid, offsets=dict.fromkeys([(0, 1), (0, -1), (1, 0), (-1, 0)], ones))
    if kind == "removed move":
        rule = Step(grid, diagonals="both-open", links={((0, 6), (0, 5)): None})
    with searches() as names:
        found = chokepoints(rule, (0, 0), (40, 40))
    assert (found, len(names) < 5) == (find_path(grid, (0, 0), (40, 40)).states[1:-1], True)
