"""Ant farms in files."""

from .._lemin import Farm
from .._lemin.parse import Dialect, parse_farm
from .._world.text import Source, read_source


def read_farm(path: Source, *, dialect: Dialect = None) -> Farm:
    """Read an ant farm from a lem-in file, as :func:`parse_farm` does from text."""
    return parse_farm(read_source(path), dialect=dialect)
