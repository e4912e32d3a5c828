"""From the ends that the user gave to a ``Problem``, with no more of the world than it needs."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import Any

from ..._engine.best_first import BestFirst
from ..._engine.fields import field_of
from ..._space import UNLIMITED, Flood, Space
from ..._space.flat_costs import FlatCosts
from .distances import Distances, DistanceTable, Ways
from .floor import Floor, OnDemand
from .problem import Clock, End, Problem

# Whole fields are quicker and smaller, once the searches cover this share of the world.
_LOCAL_SHARE = 1 / 64
_LEAST_LOCAL = 200  # Poses. A world that has no room for so many is not worth a try.


def numbered(
    space: Space[Any], starts: list[End], goals: list[End], clock: Clock, any_goal: bool
) -> Problem | None:
    """The problem, or ``None`` if some agent could not arrive even alone.

    With ``any_goal``, every agent's distance to every goal will be asked for.
    """
    floor = Floor(space, [place for place, _ in starts], clock.tick)
    poses = [floor.pose(*end) for end in (*starts, *goals)]
    if None in poses or any(space.plain.is_wall(place) for place, _ in (*starts, *goals)):
        return None
    known: Any = poses
    firsts, lasts = known[: len(starts)], known[len(starts) :]
    here, there = ([pose % floor.size for pose in ends] for ends in (firsts, lasts))
    two_way = floor.space.reversible
    fields = _local_fields(floor, firsts, lasts, clock, any_goal)
    if fields is None:
        two_way = two_way or _is_two_way(floor, here)
        whole = (
            _whole_fields(floor, there) if floor.layers == 1 else _tables(floor, firsts, lasts, 0)
        )
        fields = _in_time(whole, clock)
    guides = fields if floor.wait else _in_time(_tables(floor, firsts, lasts, floor.least), clock)
    problem = Problem(floor, floor.out, two_way, here, there, firsts, lasts, fields, guides)
    return problem if any_goal or inf not in problem.shortest() else None


class _ResumableDistances(dict[int, float]):
    """The costs to a goal, by a search that goes only as far as it is asked about."""

    def __init__(self, floor: Floor, goal: int) -> None:
        moves_into = floor.space.moves(reverse=True) if floor.layers == 1 else floor.moves_into
        self._search = BestFirst(moves_into, UNLIMITED)
        self._settled = self._search.settle(floor.ends(goal))

    def __missing__(self, pose: int) -> float:
        self.search(pose, inf)
        return self.setdefault(pose, inf)

    def search(self, pose: int, most_poses: float) -> bool:
        """Search on until a pose's distance is known. Return False if that takes too many."""
        while pose not in self and len(self) <= most_poses:
            if (settled := next(self._settled, None)) is None:
                return True
            self[settled] = self._search.reached[settled]
        return pose in self


def _local_fields(
    floor: Floor, starts: list[int], goals: list[int], clock: Clock, any_goal: bool
) -> Sequence[Distances] | None:
    """Distances that are found on demand; ``None`` unless the trips are short."""
    fields, spare = [], floor.size * floor.layers * _LOCAL_SHARE
    if spare < _LEAST_LOCAL or floor.listing is not None:
        return None
    for start, goal in zip(starts, goals, strict=True):
        clock.tick()
        fields.append(_ResumableDistances(floor, goal))
        if not all(fields[-1].search(it, spare) for it in (starts if any_goal else [start])):
            return None
        spare -= len(fields[-1])
    return fields


def _whole_fields(floor: Floor, goals: list[int]) -> Iterator[Distances]:
    for goal in goals:
        costs, _ = field_of(floor.space, Flood({goal: 0}, reverse=True))
        if isinstance(costs, FlatCosts):
            yield costs.totals
        else:
            yield [costs.get(cell, inf) for cell in range(floor.size)]


def _tables(floor: Floor, firsts: list[int], lasts: list[int], free: float) -> Iterator[Distances]:
    """The distance of each pose to each goal, where a move that is free counts as so much."""
    ways = Ways(floor.size * floor.layers)
    for cell in floor.reachable(pose % floor.size for pose in firsts):
        for moves in floor.by_pose(
            cell, {end: it or free for end, it in floor.costs[cell].items()}
        ):
            ways.set_moves(*moves)
    for first, last in zip(firsts, lasts, strict=True):
        table = DistanceTable(ways, floor.ends(last))
        table.distance(first)  # Most of the work is done now, while the clock is watched.
        yield OnDemand(table.distance)


def _is_two_way(floor: Floor, starts: list[int]) -> bool:
    costs = floor.costs
    return all(cell in costs[end] for cell in floor.reachable(starts) for end in costs[cell])


def _in_time(fields: Iterable[Distances], clock: Clock) -> list[Distances]:
    found = []
    for field in fields:
        clock.tick()
        found.append(field)
    return found
