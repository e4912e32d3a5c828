"""Telling the kinds of map apart."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..._errors import ParseError, show
from ..._world import Cell, Grid
from ..._world.readers.text import Source, read_source, split_lines
from .._lines import Line
from . import cells, esri, moving_ai
from .cells import cleaned, is_value
from .characters import is_plain, read_characters
from .key import Key, Row
from .labels import Body, without_labels, without_title
from .outline import columns_inside, walled_outside
from .picture import is_picture, read_picture
from .thin import ThinMaze, has_thin_walls

_LOAD_WITH_NUMPY = "load it with numpy.load, and pass the array to Grid.from_costs or from_mask"
_SAVE_AS_CSV = "save the sheet as CSV"
# How files that are no maps begin, what they are, and the way in.
_OTHER_FILES = (
    (rb"\x93NUMPY", "a NumPy .npy file", _LOAD_WITH_NUMPY),
    (rb"PK\x03\x04.{26}[^\0]{1,200}?\.npy", "a NumPy .npz archive", _LOAD_WITH_NUMPY),
    (rb"PK\x03\x04.*?xl/workbook", "an Excel .xlsx workbook", _SAVE_AS_CSV),
    (rb"PK\x03\x04.*?opendocument\.spreadsheet", "an OpenDocument spreadsheet", _SAVE_AS_CSV),
    (rb"\xd0\xcf\x11\xe0", "an Office file, such as an Excel .xls workbook", _SAVE_AS_CSV),
    (rb"PK\x03\x04", "a ZIP archive, or a workbook such as .xlsx", f"unpack it, or {_SAVE_AS_CSV}"),
    (rb"\x1f\x8b", "compressed with gzip", "unpack it, or pass gzip.open(path)"),
)
_LISTS_OF_EDGES = {
    "a DIMACS .gr file": re.compile(r"p\s+sp\s+[0-9]+\s+[0-9]+"),
    "a TNTP road network": re.compile(r"<NUMBER OF LINKS>.*", re.IGNORECASE),
}
_MAX_COMMENTS = 100  # Lines before those that show such a list.


@dataclass(frozen=True)
class DrawnMap:
    """A grid, and what else the command line wants to know of its file.

    Attributes:
        rim: For thin walls, their :meth:`ThinMaze.rim`, which a grid has no place for.
        inside: If the margin was walled, the columns of each row that are not in it.
    """

    grid: Grid
    rim: list[tuple[Cell, bool]] | None = None
    inside: list[range] | None = None
    is_picture: bool = False


def read_drawn_map(source: Source, key: Key, inside: bool = False) -> DrawnMap:
    """Read a map of any kind. With ``inside``, the margin around its walls becomes wall."""
    content = read_source(source)
    if isinstance(content, bytes) and is_picture(content):
        drawn = DrawnMap(read_picture(content, key), is_picture=not key.costs)
    else:
        drawn = _read_text(_lines_of(content), key)
    if not inside or drawn.rim:
        return drawn
    columns = columns_inside(drawn.grid)
    return replace(drawn, grid=walled_outside(drawn.grid, columns), inside=columns)


def _lines_of(content: str | bytes) -> list[str]:
    """The lines of a file, unless it is of a kind that is known to hold no map."""
    for signature, kind, remedy in _OTHER_FILES:
        if isinstance(content, bytes) and re.match(signature, content, re.DOTALL):
            raise ParseError(f"this is {kind}, not text; {remedy}", 1)
    lines = split_lines(content)
    for number, line in enumerate(lines[:_MAX_COMMENTS], 1):
        for kind, header in _LISTS_OF_EDGES.items():
            if header.fullmatch(line.strip()):
                raise ParseError(
                    f"this is {kind}, which lists edges and is no grid; "
                    "pass each (from, to, cost) to Graph.from_edges, with directed=True",
                    number,
                )
    return lines


def _read_text(whole_file: list[str], key: Key) -> DrawnMap:
    filled = [at for at, line in enumerate(whole_file) if line.strip()]
    if not filled:
        raise ParseError("the map is empty; it needs at least one row", 1)
    lines = list(enumerate(whole_file, 1))[filled[0] : filled[-1] + 1]
    body = Body(lines) if is_plain(lines, key) else without_title(lines, key)
    drawn = _read_body(body, whole_file, key)
    if body.size:
        body.size.check(drawn.grid)
    return drawn


def _read_body(body: Body, whole_file: list[str], key: Key) -> DrawnMap:
    lines, first = body.lines, body.lines[0][1].strip()
    if moving_ai.HEADER.fullmatch(first) or esri.is_header(first):
        read = esri.read_esri if esri.is_header(first) else moving_ai.read_moving_ai
        return DrawnMap(read([(at, line.strip()) for at, line in lines if line.strip()], key))
    is_settled = is_plain(lines, key) and not (key.walls or key.costs)
    if not is_settled and has_thin_walls(lines, key):
        maze = ThinMaze(lines)
        return DrawnMap(maze.grid(key), maze.rim())
    if not is_settled and (rows := _table_rows(lines, whole_file, key)):
        return DrawnMap(_read_table(rows, body.has_title, key))
    if cells.is_spaced_out(lines, key):
        return DrawnMap(_read_table(cells.by_position(lines), body.has_title, key))
    return DrawnMap(read_characters(lines, whole_file, key))


def _table_rows(lines: list[Line], whole_file: list[str], key: Key) -> list[Row]:
    """The values of a table; or none, if nothing parts the characters of the lines."""
    if cells.has_brackets(lines, key):
        return cells.bracketed(lines)
    separator = cells.separator_in(lines, key)
    if not separator and cells.is_parted_by_blanks(lines, key):
        separator = " "
    above = lines[0][0] - 1
    if separator == "\t" and above and whole_file[above - 1] == "\t" * lines[0][1].count("\t"):
        lines = [(above, whole_file[above - 1]), *lines]  # It is a row of empty values.
    return list(cells.separated(lines, separator)) if separator else []


def _read_table(given: Iterable[Row], has_title: bool, key: Key) -> Grid:
    """Read rows of values as they were cut from the file."""
    raw = list(given)
    clean = {text: cleaned(text) for text in set().union(*(row for _, row in raw))}
    rows: list[Row] = [(line, [clean[text] for text in row]) for line, row in raw]
    rows = without_labels(rows, has_title, key)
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
