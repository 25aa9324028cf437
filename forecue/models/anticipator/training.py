"""Training an anticipator: graph, node2vec, link prediction, fine-tuning, calibration."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from forecue.devices import torch_device, torch_threads
from forecue.errors import ForecueError
from forecue.models.anticipator import node2vec
from forecue.models.anticipator.calibration import caution, fit_powers
from forecue.models.anticipator.corpus import Corpus
from forecue.models.anticipator.examples import examples, split
from forecue.models.anticipator.gcn import GraphNetwork
from forecue.models.anticipator.graphs import procedure_graph
from forecue.models.anticipator.history import Run
from forecue.models.anticipator.links import LinkPredictor, learn_links, link_updates
from forecue.models.anticipator.manifest import DEFAULT, AnticipatorSettings, Manifest
from forecue.models.anticipator.model import Anticipator
from forecue.models.anticipator.tuning import Tuning, tuning_updates
from forecue.procedure.traces import Trace
from forecue.progress import Progress
from forecue.settings import Device


def train(
    traces: Sequence[Trace],
    settings: AnticipatorSettings = DEFAULT,
    *,
    seed: int = 0,
    device: Device = "cpu",
    start_from: Anticipator | None = None,
    origin: str = "",
    progress: Progress | None = None,
) -> Anticipator:
    """Fit a model to the traces. On one machine, the same arguments give the same model.

    With `start_from`, the sessions behind that model are learned from too, and together count for
    `settings.inherited` new ones. Its labels are kept and new ones are added.
    """
    traces = [trace for trace in traces if trace.steps]
    if len(traces) < (1 if start_from else 2):
        raise ForecueError(
            f"Training needs at least {'1 session' if start_from else '2 sessions'} with steps, "
            f"and got {len(traces)}. Record more sessions."
        )
    known = start_from.labels if start_from else ()
    labels = tuple(sorted({*known, *(step.action for trace in traces for step in trace.steps)}))
    corpus = _corpus(traces, labels, start_from, settings.inherited)
    rng = np.random.default_rng(abs(seed))
    inherited = start_from.manifest.sessions if start_from else ()
    manifest = Manifest(
        settings=settings,
        labels=labels,
        sessions=tuple(sorted({*inherited, *(trace.session for trace in traces)})),
        seed=seed,
        origin=origin,
        parent=start_from.digest if start_from else None,
    )
    # A small network is faster on one thread, and then the number of cores changes nothing.
    with threadpool_limits(1, user_api="blas"), torch_threads(1 if settings.small else None):
        predictor = _link_predictor(corpus, settings, torch.device(torch_device(device)), rng)
        parts = split(_groups(traces, len(corpus.runs)), rng)
        shown = examples(corpus, labels, parts, settings, rng)
        total = link_updates(settings, len(corpus.runs))
        total += int((1 + settings.refit) * tuning_updates(settings, int(shown.whole.sum())))
        report, done = progress or (lambda done, total: None), count(1)

        for _ in learn_links(predictor, corpus, settings, rng):
            report(next(done), total)
        links = predictor.scores()
        tuning = Tuning(predictor, shown, settings, rng)
        for _ in tuning.run():
            report(next(done), total)
        powers = fit_powers(tuning.held_out(), caution(corpus))
        for _ in tuning.refit():
            report(next(done), total)
        report(total, total)

        weights = {"links": links, **tuning.best}
        arrays = {name: weight.half().cpu().numpy() for name, weight in weights.items()}
        return Anticipator(manifest, {**arrays, **corpus.packed(), "powers": powers})


def _corpus(
    traces: Sequence[Trace], labels: Sequence[str], parent: Anticipator | None, worth: float
) -> Corpus:
    codes = {label: code for code, label in enumerate(labels)}
    runs = [Run.of(trace.steps, codes) for trace in traces]
    weights = np.ones(len(runs), np.float32)
    if parent:
        renumbered = np.array([codes[label] for label in parent.labels])
        runs += [replace(run, actions=renumbered[run.actions]) for run in parent.corpus.runs]
        share = min(1.0, worth / float(parent.corpus.weights.sum()))
        weights = np.concatenate([weights, share * parent.corpus.weights])
    return Corpus(runs, weights, len(labels) + 1)


def _groups(traces: Sequence[Trace], sessions: int) -> list[str]:
    """Name the sessions that are held out together: a participant's, if there are enough."""
    alone = [f"session {i}" for i in range(sessions)]
    people = [
        f"participant {trace.participant}" if trace.participant else own
        for trace, own in zip(traces, alone, strict=False)
    ]
    return people + alone[len(people) :] if len(set(people)) >= 4 else alone


def _link_predictor(
    corpus: Corpus, settings: AnticipatorSettings, device: torch.device, rng: np.random.Generator
) -> LinkPredictor:
    def noise(*shape: int) -> torch.Tensor:
        return torch.from_numpy(rng.standard_normal(shape, np.float32)).to(device)

    dim = settings.dimension
    embeddings = noise(corpus.nodes, dim)
    if settings.node2vec:
        walked = node2vec.walks(procedure_graph(corpus), settings.p, settings.q, rng)
        # The random part tells apart actions that have the same neighbours.
        embeddings = embeddings + node2vec.embed(walked, noise(corpus.nodes, dim))
    network = GraphNetwork(embeddings, noise(settings.layers, dim, dim) * dim**-0.5)
    return LinkPredictor(network, torch.from_numpy(corpus.transitions()).to(device))
