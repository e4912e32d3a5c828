"""From a space to a numbered problem, looking at no more of the world than the trips need."""

from collections.abc import Sequence

from .._search.budget import Budget
from .._space import Space
from .._space.known import KnownSpace
from .._space.unit import UNREACHABLE, ResumableDistances, UnitSpace
from .._world import S
from .problem import Clock, Problem

# Whole fields in lists are quicker and smaller, once the searches cover this share of the world.
_LOCAL_SHARE = 1 / 16


def numbered(
    space: Space[S], starts: list[S], goals: list[S], clock: Clock, any_goal: bool = False
) -> tuple[Problem | None, Sequence[S]]:
    """The problem, or ``None`` if some agent could not arrive even alone; and the states.

    With ``any_goal``, every agent's distance to every goal will be asked for.
    """
    units = UnitSpace(space, starts)
    problem = _local_problem(units, goals, clock, any_goal)
    if problem is None:
        units = UnitSpace(space, starts)
        problem = _whole_problem(units, goals, clock)
    if problem is None or any(map(space.is_wall, starts)):
        return None, units.states
    if not any_goal and UNREACHABLE in problem.shortest():
        return None, units.states
    return problem, units.states


def _local_problem(
    units: UnitSpace[S], goals: list[S], clock: Clock, any_goal: bool
) -> Problem | None:
    """The problem with distances that are found on demand; ``None`` unless the trips are short."""
    space = units.space
    if not (isinstance(space, KnownSpace) and space.has_unit_costs()):
        return None
    starts, ends = list(range(len(goals))), list(map(units.number, goals))
    out = units.links(reverse=False)
    into = out if space.reversible else units.links(reverse=True)
    fields, spare = [], space.size * _LOCAL_SHARE
    for start, end in zip(starts, ends, strict=True):
        clock.tick()
        fields.append(ResumableDistances(into, end))
        if not all(fields[-1].search(it, spare) for it in (starts if any_goal else [start])):
            return None
        spare -= len(fields[-1])
    return Problem(out, into, space.reversible, starts, ends, fields)


def _whole_problem(units: UnitSpace[S], goals: list[S], clock: Clock) -> Problem | None:
    """The problem with every reachable state listed; ``None`` if a goal is not among them."""
    budget = Budget("auto", may_be_endless=not units.space.is_known)

    def hold(states: int) -> None:
        clock.tick()
        budget.hold(states)

    listing = units.listing(hold, lambda moves: False)
    if not all(goal in listing.numbers for goal in goals):
        return None
    starts, ends = list(range(len(goals))), [listing.numbers[goal] for goal in goals]
    fields = []
    for end in ends:
        clock.tick()
        fields.append(listing.distances_to([end]))
    return Problem(listing.out, listing.into, listing.two_way, starts, ends, fields)
