"""Which kernel answers which query: the table ``KERNELS``, at the foot of the conditions.

The first kernel whose conditions hold, and that does not decline, gives the answer. A choice
depends only on the query and the world, never on which tables happen to be built, so a query always
gets the same path.
"""

from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import Any, NamedTuple

from .._space import Flood, Space, Trip
from .._space.board.slides import SlideSpace
from .._space.board.steps import StepSpace
from .._space.timed.space import TimedSpace
from .._space.vehicle.space import BoardVehicleSpace
from .._world import Tables
from . import DECLINED, Found, acceleration, graph, lookup, puzzle, rook, traffic
from .compiled import MOST_ARCS, MOST_MOVES
from .steps import astar, bfs, bitboard, buckets, dial, hadlock, jump, wavefront
from .terrain import (
    corners,
    expensive_share,
    has_whole_prices,
    loops_and_corners,
    usual_cost,
    wall_share,
)
from .vehicle import headings, legs, turn_levels

# The measured thresholds. `benchmarks/kernels.py` races the kernels against each other.
TINY_BOARD = 100  # Indexes, the border included.
SHORT_TRIP = astar.SHORT_TRIP  # Rows or columns.
SHORT_TRIP_IN_VOLUME = 20  # Steps.
HADLOCK_MAX_IRREGULAR = 120  # Cells. With more fences, its route is likely to cross one.
HADLOCK_LEAST_AVOIDED = 5  # Cells. A route by jumps, which do not see them, mostly misses fewer.
HADLOCK_LEAST_OBSTACLES = 1 / 80  # That stand free, for each cell. Long walls suit jumps better.
HADLOCK_LEAST_CORNERS = 0.2  # Or outer corners for each cell, as in a maze of narrow passages.
SMALL_BOARD = 140**2  # Indexes.
SMALL_BOARD_FOR_A_PATH = 110**2  # One trip floods more than A* visits.
SMALL_BOARD_FOR_CORNERS = 70**2  # The same under a corner rule, which doubles the work of a level.
SMALL_BOARD_MAX_PRICE = 3  # Costlier terrain makes too many levels.
LEAST_SHARING = 8  # Starts, for one flood from their goal to beat a search from each.
CELLS_PER_SHARING = 500  # Where jumps can serve, it takes one more start for so many cells.
JUMP_CELLS_PER_IRREGULAR = 50  # With more irregular cells, the move table is quicker.
EMPTY_VOLUME = 0.02  # With a smaller share of walls, A* mostly beats any flood.
OPEN_BOARD = 0.001  # With a smaller share of walls, A* in exact order goes nearly straight.
SMOOTH_BOARD = 0.03  # That also needs a smaller share of cells that are not the cheapest.
BITBOARD_CELLS_PER_MOVE = 100  # So many cells are shifted in the time to try one move in a table.
BULKY_CELLS_PER_VISIT = 50  # On terrain, A* visits about the cube of the distance times this.
MAZE_LEAST_CORNERS = 50  # With fewer corners of walls, a rook needs few moves even without loops.
DIRECT_DRIVE_CELLS_PER_STEP = 1000  # A step of A* takes as long as flooding so many.
LEGS_CELLS_PER_VISIT = 1000  # So many are set up in the time that A* spends on a cell's headings.
LEGS_LEAST_TURN = 5  # Steps. Among scattered obstacles, A* is quicker if a turn costs less.
WAVEFRONT_LEAST_SIZE = 70**2  # Indexes.
WAVEFRONT_LEAST_SIZE_FOR_DIAL = 200**2  # The same, where Dial's algorithm can answer too.
WAVEFRONT_LONG_TRIP = 50  # Rows or columns.
WAVEFRONT_CELLS_PER_IRREGULAR = 30  # It tries irregular cells one by one.
WAVEFRONT_LEAST_ROOM = 0.6  # The share of its moves that the average cell must have.
WAVEFRONT_LEAST_MEAN_COST = 1.3  # Times the cheapest. On cheaper terrain a heuristic saves more.
WAVEFRONT_LEAST_ROUGHNESS = 0.3  # It is also enough if this share of the cells is not the cheapest.
COMPILED_REPAIR_LEAST_SIZE = 80**2  # Indexes.
INDEX_NEAR = 8  # Rows or columns. An index takes as long for a near pair as for a far one.
# About how many microseconds the other kernels take for each row or column between the ends.
PACE_ON_TERRAIN, PACE_WITHOUT_JUMPS, PACE_IN_CLUTTER, PACE_PER_CORNER = 20, 8, 5, 160
COMPILED_GAIN = 3  # The compiled ones are about so many times as quick, where an index competes.
COMPILED_SMALL_GRAPH = 1000  # Nodes. Searching so few takes no longer than looking a route up.


