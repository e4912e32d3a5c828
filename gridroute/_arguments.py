"""Every check and coercion of an argument: each form that one may come in is judged here, once.

A data frame is read by its rows, as it prints. A form that is usually a slip keeps its literal
meaning and gets a warning. What has no meaning is refused.
"""

import operator
from collections.abc import Callable, Collection, Iterator, Mapping
from math import inf, nan
from numbers import Number
from typing import Any, NoReturn, TypeVar

from ._errors import InvalidInputError, show, warn

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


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
    if value is None:
        return inf
    number = as_number(value)
    judge_truth_value(name, value)
    if not number >= 0:
        raise InvalidInputError(f"{name} must be a number of 0 or more, not {show(value)}")
    return number


def check_factor(name: str, value: object) -> float:
    """Return a finite number above zero."""
    factor = as_number(value)
    if not 0 < factor < inf:
        raise InvalidInputError(f"{name} must be a finite number above 0, not {show(value)}")
    judge_truth_value(name, value)
    return factor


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


class KeysSuffice:
    """A mapping that is often passed for its keys, as a range is for the cells in it."""


def items_of(given: Any, name: str, expected: str) -> Iterator[Any]:
    """Iterate over an argument. ``expected`` says what its items should be, as a plural."""
    try:
        items: Iterator[Any] = iter(table_rows(given) if is_table(given) else given)
    except TypeError:
        raise InvalidInputError(f"{name} must be a list of {expected}, not {show(given)}") from None
    return items


def keys_or_items_of(given: Any, name: str, expected: str) -> Iterator[Any]:
    """The same where a mapping counts by its keys, so that numbers among its values are lost."""
    is_mapping = isinstance(given, Mapping) and not isinstance(given, KeysSuffice)
    if is_mapping and any(is_number(value) and value != 0 for value in given.values()):
        warn(f"{name} is a mapping, and its values are unused; pass list({name}) to say so")
    return items_of(given, name, expected)


def ordered_items_of(given: Any, name: str, expected: str) -> Iterator[Any]:
    """The same where the place of an item matters, so that a mapping is likely to be a slip."""
    if isinstance(given, Mapping):
        warn(
            f"{name} is a mapping, and only its keys are read; "
            f"pass list({name}), or {name}.values() or {name}.items(), to say which you mean"
        )
    return items_of(given, name, expected)


def is_table(given: Any) -> bool:
    """Whether this is a data frame. Iterating over one gives its columns, or their names."""
    return hasattr(given, "columns") and hasattr(given, "shape")


def table_rows(table: Any) -> Any:
    """The rows of a data frame of polars, pyarrow or pandas."""
    if hasattr(type(table), "iter_rows"):
        return table.rows()
    if hasattr(type(table), "to_pylist"):
        return list(zip(*(column.to_pylist() for column in table.columns), strict=True))
    return table.to_numpy()


def is_series(given: Any) -> bool:
    """Whether this is a series of pandas, which is both a list and a mapping."""
    return getattr(given, "ndim", 0) == 1 and hasattr(given, "index") and hasattr(given, "to_dict")


def series_as_meant(series: Any, name: str, check: Callable[[Any], object]) -> Any:
    """A series as a mapping from states to numbers, or as a list of states.

    Where it could be either, it is a mapping if it was made from one, or its index has a name.
    """

    def are_states(values: Any) -> bool:
        try:
            list(map(check, values))
        except (TypeError, ValueError):
            return False
        return True

    if series.dtype.kind == "b" and are_states(series.index):
        return list(series.index[series])
    if series.empty or series.dtype.kind not in "iuf" or not are_states(series.index):
        return series
    is_renumbered = list(series.index) != list(range(len(series)))
    if any(series.index.names) or (series.name is None and is_renumbered) or not are_states(series):
        return series.to_dict()
    warn(
        f"the values of the series are read as states, and its index is unused; "
        f"pass list({name}) to say so, or {name}.to_dict() if they are costs"
    )
    return series


def is_number(value: object) -> bool:
    """Whether a value is one real number, of any type but a truth value."""
    if type(value) is int or type(value) is float:
        return True
    dtype = getattr(value, "dtype", None)
    if dtype is not None:
        return getattr(value, "ndim", 1) == 0 and getattr(dtype, "kind", "O") in "iuf"
    return hasattr(type(value), "__float__") and not isinstance(value, bool)


def is_pair(value: Any) -> bool:
    """Whether a value holds two things."""
    try:
        return len(value) == 2 and not isinstance(value, Mapping) and not is_table(value)
    except TypeError:
        return False


def is_array(value: object) -> bool:
    """Whether a value is an array of one or more dimensions."""
    return getattr(value, "ndim", 0) > 0


def is_from_where(given: object) -> bool:
    """Whether this looks like the result of ``numpy.where``: an array for each axis."""
    return type(given) is tuple and len(given) == 2 and all(map(is_array, given))


WHERE_REMEDY = (
    "a tuple of two arrays is what numpy.where returns, with the rows in one and the columns in "
    "the other; use numpy.argwhere for cells"
)


def check_not_from_where(given: Any, name: str) -> None:
    """Judge an argument that should list cells. Only with two hits could it pass for them."""
    if not is_from_where(given):
        return
    if any(array.shape != (2,) for array in given):
        raise InvalidInputError(f"{name} must list cells, but {WHERE_REMEDY}")
    warn(f"each array in {name} is read as a cell, but {WHERE_REMEDY}, or pass them in a list")


class FrozenMap(dict[_Key, _Value]):
    """A read-only dict. Unlike ``MappingProxyType``, it can be hashed and pickled."""

    def __init__(self, items: Mapping[_Key, _Value]) -> None:
        super().__init__(items)
        self._hash = hash(frozenset(self.items()))

    def __hash__(self) -> int:  # type: ignore[override]
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenMap, (dict(self),)

    def _refuse(self, *arguments: object, **options: object) -> NoReturn:
        raise TypeError("this is read-only; copy it, or make a new rule with dataclasses.replace")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse
