"""The evaluation of advice over recorded sessions: sections 4.5 and 5.2 of the paper."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from forecue.engine.in_memory import Log, advised_again, run, started
from forecue.models.anticipator.model import Anticipator
from forecue.procedure.events import Options, Source, StartRequested, StepsPredicted
from forecue.procedure.scenario import Scenario
from forecue.procedure.summary import summarise
from forecue.procedure.values import Value
from forecue.replay.advice.resuscitation import (
    DEFIBRILLATION,
    Defibrillation,
    agreement,
    arrests,
    defibrillation,
    during,
)
from forecue.stats.icc import Icc
from forecue.stats.lead_times import (
    Foresight,
    Prompted,
    cluster_of,
    foresight,
    preparation_times,
    prompts_of,
)
from forecue.training.recordings import Recording

THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 0.95)
HORIZONS = (1, 2)
ADVISERS = ("system", "model", "timers")


@dataclass(frozen=True, slots=True)
class Subject:
    """A session that has been run, and a model that was not trained on it."""

    recording: Recording
    model: Anticipator


class Advice(Value):
    """One way of advising, over the actions that it can advise."""

    overall: Foresight
    actions: dict[str, Foresight]


class Horizon(Value):
    system: Advice
    model: Advice


class Threshold(Value):
    k: int
    tau: float
    model: Foresight


class SessionResult(Value):
    session: str
    duration_s: float
    foreseen: int
    false_prompts: int
    shock_needed: bool
    shock_advised: dict[str, bool]
    adrenaline: dict[str, int] | None  # doses in arrest, if there was one


class Study(Value):
    """``system`` is the advice that a team gets; ``model`` and ``timers`` are each alone."""

    lead_times: dict[str, Foresight]
    advice: dict[str, Advice]
    by_k: dict[int, Horizon]
    sweep: tuple[Threshold, ...]
    defibrillator: dict[str, Defibrillation]
    adrenaline: dict[str, dict[str, Icc]]
    preparation_s: dict[str, float]
    per_session: tuple[SessionResult, ...]


class _Condition(NamedTuple):
    k: int
    tau: float
    alone: Source | None


@dataclass(frozen=True, slots=True)
class Trial:
    """One session under every condition."""

    result: SessionResult
    advisers: dict[str, Prompted]
    conditions: dict[_Condition, Prompted]


def try_out(subject: Subject, options: Options) -> Trial:
    recording, (tau, k) = subject.recording, (options.tau, options.k)
    predicted = _predictions(subject)

    def prompted(log: Log) -> Prompted:
        summary = summarise(recording.name, log)
        trace = replace(recording.trace, steps=summary.trace().steps)
        return Prompted(trace, prompts_of(summary.advisories))

    def under(condition: _Condition) -> Prompted:
        return prompted(advised_again(predicted(condition.k), condition.tau, condition.alone))

    conditions = {condition: under(condition) for condition in _conditions(options)}
    advisers = {
        "system": prompted(recording.log),
        "model": conditions[_Condition(k, tau, "model")],
        "timers": under(_Condition(k, tau, "guideline")),
    }
    raw = any(
        event.within_k.get(concept, 0) > tau
        for event in predicted(k)
        if isinstance(event, StepsPredicted)
        for concept in DEFIBRILLATION
    )
    return Trial(_result(recording, advisers, raw), advisers, conditions)


def study(trials: Sequence[Trial], scenario: Scenario, options: Options) -> Study:
    caps = preparation_times(scenario)
    timed = {timer.advise for timer in scenario.timers}
    # A stored session may have pinned a version of the pack that advised more.
    issued = {prompt.concept for trial in trials for prompt in trial.advisers["system"].prompts}
    scope = {"system": {*caps, *timed, *issued}, "model": set(caps), "timers": timed}

    def advice(sessions: Sequence[Prompted], adviser: str) -> Advice:
        each = {name: foresight(sessions, [name], caps) for name in sorted(scope[adviser])}
        return Advice(
            overall=foresight(sessions, sorted(scope[adviser]), caps),
            actions={name: f for name, f in each.items() if f.done or f.false_prompts},
        )

    def under(k: int, tau: float, alone: Source | None) -> list[Prompted]:
        return [trial.conditions[_Condition(k, tau, alone)] for trial in trials]

    by_adviser = {who: advice([trial.advisers[who] for trial in trials], who) for who in ADVISERS}
    results = tuple(trial.result for trial in trials)
    clusters = [cluster_of(trial.advisers["system"].trace) for trial in trials]
    doses = [result.adrenaline for result in results if result.adrenaline]
    return Study(
        lead_times={name: f for name, f in by_adviser["system"].actions.items() if f.n},
        advice=by_adviser,
        by_k={
            k: Horizon(
                system=advice(under(k, options.tau, None), "system"),
                model=advice(under(k, options.tau, "model"), "model"),
            )
            for k in sorted({*HORIZONS, options.k})
        },
        sweep=tuple(
            Threshold(k=k, tau=tau, model=foresight(under(k, tau, alone), list(caps), caps))
            for k, tau, alone in _conditions(options)
            if alone
        ),
        defibrillator={
            who: defibrillation(
                [
                    (cluster, result.shock_needed, result.shock_advised[who])
                    for cluster, result in zip(clusters, results, strict=True)
                ]
            )
            for who in results[0].shock_advised
        },
        adrenaline={who: agreement(doses, who) for who in (*ADVISERS, "team")},
        preparation_s=caps,
        per_session=results,
    )


def _conditions(options: Options) -> Iterable[_Condition]:
    for k in sorted({*HORIZONS, options.k}):
        yield _Condition(k, options.tau, None)
        yield from (_Condition(k, tau, "model") for tau in sorted({*THRESHOLDS, options.tau}))


def _predictions(subject: Subject) -> Callable[[int], Log]:
    """Return a function of k: the session's log, had the model looked k steps ahead."""
    recording, start = subject.recording, started(subject.recording.log)

    @cache
    def predicted(k: int) -> Log:
        if (start.model, start.options.k) == (subject.model.digest, k):
            return recording.log
        options = start.options.model_copy(update={"k": k})
        request = StartRequested(scenario=start.scenario, options=options)
        return run(request, recording.inputs, subject.model)

    return predicted


def _result(recording: Recording, advisers: dict[str, Prompted], raw: bool) -> SessionResult:
    arrested = list(arrests(recording.log))
    end_s = max(event.time_s for event in recording.log)
    times = {who: [(p.concept, p.time_s) for p in each.prompts] for who, each in advisers.items()}
    times["team"] = [(step.action, step.start_s) for step in recording.trace.steps]
    doses = {
        who: during(arrested, (time_s for name, time_s in moments if name == "adrenaline"), end_s)
        for who, moments in times.items()
    }
    shock = {who: any(name in DEFIBRILLATION for name, _ in of) for who, of in times.items()}
    shocked = shock.pop("team")
    leads = [prompt.lead_s for prompt in advisers["system"].prompts]
    return SessionResult(
        session=recording.name,
        duration_s=end_s,
        foreseen=len(leads) - leads.count(None),
        false_prompts=leads.count(None),
        shock_needed=any(arrest.shockable for arrest in arrested),
        shock_advised={**shock, "model_before_safety": raw, "team": shocked},
        adrenaline={**doses, "guideline": sum(a.doses for a in arrested)} if arrested else None,
    )
