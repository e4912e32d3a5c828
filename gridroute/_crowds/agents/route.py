"""The public call, which checks the problem and picks the solvers."""

from collections.abc import Callable, Iterable
from functools import partial
from math import inf, isqrt, perm
from random import Random
from typing import Any, TypedDict, Unpack, overload

from ..._arguments import check_amount, check_flag, check_progress
from ..._costs import cheaper
from ..._errors import InvalidInputError
from ..._rules import GridRule, World
from ..._world import Cell, CellLike, Grid, S
from . import lns
from .cbs import optimal_plan
from .floor import OnDemand, agents_space_of
from .interchangeable import interchanged
from .joint import joint_plan
from .lacam import first_plan
from .numbering import numbered
from .plan import Plan
from .problem import Clock, Problem, Track, checked_ends, padded, seeded
from .rotation import headings_along, with_rotations
from .sipp import ordered_plan

# A world with no more configurations than this is searched jointly after so many splits.
_FEW_CONFIGURATIONS = 1_000_000
_SPLITS_BEFORE_JOINT = 200
_PASSES = 10  # Of planning one agent at a time.


class _Options(TypedDict, total=False):
    """The options, for the overloads."""

    optimal: bool
    time_limit: float | None
    seed: int
    improve: float
    progress: Callable[[Any, Any], object] | None
    interchangeable: bool


@overload
def route_agents(
    rule: Grid | GridRule,
    starts: Iterable[CellLike],
    goals: Iterable[CellLike],
    **options: Unpack[_Options],
) -> Plan[Cell] | None: ...
@overload
def route_agents(
    rule: World[S],
    starts: Iterable[S],
    goals: Iterable[S],
    **options: Unpack[_Options],
) -> Plan[S] | None: ...
def route_agents(
    rule: Grid | World[Any],
    starts: Iterable[Any],
    goals: Iterable[Any],
    *,
    optimal: bool = False,
    time_limit: float | None = 60,
    seed: int = 0,
    improve: float = 0,
    progress: Callable[[Any, Any], object] | None = None,
    interchangeable: bool = False,
) -> Plan[Any] | None:
    """Bring each agent from its start to its own goal, with no collision.

    In a turn an agent moves or waits. No two agents share a state, trade places or cross each
    other diagonally, but one may enter a state as another leaves it. An agent stays on the map at
    its goal, and steps aside if it must. A move costs what the rule says, and a wait as much as
    the world's cheapest move. By default the first plan found is returned, which need not be the
    cheapest.

    Args:
        rule: A :class:`Grid`, a :class:`Graph` or a rule. Under a :class:`Turning` on a 4-way
            grid, a right angle takes ``turn_cost`` turns on the spot, and ends may have a facing.
        starts: Each agent's start. Agents are numbered from 0.
        goals: Each agent's goal.
        optimal: Return a plan with the least sum of costs. This suits up to a few dozen agents,
            without headings.
        time_limit: The seconds allowed for finding the plan, or ``None`` for no limit.
        seed: Decides ties. The same seed gives the same first plan.
        improve: Then spend up to this many more seconds on lowering the sum of costs.
        progress: Called as ``progress(sum_of_costs, lower_bound)`` for the first plan, and
            whenever ``improve`` lowers the cost.
        interchangeable: Let any agent take any goal. It cannot be combined with ``optimal``.

    Returns:
        The plan, or ``None`` if it is proved that there is none.

    Raises:
        InvalidInputError: Two agents share a start or a goal, a state is not in the world, or the
            rule is one that agents cannot take, such as a :class:`Slide`.
        SearchLimitError: The time ran out.

    Example:
        >>> from gridroute import Grid, route_agents
        >>> plan = route_agents(Grid.from_text(["...", "#.#"]), [(0, 1), (0, 0)], [(0, 1), (0, 2)])
        >>> plan.paths
        (((0, 1), (1, 1), (0, 1)), ((0, 0), (0, 1), (0, 2)))
        >>> plan.makespan, plan.sum_of_costs, plan.lower_bound
        (2, 4, 2)
    """
    space, clock = agents_space_of(rule), Clock(check_amount("time_limit", time_limit))
    ends = checked_ends(space, starts, goals)
    optimal = check_flag("optimal", optimal)
    seconds = _checked_seconds(improve, optimal)
    rng, report = seeded(seed), check_progress(progress)
    interchangeable = check_flag("interchangeable", interchangeable)
    if optimal and interchangeable:
        raise InvalidInputError("optimal=True needs a goal for each agent; use improve instead")
    if optimal and space.plain is not space:
        raise InvalidInputError("optimal=True cannot take the headings of Turning; use improve")
    problem = numbered(space, *ends, clock, interchangeable)
    found = _first(problem, rng, clock, interchangeable) if problem else None
    if found is None:
        return None
    problem, tracks, bound = found

    def report_cost(cost: float) -> None:
        report(*_figures(cost, bound))

    if progress:
        report_cost(problem.total_cost(tracks))
    if optimal:
        tracks = _cheapest(problem, tracks, clock)
        bound = problem.total_cost(tracks)
    elif seconds:
        lns.improve(problem, tracks, rng, Clock(seconds), report_cost)
    return _plan_of(problem, tracks, bound)


