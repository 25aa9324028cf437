"""Pairs each session with the model to score on it, which is never one that was trained on it."""

from dataclasses import dataclass
from pathlib import Path

from forecue.engine.in_memory import started
from forecue.errors import ForecueError
from forecue.models.anticipator.model import Anticipator
from forecue.procedure.events import StartRequested
from forecue.procedure.scenario import Scenario
from forecue.replay.advice.study import Subject
from forecue.stats.lead_times import preparation_times
from forecue.training import holdout
from forecue.training.collection import Collection, Skipped
from forecue.training.fitting import Fitter
from forecue.training.model_store import ModelStore
from forecue.training.recordings import Recording, Seen

_CROSS_VALIDATE = "Use other sessions, or give --cross-validate."
_OTHER_LABELS = (
    "The model knows none of the actions that this pack prepares, so it gave no advice. "
    "Train it with --scenario."
)


@dataclass(frozen=True, slots=True)
class Panel:
    subjects: list[Subject]
    model: str  # in words
    skipped: tuple[Skipped, ...]
    caveats: tuple[str, ...] = ()
    start: StartRequested | None = None  # how stored sessions ran


def with_model(found: Collection, model: Anticipator, file: Path | None) -> Panel:
    """Take sessions that have been run with the model."""
    found = found.without(Seen(model).why).required(_CROSS_VALIDATE)
    subjects = [Subject(recording, model) for recording in found.recordings]
    name = f"the model {file.name}" if file else "the pack's model"
    advisable = preparation_times(started(found.recordings[0].log).scenario).keys()
    caveats = (_OTHER_LABELS,) if advisable and advisable.isdisjoint(model.labels) else ()
    return Panel(subjects, name, found.skipped, caveats)


def as_stored(found: Collection, store: ModelStore, scenario: Scenario) -> Panel:
    """Take stored sessions with the advice that they gave, newest first."""
    digests = {started(recording.log).model for recording in found.recordings}
    ran_with = {digest: store.find(digest, scenario) for digest in digests}
    models = {digest: model or store.untrained(scenario) for digest, model in ran_with.items()}
    seen = {digest: Seen(model) for digest, model in models.items()}
    found = found.without(lambda r: seen[started(r.log).model].why(r)).required(_CROSS_VALIDATE)
    starts = [started(recording.log) for recording in found.recordings]
    caveats = []
    if lost := sum(ran_with[start.model] is None for start in starts):
        caveats.append(
            f"{lost} of the sessions ran with a model that is not on this machine, so it cannot be "
            "checked that it was not trained on them. The model alone is the pack's for those. "
            "Give --model to run them all again with one that can be checked."
        )
    if len({(s.scenario.digest, s.options.tau, s.options.k) for s in starts}) > 1:
        caveats.append(
            "The sessions ran with different packs, guidelines, τ or k, and their own advice is "
            "pooled. Give --guideline, --tau or -k to run them all again alike."
        )
    subjects = [Subject(r, models[s.model]) for r, s in zip(found.recordings, starts, strict=True)]
    newest = StartRequested(scenario=starts[0].scenario, options=starts[0].options)
    return Panel(subjects, "advice as stored", found.skipped, tuple(caveats), newest)


def cross_validated(found: Collection, start: StartRequested, count: int, fit: Fitter) -> Panel:
    """Run each fold with a model trained on the others."""
    found = found.without(Seen(fit.start_from).why).required("Leave out --model.")
    folds = holdout.folds(found.recordings, count, fit.seed)
    others = [holdout.rest(found.recordings, fold) for fold in folds]
    if min(map(len, others)) < fit.fewest:
        raise ForecueError(
            f"Too few different sessions to cross-validate ({len(found.recordings)}): whichever "
            f"fold is held out, {fit.fewest} must remain. Add sessions, or raise --folds."
        )
    models = fit.each([[recording.marked() for recording in known] for known in others])
    by_name: dict[str, Subject] = {
        recording.name: _run_with(recording, start, model)
        for fold, model in zip(folds, models, strict=True)
        for recording in fold
    }
    subjects = [by_name[recording.name] for recording in found.recordings]
    return Panel(subjects, f"model cross-validated in {len(folds)} folds", found.skipped)


def _run_with(recording: Recording, start: StartRequested, model: Anticipator) -> Subject:
    return Subject(recording.heard(start, model), model)
