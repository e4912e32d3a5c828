import pickle
import re
from math import inf, nan

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import xarray as xr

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


def by_remedy(theirs, cause, weight):
    """The graph from the function that a refusal proposes as the weight."""
    with pytest.raises(InvalidInputError, match=cause) as caught:
        Graph.from_networkx(theirs, weight=weight)
    return Graph.from_networkx(theirs, weight=eval(str(caught.value).partition("weight=")[2]))


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("weight", ["weight", "km", None])
def test_from_networkx(rng, kind, weight):
    theirs = kind()
    theirs.add_nodes_from(range(25))
    for _ in range(50):
        data = {name: rng.uniform(0, 5) for name in ("weight", "km") if rng.random() < 0.8}
        theirs.add_edge(rng.randrange(15), rng.randrange(15), **data)
    ours = (
        by_remedy(theirs, "edges lack", weight)
        if weight == "km"
        else Graph.from_networkx(theirs, weight=weight)
    )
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
    assert across(Graph.from_edges(nx.Graph(list(TRIANGLE)).edges)) == 1


@pytest.mark.parametrize(
    ("edges", "cause"),
    [
        (dict.fromkeys(TRIANGLE, "road"), "to a cost"),
        (roads().edges, "from_networkx"),
        ({**TRIANGLE, ("c", "d"): None}, "not from .*None"),
        ({("a", "c", 1): 9}, r"lead from \(a, b\)"),
        ({("a", "c"): [(0, 0), (5, 5)]}, "nodes to neighbours"),
        ((np.array(["a", "c"]), np.array(["c", "d"])), r"zip\(\*edges\)"),
    ],
)
def test_edges_whose_values_would_be_unused_are_refused(edges, cause):
    with pytest.raises(InvalidInputError, match=cause) as caught:
        Graph.from_edges(edges)
    assert "list(edges)" in str(caught.value)
    assert across(Graph.from_edges(list(edges))) == 1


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
def test_a_weight_that_no_edge_has_is_refused_with_the_attributes(kind, options):
    theirs = roads(kind, "length")
    with pytest.raises(InvalidInputError, match="they have 'length', 'lit'"):
        Graph.from_networkx(theirs, **options)
    assert across(Graph.from_networkx(theirs, weight=None)) == 1
    assert across(Graph.from_networkx(theirs, weight="length")) == 2
    assert across(Graph.from_networkx(kind([("a", "c", {"lit": True})]))) == 1


def test_a_missing_weight_beside_present_ones_costs_one():
    graph = nx.path_graph(4)
    graph.edges[0, 1]["weight"] = 5
    assert find_path(Graph.from_networkx(graph), 0, 3).cost == 7


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
def test_weights_that_are_text_are_refused_with_a_remedy_that_works(kind):
    theirs = kind([(a, b, {"length": f"{cost}.5"}) for (a, b), cost in TRIANGLE.items()])
    assert across(by_remedy(theirs, "is the text '1.5'", "length")) == 3
    with pytest.raises(InvalidInputError, match="they have 'length'"):
        Graph.from_networkx(theirs)


def test_a_weight_function_may_count_on_seeing_all_parallel_edges():
    theirs = nx.MultiGraph([(0, 1, {"km": 1, "open": False}), (0, 1, {"km": 4, "open": True})])

    def weight(a, b, edges):
        return next(edge["km"] for edge in edges.values() if edge["open"])

    ours = Graph.from_networkx(theirs, weight=weight)
    assert find_path(ours, 0, 1).cost == nx.dijkstra_path_length(theirs, 0, 1, weight) == 4
    assert ours.key(0, 1) == 1


def test_the_advice_for_a_frame_aligns_its_labels():
    frame = pd.DataFrame([[5, 7], [0, 2]], index=["a", "b"], columns=["c", "a"])
    with pytest.raises(InvalidInputError, match="labels") as caught:
        Graph.from_matrix(frame)
    labels, matrix = re.search("nodes = (.*), and pass (.*) with", str(caught.value)).groups()
    nodes = eval(labels, {"frame": frame})
    graph = Graph.from_matrix(eval(matrix, {"frame": frame, "nodes": nodes}), nodes=nodes)
    assert sorted(graph.edges()) == [("a", "a", 7), ("a", "c", 5), ("b", "a", 2)]


def test_an_xarray_is_a_matrix():
    assert list(Graph.from_matrix(xr.DataArray([[0, 5], [0, 0]])).edges()) == [(0, 1, 5)]


def test_a_string_of_nodes_is_refused():
    with pytest.raises(InvalidInputError, match=r"\[nodes\].*list\(nodes\)"):
        Graph.from_edges([], nodes="ab")


@pytest.mark.parametrize("form", [np.array, list])
def test_a_small_adjacency_matrix_is_not_taken_for_edges_in_silence(form):
    rows = [[0, 1, 4], [1, 0, 2], [4, 2, 0]]
    with pytest.raises(InvalidInputError, match=r"a tuple.*Graph\.from_matrix"):
        Graph.from_edges(form(rows))
    assert len(Graph.from_edges(list(map(tuple, rows))).nodes) == 4
    assert len(Graph.from_edges(form([[0, 1, 4], [1, 2, 2], [2, 0, 1]])).nodes) == 3


def test_a_series_of_numbers_to_avoid_is_refused_with_remedies_that_work():
    graph = Graph.from_edges([(0, 1, 1), (1, 2, 1), (0, 3, 2), (3, 2, 2)])
    costs, states, mask = pd.Series({1: 0.5}), pd.Series([1]), pd.Series({1: True, 3: False})
    for series, meant, cost in [
        (costs, costs.to_dict(), 2.5),
        (states, list(states), 4),
        (mask, mask.index[mask], 4),
    ]:
        with pytest.raises(InvalidInputError, match=r"list\(series\).*to_dict.*index\[series\]"):
            find_path(graph, 0, 2, avoid=series)
        assert find_path(graph, 0, 2, avoid=meant).cost == cost
    assert find_path(Graph.from_edges(TRIANGLE), "a", "c", avoid=pd.Series(["b"])).cost == 9
