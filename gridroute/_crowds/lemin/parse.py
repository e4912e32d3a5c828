"""Reading lem-in text, in the default reading and in the two schools' dialects."""

import re
from collections.abc import Container, Iterable
from itertools import accumulate, islice
from typing import Literal, TypeAlias

from ..._arguments import check_choice
from ..._errors import ParseError, show, warn
from ..._world.readers.text import split_lines
from .farm import Farm

Dialect: TypeAlias = Literal["42", "01-edu"] | None

_NUMBER = r"[+-]?[0-9]{1,4000}"  # Python converts no more than 4,300 digits.
COUNT = re.compile(_NUMBER)
ROOM = re.compile(rf"([^\s#]\S*)\s+({_NUMBER})\s+({_NUMBER})")
_SPACED_LINK = re.compile(r"\S++(?:\s++-\s*+|(?<=-)\s++)\S+")
_COMMENT = re.compile(r"\s#")
_COMMENT_BYTES = re.compile(rb"(?:^|(?<=\s)|(?<=^\xef\xbb\xbf))#[^\r\n]*")
TAGS = ("##start", "##end")


def parse_farm(text: str | bytes, *, dialect: Dialect = None) -> Farm:
    """Read an ant farm from lem-in text.

    Args:
        text: The number of ants, then rooms (``name x y``) and links (``a-b``). ``##start`` and
            ``##end`` tag the next room; other lines that begin with ``#`` are comments.
        dialect: ``None`` reads everything that has one clear meaning. ``"01-edu"`` is stricter.
            ``"42"`` stops at the first line that it does not accept, and keeps the farm so far.

    Returns:
        The :class:`~gridroute.Farm`.

    Raises:
        ParseError: A line is malformed, or the ants, the start or the end are missing.

    Warns:
        UserWarning: Under ``dialect="42"``, reading stopped early; it names the line.

    Example:
        >>> from gridroute.formats import parse_farm
        >>> parse_farm("2\\n##start\\na 0 0\\n##end\\nb 1 0\\na-b").links
        (('a', 'b'),)
    """
    farm, stop = parse_lines(farm_lines(text), dialect)
    if stop:
        warn(f"reading stopped at {stop}")
    return farm


def farm_lines(text: str | bytes) -> list[str]:
    """The lines of lem-in text. A comment that is not UTF-8 is taken as Latin-1."""
    try:
        return split_lines(text)
    except ParseError:
        if not isinstance(text, bytes):
            raise
    return split_lines(_COMMENT_BYTES.sub(_as_utf8, text))


def _as_utf8(comment: re.Match[bytes]) -> bytes:
    try:
        return comment[0].decode().encode()
    except UnicodeDecodeError:
        return comment[0].decode("latin-1").encode()


def parse_lines(lines: list[str], dialect: Dialect) -> tuple[Farm, ParseError | None]:
    """Return the farm, and the fault at which reading stopped, if it did."""
    check_choice("dialect", dialect, (None, "42", "01-edu"))
    reader, stop = _Reader(dialect), None
    try:
        reader.read(lines)
    except ParseError as fault:
        if dialect != "42" or not reader.ants:
            raise
        stop = fault
    for what in "number of ants", *TAGS:
        if not (what in reader.tagged if what in TAGS else reader.ants):
            missing = f"the farm has no {what}{' room' * (what in TAGS)}"
            if stop:
                raise ParseError(f"{stop.reason}; reading stopped here, and {missing}", stop.line)
            raise ParseError(missing, len(lines))
    start, end = (reader.tagged[tag] for tag in TAGS)
    return Farm(reader.ants, start, end, reader.rooms, reader.links), stop


def content(line: str) -> str:
    """A line without its trailing comment and the space around it."""
    line = line.strip()
    return _COMMENT.split(line, 1)[0].rstrip() if "#" in line else line


