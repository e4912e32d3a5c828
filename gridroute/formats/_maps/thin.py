"""Mazes whose walls are lines between the cells, in ASCII or in box-drawing characters.

The lines meet at *posts*, which stand on a regular lattice. What is drawn between two posts is a
wall or a gap, and what four posts enclose is a cell.
"""

import unicodedata
from functools import cache
from math import gcd

from ..._errors import ParseError, show
from ..._world import Cell, Grid
from ..._world.geometry import sides
from ..._world.readers.characters import FLOORS, WALLS
from ..._world.readers.numbers import check_size
from .._lines import Line
from .key import Key, Row

_ACROSS, _UPRIGHT = frozenset({"LEFT", "RIGHT"}), frozenset({"UP", "DOWN"})
_ASCII_POSTS = "+oO"


@cache
def _arms(char: str) -> frozenset[str]:
    """The directions in which a character draws a line."""
    if not _is_box(char):
        return {"-": _ACROSS, "|": _UPRIGHT}.get(char, frozenset())
    name = unicodedata.name(char).replace("HORIZONTAL", "LEFT RIGHT")
    return (_ACROSS | _UPRIGHT).intersection(name.replace("VERTICAL", "UP DOWN").split())


def _is_box(char: str) -> bool:
    return "\u2500" <= char <= "\u257f"


def has_thin_walls(lines: list[Line], key: Key) -> bool:
    """Whether the first line is the top of a maze, and no option makes cells of its strokes."""
    top = lines[0][1].strip()
    chars = set().union(*(line for _, line in lines))
    if any(key.names(char) for char in "+-|" + "".join(filter(_is_box, chars))):
        return False
    if any(map(_is_box, top)):
        return True
    strokes = sum(char in _ASCII_POSTS + "- " for char in top)
    return top[0] in _ASCII_POSTS and strokes >= max(3, len(top) - 2) and not chars.isdisjoint("|+")


class ThinMaze:
    """A drawing, measured."""

    def __init__(self, lines: list[Line]) -> None:
        indent = min(len(line) - len(line.lstrip(" ")) for _, line in lines if line.strip())
        texts = [line[indent:].rstrip() for _, line in lines]
        length = max(map(len, texts))
        self.first_line = lines[0][0]
        check_size((len(texts), length), self.first_line)
        self.rows = [text.ljust(length) for text in texts]
        self.post = texts[0].lstrip()[0]
        self.down, self.across = self._pitch()
        self.height = (len(texts) - 1) // self.down
        self.width = (length - 1) // self.across

    def grid(self, key: Key) -> Grid:
        """The cells, with a fence for each wall between two of them."""
        rows, columns = range(self.height), range(self.width)
        values: list[Row] = [
            (self.first_line + row * self.down + 1, [self._value(row, at) for at in columns])
            for row in rows
        ]
        beside = [((r, c - 1), (r, c)) for r in rows for c in columns[1:] if self._left_wall(r, c)]
        below = [((r - 1, c), (r, c)) for r in rows[1:] for c in columns if self._top_wall(r, c)]
        return key.grid(values, has_terrain=False).with_fences(beside + below)

    def rim(self) -> list[tuple[Cell, bool]]:
        """Clockwise, the cell behind each piece of the outer wall, and whether that is a gap."""
        top, right, bottom, left = sides(self.height, self.width)
        return [
            *(((r, c), not self._top_wall(r, c)) for r, c in top),
            *(((r, c), not self._left_wall(r, c + 1)) for r, c in right),
            *(((r, c), not self._top_wall(r + 1, c)) for r, c in bottom),
            *(((r, c), not self._left_wall(r, c)) for r, c in left),
        ]

    def _pitch(self) -> tuple[int, int]:
        """How many lines, and how many characters, one post is from the next."""
        is_ascii = self.post in _ASCII_POSTS
        down = across = 0
        for y, row in enumerate(self.rows):
            has_posts = is_ascii and row[0] == self.post
            if has_posts or any(_arms(char) & _ACROSS for char in set(row)):
                down = gcd(down, y)
            uprights = {char for char in set(row) if _arms(char) & _UPRIGHT}
            uprights.update(self.post * has_posts)
            across = gcd(across, *(x for x, char in enumerate(row) if char in uprights))
        if not is_ascii and down % 2 == 0:
            down = min(down, 2)  # Box drawing marks no post where no line passes.
        if min(down, across) < 1 + is_ascii:
            raise self._fault("its corners do not line up", 0)
        if (len(self.rows) - 1) % down or (len(self.rows[0]) - 1) % across:
            raise self._fault("it ends in the middle of a cell", len(self.rows) - 1)
        return down, across

    def _top(self, row: int, column: int) -> str:
        x = column * self.across
        return self.rows[row * self.down][x + 1 : x + self.across]

    def _left(self, row: int, column: int) -> str:
        y = row * self.down
        return "".join(text[column * self.across] for text in self.rows[y + 1 : y + self.down])

    def _top_wall(self, row: int, column: int) -> bool:
        return self._is_wall(self._top(row, column), "RIGHT", row, column)

    def _left_wall(self, row: int, column: int) -> bool:
        return self._is_wall(self._left(row, column), "DOWN", row, column)

    def _is_wall(self, piece: str, arm: str, row: int, column: int) -> bool:
        """Whether a line leaves a post and runs all along the piece that leads to the next."""
        y = row * self.down
        post = self.rows[y][column * self.across]
        if post not in self.post + " " and not _arms(post):
            raise self._fault(f"{post!r} stands where a corner belongs", y)
        drawn = {arm in _arms(char) for char in piece or post}
        is_outer = row in (0, self.height) if arm == "RIGHT" else column in (0, self.width)
        is_clear = not piece.strip(FLOORS.replace("-", "")) or (is_outer and _is_mark(piece))
        if drawn != {True} and not is_clear:
            raise self._fault(f"{show(piece)} is neither a wall nor a gap", y + (arm == "DOWN"))
        return drawn == {True}

    def _value(self, row: int, column: int) -> str:
        """What is written in a cell, or in a gap of the outer wall beside it."""
        y, x = row * self.down, column * self.across
        inside = [text[x + 1 : x + self.across] for text in self.rows[y + 1 : y + self.down]]
        doors = [self._top(at, column) for at in (row, row + 1) if at in (0, self.height)]
        doors += [self._left(row, at) for at in (column, column + 1) if at in (0, self.width)]
        text = " ".join([*inside, *filter(_is_mark, doors)]).strip()
        if len(set(text)) > 1 and not text.isdigit():
            raise self._fault(f"one cell holds {show(' '.join(text.split()))}", y + 1)
        return text if text.isdigit() else text[:1]

    def _fault(self, reason: str, y: int) -> ParseError:
        chars = sorted(set().union(*self.rows))
        walls = "".join(char for char in chars if _arms(char) or char in self.post + "+" + WALLS)
        return ParseError(
            f"this is drawn like a maze with thin walls, but {reason}; "
            f"to make a cell of each character instead, use walls={walls!r}",
            self.first_line + y,
        )


def _is_mark(piece: str) -> bool:
    return len(piece.strip()) == 1 and piece.strip().isalnum()
