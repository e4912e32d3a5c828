"""Maps with a character for each cell."""

from ..._errors import ParseError
from ..._world import Grid
from ..._world.readers.characters import WALLS, default_cost, lattice_from_text
from .._lines import Line
from .headers import Skips, counts, either
from .key import Key


def is_plain(lines: list[Line], key: Key) -> bool:
    """Whether the lines are a rectangle of characters that each have a meaning as they stand."""
    bare = [line.rstrip() for _, line in lines]
    is_even = len(set(map(len, bare))) == 1 or len({len(line) for _, line in lines}) == 1
    chars = set().union(*bare)
    return is_even and all(key.names(char) or default_cost(char) is not None for char in chars)


def read_characters(lines: list[Line], whole_file: list[str], key: Key, skips: Skips) -> Grid:
    """Read the lines of the map, and any rows of spaces that touch it in the file."""
    if not (key.names(" ") or any(" " in line.strip() for _, line in lines)):
        lines = [line for line in lines if line[1].strip()]  # No row is made of spaces.
    rows, first_line = [line for _, line in lines], lines[0][0]
    side = [row[:1] for row in rows]
    if skips.columns is None and len(side) > 2 and counts(side) and (key.named or key.costs):
        raise either("the first column counts from 0, and", first_line, skip_columns=1)
    if key.names(" ") or not _spaces_trail(rows, first_line):
        blank = " " * len(rows[0])
        above = _count_leading(whole_file[: first_line - 1][::-1], blank)
        below = _count_leading(whole_file[lines[-1][0] :], blank)
        rows, first_line = [blank] * above + rows + [blank] * below, first_line - above
    else:
        rows = [row.rstrip() for row in rows]
    try:
        return Grid(
            lattice_from_text(rows, _legend(rows, first_line, key), first_line), tuple(rows)
        )
    except ParseError as error:  # It has counted rows, and not the empty lines between them.
        numbers = dict(enumerate((number for number, _ in lines), lines[0][0]))
        raise ParseError(error.reason, numbers.get(error.line, error.line), error.column) from None


def _count_leading(lines: list[str], wanted: str) -> int:
    return next((count for count, line in enumerate(lines) if line != wanted), len(lines))


def _legend(rows: list[str], first_line: int, key: Key) -> dict[str, float | None]:
    """The meaning of each character that the options speak of."""
    chars = set().union(*rows)
    costs = {char: key.cost(char, key.named) for char in chars}
    if None in costs.values() and len(set(map(len, rows))) == 1:
        for line, row in enumerate(rows, first_line):
            for column, char in enumerate(row, 1):
                if costs[char] is None:
                    raise ParseError(key.fault(char, chars), line, column)
    if not (key.named or key.costs):
        return dict(key.legend)
    return {
        char: cost for char, cost in costs.items() if char != " " or key.names(" ") or key.floors
    }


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
        "or keep them as cells with legend={' ': 1}",
        first_line,
        len(bare[0]) + 1,
    )
