"""Many agents on the Moving AI multi-agent maps, and many queries on two cores."""

import csv
import json
import pathlib
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pymapf
from w9_pathfinding import envs, mapf

from gridroute import Plan, SearchLimitError, find_conflict, find_paths, route_agents
from gridroute.formats import read_map, read_scenarios

from .harness import DATA, Fact, Row, agree, average, memory, progress, settle, timed
from .maps import costs_of, load, step

PEER_SECONDS = 20


def problem(name, agents, scenario=None):
    queries = read_scenarios(DATA / "mapf" / (scenario or f"{name}-random-1.scen"))[:agents]
    grid = read_map(DATA / "mapf" / f"{name}.map")
    return grid, [query.start for query in queries], [query.goal for query in queries]


def solve(*arguments, **options):
    settle()
    seconds, plan = timed(route_agents, *arguments, **options)
    agree("a plan's conflicts", find_conflict(*arguments, plan), None)
    return seconds, plan


def whca(grid, starts, goals):
    """The seconds that w9's WHCAStar takes, and the cost of its plan or None."""
    finder = mapf.WHCAStar(
        envs.Grid(np.where(costs_of(grid) > 0, 1, -1).tolist(), edge_collision=True)
    )
    ends = ([cell[::-1] for cell in cells] for cells in (starts, goals))
    seconds, paths = timed(finder.mapf, *ends, max_length=1000)
    return seconds, Plan(tuple(paths), lower_bound=0).sum_of_costs if paths else None


def first_plans(options):
    warehouse = "warehouse-10-20-10-2-1"
    cases = [("random-32-32-10", 200), ("random-32-32-10", 400), ("den312d", 300), (warehouse, 300)]
    for name, agents in progress(cases, "first plans"):
        grid, starts, goals = arguments = problem(name, agents)
        ours, plan = solve(*arguments)
        movers = [
            pymapf.Agent(str(at), *ends) for at, ends in enumerate(zip(starts, goals, strict=True))
        ]
        task = pymapf.MAPFProblem(pymapf.GridMap((costs_of(grid) == 0).tolist()), movers)
        theirs, solution = timed(pymapf.solve, task, "lacam", time_limit=PEER_SECONDS)
        work, cost = f"{name}, {agents} agents", plan.sum_of_costs
        w9_seconds, w9_cost = whca(*arguments)
        notes = [
            f"cost {cost:,}, bound {plan.lower_bound:,}",
            f"pymapf: {solution.sum_of_costs:,}" if solution else "pymapf ran out of time",
            f"w9: {w9_cost:,}" if w9_cost else "w9 gives up",
        ]
        yield Row(work, "pymapf", ours, theirs, 4, "; ".join(notes))
        if w9_cost:
            yield Row(work, "w9 WHCAStar", ours, w9_seconds)
        if solution:
            yield Fact(f"{work}: our cost over pymapf's", cost / solution.sum_of_costs, "x", 1)
    arguments = problem("random-32-32-10", 200)
    share = solve(*arguments, improve=10)[1].sum_of_costs / solve(*arguments)[1].sum_of_costs
    yield Fact("random-32-32-10, 200 agents: cost left by improve=10", share * 100, "%", 85)
    arguments = problem(warehouse, 1000)
    yield Fact(f"{warehouse}, 1,000 agents: time", solve(*arguments)[0], "s")
    _, peak = memory(lambda: route_agents(*arguments, time_limit=None))
    yield Fact(f"{warehouse}, 1,000 agents: peak memory", peak, "MB", 1000)


def optimal_plans(options):
    with open(DATA / "mapf/optimal.tsv", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["agents"] == "20"]
    unsolved = 0
    for row in progress(rows, "optimal plans"):
        work = f"{row['scenario'].removesuffix('.scen')}, 20 agents: optimal=True"
        arguments = problem(row["map"].removesuffix(".map"), 20, row["scenario"])
        try:
            seconds, plan = solve(*arguments, optimal=True, time_limit=60)
        except SearchLimitError:
            unsolved += 1
            yield Fact(f"{work} gave up after", 60, "s")
        else:
            agree(work, plan.sum_of_costs, int(row["sum_of_costs"]))
            yield Fact(work, seconds, "s")
    yield Fact("20-agent problems not solved optimally in 60 s", unsolved, f"of {len(rows)}", 2)


def batches(options):
    for name, count, target in progress(
        [("random512-10-0", 600, 1.6), ("Berlin_0_512", 1800, None)], "batches"
    ):
        grid, queries = load(name, count)
        rule, pairs = step(grid, 8), [(query.start, query.goal) for query in queries]

        def on_a_pool(rule=rule, pairs=pairs):
            with ProcessPoolExecutor(2) as pool:
                return find_paths(rule, pairs, executor=pool)

        serial, expected = average(lambda rule=rule, pairs=pairs: [timed(find_paths, rule, pairs)])
        parallel, paths = average(lambda: [timed(on_a_pool)])
        agree(name, paths == expected, True)
        yield Row(
            f"find_paths on 2 processes, {count:,} queries on {name}",
            "1 process",
            parallel,
            serial,
            target,
        )


def threads(options):
    python = shutil.which("python3.14t")
    if not python:
        print("python3.14t is not on the path, so threads are not timed", file=sys.stderr)
        return
    for name, count in ("random512-10-0", 100), ("Berlin_0_512", 1800):
        command = [python, "-m", "benchmarks.threads", DATA / f"movingai/{name}.map", str(count)]
        output = subprocess.check_output(command, cwd=pathlib.Path(__file__).parent.parent)
        one, two, version = json.loads(output)
        work = f"find_paths on 2 threads, {count:,} queries on {name}"
        yield Row(work, "1 thread", two, one, note=f"free-threaded CPython {version}")
