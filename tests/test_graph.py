import pickle
from math import inf, nan

import networkx as nx
import numpy as np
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
    ours = Graph.from_networkx(theirs, weight=weight)
    for node in theirs:
        expected = nx.single_source_dijkstra_path_length(theirs, node, weight=weight)
        assert dict(distance_field(ours, [node])) == pytest.approx(expected)
