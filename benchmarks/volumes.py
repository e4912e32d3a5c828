"""Three dimensions: against dijkstra3d, and what a large volume takes."""

import math
from itertools import pairwise

import dijkstra3d
import numpy as np

from gridroute import Step3D, Volume, find_path
from gridroute.formats import read_volume, read_volume_scenarios

from .harness import DATA, Fact, Row, agree, in_turns, memory, timed

MOVES = {
    "6 neighbours": ({}, {"connectivity": 6}, 1),
    "26 neighbours": ({"neighbours": 26, "diagonal_costs": (1, 1)}, {"connectivity": 26}, 1),
    "26 at Euclidean lengths": (
        {"neighbours": 26},
        {"connectivity": 26, "anisotropy": (1,) * 3},
        0.4,
    ),
}


def race(work, costs, count):
    cells = np.argwhere(costs)
    pairs = cells[np.random.default_rng(1).integers(len(cells), size=(count, 2))].tolist()
    converting, volume = timed(Volume.from_costs, costs)
    weights = np.asfortranarray(np.where(costs, costs, np.inf), np.float32)
    for name, (ours, theirs, target) in MOVES.items():
        rule = Step3D(volume, cut_corners=True, **ours)
        found = [pair for pair in pairs if find_path(rule, *pair)]
        passes = [
            lambda rule=rule, found=found: [timed(find_path, rule, *pair) for pair in found],
            lambda how=theirs, found=found: [
                timed(dijkstra3d.dijkstra, weights, *it, **how) for it in found
            ],
        ]
        (mine, paths), (other, routes) = in_turns(passes, 2)
        for path, route in zip(paths, routes, strict=True):
            length = math.dist if "anisotropy" in theirs else lambda a, b: 1
            ours_adds_to, cost = (
                sum(int(costs[tuple(b)]) * length(a, b) for a, b in pairwise(cells))
                for cells in (path.states, route.tolist())
            )
            agree(work, path.cost, ours_adds_to)
            # At Euclidean lengths the peer's route is sometimes a little dearer than the best.
            agree(work, path.cost, min(cost, path.cost) if length is math.dist else cost, 1e-3)
        note = f"and {converting * 1000:.1f} ms once, to read the array"
        yield Row(f"{work}, {name}", "dijkstra3d", mine, other, target, note)


def against_dijkstra3d(options):
    rng = np.random.default_rng(1)
    yield from race("A cube of 48 with 25% walls", rng.random((48,) * 3) > 0.25, options.queries)
    costs = rng.integers(1, 6, (128,) * 3)
    yield from race("A cube of 128, costs 1 to 5", costs, max(options.queries // 2, 1))


def large(options):
    file = DATA / "voxel/Complex.3dmap"
    query = sorted(read_volume_scenarios(f"{file}.3dscen"), key=lambda it: it.length)[5000]
    peak = memory(
        lambda: find_path(Step3D(read_volume(file), neighbours=26), query.start, query.goal)
    )[1]
    yield Fact("Reading Complex and answering its median query: peak memory", peak, "MB", 100)
    tile = np.random.default_rng(1).integers(0, 6, (40,) * 3, np.uint8)
    trip = np.array([3, 3, 4])
    starts = [
        cell
        for cell in np.argwhere(tile[12:22, 12:22, 12:22])[::40] + 12
        if tile[tuple(cell + trip)]
    ]
    volumes = [Volume.from_costs(np.tile(tile, (copies,) * 3)) for copies in (1, 10)]
    for neighbours in 6, 26:
        passes = [
            lambda rule=rule: [timed(find_path, rule, at, at + trip) for at in starts]
            for rule in [Step3D(volume, neighbours=neighbours) for volume in volumes]
        ]
        (small, _), (big, _) = in_turns(passes, 2)
        yield Fact(
            f"a 10-step query, {neighbours} neighbours: a cube of 400 over one of 40",
            big / small,
            "x",
            3,
        )
