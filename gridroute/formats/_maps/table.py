"""Tables: rows of values, less the header, the index and the padding that programs add."""

from collections.abc import Iterable, Sequence

from ..._errors import ParseError, show
from ..._world import Grid
from .cells import cleaned, is_value
from .key import Key, Row, number_of

_INDEX_NAMES = ("", "index", "row", "unnamed: 0")


def read_table(given: Iterable[Row], key: Key) -> Grid:
    """Read rows of values as they were cut from the file."""
    raw = list(given)
    clean = {text: cleaned(text) for text in set().union(*(row for _, row in raw))}
    rows: list[Row] = [(line, [clean[text] for text in row]) for line, row in raw]
    rows = _without_labels(_without_padding(rows), key)
    width = len(rows[0][1])
    for line, row in rows:
        if len(row) != width:
            raise ParseError(
                f"this row has {len(row)} cells and the first has {width}; "
                "all rows must be equally long",
                line,
            )
    faulty = {value for value in clean.values() if not is_value(value)}
    for line, row in rows if faulty else ():
        if value := next((value for value in row if value in faulty), None):
            raise ParseError(f"{show(value)} is not one number, word or character", line)
    return key.grid(rows)


def _without_padding(rows: list[Row]) -> list[Row]:
    """Drop the empty rows and columns around the table, such as a trailing separator makes."""
    filled = [at for at, (_, row) in enumerate(rows) if any(row)]
    if not filled:
        raise ParseError("the map is empty; it needs at least one row", rows[0][0])
    rows = rows[filled[0] : filled[-1] + 1]
    spans = [_filled_span(row) for _, row in rows if any(row)]
    left, right = min(first for first, _ in spans), max(end for _, end in spans)
    rows = [(line, row[left:right]) for line, row in rows if len(row) > 1 or any(row)]
    filled_rows = [(line, row) for line, row in rows if any(row)]
    # An empty row is open ground only in a table that leaves other cells empty too.
    has_blanks = "" in rows[0][1][1:] or any("" in row for _, row in filled_rows[1:])
    return rows if has_blanks else filled_rows


def _filled_span(row: Sequence[str]) -> tuple[int, int]:
    first = next(at for at, value in enumerate(row) if value)
    return first, next(at for at in range(len(row), 0, -1) if row[at - 1])


def _without_labels(rows: list[Row], key: Key) -> list[Row]:
    """Drop a header row and an index column, as pandas writes them."""
    (_, top), *body = rows
    if not body:
        return rows
    side = [row[0] for _, row in body if row]
    if len(top) == len(body[0][1]) - 1 and _counts(side) and _is_header(top, body, key):
        top = ["", *top]  # A printed data frame leaves the corner out.
    if len(top) != len(body[0][1]):
        return rows
    if top[0].lower() in _INDEX_NAMES and _are_distinct(top) and _is_index(side):
        return [(line, row[1:]) for line, row in body]
    if _is_header(top, body, key):
        return body
    if len(rows) > 2 and len(top) > 1 and _counts([top[0], *side]):
        return [(line, row[1:]) for line, row in rows]
    return rows


def _is_header(top: Sequence[str], body: list[Row], key: Key) -> bool:
    if _counts(top):
        return len(top) > 2 or len(top) < len(body[0][1])
    are_names = _are_distinct(top) and all(_is_name(value, key) for value in top)
    if not are_names or set(top) <= {"S", "G"}:
        return False
    below = set().union(*(row for _, row in body))
    if max(map(len, top)) > 1:
        return below.isdisjoint(top)
    return any(number_of(value) is not None for value in below)


def _is_name(value: str, key: Key) -> bool:
    has_meaning = value in key.legend or value in key.wall_values or value == "None"
    return any(map(str.isalpha, value)) and number_of(value) is None and not has_meaning


def _is_index(values: Sequence[str]) -> bool:
    numbers = [number for value in values if (number := number_of(value)) is not None]
    return _are_distinct(values) and numbers in (sorted(numbers), sorted(numbers, reverse=True))


def _counts(values: Sequence[str]) -> bool:
    return all(value == str(at) for at, value in enumerate(values))


def _are_distinct(values: Sequence[str]) -> bool:
    return len(set(values)) == len(values)
