"""Rasters from NumPy, a roguelike's turn, links, and a puzzle searched from both ends."""

import random
from collections import deque

import numpy as np
import tcod.path
from PIL import Image
from scipy.ndimage import gaussian_filter
from skimage.graph import MCP_Geometric, route_through_array

from gridroute import Grid, MoveRule, Step, distance_field, find_path, find_paths

from .harness import DATA, Fact, Row, agree, in_turns, timed
from .maps import costs_of, load, step


def race(work, peer, ours, theirs, target=None, rounds=3):
    """A row for two functions, whose results must be arrays or numbers that agree."""
    passes = [lambda call=call: [timed(call)] for call in (ours, theirs)]
    (a, (one,)), (b, (other,)) = in_turns(passes, rounds)
    agree(work, bool(np.allclose(one, other, rtol=1e-9, atol=0)), True)
    return Row(work, peer, a, b, target)


def walking(costs):
    return Step(Grid.from_costs(costs), diagonals="always", charge="mean")


def on_raster(work, costs, target):
    start, goal = (len(costs) // 10,) * 2, (len(costs) * 9 // 10,) * 2
    yield race(
        f"{work}, field",
        "scikit-image MCP_Geometric",
        lambda: np.asarray(distance_field(walking(costs), [start])),
        lambda: MCP_Geometric(costs).find_costs([start])[0],
        target,
    )

    def our_path():
        path = find_path(walking(costs), start, goal)
        return np.array(path.states), path.cost

    yield race(
        f"{work}, path",
        "scikit-image route_through_array",
        lambda: our_path()[1],
        lambda: route_through_array(costs, start, goal)[1],
        target,
    )


def tcod_field(totals, costs):
    """tcod takes whole numbers only, so its diagonals cost 3 for a straight step's 2."""
    tcod.path.dijkstra2d(totals, costs, 2, 3, out=totals)
    return np.where(totals == np.iinfo(np.int32).max, np.inf, totals / 2)


def tcod_from(source, costs):
    totals = tcod.path.maxarray(costs.shape, np.int32)
    totals[source] = 0
    return tcod_field(totals, costs)


def roguelike(grid):
    return Step(grid, diagonals="always", diagonal_cost=1.5)


def rasters(options):
    rng = np.random.default_rng(1)
    noise = rng.uniform(1, 5, (1000, 1000))
    hills = gaussian_filter(rng.normal(size=(1000, 1000)), 20)
    yield from on_raster("1000x1000 noise", noise, 2)
    yield from on_raster(
        "1000x1000 smooth terrain", 1 + 4 * (hills - hills.min()) / np.ptp(hills), 2
    )
    yield from on_raster("1000x1000 log-normal terrain", rng.lognormal(0, 1.5, (1000, 1000)), None)
    with Image.open(DATA / "elevation/dem.tif") as image:
        slopes = 1 + np.hypot(*np.gradient(np.asarray(image, float)))
    yield from on_raster("359x367 elevation", slopes, None)
    costs = rng.integers(1, 6, (512, 512))
    yield race(
        "512x512 array, costs 1 to 5, 8-way field",
        "tcod dijkstra2d",
        lambda: np.asarray(distance_field(roguelike(Grid.from_costs(costs)), [(50, 50)])),
        lambda: tcod_from((50, 50), costs),
        1.3,
    )
    maze = costs_of(load("maze512-1-0", 1)[0])
    from_array, from_lists = (
        lambda given=given: np.asarray(distance_field(Grid.from_costs(given), [(1, 1)]))
        for given in (maze, maze.tolist())
    )
    yield race("maze512-1-0 from an array, field", "the same from lists", from_array, from_lists, 1)


def dungeon(height, width):
    """Rooms, each joined to the one before by a corridor."""
    rng, cells, centres = random.Random(1), np.zeros((height, width), np.int8), []
    for _ in range(height * width // 130):
        rows, columns = rng.randint(5, 9), rng.randint(5, 9)
        top, left = rng.randint(1, height - rows - 1), rng.randint(1, width - columns - 1)
        if not cells[top - 1 : top + rows + 1, left - 1 : left + columns + 1].any():
            cells[top : top + rows, left : left + columns] = 1
            centres.append((top + rows // 2, left + columns // 2))
    for at, (row, column) in enumerate(centres[1:], 1):
        a, b = min(
            rng.sample(centres[:at], min(at, 8)),
            key=lambda it: abs(it[0] - row) + abs(it[1] - column),
        )
        cells[row, min(column, b) : max(column, b) + 1] = 1
        cells[min(row, a) : max(row, a) + 1, b] = 1
    hero, *monsters = rng.sample(list(map(tuple, np.argwhere(cells).tolist())), 31)
    return cells, hero, monsters


def monsters_turn(work, cells, hero, monsters, extra, targets):
    """Each monster finds its way, with the others as walls or at an extra cost."""
    rule = roguelike(Grid.from_costs(cells))
    avoid = dict.fromkeys(monsters, extra) if extra else set(monsters)

    def ours():
        return [find_path(rule, monster, hero, avoid=avoid) is None for monster in monsters]

    def together():
        pairs = [(monster, hero) for monster in monsters]
        return [path is None for path in find_paths(rule, pairs, avoid=avoid)]

    def theirs():
        costs, lost = cells.copy(), []
        costs[tuple(np.transpose(monsters))] = extra and 1 + extra
        for monster in monsters:
            finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=costs, cardinal=2, diagonal=3))
            finder.add_root(monster)
            lost.append(len(finder.path_to(hero)) < 2)
        return lost

    def by_astar():
        costs = cells.copy()
        costs[tuple(np.transpose(monsters))] = extra and 1 + extra
        finder = tcod.path.AStar(costs, diagonal=1.5)
        return [not finder.get_path(*monster, *hero) for monster in monsters]

    kind = "at an extra cost" if extra else "as walls"
    work = f"{work}, 30 monsters, the others {kind}"
    yield race(work, "tcod Pathfinder", ours, theirs, targets[0], rounds=9)
    yield race(work, "tcod AStar", ours, by_astar, rounds=9)
    yield race(f"{work}, by find_paths", "tcod AStar", together, by_astar, targets[1], rounds=9)


def flee_map(work, cells, hero, target):
    """From an array to an array: the cost to the hero, times -1.2, and a second field."""
    rule = roguelike(Grid.from_costs(cells))

    def ours():
        fear = np.asarray(distance_field(rule, [hero], reverse=True))
        return np.asarray(
            distance_field(rule, np.trunc(fear * -2.4) / 2, seeded=True, reverse=True)
        )

    def theirs():
        totals = tcod.path.maxarray(cells.shape, np.int32)
        totals[hero] = 0
        tcod.path.dijkstra2d(totals, cells, 2, 3, out=totals)
        totals = np.where(cells, totals * -1.2, totals).astype(np.int32)
        return tcod_field(totals, cells)

    yield race(f"{work}, a flee map", "tcod dijkstra2d", ours, theirs, target, rounds=25)


def dungeons(options):
    sizes = [(50, 80, (1.8, 1), 1), (128, 128, (0.7, 1), 0.3), (200, 200, (0.7, None), 0.3)]
    for height, width, targets, flee_target in sizes:
        cells, hero, monsters = dungeon(height, width)
        work = f"{width}x{height} dungeon"
        for extra in 0, 10:
            yield from monsters_turn(work, cells, hero, monsters, extra, targets)
        yield from flee_map(work, cells, hero, flee_target)


def links(options):
    grid, queries = load("den520d", options.queries)
    routes = [find_path(grid, query.start, query.goal).states for query in queries[-5:]]
    steps = {
        route[len(route) // 2 :][:2]: cost
        for route, cost in zip(routes, [None, 0.25, 9], strict=False)
    }
    jumps = {(route[9], route[-9]): cost for route, cost in zip(routes[3:], [0, 40], strict=True)}
    for ways in 4, 8:
        rules = [step(grid, ways, links=steps | jumps), step(grid, ways)]
        passes = [
            lambda rule=rule: [timed(find_path, rule, it.start, it.goal) for it in queries]
            for rule in rules
        ]
        (linked, paths), (plain, _) = in_turns(passes)
        for query, path in list(zip(queries, paths, strict=True))[::4]:
            agree("links", path.cost, find_path(rules[0].moves, query.start, query.goal).cost)
        yield Fact(f"den520d, {ways}-way: five links over none", linked / plain, "x", 3)


class Tiles(MoveRule):
    symmetric_moves = True

    def moves(self, state):
        gap = state.index(0)
        for other in gap - 3, gap + 3, gap - (gap % 3 > 0), gap + (gap % 3 < 2):
            if 0 <= other < 9 and other != gap:
                tiles = list(state)
                tiles[gap], tiles[other] = tiles[other], 0
                yield tuple(tiles), 1


def puzzle(options):
    rule, start, goal = Tiles(), (8, 6, 7, 2, 5, 4, 3, 0, 1), (1, 2, 3, 4, 5, 6, 7, 8, 0)
    easier = find_path(rule, start, goal).states[9]

    def by_hand(start):
        depths, queue = {start: 0}, deque([start])
        while (state := queue.popleft()) != goal:
            for successor, _ in rule.moves(state):
                if successor not in depths:
                    depths[successor] = depths[state] + 1
                    queue.append(successor)
        return depths[goal]

    for moves, state, target in (22, easier, 30), (31, start, None):
        yield race(
            f"the 8-puzzle from both ends, {moves} moves",
            "hand-written BFS",
            lambda state=state: find_path(rule, state, goal).cost,
            lambda state=state: by_hand(state),
            target,
        )
