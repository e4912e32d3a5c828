"""Telling the kinds of map apart."""

from dataclasses import dataclass

from ..._errors import InvalidInputError, ParseError
from ..._world import Cell, Grid
from ..._world.readers.text import Source, read_source, split_lines
from .._lines import Line
from . import cells
from .characters import is_plain, read_characters
from .key import Key, Row
from .moving_ai import HEADER, read_moving_ai
from .picture import is_picture, read_picture
from .preamble import without_preamble
from .table import read_table
from .thin import ThinMaze, has_thin_walls


@dataclass(frozen=True)
class DrawnMap:
    """A grid, and for thin walls their :meth:`ThinMaze.rim`, which a grid has no place for."""

    grid: Grid
    rim: list[tuple[Cell, bool]] | None = None


def read_drawn_map(source: Source, key: Key) -> DrawnMap:
    """Read a map of any kind."""
    content = read_source(source)
    if isinstance(content, bytes) and is_picture(content):
        if key.legend or key.walls or key.costs:
            raise InvalidInputError(
                "in a picture dark is a wall and light is open; it takes no legend, walls or costs"
            )
        return DrawnMap(read_picture(content))
    whole_file = split_lines(content)
    lines = _without_margins(whole_file)
    lines, size = (lines, None) if is_plain(lines, key) else without_preamble(lines, key)
    drawn = _read_text(lines, whole_file, key)
    if size:
        size.check(drawn.grid)
    return drawn


def _without_margins(lines: list[str]) -> list[Line]:
    filled = [at for at, line in enumerate(lines) if line.strip()]
    if not filled:
        raise ParseError("the map is empty; it needs at least one row", 1)
    return list(enumerate(lines, 1))[filled[0] : filled[-1] + 1]


def _read_text(lines: list[Line], whole_file: list[str], key: Key) -> DrawnMap:
    if HEADER.fullmatch(lines[0][1].strip()):
        filled = [(number, line.strip()) for number, line in lines if line.strip()]
        return DrawnMap(read_moving_ai(filled, key))
    is_settled = is_plain(lines, key) and not (key.walls or key.costs)
    if not is_settled and has_thin_walls(lines, key):
        maze = ThinMaze(lines)
        return DrawnMap(maze.grid(key), maze.rim())
    if not is_settled and (rows := _table_rows(lines, key)):
        return DrawnMap(read_table(rows, key))
    if cells.is_spaced_out(lines, key):
        return DrawnMap(read_table(cells.by_position(lines), key))
    return DrawnMap(read_characters(lines, whole_file, key))


def _table_rows(lines: list[Line], key: Key) -> list[Row]:
    """The values of a table; or none, if nothing parts the characters of the lines."""
    if cells.has_brackets(lines, key):
        return cells.bracketed(lines)
    separator = cells.separator_in(lines, key)
    if not separator and cells.is_parted_by_blanks(lines, key):
        separator = " "
    return list(cells.separated(lines, separator)) if separator else []
