"""Fast searches over the spaces of the built-in rules, one technique to a file.

A kernel works on the numbers of states. Most that find a path search backwards, from all goals at
once to the start: so the nearest of many goals takes a single search with a single estimate.
"""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Final, NamedTuple, TypeAlias

from ..._world import Cell, Path


class Declined(Enum):
    """A kernel's way of leaving a query to the next one."""

    DECLINED = "declined"


DECLINED: Final = Declined.DECLINED

Route: TypeAlias = tuple[Sequence[int], float]  # The numbers from the start on, and the cost.
Found: TypeAlias = Route | Path[Cell] | Declined | None


class Flood(NamedTuple):
    """What a field kernel is asked. With ``targets``, it may stop once their totals are final.

    ``seeds`` has the total that each source begins with. None is above ``max_cost``.
    """

    seeds: Mapping[int, float]
    max_cost: float
    reverse: bool
    targets: Sequence[int] = ()

    @property
    def is_level(self) -> bool:
        """Whether all the sources begin at 0."""
        return not any(self.seeds.values())


Field: TypeAlias = tuple[Mapping[Cell, float], Mapping[Cell, Cell] | None]  # And parents, if kept.
