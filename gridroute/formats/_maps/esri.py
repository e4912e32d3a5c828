"""ESRI's ASCII grids: a keyword and a value on each line of a header, and then the cells."""

import re
from dataclasses import replace
from math import isclose

from ..._errors import ParseError
from ..._world import Grid
from ..._world.readers.numbers import check_size
from .._lines import Line, whole_number
from .cells import cleaned
from .key import Key, number_of, plain_form

_HEADER = re.compile(
    r"(ncols|nrows|[xy]ll(?:corner|center|centre)|cellsize|d[xy]|nodata_value)[\s=:,;]+(\S+)",
    re.IGNORECASE,
)
_DEFAULT_NO_DATA = "-9999"
_SINGLE_PRECISION = 1e-7  # A writer may print the same float with more digits in the header.


def is_header(line: str) -> bool:
    """Whether a line is one of the header."""
    header = _HEADER.fullmatch(line.strip())
    return header is not None and number_of(cleaned(header[2])) is not None


def read_esri(lines: list[Line], key: Key) -> Grid:
    """Read lines that are stripped and not blank, from the header on. No-data cells are walls."""
    fields: dict[str, Line] = {}
    for number, line in lines:
        if not (header := _HEADER.fullmatch(line.rstrip(",;"))):
            break
        if (name := header[1].lower()) in fields:
            raise ParseError(f"{name} is given twice", number)
        fields[name] = number, cleaned(header[2])
    if not {"nrows", "ncols"} <= fields.keys():
        raise ParseError("an ESRI ASCII grid must state both ncols and nrows", lines[0][0])
    height, width = (whole_number(fields[it][1], it, fields[it][0], 1) for it in ("nrows", "ncols"))
    check_size((height, width), lines[0][0])
    body = [(number, line.split()) for number, line in lines[len(fields) :]]
    values = [value for _, row in body for value in row]
    # A row may run over several lines, but the sizes may not just be swapped.
    is_swapped = len(body) == width != height and all(len(row) == height for _, row in body)
    if len(values) != height * width or is_swapped:
        raise ParseError(
            f"the size does not match: the header states {height} rows of {width} cells, but "
            f"{len(values)} values follow, on {len(body)} lines",
            fields["ncols"][0],
        )
    clean = {value: cleaned(value) for value in set(values)}
    no_data = fields.get("nodata_value", (0, _DEFAULT_NO_DATA))[1]
    missing = frozenset(plain_form(it) for it in clean.values() if _is_same(it, no_data))
    line_numbers = [number for number, row in body for _ in row][::width]
    rows = (
        list(map(clean.__getitem__, values[at : at + width])) for at in range(0, len(values), width)
    )
    return replace(key, no_data=missing).grid(list(zip(line_numbers, rows, strict=True)))


def _is_same(value: str, no_data: str) -> bool:
    a, b = number_of(value), number_of(no_data)
    if a is None or b is None:
        return value.lower().lstrip("+-") == no_data.lower().lstrip("+-")  # Such as nan.
    return a == b or (abs(b) > 2**24 and isclose(a, b, rel_tol=_SINGLE_PRECISION))
