"""The page that plays a motion. Its markup and scripts are in the folder ``player``."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib.resources import files
from math import dist
from string import Template
from typing import Any, Literal, NamedTuple

from .._errors import printable
from .._world import Grid, Volume
from ._layers import Drawable, Layers, Positions, floor_of
from ._pictures import scene_of
from ._scene import Point, Scene

_SCRIPTS = ("motions.js", "view.js", "labels.js", "marks.js", "controls.js")


class Stage(NamedTuple):
    """A world to play something in, with any positions of its nodes."""

    world: Drawable
    positions: Positions | None = None

    def page(self, layers: Layers) -> "Page":
        """A page over the picture of the world."""
        scene = scene_of(self.world, replace(layers, positions=self.positions))
        return Page(scene, isinstance(floor_of(self.world), Grid | Volume))


class Page:
    """A page under construction. Its script knows each state by a number, as a *room*."""

    def __init__(self, scene: Scene, is_board: bool) -> None:
        self.scene, self._is_board = scene, is_board
        self._numbers: dict[Any, int] = {}

    def room(self, state: Any) -> int:
        """The number of a state."""
        return self._numbers.setdefault(state, len(self._numbers))

    def rooms(self, states: Iterable[Any]) -> list[int]:
        """The numbers of some states."""
        return list(map(self.room, states))

    def text(
        self,
        kind: Literal["ants", "replay", "agents", "fleet", "people", "timed", "search"],
        turns: int,
        moves: Iterable[tuple[Any, Any]],
        motion: Mapping[str, object],
    ) -> str:
        """The whole page. ``motions.js`` says what the ``motion`` of each kind must hold."""
        scene, folder = self.scene, files("gridroute.draw") / "player"
        moves = dict.fromkeys(moves)
        lines = {move: scene.line(*move) for move in moves} if scene.way else {}
        bends = {
            ",".join(map(str, self.rooms(move))): rounded(line[1:-1])
            for move, line in lines.items()
            if len(line) > 2
        }
        data = {
            "bends": bends,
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
        lengths = sorted(filter(None, (dist(place(a), place(b)) for a, b in moves)))
        return min([self.scene.spacing, *lengths[len(lengths) // 5 :][:1]])


def rounded(points: Iterable[Point]) -> list[list[float]]:
    """Some points as a page has them."""
    return [[round(x, 1), round(y, 1)] for x, y in points]
