"""What the live pages are sent. What a mode hides is left out here, and never by the page."""

from collections.abc import Iterable, Iterator
from typing import Literal

from forecue.api.rooms.following import SessionSnapshot
from forecue.debrief.risk import UNSCORED, why_unscored
from forecue.debrief.wording import OPPOSITES
from forecue.engine.board import standing
from forecue.modes import shows_advice
from forecue.procedure.age import Size
from forecue.procedure.charts import Risk
from forecue.procedure.circulation import SHOCKABLE
from forecue.procedure.events import ActionRecorded, SpeechHeard
from forecue.procedure.medicine import Phase
from forecue.procedure.state import Procedure
from forecue.procedure.summary import Action, Advisory, Allergy, Tick
from forecue.procedure.values import AgeGroup, Value

DISPLAYED_ADVISORIES = 2
LATEST_LINES = 200
LATEST_DRUGS = 3

_RHYTHMS = *SHOCKABLE, "asystole", "pea", "non_shockable", "organised_rhythm", "bradycardia"
_PHASES: dict[Phase, str] = {
    "pulse": "No arrest heard",
    "arrest": "Cardiac arrest",
    "shockable": "Arrest, shockable",
    "non_shockable": "Arrest, not shockable",
    "rosc": "Circulation is back",
}

Remark = Literal["Allergy", "Given earlier", "Ruled out", "Finding", "Unsure"]


class Rhythm(Value):
    name: str
    phase: str
    in_arrest: bool


class Stopwatch(Value):
    label: str
    note: str
    since_s: float


class Line(Action):
    amount: str
    remark: Remark | None


class HeardAllergy(Allergy):
    line: Line


class PatientSize(Value):
    text: str
    group: AgeGroup
    years: float | None
    kilograms: float | None  # unless it is only an estimate
    doubted: bool


class WordedRisk(Value):
    """A risk as the live page words it."""

    text: str
    synthetic: bool
    reasons: tuple[tuple[str, float], ...]  # with each one's share of what raised it
    cannot_score: str | None


class Board(Value):
    """The instructor's."""

    rhythm: Rhythm
    timers: tuple[Stopwatch, ...]
    advice: tuple[Advisory, ...]
    timeline: tuple[Line, ...]
    checklist: tuple[Tick, ...]
    transcript: tuple[SpeechHeard, ...]
    patient: str | None
    size: PatientSize
    allergies: tuple[Allergy, ...]
    heard_allergies: tuple[HeardAllergy, ...]
    risk: WordedRisk | None
    scoring: bool


class Prompt(Value):
    kind: Literal["prepare", "due", "risk"]
    text: str


class Display(Value):
    """The team's. It never names the scenario, which would give the diagnosis away."""

    rhythm: Rhythm | None = None
    timers: tuple[Stopwatch, ...] = ()
    advice: tuple[Prompt, ...] = ()


def board(snapshot: SessionSnapshot) -> Board:
    summary, state = snapshot.summary, snapshot.state
    advises = shows_advice(summary.options.mode, instructor=True)
    lines = list(_lines(snapshot))
    return Board(
        rhythm=rhythm(state),
        timers=tuple(_timers(state)),
        advice=tuple(standing(summary)) if advises else (),
        timeline=tuple(lines[-LATEST_LINES:]),
        checklist=summary.checklist,
        transcript=summary.transcript[-LATEST_LINES:],
        patient=summary.chart.patient if summary.chart else None,
        size=_size(state.size),
        allergies=summary.allergies,
        heard_allergies=tuple(_heard(state, line) for line in lines if line.remark == "Allergy"),
        risk=_score(summary.risk) if summary.risk and advises else None,
        scoring=bool(summary.chart and not summary.risk and advises),
    )


