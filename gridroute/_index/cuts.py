"""A least set of states that parts two ends of a component (Menger; Ford and Fulkerson).

It has a state on each of the most routes between the ends that share no state. Routes are found by
depth-first searches that may undo parts of earlier routes. The searches of one *phase* share what
they have seen, so a phase takes one pass over the component, and finds many routes.
"""

from itertools import chain

from .network import Levels, Neighbours

_END_SHARE = 0.3  # Of the states, at each end. So neither side of a cut has over 0.7 of them.
_SOURCE = -1


def least_cut(neighbours: Neighbours, levels: Levels, most: int) -> set[int] | None:
    """A cut between the first levels and the last; ``None`` if it has over ``most`` states."""
    order = list(chain.from_iterable(levels))
    end = max(1, int(len(order) * _END_SHARE))
    level_of: dict[int, int] = {}
    passed, sources = 0, list[int]()
    for number, level in enumerate(levels):
        # Only the last two levels of the first end can have neighbours beyond it.
        if passed + len(level) + len(levels[min(number + 1, len(levels) - 1)]) >= end:
            level_of.update(dict.fromkeys(level, number))
            sources += order[passed : min(end, passed + len(level))]
        passed += len(level)
    flow = _Flow(neighbours, level_of, set(order[-end:]))
    while True:
        found, unseen = 0, set(level_of)
        for source in sources:
            found += source in unseen and flow.augment(source, unseen)
            if flow.routes > most:
                return None
        if not found:
            return flow.cut(unseen)


class _Flow:
    """Routes that share no state. ``before`` has the previous state of each that is on one."""

    def __init__(self, neighbours: Neighbours, level_of: dict[int, int], sinks: set[int]) -> None:
        self.neighbours, self.level_of, self.sinks = neighbours, level_of, sinks
        self.before: dict[int, int] = {}
        self.routes = 0

    def augment(self, state: int, unseen: set[int]) -> bool:
        """Search from a source for one more route, always towards the highest level.

        To enter a state that is on a route is to take that route over from there, so the search
        goes on from the state before it. That state may also give up its own place on the route.
        """
        before, neighbours, sinks = self.before, self.neighbours, self.sinks
        level_of = self.level_of.__getitem__
        trail, entered = [_SOURCE], []  # The search left trail[n] for entered[n].
        untried: list[list[int]] = []
        while True:
            unseen.remove(state)
            entered.append(state)
            here = before.get(state, state)
            if here == state and state in sinks:
                self._take(trail, entered)
                return True
            options = [] if here == _SOURCE else [here, *neighbours[here]]
            options = sorted(unseen.intersection(options), key=level_of)
            trail.append(here)
            untried.append(options)
            while not options or (state := options.pop()) not in unseen:
                if not options:
                    del trail[-1], entered[-1], untried[-1]
                    if not untried:
                        return False
                    options = untried[-1]

    def _take(self, trail: list[int], entered: list[int]) -> None:
        self.routes += 1
        for origin, state in zip(trail, entered, strict=True):
            if origin == state:
                del self.before[state]
            else:
                self.before[state] = origin

    def cut(self, unseen: set[int]) -> set[int]:
        """After a phase that found nothing: the states that it entered, but could not leave."""
        entered = self.before.keys() - unseen
        return entered - {self.before[state] for state in entered}
