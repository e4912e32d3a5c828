"""A space in which every move takes one turn, for the problems that move many pieces at once."""

from collections.abc import Callable, Iterable
from typing import Generic

from .._errors import InvalidInputError, show
from .._space import Moves
from .._space.space import Space
from .._world import S

UNREACHABLE = 2**29


class AdjacencyList(Generic[S]):
    """Some states by number, with all the moves between them.

    ``into`` is the very same list as ``out`` when every move can be undone; ``two_way`` says so.
    """

    def __init__(self, numbers: dict[S, int], out: list[list[int]], two_way: bool = False) -> None:
        self.states, self.numbers, self.out = list(numbers), numbers, out
        self.into = out if two_way else _reversed(out)
        self.two_way = self.into is out

    def distances_to(self, goals: Iterable[int]) -> list[int]:
        """The moves from every state to the nearest goal."""
        distances, states = [UNREACHABLE] * len(self.into), list(goals)
        for goal in states:
            distances[goal] = 0
        for state in states:  # It grows as it is read.
            onward = distances[state] + 1
            for origin in self.into[state]:
                if onward < distances[origin]:
                    distances[origin] = onward
                    states.append(origin)
        return distances


class UnitSpace(Generic[S]):
    """Numbers the states of a space as they are met, and asks for their moves only when needed.

    A part of the world may be left unseen only if ``space.has_unit_costs()``. Otherwise it might
    hide a move of another cost, which is an error.
    """

    def __init__(self, space: Space[S], starts: Iterable[S]) -> None:
        if fault := space.other_cost():
            raise _not_unit(fault)
        self.space = space
        self.reversible = space.reversible
        self.states = list(dict.fromkeys(starts))
        self.numbers = {state: number for number, state in enumerate(self.states)}

    def number(self, state: S) -> int:
        """The number of a state, which is the next one if it is new."""
        if state not in self.numbers:
            self.numbers[state] = len(self.states)
            self.states.append(state)
        return self.numbers[state]

    def adjacency(
        self, hold: Callable[[int], None], enough: Callable[[int], object]
    ) -> AdjacencyList[S]:
        """List what can be reached from the starts, a move further at a time.

        Args:
            hold: Is told how many states there are as they grow, and may raise to give up.
            enough: Is given each number of moves once all the states within it are met. If it
                says yes, those are all that is listed.
        """
        moves, numbers = self.space.moves_by_place(), self.numbers
        out: list[list[int]] = []
        depth = 0
        while len(out) < len(numbers) and not enough(depth):
            out += [self._row(number, moves, hold) for number in range(len(out), len(numbers))]
            depth += 1

        def moves_within(state: S) -> Iterable[tuple[S, float]]:
            return (move for move in moves(state) if move[0] in numbers)

        out += [self._row(number, moves_within) for number in range(len(out), len(numbers))]
        return AdjacencyList(numbers, out, self.reversible)

    def _row(
        self, number: int, moves: Moves[S], hold: Callable[[int], None] | None = None
    ) -> list[int]:
        state, numbers = self.states[number], self.numbers
        row: dict[int, None] = {}
        for other, cost in moves(state):
            if cost != 1:
                raise _not_unit(f"the move from {show(state)} to {show(other)} costs {cost}")
            if other not in numbers:
                self.number(other)
                if hold:
                    hold(len(numbers))
            row[numbers[other]] = None
        row.pop(number, None)
        return list(row)


def _reversed(out: list[list[int]]) -> list[list[int]]:
    """The moves into each state; ``out`` itself if they are the same."""
    into: list[list[int]] = [[] for _ in out]
    for number, row in enumerate(out):
        for successor in row:
            into[successor].append(number)
    return out if all(sorted(row) == back for row, back in zip(out, into, strict=True)) else into


def _not_unit(fault: str) -> InvalidInputError:
    return InvalidInputError(
        f"a move takes one turn, so every move must cost 1, but {fault}; "
        "use a world without weights, and diagonal_cost=1 for diagonals"
    )
