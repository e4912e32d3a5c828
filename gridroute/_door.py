"""Arguments that hold several things, in whatever form they come: each form is judged here, once.

A table is read by its rows, as it prints. A form that is usually a slip keeps its literal meaning
and gets a warning. What has no meaning is refused.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from ._errors import InvalidInputError, show, warn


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
