"""The checks that the arguments of many calls share: numbers, flags and collections.

A form that has one reasonable meaning is read so, as a data frame is by its rows. One that has two,
or is usually a slip, is refused with the way to say each meaning.
"""

import operator
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from math import inf, nan
from typing import Any, NoReturn, TypeVar

from ._errors import InvalidInputError, show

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
        count = operator.index(_not_a_flag(name, value))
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
    number = as_number(_not_a_flag(name, value))
    if not number >= 0:
        raise InvalidInputError(f"{name} must be a number of 0 or more, not {show(value)}")
    return number


def check_factor(name: str, value: object) -> float:
    """Return a finite number above zero."""
    factor = as_number(_not_a_flag(name, value))
    if not 0 < factor < inf:
        raise InvalidInputError(f"{name} must be a finite number above 0, not {show(value)}")
    return factor


def _not_a_flag(name: str, value: Any) -> Any:
    """Refuse ``True`` or ``False`` for a number: it usually means "yes" or "none"."""
    if is_flag(value):
        raise InvalidInputError(
            f"{name} is a number, not {value}; write {int(value)} if you mean that"
        )
    return value


def is_flag(value: object) -> bool:
    """Whether this is ``True`` or ``False``, of Python or of NumPy."""
    return type(value).__name__ in ("bool", "bool_")


def check_flag(name: str, value: Any) -> bool:
    """Return a truth value, which may be given as a number or ``None``."""
    if value is True or value is False:
        return value
    if not (value is None or is_flag(value) or is_number(value)):
        raise InvalidInputError(f"{name} must be True or False, not {show(value)}")
    return bool(value)


def check_wrap(wrap: Any) -> tuple[bool, bool]:
    """Return whether the rows wrap and whether the columns do, from one flag or a pair."""
    flags = (
        wrap if isinstance(wrap, tuple | list) or getattr(wrap, "ndim", 0) == 1 else (wrap, wrap)
    )
    try:
        rows, columns = (check_flag("wrap", flag) for flag in flags)
    except ValueError:
        raise InvalidInputError(
            f"wrap is True, False or a pair of those for (rows, columns), not {show(wrap)}"
        ) from None
    return rows, columns


def check_progress(progress: Any) -> Callable[[int, int], object]:
    """Return the function to report to, which does nothing if none was given."""
    if callable(progress):
        report: Callable[[int, int], object] = progress
        return report
    if progress is not None:
        raise InvalidInputError(
            f"progress must be a function of two numbers, such as print; not {show(progress)}"
        )
    return lambda done, total: None


class KeysSuffice:
    """A mapping that is often passed for its keys, as a range is for the cells in it."""


def items_of(given: Any, name: str, expected: str) -> Iterator[Any]:
    """Iterate over an argument. ``expected`` says what its items should be, as a plural."""
    try:
        items: Iterator[Any] = iter(as_rows(given))
    except TypeError:
        raise InvalidInputError(f"{name} must be a list of {expected}, not {show(given)}") from None
    return items


def keys_or_items_of(given: Any, name: str, expected: str) -> Iterator[Any]:
    """The same where a mapping counts by its keys, unless its values would seem to matter."""
    is_mapping = isinstance(given, Mapping) and not isinstance(given, KeysSuffice)
    if is_mapping and any(it is False or (is_number(it) and it != 0) for it in given.values()):
        seeded = ", or seeded=True to begin at its values" * (name == "sources")
        raise InvalidInputError(
            f"{name} is a mapping, whose values would be unused; pass list({name}) for its keys"
            + seeded
        )
    return items_of(given, name, expected)


def ordered_items_of(given: Any, name: str, expected: str) -> Iterator[Any]:
    """The same where the place of an item matters, so that a mapping could mean several things."""
    if isinstance(given, Mapping):
        raise InvalidInputError(
            f"{name} must be a list of {expected}, not a mapping; "
            "pass list(mapping) for its keys, or mapping.values() or mapping.items()"
        )
    return items_of(given, name, expected)


def is_table(given: Any) -> bool:
    """Whether this is a data frame. Iterating over one gives its columns, or their names."""
    return hasattr(given, "columns") and hasattr(given, "shape") and not hasattr(given, "dims")


def as_rows(given: Any) -> Any:
    """The rows of a data frame, or the NumPy array within an xarray; anything else as it is."""
    if not is_table(given):
        wraps_array = hasattr(given, "dims") and hasattr(given, "__array__")
        return sys.modules["numpy"].asarray(given) if wraps_array else given
    if hasattr(type(given), "iter_rows"):  # Of polars.
        return given.rows()
    if hasattr(type(given), "to_pylist"):  # Of pyarrow.
        return list(zip(*(column.to_pylist() for column in given.columns), strict=True))
    return given.to_numpy()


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
    """Refuse the result of ``numpy.where``, which with two hits could pass for two cells."""
    if is_from_where(given):
        raise InvalidInputError(
            f"{name} must list cells, but {WHERE_REMEDY}. If each array is a cell, pass a list"
        )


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
