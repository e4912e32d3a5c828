"""The places that no route between two states can do without."""

from collections.abc import Container, Iterable, Sequence
from functools import singledispatch
from itertools import accumulate, pairwise
from math import inf
from typing import Any, overload

from .._engine.best_first import BestFirst
from .._engine.paths import cheapest_path
from .._rules import GridRule, World, plain_space_of
from .._space import Moves, Space, Trip
from .._space.board.stepper import Stepper
from .._space.board.steps import StepSpace
from .._space.query import UNLIMITED, fixed_budget
from .._world import Cell, CellLike, Grid, S
from .regions.numbering import number_runs, two_way_steps


@overload
def chokepoints(
    world: Grid | GridRule, start: CellLike, goal: CellLike
) -> tuple[Cell, ...] | None: ...
@overload
def chokepoints(world: World[S], start: S, goal: S) -> tuple[S, ...] | None: ...
def chokepoints(world: Any, start: Any, goal: Any) -> tuple[Any, ...] | None:
    """Find where a tower may not be built, because it would cut the start off from the goal.

    With :class:`Step`, :class:`Hex` and :class:`Step3D`, they are the cells that leave no route if
    they become walls. Unless diagonal steps may cut corners, a route need not enter such a cell.
    With any other rule, they are the states that every route visits: for a slide, the cells
    where every route stops.

    Args:
        world: A :class:`MoveRule`, or a :class:`Grid` or :class:`Graph` that stands for one.
        start: The first state.
        goal: The last state.

    Returns:
        The states in the order of a route, without its ends; or ``None`` if there is no route.

    Raises:
        InvalidInputError: A state is not in the world.
        SearchLimitError: A search of a rule of your own holds two million states.

    Example:
        >>> from gridroute import Grid, chokepoints
        >>> chokepoints(Grid.from_text(["..#..", ".....", "..#.."]), (0, 0), (0, 4))
        ((1, 1), (1, 2), (1, 3))
    """
    space = plain_space_of(world)
    space.check_goal(start, goal)
    found = _chokepoints(space, space.start_state(start), space.end_state(goal))
    return None if found is None else tuple(space.places(found))


@singledispatch
def _chokepoints(space: Space[Any], start: Any, goal: Any) -> Sequence[Any] | None:
    """The states that every route visits."""
    route = _route(space, start, goal)
    if route is None:
        return None
    return _visited_by_all(route, _farthest_by_flood(space, space.checked_moves(), route))


@_chokepoints.register(StepSpace)
def _of_steps(space: StepSpace, start: int, goal: int) -> Sequence[int] | None:
    """Without the moves that need the cells beside them, these are the same."""
    if near := space.vital_corners():
        return _among_vital_corners(space, near, start, goal)
    simpler = space.without_corner_rule()
    route = _route(simpler, start, goal)
    if route is None:
        return None
    if two_way_steps(simpler):
        return _visited_by_all(route, _farthest_by_regions(simpler, route))
    return _visited_by_all(route, _farthest_by_flood(space, simpler.moves(), route))


def _among_vital_corners(
    space: StepSpace, near: Container[int], start: int, goal: int
) -> Sequence[int] | None:
    """From some cells, a diagonal may be the only way, and then needs the cells beside it.

    So diagonals are kept there, and only the cells beside those are tried as walls one by one.
    """
    every, straight = space.moves(), space.without_corner_rule().moves()

    def moves(index: int) -> Iterable[tuple[int, float]]:
        return every(index) if index in near else straight(index)

    route = BestFirst(moves, UNLIMITED).run([start], goal.__eq__) if space.is_open(start) else None
    if route is None:
        return None
    found = set(_visited_by_all(route, _farthest_by_flood(space, moves, route)))
    needed = [index for index in _needed_by(space, route) if index not in (start, goal)]
    touching, is_near = space.stepper.touching, near.__contains__
    suspects = {index for index in needed if any(map(is_near, touching(index)))} - found
    while suspects:
        index = suspects.pop()
        if way_round := _route(_walled(space, index), start, goal):
            suspects.intersection_update(_needed_by(space, way_round))
        else:
            found.add(index)
    return [index for index in needed if index in found]


def _route(space: Space[S], start: S, goal: S) -> list[S] | None:
    path = cheapest_path(space, Trip(start, [goal], budget=fixed_budget(space)))
    return None if path is None else [space.key_state(place, True) for place in path.states]


def _visited_by_all(route: Sequence[S], farthest: Iterable[int]) -> tuple[S, ...]:
    """A state of a route cannot be avoided if no detour from before it ends beyond it.

    ``farthest`` has, for each place on the route, the last at which a detour from there rejoins it.
    """
    reaches = zip(range(1, len(route) - 1), accumulate(farthest, max), strict=False)
    return tuple(route[place] for place, reach in reaches if reach <= place)


def _farthest_by_flood(space: Space[Any], moves: Moves[S], route: Sequence[S]) -> Iterable[int]:
    """Flood the states off the route. One that an earlier flood has seen leads nowhere new."""
    places, seen = {state: place for place, state in enumerate(route)}, set(route)
    budget, farthest = fixed_budget(space), 0
    for state in route:
        waiting = [state]
        for origin in waiting:  # It grows as it is read.
            if farthest == len(route) - 1:
                break
            for end, cost in moves(origin):
                if cost < inf and end in seen:
                    farthest = max(farthest, places.get(end, 0))
                elif cost < inf:
                    seen.add(end)
                    waiting.append(end)
                    budget.hold(len(seen))
        yield farthest


def _farthest_by_regions(space: StepSpace, route: Sequence[int]) -> Iterable[int]:
    """Where all moves go both ways, a detour goes through one region of the cells off the route."""
    off_route, moves = bytearray(space.tables.open), space.moves()
    for index in route:
        off_route[index] = 0
    region_of, _ = number_runs(space, bytes(off_route))
    for place, index in enumerate(route):
        region_of[index] = -place  # Each cell of the route is a region of its own.
    touched = [[region_of[end] for end, _ in moves(index)] for index in route]
    last = {region: place for place, near in enumerate(touched) for region in near}
    return (max([last[it] if it > 0 else -it for it in near], default=0) for near in touched)


def _walled(space: StepSpace, index: int) -> StepSpace:
    lattice, stepper = space.lattice.edited({index: 0}), space.stepper
    tables = space.tables.edited(lattice, [index])
    return StepSpace(Stepper(stepper.steps, lattice, stepper.fences), tables, space.label)


def _needed_by(space: StepSpace, route: Sequence[int]) -> dict[int, None]:
    """The open cells that each move may depend on, from its first cell to its last."""
    lattice, needed = space.lattice, dict[int, None]()
    for cell, end in pairwise(space.places(route)):
        passed = lattice.indexes([cell, *space.stepper.passed(cell, end)])
        needed.update(dict.fromkeys(filter(space.is_open, passed)))
    return needed
