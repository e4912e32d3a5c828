import pickle
import tracemalloc
from collections import Counter
from itertools import combinations

import networkx as nx
import pytest
from helpers import table
from worlds import Own, random_costs, step_graph

from gridroute import Farm, Graph, Grid, InvalidInputError, ParseError, Slide, Step, route_ants
from gridroute._crowds.flow import Flow
from gridroute.formats import read_farm


def replay(graph, start, end, ants, schedule, direct="single"):
    """Play a schedule by the written rules."""
    where, arrived, turns = {}, set(), 0
    for moves in schedule.moves():
        turns += 1
        assert len({ant for ant, _ in moves}) == len(moves) > 0
        crossed = Counter()
        for ant, room in moves:
            origin = where.get(ant, start)
            assert ant not in arrived
            assert graph.has_edge(origin, room)
            crossed[frozenset((origin, room))] += 1
            where[ant] = room
        if direct == "all":
            del crossed[frozenset((start, end))]
        assert set(crossed.values()) <= {1}
        arrived |= {ant for ant, room in moves if room == end and where.pop(ant) == end}
        inside = [room for room in where.values() if room != start]
        assert len(inside) == len(set(inside))
    assert arrived == set(range(1, ants + 1))
    assert turns == schedule.turns
    assert sum(count for _, count in schedule.routes) == ants


def delivered(graph, start, end, turns):
    """The most ants that can arrive in so many turns: a maximum flow through time."""
    net = nx.DiGraph()
    for turn in range(turns + 1):
        for room in graph:
            limit = {} if room in (start, end) else {"capacity": 1}
            net.add_edge(("in", room, turn), ("out", room, turn), **limit)
            net.add_edge(("out", room, turn), ("in", room, turn + 1))
        for a, b in graph.edges:
            net.add_edge(("mouth", a, b, turn), ("tail", a, b, turn), capacity=1)
            for origin, room in [(a, b)] if graph.is_directed() else [(a, b), (b, a)]:
                net.add_edge(("out", origin, turn), ("mouth", a, b, turn))
                net.add_edge(("tail", a, b, turn), ("in", room, turn + 1))
    return nx.maximum_flow_value(net, ("in", start, 0), ("out", end, turns))


def random_farm(rng, rooms, links):
    """Rooms 0 and 1 are the ends. Some links are drawn out into corridors."""
    graph = nx.empty_graph(rooms, rng.choice([nx.Graph, nx.Graph, nx.DiGraph]))
    for _ in range(links):
        a, b = rng.sample([0, 0, 1, 1, *range(rooms)], 2)
        if a != b:
            nx.add_path(graph, [a, *range(len(graph), len(graph) + rng.choice([0, 0, 0, 1, 3])), b])
    return graph


def test_agrees_with_a_time_expanded_maximum_flow(rng):
    for _ in range(30):
        graph, ants = random_farm(rng, rng.randint(2, 8), rng.randint(1, 14)), rng.randint(1, 12)
        schedule = route_ants(Graph.from_networkx(graph), 0, 1, ants)
        assert bool(schedule) == nx.has_path(graph, 0, 1)
        if schedule:
            replay(graph, 0, 1, ants, schedule)
            assert delivered(graph, 0, 1, schedule.turns - 1) < ants


