"""What may stand above and before a map: a title, a line with its size, and tabs."""

import re
from dataclasses import dataclass

from ..._errors import ParseError
from ..._world import Grid
from ..._world.readers.characters import WALLS
from .._lines import Line
from .cells import has_brackets, separator_in
from .key import Key, number_of
from .moving_ai import HEADER

_WORD = re.compile(r"[^\W\d_]{2,}")
_SIZE = re.compile(r"([0-9]{1,9})(?:(?:\s*+[x\u00d7,;]\s*+|\s++)([0-9]{1,9}))?", re.IGNORECASE)
_PADDING = " \t,;"
_MAX_LINES = 50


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


def without_preamble(lines: list[Line], key: Key) -> tuple[list[Line], Size | None]:
    """The lines of the map itself, and the size that was stated above it."""
    last = next((line for _, line in reversed(lines) if line.strip(_PADDING)), "")
    separator = separator_in(lines, key)
    size, skipped = None, 0
    for number, line in lines[: min(len(lines) - 1, _MAX_LINES)]:
        text = line.strip(_PADDING)
        if HEADER.fullmatch(text) or has_brackets([(number, line)], key):
            break
        if not size and (sides := _SIZE.fullmatch(text)) and not _is_row(line, last, separator):
            size = Size(number, tuple(int(side) for side in sides.groups() if side))
        elif text.strip("=" * bool(skipped)) and not _is_title(line, last, separator, key):
            break
        skipped += 1
    return _without_tabs(lines[skipped:], key), size


def _is_row(line: str, last: str, separator: str | None) -> bool:
    """Whether a line of one or two numbers is shaped like the map's last row."""
    line, last = line.strip().rstrip(_PADDING), last.strip().rstrip(_PADDING)
    if separator:
        return line.count(separator) == last.count(separator)
    if line.isdigit():
        return len(line) == len(last) and any(map(str.isdigit, last))
    words = last.split()
    are_values = all(len(word) == 1 or number_of(word) is not None for word in words)
    return len(line.split()) == len(words) > 1 and are_values


def _is_title(line: str, last: str, separator: str | None, key: Key) -> bool:
    """Whether a line is mostly words, in letters that the map has no use for."""
    if separator and 1 < sum(map(bool, line.split(separator))) >= last.strip().count(separator):
        return False  # It is a row or a header.
    letters = "".join(_WORD.findall(line))
    strange = [char for char in letters if char not in last + "SG" and not key.names(char)]
    drawn = sum(map(line.count, "#@█.-_+|"))
    return len(set(strange).difference(WALLS)) >= 2 and len(letters) > drawn


def _without_tabs(lines: list[Line], key: Key) -> list[Line]:
    """Drop the tabs that all the rows begin with."""
    tabs = min(len(line) - len(line.lstrip("\t")) for _, line in lines if line.strip())
    if not tabs or key.names("\t"):
        return lines
    return [(number, line[tabs:]) for number, line in lines]
