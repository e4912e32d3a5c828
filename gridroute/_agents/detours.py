"""A way out of jams where there is no room to pass: who gets no nearer goes elsewhere a while."""

from random import Random

from .._space.unit import UNREACHABLE
from .guides import Guide, Guides

_PATIENCE = 20  # Turns with no gain before a detour, and the most that the first one lasts.


class Detours:
    """For each agent, how near it has come to its stop, and where it is going in the meantime."""

    def __init__(self, guides: Guides, states: int, rng: Random) -> None:
        self._guides, self._states, self._rng = guides, states, rng
        self._nearest: dict[int, tuple[int, int]] = {}  # A distance, and the age that it was at.
        self._under_way: dict[int, tuple[Guide, int]] = {}  # A guide, and the age to leave it at.

    def forget(self, agent: int) -> None:
        """Begin afresh, for a new stop."""
        self._nearest.pop(agent, None)
        self._under_way.pop(agent, None)

    def guide(self, agent: int, distance: int, age: int) -> Guide | None:
        """The guide of an agent's detour, if it is on one or should begin one now."""
        if agent in self._under_way:
            guide, end = self._under_way[agent]
            if age < end:
                return guide
            self.forget(agent)
        nearest, since = self._nearest.get(agent, (UNREACHABLE, age))
        if distance < nearest:
            self._nearest[agent] = distance, age
        elif age - since > _PATIENCE:
            elsewhere = self._guides.to(self._rng.randrange(self._states))
            self._under_way[agent] = elsewhere, age + self._rng.randint(1, _PATIENCE + age // 4)
        return None
