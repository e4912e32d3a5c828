"""Checks of simple arguments."""

import operator
from collections.abc import Collection
from math import inf, nan
from typing import Any

from ._errors import InvalidInputError, show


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