def test_agrees_with_min_cost_flows_on_larger_farms(rng):
    for _ in range(25):
        graph, ants = random_farm(rng, 30, rng.randint(40, 110)), rng.choice([3, 20, 200])
        net = nx.DiGraph()
        net.add_edges_from((((room, "in"), (room, "out")) for room in graph), capacity=1)
        arcs = (((a, "out"), (b, "in")) for a, b in graph.to_directed().edges)
        net.add_edges_from(arcs, capacity=1, weight=1)
        widest, options = nx.maximum_flow_value(net, (0, "out"), (1, "in")), []
        for routes in range(1, min(widest, ants) + 1):
            nx.set_node_attributes(net, {(0, "out"): -routes, (1, "in"): routes}, "demand")
            options.append(-(-(ants + nx.min_cost_flow_cost(net)) // routes) - 1)
        schedule = route_ants(Graph.from_networkx(graph), 0, 1, ants)
        assert (schedule and schedule.turns) == min(options, default=None)
        if schedule:
            replay(graph, 0, 1, ants, schedule)
            assert len(schedule.bottleneck) + schedule.direct_tunnel == widest


def test_the_bottleneck_is_a_smallest_cut(rng):
    for _ in range(80):
        graph = random_farm(rng, rng.randint(2, 7), rng.randint(1, 11))
        if schedule := route_ants(Graph.from_networkx(graph), 0, 1, rng.choice([1, 50])):
            assert schedule.direct_tunnel == graph.has_edge(0, 1)
            cut = schedule.bottleneck
            assert not nx.has_path(nx.restricted_view(graph, cut, [(0, 1)]), 0, 1)
            for fewer in combinations(set(graph) - {0, 1}, len(cut) - 1) if cut else ():
                assert nx.has_path(nx.restricted_view(graph, fewer, [(0, 1)]), 0, 1)


def test_a_few_ants_on_a_grid_use_part_of_it_and_know_the_whole_bottleneck(rng):
    for _ in range(25):
        rows = random_costs(rng, 12)
        graph, ants = step_graph(rows), rng.choice([1, 2, 5])
        ends = rng.choices(list(graph), k=2)
        ours = route_ants(Grid.from_costs(rows), *ends, ants)
        whole = route_ants(Own(graph), *ends, ants)
        assert (ours and ours.turns) == (whole and whole.turns)
        if ours and ours.turns:
            replay(graph, *ends, ants, ours)
            assert len(ours.bottleneck) == len(whole.bottleneck)


def test_public_farms(data):
    for row in table(data / "lemin/expected.tsv"):
        file = data / "lemin" / row["file"]
        if row["turns"] == "error":
            with pytest.raises(ParseError) as caught:
                read_farm(file)
            if row["cause"].startswith("line"):
                assert row["cause"].startswith(f"line {caught.value.line}:"), row
            continue
        farm = read_farm(file)
        schedule = route_ants(farm)
        assert str(schedule and schedule.turns).lower() == row["turns"], row
        if schedule:
            replay(nx.Graph(farm.links), farm.start, farm.end, farm.ants, schedule)


def test_the_direct_tunnel():
    graph = nx.Graph(["se", "sa", "ae"])
    for direct, turns in ("single", 4), ("all", 1):
        schedule = route_ants(Graph.from_networkx(graph), "s", "e", 7, direct=direct)
        assert (schedule.turns, schedule.bottleneck) == (turns, {"a"})
        replay(graph, "s", "e", 7, schedule, direct)


def test_other_worlds():
    grid = Grid.from_text(["...", ".#.", "..."])
    assert list(route_ants(grid, (0, 0), (0, 2), 1).lines()) == ["L1-0,1", "L1-0,2"]
    assert route_ants(grid, (0, 0), (2, 2), 10).turns == 8
    assert route_ants(Slide(grid), (0, 0), (2, 2), 10).turns == 6
    assert route_ants(grid, (1, 1), (1, 1), 1) is route_ants(grid, (0, 0), (1, 1), 1) is None
    chain = nx.DiGraph([(1, 2, {"weight": 1}), (2, 3, {"weight": 1})])
    assert route_ants(world=Own(chain), start=1, end=3, ants=4).turns == 5


def test_start_equal_to_end_takes_no_turns():
    schedule = route_ants(farm=Farm(5, "a", "a", {"a": (0, 0)}, []))
    assert (schedule.turns, list(schedule.lines()), schedule.bottleneck) == (0, [], set())


def test_memory_does_not_grow_with_the_ants():
    def peak(ants):
        tracemalloc.start()
        schedule = route_ants(Grid.from_text(["..."] * 3), (0, 0), (2, 2), ants)
        answer = schedule.turns, next(schedule.lines())
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert pickle.loads(pickle.dumps(schedule)) == schedule
        return answer, used

    (_, few), (answer, many) = peak(10), peak(2_147_483_647)
    assert answer == (2**30 + 3, "L1-0,1 L2-1,0") or answer == (2**30 + 3, "L1-1,0 L2-0,1")
    assert many < few + 2000


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: route_ants(Grid.from_costs([[1, 1, 0, 2]]), (0, 0), (0, 1), 1), "costs 2"),
        (lambda: route_ants(Graph.from_edges([(0, 1, 0.5)]), 0, 1, 1), "costs 0.5"),
        (
            lambda: route_ants(
                Step(Grid.from_text("..\n.."), diagonals="always"), (0, 0), (1, 1), 1
            ),
            "costs 1.41",
        ),
        (lambda: route_ants(Graph.from_edges([(0, 1)]), 0, 1, 0), "number of ants"),
        (lambda: route_ants(Graph.from_edges([(0, 1)]), 0, 1, 1.5), "number of ants"),
        (lambda: route_ants(Graph.from_edges([(0, 1)]), 0, 2, 1), "not a node"),
        (lambda: route_ants(Graph.from_edges([(0, 1)]), 0, 1), "a start, an end and ants"),
        (lambda: route_ants("1", direct="some"), "direct"),
        (lambda: Farm(1, "a", "b", {"a": (0, 0)}, []), "'b' is not a room"),
        (lambda: Farm(1, "a", "a", {"a": (0, 0)}, [("a", "b")]), "link"),
        (lambda: Farm(1, "a", "a", ["a"], []), "rooms must map"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InvalidInputError, match=cause):
        call()


def test_the_bottleneck_reads_the_start_a_few_times_however_many_routes_there_are():
    class Watched(dict):
        reads = 0

        def __iter__(self):
            self.reads += 1
            return super().__iter__()

    links = [(end, str(room)) for room in range(200) for end in "se"]
    rooms = Farm(1, "s", "e", {room: (0, 0) for link in links for room in link}, links)._adjacency()
    flow = Flow(rooms, rooms.numbers["s"], rooms.numbers["e"])
    flow.arcs[flow.start] = arcs = Watched(flow.arcs[flow.start])
    assert (len(flow.cut()), arcs.reads) == (200, 1)
