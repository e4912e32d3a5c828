"""The shortest line among walls: A* over the corners, along taut edges only.

A shortest line bends only at corners, and there only towards the wall. So from a corner it is
enough to look between the wall's side and the direction in which the line came. The edges found
there are kept as the corner's *fan*, in order of their angle from the wall.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush
from math import hypot, inf
from typing import NamedTuple, TypeAlias

from ..._kernels import ancestry
from ..._world import Tables
from .visibility import ALONG_COLUMN, QUADRANTS, Sight, Sighting, Spot

# An edge's angle from the wall, its corner and its length; then the way on from that corner, and
# the angle at which it arrives there. Each angle is given by its tangent.
_Edge: TypeAlias = tuple[float, int, float, int, float]

MAX_EDGES = 250_000  # That a grid keeps. A fan counts as two more.
_CORNERS_BEFORE_REGIONS = 100  # A search that has expanded so many asks if its goal is sealed off.
# A fan is widened to the next of these angles, as fractions.
_SECTORS = (0, 1), (1, 8), (1, 3), (3, 4), (3, 2), (4, 1), (1, 0)
_ANGLES = [rise / run if run else inf for rise, run in _SECTORS]
_START, _GOAL = -1, -2


class _Fan(NamedTuple):
    """All the edges up to some angle."""

    angle: float
    edges: Sequence[_Edge]


_NO_FAN = _Fan(-1, ())


class _Fans(dict[int, _Fan]):
    """The fans of a grid, by 8 times the corner plus the way on. Each is replaced whole."""

    size = 0

    def keep(self, key: int, fan: _Fan, earlier: _Fan) -> None:
        """Store a fan. At the cap, all are forgotten."""
        self.size += len(fan.edges) - len(earlier.edges) + 2 * (earlier is _NO_FAN)
        if self.size > MAX_EDGES:
            self.clear()
            self.size = 0
        else:
            self[key] = fan


def _fans(tables: Tables) -> _Fans:
    return _Fans()


def bends(
    tables: Tables, sight: Sight, start: Spot, goal: Spot, is_sealed_off: Callable[[], bool]
) -> list[Spot] | None:
    """The corners at which a shortest line between two open points bends, if there is a line."""
    if sight.is_clear(start, goal):
        return []
    corners = _search(tables, sight, start, goal, is_sealed_off)
    if corners is None:
        return None
    line = [start]
    for spot in *[Spot(*cell) for cell in tables.lattice.cells(corners)], goal:
        if len(line) > 1 and _are_in_line(line[-2], line[-1], spot):
            line.pop()
        line.append(spot)
    return line[1:-1]


def _search(
    tables: Tables, sight: Sight, start: Spot, goal: Spot, is_sealed_off: Callable[[], bool]
) -> list[int] | None:
    """The corners that a shortest line touches."""
    fans, stride, origin = tables.get(_fans), tables.lattice.stride, tables.lattice.origin
    last_legs = {edge[1]: edge[2] for edge in _edges(sight.all_around(goal), goal.unit)}
    goal_y, goal_x = goal.y / goal.unit, goal.x / goal.unit
    totals, parents = {_START: 0.0, _GOAL: inf}, dict[int, int]()
    frontier: list[tuple[float, int, float, int, float]] = [(0, _START, 0, 0, inf)]
    expanded, total_of = 0, totals.get
    while frontier and last_legs:
        least, corner, total, way, widest = heappop(frontier)
        if least >= totals[_GOAL]:
            break
        if total > totals[corner]:
            continue
        if corner in last_legs and total + last_legs[corner] < totals[_GOAL]:
            totals[_GOAL], parents[_GOAL] = total + last_legs[corner], corner
        expanded += 1
        if expanded == _CORNERS_BEFORE_REGIONS and is_sealed_off():
            return None
        if corner == _START:
            fan = _Fan(inf, _edges(sight.all_around(start), start.unit))
        elif (fan := fans.get(8 * corner + way, _NO_FAN)).angle < widest:
            earlier, spot = fan, Spot(*divmod(corner - origin, stride))
            fan = _widened(earlier, sight, spot, way, widest)
            fans.keep(8 * corner + way, fan, earlier)
        for angle, other, length, onward_way, arrival in fan.edges:
            if angle > widest:
                break
            if (onward := total + length) < total_of(other, inf):
                totals[other], parents[other] = onward, corner
                y, x = divmod(other - origin, stride)
                least = onward + hypot(y - goal_y, x - goal_x)
                heappush(frontier, (least, other, onward, onward_way, arrival))
    return ancestry(parents, _GOAL)[-2:0:-1] if _GOAL in parents else None


def _widened(fan: _Fan, sight: Sight, spot: Spot, way: int, angle: float) -> _Fan:
    """The same fan, up to at least some angle."""
    (down, right), axis = QUADRANTS[way // 2], way % 2
    first, last = bisect_left(_ANGLES, fan.angle), bisect_left(_ANGLES, angle)
    signs, sightings = (down, right), []
    if fan is _NO_FAN:
        sightings += sight.along(spot, axis, signs[axis])
    if last:
        low, high = _SECTORS[first], _SECTORS[last]
        slopes = (low, high) if axis == ALONG_COLUMN else (high[::-1], low[::-1])
        sightings += sight.in_cone(spot, down, right, *slopes)
    if _ANGLES[last] == inf:
        sightings += sight.along(spot, 1 - axis, signs[1 - axis])
    # Only the first corner on each ray counts, so a fan does not depend on how it was widened.
    nearest = {
        edge[0]: edge for edge in reversed(_edges(sightings, 1, axis)) if edge[0] > fan.angle
    }
    return _Fan(_ANGLES[last], (*fan.edges, *sorted(nearest.values())))


def _edges(sightings: Iterable[Sighting], unit: int, axis: int = ALONG_COLUMN) -> list[_Edge]:
    """The edges to some corners, with their angles from an axis."""
    edges = []
    for corner, way, rows, columns in sightings:
        angles = _tangent(columns, rows), _tangent(rows, columns)
        edges.append(
            (angles[axis], corner, hypot(rows / unit, columns / unit), way, angles[way % 2])
        )
    return edges


def _tangent(rise: int, run: int) -> float:
    """Division rounds in order, so these compare as the exact values do, or tie."""
    return rise / run if rise < run << 64 else inf


def _are_in_line(a: Spot, b: Spot, c: Spot) -> bool:
    """Whether the determinant of their homogeneous coordinates is 0."""
    across = a.y * (b.x * c.unit - c.x * b.unit) - a.x * (b.y * c.unit - c.y * b.unit)
    return across + a.unit * (b.y * c.x - c.y * b.x) == 0
