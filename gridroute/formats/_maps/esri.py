"""ESRI's ASCII grids: a keyword and a value on each line of a header, and then the cells."""

import re
from array import array
from dataclasses import replace
from math import isfinite

from ..._errors import ParseError
from ..._world import Grid
from ..._world.readers.numbers import check_size
from .._lines import Line, whole_number
from .cells import cleaned, cleaned_rows
from .key import Key, number_of, plain_form

_HEADER = re.compile(
    r"(ncols|nrows|[xy]ll(?:corner|center|centre)|cellsize|d[xy]|nodata_value)[\s=:,;]+(\S+)",
    re.IGNORECASE,
)
_DEFAULT_NO_DATA = "-9999"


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
    line_numbers = [number for number, row in body for _ in row][::width]
    cells = (values[at : at + width] for at in range(0, len(values), width))
    rows = cleaned_rows(zip(line_numbers, cells, strict=True))
    no_data = number_of(fields.get("nodata_value", (0, _DEFAULT_NO_DATA))[1])
    distinct = set[str]().union(*(row for _, row in rows))
    missing = frozenset(plain_form(value) for value in distinct if _is_missing(value, no_data))
    return replace(key, no_data=missing).grid(rows)


def _is_missing(value: str, no_data: float | None) -> bool:
    """Rasters hold 32-bit floats, and a writer may print one with more digits in the header."""
    number = number_of(value)
    if number is None or no_data is None:
        return value.lower().lstrip("+-") == "nan"
    single, other = array("f", [number, no_data])
    return number == no_data or (single == other and isfinite(single))
