"""The errors that gridroute raises, and the checks of simple arguments."""

import operator
import reprlib
from collections.abc import Collection
from math import inf, nan
from typing import Any


class GridrouteError(Exception):
    """The base of every error that gridroute raises."""


class InvalidInputError(GridrouteError, ValueError):
    """An argument has no meaning: a cell off the board, an unknown node, a negative cost."""


class ParseError(InvalidInputError):
    """Text could not be read.

    Attributes:
        reason: What is wrong, without the position.
        line: The line of the fault, from 1.
        column: The column of the fault, from 1. It is 1 when the whole line is at fault.
    """

    def __init__(self, reason: str, line: int, column: int = 1) -> None:
        super().__init__(reason, line, column)
        self.reason = reason
        self.line = line
        self.column = column

    def __str__(self) -> str:
        column = f", column {self.column}" if self.column > 1 else ""
        return f"line {self.line}{column}: {self.reason}"


class SearchLimitError(GridrouteError):
    """A search gave up at its limit of states or time, so nothing is known about the answer."""


_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 60


def show(value: object) -> str:
    """Quote a value for a message, in a few words however large it is."""
    try:
        return _SHORT.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a huge number"


def check_choice(name: str, value: object, choices: Collection[str | None]) -> None:
    """Refuse a value that is not one of the named choices."""
    if not isinstance(value, str | None) or value not in choices:
        listed = ", ".join(map(repr, choices))
        raise InvalidInputError(f"{name} must be one of {listed}, not {show(value)}")


def check_count(name: str, value: Any, least: int = 1) -> int:
    """Return a whole number of at least ``least`` as an ``int``."""
    try:
        count = operator.index(value)
    except TypeError:
        count = least - 1
    if count < least:
        raise InvalidInputError(
            f"{name} must be a whole number of {least} or more, not {show(value)}"
        )
    return count


def as_number(value: Any) -> float:
    """Return a real number as a plain ``int`` or ``float``, and anything else as NaN."""
    if type(value) is int or type(value) is float:
        return value
    if isinstance(value, str | bytes | complex):
        return nan
    try:
        return operator.index(value)
    except TypeError:
        try:
            return float(value)
        except (TypeError, ValueError):
            return nan


def check_amount(name: str, value: object) -> float:
    """Return a number of zero or more. ``None`` stands for no bound."""
    number = inf if value is None else as_number(value)
    if not number >= 0:
        raise InvalidInputError(f"{name} must be a number of 0 or more, not {show(value)}")
    return number
