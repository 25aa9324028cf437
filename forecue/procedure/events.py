"""Everything that can happen in a session. The log of these events is the session.

*Inputs* come from outside. *Computed* events hold what a recogniser or a model made of an input,
so that the core calls no model. *Decided* events are what ``decide`` derives from the other two.
"""

from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, Field, model_validator

from forecue.procedure.charts import Chart, Risk
from forecue.procedure.scenario import Scenario
from forecue.procedure.values import (
    Demographics,
    Dose,
    Kilograms,
    Mode,
    Name,
    Seconds,
    Status,
    Text,
    Value,
    Years,
    omissible,
)

SURE = 0.8

Place = Annotated[int, Field(ge=0)]  # counted from 0
AdviceKind = Literal["prepare", "due"]
Source = Literal["model", "guideline"]
# A reply names no concept: "it's in", "both are in", "done", "it's 2.1", "give it now".
Reply = Literal[
    "given", "all_given", "done", "acted", "delivered", "measured", "dose", "give", "cancel"
]
# "not_yet" leaves an order open. A "recap" may speak of a dose that is on the timeline, and
# "another" says that it is a new one. An "unsure" step may or may not have been done. An "earlier"
# dose was given shortly before forecue could hear it. A "corrected" one is the instructor's word.
Note = Literal["allergy", "not_yet", "recap", "another", "unsure", "earlier", "corrected"]
Scene = Literal["start", "end", "resume"]
Answer = Literal["accepted", "dismissed"]
CprSource = Literal["microphone", "device"]
MicrophoneState = Literal[
    "overrun", "silent", "unplugged", "restored", "paused", "resumed", "behind", "not_saved"
]


class Event(Value):
    version: Literal[1] = 1
    time_s: Seconds


class Options(Value):
    """What an instructor chooses for a session."""

    mode: Mode = "coach"
    tau: float = Field(0.75, gt=0, le=1, description="The model advises above this probability.")
    k: int = Field(2, ge=1, le=5, description="How many steps the model looks ahead.")
    age: Years | None = omissible(None, "The patient's, in years.")
    weight: Kilograms | None = omissible(None, "The patient's, in kilograms.")
    start_s: Seconds | None = omissible(None, "When the scenario starts. By default, as heard.")
    end_s: Seconds | None = omissible(None, "When it ends. By default, as heard.")


class Attendance(Value):
    """Who took part, and where."""

    learners: tuple[Name, ...] = Field((), max_length=50)
    room: Name | None = None
    consent: bool = Field(False, description="All present agreed that the sound is kept.")


class SessionStarted(Event):
    """Pins all that the session's advice depends on."""

    type: Literal["session_started"] = "session_started"
    scenario: Scenario
    options: Options
    engine: int
    model: Name
    started_at: AwareDatetime
    title: Text = ""
    attendance: Attendance = Attendance()


class SpeechHeard(Event):
    """One utterance, timed from its start."""

    type: Literal["speech_heard"] = "speech_heard"
    text: Text
    end_s: Seconds | None = None
    speaker: Name | None = None


class ActionReported(Event):
    """An action that arrives already named: from a log, a manikin or another system."""

    type: Literal["action_reported"] = "action_reported"
    concept: Name
    status: Status = "done"
    dose: Dose | None = None
    evidence: Text = ""


class ActionCorrected(Event):
    """The instructor adds an action (``to_s``), undoes one (``from_s``) or moves one (both)."""

    type: Literal["action_corrected"] = "action_corrected"
    concept: Name
    from_s: Seconds | None = Field(None, description="Its time on the timeline.")
    to_s: Seconds | None = Field(None, description="When it happened: by ``time_s`` at the latest.")
    dose: Dose | None = None
    line: Place | None = omissible(None, "Its id, which finds it even if it has moved since.")
    item: Place | None = omissible(None, "The checklist item that it ticks, unless that is ticked.")
    intent: Literal["confirm", "restore"] | None = omissible(
        None, "The order or unsure action was done at `to_s`; or `line` goes back to as it was."
    )

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.from_s is None and self.to_s is None:
            raise ValueError("a correction needs from_s, to_s or both")
        if self.intent == "confirm" and None in (self.from_s, self.to_s):
            raise ValueError("a confirmation needs from_s and to_s")
        if self.intent == "restore" and None in (self.from_s, self.line):
            raise ValueError("restoring a line needs from_s and line")
        return self


