"""A session for tests: the pure core alone, with no store and no model."""

from datetime import UTC, datetime
from functools import cached_property

from forecue.packs.loading import load_bundled
from forecue.packs.medicine import with_medicine
from forecue.procedure.decisions import ENGINE_VERSION, decide
from forecue.procedure.events import (
    ActionReported,
    ClockTicked,
    Options,
    SessionStarted,
    SpeechHeard,
    StepsPredicted,
)
from forecue.procedure.state import begin
from forecue.procedure.summary import summarise
from forecue.understanding.conversation import Conversation
from forecue.understanding.labels import read_label


class Room:
    def __init__(self, scenario="cardiac-arrest", guideline="aha", **options):
        named = isinstance(scenario, str)
        self.scenario = load_bundled(scenario, guideline) if named else with_medicine(scenario)
        started = SessionStarted(
            time_s=0,
            scenario=self.scenario,
            options=Options(**options),
            engine=ENGINE_VERSION,
            model="none",
            started_at=datetime(2027, 1, 1, tzinfo=UTC),
        )
        self.state, self.events = begin(started), [started]

    @cached_property
    def conversation(self):
        return Conversation(self.scenario)

    def apply(self, event):
        decided, self.state = decide(self.state, event)
        self.events += (event, *decided)
        if isinstance(event, ActionReported):
            self.apply(read_label(self.scenario, event))
        elif isinstance(event, SpeechHeard):
            self.apply(self.conversation.hear(event, child=self.state.size.group != "adult"))
        return self

    def hear(self, text, at, speaker=None):
        return self.apply(SpeechHeard(time_s=at, text=text, speaker=speaker))

    def report(self, concept, at, status="done", dose=None):
        return self.apply(ActionReported(time_s=at, concept=concept, status=status, dose=dose))

    def predict(self, **within_k):
        return self.apply(StepsPredicted(time_s=self.state.clock_s, within_k=within_k))

    def wait(self, until):
        return self.apply(ClockTicked(time_s=until))

    @property
    def summary(self):
        return summarise("test", self.events)

    def done(self, concept):
        return [action.time_s for action in self.summary.done if action.concept == concept]

    def advised(self, concept):
        """Return (kind, from, until) of each advisory for a concept."""
        own = (each for each in self.summary.advisories if each.concept == concept)
        return [(each.kind, each.time_s, each.until_s) for each in own]

    def standing(self, concept):
        return {kind for name, kind in self.state.standing if name == concept}
