"""Every entry of the kernel table against the next choice, on the queries for which it is tried."""

import random
from contextlib import contextmanager
from functools import partial
from math import isclose
from typing import NamedTuple

import numpy as np

from gridroute import (
    DistanceField,
    Graph,
    Grid,
    Hex,
    Regions,
    Slide,
    Step,
    Step3D,
    Timed,
    Turning,
    Volume,
    distance_field,
    find_nearest,
    find_path,
    find_paths,
    minimum_moves,
    prepare,
    solve_puzzle,
)
from gridroute._kernels.select import KERNELS
from gridroute.formats import read_volume, read_volume_scenarios

from .alternatives import three_routes
from .fields import dungeon, roguelike
from .harness import DATA, Row, agree, evenly, in_turns, progress, timed
from .maps import load, step
from .modes import in_mode
from .prepared import city

LEAST_GAIN = 1.5  # An entry that gains less on every kind of work is not worth its code.
MAPS = ["den520d", "8room_000", "maze512-1-0", "maze512-32-0", "random512-10-0"]
KNIGHT = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]
CHEBYSHEV = {"neighbours": 26, "cut_corners": True, "diagonal_costs": (1, 1)}


class Entry(NamedTuple):
    family: str
    job: str
    position: int

    @property
    def kernels(self):
        return list(getattr(KERNELS[self.family], self.job))

    @property
    def is_compiled(self):
        return self.kernels[self.position].needs.__name__.startswith("_compiled")

    @property
    def name(self):
        run = self.kernels[self.position].run
        module = run.__module__.rpartition(".")[2]
        module = "compiled." * self.is_compiled + module
        return (
            f"{self.family.capitalize()}, {self.job} {self.position + 1}, `{module}.{run.__name__}`"
        )


def entries():
    return [
        Entry(family, job, position)
        for family, jobs in KERNELS.items()
        for job, kernels in jobs._asdict().items()
        for position in range(len(kernels))
    ]


@contextmanager
def replaced(replacements):
    """Give some entries another kernel, or none."""
    before = dict(KERNELS)
    for entry, kernel in replacements.items():
        kernels = entry.kernels
        kernels[entry.position : entry.position + 1] = [kernel] if kernel else []
        KERNELS[entry.family] = KERNELS[entry.family]._replace(**{entry.job: kernels})
    try:
        yield
    finally:
        KERNELS.update(before)


def calls_by_entry(calls):
    """For each entry, the calls that run its kernel, even if it then declines."""
    tried, found = set(), {}

    def watched(entry):
        def run(*query):
            tried.add(entry)
            return kernel.run(*query)

        kernel = entry.kernels[entry.position]
        return kernel._replace(run=run)

    with replaced({entry: watched(entry) for entry in entries()}):
        for call in calls:
            call()
            while tried:
                found.setdefault(tried.pop(), []).append(call)
    return found


def total_of(answer):
    if isinstance(answer, list | tuple):
        return sum(map(total_of, answer))
    if isinstance(answer, DistanceField):
        return sum(answer.values())
    return getattr(answer, "cost", None) or (answer if isinstance(answer, int) else bool(answer))


def race(entry, work, calls):
    def one_pass(replacements):
        with replaced(replacements):
            return [timed(call) for call in calls]

    passes = [partial(one_pass, {}), partial(one_pass, {entry: None})]
    (ours, answers), (theirs, others) = in_turns(passes, rounds=2)
    agree(f"{entry.name}, {work}", isclose(total_of(answers), total_of(others)), True)
    return Row(f"{entry.name}: {work}", "the next choice", ours, theirs)


def races(work, calls, is_compiled):
    tried = calls_by_entry(calls).items()
    return [(it, race(it, work, its)) for it, its in tried if it.is_compiled == is_compiled]


def trips(rule, pairs, ask=find_path, **options):
    return [partial(ask, rule, *pair, **options) for pair in pairs]


def floods(rule, pairs, **options):
    return [partial(distance_field, rule, [start], **options) for start, _ in pairs[:2]]


def hunts(rule, pairs):
    return [partial(find_nearest, rule, start, goal.__eq__) for start, goal in pairs]


def gatherings(rule, pairs, **options):
    return [partial(find_paths, rule, [(start, pairs[0][1]) for start, _ in pairs], **options)]


