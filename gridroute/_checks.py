"""Checks of simple arguments."""

import operator
from collections.abc import Callable, Collection
from math import inf, nan
from numbers import Number
from typing import Any

from ._errors import InvalidInputError, show, warn


def check_choice(name: str, value: object, choices: Collection[str | None]) -> None:
    """Refuse a value that is not one of the named choices."""
    if not isinstance(value, str | None) or value not in choices:
        listed = ", ".join(map(repr, choices))
        raise InvalidInputError(f"{name} must be one of {listed}, not {show(value)}")


def check_count(name: str, value: Any, least: int = 1) -> int:
    """Return a whole number of at least ``least`` as an ``int``."""
    try:
        count = operator.index(value)
        judge_truth_value(name, value)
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
    if isinstance(value, str | bytes | complex) or type(value).__name__ == "MaskedConstant":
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
    judge_truth_value(name, value)
    if not number >= 0:
        raise InvalidInputError(f"{name} must be a number of 0 or more, not {show(value)}")
    return number


def judge_truth_value(name: str, value: object) -> None:
    """Warn of ``True`` or ``False`` for a number: it usually means "yes" or "none"."""
    if type(value).__name__ in ("bool", "bool_"):
        warn(f"{name} is a number, so {value} counts as {int(bool(value))}; write the number")


def check_flag(name: str, value: Any) -> bool:
    """Return a truth value. Anything but a number or ``None`` is likely to be a slip."""
    if value is True or value is False:
        return value
    try:
        truth = bool(value)
    except (TypeError, ValueError):
        raise InvalidInputError(f"{name} must be True or False, not {show(value)}") from None
    if not (value is None or isinstance(value, Number) or type(value).__name__.startswith("bool")):
        warn(f"{name} is a flag, so {show(value)} counts as {truth}; write True or False")
    return truth


def check_wrap(wrap: Any) -> tuple[bool, bool]:
    """Return whether the rows wrap and whether the columns do, from one flag or a pair."""
    if not isinstance(wrap, tuple | list) and getattr(wrap, "ndim", 0) == 0:
        both = check_flag("wrap", wrap)
        return both, both
    if len(wrap) != 2 or getattr(wrap, "ndim", 1) != 1:
        raise InvalidInputError(f"wrap is True, False or a pair (rows, columns), not {show(wrap)}")
    rows, columns = wrap
    return check_flag("wrap", rows), check_flag("wrap", columns)


def is_absent(option: object) -> bool:
    """Whether an option is turned off, by ``None``, ``False``, 0 or an empty sequence."""
    return option is None or (isinstance(option, int | str | tuple | list) and not option)


def check_progress(progress: Any) -> Callable[[int, int], object]:
    """Return the function to report to, which does nothing if none was given."""
    if callable(progress):
        report: Callable[[int, int], object] = progress
        return report
    if not is_absent(progress):
        raise InvalidInputError(
            f"progress must be a function of two numbers, such as print; not {show(progress)}"
        )
    return lambda done, total: None
