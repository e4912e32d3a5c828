"""All rounding: when two sums of costs count as the same.

Whole numbers add exactly, as floats too up to 2**53, so they are compared exactly. Other sums
carry noise that depends on the order of adding, and get a tolerance that is a share of their size.
"""

ROUNDING = 1e-12  # Sums that differ by less than this share are the same cost.
NOISE = 2**-46  # A search does not go over its ground again for a saving below this share.

_EXACT_FLOATS = 2**53
_MAX_GRAIN = 2**40


def is_exact(cost: float) -> bool:
    """Whether a cost is a whole number that was not rounded."""
    return isinstance(cost, int) or (cost <= _EXACT_FLOATS and cost.is_integer())


def cheaper(cost: float, other: float, share: float = ROUNDING) -> bool:
    """Whether a cost is below another by more than rounding."""
    if type(cost) is int and type(other) is int:
        return cost < other
    return cost < other * (1 - share) or (cost < other and is_exact(cost) and is_exact(other))


def with_slack(bound: float) -> float:
    """A bound that no sum which ought to be within it exceeds, so that 0.1 + 0.2 is within 0.3."""
    return bound * (1 + ROUNDING) if bound < 1e9 else bound


def tie_grain(least_cost: float) -> float:
    """A number to add to priorities, so that those which differ only by noise become equal.

    It pushes their last twelve bits out of the float. Whole priorities stay exact.
    """
    grain = least_cost * 2**12
    return int(grain) if grain < _MAX_GRAIN else 0
