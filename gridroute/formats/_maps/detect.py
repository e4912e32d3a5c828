"""Telling the kinds of map apart."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import dropwhile

from ..._errors import InvalidInputError, ParseError, show
from ..._world import Cell, Grid
from ..._world.readers.text import Source, read_source, split_lines
from .._lines import Line
from . import cells, esri, moving_ai
from .characters import is_plain, read_characters
from .headers import Skips, without_headers
from .key import Key, Row
from .other_files import check_holds_map, check_not_binary
from .outline import columns_inside, is_framed, walled_outside
from .picture import is_picture, is_tiff, read_picture
from .raster import read_raster
from .thin import ThinMaze, has_thin_walls
from .titles import Body, without_title

_CODE_FENCE = re.compile(r"\s*```\w*\s*")


@dataclass(frozen=True)
class DrawnMap:
    """A grid, and what else the command line wants to know of its file.

    Attributes:
        rim: For thin walls, their :meth:`ThinMaze.rim`, which a grid has no place for.
        inside: For a maze with a margin, the columns of each row that are not in that margin.
    """

    grid: Grid
    rim: list[tuple[Cell, bool]] | None = None
    inside: list[range] | None = None

    def with_margin(self, is_walled: bool | None) -> "DrawnMap":
        """The map with its margin walled or left open. For a framed maze that must be said."""
        if is_walled is None and self.inside:
            raise InvalidInputError(
                "this maze has a margin, so a route could go round the outside; "
                "pass inside=True to wall the margin, or inside=False to leave it open"
            )
        if not is_walled or self.rim:
            return replace(self, inside=None)
        inside = self.inside or columns_inside(self.grid)
        return replace(self, grid=walled_outside(self.grid, inside), inside=inside)


def read_drawn_map(source: Source, key: Key, skips: Skips, threshold: float | None) -> DrawnMap:
    """Read a map of any kind."""
    content = read_source(source)
    is_image = isinstance(content, bytes) and is_picture(content)
    if threshold is not None and (key.costs or not is_image):
        raise InvalidInputError("a threshold is for the brightness of a picture, and this is none")
    if isinstance(content, str):
        return _read_text(split_lines(content), key, skips)
    if not is_image:
        check_not_binary(content)
        return _read_text(split_lines(content), key, skips)
    if any(skips):
        raise InvalidInputError("a picture has no lines or columns to skip; crop it instead")
    if key.costs and is_tiff(content):
        return DrawnMap(read_raster(source, content))
    grid = read_picture(content, key, threshold)
    inside = columns_inside(grid)
    return DrawnMap(grid, inside=inside if is_framed(grid, inside) else None)


def _read_text(whole_file: list[str], key: Key, skips: Skips) -> DrawnMap:
    skipped = min(skips.rows or 0, len(whole_file))
    whole_file = [""] * skipped + whole_file[skipped:]
    check_holds_map(whole_file)
    lines = _without_code_fence(_trimmed(list(enumerate(whole_file, 1))))
    body = without_title(lines, key) if skips.rows is None else Body(lines)
    has_title = body.lines[0] != lines[0] or skipped > 0
    lines = _without_tabs(body.lines, key) if skips.columns is None else body.lines
    drawn = _read_body(lines, whole_file, key, skips, has_title)
    body.check_size(drawn.grid)
    return drawn


def _read_body(
    lines: list[Line], whole_file: list[str], key: Key, skips: Skips, has_title: bool
) -> DrawnMap:
    first = lines[0][1].strip()
    if moving_ai.HEADER.fullmatch(first) or esri.is_header(first):
        if skips.columns:
            raise InvalidInputError("this file states its size, so it has no columns to skip")
        read = esri.read_esri if esri.is_header(first) else moving_ai.read_moving_ai
        return DrawnMap(read([(at, line.strip()) for at, line in lines if line.strip()], key))
    is_settled = is_plain(lines, key) and not (key.named or key.costs)
    is_thin = not is_settled and has_thin_walls(lines, key)
    if not (is_settled or is_thin) and (rows := _table_rows(lines, key)):
        return DrawnMap(_read_table(rows, key, skips, has_title))
    if not is_thin and cells.is_spaced_out(lines, key):
        return DrawnMap(_read_table(cells.by_position(lines), key, skips, has_title))
    if skips.columns:
        lines = _trimmed([(number, line[skips.columns :]) for number, line in lines])
        return _read_body(lines, whole_file, key, skips._replace(columns=0), has_title)
    if is_thin:
        maze = ThinMaze(lines)
        return DrawnMap(maze.grid(key), maze.rim())
    return DrawnMap(read_characters(lines, whole_file, key, skips))


def _table_rows(lines: list[Line], key: Key) -> list[Row]:
    """The values of a table; or none, if nothing parts the characters of the lines."""
    if cells.has_brackets(lines[0][1], key):
        return cells.bracketed(lines)
    separator = cells.separator_in(lines, key)
    return [(number, cells.split(line, separator)) for number, line in lines if separator]


def _read_table(given: Iterable[Row], key: Key, skips: Skips, has_title: bool) -> Grid:
    """Read rows of values as they were cut from the file."""
    rows = without_headers(cells.cleaned_rows(given), key, skips, has_title)
    width, values = len(rows[0][1]), set[str]().union(*(row for _, row in rows))
    faulty = {value for value in values if not cells.is_value(value)}
    for line, row in rows:
        if len(row) != width:
            raise ParseError(
                f"this row has {len(row)} cells and the first has {width}; "
                "all rows must be equally long",
                line,
            )
        if faulty and (value := next((value for value in row if value in faulty), None)):
            raise ParseError(f"{show(value)} is not one number, word or character", line)
    if "" in values and not any("" in row for _, row in rows if any(row)):
        _check_no_gap(rows)
    return key.grid(rows)


def _check_no_gap(rows: list[Row]) -> None:
    """An empty row is open cells only in a table that leaves other cells empty too."""
    for line, row in dropwhile(lambda it: not any(it[1]), rows):
        if not any(row):
            raise ParseError(
                "this row has only empty values; remove it, or if it is a row, fill its cells", line
            )


def _trimmed(lines: list[Line]) -> list[Line]:
    filled = [at for at, (_, line) in enumerate(lines) if line.strip()]
    if not filled:
        raise ParseError("the map is empty; it needs at least one row", 1)
    return lines[filled[0] : filled[-1] + 1]


def _without_code_fence(lines: list[Line]) -> list[Line]:
    """Drop the two lines of backticks that a map is copied with from Markdown."""
    if not _CODE_FENCE.fullmatch(lines[-1][1]):
        return lines
    return _trimmed([line for line in lines if not _CODE_FENCE.fullmatch(line[1])])


def _without_tabs(lines: list[Line], key: Key) -> list[Line]:
    """Drop the tabs that all the rows begin with."""
    tabs = min(len(line) - len(line.lstrip("\t")) for _, line in lines if line.strip())
    if not tabs or key.names("\t"):
        return lines
    return [(number, line[tabs:]) for number, line in lines]
