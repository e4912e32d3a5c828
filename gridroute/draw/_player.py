"""The page that plays a motion. Its markup and scripts are in the folder ``player``.

Movers are handed to the script as *streams*: a track, and a number of movers that set out along
it one turn apart. An agent is a stream of one. So the page does not grow with the ants.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import pairwise
from math import dist
from string import Template
from typing import Any, Literal

from .._errors import printable
from ._scene import Scene

_SCRIPTS = ("streams.js", "view.js", "marks.js", "controls.js")


@dataclass(frozen=True)
class Stream:
    """Movers that share a track. Each stands for ``weight``; the first sets out at ``delay``.

    Each move of the track takes ``pace`` turns.
    """

    track: Sequence[Any]
    colour: str
    count: int = 1
    name: str | None = None
    delay: int = 0
    weight: int = 1
    pace: int = 1


@dataclass(frozen=True)
class Motion:
    """What a page plays. The ``ends`` are the ants' start and end, or the exits of people.

    A ``fault`` is shown on the last turn, at ``fault_rooms``: where the ant is, and where it
    asked to go.
    """

    kind: Literal["ants", "agents", "people"]
    turns: int
    total: int
    streams: Sequence[Stream]
    ends: Sequence[Any] = ()
    fault: str = ""
    fault_rooms: Sequence[Any] = ()
    homes: Mapping[Any, int] = field(default_factory=dict)


def page(scene: Scene, motion: Motion, red_rings: str = "bottleneck") -> str:
    """The whole page. ``red_rings`` is what its legend calls them."""
    folder = files("gridroute.draw") / "player"
    data = json.dumps(_data(scene, motion), separators=(",", ":"))
    return Template((folder / "page.html").read_text("utf-8")).substitute(
        kind=motion.kind,
        red=red_rings,
        picture=scene.document(),
        data=data.replace("<", "\\u003c"),  # No name may end the script.
        script="\n".join((folder / name).read_text("utf-8") for name in _SCRIPTS),
    )


def _data(scene: Scene, motion: Motion) -> dict[str, object]:
    numbers: dict[Any, int] = {}

    def numbered(rooms: Sequence[Any]) -> list[int]:
        return [numbers.setdefault(room, len(numbers)) for room in rooms]

    return {
        "kind": motion.kind,
        "turns": motion.turns,
        "total": motion.total,
        "radius": max(scene.unit * 0.45, 7) if motion.kind == "ants" else scene.unit * 0.38,
        "spacing": _spacing(scene, motion.streams),
        "ends": numbered(motion.ends),
        "homes": list(zip(numbered(list(motion.homes)), motion.homes.values(), strict=True)),
        "streams": [{**vars(it), "track": numbered(it.track)} for it in motion.streams],
        "fault": {"text": motion.fault, "rooms": numbered(motion.fault_rooms)},
        "rooms": [
            [*(round(x, 1) for x in scene.place(room)), printable(str(room))] for room in numbers
        ],
    }


def _spacing(scene: Scene, streams: Sequence[Stream]) -> float:
    """How far apart movers usually are at the least: the short moves set it."""
    moves = {move for stream in streams for move in pairwise(stream.track)}
    lengths = sorted(filter(None, (dist(scene.place(a), scene.place(b)) for a, b in moves)))
    return min([scene.spacing, *lengths[len(lengths) // 5 :][:1]])
