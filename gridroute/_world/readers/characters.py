"""Rows of characters, read by a legend and turned into a lattice."""

from array import array
from collections.abc import Collection, Mapping, Sequence
from numbers import Number
from string import ascii_letters
from typing import Any

from ..._arguments import is_absent
from ..._errors import InvalidInputError, ParseError, show, warn
from ..lattice import Lattice, fits_a_byte, padded
from .numbers import check_size, entry_cost, listed, unframed
from .text import split_lines

WALLS = "#Xx@█"
FLOORS = ".-_ "
_UNKNOWN = 2
_ASCII_COSTS = bytes(
    0 if char in WALLS else 1 if char in FLOORS + ascii_letters else _UNKNOWN
    for char in map(chr, range(256))
)
_NUMBERS_ARE_AMBIGUOUS = (
    "a matrix of numbers is ambiguous, since 1 may be a wall or a floor: use Grid.from_costs "
    "for entry costs, or Grid.from_mask(matrix, walkable=...) for open and closed cells"
)


def text_rows(source: Any) -> tuple[tuple[str, ...], int]:
    """Return the rows of any form of text board, and the line number of the first."""
    if isinstance(source, str | bytes):
        lines = split_lines(source)
        skipped = next((number for number, line in enumerate(lines) if line), 0)
        return tuple(lines[skipped:]), skipped + 1
    rows = source if type(source) is list else listed(unframed(source), "a board")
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
    check_size((height, width), first_line)
    if " " in rows[0][:2]:
        _judge_spacing(rows, legend)
    if is_absent(legend) and (text := padded(rows, "#", (height, width))).isascii():
        costs = text.encode().translate(_ASCII_COSTS)
        if _UNKNOWN not in costs:
            return Lattice((height, width), costs, (1, 1))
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
    if is_absent(legend):
        return
    keys = legend if isinstance(legend, Mapping) else [None]
    if not all(isinstance(key, str) and len(key) == 1 for key in keys):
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
