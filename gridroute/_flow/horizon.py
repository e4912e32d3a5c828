"""How long a steady flow takes (Ford and Fulkerson, 1958)."""


def fewest_turns(movers: int, rate: int, total_length: int) -> int:
    """The turns for routes that take in ``rate`` movers a turn between them.

    In T turns a route of length L delivers T + 1 - L for each unit of its rate. ``total_length``
    counts each route's length once for each such unit.
    """
    return -(-(movers + total_length) // rate) - 1
