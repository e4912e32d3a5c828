"""The space of a vehicle's states, in which a query about cells or nodes is answered."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import pairwise, starmap
from math import inf
from typing import Any

from .._costs import least_exact
from .._rules import Estimate, Moves
from .._rules.steering import Steering
from .._world import Path, path_on
from .base import Space
from .heading_table import HeadingTable
from .numbered import Arcs, NumberedSpace
from .steps import StepSpace


class SteeringSpace(NumberedSpace[int]):
    """The states of a ``Steering``, which are their own numbers.

    Attributes:
        plain: The space of their places.
        penalties: By the number of a place, what it costs extra to enter, whatever the heading.
    """

    family = "turning"
    reversible = False

    def __init__(self, steering: Steering, plain: NumberedSpace[Any], backdrop: object) -> None:
        self.steering, self.plain, self.backdrop = steering, plain, backdrop
        self.size = steering.number(0, origin=plain.size)
        self.penalties: Mapping[int, float] = {}
        self._cache = {}

    def avoiding(self, penalties: Mapping[Any, float]) -> SteeringSpace:
        """The same space, in which it costs extra to enter some cells or nodes."""
        space = copy(self)
        space.penalties = self.plain.by_number(penalties)
        return space

    def uncached(self) -> SteeringSpace:
        """A copy without the tables."""
        light = super().uncached()
        light.plain = self.plain.uncached()
        return light

    def number(self, state: int) -> int:
        """The state itself."""
        return state

    def states(self, numbers: Iterable[int]) -> Iterable[int]:
        """The numbers themselves."""
        return numbers

    def is_open(self, number: int) -> bool:
        """Whether the place of a state is not a wall."""
        return self.plain.is_open(number % self.plain.size)

    def path(self, numbers: Sequence[int], cost: float) -> Path[Any]:
        """The path through the places of some states, of which the last may be an end state."""
        steering = self.steering
        states = numbers[:-1] if steering.is_end(numbers[-1]) else numbers
        labels = tuple(starmap(steering.label, pairwise(states)))
        return path_on(self.backdrop, tuple(map(steering.place, states)), cost, labels)

    def board(self) -> StepSpace:
        """The space of the places, which must be cells."""
        board = self.plain.as_steps()
        assert board
        return board

    def table(self, reverse: bool) -> HeadingTable:
        """The moves from each state, or into it, without penalties."""
        return self.cached(_table, reverse)

    def moves(self, state: int) -> list[tuple[int, float]]:
        """The moves from a state, with their penalties, and those to its end states."""
        return self._moves(state, reverse=False)

    def moves_into(self, state: int) -> list[tuple[int, float]]:
        """The moves into a state, with its penalty."""
        return self._moves(state, reverse=True)

    def penalty(self, state: int) -> float:
        """What it costs extra to enter a state. An end state is reached without a step."""
        penalty = self.penalties.get(state % self.plain.size, 0)
        return penalty and (0 if self.steering.is_end(state) else penalty)

    def has_jumps(self) -> bool:
        """Whether some state may have an origin."""
        board = self.plain.as_steps()
        return board is None or bool(board.stepper.portals or board.link_costs)

    def dense_size(self) -> int:
        """A number above that of every state that is not an end state. Jumps make it huge."""
        return self.size if self.has_jumps() else self.steering.number(0, run=self.steering.ended)

    def numbered_moves(self, reverse: bool) -> Moves[int]:
        """The moves from a state, or into it."""
        return self.moves_into if reverse else self.moves

    def adjacency(self, reverse: bool) -> list[Arcs]:
        """Most numbers are no state's, so there is no such list."""
        raise NotImplementedError

    def sample_costs(self) -> Iterable[float]:
        """Some costs that add exactly only if all do."""
        prices = [price for row in self.steering.prices for price in row]
        paid = filter(inf.__gt__, [*prices, *self.penalties.values()])
        return [*self.plain.sample_costs(), *least_exact(paid)]

    def is_sealed_off(self, start: int, goals: Sequence[int]) -> bool:
        """Whether it is known that no goal could be reached even with free turns."""
        size = self.plain.size
        return self.plain.is_sealed_off(start % size, [goal % size for goal in goals])

    def _moves(self, state: int, reverse: bool) -> list[tuple[int, float]]:
        table, place = self.table(reverse), state % self.plain.size
        (entries, ends), costs = table.row(state), table.costs
        moves: list[tuple[int, float]] = [(state + delta, 0) for delta in ends]
        for delta, _, offset, factor, price in entries:
            cost = price + factor * costs[place + offset]
            if self.penalties:
                cost += self.penalty(state if reverse else state + delta)
            if cost < inf:
                moves.append((state + delta, cost))
        return moves


def _table(space: SteeringSpace, reverse: bool) -> HeadingTable:
    return HeadingTable(space.steering, space.plain, reverse)


@dataclass(frozen=True, eq=False, kw_only=True)
class VehicleSpace(Space[int]):
    """The space of a vehicle's states. Its paths are of plain cells or nodes.

    Attributes:
        places: The space of those.
    """

    numbered: SteeringSpace
    places: Space[Any]

    @classmethod
    def of(cls, steering: Steering, places: Space[Any]) -> VehicleSpace:
        """The space of a ``Steering``, given that of the rule which it steers."""
        assert places.numbered
        numbered = SteeringSpace(steering, places.numbered, places.backdrop)
        methods = numbered.moves, numbered.moves_into, int, steering.label
        return cls(
            "Turning",
            *methods,
            has_directions=places.has_directions,
            backdrop=places.backdrop,
            numbered=numbered,
            places=places,
        )

    @property
    def steering(self) -> Steering:
        """What the numbers of the states mean."""
        return self.numbered.steering

    @property
    def uncached(self) -> VehicleSpace:
        """The same space without its tables, for a result to keep."""
        return replace(self._with(self.numbered.uncached()), places=self.places.uncached)

    def avoiding(self, penalties: Mapping[Any, float]) -> VehicleSpace:
        """The same space, in which it costs extra to enter some cells or nodes."""
        return self._with(self.numbered.avoiding(penalties)) if penalties else self

    def is_wall(self, state: int) -> bool:
        """Whether the place of a state is a wall."""
        return not self.numbered.is_open(state)

    def path_through(self, states: Iterable[int], cost: float) -> Path[Any]:
        """The path through the places of some states."""
        return self.numbered.path(list(states), cost)

    def heuristic(
        self, goals: Sequence[int] | None, given: Estimate[Any] | None = None
    ) -> Estimate[int] | None:
        """That of the places. A given one is a function of cells or nodes."""
        place = self.steering.place
        estimate = self.places.heuristic(goals and list(map(place, goals)), given)
        return estimate and (lambda state: estimate(place(state)))

    def closeness(self, goals: Sequence[int] | None, given: Estimate[Any] | None) -> Estimate[int]:
        """That of the places. A route that falls short must still end where a route may."""
        place, is_end = self.steering.place, self.steering.is_end
        distance = self.places.closeness(goals and list(map(place, goals)), given)
        return lambda state: distance(place(state)) if is_end(state) else inf

    def _with(self, numbered: SteeringSpace) -> VehicleSpace:
        moves, moves_into = numbered.moves, numbered.moves_into
        return replace(self, moves=moves, moves_into=moves_into, numbered=numbered, index=None)
