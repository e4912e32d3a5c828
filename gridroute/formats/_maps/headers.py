"""What in a table is not the map: a header, an index and empty margins.

Only what cannot be cells is dropped. What could be either is refused, with the ``skip_rows`` or
``skip_columns`` that says each meaning.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..._errors import ParseError, show
from ..._world.readers.characters import MARKS
from .cells import is_value
from .key import Key, Row, number_of, plain_form

_MAX_HEADERS = 3  # Such as names, and then units.
_INDEX_NAMES = ("", "id", "index", "row", "unnamed: 0")


class Skips(NamedTuple):
    """How many lines and columns the user says are labels; ``None`` if that is left unsaid."""

    rows: int | None = None
    columns: int | None = None


def either(what: str, line: int, **labels: int) -> ParseError:
    """The error for a part of a file that could be a label or cells."""
    as_labels = ", ".join(f"{name}={count}" for name, count in labels.items())
    as_cells = ", ".join(f"{name}={count - 1}" for name, count in labels.items())
    return ParseError(
        f"{what} could be labels or cells; pass {as_labels} for labels, or {as_cells} for cells",
        line,
    )


def without_headers(rows: list[Row], key: Key, skips: Skips, has_title: bool) -> list[Row]:
    """Drop a table's empty margins, its header row and its index column."""
    rows, left = _without_margins(rows, skips)
    _check_no_remarks(rows, key)
    for _ in range(min(_MAX_HEADERS, len(rows) - 1) if skips.rows is None else 0):
        (line, top), *body = rows
        if len(top) == len(body[0][1]) - 1 and (counts(top) or _are_names(top, key)):
            top = ["", *top]  # A printed data frame leaves the corner out.
        if skips.columns is None and _has_corner(line, top, body, key, left):
            return _from_column(1, body)
        header = top if _are_names(top, key) else top[skips.columns :]
        below = _from_column(skips.columns, body)
        if not (
            len(top) == len(body[0][1]) and _is_header(header, below, key, line, skip_rows=line)
        ):
            break
        rows, has_title = body, True
    line, top = rows[0]
    if skips.rows is None and len(rows) == 1 and _are_names(top, key) and min(map(len, top)) > 1:
        raise ParseError(
            f"no rows follow this header; if it is cells, pass skip_rows={line - 1}", line
        )
    if skips.columns is not None:
        return _from_column(skips.columns, rows)
    line, side, beside = rows[0][0], [row[0] for _, row in rows], _from_column(1, rows)
    if has_title and len(side) > 2 and counts(side, 1):  # As R and spreadsheets number rows.
        side = list(map(str, range(len(side))))
    is_index = beside[0][1] and _is_header(side, beside, key, line, skip_columns=left + 1)
    return beside if is_index else rows


def _has_corner(line: int, top: Sequence[str], body: list[Row], key: Key, left: int) -> bool:
    """Whether there are a header and an index, which meet in a corner that has no value."""
    corner, *header = top
    side = [row[0] for _, row in body]
    if corner.lower() not in _INDEX_NAMES or not (header and _are_distinct(side)):
        return False
    is_numbered = counts(header) or (counts(header, 1) and counts(side, 1))
    if corner or _are_names(header, key) or (is_numbered and len(header) > 1):
        return True
    if _are_distinct(top) and None not in map(number_of, side):
        raise either("the first row and column", line, skip_rows=line, skip_columns=left + 1)
    return False


def _is_header(values: Sequence[str], rest: list[Row], key: Key, line: int, **skip: int) -> bool:
    """Whether a first row or column is names or a count. Refuse one that could be cells too."""
    others = set(map(plain_form, set[str]().union(*(row for _, row in rest))))
    names = [it for it in values if key.is_name(it) and it not in others and it not in ("S", "G")]
    has_numbers = any(number_of(it) is not None for it in others)
    has_words = not has_numbers and any(len(it) > 1 and key.is_name(it) for it in others)
    is_word = any(len(name) > 1 for name in names)
    is_unlike = all(map(str.strip, values)) and not any(
        number_of(it) is not None or it in others or it in key.named_values or it in ("S", "G")
        for it in values
    )
    if names and _are_names(values, key) and others.isdisjoint(values):
        is_alphabet = has_numbers and not is_word and _is_alphabet(values)
        if (is_word and not has_words) or is_alphabet:
            return True
        is_suspect = is_word or has_numbers
    elif has_numbers and "skip_rows" in skip and (is_word or (key.named and is_unlike)):
        is_suspect = True
    else:
        is_suspect = counts(values)
    if not is_suspect or len(values) < 2:
        return False
    part = "the first row" if "skip_rows" in skip else "the first column"
    faulty = [it for it in values if not is_value(it) or key.cost(it, key.named_values) is None]
    if not faulty:
        raise either(f"{part}, {show(list(values))},", line, **skip)
    if names and not _are_names(values, key):
        raise ParseError(
            f"{show(faulty[0])} is no cell; if {part} is labels, pass skip_rows={line}", line
        )
    return True


def _check_no_remarks(rows: list[Row], key: Key) -> None:
    """Refuse a last column of words beside numbers, which ``walls`` would take for open cells."""
    last = {value for _, row in rows[1:] for value in row[-1:] if value}
    are_words = (
        len(rows) > 2 and last and all(len(value) > 1 and key.is_name(value) for value in last)
    )
    if are_words and any(number_of(value) is not None for value in rows[-1][1]):
        raise ParseError("the last column holds words; remove it, or write numbers", rows[0][0])


def _without_margins(rows: list[Row], skips: Skips) -> tuple[list[Row], int]:
    """Drop the empty rows and columns round a table, and say how many columns were on the left."""
    filled = [at for at, (_, row) in enumerate(rows) if any(row)]
    if not filled:
        raise ParseError("the map is empty; it needs at least one row", rows[0][0])
    used = {at for _, row in rows for at, value in enumerate(row) if value}
    left, top = min(used) * (skips.columns is None), filled[0] * (skips.rows is None)
    lines = (row for row in rows[top : filled[-1] + 1] if len(row[1]) > 1 or any(row[1]))
    return [(line, row[left : max(used) + 1]) for line, row in lines], left


def _from_column(first: int | None, rows: list[Row]) -> list[Row]:
    return [(line, row[first:]) for line, row in rows] if first else rows


def _are_names(values: Sequence[str], key: Key) -> bool:
    return _are_distinct(values) and all(map(key.is_name, values))


def _is_alphabet(letters: Sequence[str]) -> bool:
    return not set(letters) <= set(MARKS) and counts(
        [str(ord(letter) - ord(letters[0])) for letter in letters]
    )


def counts(values: Sequence[str], first: int = 0) -> bool:
    """Whether some values are the whole numbers in order, from a first."""
    return all(value == str(number) for number, value in enumerate(values, first))


def _are_distinct(values: Sequence[str]) -> bool:
    return len(set(values)) == len(values)
