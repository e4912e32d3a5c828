"""Maps: Moving AI's format, and plain text."""

import re
from collections.abc import Mapping
from dataclasses import replace

from .._errors import ParseError, show
from .._world import Grid
from .._world.rows import WALLS, check_legend, check_size, lattice_from_text
from .._world.text import Source
from ._lines import Line, board_rows, check_cells, filled_lines, read_lines, whole_number

Legend = Mapping[str, float | None]

_HEADER = re.compile(r"(type|height|width)\s+(\S+)", re.IGNORECASE)
_TERRAIN: Legend = {**dict.fromkeys(".GSgs", 1), **dict.fromkeys("@OTWotw")}


def read_map(path: Source, *, legend: Legend | None = None) -> Grid:
    """Read a Moving AI ``.map`` file, or a map in plain text.

    In a Moving AI map ``. G S`` are open and ``@ O T W`` are walls. Plain text is read as by
    :meth:`Grid.from_text <gridroute.Grid.from_text>`, less the blank lines around the map and
    any spaces that trail its rows.

    Args:
        path: The file.
        legend: A cost for some characters, or ``None`` for a wall. If it has the space,
            trailing spaces are cells.

    Raises:
        ParseError: The map is ragged, too large, not of its stated size, or has an unknown cell.

    Example:
        >>> read_map(io.StringIO("type octile\\nheight 1\\nwidth 3\\nmap\\n.T.")).to_rows()
        [[1, inf, 1]]
    """
    check_legend(legend)
    lines = read_lines(path)
    filled = filled_lines(lines)
    if filled and _HEADER.fullmatch(filled[0][1]):
        return _moving_ai(filled, {**_TERRAIN, **(legend or {})})
    return _plain(lines, filled, legend)


def _moving_ai(lines: list[Line], legend: Legend) -> Grid:
    sizes: dict[str, int] = {}
    for count, (number, line) in enumerate(lines, 1):  # noqa: B007
        header = _HEADER.fullmatch(line)
        if not header:
            break
        if (key := header[1].lower()) in sizes:
            raise ParseError(f"the {key} is given twice", number)
        if key != "type":
            sizes[key] = whole_number(header[2], f"the {key}", number, least=1)
    if line.lower() != "map" or len(sizes) < 2:
        raise ParseError(f"expected height, width and then 'map', but found {show(line)}", number)
    height, width = sizes["height"], sizes["width"]
    check_size(height, width, number)
    rows = board_rows(lines[count:], height, width, number)
    if len(lines) > count + height:
        raise ParseError(f"the map goes on past its height of {height}", lines[count + height][0])
    check_cells(rows, "".join(map(str, legend)), "'. G S' are open and '@ O T W' are walls")
    # Here S and G are kinds of ground, not marks to find.
    return replace(Grid.from_text([row for _, row in rows], legend=legend), _letters=())


def _plain(lines: list[str], filled: list[Line], legend: Legend | None) -> Grid:
    if not filled:
        raise ParseError("the map is empty; it needs at least one row", 1)
    first, end = filled[0][0] - 1, filled[-1][0]
    rows = lines[first:end]
    if " " in (legend or ()) or not _spaces_trail(rows, first + 1):
        # Spaces are cells, so a row of them at the top or bottom belongs to the map.
        while first and lines[first - 1] == " " * len(rows[0]):
            first -= 1
        while end < len(lines) and lines[end] == " " * len(rows[0]):
            end += 1
        rows = lines[first:end]
    else:
        rows = [row.rstrip() for row in rows]
    return Grid(
        lattice_from_text(rows, legend, first + 1), tuple(rows), _legend="".join(legend or ())
    )


def _spaces_trail(rows: list[str], first_line: int) -> bool:
    """Whether any space at the end of the rows is mere padding, and not open cells."""
    bare = [row.rstrip() for row in rows]
    even = len(set(map(len, rows))) == 1
    if not even:
        return True
    if any(row == stripped for row, stripped in zip(rows, bare, strict=True)):
        return not any(" " in row for row in rows)
    if len(set(map(len, bare))) == 1:
        other_floor = any(floor in row for row in bare for floor in ".-_")
        walled = all(row[-1] in WALLS for row in bare)
        if other_floor or walled or not any(" " in row for row in bare):
            return True
    raise ParseError(
        "every row ends in spaces, which may be open cells or padding; remove them, "
        "or give the space a cost in a legend to keep them as cells",
        first_line,
        len(bare[0]) + 1,
    )
