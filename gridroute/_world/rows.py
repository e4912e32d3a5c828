"""Rows of characters or numbers, checked and turned into a lattice."""

from array import array
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from math import inf
from numbers import Number
from string import ascii_letters
from typing import Any

from .._checks import as_number, is_absent
from .._door import is_number, is_table, table_rows
from .._errors import InvalidInputError, ParseError, show, warn
from . import arrays
from .lattice import MAX_CELLS, MAX_COST, Costs, Lattice, fits_a_byte, pack, pad_text
from .text import split_lines

WALLS = "#Xx@█"
FLOORS = ".-_ "

_USE_VOLUME = "; a Volume has three axes"
_UNKNOWN = 2
_ASCII_COSTS = bytes(
    0 if char in WALLS else 1 if char in FLOORS + ascii_letters else _UNKNOWN
    for char in map(chr, range(256))
)
_NUMBERS_ARE_AMBIGUOUS = (
    "a matrix of numbers is ambiguous, since 1 may be a wall or a floor: use Grid.from_costs "
    "for entry costs, or Grid.from_mask(matrix, walkable=...) for open and closed cells"
)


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


def check_size(height: int, width: int, line: int) -> None:
    """Refuse a board that is empty or too large, before any room is made for it."""
    if not height or not width:
        raise ParseError("the board is empty; it needs at least one row and one column", line)
    if height * width > MAX_CELLS:
        raise ParseError(
            f"a {height} x {width} board is over the limit of {MAX_CELLS:,} cells", line
        )


def text_rows(source: Any) -> tuple[tuple[str, ...], int]:
    """Return the rows of any form of text board, and the line number of the first."""
    if isinstance(source, str | bytes):
        lines = split_lines(source)
        skipped = next((number for number, line in enumerate(lines) if line), 0)
        return tuple(lines[skipped:]), skipped + 1
    rows = source if type(source) is list else listed(_matrix(source), "a board")
    return tuple([row.rstrip("\r\n") if type(row) is str else _joined(row) for row in rows]), 1


def lattice_from_text(
    rows: Sequence[str], legend: Mapping[str, float | None] | None, first_line: int
) -> Lattice:
    """Read rows of characters by a legend, and by the default one where it is silent."""
    height, width = len(rows), len(rows[0]) if rows else 0
    if len(set(map(len, rows))) > 1:
        number = next(number for number, row in enumerate(rows) if len(row) != width)
        raise ParseError(
            f"this row has {len(rows[number])} cells and the first has {width}; "
            "all rows must be equally long, and a space counts as a cell",
            first_line + number,
            min(len(rows[number]), width) + 1,
        )
    check_size(height, width, first_line)
    if " " in rows[0][:2]:
        _judge_spacing(rows, legend)
    if is_absent(legend) and (text := pad_text(rows, "#")).isascii():
        costs = text.encode().translate(_ASCII_COSTS)
        if _UNKNOWN not in costs:
            return Lattice(height, width, costs, (1, 1))
    check_legend(legend)
    meaning = _meanings(rows, legend or {}, first_line)
    if all(map(fits_a_byte, meaning.values())):
        table = {ord(char): int(cost) for char, cost in meaning.items()}
        return Lattice.from_rows([row.translate(table).encode("latin-1") for row in rows])
    return Lattice.from_rows([array("d", map(meaning.__getitem__, row)) for row in rows])


def _judge_spacing(rows: Sequence[str], legend: object) -> None:
    """Spaces between cells or before them are open ground, which leads round any wall."""
    if (isinstance(legend, Mapping) and " " in legend) or all(map(str.isspace, rows)):
        return
    if len(rows[0]) > 1 and all(row[1::2].strip(" ") == "" for row in rows):
        slip = (
            "every other column is blank, and is read as open cells; if the spaces only part cells"
        )
    elif all(row[0] == " " for row in rows):
        slip = (
            "the first column is blank, and is read as open cells; if the spaces only indent rows"
        )
    else:
        return
    warn(f"{slip}, remove them. To keep them, read the grid with legend={{' ': 1}}")


def _matrix(given: Any) -> Any:
    """The rows of a data frame, or whatever else was given; unless its shape is too large."""
    shape = getattr(given, "shape", ())
    if isinstance(shape, tuple) and len(shape) == 2:
        check_size(shape[0], shape[1], 1)
    if isinstance(shape, tuple) and len(shape) == 3:
        raise InvalidInputError(f"a grid has two axes, and this has the shape {shape}{_USE_VOLUME}")
    return table_rows(given) if is_table(given) else given


