"""Random vehicles, each with a graph of states that is built here from the written rules."""

import math
from itertools import pairwise

import networkx as nx
from helpers import assert_totals, close
from worlds import random_graph_world, random_grid_world

from gridroute import Edge, Hex, Slide, Turning


def vector(world, label):
    """Where a label points, as (right, up); `None` for a jump."""
    if isinstance(world, Edge) or label.startswith("to"):
        return None
    right, up = label.count("R") - label.count("L"), label.count("U") - label.count("D")
    if isinstance(world, Hex) and right and up:
        return (
            (right / 2, up * 0.75**0.5) if world.layout[-1] == "r" else (right * 0.75**0.5, up / 2)
        )
    return right, up


class Oracle:
    """A state is a place, the place before, the latest step's label and the moves of the leg."""

    def __init__(self, world, plain, turn_cost=0, straight=(1, None), turns=None):
        self.world, self.plain, self.turn_cost = world, plain, turn_cost
        self.least, self.most = straight[0], straight[1] or math.inf
        self.turns = turns if callable(turns) else lambda *turn: (turns or {}).get(turn, 0)
        self.labels = {edge: world.label(*edge) for edge in plain.edges}

    def angle(self, label, other):
        (a, b), (c, d) = vector(self.world, label), vector(self.world, other)
        return round(math.degrees(math.atan2(abs(a * d - b * c), a * c + b * d)), 9)

    def moves(self, state):
        here, before, heading, run = state
        for there, edge in self.plain.adj.get(here, {}).items():
            label, price = self.labels[here, there], 0
            extra = 0 if before is None else self.turns(before, here, there)
            if vector(self.world, label) is None:
                onward = heading, run
            elif heading is None or not (angle := self.angle(heading, label)):
                onward = label, min(run + 1, self.least if self.most == math.inf else math.inf)
            elif 0 < run < self.least:
                continue
            elif isinstance(self.turn_cost, dict):
                onward, price = (label, 1), self.turn_cost.get(round(angle))
            else:
                onward, price = (label, 1), self.turn_cost * angle / 90
            if price is not None and extra is not None and onward[1] <= self.most:
                yield (there, here, *onward), edge["weight"] + price + extra

    def first(self, end):
        place, heading = end
        if heading is None or isinstance(self.world, Edge):
            return place, heading, None, 0
        behind = (a for a in self.plain.pred.get(place, ()) if self.labels[a, place] == heading)
        return place, next(behind, None), heading, 0

    def is_at(self, state, end, is_stop=False):
        (place, before, label, run), heading = state, end[1]
        if place != end[0] or place not in self.plain or (0 < run < self.least and not is_stop):
            return False
        if isinstance(self.world, Edge):
            return heading is None or before in (None, heading)
        return heading is None or label is None or not self.angle(label, heading)

    def graph(self, start, avoid=(), exempt=(), stops=()):
        """Each node is a state with the number of stops passed."""
        graph, waiting = nx.DiGraph(), [(self.first(start), 0)]
        graph.add_nodes_from(waiting)
        for node in waiting:
            state, passed = node
            moves = [((end, passed), cost) for end, cost in self.moves(state)]
            for index, (end, cost) in enumerate(moves):
                if end[0][0] in avoid and end[0][0] not in exempt:
                    moves[index] = (
                        end,
                        cost + (avoid[end[0][0]] if isinstance(avoid, dict) else math.inf),
                    )
            if passed < len(stops) and self.is_at(state, stops[passed], is_stop=True):
                moves.append(((state, passed + 1), 0))
            for end, cost in moves:
                if cost < math.inf:
                    waiting += [end] * (end not in graph)
                    graph.add_edge(node, end, weight=cost)
        return graph, waiting[0]

    def costs(self, start, goals, avoid=(), exempt=(), stops=()):
        reached = nx.single_source_dijkstra_path_length(*self.graph(start, avoid, exempt, stops))
        done = [(state, cost) for (state, passed), cost in reached.items() if passed == len(stops)]
        return [
            min((c for it, c in done if self.is_at(it, goal)), default=math.inf) for goal in goals
        ]

    def check(self, path, expected, start, goals, avoid=(), exempt=()):
        assert (path is None) == (expected == math.inf)
        if path is None:
            return
        state, totals = self.first(start), [0]
        for place in path.states[1:]:
            state, cost = next(move for move in self.moves(state) if move[0][0] == place)
            cost += avoid[place] if place in avoid and place not in exempt else 0
            totals.append(totals[-1] + cost)
        assert close(path.cost, expected)
        assert close(totals[-1], expected)
        assert_totals(path, totals)
        assert path.states[0] == start[0]
        assert any(self.is_at(state, goal) for goal in goals)
        assert path.labels == tuple(map(self.labels.get, pairwise(path.states)))

    def ranked(self, start, goal, avoid=(), most_steps=3000):
        """The least cost of each sequence of places that repeats no place with a heading.

        It is `None` if there are too many to list.
        """
        routes, exempt = {}, (start[0], goal[0])
        waiting = [(self.first(start), 0, (start[0],), frozenset())]
        for state, cost, places, seen in waiting:
            if len(waiting) > most_steps:
                return None
            if self.is_at(state, goal):
                routes[places] = min(cost, routes.get(places, math.inf))
            seen |= {self.visit(state)}
            for onward, price in self.moves(state):
                if onward[0] in avoid and onward[0] not in exempt:
                    price += avoid[onward[0]] if isinstance(avoid, dict) else math.inf
                if self.visit(onward) not in seen and price < math.inf:
                    waiting.append((onward, cost + price, (*places, onward[0]), seen))
        return routes

    def visit(self, state):
        place, before, label, _ = state
        if isinstance(self.world, Edge) or label is None:
            return place, before if isinstance(self.world, Edge) else None
        right, up = vector(self.world, label)
        return place, round(math.atan2(up, right), 9)

    def end(self, rng, places):
        """A place, with a heading or `None`."""
        place = rng.choice(places)
        if isinstance(self.world, Edge):
            headings = list(self.plain.pred[place])
        else:
            headings = sorted({it for it in self.labels.values() if vector(self.world, it)})
        return place, rng.choice(headings) if headings and rng.random() < 0.4 else None


