"""Putting a query to one kernel, whether or not it would be chosen."""

from math import inf

from gridroute import DistanceField, accelerate
from gridroute._engine.dag import ShortestPathDag
from gridroute._engine.fields import for_kernels
from gridroute._kernels import DECLINED
from gridroute._questions.avoid import penalties_of
from gridroute._rules import space_of
from gridroute._space import Flood, Trip
from gridroute._space.query import ceiling_of


def name_of(kernel):
    return f"{kernel.run.__module__.rpartition('.')[2]}.{kernel.run.__name__}"


def once_each(kernels):
    """A kernel that wins in two places is listed twice, with the same needs."""
    return list({(kernel.run, kernel.needs): kernel for kernel in kernels}.values())


def switch_on_for(kernel):
    if kernel.needs.__name__.startswith("_compiled"):
        accelerate()


def path_by(kernel, rule, start, goals, max_cost=None, avoid=None):
    switch_on_for(kernel)
    space, bound = space_of(rule), inf if max_cost is None else max_cost
    first, ends = space.start_state(start), list(map(space.end_state, goals))
    penalties = penalties_of(space, avoid, set(map(space.site, [first, *ends])).__contains__)
    bound = ceiling_of(space, bound, penalties).value
    trip = Trip(first, list(filter(space.is_open, ends)), bound, penalties)
    path = kernel.run(space, trip) if kernel.needs(space, trip) else DECLINED
    return path if path in (None, DECLINED) else space.billed(path, first, penalties)


def field_by(kernel, rule, seeds, reverse, max_cost=None, avoid=None):
    switch_on_for(kernel)
    space, bound = space_of(rule), inf if max_cost is None else max_cost
    seeds = {space.start_state(source): seed for source, seed in seeds.items()}
    flood = Flood(seeds, bound, penalties_of(space, avoid, seeds.__contains__), reverse)
    offer = for_kernels(space, flood)
    found = kernel.run(space, offer) if kernel.needs(space, offer) else DECLINED
    return (
        found
        if found is DECLINED
        else DistanceField(ShortestPathDag(space, flood, *found), reverse)
    )


def unprepared(kernels):
    """Those that need no index."""
    return [it for it in once_each(kernels) if it.needs.__name__ != "_is_indexed"]
