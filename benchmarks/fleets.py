"""Hard cases for agents: symmetric pairs, one-way aisles, free goals, and fleets."""

import random
import time
from functools import partial

import numpy as np
from w9_pathfinding import envs, mapf

from gridroute import Fleet, Grid, Step, Turning, distance_field, find_conflict, route_agents

from .crowds import problem, solve
from .harness import Fact, Row, agree, in_turns, progress, timed
from .layouts import corridor, crossing, deliveries, one_way
from .modes import in_mode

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


def squads(options):
    rng, costs = random.Random(1), np.random.default_rng(1).integers(1, 6, (64, 64))
    rule, cells = Step(Grid.from_costs(costs), diagonals="both-open"), list(np.ndindex(64, 64))
    squads = [(rng.sample(cells, 12), rng.sample(cells, 12)) for _ in range(10)]
    board = envs.Grid(costs.tolist(), diagonal_movement=1, diagonal_movement_cost_multiplier=2**0.5)
    board.edge_collision = True
    finder = mapf.HCAStar(board)

    def ours():
        return [timed(route_agents, rule, *ends) for ends in squads]

    def theirs():
        flipped = ([[cell[::-1] for cell in its] for its in ends] for ends in squads)
        return [timed(finder.mapf, *ends, max_length=300) for ends in flipped]

    passes = [partial(in_mode, False, ours), partial(in_mode, True, ours), theirs]
    (plain, _), (fast, plans), (w9, solutions) = in_turns(passes, 3)
    agree("squads", all(solutions), True)
    for ends, plan in zip(squads, plans, strict=True):
        agree("a squad's conflicts", find_conflict(rule, *ends, plan), None)
    work = "12 units on 64x64 terrain, 8-way"
    yield Row(work, "w9 HCAStar", plain, w9)
    yield Row(f"{work}, accelerated", "w9 HCAStar", fast, w9, 0.5)
    worst = max(100 * plan.sum_of_costs / plan.lower_bound for plan in plans)
    yield Fact(f"{work}: the worst cost of 10", worst, "% of the bound", 105)


def stops_reached(fleet, cells, turns):
    rng, reached = random.Random(1), 0
    for _ in range(turns):
        for agent in fleet.idle:
            fleet.assign(agent, rng.choice(cells))
        reached += len(fleet.step())
    return reached


def rotating(options):
    grid, starts, goals = problem(WAREHOUSE, 300)
    robots, cells = Turning(grid, turn_cost=1), list(distance_field(grid, starts[0]))
    seconds, plan = solve(robots, starts, goals)
    work = f"300 robots that rotate in {WAREHOUSE}"
    yield Fact(f"{work}: a plan", seconds, "s", 10)
    yield Fact(f"{work}: its cost", 100 * plan.sum_of_costs / plan.lower_bound, "% of the bound")
    for lanes in False, True:
        ours, free = (
            stops_reached(Fleet(it, starts, lanes=lanes), cells, 500) for it in (robots, grid)
        )
        name = f"{work}, {'with' if lanes else 'no'} lanes: stops"
        yield Fact(name, 100 * ours / free, "% of those without rotation", least=60)


def closing_an_aisle(options):
    grid, starts, goals = problem(WAREHOUSE, 100)
    aisles = [[(row, column) for column in range(48, 58)] for row in range(4, 60, 3)]
    empty = [aisle for aisle in aisles if {*starts, *goals}.isdisjoint(aisle)]
    floors = [grid.with_cells(dict.fromkeys(it)) for it in empty[::4][:5]]

    def new_fleet(floor):
        fleet = Fleet(floor, starts)
        for agent, goal in enumerate(goals):
            fleet.assign(agent, goal)
        fleet.step()
        return fleet

    def close(fleet, floor):
        fleet.world = floor
        fleet.step()

    def edits():
        return [timed(close, new_fleet(grid), floor) for floor in floors]

    (ours, _), (anew, _) = in_turns([edits, lambda: [timed(new_fleet, it) for it in floors]], 3)
    yield Row("Closing an aisle, and the next step of 100 robots", "a new fleet", ours, anew, 5)