class AdvisoryAnswered(Event):
    """The instructor accepts or dismisses a standing advisory."""

    type: Literal["advisory_answered"] = "advisory_answered"
    concept: Name
    kind: AdviceKind
    answer: Answer


class PatientDescribed(Event):
    """The instructor settles the patient's age and weight. Speech no longer changes them."""

    type: Literal["patient_described"] = "patient_described"
    patient: Demographics


class ScenarioBounded(Event):
    """The instructor says when the scenario starts and ends. A blank one stays as it was heard."""

    type: Literal["scenario_bounded"] = "scenario_bounded"
    start_s: Seconds | None = None
    end_s: Seconds | None = None

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.end_s is not None and self.end_s <= (self.start_s or 0):
            raise ValueError("the scenario must end after it starts")
        return self


class QuestionAnswered(Event):
    """The instructor says whether a fault that the debrief asked about happened."""

    type: Literal["question_answered"] = "question_answered"
    concept: Name
    verdict: Name
    at_s: Seconds = Field(description="The time of the debrief's point.")
    happened: bool | None = Field(None, description="None takes an answer back.")


class MicrophoneChanged(Event):
    """The microphone stopped hearing the room, lost some sound, or is back."""

    type: Literal["microphone_changed"] = "microphone_changed"
    state: MicrophoneState


class CompressionsChanged(Event):
    """A bout of chest compressions starts or stops, as heard or as a device logged it."""

    type: Literal["compressions_changed"] = "compressions_changed"
    state: Literal["started", "stopped"]
    source: CprSource = "device"
    device: Name | None = omissible(None, "Its make.")
    rate: Annotated[float, Field(gt=0, le=300)] | None = omissible(None, "A minute, on a stop.")
    depth_mm: Annotated[float, Field(gt=0, le=200)] | None = omissible(None, "On a stop.")


class ClockTicked(Event):
    """Moves the clock in a silent room, so that timers fire."""

    type: Literal["clock_ticked"] = "clock_ticked"


class SessionEnded(Event):
    type: Literal["session_ended"] = "session_ended"


class Mention(Value):
    """One concept in an utterance, and what was said of it."""

    concept: Name
    status: Status
    dose: Dose | None = None
    note: Note | None = None
    ago_s: Seconds | None = Field(default=None, description="Since an 'earlier' dose.")
    nth: int | None = Field(default=None, description='As in "the second shock".')
    drug: Name | None = omissible(None, "The member of a class.")
    value: float | None = omissible(None, "What a measurement read.")
    guessed: Literal["unit", "drug", "strength"] | None = omissible(
        None, "What its amount was said without."
    )
    mg_per_ml: float | None = omissible(None, "The strength that was named.")
    confidence: float | None = omissible(None, "That the status is right. None if it was reported.")

    @property
    def is_sure(self) -> bool:
        """Whether a team can be faulted on it without being asked."""
        return self.confidence is None or self.confidence >= SURE


class InputUnderstood(Event):
    """What an utterance or a reported action meant."""

    type: Literal["input_understood"] = "input_understood"
    evidence: Text
    mentions: tuple[Mention, ...]
    reply: Reply | None = Field(None, description="Logged by engine 1 alone, with its `value`.")
    value: float | None = None
    spoken: bool = True
    speaker: Name | None = omissible(None)
    scene: Scene | None = omissible(None)


class StepsPredicted(Event):
    """The model's probability that each action comes within the next ``k`` steps."""

    type: Literal["steps_predicted"] = "steps_predicted"
    within_k: dict[Name, Annotated[float, Field(ge=0, le=1)]]


class ChartRead(Event):
    """The patient's record was read. It comes again when the record's allergies change."""

    type: Literal["chart_read"] = "chart_read"
    chart: Chart | None = Field(description="None once the patient is erased.")
    allergies: tuple[Name, ...] = Field((), description="The drugs and classes that it blames.")
    child: Demographics | None = omissible(None, "What a child's doses are worked out from.")


