"""Reading what a solver printed: its echo of the map, its moves, or ``ERROR``."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeAlias

from ..._errors import ParseError, printable, show
from .farm import Farm
from .parse import COUNT, ROOM, TAGS, LinkSplitter, content, farm_lines

Turn: TypeAlias = list[tuple[int, str]]  # Each ant that moves, and the room that it enters.

_MOVE = re.compile(r"[LlP]([0-9]{1,4000})-(\S+)")  # Epitech's ants are P, for robots.
_ERROR = re.compile(r"error\b", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b(?:\[[0-9;:]*[mK]|\(B)")


def output_lines(output: str | bytes) -> list[str]:
    """The lines of a solver's output, without colour codes."""
    return [_COLOUR.sub("", line) if "\x1b" in line else line for line in farm_lines(output)]


def echoed_map(lines: list[str]) -> list[str]:
    """The lines of the map in a solver's output: those before the gap that precedes the answer."""
    answers = [at for at, line in enumerate(lines) if _is_answer(content(line))]
    after_gap = (at for at in answers if at and _is_gap(lines[at - 1]))
    return lines[: next(after_gap, answers[0] if answers else None)]


def _is_answer(text: str) -> bool:
    is_error = bool(_ERROR.match(text)) and not ROOM.fullmatch(text) and text[5:6] != "-"
    return is_error or _is_turn(text)


def _is_turn(text: str) -> bool:
    return bool(text) and all(map(_MOVE.fullmatch, text.split()))


def _is_gap(line: str) -> bool:
    return line.strip().lower() in ("", "#moves")


class Transcript:
    """A solver's output for a farm, or for a bad map if the farm is ``None``.

    ``source`` is the text of the map. An exact copy of it is a right echo, even if a dialect
    stops reading in the middle of it.
    """

    def __init__(self, lines: list[str], farm: Farm | None, source: Sequence[str] = ()) -> None:
        self._lines = lines
        self._names = _spellings(farm) if farm else {}
        self._first_answer = _after_copy(lines, source, whole=farm is not None)
        self.echo_fault: str | None = None
        if farm and not self._first_answer:
            echo = _Echo(farm, self._names)
            self._first_answer = echo.read(lines)
            self.echo_fault = echo.difference()

    def answers(self) -> Iterator[Turn | None]:
        """Yield each turn, and ``None`` for a line that says ``ERROR``."""
        for number, line in islice(enumerate(self._lines, 1), self._first_answer, None):
            text = content(line)
            if _ERROR.match(text):
                yield None
            elif text and not text.startswith("#"):
                yield [self._move(word, number) for word in text.split()]

    def _move(self, word: str, line: int) -> tuple[int, str]:
        move = _MOVE.fullmatch(word)
        if not move:
            raise ParseError(f"{show(word)} is not a move; expected L<ant>-<room>, like L1-a", line)
        return int(move[1]), self._names.get(move[2], move[2])


def _spellings(farm: Farm) -> dict[str, str]:
    """Each room by its name, and by how that looks once its control characters are dealt with."""
    odd = [name for name in farm.rooms if not name.isprintable()]
    names = {shown: name for name in odd for shown in (printable(name), _COLOUR.sub("", name))}
    return names | dict(zip(farm.rooms, farm.rooms, strict=True))


def _after_copy(lines: list[str], source: Sequence[str], whole: bool) -> int:
    """Where a copy of the source ends; 0 if there is none. Unless ``whole``, a part will do."""
    end, given = 0, ((at, line) for at, line in enumerate(lines, 1) if line.strip())
    for expected in filter(str.strip, source):
        at, line = next(given, (end, ""))
        if line != expected and line.strip() != _COLOUR.sub("", expected).strip():
            return 0 if whole else end
        end = at
    texts = (text for _, line in given if (text := content(line)) and not text.startswith("#"))
    goes_on = not _is_answer(next(texts, "ERROR"))
    return 0 if whole and goes_on else end


class _Echo:
    """The farm that an output describes before its answer. The lines may come in any order."""

    def __init__(self, farm: Farm, names: dict[str, str]) -> None:
        self.farm = farm
        self.names = names
        self.splitter = LinkSplitter(dict.fromkeys(names, (0, 0)))
        self.ants: int | None = None
        self.rooms: dict[str, tuple[int, int]] = {}
        self.links: set[frozenset[str]] = set()
        self.tunnels = set(map(frozenset, farm.links))
        self.tagged: dict[str, str] = {}
        self.waiting: list[str] = []

    def read(self, lines: list[str]) -> int:
        """Take in the echo, and return how many lines it has."""
        after_gap = False
        for at, line in enumerate(lines):
            text = content(line)
            if text.lower() in TAGS:
                self.waiting.append(text.lower())
            elif text and not text.startswith("#") and not self._take(text, at + 1, after_gap):
                return at
            after_gap = _is_gap(line) or (after_gap and text.startswith("#"))
        return len(lines)

    def _take(self, text: str, line: int, after_gap: bool) -> bool:
        """Take in a line, unless the answer begins with it."""
        if self.ants is None and COUNT.fullmatch(text):
            self.ants = int(text)
        elif room := ROOM.fullmatch(text):
            name = self.names.get(room[1], room[1])
            if name in self.rooms:
                raise ParseError(f"the room {show(name)} is echoed twice", line)
            self.rooms[name] = int(room[2]), int(room[3])
            self.tagged.update(dict.fromkeys(self.waiting, name))
            self.waiting.clear()
        elif (link := self._link(text)) and self._is_echoed(link, text, after_gap):
            self.links.add(link)
        elif _ERROR.match(text) or _MOVE.match(text):
            return False
        else:
            raise ParseError(
                f"{show(text)} is neither a line of the map nor a turn like 'L1-a L2-b'", line
            )
        return True

    def _link(self, text: str) -> frozenset[str] | None:
        """The rooms that a line joins. If they are not the farm's, it must look like a link."""
        word = "-".join(map(str.strip, text.split("-")))
        links = [frozenset(map(self.names.__getitem__, it)) for it in self.splitter.splits(word)]
        if links:
            return max(links, key=self.tunnels.__contains__)
        halves = word.split("-")
        is_link = len(halves) == 2 and all(it in self.rooms or it in self.names for it in halves)
        return frozenset(halves) if is_link else None

    def _is_echoed(self, link: frozenset[str], text: str, after_gap: bool) -> bool:
        """A link such as ``L1-a`` looks like a move. It is one if the echo is over, or absent."""
        if not _is_turn(text):
            return True
        is_over = after_gap and link in self.links
        return self.ants is not None and link in self.tunnels and not is_over

    def difference(self) -> str | None:
        """The first way in which this is not the farm; ``None`` too if nothing was echoed."""
        farm = self.farm
        if self.ants is None and not self.rooms and not self.links:
            return None
        if self.ants != farm.ants:
            return f"it gives {self.ants or 'no'} ants, and the map {farm.ants}"
        for name in {**farm.rooms, **self.rooms}:
            if (place := self.rooms.get(name)) != farm.rooms.get(name):
                change = "adds" if name not in farm.rooms else "moves" if place else "lacks"
                return f"it {change} the room {show(name)}"
        for tag, name in zip(TAGS, (farm.start, farm.end), strict=True):
            if self.tagged.get(tag) != name:
                return f"its {tag} is not {show(name)}"
        if odd := {link for link in self.links if len(link) == 2} ^ self.tunnels:
            link = min(odd, key=sorted)
            change = "lacks" if link in self.tunnels else "adds"
            return f"it {change} the link {show('-'.join(sorted(link)))}"
        return None
