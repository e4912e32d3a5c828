"""Which kernel serves which query.

The first kernel that suits a query and does not decline it answers. If none does, the caller gets
``DECLINED`` and runs the generic loop. A choice depends only on the query and the world, never on
which tables happen to be built, so the same query always gets the same path.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Generic, ParamSpec, TypeAlias, TypeVar, cast

from .._rules.base import Estimate
from .._space import GraphSpace, GridSpace, SlideSpace, Space, TableSpace, VoxelSpace, regions
from .._space.known import KnownSpace
from .._world import Cell, Path, S, Tables
from .best_first import finish
from .budget import Budget
from .kernels import (
    DECLINED,
    Declined,
    Field,
    Flood,
    Found,
    Route,
    astar,
    buckets,
    graph,
    rings,
    solid_flood,
    wavefront,
)
from .kernels.plane import bit_flood, bit_rook, flood, hadlock, jump, nearby, runs
from .kernels.totals import FlatCosts
from .turns import TightMoves, straightest

_Query = ParamSpec("_Query")
_Answer = TypeVar("_Answer")
_Space = TypeVar("_Space")


@dataclass(frozen=True)
class Kernel(Generic[_Query, _Answer]):
    """A fast search. Both functions take the same arguments.

    ``run`` returns ``DECLINED`` for whatever it cannot answer rightly. ``suits`` only says
    whether it is likely to be the fastest, so tests may ignore it to force the kernel.
    """

    run: Callable[_Query, _Answer | Declined]
    suits: Callable[_Query, bool] | None = None


# Given the start, the goals and the most that a route may cost. All are open and distinct.
PathKernels: TypeAlias = Sequence[
    Kernel[[_Space, int, Sequence[int], float], Route | Path[Cell] | None]
]
FieldKernels: TypeAlias = Sequence[Kernel[[_Space, Flood], Field]]

TABLE_PATHS: PathKernels[TableSpace] = (
    Kernel(flood.path, flood.is_tiny),
    Kernel(nearby.path, astar.is_nearby),
    Kernel(astar.nearby_path, astar.suits_nearby),
    Kernel(hadlock.path, hadlock.suits),
    Kernel(jump.path, jump.suits),
    Kernel(astar.direct_path, astar.is_even),
    Kernel(wavefront.path, wavefront.suits_path),
    Kernel(rings.path),
    Kernel(buckets.path),
    Kernel(astar.path),
)
VOXEL_PATHS: PathKernels[VoxelSpace] = (
    Kernel(astar.nearby_path, astar.is_close),
    Kernel(astar.direct_path, astar.is_even),
    Kernel(solid_flood.path, solid_flood.suits),
    Kernel(astar.path, astar.needs_thrift),
    Kernel(wavefront.path, wavefront.suits_path),
    Kernel(rings.path),
    Kernel(buckets.path),
    Kernel(astar.path),
)
TABLE_FIELDS: FieldKernels[TableSpace] = (
    Kernel(buckets.small_field, buckets.is_small),
    Kernel(wavefront.field, wavefront.suits_field),
    Kernel(rings.field),
    Kernel(buckets.field),
    Kernel(astar.field),
)
SLIDE_PATHS: PathKernels[SlideSpace] = (Kernel(bit_rook.path), Kernel(runs.path))
SLIDE_FIELDS: FieldKernels[SlideSpace] = (Kernel(runs.field),)


def first_answer(
    kernels: Sequence[Kernel[_Query, _Answer]], /, *query: _Query.args, **named: _Query.kwargs
) -> _Answer | Declined:
    """Return the answer of the first kernel that takes a query."""
    for kernel in kernels:
        if kernel.suits is None or kernel.suits(*query, **named):
            found = kernel.run(*query, **named)
            if found is not DECLINED:
                return found
    return DECLINED


def cheapest(
    space: Space[S], start: S, goals: Sequence[S], max_cost: float
) -> Path[S] | Declined | None:
    """A cheapest path to any of the goals."""
    if not isinstance(space, KnownSpace):
        return DECLINED
    first, ends = space.number(start), space.open_numbers(goals)
    if first in ends:
        return space.path([first], 0)
    if not ends or not space.is_open(first):
        return None
    route: Found = DECLINED
    max_cost = space.bound(max_cost)
    if isinstance(space, GridSpace):
        route = _across_grid(space, first, ends, max_cost)
    elif isinstance(space, GraphSpace):
        route = graph.path(space, first, ends, max_cost)
    if isinstance(route, tuple):
        return space.path(*route)
    return cast("Path[S] | Declined | None", route)


def _across_grid(space: GridSpace, start: int, goals: Sequence[int], max_cost: float) -> Found:
    if regions.sealed_off(space, start, goals):
        return None
    route: Found = DECLINED
    if isinstance(space, VoxelSpace):
        route = first_answer(VOXEL_PATHS, space, start, goals, max_cost)
    elif isinstance(space, TableSpace):
        route = first_answer(TABLE_PATHS, space, start, goals, max_cost)
    elif isinstance(space, SlideSpace) and space.is_plain and not space.extras:
        route = first_answer(SLIDE_PATHS, space, start, goals, max_cost)
    if route is None and max_cost == inf and not space.extras:
        regions.remember_failure(space, start, goals)
    return route


def steered(
    space: Space[S],
    start: S,
    goals: Sequence[S],
    max_cost: float,
    budget: Budget,
    estimate: Estimate[S] | None,
) -> Path[S] | Declined | None:
    """A cheapest path to some open goals, by a given estimate and within a budget."""
    if not isinstance(space, KnownSpace):
        return DECLINED
    first, ends = space.number(start), space.open_numbers(goals)
    route: Route | Declined | None = DECLINED
    if isinstance(space, TableSpace):
        guess = cast("Estimate[Cell] | None", estimate)
        route = astar.forward_path(space, first, ends, space.bound(max_cost), budget, guess)
    return space.path(*route) if isinstance(route, tuple) else route


def straightest_path(
    space: Space[S], start: S, goals: Sequence[S], cost: float
) -> Path[S] | Declined:
    """Of the paths that have the least ``cost``, one with the fewest turns."""
    if not isinstance(space, KnownSpace):
        return DECLINED
    first, ends = space.number(start), space.open_numbers(goals)
    tight: TightMoves[int] | Declined = DECLINED
    if isinstance(space, TableSpace):
        tight = buckets.tight_moves(space, first, ends, space.bound(cost))
    if tight is DECLINED:
        return DECLINED
    route = finish(straightest(first, tight, set(ends).__contains__, pausing=False))
    return space.path(route, cost)


def field(
    space: Space[S],
    seeds: Mapping[S, float],
    max_cost: float,
    reverse: bool,
    targets: Sequence[S] = (),
) -> tuple[Mapping[S, float], Mapping[S, S] | None] | Declined:
    """The cost of each state from some seeds, and the parents if the kernel keeps them."""
    if not isinstance(space, KnownSpace):
        return DECLINED
    numbered = seeds.by_index() if isinstance(seeds, FlatCosts) else space.numbered(seeds)
    bound = space.bound(max_cost)
    if bound < inf:
        numbered = {number: seed for number, seed in numbered.items() if seed <= bound}
    if not numbered:
        return {}, None
    asked = Flood(numbered, bound, reverse, space.open_numbers(targets))
    found: Field | Declined = DECLINED
    if isinstance(space, GraphSpace):
        return graph.field(space, asked)
    if isinstance(space, TableSpace):
        found = first_answer(TABLE_FIELDS, space, asked)
    elif isinstance(space, SlideSpace) and space.is_plain and not space.extras:
        found = first_answer(SLIDE_FIELDS, space, asked)
    return cast("tuple[Mapping[S, float], Mapping[S, S] | None] | Declined", found)


def is_sealed_off(space: Space[S], start: S, goals: Sequence[S]) -> bool:
    """Whether an earlier failure proves that none of some open goals can be reached."""
    if not isinstance(space, GridSpace):
        return False
    first, *ends = space.open_numbers(cast("list[Cell]", [start, *goals]))
    return regions.sealed_off(space, first, ends)


def remember_failure(space: Space[S], start: S, goals: Sequence[S]) -> None:
    """Keep what proves that some open goals cannot be reached, if the space keeps such things."""
    if isinstance(space, GridSpace) and not space.extras:
        first, *ends = space.open_numbers(cast("list[Cell]", [start, *goals]))
        regions.remember_failure(space, first, ends)


def closest_reachable(space: Space[S], start: S, goals: Sequence[S]) -> Sequence[S] | Declined:
    """The states that can be reached from an open start and are closest to the goals."""
    if not isinstance(space, GridSpace) or not space.reversible or space.extras:
        return DECLINED
    cell, *ends = cast("list[Cell]", [start, *goals])
    return cast("Sequence[S]", regions.closest_reachable(space, space.number(cell), ends))


def first_route(tables: Tables, start: int, goal: int) -> Sequence[int] | None:
    """Without fences, the route of fewest steps that is first in the order R, L, U, D."""
    if bit_flood.suits(tables, start, goal):
        route = bit_flood.first_route(tables, start, goal)
        if route is not DECLINED:
            return route
    return flood.first_route(tables, start, goal)


def count_rook_moves(tables: Tables, start: int, goal: int) -> int | Declined | None:
    """Without fences, a rook's fewest moves, if compiling a space would take longer."""
    costs = tables.lattice.costs
    if len(costs) > flood.TINY or not costs[start]:
        return DECLINED
    return bit_rook.count_on_tiny_board(tables, start, goal)
