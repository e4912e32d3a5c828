"""The errors that gridroute raises, and its warnings."""

import re
import reprlib
import sys
import warnings


class GridrouteError(Exception):
    """The base of every error that gridroute raises.

    Example:
        >>> from gridroute import GridrouteError, SearchLimitError
        >>> issubclass(SearchLimitError, GridrouteError)
        True
    """


class InvalidInputError(GridrouteError, ValueError):
    """An argument has no meaning: a cell off the board, an unknown node, a negative cost.

    Example:
        >>> from gridroute import Grid, InvalidInputError
        >>> try:
        ...     Grid.from_text("S.").find("G")
        ... except InvalidInputError as error:
        ...     print(error)
        there is no 'G' on the grid
    """


class ParseError(InvalidInputError):
    """Text could not be read.

    Attributes:
        reason: What is wrong, without the position.
        line: The line of the fault, from 1. It is 0 where no line is known, as in an array.
        column: The column of the fault, from 1. It is 1 when the whole line is at fault.

    Example:
        >>> from gridroute import Grid, ParseError
        >>> try:
        ...     Grid.from_text(["..", ".?"])
        ... except ParseError as error:
        ...     print(error.line, error.column)
        2 2
    """

    def __init__(self, reason: str, line: int, column: int = 1) -> None:
        super().__init__(reason, line, column)
        self.reason = reason
        self.line = line
        self.column = column

    def __str__(self) -> str:
        column = f", column {self.column}" if self.column > 1 else ""
        return f"line {self.line}{column}: {self.reason}" if self.line else self.reason


class SearchLimitError(GridrouteError):
    """A search gave up at its limit of states or time, so nothing is known about the answer.

    Example:
        >>> from gridroute import SearchLimitError, find_path
        >>> try:
        ...     find_path(lambda n: [(n + 1, 1)], 0, -1, limit=100)
        ... except SearchLimitError as error:
        ...     print(error)
        gave up after expanding 100 states; raise limit, or pass limit=None
    """


_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 60


def show(value: object) -> str:
    """Quote a value for a message, in a few words however large it is."""
    try:
        return " ".join(map(str.strip, _SHORT.repr(value).splitlines()))
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a huge number"


_CONTROL = re.compile("[\0-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Text that cannot steer a terminal: control characters are spelled out, or become spaces."""
    return _CONTROL.sub(lambda char: " " if char[0].isspace() else ascii(char[0])[1:-1], text)


def warn(message: str) -> None:
    """Issue a ``UserWarning`` at the line that called into gridroute, however deep the check is."""
    frame, level = sys._getframe(1), 2
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("gridroute."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
