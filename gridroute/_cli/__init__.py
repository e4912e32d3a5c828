"""The command line: a thin layer over the library.

A grader starts it once for each map, so each command loads the slow packages only if it needs them.
"""

import argparse
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence

from .._errors import GridrouteError, InvalidInputError
from . import agents, boards, farms, grade
from .common import BAD_INPUT, NO_ROUTE, complain

_INTERRUPTED, _CLOSED_PIPE = 130, 141  # As a shell reports these signals.
_TAKE_DASHES = ("--legend", "--walls", "--floors", "--from", "--to", "--brake")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    _prepare_streams()
    words = _joined(sys.argv[1:] if arguments is None else arguments)
    try:
        try:
            return _run(_parser().parse_args(words))
        finally:
            _flush()
    except BrokenPipeError:
        return _CLOSED_PIPE
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else error)
        return BAD_INPUT


def _prepare_streams() -> None:
    """Write UTF-8, and write nowhere if a stream was closed from the start."""
    for name in "stdout", "stderr":
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, _Nowhere())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes once more as it exits, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _joined(arguments: Sequence[str]) -> list[str]:
    """Join a value such as ``-=wall`` to its flag, since argparse would take it for a flag."""
    joined: list[str] = []
    for word in arguments:
        if joined and joined[-1] in _TAKE_DASHES and re.match("-[^-]", word):
            joined[-1] += "=" + word
        else:
            joined.append(word)
    return joined


def _run(options: argparse.Namespace) -> int:
    try:
        with warnings.catch_warnings(action="always", category=UserWarning):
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
    for module in boards, farms, grade, agents:
        module.add_commands(commands.add_parser)
    return parser
