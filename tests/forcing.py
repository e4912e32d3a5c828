"""Putting a query to one kernel, whether or not it would be chosen."""

from math import inf

from gridroute import DistanceField
from gridroute._engine import dispatch
from gridroute._engine.dag import ShortestPathDag
from gridroute._engine.query import UNLIMITED, FieldQuery, PathQuery, penalties_of
from gridroute._space import DECLINED, space_of


def name_of(kernel):
    return f"{kernel.run.__module__.rpartition('.')[2]}.{kernel.run.__name__}"


def once_each(kernels):
    """A kernel that wins in two places is listed twice, with the same needs."""
    return list({(kernel.run, kernel.needs): kernel for kernel in kernels}.values())


def path_by(kernel, rule, start, goals, max_cost=None, avoid=None):
    space, bound = space_of(rule), inf if max_cost is None else max_cost
    penalties = penalties_of(space, avoid, [start, *goals].__contains__)
    query = PathQuery(space, penalties, bound, UNLIMITED, start, goals)
    trip = dispatch.trip_of(query, space.numbered, goals, bound)
    return kernel.run(space.numbered, trip) if kernel.needs(space.numbered, trip) else DECLINED


def field_by(kernel, rule, seeds, reverse, max_cost=None, avoid=None):
    space, bound = space_of(rule), inf if max_cost is None else max_cost
    penalties = penalties_of(space, avoid, seeds.__contains__)
    query = FieldQuery(space, penalties, bound, UNLIMITED, seeds, reverse)
    flood = dispatch.flood_of(query, space.numbered)
    found = kernel.run(space.numbered, flood) if kernel.needs(space.numbered, flood) else DECLINED
    return found if found is DECLINED else DistanceField(ShortestPathDag(query, *found), reverse)
