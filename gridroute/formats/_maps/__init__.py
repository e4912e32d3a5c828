"""Maps as people save them: one detector, and a small reader for each kind of file."""

from ..._arguments import check_amount, check_count, check_flag
from ..._errors import InvalidInputError
from ..._world import Grid
from ..._world.readers.text import Source
from .detect import DrawnMap, read_drawn_map
from .headers import Skips
from .key import Key, Legend


def read_map(
    path: Source,
    *,
    legend: Legend | None = None,
    walls: str | None = None,
    costs: bool = False,
    inside: bool | None = None,
    floors: str | None = None,
    threshold: float | None = None,
    skip_rows: int | None = None,
    skip_columns: int | None = None,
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
            excludes ``legend``, ``walls`` and ``floors``. A raster's no-data cells are walls.
        inside: Whether to make walls of the margin around a maze, so that no route goes round the
            outside. It must be said for a picture of a framed maze with a margin.
        floors: The opposite of ``walls``: these are open, and everything else is a wall.
        threshold: The brightness, from 0 to 255, below which a pixel is a wall.
        skip_rows: So many lines at the top of the file are labels, and the rest is cells.
        skip_columns: The same for the columns on the left.

    Returns:
        The :class:`~gridroute.Grid`, with the letters of the file, and with fences for thin walls.

    Raises:
        ParseError: The map is ragged, too large or not of its stated size; it has an unknown cell,
            or a part that could be labels or cells; or the package for its kind is missing.
        InvalidInputError: The options contradict each other or have no meaning for the file, or a
            picture has two readings.

    Example:
        >>> import io
        >>> from gridroute.formats import read_map
        >>> read_map(io.StringIO("0,1,0\\n0,0,0"), walls="1").to_rows()
        [[1, inf, 1], [1, 1, 1]]
        >>> sorted(read_map(io.StringIO("+--+--+\\n|S |G |\\n+--+--+")).fences)
        [((0, 0), (0, 1))]
    """
    inside = None if inside is None else check_flag("inside", inside)
    key = Key.checked(legend, walls, floors, costs)
    return drawn_map(path, key, threshold, skip_rows, skip_columns).with_margin(inside).grid


def drawn_map(
    path: Source, key: Key, threshold: float | None, skip_rows: int | None, skip_columns: int | None
) -> DrawnMap:
    """Check the remaining options, and read a map with its margin as it is."""
    rows = None if skip_rows is None else check_count("skip_rows", skip_rows, 0)
    columns = None if skip_columns is None else check_count("skip_columns", skip_columns, 0)
    if threshold is not None and (threshold := check_amount("threshold", threshold)) > 255:
        raise InvalidInputError(f"threshold is a brightness from 0 to 255, not {threshold}")
    return read_drawn_map(path, key, Skips(rows, columns), threshold)
