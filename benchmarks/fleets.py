"""Hard cases for agents: symmetric pairs, one-way aisles, free goals, and fleets."""

import random
import time

from gridroute import Fleet, distance_field, find_conflict, route_agents

from .crowds import problem, solve
from .harness import Fact, agree, progress, timed
from .layouts import corridor, crossing, deliveries, one_way

WAREHOUSE = "warehouse-10-20-10-2-1"


def pairs(options):
    cases = [(f"crossing on {side}x{side}", crossing(side)) for side in (8, 32, 128)]
    for work, arguments in [*cases, ("meeting in a corridor of 30", corridor(30))]:
        seconds = min(solve(*arguments, optimal=True)[0] for _ in range(3))
        yield Fact(f"Two agents {work}, optimal=True", seconds, "s", 1)


def aisles(options):
    for agents in 300, 500:
        grid, starts, goals = problem(WAREHOUSE, agents)
        seconds, plan = solve(one_way(grid), starts, goals)
        work = f"{WAREHOUSE} with one-way aisles, {agents} agents"
        yield Fact(f"{work}: time", seconds, "s")
        yield Fact(
            f"{work}: cost", 100 * plan.sum_of_costs / plan.lower_bound, "% of the bound", 130
        )
    arguments = problem(WAREHOUSE, 300)
    seconds, plan = timed(route_agents, *arguments, interchangeable=True)
    agree("any goal", find_conflict(*arguments, plan, interchangeable=True), None)
    work = f"{WAREHOUSE}, 300 interchangeable agents"
    yield Fact(f"{work}: time", seconds, "s")
    yield Fact(f"{work}: cost", 100 * plan.sum_of_costs / plan.lower_bound, "% of the bound", 110)


def working_fleets(options):
    grid, starts, _ = problem(WAREHOUSE, 1000)
    cells = list(distance_field(grid, starts[0]))
    for lanes, least in (False, 5), (True, 9.5):
        fleet, rng, tasks, seconds = Fleet(grid, starts, lanes=lanes), random.Random(1), 0, 0
        configurations = [fleet.positions]
        for _ in range(500):
            began = time.perf_counter()
            for agent in fleet.idle:
                fleet.assign(agent, rng.choice(cells))
            tasks += len(fleet.step())
            seconds += time.perf_counter() - began
            configurations.append(fleet.positions)
        paths = list(zip(*configurations, strict=True))
        agree("a fleet", find_conflict(grid, starts, fleet.positions, paths), None)
        work = f"A fleet of 1,000 in {WAREHOUSE}, {'with' if lanes else 'no'} lanes"
        yield Fact(f"{work}: tasks", tasks / 500, "a turn", least=least)
        yield Fact(f"{work}: a turn, with the new stops", seconds * 2, "ms")


def jams(options):
    def stops_delivering(seed, lanes):
        return not any(deliveries(seed, lanes)[-200:])

    seeds = progress(range(200), "jams")
    jammed = sum(stops_delivering(it, True) and not stops_delivering(it, False) for it in seeds)
    yield Fact("Of 200 fleets among 30% walls, those that jam only with lanes", jammed, "", 0)
