"""The page that plays a motion. Its markup and scripts are in the folder ``player``."""

import json
from collections.abc import Iterable, Mapping
from importlib.resources import files
from math import dist
from string import Template
from typing import Any, Literal, Self

from .._errors import printable
from .._world import Grid, Volume
from ._layers import Drawable, Layers, floor_of
from ._pictures import scene_of
from ._scene import Scene

_SCRIPTS = ("motions.js", "view.js", "labels.js", "marks.js", "controls.js")


class Page:
    """A page under construction. Its script knows each state by a number, as a *room*."""

    def __init__(self, scene: Scene, is_board: bool) -> None:
        self.scene, self._is_board = scene, is_board
        self._numbers: dict[Any, int] = {}

    @classmethod
    def of(cls, world: Drawable, layers: Layers) -> Self:
        """A page over the picture of a world."""
        return cls(scene_of(world, layers), isinstance(floor_of(world), Grid | Volume))

    def room(self, state: Any) -> int:
        """The number of a state."""
        return self._numbers.setdefault(state, len(self._numbers))

    def rooms(self, states: Iterable[Any]) -> list[int]:
        """The numbers of some states."""
        return list(map(self.room, states))

    def text(
        self,
        kind: Literal["ants", "replay", "agents", "fleet", "people", "timed"],
        turns: int,
        moves: Iterable[tuple[Any, Any]],
        motion: Mapping[str, object],
    ) -> str:
        """The whole page. ``motions.js`` says what the ``motion`` of each kind must hold."""
        scene, folder = self.scene, files("gridroute.draw") / "player"
        data = {
            **motion,
            "kind": kind,
            "turns": turns,
            "isBoard": self._is_board,
            "radius": scene.unit * 0.38 if self._is_board else max(scene.unit * 0.45, 7),
            "spacing": self._spacing(moves),
            "rooms": [
                [*(round(x, 1) for x in scene.place(state)), printable(str(state))]
                for state in self._numbers
            ],
        }
        return Template((folder / "page.html").read_text("utf-8")).substitute(
            kind=kind,
            picture=scene.document(),
            # No name may end the script.
            data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
            script="\n".join((folder / name).read_text("utf-8") for name in _SCRIPTS),
        )

    def _spacing(self, moves: Iterable[tuple[Any, Any]]) -> float:
        """How far apart movers usually are at the least: the short moves set it."""
        place = self.scene.place
        lengths = sorted(filter(None, (dist(place(a), place(b)) for a, b in set(moves))))
        return min([self.scene.spacing, *lengths[len(lengths) // 5 :][:1]])
