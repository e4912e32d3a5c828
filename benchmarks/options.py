"""What each option costs: against the plain map, and against python-pathfinding without it."""

import random
from functools import partial
from statistics import geometric_mean

import numpy as np

from gridroute import Grid, Hex, Search, Step, find_path

from .harness import Fact, Row, agree, family, in_turns, progress, timed
from .maps import costs_of, load, step, terrain_and_pairs
from .peers import PEERS, PYTHON

MAPS = ["den520d", "brc202d", "Berlin_0_512"]
KNIGHT = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]


class Filtered(Step):
    """Keeps out of one cell, and keeps the estimate, as the manual shows."""

    def __init__(self, plain, closed):
        super().__init__(plain.grid, diagonals=plain.diagonals)
        self.plain, self.closed = plain, closed

    def moves(self, state):
        closed = self.closed
        return [move for move in super().moves(state) if move[0] != closed]

    def estimate(self, state, goal):
        return self.plain.estimate(state, goal)


def asking(ask, pairs):
    return lambda: [timed(ask, *pair) for pair in pairs]


def searched(rule, start, goal):
    search = Search(rule, start, goal)
    while not search.advance(1000):
        pass
    return search.path


def steered(rule, start, goal):
    per_short = 1 if rule.diagonals == "never" else 2**0.5 - 1

    def distance(cell):
        rows, columns = abs(cell[0] - goal[0]), abs(cell[1] - goal[1])
        return max(rows, columns) + per_short * min(rows, columns)

    return find_path(rule, start, goal, heuristic=distance)


def open_cells(grid):
    return list(map(tuple, np.argwhere(costs_of(grid) > 0).tolist()))


def fences(grid, count, rng):
    cells = [(r, c) for r, c in open_cells(grid) if c + 1 < grid.width and grid.cost((r, c + 1))]
    return [((r, c), (r, c + 1)) for r, c in rng.sample(cells, count)]


def check_against_loop(work, rule, pairs, paths):
    """The generic loop is the judge where no peer has the option."""
    for pair, path in list(zip(pairs, paths, strict=True))[::4]:
        expected = searched(rule, *pair)
        agree(f"{work}, {pair}", path and path.cost, expected and expected.cost)


def odd_rules(grid, ways, pairs):
    """Each option with the most that it may cost. What is odd lies on the route of a query."""
    rng, plain = random.Random(1), step(grid, ways)
    route = find_path(grid, *pairs[len(pairs) // 2]).states
    middle, fence = route[len(route) // 2], route[len(route) // 2 :][:2]
    far = rng.choice(open_cells(grid))
    options = {"diagonals": plain.diagonals}
    yield "one fence", Step(grid.with_fences([fence]), **options), 2
    yield "one portal", Step(grid, portals={middle: far}, **options), 2
    yield "wrap", Step(grid, wrap=True, **options), 3
    yield "one cell of cost 2", Step(grid.with_cells({middle: 2}), **options), 3
    yield "one cell of cost 0.5", Step(grid.with_cells({middle: 0.5}), **options), None


def few_odd_cells(options):
    for ways in 4, 8:
        ratios = {}
        for name in progress(MAPS, f"odd cells, {ways}-way"):
            grid, queries = load(name, options.queries)
            pairs = [(query.start, query.goal) for query in queries]
            rules = list(odd_rules(grid, ways, pairs))
            rng, cells = random.Random(2), open_cells(grid)
            edits = {
                pair: {cell: rng.choice([None, None, 3]) for cell in rng.sample(cells, 10)}
                for pair in pairs
            }

            def edit_and_ask(*pair, grid=grid, ways=ways, edits=edits):
                return find_path(step(grid.with_cells(edits[pair]), ways), *pair)

            asks = [partial(find_path, rule) for _, rule, _ in rules]
            asks = [partial(find_path, step(grid, ways)), *asks, edit_and_ask]
            (plain, _), *others = in_turns([asking(ask, pairs) for ask in asks])
            edited = ("with_cells of ten cells, and the query", None, 3)
            for (work, rule, most), (seconds, paths) in zip([*rules, edited], others, strict=True):
                ratios.setdefault((work, most), []).append(seconds / plain)
                if rule:
                    check_against_loop(work, rule, pairs, paths)
        for (work, most), each in ratios.items():
            of_maps = ", ".join(f"{ratio:.1f}" for ratio in each)
            work = f"{ways}-way, {work}: over the plain map ({of_maps})"
            yield Fact(work, geometric_mean(each), "x", most)


def other_options(grid):
    """Each with the least ratio aimed at, and whether its costs are those of the plain map."""
    cells = open_cells(grid)
    fenced = grid.with_fences(fences(grid, 300, random.Random(1)))
    yield "hexagons", partial(find_path, Hex(grid)), 3, False
    yield "knight's leaps", partial(find_path, Step(grid, offsets=KNIGHT)), 3, False
    for ways in 4, 8:
        rule, same = step(grid, ways), ways == 8
        yield f"300 fences, {ways}-way", partial(find_path, step(fenced, ways)), 3, False
        yield f"fewest_turns, {ways}-way", partial(find_path, rule, fewest_turns=True), 3, same
        # A limit above the number of cells would be ignored.
        yield f"a numeric limit, {ways}-way", partial(find_path, rule, limit=len(cells)), 3, same
        yield f"a heuristic, {ways}-way", partial(steered, rule), 1, same
        yield f"Search, {ways}-way", partial(searched, rule), 1, same
        filtered = Filtered(rule, cells[0])
        yield f"a subclass that filters, {ways}-way", partial(find_path, filtered), 1, same


def every_option(options):
    rows = {}
    for name in progress(MAPS, "options"):
        grid, queries = load(name, options.queries)
        pairs = [(query.start, query.goal) for query in queries]
        peer, cases = PEERS[PYTHON](costs_of(grid), True), list(other_options(grid))
        passes = [asking(ask, pairs) for _, ask, _, _ in cases]
        passes.append(lambda peer=peer, pairs=pairs: [peer(*pair) for pair in pairs])
        *ours, (theirs, costs) = in_turns(passes, rounds=2)
        for (work, ask, least, is_plain), (seconds, paths) in zip(cases, ours, strict=True):
            if is_plain:
                for path, cost in zip(paths, costs, strict=True):
                    agree(f"{work}, {name}", path.cost, cost)
            else:
                check_against_loop(work, ask.args[0], pairs, paths)
            rows.setdefault((work, least), []).append(
                Row(work, f"{PYTHON}, 8-way", seconds, theirs)
            )
    for (work, least), each in rows.items():
        yield family(work, each, least)


def on_terrain(options):
    costs, pairs = terrain_and_pairs(options.queries)
    grid = Grid.from_costs(costs)
    rules = {"one fence": Step(grid.with_fences([((256, 256), (256, 257))])), "hexagons": Hex(grid)}
    passes = [asking(partial(find_path, rule), pairs) for rule in [grid, *rules.values()]]
    (plain, _), *others = in_turns(passes)
    for (work, rule), (seconds, paths) in zip(rules.items(), others, strict=True):
        check_against_loop(work, rule, pairs, paths)
        yield Fact(f"512x512, costs 1 to 5, {work}: over plain 4-way", seconds / plain, "x", 2)
