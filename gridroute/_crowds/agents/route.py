"""The public call, which checks the problem and picks the solvers."""

from collections.abc import Callable, Iterable
from math import inf, isqrt, perm
from random import Random
from typing import Any, TypedDict, Unpack, overload

from ..._arguments import check_amount, check_flag, check_progress
from ..._errors import InvalidInputError
from ..._rules import GridRule, World, plain_space_of
from ..._world import Cell, CellLike, Grid, S
from . import lns
from .cbs import optimal_plan
from .interchangeable import interchanged
from .joint import joint_plan
from .lacam import first_plan
from .plan import Plan
from .problem import Clock, Problem, Track, checked_ends, numbered, padded, seeded, total_cost
from .sipp import ordered_plan

# A world with no more configurations than this is searched jointly after so many splits.
_FEW_CONFIGURATIONS = 1_000_000
_SPLITS_BEFORE_JOINT = 200
_ONE_WAY_PASSES = 10


class _Options(TypedDict, total=False):
    """The options, for the overloads."""

    optimal: bool
    time_limit: float | None
    seed: int
    improve: float
    progress: Callable[[int, int], object] | None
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
    progress: Callable[[int, int], object] | None = None,
    interchangeable: bool = False,
) -> Plan[Any] | None:
    """Bring each agent from its start to its own goal, with no collision.

    In a turn an agent moves or waits. No two agents share a state or trade places, but one may
    enter a state as another leaves it. An agent stays on the map at its goal, and steps aside
    if it must. By default the first plan found is returned, which need not be the cheapest.

    Args:
        rule: A :class:`Grid`, a :class:`Graph` or a rule, of unit costs.
        starts: Each agent's start. Agents are numbered from 0.
        goals: Each agent's goal.
        optimal: Return a plan with the least sum of costs. This suits up to a few dozen agents.
        time_limit: The seconds allowed for finding the plan, or ``None`` for no limit.
        seed: Decides ties. The same seed gives the same first plan.
        improve: Then spend up to this many more seconds on lowering the sum of costs.
        progress: Called as ``progress(sum_of_costs, lower_bound)`` for the first plan, and
            whenever ``improve`` lowers the cost.
        interchangeable: Let any agent take any goal. It cannot be combined with ``optimal``.

    Returns:
        The plan, or ``None`` if it is proved that there is none.

    Raises:
        InvalidInputError: Two agents share a start or a goal, a state is not in the world, or a
            move costs something other than 1.
        SearchLimitError: The time ran out.

    Example:
        >>> from gridroute import Grid, route_agents
        >>> plan = route_agents(Grid.from_text(["...", "#.#"]), [(0, 1), (0, 0)], [(0, 1), (0, 2)])
        >>> plan.paths
        (((0, 1), (1, 1), (0, 1)), ((0, 0), (0, 1), (0, 2)))
        >>> plan.makespan, plan.sum_of_costs, plan.lower_bound
        (2, 4, 2)
    """
    space, clock = plain_space_of(rule), Clock(check_amount("time_limit", time_limit))
    starts, goals = checked_ends(space, starts, goals)
    optimal = check_flag("optimal", optimal)
    seconds = _checked_seconds(improve, optimal)
    rng, report = seeded(seed), check_progress(progress)
    interchangeable = check_flag("interchangeable", interchangeable)
    if optimal and interchangeable:
        raise InvalidInputError("optimal=True needs a goal for each agent; use improve instead")
    problem, states = numbered(space, starts, goals, clock, interchangeable)
    if problem is None:
        return None
    found = interchanged(problem, clock) if interchangeable else _first(problem, rng, clock)
    if found is None:
        return None
    problem, tracks, bound = found
    report(total_cost(tracks), bound)
    if optimal:
        tracks = _cheapest(problem, tracks, clock)
        bound = total_cost(tracks)
    elif seconds:
        lns.improve(problem, tracks, rng, Clock(seconds), lambda cost: report(cost, bound))
    paths = (tuple(map(states.__getitem__, track)) for track in padded(tracks))
    return Plan(tuple(paths), bound)


def _first(problem: Problem, rng: Random, clock: Clock) -> tuple[Problem, list[Track], int] | None:
    """The problem, some plan, and a bound from below on the cost of any."""
    tracks = None if problem.two_way else ordered_plan(problem, clock, _ONE_WAY_PASSES)
    tracks = tracks or first_plan(problem, rng, clock)
    return None if tracks is None else (problem, tracks, sum(problem.shortest()))


def _checked_seconds(improve: float, optimal: bool) -> float:
    seconds = 0 if improve is None else check_amount("improve", improve)
    if seconds == inf:
        raise InvalidInputError("improve must be a finite number of seconds")
    if seconds and optimal:
        raise InvalidInputError("improve has no meaning with optimal=True; leave one of them out")
    return seconds


def _cheapest(problem: Problem, known: list[Track], clock: Clock) -> list[Track]:
    known = min(known, ordered_plan(problem, clock, passes=1) or known, key=total_cost)
    states = problem.count_states(isqrt(_FEW_CONFIGURATIONS) + len(known))
    tiny = perm(states, len(known)) <= _FEW_CONFIGURATIONS
    tracks = optimal_plan(problem, known, clock, _SPLITS_BEFORE_JOINT if tiny else inf)
    return joint_plan(problem, clock) if tracks is None else tracks
