"""Agents that keep working: each turn is planned by itself, as their stops come and go."""

from __future__ import annotations

from array import array
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import Any, Generic, NamedTuple, overload

from ..._arguments import check_count, check_flag
from ..._errors import InvalidInputError, show
from ..._rules import GridRule, World, plain_space_of
from ..._rules.base import hashable
from ..._space.query import fixed_budget
from ..._world import Cell, CellLike, Grid, S
from ..unit import UNREACHABLE, Distances, UnitSpace
from .dead_ends import corridor_depths, dead_end_depths
from .distance_tables import Detours, DistanceTable, DistanceTables
from .pibt import NOBODY, Turn
from .problem import Problem, distinct_states, seeded


class _Frame(NamedTuple):
    """Where the agents were before a turn, the stops that they made for, and how many got there."""

    positions: Sequence[int]
    stops: Sequence[int]
    reached: int


class Recording(NamedTuple):
    """A fleet's run, from turn 0 to the present.

    Attributes:
        tracks: For each agent, its state at each turn.
        stops: For each agent and turn, its present stop in a tuple, which is empty if it is idle.
        reached: For each turn, the stops that have been reached so far.
    """

    tracks: list[list[Any]]
    stops: list[list[tuple[Any, ...]]]
    reached: list[int]


class Fleet(Generic[S]):
    """Agents that are given stops as they go, as in a warehouse or a real-time game.

    They obey the rules of :func:`route_agents`. Agents are numbered from 0, and may share stops.
    Whoever has waited longest goes first. Idle agents get out of the way, and out of dead ends.
    Nothing proves that they will not jam, so watch :attr:`ages`. A fleet can be pickled or
    deep-copied, and then goes on as the original would.

    Args:
        rule: A :class:`Grid`, a :class:`Graph` or a rule, of unit costs.
        starts: Each agent's state.
        lanes: Prefer one direction in each row and column of a grid, in turns. Routes get a little
            longer, and a crowd moves much faster.
        seed: Decides ties. The same seed and calls give the same run.
        record: Keep every turn, for :func:`gridroute.draw.html`. The memory that a fleet takes
            then grows as it runs.

    Raises:
        InvalidInputError: Two agents share a start, one is on a wall, a move costs something
            other than 1, or there are ``lanes`` but no grid.

    Example:
        >>> from gridroute import Fleet, Grid
        >>> fleet = Fleet(Grid.from_text(["...", "..."]), [(0, 0), (1, 2)])
        >>> fleet.assign(0, (0, 2))
        >>> fleet.step(), fleet.step(), fleet.idle
        ([], [(0, (0, 2))], (0, 1))
    """

    @overload
    def __init__(
        self: Fleet[Cell],
        rule: Grid | GridRule,
        starts: Iterable[CellLike],
        *,
        lanes: bool = False,
        seed: int = 0,
        record: bool = False,
    ) -> None: ...
    @overload
    def __init__(
        self,
        rule: World[S],
        starts: Iterable[S],
        *,
        lanes: bool = False,
        seed: int = 0,
        record: bool = False,
    ) -> None: ...
    def __init__(
        self,
        rule: Grid | World[Any],
        starts: Iterable[Any],
        *,
        lanes: bool = False,
        seed: int = 0,
        record: bool = False,
    ) -> None:
        space, lanes = plain_space_of(rule), check_flag("lanes", lanes)
        if lanes and not (space.lattice and space.lattice.axes == 2):
            raise InvalidInputError("lanes=True needs the rows and columns of a grid")
        states = distinct_states(space, starts, "start")
        for agent, state in enumerate(states):
            if space.is_wall(state):
                raise InvalidInputError(f"the start of agent {agent} is the wall at {show(state)}")
        budget = fixed_budget(space)
        # The moves are listed below, so a fleet pickles without its rule, which may be a lambda.
        self._check, self._rng = space.check if space.has_check else hashable, seeded(seed)
        self._adjacency = adjacency = UnitSpace(space, states).adjacency(
            budget.hold, lambda moves: False
        )
        self._depths = depths = dead_end_depths(adjacency, len(states))
        # In a dead end there is no other way to take, and a lane would only hide which way is out.
        main_part = {at for at, depth in enumerate(depths or ()) if not depth}
        self._tables = DistanceTables(adjacency, main_part if lanes else set())
        self._resting = self._depths or corridor_depths(adjacency)  # What idle agents steer by.
        self._detours = Detours(self._tables, len(adjacency.out), self._rng)
        self._now: Sequence[int] = range(len(states))
        self._stops = [deque[int]() for _ in states]
        self._leading: list[DistanceTable | None] = [None] * len(states)
        self._ages = [0] * len(states)
        self._history: list[_Frame] | None = [] if check_flag("record", record) else None

    @property
    def positions(self) -> tuple[S, ...]:
        """The state of each agent."""
        return tuple(map(self._adjacency.states.__getitem__, self._now))

    @property
    def idle(self) -> tuple[int, ...]:
        """The agents that have no stop left."""
        return tuple(agent for agent, stops in enumerate(self._stops) if not stops)

    @property
    def ages(self) -> tuple[int, ...]:
        """The turns that each agent has spent on its present stop; 0 if it is idle."""
        return tuple(self._ages)

    def assign(self, agent: int, *stops: S) -> None:
        """Replace an agent's stops, which it visits in order. With none, it is idle.

        Args:
            agent: Its place among the starts, from 0.
            *stops: The states to visit.

        Raises:
            InvalidInputError: There is no such agent, or it cannot reach a stop from the one
                before. It then keeps the stops that it had.

        Example:
            >>> from gridroute import Fleet, Grid
            >>> fleet = Fleet(Grid.from_text("..."), [(0, 0)])
            >>> fleet.assign(0, (0, 2), (0, 0))
            >>> fleet.idle
            ()
        """
        agent = check_count("agent", agent, 0)
        if agent >= len(self._now):
            raise InvalidInputError(f"there is no agent {agent} in a fleet of {len(self._now)}")
        route = [self._now[agent]]
        for stop in map(self._check, stops):
            number = self._adjacency.numbers.get(stop)
            if number is None or not self._can_reach(route[-1], number):
                origin = show(self._adjacency.states[route[-1]])
                raise InvalidInputError(f"agent {agent} cannot reach {show(stop)} from {origin}")
            route.append(number)
        self._stops[agent] = deque(route[1:])
        self._begin_stop(agent)

    def step(self) -> list[tuple[int, S]]:
        """Play one turn.

        An agent that was given the state under it as its stop waits there, and so reaches it.

        Returns:
            The ``(agent, stop)`` of each stop that was reached in this turn.

        Example:
            >>> from gridroute import Fleet, Grid
            >>> fleet = Fleet(Grid.from_text("..."), [(0, 0)])
            >>> fleet.assign(0, (0, 1))
            >>> fleet.step(), fleet.positions
            ([(0, (0, 1))], ((0, 1),))
        """
        now, stops, depths = self._now, self._stops, self._depths
        tables = [self._table(agent) for agent in range(len(now))]
        goals = _goals(stops)
        adjacency = self._adjacency
        problem = Problem(adjacency.out, adjacency.into, adjacency.two_way, [], goals, tables)
        if depths:
            turn: Turn = _TurnWithDeadEnds(problem, self._rng, now, depths)
        else:  # Without a main part to wait in, agents must back out of each other's way.
            turn = Turn(problem, self._rng, now)
        waiting = [(agent, state) for agent, state in enumerate(now) if state == goals[agent]]
        order = sorted(range(len(now)), key=lambda agent: self._rank(agent, tables[agent]))
        before, self._now = now, turn.play(waiting, order) or now
        reached = []
        for agent, goal in enumerate(goals):
            self._ages[agent] += goal != NOBODY
            if self._now[agent] == goal:
                reached.append((agent, adjacency.states[stops[agent].popleft()]))
                self._begin_stop(agent)
        if self._history is not None:
            self._history.append(_Frame(array("i", before), array("i", goals), len(reached)))
        return reached

    def __repr__(self) -> str:
        return f"<Fleet of {len(self._now)} agents, {len(self.idle)} idle>"

    def _can_reach(self, state: int, stop: int) -> bool:
        table = self._tables.to(stop)
        table.cover(state)
        return table.distances[state] < UNREACHABLE

    def _begin_stop(self, agent: int) -> None:
        stops = self._stops[agent]
        self._leading[agent] = self._tables.to(stops[0]) if stops else None
        self._ages[agent] = 0
        self._detours.forget(agent)

    def _table(self, agent: int) -> Distances:
        """The distances that an agent steers by. A one-way move may lead to any of them."""
        table = self._leading[agent]
        if table is None:
            return self._resting
        here = self._now[agent]
        if not self._adjacency.two_way:
            table.cover(here, UNREACHABLE)
            return table.distances
        table.cover(here)
        if not self._depths:
            table = self._detours.table(agent, table.distances[here], self._ages[agent]) or table
            table.cover(here)
        return table.distances

    def _rank(self, agent: int, table: Distances) -> tuple[int, int]:
        """Those on their way out of a dead end go first, the deepest first; then by age."""
        here, depths = self._now[agent], self._depths
        age = self._ages[agent] if self._stops[agent] else -1
        if not depths or not depths[here]:
            return 0, -age
        ways_out = (at for at in self._adjacency.out[here] if depths[at] < depths[here])
        is_leaving = any(table[at] < table[here] for at in ways_out)
        return -depths[here] if is_leaving else 0, -age


