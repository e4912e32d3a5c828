"""Choosing the routes, and how many ants take each."""

from typing import Any, Literal, TypeAlias, overload

from ..._arguments import check_choice, check_count
from ..._errors import InvalidInputError
from ..._rules import GridRule, World, plain_space_of
from ..._space import Space
from ..._world import Cell, CellLike, Grid, Path, S, path_on
from ..._world.leeway import Leeway
from ..._world.path import Record
from ..flow import Flow, fewest_turns
from ..unit import AdjacencyList
from .farm import Farm
from .parse import parse_farm
from .schedule import Schedule, all_rooms, useful_rooms

Direct: TypeAlias = Literal["single", "all"]

_MISSING: Any = ...  # Not None, which may be a node of a graph.


@overload
def route_ants(farm: Farm | str | bytes, *, direct: Direct = "single") -> Schedule[str] | None: ...
@overload
def route_ants(
    world: Grid | GridRule, start: CellLike, end: CellLike, ants: int, *, direct: Direct = "single"
) -> Schedule[Cell] | None: ...
@overload
def route_ants(
    world: World[S], start: S, end: S, ants: int, *, direct: Direct = "single"
) -> Schedule[S] | None: ...
def route_ants(  # type: ignore[misc]  # The first argument has two names.
    world: Any = _MISSING,
    start: Any = _MISSING,
    end: Any = _MISSING,
    ants: Any = _MISSING,
    *,
    direct: Direct = "single",
    farm: Any = _MISSING,
) -> Schedule[Any] | None:
    """Move ants from the start to the end in the fewest turns.

    In a turn each ant may cross one tunnel, and each tunnel carries one ant. A room other than
    the start and the end holds one ant, and may be entered in the turn in which it is left.

    Args:
        farm: A :class:`Farm`, or lem-in text. It holds the start, the end and the ants.
        world: Instead of a farm: a :class:`Graph`, a :class:`Grid` or a rule, of unit costs.
        start: The state where the ants begin.
        end: The state that they must reach.
        ants: How many there are.
        direct: ``"all"`` lets a tunnel from the start to the end carry every ant at once.

    Returns:
        The schedule, or ``None`` if the end cannot be reached.

    Raises:
        InvalidInputError: The text is malformed, a state is not in the world, there is no ant,
            or a move costs something other than 1.
        SearchLimitError: A rule of your own has over two million states.

    Example:
        >>> from gridroute import route_ants
        >>> text = "3\\n##start\\na 0 0\\nb 1 0\\n##end\\nc 2 0\\na-b\\nb-c"
        >>> list(route_ants(text).lines())
        ['L1-b', 'L1-c L2-b', 'L2-c L3-b', 'L3-c']
    """
    check_choice("direct", direct, ("single", "all"))
    given = [argument for argument in (farm, world, start, end, ants) if argument is not _MISSING]
    if len(given) == 1 and isinstance(given[0], Farm | str | bytes):
        farm = given[0] if isinstance(given[0], Farm) else parse_farm(given[0])
        rooms = farm._adjacency()
        routes = _routes(rooms, farm.start, farm.end, farm.ants, direct)
        paths = [_by_turns(route, route[1:]) for route in routes]
        return _schedule(paths, farm.ants, direct, rooms)
    if len(given) != 4 or farm is not _MISSING or isinstance(world, Farm):
        raise InvalidInputError(
            "route_ants takes a Farm or lem-in text alone, or a world, a start, an end and ants"
        )
    space, ants = plain_space_of(world), check_count("the number of ants", ants)
    start, end = space.check(start), space.check(end)
    is_local = space.has_unit_costs()
    rooms = useful_rooms(space, start, end, ants) if is_local else all_rooms(space, start)
    if space.is_wall(start) or end not in rooms.numbers:
        return None
    routes = _routes(rooms, start, end, ants, direct)
    paths = [space.path_through(route, len(route) - 1) for route in routes]
    paths = [space.billed(path, start, {}, range(len(path.states))) for path in paths]
    return _schedule(paths, ants, direct, space.uncached() if is_local else rooms)


def _by_turns(route: tuple[S, ...], labels: tuple[str, ...]) -> Path[S]:
    """A path that knows without a world that each move costs 1."""
    return path_on(Record(range(len(route)), Leeway()), route, len(route) - 1, labels)


def _routes(
    rooms: AdjacencyList[S], start: S, end: S, ants: int, direct: Direct
) -> list[tuple[S, ...]]:
    """The rooms of each route that is worth having, shortest first."""
    first, last = rooms.numbers[start], rooms.numbers[end]
    if first == last:
        return [(start,)]
    routes = [[first, last]] if last in rooms.out[first] else []
    if not routes or direct != "all":
        flow, count, total = Flow(rooms, first, last), len(routes), len(routes)
        for length in flow.next_lengths():
            if count and length >= fewest_turns(ants, count, total):
                break  # Lengths only grow, so no further route can bring an ant in sooner either.
            count, total = count + 1, total + length
        routes += flow.routes()
    return [tuple(map(rooms.states.__getitem__, route)) for route in sorted(routes, key=len)]


def _schedule(
    paths: list[Path[S]], ants: int, direct: Direct, rooms: AdjacencyList[S] | Space[S]
) -> Schedule[S] | None:
    if not paths:
        return None
    if paths[0].moves <= (direct == "all"):  # All arrive at once.
        return Schedule(paths[0].moves, ((paths[0], ants),), rooms)
    turns = fewest_turns(ants, len(paths), sum(path.moves for path in paths))
    return Schedule(turns, _share(paths, ants, turns), rooms)


def _share(paths: list[Path[S]], ants: int, turns: int) -> tuple[tuple[Path[S], int], ...]:
    """Fill every route, less one ant on each of the longest while there is room to spare."""
    full = len(paths) - (sum(turns + 1 - path.moves for path in paths) - ants)
    shares = ((path, turns - path.moves + (rank < full)) for rank, path in enumerate(paths))
    return tuple(share for share in shares if share[1])
