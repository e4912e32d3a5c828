"""Messages for the user of a terminal."""

import ast
import re
import shlex
import sys

from .._errors import printable

_TEXT = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_ENTRY = rf"{_TEXT}: (?:None|[0-9.]+)"
_ARGUMENT = re.compile(
    rf"\b(legend|walls|costs|optimal)=(\{{{_ENTRY}(?:, {_ENTRY})*\}}|{_TEXT}|True)"
)
_NAME = re.compile(r"\b(?:time_limit|diagonal_cost|fewest_turns)\b|^improve\b")


def complain(message: object) -> None:
    """Tell the user on standard error."""
    print(f"gridroute: {printable(_with_flags(str(message)))}", file=sys.stderr)


def _with_flags(message: str) -> str:
    """Respell the Python arguments that a message of the library names as flags."""
    return _NAME.sub(lambda name: "--" + name[0].replace("_", "-"), _ARGUMENT.sub(_flag, message))


def _flag(argument: re.Match[str]) -> str:
    try:
        name, value = argument[1], ast.literal_eval(argument[2])
    except (SyntaxError, ValueError):  # It only looks like an argument: it is quoted from a file.
        return argument[0]
    if isinstance(value, dict):
        entries = (f"{char}={'wall' if cost is None else cost}" for char, cost in value.items())
        return " ".join(f"--{name} {shlex.quote(entry)}" for entry in entries)
    return f"--{name}" if value is True else f"--{name} {shlex.quote(value)}"
