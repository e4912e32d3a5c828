"""Rows of numbers, checked and turned into a lattice."""

from collections.abc import Callable, Mapping, Sequence, Set
from math import inf, prod
from typing import Any

from ..._arguments import as_number, as_rows, is_number
from ..._errors import InvalidInputError, ParseError, show
from ..lattice import MAX_CELLS, MAX_COST, Costs, Lattice, pack
from . import arrays

_USE_VOLUME = "; a Volume has three axes"


def entry_cost(value: object, where: object) -> float:
    """Return what a cell costs, with 0 for every way of writing a wall."""
    cost = 0 if value is None else as_number(value)
    if cost <= 0 or cost == inf:
        return 0
    if not cost <= MAX_COST:
        problem = "is too large" if cost == cost else "must be a number, or None for a wall"
        is_nan = is_number(value) and cost != cost
        remedy = "; numpy.ma.masked_invalid makes walls of such cells" * is_nan
        remedy += _USE_VOLUME * isinstance(value, list)
        raise InvalidInputError(f"the cost of {show(where)} {problem}; it is {show(value)}{remedy}")
    return cost


def check_size(shape: Sequence[int], line: int = 0) -> None:
    """Refuse a board that is empty or too large, before any room is made for it."""
    if not all(shape):
        raise ParseError("the board is empty; it needs at least one row and one column", line)
    if prod(shape) > MAX_CELLS:
        sides = " x ".join(map(str, shape))
        raise ParseError(f"a {sides} board is over the limit of {MAX_CELLS:,} cells", line)


def unframed(given: Any) -> Any:
    """The rows of a data frame, or whatever else was given; unless its shape is too large."""
    shape = getattr(given, "shape", ())
    if isinstance(shape, tuple) and len(shape) == 2:
        check_size(shape)
    if isinstance(shape, tuple) and len(shape) == 3:
        raise InvalidInputError(
            f"a grid has one number or character in each cell, but this has the shape {shape}"
            + _USE_VOLUME
        )
    return as_rows(given)


def lattice_from_costs(matrix: object) -> Lattice:
    """Read a matrix of entry costs."""
    matrix = unframed(matrix)
    if arrays.is_matrix(matrix) and (lattice := arrays.read_costs(matrix)):
        return lattice
    return Lattice.from_rows(_number_rows(matrix_rows(matrix), entry_cost))


def lattice_from_mask(matrix: object, walkable: bool) -> Lattice:
    """Read a matrix of truth values."""
    matrix = unframed(matrix)
    if arrays.is_matrix(matrix) and (lattice := arrays.read_mask(matrix, walkable)):
        return lattice
    wall = not walkable
    given = listed(arrays.unmasked(matrix, wall), "a matrix")
    rows = matrix_rows([arrays.unmasked(row, wall) for row in given])
    truths = _number_rows(rows, _truth)
    if not walkable and any(None in row for row in rows):
        raise InvalidInputError(
            "with walkable=False, None could be a wall or an open cell; "
            "write True for a wall and False for an open cell"
        )
    table = bytes([not walkable] + [walkable] * 255)
    return Lattice.from_rows([bytes(row).translate(table) for row in truths])


def _truth(value: object, where: object) -> float:
    number = 0 if value is None else as_number(value)
    if number != number:
        remedy = _USE_VOLUME * isinstance(value, list)
        raise InvalidInputError(
            f"cell {where} of a mask must be true or false, not {show(value)}{remedy}"
        )
    return number != 0


def matrix_rows(matrix: object, name: str = "a matrix") -> list[list[Any]]:
    """The rows of lists, an array or a data frame, as plain Python values."""
    return [listed(row, f"each row of {name}") for row in listed(unframed(matrix), name)]


def _number_rows(rows: list[list[Any]], read: Callable[[object, object], float]) -> list[Costs]:
    width = len(rows[0]) if rows else 0
    check_size((len(rows), max(map(len, rows), default=0)))
    packed: list[Costs] = []
    for number, row in enumerate(rows):
        if len(row) != width:
            raise InvalidInputError(
                f"row {number} has {len(row)} cells and row 0 has {width}; "
                "all rows must be equally long"
            )
        try:
            packed.append(bytes(row))
        except (TypeError, ValueError):
            packed.append(pack([read(value, (number, column)) for column, value in enumerate(row)]))
    return packed


def listed(items: Any, what: str) -> list[Any]:
    """Return the items of a sequence or of a NumPy array, as plain Python values."""
    if type(items) is list:
        return items
    if isinstance(items, str):
        raise InvalidInputError(f"{what} must hold numbers; for text use Grid.from_text")
    if not isinstance(items, Mapping | Set):
        try:
            return list(items.tolist() if hasattr(items, "tolist") else items)
        except TypeError:
            pass
    raise InvalidInputError(f"{what} must be a sequence, not {show(items)}")