def random_pairs(grid, count, span=None):
    """Pairs of open cells, which are at most `span` apart along each axis."""
    rng, cells = random.Random(1), np.argwhere(np.isfinite(np.array(grid.to_rows(), float)))
    pairs = []
    for start in rng.choices(cells, k=count):
        near = cells[abs(cells - start).max(axis=1) <= span] if span else cells
        pairs.append((tuple(start.tolist()), tuple(rng.choice(near).tolist())))
    return pairs


def on_real_maps(count):
    for name in MAPS:
        grid, queries = load(name, count)
        far, near = [(it.start, it.goal) for it in queries], random_pairs(grid, 30, 6)
        for ways in 4, 8:
            rule, work = step(grid, ways), f"{name}, {ways}-way"
            yield work, trips(rule, far)
            yield f"{work}, near", trips(rule, near)
            yield f"{work}, near, one cell avoided", trips(rule, near, avoid=[far[0][0]])
        yield f"{name}, rook", trips(Slide(grid), far) + floods(Slide(grid), far[:1])
        yield f"{name}, puzzle", trips(grid, far, solve_puzzle)
        for price in 5, 2.5:
            yield f"{name}, a turn at {price}", trips(Turning(grid, turn_cost=price), far[:2])


def with_options(count):
    grid, queries = load("den520d", count)
    far, near = [(it.start, it.goal) for it in queries], random_pairs(grid, 30, 6)
    for ways in 4, 8:
        rule, work = step(grid, ways), f"den520d, {ways}-way"
        yield work, floods(rule, far) + hunts(rule, far) + gatherings(rule, random_pairs(grid, 99))
        yield f"{work}, near", floods(rule, near, max_cost=6) + hunts(rule, near)
        yield f"{work}, under a limit", trips(rule, far, limit=50_000)
        yield f"{work}, fewest turns", trips(rule, far, fewest_turns=True)
        yield f"{work}, prepared", trips(prepare(rule), far)
        free = step(grid, ways, links={far[0]: 0})
        yield f"{work}, a free link", trips(free, far[1:]) + floods(free, far[:1])
    yield "den520d", [lambda: Regions(grid).size(far[0][0])]
    vehicle = Turning(step(grid, 8), turn_cost=5)
    yield "den520d, eight headings", trips(vehicle, far[:3])
    yield "den520d, four headings", floods(Turning(grid, turn_cost=5), far[:1])
    yield "den520d, legs of 2 to 9", trips(Turning(grid, straight=(2, 9)), far[:3])
    yield "den520d, ice, prepared", trips(prepare(Slide(grid, stop="wall")), far)


def on_terrain(count):
    rng = np.random.default_rng(1)
    terrains = {
        "costs 1 to 5": rng.integers(1, 6, (256, 256)),
        "fractional costs": rng.uniform(1, 5, (256, 256)),
        "costs of all sizes": 10 ** rng.uniform(0, 9, (128, 128)),
        "a few swamps": np.where(rng.random((256, 256)) < 0.02, 3, 1),
    }
    for kind, costs in terrains.items():
        for source, given in ("lists", costs.tolist()), ("an array", costs):
            grid, work = Grid.from_costs(given), f"{kind} from {source}"
            far = random_pairs(grid, count)
            for ways in 4, 8:
                rule = step(grid, ways)
                yield f"{work}, {ways}-way", trips(rule, far) + floods(rule, far[:1])
        yield f"{kind}, a turn at 5", trips(Turning(grid, turn_cost=5), far[:2])
    yield f"{kind}, legs of 4 to 10", trips(Turning(grid, straight=(4, 10)), far[:2])
    rough = Grid.from_costs(terrains["fractional costs"].tolist())
    yield "fractional costs, one goal", gatherings(step(rough, 8), random_pairs(rough, 12))
    steep = Grid.from_costs(rng.integers(1, 100, (256, 256)).tolist())
    yield "costs 1 to 99", trips(Step(steep), far)
    yield "costs 1 to 99, hexagons", trips(Hex(steep), far)
    empty = Grid.from_costs(np.ones((600, 600), "u1"))
    far = random_pairs(empty, count)
    yield "an empty board, near", trips(step(empty, 8), random_pairs(empty, 30, 6))
    yield "an empty board, a turn at 5", trips(Turning(empty, turn_cost=5), far)
    yield "an empty board, knight", trips(Step(empty, offsets=KNIGHT), far)