class _Reader:
    """The farm so far."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.ants = 0
        self.rooms: dict[str, tuple[int, int]] = {}
        self.links: list[tuple[str, str]] = []
        self.tagged: dict[str, str] = {}
        self.waiting: list[str] = []  # Tags whose room has not come yet.
        self.linked: set[frozenset[str]] = set()
        self.splitter = LinkSplitter(self.rooms)
        self.number = 0

    def read(self, lines: list[str]) -> None:
        rooms, links, waiting = self.rooms, self.links, self.waiting
        quick = self.dialect != "01-edu"
        for number, line in enumerate(lines, 1):
            a, _, b = line.partition("-")
            if b in rooms and a in rooms and quick and not waiting and "-" not in b:
                links.append((a, b))  # Most lines are this plain.
            else:
                self.number = number
                self._line(line)

    def _line(self, raw: str) -> None:
        line = content(raw)
        if line.startswith("#"):
            if line.lower() in TAGS:
                self._tag(raw, line)
        elif not line:
            if self.dialect == "42":
                raise self._refused("an empty line")
        else:
            if self.dialect and raw != " ".join(line.split()):
                raise self._refused("a tab, extra space or trailing comment")
            if not self.ants:
                self._count(line)
            elif room := ROOM.fullmatch(line):
                self._room(*room.groups())
            else:
                self._link(line)

    def _tag(self, raw: str, line: str) -> None:
        tag = line.lower()
        if self.dialect and raw != tag:
            raise self._refused(f"{show(raw)} for {tag}")
        if tag in self.tagged or tag in self.waiting:
            raise self._fault(f"a second {tag}; a farm has only one")
        if not self.ants:
            raise self._fault(f"the number of ants must come before {tag}")
        self.waiting.append(tag)

    def _count(self, line: str) -> None:
        if not COUNT.fullmatch(line) or int(line) < 1:
            raise self._fault(f"expected the number of ants, 1 or more, not {show(line)}")
        self.ants = int(line)

    def _room(self, name: str, x: str, y: str) -> None:
        if name in self.rooms:
            raise self._fault(f"the room {show(name)} is declared twice")
        if self.dialect and self.links:
            raise self._refused("a room after the links")
        if self.dialect and name.startswith("L"):
            raise self._refused("a room whose name begins with L")
        if len(self.waiting) > 1:
            raise self._fault(
                f"the room {show(name)} is tagged both ##start and ##end; tag another room, "
                "or if no ant has to move, build the Farm in Python"
            )
        self.rooms[name] = int(x), int(y)
        if self.waiting:
            self.tagged[self.waiting.pop()] = name

    def _link(self, line: str) -> None:
        if self.waiting:
            raise self._fault(
                f"expected a room (name x y) after {self.waiting[0]}, not {show(line)}"
            )
        spaced = _SPACED_LINK.fullmatch(line)
        if spaced and self.dialect:
            raise self._refused("a space inside a link")
        splits = self.splitter.splits("".join(line.split()) if spaced else line)
        if not splits:
            raise self._fault(self._why_no_link(line))
        if len(splits) > 1:
            readings = " or ".join(f"{show(a)} with {show(b)}" for a, b in splits)
            raise self._fault(f"this link may join {readings}; rename one of these rooms")
        if self.dialect == "01-edu":
            pair = frozenset(splits[0])
            if len(pair) == 1 or pair in self.linked:
                raise self._refused(
                    "a repeated link" if len(pair) == 2 else "a room linked to itself"
                )
            self.linked.add(pair)
        self.links.append(splits[0])

    def _why_no_link(self, line: str) -> str:
        names = line.split("-")
        if len(names) == 2 and all(names) and len(line.split()) == 1:
            unknown = names[names[0] in self.rooms]
            return f"the link names {show(unknown)}, but no such room is declared above it"
        return f"{show(line)} is neither a room (name x y) nor a link (a-b) between known rooms"

    def _refused(self, what: str) -> ParseError:
        return self._fault(f"the {self.dialect} dialect does not allow {what}")

    def _fault(self, reason: str) -> ParseError:
        return ParseError(reason, self.number)


class LinkSplitter:
    """Finds the hyphens at which both halves of a link are rooms, in time linear in its length.

    Trying each hyphen would take quadratic time. Instead the parts between hyphens are hashed
    from each end in one pass, and only a cut at which both hashes are those of rooms is tried.
    """

    def __init__(self, rooms: dict[str, tuple[int, int]]) -> None:
        self._rooms = rooms
        self._indexed = 0
        self._forwards: set[int] = set()
        self._backwards: set[int] = set()

    def splits(self, link: str) -> list[tuple[str, str]]:
        """Up to two ways of reading a link. The rooms may have grown since the last call."""
        parts = link.split("-")
        if len(parts) == 2:
            return _known([(parts[0], parts[1])], self._rooms)
        self._index()
        lefts, rights = _hashes(parts), _hashes(parts[::-1])
        halves = (
            ("-".join(parts[:cut]), "-".join(parts[cut:]))
            for cut in range(1, len(parts))
            if lefts[cut] in self._forwards and rights[len(parts) - cut] in self._backwards
        )
        return _known(halves, self._rooms)

    def _index(self) -> None:
        for name in islice(reversed(self._rooms), len(self._rooms) - self._indexed):
            parts = name.split("-")
            self._forwards.add(_hashes(parts)[-1])
            self._backwards.add(_hashes(parts[::-1])[-1])
        self._indexed = len(self._rooms)


def _hashes(parts: list[str]) -> list[int]:
    """A hash of the first 0, 1, 2... parts."""
    return list(accumulate(parts, lambda so_far, part: hash((so_far, part)), initial=0))


def _known(halves: Iterable[tuple[str, str]], rooms: Container[str]) -> list[tuple[str, str]]:
    return list(islice(((a, b) for a, b in halves if a in rooms and b in rooms), 2))
