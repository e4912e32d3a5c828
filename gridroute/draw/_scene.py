"""An SVG picture under construction, and the colours that all pictures share."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise
from typing import Any, TypeAlias

from .._world import Path

Point: TypeAlias = tuple[float, float]
Colour: TypeAlias = tuple[int, ...]

INK, PAPER, ALARM = "#2b3440", "#f7f5f0", "#d11a2a"
_ROUTES = ("#e8590c", "#1c7ed6", "#2f9e44", "#ae3ec9", "#e6a100", "#0c9aa5", "#d6336c", "#5f5fd3")
_HEAT = ((255, 244, 170), (150, 214, 170), (70, 170, 195), (70, 100, 185))
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass
class Scene:
    """A picture in pixels. ``place`` gives a state's centre, and ``unit`` is a state's size.

    ``spacing`` is about the least distance between the states of two routes side by side.
    On a graph, ``links`` has the ends of each link, and ``way`` gives the points of its line.
    """

    width: float
    height: float
    unit: float
    place: Callable[[Any], Point]
    spacing: float
    parts: list[str] = field(default_factory=list)
    links: list[tuple[Any, Any]] = field(default_factory=list)
    way: Callable[[Any, Any], list[Point]] | None = None

    def line(self, a: object, b: object) -> list[Point]:
        """The points along a move."""
        return self.way(a, b) if self.way else [self.place(a), self.place(b)]

    def add(self, tag: str, content: str = "", **attributes: object) -> None:
        """Append an element. ``content`` is markup; underscores in names become hyphens."""
        listed = ""
        for name, value in attributes.items():
            short = f"{value:g}" if isinstance(value, float) else value
            listed += f' {name.rstrip("_").replace("_", "-")}="{short}"'
        self.parts.append(f"<{tag}{listed}>{content}</{tag}>")

    def lines(
        self, segments: Iterable[tuple[Point, Point]], title: str = "", **style: object
    ) -> None:
        """Draw line segments as one element."""
        steps, last = [], None
        for a, b in segments:
            steps.append(f"M{_point(a)}" * (a != last) + f"L{_point(b)}")
            last = b
        if steps:
            self.add("path", tooltip(title), d="".join(steps), fill="none", **style)

    def dot(self, state: object, radius: float, title: object = "", **style: object) -> None:
        """Draw a circle on a state."""
        x, y = self.place(state)
        self.add("circle", tooltip(title), cx=round(x, 1), cy=round(y, 1), r=radius, **style)

    def write(self, words: object, x: float, y: float, size: int, **more: object) -> None:
        """Centre words on a point, with a halo that keeps them legible over lines."""
        self.add(
            "text",
            as_text(words),
            x=round(x, 1),
            y=round(y, 1),
            font_size=size,
            text_anchor="middle",
            fill=INK,
            stroke=PAPER,
            stroke_width=3,
            paint_order="stroke",
            **more,
        )

    def route(
        self, number: int, path: Path[Any], caption: str, solid: Callable[[Any, Any, str], bool]
    ) -> None:
        """Draw a path, with dashes for the moves that are not ``solid``."""
        moves = list(zip(path.states, path.states[1:], path.labels, strict=False))
        width = max(self.unit * 0.2, 2.2)
        for wanted, dashes in (True, "none"), (False, f"{width:g} {2 * width:g}"):
            self.lines(
                [
                    part
                    for a, b, label in moves
                    if solid(a, b, label) == wanted
                    for part in pairwise(self.line(a, b))
                ],
                caption,
                stroke=route_colour(number),
                stroke_width=width,
                stroke_dasharray=dashes,
            )

    def document(self) -> str:
        """The finished SVG."""
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{self.width:g}" '
            f'height="{self.height:g}" viewBox="0 0 {self.width:g} {self.height:g}" '
            f'stroke-linecap="round" stroke-linejoin="round" font-family="sans-serif">\n'
            f'<rect width="100%" height="100%" fill="{PAPER}"/>\n'
            + "\n".join(self.parts)
            + "\n</svg>\n"
        )


def as_text(value: object) -> str:
    """Markup that shows any value literally."""
    return escape(_NOT_XML.sub(lambda char: ascii(char[0])[1:-1], str(value)))


def tooltip(value: object) -> str:
    """The markup of a tooltip, if there is anything to say."""
    return f"<title>{as_text(value)}</title>" if value != "" else ""


def route_colour(number: int) -> str:
    """The colour of a route or an agent."""
    return _ROUTES[number % len(_ROUTES)]


def heat_colour(share: float) -> Colour:
    """The colour of a cost, from 0 for the least to 1 for the greatest."""
    stop = min(int(position := share * (len(_HEAT) - 1)), len(_HEAT) - 2)
    return blend(_HEAT[stop], _HEAT[stop + 1], position - stop)


def blend(a: Colour, b: Colour, share: float) -> Colour:
    """The colour a share of the way from one to another."""
    return tuple(round(x + (y - x) * share) for x, y in zip(a, b, strict=True))


def _point(point: Point) -> str:
    return f"{round(point[0], 1):g} {round(point[1], 1):g}"
