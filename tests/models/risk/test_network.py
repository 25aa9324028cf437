from copy import deepcopy

import numpy as np
import pytest
import torch

from forecue.models.risk.batches import Batch
from forecue.records.histories import History
from tests.models.risk import transcription
from tests.models.risk.samples import records, untrained

VARIANTS = [{}, {"graph_step": False}, {"pooling": False}, {"time": False}]
variants = pytest.mark.parametrize("ablated", VARIANTS, ids=["whole", "nk", "np", "nt"])


@variants
@pytest.mark.parametrize("seed", range(3))
def test_scores_and_gradients_are_those_of_the_printed_equations(ablated, seed):
    histories, graph = records(seed)
    model = untrained(histories, graph, seed, **ablated)
    network, encoded = model.network.double(), [model.vocabulary.encode(h) for h in histories]
    fast, plain = (
        network(Batch.of(encoded)),
        transcription.logits(network, *transcription.padded(encoded)),
    )
    torch.testing.assert_close(fast, plain)
    weights = torch.randn(len(histories), dtype=torch.float64)
    gradients = (
        torch.autograd.grad(each @ weights, list(network.parameters()), materialize_grads=True)
        for each in (fast, plain)
    )
    torch.testing.assert_close(*gradients)


def test_large_products_which_go_another_way_agree_too():
    histories, graph = records(3, patients=4, events=(1, 5))
    model = untrained(histories, graph, dim=256, spread=0.05)
    network, encoded = model.network, [model.vocabulary.encode(h) for h in histories]
    plain = transcription.logits(network, *transcription.padded(encoded))
    results = (
        (each, *torch.autograd.grad(each.sum(), list(network.parameters())))
        for each in (network(Batch.of(encoded)), plain)
    )
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-3)


@variants
def test_a_score_does_not_depend_on_batch_mates_or_their_order(ablated):
    histories, graph = records(4, patients=30, events=(0, 40))
    model = untrained(histories, graph, **ablated)
    alone = [model.logits([history])[0] for history in histories]
    assert model.logits(histories) == pytest.approx(alone, abs=1e-4)
    assert model.logits(histories[::-1]) == pytest.approx(alone[::-1], abs=1e-4)
    assert np.std(alone) > 0.05


@variants
def test_contributions_and_the_bias_add_up_to_the_logit(ablated):
    histories, graph = records(5, events=(0, 20))
    model = untrained(histories, graph, **ablated)
    histories.append(History.of("odd", [("UNSEEN:1", 50), ("SYN:1", 40), ("UNSEEN:2", 30)]))
    explained = model.explain(histories)
    for history, terms, logit in zip(histories, explained, model.logits(histories), strict=True):
        assert terms.bias + sum(terms.record) + sum(terms.graph) == pytest.approx(logit, abs=1e-5)
        assert len(terms.record) == len(terms.so_far) == len(history)
        assert list(terms.so_far[-1:]) == pytest.approx([logit][: len(history)], abs=1e-5)
    odd = explained[-1]
    assert (odd.record[0], odd.record[2], odd.so_far[0]) == (0, 0, odd.bias)
    assert any(each.graph.any() for each in explained) == ablated.get("graph_step", True)


def test_risk_over_time_is_the_score_of_the_history_so_far():
    (history,), graph = records(6, patients=1, events=(12, 12))
    model = untrained([history], graph)
    starts = [History("", history.codes[:n], history.before[:n]) for n in range(1, 13)]
    assert model.explain([history])[0].so_far == pytest.approx(model.logits(starts), abs=1e-5)


def test_each_dimension_is_credited_to_the_output_that_is_highest_in_it():
    (history,), graph = records(7, patients=1, events=(5, 5))
    model = untrained([history], graph)
    with torch.no_grad():
        outputs = model.network.outputs(Batch.of([model.vocabulary.encode(history)])).flatten(0, 1)
    q = np.zeros(10)
    for dimension, weight in enumerate(model.network.risk.weight[0].tolist()):
        q[outputs[:, dimension].argmax()] += weight * float(outputs[:, dimension].max())
    terms = model.explain([history])[0]
    assert terms.rates == pytest.approx((q[0::2] + q[1::2]) / q.clip(min=0).sum(), abs=1e-5)
    assert terms.graph == pytest.approx(q[1::2], abs=1e-5)


def test_with_no_known_event_the_score_is_the_bias():
    model = untrained(*records(8))
    empty = [History("a", (), ()), History.of("b", [("UNSEEN:1", 3)])]
    assert list(model.logits(empty)) == [model.network.risk.bias.item()] * 2


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_a_gpu_gives_the_scores_of_the_cpu():
    histories, graph = records(9)
    model = untrained(histories, graph)
    on_gpu = type(model)(model.vocabulary, deepcopy(model.network).cuda())
    assert on_gpu.logits(histories) == pytest.approx(model.logits(histories), abs=1e-3)
    assert on_gpu.explain(histories)[0].logit == pytest.approx(model.logits(histories)[0], abs=1e-3)
