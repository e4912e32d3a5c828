"""The command line: a thin layer over the library."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence

from .._errors import GridrouteError, InvalidInputError
from . import agents, boards, farms
from .common import BAD_INPUT, NO_ROUTE, complain

_INTERRUPTED, _CLOSED_PIPE = 130, 141  # As a shell reports these signals.


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = _run(_parser().parse_args(arguments))
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _CLOSED_PIPE
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else error)
        return BAD_INPUT
    return status


def _run(options: argparse.Namespace) -> int:
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *where, **more: complain(f"warning: {message}")
            status: int = options.run(options)
    except GridrouteError as error:
        complain(error)
        return BAD_INPUT if isinstance(error, InvalidInputError) else NO_ROUTE
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gridroute",
        description="Shortest routes on grids and graphs.",
        epilog="Exit status: 0 success, 1 no route or illegal moves, 2 bad input or usage.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in boards, farms, agents:
        module.add_commands(commands.add_parser)
    return parser
