"""A way out of jams with no room to pass: an agent that gets no nearer goes elsewhere."""

from math import inf
from random import Random

from .distances import DistanceTable
from .fleet_map import FleetMap

_STUCK_TURNS = 20  # Turns with no gain before a detour, and the most that the first one lasts.


class Detour:
    """How one agent is getting on with its present stop."""

    def __init__(self) -> None:
        self._nearest, self._since = inf, 0  # A distance, and the age that it was at.
        self._table: DistanceTable | None = None
        self._end = 0  # The age at which to leave that table.

    def table(
        self, distance: float, age: int, known: FleetMap, rng: Random
    ) -> DistanceTable | None:
        """The table of its detour, if it is on one."""
        if self._table and age >= self._end:
            self._table, self._nearest = None, inf
        if self._table:
            return self._table
        if distance < self._nearest:
            self._nearest, self._since = distance, age
        elif age - self._since > _STUCK_TURNS * (1 + (known.floor.turn_time or 0)):
            self._table = known.table_to(rng.choice(known.cells))
            self._end = age + rng.randint(1, _STUCK_TURNS + age // 4)
        return None
