"""One turn of a fleet: where each agent wants to go, who goes first, and who must turn."""

from collections import deque
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from random import Random
from typing import Any

from .detours import Detour
from .distances import Distances, DistanceTable
from .fleet_map import FleetMap
from .floor import NO_HEADING, Floor
from .pibt import NOBODY, Turn
from .problem import Problem
from .rotation import towards, unblocked


@dataclass(eq=False, slots=True)
class Robot:
    """An agent of a fleet.

    Attributes:
        before: The cell from which it came.
        chosen: The cell that it chose in the latest turn, if it has a heading to turn.
        turning_to, turning_left: The heading that it will have after so many more turns.
        goal: The pose of its present stop, if it has one and the floor has such a cell.
        held: For how many more turns it stays as it is.
    """

    cell: int
    before: int
    heading: int = NO_HEADING
    chosen: int = NOBODY
    turning_to: int = NO_HEADING
    turning_left: int = 0
    stops: deque[Any] = field(default_factory=deque)
    goal: int = NOBODY
    table: DistanceTable | None = None
    detour: Detour = field(default_factory=Detour)
    age: int = 0
    held: float = 0

    def is_at_goal(self, size: int) -> bool:
        """Whether it stands on its stop, and faces as that does."""
        return self.goal == self.cell or self.goal == self.cell + size * self.heading


def play_turn(known: FleetMap, robots: Sequence[Robot], rng: Random) -> None:
    """Move or turn each robot."""
    floor, depths, size = known.floor, known.depths, known.floor.size
    now = poses = [robot.cell for robot in robots]
    if floor.layers > 1:
        poses = [
            it.cell + size * (it.turning_to if it.turning_left else it.heading) for it in robots
        ]
    margin = known.margin if known.two_way else inf  # A one-way move may lead anywhere.
    guides = [
        _guide(known, robot, pose, margin, rng) for robot, pose in zip(robots, poses, strict=True)
    ]
    goals = [
        NOBODY if guide is known.resting else it.goal % size
        for it, guide in zip(robots, guides, strict=True)
    ]
    problem = Problem(floor, known.out, known.two_way, now, goals, (), (), guides, guides)
    before = [robot.before for robot in robots]
    if depths:
        turn: Turn = _TurnWithDeadEnds(depths, problem, rng, now, before, poses)
    else:  # Without a main part to wait in, agents must back out of each other's way.
        turn = Turn(problem, rng, now, before, poses)
    staying = [(at, it.cell) for at, it in enumerate(robots) if it.held or it.cell == goals[at]]
    if floor.layers > 1 and not depths:
        staying += _promises(known, robots, dict(staying))
    ranks = [_rank(known, robot, guide) for robot, guide in zip(robots, guides, strict=True)]
    following = turn.play(staying, sorted(range(len(now)), key=ranks.__getitem__)) or now
    if floor.layers > 1:
        for robot, cell in zip(robots, following, strict=True):
            robot.chosen = cell
        wishes = map(_turn_or_go, [floor] * len(now), robots, following)
        following = list(unblocked(dict(zip(now, wishes, strict=True))).values())
    for robot, cell in zip(robots, following, strict=True):
        if cell != robot.cell:
            if floor.layers > 1:
                robot.heading = floor.directions[robot.cell][cell] or robot.heading
            robot.before, robot.cell = robot.cell, cell


def _promises(
    known: FleetMap, robots: Sequence[Robot], staying: Container[int]
) -> list[tuple[int, int]]:
    """The moves that were chosen and not yet made, as far as they still can be.

    Two robots that chose anew while they turned would never get past each other in a corridor.
    """
    wishes = {
        it.cell: it.chosen if at not in staying and it.chosen in known.out[it.cell] else it.cell
        for at, it in enumerate(robots)
    }
    moves = enumerate(unblocked(wishes).items())
    return [(at, end) for at, (cell, end) in moves if end != cell]


def _guide(known: FleetMap, robot: Robot, pose: int, margin: float, rng: Random) -> Distances:
    """The distances that a robot steers by."""
    if robot.table is None or robot.held:
        return known.resting
    distances = robot.table.cover(pose, margin)
    if distances[pose] == inf:
        return known.resting
    if known.two_way and not known.depths and robot.cell != robot.goal % known.floor.size:
        detour = robot.detour.table(distances[pose], robot.age, known, rng)
        if detour and detour.cover(pose, margin)[pose] < inf:
            return detour.distances
    return distances


def _rank(known: FleetMap, robot: Robot, guide: Distances) -> tuple[float, int]:
    """Those on their way out of a dead end go first, the deepest first; then by age."""
    here, depths = robot.cell, known.depths
    age = -1 if guide is known.resting else robot.age
    if not depths or not depths[here]:
        return 0, -age
    ways_out = (at for at in known.out[here] if depths[at] < depths[here])
    is_leaving = any(guide[at] < guide[here] for at in ways_out)
    return -depths[here] if is_leaving else 0, -age


def _turn_or_go(floor: Floor, robot: Robot, chosen: int) -> int:
    """The cell that a robot has chosen, if it faces that. Else it turns, and stays in its own."""
    if robot.held:
        return robot.cell
    facing, goal = divmod(robot.goal, floor.size)
    wanted = floor.directions[robot.cell].get(
        chosen, facing if robot.cell == goal and facing > 0 else 0
    )
    if not robot.turning_left:
        if not floor.delay(robot.heading, wanted):
            if chosen == robot.cell:
                robot.heading = wanted or robot.heading
            return chosen
        robot.turning_to, robot.turning_left = towards(robot.heading, wanted), floor.turn_time or 0
        robot.before = 2 * robot.cell - chosen  # So that it prefers that cell again.
    robot.turning_left -= 1
    if not robot.turning_left:
        robot.heading = robot.turning_to
    return robot.cell


class _TurnWithDeadEnds(Turn):
    """Nobody backs out of a corridor unless pushed, and nobody is pushed into one needlessly."""

    def __init__(self, depths: Sequence[float], *arguments: Any) -> None:
        super().__init__(*arguments)
        self.depths = depths

    def _partner(self, agent: int, here: int, wanted: int) -> int:
        return NOBODY

    def _preferences(self, agent: int, pusher: int) -> tuple[int, Iterator[int], int, int]:
        here, depths = self.now[agent], self.depths
        if pusher == agent and not self.problem.guides[agent][here]:
            return agent, iter((here,)), here, NOBODY
        choices = self._choices(agent, here, None)
        if pusher != agent:
            choices.sort(key=lambda at: depths[at] > depths[here])
        return agent, iter(choices), here, NOBODY