def given(rule, end):
    return end[0] if end[1] is None else rule.facing(*end)


def random_options(rng, plain, is_graph, may_list_turns=True):
    options = {}
    if not is_graph:
        by_angle = {
            it: rng.choice([0, 1, 3, 20])
            for it in (45, 60, 90, 120, 135, 180)
            if rng.random() < 0.7
        }
        by_angle = dict.fromkeys([90, 180]) | by_angle  # Every world has one of these angles.
        options["turn_cost"] = rng.choice([0, 1, 2, 5, 0.3, 1000, by_angle, by_angle])
        options["straight"] = rng.choice(
            [(1, None)] * 4 + [(1, 2), (2, 3), (2, None), (1, 8), (1, 50)]
        )
    if is_graph or (may_list_turns and rng.random() < 0.3):
        triples = [(a, b, c) for a, b in plain.edges for c in plain.adj[b] if rng.random() < 0.3]
        turns = {turn: rng.choice([None, 0, 1, 2.5]) for turn in triples}
        options["turns"] = rng.choice([turns, lambda *turn: turns.get(turn, 0)])
    return options


def has_parallel_moves(world, places):
    """The graph of a world keeps only the cheaper of two moves between the same cells."""
    return any(len(dict(moves := list(world.moves(it)))) < len(moves) for it in places)


def vehicles(rng, count, graphs=0.2, costs=None):
    while count:
        is_graph = rng.random() < graphs
        world, plain, places = (
            random_graph_world(rng) if is_graph else random_grid_world(rng, 5, costs)
        )
        if not isinstance(world, Slide) and not has_parallel_moves(world, places):
            loops = [(a, a, cost) for a in places for b, cost in world.moves(a) if a == b]
            plain.add_weighted_edges_from(loops)  # A road that ends in a loop is a place to turn.
            options, count = random_options(rng, plain, is_graph), count - 1
            yield Turning(world, **options), Oracle(world, plain, **options), places
