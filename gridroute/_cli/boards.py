"""The commands ``castle`` and ``path``."""

import argparse
import json
from collections.abc import Iterable
from itertools import islice, product
from math import inf
from typing import Any

from .._arguments import check_count
from .._errors import InvalidInputError
from .._moves.move_sets import OPEN_SIDES
from .._questions.all_paths import all_paths
from .._questions.any_angle import any_angle_path
from .._questions.classics import minimum_moves
from .._questions.fields import distance_field
from .._questions.routes import find_nearest, find_path
from .._rules import Hex, MoveRule, Slide, Step
from .._rules.hex import LAYOUTS
from .._rules.turning import Turning
from .._world import Cell, Grid, Path
from ..formats import read_castle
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
from .ends import cells_named, ends_of, numbered_cell, stops_of

_OVERLAP = 0.6
_RULES = "step", "rook", "ice", "hex"
_RULE_OPTIONS = {
    "diagonals": ["step"],
    "diagonal_cost": ["step"],
    "wrap": ["step", "hex"],
    "brake": ["rook", "ice"],
    "layout": ["hex"],
    "turn_cost": ["step", "hex"],
    "facing": ["step", "hex"],
}


def add_commands(add_parser: AddParser) -> None:
    """Add these commands to the program."""
    command(add_parser, "castle", _castle, "FILE")
    parser = command(add_parser, "path", _path, "MAP")
    add = parser.add_argument
    add("--from", dest="start", metavar="R,C", help="row,column or a character; default: S or A")
    add("--to", dest="goal", metavar="R,C", help="row,column or a character; default: G, E, F or B")
    add("--via", action="append", metavar="R,C", help="a cell or letter to pass; may be repeated")
    add("--reorder", action="store_true", help="pass those stops in the cheapest order")
    add("--rule", choices=_RULES, default="step", help="default: step")
    add("--diagonals", choices=list(OPEN_SIDES), help="for steps; default: never")
    add("--diagonal-cost", type=float, metavar="FACTOR", help="for steps; default: 1.414...")
    add(
        "--wrap",
        action="store_const",
        const=True,
        help="for steps and hex: join the opposite edges",
    )
    add("--brake", action="append", metavar="R,C", help="a cell or letter that ends a slide")
    add("--layout", choices=LAYOUTS, help="for hex; default: odd-r")
    add("--turn-cost", type=float, metavar="PRICE", help="for steps and hex: that of a right angle")
    add("--facing", type=str.upper, metavar="LABEL", help="the heading at the start, such as R")
    add_map_options(parser)
    add("--fewest-turns", action="store_true", help="of the cheapest paths, the straightest")
    add("--routes", type=int, metavar="N", help="up to so many routes that really differ")
    add("--any-angle", action="store_true", help="the shortest line, in place of a rule's moves")
    add("--json", action="store_true", help="print JSON instead")
    add("--svg", type=output_file, metavar="FILE", help="also save a picture")


def _castle(options: argparse.Namespace) -> int:
    """Count a rook's fewest moves in HackerRank's input; -1 if there is no route."""
    moves = minimum_moves(*read_castle(source(options.file)))
    print(-1 if moves is None else moves)
    return NO_ROUTE if moves is None else SUCCESS


def _path(options: argparse.Namespace) -> int:
    """Find a cheapest path on a map: text, a table, a maze with thin walls or a picture."""
    from .. import draw

    drawn = map_of(options)
    if options.wrap and drawn.rim:
        raise InvalidInputError("--wrap would lead through the thin wall around this maze")
    named = [options.start or "", options.goal or "", *(options.via or ())]
    drawn = with_margin(drawn, options.inside, filter(None, map(numbered_cell, named)))
    grid = drawn.grid
    starts, goals = ends_of(drawn, options.start, options.goal)
    rule, stops = _rule(grid, options), stops_of(grid, options.via or (), options.reorder)
    origins = starts
    if isinstance(rule, Turning) and options.facing is not None:
        origins = [rule.facing(start, options.facing) for start in starts]
    path: Path[Any] | None
    if options.any_angle:
        path = _shortest_line(grid, product(starts, goals), options)
    elif stops:
        path = _cheapest_via(rule, product(origins, goals), stops, options)
    else:
        path = _cheapest(rule, origins, goals, options.fewest_turns)
    paths = [path] if path else []
    if options.routes is not None:
        paths = _different(rule, path, options)
    if options.svg:
        save(options.svg, draw.svg(rule, paths=paths))
    if options.json:
        print(json.dumps(_as_json(path) if options.routes is None else list(map(_as_json, paths))))
    elif paths:
        print(*(_described(grid, it, options.any_angle) for it in paths), sep="\n\n")
    if path is None:
        ends = starts[0], goals[0], *stops
        walls = "".join(f"; {cell} is a wall" for cell in ends if not grid.cost(cell))
        others = " or any other goal" * (len(goals) > 1) + " by way of the stops" * bool(stops)
        complain(f"no route from {ends[0]} to {ends[1]}{others}{walls}")
    return SUCCESS if path else NO_ROUTE


