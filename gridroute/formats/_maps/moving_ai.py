"""Moving AI's maps: a header, then a character for each cell."""

import re

from ..._errors import ParseError, show
from ..._world import Grid
from ..._world.readers.characters import lattice_from_text
from ..._world.readers.numbers import check_size
from .._lines import Line, board_rows, check_cells, whole_number
from .key import Key

HEADER = re.compile(r"(type|height|width)\s+(\S+)", re.IGNORECASE)
_TERRAIN = {**dict.fromkeys(".GSgs", 1), **dict.fromkeys("@OTWotw")}


def read_moving_ai(lines: list[Line], key: Key) -> Grid:
    """Read lines that are stripped and not blank, from the header on."""
    height, width, count = _header(lines)
    rows = board_rows(lines[count:], height, width, lines[count - 1][0])
    if len(lines) > count + height:
        raise ParseError(f"the map goes on past its height of {height}", lines[count + height][0])
    texts = [row for _, row in rows]
    legend = {**_TERRAIN, **key.legend}
    if key.named or key.costs:
        costs = {char: key.cost(char, key.named) for char in set().union(*texts)}
        legend = {char: cost for char, cost in costs.items() if cost is not None}
    meaning = "costs are digits" if key.costs else "'. G S' are open and '@ O T W' are walls"
    check_cells(rows, "".join(legend) or "0", meaning)
    # Here S and G are kinds of terrain, not marks to find.
    return Grid(lattice_from_text(texts, legend, rows[0][0]))


def _header(lines: list[Line]) -> tuple[int, int, int]:
    """The height, the width, and how many lines the header takes."""
    sizes: dict[str, int] = {}
    for count, (number, line) in enumerate(lines, 1):  # noqa: B007
        header = HEADER.fullmatch(line)
        if not header:
            break
        if (name := header[1].lower()) in sizes:
            raise ParseError(f"the {name} is given twice", number)
        if name != "type":
            sizes[name] = whole_number(header[2], f"the {name}", number, least=1)
    if line.lower() != "map" or len(sizes) < 2:
        raise ParseError(f"expected height, width and then 'map', but found {show(line)}", number)
    check_size((sizes["height"], sizes["width"]), number)
    return sizes["height"], sizes["width"], count