class RiskScored(Event):
    """The patient's risk. It stands until the next score."""

    type: Literal["risk_scored"] = "risk_scored"
    risk: Risk | None = Field(description="None once the patient is erased.")


class ActionRecorded(Event, Mention):
    """A line of the timeline. A dose is ``done`` once, however often it was spoken of."""

    type: Literal["action_recorded"] = "action_recorded"
    evidence: Text
    ordered_s: Seconds | None = None
    spoken: bool = True
    speaker: Name | None = omissible(None)
    line: Place | None = omissible(None, "The line that it revises. A new one takes the next id.")
    item: Place | None = omissible(None, "The checklist item that the instructor ticked with it.")


class ActionRetracted(Event):
    """A correction took a line off the timeline."""

    type: Literal["action_retracted"] = "action_retracted"
    concept: Name
    from_s: Seconds
    line: Place | None = omissible(None, "Engine 1 named it by its concept and time alone.")


class SceneChanged(Event):
    """The scenario was heard to start, to end, or to go on after all."""

    type: Literal["scene_changed"] = "scene_changed"
    scene: Scene


class Advice(Event):
    concept: Name
    kind: AdviceKind


class AdvisoryIssued(Advice):
    type: Literal["advisory_issued"] = "advisory_issued"
    source: Source
    text: str
    why: str
    dose: Dose | None = None
    probability: float | None = None
    drug: Name | None = omissible(None)
    despite_allergy: bool = omissible(False, "It saves a life, and has no substitute.")


class AdvisoryWithheld(Advice):
    """Advice that a safety rule blocked. It is never shown to the team."""

    type: Literal["advisory_withheld"] = "advisory_withheld"
    source: Source
    rule: str


class AdvisoryClosed(Advice):
    """The standing advisory of this concept and kind was met, or is no longer right."""

    type: Literal["advisory_closed"] = "advisory_closed"
    outcome: Literal["met", "withdrawn"]
    rule: str | None = None


class Mark(Value):
    """The grade of one checklist item: not observed, needs improvement or meets expectations."""

    score: Literal[0, 1, 2]
    proposed: Literal[0, 1, 2] | None = Field(None, description="None if the rater saw none.")


class SessionGraded(Event):
    """A grade that a person signed after the end. A rater's latest one counts."""

    type: Literal["session_graded"] = "session_graded"
    rater: Name
    signed_at: AwareDatetime
    marks: tuple[Mark, ...] = Field(description="In the order of the checklist.")
    overall: int = Field(ge=1, le=5)
    comment: Text = ""
    blind: bool = Field(False, description="The rater saw no proposal and no other grade.")


class GradeWithdrawn(Event):
    """What was signed under this name so far no longer counts."""

    type: Literal["grade_withdrawn"] = "grade_withdrawn"
    rater: Name
    withdrawn_at: AwareDatetime
    by: Name | None = None


class SessionAmended(Event):
    """After the end, the instructor says when the session was held and who took part."""

    type: Literal["session_amended"] = "session_amended"
    started_at: AwareDatetime
    learners: tuple[Name, ...] = Field(max_length=50)


Afterword = SessionGraded | GradeWithdrawn | SessionAmended  # nothing is decided from these
Instruction = (
    ActionCorrected | AdvisoryAnswered | PatientDescribed | ScenarioBounded | QuestionAnswered
)
Observed = SpeechHeard | ActionReported | CompressionsChanged
Input = Observed | Instruction | MicrophoneChanged | ClockTicked | SessionEnded
FromRecord = ChartRead | RiskScored
Computed = InputUnderstood | StepsPredicted
Decided = (
    ActionRecorded
    | ActionRetracted
    | SceneChanged
    | AdvisoryIssued
    | AdvisoryWithheld
    | AdvisoryClosed
)
AnyEvent = Annotated[
    SessionStarted | Input | FromRecord | Computed | Decided | Afterword,
    Field(discriminator="type"),
]


class StartRequested(Value):
    """Asks the engine to start a session. It is logged as the ``SessionStarted`` it leads to."""

    type: Literal["start_requested"] = "start_requested"
    version: Literal[1] = 1
    scenario: Scenario
    options: Options = Options()
    title: Text = ""
    attendance: Attendance = Attendance()
    patient: Name | None = Field(None, description="Whose health record the session reads.")
