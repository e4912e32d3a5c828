"""Moves that pay *extras*: what ``avoid`` adds to the cost of entering a state."""

from collections.abc import Iterable, Iterator, Mapping
from math import inf

from .._world import S
from .vetting import Moves, checked_moves


def with_extras(
    moves: Iterable[tuple[S, float]], extras: Mapping[S, float]
) -> Iterator[tuple[S, float]]:
    """The moves from a state, less those that end in a barred one."""
    for successor, cost in moves:
        if (extra := extras.get(successor, 0)) < inf:
            yield successor, cost + extra


def moves_into_with_extras(
    name: str, moves_into: Moves[S], extras: Mapping[S, float], state: S
) -> Iterable[tuple[S, float]]:
    """The moves into a state; none if it is barred."""
    extra = extras.get(state, 0)
    moves = checked_moves(name, state, moves_into(state)) if extra < inf else ()
    return [(origin, cost + extra) for origin, cost in moves]
