"""The route that the index of a prepared rule holds."""

from .._costs import INDEX_ERROR
from .._space import Space, Trip
from . import DECLINED, Found


def path(space: Space[int], trip: Trip[int]) -> Found:
    """Look up the way to one goal. It declines if the index cannot tell, or the way is avoided."""
    index, listing = space.index, space.listing()
    assert index
    first, last = listing.numbers([trip.start, *trip.goals])
    if not index.serves(first, last):
        return DECLINED
    route = index.route(first, last)
    if route is None or route[1] * (1 - INDEX_ERROR) > trip.max_cost:
        return None
    states, cost = listing.states(route[0]), route[1]
    if cost * (1 + INDEX_ERROR) > trip.max_cost:
        return DECLINED  # So close to the bound, only the true costs can tell.
    if trip.penalties and not trip.penalties.keys().isdisjoint(map(space.site, states)):
        return DECLINED
    return space.path(states, cost)
