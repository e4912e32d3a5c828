"""The cheapest way to give each row a column of its own: the Hungarian method (Kuhn, 1955)."""

from collections.abc import Sequence

from .problem import Clock

_NOBODY = -1


def cheapest_assignment(costs: Sequence[Sequence[int]], clock: Clock) -> list[int]:
    """The column of each row of a square matrix.

    Each row in turn takes a shortest chain of displacements, which ends at a free column. The
    prices keep every row's own column among its cheapest.
    """
    size = len(costs)
    prices, owners, columns = [0] * size, [_NOBODY] * size, [_NOBODY] * size
    for newcomer in range(size):
        clock.tick()
        totals = [cost + price for cost, price in zip(costs[newcomer], prices, strict=True)]
        came_from, unsettled, settled = [newcomer] * size, list(range(size)), []
        while owners[column := min(unsettled, key=totals.__getitem__)] != _NOBODY:
            unsettled.remove(column)
            settled.append(column)
            row = costs[owner := owners[column]]
            base = totals[column] - row[column] - prices[column]
            for other in unsettled:
                if (total := base + row[other] + prices[other]) < totals[other]:
                    totals[other], came_from[other] = total, owner
        for passed in settled:
            prices[passed] += totals[column] - totals[passed]
        while column != _NOBODY:
            owners[column] = taker = came_from[column]
            columns[taker], column = column, columns[taker]
    return columns
