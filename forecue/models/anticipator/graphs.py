"""The observed and the implicit procedure graph, as NetworkX graphs (the paper's Fig. 1)."""

from __future__ import annotations

import networkx as nx
import numpy as np

from forecue.models.anticipator.corpus import Corpus
from forecue.models.anticipator.model import Anticipator


def procedure_graph(corpus: Corpus) -> nx.DiGraph[int]:
    """Return the OPG over node numbers, boundary included. An edge's `weight` is its count."""
    graph: nx.DiGraph[int] = nx.from_numpy_array(corpus.transitions(), create_using=nx.DiGraph)
    return graph


def observed_graph(model: Anticipator) -> nx.DiGraph[str]:
    """Return the transitions that the model was trained on.

    An edge's `weight` is how often it was taken. A node has `count`, the times it was done, and
    `starts` and `ends`, the sessions that it opened and closed.
    """
    counts = model.corpus.transitions().astype(float)  # the last row and column are the boundary
    graph: nx.DiGraph[str] = nx.DiGraph()
    for at, label in enumerate(model.labels):
        starts, ends = counts.item(-1, at), counts.item(at, -1)
        graph.add_node(label, count=counts[at].sum().item(), starts=starts, ends=ends)
    for before, after in np.argwhere(counts[:-1, :-1]):
        graph.add_edge(model.labels[before], model.labels[after], weight=counts.item(before, after))
    return graph


def implicit_graph(model: Anticipator, threshold: float = 0.5) -> nx.DiGraph[str]:
    """Return the observed graph together with the links predicted at `threshold` or above.

    An edge has `score`, the predicted probability that a session with both actions takes it, and
    `observed`. One that was never observed has a `weight` of 0.
    """
    graph, labels = observed_graph(model), model.labels
    for (before, after), score in np.ndenumerate(model.links[:-1, :-1]):
        edge = labels[before], labels[after]
        if graph.has_edge(*edge):
            graph.add_edge(*edge, score=float(score), observed=True)
        elif score >= threshold and before != after:  # every node is like itself
            graph.add_edge(*edge, score=float(score), observed=False, weight=0.0)
    return graph
