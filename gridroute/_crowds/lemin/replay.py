"""Playing a solver's moves by the rules."""

from typing import NamedTuple

from ..._errors import show
from .farm import Farm
from .route import Direct
from .transcript import Turn

LEFT_BEHIND = "ant left behind"


class Fault(NamedTuple):
    """A rule that was broken, the ant that broke it, and any other that it clashed with."""

    rule: str
    ant: int | None
    detail: str
    other_ant: int | None = None


class Replay:
    """Where the ants are. With ``keep``, ``played`` lists the turns that were legal.

    Attributes:
        faulty_turn: The turn that broke a rule, if one did.
    """

    def __init__(self, farm: Farm, direct: Direct, keep: bool = False) -> None:
        self.farm = farm
        self.played: list[Turn] = []
        self.faulty_turn: Turn = []
        self.fault: Fault | None = None
        self._keep = keep
        self._tunnels = set(map(frozenset, farm.links))
        self._unlimited = frozenset((farm.start, farm.end) if direct == "all" else ())
        self._rooms: dict[int, str] = {}  # Ants that have not moved are at the start.
        self._occupants: dict[str, int] = {}

    def play(self, moves: Turn) -> Fault | None:
        """Make one turn's moves, all at once, and return the first fault."""
        farm, moved, used = self.farm, set[int](), dict[frozenset[str], int]()
        for ant, _ in moves:
            self._occupants.pop(self._rooms.get(ant, farm.start), None)
        for ant, room in moves:
            if fault := self._fault_of(ant, room, moved, used):
                self.faulty_turn = moves
                return fault
            moved.add(ant)
            used[frozenset((self._rooms.get(ant, farm.start), room))] = ant
            self._rooms[ant] = room
            if room not in (farm.start, farm.end):
                self._occupants[room] = ant
        if self._keep:
            self.played.append(moves)
        return None

    def straggler(self) -> Fault | None:
        """The first ant that is not in the end room."""
        farm = self.farm
        for ant in range(1, min(farm.ants, len(self._rooms) + 1) + 1):
            if (room := self._rooms.get(ant, farm.start)) != farm.end:
                return Fault(LEFT_BEHIND, ant, f"it is still in {show(room)}")
        return None

    def has_tunnel(self, room: str, other: str) -> bool:
        """Whether two rooms are linked."""
        return frozenset((room, other)) in self._tunnels

    def _fault_of(
        self, ant: int, room: str, moved: set[int], used: dict[frozenset[str], int]
    ) -> Fault | None:
        farm = self.farm
        origin = self._rooms.get(ant, farm.start)
        tunnel = frozenset((origin, room))
        if not 1 <= ant <= farm.ants:
            return Fault("unknown ant", ant, f"the ants are numbered 1 to {farm.ants}")
        if ant in moved:
            return Fault("ant moved twice", ant, f"to {show(origin)} and then to {show(room)}")
        if origin == farm.end:
            return Fault("ant already arrived", ant, f"it may not leave {show(origin)}")
        if tunnel not in self._tunnels:
            return Fault("no such tunnel", ant, f"from {show(origin)} to {show(room)}")
        if tunnel in used and tunnel != self._unlimited:
            between = f"between {show(origin)} and {show(room)}"
            return Fault("tunnel used twice", ant, between, used[tunnel])
        if room in self._occupants:
            occupant = self._occupants[room]
            return Fault("occupied room", ant, f"{show(room)} holds ant {occupant}", occupant)
        return None
