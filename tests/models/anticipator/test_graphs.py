import networkx as nx
import numpy as np
import pytest
import torch

from forecue.models.anticipator import node2vec
from forecue.models.anticipator.graphs import implicit_graph, observed_graph
from forecue.models.anticipator.links import simrank
from forecue.models.anticipator.training import train
from tests.models.anticipator.procedures import QUICK, QUICK_IPG, traces


def test_the_observed_graph_counts_each_transition():
    graph = observed_graph(train(traces(["abab", "abc"]), QUICK))
    assert set(graph.edges(data="weight")) == {("a", "b", 3), ("b", "a", 1), ("b", "c", 1)}
    assert graph.nodes["a"] == {"count": 3, "starts": 2, "ends": 0}
    assert graph.nodes["b"] == {"count": 3, "starts": 0, "ends": 1}


def test_link_prediction_finds_the_one_pairing_that_was_never_seen():
    courses = [
        ["start", airway, drug, "wait", "stop"]
        for airway in ("mask", "tube", "cannula")
        for drug in ("adrenaline", "atropine", "naloxone")
        if (airway, drug) != ("tube", "naloxone")
    ]
    model = train(traces(courses * 5), QUICK_IPG.model_copy(update={"link_updates": 40}))
    graph = implicit_graph(model)
    assert [(a, b) for a, b, seen in graph.edges(data="observed") if not seen] == [
        ("tube", "naloxone")
    ]
    assert graph["tube"]["naloxone"]["score"] >= 0.5
    assert graph["tube"]["atropine"]["weight"] == 5


def test_simrank_matches_networkx():
    graph = nx.gnp_random_graph(8, 0.35, seed=1, directed=True)
    expected = nx.simrank_similarity(graph, importance_factor=0.8, tolerance=1e-7)
    found = simrank(torch.tensor(nx.to_numpy_array(graph)), rounds=60)
    assert found.numpy() == pytest.approx(
        np.array([[expected[a][b] for b in graph] for a in graph]), abs=1e-3
    )


def walk(graph, p=1.0, q=1.0):
    return node2vec.walks(nx.DiGraph(graph), p, q, np.random.default_rng(0))


def test_walks_follow_edges_by_their_weight():
    graph = nx.DiGraph([(0, 1, {"weight": 9}), (0, 2, {"weight": 1}), (1, 0), (2, 0)])
    walked = walk(graph)
    taken = walked[:, 1:][walked[:, :-1] == 0]
    assert set(taken) == {1, 2}
    assert (taken == 1).mean() == pytest.approx(0.9, abs=0.05)


def test_a_low_p_turns_walks_back():
    back, onward = (walk(nx.cycle_graph(12), p=p) for p in (0.1, 10))
    assert (back[:, 2:] == back[:, :-2]).mean() == pytest.approx(10 / 11, abs=0.03)
    assert (onward[:, 2:] == onward[:, :-2]).mean() == pytest.approx(1 / 11, abs=0.03)


def test_a_low_q_takes_walks_further():
    graph = nx.ring_of_cliques(6, 4)
    far, near = (np.mean([len(set(w)) for w in walk(graph, q=q)]) for q in (0.1, 10))
    assert far > 1.5 * near


def test_node2vec_places_neighbours_together():
    start = torch.randn(10, 8, generator=torch.Generator().manual_seed(0))
    embedded = node2vec.embed(walk(nx.barbell_graph(5, 0)), start)
    apart = torch.cdist(embedded, embedded)
    assert apart[:4, :4].max() < apart[:4, 6:].min()