def on_small_boards(count):
    for size in (50, 80), (100, 100):
        cells, hero, monsters = dungeon(*size)
        grid, pairs = Grid.from_costs(cells), [(monster, hero) for monster in monsters]
        crowd = dict.fromkeys(monsters, 10)
        for ways, rule in (4, Step(grid)), (8, roguelike(grid)):
            calls = trips(rule, pairs, avoid=crowd) + floods(rule, pairs)
            yield f"{size[1]}x{size[0]}, {ways}-way", calls + gatherings(rule, pairs)
    rows = np.where(np.random.default_rng(1).random((7, 7)) < 0.2, "#", ".")
    grid = Grid.from_text(map("".join, rows))
    pairs = random_pairs(grid, 30)
    yield "7x7", trips(Step(grid), pairs) + trips(grid, pairs, solve_puzzle)

    def castle(_, *pair):
        return minimum_moves(list(map("".join, rows)), *pair)

    yield "7x7 from text", trips(None, pairs, castle)


def in_volumes(count):
    file = DATA / "voxel/Simple.3dmap"
    queries = sorted(read_volume_scenarios(f"{file}.3dscen"), key=lambda query: query.length)
    volume, pairs = read_volume(file), [(it.start, it.goal) for it in evenly(queries, 4 * count)]
    moves = {"6 neighbours": {}, "26 neighbours": {"neighbours": 26}, "26 at cost 1": CHEBYSHEV}
    rng = np.random.default_rng(1)
    rough = Volume.from_costs(rng.integers(1, 6, (100, 100, 100)))
    cluttered = Volume.from_costs((rng.random((100, 100, 100)) > 0.25) | np.eye(100, dtype=bool))
    bulky = Volume.from_costs(rng.integers(1, 6, (170, 170, 170), "u1"))
    yield "a bulky volume", trips(Step3D(bulky), [((50, 50, 50), (58, 58, 58))])
    across = [((50, 50, 50), (50 + far,) * 3) for far in (8, 12, 20, 45)]
    for name, options in moves.items():
        yield f"Simple.3dmap, {name}", trips(Step3D(volume, **options), pairs)
        yield f"a rough volume, {name}", trips(Step3D(rough, **options), across[:3])
        yield f"a cluttered volume, {name}", trips(Step3D(cluttered, **options), across)


def on_graphs(count):
    graph, rng = (
        Graph.from_networkx(city(), weight=lambda a, b, it: round(it["weight"], 2)),
        random.Random(1),
    )
    nodes = list(graph.nodes)
    far = [rng.sample(nodes, 2) for _ in range(4 * count)]
    yield "a city", trips(graph, far) + floods(graph, far) + hunts(graph, far)
    yield "a city, three routes", trips(graph, far, three_routes)
    rush = Timed(graph, traffic=lambda a, b: [(5, 3), (20, 1)])
    yield "a city in the rush hour", trips(rush, far[:count]) + floods(rush, far)
    yield "a city, one goal", gatherings(graph, far)
    routes = [find_path(graph, *pair).states for pair in far]
    near = [
        (it[len(it) // 2], it[len(it) // 2 :][: 2 + at % 8][-1]) for at, it in enumerate(routes)
    ]
    yield "a city, prepared", trips(prepared := prepare(graph), far)
    yield "a city, prepared, near", trips(prepared, near)
    vehicle = Turning(graph, turns=lambda a, b, c: None if a == c else 0)
    yield "a city", trips(vehicle, far[:count]) + floods(vehicle, far)
    yield "a city, prepared", trips(prepare(vehicle), far[:count])


def choices(options):
    """The best and the worst gain of each entry."""
    rows = {entry: [] for entry in entries()}
    kinds = on_real_maps, with_options, on_terrain, on_small_boards, in_volumes, on_graphs
    for kind in kinds:
        for work, calls in progress(kind(max(options.queries // 4, 2)), kind.__name__):
            for is_on in False, True:
                for entry, row in in_mode(is_on, partial(races, work, calls, is_on)):
                    rows[entry].append(row)
    for entry, raced in rows.items():
        if not raced:
            raise SystemExit(f"no work here is given to {entry.name}")
        best, *others = sorted(raced, key=lambda row: -row.ratio)
        best.target = LEAST_GAIN
        yield from [best, *others[-1:]]
