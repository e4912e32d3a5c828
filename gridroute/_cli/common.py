"""What the commands share: exit statuses, files and common options."""

import argparse
import sys
from collections.abc import Callable
from typing import TypeAlias

from .._errors import InvalidInputError
from .._world.text import Source

SUCCESS, NO_ROUTE, BAD_INPUT = 0, 1, 2

AddParser: TypeAlias = Callable[..., argparse.ArgumentParser]


def command(
    add_parser: AddParser, name: str, run: Callable[[argparse.Namespace], int], file: str
) -> argparse.ArgumentParser:
    """Add a command whose first argument is a file. Its help is the docstring of ``run``."""
    parser = add_parser(name, help=run.__doc__, description=run.__doc__)
    parser.add_argument(
        "file", nargs="?", default="-", metavar=file, help="default: standard input"
    )
    parser.set_defaults(run=run)
    return parser


def add_legend(parser: argparse.ArgumentParser) -> None:
    """Add the option that gives characters of a map their meaning."""
    parser.add_argument(
        "--legend",
        type=_legend_entry,
        action="append",
        default=[],
        metavar="CHAR=COST",
        help="a character's cost, or 'wall'; may be repeated: --legend '~=5' --legend 0=wall",
    )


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


def save(name: str, content: str) -> None:
    """Write a picture."""
    with open(name, "w", encoding="utf-8") as file:
        file.write(content)


def complain(message: object) -> None:
    """Tell the user on standard error."""
    print(f"gridroute: {message}", file=sys.stderr)
