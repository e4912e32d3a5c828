"""What stands above a map: titles and its size. A line that could be a row too is refused."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..._errors import ParseError, show
from ..._world import Grid
from ..._world.readers.characters import WALLS, default_cost
from .._lines import Line
from . import esri, moving_ai
from .cells import SAMPLE, cleaned, has_brackets, is_value, separator_in, split
from .headers import either
from .key import Key

_WORD = re.compile(r"[^\W\d_]{2,}")
_EMPTY = re.compile(r"[\s,;]*")
_NUMBERS = re.compile(r"[\s,;]*+[0-9]{1,9}(?:(?:\s*+[xX\u00d7,;]\s*+|\s++)[0-9]{1,9})*+[\s,;]*+")
_MAX_LINES = 50  # Above the map.
_MAX_COMPARED = 200  # Rows, which show what values are usual.
_ENDS = 2  # So many symbols may occur in one row alone, since they may mark a start and a goal.


class Body(NamedTuple):
    """The lines of the map itself, and the line of numbers that stood above it."""

    lines: list[Line]
    size: Line | None = None

    def check_size(self, grid: Grid) -> None:
        """Refuse a map that is not of the stated size."""
        if self.size and not _is_size(self.size[1], grid.height, grid.width):
            raise ParseError(
                f"this line is not as long as a row, nor is it the map's size of {grid.height} "
                f"rows and {grid.width} columns; if it is a label, pass skip_rows={self.size[0]}",
                self.size[0],
            )


def without_title(lines: list[Line], key: Key) -> Body:
    """Drop the titles, the empty lines and the size above the rows."""
    rows, numeric, first = _Rows(lines, key), list[Line](), 0
    for number, line in lines[: min(len(lines) - 1, _MAX_LINES)]:
        if _opens_format(line, key):
            break
        if _NUMBERS.fullmatch(line) and not rows.could_hold_numbers(first):
            numeric.append((number, line))
        elif not (rows.is_title(first) or (first and _EMPTY.fullmatch(line.replace("=", "")))):
            break
        first += 1
    if len(numeric) > 1:
        (top, _), (bottom, _) = numeric[0], numeric[-1]
        raise ParseError(
            f"lines {top} to {bottom} hold numbers, and are unlike the rows below; "
            f"if they are labels, pass skip_rows={bottom}",
            top,
        )
    return Body(lines[first:], *numeric)


def _opens_format(line: str, key: Key) -> bool:
    text = line.strip().strip(",;")
    return bool(moving_ai.HEADER.fullmatch(text) or esri.is_header(text) or has_brackets(line, key))


def _is_size(line: str, height: int, width: int) -> bool:
    """Files give the two sides in either order, or only the height."""
    return list(map(int, re.findall("[0-9]+", line))) in (
        [height, width],
        [width, height],
        [height],
    )


class _Rows:
    """What the rows of a file are like, going by its last lines. Text has no separator."""

    def __init__(self, lines: list[Line], key: Key) -> None:
        self._lines, self._key = lines, key
        sample = [it for it in lines[-SAMPLE:] if not _EMPTY.fullmatch(it[1])] or lines
        self._last = sample[-1][1]
        self._separator = separator_in(lines, key) or separator_in(sample[-1:], key)
        widths = Counter(len(self._cells(line)) for _, line in reversed(sample))
        has_format = any(_opens_format(line, key) for _, line in lines[:_MAX_LINES])
        self._width = 0 if has_format else widths.most_common(1)[0][0]

    def could_hold_numbers(self, at: int) -> bool:
        """Whether a line of numbers is a row or a header. One that is also the size is refused."""
        (number, line), below = self._lines[at], self._lines[at + 1 :]
        if self._separator == " " == line[0] and len(self._cells(line)) == self._width - 1:
            return True  # A printed data frame has no name over its index.
        if not (self._is_as_wide(line) and (self._separator or re.search("[0-9]", self._last))):
            return False
        is_pair = self._separator and self._width == 2
        if is_pair and len(below) > 1 and _is_size(line, len(below), self._width):
            raise either(
                f"{show(line)} is the size of the rows below, and", number, skip_rows=number
            )
        return True

    def is_title(self, at: int) -> bool:
        """Whether a line has words that the map has no use for, and cannot be a row."""
        (number, line), below = self._lines[at], self._lines[at + 1 :]
        key, cells, is_as_wide = self._key, self._cells(line), self._is_as_wide(line)
        if not (_WORD.search(line) or (key.named and is_as_wide and not self._separator)):
            return False
        rows = [text for _, text in below[:: len(below) // _MAX_COMPARED + 1]]
        usual = set[str]().union(*map(self._cells, filter(self._is_as_wide, rows)))
        strange = {it for it in cells if it not in usual and not key.names(it)}
        is_attached = not _EMPTY.fullmatch(below[0][1])  # An empty line sets a title apart.
        could_be_row = is_as_wide and is_attached
        if self._separator:
            if not any(_WORD.search(it) and key.is_name(it) for it in strange):
                return False
            if self._is_header(line) and (is_attached or self._separator != " "):
                return False
            could_be_row &= all(map(is_value, cells)) and any(map(self._has_empty_cells, rows))
        elif not self._is_wordy(line, strange):
            if sum(default_cost(it) is None for it in strange) <= _ENDS or not could_be_row:
                return False
        elif is_as_wide and self._is_wordy(self._last, set(self._last).difference(key.legend)):
            return False  # It is a map of letters.
        if could_be_row and all(key.cost(it, key.named) is not None for it in strange):
            raise either(show(line), number, skip_rows=number)
        return True

    def _is_header(self, line: str) -> bool:
        """Whether a line has a value for each column of a table, or for all but an index."""
        filled = sum(map(bool, self._cells(line)))
        if self._separator != " ":
            return self._width > 0 and filled >= max(self._width - 1, 2)
        lacks_corner = line[0] == " " and filled == self._width - 1
        return lacks_corner or (filled == self._width and line[0] != "#")

    def _has_empty_cells(self, line: str) -> bool:
        """Whether a row has empty values between others, so that they are no mere margin."""
        return "\0\0" in "\0".join(self._cells(line)).strip("\0")

    @staticmethod
    def _is_wordy(line: str, strange: set[str]) -> bool:
        letters = "".join(_WORD.findall(line))
        unused = strange.intersection(letters).difference(WALLS, "SG")
        return len(unused) > 1 and len(letters) > sum(map(line.count, "#@█.-_+|"))

    def _is_as_wide(self, line: str) -> bool:
        is_as_long = not self._separator and len(line) == len(self._last) and self._width > 0
        return is_as_long or len(self._cells(line)) == self._width

    def _cells(self, line: str) -> Sequence[str]:
        if not self._separator:
            return line.lstrip("\t").rstrip()
        return list(map(cleaned, split(line, self._separator)))