def lattice_from_costs(matrix: object) -> Lattice:
    """Read a matrix of entry costs."""
    matrix = _matrix(matrix)
    if arrays.is_matrix(matrix) and (lattice := arrays.read_costs(matrix)):
        return lattice
    return Lattice.from_rows(_number_rows(matrix_rows(matrix), entry_cost))


def lattice_from_mask(matrix: object, walkable: bool) -> Lattice:
    """Read a matrix of truth values."""
    matrix = _matrix(matrix)
    if arrays.is_matrix(matrix) and (lattice := arrays.read_mask(matrix, walkable)):
        return lattice
    wall = not walkable
    given = listed(arrays.unmasked(matrix, wall), "a matrix")
    rows = matrix_rows([arrays.unmasked(row, wall) for row in given])
    truths = _number_rows(rows, _truth)
    if not walkable and any(None in row for row in rows):
        warn("None counts as false, which walkable=False makes open; write True or False for it")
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
    return [listed(row, f"each row of {name}") for row in listed(_matrix(matrix), name)]


def _number_rows(rows: list[list[Any]], read: Callable[[object, object], float]) -> list[Costs]:
    width = len(rows[0]) if rows else 0
    check_size(len(rows), max(map(len, rows), default=0), 1)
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


def _joined(row: Any) -> str:
    if isinstance(row, str):
        return str(row)
    if isinstance(row, bytes):
        return "\n".join(split_lines(row))
    cells = listed(row, "each row of a board")
    if cells and isinstance(cells[0], bytes):
        cells = [cell.decode("latin-1") if isinstance(cell, bytes) else cell for cell in cells]
    try:
        text = "".join(cells)
        if len(text) == len(cells) and "" not in cells:
            return text
    except TypeError:
        if any(isinstance(cell, Number) for cell in cells):
            raise InvalidInputError(_NUMBERS_ARE_AMBIGUOUS) from None
    raise InvalidInputError(f"each cell must be one character, but a row is {show(row)}")


def check_legend(legend: object) -> None:
    """Refuse anything but ``None`` or a mapping from single characters."""
    if not is_absent(legend) and not (
        isinstance(legend, Mapping) and all(isinstance(it, str) and len(it) == 1 for it in legend)
    ):
        raise InvalidInputError(f"a legend maps single characters to costs, not {show(legend)}")


def _meanings(
    rows: Sequence[str], legend: Mapping[str, float | None], first_line: int
) -> dict[str, float]:
    """The cost of each character that the rows use."""
    given = {char: entry_cost(cost, char) for char, cost in legend.items()}
    meaning: dict[str, float] = {}
    for number, row in enumerate(rows):
        for char in sorted(set(row).difference(meaning), key=row.index):
            cost = given.get(char, default_cost(char))
            if cost is None:
                reason = no_meaning(char, set().union(*rows))
                raise ParseError(reason, first_line + number, row.index(char) + 1)
            meaning[char] = cost
    if meaning.get("|") == 0 and "-" in meaning and "-" not in given:
        warn(
            "'|' is a wall but '-' is open ground; if it is a wall too, add legend={'-': None}, "
            "and if not, legend={'-': 1}"
        )
    return meaning


def default_cost(char: str) -> float | None:
    """What a character costs where no legend names it: 0 for a wall, ``None`` if it is unknown."""
    if len(char) == 1 and (char in WALLS + FLOORS or char.isalpha()):
        return int(char not in WALLS)
    return None


def no_meaning(char: str, others: Collection[str]) -> str:
    """Say that a character is unknown, and how to give it a meaning among the others of its map."""
    if char in "+|" and "-" in others:
        strokes = dict.fromkeys(stroke for stroke in "+-|" if stroke in others)
        return f"{char!r} has no meaning; if the lines are walls, name them all: legend={strokes}"
    if char == "|" and "_" in others:
        return "'|' has no meaning; if '_' draws walls below the cells, redraw them as +--+"
    return (
        f"{char!r} has no meaning; give it one with a legend, such as "
        f"legend={{{char!r}: 5}} for a cost or legend={{{char!r}: None}} for a wall"
    )
