"""What in a file is not the map: a title, a size, a header, an index and empty margins.

This is the only place that drops a line or a column, by the rule in the manual's page on files: a
part that looks like a label is dropped, with a warning if it could also have been cells.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..._errors import ParseError, show, warn
from ..._world import Grid
from ..._world.readers.characters import WALLS
from .._lines import Line
from . import esri, moving_ai
from .cells import cleaned, has_brackets, is_value, separator_in
from .key import MARKS, Key, Row, number_of, plain_form

_WORD = re.compile(r"[^\W\d_]{2,}")
_SIZE = re.compile(r"([0-9]{1,9})(?:(?:\s*+[x\u00d7,;]\s*+|\s++)([0-9]{1,9}))?", re.IGNORECASE)
_CODE_FENCE = re.compile(r"\s*```\w*\s*")
_PADDING = " \t,;"
_MAX_LINES = 50  # Above the map.
_SAMPLE = 8  # Lines from the end, which show what a row is like.
_ENDS = 2  # So many values may occur in one line alone, since they may mark a start and a goal.

_MISSING = ("none", "nan", "na", "null")  # These are values, though they look like names.
_INDEX_NAMES = ("", "id", "index", "row", "unnamed: 0")
_EDGE_ENDS = (["source", "target"], ["from", "to"], ["src", "dst"], ["u", "v"], ["tail", "head"])


@dataclass(frozen=True)
class Size:
    """The one or two numbers of a size line."""

    line: int
    numbers: tuple[int, ...]

    def check(self, grid: Grid) -> None:
        """Refuse a map of another size. Files give the two sides in either order."""
        sides = grid.height, grid.width
        if self.numbers not in (sides, sides[::-1], sides[:1]):
            raise ParseError(
                f"this line is not as long as a row, nor is it the map's size of {grid.height} "
                f"rows and {grid.width} columns",
                self.line,
            )


@dataclass(frozen=True)
class Body:
    """The lines of the map itself, the size that was stated above it, and whether a title was."""

    lines: list[Line]
    size: Size | None = None
    has_title: bool = False


def without_title(lines: list[Line], key: Key) -> Body:
    """Drop the titles and the size above the rows, a code fence around them, and their indent."""
    lines = _without_code_fence(lines)
    rows, size, has_title, skipped = _Rows(lines, key), None, False, 0
    for at, (number, line) in enumerate(lines[: min(len(lines) - 1, _MAX_LINES)]):
        text = line.strip(_PADDING)
        is_format = moving_ai.HEADER.fullmatch(text) or esri.is_header(text)
        if is_format or has_brackets([(number, line)], key) or rows.begin_with_printed_header(at):
            break
        sides = _SIZE.fullmatch(text)
        if sides and not size and not rows.could_hold_numbers(line):
            size = Size(number, tuple(int(side) for side in sides.groups() if side))
        elif rows.is_title(at):
            has_title = True
        elif not skipped or text.strip("="):  # An empty line or an underline goes with a title.
            break
        skipped += 1
    return Body(_without_tabs(lines[skipped:], key), size, has_title)


class _Rows:
    """What the rows of a file are like, going by its last lines. Text has no ``separator``."""

    def __init__(self, lines: list[Line], key: Key) -> None:
        self._lines, self._key = lines, key
        sample = [line for _, line in lines[-_SAMPLE:] if line.strip(_PADDING)] or [""]
        self._last, words = sample[-1], sample[-1].split()
        has_numbers = len(words) > 1 and all(map(is_value, words)) and any(map(_is_number, words))
        self._separator = separator_in(lines, key) or " " * has_numbers
        is_delimited = bool(self._separator.strip(" "))  # Then a row may end in empty values.
        self._width = max(len(self._cells(line)) for line in sample[-1 + is_delimited :])

    def could_hold_numbers(self, line: str) -> bool:
        """Whether a line of one or two numbers is shaped like a row."""
        if self._separator:
            return len(self._cells(line)) == self._width
        return (
            line.strip().isdigit() and self._is_as_wide(line) and any(map(str.isdigit, self._last))
        )

    def begin_with_printed_header(self, at: int) -> bool:
        """Whether a line names the columns of a printed data frame, with no name over its index."""
        line = self._lines[at][1]
        if self._separator != " " or line[:1] != " " or len(self._cells(line)) != self._width - 1:
            return False
        rows = [self._cells(text) for _, text in self._lines[at + 1 :] if text.strip()]
        return all(len(row) == self._width for row in rows) and _is_index([row[0] for row in rows])

    def is_title(self, at: int) -> bool:
        """Whether a line has words that the map has no use for, and is not shaped like a row."""
        (number, line), key = self._lines[at], self._key
        if not _WORD.search(line):
            return False
        cells, is_as_wide = self._cells(line), self._is_as_wide(line)
        below = (self._cells(text) for _, text in self._lines[at + 1 :] if self._is_as_wide(text))
        familiar = set[str]().union(*below)
        if self._separator:
            is_title = any(_WORD.search(it) and _is_name(it, key) for it in set(cells) - familiar)
            if self._separator != " " and 1 < sum(map(bool, cells)) >= self._width - 1:
                return False  # It is a row or a header.
            could_be_row = any(map(_is_number, cells)) or _could_be_cells(cells, familiar, key)
        else:
            letters = "".join(_WORD.findall(line))
            unused = {it for it in letters if not key.names(it)}.difference(familiar, WALLS, "SG")
            is_title = len(unused) > 1 and len(letters) > sum(map(line.count, "#@█.-_+|"))
            if is_as_wide and all(it in familiar or key.explains(it) for it in cells):
                return False
            could_be_row = _could_be_cells(cells, familiar, key)
        if is_title and is_as_wide and could_be_row:
            what = f"line {number}, {show(line)}, is skipped as a title"
            _warn_of_loss(what, "name its cells in a legend")
        return is_title

    def _is_as_wide(self, line: str) -> bool:
        return len(self._cells(line)) == self._width or (
            self._separator in " " and len(line) == len(self._last)
        )

    def _cells(self, line: str) -> Sequence[str]:
        if not self._separator:
            return line.lstrip("\t").rstrip()
        texts = line.split() if self._separator == " " else line.split(self._separator)
        values = [plain_form(cleaned(text)) for text in texts]
        return values[: _filled_span(values)[1]] if any(values) else []


def judge_first_row(number: int, rows: Sequence[str], key: Key) -> None:
    """Warn of a first row of characters that is kept, but could hardly be cells."""
    if key.walls and len(rows) > 1 and not _could_be_cells(rows[0], set().union(*rows[1:]), key):
        warn(
            f"line {number}, {show(rows[0])}, is read as a row, but is unlike the others; "
            "if it is a header, remove it, and if not, name its characters in a legend"
        )


def without_labels(rows: list[Row], has_title: bool, key: Key) -> list[Row]:
    """Drop a table's empty margins, its header row and its index column."""
    rows = _without_margins(rows, has_title)
    (number, top), *body = rows
    if not body:
        return rows
    side, width = [row[0] for _, row in body if row], len(body[0][1])
    if len(top) == width - 1 and _is_index(side) and (_counts(top) or _are_names(top, body, key)):
        top = ["", *top]  # A printed data frame leaves the corner out.
    if len(top) != width:
        return rows
    has_names = _are_names(top[1:], body, key) and _are_distinct(side)
    if top[0].lower() in _INDEX_NAMES and _are_distinct(top) and (has_names or _is_index(side)):
        is_numbered = _counts(top[1:]) or (_counts(top[1:], 1) and _counts(side, 1))
        if not (top[0] or has_names or is_numbered):
            what = f"line {number} has an empty corner, and is skipped with the first column"
            _warn_of_loss(what, "fill the corner")
        return [(line, row[1:]) for line, row in body]
    if _are_names(top, body, key) or (width > 2 and _counts(top)):
        _judge_header(number, top, body, key)
        return body
    if width > 1 and len(rows) > 2 and _counts([top[0], *side]):
        cells = [(line, row[1:]) for line, row in rows]
        if _could_be_cells([top[0], *side], _values_in(cells), key):
            what = f"the first column counts from 0, from line {number} on, and is skipped"
            _warn_of_loss(what, "write its first value as 0.0")
        return cells
    return rows


