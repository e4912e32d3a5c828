"""Choosing the routes, and how many ants take each."""

from typing import Any, Literal, TypeAlias, overload

from .._board import Cell
from .._engine.knowledge import is_wall
from .._engine.loop import make_path
from .._engine.network import Network, unit_network
from .._errors import InvalidInputError, check_choice, check_count
from .._grid import CellLike, Grid
from .._path import Path, S
from .._rules import GridRule, MoveRule, World, as_rule
from .farm import Farm
from .flow import Flow
from .parse import parse_farm
from .schedule import Schedule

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
        >>> text = "3\\n##start\\na 0 0\\nb 1 0\\n##end\\nc 2 0\\na-b\\nb-c"
        >>> list(route_ants(text).lines())
        ['L1-b', 'L1-c L2-b', 'L2-c L3-b', 'L3-c']
    """
    check_choice("direct", direct, ("single", "all"))
    given = [argument for argument in (farm, world, start, end, ants) if argument is not _MISSING]
    if len(given) == 1 and isinstance(given[0], Farm | str | bytes):
        farm = given[0] if isinstance(given[0], Farm) else parse_farm(given[0])
        return _schedule(farm._network(), None, farm.start, farm.end, farm.ants, direct)
    if len(given) != 4 or farm is not _MISSING or isinstance(world, Farm):
        raise InvalidInputError(
            "route_ants takes a Farm or lem-in text alone, or a world, a start, an end and ants"
        )
    rule, ants = as_rule(world), check_count("the number of ants", ants)
    start, end = rule.check(start), rule.check(end)
    network = unit_network(rule, [start])
    if is_wall(rule, start) or end not in network.numbers:
        return None
    return _schedule(network, rule, start, end, ants, direct)


def _schedule(
    network: Network[S], rule: MoveRule[S] | None, start: S, end: S, ants: int, direct: Direct
) -> Schedule[S] | None:
    def path(route: list[int]) -> Path[S]:
        states = tuple(network.states[room] for room in route)
        if rule is None:
            return Path(states, len(route) - 1, tuple(map(str, states[1:])))
        return make_path(rule, states, len(route) - 1)

    first, last = network.numbers[start], network.numbers[end]
    if first == last:
        return Schedule(0, ((path([first]), ants),), network)
    routes = [[first, last]] if last in network.out[first] else []
    if routes and direct == "all":
        return Schedule(1, ((path(routes[0]), ants),), network)
    flow, count, total = Flow(network, first, last), len(routes), len(routes)
    for length in flow.next_lengths():
        if count and length >= _turns(ants, count, total):
            break  # Lengths only grow, so no further route can bring an ant in sooner either.
        count, total = count + 1, total + length
    if not count:
        return None
    paths = [path(route) for route in sorted(routes + flow.routes(), key=len)]
    turns = _turns(ants, count, total)
    return Schedule(turns, _share(paths, ants, turns), network)


def _turns(ants: int, routes: int, total_length: int) -> int:
    """In T turns a route of length L delivers T + 1 - L ants (Ford and Fulkerson, 1958)."""
    return -(-(ants + total_length) // routes) - 1


def _share(paths: list[Path[S]], ants: int, turns: int) -> tuple[tuple[Path[S], int], ...]:
    """Fill every route, less one ant on each of the longest while there is room to spare."""
    full = len(paths) - (sum(turns + 1 - path.moves for path in paths) - ants)
    shares = ((path, turns - path.moves + (rank < full)) for rank, path in enumerate(paths))
    return tuple(share for share in shares if share[1])
