"""Which kernel answers which query: the table ``KERNELS``, at the foot of the conditions.

The first kernel whose conditions hold, and that does not decline, gives the answer. A choice
depends only on the query and the world, never on which tables happen to be built, so a query always
gets the same path.
"""

from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import Any, NamedTuple

from .._space import DECLINED, Declined, NumberedSpace, SlideSpace, StepSpace
from .._space.turning import SteeringSpace
from .._world import Tables
from .kernels import (
    Flood,
    Trip,
    astar,
    bfs,
    bitboard,
    buckets,
    dial,
    graph,
    hadlock,
    headings,
    jump,
    legs,
    rook,
    small_board,
    turn_levels,
    wavefront,
)
from .kernels.terrain import corners, has_whole_prices, loops_and_corners, usual_cost, wall_share

# The measured thresholds. `benchmarks/kernels.py` races the kernels against each other.
TINY_BOARD = 100  # Indexes, the border included.
SHORT_TRIP = astar.SHORT_TRIP  # Rows or columns.
SHORT_TRIP_IN_VOLUME = 20  # Steps.
HADLOCK_MAX_IRREGULAR = 120  # Cells. With more fences, its route is likely to cross one.
HADLOCK_LEAST_OBSTACLES = 1 / 80  # That stand free, for each cell. Long walls suit jumps better.
HADLOCK_LEAST_CORNERS = 0.2  # Or outer corners for each cell, as in a maze of narrow passages.
SMALL_BOARD = 140**2  # Indexes.
SMALL_BOARD_FOR_A_PATH = 110**2  # One trip floods more than A* visits.
SMALL_BOARD_FOR_CORNERS = 70**2  # The same under a corner rule, which doubles the work of a level.
SMALL_BOARD_MAX_PRICE = 3  # Dearer terrain makes too many levels.
LEAST_SHARING = 8  # Starts, for one flood from their goal to beat a search from each.
CELLS_PER_SHARING = 1000  # Where jumps can serve, it takes one more start for so many cells.
JUMP_CELLS_PER_IRREGULAR = 50  # With more irregular cells, the move table is quicker.
EMPTY_VOLUME = 0.02  # With a smaller share of walls, A* mostly beats any flood.
BITBOARD_CELLS_PER_MOVE = 100  # So many cells are shifted in the time to try one move in a table.
BULKY_CELLS_PER_VISIT = 50  # On terrain, A* visits about the cube of the distance times this.
MAZE_LEAST_CORNERS = 50  # With fewer corners of walls, a rook needs few moves even without loops.
DIRECT_DRIVE_CELLS_PER_STEP = 1000  # A step of A* takes as long as flooding so many.
LEGS_CELLS_PER_VISIT = 1000  # So many are set up in the time that A* spends on a cell's headings.
WAVEFRONT_LEAST_SIZE = 70**2  # Indexes.
WAVEFRONT_LEAST_SIZE_FOR_DIAL = 200**2  # The same, where Dial's algorithm can answer too.
WAVEFRONT_LONG_TRIP = 50  # Rows or columns.
WAVEFRONT_CELLS_PER_IRREGULAR = 30  # It tries irregular cells one by one.
WAVEFRONT_LEAST_ROOM = 0.6  # The share of its moves that the average cell must have.
WAVEFRONT_LEAST_MEAN_COST = 1.3  # Times the cheapest. Below that a heuristic saves more, unless...
WAVEFRONT_LEAST_ROUGHNESS = 0.3  # ...this share of the cells cost more than the cheapest.


# What kernels need, to give the right answer.


def _anything(space: NumberedSpace[Any], query: Trip | Flood) -> bool:
    return True


def _only_bars(query: Trip | Flood) -> bool:
    return min(query.penalties.values(), default=inf) == inf


def _begins_at_zero(query: Trip | Flood) -> bool:
    return isinstance(query, Trip) or not any(query.seeds.values())