def _first(
    problem: Problem, rng: Random, clock: Clock, interchangeable: bool
) -> tuple[Problem, list[Track], float] | None:
    """The problem with the goals that were taken, some plan, and a bound on the cost of any."""
    tracks: list[Track] | None = None
    bound, has_headings = sum(problem.shortest()), problem.floor.turn_time is not None
    if interchangeable:
        if not (found := interchanged(problem, clock)):
            return None
        problem, tracks, bound = found
    elif (has_headings or not problem.two_way) and (
        tracks := ordered_plan(problem, clock, _PASSES)
    ):
        return problem, tracks, bound
    if (tracks := tracks or first_plan(problem, rng, clock)) is None:
        return None
    return problem, with_rotations(problem, tracks, clock) if has_headings else tracks, bound


def _plan_of(problem: Problem, tracks: list[Track], bound: float) -> Plan[Any]:
    floor, whole = problem.floor, padded(tracks)
    place_of = OnDemand(floor.space.place).__getitem__  # All the paths share one object for each.
    paths = tuple(tuple(map(place_of, track)) for track in whole)
    headings = None
    if floor.turn_time is not None:
        headings = tuple(map(partial(headings_along, floor), whole, problem.firsts, problem.lasts))
    cost, bound = _figures(problem.total_cost(tracks), bound)
    return Plan(paths, bound, headings, _cost=cost)


def _figures(cost: float, bound: float) -> tuple[Any, Any]:
    """Each is an ``int`` if it is whole, and rounding does not set them apart."""
    bound = bound if cheaper(bound, cost) else cost
    return cost if cost % 1 else int(cost), bound if bound % 1 else int(bound)


def _checked_seconds(improve: float, optimal: bool) -> float:
    seconds = 0 if improve is None else check_amount("improve", improve)
    if seconds == inf:
        raise InvalidInputError("improve must be a finite number of seconds")
    if seconds and optimal:
        raise InvalidInputError("improve has no meaning with optimal=True; leave one of them out")
    return seconds


def _cheapest(problem: Problem, known: list[Track], clock: Clock) -> list[Track]:
    known = min(known, ordered_plan(problem, clock, passes=1) or known, key=problem.total_cost)
    states = len(problem.floor.reachable(problem.starts, isqrt(_FEW_CONFIGURATIONS) + len(known)))
    tiny = perm(states, len(known)) <= _FEW_CONFIGURATIONS
    tracks = optimal_plan(problem, known, clock, _SPLITS_BEFORE_JOINT if tiny else inf)
    return joint_plan(problem, clock) if tracks is None else tracks
