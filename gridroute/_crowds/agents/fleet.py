"""Agents that keep working: each turn is planned by itself, as their stops come and go."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Set
from math import inf
from typing import Any, Generic, NamedTuple, overload

from ..._arguments import check_count, check_flag
from ..._errors import InvalidInputError, show
from ..._rules import GridRule, World
from ..._rules.base import hashable
from ..._space import Space
from ..._world import Cell, CellLike, Grid, S
from .detours import Detour
from .fleet_map import FleetMap
from .fleet_turn import Robot, play_turn
from .floor import HEADINGS, Floor, agents_space_of
from .pibt import NOBODY
from .problem import End, distinct_ends, seeded


class Frame(NamedTuple):
    """A fleet before one of its turns.

    Attributes:
        stops: The place of each agent's present stop, or ``None``.
        walls: The cells that have been walled since they were open to the fleet.
        reached: How many stops had been reached.
    """

    positions: tuple[Any, ...]
    headings: tuple[str | None, ...] | None
    stops: tuple[Any, ...]
    walls: Set[Any]
    reached: int


class Fleet(Generic[S]):
    """Agents that are given stops as they go, as in a warehouse or a real-time game.

    They obey the rules of :func:`route_agents`. Agents are numbered from 0, and may share stops.
    Whoever has waited longest goes first. Idle agents get out of the way, and out of dead ends.
    Nothing proves that they will not jam, so watch :attr:`ages`. A fleet can be pickled or
    deep-copied, and then goes on as the original would.

    Args:
        rule: A :class:`Grid`, a :class:`Graph` or a rule, as for :func:`route_agents`.
        starts: Each agent's state.
        lanes: Prefer one direction in each row and column of a grid, in turns. Routes get a little
            longer, and a crowd moves much faster.
        seed: Decides ties. The same seed and calls give the same run.
        record: Keep every turn, for :func:`gridroute.draw.html`. The memory that a fleet takes
            then grows as it runs.

    Raises:
        InvalidInputError: Two agents share a start, one is on a wall, agents cannot take
            the rule, or there are ``lanes`` but no grid.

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
        self._has_lanes, self._rng = check_flag("lanes", lanes), seeded(seed)
        self._history: list[Frame] | None = [] if check_flag("record", record) else None
        self._robots: dict[int, Robot] = {}
        self._count = self._reached = 0
        space = self._checked_space(rule)
        ends = distinct_ends(space, starts, "start")
        for agent, (place, _) in enumerate(ends):
            _check_not_a_wall(space, place, agent)
        floor = Floor(space, [place for place, _ in ends])
        for end in ends:
            self._enlist(floor, end)
        self._adopt(rule, space, FleetMap(floor, self._has_lanes, self._cells()))

    def __getstate__(self) -> dict[str, Any]:
        """A rule of the user's may be a lambda, so the list of its moves goes in its place."""
        listing = self._map.floor.listing
        return vars(self) if listing is None else {**vars(self), "_world": listing}

    @property
    def world(self) -> Any:
        """The world or the rule. Set it to an edited one, and the agents keep their stops.

        An agent on a new wall may leave it. A stop that is cut off waits until there is a way.
        """
        return self._world

    @world.setter
    def world(self, rule: Grid | World[Any]) -> None:
        space, old = self._checked_space(rule), self._map.floor
        if (space.plain is space) != (old.turn_time is None):
            raise InvalidInputError(
                "a fleet cannot gain or lose headings: pass a Turning only if it was made with one"
            )
        places = list(old.space.places(self._cells()))
        for agent, place in zip(self._robots, places, strict=True):
            try:
                space.check(place)
            except InvalidInputError as error:
                raise InvalidInputError(f"agent {agent} would be outside: {error}") from None
        self._move_to(rule, space, Floor(space, places))

    @property
    def positions(self) -> tuple[S | None, ...]:
        """The state of each agent; ``None`` for one that was removed."""
        return self._by_agent(self._map.floor.space.places(self._cells()), None)

    @property
    def headings(self) -> tuple[str | None, ...] | None:
        """Under :class:`Turning`, each agent's heading, once it has one; otherwise ``None``."""
        if self._map.floor.turn_time is None:
            return None
        return self._by_agent([HEADINGS[it.heading] for it in self._robots.values()], None)

    @property
    def stops(self) -> tuple[tuple[S, ...], ...]:
        """The stops that each agent has still to visit, the present one first."""
        return self._by_agent([tuple(robot.stops) for robot in self._robots.values()], ())

    @property
    def idle(self) -> tuple[int, ...]:
        """The agents that have no stop left."""
        return tuple(agent for agent, robot in self._robots.items() if not robot.stops)

    @property
    def ages(self) -> tuple[int, ...]:
        """The turns that each agent has spent on its present stop; 0 if it is idle."""
        return self._by_agent([robot.age for robot in self._robots.values()], 0)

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
        robot, floor = self._robot(agent), self._map.floor
        checked, origin = list(map(self._check, stops)), robot.cell
        for stop in checked:
            pose = self._pose_of(stop)
            if pose == NOBODY or self._map.table_to(pose).distance(origin) == inf:
                place = show(floor.space.place(origin))
                raise InvalidInputError(f"agent {agent} cannot reach {show(stop)} from {place}")
            origin = pose % floor.size
        robot.stops = deque(checked)
        self._begin_stop(robot)

    def add(self, cell: S) -> int:
        """Put another agent on the floor. It is idle.

        Args:
            cell: Its state, which may have a facing.

        Returns:
            Its number, which no agent has had before.

        Raises:
            InvalidInputError: That is a wall, or another agent is there.

        Example:
            >>> from gridroute import Fleet, Grid
            >>> fleet = Fleet(Grid.from_text("..."), [(0, 0)])
            >>> fleet.add((0, 2)), fleet.positions
            (1, ((0, 0), (0, 2)))
        """
        space, positions = agents_space_of(self._world), self.positions
        place, _ = end = space.split_heading(space.check(cell))
        _check_not_a_wall(space, place, self._count)
        if place in positions:
            raise InvalidInputError(f"agent {positions.index(place)} is at {show(place)}")
        if self._map.floor.cell(place) is None:  # The user's moves were not listed so far.
            self._move_to(
                self._world,
                space,
                Floor(space, [*self._map.floor.space.places(self._cells()), place]),
            )
        self._enlist(self._map.floor, end)
        self._map.update(self._map.floor, (), self._cells())
        return self._count - 1

    def remove(self, agent: int) -> None:
        """Take an agent off the floor, with its stops. The others keep their numbers.

        Args:
            agent: Its number.

        Raises:
            InvalidInputError: There is no such agent.

        Example:
            >>> from gridroute import Fleet, Grid
            >>> fleet = Fleet(Grid.from_text("..."), [(0, 0), (0, 2)])
            >>> fleet.remove(0)
            >>> fleet.positions
            (None, (0, 2))
        """
        self.hold(agent, 0)
        del self._robots[agent]
        self._map.update(self._map.floor, (), self._cells())

    def hold(self, agent: int, turns: int | None = None) -> None:
        """Keep an agent as it is. The others go round it, unless it is quicker to wait.

        Args:
            agent: Its number.
            turns: For how many turns. ``None`` is until further notice, and 0 lets it go.

        Raises:
            InvalidInputError: There is no such agent, or the turns are no whole number.

        Example:
            >>> from gridroute import Fleet, Grid
            >>> fleet = Fleet(Grid.from_text("..."), [(0, 0)])
            >>> fleet.assign(0, (0, 1))
            >>> fleet.hold(0, 2)
            >>> [fleet.step() for _ in range(3)]
            [[], [], [(0, (0, 1))]]
        """
        robot = self._robot(agent)
        robot.held = inf if turns is None else check_count("turns", turns, 0)
        self._map.hold(robot.cell, robot.held, self._cells())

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
        if self._history is not None:
            self._history.append(self._frame())
        play_turn(self._map, list(self._robots.values()), self._rng)
        reached, size = [], self._map.floor.size
        for agent, robot in self._robots.items():
            if robot.held:
                robot.held -= 1
                if not robot.held:
                    self._map.hold(robot.cell, 0, self._cells())
            if robot.stops:
                robot.age += 1
                if robot.is_at_goal(size):
                    reached.append((agent, robot.stops.popleft()))
                    self._begin_stop(robot)
        self._reached += len(reached)
        return reached

    def __repr__(self) -> str:
        return f"<Fleet of {len(self._robots)} agents, {len(self.idle)} idle>"

    def _checked_space(self, rule: Any) -> Space[Any]:
        space = agents_space_of(rule)
        if self._has_lanes and not (space.lattice and space.lattice.axes == 2):
            raise InvalidInputError("lanes=True needs the rows and columns of a grid")
        return space

    def _adopt(self, rule: Any, space: Space[Any], known: FleetMap) -> None:
        self._world, self._map = rule, known
        self._check = space.check if space.has_check else hashable
        self._split = space.split_heading if space.family else _without_heading
        self._walls = frozenset(known.floor.space.places(known.walls))

    def _move_to(self, rule: Any, space: Space[Any], floor: Floor) -> None:
        """Go over to another floor: by edits to the map if it is a version of the present one."""
        known, old = self._map, self._map.floor
        edited = floor.edits_since(old)
        if edited is None:
            for robot in self._robots.values():
                robot.cell = robot.before = floor.space.site_of(old.space.place(robot.cell))
                robot.detour = Detour()
            known = FleetMap(floor, self._has_lanes, self._cells())
        else:
            known.update(floor, edited, self._cells())
        self._adopt(rule, space, known)
        for robot in self._robots.values():
            self._aim(robot)
            if robot.held:
                known.hold(robot.cell, robot.held, self._cells())

    def _enlist(self, floor: Floor, end: End) -> None:
        cell = floor.space.site_of(end[0])
        self._robots[self._count] = Robot(cell, cell, HEADINGS.index(end[1]))
        self._count += 1

    def _robot(self, agent: int) -> Robot:
        agent = check_count("agent", agent, 0)
        if agent >= self._count:
            raise InvalidInputError(f"there is no agent {agent} in a fleet of {self._count}")
        if agent not in self._robots:
            raise InvalidInputError(f"agent {agent} has been removed")
        return self._robots[agent]

    def _cells(self) -> list[int]:
        return [robot.cell for robot in self._robots.values()]

    def _by_agent(self, values: Iterable[Any], if_removed: Any) -> tuple[Any, ...]:
        found = [if_removed] * self._count
        for agent, value in zip(self._robots, values, strict=True):
            found[agent] = value
        return tuple(found)

    def _pose_of(self, stop: Any) -> int:
        pose = self._map.floor.pose(*self._split(stop))
        return NOBODY if pose is None else pose

    def _begin_stop(self, robot: Robot) -> None:
        robot.age, robot.detour = 0, Detour()
        self._aim(robot)

    def _aim(self, robot: Robot) -> None:
        robot.goal = self._pose_of(robot.stops[0]) if robot.stops else NOBODY
        robot.table = None if robot.goal == NOBODY else self._map.table_to(robot.goal)

    def _frame(self) -> Frame:
        stops = tuple(self._split(its[0])[0] if its else None for its in self.stops)
        return Frame(self.positions, self.headings, stops, self._walls, self._reached)


def _without_heading(stop: Any) -> End:
    return stop, None


def _check_not_a_wall(space: Space[Any], place: Any, agent: int) -> None:
    if space.plain.is_wall(place):
        raise InvalidInputError(f"the start of agent {agent} is the wall at {show(place)}")


def recording_of(fleet: Fleet[Any]) -> list[Frame]:
    """A fleet at each turn, from 0 to the present."""
    if fleet._history is None:
        raise InvalidInputError("this fleet has recorded nothing; make it with record=True")
    return [*fleet._history, fleet._frame()]
