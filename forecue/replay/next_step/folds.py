"""The cross-validation protocol: who is held out, what is asked, and how answers are recorded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecue.errors import ForecueError
from forecue.models.anticipator.corpus import HORIZONS, Corpus
from forecue.models.anticipator.history import Floats, Histories, Integers, Run
from forecue.models.anticipator.model import Anticipator
from forecue.procedure.traces import Trace
from forecue.replay.next_step.baselines import Probabilities, Questions
from forecue.stats.bootstrap import Flags, Reals
from forecue.stats.folds import deal_folds, dealing_order

FOLDS = 5

Baseline = Callable[[Questions, Histories], Probabilities]


@dataclass(frozen=True)
class Answers:
    """One model's out-of-fold predictions. A row is a moment: see `Folds`."""

    guessed: Integers  # [rows, HORIZONS]
    stated: Reals  # [rows, HORIZONS] the guess's probability, given that there is such a step
    within: Floats | None  # [rows, labels] the probability of coming within HORIZONS steps

    def record(self, rows: Flags, horizon: int, odds: Probabilities | Floats) -> None:
        self.guessed[rows, horizon - 1] = odds.argmax(1)
        self.stated[rows, horizon - 1] = odds.max(1) / np.maximum(odds.sum(1), 1e-30)


class Folds:
    """Deals sessions into folds. A session of n steps has n + 1 moments, after 0 to n steps.

    Participants, or sessions where there are none, are sorted as strings, and the i-th goes to fold
    i mod 5. A log of one participant is split by session.
    """

    def __init__(self, traces: Sequence[Trace]) -> None:
        self.traces = [trace for trace in traces if trace.steps]
        names = [trace.participant or trace.session for trace in self.traces]
        self.by_participant = len(set(names)) > 1 and any(t.participant for t in self.traces)
        if not self.by_participant:
            names = [trace.session for trace in self.traces]
        self.group_count = len(set(names))
        if self.group_count < 2:
            raise ForecueError(
                f"Holding sessions out needs at least 2 with steps, and got {self.group_count}. "
                "Add sessions, or check the scenario and the session column."
            )
        self.labels = tuple(sorted({step.action for t in self.traces for step in t.steps}))
        self._codes = {label: code for code, label in enumerate(self.labels)}
        runs = [Run.of(trace.steps, self._codes) for trace in self.traces]
        self.corpus = Corpus(runs, np.ones(len(runs), np.float32), len(self.labels) + 1)
        self._session_folds = deal_folds(names, FOLDS)
        self.fold_of: Integers = self._session_folds[self.corpus.sessions]  # [rows]
        self.groups: Integers = dealing_order(names)[self.corpus.sessions]  # [rows]
        self.count = min(FOLDS, self.group_count)

    @cached_property
    def steps_done(self) -> Integers:
        return np.concatenate([np.arange(len(trace.steps) + 1) for trace in self.traces])

    def truth(self, horizon: int) -> Integers:
        return self.corpus.targets[:, horizon - 1]

    def asked(self, horizon: int) -> Flags:
        """Mark the moments after one step or more that have a step `horizon` ahead. [rows]"""
        return (self.steps_done > 0) & (self.truth(horizon) < len(self.labels))

    def sessions(self, fold: int, *, held_out: bool) -> list[Trace]:
        chosen = (self._session_folds == fold) == held_out
        return [self.traces[i] for i in np.flatnonzero(chosen)]

    def blank(self, *, within: bool) -> Answers:
        rows = len(self.groups)
        soon = np.zeros((rows, len(self.labels)), np.float32) if within else None
        return Answers(np.zeros((rows, HORIZONS), np.int64), np.zeros((rows, HORIZONS)), soon)

    def ask_baseline(self, baseline: Baseline, fold: int, answers: Answers) -> None:
        held, histories = self.fold_of == fold, self.corpus.histories
        for horizon in range(1, HORIZONS + 1):
            known, asked = np.flatnonzero(self.asked(horizon) & ~held), self.asked(horizon) & held
            if asked.any():
                questions = Questions(histories.take(known), self.truth(horizon)[known])
                odds = baseline(questions, histories.take(np.flatnonzero(asked)))
                answers.record(asked, horizon, odds)

    def ask_anticipator(self, model: Anticipator, fold: int, answers: Answers) -> None:
        held = self.fold_of == fold
        outlooks = model.along(self.sessions(fold, held_out=True), HORIZONS)
        codes = np.array([self._codes[label] for label in model.labels])
        for horizon, outlook in enumerate(outlooks, start=1):
            answers.record(held, horizon, outlook.at[:, :-1])
            answers.guessed[held, horizon - 1] = codes[answers.guessed[held, horizon - 1]]
        if answers.within is not None:
            answers.within[np.ix_(held, codes)] = outlooks[-1].within[:, :-1]
