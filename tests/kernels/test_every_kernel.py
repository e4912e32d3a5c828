"""Every entry of the table, in every family, is the only one on offer, and answers public calls."""

from math import inf

import networkx as nx
import numpy as np
import pytest
from forcing import name_of, once_each
from helpers import DIAGONALS, assert_costs, close
from timetables import arrivals_in_traffic, whole_world
from vehicles import Oracle, given, random_options, vehicles
from worlds import (
    avoiding,
    check_different_routes,
    distances,
    graph_of,
    random_avoid,
    random_costs,
    random_graph_world,
    random_grid_world,
    random_volume_world,
)

from gridroute import (
    Grid,
    Regions,
    Slide,
    Step,
    Timed,
    Turning,
    accelerate,
    distance_field,
    find_nearest,
    find_path,
    find_paths,
    minimum_moves,
    prepare,
    solve_puzzle,
)
from gridroute._kernels import DECLINED
from gridroute._kernels.select import KERNELS, Kernel, Kernels

ENTRIES = [
    pytest.param(family, job, kernel, id=f"{family}-{job}-{name_of(kernel)}")
    for family, jobs in KERNELS.items()
    for job, kernels in jobs._asdict().items()
    for kernel in once_each(kernels)
]


def plain_grid(rng, rule, **options):
    rows = random_costs(rng, 8, rng.choice([[1], [1], [1, 2, 3]]))
    rule = rule(Grid.from_costs(rng.choice([list, np.array])(rows)), **options)
    return rule, graph_of(rule)


def world_of(family, rng):
    if family == "edges":
        return random_graph_world(rng, 9, rng.choice([(0, 1, 2, 0.5), (0, 1, 7), (0.5, 2.0)]))[:2]
    if family in ("slides", "castle"):
        return plain_grid(
            rng, Slide, stop=rng.choice(["anywhere", "wall"][: 1 + (family == "slides")])
        )
    if rng.random() < 0.6:
        options = {
            "diagonals": rng.choice(["never", *DIAGONALS]),
            "diagonal_cost": rng.choice([1, 1.5]),
        }
        return plain_grid(rng, Step, **options)
    return rng.choice([random_grid_world, random_volume_world])(rng)[:2]


def ask_about_places(family, job, needs_index, rng):
    rule, graph = world_of(family, rng)
    if not graph or (needs_index and getattr(rule, "stop", "") == "anywhere"):
        return
    rule, (goal, *starts) = prepare(rule) if needs_index else rule, rng.choices(list(graph), k=9)
    start, avoid = starts[0], random_avoid(rng, list(graph)) if rng.random() < 0.3 else []
    if job == "fields":
        known = distances(avoiding(graph, avoid, [start]), [start])
        return assert_costs(distance_field(rule, [start], avoid=avoid), known)
    if job == "regions":
        known = set(map(frozenset, nx.strongly_connected_components(graph)))
        assert set(map(frozenset, Regions(rule))) == known
        return None
    if job == "corridors":
        return check_different_routes(rule, graph, start, goal, avoid, rng)
    if job == "shared_paths":
        paths = find_paths(rule, [(it, goal) for it in starts], avoid=avoid)
    elif job == "visits":
        paths = [find_nearest(rule, start, lambda it: it == goal, avoid=avoid)]
    else:
        options = {
            "guided_paths": {"heuristic": lambda _: 0},
            "tight_moves": {"fewest_turns": True},
        }
        paths = [find_path(rule, start, goal, avoid=avoid, **options.get(job, {}))]
    for start, path in zip(starts, paths, strict=False):
        wary = avoiding(graph, avoid, [start, goal])
        assert close(path.cost if path else inf, distances(wary, [start]).get(goal, inf))
        assert not path or close(nx.path_weight(wary, path.states, "weight"), path.cost)


def ask_about_vehicles(family, job, needs_index, rng):
    if "graph" in family or rng.random() < 0.3:
        ((rule, oracle, places),) = vehicles(rng, 1, graphs="graph" in family)
    else:
        world, plain = plain_grid(rng, Step)
        options = random_options(rng, plain, False, may_list_turns=False)
        rule, oracle, places = Turning(world, **options), Oracle(world, plain, **options), [*plain]
    start, goal = oracle.end(rng, places), oracle.end(rng, places)
    ends, rule = (given(rule, start), given(rule, goal)), prepare(rule) if needs_index else rule
    path = (
        distance_field(rule, ends[:1]).path_to(ends[1])
        if job == "fields"
        else find_path(rule, *ends)
    )
    oracle.check(path, *oracle.costs(start, [goal]), start, [goal])


def ask_about_traffic(family, job, needs_index, rng):
    world, graph, _ = whole_world(rng, False)
    changes, (start, goal) = [(2, 3), (7, 0.5)], rng.choices(list(graph), k=2)
    known = arrivals_in_traffic(graph, start, 0, lambda a, b: changes, {})
    rule = Timed(world, traffic=changes)
    path = (
        distance_field(rule, [start]).path_to(goal)
        if job == "fields"
        else find_path(rule, start, goal)
    )
    assert close(path.cost if path else inf, known.get(goal, inf))


def ask_a_classic(family, job, needs_index, rng):
    rule, graph = plain_grid(rng, Slide if family == "castle" else Step)
    start, goal = rng.choices(list(graph), k=2)
    moves = nx.single_source_shortest_path_length(graph, start).get(goal)
    if family == "castle":
        assert minimum_moves(rule.grid, start, goal) == moves
    else:
        solution = solve_puzzle(rule.grid, start, goal)
        assert (solution and len(solution.directions)) == moves


@pytest.mark.parametrize(("family", "job", "kernel"), ENTRIES)
def test_a_kernel_alone(family, job, kernel, rng, monkeypatch, tiny_blocks):
    answers = []

    def run(*query):
        answers.append(answer := kernel.run(*query))
        return answer

    monkeypatch.setattr("gridroute._kernels._LIST_ITEMS_PER_VISIT", 2)
    monkeypatch.setitem(KERNELS, family, Kernels(**{job: [Kernel(run, kernel.needs)]}))
    accelerate(kernel.needs.__name__.startswith("_compiled"))
    ask = ask_about_vehicles if "vehicle" in family else ask_about_places
    ask = ask_a_classic if family in ("puzzle", "castle") else ask
    ask = ask_about_traffic if family == "timed" else ask
    for _ in range(600):
        ask(family, job, kernel.needs.__name__ == "_is_indexed", rng)
        if len(answers) - answers.count(DECLINED) >= 12:
            break
    else:
        pytest.fail("it answered too few queries to be tested")
