"""Editing a graph, and reading one from a matrix or by a function; against SciPy and networkx."""

from math import inf, nan

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.sparse import csgraph

from gridroute import Graph, InvalidInputError, distance_field, distance_matrix, find_path


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_chains_of_edits(rng, kind):
    theirs, graph, kept = kind(), Graph.from_networkx(kind()), []
    for _ in range(60):
        ends = rng.randrange(7), rng.randrange(7)
        if theirs.has_edge(*ends) and rng.random() < 0.5:
            theirs.remove_edge(*ends)
            graph = graph.with_edges({ends: None})
        else:
            theirs.add_edge(*ends, weight=(cost := rng.choice([0, 1, 2.5])))
            graph = graph.with_edges({ends: cost})
        kept.append((graph, theirs.copy(), ends[0]))
    for graph, theirs, goal in kept:
        assert graph == Graph.from_networkx(theirs)
        known = nx.shortest_path_length(theirs, target=goal, weight="weight")
        assert dict(distance_field(graph, [goal], reverse=True)) == known


@pytest.mark.parametrize(
    ("edges", "cause"),
    [
        ({(1, 3): None}, "no edge from 1 to 3"),
        ({(1, 9): None}, "9 is not a node"),
        ({(1, 2): -1}, "0 or more"),
        ({(1, 2): False}, "None, not False"),
        ({(1, 2): 1, (2, 1): 2}, "another cost each way"),
        ({(1, 2, 0): 1}, r"is \(a, b\)"),
        ([(1, 2)], "takes {"),
    ],
)
def test_bad_edits(edges, cause):
    with pytest.raises(InvalidInputError, match=cause):
        Graph.from_edges([(1, 2), (2, 3)]).with_edges(edges)


@pytest.mark.parametrize("directed", [True, False])
def test_matrices_are_read_as_scipy_reads_them(rng, directed):
    dense = np.reshape(rng.choices([0, 0, 0, inf, nan, 1, 2.5, 7], k=36), (6, 6))
    places = [rng.choices(range(6), k=14) for _ in range(2)]
    stored = sparse.coo_array((rng.choices([0.0, 1, 4], k=14), places), (6, 6))
    masked = np.ma.masked_array(np.nan_to_num(dense, posinf=3), np.isnan(dense) | (dense == 7))
    for ours, theirs in [
        (dense, dense),
        (dense.tolist(), dense),
        (masked, masked),
        (stored, stored.tocsr()),
        (sparse.csc_matrix(stored), stored.tocsr()),
    ]:
        graph = Graph.from_matrix(ours, directed=directed)
        assert distance_matrix(graph, range(6)) == csgraph.dijkstra(theirs, directed).tolist()


@pytest.mark.parametrize(
    ("matrix", "nodes", "cause"),
    [
        ([[0, 1]], None, "square"),
        (sparse.csr_array((2, 3)), None, "square"),
        ([[0, -1], [1, 0]], None, "0 or more"),
        ([[0, "1"], [1, 0]], None, "0 or more"),
        ([[0, 1], [1, 0]], ["a"], "2 rows"),
        ([[0, 1], [1, 0]], ["a", "a"], "more than one row"),
        (pd.DataFrame([[0]]), None, "labels"),
    ],
)
def test_bad_matrices(matrix, nodes, cause):
    with pytest.raises(InvalidInputError, match=cause):
        Graph.from_matrix(matrix, nodes=nodes)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_a_function_gives_the_weights(rng, kind):
    theirs = kind([(*rng.choices(range(6), k=2), {"km": rng.randrange(9)}) for _ in range(20)])

    def minutes(a, b, data):
        km = min(it["km"] for it in data.values()) if theirs.is_multigraph() else data["km"]
        return None if km == 3 else km + (a < b)

    graph = Graph.from_networkx(theirs, weight=minutes)
    for start, known in nx.all_pairs_dijkstra_path_length(theirs, weight=minutes):
        assert dict(distance_field(graph, [start])) == known
    for ours in graph, Graph.from_networkx(theirs, weight="km"):
        for a, b, _ in ours.edges():
            if theirs.is_multigraph():
                assert theirs[a][b][ours.key(a, b)]["km"] == min(
                    it["km"] for it in theirs[a][b].values()
                )
            else:
                assert ours.key(a, b) is None


def test_a_weight_of_none_hides_its_edge():
    roads = nx.MultiDiGraph(
        [(1, 2, {"weight": None}), (1, 2, {"weight": 4}), (2, 3, {"weight": None})]
    )
    graph = Graph.from_networkx(roads)
    assert (find_path(graph, 1, 2).cost, graph.key(1, 2), find_path(graph, 1, 3)) == (4, 1, None)
    assert graph.with_edges({(1, 2): 9}).key(1, 2) == 1
    with pytest.raises(InvalidInputError, match="no edge from 2 to 3"):
        graph.key(2, 3)
