"""What a picture shows, checked against its world."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import inf
from typing import Any, TypeAlias

from .._checks import check_amount, is_absent
from .._door import ordered_items_of
from .._errors import InvalidInputError, show
from .._lemin import Farm, Schedule
from .._rules import Edge
from .._world import Graph, Grid, Path
from .._world.rows import matrix_rows

Drawable: TypeAlias = Grid | Farm | Graph[Any]
Field: TypeAlias = Mapping[Any, float] | Iterable[Iterable[float]]


@dataclass(frozen=True)
class Layers:
    """The routes, each with a caption, the heat of states, and the states to ring."""

    routes: list[tuple[Path[Any], str]]
    heat: Mapping[Any, float]
    rings: frozenset[Any]

    def hottest(self) -> float:
        """The cost at the far end of the heat map's colours. It is never 0."""
        return max(self.heat.values(), default=0) or 1


def graph_of(world: Farm | Graph[Any]) -> Graph[Any]:
    """The nodes and edges of a world that is not a grid."""
    if isinstance(world, Farm):
        return world.to_graph()
    if isinstance(world, Graph):
        return world
    raise InvalidInputError(f"expected a Grid, a Farm or a Graph to draw, not {show(world)}")


def check_states(world: Drawable, states: Iterable[Any]) -> None:
    """Refuse states that belong to some other world."""
    check: Callable[[Any], object]
    check = world._check if isinstance(world, Grid) else Edge(graph_of(world)).check
    for state in states:
        check(state)


def layers_of(
    world: Drawable,
    paths: Iterable[Path[Any] | None],
    field: Field | None,
    schedule: Schedule[Any] | None,
) -> Layers:
    """Gather the arguments of a drawing call."""
    items = () if paths is None else ordered_items_of(paths, "paths", "Path")
    given = [path for path in items if path is not None]
    if not all(isinstance(path, Path) for path in given):
        raise InvalidInputError(f"paths must be a list of Path, not {show(paths)}")
    if not (is_absent(schedule) or isinstance(schedule, Schedule)):
        raise InvalidInputError(
            f"schedule must come from route_ants, not be {show(schedule)}; html draws a Plan"
        )
    routes = [(path, f"cost {path.cost:g}") for path in given if path]
    if schedule:
        routes += [(path, f"{ants} ant{'s' * (ants != 1)}") for path, ants in schedule.routes]
    costs = ((at, check_amount("a field's cost", cost)) for at, cost in _costs_of(world, field))
    heat = {state: cost for state, cost in costs if cost < inf}
    check_states(world, [*heat, *(state for path, _ in routes for state in path.states)])
    return Layers(routes, heat, schedule.bottleneck if schedule else frozenset())


def _costs_of(world: Drawable, field: Any) -> Iterable[tuple[Any, object]]:
    """Each state with its cost, from a mapping or from rows as ``to_rows`` gives them."""
    if is_absent(field) or isinstance(field, Mapping):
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
    return max(abs(rows), abs(columns)) <= 1 or ahead == abs(rows) + abs(columns)
