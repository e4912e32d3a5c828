"""A path through time as a page, among its doors and the others who move."""

from itertools import chain, pairwise
from math import ceil, floor, inf, log10
from typing import Any

from .._costs import ROUNDING
from .._rules.timed import Timed
from .._world import Path
from .._world.path import leaving_of
from ._layers import layers_of
from ._player import Stage
from ._scene import route_colour

_SHORTEST, _LONGEST = 2, 2000  # A trip of another length is played in turns of a power of ten.


def timed_page(stage: Stage, path: Path[Any]) -> str:
    """Play a path. On any other world than a ``Timed``, nothing else moves."""
    timed: Any = stage.world if isinstance(stage.world, Timed) else None
    movers, patrols, closed = (timed.movers, timed.patrols, timed.closed) if timed else ((), (), {})
    page = stage.page(layers_of(stage.world, [path], None, None))
    pace = 1 if movers or patrols else _pace(path.cost)
    motion = {
        "leaving": leaving_of(path),
        "pace": pace,
        "traveller": {
            "track": page.rooms(path.states),
            "times": path.costs,
            "colour": route_colour(0),
        },
        "others": [
            {"track": page.rooms(track), "isPatrol": number >= len(movers)}
            for number, track in enumerate([*movers, *patrols])
        ],
        "doors": [
            {"room": page.room(place), "spans": [list(map(_finite, span)) for span in spans]}
            for place, spans in (closed or {}).items()
        ],
    }
    moves = chain.from_iterable(map(pairwise, [path.states, *movers, *patrols]))
    return page.text("timed", ceil(path.cost / pace * (1 - ROUNDING)), moves, motion)


def _pace(length: float) -> float:
    """The time that one turn stands for."""
    is_plain = length in (0, 1) or _SHORTEST <= length <= _LONGEST
    return 1 if is_plain else 10.0 ** (floor(log10(length)) - 1)


def _finite(time: float) -> float:
    return max(-1e300, time) if time < inf else 1e300
