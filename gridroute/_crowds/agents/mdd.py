"""All of one agent's cheapest tracks under its constraints: a multi-valued decision diagram."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from .problem import Clock, Problem, Track, state_at
from .sipp import Closures, cheapest

# For each turn, the states that some cheapest track is at, each with the states it may come from.
Diagram = list[dict[int, list[int]]]
_Layer = dict[int, list[int]]


@dataclass(frozen=True)
class Constraints:
    """What one agent may not do. ``earliest`` is the first turn in which it may arrive for good."""

    closures: Closures = field(default_factory=Closures)
    earliest: int = 0

    def without_state(self, state: int, turns: int) -> "Constraints":
        """Also keep out of a state in a set of turns."""
        states = {**self.closures.states, state: self.closures.states.get(state, 0) | turns}
        return Constraints(Closures(states, self.closures.moves), self.earliest)

    def without_move(self, move: tuple[int, int], turn: int) -> "Constraints":
        """Also do not make a move that ends in a turn."""
        moves = {**self.closures.moves, move: self.closures.moves.get(move, 0) | 1 << turn}
        return Constraints(Closures(self.closures.states, moves), self.earliest)


def cheapest_diagram(
    problem: Problem, agent: int, constraints: Constraints, latest: int, clock: Clock
) -> Diagram | None:
    """The diagram of the least cost up to ``latest``, if there is one."""
    if track := cheapest(problem, agent, constraints.closures, latest, clock):
        for cost in range(max(len(track) - 1, constraints.earliest), latest + 1):
            if diagram := diagram_of(problem, agent, constraints.closures, cost, clock):
                return diagram
    return None


def diagram_of(
    problem: Problem, agent: int, closures: Closures, cost: int, clock: Clock, or_less: bool = False
) -> Diagram | None:
    """The diagram of the tracks of one cost; with ``or_less``, also of those that arrive sooner."""
    out, distance = problem.out, problem.distances[agent]
    states, moves = closures.states, closures.moves
    layers: Diagram = [{problem.starts[agent]: []}]
    for turn in range(1, cost + 1):
        clock.tick()
        layer: dict[int, list[int]] = {}
        for state in layers[-1]:
            # The last turn is a move: an agent that waited at its goal would have arrived sooner.
            for following in (*out[state], state) if turn < cost or or_less else out[state]:
                if distance[following] <= cost - turn and not (
                    (states.get(following, 0) | moves.get((state, following), 0)) >> turn & 1
                ):
                    layer.setdefault(following, []).append(state)
        if not layer:
            return None
        layers.append(layer)
    for turn in reversed(range(cost)):
        useful = {state for before in layers[turn + 1].values() for state in before}
        layers[turn] = {state: before for state, before in layers[turn].items() if state in useful}
    return layers


def quietest_track(diagram: Diagram, others: Sequence[Track]) -> Track:
    """The track through a diagram that meets the other agents least."""
    meetings = dict.fromkeys(diagram[0], 0)
    choices: list[dict[int, int]] = []
    was = [track[0] for track in others]
    for turn, layer in enumerate(diagram[1:], 1):
        now = [state_at(track, turn) for track in others]
        crowd, oncoming = Counter(now), set(zip(now, was, strict=True))
        best = {
            state: min([(meetings[at] + ((at, state) in oncoming), at) for at in before])
            for state, before in layer.items()
        }
        meetings = {state: count + crowd.get(state, 0) for state, (count, _) in best.items()}
        choices.append({state: at for state, (_, at) in best.items()})
        was = now
    backwards = list(diagram[-1])
    for choice in reversed(choices):
        backwards.append(choice[backwards[-1]])
    return backwards[::-1]


def can_both_keep_to(one: Diagram, other: Diagram, clock: Clock) -> bool:
    """Whether the diagrams have tracks that do not collide. Each agent stays at its end.

    Two tracks that must cross in an open rectangle, or meet in a corridor, can collide in very many
    places, and forbidding those one at a time never ends. Here all are ruled out at once: for each
    state of one agent, an integer has a bit for each state that the other can then be at (after
    Zhang et al., 2020).
    """
    rests = [{goal: [goal] for goal in diagram[-1]} for diagram in (one, other)]
    beside, bits = dict.fromkeys(one[0], 1), dict.fromkeys(other[0], 0)
    for mine, theirs in zip_longest(one[1:], other[1:]):
        clock.tick()
        mine, theirs = mine or rests[0], theirs or rests[1]
        new_bits = dict(zip(theirs, range(len(theirs)), strict=True))
        advanced, reached = _advancer(theirs, bits, new_bits), {}
        for state, origins in mine.items():
            places = 0
            if state in bits:  # The other may be here, and must not trade places with this one.
                for origin in filter(beside.__contains__, origins):
                    here = beside[origin] & 1 << bits[state]
                    swapped = 1 << new_bits[origin] if origin in new_bits else 0
                    places |= advanced(beside[origin] ^ here) | advanced(here) & ~swapped
            else:
                for origin in origins:
                    places |= beside.get(origin, 0)
                places = advanced(places)
            if state in new_bits:
                places &= ~(1 << new_bits[state])
            if places:
                reached[state] = places
        if not reached:
            return False
        beside, bits = reached, new_bits
    return True


def _advancer(
    layer: _Layer, bits: dict[int, int], new_bits: dict[int, int]
) -> Callable[[int], int]:
    """From a set of states to all that follow. Moves that shift a bit equally go together."""
    by_shift: dict[int, int] = {}
    for state, origins in layer.items():
        for origin in origins:
            shift = new_bits[state] - bits[origin]
            by_shift[shift] = by_shift.get(shift, 0) | 1 << bits[origin]
    lowest = min(0, *by_shift)
    shifts = [(shift - lowest, origins) for shift, origins in by_shift.items()]

    def advanced(places: int) -> int:
        following = 0
        for shift, origins in shifts:
            following |= (places & origins) << shift
        return following >> -lowest

    return advanced
