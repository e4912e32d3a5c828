"""Judging the output of any lem-in solver."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from ..._errors import ParseError
from .farm import Farm
from .parse import Dialect, farm_lines, parse_farm, parse_lines
from .replay import Fault, Replay
from .route import Direct, route_ants
from .transcript import Transcript, output_lines

FALSE_ERROR, MISSED_ERROR = "false error", "missed error"


@dataclass(frozen=True)
class Verdict:
    """The judgement of :func:`check_moves`. ``str(verdict)`` says it in a sentence.

    Attributes:
        turns: The number of turns played; for illegal moves, the turn of the fault.
        optimum: The fewest turns possible, or ``None`` if the farm has no route.
        rule: The first rule that was broken, or ``None``: ``"no such tunnel"``,
            ``"occupied room"``, ``"tunnel used twice"``, ``"ant moved twice"``,
            ``"unknown ant"``, ``"ant already arrived"``, ``"ant left behind"``,
            ``"wrong echo"`` or ``"false error"``.
        ant: The ant that broke it. The last two rules have none.
        detail: The rooms concerned, in words.

    Example:
        >>> from gridroute.formats import check_moves
        >>> verdict = check_moves("1\\n##start\\na 0 0\\n##end\\nb 1 0\\na-b", "L2-b")
        >>> verdict.legal, verdict.rule, verdict.ant
        (False, 'unknown ant', 2)
    """

    turns: int
    optimum: int | None
    rule: str | None = None
    ant: int | None = None
    detail: str = ""

    @property
    def legal(self) -> bool:
        """Whether every move was legal and every ant arrived, or ``ERROR`` was right."""
        return self.rule is None

    def __str__(self) -> str:
        if not self.legal:
            where = "" if self.ant is None else f"turn {self.turns}, ant {self.ant}: "
            return f"illegal: {where}{self.rule}: {self.detail}"
        if self.optimum is None:
            return f"legal: ERROR is right, since {self.detail}"
        extra = self.turns - self.optimum
        quality = f"{extra} above the optimum of {self.optimum}" if extra else "which is optimal"
        return f"legal: {self.turns} turn{'s' * (self.turns != 1)}, {quality}"


def check_moves(
    farm: Farm | str | bytes, output: str | bytes, *, direct: Direct = "single"
) -> Verdict:
    """Replay a solver's output, and compare it with the optimum.

    Args:
        farm: A :class:`~gridroute.Farm`, or lem-in text.
        output: A line of moves like ``L1-a L2-b`` for each turn, or ``ERROR`` if there is no
            route. The map may be echoed first. Blank lines, comments and colours are skipped.
        direct: As for :func:`~gridroute.route_ants`.

    Returns:
        A :class:`Verdict`, with the first rule that was broken, if any.

    Raises:
        ParseError: The farm's text is malformed, or a line of the output is neither part of
            the map nor moves.

    Example:
        >>> from gridroute import Farm
        >>> from gridroute.formats import check_moves
        >>> farm = Farm(2, "a", "b", {"a": (0, 0), "b": (1, 0)}, [("a", "b")])
        >>> print(check_moves(farm, "L1-b\\nL2-b"))
        legal: 2 turns, which is optimal
        >>> print(check_moves(farm, "L1-b L2-b"))
        illegal: turn 1, ant 2: tunnel used twice: between 'a' and 'b'
    """
    farm = farm if isinstance(farm, Farm) else parse_farm(farm)
    return Trial(farm, direct).judge(output_lines(output))


class Trial:
    """A map to judge answers against: a farm, or the fault that makes it a bad map."""

    def __init__(self, farm: Farm | ParseError, direct: Direct, source: Sequence[str] = ()) -> None:
        self.farm = farm
        self.direct = direct
        self.source = source
        self.stop: ParseError | None = None  # Where a dialect stopped reading the source.
        schedule = route_ants(farm, direct=direct) if isinstance(farm, Farm) else None
        self.optimum = schedule.turns if schedule else None

    @classmethod
    def of_map(cls, text: str | bytes, dialect: Dialect, direct: Direct) -> Self:
        """Read a map, good or bad."""
        lines: list[str] = []
        try:
            lines = farm_lines(text)
            farm, stop = parse_lines(lines, dialect)
        except ParseError as fault:
            return cls(fault, direct, lines)
        trial = cls(farm, direct, lines)
        trial.stop = stop
        return trial

    def judge(self, lines: list[str], replay: Replay | None = None) -> Verdict:
        """Judge the lines of an output. A ``replay`` of the farm is left as they leave it."""
        if isinstance(self.farm, ParseError):
            return self._judge_for_bad_map(lines)
        replay = replay or Replay(self.farm, self.direct)
        transcript = Transcript(lines, self.farm, self.source)
        if transcript.echo_fault:
            return self._illegal(0, replay, Fault("wrong echo", None, transcript.echo_fault))
        turn, said_error = 0, False
        for moves in transcript.answers():
            said_error = said_error or moves is None
            turn += moves is not None
            if said_error and (turn or self.optimum is not None):
                reason = (
                    "the farm has a route" if self.optimum is not None else "it came with moves"
                )
                return self._illegal(turn, replay, Fault(FALSE_ERROR, None, reason))
            if moves and (fault := replay.play(moves)):
                return self._illegal(turn, replay, fault)
        if said_error:
            return Verdict(0, None, detail="the farm has no route")
        if fault := replay.straggler():
            return self._illegal(turn, replay, fault)
        return Verdict(turn, self.optimum)

    def _illegal(self, turn: int, replay: Replay, fault: Fault) -> Verdict:
        replay.fault = fault
        return Verdict(turn, self.optimum, fault.rule, fault.ant, fault.detail)

    def _judge_for_bad_map(self, lines: list[str]) -> Verdict:
        is_error = [moves is None for moves in Transcript(lines, None, self.source).answers()]
        if not any(is_error[:1]):
            return Verdict(0, None, MISSED_ERROR, None, f"the map is bad: {self.farm}")
        if not all(is_error):
            return Verdict(0, None, FALSE_ERROR, None, "it came with moves")
        return Verdict(0, None, detail=f"the map is bad: {self.farm}")
