"""Readers and writers for other people's file formats.

Each ``read_`` function takes a path or an open file, in text or binary mode. A fault in the
content raises :class:`~gridroute.ParseError`, and a file that cannot be opened ``OSError``.
"""

from .._crowds.lemin.judge import Verdict, check_moves
from .._crowds.lemin.parse import parse_farm
from .._crowds.lemin.write import format_farm
from ._castle import read_castle
from ._farms import read_farm
from ._maps import read_map
from ._scenarios import Scenario, read_scenarios
from ._volumes import read_volume, read_volume_scenarios

__all__ = [
    "Scenario",
    "Verdict",
    "check_moves",
    "format_farm",
    "parse_farm",
    "read_castle",
    "read_farm",
    "read_map",
    "read_scenarios",
    "read_volume",
    "read_volume_scenarios",
]
