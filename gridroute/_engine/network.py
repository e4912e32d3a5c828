"""A world of unit costs with its states numbered, for the problems that move many pieces."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from .._errors import InvalidInputError, show
from .._path import S
from .._rules import Edge, Hex, MoveRule, Step
from .loop import Budget, checked_moves

UNREACHABLE = 2**29


@dataclass(frozen=True)
class Network(Generic[S]):
    """States by number, with the distinct other states that one move leads to and comes from.

    ``into`` is the very same list as ``out`` when every move can be undone.
    """

    states: Sequence[S]
    numbers: dict[S, int]
    out: list[list[int]]
    into: list[list[int]]

    def field_to(self, goal: int) -> list[int]:
        """The reverse distance field of a goal, in moves by number, or ``UNREACHABLE``."""
        into, moves = self.into, [UNREACHABLE] * len(self.into)
        moves[goal], queue = 0, [goal]
        for state in queue:
            further = moves[state] + 1
            for neighbour in into[state]:
                if moves[neighbour] is UNREACHABLE:
                    moves[neighbour] = further
                    queue.append(neighbour)
        return moves


def unit_network(
    rule: MoveRule[S], starts: Iterable[S], tick: Callable[[], None] = lambda: None
) -> Network[S]:
    """Number the states that can be reached from the starts, which come first.

    ``tick`` is called for each state, and may raise to give up.
    """
    _check_world(rule)
    moves, budget = checked_moves(rule, rule.moves), Budget(rule, "auto")
    states = list(dict.fromkeys(starts))
    numbers = {state: number for number, state in enumerate(states)}
    out: list[list[int]] = []
    for state in states:
        tick()
        row = []
        for successor, cost in moves(state):
            if cost != 1:
                raise _not_unit(f"the move from {show(state)} to {show(successor)} costs {cost}")
            if successor not in numbers:
                numbers[successor] = len(states)
                states.append(successor)
                budget.hold(len(states))
            if successor != state:
                row.append(numbers[successor])
        out.append(list(dict.fromkeys(row)))
    into: list[list[int]] = [[] for _ in out]
    for number, row in enumerate(out):
        for successor_number in row:
            into[successor_number].append(number)
    two_way = all(sorted(row) == back for row, back in zip(out, into, strict=True))
    return Network(states, numbers, out, out if two_way else into)


def _check_world(rule: Any) -> None:
    """Refuse a built-in world with other costs, even in a part that the starts cannot reach."""
    if type(rule) in (Step, Hex):
        for cost in rule.grid._board.cheapest, rule.grid._board.dearest:
            if cost != 1:
                raise _not_unit(f"the grid has a cell that costs {cost}")
    elif type(rule) is Edge:
        for a, b, cost in rule.graph.edges():
            if cost != 1:
                raise _not_unit(f"the edge from {show(a)} to {show(b)} costs {cost}")


def _not_unit(fault: str) -> InvalidInputError:
    return InvalidInputError(
        f"a move takes one turn, so every move must cost 1, but {fault}; "
        "use a world without weights, and diagonal_cost=1 for diagonals"
    )