def _judge_header(number: int, header: Sequence[str], body: list[Row], key: Key) -> None:
    below = _values_in(body)
    are_plainly_names = (
        not set(header) <= set(MARKS) and not _counts(header) and any(map(_is_number, below))
    )
    if [name.lower() for name in header[:2]] in _EDGE_ENDS:
        warn(
            f"line {number} names the columns of a list of edges, but the file is read as a grid; "
            "for a graph, pass its rows to Graph.from_edges"
        )
    elif not are_plainly_names and _could_be_cells(header, below, key):
        _warn_of_loss(f"line {number} is skipped as a header", "put a header of names above it")
    elif len(body) > 2 and _counts([row[0] for _, row in body if row]):
        warn(
            f"the first column counts from 0, but line {number} gives it the name "
            f"{show(header[0])}, so it is read as cells; if it is an index, name it 'index'"
        )


def _without_margins(rows: list[Row], has_title: bool) -> list[Row]:
    """Drop the empty rows and columns. Only those before the last cell change where cells lie."""
    filled = [at for at, (_, row) in enumerate(rows) if any(row)]
    if not filled:
        raise ParseError("the map is empty; it needs at least one row", rows[0][0])
    spans = [_filled_span(rows[at][1]) for at in filled]
    left, right = min(first for first, _ in spans), max(end for _, end in spans)
    if (filled[0] or left) and not has_title:
        part = (
            f"line {rows[0][0]}" if filled[0] else f"the first column, from line {rows[0][0]} on,"
        )
        _warn_of_loss(f"{part} is empty, and is skipped as a margin", "put a value in each cell")
    inside = rows[filled[0] : filled[-1] + 1]
    rows = [(line, row[left:right]) for line, row in inside if len(row) > 1 or any(row)]
    filled_rows = [(line, row) for line, row in rows if any(row)]
    # An empty row is open only in a table that leaves other cells empty too.
    if "" in rows[0][1][1:] or any("" in row for _, row in filled_rows[1:]):
        return rows
    if empty := next((line for line, row in rows if not any(row)), None):
        _warn_of_loss(
            f"line {empty} has only empty values, and is skipped", "put a value in each cell"
        )
    return filled_rows


