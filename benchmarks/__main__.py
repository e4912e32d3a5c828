"""Check every answer against the peers', then print the tables: python -m benchmarks"""

import argparse
import pathlib
import sys

from gridroute import accelerate

from . import (
    alternatives,
    any_angle,
    classic,
    crowds,
    evacuations,
    fields,
    fleets,
    games,
    growth,
    kernels,
    maps,
    modes,
    options,
    overheads,
    prepared,
    repairs,
    report,
    ticks,
    timed,
    turning,
    volumes,
)
from .harness import DATA

SUITES = {
    "modes": (
        report.MODES,
        [
            *(modes.real_maps, modes.terrain, modes.roads, modes.games),
            *(modes.volumes, modes.ants, modes.start_up),
        ],
    ),
    "boards": ("Castle and puzzle", [classic.boards]),
    "ants": ("Ants and evacuation", [classic.ants, evacuations.offices, classic.parsing]),
    "8-way": ("Real maps, 8-way", [maps.eight_way]),
    "4-way": ("Real maps, 4-way", [maps.four_way, maps.single_queries]),
    "terrain": ("Terrain and graphs", [maps.terrain, maps.graphs]),
    "prepared": ("Prepared grids", [prepared.grids]),
    "roads": ("Prepared roads", [prepared.roads, prepared.refusal]),
    "repairs": ("Repairing and loading an index", [repairs.roads, repairs.grids]),
    "alternatives": (
        "Paths in order, and stops",
        [alternatives.in_order, alternatives.different, alternatives.stops],
    ),
    "vehicles": ("Turning and slopes", [turning.vehicles, turning.slopes]),
    "time": ("Patrols, traffic and doors", [timed.patrols, timed.traffic, timed.doors]),
    "any-angle": ("Any angle", [any_angle.against_w9, any_angle.against_polygons]),
    "rasters": ("Rasters from NumPy", [fields.rasters]),
    "turns": ("Monsters, links and puzzles", [fields.dungeons, fields.links, fields.puzzle]),
    "volumes": ("Volumes", [volumes.against_dijkstra3d, volumes.large]),
    "agents": ("Many agents", [crowds.first_plans, crowds.optimal_plans]),
    "batches": ("Two cores", [crowds.batches, crowds.threads, modes.threads]),
    "fleets": (
        "Pairs, aisles and fleets",
        [fleets.pairs, fleets.aisles, fleets.working_fleets, fleets.jams],
    ),
    "bodies": (
        "Terrain, rotation and edits",
        [fleets.squads, fleets.rotating, fleets.closing_an_aisle],
    ),
    "odd": ("A few odd cells", [options.few_odd_cells, options.on_terrain]),
    "options": ("Other options", [options.every_option]),
    "overheads": (
        "Overheads",
        [overheads.own_rules, overheads.tiny_boards, overheads.arrays, overheads.short_trips],
    ),
    "games": ("In a game", [games.doors, games.locality, games.nearest, games.sealed]),
    "ticks": ("A map that changes", [ticks.ticks, ticks.towers, ticks.edits, ticks.goals]),
    "kernels": ("The choice of a kernel", [kernels.choices]),
    "growth": ("Growth", [growth.times, growth.held_by_paths]),
}
DOCS = pathlib.Path(__file__).parent.parent / "docs/benchmarks"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"some of {', '.join(SUITES)}; by default all")
    parser.add_argument("--queries", type=int, default=20, help="queries on each map")
    parser.add_argument(
        "--write",
        nargs="?",
        const=DOCS,
        type=pathlib.Path,
        metavar="FOLDER",
        help="update the tables and the chart there; by default, those of the manual",
    )
    parser.add_argument("--accelerate", action="store_true", help="call accelerate() first")
    arguments = parser.parse_args()
    if arguments.accelerate and arguments.write:
        parser.error("the tables of the manual are not accelerated, but for that of both modes")
    accelerate(arguments.accelerate)
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    if not (DATA / "movingai").is_dir():
        parser.error("set GRIDROUTE_DATA to the folder of public test data")
    sections = {}
    for title, parts in map(SUITES.get, arguments.suites or SUITES):
        for result in (result for part in parts for result in part(arguments)):
            sections.setdefault(title, []).append(result)
            print(report.with_aim(result), file=sys.stderr, flush=True)
    print(*(report.page(it, "##") for it in report.tables(sections)), sep="\n")
    if arguments.write:
        titles = [title for title, _ in SUITES.values()]
        report.write(sections, titles, arguments.queries, arguments.write)
    return not all(result.met for section in sections.values() for result in section)


if __name__ == "__main__":
    sys.exit(main())
