"""What a picture shows, checked against its world."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise, starmap
from math import dist, inf, nan
from typing import Any, TypeAlias

from .._arguments import as_number, check_amount, is_pair, ordered_items_of
from .._crowds.evacuation import Evacuation
from .._crowds.lemin import Farm, Schedule
from .._errors import InvalidInputError, show
from .._questions.classics import Solution
from .._questions.fields.result import DistanceField
from .._rules import Edge, GridRule, MoveRule, Step3D
from .._rules.prepared import unprepared
from .._rules.timed import Timed
from .._rules.turning import Turning, plain_rule_of
from .._world import Cell, Graph, Grid, Path, TextBoard, Volume, lattice_of
from .._world.leeway import Leeway
from .._world.path import Record, path_on
from .._world.readers.numbers import matrix_rows

Drawable: TypeAlias = Grid | Volume | Farm | Graph[Any] | MoveRule[Any]
Floor: TypeAlias = Grid | Volume | Farm | Graph[Any]
Crowd: TypeAlias = Schedule[Any] | Evacuation[Any]
Route: TypeAlias = Path[Any] | Solution | Sequence[Cell] | None
Positions: TypeAlias = Mapping[Any, Any]
Field: TypeAlias = Mapping[Any, float] | Iterable[Iterable[float]]

LEG = "leg"  # The label of a move between two corners of a line or a smoothed path.
_FARTHEST = 1e300


@dataclass(frozen=True)
class Layers:
    """The routes, each with a caption, the heat of states, and the states to ring.

    ``loads`` has the people along each link of an evacuation, and ``exits`` its exits.
    ``trips`` has the ends of routes that are not drawn, and ``lanes`` any that decide the layout.
    """

    routes: list[tuple[Path[Any], str]] = field(default_factory=list)
    heat: Mapping[Any, float] = field(default_factory=dict)
    rings: frozenset[Any] = frozenset()
    loads: Mapping[tuple[Any, Any], int] = field(default_factory=dict)
    exits: Sequence[Any] = ()
    positions: Mapping[Any, tuple[float, float]] | None = None
    trips: Sequence[tuple[Any, Any]] = ()
    lanes: Sequence[Sequence[Any]] = ()

    def ends(self) -> list[tuple[Any, Any]]:
        """The start and the end of each route and trip."""
        routes = () if self.lanes else self.routes  # Those on lanes may be unfinished.
        return [*[(path.states[0], path.states[-1]) for path, _ in routes], *self.trips]

    def shares(self) -> dict[Any, float]:
        """Each state's place among the heat map's colours, from 0 to 1."""
        coldest = min([0, *self.heat.values()])
        spread = max(self.heat.values(), default=0) - coldest or 1
        return {state: (cost - coldest) / spread for state, cost in self.heat.items()}


def drawable(world: Drawable | TextBoard) -> Drawable:
    """The grid of a board that is given as text; anything else as it is."""
    given: Any = world
    return Grid.from_text(given) if isinstance(world, str | list | tuple) else given


def checked_positions(world: Drawable, given: Any) -> dict[Any, tuple[float, float]] | None:
    """Check that the argument ``positions`` has a point for each node."""
    if given is None:
        return None
    floor = floor_of(world)
    if isinstance(floor, Grid | Volume):
        raise InvalidInputError("positions is for the nodes of a graph; cells have their own")
    if not isinstance(given, Mapping):
        raise InvalidInputError(f"positions must map each node to (x, y), not be {show(given)}")
    positions = {}
    for node in graph_of(floor).nodes:
        if node not in given:
            raise InvalidInputError(f"positions has no point for the node {show(node)}")
        x, y = map(as_number, given[node]) if is_pair(given[node]) else (nan, nan)
        if not (abs(x) < _FARTHEST and abs(y) < _FARTHEST):
            raise InvalidInputError(
                f"the position of {show(node)} must be two finite numbers, not {show(given[node])}"
            )
        positions[node] = x, y
    return positions


def as_path(route: Any) -> Any:
    """The path of a ``Solution``; anything else as it is."""
    if isinstance(route, Solution):
        cells, steps = tuple(route.path), tuple(route.directions)
        return path_on(Record(range(len(cells)), Leeway()), cells, len(steps), steps)
    return route


def drawn_rule(world: Drawable) -> Any:
    """The rule within a prepared one, a ``Timed`` or a ``Turning``; anything else as it is."""
    rule = unprepared(world.world if isinstance(world, Timed) else world)
    return plain_rule_of(rule) if isinstance(rule, Turning) else rule


def floor_of(world: Drawable) -> Floor:
    """The grid or the graph of a rule; a grid, a farm or a graph as it is."""
    world = drawn_rule(world)
    if isinstance(world, GridRule | Edge):
        return world.graph if isinstance(world, Edge) else world.grid
    if isinstance(world, Step3D):
        return world.volume
    if isinstance(world, Grid | Volume | Farm | Graph):
        return world
    raise InvalidInputError(
        f"expected a Grid, Volume, Farm or Graph, or a built-in rule to draw, not {show(world)}"
    )


def graph_of(world: Farm | Graph[Any]) -> Graph[Any]:
    """The nodes and edges of a world that is not a grid."""
    return world.to_graph() if isinstance(world, Farm) else world


def check_states(world: Drawable, states: Iterable[Any]) -> None:
    """Refuse states that belong to some other world."""
    check: Callable[[Any], object]
    world = floor_of(world)
    check = (
        lattice_of(world).check if isinstance(world, Grid | Volume) else Edge(graph_of(world)).check
    )
    for state in states:
        check(state)


def layers_of(
    world: Drawable,
    paths: Iterable[Route],
    field: Field | None,
    schedule: Crowd | None,
) -> Layers:
    """Gather the arguments of a drawing call."""
    world = floor_of(world)
    items = () if paths is None else ordered_items_of(paths, "paths", "Path")
    routes = [_captioned(world, as_path(path), paths) for path in items if path is not None]
    if not isinstance(schedule, Schedule | Evacuation | None):
        raise InvalidInputError(
            f"schedule must come from route_ants or evacuate, not be {show(schedule)}; "
            "html draws a Plan"
        )
    if isinstance(schedule, Schedule):
        routes += [(path, f"{ants} ant{'s' * (ants != 1)}") for path, ants in schedule.routes]
    costs = (
        (at, _heat(cost, isinstance(field, DistanceField))) for at, cost in _costs_of(world, field)
    )
    heat = {state: cost for state, cost in costs if cost < inf}
    walks = [path for path, _ in routes if not (isinstance(world, Grid) and is_line(path))]
    check_states(world, [*heat, *(state for path in walks for state in path.states)])
    if isinstance(schedule, Evacuation):
        check_states(world, [*schedule.by_exit, *chain.from_iterable(schedule.by_link)])
        return Layers(routes, heat, frozenset(), schedule.by_link, list(schedule.by_exit))
    return Layers(routes, heat, schedule.bottleneck if schedule else frozenset())


def _captioned(world: Floor, path: Any, paths: object) -> tuple[Path[Any], str]:
    """A path, or the corners that ``smooth`` gives, with a few words on it."""
    if isinstance(path, Path):
        if isinstance(world, Grid) and is_line(path):
            points = tuple(map(lattice_of(world).check_position, path.states))
            path = Path(points, path.cost, (LEG,) * path.moves)
        return path, f"cost {path.cost:g}"
    is_cells = isinstance(path, tuple | list) and path and all(map(is_pair, path))
    if not (is_cells and isinstance(world, Grid)):
        raise InvalidInputError(
            f"paths must be a list of Path, or of what smooth returns, not {show(paths)}"
        )
    corners = tuple(map(lattice_of(world).check, path))
    length = sum(starmap(dist, pairwise(corners)))
    return Path(corners, length, (LEG,) * (len(corners) - 1)), f"length {length:g}"


def is_line(path: Path[Any]) -> bool:
    """Whether a path on a grid joins points, as one from ``any_angle_path`` does, and not cells."""
    first = path.states[0]
    return isinstance(first, tuple) and all(isinstance(number, float) for number in first)


def _heat(cost: object, may_be_negative: bool) -> float:
    """A seeded field may go below 0. In any other data, that is likely to mark a missing value."""
    return as_number(cost) if may_be_negative else check_amount("a field's cost", cost)


def _costs_of(world: Floor, field: Any) -> Iterable[tuple[Any, object]]:
    """Each state with its cost, from a mapping or from rows as ``to_rows`` gives them."""
    if field is None or isinstance(field, Mapping):
        return (field or {}).items()
    if not isinstance(world, Grid):
        raise InvalidInputError(f"field must map states to costs, not be {show(field)}")
    rows = matrix_rows(field, "field")
    if (len(rows), *set(map(len, rows))) != (world.height, world.width):
        raise InvalidInputError(
            f"field must map cells to costs, or hold {world.height} rows of {world.width} costs"
        )
    return (((y, x), cost) for y, row in enumerate(rows) for x, cost in enumerate(row))


def walks_straight(a: tuple[int, int], b: tuple[int, int], label: str) -> bool:
    """Whether a move on a grid covers the ground between its ends, unlike a leap or a portal."""
    rows, columns = b[0] - a[0], b[1] - a[1]
    ahead = {"R": columns, "L": -columns, "D": rows, "U": -rows}.get(label, 0)
    return label == LEG or max(abs(rows), abs(columns)) <= 1 or ahead == abs(rows) + abs(columns)
