"""Cross-validates next-step prediction: the paper's Table 2, with baselines and intervals."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Literal

import numpy as np
from threadpoolctl import threadpool_limits

from forecue.errors import ForecueError
from forecue.models.anticipator.corpus import HORIZONS
from forecue.models.anticipator.manifest import DEFAULT, IPG, PAPER, AnticipatorSettings
from forecue.procedure.traces import Trace
from forecue.progress import Progress
from forecue.replay.next_step.baselines import logistic, ngram
from forecue.replay.next_step.folds import Answers, Baseline, Folds
from forecue.replay.next_step.metrics import Measures, Reliability
from forecue.settings import Device
from forecue.stats.bootstrap import Flags
from forecue.stats.intervals import Estimate
from forecue.training.fitting import Fit, fitted

Role = Literal["default", "paper", "ablation", "baseline"]


@dataclass(frozen=True, slots=True)
class Entrant:
    role: Role
    description: str
    method: AnticipatorSettings | Baseline
    usual: bool = True  # evaluated unless models are named


def _without(settings: AnticipatorSettings, **changes: object) -> AnticipatorSettings:
    return settings.model_copy(update=changes)


DEFAULT_MODEL = "ipg-plus"
MODELS: Mapping[str, Entrant] = {
    DEFAULT_MODEL: Entrant("default", "the IPG with the scorer of cues", DEFAULT),
    "ipg": Entrant("paper", "the paper's method", IPG),
    "ipg-no-links": Entrant("ablation", "without link prediction", _without(IPG, link_epochs=0)),
    "ipg-no-node2vec": Entrant("ablation", "without node2vec", _without(IPG, node2vec=False)),
    "markov": Entrant("baseline", "counts after the latest action", partial(ngram, order=1)),
    "n-gram": Entrant("baseline", "counts after the last three actions", partial(ngram, order=3)),
    "logistic": Entrant("baseline", "regression on recent actions and counts", logistic),
    "ipg-current-node": Entrant(
        "ablation", "shown the latest action only", _without(IPG, visited=False), usual=False
    ),
    "ipg-plus-no-graph": Entrant(
        "ablation",
        "the default without node2vec, convolutions or link prediction",
        _without(DEFAULT, node2vec=False, layers=0, link_epochs=0),
        usual=False,
    ),
    "ipg-paper-sizes": Entrant("paper", "at the paper's sizes; slow", PAPER, usual=False),
}


@dataclass(frozen=True, slots=True)
class F1Scores:
    micro_f1: Estimate
    macro_f1: Estimate
    best_baseline: str | None  # by micro-F1 on this task, among those evaluated
    over_baseline: Estimate | None  # the paired difference in micro-F1


@dataclass(frozen=True, slots=True)
class ModelResult:
    role: Role
    description: str
    one_step: F1Scores
    two_step: F1Scores
    two_step_given_first: F1Scores  # easier: the model is told the true step in between
    next_step: Reliability  # of the top guess, at moments that have a next step
    within_two: Reliability | None  # of every label, at every moment after a step; as used live


@dataclass(frozen=True, slots=True)
class Prediction:
    model: str
    fold: int
    session: str
    steps_done: int
    horizon: int
    truth: str
    predicted: str
    probability: float


@dataclass(frozen=True)
class Anticipation:
    default: str
    models: Mapping[str, ModelResult]
    tau: float
    sessions: int
    groups: int
    grouped_by: Literal["participant", "session"]
    folds: int
    labels: int
    targets: tuple[int, int]  # one and two steps ahead
    predictions: Callable[[], Iterator[Prediction]] = field(repr=False, compare=False)


def evaluate_anticipation(
    traces: Sequence[Trace],
    *,
    models: Sequence[str] | None = None,
    tau: float = 0.75,
    seed: int = 0,
    device: Device = "cpu",
    progress: Progress | None = None,
) -> Anticipation:
    """Cross-validate the named `MODELS`, or the usual ones, and pool their predictions."""
    names = list(dict.fromkeys(models or [name for name in MODELS if MODELS[name].usual]))
    if unknown := [name for name in names if name not in MODELS]:
        raise ForecueError(f"No model is called {unknown[0]!r}. Choose from {', '.join(MODELS)}.")
    if not 0 <= tau <= 1:
        raise ForecueError(f"The threshold {tau} is not a probability. Give one from 0 to 1.")
    folds = Folds(traces)
    _check_enough(folds)

    methods = {name: MODELS[name].method for name in names}
    networks = {name: how for name, how in methods.items() if isinstance(how, AnticipatorSettings)}
    answers = {name: folds.blank(within=name in networks) for name in names}
    known = [folds.sessions(fold, held_out=False) for fold in range(folds.count)]
    fits = [Fit(part, how, seed, device) for how in networks.values() for part in known]
    trained = fitted(fits, progress or (lambda done, total: None))
    with threadpool_limits(1, user_api="blas"):  # the matrices are too small to share out
        for model, (name, fold) in zip(trained, product(networks, range(folds.count)), strict=True):
            folds.ask_anticipator(model, fold, answers[name])
        for (name, how), fold in product(methods.items(), range(folds.count)):
            if not isinstance(how, AnticipatorSettings):
                folds.ask_baseline(how, fold, answers[name])

    judge = _Judge(folds, answers, Measures(folds.group_count, seed), tau)
    return Anticipation(
        default=DEFAULT_MODEL if DEFAULT_MODEL in names else names[0],
        models={name: judge.result(name) for name in names},
        tau=tau,
        sessions=len(folds.traces),
        groups=folds.group_count,
        grouped_by="participant" if folds.by_participant else "session",
        folds=folds.count,
        labels=len(folds.labels),
        targets=(int(folds.asked(1).sum()), int(folds.asked(2).sum())),
        predictions=partial(_predictions, folds, answers),
    )


def _check_enough(folds: Folds) -> None:
    if any(len(folds.sessions(fold, held_out=False)) < 2 for fold in range(folds.count)):
        raise ForecueError(
            f"Too few sessions to cross-validate ({len(folds.traces)}): whoever is held out, at "
            "least 2 sessions must remain to train on. Add sessions."
        )
    if not folds.asked(HORIZONS).any():
        raise ForecueError(
            "No session has three steps, so there is nothing to predict two steps ahead. "
            "Check that the session column names sessions and not single events."
        )


@dataclass(frozen=True)
class _Judge:
    folds: Folds
    answers: Mapping[str, Answers]
    measures: Measures
    tau: float

    def result(self, name: str) -> ModelResult:
        asked = self.folds.asked(1)
        return ModelResult(
            role=MODELS[name].role,
            description=MODELS[name].description,
            one_step=self._score(name, 1, asked),
            two_step=self._score(name, 2, self.folds.asked(2)),
            two_step_given_first=self._score(name, 1, asked & (self.folds.steps_done > 1)),
            next_step=self.measures.reliability(
                self.folds.groups[asked],
                self.answers[name].stated[asked, :1],
                self._right(name, 1)[asked, None],
                self.tau,
            ),
            within_two=self._within_two(self.answers[name]),
        )

    def _right(self, name: str, horizon: int) -> Flags:
        right: Flags = self.answers[name].guessed[:, horizon - 1] == self.folds.truth(horizon)
        return right

    def _score(self, name: str, horizon: int, rows: Flags) -> F1Scores:
        groups, right = self.folds.groups[rows], self._right(name, horizon)[rows]
        rivals = {
            rival: self._right(rival, horizon)[rows].astype(np.int64)
            for rival in self.answers
            if MODELS[rival].role == "baseline"
        }
        best = max(rivals, key=lambda rival: rivals[rival].sum(), default=None)
        truth, guessed = self.folds.truth(horizon), self.answers[name].guessed[:, horizon - 1]
        return F1Scores(
            micro_f1=self.measures.mean(groups, right),  # with one guess a step, F1 is accuracy
            macro_f1=self.measures.macro_f1(groups, truth[rows], guessed[rows]),
            best_baseline=best,
            over_baseline=self.measures.mean(groups, right - rivals[best]) if best else None,
        )

    def _within_two(self, answers: Answers) -> Reliability | None:
        if answers.within is None:
            return None
        rows = self.folds.steps_done > 0
        came = self.folds.corpus.targets[rows, :, None] == np.arange(len(self.folds.labels))
        stated = answers.within[rows].astype(np.float64)
        return self.measures.reliability(self.folds.groups[rows], stated, came.any(1), self.tau)


def _predictions(folds: Folds, answers: Mapping[str, Answers]) -> Iterator[Prediction]:
    for name, given in answers.items():
        for horizon in range(1, HORIZONS + 1):
            for row in np.flatnonzero(folds.asked(horizon)):
                yield Prediction(
                    model=name,
                    fold=int(folds.fold_of[row]),
                    session=folds.traces[folds.corpus.sessions[row]].session,
                    steps_done=int(folds.steps_done[row]),
                    horizon=horizon,
                    truth=folds.labels[folds.truth(horizon)[row]],
                    predicted=folds.labels[given.guessed[row, horizon - 1]],
                    probability=float(given.stated[row, horizon - 1]),
                )