def _goals(stops: Iterable[Sequence[int]]) -> list[int]:
    """The next stop of each agent."""
    return [its[0] if its else NOBODY for its in stops]


def recording_of(fleet: Fleet[Any]) -> Recording:
    """What a fleet has recorded."""
    if fleet._history is None:
        raise InvalidInputError("this fleet has recorded nothing; make it with record=True")
    present = _Frame(fleet._now, _goals(fleet._stops), 0)
    positions, stops, reached = zip(*fleet._history, present, strict=True)
    states = fleet._adjacency.states
    return Recording(
        [[states[at] for at in track] for track in zip(*positions, strict=True)],
        [[() if at == NOBODY else (states[at],) for at in its] for its in zip(*stops, strict=True)],
        list(accumulate(reached[:-1], initial=0)),
    )


class _TurnWithDeadEnds(Turn):
    """Nobody backs out of a corridor unless pushed, and nobody is pushed into one needlessly."""

    def __init__(
        self, problem: Problem, rng: Random, now: Sequence[int], depths: list[int]
    ) -> None:
        super().__init__(problem, rng, now)
        self.depths = depths

    def _preferences(self, agent: int, pusher: int) -> tuple[int, Iterator[int], int, int]:
        here, distance, random = self.now[agent], self.problem.distances[agent], self.random
        if pusher == agent and not distance[here]:
            return agent, iter((here,)), here, NOBODY
        occupant, depths = self.occupant, self.depths
        choices = self.problem.options(agent, here)
        choices.sort(key=lambda at: 2 * distance[at] + (at in occupant) + random())
        if pusher != agent:
            choices.sort(key=lambda at: depths[at] > depths[here])
        return agent, iter(choices), here, NOBODY
