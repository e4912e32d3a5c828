"""Moving AI's scenario files."""

from dataclasses import dataclass

from .._errors import ParseError
from .._world import Cell
from .._world.readers.text import Source
from ._lines import filled_lines, length_in, read_lines, whole_number, without_version


@dataclass(frozen=True)
class Scenario:
    """One query of a scenario file.

    Attributes:
        bucket: The file's group for queries of about this length.
        map_name: The map, as the file names it.
        height: The map's number of rows.
        width: The map's number of columns.
        start: ``(row, column)``; the file has x, the column, first.
        goal: ``(row, column)``.
        length: The published cost, for ``Step(grid, diagonals="both-open")``.

    Example:
        >>> import io
        >>> from gridroute.formats import read_scenarios
        >>> (query,) = read_scenarios(io.StringIO("version 1\\n0 a.map 8 4 7 0 5 3 3.83"))
        >>> query.map_name, query.height, query.width
        ('a.map', 4, 8)
    """

    bucket: int
    map_name: str
    height: int
    width: int
    start: Cell
    goal: Cell
    length: float


def read_scenarios(path: Source) -> list[Scenario]:
    """Read a Moving AI ``.scen`` file, with tabs or spaces between its columns.

    Args:
        path: A path, or an open file.

    Returns:
        A :class:`Scenario` for each query, in order.

    Raises:
        ParseError: A line does not have the nine columns, or a cell is off the stated map.

    Example:
        >>> import io
        >>> from gridroute.formats import read_scenarios
        >>> (query,) = read_scenarios(io.StringIO("version 1\\n0 a.map 8 4 7 0 5 3 3.83"))
        >>> query.start, query.goal, query.length
        ((0, 7), (3, 5), 3.83)
    """
    lines = without_version(filled_lines(read_lines(path)))
    return [_scenario(line, number) for number, line in lines]


def _scenario(line: str, number: int) -> Scenario:
    head, *fields = line.rsplit(None, 7)  # The map's name may hold spaces.
    bucket, *name = head.split(None, 1)
    if len(fields) < 7 or not name:
        raise ParseError(
            "expected nine columns: bucket, map, width, height, start x, y, goal x, y, length",
            number,
        )
    width = whole_number(fields[0], "the width", number, least=1)
    height = whole_number(fields[1], "the height", number, least=1)
    start, goal = (
        (
            whole_number(y, f"the {end}'s y", number, most=height - 1),
            whole_number(x, f"the {end}'s x", number, most=width - 1),
        )
        for end, (x, y) in (("start", fields[2:4]), ("goal", fields[4:6]))
    )
    length = length_in(fields[6], number)
    group = whole_number(bucket, "the bucket", number)
    return Scenario(group, name[0], height, width, start, goal, length)
