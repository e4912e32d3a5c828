"""The least sum of costs, by conflict-based search (Sharon et al., 2015).

Each agent takes a cheapest track of its own. A conflict splits the search in two, with one agent
or the other forbidden to cause it. Conflicts that must raise the cost are split first, and a track
that avoids one at no cost is adopted without a split (Boyarski et al., 2015). A conflict with an
agent that has arrived is settled for all later turns at once (Li et al., 2020). And where two
agents cannot both keep their costs, however they go, the split is on which of them pays more.
Those last ideas count turns, so on other costs than 1 each split only forbids the conflict.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from ..._costs import cheaper
from .floor import Floor
from .mdd import (
    Constraints,
    Diagram,
    can_both_keep_to,
    cheapest_diagram,
    diagram_of,
    quietest_track,
)
from .problem import Clock, Problem, Track, padded, state_at
from .sipp import cheapest

_SPLITS_BEFORE_DELAYS = 3  # Where the conflict itself shows that one must pay, try that first.


@dataclass(frozen=True)
class _Agent:
    constraints: Constraints
    diagram: Diagram  # It is empty unless all costs are 1.
    track: Track
    cost: float

    def at(self, turn: int) -> int:
        return state_at(self.track, turn)


class _Conflict(NamedTuple):
    """Two agents in one cell, or meeting half way. The least conflict is the one to split."""

    escapes: int  # How many of the two might avoid it at no cost.
    passing: bool  # False if agent `a` has arrived for good.
    turn: int
    a: int
    b: int


class _Node(NamedTuple):
    bound: float
    conflict_count: int
    serial: int
    agents: list[_Agent]
    conflict: _Conflict | None


def optimal_plan(
    problem: Problem, known: list[Track], clock: Clock, max_nodes: float
) -> list[Track] | None:
    """The cheapest plan, given some plan; ``None`` after ``max_nodes`` splits."""
    search = _Search(problem, problem.total_cost(known), clock)
    frontier = [search.root()]
    while frontier and cheaper(frontier[0].bound, search.ceiling):
        node = heappop(frontier)
        if node.conflict is None:
            return [agent.track for agent in node.agents]
        if (max_nodes := max_nodes - 1) < 0:
            return None
        for child in search.split(node, node.conflict):
            heappush(frontier, child)
    return known


class _Search:
    """Makes the nodes. ``ceiling`` is the cost of a known plan."""

    def __init__(self, problem: Problem, ceiling: float, clock: Clock) -> None:
        self.problem, self.ceiling, self.clock = problem, ceiling, clock
        self.serials = count(0, -1)
        self.splits = Counter[tuple[int, int]]()  # Of each pair of agents.

    def root(self) -> _Node:
        agents: list[_Agent] = []
        for number, least in enumerate(self.problem.shortest()):
            agent = self._route(number, Constraints(), least, agents)
            assert agent is not None
            agents.append(agent)
        return self._node(agents, 0)

    def split(self, node: _Node, conflict: _Conflict) -> list[_Node]:
        """The children of a node; or the node again, with a better track."""
        agents, children = node.agents, []
        is_unit, spare = self.problem.floor.is_unit, self.ceiling - sum(it.cost for it in agents)
        spare -= is_unit  # A better plan is so by 1 at least.
        delay = self._forced_delay(agents, conflict, int(spare)) if is_unit else 0
        branches = _delays(agents, conflict, delay) if delay else _branches(agents, conflict)
        for number, constraints in branches:
            before, old, after = agents[:number], agents[number], agents[number + 1 :]
            new = self._route(number, constraints, old.cost + spare, before + after)
            if new is None:
                continue
            child = self._node([*before, new, *after], node.bound)
            if not cheaper(old.cost, new.cost) and child.conflict_count < node.conflict_count:
                return [self._node([*before, replace(old, track=new.track), *after], node.bound)]
            children.append(child)
        return children

    def _forced_delay(self, agents: list[_Agent], conflict: _Conflict, spare: int) -> int:
        """How much later one of the two must arrive; 0 if that is unknown or not worth asking."""
        escapes, passing, _, a, b = conflict
        self.splits[pair := (min(a, b), max(a, b))] += 1
        if not passing or (not escapes and self.splits[pair] < _SPLITS_BEFORE_DELAYS):
            return 0
        if can_both_keep_to(agents[a].diagram, agents[b].diagram, self.clock):
            return 0

        def is_enough(delay: int) -> bool:
            one, other = (self._within(number, agents[number], delay) for number in pair)
            return can_both_keep_to(one, other, self.clock)

        most = 1
        while most <= spare and not is_enough(most):
            most *= 2
        return bisect_left(range(min(most, spare + 1)), True, lo=most // 2 + 1, key=is_enough)

    def _within(self, number: int, agent: _Agent, delay: int) -> Diagram:
        cost, closures = len(agent.track) - 1 + delay, agent.constraints.closures
        diagram = diagram_of(self.problem, number, closures, cost, self.clock, or_less=True)
        assert diagram is not None  # It holds the agent's own track.
        return diagram

    def _route(
        self, number: int, constraints: Constraints, most: float, others: list[_Agent]
    ) -> _Agent | None:
        problem = self.problem
        if not problem.floor.is_unit:
            track = cheapest(problem, number, constraints.closures, most, self.clock)
            return _Agent(constraints, [], track, problem.cost(number, track)) if track else None
        if constraints.earliest > most:
            return None
        diagram = cheapest_diagram(problem, number, constraints, int(most), self.clock)
        if diagram is None:
            return None
        track = quietest_track(diagram, [it.track for it in others])
        return _Agent(constraints, diagram, track, len(track) - 1)

    def _node(self, agents: list[_Agent], parent_bound: float) -> _Node:
        self.clock.tick()
        conflicts = sorted(_conflicts(agents, self.problem.floor))
        # Each pair with no escape costs at least 1 more, if no agent is counted twice.
        paying: set[int] = set()
        for escapes, _, _, a, b in conflicts:
            if not escapes and paying.isdisjoint((a, b)):
                paying.update((a, b))
        bound = max(sum(agent.cost for agent in agents) + len(paying) // 2, parent_bound)
        return _Node(
            bound, len(conflicts), next(self.serials), agents, min(conflicts, default=None)
        )


def _conflicts(agents: list[_Agent], floor: Floor) -> Iterator[_Conflict]:
    tracks = padded([agent.track for agent in agents])
    was: dict[int, int] = {}
    before: tuple[int, ...] = ()
    for turn, now in enumerate(zip(*tracks, strict=True)):
        occupants: dict[int, int] = {}
        for b, state in enumerate(now):
            if (a := occupants.setdefault(state, b)) != b:
                yield _classify(agents, turn, a, b, [turn])
            if (a := was.get(state, b)) < b and now[a] == before[b] != state:
                yield _classify(agents, turn, a, b, [turn - 1, turn])
            for origin, end in (
                floor.crossings[before[b], state] if turn and floor.has_crossings else ()
            ):
                if (a := was.get(origin, b)) < b and now[a] == end:
                    yield _classify(agents, turn, a, b, [turn - 1, turn])
        was, before = occupants, now


def _classify(agents: list[_Agent], turn: int, a: int, b: int, turns: list[int]) -> _Conflict:
    if not agents[a].diagram:
        return _Conflict(2, True, turn, a, b)
    if len(agents[b].track) < len(agents[a].track):
        a, b = b, a
    diagrams = agents[a].diagram, agents[b].diagram
    escapes = sum(any(at < len(each) and len(each[at]) > 1 for at in turns) for each in diagrams)
    return _Conflict(escapes, len(turns) > 1 or turn < len(agents[a].track) - 1, turn, a, b)


def _delays(
    agents: list[_Agent], conflict: _Conflict, delay: int
) -> Iterator[tuple[int, Constraints]]:
    for number in conflict.a, conflict.b:
        agent = agents[number]
        yield number, replace(agent.constraints, earliest=len(agent.track) - 1 + delay)


def _branches(agents: list[_Agent], conflict: _Conflict) -> Iterator[tuple[int, Constraints]]:
    _, passing, turn, a, b = conflict
    state = agents[a].at(turn)
    if not passing:  # Either `a` arrives later, or `b` never comes there again.
        yield a, replace(agents[a].constraints, earliest=turn + 1)
        yield b, agents[b].constraints.without_state(state, -1 << turn)
        return
    for number in a, b:
        agent = agents[number]
        if agents[b].at(turn) == state:
            yield number, agent.constraints.without_state(state, 1 << turn)
        else:
            yield number, agent.constraints.without_move((agent.at(turn - 1), agent.at(turn)), turn)