def display(snapshot: SessionSnapshot) -> Display:
    """Outside coach mode it is empty, as a running timer prompts a team too."""
    if not shows_advice(snapshot.summary.options.mode):
        return Display()
    advice = standing(snapshot.summary)[:DISPLAYED_ADVISORIES]
    return Display(
        rhythm=rhythm(snapshot.state),
        timers=tuple(_timers(snapshot.state)),
        advice=tuple(Prompt(kind=each.kind, text=each.text) for each in advice),
    )


def rhythm(state: Procedure) -> Rhythm:
    patient = state.patient
    fact = patient.last(*_RHYTHMS)
    # A rhythm says nothing of what follows the next arrest, or the next return of a pulse.
    since = patient.arrest_began if patient.in_arrest else patient.arrest_ended
    name = "ROSC" if patient.phase == "rosc" else "Not stated"
    if fact and fact.position >= since and patient.has(fact.action.concept):
        name = state.scenario.concept(fact.action.concept).label
    return Rhythm(name=name, phase=_PHASES[patient.phase], in_arrest=patient.in_arrest)


def _lines(snapshot: SessionSnapshot) -> Iterator[Line]:
    """Yield all that the advice depends on, so that whatever was misheard can be undone."""
    state = snapshot.state
    told: dict[Remark, Iterable[ActionRecorded]] = {
        "Ruled out": (fact for fact in state.history if fact.status == "negated"),
        "Given earlier": state.earlier.values(),
        "Allergy": state.allergies,
        "Unsure": state.doubts,
    }
    remarks = {action.line: remark for remark, own in told.items() for action in own}
    for action in snapshot.summary.actions:
        remark = remarks.get(action.line)
        line = Line(**dict(action), amount=str(action.dose or ""), remark=remark)
        if remark == "Unsure" and action.concept == "no_pulse":
            yield line.model_copy(update={"label": "a pulse"})
        elif remark == "Ruled out" and action.concept in OPPOSITES:
            yield line.model_copy(update={"label": OPPOSITES[action.concept], "remark": "Finding"})
        elif remark or action.status in ("done", "ordered"):
            yield line


def _size(size: Size) -> PatientSize:
    return PatientSize(
        text=str(size),
        group=size.group,
        years=size.years,
        kilograms=None if size.estimated else size.kilograms,
        doubted=size.doubted,
    )


def _heard(state: Procedure, line: Line) -> HeardAllergy:
    allergy = Allergy.of(state.scenario.drugs, line.label, [line.drug or line.concept])
    return HeardAllergy(**dict(allergy), line=line)


def _timers(state: Procedure) -> Iterator[Stopwatch]:
    patient = state.patient
    if patient.in_arrest:
        began = patient.arrest_began
        latest = patient.last("shock", "rhythm_check")
        since_s = max(began.time_s, latest.time_s if latest else 0)
        shocks = patient.counts.get("shock", 0)
        note = f"after shock {shocks}" if shocks else "no shock yet"
        yield Stopwatch(label="CPR cycle", note=note, since_s=since_s)
        if (bout := state.compressions) and bout.state == "stopped" and not state.deaf:
            yield Stopwatch(
                label="Hands off", note="since the last compression", since_s=bout.time_s
            )
    dosed = {t.concept for t in state.scenario.treatments if t.dose and t.dose.amount}
    given = [patient.done[name] for name in dosed if name in patient.done]
    for doses in sorted(given, key=lambda doses: doses[-1].position, reverse=True)[:LATEST_DRUGS]:
        label = state.scenario.concept(doses[-1].action.concept).label
        yield Stopwatch(label=label, note=f"since dose {len(doses)}", since_s=doses[-1].time_s)


def _score(risk: Risk) -> WordedRisk:
    unlabelled = risk.model_copy(update={"synthetic": False})  # the page labels it apart
    return WordedRisk(
        text=UNSCORED if risk.cannot_score else unlabelled.text,
        synthetic=risk.synthetic,
        reasons=tuple((each.name, each.rate) for each in risk.reasons if each.contribution > 0),
        cannot_score=why_unscored(risk),
    )
