"""Random timetables, and two searches through time that are written from the rules alone."""

import heapq
import math
from fractions import Fraction
from functools import partial
from itertools import count, pairwise

from vehicles import Oracle
from worlds import axes, graph_of, random_graph_world, random_grid_world, random_volume_world

from gridroute import Slide, Step, Step3D, Turning

HORIZON = 45


def whole_world(rng, is_unit):
    """A rule whose moves all cost 1, or else whole numbers; its graph; and its places."""
    costs = [1] if is_unit else [1, 1, 2, 3]
    makers = [partial(random_grid_world, rng, 5, costs)] * 4
    makers += [partial(random_graph_world, rng, 9, costs), partial(random_volume_world, rng, 3)]
    while True:
        world, graph, places = rng.choice(makers)()
        if rng.random() < 0.3 and isinstance(world, Step):
            world = Step(world.grid, diagonals="always", diagonal_cost=1, wrap=world.wrap)
            graph = graph_of(world)
        weights = {cost for *_, cost in graph.edges(data="weight")}
        has_loop = any(a == b for a in graph for b, _ in world.moves(a))
        is_whole = weights <= ({1} if is_unit else {0, 1, 2, 3, 4, 5, 6, 9})
        if is_whole and len(graph) > 2 and not (has_loop or isinstance(world, Slide)):
            return world, graph, places


def random_closed(rng, graph):
    def span():
        begin = rng.randint(-1, 9)
        end = rng.choice([begin + rng.randint(0, 6)] * 9 + [math.inf])
        return rng.choice([(begin, end), (begin, end, rng.randint(2, 9))])

    places = rng.choices(list(graph), k=rng.choice([1, 3, len(graph)]))
    return {place: [span() for _ in range(rng.randint(0, 3))] for place in places}


def random_tracks(rng, graph):
    tracks = [[rng.choice(list(graph))] for _ in range(rng.randint(0, 3))]
    for track in tracks:
        for _ in range(rng.randint(0, 7)):
            track.append(rng.choice([*graph[track[-1]], *graph[track[-1]], track[-1]]))
    return tracks


def covers(span, time):
    begin, end, every = (*span, None)[:3]
    return time >= begin and (time < end if every is None else (time - begin) % every < end - begin)


