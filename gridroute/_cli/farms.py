"""The commands ``lem-in``, ``check`` and ``generate``."""

import argparse
import sys
from collections.abc import Iterator
from itertools import islice

from .._crowds.lemin import Farm, route_ants
from .._crowds.lemin.generate import KINDS, generate_farm
from .._crowds.lemin.judge import MISSED_ERROR, Trial
from .._crowds.lemin.parse import Dialect, farm_lines, parse_lines
from .._crowds.lemin.replay import Replay
from .._crowds.lemin.schedule import words_of
from .._crowds.lemin.transcript import echoed_map, output_lines
from .._crowds.lemin.write import format_farm
from .._errors import InvalidInputError, ParseError, printable
from .._world.readers.text import read_source
from .common import (
    NO_ROUTE,
    SUCCESS,
    AddParser,
    add_farm_options,
    command,
    complain,
    output_file,
    save,
    source,
)


def add_commands(add_parser: AddParser) -> None:
    """Add these commands to the program."""
    solve = command(add_parser, "lem-in", _lem_in, "MAP")
    add_farm_options(solve)
    solve.add_argument("--turns", action="store_true", help="print only the number of turns")
    solve.add_argument(
        "--svg", type=output_file, metavar="FILE", help="also save a picture of the routes"
    )
    solve.add_argument("--html", type=output_file, metavar="FILE", help="also save an animation")

    check = command(add_parser, "check", _check, "MAP")
    check.add_argument(
        "moves",
        nargs="?",
        metavar="MOVES",
        help="default: those in MAP, after its echo of the map; if it has none, standard input",
    )
    add_farm_options(check)
    check.add_argument(
        "--html", type=output_file, metavar="FILE", help="also animate the moves, with any fault"
    )

    add = command(add_parser, "generate", _generate).add_argument
    add("--rooms", type=int, default=100, metavar="N", help="ends included; default: 100")
    add("--ants", type=int, default=50, metavar="N", help="default: 50")
    add("--kind", choices=KINDS, default="plain", help="superposition defeats the greedy method")
    add("--seed", type=int, default=0, metavar="S", help="default: 0")


def _lem_in(options: argparse.Namespace) -> int:
    """Move the ants of a lem-in map in the fewest turns."""
    failure = "ERROR: invalid data format" if options.dialect == "01-edu" else "ERROR"
    try:
        farm, lines = _read(farm_lines(_content(options.file)), options.dialect)
    except (InvalidInputError, OSError):
        print(failure)
        raise
    schedule = route_ants(farm, direct=options.direct)
    if options.svg:
        from .. import draw

        save(options.svg, draw.svg(farm, schedule=schedule))
    if schedule is None:
        print(failure)
        complain(f"no route leads from {farm.start!r} to {farm.end!r}")
        return NO_ROUTE
    if options.html:
        from .. import draw

        save(options.html, draw.html(farm, schedule))
    if options.turns:
        print(schedule.turns)
    else:
        print("\n".join(map(printable, lines)).strip(), end="\n\n")
        for turn in words_of(schedule):
            _write_line(turn)
    return SUCCESS


def _check(options: argparse.Namespace) -> int:
    """Judge any solver's moves for a lem-in map."""
    map_text, output = _map_and_output(options.file, options.moves)
    trial = Trial.of_map(map_text, options.dialect, options.direct)
    if trial.stop:
        complain(f"warning: reading stopped at {trial.stop}")
    farm = trial.farm
    replay = Replay(farm, options.direct, bool(options.html)) if isinstance(farm, Farm) else None
    try:
        verdict = trial.judge(output_lines(output), replay)
    except ParseError as error:
        besides = "" if replay else f"the map is bad: {farm}; and "
        raise InvalidInputError(f"{besides}in the moves, {error}") from None
    if verdict.rule == MISSED_ERROR:
        raise InvalidInputError(f"{verdict.detail}; the only right answer is ERROR")
    if options.html and replay:
        from ..draw._replay import replay_page

        save(options.html, replay_page(replay, verdict))
    elif options.html:
        complain("a bad map has no picture, so --html wrote nothing")
    print(verdict)
    return SUCCESS if verdict.legal else NO_ROUTE


def _map_and_output(map_name: str, moves_name: str | None) -> tuple[str | bytes, str | bytes]:
    """The two texts, from two files or from one that holds a solver's output."""
    text = _content(map_name)
    is_alone = map_name == "-" and moves_name in ("-", None)
    if not is_alone and (moves_name or not _holds_answer(text)):
        return text, _content(moves_name or "-")
    echo = "\n".join(echoed_map(output_lines(text)))
    if not echo.strip():
        raise InvalidInputError("there is no map before the answer; give both: check MAP MOVES")
    return echo, text


def _holds_answer(text: str | bytes) -> bool:
    """Whether a file has moves or ``ERROR``, and not just links that look like them."""
    try:
        lines = output_lines(text)
    except ParseError:
        return False
    if echoed_map(lines) == lines:
        return False
    try:
        parse_lines(lines, None)
    except ParseError:
        return True
    return False


def _generate(options: argparse.Namespace) -> int:
    """Print a lem-in map, with its fewest turns in a comment."""
    farm = generate_farm(options.rooms, options.ants, options.kind, options.seed)
    ants, _, rest = format_farm(farm).partition("\n")
    print(f"{ants}\n# optimum: {Trial(farm, 'single').optimum} turns\n{rest}", end="")
    return SUCCESS


def _content(name: str) -> str | bytes:
    return read_source(source(name))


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
        sys.stdout.write(separator + printable(piece))
        separator = " "
    sys.stdout.write("\n")
