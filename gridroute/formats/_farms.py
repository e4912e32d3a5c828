"""Ant farms in files."""

from .._crowds.lemin import Farm
from .._crowds.lemin.parse import Dialect, parse_farm
from .._world.readers.text import Source, read_source


def read_farm(path: Source, *, dialect: Dialect = None) -> Farm:
    """Read an ant farm from a lem-in file, as :func:`parse_farm` does from text.

    Args:
        path: A path, or an open file.
        dialect: As for :func:`parse_farm`.

    Returns:
        The :class:`~gridroute.Farm`.

    Raises:
        ParseError: A line is malformed, or the ants, the start or the end are missing.

    Example:
        >>> import io
        >>> from gridroute.formats import read_farm
        >>> read_farm(io.StringIO("2\\n##start\\na 0 0\\n##end\\nb 1 0\\na-b")).ants
        2
    """
    return parse_farm(read_source(path), dialect=dialect)
