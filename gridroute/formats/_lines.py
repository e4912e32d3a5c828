"""What the readers of line-by-line formats share."""

import re
from math import inf, nan

from .._errors import ParseError, show
from .._world.readers.text import Source, read_source, split_lines

_WHOLE = re.compile(r"[+-]?[0-9]{1,30}")

Line = tuple[int, str]


def filled_lines(lines: list[str]) -> list[Line]:
    """The lines that are not blank, stripped, each with its number."""
    return [(number, text) for number, line in enumerate(lines, 1) if (text := line.strip())]


def read_lines(source: Source) -> list[str]:
    """The lines of a path or an open file."""
    return split_lines(read_source(source))


def whole_number(word: str, what: str, line: int, least: int = 0, most: int | None = None) -> int:
    """Read one field that must be a whole number within bounds."""
    if not _WHOLE.fullmatch(word) or int(word) < least or (most is not None and int(word) > most):
        bounds = f"{least} or more" if most is None else f"from {least} to {most}"
        raise ParseError(f"{what} must be a whole number, {bounds}, not {show(word)}", line)
    return int(word)


def length_in(word: str, line: int) -> float:
    """Read the length of a route."""
    try:
        length = float(word)
    except ValueError:
        length = nan
    if not 0 <= length < inf:
        raise ParseError(f"the length must be a number like 3.41, not {show(word)}", line)
    return length


def without_version(lines: list[Line]) -> list[Line]:
    """The lines of a scenario file, after its optional ``version 1``."""
    if not lines:
        raise ParseError("the file is empty; expected 'version 1' and then a query on each line", 1)
    first, *version = lines[0][1].lower().split()
    if first == "version" and version not in (["1"], ["1.0"]):
        raise ParseError(f"only version 1 is known, not {show(lines[0][1])}", lines[0][0])
    return lines[first == "version" :]


def board_rows(lines: list[Line], height: int, width: int, after: int) -> list[Line]:
    """The rows of a board whose size a header gave, and that ended at line ``after``."""
    rows = lines[:height]
    for number, row in rows:
        if len(row) != width:
            raise ParseError(
                f"expected a row of {width} cells, but this line has {len(row)}",
                number,
                min(len(row), width) + 1,
            )
    if len(rows) < height:
        last = rows[-1][0] if rows else after
        raise ParseError(f"the board ends after {len(rows)} of its {height} rows", last)
    return rows


def check_cells(rows: list[Line], known: str, meaning: str) -> None:
    """Refuse the first character that is not one of the known ones."""
    unknown = re.compile(f"[^{re.escape(known)}]")
    for number, row in rows:
        if found := unknown.search(row):
            raise ParseError(f"{found[0]!r} is not a cell; {meaning}", number, found.start() + 1)
