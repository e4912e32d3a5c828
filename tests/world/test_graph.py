import pickle
from contextlib import nullcontext
from math import inf, nan

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from gridroute import Graph, InvalidInputError, distance_field, find_path


@pytest.mark.parametrize(
    "edge", [(1, 2, -1), (1, 2, nan), (1, 2, "3"), (1, 2, None), (1,), "ab", ([], 1)]
)
def test_bad_edges(edge):
    with pytest.raises(InvalidInputError, match=r"edge|hashable"):
        Graph.from_edges([edge])


@pytest.mark.parametrize("node", ["c", []])
def test_unknown_nodes(node):
    with pytest.raises(InvalidInputError, match="not a node"):
        find_path(Graph.from_edges([("a", "b")]), "a", node)


def test_edges_and_equality():
    graph = Graph.from_edges([(None, 1, 5), (1, None, 2), (1, 2, inf)])
    assert list(graph.edges()) == [(None, 1, 2)]
    assert find_path(graph, 1, None).cost == 2
    assert find_path(graph, 1, 2) is None
    assert pickle.loads(pickle.dumps(graph)) == Graph.from_edges([(1, None, 2)], nodes=[2])
    assert graph != Graph.from_edges([(1, None, 2)])
    assert Graph.from_edges(np.array([[0, 1, 4]])) == Graph.from_edges([(0, 1, 4)])


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("weight", ["weight", "km", None])
def test_from_networkx(rng, kind, weight):
    theirs = kind()
    theirs.add_nodes_from(range(25))
    for _ in range(50):
        data = {name: rng.uniform(0, 5) for name in ("weight", "km") if rng.random() < 0.8}
        theirs.add_edge(rng.randrange(15), rng.randrange(15), **data)
    with pytest.warns(UserWarning, match="edges lack") if weight else nullcontext():
        ours = Graph.from_networkx(theirs, weight=weight)
    for node in theirs:
        expected = nx.single_source_dijkstra_path_length(theirs, node, weight=weight)
        assert dict(distance_field(ours, [node])) == pytest.approx(expected)


TRIANGLE = {("a", "b"): 1, ("b", "c"): 1, ("a", "c"): 9}


def roads(kind=nx.Graph, name="weight"):
    return kind([(a, b, {name: cost, "lit": True}) for (a, b), cost in TRIANGLE.items()])


def across(graph):
    return find_path(graph, "a", "c").cost


def test_the_numbers_of_a_mapping_are_costs():
    assert across(Graph.from_edges(TRIANGLE)) == 2
    assert across(Graph.from_edges({edge: np.float32(it) for edge, it in TRIANGLE.items()})) == 2
    for value in None, "road", True, {"name": "High Street"}:
        assert across(Graph.from_edges(dict.fromkeys(TRIANGLE, value))) == 1


@pytest.mark.parametrize(
    ("edges", "remedy"),
    [
        (roads().edges, "'weight'.*from_networkx"),
        ({**TRIANGLE, ("c", "d"): None}, "only if all are numbers"),
        ({("a", "c", 1): 9}, "all keys are pairs"),
        ({("a", "c"): [(0, 0), (5, 5)]}, "only the keys"),
        ((np.array(["a", "c"]), np.array(["c", "d"])), r"zip\(\*edges\)"),
    ],
)
def test_numbers_that_are_left_unused_warn(edges, remedy):
    with pytest.warns(UserWarning, match=remedy):
        graph = Graph.from_edges(edges)
    assert across(graph) == 1
    assert graph == Graph.from_edges(list(edges))


@pytest.mark.parametrize(
    ("edges", "remedy"),
    [
        (roads(nx.MultiDiGraph).edges, "from_networkx"),
        (roads().edges(data=True), "from_networkx"),
        (nx.grid_2d_graph(2, 2), "from_networkx"),
        ({(0, 0): [(0, 1)], (0, 1): [(0, 0)]}, "nodes to neighbours"),
        ({(0, 0): {(0, 1): 2}, (0, 1): {}}, "nodes to neighbours"),
        ({"a": ["b"]}, "nodes to neighbours"),
        ((np.arange(5), np.arange(5)), r"zip\(\*edges\)"),
    ],
)
def test_what_is_not_edges_is_refused_with_the_remedy(edges, remedy):
    with pytest.raises(InvalidInputError, match=remedy):
        Graph.from_edges(edges)


@pytest.mark.parametrize("options", [{}, {"weight": "lenght"}])
@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
def test_a_weight_that_no_edge_has_warns_and_lists_the_attributes(kind, options):
    theirs = roads(kind, "length")
    with pytest.warns(UserWarning, match="they have 'length', 'lit'"):
        assert across(Graph.from_networkx(theirs, **options)) == 1
    assert across(Graph.from_networkx(theirs, weight=None)) == 1
    assert across(Graph.from_networkx(theirs, weight="length")) == 2
    assert across(Graph.from_networkx(kind([("a", "c", {"lit": True})]))) == 1


def test_edges_that_lack_the_weight_are_counted():
    graph = nx.path_graph(4)
    graph.edges[0, 1]["weight"] = 5
    with pytest.warns(UserWarning, match="2 of the 3 edges lack"):
        assert find_path(Graph.from_networkx(graph), 0, 3).cost == 7


@pytest.mark.parametrize("form", [np.array, list])
def test_a_small_adjacency_matrix_is_not_taken_for_edges_in_silence(form):
    rows = [[0, 1, 4], [1, 0, 2], [4, 2, 0]]
    with pytest.warns(UserWarning, match="adjacency matrix"):
        assert Graph.from_edges(form(rows)) == Graph.from_edges(list(map(tuple, rows)))
    assert len(Graph.from_edges(form([[0, 1, 4], [1, 2, 2], [2, 0, 1]])).nodes) == 3


def test_a_series_to_avoid():
    graph = Graph.from_edges([(0, 1, 1), (1, 2, 1), (0, 3, 2), (3, 2, 2)])
    frame = pd.DataFrame({"node": [1], "extra": [1]})
    for avoid, cost in [
        (pd.Series({1: 3}), 4),
        (pd.Series({1: 0.5}), 2.5),
        (frame.set_index("node")["extra"], 3),
        (pd.Series({0: False, 1: True, 3: False}), 4),
        (pd.Series([1], index=[77]), 4),
    ]:
        assert find_path(graph, 0, 2, avoid=avoid).cost == cost
    with pytest.warns(UserWarning, match="to_dict"):
        assert find_path(graph, 0, 2, avoid=frame["node"]).cost == 4
