"""The result of routing agents, and a validator that shares nothing with the solvers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import chain
from typing import Any, Generic, overload

from ..._arguments import check_flag, ordered_items_of
from ..._errors import InvalidInputError, show
from ..._rules import GridRule, World
from ..._space import Space
from ..._world import Cell, CellLike, Grid, S
from .floor import HEADINGS, agents_space_of
from .problem import End, arrival, checked_ends


@dataclass(frozen=True)
class Plan(Generic[S]):
    """Where every agent is at every turn.

    Attributes:
        paths: For each agent, its state at each turn from 0 to the makespan.
        lower_bound: A sum of costs that no plan can beat: the sum of the agents' distances, by
            the cheapest assignment if they are interchangeable; or the plan's own cost once that
            is proved optimal.
        headings: Under :class:`Turning`, each agent's heading at each turn; else ``None``.

    Example:
        >>> from gridroute import Grid, route_agents
        >>> plan = route_agents(Grid.from_text("..."), [(0, 0), (0, 1)], [(0, 1), (0, 2)])
        >>> plan.paths, plan.makespan
        ((((0, 0), (0, 1)), ((0, 1), (0, 2))), 1)
    """

    paths: tuple[tuple[S, ...], ...]
    lower_bound: float
    headings: tuple[tuple[str, ...], ...] | None = None
    _: KW_ONLY
    _cost: float | None = field(default=None, repr=False, compare=False)

    @property
    def makespan(self) -> int:
        """The turn in which the last agent arrives, and faces as it should."""
        return max(map(arrival, [*self.paths, *(self.headings or ())]), default=0)

    @property
    def sum_of_costs(self) -> float:
        """What the agents pay until each arrives for the last time. On unit costs, those turns."""
        return sum(map(arrival, self.paths)) if self._cost is None else self._cost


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
            out stays where it is. Under :class:`Turning`, it must stand still for long enough
            before a move in another direction.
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
    world = agents_space_of(rule)
    space, (firsts, lasts) = world.plain, checked_ends(world, starts, goals)
    starts, goals = ([place for place, _ in ends] for ends in (firsts, lasts))
    given = plan.paths if isinstance(plan, Plan) else plan
    paths = [
        list(map(space.check, ordered_items_of(path, "each path of a plan", "states")))
        for path in ordered_items_of(given, "plan", "paths")
    ]
    if len(paths) != len(starts) or not all(paths):
        raise InvalidInputError(f"each of the {len(starts)} agents needs a path of its own")
    if check_flag("interchangeable", interchangeable):
        goals = _as_taken(goals, [path[-1] for path in paths])
    faults = _faults(space, firsts, goals, paths, world.turns_on_the_spot() or 0)
    headings = plan.headings if isinstance(plan, Plan) else None
    facings = map(dict(lasts).__getitem__, goals)
    return next(chain(faults, _wrong_facings(headings or (), facings)), None)


def _as_taken(goals: Sequence[S], ends: Sequence[S]) -> list[S]:
    """For each agent the goal that it ends at, or else one that nobody does."""
    taken = set(ends).intersection(goals)
    free = (goal for goal in goals if goal not in taken)
    return [end if end in taken else next(free) for end in ends]


def _faults(
    space: Space[S], starts: Sequence[End], goals: Sequence[S], paths: list[list[S]], turn_time: int
) -> Iterator[str]:
    for agent, (path, (start, _)) in enumerate(zip(paths, starts, strict=True)):
        if path[0] != start:
            yield f"turn 0: agent {agent} is at {show(path[0])}, not at its start {show(start)}"
        if space.is_wall(start):
            yield f"turn 0: agent {agent} is on the wall at {show(start)}"
    before, turn = [path[0] for path in paths], 0
    latest = [(heading, 0) for _, heading in starts]  # Each one's heading, and since when.
    for turn in range(1, max(map(len, paths), default=0)):
        now = [path[min(turn, len(path) - 1)] for path in paths]
        yield from (f"turn {turn}: {fault}" for fault in _turn_faults(space, before, now))
        for agent, (a, b) in enumerate(zip(before, now, strict=True)):
            if turn_time and a != b:
                (heading, since), label = latest[agent], space.label(a, b)
                onward = label if label in HEADINGS else heading
                if turn - since <= turn_time * _right_angles(heading, onward):
                    yield f"turn {turn}: agent {agent} turns too soon, from {heading} to {onward}"
                latest[agent] = onward, turn
        before = now
    for agent, (state, goal) in enumerate(zip(before, goals, strict=True)):
        if state != goal:
            yield f"turn {turn}: agent {agent} ends at {show(state)}, not at its goal {show(goal)}"


def _right_angles(heading: str | None, onward: str | None) -> int:
    if heading is None or heading == onward:
        return 0
    return 2 if {heading, onward} in ({"L", "R"}, {"U", "D"}) else 1


def _wrong_facings(
    headings: Iterable[Sequence[str]], facings: Iterable[str | None]
) -> Iterator[str]:
    for agent, (its, facing) in enumerate(zip(headings, facings, strict=False)):
        if facing not in (None, its[-1]):
            yield f"turn {len(its) - 1}: agent {agent} ends facing {its[-1]}, not {facing}"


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
        for move in filter(movers.__contains__, space.crossed(a, b) if space.crossed else ()):
            yield f"agents {movers[move]} and {agent} cross on the way from {show(a)} to {show(b)}"
        occupants[b] = movers[a, b] = agent
