"""What the commands share: exit statuses, messages, files and common options."""

import argparse
import ast
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterable
from typing import TypeAlias

from .._errors import InvalidInputError, printable
from .._world import Cell
from .._world.readers.text import Source
from ..formats._maps import drawn_map
from ..formats._maps.detect import DrawnMap
from ..formats._maps.key import Key

SUCCESS, NO_ROUTE, BAD_INPUT = 0, 1, 2

AddParser: TypeAlias = Callable[..., argparse.ArgumentParser]
_TEXT = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_ENTRY = rf"{_TEXT}: (?:None|[0-9.]+)"
_OPTIONS = "legend|walls|floors|costs|inside|threshold|skip_rows|skip_columns|optimal"
_ARGUMENT = re.compile(
    rf"(, )?\b({_OPTIONS})=(\{{{_ENTRY}(?:, {_ENTRY})*\}}|{_TEXT}|True|False|[0-9]+)"
)
_DRAWING = re.compile(rb"\W*(?:\?xml[^>]*>\W*)?(?:svg|html|doctype (?:svg|html))\b", re.IGNORECASE)
_NAME = re.compile(
    r"\b(?:time_limit|diagonal_cost|fewest_turns|skip_rows|skip_columns)\b|^(?:improve|threshold)\b"
)


def command(
    add_parser: AddParser, name: str, run: Callable[[argparse.Namespace], int], file: str = ""
) -> argparse.ArgumentParser:
    """Add a command, with a file as its first argument if one is named. ``run`` gives its help."""
    parser = add_parser(name, help=run.__doc__, description=run.__doc__)
    if file:
        parser.add_argument(
            "file", nargs="?", default="-", metavar=file, help="default: standard input"
        )
    parser.set_defaults(run=run)
    return parser


def add_farm_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that choose among the rules of lem-in."""
    parser.add_argument("--dialect", choices=["42", "01-edu"], help="read as that school does")
    parser.add_argument(
        "--direct",
        choices=["single", "all"],
        default="single",
        help="ants that a start-end tunnel carries in a turn; default: single",
    )


def add_map_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that give the cells of a map their meaning."""
    parser.add_argument(
        "--legend",
        type=_legend_entry,
        action="append",
        default=[],
        metavar="CHAR=COST",
        help="a character's cost, or 'wall'; may be repeated: --legend '~=5' --legend 0=wall",
    )
    parser.add_argument(
        "--walls", metavar="CHARS", help="the walls, or a table's values like 1,2; the rest is open"
    )
    add = parser.add_argument
    add("--floors", metavar="CHARS", help="the open cells, in the same form; the rest is wall")
    add("--costs", action="store_true", help="numbers are costs, and 0 is a wall")
    add("--skip-rows", type=int, metavar="N", help="so many lines are labels, the rest is cells")
    add("--skip-columns", type=int, metavar="N", help="the same for the columns on the left")
    add("--threshold", type=float, metavar="LEVEL", help="a darker pixel is a wall; 0 to 255")
    add(
        "--inside",
        action=argparse.BooleanOptionalAction,
        help="wall the margin around a maze; default: in a picture, if no end is in the margin",
    )


def map_of(options: argparse.Namespace) -> DrawnMap:
    """Read the map that the options name and explain, with its margin as it is."""
    key = Key.checked(dict(options.legend), options.walls, options.floors, options.costs)
    skips = options.skip_rows, options.skip_columns
    return drawn_map(source(options.file), key, options.threshold, *skips)


def with_margin(drawn: DrawnMap, inside: bool | None, ends: Iterable[Cell]) -> DrawnMap:
    """Wall the margin of a framed maze, unless the user says otherwise or has an end in it."""
    if inside is None and drawn.inside:
        columns = drawn.inside
        on_board = (end for end in ends if end in drawn.grid)
        inside = all(column in columns[row] for row, column in on_board) or None
    return drawn.with_margin(inside)


def _legend_entry(text: str) -> tuple[str, float | None]:
    try:
        if text[1:2] == "=":
            return text[0], None if text[2:].lower() == "wall" else float(text[2:])
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected CHAR=COST or CHAR=wall, not {text!r}")


def source(name: str) -> Source:
    """The file of this name, or standard input for ``-``."""
    if name == "-" and sys.stdin is None:
        raise InvalidInputError("standard input is closed; name a file")
    return sys.stdin.buffer if name == "-" else name


def output_file(name: str) -> str:
    """The name of a file to write. It may replace an earlier drawing, but nothing else."""
    if os.path.isfile(name):
        with open(name, "rb") as file:
            head = file.read(1024)
        if head and not _DRAWING.match(head):
            raise argparse.ArgumentTypeError(
                f"{name!r} is no SVG picture or HTML page, so it is left alone; choose another name"
            )
    return name


def save(name: str, content: str) -> None:
    """Write a picture."""
    with open(name, "w", encoding="utf-8") as file:
        file.write(content)


def complain(message: object) -> None:
    """Tell the user on standard error."""
    print(f"gridroute: {printable(_with_flags(str(message)))}", file=sys.stderr)


def _with_flags(message: str) -> str:
    """Respell the Python arguments that a message of the library names as flags."""
    return _NAME.sub(lambda name: "--" + name[0].replace("_", "-"), _ARGUMENT.sub(_flag, message))


def _flag(argument: re.Match[str]) -> str:
    try:
        flag, value = "--" + argument[2].replace("_", "-"), ast.literal_eval(argument[3])
    except (SyntaxError, ValueError):  # It only looks like an argument: it is quoted from a file.
        return argument[0]
    gap = " " * bool(argument[1])  # Flags have no comma between them.
    if isinstance(value, dict):
        entries = (f"{char}={'wall' if cost is None else cost}" for char, cost in value.items())
        return gap + " ".join(f"{flag} {shlex.quote(entry)}" for entry in entries)
    if isinstance(value, bool):
        return gap + (flag if value else f"--no-{flag[2:]}")
    return f"{gap}{flag} {shlex.quote(str(value))}"
