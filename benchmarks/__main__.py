"""Check every answer against the peers', then print the tables: python -m benchmarks"""

import argparse
import pathlib
import sys

from . import (
    classic,
    crowds,
    evacuations,
    fields,
    fleets,
    games,
    growth,
    maps,
    options,
    overheads,
    prepared,
    report,
    volumes,
)
from .harness import DATA

SUITES = {
    "boards": ("Castle and puzzle", [classic.boards]),
    "ants": ("Ant farms", [classic.ants, classic.parsing]),
    "evacuations": ("Evacuations", [evacuations.offices]),
    "8-way": ("Real maps, 8-way", [maps.eight_way]),
    "4-way": ("Real maps, 4-way", [maps.four_way]),
    "terrain": ("Terrain and graphs", [maps.terrain, maps.graphs]),
    "prepared": ("Prepared grids", [prepared.grids]),
    "roads": ("Prepared roads", [prepared.roads, prepared.refusal]),
    "odd": ("A few odd cells", [options.few_odd_cells, options.on_terrain]),
    "options": ("Other options", [options.every_option]),
    "overheads": (
        "Overheads",
        [overheads.own_rules, overheads.tiny_boards, overheads.arrays, overheads.short_trips],
    ),
    "games": ("In a game", [games.doors, games.locality, games.nearest, games.sealed]),
    "rasters": ("Rasters from NumPy", [fields.rasters]),
    "turns": ("Monsters, links and puzzles", [fields.dungeons, fields.links, fields.puzzle]),
    "volumes": ("Volumes", [volumes.against_dijkstra3d, volumes.large]),
    "growth": ("Growth", [growth.times, growth.held_by_paths]),
    "agents": ("Many agents", [crowds.first_plans, crowds.optimal_plans]),
    "fleets": (
        "Hard pairs, aisles and fleets",
        [fleets.pairs, fleets.aisles, fleets.working_fleets],
    ),
    "batches": ("Batches", [crowds.batches]),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"some of {', '.join(SUITES)}; by default all")
    parser.add_argument("--queries", type=int, default=20, help="queries on each map")
    parser.add_argument(
        "--write", type=pathlib.Path, metavar="FOLDER", help="update the tables and the chart there"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    if not (DATA / "movingai").is_dir():
        parser.error("set GRIDROUTE_DATA to the folder of public test data")
    sections = {}
    for title, parts in map(SUITES.get, arguments.suites or SUITES):
        for result in (result for part in parts for result in part(arguments)):
            sections.setdefault(title, []).append(result)
            print(report.line(result), file=sys.stderr, flush=True)
    results = [result for section in sections.values() for result in section]
    tables = {title: report.table(section) for title, section in sections.items()}
    print(report.markdown(tables, arguments.queries))
    if arguments.write:
        page = arguments.write / "results.md"
        tables = report.tables_in(page.read_text() if page.exists() else "") | tables
        in_order = {title: tables[title] for title, _ in SUITES.values() if title in tables}
        page.write_text(report.markdown(in_order, arguments.queries))
        report.chart(page.read_text(), arguments.write / "speed.svg")
    return not all(result.met for result in results)


if __name__ == "__main__":
    sys.exit(main())
