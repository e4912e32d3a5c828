"""Each kernel, forced, against the generic loop."""

from collections import deque
from math import inf

import pytest
from worlds import COSTS, DIAGONALS, SIDES, open_cells, random_costs, random_graph_world, replay

from gridroute import DistanceField, Edge, Grid, Step, distance_field, find_nearest
from gridroute._engine import choice
from gridroute._engine.kernels import DECLINED
from gridroute._engine.loop import cost_bound

GENERIC = {"limit": 10**9}


def each(kernels):
    rows = [(kind, kernel.run) for kind, listed in kernels.items() for kernel in listed]
    names = [f"{run.__module__.rpartition('.')[2]}.{run.__name__}" for _, run in rows]
    return pytest.mark.parametrize(("kind", "run"), rows, ids=names)


def plain_worlds(rng, kind):
    """Rules of every diagonal rule and kind of cost, with their open states."""
    for diagonals in DIAGONALS:
        for costs in [[1], [1], *COSTS.values()] * 3:
            if kind is Edge:
                rule, _, nodes = random_graph_world(rng, 14)
                yield rule, nodes
                continue
            rows = random_costs(rng, rng.choice([4, 12, 20]), costs)
            factor = rng.choice([2**0.5, 2**0.5, 1, 1.4, 2, 0.5, 3])
            options = {"diagonals": diagonals, "diagonal_cost": factor} if kind is Step else {}
            yield kind(Grid.from_costs(rows), **options), list(open_cells(rows))


@each(choice.PATH_KERNELS)
def test_path_kernel(rng, kind, run):
    answered = 0
    for rule, states in plain_worlds(rng, kind):
        for _ in range(4 * (len(states) > 1)):
            start, *goals = rng.sample(states, min(len(states), rng.choice([2, 2, 4])))
            best = find_nearest(rule, start, goals, **GENERIC)
            for max_cost in [None, best.cost, best.cost * 0.99] if best else [None]:
                path = run(rule, start, goals, cost_bound(max_cost))
                if path is DECLINED:
                    continue
                answered += 1
                if best is None or (max_cost is not None and max_cost < best.cost):
                    assert path is None
                else:
                    assert path.cost == pytest.approx(best.cost)
                    replay(rule, path, start, goals)
    assert answered >= 20


@each(choice.FIELD_KERNELS)
def test_field_kernel(rng, kind, run):
    answered = 0
    for rule, states in plain_worlds(rng, kind):
        sources = list(dict.fromkeys(rng.choices(states, k=rng.choice([1, 3]))))
        max_cost, reverse = rng.choice([None, None, 0, 2, 7.5]), rng.random() < 0.5
        found = run(rule, sources, cost_bound(max_cost), reverse)
        if found is not DECLINED:
            answered += 1
            field = DistanceField(rule, *found, reverse)
            generic = distance_field(rule, sources, max_cost=max_cost, reverse=reverse, **GENERIC)
            assert dict(field) == pytest.approx(dict(generic))
            state = rng.choice(list(field))
            path = field.path_from(state) if reverse else field.path_to(state)
            assert path.states[-1 if reverse else 0] in sources
            replay(rule, path, path.states[0], sources if reverse else [state])
    assert answered >= 5


def classic_directions(cells, source, destination):
    queue, routes = deque([source]), {source: ""}
    while queue:
        cell = queue.popleft()
        for letter, (dr, dc) in zip("RLUD", SIDES, strict=True):
            if (step := (cell[0] + dr, cell[1] + dc)) in cells and step not in routes:
                routes[step] = routes[cell] + letter
                queue.append(step)
    return routes.get(destination)


@each(choice.FIRST_ROUTE_KERNELS)
def test_first_route_kernel(rng, kind, run):
    for _ in range(150):
        rows = random_costs(rng, rng.choice([3, 10, 45]), rng.choice(list(COSTS.values())))
        cells = open_cells(rows)
        start, goal = rng.choices(list(cells), k=2)
        path = run(kind(Grid.from_costs(rows)), start, goal)
        assert (path and "".join(path.labels)) == classic_directions(cells, start, goal)


@pytest.mark.parametrize("diagonals", DIAGONALS)
def test_jumps_among_blocks(rng, diagonals):
    """Long walls and open ground make long jumps, which scattered walls do not."""
    run = choice.jump.path
    for _ in range(8):
        rows = [[1] * 41 for _ in range(34)]
        for _ in range(rng.randint(3, 40)):
            top, left, width = rng.randrange(34), rng.randrange(41), rng.choice([1, 2, 12])
            for row in rows[top : top + rng.choice([1, 3, 12])]:
                row[left : left + width] = [0] * len(row[left : left + width])
        rule = Step(
            Grid.from_costs(rows), diagonals=diagonals, diagonal_cost=rng.choice([1, 2**0.5, 2])
        )
        start, *goals = rng.sample(list(open_cells(rows)), 40)
        field = distance_field(rule, [start], **GENERIC)
        for goal in goals:
            path = run(rule, start, [goal], inf)
            assert (path.cost if path else inf) == pytest.approx(field.get(goal, inf))


def test_costs_too_far_apart_to_add_still_give_a_field_with_paths():
    field = distance_field(Grid.from_costs([[1, 1e30, 1e-9, 1e-9]]), [(0, 0)])
    assert field.path_to((0, 3)).moves == 3
