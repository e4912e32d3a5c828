"""The result of routing agents, and a validator that shares nothing with the solvers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, overload

from ..._arguments import check_flag, ordered_items_of
from ..._errors import InvalidInputError, show
from ..._rules import GridRule, World, plain_space_of
from ..._space import Space
from ..._world import Cell, CellLike, Grid, S
from .problem import arrival, checked_ends


@dataclass(frozen=True)
class Plan(Generic[S]):
    """Where every agent is at every turn.

    Attributes:
        paths: For each agent, its state at each turn from 0 to the makespan.
        lower_bound: A sum of costs that no plan can beat: the sum of the agents' distances, by
            the cheapest assignment if they are interchangeable; or the plan's own cost once that
            is proved optimal.

    Example:
        >>> from gridroute import Grid, route_agents
        >>> plan = route_agents(Grid.from_text("..."), [(0, 0), (0, 1)], [(0, 1), (0, 2)])
        >>> plan.paths, plan.makespan
        ((((0, 0), (0, 1)), ((0, 1), (0, 2))), 1)
    """

    paths: tuple[tuple[S, ...], ...]
    lower_bound: int

    @property
    def makespan(self) -> int:
        """The turn in which the last agent arrives."""
        return max(map(arrival, self.paths), default=0)

    @property
    def sum_of_costs(self) -> int:
        """The sum of the turns in which the agents arrive for the last time."""
        return sum(map(arrival, self.paths))


@overload
def find_conflict(
    rule: Grid | GridRule,
    starts: Iterable[CellLike],
    goals: Iterable[CellLike],
    plan: Plan[Cell] | Iterable[Iterable[CellLike]],
    *,
    interchangeable: bool = False,
) -> str | None: ...
@overload
def find_conflict(
    rule: World[S],
    starts: Iterable[S],
    goals: Iterable[S],
    plan: Plan[S] | Iterable[Iterable[S]],
    *,
    interchangeable: bool = False,
) -> str | None: ...
def find_conflict(
    rule: Grid | World[Any],
    starts: Iterable[Any],
    goals: Iterable[Any],
    plan: Plan[Any] | Iterable[Iterable[Any]],
    *,
    interchangeable: bool = False,
) -> str | None:
    """Check a plan from any solver against the rules of :func:`route_agents`.

    Args:
        rule: The world.
        starts: Each agent's start.
        goals: Each agent's goal.
        plan: A :class:`Plan`, or each agent's states turn by turn. An agent whose states run
            out stays where it is.
        interchangeable: Let any agent end at any goal.

    Returns:
        The first fault, by turn and agent, or ``None`` if the plan is valid.

    Raises:
        InvalidInputError: A state is not in the world, or an agent has no path.

    Example:
        >>> from gridroute import Grid, find_conflict
        >>> a, b = (0, 0), (0, 1)
        >>> find_conflict(Grid.from_text(".."), [a, b], [b, a], [[a, b], [b, a]])
        'turn 1: agents 0 and 1 trade places between (0, 0) and (0, 1)'
    """
    space = plain_space_of(rule)
    starts, goals = checked_ends(space, starts, goals)
    given = plan.paths if isinstance(plan, Plan) else plan
    paths = [
        list(map(space.check, ordered_items_of(path, "each path of a plan", "states")))
        for path in ordered_items_of(given, "plan", "paths")
    ]
    if len(paths) != len(starts) or not all(paths):
        raise InvalidInputError(f"each of the {len(starts)} agents needs a path of its own")
    if check_flag("interchangeable", interchangeable):
        goals = _as_taken(goals, [path[-1] for path in paths])
    return next(_faults(space, starts, goals, paths), None)


def _as_taken(goals: Sequence[S], ends: Sequence[S]) -> list[S]:
    """For each agent the goal that it ends at, or else one that nobody does."""
    taken = set(ends).intersection(goals)
    free = (goal for goal in goals if goal not in taken)
    return [end if end in taken else next(free) for end in ends]


def _faults(
    space: Space[S], starts: Sequence[S], goals: Sequence[S], paths: list[list[S]]
) -> Iterator[str]:
    for agent, (path, start) in enumerate(zip(paths, starts, strict=True)):
        if path[0] != start:
            yield f"turn 0: agent {agent} is at {show(path[0])}, not at its start {show(start)}"
        if space.is_wall(start):
            yield f"turn 0: agent {agent} is on the wall at {show(start)}"
    before, turn = starts, 0
    for turn in range(1, max(map(len, paths), default=0)):
        now = [path[min(turn, len(path) - 1)] for path in paths]
        yield from (f"turn {turn}: {fault}" for fault in _turn_faults(space, before, now))
        before = now
    for agent, (state, goal) in enumerate(zip(before, goals, strict=True)):
        if state != goal:
            yield f"turn {turn}: agent {agent} ends at {show(state)}, not at its goal {show(goal)}"


def _turn_faults(space: Space[S], before: Sequence[S], now: Sequence[S]) -> Iterator[str]:
    occupants: dict[S, int] = {}
    movers: dict[tuple[S, S], int] = {}
    for agent, (a, b) in enumerate(zip(before, now, strict=True)):
        if a != b and not any(successor == b for successor, _ in space.moves_by_place()(a)):
            yield f"agent {agent} has no move from {show(a)} to {show(b)}"
        if b in occupants:
            yield f"agents {occupants[b]} and {agent} are both at {show(b)}"
        if (b, a) in movers:
            yield f"agents {movers[b, a]} and {agent} trade places between {show(b)} and {show(a)}"
        occupants[b] = movers[a, b] = agent