# What kernels need, to give the right answer.


def _anything(space: Space[Any], query: Trip[int] | Flood[int]) -> bool:
    return True


def _compiled(space: Space[int], query: object) -> bool:
    return acceleration.is_on


def _compiled_steps(space: StepSpace, query: object) -> bool:
    if not acceleration.is_on or space.most_arcs > MOST_ARCS:
        return False
    return len(space.neighbourhood.out[0]) <= MOST_MOVES and space.neighbourhood.passes_only_ends


def _compiled_regular_cells(space: StepSpace, query: None) -> bool:
    is_regular = not space.irregular and space.stepper.margins == (0, 0)
    return acceleration.is_on and is_regular and len(space.neighbourhood.out) == 1


def _compiled_jumps(space: StepSpace, trip: Trip[int]) -> bool:
    if not (acceleration.is_on and space.is_plain and space.lattice.uniform):
        return False
    return 1 <= space.neighbourhood.diagonal_cost <= 2


def _is_indexed(space: Space[int], trip: Trip[int]) -> bool:
    return space.index is not None and len(trip.goals) == 1


def _only_bars(query: Trip[int] | Flood[int]) -> bool:
    return min(query.penalties.values(), default=inf) == inf


def _begins_at_zero(query: Trip[int] | Flood[int]) -> bool:
    return isinstance(query, Trip) or not any(query.seeds.values())


def _uniform_four_way(space: StepSpace, trip: Trip[int]) -> bool:
    is_simple = len(trip.goals) == 1 and not trip.penalties
    return is_simple and space.is_four_way and space.lattice.uniform


def _no_tables(space: StepSpace, trip: Trip[int]) -> bool:
    return not space.has_tables


def _plain_grid(space: StepSpace, trip: Trip[int]) -> bool:
    return space.is_plain


def _four_way_on_whole_costs(space: StepSpace, trip: Trip[int]) -> bool:
    lattice = space.lattice
    if space.diagonals != "never" or space.has_shortcuts or space.is_mean:
        return False
    is_narrow = lattice.costliest - lattice.cheapest <= hadlock.MAX_SURCHARGE
    return has_whole_prices(lattice) and is_narrow and _only_bars(trip)


def _nearly_uniform_squares(space: StepSpace, trip: Trip[int]) -> bool:
    return jump.can_search(space)


def _whole_costs_on_entry(space: StepSpace, query: Trip[int] | Flood[int]) -> bool:
    if space.factors != {1} or not space.pays_on_entry or query.penalties:
        return False
    return has_whole_prices(space.lattice) and _begins_at_zero(query)


def _whole_levels(space: StepSpace, query: Trip[int] | Flood[int]) -> bool:
    is_forwards = isinstance(query, Flood) and not query.reverse  # Terrain is paid on leaving.
    return bitboard.can_search(space) and (space.lattice.uniform or not is_forwards)


def _goals_are_free(space: StepSpace, trip: Trip[int]) -> bool:
    return trip.penalties.keys().isdisjoint(trip.goals)


def _costs_close_together(space: StepSpace, query: Trip[int] | Flood[int]) -> bool:
    seeds = () if isinstance(query, Trip) else query.seeds.values()
    return buckets.width_of(space, query.penalties, seeds) > 0


