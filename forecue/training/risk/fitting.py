"""Fits every model to each fold, on as many cores as help."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from forecue.devices import torch_threads
from forecue.errors import ForecueError
from forecue.models.risk.dgrnn import Trained
from forecue.models.risk.interface import Logits, Setup
from forecue.models.risk.learners import PAPERS, Fits
from forecue.records.histories import Cohort
from forecue.training.processes import in_processes
from forecue.training.risk.contributions import PatientRates, patient_rates
from forecue.training.risk.folds import training_part

_WORTH_A_PROCESS = 4_000  # events; below this, starting torch again costs more than it saves


@dataclass(frozen=True, slots=True)
class Plan:
    models: Sequence[str]
    setup: Setup
    share: float = 1  # of the training groups
    only: Sequence[int] = ()  # folds
    jobs: int | None = None


@dataclass(frozen=True, slots=True)
class FoldScores:
    fold: int
    logits: dict[str, Logits]
    cpu_s: dict[str, float]
    rates: list[PatientRates]


def scored_folds(cohort: Cohort, folds: Sequence[int], plan: Plan) -> Iterator[FoldScores]:
    """Yield folds in order. Each has one thread, so the number of jobs changes no score."""
    large = sum(map(len, cohort.histories)) >= _WORTH_A_PROCESS and plan.setup.device == "cpu"
    jobs = min(plan.jobs or (cpu_count() if large else 1), len(folds))
    tasks = [partial(_score, cohort, fold, plan) for fold in folds]
    return in_processes(tasks, jobs, "Try --jobs 1.")


def _score(cohort: Cohort, fold: int, plan: Plan) -> FoldScores:
    fits = Fits(training_part(cohort, fold, plan.share, plan.setup.seed), plan.setup)
    tested = [member for member in cohort.members if member.fold == fold]
    logits, cpu_s = {}, {}
    with torch_threads(1), threadpool_limits(1):
        for name in reversed(plan.models):  # a blend is listed before its parts
            start = time.process_time()
            logits[name] = fits[name].logits([member.history for member in tested])
            cpu_s[name] = time.process_time() - start
            if not np.isfinite(logits[name]).all():
                raise ForecueError(f"{name} diverged on fold {fold}. Try another --seed.")
        model = fits.get(PAPERS)
        rates = patient_rates(model, tested) if isinstance(model, Trained) else []
    return FoldScores(fold, logits, cpu_s, rates)
