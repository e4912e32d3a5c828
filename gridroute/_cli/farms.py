"""The commands ``lem-in`` and ``check``."""

import argparse
import sys
from collections.abc import Iterator
from itertools import islice

from .. import draw
from .._errors import InvalidInputError, ParseError
from .._lemin import Farm, route_ants
from .._lemin.judge import echoed_map
from .._lemin.parse import Dialect, parse_lines
from .._world.text import read_source, split_lines
from ..formats import check_moves
from .common import NO_ROUTE, SUCCESS, AddParser, command, complain, save, source


def add_commands(add_parser: AddParser) -> None:
    """Add these commands to the program."""
    solve = command(add_parser, "lem-in", _lem_in, "MAP")
    check = command(add_parser, "check", _check, "MAP")
    check.add_argument(
        "moves",
        nargs="?",
        default="-",
        metavar="MOVES",
        help="default: standard input; if MAP is that too, the echoed map is used",
    )
    for parser in solve, check:
        parser.add_argument("--dialect", choices=["42", "01-edu"], help="read as that school does")
        parser.add_argument(
            "--direct",
            choices=["single", "all"],
            default="single",
            help="ants that a start-end tunnel carries in a turn; default: single",
        )
    solve.add_argument("--turns", action="store_true", help="print only the number of turns")
    solve.add_argument("--svg", metavar="FILE", help="also save a picture of the routes")
    solve.add_argument("--html", metavar="FILE", help="also save an animation")


def _lem_in(options: argparse.Namespace) -> int:
    """Move the ants of a lem-in map in the fewest turns."""
    failure = "ERROR: invalid data format" if options.dialect == "01-edu" else "ERROR"
    try:
        farm, lines = _read(_lines(options.file), options.dialect)
    except (InvalidInputError, OSError):
        print(failure)
        raise
    schedule = route_ants(farm, direct=options.direct)
    if options.svg:
        save(options.svg, draw.svg(farm, schedule=schedule))
    if schedule is None:
        print(failure)
        complain(f"no route leads from {farm.start!r} to {farm.end!r}")
        return NO_ROUTE
    if options.html:
        save(options.html, draw.html(farm, schedule))
    if options.turns:
        print(schedule.turns)
    else:
        print("\n".join(lines).strip(), end="\n\n")
        for turn in schedule._words():
            _write_line(turn)
    return SUCCESS


def _check(options: argparse.Namespace) -> int:
    """Judge any solver's moves for a lem-in map."""
    lines = _lines(options.file)
    both = options.file == options.moves == "-"
    farm, _ = _read(echoed_map(lines) if both else lines, options.dialect)
    try:
        output = "\n".join(lines if both else _lines(options.moves))
        verdict = check_moves(farm, output, direct=options.direct)
    except ParseError as error:
        raise InvalidInputError(f"in the moves, {error}") from None
    print(verdict)
    return SUCCESS if verdict.legal else NO_ROUTE


def _lines(name: str) -> list[str]:
    return split_lines(read_source(source(name)))


def _read(lines: list[str], dialect: Dialect) -> tuple[Farm, list[str]]:
    """The farm, and the lines that it was read from."""
    farm, stop = parse_lines(lines, dialect)
    if stop is None:
        return farm, lines
    complain(f"warning: reading stopped at {stop}")
    return farm, lines[: stop.line - 1]


def _write_line(words: Iterator[str]) -> None:
    """Write a turn in pieces: with ``--direct all`` it may hold billions of moves."""
    separator = ""
    while piece := " ".join(islice(words, 4096)):
        sys.stdout.write(separator + piece)
        separator = " "
    sys.stdout.write("\n")
