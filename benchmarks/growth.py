"""Work that must grow no faster than its job: each at a usual size, and at ten times that."""

from itertools import islice

import numpy as np

from gridroute import (
    Farm,
    Grid,
    Hex,
    MoveRule,
    ParseError,
    SearchLimitError,
    Slide,
    Step,
    all_paths,
    distance_field,
    find_nearest,
    find_path,
    route_ants,
)

from .harness import Fact, agree, best, memory, progress
from .maps import load, step

IN_STEP, FLAT = 20, 3  # The most that ten times the size may multiply the time by.


class OwnSteps(Step):
    def moves(self, state):
        return super().moves(state)


class OwnHexagons(Hex):
    def moves(self, state):
        return super().moves(state)

    def moves_into(self, state):
        return super().moves_into(state)


class Buttons(MoveRule):
    def moves(self, state):
        return [(state * 2, 1), (state - 1, 1)]


def square(cells):
    """An open grid of about so many cells, and its last cell."""
    side = round(cells**0.5)
    return Grid.from_mask(np.ones((side, side))), (side - 1, side - 1)


def sealed(cells):
    grid, (row, column) = square(cells)
    return grid.with_cells({(row - 1, column): None, (row, column - 1): None}), (row, column)


def refusal(error, function):
    try:
        function()
    except error:
        return True
    return False


# Each of these sets up its work at a size. The work returns whether its answer is right.


def sealed_goal(cells):
    grid, goal = sealed(cells)
    return lambda: not list(all_paths(OwnSteps(grid), (0, 0), goal))


def endless_rule(goal):
    return lambda: next(all_paths(Buttons(), 3, goal)).states[-1] == goal


def hundred_paths(cells):
    grid, goal = square(cells)
    return lambda: len(set(islice(all_paths(grid, (0, 0), goal), 100))) == 100


def limited_paths(cells):
    grid, goal = square(cells)
    return lambda: refusal(SearchLimitError, lambda: next(all_paths(grid, (0, 0), goal, limit=5)))


def rook_to_a_function(cells):
    grid, goal = square(cells)
    return lambda: find_nearest(Slide(grid), (0, 0), goal.__eq__).moves == 2


def fenced_rook_field(cells):
    grid, goal = square(cells)
    rule = Slide(grid.with_fences([((0, 0), (0, 1))]))
    return lambda: distance_field(rule, [(0, 0)])[goal] == 2


def reverse_range(cells):
    rule = OwnHexagons(square(cells)[0])
    return lambda: len(distance_field(rule, [(50, 50)], max_cost=3, reverse=True)) == 37


def sealed_again(cells):
    """The point here is that the failure is remembered, so the first one is not timed."""
    grid, goal = sealed(cells)
    find_path(grid, (0, 0), goal, heuristic=lambda cell: 0)
    return lambda: find_path(grid, (0, 1), goal, heuristic=lambda cell: 0) is None


def smoothing(cells):
    grid = Grid.from_text("." * cells)
    path = find_path(grid, (0, 0), (0, cells - 1))
    return lambda: len(grid.smooth(path)) == 2


def bottleneck(routes):
    links = [(end, str(room)) for room in range(routes) for end in "se"]
    farm = Farm(1, "s", "e", {room: (0, 0) for link in links for room in link}, links)
    return lambda: len(route_ants(farm).bottleneck) == routes


def huge_mask(rows):
    mask = np.broadcast_to(True, (rows, 20_000))
    return lambda: refusal(ParseError, lambda: Grid.from_mask(mask))


def notebook(cells):
    side = round(cells**0.5)
    grid = Grid.from_costs(np.random.default_rng(1).uniform(1, 5, (side, side)))
    path = find_path(grid, (0, 0), (200, 300))
    return lambda: len(path._repr_svg_()) < 500_000


CASES = [
    ("all_paths to a sealed goal, with a subclass", sealed_goal, 49, "cells", IN_STEP),
    ("The first of all_paths on an endless rule", endless_rule, 10, "as the goal", None),
    ("The first 100 of all_paths on open ground", hundred_paths, 1600, "cells", IN_STEP),
    ("all_paths with limit=5", limited_paths, 512**2, "cells", FLAT),
    ("A rook with a function as its goal", rook_to_a_function, 200**2, "cells", IN_STEP),
    ("A rook's field with a fence", fenced_rook_field, 200**2, "cells", IN_STEP),
    ("A reverse range of 37 cells, with a subclass", reverse_range, 512**2, "cells", FLAT),
    ("A sealed goal asked again, with a heuristic", sealed_again, 200**2, "cells", FLAT),
    ("smooth of a straight path", smoothing, 400, "cells", IN_STEP),
    ("route_ants and its bottleneck", bottleneck, 4000, "routes", IN_STEP),
    ("Refusing a mask of 20,000 columns", huge_mask, 20_000, "rows", FLAT),
    ("A path on a float grid, in a notebook", notebook, 2048**2, "cells", FLAT),
]


def times(options):
    for work, set_up, size, unit, most in progress(CASES, "growth"):
        (usual, is_right), (large, is_too) = best(set_up(size)), best(set_up(10 * size))
        agree(work, (is_right, is_too), (True, True))
        both = f"{size:,} {unit} in {usual * 1000:.3g} ms, ten times that in {large * 1000:.4g} ms"
        yield Fact(f"{work}: {both}", large / usual, "x", most)


def held_by_paths(options):
    grid, queries = load("Berlin_0_512", 30)

    def paths(count):
        found = []
        for query in (queries * count)[:count]:
            edited = grid.with_cells({queries[0].goal: None, queries[0].start: None})
            found.append(find_path(step(edited, 8), query.start, query.goal))
        return found

    paths(2)  # The tables of the original are the grid's, not the paths'.
    for count, most in (30, 10), (300, 100):
        held, _ = memory(lambda count=count: paths(count))
        yield Fact(f"{count} paths, each from an edited Berlin_0_512: held", held, "MB", most)
