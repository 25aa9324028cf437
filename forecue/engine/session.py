"""One open session: calls the interpreter and the model around ``decide``, and keeps the result."""

from collections import deque
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from itertools import islice

from forecue.errors import ForecueError
from forecue.models.anticipator.history import WINDOW
from forecue.models.anticipator.model import Anticipator
from forecue.packs.medicine import begin_with_medicine, with_medicine
from forecue.procedure.allergies import charted
from forecue.procedure.charts import Chart, Risk
from forecue.procedure.cpr import as_evidence
from forecue.procedure.decisions import ENGINE_VERSION, decide
from forecue.procedure.events import (
    ActionCorrected,
    ActionReported,
    AdvisoryAnswered,
    AnyEvent,
    ChartRead,
    ClockTicked,
    CompressionsChanged,
    Decided,
    FromRecord,
    Input,
    InputUnderstood,
    MicrophoneChanged,
    Observed,
    PatientDescribed,
    RiskScored,
    ScenarioBounded,
    SessionEnded,
    SessionStarted,
    SpeechHeard,
    StartRequested,
    StepsPredicted,
)
from forecue.procedure.scenario import Scenario
from forecue.procedure.state import Procedure, evolve
from forecue.procedure.traces import Step
from forecue.procedure.values import Demographics
from forecue.store.rows import Record
from forecue.understanding.conversation import REMEMBERED_LINES, Conversation
from forecue.understanding.labels import read_label

MAX_EVENTS = 200_000
ID_SEPARATOR = "\x1f"  # between the names of an input that has several. No sender's id holds it.
LEAST_LOGGED = 0.05  # probabilities below this would only fill the log

Models = Callable[[Scenario], Anticipator]
ChartReader = Callable[[str], tuple[Chart, Risk | None]]
Message = StartRequested | Input | FromRecord
Announced = (
    SessionStarted | AdvisoryAnswered | FromRecord | Decided | MicrophoneChanged | SessionEnded
)


class SessionFullError(ForecueError):
    """A session has reached ``MAX_EVENTS``. Only its end can still be logged."""