def _warn_of_loss(what: str, remedy: str) -> None:
    warn(f"{what}; if it belongs to the map, {remedy}, and if not, remove it")


def _could_be_cells(part: Iterable[str], others: set[str], key: Key) -> bool:
    """Whether every value has a meaning. Where all but the walls is open, nearly every one must."""
    strange = {value for value in set(map(plain_form, part)) - others if not key.explains(value)}
    return all(map(is_value, strange)) and len(strange) <= (_ENDS if key.walls else 0)


def _are_names(values: Sequence[str], body: list[Row], key: Key) -> bool:
    """Whether some values name columns. Single letters do so only above numbers."""
    if not (_are_distinct(values) and all(_is_name(it, key) for it in values)) or set(values) <= {
        "S",
        "G",
    }:
        return False
    below = _values_in(body)
    return below.isdisjoint(values) if max(map(len, values)) > 1 else any(map(_is_number, below))


def _is_name(value: str, key: Key) -> bool:
    is_a_value = value in key.legend or value in key.wall_values or value.lower() in _MISSING
    return any(map(str.isalpha, value)) and not (is_a_value or _is_number(value))


def _is_index(values: Sequence[str]) -> bool:
    numbers = [number for value in values if (number := number_of(value)) is not None]
    return _are_distinct(values) and numbers in (sorted(numbers), sorted(numbers, reverse=True))


def _counts(values: Sequence[str], first: int = 0) -> bool:
    return all(value == str(number) for number, value in enumerate(values, first))


def _are_distinct(values: Sequence[str]) -> bool:
    return len(set(values)) == len(values)


def _is_number(value: str) -> bool:
    return value == "None" or number_of(value) is not None


def _values_in(rows: Iterable[Row]) -> set[str]:
    return set(map(plain_form, set[str]().union(*(row for _, row in rows))))


def _filled_span(row: Sequence[str]) -> tuple[int, int]:
    first = next(at for at, value in enumerate(row) if value)
    return first, next(at for at in range(len(row), 0, -1) if row[at - 1])


def _without_code_fence(lines: list[Line]) -> list[Line]:
    """Drop the two lines of backticks that a map is copied with from Markdown."""
    if not _CODE_FENCE.fullmatch(lines[-1][1]):
        return lines
    first = next(at for at, (_, line) in enumerate(lines) if _CODE_FENCE.fullmatch(line))
    filled = [at for at in range(first + 1, len(lines) - 1) if lines[at][1].strip()]
    return [*lines[:first], *lines[filled[0] : filled[-1] + 1]] if filled else lines


def _without_tabs(lines: list[Line], key: Key) -> list[Line]:
    """Drop the tabs that all the rows begin with."""
    tabs = min(len(line) - len(line.lstrip("\t")) for _, line in lines if line.strip())
    if not tabs or key.names("\t"):
        return lines
    return [(number, line[tabs:]) for number, line in lines]
