"""All rounding: when two sums of costs count as the same.

Whole numbers add exactly, as floats too up to 2**53, so they are compared exactly. Other sums
carry noise that depends on the order of adding, and get a tolerance that is a share of their size.
"""

from collections.abc import Iterable

ROUNDING = 1e-12  # Sums that differ by less than this share are the same cost.
NOISE = 2**-46  # A search does not expand a state again for a saving below this share.
INDEX_ERROR = 1e-9  # The costs from the index of a prepared rule are right to this share.
MOST_EXACT = 2**53  # Beyond this, doubles round the whole numbers that Python adds exactly.

_CLEARLY_LESS = 1 - NOISE
_MAX_TIE_TOLERANCE = 2**40
_FINE_SLACK = 1e9  # Below this, the slack on a bound is far less than 1.


def is_exact(cost: float) -> bool:
    """Whether a cost is a whole number that was not rounded."""
    return isinstance(cost, int) or (cost <= MOST_EXACT and cost.is_integer())


def cheaper(cost: float, other: float, share: float = ROUNDING) -> bool:
    """Whether a cost is below another by more than rounding."""
    if type(cost) is int and type(other) is int:
        return cost < other
    return cost < other * (1 - share) or (cost < other and is_exact(cost) and is_exact(other))


def improves(total: float, known: float) -> bool:
    """Whether a total that is below the known one saves enough to expand a state again."""
    return total < known * _CLEARLY_LESS or cheaper(total, known, NOISE)


def seeded_bound(max_cost: float, lowest_seed: float) -> float:
    """A bound on values that began below 0, whose noise goes by their seed and not by them."""
    is_fine = -_FINE_SLACK < lowest_seed < 0 and abs(max_cost) < _FINE_SLACK
    return max_cost - lowest_seed * ROUNDING if is_fine else max_cost


def with_slack(bound: float) -> float:
    """A bound that no sum which ought to be within it exceeds, so that 0.1 + 0.2 is within 0.3."""
    try:
        return bound * (1 + ROUNDING if bound > 0 else 1 - ROUNDING)
    except OverflowError:  # An integer beyond any float.
        return bound


def rounded_down(estimate: float) -> float:
    """An estimate that is not too high even if it was rounded up, or is multiplied and then is."""
    return estimate * (1 - NOISE)


class Ceiling:
    """A ``max_cost`` that is exact for as long as the costs that are added are.

    Attributes:
        value: The most that a total may be.
        generous: The same with slack, as for a total with an estimate in it.
        is_strict: Whether a cost that does not add exactly would raise ``value``.
    """

    __slots__ = ("generous", "is_strict", "value")

    def __init__(self, max_cost: float) -> None:
        self.generous = with_slack(max_cost)
        self.is_strict = abs(max_cost) >= _FINE_SLACK and max_cost < self.generous
        self.value = max_cost if self.is_strict else self.generous

    def allow_for(self, cost: float) -> None:
        """Take note of a cost that totals may hold."""
        if isinstance(cost, float) and not (cost.is_integer() and self.value <= MOST_EXACT):
            self.value, self.is_strict = self.generous, False

    def admits(self, total: float, latest: float) -> bool:
        """Whether a total is within the bound, given the latest cost that was added to it."""
        self.allow_for(latest)
        return total <= self.value


def least_exact(costs: Iterable[float]) -> list[float]:
    """A fraction among some costs, or else a float, or else nothing: all that a ceiling needs."""
    floats = [cost for cost in costs if isinstance(cost, float)]
    return [cost for cost in floats if not cost.is_integer()][:1] or floats[:1]


def tie_tolerance(least_cost: float) -> float:
    """A number to add to priorities, so that those which differ only by noise become equal.

    It pushes their last twelve bits out of the float. Whole priorities stay exact.
    """
    if not least_cost < _MAX_TIE_TOLERANCE >> 12:
        return 0
    tolerance = least_cost * 2**12
    return tolerance - tolerance % 1 if tolerance >= 1 else tolerance


def coarse(factor: float) -> float:
    """A factor with so few binary places that sums of it are exact, and equal routes tie."""
    return round(factor * 2**36) / 2**36


def with_coarse_slack(bound: float) -> float:
    """A bound for sums of ``coarse`` factors."""
    return bound * (1 + 1e-9)