class Session:
    def __init__(self, session: str, models: Models, past: Iterable[Record] = ()) -> None:
        self.id = session
        self.state: Procedure | None = None
        self.started_at: datetime | None = None
        self.learners: tuple[str, ...] = ()
        self.chart: Chart | None = None
        self.risk: Risk | None = None
        self.length = 0  # of its log
        self.announced = 0  # how many of its events other systems are told of
        self._models = models
        self._conversation: Conversation | None = None  # made when the next line needs it
        self._to_recall = deque[SpeechHeard](maxlen=REMEMBERED_LINES)
        self._input_ids: set[str] = set()
        self.early: list[Input] = []  # inputs that came before the start
        self.restore(past)

    def restore(self, past: Iterable[Record]) -> None:
        """Take in the next records of its log."""
        for record in past:
            self._remember(record, self.state and evolve(self.state, record.event))
            if self.state and isinstance(record.event, SpeechHeard):
                self._to_recall.append(record.event)

    def has_handled(self, input_id: str | None) -> bool:
        return input_id in self._input_ids

    @property
    def clock_s(self) -> float:
        if self.state:
            return self.state.clock_s
        return max((message.time_s for message in self.early), default=0)

    @property
    def is_listening(self) -> bool:
        """Whether it can take speech without first preparing, or following what was said before."""
        return self._conversation is not None and not self._to_recall

    @property
    def ended_early(self) -> bool:
        """Whether its end has come before its start."""
        return any(isinstance(message, SessionEnded) for message in self.early)

    @property
    def awaits_risk(self) -> bool:
        return bool(self.state and not self.state.ended and self.chart and not self.risk)

    def reading(self, chart: Chart, time_s: float = 0) -> ChartRead:
        """Return what a chart means for this started session."""
        assert self.state is not None
        scenario = self.state.scenario
        blamed = sorted(set().union(*charted(scenario.drugs, chart).values()))
        age, grown = chart.age_years, scenario.medicine.adult_from_years if scenario.medicine else 0
        child = (
            Demographics(age=age, weight=chart.weight_kg)
            if age is not None and age < grown
            else None
        )
        return ChartRead(time_s=time_s, chart=chart, allergies=tuple(blamed), child=child)

    def recall_line(self) -> None:
        """Follow one more line of a session that was read back. The next speech does the rest."""
        conversation = self._listener()
        if self._to_recall:
            conversation.hear(self._to_recall.popleft())

    def handle(
        self,
        message: Message,
        input_id: str | None = None,
        sent_at: datetime | None = None,
        charts: ChartReader | None = None,
    ) -> list[Record]:
        """Return the records that a message adds to the log: none, if it was handled before."""
        if self.has_handled(input_id) or self._is_moot(message):
            return []
        if self.length >= MAX_EVENTS and not isinstance(message, SessionEnded):
            raise SessionFullError(f"A session can hold at most {MAX_EVENTS:,} events.")
        if isinstance(message, StartRequested):
            return self._start(message, input_id, sent_at or datetime.now(UTC), charts)
        if isinstance(message, ActionCorrected):
            message = self.named_as_in_the_pack(message)
        return self._log(message, input_id) + self._understand(message) + self._look_ahead()

    def _is_moot(self, message: Message) -> bool:
        """Whether it is a second start, a second end or a tick that moves no clock."""
        if self.state is None:
            return False
        if isinstance(message, ClockTicked):
            return self.state.ended or message.time_s <= self.state.clock_s
        ends_again = isinstance(message, SessionEnded) and self.state.ended
        return ends_again or isinstance(message, StartRequested)

    def _start(
        self,
        request: StartRequested,
        input_id: str | None,
        at: datetime,
        charts: ChartReader | None,
    ) -> list[Record]:
        chart, risk = charts(request.patient) if charts and request.patient else (None, None)
        started = SessionStarted(
            time_s=0,
            scenario=with_medicine(request.scenario),
            options=request.options,
            engine=ENGINE_VERSION,
            model=self._models(request.scenario).digest,
            started_at=at,
            title=request.title,
            attendance=request.attendance,
        )
        early, records = self.early, self._log(started, input_id)
        if chart:  # before the early inputs, whose advice must heed it
            records += self._log(self.reading(chart))
        if risk:
            records += self._log(RiskScored(time_s=0, risk=risk))
        for message in early:
            # These are decided on as they are logged, which could not be done before the start.
            again = isinstance(
                message, ActionCorrected | PatientDescribed | ScenarioBounded | SessionEnded
            )
            records += self.handle(message) if again else self._understand(message)
            records += self._look_ahead()
        return records

    def _understand(self, message: Message) -> list[Record]:
        if self.state is None or not isinstance(message, Observed):
            return []
        understood = self._understood(self.state, message)
        return self._log(understood) if understood.mentions or understood.scene else []

    def _understood(self, state: Procedure, message: Observed) -> InputUnderstood:
        if isinstance(message, ActionReported):
            return read_label(state.scenario, message)
        if isinstance(message, CompressionsChanged):
            return as_evidence(state, message)
        while self._to_recall:
            self.recall_line()
        return self._listener().hear(message, child=state.size.group != "adult")

    def _listener(self) -> Conversation:
        assert self.state is not None
        self._conversation = self._conversation or Conversation(self.state.scenario)
        return self._conversation

    def named_as_in_the_pack(self, correction: ActionCorrected) -> ActionCorrected:
        """Read its name as a reported action's, or an added "Epinephrine" would be no dose."""
        if self.state is None or correction.concept in self.state.scenario.concepts:
            return correction
        report = ActionReported(time_s=0, concept=correction.concept, dose=correction.dose)
        mentions = read_label(self.state.scenario, report).mentions
        if [mention.status for mention in mentions] != ["done"]:
            return correction
        named = {"concept": mentions[0].concept, "dose": mentions[0].dose}
        return correction.model_copy(update=named)

    def _look_ahead(self) -> list[Record]:
        if self.state and self.state.outdated and not self.state.ended:
            return self._log(self._predict(self.state))
        return []

    def _predict(self, state: Procedure) -> StepsPredicted:
        model = self._models(state.scenario)
        known = (a for a in reversed(state.history) if a.concept in model.labels)
        done = (
            Step(a.concept, a.time_s) for a in known if a.status == "done" and state.bounds.holds(a)
        )
        history = list(islice(done, WINDOW))[::-1]  # the model reads no further back
        within_k = model.within(history, state.options.k)
        least = min(LEAST_LOGGED, state.options.tau)
        likely = {name: round(p, 4) for name, p in within_k.items() if p >= least}
        return StepsPredicted(time_s=state.clock_s, within_k=likely)

    def _log(self, event: AnyEvent, input_id: str | None = None) -> list[Record]:
        """Add an event, and all that ``decide`` derives from it."""
        decided, state = decide(self.state, event) if self.state else ([], None)
        records = [Record(self.id, self.length, event, input_id)]
        records += (Record(self.id, self.length + i, e) for i, e in enumerate(decided, 1))
        for record in records:
            self._remember(record, state)
        return records

    def _remember(self, record: Record, state: Procedure | None) -> None:
        self.length += 1
        if record.input_id:
            self._input_ids.update(record.input_id.split(ID_SEPARATOR))
        if isinstance(record.event, SessionStarted):
            self.state, self.early = begin_with_medicine(record.event), []
            self.started_at = record.event.started_at
            self.learners = record.event.attendance.learners
        elif self.state:
            self.state = state
        elif isinstance(record.event, Input):
            self.early.append(record.event)
        if isinstance(record.event, ChartRead):
            self.chart = record.event.chart
        elif isinstance(record.event, RiskScored):
            self.risk = record.event.risk
        if self.state and isinstance(record.event, Announced):
            self.announced += 1
