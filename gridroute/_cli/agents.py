"""The command ``agents``."""

import argparse
import json

from .._arguments import check_count
from .._errors import InvalidInputError
from .._world import Grid
from ..formats import Scenario, read_scenarios
from .common import (
    NO_ROUTE,
    SUCCESS,
    AddParser,
    add_map_options,
    command,
    complain,
    map_of,
    output_file,
    save,
    source,
    with_margin,
)


def add_commands(add_parser: AddParser) -> None:
    """Add this command to the program."""
    parser = command(add_parser, "agents", _agents, "MAP")
    add = parser.add_argument
    add("scenario", metavar="SCEN", help="a Moving AI scenario file, or - for standard input")
    add("-n", type=int, metavar="N", help="use its first N rows as agents; default: all")
    add("--optimal", action="store_true", help="find the least sum of costs")
    add("--improve", type=float, default=0, metavar="SECONDS", help="lower the cost for so long")
    add("--time-limit", type=float, default=60, metavar="SECONDS", help="default: 60")
    add("--seed", type=int, default=0, help="decides ties; default: 0")
    add_map_options(parser)
    add("--json", action="store_true", help="print JSON instead")
    add("--html", type=output_file, metavar="FILE", help="also save an animation")


def _agents(options: argparse.Namespace) -> int:
    """Route many agents on a map with no collision."""
    from .. import draw
    from .._crowds.agents import route_agents

    drawn = map_of(options)
    rows = _rows(drawn.grid, read_scenarios(source(options.scenario)), options.n)
    ends = [end for row in rows for end in (row.start, row.goal)]
    grid = with_margin(drawn, options.inside, ends).grid
    plan = route_agents(
        grid,
        [row.start for row in rows],
        [row.goal for row in rows],
        optimal=options.optimal,
        time_limit=options.time_limit,
        seed=options.seed,
        improve=options.improve,
    )
    figures = {
        name: getattr(plan, name, None) for name in ("makespan", "sum_of_costs", "lower_bound")
    }
    if plan and options.html:
        save(options.html, draw.html(grid, plan))
    if options.json:
        print(json.dumps({**figures, "paths": plan and plan.paths}))
    elif plan:
        for name, figure in figures.items():
            print(f"{name.replace('_', ' ')}: {figure}")
        for agent, path in enumerate(plan.paths):
            print(f"agent {agent}:", *(f"{row},{column}" for row, column in path))
    if plan is None:
        complain("no plan exists")
    return SUCCESS if plan else NO_ROUTE


def _rows(grid: Grid, rows: list[Scenario], count: int | None) -> list[Scenario]:
    if count is not None and check_count("-n", count) > len(rows):
        raise InvalidInputError(f"-n is {count}, but the scenario has only {len(rows)} agents")
    for row in rows[:count]:
        if (row.height, row.width) != (grid.height, grid.width):
            raise InvalidInputError(
                f"the scenario is for {row.map_name}, of {row.height} rows and {row.width} "
                f"columns, but the map has {grid.height} and {grid.width}"
            )
    return rows[:count]
