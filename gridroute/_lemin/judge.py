"""Judging the output of any lem-in solver."""

import re
from dataclasses import dataclass

from .._errors import ParseError, show
from .._world.text import split_lines
from .farm import Farm
from .parse import content, parse_farm
from .route import Direct, route_ants

_MOVE = re.compile(r"[Ll]([0-9]{1,4000})-(\S+)")


@dataclass(frozen=True)
class Verdict:
    """The judgement of :func:`check_moves`. ``str(verdict)`` says it in a sentence.

    Attributes:
        turns: The number of turns played; for illegal moves, the turn of the fault.
        optimum: The fewest turns possible, or ``None`` if the farm has no route.
        rule: The first rule that was broken, or ``None``: ``"no such tunnel"``,
            ``"occupied room"``, ``"tunnel used twice"``, ``"ant moved twice"``,
            ``"unknown ant"``, ``"ant already arrived"`` or ``"ant left behind"``.
        ant: The ant that broke it.
        detail: The rooms concerned, in words.
    """

    turns: int
    optimum: int | None
    rule: str | None = None
    ant: int | None = None
    detail: str = ""

    @property
    def legal(self) -> bool:
        """Whether every move was legal and every ant arrived."""
        return self.rule is None

    def __str__(self) -> str:
        if not self.legal:
            return f"illegal: turn {self.turns}, ant {self.ant}: {self.rule}: {self.detail}"
        extra = self.turns - (self.optimum or 0)
        quality = f"{extra} above the optimum of {self.optimum}" if extra else "which is optimal"
        return f"legal: {self.turns} turn{'s' * (self.turns != 1)}, {quality}"


def check_moves(
    farm: Farm | str | bytes, output: str | bytes, *, direct: Direct = "single"
) -> Verdict:
    """Replay a solver's output, and compare it with the optimum.

    Args:
        farm: A :class:`~gridroute.Farm`, or lem-in text.
        output: A line of moves like ``L1-a L2-b`` for each turn, with or without the echoed map
            before them. Blank lines and comments are skipped.
        direct: As for :func:`~gridroute.route_ants`.

    Raises:
        ParseError: A line among the moves holds something that is not a move.

    Example:
        >>> farm = Farm(2, "a", "b", {"a": (0, 0), "b": (1, 0)}, [("a", "b")])
        >>> print(check_moves(farm, "L1-b\\nL2-b"))
        legal: 2 turns, which is optimal
        >>> print(check_moves(farm, "L1-b L2-b"))
        illegal: turn 1, ant 2: tunnel used twice: between 'a' and 'b'
    """
    farm = farm if isinstance(farm, Farm) else parse_farm(farm)
    schedule = route_ants(farm, direct=direct)
    optimum = None if schedule is None else schedule.turns
    lines, replay, turn = split_lines(output), _Replay(farm, direct), 0
    first = _first_move(lines, farm)
    for number, line in enumerate(map(content, lines[first:]), first + 1):
        if line and not line.startswith(("#", "ERROR")):
            turn += 1
            if fault := replay.play([_move(word, number) for word in line.split()]):
                return Verdict(turn, optimum, *fault)
    return Verdict(turn, optimum, *(replay.straggler() or (None, None, "")))


def echoed_map(lines: list[str]) -> list[str]:
    """The lines of the map in a solver's output: those before the gap that precedes the moves."""
    moves = [number for number, line in enumerate(lines) if _is_turn(line)]
    after_gap = (number for number in moves if number and not lines[number - 1].strip())
    return lines[: next(after_gap, moves[0] if moves else None)]


def _is_turn(line: str) -> bool:
    words = content(line).split()
    return bool(words) and all(map(_MOVE.fullmatch, words))


def _first_move(lines: list[str], farm: Farm) -> int:
    """Where the moves begin. A link such as ``L1-a`` looks like one, but is echoed first."""
    texts = (line for line in map(content, lines) if line and not line.startswith("#"))
    if not next(texts, "").lstrip("+").isdecimal():
        return 0
    links = {f"{a}-{b}": link for link in farm.links for a, b in (link, link[::-1])}
    echoed, after_gap = set(), False
    for number, line in enumerate(map(content, lines)):
        if line in links and not (after_gap and links[line] in echoed):
            echoed.add(links[line])
        elif _MOVE.match(line) and (_is_turn(line) or line.split()[0] not in farm.rooms):
            return number
        after_gap = not line or (after_gap and line.startswith("#"))
    return len(lines)


def _move(word: str, line: int) -> tuple[int, str]:
    move = _MOVE.fullmatch(word)
    if not move:
        raise ParseError(f"{show(word)} is not a move; expected L<ant>-<room>, like L1-a", line)
    return int(move[1]), move[2]


class _Replay:
    """Where the ants are. A fault is a rule, an ant and a detail."""

    def __init__(self, farm: Farm, direct: Direct) -> None:
        self.farm = farm
        self.tunnels = set(map(frozenset, farm.links))
        self.unlimited = frozenset((farm.start, farm.end) if direct == "all" else ())
        self.rooms: dict[int, str] = {}  # Ants that have not moved are at the start.
        self.occupants: dict[str, int] = {}

    def play(self, moves: list[tuple[int, str]]) -> tuple[str, int, str] | None:
        """Make one turn's moves, all at once, and return the first fault."""
        farm, moved, used = self.farm, set(), set()
        for ant, _ in moves:
            self.occupants.pop(self.rooms.get(ant, farm.start), None)
        for ant, room in moves:
            origin = self.rooms.get(ant, farm.start)
            tunnel = frozenset((origin, room))
            if not 1 <= ant <= farm.ants:
                return "unknown ant", ant, f"the ants are numbered 1 to {farm.ants}"
            if ant in moved:
                return "ant moved twice", ant, f"to {show(origin)} and then to {show(room)}"
            if origin == farm.end:
                return "ant already arrived", ant, f"it may not leave {show(origin)}"
            if tunnel not in self.tunnels:
                return "no such tunnel", ant, f"from {show(origin)} to {show(room)}"
            if tunnel in used and tunnel != self.unlimited:
                return "tunnel used twice", ant, f"between {show(origin)} and {show(room)}"
            if room in self.occupants:
                return "occupied room", ant, f"{show(room)} holds ant {self.occupants[room]}"
            moved.add(ant)
            used.add(tunnel)
            self.rooms[ant] = room
            if room not in (farm.start, farm.end):
                self.occupants[room] = ant
        return None

    def straggler(self) -> tuple[str, int, str] | None:
        """The first ant that is not in the end room."""
        farm = self.farm
        for ant in range(1, min(farm.ants, len(self.rooms) + 1) + 1):
            if (room := self.rooms.get(ant, farm.start)) != farm.end:
                return "ant left behind", ant, f"it is still in {show(room)}"
        return None