def _numpy(space: StepSpace, query: Trip[int] | Flood[int]) -> bool:
    return space.lattice.numpy is not None and _costs_close_together(space, query)


def _plain_rook(space: SlideSpace, query: Trip[int] | Flood[int]) -> bool:
    return space.is_plain and not query.penalties and _begins_at_zero(query)


def _steps_close_together(space: BoardVehicleSpace, trip: Trip[int]) -> bool:
    return buckets.width_of(space.plain, {}) > 0


def _drives_four_ways(space: BoardVehicleSpace, trip: Trip[int]) -> bool:
    steering = space.steering
    return space.plain.is_four_way and not steering.turns and not steering.parts(trip.start).run


def _turns_take_whole_steps(space: BoardVehicleSpace, trip: Trip[int]) -> bool:
    if not (_drives_four_ways(space, trip) and legs.may_merge_opposites(space, trip)):
        return False
    return (
        space.plain.lattice.uniform and _only_bars(trip) and bool(turn_levels.steps_per_turn(space))
    )


def _nothing_closes(space: TimedSpace, query: object) -> bool:
    return not space.timetable.watched


# Where kernels win.


def _has_traffic_by_move(space: TimedSpace, trip: Trip[Any]) -> bool:
    """Where all traffic is alike, the world's own kernels find the route."""
    return space.timetable.profile is None


