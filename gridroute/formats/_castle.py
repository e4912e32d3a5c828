"""HackerRank's "Castle on the Grid"."""

from .._errors import ParseError
from .._world import Cell, Grid
from .._world.readers.characters import FLOORS, WALLS
from .._world.readers.numbers import check_size
from .._world.readers.text import Source
from ._lines import board_rows, check_cells, filled_lines, read_lines, whole_number

_FIELDS = ("the start's row", "the start's column", "the goal's row", "the goal's column")


def read_castle(path: Source) -> tuple[Grid, Cell, Cell]:
    """Read HackerRank's input: the size, that many rows of ``.`` and ``X``, and four numbers.

    Args:
        path: A path, or an open file.

    Returns:
        The grid, the start and the goal: the arguments of :func:`~gridroute.minimum_moves`.

    Raises:
        ParseError: The board does not have its stated size, or an end is missing or off it.

    Example:
        >>> import io
        >>> from gridroute import minimum_moves
        >>> from gridroute.formats import read_castle
        >>> minimum_moves(*read_castle(io.StringIO("3\\n.X.\\n.X.\\n...\\n0 0 0 2")))
        3
    """
    (first, header), *lines = filled_lines(read_lines(path)) or [(1, "")]
    size = whole_number(header, "the size of the board", first, least=1)
    check_size((size, size), first)
    rows = board_rows(lines, size, size, first)
    check_cells(rows, WALLS + FLOORS, "'.' is open and 'X' is a wall")
    words = [(number, word) for number, line in lines[size:] for word in line.split()]
    if len(words) != len(_FIELDS):
        raise ParseError(
            f"expected four numbers after the {size} rows (the row and column of the start and "
            f"of the goal), but found {len(words)} words",
            words[0][0] if words else rows[-1][0],
        )
    a, b, c, d = (
        whole_number(word, what, number, most=size - 1)
        for (number, word), what in zip(words, _FIELDS, strict=True)
    )
    return Grid.from_text([row for _, row in rows]), (a, b), (c, d)
