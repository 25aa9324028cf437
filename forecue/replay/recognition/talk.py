"""Scores whole labelled sessions, from their words to the advice and the debrief."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from forecue.formats.corpus import LabelledSession
from forecue.packs.medicine import shared_concepts
from forecue.procedure.circulation import SHOCKS
from forecue.procedure.summary import Point, Summary
from forecue.procedure.traces import Step, Trace
from forecue.replay.recognition.scores import Pairing, Score, judge_session

TOLERANCE_S = 25
_REPEATED = *SHOCKS, "rhythm_check", "pulse_check", "glucose_check", "blood_pressure"
_AFTER_A_DOSE_S = 60
_NEAR_AN_ERROR_S = 60
_SPOKEN_ERRORS = "dose", "route", "contraindicated"


@dataclass(frozen=True, slots=True)
class TalkScores:
    sessions: int
    all_concepts: Score
    drugs_and_shocks: Score
    invented_doses: int
    due_after_given: int  # sessions in which a dose fell due in the minute after it was given
    errors: int
    errors_raised: int
    spoken_errors: int  # of dose, route or indication
    spoken_errors_stated: int
    stated: int
    stated_true: int
    median_questions: float
    key_steps: int  # doses of adrenaline, and shocks
    key_steps_advised: int


def is_dosed(concept: str) -> bool:
    return concept in SHOCKS or shared_concepts()[concept].kind == "drug"


def labelled_steps(session: LabelledSession) -> list[Step]:
    return [
        Step(label.concept, line.heard.time_s)
        for line in session.lines
        for label in line.labels
        if label.said == "done" and _is_scored(label.concept)
    ]


def judge_talk(summary: Summary, truth: Sequence[Step]) -> list[Pairing]:
    """Drugs, shocks and four checks count each time, and everything else the first time."""
    truth = list(_first_times(truth))
    heard = [step for step in summary.trace().steps if _is_scored(step.action)]
    once = {step.action: step.start_s for step in truth if not _repeats(step.action)}
    kept: list[Step] = []
    for step in heard:
        at_s = once.get(step.action)
        repeated = not _repeats(step.action) and any(each.action == step.action for each in kept)
        # A repeat of a step that is labelled once is ignored, unless it is the labelled one.
        matched = at_s is not None and any(
            each.action == step.action and abs(each.start_s - at_s) <= TOLERANCE_S for each in kept
        )
        if not repeated or (
            at_s is not None and not matched and abs(step.start_s - at_s) <= TOLERANCE_S
        ):
            kept.append(step)
    scored = {step.action for step in (*kept, *truth)}
    return judge_session(Trace(summary.session, tuple(kept)), truth, scored, TOLERANCE_S)


def score_talk(runs: Iterable[tuple[LabelledSession, Summary]]) -> TalkScores:
    """Each summary must hold its debrief."""
    counts: Counter[str] = Counter()
    outcomes: list[Pairing] = []
    questions = []
    for session, summary in runs:
        assert summary.debrief is not None
        truth, points = labelled_steps(session), summary.debrief.points
        own = judge_talk(summary, truth)
        outcomes += own
        questions.append(sum(not point.certain for point in points))
        counts.update(_of_doses(summary, truth, own))
        counts.update(_of_errors(session, points))
    names = TalkScores.__dataclass_fields__.keys() - {
        "sessions",
        "all_concepts",
        "drugs_and_shocks",
        "median_questions",
    }
    return TalkScores(
        sessions=len(questions),
        all_concepts=Score.of(outcomes),
        drugs_and_shocks=Score.of(each for each in outcomes if is_dosed(each.concept)),
        median_questions=median(questions),
        **{name: counts[name] for name in names},
    )


def _of_doses(
    summary: Summary, truth: Sequence[Step], outcomes: Sequence[Pairing]
) -> dict[str, int]:
    def stands(concept: str, from_s: float, to_s: float, kinds: tuple[str, ...]) -> bool:
        return any(
            each.concept == concept
            and each.kind in kinds
            and each.time_s <= to_s
            and from_s <= (summary.duration_s if each.until_s is None else each.until_s)
            for each in summary.advisories
        )

    false = [each for each in outcomes if is_dosed(each.concept) and not each.labelled]
    key_steps = [step for step in truth if step.action in ("adrenaline", "shock")]
    doses = (step for step in truth if is_dosed(step.action))
    return {
        "invented_doses": len(false),
        "due_after_given": any(
            stands(s.action, s.start_s + 1, s.start_s + _AFTER_A_DOSE_S, ("due",)) for s in doses
        ),
        "key_steps": len(key_steps),
        "key_steps_advised": sum(
            stands(s.action, s.start_s, s.start_s, ("prepare", "due")) for s in key_steps
        ),
    }


def _of_errors(session: LabelledSession, points: Sequence[Point]) -> dict[str, int]:
    pairs = [
        (error, point)
        for error in session.errors
        for point in points
        if point.concept == error.concept and point.verdict != "unsure"
        if error.kind in ("late", "omitted") or abs(point.time_s - error.time_s) <= _NEAR_AN_ERROR_S
    ]
    stated = {error for error, point in pairs if point.certain}
    spoken = {error for error in session.errors if error.kind in _SPOKEN_ERRORS}
    return {
        "errors": len(session.errors),
        "errors_raised": len({error for error, _ in pairs}),
        "spoken_errors": len(spoken),
        "spoken_errors_stated": len(spoken & stated),
        "stated": sum(point.certain for point in points),
        "stated_true": len({point for _, point in pairs if point.certain}),
    }


def _is_scored(concept: str) -> bool:
    known = shared_concepts().get(concept)
    return known is not None and known.kind != "finding" and concept != "other_drug"


def _repeats(concept: str) -> bool:
    return is_dosed(concept) or concept in _REPEATED


def _first_times(steps: Iterable[Step]) -> Iterator[Step]:
    seen = set()
    for step in steps:
        if _repeats(step.action) or step.action not in seen:
            yield step
        seen.add(step.action)
