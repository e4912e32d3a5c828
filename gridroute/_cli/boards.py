"""The commands ``castle`` and ``path``."""

import argparse
import json
import re
from typing import Any

from .. import draw
from .._errors import InvalidInputError
from .._queries import find_path, minimum_moves
from .._rules import GridRule, Hex, Slide, Step
from .._rules.hex import LAYOUTS
from .._rules.step import OPEN_SIDES
from .._world import Cell, Grid, Path
from ..formats import read_castle, read_map
from .common import NO_ROUTE, SUCCESS, AddParser, add_legend, command, complain, save, source

_CELL = re.compile(r"\(?\s*(-?[0-9]{1,30})\s*,\s*(-?[0-9]{1,30})\s*\)?")
_RULE_OPTIONS = {
    "diagonals": ["step"],
    "diagonal_cost": ["step"],
    "wrap": ["step"],
    "brake": ["rook", "ice"],
    "layout": ["hex"],
}


def add_commands(add_parser: AddParser) -> None:
    """Add these commands to the program."""
    command(add_parser, "castle", _castle, "FILE")
    parser = command(add_parser, "path", _path, "MAP")
    add = parser.add_argument
    add("--from", dest="start", metavar="R,C", help="row,column or a letter; default: S")
    add("--to", dest="goal", metavar="R,C", help="row,column or a letter; default: G, E or F")
    add("--rule", choices=["step", "rook", "ice", "hex"], default="step", help="default: step")
    add("--diagonals", choices=list(OPEN_SIDES), help="for steps; default: never")
    add("--diagonal-cost", type=float, metavar="FACTOR", help="for steps; default: 1.414...")
    add("--wrap", action="store_const", const=True, help="for steps: join the opposite edges")
    add("--brake", action="append", metavar="R,C", help="a cell or letter that ends a slide")
    add("--layout", choices=LAYOUTS, help="for hex; default: odd-r")
    add_legend(parser)
    add("--fewest-turns", action="store_true", help="of the cheapest paths, the straightest")
    add("--json", action="store_true", help="print JSON instead")
    add("--svg", metavar="FILE", help="also save a picture")


def _castle(options: argparse.Namespace) -> int:
    """Count a rook's fewest moves in HackerRank's input; -1 if there is no route."""
    moves = minimum_moves(*read_castle(source(options.file)))
    print(-1 if moves is None else moves)
    return NO_ROUTE if moves is None else SUCCESS


def _path(options: argparse.Namespace) -> int:
    """Find a cheapest path on a text or Moving AI map."""
    grid = read_map(source(options.file), legend=dict(options.legend))
    start, goal = _end(grid, options.start, "--from", "S"), _end(grid, options.goal, "--to", "GEF")
    path = find_path(_rule(grid, options), start, goal, fewest_turns=options.fewest_turns)
    if options.svg:
        save(options.svg, draw.svg(grid, paths=[path]))
    if options.json:
        print(json.dumps(_as_json(path)))
    elif path:
        directions = (" " if any(len(label) > 1 for label in path.labels) else "").join(path.labels)
        print(f"cost: {path.cost:.10g}\ndirections: {directions}\n{draw.text(grid, paths=[path])}")
    if path is None:
        walls = "".join(f"; {cell} is a wall" for cell in (start, goal) if not grid.cost(cell))
        complain(f"no route from {start} to {goal}{walls}")
    return SUCCESS if path else NO_ROUTE


def _as_json(path: Path[Cell] | None) -> dict[str, object]:
    return {name: getattr(path, name, None) for name in ("cost", "moves", "labels", "states")}


def _rule(grid: Grid, options: argparse.Namespace) -> GridRule:
    given: dict[str, Any] = {
        name: value for name in _RULE_OPTIONS if (value := getattr(options, name)) is not None
    }
    for name in given:
        if options.rule not in _RULE_OPTIONS[name]:
            flag = name.replace("_", "-")
            raise InvalidInputError(f"--{flag} has no meaning with --rule {options.rule}")
    if options.rule in ("rook", "ice"):
        brakes = [cell for text in given.get("brake", ()) for cell in _cells(grid, text, "--brake")]
        return Slide(grid, stop="wall" if options.rule == "ice" else "anywhere", brakes=brakes)
    return Hex(grid, **given) if options.rule == "hex" else Step(grid, **given)


def _end(grid: Grid, text: str | None, flag: str, defaults: str) -> Cell:
    cells = _marked(grid, defaults, flag) if text is None else _cells(grid, text, flag)
    if len(cells) > 1:
        raise InvalidInputError(
            f"both {cells[0]} and {cells[1]} are marked; choose with {flag} R,C"
        )
    return cells[0]


def _cells(grid: Grid, text: str, flag: str) -> list[Cell]:
    if numbers := _CELL.fullmatch(text):
        return [(int(numbers[1]), int(numbers[2]))]
    if len(text) != 1:
        raise InvalidInputError(f"{flag} takes row,column or one letter of the map, not {text!r}")
    return _marked(grid, text, flag)


def _marked(grid: Grid, letters: str, flag: str) -> list[Cell]:
    """The cells that hold any of some letters; failing that, in the other case."""
    for spelling in letters, letters.swapcase():
        if cells := [cell for letter in spelling for cell in grid.find_all(letter)]:
            return cells
    raise InvalidInputError(f"the map has no {' or '.join(letters)}; give {flag} R,C")
