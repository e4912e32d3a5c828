"""Maps as people save them: one detector, and a small reader for each kind of file."""

from ..._arguments import check_flag
from ..._world import Grid
from ..._world.readers.text import Source
from .detect import read_drawn_map
from .key import Key, Legend


def read_map(
    path: Source,
    *,
    legend: Legend | None = None,
    walls: str | None = None,
    costs: bool = False,
    inside: bool = False,
) -> Grid:
    """Read a map: characters, a table, thin walls, a picture, a raster or a Moving AI file.

    The content tells the kinds apart, not the file's name. :doc:`/files` describes each one.

    Args:
        path: The file.
        legend: A cost for some characters, or ``None`` for a wall. If it names a table's
            separator, or one of ``+ - |``, each character of the file is a cell.
        walls: The characters that are walls; everything else is open. For a table, the values,
            separated by commas. For a picture, ``"black"`` leaves dark colours open, and
            ``"dark"`` makes walls of them.
        costs: Read numbers as :meth:`Grid.from_costs <gridroute.Grid.from_costs>` does. It
            excludes ``legend`` and ``walls``. A raster's no-data cells are walls.
        inside: Make walls of the margin around a maze, so that no route goes round the outside.

    Returns:
        The :class:`~gridroute.Grid`, with the letters of the file, and with fences for thin walls.

    Raises:
        ParseError: The map is ragged, too large or not of its stated size; it has an unknown
            cell, or numbers that no option explains; or it is a picture, and Pillow is missing.
        InvalidInputError: The options contradict each other, or have no meaning for a picture.

    Warns:
        UserWarning: A line or a column that could be cells is skipped as a label; spaces that seem
            to part or indent the cells are read as open; or a picture has dark colours.

    Example:
        >>> import io
        >>> from gridroute.formats import read_map
        >>> read_map(io.StringIO("0,1,0\\n0,0,0"), walls="1").to_rows()
        [[1, inf, 1], [1, 1, 1]]
        >>> sorted(read_map(io.StringIO("+--+--+\\n|S |G |\\n+--+--+")).fences)
        [((0, 0), (0, 1))]
    """
    return read_drawn_map(
        path, Key.checked(legend, walls, costs), check_flag("inside", inside)
    ).grid
