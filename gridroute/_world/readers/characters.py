"""Rows of characters, read by a legend and turned into a lattice."""

import re
from array import array
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import gcd
from numbers import Number
from typing import Any

from ..._errors import InvalidInputError, ParseError, show
from ..lattice import Lattice, fits_a_byte, padded
from .numbers import check_size, entry_cost, listed, unframed
from .text import split_lines

WALLS = "#Xx█"
FLOORS = ".-_ "
MARKS = "SGEFABsgefab"  # The letters that mark the ends of a route.
_ENDS = "SGEF"  # Of those, the ones that may also mark a whole area.
_ALWAYS_MARKERS = 2  # Letters.
_UNKNOWN = 2
_ASCII_COSTS = bytes(
    0 if char in WALLS else 1 if char in FLOORS + _ENDS else _UNKNOWN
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
    check_legend(legend)
    if width and " " in rows[0][:2] + rows[0][-1] and not (legend and " " in legend):
        _check_spacing(rows, first_line)
    if len(set(map(len, rows))) > 1:
        number = next(number for number, row in enumerate(rows) if len(row) != width)
        raise ParseError(
            f"this row has {len(rows[number])} cells and the first has {width}; "
            "all rows must be equally long, and a space counts as a cell",
            first_line + number,
            min(len(rows[number]), width) + 1,
        )
    check_size((height, width), first_line)
    if not legend and (text := padded(rows, "#", (height, width))).isascii():
        costs = text.encode().translate(_ASCII_COSTS)
        if _UNKNOWN not in costs:
            return Lattice((height, width), costs, (1, 1))
    meaning = _meanings(rows, legend or {}, first_line)
    check_letters(rows, meaning.keys() - (legend or {}), first_line)
    if all(map(fits_a_byte, meaning.values())):
        table = {ord(char): int(cost) for char, cost in meaning.items()}
        return Lattice.from_rows([row.translate(table).encode("latin-1") for row in rows])
    return Lattice.from_rows([array("d", map(meaning.__getitem__, row)) for row in rows])


def _check_spacing(rows: Sequence[str], first_line: int) -> None:
    """Spaces around the cells or between them would be open cells, which lead round any wall."""
    filled = [row for row in rows if row.strip(" ")]
    if not filled:
        return
    if all(row[0] == " " for row in filled):
        slip = "the first column is blank; if the spaces only indent the rows"
    elif all(row[-1] == " " for row in filled):
        slip = "the last column is blank; if the spaces only pad the rows"
    elif _is_spaced_out(filled):
        slip = "the columns between the cells are blank; if the spaces only part the cells"
    else:
        return
    raise ParseError(
        f"{slip}, remove them. If they are open cells, read the grid with legend={{' ': 1}}",
        first_line,
    )


def _is_spaced_out(rows: Sequence[str]) -> bool:
    """Whether every other column is blank; or more of them, where the open cells are dots."""
    pitch = 0
    for row in rows:
        pitch = gcd(pitch, *(column for column, char in enumerate(row) if char != " "))
        if pitch == 1:
            return False
    return pitch > 0 and (pitch % 2 == 0 or any("." in row for row in rows))


def check_letters(rows: Sequence[str], unnamed: Collection[str], first_line: int) -> None:
    """Refuse letters that no legend names, if they are terrain rather than a few markers.

    They are terrain if they outnumber the other cells. In a map without ``#``, they also are if
    one stands three in a line, as the map's walls would.
    """
    letters = sorted(it for it in unnamed if it.isalpha() and it not in WALLS + _ENDS)
    if not letters:
        return
    text, width = "".join(rows), len(rows[0])
    columns = (text[column::width] for column in range(width))
    lines = "" if "#" in text else "\n".join([*rows, *columns])
    terrain = sorted(set(re.findall(rf"([{''.join(letters)}])\1\1", lines)))
    if not terrain:
        total = sum(map(Counter(text).__getitem__, letters))
        if total <= max(_ALWAYS_MARKERS, len(text) - total):
            return
        terrain = letters
    row, column = divmod(text.index(terrain[0]), width)
    raise ParseError(
        f"there are too many letters for markers on open cells; name {show(''.join(terrain))} in "
        f"a legend, such as legend={dict.fromkeys(terrain[:4])} for walls "
        f"or legend={dict.fromkeys(terrain[:4], 1)} for open cells",
        first_line + row,
        column + 1,
    )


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
    if legend is None:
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
        raise ParseError(
            "'|' is a wall, but the legend is silent on '-'; if that is a wall too, add "
            "legend={'-': None}, and if it is open, legend={'-': 1}",
            first_line,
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
    if char == "@":
        walls = dict.fromkeys("@T" if "T" in others else "@")
        return (
            f"'@' is a wall in some maps and the hero in others; use legend={walls} "
            "or legend={'@': 1}"
        )
    if char == "|" and "_" in others:
        return "'|' has no meaning; if '_' draws walls below the cells, redraw them as +--+"
    return (
        f"{char!r} has no meaning; give it one with a legend, such as "
        f"legend={{{char!r}: 5}} for a cost or legend={{{char!r}: None}} for a wall"
    )