def _cheapest(
    rule: MoveRule[Cell], starts: list[Cell], goals: list[Cell], fewest_turns: bool
) -> Path[Cell] | None:
    """The cheapest path from any of some cells to any of some others."""
    start = starts[0]
    if len(starts) > 1:
        field = distance_field(rule, goals, reverse=True)
        start = min(starts, key=lambda cell: field.get(cell, inf))
    if len(goals) > 1:
        return find_nearest(rule, start, goals, fewest_turns=fewest_turns)
    return find_path(rule, start, goals[0], fewest_turns=fewest_turns)


def _cheapest_via(
    rule: MoveRule[Cell],
    ends: Iterable[tuple[Cell, Cell]],
    stops: list[Cell],
    options: argparse.Namespace,
) -> Path[Cell] | None:
    """The cheapest path through some stops, between any of some pairs of ends."""
    reorder, fewest_turns = options.reorder, options.fewest_turns
    paths = (
        find_path(rule, *it, via=stops, reorder=reorder, fewest_turns=fewest_turns) for it in ends
    )
    return min(filter(None, paths), key=lambda path: path.cost, default=None)


def _different(
    rule: MoveRule[Cell], best: Path[Cell] | None, options: argparse.Namespace
) -> list[Path[Cell]]:
    """Some routes that really differ, between the ends of the best."""
    count = check_count("--routes", options.routes)
    for name in "via", "fewest_turns", "any_angle":
        if getattr(options, name):
            raise InvalidInputError(f"--{name.replace('_', '-')} has no meaning with --routes")
    if best is None:
        return []
    start = best.states[0]
    if isinstance(rule, Turning) and options.facing is not None:
        start = rule.facing(start, options.facing)
    return list(islice(all_paths(rule, start, best.states[-1], overlap=_OVERLAP), count))


def _shortest_line(
    grid: Grid, ends: Iterable[tuple[Cell, Cell]], options: argparse.Namespace
) -> Path[Any] | None:
    """The shortest line between any of some pairs of ends."""
    unused = [name for name in _RULE_OPTIONS if getattr(options, name) is not None]
    unused += [name for name in ("via", "fewest_turns") if getattr(options, name)]
    unused += ["rule"] * (options.rule != "step")
    if unused:
        raise InvalidInputError(f"--{unused[0].replace('_', '-')} has no meaning with --any-angle")
    lines = (any_angle_path(grid, *pair) for pair in ends)
    return min(filter(None, lines), key=lambda line: line.cost, default=None)


def _described(grid: Grid, path: Path[Any], is_line: bool) -> str:
    from .. import draw

    way = _corners(path) if is_line else _directions(path)
    return f"cost: {path.cost:.10g}\n{way}\n{draw.text(grid, paths=[path])}"


def _directions(path: Path[Cell]) -> str:
    gap = " " if any(len(label) > 1 for label in path.labels) else ""
    return f"directions: {gap.join(path.labels)}"


def _corners(line: Path[Any]) -> str:
    return "corners: " + " ".join(f"{row:.10g},{column:.10g}" for row, column in line.states)


def _as_json(path: Path[Any] | None) -> dict[str, object]:
    return {name: getattr(path, name, None) for name in ("cost", "moves", "labels", "states")}


def _rule(grid: Grid, options: argparse.Namespace) -> MoveRule[Cell]:
    given: dict[str, Any] = {
        name: value for name in _RULE_OPTIONS if (value := getattr(options, name)) is not None
    }
    for name in given:
        if options.rule not in _RULE_OPTIONS[name]:
            flag = name.replace("_", "-")
            raise InvalidInputError(f"--{flag} has no meaning with --rule {options.rule}")
    if options.rule in ("rook", "ice"):
        named = given.get("brake", ())
        brakes = [cell for text in named for cell in cells_named(grid, text, "--brake")]
        return Slide(grid, stop="wall" if options.rule == "ice" else "anywhere", brakes=brakes)
    turn_cost, facing = given.pop("turn_cost", None), given.pop("facing", None)
    if facing is not None and turn_cost is None:
        raise InvalidInputError("--facing has no effect while turns are free; give --turn-cost")
    rule = Hex(grid, **given) if options.rule == "hex" else Step(grid, **given)
    if turn_cost is None:
        return rule
    return Turning(rule, turn_cost=int(turn_cost) if turn_cost.is_integer() else turn_cost)
