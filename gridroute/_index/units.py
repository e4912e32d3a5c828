"""Costs as whole numbers of a small unit, which is what slots can hold.

Whole costs stay exact. Any other is off by at most ``_ERROR`` of itself, and so is any sum of them.
The route that is then cheapest costs at most twice that share more than the truly cheapest.
"""

from collections.abc import Collection
from fractions import Fraction
from math import frexp, gcd
from typing import NamedTuple

from .._costs import INDEX_ERROR, is_exact
from .._errors import InvalidInputError, show
from .vectors import WIDTHS, near_of

_ERROR = INDEX_ERROR / 4
_MAX_COST = 1e150  # The product of two such numbers is still a float.
_FINE_BITS = 31  # With 2**31 units to the least cost, plain rounding is within the error.


class UnitsTooCoarseError(Exception):
    """A cost is too fine or too large for the units of an earlier index."""


class Units(NamedTuple):
    """A cost is so many units, and a *weight* is ``spread`` times that.

    A free move weighs 1, so that every move leads somewhere. No route has ``spread`` of them, so
    they never add up to a unit.
    """

    numerator: int
    denominator: int
    spread: int
    are_ints: bool
    bits: int

    def cost(self, weight: int) -> float:
        """What a route of some weight costs."""
        amount = weight // self.spread * self.numerator
        return amount if self.are_ints else amount / self.denominator

    def weight(self, cost: float) -> int:
        """The weight of a move that may be new, which must leave headroom in a slot."""
        if not cost:
            return 1
        top, bottom = cost.as_integer_ratio()
        top, bottom = top * self.denominator, bottom * self.numerator
        count = (2 * top + bottom) // (2 * bottom)
        error = abs(count * bottom - top) / top
        is_too_fine = error > (0 if is_exact(cost) else _ERROR)
        is_too_large = 4 * count * self.spread >= near_of(self.bits)
        if is_too_fine or is_too_large or (self.are_ints and type(cost) is not int):
            raise UnitsTooCoarseError
        return count * self.spread


def weigh(
    costs: Collection[float], longest: Fraction, free_moves: int, least_bits: int
) -> tuple[Units, dict[float, int]]:
    """Choose a unit and the narrowest slots, and weigh the costs.

    No cheapest route may cost more than ``longest``, or have more ``free_moves``.
    """
    paid, spread = sorted(filter(None, costs)) or [1], free_moves + 1
    are_ints = all(type(cost) is int for cost in paid)
    for scale in _scales(paid):
        counts = {cost: _rounded(cost, scale) for cost in paid}
        common = gcd(*counts.values())
        heaviest = (longest * scale / common * Fraction(1001, 1000) + 1) * spread
        widths = (bits for bits in WIDTHS if bits >= least_bits and heaviest < near_of(bits))
        if bits := next(widths, None):
            units = Units(*(common / scale).as_integer_ratio(), spread, are_ints, bits)
            return units, {0: 1} | {cost: it // common * spread for cost, it in counts.items()}
    beside = f", beside up to {free_moves:,} free moves," if free_moves > 1 else ""
    raise InvalidInputError(
        f"costs from {show(paid[0])} to {show(paid[-1])}{beside} are too far apart to prepare; "
        "round them, or leave out the moves that are too expensive to take"
    )


def _scales(costs: list[float]) -> list[Fraction]:
    """The numbers of units to a cost of 1 that are worth trying, for costs in rising order."""
    if all(map(is_exact, costs)):
        return [Fraction(1)]
    if costs[-1] > _MAX_COST:
        return []
    fine = Fraction(2) ** (_FINE_BITS + 1 - frexp(costs[0])[1])
    if fine > _MAX_COST:
        return [fine]
    scale = 1
    for cost in costs:
        if scale > 1 and scale > fine:
            return [fine]
        if abs(cost * scale - round(cost * scale)) > cost * scale * _ERROR:
            scale *= _denominator(Fraction(cost) * scale)
    # Below 1, the fine scale would round whole costs, so then it is the last resort.
    return [Fraction(scale), fine]


def _denominator(ratio: Fraction) -> int:
    """That of the first convergent of a continued fraction which is within the error."""
    rest, (before, latest) = ratio, (0, 1)
    while abs(ratio * latest - round(ratio * latest)) > ratio * latest * Fraction(_ERROR):
        rest = 1 / (rest % 1)
        before, latest = latest, int(rest) * latest + before
    return latest


def _rounded(cost: float, scale: Fraction) -> int:
    top, bottom = cost.as_integer_ratio()
    top, bottom = top * scale.numerator, bottom * scale.denominator
    return (2 * top + bottom) // (2 * bottom)
