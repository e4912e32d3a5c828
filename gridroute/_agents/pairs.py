"""Whether two agents can both keep to their diagrams (after Zhang et al., 2020).

Two tracks that must cross in an open rectangle, or meet in a corridor, can collide in very many
places, and forbidding those one at a time never ends. Here all are ruled out at once: for each
state of one agent, an integer has a bit for each state that the other can then be at.
"""

from collections.abc import Callable
from itertools import zip_longest

from .mdd import Diagram
from .problem import Clock

_Layer = dict[int, list[int]]


def can_both_keep_to(one: Diagram, other: Diagram, clock: Clock) -> bool:
    """Whether the diagrams have tracks that do not collide. Each agent stays at its end."""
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