def _uniform_four_way(space: StepSpace, trip: Trip) -> bool:
    is_simple = len(trip.goals) == 1 and not trip.penalties
    return is_simple and space.is_four_way and space.lattice.uniform


def _no_tables(space: StepSpace, trip: Trip) -> bool:
    return not space.has_tables


def _plain_grid(space: StepSpace, trip: Trip) -> bool:
    return space.is_plain


def _four_way_on_whole_costs(space: StepSpace, trip: Trip) -> bool:
    lattice = space.lattice
    if space.diagonals != "never" or space.has_shortcuts or space.is_mean:
        return False
    is_narrow = lattice.costliest - lattice.cheapest <= hadlock.MAX_SURCHARGE
    return has_whole_prices(lattice) and is_narrow and _only_bars(trip)


def _nearly_uniform_squares(space: StepSpace, trip: Trip) -> bool:
    return jump.can_search(space)


def _whole_costs_on_entry(space: StepSpace, query: Trip | Flood) -> bool:
    if space.factors != {1} or not space.pays_on_entry or query.penalties:
        return False
    return has_whole_prices(space.lattice) and _begins_at_zero(query)


def _shifts_on_small_costs(space: StepSpace, trip: Trip) -> bool:
    lattice = space.lattice
    if space.factors != {1} or space.has_tables or space.irregular or space.wraps or space.is_mean:
        return False
    is_small = lattice.uniform or (
        has_whole_prices(lattice) and lattice.costliest <= bitboard.MAX_PRICE
    )
    return is_small and _only_bars(trip) and bitboard.spread_of(space.neighbourhood) is not None


def _whole_levels(space: StepSpace, query: Trip | Flood) -> bool:
    is_forwards = isinstance(query, Flood) and not query.reverse  # Terrain is paid on leaving.
    return small_board.can_search(space) and (space.lattice.uniform or not is_forwards)


def _goals_are_free(space: StepSpace, trip: Trip) -> bool:
    return not any(map(trip.penalties.__contains__, trip.goals))


def _costs_close_together(space: StepSpace, query: Trip | Flood) -> bool:
    seeds = () if isinstance(query, Trip) else query.seeds.values()
    return buckets.width_of(space, query.penalties, seeds) > 0


def _numpy(space: StepSpace, query: Trip | Flood) -> bool:
    return space.lattice.numpy is not None and _costs_close_together(space, query)


def _plain_rook(space: SlideSpace, query: Trip | Flood) -> bool:
    return space.is_plain and not query.penalties and _begins_at_zero(query)


def _steers_on_a_board(space: SteeringSpace, trip: Trip) -> bool:
    board = space.plain.as_steps()
    return board is not None and buckets.width_of(board, {}) > 0


def _steers_four_ways(space: SteeringSpace, trip: Trip) -> bool:
    board, start = space.plain.as_steps(), space.steering.parts(trip.start)
    return bool(board and board.is_four_way and not space.steering.turns and not start.run)


def _turns_take_whole_steps(space: SteeringSpace, trip: Trip) -> bool:
    if not (_steers_four_ways(space, trip) and legs.may_merge_opposites(space, trip)):
        return False
    has_only_bars = min(space.penalties.values(), default=inf) == inf
    return (
        space.board().lattice.uniform and has_only_bars and bool(turn_levels.steps_per_turn(space))
    )


# Where kernels win.


def _is_tiny(space: StepSpace, trip: Trip) -> bool:
    """The whole board takes less time than setting up a cleverer search."""
    return space.size <= TINY_BOARD


