"""Emptying offices and a game map."""

import random

from gridroute import Graph, distance_field, evacuate
from gridroute.formats import read_map

from .flows import fewest_turns, office
from .harness import DATA, Fact, Row, agree, in_turns, memory, timed


def solver(problem):
    def solve():
        graph = Graph.from_networkx(problem.graph)
        return evacuate(graph, problem.people, problem.exits, capacity=problem.capacity)

    return solve


def facts(work, solve):
    seconds, evacuation = timed(solve)
    yield Fact(f"{work}, in {evacuation.turns:,} turns: time", seconds, "s")
    yield Fact(f"{work}: peak memory", memory(solve)[1], "MB")


def offices(options):
    problem = office(5, 10, 20)
    calls = solver(problem), lambda: fewest_turns(problem)
    runs = in_turns([lambda call=call: [timed(call)] for call in calls])
    (ours, (evacuation,)), (theirs, (turns,)) = runs
    agree("an office", evacuation.turns, turns)
    work = "evacuate, 5 floors of 10 rooms of 20 people"
    yield Row(work, "SciPy max flow", ours, theirs, 200, f"{turns} turns")
    for floors, rooms in (10, 10), (20, 50):
        for people in 1000, 20_000:
            problem = office(floors, rooms, people // floors // rooms)
            yield from facts(f"{len(problem.graph):,} rooms, {people:,} people", solver(problem))
    grid, rng = read_map(DATA / "mapf/den312d.map"), random.Random(1)
    cells = rng.sample(list(distance_field(grid, [(40, 30)])), 304)
    people, exits = dict.fromkeys(cells[4:], 1), cells[:4]
    yield from facts(
        "den312d, 300 people, one a cell", lambda: evacuate(grid, people, exits, holds=1)
    )
