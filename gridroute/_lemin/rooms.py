"""The rooms of a world that is not a farm: as many as the ants can use."""

from math import inf

from .._search.budget import Budget
from .._space import Space
from .._space.unit import Listing, UnitSpace
from .._world import S


def all_rooms(space: Space[S], start: S) -> Listing[S]:
    """Every room that can be reached from the start."""
    budget = Budget("auto", may_be_endless=not space.is_known)
    return UnitSpace(space, [start]).listing(budget.hold, lambda moves: False)


def useful_rooms(space: Space[S], start: S, end: S, ants: int) -> Listing[S]:
    """The rooms that an ant could visit in the turns that all take by one shortest route."""
    rooms, turns = UnitSpace(space, [start]), inf

    def enough(moves: int) -> bool:
        nonlocal turns
        if end in rooms.numbers:
            turns = min(turns, moves + ants - 1)
        return moves >= turns

    return rooms.listing(Budget().hold, enough)