def _is_short(space: StepSpace, trip: Trip) -> bool:
    """A goal is so near that work on the whole board would outweigh the search."""
    if space.lattice.axes > 2:
        return min(space.distances(trip.start, trip.goals)) <= SHORT_TRIP_IN_VOLUME
    stride = space.lattice.stride
    row, column = divmod(trip.start, stride)
    for goal in trip.goals:
        if abs(goal // stride - row) <= SHORT_TRIP and abs(goal % stride - column) <= SHORT_TRIP:
            return True
    return False


def _is_small(space: StepSpace, query: Trip | Flood) -> bool:
    lattice = space.lattice
    is_cheap = lattice.uniform or lattice.costliest <= SMALL_BOARD_MAX_PRICE
    return space.size <= SMALL_BOARD and is_cheap


def _is_small_and_crowded(space: StepSpace, trip: Trip) -> bool:
    """With nothing to avoid, jumps are quicker."""
    if not (trip.penalties and _is_small(space, trip)):
        return False
    has_corner_rule = space.neighbourhood.has_corner_rule
    return space.size <= (SMALL_BOARD_FOR_CORNERS if has_corner_rule else SMALL_BOARD_FOR_A_PATH)


def _is_small_without_dial(space: StepSpace, flood: Flood) -> bool:
    return _is_small(space, flood) and not (
        space.is_four_way and _whole_costs_on_entry(space, flood)
    )


def _has_many_starts(space: StepSpace, flood: Flood) -> bool:
    has_no_jumps = not jump.can_search(space) or bool(flood.penalties and not space.is_four_way)
    return has_no_jumps or len(flood.targets) * CELLS_PER_SHARING >= space.size


def _is_short_but_not_plain(space: StepSpace, trip: Trip) -> bool:
    return not space.is_plain and _is_short(space, trip)


def _has_no_long_jumps(space: StepSpace, trip: Trip) -> bool:
    """Jumps cannot serve or scattered obstacles shorten them; fences are few, and goals close."""
    if len(space.irregular) > HADLOCK_MAX_IRREGULAR:
        return False
    goals = trip.goals
    if len(goals) > 1 and any(apart > SHORT_TRIP for apart in space.distances(goals[0], goals)):
        return False
    if trip.penalties or space.tables.get(usual_cost) is None:
        return True
    found = space.tables.get(corners)
    return found.obstacles > HADLOCK_LEAST_OBSTACLES or found.outer > HADLOCK_LEAST_CORNERS


def _has_few_irregular_cells(space: StepSpace, trip: Trip) -> bool:
    return len(space.irregular) * JUMP_CELLS_PER_IRREGULAR <= space.size


def _may_be_direct(space: StepSpace, trip: Trip) -> bool:
    """The heuristic may be exact."""
    return space.lattice.uniform and not trip.penalties


def _is_nearly_empty_volume(space: StepSpace, trip: Trip) -> bool:
    """A* is worth a trial, unless it is also what would take over."""
    if space.lattice.axes < 3 or not space.lattice.uniform:
        return False
    has_successor = not astar.is_bulky(space) or _shifts_on_small_costs(space, trip)
    return has_successor and space.tables.get(wall_share) < EMPTY_VOLUME


def _has_wide_levels(space: StepSpace, trip: Trip) -> bool:
    """The trip through a volume is so long that its levels would be large."""
    if space.lattice.axes < 3:
        return False
    distance, moves = min(space.distances(trip.start, trip.goals)), len(space.neighbourhood.out[0])
    return distance**2 * moves * BITBOARD_CELLS_PER_MOVE > space.size


def _sees_little_of_a_bulky_volume(space: StepSpace, trip: Trip) -> bool:
    if not astar.is_bulky(space):
        return False
    distance = min(space.distances(trip.start, trip.goals))
    return space.lattice.uniform or BULKY_CELLS_PER_VISIT * distance**3 < space.size


def _is_long_on_rough_terrain(space: StepSpace, trip: Trip) -> bool:
    """The trip is long, and the terrain too varied for a heuristic to help."""
    lattice = space.lattice
    if lattice.uniform and not space.has_tables:
        return False
    if min(space.distances(trip.start, trip.goals)) ** lattice.axes < WAVEFRONT_LONG_TRIP**2:
        return False
    arrays = _arrays_if_roomy(space, reverse=True)
    if arrays is None:
        return False
    is_costly = arrays.mean_cost > WAVEFRONT_LEAST_MEAN_COST * lattice.cheapest
    return is_costly or arrays.roughness > WAVEFRONT_LEAST_ROUGHNESS


def _is_large_and_roomy(space: StepSpace, flood: Flood) -> bool:
    has_rival = _whole_costs_on_entry(space, flood) and type(space.lattice.costs) is bytes
    least = WAVEFRONT_LEAST_SIZE_FOR_DIAL if has_rival else WAVEFRONT_LEAST_SIZE
    return space.size >= least and _arrays_if_roomy(space, flood.reverse) is not None


def _arrays_if_roomy(space: StepSpace, reverse: bool) -> wavefront.Arrays | None:
    if len(space.irregular) * WAVEFRONT_CELLS_PER_IRREGULAR > space.size:
        return None
    arrays = wavefront.arrays_of(space, reverse)
    return arrays if arrays and arrays.room > WAVEFRONT_LEAST_ROOM else None


def _is_no_maze(space: SlideSpace, trip: Trip) -> bool:
    """In a maze, which has many corners and no loop, a rook needs too many levels."""
    has_loops, outer_corners = space.tables.get(loops_and_corners)
    return has_loops or outer_corners < MAZE_LEAST_CORNERS


def _is_small_range(space: StepSpace, flood: Flood) -> bool:
    """The range, or the way to the targets, is likely to cover a small part of the board."""
    reach = flood.max_cost - min(flood.seeds.values())
    if flood.targets:
        farthest = max(space.distances(next(iter(flood.seeds)), flood.targets))
        reach = min(reach, farthest * space.lattice.costliest)
    return buckets.is_local(space, len(flood.seeds), reach)


def _may_be_direct_on_a_large_board(space: SteeringSpace, trip: Trip) -> bool:
    """A trial of A* is cheap beside any work on the whole board."""
    board = space.board()
    is_large = headings.distance(space, trip) * DIRECT_DRIVE_CELLS_PER_STEP < board.size
    return is_large and board.is_four_way and board.lattice.uniform


def _is_long_drive(space: SteeringSpace, trip: Trip) -> bool:
    """Work on the whole board is small beside a search of the cells between the ends."""
    return headings.distance(space, trip) ** 2 * LEGS_CELLS_PER_VISIT > space.board().size


def _is_long_drive_in_the_open(space: SteeringSpace, trip: Trip) -> bool:
    found = space.board().tables.get(corners)
    is_maze = found.outer > HADLOCK_LEAST_CORNERS and found.obstacles < HADLOCK_LEAST_OBSTACLES
    return not is_maze and _is_long_drive(space, trip)


class Kernel(NamedTuple):
    """A search with its two conditions. Each takes a numbered space, and a trip or a flood.

    Attributes:
        needs: Whether it would give the right answer.
        wins: Whether it is also likely to be the fastest. Tests ignore this, to force it.
    """

    run: Callable[..., Any]
    needs: Callable[[Any, Any], bool] = _anything
    wins: Callable[[Any, Any], bool] = _anything


class Kernels(NamedTuple):
    """The kernels for one family of spaces, for each job in the order in which they are tried."""

    paths: Sequence[Kernel]
    fields: Sequence[Kernel]
    shared_paths: Sequence[Kernel] = ()  # From each target of a flood to its seed.
    visits: Sequence[Kernel] = ()  # For a function as the goal.
    forward_paths: Sequence[Kernel] = ()  # Under a limit, or by the user's heuristic.
    tight_moves: Sequence[Kernel] = ()  # For `fewest_turns`.


KERNELS: Mapping[str, Kernels] = {
    "steps": Kernels(
        paths=(
            Kernel(bfs.path, _uniform_four_way, _is_tiny),
            Kernel(small_board.path, _whole_levels, _is_small_and_crowded),
            Kernel(astar.short_plain_path, _plain_grid, _is_short),
            Kernel(astar.short_path, _anything, _is_short_but_not_plain),
            Kernel(hadlock.path, _four_way_on_whole_costs, _has_no_long_jumps),
            Kernel(jump.path, _nearly_uniform_squares, _has_few_irregular_cells),
            Kernel(astar.direct_path, _no_tables, _may_be_direct),
            Kernel(astar.trial_path, _anything, _is_nearly_empty_volume),
            Kernel(bitboard.path, _shifts_on_small_costs, _has_wide_levels),
            Kernel(astar.path, _anything, _sees_little_of_a_bulky_volume),
            Kernel(wavefront.path, _numpy, _is_long_on_rough_terrain),
            Kernel(dial.path, _whole_costs_on_entry),
            Kernel(buckets.path, _costs_close_together),
            Kernel(astar.path),
        ),
        fields=(
            Kernel(buckets.small_field, _costs_close_together, _is_small_range),
            Kernel(small_board.field, _whole_levels, _is_small_without_dial),
            Kernel(wavefront.field, _numpy, _is_large_and_roomy),
            Kernel(dial.field, _whole_costs_on_entry),
            Kernel(buckets.field, _costs_close_together),
            Kernel(astar.field),
        ),
        shared_paths=(
            Kernel(small_board.paths, _whole_levels, _is_small),
            Kernel(buckets.paths, _costs_close_together, _has_many_starts),
        ),
        visits=(
            Kernel(buckets.visit_nearby, _costs_close_together),
            Kernel(dial.visit, _whole_costs_on_entry),
            Kernel(buckets.visit, _costs_close_together),
        ),
        forward_paths=(Kernel(astar.forward_path, _goals_are_free),),
        tight_moves=(Kernel(buckets.tight_moves, _costs_close_together),),
    ),
    "slides": Kernels(
        paths=(
            Kernel(rook.bitboard_path, _plain_rook, _is_no_maze),
            Kernel(rook.path, _plain_rook),
        ),
        fields=(Kernel(rook.field, _plain_rook),),
    ),
    "edges": Kernels(
        paths=(Kernel(graph.path),),
        fields=(Kernel(graph.field),),
        shared_paths=(Kernel(graph.paths),),
        visits=(Kernel(graph.visit),),
    ),
    "turning": Kernels(
        paths=(
            Kernel(headings.direct_path, _steers_on_a_board, _may_be_direct_on_a_large_board),
            Kernel(turn_levels.path, _turns_take_whole_steps, _is_long_drive_in_the_open),
            Kernel(legs.path, _steers_four_ways, _is_long_drive),
            Kernel(headings.path, _steers_on_a_board),
            Kernel(headings.flooded_path),
        ),
        fields=(Kernel(headings.field),),
    ),
}


def first_answer(
    kernels: Sequence[Kernel], space: NumberedSpace[Any], query: Trip | Flood, *more: object
) -> Any:
    """The answer of the first kernel that takes a query, or ``DECLINED``."""
    for run, needs, wins in kernels:
        if needs(space, query) and wins(space, query):
            answer = run(space, query, *more) if more else run(space, query)
            if answer is not DECLINED:
                return answer
    return DECLINED


# The two classic board problems come straight from text, and skip the making of a space.


def first_route(tables: Tables, start: int, goal: int) -> Sequence[int] | None:
    """Without fences, the route of fewest steps that is first in the order R, L, U, D."""
    lattice = tables.lattice
    if len(lattice.costs) > TINY_BOARD:
        steps = bitboard.steps_apart(start, goal, lattice.stride)
        widest_level = min(lattice.height, lattice.width, 2 * steps)
        if widest_level * bitboard.CELLS_PER_VISIT > lattice.height * lattice.width:
            route = bitboard.first_route(tables, start, goal)
            if route is not DECLINED:
                return route
    return bfs.first_route(tables, start, goal)


def count_rook_moves(tables: Tables, start: int, goal: int) -> int | Declined | None:
    """Without fences, a rook's fewest moves, if making a space would take longer."""
    costs = tables.lattice.costs
    if len(costs) > TINY_BOARD or not costs[start]:
        return DECLINED
    return rook.count_on_tiny_board(tables, start, goal)