class Clockwork:
    """Breadth-first search over (state, stops passed, time), in whole turns."""

    def __init__(self, world, graph, turning=None, closed=None, movers=(), patrols=()):
        self.world, self.graph, self.closed = world, graph, closed or {}
        self.vehicle = Oracle(world, graph, **turning) if turning else None
        self.rule = Turning(world, **turning) if turning else world
        self.others = [lambda time, it=it: it[min(time, len(it) - 1)] for it in movers]
        self.others += [lambda time, it=it: it[time % len(it)] for it in patrols]

    def is_free(self, place, time):
        is_closed = any(covers(span, time) for span in self.closed.get(place, ()))
        return not is_closed and all(other(time) != place for other in self.others)

    def middle(self, a, b):
        """Twice the middle of a step between cells that touch; else just its two ends."""
        if isinstance(self.world, Step3D):
            sizes = [0] * 3
        elif isinstance(self.world, Step):
            shape = self.world.grid.height, self.world.grid.width
            sizes = [size * wraps for size, wraps in zip(shape, axes(self.world.wrap), strict=True)]
        else:
            return frozenset([a, b])
        gaps = [abs(x - y) for x, y in zip(a, b, strict=True)]
        if all(gap <= 1 or gap == size - 1 for gap, size in zip(gaps, sizes, strict=True)):
            return tuple(map(frozenset, zip(a, b, strict=True)))
        return frozenset([a, b])

    def meets(self, a, b, time):
        return any(self.middle(a, b) == self.middle(it(time), it(time + 1)) for it in self.others)

    def first(self, start):
        return self.vehicle.first((start, None)) if self.vehicle else (start,)

    def is_at(self, state, place, is_stop=False):
        return (
            self.vehicle.is_at(state, (place, None), is_stop) if self.vehicle else state[0] == place
        )

    def moves(self, state, avoid):
        plain = [((end,), it["weight"]) for end, it in self.graph[state[0]].items()]
        for end, cost in self.vehicle.moves(state) if self.vehicle else plain:
            if (cost := cost + avoid.get(end[0], 0)) < math.inf:
                yield end, int(cost)

    def arrivals(self, start, leaving, avoid=None, stops=()):
        """The earliest time since leaving at each place, up to the horizon."""
        if start not in self.graph or not self.is_free(start, leaving):
            return {}
        found, levels = {}, {leaving: [(self.first(start), 0)]}
        for time in range(leaving, leaving + HORIZON + 1):
            level, seen = levels.setdefault(time, []), set()
            for node in level:
                state, passed = node
                if node in seen or not self.is_free(state[0], time):
                    continue
                seen.add(node)
                if passed < len(stops) and self.is_at(state, stops[passed], is_stop=True):
                    level.append((state, passed + 1))
                if passed == len(stops) and self.is_at(state, state[0]):
                    found.setdefault(state[0], time - leaving)
                levels.setdefault(time + 1, []).append(node)
                for end, cost in self.moves(state, avoid or {}):
                    if not self.meets(state[0], end[0], time):
                        levels.setdefault(time + cost, []).append((end, passed))
        return found

    def check(self, path, start, leaving, avoid=None):
        state, times = self.first(start), [leaving + int(total) for total in path.costs]
        assert (path.states[0], path.costs[-1]) == (start, path.cost)
        assert all(map(self.is_free, path.states, times))
        assert "wait wait" not in " ".join(path.labels)
        assert path.labels[-1:] != ("wait",)
        for (a, b), (begin, end), label in zip(
            pairwise(path.states), pairwise(times), path.labels, strict=True
        ):
            if label == "wait":
                assert (a, begin < end) == (b, True)
                assert all(self.is_free(a, time) for time in range(begin, end))
                continue
            state, cost = next(it for it in self.moves(state, avoid or {}) if it[0][0] == b)
            assert (end - begin, label) == (cost, self.world.label(a, b))
            assert not self.meets(a, b, begin)


def integrated(changes, time, cost, backwards=False):
    """The other end of a move, in exact fractions, from one change of speed to the next."""
    changes, sign = sorted(changes), -1 if backwards else 1
    marks = sorted((it for it, _ in changes if sign * it > sign * time), reverse=backwards)
    for mark in [*marks, time + sign * 10**6]:
        factor = [1, *[it for since, it in changes if since <= (time + mark) / 2]][-1]
        if (covered := abs(mark - time) / Fraction(factor)) >= cost:
            return time + sign * cost * Fraction(factor)
        time, cost = Fraction(mark), cost - covered


def arrivals_in_traffic(graph, start, leaving, traffic, closed):
    """Dijkstra's algorithm over exact times, with a wait for each span's end."""

    def is_free(place, first, last):
        spans = closed.get(place, ())
        return not any(begin < end and begin <= last and first < end for begin, end in spans)

    order, visits = count(), {}
    heap = [(Fraction(leaving), next(order), start)] * is_free(start, leaving, leaving)
    while heap:
        time, _, place = heapq.heappop(heap)
        if any(is_free(place, earlier, time) for earlier in visits.get(place, ())):
            continue
        visits.setdefault(place, []).append(time)
        for end, edge in graph[place].items():
            changes, cost = traffic(place, end), Fraction(edge["weight"])
            openings = [it for _, it in closed.get(end, ()) if it < math.inf]
            for departure in time, *[integrated(changes, it, cost, True) for it in openings]:
                arrival = integrated(changes, departure, cost)
                if (
                    departure >= time
                    and is_free(place, time, departure)
                    and is_free(end, arrival, arrival)
                ):
                    heapq.heappush(heap, (arrival, next(order), end))
    return {place: float(times[0] - leaving) for place, times in visits.items()}
