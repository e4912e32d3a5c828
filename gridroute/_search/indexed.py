"""When the index of a prepared rule answers a query, and when an ordinary kernel is quicker.

An index takes about as long for a near pair as for a far one, and longest on open ground, where
cuts are long. There the kernels are at their best. The figures here are rough microseconds.
"""

from math import inf

from .._costs import INDEX_ERROR
from .._rules.prepared import RouteIndex
from .._space import GraphSpace, Space, TableSpace, VoxelSpace
from .._space.known import KnownSpace
from .._world import Path, S
from .kernels import DECLINED, Declined, Found, graph
from .kernels.plane.ground import corner_share, even_ground

_NEAR = 8  # Rows or columns.
_PATIENCE = 100  # Nodes of a graph, which take about as long to search as a route to look up.
# What the kernels take for each row or column between the ends.
_ON_TERRAIN, _WITHOUT_JUMPS, _IN_CLUTTER, _PER_CORNER_SHARE = 20, 8, 5, 160


def by_index(space: Space[S], start: S, goal: S, max_cost: float) -> Path[S] | Declined | None:
    """A cheapest path, unless it is better left to the kernels."""
    index = space.index
    if index is None or not isinstance(space, KnownSpace):
        return DECLINED
    first, last = space.number(start), space.number(goal)
    if isinstance(space, TableSpace) and _is_short(space, index, first, last):
        return DECLINED
    if not (space.is_open(first) and space.is_open(last) and index.serves(first, last)):
        return DECLINED
    route: Found = DECLINED
    if isinstance(space, GraphSpace) and index.are_close(first, last):
        route = graph.path(space, first, [last], inf, _PATIENCE)
    if not isinstance(route, tuple):
        route = index.route(first, last)
    if route is None or route[1] * (1 - INDEX_ERROR) > max_cost:
        return None
    # So close to the bound, only the true costs can tell.
    return space.path(*route) if route[1] * (1 + INDEX_ERROR) <= max_cost else DECLINED


def _is_short(space: TableSpace, index: RouteIndex, first: int, last: int) -> bool:
    if isinstance(space, VoxelSpace):
        return space.gap_between(first, [last]) <= _NEAR
    stride = space.lattice.stride
    rows, columns = abs(first // stride - last // stride), abs(first % stride - last % stride)
    if rows <= _NEAR and columns <= _NEAR:
        return True
    return max(rows, columns) * space.cached(_pace) < index.effort(first, last)


def _pace(space: TableSpace) -> float:
    """What the kernels take for each row or column between the ends."""
    if space.tables.get(even_ground) is None:
        return _ON_TERRAIN
    if space.plane is None:
        return _WITHOUT_JUMPS
    obstacles = space.tables.get(corner_share) + len(space.odd_cells) / space.size
    return min(_IN_CLUTTER, obstacles * _PER_CORNER_SHARE)