def _is_quicker_by_index(space: StepSpace, trip: Trip[int]) -> bool:
    """An index is slowest on open terrain, where cuts are long and the other kernels are fast."""
    assert space.index
    (start, (goal,)), stride = trip[:2], space.lattice.stride
    if space.lattice.axes > 2:
        return min(space.distances(start, [goal])) > INDEX_NEAR
    span = max(abs(start // stride - goal // stride), abs(start % stride - goal % stride))
    pace = space.cached(_pace) / (COMPILED_GAIN if acceleration.is_on else 1)
    return span > INDEX_NEAR and span * pace >= space.index.effort(start, goal)


def _are_close_in_index(space: Space[int], trip: Trip[int]) -> bool:
    return space.index is not None and space.index.are_close(trip.start, trip.goals[0])


def _is_no_small_graph(space: Space[int], trip: Trip[int]) -> bool:
    return not acceleration.is_on or space.size > COMPILED_SMALL_GRAPH


def _pace(space: StepSpace) -> float:
    if space.tables.get(usual_cost) is None:
        return PACE_ON_TERRAIN
    if space.diagonals is None:
        return PACE_WITHOUT_JUMPS
    obstacles = space.tables.get(corners).outer + len(space.irregular) / space.size
    return min(PACE_IN_CLUTTER, obstacles * PACE_PER_CORNER)


def _has_wide_levels_on_a_grid(tables: Tables, trip: Trip[int]) -> bool:
    lattice = tables.lattice
    if len(lattice.costs) <= TINY_BOARD:
        return False
    steps = puzzle.steps_apart(trip.start, trip.goals[0], lattice.stride)
    widest_level = min(lattice.height, lattice.width, 2 * steps)
    return widest_level * puzzle.CELLS_PER_VISIT > lattice.height * lattice.width


def _leaves_open_cell(tables: Tables, trip: Trip[int]) -> bool:
    return tables.lattice.costs[trip.start] != 0


def _has_few_cells(tables: Tables, trip: Trip[int]) -> bool:
    """Making a space would take longer than the search."""
    return len(tables.lattice.costs) <= TINY_BOARD


def _is_worth_copying_tables(space: StepSpace, query: Trip[int] | Flood[int]) -> bool:
    """The compiled loop needs a copy of any tables of factors, which has the size of the board."""
    if not space.has_tables:
        return True
    return not (
        _is_short(space, query) if isinstance(query, Trip) else _is_small_range(space, query)
    )


def _avoids_nothing(space: StepSpace, trip: Trip[int]) -> bool:
    return not trip.penalties


def _is_short_and_avoids_nothing(space: StepSpace, trip: Trip[int]) -> bool:
    return not trip.penalties and _is_short(space, trip)


def is_worth_repairing(space: Space[Any]) -> bool:
    """Whether to update an earlier field or earlier regions, rather than begin again."""
    return not acceleration.is_on or space.size > COMPILED_REPAIR_LEAST_SIZE


def tries_before_a_field() -> int:
    """How many routes to try among moving obstacles. Only compiled loops avoid cells quickly."""
    return 8 if acceleration.is_on else 1


def _is_tiny(space: StepSpace, trip: Trip[int]) -> bool:
    """The whole board takes less time than setting up a cleverer search."""
    return space.size <= TINY_BOARD


def _is_short(space: StepSpace, trip: Trip[int]) -> bool:
    """A goal is so near that work on the whole board would outweigh the search."""
    if space.lattice.axes > 2:
        return min(space.distances(trip.start, trip.goals)) <= SHORT_TRIP_IN_VOLUME
    stride = space.lattice.stride
    row, column = divmod(trip.start, stride)
    for goal in trip.goals:
        if abs(goal // stride - row) <= SHORT_TRIP and abs(goal % stride - column) <= SHORT_TRIP:
            return True
    return False


def _is_small(space: StepSpace, query: Trip[int] | Flood[int]) -> bool:
    lattice = space.lattice
    is_cheap = lattice.uniform or lattice.costliest <= SMALL_BOARD_MAX_PRICE
    return space.size <= SMALL_BOARD and is_cheap and lattice.axes == 2


def _is_small_and_crowded(space: StepSpace, trip: Trip[int]) -> bool:
    """With nothing to avoid, jumps are quicker."""
    if not (trip.penalties and _is_small(space, trip)):
        return False
    has_corner_rule = space.neighbourhood.has_corner_rule
    return space.size <= (SMALL_BOARD_FOR_CORNERS if has_corner_rule else SMALL_BOARD_FOR_A_PATH)


def _is_small_without_dial(space: StepSpace, flood: Flood[int]) -> bool:
    return _is_small(space, flood) and not (
        space.is_four_way and _whole_costs_on_entry(space, flood)
    )


def _has_many_starts(space: StepSpace, flood: Flood[int]) -> bool:
    has_no_jumps = not jump.can_search(space) or bool(flood.penalties and not space.is_four_way)
    return has_no_jumps or len(flood.targets) * CELLS_PER_SHARING >= space.size


def _is_short_but_not_plain(space: StepSpace, trip: Trip[int]) -> bool:
    return not space.is_plain and _is_short(space, trip)


def _has_no_long_jumps(space: StepSpace, trip: Trip[int]) -> bool:
    """Jumps cannot serve or scattered obstacles shorten them; fences are few, and goals close."""
    if len(space.irregular) > HADLOCK_MAX_IRREGULAR:
        return False
    goals = trip.goals
    if len(goals) > 1 and any(apart > SHORT_TRIP for apart in space.distances(goals[0], goals)):
        return False
    if len(trip.penalties) >= HADLOCK_LEAST_AVOIDED or space.tables.get(usual_cost) is None:
        return True
    found = space.tables.get(corners)
    return found.obstacles > HADLOCK_LEAST_OBSTACLES or found.outer > HADLOCK_LEAST_CORNERS


def _has_few_irregular_cells(space: StepSpace, trip: Trip[int]) -> bool:
    return len(space.irregular) * JUMP_CELLS_PER_IRREGULAR <= space.size


def _may_be_direct(space: StepSpace, trip: Trip[int]) -> bool:
    """The heuristic may be exact."""
    return space.lattice.uniform and not trip.penalties


def _is_nearly_empty_volume(space: StepSpace, trip: Trip[int]) -> bool:
    """Try A* briefly, unless the next kernel in the table is A* too."""
    if space.lattice.axes < 3 or not space.lattice.uniform:
        return False
    has_successor = not astar.is_bulky(space) or _whole_levels(space, trip)
    return has_successor and space.tables.get(wall_share) < EMPTY_VOLUME


def _has_wide_levels(space: StepSpace, trip: Trip[int]) -> bool:
    """The trip through a volume is so long that its levels would be large."""
    if space.lattice.axes < 3 or not _only_bars(trip):
        return False
    distance, moves = min(space.distances(trip.start, trip.goals)), len(space.neighbourhood.out[0])
    return distance**2 * moves * BITBOARD_CELLS_PER_MOVE > space.size


def _sees_little_of_the_board(space: StepSpace, trip: Trip[int]) -> bool:
    """The heuristic is nearly exact, or the trip is short beside a bulky volume."""
    if space.lattice.axes == 2:
        is_open = space.tables.get(wall_share) < OPEN_BOARD and not space.has_tables
        return is_open and space.tables.get(expensive_share) < SMOOTH_BOARD
    if not astar.is_bulky(space):
        return False
    distance = min(space.distances(trip.start, trip.goals))
    return space.lattice.uniform or BULKY_CELLS_PER_VISIT * distance**3 < space.size


def _is_long_on_rough_terrain(space: StepSpace, trip: Trip[int]) -> bool:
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


def _is_large_and_roomy(space: StepSpace, flood: Flood[int]) -> bool:
    has_rival = _whole_costs_on_entry(space, flood) and type(space.lattice.costs) is bytes
    least = WAVEFRONT_LEAST_SIZE_FOR_DIAL if has_rival else WAVEFRONT_LEAST_SIZE
    return space.size >= least and _arrays_if_roomy(space, flood.reverse) is not None


def _arrays_if_roomy(space: StepSpace, reverse: bool) -> wavefront.Arrays | None:
    if len(space.irregular) * WAVEFRONT_CELLS_PER_IRREGULAR > space.size:
        return None
    arrays = wavefront.arrays_of(space, reverse)
    return arrays if arrays and arrays.room > WAVEFRONT_LEAST_ROOM else None


def _is_no_maze(space: SlideSpace, trip: Trip[int]) -> bool:
    """In a maze, which has many corners and no loop, a rook needs too many levels."""
    has_loops, outer_corners = space.tables.get(loops_and_corners)
    return has_loops or outer_corners < MAZE_LEAST_CORNERS


def _is_small_range(space: StepSpace, flood: Flood[int]) -> bool:
    """The range, or the way to the targets, is likely to cover a small part of the board."""
    reach = flood.max_cost - min(flood.seeds.values())
    if flood.targets:
        farthest = max(space.distances(next(iter(flood.seeds)), flood.targets))
        reach = min(reach, farthest * space.lattice.costliest)
    return buckets.is_local(space, len(flood.seeds), reach)


def _may_be_direct_on_a_large_board(space: BoardVehicleSpace, trip: Trip[int]) -> bool:
    """A trial of A* is cheap beside any work on the whole board."""
    board = space.plain
    is_large = headings.distance(space, trip) * DIRECT_DRIVE_CELLS_PER_STEP < board.size
    return is_large and board.is_four_way and board.lattice.uniform


def _is_long_drive(space: BoardVehicleSpace, trip: Trip[int]) -> bool:
    """Work on the whole board is small beside a search of the cells between the ends."""
    return headings.distance(space, trip) ** 2 * LEGS_CELLS_PER_VISIT > space.plain.size


def _is_long_drive_in_the_open(space: BoardVehicleSpace, trip: Trip[int]) -> bool:
    found = space.plain.tables.get(corners)
    is_maze = found.outer > HADLOCK_LEAST_CORNERS and found.obstacles < HADLOCK_LEAST_OBSTACLES
    return not is_maze and _is_long_drive(space, trip)


def _has_long_legs(space: BoardVehicleSpace, trip: Trip[int]) -> bool:
    """A bound makes them long. Without one, terrain and scattered obstacles cut them short."""
    board = space.plain
    is_bounded = (space.steering.least, space.steering.most) != (1, inf)
    if is_bounded or not board.lattice.uniform:
        return is_bounded and _is_long_drive(space, trip)
    is_cheap = space.steering.prices[legs.RIGHT][legs.UP] < LEGS_LEAST_TURN * board.lattice.cheapest
    return _is_long_drive(space, trip) and not (
        is_cheap and board.tables.get(corners).obstacles > HADLOCK_LEAST_OBSTACLES
    )


def _is_long_drive_on_terrain(space: BoardVehicleSpace, trip: Trip[int]) -> bool:
    """The distance across the board says little of the cost that is left."""
    board = space.plain
    is_terrain = board.has_tables or board.tables.get(usual_cost) is None
    return is_terrain and _is_long_drive(space, trip)


def drive_by_field(space: BoardVehicleSpace, trip: Trip[int]) -> Found:
    """Two kernels in a row: a field without turns is the heuristic for the search with them."""
    board = space.plain
    flood = Flood({goal % board.size: 0 for goal in trip.goals}, reverse=True)
    field = first_answer(KERNELS[board.family].fields, board, flood)
    return DECLINED if field is DECLINED else headings.path(space, trip, rest=field[0])


class Kernel(NamedTuple):
    """A search with its two conditions. Each takes a space, and a trip or a flood.

    Attributes:
        needs: Whether it would give the right answer.
        wins: Whether it is also likely to be the fastest. Tests ignore this, to force it.
    """

    run: Callable[..., Any]
    needs: Callable[[Any, Any], bool] = _anything
    wins: Callable[[Any, Any], bool] = _anything


class Kernels(NamedTuple):
    """The kernels for one family of spaces, for each job in the order in which they are tried."""

    paths: Sequence[Kernel] = ()
    fields: Sequence[Kernel] = ()
    guided_paths: Sequence[Kernel] = ()  # Under a limit, or by the user's heuristic.
    shared_paths: Sequence[Kernel] = ()  # From each target of a flood to its seed.
    visits: Sequence[Kernel] = ()  # For a function as the goal.
    tight_moves: Sequence[Kernel] = ()  # For `fewest_turns`.
    corridors: Sequence[Kernel] = ()  # For `overlap`: two fields, where their sum is in bounds.
    regions: Sequence[Kernel] = ()  # Where every move goes both ways.


KERNELS: Mapping[str, Kernels] = {
    "steps": Kernels(
        paths=(
            Kernel(lookup.path, _is_indexed, _is_quicker_by_index),
            Kernel(bfs.path, _uniform_four_way, _is_tiny),
            Kernel(
                acceleration.kernel("steps.short_path"),
                _compiled_jumps,
                _is_short_and_avoids_nothing,
            ),
            Kernel(acceleration.kernel("jumps.path"), _compiled_jumps, _avoids_nothing),
            Kernel(acceleration.kernel("steps.path"), _compiled_steps, _is_worth_copying_tables),
            Kernel(bitboard.path, _whole_levels, _is_small_and_crowded),
            Kernel(astar.short_plain_path, _plain_grid, _is_short),
            Kernel(astar.short_path, _anything, _is_short_but_not_plain),
            Kernel(hadlock.path, _four_way_on_whole_costs, _has_no_long_jumps),
            Kernel(jump.path, _nearly_uniform_squares, _has_few_irregular_cells),
            Kernel(astar.direct_path, _no_tables, _may_be_direct),
            Kernel(astar.trial_path, _anything, _is_nearly_empty_volume),
            Kernel(bitboard.path, _whole_levels, _has_wide_levels),
            Kernel(astar.path, _anything, _sees_little_of_the_board),
            Kernel(wavefront.path, _numpy, _is_long_on_rough_terrain),
            Kernel(dial.path, _whole_costs_on_entry),
            Kernel(buckets.path, _costs_close_together),
            Kernel(astar.path),
        ),
        fields=(
            Kernel(acceleration.kernel("steps.field"), _compiled_steps, _is_worth_copying_tables),
            Kernel(buckets.small_field, _costs_close_together, _is_small_range),
            Kernel(bitboard.field, _whole_levels, _is_small_without_dial),
            Kernel(wavefront.field, _numpy, _is_large_and_roomy),
            Kernel(dial.field, _whole_costs_on_entry),
            Kernel(buckets.field, _costs_close_together),
            Kernel(astar.field),
        ),
        shared_paths=(
            Kernel(acceleration.kernel("steps.paths"), _compiled_steps),
            Kernel(bitboard.paths, _whole_levels, _is_small),
            Kernel(buckets.paths, _costs_close_together, _has_many_starts),
        ),
        visits=(
            Kernel(acceleration.kernel("steps.visit"), _compiled_steps),
            Kernel(buckets.visit_nearby, _costs_close_together),
            Kernel(dial.visit, _whole_costs_on_entry),
            Kernel(buckets.visit, _costs_close_together),
        ),
        guided_paths=(Kernel(astar.forward_path, _goals_are_free),),
        regions=(Kernel(acceleration.kernel("regions.regions"), _compiled_regular_cells),),
        tight_moves=(Kernel(buckets.tight_moves, _costs_close_together),),
    ),
    "slides": Kernels(
        paths=(
            Kernel(lookup.path, _is_indexed),
            Kernel(rook.bitboard_path, _plain_rook, _is_no_maze),
            Kernel(rook.path, _plain_rook),
        ),
        fields=(Kernel(rook.field, _plain_rook),),
    ),
    "edges": Kernels(
        paths=(
            Kernel(graph.near_path, _is_indexed, _are_close_in_index),
            Kernel(lookup.path, _is_indexed, _is_no_small_graph),
            Kernel(acceleration.kernel("graph.path"), _compiled),
            Kernel(graph.path),
        ),
        fields=(Kernel(acceleration.kernel("graph.field"), _compiled), Kernel(graph.field)),
        shared_paths=(Kernel(acceleration.kernel("graph.paths"), _compiled), Kernel(graph.paths)),
        corridors=(Kernel(acceleration.kernel("graph.corridor"), _compiled),),
    ),
    "vehicle on a board": Kernels(
        paths=(
            Kernel(headings.direct_path, _steps_close_together, _may_be_direct_on_a_large_board),
            Kernel(turn_levels.path, _turns_take_whole_steps, _is_long_drive_in_the_open),
            Kernel(legs.path, _drives_four_ways, _has_long_legs),
            Kernel(drive_by_field, _steps_close_together, _is_long_drive_on_terrain),
            Kernel(headings.path, _steps_close_together),
            Kernel(headings.flooded_path),
        ),
        fields=(Kernel(headings.field),),
    ),
    "vehicle on a graph": Kernels(
        paths=(Kernel(lookup.path, _is_indexed), Kernel(headings.flooded_path)),
        fields=(Kernel(headings.field),),
    ),
    "timed": Kernels(
        paths=(Kernel(traffic.path, _nothing_closes, _has_traffic_by_move),),
        fields=(Kernel(traffic.field, _nothing_closes),),
    ),
    # The two classic problems come straight from text. Without fences, they need only the
    # tables of a grid, which stand in for a space. The puzzle gets the indexes of the route that
    # is first in the order R, L, U, D, and the castle gets the number of moves.
    "puzzle": Kernels(
        paths=(Kernel(puzzle.first_route, wins=_has_wide_levels_on_a_grid), Kernel(bfs.first_route))
    ),
    "castle": Kernels(paths=(Kernel(rook.count_on_tiny_board, _leaves_open_cell, _has_few_cells),)),
    "": Kernels(),
}


def first_answer(kernels: Sequence[Kernel], space: object, query: object, *more: object) -> Any:
    """The answer of the first kernel that takes a query, or ``DECLINED``."""
    for run, needs, wins in kernels:
        if needs(space, query) and wins(space, query):
            answer = run(space, query, *more) if more else run(space, query)
            if answer is not DECLINED:
                return answer
    return DECLINED
