"""The places that no route between two states can do without."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise, product
from math import inf
from typing import Any, overload

from .._engine import dispatch
from .._engine.best_first import BestFirst
from .._engine.kernels import Trip
from .._engine.query import NO_PENALTIES, UNLIMITED, budget_for
from .._engine.regions import label_runs, two_way_steps
from .._rules import GridRule, Moves, World
from .._rules.stepper import Stepper
from .._space import Space, StepSpace, space_of
from .._world import Cell, CellLike, Grid, Point, S
from .routes import find_path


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
    With any other rule, they are the states that every route visits.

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
    space = space_of(world)
    start, goal = space.check_ends(start, goal)
    steps = space.numbered.as_steps() if space.numbered else None
    if steps is None:
        path = find_path(world, start, goal)
        if path is None:
            return None
        farthest = _farthest_by_flood(space, space.checked_moves, path.states)
        return _visited_by_all(path.states, farthest)
    if near := steps.by_removed_moves():
        return _among_removed_moves(space, steps, near, start, goal)
    simpler = steps.without_corner_rule()
    route = _route(simpler, start, goal)
    if route is None:
        return None
    indexes = steps.lattice.indexes(route)
    if two_way_steps(simpler):
        return _visited_by_all(route, _farthest_by_regions(simpler, indexes))
    return _visited_by_all(route, _farthest_by_flood(space, simpler.numbered_moves(False), indexes))


def _among_removed_moves(
    space: Space[Point], steps: StepSpace, near: set[int], start: Point, goal: Point
) -> tuple[Point, ...] | None:
    """Near a removed move, a diagonal may be the only way, and then needs the cells beside it.

    So diagonals are kept there, and only the cells beside those are tried as walls one by one.
    """
    every, straight = (it.numbered_moves(False) for it in (steps, steps.without_corner_rule()))

    def moves(index: int) -> Iterable[tuple[int, float]]:
        return every(index) if index in near else straight(index)

    first, last = steps.lattice.indexes([start, goal])
    search = BestFirst(moves, UNLIMITED, is_goal=last.__eq__)
    indexes = search.run([first]) if steps.is_open(first) else None
    if indexes is None:
        return None
    route = steps.lattice.cells(indexes)
    found = set(_visited_by_all(route, _farthest_by_flood(space, moves, indexes)))
    beside = {it for index in near if steps.is_open(index) for it in steps.stepper.touching(index)}
    needed = [cell for cell in _needed_by(steps, route) if cell not in (start, goal)]
    suspects = {it for it in needed if steps.number(it) in beside and it not in found}
    while suspects:
        cell = suspects.pop()
        if way_round := _route(_walled(steps, cell), start, goal):
            suspects.intersection_update(_needed_by(steps, way_round))
        else:
            found.add(cell)
    return tuple(cell for cell in needed if cell in found)


def _route(space: StepSpace, start: Point, goal: Point) -> tuple[Point, ...] | None:
    trip = Trip(space.number(start), space.open_numbers([goal]), inf, NO_PENALTIES)
    path = dispatch.numbered_path(space, trip)
    return getattr(path, "states", None)


def _visited_by_all(route: Sequence[S], farthest: Iterable[int]) -> tuple[S, ...]:
    """A state of a route cannot be avoided if no detour from before it ends beyond it.

    ``farthest`` has, for each place on the route, the last at which a detour from there rejoins it.
    """
    reaches = zip(range(1, len(route) - 1), accumulate(farthest, max), strict=False)
    return tuple(route[place] for place, reach in reaches if reach <= place)


def _farthest_by_flood(space: Space[Any], moves: Moves[S], route: Sequence[S]) -> Iterable[int]:
    """Flood the states off the route. One that an earlier flood has seen leads nowhere new."""
    places, seen = {state: place for place, state in enumerate(route)}, set(route)
    budget, farthest = budget_for(space), 0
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
    off_route, moves = bytearray(space.tables.open), space.numbered_moves(reverse=False)
    for index in route:
        off_route[index] = 0
    labels, _ = label_runs(space, bytes(off_route))
    for place, index in enumerate(route):
        labels[index] = -place  # Each cell of the route is a region of its own.
    touched = [[labels[end] for end, _ in moves(index)] for index in route]
    last = {label: place for place, near in enumerate(touched) for label in near}
    return (max([last[it] if it > 0 else -it for it in near], default=0) for near in touched)


def _walled(space: StepSpace, cell: Point) -> StepSpace:
    lattice, stepper = space.lattice.edited({space.number(cell): 0}), space.stepper
    tables = space.tables.edited(lattice, [space.number(cell)])
    return StepSpace(Stepper(stepper.steps, lattice, stepper.fences), tables, space.label, None)


def _needed_by(space: StepSpace, route: Sequence[Point]) -> dict[Point, None]:
    """The open cells in the box that each move spans, with each move's end after the others."""
    boxes = (product(*map(dict.fromkeys, zip(a, b, strict=True))) for a, b in pairwise(route))
    return {cell: None for box in boxes for cell in box if space.lattice.is_open(cell)}
