"""A vehicle on a uniform 4-way grid, where a turn takes a whole number of steps: by bitboards.

For each axis, level t holds the cells from which a move along it can first be made after t steps.
They are the neighbours along it of level t - 1, and the other axis's level of one turn ago.
"""

from typing import Any

from ..._space import Trip
from ..._space.vehicle.space import BoardVehicleSpace
from ..._world import Path
from .. import DECLINED, Declined
from ..bits import bits_at, open_bits
from .legs import HEADINGS, LEFT, RIGHT, UP

MAX_TURN = 40  # Steps.
_LEVELS_PER_SIDE, _TURNS = 2, 30  # A longer route winds so much that its levels are nearly empty.
_MAX_BITS = 2**29  # In all the levels.

_ACROSS, _DOWN = 0, 1


def steps_per_turn(space: BoardVehicleSpace) -> int | None:
    """The price of a right angle in steps, if that is whole and reversing takes twice as many."""
    prices, step = space.steering.prices[RIGHT], space.plain.lattice.cheapest
    steps = prices[UP] / step
    if not 1 <= steps <= MAX_TURN or int(steps) * step != prices[UP]:
        return None
    return int(steps) if prices[LEFT] == 2 * prices[UP] else None


def path(space: BoardVehicleSpace, trip: Trip[int]) -> Path[Any] | Declined | None:
    """Flood from the start. It declines if the route turns out to be a winding one."""
    steering, board, turn = space.steering, space.plain, steps_per_turn(space) or 0
    lattice, (start, facing, *_) = board.lattice, steering.parts(trip.start)
    stride, goal_places = lattice.stride, {goal % board.size for goal in trip.goals}
    if start in goal_places:
        return board.path([start], 0)
    goals, first_steps = bits_at(goal_places, board.size), _first_steps(space, start, facing)
    unseen_across = unseen_down = board.tables.get(open_bits) & ~bits_at(
        [start, *trip.penalties], board.size
    )
    across, down = [0] * turn, [0] * turn  # Level 0 is the last of these, and is empty.
    most_levels = _LEVELS_PER_SIDE * (lattice.height + lattice.width) + _TURNS * turn
    horizontal = vertical = last_seen = 0
    for level in range(1, min(most_levels, _MAX_BITS // (2 * board.size))):
        horizontal = horizontal << 1 | horizontal >> 1 | down[-turn]
        vertical = vertical << stride | vertical >> stride | across[-turn]
        for axis, index in first_steps.get(level, ()):
            horizontal |= (axis == _ACROSS) << index
            vertical |= (axis == _DOWN) << index
        horizontal &= unseen_across
        vertical &= unseen_down
        unseen_across ^= horizontal
        unseen_down ^= vertical
        across.append(horizontal)
        down.append(vertical)
        if level * lattice.cheapest > trip.max_cost or level > last_seen + 2 * turn + 1:
            return None
        if horizontal or vertical:
            last_seen = level
        for axis, reached in (_ACROSS, horizontal & goals), (_DOWN, vertical & goals):
            if reached:
                levels = across[turn - 1 :], down[turn - 1 :]
                route = _trace(levels, axis, reached.bit_length() - 1, stride, turn, first_steps)
                return board.path([start, *reversed(route)], level * lattice.cheapest)
    return DECLINED


def _first_steps(
    space: BoardVehicleSpace, start: int, facing: int
) -> dict[int, list[tuple[int, int]]]:
    """By level, the axis and the end of each first move."""
    lattice, first_steps = space.plain.lattice, dict[int, list[tuple[int, int]]]()
    for heading, step in zip(HEADINGS, (1, -1, -lattice.stride, lattice.stride), strict=True):
        level = 1 + round(space.steering.prices[facing][heading] / lattice.cheapest)
        first_steps.setdefault(level, []).append(
            (_DOWN if heading >= UP else _ACROSS, start + step)
        )
    return first_steps


def _trace(
    levels: tuple[list[int], list[int]],
    axis: int,
    index: int,
    stride: int,
    turn: int,
    first_steps: dict[int, list[tuple[int, int]]],
) -> list[int]:
    """The cells from a goal back to the end of the first move. Where it cannot go on, it turned."""
    route, level = [index], len(levels[axis]) - 1
    while (axis, index) not in first_steps.get(level, ()):
        step = stride if axis == _DOWN else 1
        nearby = levels[axis][level - 1] >> index - step
        if nearby & 1 or nearby & 1 << 2 * step:
            index, level = index - step if nearby & 1 else index + step, level - 1
            route.append(index)
        else:
            axis, level = 1 - axis, level - turn
    return route
