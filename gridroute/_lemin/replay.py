"""Playing a solver's moves by the rules."""

from typing import NamedTuple

from .._errors import show
from .farm import Farm
from .route import Direct
from .transcript import Turn


class Fault(NamedTuple):
    """A rule that was broken, the ant that broke it, and the room that it made for."""

    rule: str
    ant: int | None
    detail: str
    room: str | None = None


class Replay:
    """Where the ants are. With ``keep``, ``played`` lists the turns that were legal."""

    def __init__(self, farm: Farm, direct: Direct, keep: bool = False) -> None:
        self.farm = farm
        self.played: list[Turn] = []
        self.fault: Fault | None = None
        self._keep = keep
        self._tunnels = set(map(frozenset, farm.links))
        self._unlimited = frozenset((farm.start, farm.end) if direct == "all" else ())
        self._rooms: dict[int, str] = {}  # Ants that have not moved are at the start.
        self._occupants: dict[str, int] = {}

    def play(self, moves: Turn) -> Fault | None:
        """Make one turn's moves, all at once, and return the first fault."""
        farm, moved, used = self.farm, set[int](), set[frozenset[str]]()
        for ant, _ in moves:
            self._occupants.pop(self._rooms.get(ant, farm.start), None)
        for ant, room in moves:
            if broken := self._rule_against(ant, room, moved, used):
                return Fault(broken[0], ant, broken[1], room)
            moved.add(ant)
            used.add(frozenset((self._rooms.get(ant, farm.start), room)))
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
                return Fault("ant left behind", ant, f"it is still in {show(room)}")
        return None

    def _rule_against(
        self, ant: int, room: str, moved: set[int], used: set[frozenset[str]]
    ) -> tuple[str, str] | None:
        farm = self.farm
        origin = self._rooms.get(ant, farm.start)
        tunnel = frozenset((origin, room))
        if not 1 <= ant <= farm.ants:
            return "unknown ant", f"the ants are numbered 1 to {farm.ants}"
        if ant in moved:
            return "ant moved twice", f"to {show(origin)} and then to {show(room)}"
        if origin == farm.end:
            return "ant already arrived", f"it may not leave {show(origin)}"
        if tunnel not in self._tunnels:
            return "no such tunnel", f"from {show(origin)} to {show(room)}"
        if tunnel in used and tunnel != self._unlimited:
            return "tunnel used twice", f"between {show(origin)} and {show(room)}"
        if room in self._occupants:
            return "occupied room", f"{show(room)} holds ant {self._occupants[room]}"
        return None
